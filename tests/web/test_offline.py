"""Working offline, updating, and browsers that cannot run the module."""

import pytest

from hazari._game.options import checked_options
from hazari._web import site as site_module

CONTROLLED = """() => navigator.serviceWorker.controller ? true : new Promise(
  (done) => navigator.serviceWorker.addEventListener("controllerchange", () => done(true)))"""
AFTER_AN_UPDATE = """async () => {
  const registration = await navigator.serviceWorker.getRegistration();
  await registration.update();
  const worker = registration.installing ?? registration.waiting;
  while (worker?.state === "installing") await new Promise((done) => setTimeout(done, 20));
  return worker?.state ?? "redundant";
}"""
VERSIONS = """() => [...new Set(performance.getEntriesByType("resource")
  .flatMap((each) => each.name.match(/v-\\w+/) ?? []))]"""


@pytest.fixture
def player(visit):
    player = visit(service_workers="allow")
    player.page.evaluate(CONTROLLED)
    return player


@pytest.fixture
def newer(site, monkeypatch):
    """The site after one word of it has changed."""
    sources_in = site_module.sources_in

    def reworded(folder):
        files = sources_in(folder).items()
        return {name: text.replace(b"Play a match", b"Play anew") for name, text in files}

    monkeypatch.setattr(site_module, "sources_in", reworded)
    return site_module.build_site(checked_options())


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
