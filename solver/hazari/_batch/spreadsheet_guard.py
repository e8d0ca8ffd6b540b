"""Keeping users' text from running as a formula when a spreadsheet opens our CSV.

Such text gets an apostrophe in front. So does text that already looks guarded, which makes the
guard reversible.
"""

import re

RISKY = r"^'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])"
PLAIN_NUMBER = r"^-[0-9]+(?:\.[0-9]+)?$"  # starts like a formula, but is harmless

_RISKY = re.compile(RISKY, re.ASCII)


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _RISKY.match(text) else text
