"""The real command, as a player uses it."""

import io
import json
import os
import re
import signal
import subprocess
import sys
from contextlib import redirect_stdout, suppress
from dataclasses import asdict
from types import SimpleNamespace

import pytest

import hazari
from hazari import _batch
from hazari._cli.commands import speed
from hazari._cli.main import _run
from hazari._game.wording import chance, figure
from in_process import command
from support import (
    ARRANGED,
    COMMAND,
    HAND,
    ILLEGAL,
    INPUTS,
    WORKED_DEAL,
    assert_refused,
    run,
    run_python,
)

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and terminals")
ALL_TENS = "TS TH TD TC KS KC 8H 7S 7H 7D 6H 6C 4D"
VIEWS = [
    [ALL_TENS, "--samples", 30, "--top", 9],
    ["review", ARRANGED],
    [ARRANGED, "--ranked", "--objective", "points", "--samples", 0],
    ["review", ILLEGAL],
    ["review", ARRANGED, "--against", ARRANGED, "--samples", 30],
    ["review", "--help"],
    ["play", *WORKED_DEAL],
    ["arena", "random", "--matches", 20],
    ["--help"],
    ["batch", "--help"],
]


def as_json(result):
    return json.loads(json.dumps(asdict(result)))


def printed_in(encoding, arguments):
    """A character that the encoding lacks raises."""
    stream = io.TextIOWrapper(io.BytesIO(), encoding, write_through=True)
    with redirect_stdout(stream):
        _run([*map(str, arguments)])
    return stream.buffer.getvalue().decode()


def in_terminal(*arguments, **env):
    import pty

    reader, writer = pty.openpty()
    environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    environment |= {"TERM": "xterm-256color", "COLUMNS": "80", "PYTHONIOENCODING": "utf-8"} | env
    with subprocess.Popen([COMMAND, *arguments], stdout=writer, stderr=writer, env=environment):
        os.close(writer)
        shown = b""
        with suppress(OSError):
            while block := os.read(reader, 4096):
                shown += block
    os.close(reader)
    return shown.decode()


def test_a_hand_is_drawn_with_its_odds_and_alternatives():
    done, best = run(HAND), hazari.solve(HAND).best
    assert (done.returncode, done.stderr) == (0, "")
    for text in (
        "│A♠ ││K♠ ││Q♠ │",
        "colour run",
        "spare",
        "The only other plan",
        "20,000 deals",
        "26,702",
        "Tricks taken",
    ):
        assert text in done.stdout
    assert f"{best.expected_tricks:.3f} ±{best.tricks_margin:.3f} tricks" in done.stdout
    assert f"wins {best.groups[3].win:.1%}" in done.stdout
    assert "card odds, typically off by 0.01 tricks" in command(HAND, "--samples", 0).stdout


@pytest.mark.parametrize("encoding", ["utf-8", "ascii"])
@pytest.mark.parametrize("arguments", VIEWS, ids=lambda arguments: str(arguments[0])[:8])
def test_piped_output_is_plain_and_fits_80_columns(arguments, encoding):
    text = printed_in(encoding, arguments)
    assert 40 < max(map(len, text.splitlines())) <= 80
    assert not re.search(r"\x1b|\\[ux]| $", text, re.MULTILINE)


def test_a_console_without_suit_signs_gets_letters():
    text = run(HAND, "--samples", 30, env={"PYTHONIOENCODING": "ascii"}).stdout
    assert "|AS ||KS ||QS |" in text
    assert "+- is a 95% margin" in text


@posix_only
def test_a_terminal_gets_red_and_black_unless_no_color_is_set():
    coloured = in_terminal(HAND)
    assert re.search(r"38;5;160[;\d]*mA♥", coloured)
    assert re.search(r"38;5;16;[;\d]*mA♠", coloured)
    assert "\x1b" not in in_terminal(HAND, "--samples", "0", NO_COLOR="1")


def test_json_is_the_library_result_with_the_fixed_fields():
    found = json.loads(
        command(
            *HAND.lower().split(), "--json", "--seat", 2, "--objective", "points", "--top", 2
        ).stdout
    )
    assert found == as_json(hazari.solve(HAND, seat=2, objective="points", top=2))
    assert {
        "hand",
        "objective",
        "samples",
        "seed",
        "seat",
        "opponents",
        "partitions",
        "legal_partitions",
    } < set(found)
    best = found["arrangements"][0]
    assert {"spare", "expected_tricks", "expected_points", "tricks_margin", "points_margin"} < set(
        best
    )
    assert {"cards", "type", "rank", "win"} < set(best["groups"][0])
    assert (
        json.loads(command("--json", "--samples=0", HAND).stdout)["arrangements"][0][
            "tricks_margin"
        ]
        is None
    )


