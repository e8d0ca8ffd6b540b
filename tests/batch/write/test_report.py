import html
import json
import os
import re
import shutil
import subprocess

import pytest

from support import ARRANGED, run

HOSTILE = "<img src=x onerror=alert(1)><script>document.title='taken'</script>" + "w" * 200
CHROMIUM = shutil.which("chromium")
# A browser's window has a least width, so the page is measured in a frame the size of a phone.
FRAME = """<iframe src="report.html" width="360" height="640"></iframe><pre></pre><script>
onload = () => {
  const page = frames[0].document, all = selector => [...page.querySelectorAll(selector)];
  document.querySelector("pre").textContent = JSON.stringify({
    title: page.title,
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    active: all("script, img, link, a, iframe").length,
    text: page.body.innerText,
    cards: all(".card").map(card => [card.textContent, frames[0].getComputedStyle(card).color]),
    bars: all("rect").map(bar => bar.getBoundingClientRect().width / bar.parentNode.clientWidth),
    seats: all("circle").length,
  });
};
</script>"""


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    rows = [{"id": HOSTILE, "cards": ARRANGED}, {"cards": "<b>x"}]
    rows += [{"cards": deal} for deal in run("deal", 50).stdout.splitlines()]
    arguments = [
        "-o",
        folder / "out.csv",
        "--report",
        folder / "report.html",
        "--seed",
        77,
        "--json",
    ]
    done = run("batch", "-", *arguments, stdin="\n".join(map(json.dumps, rows)))
    return folder, json.loads(done.stdout)


def test_the_page_refers_to_nothing_outside_itself(report):
    page = (report[0] / "report.html").read_text("utf-8")
    assert "&lt;img" in page
    assert not re.search(r"<(script|img|link)|url\(|https?:|@import", page)


@pytest.mark.skipif(not CHROMIUM, reason="no chromium")
def test_on_a_phone_it_fits_draws_the_figures_and_keeps_text_as_text(report):
    folder, summary = report
    (folder / "frame.html").write_text(FRAME)
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
    flags += [
        "--disable-background-networking",
        "--disable-component-update",
        "--allow-file-access-from-files",
    ]
    flags += [f"--user-data-dir={folder / 'profile'}", "--host-resolver-rules=MAP * ~NOTFOUND"]
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    dom = subprocess.run(
        [CHROMIUM, *flags, "--dump-dom", (folder / "frame.html").as_uri()],
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    ).stdout
    page = json.loads(html.unescape(re.search(r"<pre>(.*?)</pre>", dom, re.DOTALL)[1]))

    assert (page["title"], page["overflow"], page["active"], page["seats"]) == (
        "Hazari batch report",
        0,
        0,
        8,
    )
    assert all(part in page["text"] for part in (HOSTILE[:60], "unknown card '<b>x'", "Seed\n77"))
    shares = [
        counts[trick] / summary["solved"]
        for trick in range(4)
        for counts in summary["types"].values()
    ]
    assert page["bars"] == pytest.approx(shares, abs=0.01)
    assert len(page["cards"]) == 26
    assert all(
        (colour == "rgb(192, 18, 32)") == (card[-1] in "♥♦") for card, colour in page["cards"]
    )
