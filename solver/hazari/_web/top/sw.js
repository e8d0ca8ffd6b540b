// Keeps one whole version of the page, so that it works offline.
//
// A new version waits until it has every file, and until the player asks for it or closes the page.

/** @type {{ version: string, files: Record<string, string> }} Each with its digest, if any. */
const SITE = JSON.parse("$site");

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const HOME = worker.registration.scope;
const INDEX_NAMES = [`${HOME}index.html`, `${HOME}index`];
const OURS = `hazari ${HOME} `; // Other sites may share the host.
const CACHE = OURS + SITE.version;

/** @type {Promise<void> | null} */
let filling = null;

/**
 * The body is read at once, as an unread one can hold one of a browser's few connections. The copy
 * has no trace of a redirect, nor any header for which a cache would refuse it.
 * @param {string} path
 */
async function download(path) {
  // A host that is half way through an upload may answer with anything.
  const response = await fetch(path, { cache: "no-cache", integrity: SITE.files[path] });
  const body = await response.blob();
  if (!response.ok) throw new Error(`cannot fetch ${path}: status ${response.status}`);
  return new Response(body, { headers: { "Content-Type": body.type } });
}

/** It is the only file that both names others and keeps its own name from version to version. */
async function downloadIndex() {
  const index = await download("index.html");
  if ((await index.clone().text()).includes(`${SITE.version}/`)) return index;
  throw new Error("the host is between two versions");
}

/** What came before a failure is kept, so each try has less to fetch. */
async function fetchWhatIsMissing() {
  const cache = await caches.open(CACHE);
  const held = (await cache.keys()).map((request) => request.url);
  const missing = Object.keys(SITE.files).filter((path) => !held.includes(HOME + path));
  await Promise.all(missing.map(async (path) => cache.put(path, await download(path))));
  if (!held.includes(HOME)) await cache.put(HOME, await downloadIndex());
}

function fill() {
  filling ??= fetchWhatIsMissing().finally(() => {
    filling = null;
  });
  return filling;
}

async function activate() {
  const { installing, waiting } = worker.registration;
  const others = (await caches.keys()).filter((name) => name.startsWith(OURS) && name !== CACHE);
  // If a newer version is on its way, one of these is its own, and it will tidy up in its turn.
  if (!installing && !waiting) await Promise.all(others.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {Request} request */
async function answer(request) {
  const address = request.url.split(/[?#]/)[0];
  const wanted = INDEX_NAMES.includes(address) ? HOME : address;
  return (await caches.match(wanted, { cacheName: CACHE })) ?? fetch(request);
}

/**
 * A browser that is short of room may drop a cache and keep its worker, so the page asks.
 * @param {MessagePort} page
 */
async function refillAndReport(page) {
  const [filled] = await Promise.allSettled([fill()]);
  page.postMessage({ version: SITE.version, isWhole: filled.status === "fulfilled" });
}

worker.addEventListener("install", (event) => event.waitUntil(fill()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("message", (event) => {
  // Pages of every release say "take over".
  if (event.data === "take over") event.waitUntil(worker.skipWaiting());
  if (event.data === "refill") event.waitUntil(refillAndReport(event.ports[0]));
});
worker.addEventListener("fetch", (event) => {
  if (event.request.method === "GET") event.respondWith(answer(event.request));
});
