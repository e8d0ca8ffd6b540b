"""Seeded logs of arranged deals between named players, as a sheet and as a server write them."""

import json
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

import hazari
from hazari._game.cards import GROUP_SLICES, NAMES
from inputs import random_cards

PLAYERS = 1000  # They stay at their tables of four, which take turns in the log.


def _arranged(hands: int) -> np.ndarray:
    return hazari.arrange_many(random_cards(max(hands // 4, 1), 52).reshape(-1, 13), "greedy")


def _spelt(cards: np.ndarray) -> pa.Array:
    """Arrangements as text, made as bytes because there may be ten million."""
    form = b"xx xx xx | xx xx xx | xx xx xx | xx xx xx xx"
    letters = np.tile(np.frombuffer(form, np.uint8), (len(cards), 1))
    names = np.frombuffer("".join(NAMES).encode(), np.uint8).reshape(-1, 2)
    letters[:, letters[0] == ord("x")] = names[cards].reshape(len(cards), -1)
    return pa.array(letters.view(f"S{len(form)}").ravel()).cast(pa.string())


def write_sheet(path: Path, hands: int, is_shuffled: bool = False, unused: int = 0) -> Path:
    cards = _arranged(hands)
    rng = np.random.default_rng(0)
    rows = rng.permutation(len(cards)) if is_shuffled else np.arange(len(cards))
    columns = {
        "deal": rows // 4,
        "seat": rows % 4 + 1,
        "player": pa.array([f"user{n}" for n in range(PLAYERS)]).take(rows % PLAYERS),
        "arrangement": _spelt(cards[rows]),
    } | {f"x{n}": rng.integers(0, 1000, len(rows)) for n in range(unused)}
    pyarrow.csv.write_csv(pa.table(columns), path, pyarrow.csv.WriteOptions(quoting_style="none"))
    return path


def write_nested(path: Path, hands: int) -> Path:
    def player(number: int, cards: list[int]) -> dict[str, object]:
        groups = [[NAMES[card] for card in cards[group]] for group in GROUP_SLICES]
        return {"name": f"user{number % PLAYERS}", "groups": groups}

    with path.open("w") as log:
        for deal, four in enumerate(_arranged(hands).reshape(-1, 4, 13).tolist()):
            players = [player(4 * deal + seat, cards) for seat, cards in enumerate(four)]
            print(json.dumps({"id": deal, "players": players}), file=log)
    return path
