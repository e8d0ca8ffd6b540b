"""Running a batch to its end: into a file, a stream or memory.

This thread takes each input as far as chunks of hands. Threads or a cluster take each chunk the
rest of the way (`tasks.run_task`), and their results are put together here, in order.
"""

import os
import sys
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO

import numpy as np
import pyarrow as pa

from hazari._batch.judge.journal import Journal
from hazari._batch.judge.summary import Summary, summarise
from hazari._batch.judge.totals import Totals
from hazari._batch.run.checkpoint import Draft, draft_of, identity_of
from hazari._batch.run.request import Request, check_standard_output
from hazari._batch.run.tasks import Bookmark, Task, TaskList, Tasks, run_task
from hazari._batch.source.inputs import UnreadableError
from hazari._batch.write import formats
from hazari._display.table import prepare_arrow
from hazari._errors import HazariError
from hazari._odds.ahead import compiling_for_many
from hazari._runtime import progress
from hazari._runtime.cluster import runner_for
from hazari._runtime.files import (
    explaining_failure,
    is_closed_pipe,
    is_stream,
    put_in_place,
    written_whole,
)
from hazari._runtime.spool import Spool

_JOURNAL_IN_MEMORY = 1 << 22  # bytes
_CHUNK_MEMORY = 1 << 24  # bytes
_MOST_THREADS = 32  # Without samples: one reader cannot feed more, and each holds megabytes.
_IN_LINES = ("csv", "jsonl")


def batch_table(request: Request, scheduler: str | None) -> pa.Table:
    request = replace(request, form=formats.IN_MEMORY)
    prepare_arrow()
    with ExitStack() as cleanup:
        run = _Batch(request, scheduler, cleanup)
        table = pa.concat_tables(
            formats.decode(encoded) for encoded, _ in run.results(run.task_list.start())
        )
        notes = "\n".join(run.summary().notes)
    metadata = table.schema.metadata | ({b"hazari_notes": notes} if notes else {})
    return table.replace_schema_metadata(metadata)


def run_batch(request: Request, scheduler: str | None, resume: bool) -> Summary:
    output = request.output
    if resume and (output is None or is_stream(output)):
        raise HazariError("--resume needs the -o FILE of the interrupted run")
    with ExitStack() as cleanup:
        if output is None:
            check_standard_output(request)
            return _Batch(request, scheduler, cleanup, sys.stdout.isatty()).to_stream(
                sys.stdout.buffer
            )
        with explaining_failure(output):
            if not is_stream(output):
                return _Batch(request, scheduler, cleanup).to_file(
                    Path(os.path.realpath(output)), resume
                )
            with written_whole(output) as stream:
                return _Batch(request, scheduler, cleanup, stream.isatty()).to_stream(stream)


def _keep_freed_memory() -> None:
    """Halve the page faults, by letting each chunk use the last one's memory.

    glibc hands freed memory back to the system until it has freed one block as large as this.
    """
    np.empty(_CHUNK_MEMORY, np.uint8)


