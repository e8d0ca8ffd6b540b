"""What the engine answers to one line."""

import inspect
from dataclasses import asdict, is_dataclass
from functools import cache
from typing import Any

import hazari
from hazari._errors import HazariError, quoted, reason_of
from hazari._game.house_rules import declared
from hazari._game.options import MAX_WORKERS, one_of, whole_number
from hazari._runtime import signals
from hazari._runtime.programs import message_in

# Each call is the library's function of that name, and this key is its first argument.
_CARDS_KEY = {
    "arrange": "hand",
    "solve": "hand",
    "review": "arrangement",
    "play": "hands",
    "rank": "cards",
}
# None of these can name a file, a module or a command. A new keyword stays out until it is listed.
_HARMLESS = {
    *("player", "against", "samples", "seat", "top", "ranked"),
    *("objective", "odds", "seed", "opponents", "workers"),
    *(rule.keyword for rule in declared()),
}


def answer_to(line: bytes, workers: int) -> dict[str, Any]:
    request_id = None
    try:
        request = message_in(line)
        request_id = request.pop("id", None)
        return {"id": request_id, "result": _result_of(request, workers)}
    except HazariError as error:
        return {"id": request_id, "error": str(error)}
    except Exception as error:  # The engine goes on, even out of memory.
        signals.leave_if_signalled()  # An interrupted import may raise anything.
        return {"id": request_id, "error": f"{type(error).__name__}: {reason_of(error)}"}


def _result_of(request: dict[str, Any], workers: int) -> Any:
    if "call" not in request:
        raise HazariError(f'a request needs a "call": one of {", ".join(_CARDS_KEY)}')
    call = one_of("call", request.pop("call"), _CARDS_KEY)
    cards_key, keywords = _CARDS_KEY[call], _keywords_of(call)
    for key in request:
        if key != cards_key and key not in keywords:
            known = ", ".join([cards_key, *keywords])
            raise HazariError(f"unknown key {quoted(key)}: {call} takes {known}")
    if cards_key not in request:
        raise HazariError(f'{call} needs "{cards_key}"')
    cards = request.pop(cards_key)
    if "samples" in keywords:
        request.setdefault("samples", 0)
    if "workers" in keywords:
        request["workers"] = _at_most(workers, request.get("workers"))
    result: Any = getattr(hazari, call)(cards, **request)
    return asdict(result) if is_dataclass(type(result)) else result


def _at_most(workers: int, asked: object) -> int:
    return (
        workers if asked is None else min(workers, whole_number("workers", asked, 1, MAX_WORKERS))
    )


@cache
def _keywords_of(call: str) -> list[str]:
    parameters = inspect.signature(getattr(hazari, call)).parameters
    return [name for name in parameters if name in _HARMLESS]
