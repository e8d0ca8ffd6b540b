"""The chunk function. Threads and cluster workers run the same one."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from hazari._batch.analyse import analyse
from hazari._batch.club.scores import Scores, scores_of
from hazari._batch.read.chunks import Chunk, blanks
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
    names_players: bool  # the run, whether or not this chunk does


class Done(NamedTuple):
    encoded: bytes
    totals: Totals
    scores: Scores | None  # if the result has a player column


def run_task(task: Task) -> Done:
    parsed, options = parse_chunk(task.chunk), task.odds.options
    if task.names_players and parsed.players is None:
        parsed = replace(parsed, players=blanks(len(parsed.lines)))
    analysis = analyse(parsed, task.odds)
    rows = result_table(analysis, options, task.origin)
    return Done(
        encode(rows, task.form, task.for_terminal),
        totals_of(analysis, options, task.origin),
        scores_of(analysis, options, task.origin),
    )
