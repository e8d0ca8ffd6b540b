"""A JSON object a line: how the engine and the arena talk to other programs."""

import json
import math
from typing import IO, Any

from hazari._errors import HazariError, quoted, reason_of

MAX_LINE = 65_536  # bytes, with the line break
_MAX_DEPTH = 100  # far from where Python could no longer print a value


def read_line(stream: IO[bytes]) -> bytes:
    """Empty at the end. Of a line that is too long, just enough to tell."""
    return stream.readline(MAX_LINE + 1)


def line_of(message: dict[str, Any]) -> str:
    return json.dumps(message) + "\n"


def message_in(line: bytes) -> dict[str, Any]:
    if len(line) > MAX_LINE:
        raise HazariError(f"the line is longer than {MAX_LINE:,} bytes")
    try:
        message = _DECODER.decode(line.decode("utf-8-sig"))
    except RecursionError:
        raise _too_deep() from None
    except ValueError as error:
        raise HazariError(f"the line is not JSON: {reason_of(error)}") from None
    if not isinstance(message, dict):
        raise HazariError("the line is not a JSON object")
    if line.count(b"[") + line.count(b"{") > _MAX_DEPTH and _depth_of(message) > _MAX_DEPTH:
        raise _too_deep()
    return message


def _too_deep() -> HazariError:
    return HazariError(f"the line is nested more than {_MAX_DEPTH} deep")


def _depth_of(message: dict[str, Any]) -> int:
    depth = 0
    level: list[Any] = [message]
    while level:
        members = (each.values() if isinstance(each, dict) else each for each in level)
        level = [item for items in members for item in items if isinstance(item, dict | list)]
        depth += 1
    return depth


def _finite(text: str) -> float:
    """Python would read NaN and 1e999, and write them back as what no other parser reads."""
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{quoted(text)} is not a finite number")
    return number


_DECODER = json.JSONDecoder(parse_float=_finite, parse_constant=_finite)