def test_the_other_commands_print_the_library_result():
    assert json.loads(command("review", ARRANGED, "--json").stdout) == as_json(
        hazari.review(ARRANGED)
    )
    assert json.loads(command("play", *WORKED_DEAL, "--json").stdout) == as_json(
        hazari.play(WORKED_DEAL)
    )
    contest = command("arena", "points", "--field", "greedy", "--deals", 500, "--json")
    assert json.loads(contest.stdout) == as_json(hazari.arena("points", "greedy", deals=500))


def test_what_a_bot_prints_stays_out_of_the_result(tmp_path):
    bot = "import hazari\ndef bot(hand):\n    print('thinking')\n"
    bot += "    return [group.cards for group in hazari.solve(hand, samples=0).best.groups]\n"
    (tmp_path / "chatty.py").write_text(bot)
    done = run("arena", "chatty:bot", "--deals", 2, "--json", cwd=tmp_path)
    assert (json.loads(done.stdout)["tricks"], done.stderr.count("thinking")) == (1, 8)


def test_a_leading_void_is_not_an_option():
    assert command("-.AKQJT98.765432.-", "--samples", 0).returncode == 0


def test_only_a_certain_trick_shows_100_percent():
    assert "wins 100%" in command("AKQ2.AKQ.AKQ.432").stdout
    assert "100%" not in command("AKQJT98765432...").stdout
    assert [chance(1.0), chance(0.99951), chance(1.0, certain=True)] == [">99.9%", ">99.9%", "100%"]
    assert figure(1.5, 0.00001, 3) == "1.500 ±0.001"


def test_a_close_call_is_said_plainly():
    assert "cannot be told apart" in command(HAND, "--samples", 2).stdout
    assert "cannot be told apart" not in command(HAND).stdout


def test_review_marks_the_moves_and_exits_1_when_illegal():
    legal, illegal = command("review", ARRANGED), command("review", ILLEGAL)
    assert (legal.returncode, illegal.returncode) == (0, 1)
    assert re.search(r"Trick 1 +A♠ A♥\* A♦\* +A♠ K♠\* Q♠\*", legal.stdout)
    assert re.search(r"Trick 2 +7♥ 6♥ 5♣ +A♥\* 3♠ 2♣\n", legal.stdout)
    assert "must be the weakest" in illegal.stdout


def test_play_names_the_tie():
    assert (
        "Seat 2 takes 105 points: a tie with seat 3"
        in command("play", " / ".join(WORKED_DEAL)).stdout
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([HAND.replace("2C", "as")], "duplicate card AS"),
        (["AS KS"], "not 2"),
        (["AS " * 4000], "too long"),
        (["\x1b]0;title\x07"], r"'\x1b'"),
        ([HAND, "--samples", "-5"], "from 0 to 100,000,000"),
        ([HAND, "--samples", "\x1b[2J"], "not a valid integer"),
        ([HAND, "--seat", "5"], "from 1 to 4"),
        ([HAND, "--opponents", "[bold]x"], "'[bold]x'"),
        ([HAND, "--fast"], "--fast"),
        (["revew", ARRANGED], "did you mean 'review'"),
        (["--json", "review", ARRANGED], "must come first"),
        (["review", HAND], "four groups"),
        (["play", *WORKED_DEAL[:3]], "4 hands, not 3"),
        (["play", *WORKED_DEAL[:3], WORKED_DEAL[0]], "seat 1 and seat 4"),
        (["arena", "clever"], "unknown player"),
        (["deal", "-5"], "N must be a whole number"),
        ([__file__], "hazari-solve batch"),
        (["deal", "many"], "not a valid integer"),
        (["deal", "1", "--holding", "AS as"], "holding: duplicate card AS"),
        (["review", ARRANGED, "--against", ILLEGAL], "against: the four-card group"),
    ],
)
def test_a_mistake_is_one_inert_line_and_exit_2(arguments, cause):
    done = command(*arguments)
    assert_refused(done, cause)
    assert done.stderr[:-1].isprintable()


def test_the_real_command_refuses_in_the_same_way():
    assert_refused(run("AS KS"), "not 2")


