"""Working offline, updating, and browsers that cannot run the module."""

import threading
from contextlib import contextmanager

import pytest

from hazari._game.options import checked_options
from hazari._web import site as site_module
from visitor import Visitor

CONTROLLED = """() => navigator.serviceWorker.controller ? true : new Promise(
  (done) => navigator.serviceWorker.addEventListener("controllerchange", () => done(true)))"""
AFTER_AN_UPDATE = """async () => {
  const registration = await navigator.serviceWorker.getRegistration();
  await registration.update();
  const worker = registration.installing ?? registration.waiting;
  while (worker?.state === "installing") await new Promise((done) => setTimeout(done, 20));
  return worker?.state ?? "redundant";
}"""
TIMERS = """const wait = setTimeout;
window.setTimeout = (work, delay) => {
  if (delay > 60_000 && delay <= 3_600_000) window.longTimer = work;
  return wait(work, delay);
};"""
VERSIONS = """() => [...new Set(performance.getEntriesByType("resource")
  .flatMap((each) => each.name.match(/v-\\w+/) ?? []))]"""


@pytest.fixture
def player(visit):
    player = visit(service_workers="allow")
    player.page.evaluate(CONTROLLED)
    return player


@pytest.fixture
def reworded(site, monkeypatch):
    """Builds the site with another title for Play."""
    sources_in = site_module.sources_in

    def build(title):
        def changed(folder):
            files = sources_in(folder).items()
            return {name: text.replace(b"Play a match", title.encode()) for name, text in files}

        monkeypatch.setattr(site_module, "sources_in", changed)
        return site_module.build_site(checked_options())

    return build


@pytest.fixture
def newer(reworded):
    return reworded("Play anew")


def with_header(host, name, value):
    class Handler(host.RequestHandlerClass):
        def end_headers(self):
            self.send_header(name, value)
            super().end_headers()

    host.RequestHandlerClass = Handler


def with_one_address_for_the_page(host, address):
    """Every other way to ask for the page is redirected to it."""

    class Handler(host.RequestHandlerClass):
        def do_GET(self):
            if self.path == address:
                self.path = "/some/where/"
            elif self.path in ("/some/where", "/some/where/", "/some/where/index.html"):
                self.send_response(308)
                self.send_header("Location", address)
                self.send_header("Content-Length", "0")
                return self.end_headers()
            return super().do_GET()

    host.RequestHandlerClass = Handler


def without_free_tables(files):
    return {name: content for name, content in files.items() if "/free-" not in name}


def wait_until_offline_is(player, state):
    player.page.locator(f"[data-offline={state}]").wait_for()
    return player


def assert_works_offline(player, host):
    """Both in the tab that is open and in a new one, with the fourth that was not yet used."""
    host.site = {}
    player.context.set_offline(True)
    assert player.tap("solve", "free-true", "random").ready().text("h1") == "The best split"
    assert player.other_tab("#play").tap("start").text("h1") == "Deal 1"


def test_after_one_visit_it_installs_and_needs_no_host(player, host):
    tools = player.context.new_cdp_session(player.page)
    errors = tools.send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert {each["errorId"] for each in errors} <= {"in-incognito"}
    host.site = {}
    player.context.set_offline(True)
    player.page.close()
    again = player.other_tab("index.html?from=home").tap("free-true", "random").ready()
    assert again.text("h1") == "The best split"
    assert again.tap("play", "start", "hint", "hint", "declare").reload().text("h1") == "Trick 1"


@pytest.mark.parametrize("header", [("Cache-Control", "no-store"), ("Vary", "*")])
def test_it_becomes_ready_whatever_the_host_says_of_caches(visit, host, header):
    with_header(host, *header)
    player = wait_until_offline_is(visit("#settings", service_workers="allow"), "ready")
    assert "works without a connection" in player.text()
    assert_works_offline(player, host)


@pytest.mark.parametrize("address", ["/some/where", "/some/where/", "/some/where/index"])
def test_it_works_on_a_host_that_redirects_to_or_from_a_slash(browser, host, address):
    with_one_address_for_the_page(host, address)
    player = Visitor.arriving(browser, host.home[:-1], "#settings", service_workers="allow")
    with player.context:
        player.home = host.home
        assert_works_offline(wait_until_offline_is(player, "ready"), host)


def test_a_cache_that_the_browser_dropped_is_filled_again(player, host, files):
    drop = "async () => { for (const name of await caches.keys()) await caches.delete(name); }"
    wait_until_offline_is(player.tap("settings"), "ready").tap("play").page.evaluate(drop)
    host.put(without_free_tables(files))
    wait_until_offline_is(player.tap("settings"), "failed")
    host.put(files)
    wait_until_offline_is(player.tap("retry-offline"), "ready").page.evaluate(drop)
    assert_works_offline(wait_until_offline_is(player.reload(), "ready"), host)


