"""A user's own bot as a player: a Python function, or a program in any language."""

import importlib
import math
import os
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import reduce
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from hazari._answers.legality import illegal_rows, in_playing_order
from hazari._errors import HazariError, printable, quoted, reason_of
from hazari._game.cards import cards_of, mask_of, names_of, text_of
from hazari._game.house_rules import unusual_keywords
from hazari._game.parse import Cards, read_arrangement
from hazari._game.rules import Rules
from hazari._kernels.data import Array, Splits
from hazari._odds.players import Arranger
from hazari._runtime import programs
from hazari._runtime.programs import line_of, message_in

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


def bot_player(bot: Bot, name: str, rules: Rules) -> Arranger:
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


# A program gets the engine's `arrange` lines.

_PATIENCE = "HAZARI_BOT_SECONDS"
_USUAL_PATIENCE = 30  # enough for a runtime to start, or for the engine to compile


@contextmanager
def program_bot(command: str, rules: Rules) -> Iterator[Bot]:
    seconds, numbers, house_rules = _patience(), count(1), unusual_keywords(rules)
    try:
        process = programs.start(command)
    except (OSError, ValueError) as error:
        name = quoted(command, 200)
        raise HazariError(f"cannot start the bot {name}: {reason_of(error)}") from None

    def ask(hand: list[str]) -> Any:
        number = next(numbers)
        request = {"id": number, "call": "arrange", "hand": hand} | house_rules
        return _result_in(_answer(program, line_of(request).encode(), seconds), number)

    with programs.talking_to(process) as program:
        yield ask


def _patience() -> float:
    given = os.environ.get(_PATIENCE) or _USUAL_PATIENCE
    with suppress(ValueError):
        if 0 < float(given) < math.inf:
            return float(given)
    raise HazariError(f"{_PATIENCE} must be a number of seconds above 0, not {quoted(given)}")


def _answer(program: programs.Program, request: bytes, seconds: float) -> bytes:
    try:
        line = program.ask(request, seconds)
    except TimeoutError:
        advice = f"it must end and flush each line, or be given longer by {_PATIENCE}"
        raise BotError(f"did not answer within {seconds:g} s: {advice}") from None
    if line:
        return line
    code = program.exit_code()
    if code is None:
        raise BotError("closed its output without answering")
    ending = f"was killed by signal {-code}" if code < 0 else f"ended with exit code {code}"
    raise BotError(f"{ending} without answering")


def _result_in(line: bytes, number: int) -> Any:
    def nonsense(why: object) -> BotError:
        return BotError(f"answered {quoted(line.decode(errors='replace').strip(), 60)}, but {why}")

    try:
        answer = message_in(line)
    except HazariError as error:
        raise nonsense(error) from None
    if answer.get("error") is not None:
        raise BotError(f"answered with the error {quoted(answer['error'], 200)}")
    if answer.get("id", number) != number:
        raise nonsense(f"the request's id was {number}: it must write one line for each")
    if "result" not in answer:
        raise nonsense('that has no "result"')
    return answer["result"]
