"""The rows of report.py about the JavaScript engine and the page."""

import gzip
import shutil
import subprocess
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import hazari
from hazari._cli.commands.web import WEB
from hazari._game.options import checked_options
from hazari._runtime.folders import write_folder
from hazari._web.server import SiteServer
from hazari._web.site import build_site
from inputs import random_cards, rounds
from timing import Baseline, Ratio, Row, side_by_side

# From the finger's lifting until the first frame that holds the answer has been painted.
_TIMING_A_TAP = """() => {
  window.waited = new Promise((done) => addEventListener("pointerup", (lift) => {
    const afterPaint = new MessageChannel();
    afterPaint.port1.onmessage = () => done(performance.now() - lift.timeStamp);
    const look = () => {
      if (document.querySelector(".board")) afterPaint.port2.postMessage(0);
      else requestAnimationFrame(look);
    };
    requestAnimationFrame(look);
  }, { once: true, capture: true }));
}"""
_PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}


def web(baseline: Baseline, folder: Path) -> Iterator[Row]:
    write_folder(site := folder / "site", build_site(checked_options()), WEB)
    with engine_in(folder) as rate:
        for objective, target in (("tricks", 150), ("points", None)):
            rate(objective)  # to warm up
            ratio = side_by_side(partial(rate, objective), baseline.hands_per_second, 7)
            yield Row(f"solveMany in Node, {objective} / baseline", ratio, target)
    yield Row("the whole site, kB gzipped", _kilobytes(site, _files_in(site)), at_most=1000)
    with serving(site) as url, chromium() as browser:
        hands, asked = random_cards(100_000)[: rounds(15)], set()
        for locale in ("en", "bn"):
            waits = [first_answer(browser, url, locale, hand, asked.add) for hand in hands]
            name = f"ms from the last tap to the answer, at a quarter speed ({locale})"
            yield Row(name, Ratio.of(waits), at_most=100)
    names = {each.removeprefix(url) or "index.html" for each in asked}
    yield Row("the first screen, kB gzipped", _kilobytes(site, names), at_most=500)


@contextmanager
def engine_in(folder: Path) -> Iterator[Callable[[str], float]]:
    """Yields a function from an objective to the hands a second of the folder's site in Node."""
    random_cards(500_000).tofile(folder / "hands.bin")
    script = Path(__file__).with_name("engine_speed.js")
    command = ["node", script, folder / "site" / "engine" / "index.js", folder / "hands.bin"]
    with subprocess.Popen(command, stdin=-1, stdout=-1, text=True) as node:

        def rate(objective: str) -> float:
            print(objective, file=node.stdin, flush=True)
            return float(node.stdout.readline())

        yield rate


def _files_in(site: Path) -> set[str]:
    return {path.relative_to(site).as_posix() for path in site.rglob("[!.]*") if path.is_file()}


def _kilobytes(site: Path, names: set[str]) -> Ratio:
    return Ratio.of([sum(len(gzip.compress((site / name).read_bytes())) for name in names) / 1000])


@contextmanager
def serving(site: Path) -> Iterator[str]:
    """Yields its address."""
    with SiteServer("127.0.0.1", 0) as server:
        server.site = {name: (site / name).read_bytes() for name in _files_in(site)}
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server.url
        server.shutdown()


@contextmanager
def chromium() -> Iterator[object]:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=shutil.which("chromium"))


def first_answer(
    browser: object, url: str, locale: str, ids: object, on_fetch: Callable[[str], object] = str
) -> float:
    """On a first visit, when nothing is warm."""
    with browser.new_context(**_PHONE, locale=locale, service_workers="block") as context:
        page = context.new_page()
        page.on("request", lambda request: on_fetch(request.url))
        context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": 4})
        page.goto(url)
        *first, last = (page.locator(f"[data-key=pack-{card}]") for card in hazari.card_names(ids))
        for card in first:
            card.tap()
        page.evaluate(_TIMING_A_TAP)
        last.scroll_into_view_if_needed()
        box = last.bounding_box()
        page.wait_for_timeout(300)  # the least that a person takes to find the next card
        # A locator's own tap would add its checks, which run in the slowed page, to the time.
        page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        return float(page.evaluate("window.waited"))
