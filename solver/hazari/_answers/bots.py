"""A user's own function as a player."""

import importlib
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import reduce
from pathlib import Path

import numpy as np

from hazari._answers.legality import illegal_rows, in_playing_order
from hazari._errors import HazariError, printable, quoted, reason_of
from hazari._game.cards import cards_of, mask_of, names_of, text_of
from hazari._game.parse import Cards, read_arrangement
from hazari._game.rules import Rules
from hazari._kernels.data import Array, Splits
from hazari._odds.players import Player

Bot = Callable[[list[str]], Cards]


class BotError(Exception):
    """What a bot did in place of answering, as the end of a sentence about it."""


@contextmanager
def loaded_bot(name: str) -> Iterator[Bot]:
    """Import ``module:function``. While it plays, it can import from the current folder too."""
    folder = str(Path.cwd())
    sys.path.insert(0, folder)
    try:
        yield _imported(name)
    finally:
        with suppress(ValueError):
            sys.path.remove(folder)


def _imported(name: str) -> Bot:
    module, _, function = name.rpartition(":")
    if module.endswith(".py"):
        hint = quoted(f"{Path(module).stem}:{function}")
        raise HazariError(f"name the bot by its module, not its file: {hint}, run from its folder")
    importlib.invalidate_caches()
    try:
        bot = reduce(getattr, function.split("."), importlib.import_module(module))
    except (Exception, SystemExit) as error:
        raise HazariError(f"cannot load the bot {quoted(name, 200)}: {_named(error)}") from error
    if not callable(bot):
        raise HazariError(f"the bot {quoted(name, 200)} is not a function")
    return bot


def bot_player(bot: Bot, name: str, rules: Rules) -> Player:
    def fault(hand: int, what: str) -> HazariError:
        return HazariError(f"the bot {printable(name)}, given {text_of(cards_of(hand))}, {what}")

    def ask(hand: int) -> list[int]:
        try:
            answer = bot(list(names_of(cards_of(hand))))
            # A generator runs the bot's code only as it is read.
            answer = [*answer] if isinstance(answer, Iterator) else answer
        except BotError as error:
            raise fault(hand, str(error)) from None
        except (Exception, SystemExit) as error:
            raise fault(hand, f"raised {_named(error)} ({_where(error)})") from error
        try:
            masks = [*map(mask_of, read_arrangement(answer))]
        except HazariError as error:
            raise fault(hand, f"answered illegally: {error}") from None
        if foreign := sum(masks) & ~hand:
            raise fault(hand, f"answered illegally: it does not hold {text_of(cards_of(foreign))}")
        return masks

    def play(hands: Array) -> Splits:
        splits = in_playing_order(rules, np.array([*map(ask, hands.tolist())]))
        for row, reason in illegal_rows(rules, splits).items():
            raise fault(int(hands[row]), f"answered illegally: {reason}")
        return splits

    return play


def _named(error: BaseException) -> str:
    return f"{type(error).__name__}: {reason_of(error)}"


def _where(error: BaseException) -> str:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return printable(f"{Path(frame.filename).name}, line {frame.lineno}")
