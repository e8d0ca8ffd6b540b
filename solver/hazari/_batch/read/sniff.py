"""What the start of a text says about the rest."""

import re
from collections.abc import Iterator
from itertools import islice

from hazari._batch.read.chunks import Lines
from hazari._batch.read.decoding import decoded, numbered_lines
from hazari._batch.read.json_document import wraps_rows
from hazari._batch.read.json_text import is_json
from hazari._batch.read.lines import is_comment
from hazari._batch.read.plan import SAMPLE_ROWS
from hazari._game.card_text import is_blank

_MOST_SAMPLE_BYTES = 1 << 18
_PBN_TAG = re.compile(r'^\s*\[\s*[A-Za-z]\w*\s*"', re.MULTILINE)
# A flat list of cards is one pasted hand. A JSON array of hands has longer things in it.
_JSON_ARRAY = re.compile(r'\[\s*(?:\[(?!\x27)|\{|"[^"]{12}|null|\]|$)|\[\s*\n')


def form_of(start: str, extension: str) -> str:
    """By content first, as an extension may be missing or wrong."""
    if extension == ".pbn" or (start[:1] in "%[{;" and _PBN_TAG.search(start)):
        return "pbn"
    first, *later = start.split("\n", 4)
    if start.startswith("{") and ":" in start:
        # A broken first line must not hide that the lines after it are JSON.
        by_line = first.strip() != "{" and any(map(is_json, [first.rstrip(", "), *later]))
        return "jsonl" if by_line and not wraps_rows(start) else "json"
    if _JSON_ARRAY.match(start):
        return "jsonl" if later and is_json(first) else "json"
    return "jsonl" if extension in (".jsonl", ".ndjson", ".json") else "lines"


def first_lines(blocks: Iterator[Lines]) -> tuple[list[tuple[int, str]], list[Lines]]:
    """A sample of the lines that hold something, and the blocks that were read for it."""
    sample: list[tuple[int, str]] = []
    seen, size = [], 0
    for block in blocks:
        if not sample and is_blank(decoded(block.data)):
            continue
        seen.append(block)
        lines = (
            line
            for line in numbered_lines([block])
            if (not is_blank(line[1]) or line[1].count('"') == 1) and not _is_remark(line[1])
        )
        sample += islice(lines, SAMPLE_ROWS - len(sample))
        size += len(block.data)
        if len(sample) == SAMPLE_ROWS or size > _MOST_SAMPLE_BYTES:
            break
    return sample, seen


def _is_remark(text: str) -> bool:
    """A comment that cannot be a header whose first column is called #."""
    return is_comment(text) and not re.match(r"\s*#\s*[,;\t|]", text)
