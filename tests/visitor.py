"""Using the page as a player does."""

import json
import threading
from contextlib import contextmanager

import pytest

from hazari._web.server import SiteServer
from support import ROOT

KEY = "hazari a23-second"
SAMPLE = ROOT / "tests" / "stored" / "page-v1" / "kept.json"
SAMPLE_2 = ROOT / "tests" / "stored" / "page-v2" / "kept.json"
_AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
_FOLDER = "some/where/"

# Matches and practice hands come from this, so that every run plays the same cards.
_SEEDED = """
let drawn = %d;
crypto.getRandomValues = (words) => words.fill(0).fill(drawn++, 1);
"""
# A test taps faster than a finger, so by its clock a second passes between any two looks.
_UNHURRIED = "const now = Date.now; let later = 0; Date.now = () => now() + (later += 1000);"
_KEPT_ONCE = "if (!localStorage.length) localStorage.setItem(%s, %s);"
_TOO_SMALL = """() => [...document.querySelectorAll("button, a, input")]
  .filter((each) => Math.min(each.offsetWidth, each.offsetHeight) < 44)
  .map((each) => each.outerHTML.slice(0, 100))"""
_STICKING_OUT = """() => [...document.querySelectorAll("body *")]
  .filter((each) => each.getBoundingClientRect().right > document.documentElement.clientWidth + 0.5)
  .map((each) => each.outerHTML.slice(0, 100))"""

# Whatever the screen's edge, a notch, the tabs or another element cuts into.
COVERED = """([selector, notch]) => [...document.querySelectorAll(selector)].filter((each) => {
  const { left, right, top, bottom } = each.getBoundingClientRect();
  const [x, y] = [(left + right) / 2, (top + bottom) / 2];
  const isOnTop = (point) => each.contains(document.elementFromPoint(...point));
  const isInside = left >= notch - 1 && right <= innerWidth - notch + 1;
  return !isInside || ![[x, top + 3], [x, y], [x, bottom - 3]].every(isOnTop);
}).map((each) => each.outerHTML.slice(0, 100))"""
_BROKEN_FIGURES = """() => {
  const [texts, broken] = [document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), []];
  for (let text; (text = texts.nextNode()); ) {
    if (text.parentElement.closest(".unseen, code")) continue;
    for (const { 0: figure, index } of text.data.matchAll(/[<>+−]?[\\d০-৯][\\d০-৯.%]*/g)) {
      const range = new Range();
      range.setStart(text, index);
      range.setEnd(text, index + figure.length);
      const [line, ...more] = range.getClientRects();
      const room = text.parentElement.closest("td, li, p, h1, .card, button, label, body");
      const isOver = line?.right > room.getBoundingClientRect().right + 1;
      if (isOver || more.some((next) => next.top > line.top + 5)) broken.push(text.data);
    }
  }
  return broken;
}"""


@contextmanager
def serving(files):
    with SiteServer("127.0.0.1", 0) as server:
        server.home = server.url + _FOLDER
        server.put = lambda files: put(server, files)
        server.put(files)
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.shutdown()


def put(server, files):
    server.site = {_FOLDER + name: content for name, content in files.items()}


class Visitor:
    def __init__(self, context, home):
        self.context, self.home, self.errors = context, home, []
        self.page = context.new_page()
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", self._heard)
        self.page.on("dialog", lambda dialog: dialog.accept())

    @classmethod
    def arriving(cls, browser, home, address, kept=None, script="", seed=1, **settings):
        width, height = settings.pop("width", 360), settings.pop("height", 740)
        phone = {"viewport": {"width": width, "height": height}, "has_touch": True, "locale": "en"}
        quiet = {"reduced_motion": "reduce", "service_workers": "block"}
        context = browser.new_context(**phone | quiet | settings)
        context.set_default_timeout(20_000)
        if kept is not None:
            text = kept if isinstance(kept, str) else json.dumps(kept)
            context.add_init_script(_KEPT_ONCE % (json.dumps(KEY), json.dumps(text)))
        context.add_init_script(_SEEDED % seed + _UNHURRIED + script)
        visitor = cls(context, home)
        visitor.requests = []
        context.on("request", lambda request: visitor.requests.append(request.url))
        return visitor.go(address)

    def _heard(self, message):
        if message.type == "error":
            self.errors.append(message.text)

    def leave(self):
        self.context.close()
        assert self.errors == []
        assert [url for url in self.requests if not url.startswith((self.home, "blob:"))] == []

    def go(self, address):
        self.page.goto(self.home + address)
        return self.ready()

    def reload(self):
        self.page.reload()
        return self.ready()

    def ready(self):
        self.page.locator("h1:not(.unseen), .notice").first.wait_for()
        # An answer's panels follow it, and so may the other fourth's tables.
        self.page.locator(".column:empty, [aria-busy]").first.wait_for(state="detached")
        return self

    def other_tab(self, address):
        tab = Visitor(self.context, self.home)
        tab.errors = self.errors
        return tab.go(address)

    def at(self, key):
        return self.page.locator(f'[data-key="{key}"]')

    def tap(self, *keys):
        for key in keys:
            self.at(key).tap()
            if key in ("solve", "play", "practise", "settings"):
                self.page.locator(f'[data-key="{key}"][aria-current]').wait_for()
        return self

    def text(self, selector="#screen"):
        return self.page.locator(selector).inner_text().replace("\ufe0e", "").replace("\xa0", " ")

    def texts(self, selector):
        return self.page.locator(selector).all_inner_texts()

    def groups(self, selector=".row"):
        """The cards that are face up in each element."""
        cards = "(each) => [...each.querySelectorAll('[data-card]')].map((c) => c.dataset.card)"
        return self.page.locator(selector).evaluate_all(f"(all) => all.map({cards})")

    def notice(self, name):
        notice = self.page.locator(f'[data-notice="{name}"]')
        notice.wait_for()
        return notice.inner_text()

    def stored(self):
        return self.page.evaluate("() => ({ ...localStorage })")

    def kept(self):
        return json.loads(self.stored()[KEY])

    def arrange(self, groups):
        """Nine taps: the last four cards follow by themselves."""
        return self.tap(*(f"hand-{card}" for group in groups[:3] for card in group))

    def out_of_view(self, selector, notch=0):
        """Those of its elements that cannot be seen whole without scrolling."""
        assert self.page.locator(selector).count(), selector
        return self.page.evaluate(COVERED, [selector, notch])

    def check_layout(self):
        """Every target is 44 px, no figure is broken, and nothing scrolls sideways."""
        for faults in (_TOO_SMALL, _BROKEN_FIGURES, _STICKING_OUT):
            assert self.page.evaluate(faults) == []
        return self

    def check_screen(self):
        """axe finds nothing, and the layout is sound."""
        if not _AXE.exists():
            pytest.skip("no axe-core: run npm install")
        if not self.page.evaluate("() => 'axe' in window"):
            self.page.evaluate(_AXE.read_text("utf-8"))
        found = self.page.evaluate("() => axe.run({ preload: false, resultTypes: ['violations'] })")
        faults = [(each["id"], each["nodes"][0]["html"]) for each in found["violations"]]
        assert faults == []
        return self.check_layout()
