"""The main flows in WebKit and Firefox, where their drivers are installed."""

import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest

import hazari
from support import HAND
from visitor import COVERED, SAMPLE

webdriver = pytest.importorskip("selenium.webdriver", reason="no selenium")
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:selenium")

BACKUP = SAMPLE.parents[1] / "page-backup-v1" / "backup.json"
# A desktop window cannot be as small as a phone, but a frame can. Its clock runs fast, or the page
# would take a test's taps for double taps.
PHONE = b"""<!doctype html><iframe src="./" width="375" height="553" style="border: 0"
  onload="let time = Date.now(); this.contentWindow.Date.now = () => (time += 1000)"></iframe>"""


def program(name):
    return shutil.which(name) or pytest.skip(f"no {name}")


@contextmanager
def webkit():
    driver, command = program("WebKitWebDriver"), [program("Xvfb"), "-displayfd", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            env = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
            service = webdriver.WebKitGTKService(driver, env=env)
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as browser:
                yield browser
        finally:
            screen.terminate()


def firefox():
    options, service = webdriver.FirefoxOptions(), webdriver.FirefoxService(program("geckodriver"))
    options.binary_location = shutil.which("firefox") or program("firefox-esr")
    options.add_argument("-headless")
    return webdriver.Firefox(options, service)


class Phone:
    def __init__(self, browser, home):
        self.browser, self.home = browser, home
        browser.implicitly_wait(20)
        browser.set_window_size(900, 800)
        self.open()

    def open(self):
        self.browser.get(f"{self.home}phone.html")
        self.browser.switch_to.frame(0)
        self.find("h1")
        return self

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def tap(self, *keys):
        for key in keys:
            target = self.find(f'[data-key="{key}"]:not(:disabled)')
            self.browser.execute_script("arguments[0].scrollIntoView({ block: 'nearest' })", target)
            target.click()
        return self

    def cards(self, selector):
        found = self.browser.find_elements("css selector", f"{selector} [data-card]")
        return [each.get_dom_attribute("data-card") for each in found]

    def assert_table_in_view(self):
        self.browser.execute_script("scrollTo(0, 0)")
        check = f"return ({COVERED})(['.felt .card, .felt .button', 0])"
        assert self.browser.execute_script(check) == []
        return self


@pytest.fixture(params=[webkit, firefox])
def phone(request, host, files):
    host.put(files | {"phone.html": PHONE})
    with request.param() as browser:
        yield Phone(browser, host.home)


def test_the_main_flows(phone, host):
    phone.assert_table_in_view().tap(*(f"pack-{card}" for card in HAND.split()))
    best = hazari.solve(HAND, samples=0).best
    assert phone.cards(".board") == [card for group in best.groups for card in group.cards]
    phone.assert_table_in_view().tap("plan-0", "best", "play", "start", "hint")
    assert phone.assert_table_in_view().find(".hint").text
    phone.tap("hint", "declare", *["next"] * 5).assert_table_in_view()
    assert phone.find(".verdict strong").text == "Best"
    phone.tap("practise", "tricky", "hint", "hint", "declare").assert_table_in_view()

    phone.tap("settings").find("[data-key=import]").send_keys(str(BACKUP))
    assert "Added 22 hands" in phone.find("[data-notice=imported]").text
    phone.find("[data-offline=ready]")
    host.put({"phone.html": PHONE})
    phone.open().tap("free-true", "random").find(".board")
    assert phone.tap("play").find("h1").text == "Deal 1"
