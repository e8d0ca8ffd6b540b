"""The command inside the test's own process, for where starting it is not the point."""

import io
import sys
import tempfile
from subprocess import CompletedProcess
from unittest import mock

import pytest

from hazari._batch.run import checkpoint
from hazari._cli.main import _run
from hazari._runtime import progress


class _Notices(progress.Listener):
    def notice(self, text):
        if not text.startswith("Compiling"):
            print(text, file=sys.stderr)


def command(*arguments, stdin=""):
    """Like `support.run`."""
    out, errors = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
    with tempfile.TemporaryFile("w+", encoding="utf-8") as source:
        source.write(stdin)
        source.seek(0)
        streams = mock.patch.multiple(sys, stdin=source, stdout=out, stderr=errors)
        with streams, progress.heard_by(_Notices()):
            code = _run([*map(str, arguments)])
    return CompletedProcess(
        arguments, code, *(each.buffer.getvalue().decode() for each in (out, errors))
    )


def after_chunk(count, action):
    """While this is entered, a batch saves every chunk, and calls `action` after that many."""
    append = checkpoint.Draft.append

    def append_and_act(draft, *chunk):
        draft._file._next_save = 0
        append(draft, *chunk)
        if draft.checkpoint.chunks == count:
            action()

    return mock.patch.object(checkpoint.Draft, "append", append_and_act)


def interrupt(*arguments, chunks=1, stdin=""):
    with (
        after_chunk(chunks, mock.Mock(side_effect=KeyboardInterrupt)),
        pytest.raises(KeyboardInterrupt),
    ):
        command(*arguments, stdin=stdin)
