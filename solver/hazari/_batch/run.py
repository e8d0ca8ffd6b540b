"""Running a batch to its end: into a file, a stream or memory.

    source -> layout -> hands -> solve -> write

This thread takes each input as far as chunks of text (`reader`). Threads or a cluster take each
chunk the rest of the way (`tasks.run_task`), and their results are put together here, in order.
"""

import os
import sys
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, NamedTuple

import pyarrow as pa

from hazari._batch.checkpoint import Draft, draft_of, identity_of
from hazari._batch.request import Request, check_standard_output
from hazari._batch.source.inputs import UnreadableError
from hazari._batch.tasks import Bookmark, Task, TaskList, Tasks, run_task
from hazari._batch.write import formats
from hazari._batch.write.ledger import Journal, Ledger
from hazari._batch.write.summary import Summary, summarise
from hazari._batch.write.totals import Totals
from hazari._display.table import prepare_arrow
from hazari._errors import HazariError
from hazari._game.options import Options
from hazari._runtime import progress
from hazari._runtime.cluster import Runner, runner_for
from hazari._runtime.files import (
    explaining_failure,
    is_closed_pipe,
    is_stream,
    put_in_place,
    written_whole,
)

_JOURNAL_IN_MEMORY = 1 << 22  # bytes
_MOST_THREADS = 32  # Without samples: one reader cannot feed more, and each holds megabytes.


class _SoFar(NamedTuple):
    """What a run has found so far."""

    totals: Totals
    ledger: Ledger | None  # if the result has a player column


def batch_table(request: Request, scheduler: str | None) -> pa.Table:
    if scheduler is None:
        request = replace(request, form=formats.IN_MEMORY)
    prepare_arrow()
    with _runner(request, scheduler) as runner, _fresh_run(request) as (task_list, tasks, so_far):
        results = _results(tasks, runner, so_far, request.options)
        table = pa.concat_tables(formats.decode(encoded) for encoded, _ in results)
    notes = "\n".join(task_list.notes(*so_far))
    metadata = table.schema.metadata | ({b"hazari_notes": notes} if notes else {})
    return table.replace_schema_metadata(metadata)


@contextmanager
def _fresh_run(
    request: Request, for_terminal: bool = False
) -> Iterator[tuple[TaskList, Tasks, _SoFar]]:
    """A run that cannot be resumed. Its journal is a temporary file, once that is large."""
    task_list = TaskList(request, for_terminal)
    names_players = task_list.look_for_names()
    with SpooledTemporaryFile(_JOURNAL_IN_MEMORY) as stream:
        ledger = Ledger(request.options, Journal(stream)) if names_players else None
        yield task_list, task_list.tasks(names_players), _SoFar(Totals(), ledger)


def run_batch(request: Request, scheduler: str | None, resume: bool) -> Summary:
    output = request.output
    if resume and (output is None or is_stream(output)):
        raise HazariError("--resume needs the -o FILE of the interrupted run")
    with _runner(request, scheduler) as runner:
        if output is None:
            check_standard_output(request)
            return _run_to_stream(request, runner, sys.stdout.buffer)
        with explaining_failure(output):
            if is_stream(output):
                with written_whole(output) as stream:
                    return _run_to_stream(request, runner, stream)
            with draft_of(output) as draft:
                return _run_to_file(request, runner, draft, resume, Path(os.path.realpath(output)))


def _runner(request: Request, scheduler: str | None) -> AbstractContextManager[Runner]:
    options = request.options
    workers = options.workers if options.samples else min(options.workers, _MOST_THREADS)
    return runner_for(scheduler, workers)


def _results(
    tasks: Tasks, runner: Runner, so_far: _SoFar, options: Options
) -> Generator[tuple[bytes, int], None, None]:
    """Each chunk's bytes and the input's checksum so far, with `so_far` kept up to date."""
    totals, ledger = so_far
    bookmarks: deque[Bookmark] = deque()

    def handed_out() -> Iterator[Task]:
        for task, bookmark in tasks:
            bookmarks.append(bookmark)
            yield task

    resumed = totals.rows
    with progress.task("Analysing", None, "hands") as advance:
        for encoded, found, scores in runner(run_task, handed_out()):
            bookmark = bookmarks.popleft()
            totals.add(found, options.top)
            if ledger and scores:
                ledger.add(scores)
            yield encoded, bookmark.checksum
            advance(found.rows + resumed, bookmark.share)
            resumed = 0


