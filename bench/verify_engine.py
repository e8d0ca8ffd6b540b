"""Check every call of the JavaScript engine against Python's, field for field. It needs Node.

python bench/verify_engine.py [--hands 100000] [--seed N] [--site DIR]
"""

import argparse
import base64
import json
import secrets
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import asdict, is_dataclass
from itertools import product
from pathlib import Path

import numpy as np

import hazari
from hazari._embed.records import PLAYER_NAMES
from hazari._game.cards import GROUP_SLICES

Call = list  # a name, and then the arguments that JavaScript takes

_HANDS_AT_ONCE = 2000
_SEATS = (None, 1, 2, 3, 4)


def ask_node(
    site: Path, calls: list[Call], free_fourth: bool = False, node: str = "node"
) -> list[object]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "calls.json"
        file.write_text(json.dumps({"options": {"freeFourth": free_fourth}, "calls": calls}))
        script = Path(__file__).with_name("engine_calls.js")
        lines = subprocess.check_output([node, script, site / "engine" / "index.js", file])
    return [json.loads(line) for line in lines.splitlines()]


def as_bytes(array: np.ndarray) -> str:
    return base64.b64encode(array.astype(array.dtype.newbyteorder("<")).tobytes()).decode()


def ask_python(call: Call, **rules: object) -> object:
    name, given, options = *call[:2], dict(*call[2:])
    if name == "deal":
        deals = hazari.deal(options["number"] + 1, seed=_seed(given), holding=options["holding"])
        return [list(hazari.card_names(hand)) for hand in deals[-1]]
    if name == "solveMany":
        ids = np.frombuffer(base64.b64decode(given["bytes"]), np.uint8).reshape(-1, 13)
        solved = vars(hazari.solve_many(ids, **options, **rules))
        fields = ("cards", "ranks", "expected_tricks", "expected_points")
        return {field: as_bytes(solved[field]) for field in fields}
    if name == "arrange":
        options["seed"] = _seed(options["seed"])
    elif name != "rank":
        options["samples"] = 0
    try:
        result = getattr(hazari, name)(given, **options, **rules)
    except hazari.HazariError as error:
        return {"error": str(error)}
    return json.loads(json.dumps(asdict(result))) if is_dataclass(result) else result


def _seed(tagged: dict[str, str]) -> int:
    return int(tagged["bigint"])


def many_calls(hands: np.ndarray, objective: str) -> list[Call]:
    """All the hands with the seat unknown, and a fifth of them in each seat."""
    parts = [hands, *(hands[seat::5] for seat in _SEATS[1:])]
    return [
        ["solveMany", {"bytes": as_bytes(part)}, {"objective": objective, "seat": seat}]
        for part, seat in zip(parts, _SEATS, strict=True)
    ]


def single_calls(hands: np.ndarray, objective: str, seed: int, **rules: object) -> Iterator[Call]:
    """A solve and a review of each hand, and between them every player and kind of input."""
    rng = np.random.default_rng(seed)
    for number, ids in enumerate(hands):
        hand = list(hazari.card_names(ids))
        goal = {"objective": objective, "seat": _SEATS[number % 5]}
        large = int(rng.integers(2**64, dtype=np.uint64)) >> number % 65
        top = 100 if number % 37 == 0 else 1 + number % 3
        yield ["solve", hand, goal | {"top": top, "ranked": number % 4 == 0}]
        legal = hazari.arrange(hand, ("casual", "random")[number % 2], seed=number, **rules)
        any_way = [hand[part] for part in GROUP_SLICES]
        own, other = ((legal, None), (any_way, legal), (legal, any_way))[number % 3]
        yield ["review", own[::-1], goal | {"against": other}]
        player = PLAYER_NAMES[number % len(PLAYER_NAMES)]
        yield ["arrange", hand, {"player": player, "seed": {"bigint": str(large)}}]
        yield ["rank", hand[: 3 + number % 2]]
        held = hand[: number % 14]
        yield ["deal", {"bigint": str(large)}, {"number": number % 4, "holding": held}]
        yield ["play", _deal_with(hand, number, rules), {"objective": objective}]


def _deal_with(hand: list[str], number: int, rules: dict[str, object]) -> list[object]:
    """Mostly arranged, with a seat to solve in one deal of four and an illegal one now and then."""
    hands = [hazari.card_names(each) for each in hazari.deal(1, seed=number, holding=hand)[0]]
    deal: list[object] = [hazari.arrange(each, "greedy", **rules) for each in hands]
    if number % 4 == 0:
        deal[number // 4 % 4] = list(hands[number // 4 % 4])
    if number % 11 == 0:
        deal[0] = [hand[part] for part in GROUP_SLICES]
    return deal


def differences(site: Path, calls: list[Call], **rules: object) -> list[tuple[object, ...]]:
    answers = ask_node(site, calls, bool(rules.get("free_fourth")))
    pairs = zip(calls, answers, (ask_python(call, **rules) for call in calls), strict=True)
    return [(call, ours, theirs) for call, ours, theirs in pairs if ours != theirs]


def _verify(site: Path, count: int, seed: int) -> bool:
    hands, is_equal = hazari.deal(count, seed=seed)[:, 0], True
    hands = np.random.default_rng(seed).permuted(hands, axis=1)
    for free_fourth, objective in product((False, True), ("tricks", "points")):
        wrong = differences(site, many_calls(hands, objective), free_fourth=free_fourth)
        for start in range(0, count, _HANDS_AT_ONCE):
            some = hands[start : start + _HANDS_AT_ONCE]
            calls = list(single_calls(some, objective, seed + start, free_fourth=free_fourth))
            wrong += differences(site, calls, free_fourth=free_fourth)
        fourth = "free" if free_fourth else "standard"
        print(f"{fourth} fourth, {objective}: {len(wrong)} calls differ over {count:,} hands")
        print(*(f"{str(each)[:2000]}\n" for each in wrong[:3]), end="", flush=True)
        is_equal &= not wrong
    return is_equal


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hands", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=secrets.randbits(32))
    parser.add_argument("--site", type=Path, help="one that is already built")
    arguments = parser.parse_args()
    print(f"Seed {arguments.seed}")
    with tempfile.TemporaryDirectory() as folder:
        if not arguments.site:
            build = [sys.executable, "-m", "hazari", "web", "-o", folder]
            subprocess.check_call(build, stdout=subprocess.DEVNULL)
        site = (arguments.site or Path(folder)).resolve()
        return int(not _verify(site, arguments.hands, arguments.seed))


if __name__ == "__main__":
    sys.exit(main())
