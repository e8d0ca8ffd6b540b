"""Keeping users' text from running as a formula when a spreadsheet opens our CSV.

Such text gets an apostrophe in front. So does text that already looks guarded, which makes the
guard reversible.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hazari._batch.cells.texts import bytes_and_offsets

_IS_PLAIN = np.array([bytes([byte]).isalnum() for byte in range(256)])  # as a text's first byte
_RISKY = r"^'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])"
_PLAIN_NUMBER = r"^-[0-9]+(?:\.[0-9]+)?$"  # This starts like a formula, but is harmless.


def guarded(texts: pa.Array) -> pa.Array:
    data, offsets = bytes_and_offsets(texts)
    if _IS_PLAIN[data[offsets[offsets < len(data)]]].all():  # This is much quicker than a pattern.
        return texts
    is_risky = pc.and_not(
        pc.match_substring_regex(texts, _RISKY),
        pc.match_substring_regex(texts, _PLAIN_NUMBER),
    )
    if not pc.any(is_risky).as_py():
        return texts
    return pc.if_else(is_risky, pc.binary_join_element_wise("'", texts, ""), texts)


def unguarded(texts: pa.Array) -> pa.Array:
    return pc.replace_substring_regex(texts, f"^'({_RISKY[1:]})", r"\1")
