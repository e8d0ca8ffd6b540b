import html
import json
import os
import re
import shutil
import subprocess

import pytest

from support import ARRANGED, WORKED_DEAL, run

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
    bins: all(".bin").map(bin => bin.getBoundingClientRect().height / bin.parentNode.clientHeight),
    scores: all(".plot polyline").map(line => line.getBBox().height),
    heading: all("h2")[0].textContent,
  });
};
</script>"""


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    rows = [{"id": HOSTILE, "player": HOSTILE, "cards": ARRANGED}, {"cards": "<b>x"}]
    rows.append({"players": [HOSTILE, *"BCD"], "cards": " / ".join(WORKED_DEAL)})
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
    tallest = max(summary["histogram"])
    assert page["bins"] == pytest.approx([n / tallest for n in summary["histogram"]], abs=0.01)
    assert page["scores"] == pytest.approx([100 * n / 180 for n in (100, 180, 80, 0)], abs=0.01)
    assert page["heading"] == "Players"
    mistakes = summary["mistakes"] + [x for each in summary["players"] for x in each["mistakes"]]
    assert len(page["cards"]) == 26 * len(mistakes) > 0
    assert all(
        (colour == "rgb(192, 18, 32)") == (card[-1] in "♥♦") for card, colour in page["cards"]
    )
