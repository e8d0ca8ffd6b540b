"""Running a batch to its end: into a file, a stream or memory."""

import os
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO

import pyarrow as pa

from hazari._batch.checkpoint import Draft, changed, draft_of
from hazari._batch.cluster import Runner, cluster_runner
from hazari._batch.read.input_file import UnreadableError
from hazari._batch.request import Job, check_standard_output, plan_job
from hazari._batch.summary import Summary, summarise
from hazari._batch.task_list import Bookmark, Reading
from hazari._batch.totals import Totals
from hazari._batch.worker import Task, run_task
from hazari._batch.write import encode as formats
from hazari._batch.write.result_table import schema_for
from hazari._errors import HazariError
from hazari._game.options import Options
from hazari._runtime import progress
from hazari._runtime.files import explaining_failure, is_stream, put_in_place, written_whole
from hazari._runtime.threads import ordered_map

Tasks = Iterator[tuple[Task, Bookmark]]


def batch_table(
    files: list[str], columns: list[str], options: Options, scheduler: str | None
) -> pa.Table:
    job = plan_job(files, columns, options, form="parquet")
    with _runner(job, scheduler) as runner:
        reading = Reading(job)
        results = _results(reading.tasks(), runner, Totals(), options.top)
        table = pa.concat_tables(formats.decode(encoded) for encoded, _ in results)
    notes = {b"hazari_notes": "\n".join(reading.notes)} if reading.notes else {}
    return table.replace_schema_metadata(table.schema.metadata | notes)


def run_job(job: Job, scheduler: str | None, resume: bool) -> Summary:
    output = job.output
    if resume and (output is None or is_stream(output)):
        raise HazariError("--resume needs the -o FILE of the interrupted run")
    with _runner(job, scheduler) as runner:
        if output is None:
            check_standard_output(job)
            return _run_to_stream(job, runner, sys.stdout.buffer)
        with explaining_failure(output):
            if is_stream(output):
                with written_whole(output) as stream:
                    return _run_to_stream(job, runner, stream)
            with draft_of(output) as draft:
                return _run_to_file(job, runner, draft, resume, Path(os.path.realpath(output)))


def _runner(job: Job, scheduler: str | None) -> AbstractContextManager[Runner]:
    if scheduler is not None:
        return cluster_runner(scheduler)
    return nullcontext(partial(ordered_map, run_task, workers=job.options.workers))


def _results(tasks: Tasks, runner: Runner, totals: Totals, top: int) -> Iterator[tuple[bytes, int]]:
    """Each chunk's bytes and the input's checksum so far, with `totals` kept up to date."""
    bookmarks: deque[Bookmark] = deque()

    def handed_out() -> Iterator[Task]:
        for task, bookmark in tasks:
            bookmarks.append(bookmark)
            yield task

    resumed = totals.rows
    with progress.task("Analysing", None, "hands") as advance:
        for encoded, found in runner(handed_out()):
            bookmark = bookmarks.popleft()
            totals.add(found, top)
            yield encoded, bookmark.checksum
            advance(found.rows + resumed, bookmark.share)
            resumed = 0


def _run_to_stream(job: Job, runner: Runner, stream: IO[bytes]) -> Summary:
    reading, totals, schema = Reading(job, stream.isatty()), Totals(), schema_for(job.options)
    chunks = (encoded for encoded, _ in _results(reading.tasks(), runner, totals, job.options.top))
    if job.form == "parquet":
        formats.write_parquet(chunks, schema, stream)
    else:
        # The header waits for the first rows, so that unusable input prints nothing.
        stream.write(formats.preamble(job.form, schema, in_file=False) + next(chunks))
        stream.writelines(chunks)
    stream.flush()
    return _conclude(job, reading, totals)


def _run_to_file(job: Job, runner: Runner, draft: Draft, resume: bool, output: Path) -> Summary:
    reading = Reading(job)
    tasks = _take_up(job, reading, draft, resume)
    try:
        for encoded, checksum in _results(tasks, runner, draft.progress.totals, job.options.top):
            draft.append(encoded, checksum)
        summary = _conclude(job, reading, draft.progress.totals)
        _publish(job, draft, output)
    except UnreadableError:
        draft.discard()  # The input has to change, and then there is nothing to resume.
        raise
    except KeyboardInterrupt:
        if draft.is_resumable:
            progress.notice("To finish, run the same command with --resume.")
        raise
    return summary


def _take_up(job: Job, reading: Reading, draft: Draft, resume: bool) -> Tasks:
    """The tasks that are still to do."""
    tasks = reading.tasks()
    if resume and draft.is_resumable:
        draft.resume(reading.identity())
        done = deque(islice(tasks, draft.progress.chunks), maxlen=1)
        if not done or done[0][1].checksum != draft.progress.input_checksum:
            raise changed("input")
        return tasks
    if resume:
        progress.notice("There is no interrupted run to resume, so this one starts from the top.")
    elif draft.is_resumable:
        progress.notice("Starting again: without --resume, the interrupted run is dropped.")
    draft.start(
        reading.identity(), formats.preamble(job.form, schema_for(job.options), in_file=True)
    )
    return tasks


def _publish(job: Job, draft: Draft, output: Path) -> None:
    if job.form == "parquet":
        draft.stream.seek(0)
        with written_whole(output) as stream:
            formats.write_parquet(
                formats.stored_chunks(draft.stream), schema_for(job.options), stream
            )
    else:
        os.fsync(draft.stream.fileno())
        draft.stream.close()
        put_in_place(draft.rows, output)
    draft.discard()


def _conclude(job: Job, reading: Reading, totals: Totals) -> Summary:
    summary = summarise(totals, job.files, reading.notes, job.options)
    if job.report:
        from hazari._batch.write.report import render_report

        with explaining_failure(job.report), written_whole(job.report) as stream:
            stream.write(render_report(summary).encode(errors="backslashreplace"))
    return summary