class _Batch:
    def __init__(
        self,
        request: Request,
        scheduler: str | None,
        cleanup: ExitStack,
        for_terminal: bool = False,
    ) -> None:
        if for_terminal and request.form not in _IN_LINES:
            raise HazariError(f"{request.form} is not for a terminal: give -o FILE")
        _keep_freed_memory()
        options, self._request = request.options, request
        workers = options.workers if options.samples else min(options.workers, _MOST_THREADS)
        if scheduler is None:
            cleanup.enter_context(compiling_for_many(options))
        self._runner = cleanup.enter_context(runner_for(scheduler, workers))
        self.task_list = TaskList(request, cleanup.enter_context(closing(Spool())), for_terminal)
        # A run to a file has these in its draft instead.
        self._totals = Totals()
        self._journal = Journal(cleanup.enter_context(SpooledTemporaryFile(_JOURNAL_IN_MEMORY)))  # noqa: SIM115

    @property
    def _schema(self) -> pa.Schema:
        return self._request.schema(self.task_list.names_players)

    def results(self, tasks: Tasks) -> Generator[tuple[formats.Encoded, int], None, None]:
        """Each chunk's bytes and the input's checksum so far, once it is in the totals."""
        bookmarks: deque[Bookmark] = deque()

        def handed_out() -> Iterator[Task]:
            for task, bookmark in tasks:
                bookmarks.append(bookmark)
                yield task

        resumed = self._totals.rows
        with progress.task("Analysing", None, "hands") as advance:
            for encoded, found, record in self._runner(run_task, handed_out()):
                bookmark = bookmarks.popleft()
                self._totals.add(found, self._request.options.top)
                self._journal.write(record)
                yield encoded, bookmark.checksum
                advance(found.rows + resumed, bookmark.share)
                resumed = 0

    def summary(self) -> Summary:
        task_list = self.task_list
        return summarise(
            self._totals,
            self._journal,
            task_list.names_players,
            self._request.files,
            task_list.layouts(),
            task_list.notes(),
            task_list.odds.options,
        )

    def _concluded(self) -> Summary:
        """The summary, once any report is written."""
        summary, report = self.summary(), self._request.report
        if report:
            from hazari._batch.write.report import render_report

            with _even_if_unread(), explaining_failure(report), written_whole(report) as stream:
                stream.write(render_report(summary).encode(errors="backslashreplace"))
        return summary

    def to_stream(self, stream: IO[bytes]) -> Summary:
        form = self._request.form
        with closing(self.results(self.task_list.start())) as results:
            chunks: Iterator[formats.Encoded] = (encoded for encoded, _ in results)
            try:
                if form in _IN_LINES:
                    stream.writelines(
                        chain([formats.preamble(form, self._schema, in_file=False)], chunks)
                    )
                elif form == "parquet":
                    formats.write_parquet(map(formats.decode, chunks), self._schema, stream)
                else:
                    self._write_workbook([*map(formats.decode, chunks)], self.summary(), stream)
                stream.flush()
            except OSError as error:
                if self._request.report and is_closed_pipe(error):
                    progress.notice("The rows' reader has gone. Carrying on for the report.")
                    deque(results, maxlen=0)
                    self._concluded()
                raise
        return self._concluded()

    def to_file(self, output: Path, resume: bool) -> Summary:
        identity, form = identity_of(self._request, self.task_list), self._request.form
        with draft_of(output, identity, resume) as draft:
            if resume and draft.is_resumable:
                draft.resume(identity)
                draft.skip_done(tasks := self.task_list.start())
            else:
                tasks = self.task_list.start()
                draft.start(identity, formats.preamble(form, self._schema, in_file=True))
            self._totals, self._journal = draft.checkpoint.totals, draft.journal
            try:
                for encoded, checksum in self.results(tasks):
                    draft.append(encoded, checksum)
                    if form in _IN_LINES:
                        draft.uncache()
                summary = self._concluded()
                self._publish(draft, summary, output)
            except UnreadableError:
                draft.abandon()  # The input has to change, and then there is nothing to resume.
                raise
            except KeyboardInterrupt:
                if draft.is_resumable:
                    progress.notice("To finish, run the same command with --resume.")
                raise
        return summary

    def _publish(self, draft: Draft, summary: Summary, output: Path) -> None:
        if self._request.form in _IN_LINES:
            os.fsync(draft.stream.fileno())
            draft.stream.close()
            put_in_place(draft.rows, output)
        else:
            with written_whole(output) as stream:
                if self._request.form == "parquet":
                    formats.write_parquet(formats.stored_chunks(draft.stream), self._schema, stream)
                else:
                    self._write_workbook(formats.stored_chunks(draft.stream), summary, stream)
        draft.finish()

    def _write_workbook(
        self, chunks: Iterable[pa.Table], summary: Summary, stream: IO[bytes]
    ) -> None:
        from hazari._batch.write.workbook import write_workbook  # openpyxl is slow to import.

        def tables() -> Iterator[pa.Table]:
            for table in chunks:
                yield table
                advance(len(table))

        with progress.task("Writing", summary.rows, "rows") as advance:
            write_workbook(tables(), self._schema, summary, stream)


@contextmanager
def _even_if_unread() -> Iterator[None]:
    """A report sent to a pipe that its reader closed must not cost the rows."""
    try:
        yield
    except OSError as error:
        if not is_closed_pipe(error):
            raise
