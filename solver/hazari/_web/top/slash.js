// Some hosts serve a folder's page without its slash, and then every relative path would miss.
// This is written into index.html, since no file could be found before it has run.
if (!/(\/|\/index|\.html)$/.test(location.pathname)) {
  history.replaceState(
    history.state,
    "",
    `${location.pathname}/${location.search}${location.hash}`,
  );
}
