import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

from hazari._cli.views import progress as view
from hazari._runtime import progress
from hazari._runtime.threads import ordered_map


class Notes(progress.Listener):
    def __init__(self):
        self.heard = []

    def notice(self, text):
        self.heard.append(text)


def test_each_call_hears_its_own_workers_and_no_other():
    both_listen = threading.Barrier(2, timeout=60)

    def call(name):
        with progress.heard_by(notes := Notes()):
            both_listen.wait()
            list(ordered_map(progress.notice, [name] * 5, workers=2))
            both_listen.wait()
        progress.notice("after the call")
        return notes.heard

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(call, "ab")) == [["a"] * 5, ["b"] * 5]


def test_a_rate_leaves_out_the_wait_that_a_notice_announced(monkeypatch, capsys):
    clock = SimpleNamespace(now=100.0)
    monkeypatch.setattr(view, "time", SimpleNamespace(monotonic=lambda: clock.now))
    with (
        progress.heard_by(view.StderrListener()),
        progress.task("Dealing", None, "deals") as advance,
    ):
        advance(500)
        progress.notice("Compiling")
        for seconds in (14, 1, 1):
            clock.now += seconds
            advance(500)
    assert capsys.readouterr().err == "Compiling\nDealing: 2,000 deals, 500 deals/s\n"
