"""A program in any language as a bot. It gets the engine's `arrange` lines."""

import math
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from typing import Any

from hazari._answers.bots import Bot, BotError
from hazari._errors import HazariError, quoted, reason_of
from hazari._game.house_rules import unusual_keywords
from hazari._game.rules import Rules
from hazari._runtime import programs
from hazari._runtime.messages import line_of, message_in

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
