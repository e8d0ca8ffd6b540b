"""The chunk function. Threads and cluster workers run the same one."""

from dataclasses import dataclass

from hazari._batch.analyse import analyse
from hazari._batch.read.chunks import Chunk
from hazari._batch.read.parsed import parse_chunk
from hazari._batch.totals import Totals, totals_of
from hazari._batch.write.encode import encode
from hazari._batch.write.result_table import result_table
from hazari._kernels.data import Array
from hazari._odds.interface import Odds
from hazari._odds.margins import Mean

SPOILT = "spoilt_deals"  # among the totals' means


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
    totals = totals_of(analysis, options, task.origin)
    count_spoilt_deals(totals, analysis.parsed.seats, ~analysis.good)
    return encode(rows, task.form, task.for_terminal), totals


def count_spoilt_deals(totals: Totals, seats: Array, is_bad: Array) -> None:
    """Those that a bad row keeps from being refereed."""
    is_spoilt = is_bad[seats > 0].reshape(-1, 4).max(axis=1)
    totals.means[SPOILT] = totals.mean(SPOILT) + Mean.of(is_spoilt)