def test_after_a_failure_it_tries_again_by_itself(visit, host, files):
    host.put(without_free_tables(files))
    player = wait_until_offline_is(visit("#settings", service_workers="allow"), "failed")
    host.put(files)
    assert_works_offline(wait_until_offline_is(player, "ready"), host)


def test_without_workers_settings_says_so(visit):
    player = visit("#settings", script="delete Navigator.prototype.serviceWorker;")
    assert "needs an https address" in player.text("[data-offline=impossible]")


def test_after_two_versions_in_a_row_update_gives_the_last(player, host, reworded):
    for title in ("Play anew", "Play once more"):
        host.put(reworded(title))
        assert player.page.evaluate(AFTER_AN_UPDATE) == "installed"
        assert player.notice("update")
    with player.page.expect_event("load"):
        player.tap("update")
    assert player.ready().tap("play").text("h1") == "Play once more"


@pytest.mark.parametrize("how", ["shown again", "left open"])
def test_a_page_that_stays_open_finds_a_new_version(visit, host, newer, how):
    player = visit("#settings", service_workers="allow", script=TIMERS)
    wait_until_offline_is(player, "ready")
    host.put(newer)
    shown = "document.dispatchEvent(new Event('visibilitychange'))"
    player.page.evaluate(shown if how == "shown again" else "longTimer()")
    assert player.notice("update")


def test_an_update_is_whole_or_not_at_all(player, host, files, newer):
    (old,), (new,) = player.page.evaluate(VERSIONS), {name[:14] for name in newer if "v-" in name}
    script = f"{new}/page/main.js"
    for halfway in (newer | {script: b"not yet"}, newer | {"index.html": files["index.html"]}):
        host.put(halfway)
        assert player.page.evaluate(AFTER_AN_UPDATE) == "redundant"
    host.put({name: newer[name] + b"\0" * name.endswith(".png") for name in newer})  # recompressed
    assert player.page.evaluate(AFTER_AN_UPDATE) == "installed"
    assert player.tap("play", "start").reload().page.evaluate(VERSIONS) == [old]
    match = player.kept()["match"]
    with player.page.expect_event("load"):
        player.tap("update")
    assert player.ready().page.evaluate(VERSIONS) == [new]
    assert player.kept()["match"] == match
    assert player.tap("leave").text("h1") == "Play anew"
    assert player.page.evaluate("caches.keys()") == [f"hazari {player.home} {new}"]


@pytest.mark.parametrize(
    "lack",
    [
        "delete window.WebAssembly;",
        "delete window.DecompressionStream;",
        "WebAssembly.instantiate = async () => { throw new WebAssembly.CompileError('no SIMD'); };",
    ],
)
def test_a_browser_that_cannot_run_the_module_is_told(visit, lack):
    player = visit(script=lack)
    assert "cannot run the solver" in player.notice("cannotRun")
    assert player.tap("settings").text("h1") == "Settings"


@pytest.mark.parametrize("error", ["new RangeError('could not allocate')", "'out of memory'"])
def test_a_lack_of_memory_is_not_blamed_on_the_browser(visit, error):
    script = (
        f"const real = WebAssembly.Memory; WebAssembly.Memory = function () {{ throw {error} }};"
    )
    player = visit("#play", script=f"{script} window.free = () => (WebAssembly.Memory = real, 0);")
    assert "not enough free memory" in player.notice("noMemory")
    player.page.evaluate("free()")
    assert player.tap("retry-load", "start").text("h1") == "Deal 1"


def test_a_download_that_failed_can_be_tried_again(visit, host, files):
    host.put({name: files[name][: 99 if name.endswith(".wasm") else None] for name in files})
    player = visit("#play")
    assert "could not be fetched" in player.notice("cannotLoad")
    host.put(files)
    assert player.tap("retry-load", "start").text("h1") == "Deal 1"


def test_without_scripts_the_page_says_what_it_needs(browser, host):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(host.home)
        assert "needs JavaScript" in page.text_content("#screen")


@contextmanager
def stalling(host, part):
    """Requests with that part get no answer until the block ends."""
    may_go_on = threading.Event()
    answer = host.RequestHandlerClass.do_GET

    def late(handler):
        if part in handler.path:
            may_go_on.wait()
        answer(handler)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(host.RequestHandlerClass, "do_GET", late)
        try:
            yield
        finally:
            may_go_on.set()


def test_on_a_stalled_connection_it_still_knows_that_it_is_ready(player, host):
    wait_until_offline_is(player.tap("settings"), "ready")
    with stalling(host, "/"):
        player.page.evaluate("navigator.serviceWorker.ready.then((own) => void own.update())")
        wait_until_offline_is(player.reload(), "ready")


@pytest.mark.parametrize("screen", ["#solve", "#play", "#practise"])
def test_a_slow_download_of_the_free_fourths_tables_shows_by_the_control(visit, host, screen):
    player = visit(screen)
    word = player.page.locator("fieldset + [role=status]")
    with stalling(host, "/free-"):
        player.tap("free-true")
        assert "Fetching the tables" in word.inner_text()
    word.wait_for(state="detached")
