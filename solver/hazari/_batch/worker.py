"""The chunk function. Threads and cluster workers run the same one."""

from dataclasses import dataclass

from hazari._batch.analyse import analyse
from hazari._batch.read.chunks import Chunk
from hazari._batch.read.parsed import parse_chunk
from hazari._batch.totals import Totals, totals_of
from hazari._batch.write.encode import encode
from hazari._batch.write.result_table import result_table
from hazari._odds.interface import Odds


@dataclass(frozen=True)
class Task:
    """All that a worker needs, the odds included."""

    chunk: Chunk
    origin: str  # which file or sheet, where there are several
    odds: Odds
    form: str
    for_terminal: bool


def run_task(task: Task) -> tuple[bytes, Totals]:
    analysis, options = analyse(parse_chunk(task.chunk), task.odds), task.odds.options
    rows = result_table(analysis, options, task.origin)
    return encode(rows, task.form, task.for_terminal), totals_of(analysis, options, task.origin)