def _run_to_stream(request: Request, runner: Runner, stream: IO[bytes]) -> Summary:
    if request.form == "parquet" and stream.isatty():
        raise HazariError("Parquet is not for a terminal: give -o FILE")
    with _fresh_run(request, stream.isatty()) as (task_list, tasks, so_far):
        results = _results(tasks, runner, so_far, request.options)
        try:
            chunks = (encoded for encoded, _ in results)
            formats.write_stream(chunks, request.form, request.schema(bool(so_far.ledger)), stream)
        except OSError as error:
            if request.report and is_closed_pipe(error):
                progress.notice("The rows' reader has gone. Carrying on for the report.")
                deque(results, maxlen=0)
                _conclude(request, task_list, so_far)
            raise
        finally:
            results.close()
        return _conclude(request, task_list, so_far)


def _run_to_file(
    request: Request, runner: Runner, draft: Draft, resume: bool, output: Path
) -> Summary:
    task_list = TaskList(request)
    tasks, checkpoint = _take_up(request, task_list, draft, resume), draft.checkpoint
    ledger = None
    if checkpoint.names_players:
        ledger = Ledger(request.options, draft.journal, checkpoint.earlier_ledger)
    so_far = _SoFar(checkpoint.totals, ledger)
    try:
        for encoded, checksum in _results(tasks, runner, so_far, request.options):
            draft.append(encoded, checksum)
            if request.form != "parquet":
                draft.uncache()
        summary = _conclude(request, task_list, so_far)
        _publish(request, request.schema(checkpoint.names_players), draft, output)
    except UnreadableError:
        draft.discard()  # The input has to change, and then there is nothing to resume.
        raise
    except KeyboardInterrupt:
        if draft.is_resumable:
            progress.notice("To finish, run the same command with --resume.")
        raise
    return summary


def _take_up(request: Request, task_list: TaskList, draft: Draft, resume: bool) -> Tasks:
    """The tasks that are still to do."""
    if resume and draft.is_resumable:
        draft.resume(identity_of(request, task_list), request)
        tasks = task_list.tasks(draft.checkpoint.names_players)  # as the run began
        draft.skip_done(tasks, request)
        return tasks
    if resume:
        progress.notice("There is no interrupted run to resume, so this one starts from the top.")
    elif draft.is_resumable:
        progress.notice("Starting again: without --resume, the interrupted run is dropped.")
    identity = identity_of(request, task_list)
    names_players = task_list.look_for_names()
    preamble = formats.preamble(request.form, request.schema(names_players), in_file=True)
    draft.start(identity, names_players, preamble)
    return task_list.tasks(names_players)


def _publish(request: Request, schema: pa.Schema, draft: Draft, output: Path) -> None:
    if request.form == "parquet":
        draft.stream.seek(0)
        with written_whole(output) as stream:
            formats.write_parquet(formats.stored_chunks(draft.stream), schema, stream)
    else:
        os.fsync(draft.stream.fileno())
        draft.stream.close()
        put_in_place(draft.rows, output)
    draft.discard()


def _conclude(request: Request, task_list: TaskList, so_far: _SoFar) -> Summary:
    summary = summarise(*so_far, request.files, task_list.notes(*so_far), task_list.odds.options)
    if request.report:
        from hazari._batch.write.report import render_report

        with (
            _even_if_unread(),
            explaining_failure(request.report),
            written_whole(request.report) as stream,
        ):
            stream.write(render_report(summary).encode(errors="backslashreplace"))
    return summary


@contextmanager
def _even_if_unread() -> Iterator[None]:
    """A report sent to a pipe that its reader closed must not cost the rows."""
    try:
        yield
    except OSError as error:
        if not is_closed_pipe(error):
            raise