def test_version_and_help():
    assert run("--version").stdout == f"hazari-solve {hazari.__version__}\n"
    assert HAND in command("--help").stdout
    assert run("-m", "hazari", "--version", command=[sys.executable]).returncode == 0


@pytest.mark.parametrize(
    ("arguments", "absent"),
    [
        (["--help"], {"numpy", "numba", "rich"}),
        (["AS XX"], {"numpy", "numba", "rich"}),
        (["rank", "AS KS QS", "2H 2D 2C 5S"], {"numpy", "numba", "rich"}),
        ([HAND], {"numba", "pyarrow", "openpyxl", "distributed", "filelock", _batch.__name__}),
        ([HAND], {"subprocess", "hazari._cli.commands.bulk", "hazari._odds.calibrate"}),
        (["batch", str(INPUTS / "clean.csv"), "--json", "-o", os.devnull], {"numba"}),
        (["arena", "greedy", "--deals", "9"], {"numba"}),
    ],
)
def test_heavy_libraries_load_only_when_needed(arguments, absent):
    code = f"import sys; from {_run.__module__} import _run; _run({arguments}); print(*sys.modules)"
    run_python(code)  # Then it is compiled.
    loaded = set(run_python(code).stdout.splitlines()[-1].split())
    assert "click" in loaded
    assert not loaded & absent


def test_bench_has_a_checksum_that_does_not_move():
    found = json.loads(command("bench", "--hands", 20_000, "--odds", "table", "--json").stdout)
    assert found["checksum"] == "5d12dd4a5bfdbe2d"
    assert (
        json.loads(run("bench", "--hands", 2000, "--json").stdout)["checksum"] == "8176ec60db4ccc7d"
    )


def test_bench_names_the_machine_and_gives_true_rates_for_a_few_hands(monkeypatch):
    monkeypatch.setattr(speed, "_ROUND_SECONDS", 0.02)
    sizes, solve_many = [], hazari.solve_many
    monkeypatch.setattr(
        hazari,
        "solve_many",
        lambda hands, **how: sizes.append(len(hands)) or solve_many(hands, **how),
    )
    found = json.loads(command("bench", "--hands", 10, "--workers", 1, "--json").stdout)
    assert (max(sizes), sizes[-1]) == (131_072, 10)
    assert found["hands_per_second"] == found["threaded_hands_per_second"]
    assert all(low <= found[name] <= high for name, (low, high) in found["ranges"].items())
    assert [*found["machine"]] == [
        "processor",
        "instructions",
        "cores",
        "solver",
        "python",
        "numba",
    ]
    assert all(found["machine"].values())
    printed = command("bench", "--hands", 10).stdout
    assert all(part in printed for part in ("partitions a second", found["machine"]["processor"]))


@pytest.mark.parametrize(("waiting", "is_busy"), [(0, False), (2, True)])
def test_time_that_others_take_is_left_out_of_a_rate_and_is_told(waiting, is_busy, monkeypatch):
    now = {"used": 0.0, "wall": 0.0}

    def work():
        now["used"] += 0.125
        now["wall"] += 0.125 * (1 + waiting)

    clocks = dict.fromkeys(("thread_time", "process_time"), lambda: now["used"])
    monkeypatch.setattr(speed, "time", SimpleNamespace(perf_counter=lambda: now["wall"], **clocks))
    rounds = speed._timed(100, work)
    assert (rounds.rates, rounds.were_disturbed) == ([800] * 5, is_busy)


@posix_only
@pytest.mark.parametrize(
    "arguments", [[HAND, "--samples", "100000000"], ["arena", "sampled", "--deals", "9999999"]]
)
def test_a_long_run_shows_progress_and_stops_at_ctrl_c(arguments):
    with subprocess.Popen([COMMAND, *arguments], stderr=subprocess.PIPE, text=True) as process:
        assert next(line for line in process.stderr if "/s" in line).endswith("left\n")
        process.send_signal(signal.SIGINT)
        assert process.stderr.read() == "hazari-solve: interrupted\n"
    assert process.returncode == -signal.SIGINT


@posix_only
def test_a_terminal_gets_a_progress_bar():
    assert "━" in in_terminal(HAND, "--samples", "600000", "--workers", "1")


@posix_only
def test_compiling_has_a_bar_and_promises_no_time(tmp_path, monkeypatch):
    monkeypatch.setenv("HAZARI_CACHE_DIR", str(tmp_path))
    shown = in_terminal("deal", "1")
    assert all(part in shown for part in ("Compiling", "━", "2 of 2 parts"))
    assert "second" not in shown
