import json
import os
import subprocess
import sys
from dataclasses import asdict
from unittest import mock

import pytest

import hazari
from hazari._cli import engine_calls
from hazari._runtime.programs import MAX_LINE
from in_process import command
from support import ARRANGED, COMMAND, HAND, ILLEGAL, ROOT, WORKED_DEAL, run

RANK = {"call": "rank", "cards": "AS KS QS"}
SOLVE = {"call": "solve", "hand": HAND}


def answers(*requests, flags=()):
    lines = (each if isinstance(each, str) else json.dumps(each) for each in requests)
    done = command("engine", *flags, stdin="\n".join(lines))
    assert (done.returncode, done.stderr) == (0, "")
    return [json.loads(line) for line in done.stdout.splitlines()]


def as_json(result):
    return json.loads(json.dumps(asdict(result)))


def test_results_are_the_librarys_and_samples_are_0_unless_given():
    found = answers(
        {"call": "arrange", "hand": HAND.split()},
        {"call": "arrange", "hand": HAND, "player": "random", "seed": 4},
        SOLVE,
        SOLVE | {"samples": 50, "seat": 2, "top": 1, "target": 300},
        {"call": "review", "arrangement": ARRANGED},
        {"call": "review", "arrangement": [each.split() for each in ILLEGAL.split("|")]},
        {"call": "play", "hands": WORKED_DEAL, "fixed_order": True},
        {"call": "rank", "cards": ["AH", "2S", "3C"], "a23": "top"},
    )
    assert [each["result"] for each in found] == [
        hazari.arrange(HAND),
        hazari.arrange(HAND, "random", seed=4),
        as_json(hazari.solve(HAND, samples=0)),
        as_json(hazari.solve(HAND, samples=50, seat=2, top=1, target=300)),
        as_json(hazari.review(ARRANGED, samples=0)),
        as_json(hazari.review(ILLEGAL, samples=0)),
        as_json(hazari.play(*WORKED_DEAL, samples=0, fixed_order=True)),
        715,
    ]


def test_any_json_value_is_an_id():
    ids = [None, False, 0, -1.5, 10**30, "", "হাত\n\ud800", [1, [2]], {"a": {}}, [[]] * 200]
    assert answers(*(RANK | {"id": each} for each in ids), RANK) == [
        {"id": each, "result": 727} for each in [*ids, None]
    ]


BAD_LINES = [
    ("", "not JSON"),
    ("{", "not JSON"),
    ('{"id": NaN}', "not a finite number"),
    ('{"id": 1e999}', "not a finite number"),
    ('{"id": ' + "9" * 5000 + "}", "not JSON"),
    ("[]", "not a JSON object"),
    ("[" * 50_000, "nested"),
    ('{"id": ' + "[" * 200 + "]" * 200 + "}", "nested"),
    (" " * MAX_LINE, "longer than"),
    (json.dumps(RANK) * 20_000, "longer than"),
]
BAD_REQUESTS = [
    ({}, 'needs a "call"'),
    ({"call": "arena"}, "call must be one of"),
    ({"call": ["rank"]}, "call must be one of"),
    ({"call": "review"}, 'review needs "arrangement"'),
    (SOLVE | {"hand": ["AS"] * 13}, "duplicate card AS"),
    (SOLVE | {"hand": None}, "cards must be"),
    (SOLVE | {"table": "table.npz"}, "unknown key 'table'"),
    (SOLVE | {"player": "novice"}, "unknown key 'player'"),
    (SOLVE | {"workers": 10**6}, "workers must be"),
    (SOLVE | {"samples": "many"}, "samples must be"),
    (RANK | {"seed": 1}, "unknown key 'seed': rank takes cards, a23"),
    (SOLVE | {"call": "arrange", "player": "mybot:arrange"}, "player must be one of"),
    (SOLVE | {"call": "arrange", "player": "exec:mybot"}, "player must be one of"),
]


def test_a_bad_line_gets_one_error_and_the_engine_goes_on():
    cases = [(None, *case) for case in BAD_LINES]
    cases += [(7, request | {"id": 7}, cause) for request, cause in BAD_REQUESTS]
    for request_id, request, cause in cases:
        error, after = answers(request, RANK)
        assert ([*error], error["id"]) == (["id", "error"], request_id)
        assert cause in error["error"]
        assert after["result"] == 727


def test_the_longest_line_is_served():
    assert answers(json.dumps(RANK).ljust(MAX_LINE - 1), RANK) == [{"id": None, "result": 727}] * 2


def test_every_value_of_every_key_is_checked():
    odd = [[], [[]], {}, {"a": 1}, "x", -1, 0.5, [None] * 4]
    for call, cards_key in engine_calls._CARDS_KEY.items():
        cards = {"review": ARRANGED, "play": WORKED_DEAL, "rank": "AS KS QS"}.get(call, HAND)
        keys = [cards_key, *engine_calls._keywords_of(call)]
        requests = ({"call": call, cards_key: cards, key: value} for key in keys for value in odd)
        assert not [each for each in answers(*requests) if "Error" in each.get("error", "Error")]


def test_a_request_gets_no_more_threads_than_the_engine_has():
    answers(SOLVE)
    with mock.patch.object(hazari, "solve", return_value=0) as solve:
        answers(SOLVE | {"workers": 200}, SOLVE | {"workers": 1}, SOLVE, flags=["--workers", 3])
    assert [call.kwargs["workers"] for call in solve.call_args_list] == [3, 1, 3]


def test_it_outlives_a_failure_of_its_own():
    answers(SOLVE)
    with mock.patch.object(hazari, "solve", side_effect=MemoryError):
        failed, after = answers(SOLVE, RANK)
    assert "MemoryError" in failed["error"]
    assert after["result"] == 727


def test_each_line_is_answered_at_once_and_notices_stay_apart(tmp_path):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    env = os.environ | {"HAZARI_CACHE_DIR": str(tmp_path), "PYTHONUNBUFFERED": ""}
    with subprocess.Popen([COMMAND, "engine"], **pipes, env=env, bufsize=0) as engine:
        engine.stdin.write(b"\xef\xbb\xbf" + json.dumps(RANK).encode() + b"\r\n")
        assert json.loads(engine.stdout.readline()) == {"id": None, "result": 727}
        engine.stdin.write(b"\xff\x00\n")
        assert "not JSON" in json.loads(engine.stdout.readline())["error"]
        rest, notices = engine.communicate()
    assert (engine.returncode, rest) == (0, b"")
    assert notices.startswith(b"Compiling")


@pytest.mark.skipif(os.name != "posix", reason="the benchmarks are for POSIX systems")
@pytest.mark.slow
def test_its_benchmark_runs_in_miniature():
    done = run(
        ROOT / "bench" / "engine.py", command=[sys.executable], env={"HAZARI_BENCH_TRIAL": "1"}
    )
    assert done.returncode == 0, done.stderr
    assert "memory: 1,000,000 requests" in done.stdout
