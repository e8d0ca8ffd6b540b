"""The rows of report.py about the JavaScript engine and the page."""

import gzip
import json
import shutil
import subprocess
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path

import hazari
from hazari._cli.commands.web import WEB
from hazari._game.options import checked_options
from hazari._runtime.folders import write_folder
from hazari._web.server import SiteServer
from hazari._web.site import build_site
from inputs import random_cards, rounds
from timing import Baseline, Ratio, Row, side_by_side

# From the finger's lifting until the first frame that holds the new screen has been painted.
_TIMING_A_TAP = """() => {
  let changes = 0;
  const everything = { subtree: true, childList: true, attributes: true };
  new MutationObserver(() => changes++).observe(document.documentElement, everything);
  window.waited = new Promise((done) => addEventListener("pointerup", (lift) => {
    const [afterPaint, before] = [new MessageChannel(), changes];
    afterPaint.port1.onmessage = () => done(performance.now() - lift.timeStamp);
    const look = () => {
      if (changes === before) requestAnimationFrame(look);
      else afterPaint.port2.postMessage(0);
    };
    requestAnimationFrame(look);
  }, { once: true, capture: true }));
}"""
# Every kind of tap that draws a screen, from the last deal of a match on.
_TOUR = """
    pack-AS pack-KD clear random board-first board-last best plan-0 best
    objective-points seat-2 change answer
    play hint sort hint clear clear declare next next next next next next again start tray-first
    practise retry hint hint declare next practise tricky settings theme-light language
"""
_UNNAMED = {
    "board-first": ".board .card",
    "board-last": ".board .spare",
    "tray-first": ".tray .card",
}
_SEEDED = "let drawn = 7; crypto.getRandomValues = (words) => words.fill(0).fill(drawn++, 1);"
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
            yield from _typical_and_slowest("from the last tap to the answer", locale, waits)
            yield from _typical_and_slowest(
                "for a tap on any screen", locale, tour(browser, url, locale)
            )
    names = {each.removeprefix(url) or "index.html" for each in asked}
    yield Row("the first screen, kB gzipped", _kilobytes(site, names), at_most=500)


def _typical_and_slowest(what: str, locale: str, waits: list[float]) -> Iterator[Row]:
    yield Row(f"ms {what}, at a quarter speed ({locale})", Ratio.of(waits), at_most=100)
    yield Row("the slowest of those", Ratio.of([max(waits)]), at_most=100)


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


@contextmanager
def slow_phone(browser: object, locale: str) -> Iterator[object]:
    """Yields a page on which nothing is warm."""
    with browser.new_context(**_PHONE, locale=locale, service_workers="block") as context:
        page = context.new_page()
        context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": 4})
        yield page


def timed_tap(page: object, target: object) -> float:
    page.evaluate(_TIMING_A_TAP)
    target.evaluate("(element) => element.scrollIntoView({ block: 'nearest' })")
    box = target.bounding_box()
    page.wait_for_timeout(300)  # the least that a person takes to find the next card
    # A locator's own tap would add its checks, which run in the slowed page, to the time.
    page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    return float(page.evaluate("window.waited"))


def first_answer(
    browser: object, url: str, locale: str, ids: object, on_fetch: Callable[[str], object] = str
) -> float:
    with slow_phone(browser, locale) as page:
        page.on("request", lambda request: on_fetch(request.url))
        page.goto(url)
        *first, last = (page.locator(f"[data-key=pack-{card}]") for card in hazari.card_names(ids))
        for card in first:
            card.tap()
        return timed_tap(page, last)


@cache
def _kept_by_a_regular() -> str:
    """A hundred matches of ten deals against novices, of which the last has one deal to go."""
    deals = [[hazari.card_names(hand) for hand in deal] for deal in hazari.deal(1000, seed=1)]
    *played, (hand, *others) = deals
    match = {"seed": 99, "level": "novice", "firstSeat": 1, "number": 9, "others": others}
    task = {"hand": hand, "draft": [[]] * 4, "hints": 0, "freeFourth": False}
    settings = {"language": None, "theme": "auto", "objective": "tricks", "seat": None}
    return json.dumps(
        {
            "version": 1,
            "settings": settings | {"freeFourth": False, "level": "casual", "sort": "value"},
            "match": match | task | {"stage": "arranging", "turned": 0},
            "practice": None,
            "history": [_attempt(number, deal) for number, deal in enumerate(played)],
        }
    )


def _attempt(number: int, deal: list[list[str]]) -> dict[str, object]:
    """Its figures are made up, since only their number matters to the time."""
    groups, *others = (" | ".join(map(" ".join, hazari.arrange(hand, "greedy"))) for hand in deal)
    table = {"match": number // 10, "level": "novice", "seats": [1, 2, 3, 4], "others": others}
    return {
        "time": 1_800_000_000_000 + 3_600_000 * number,
        "groups": groups,
        "freeFourth": False,
        "expected": 80,
        "loss": 10,
        "grade": "mistake",
        "hinted": False,
        "table": table | {"points": [125, 80, 80, 75], "ends": False},
    }


def tour(browser: object, url: str, locale: str) -> list[float]:
    with slow_phone(browser, locale) as page:
        page.add_init_script(
            f"localStorage['hazari a23-second'] = {json.dumps(_kept_by_a_regular())}"
        )
        page.add_init_script(_SEEDED)
        page.goto(url)
        page.locator("[data-key=random]:enabled").wait_for()
        page.wait_for_timeout(1000)  # to look at the cards
        waits = []
        for key in _TOUR.split():
            target = page.locator(_UNNAMED.get(key, f"[data-key={key}]")).first
            waits.append(timed_tap(page, target))
            page.wait_for_timeout(60)  # Any sooner, and the next would be half of a double tap.
        return waits
