"""What a batch was asked to do, checked before any work starts."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa

from hazari._batch.cells.hints import Hints
from hazari._display.table import schema_for
from hazari._errors import HazariError, quoted
from hazari._game.options import Options, one_of
from hazari._runtime.files import (
    check_destination,
    explaining_failure,
    is_standard_output,
    is_stream,
    same_file,
    shown,
)

_EXTENSIONS = {
    "": "csv",
    ".csv": "csv",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".parquet": "parquet",
    ".xlsx": "xlsx",
}


@dataclass(frozen=True)
class Request:
    files: tuple[str, ...]
    hints: Hints
    options: Options
    output: Path | None
    form: str
    report: Path | None
    in_memory: object = None  # an Arrow stream, in the place of files

    def schema(self, names_players: bool) -> pa.Schema:
        return schema_for(bool(self.options.samples), names_players, self.hints.kept_as)


def checked_request(
    files: Sequence[Any],
    hints: Hints,
    options: Options,
    output: str | None = None,
    form: str | None = None,
    report: str | None = None,
) -> Request:
    in_memory = None
    if len(files) == 1 and hasattr(files[0], "__arrow_c_stream__"):
        in_memory, files = files[0], ()
    else:
        _check_inputs(files)
    request = Request(
        files=tuple(files),
        hints=hints,
        options=options,
        output=None if output is None else Path(output),
        form=_format_of(output, form),
        report=None if report is None else Path(report),
        in_memory=in_memory,
    )
    inputs = [_path_of(name) for name in (*files, options.table) if name]
    for name in (output, report):
        if name is not None:
            check_destination(name, inputs)
    if request.report:
        _check_report(request.report, request.output)
    return request


def check_standard_output(request: Request) -> None:
    for name in request.files:
        path = _path_of(name)
        if path.is_file() and is_standard_output(path):
            raise HazariError(f"cannot write {shown(name)}: it is also an input")


def _path_of(name: str) -> Path:
    return Path("/dev/stdin" if name == "-" else name)


def _check_report(report: Path, output: Path | None) -> None:
    if same_file(output, report) if output else is_standard_output(report):
        raise HazariError("the output and the report must be different files")
    if report.suffix.lower() not in (".html", ".htm") and not is_stream(report):
        raise HazariError(f"the report is a page, so name it .html, not {shown(report)}")


def _check_inputs(files: Sequence[str]) -> None:
    if not files:
        raise HazariError("there are no files to read")
    if files.count("-") > 1:
        raise HazariError("standard input can be read only once")
    if "-" in files and sys.stdin is None:
        raise HazariError("cannot read standard input: it is closed")
    for name in files:
        path = Path(name)
        with explaining_failure(name, "read"):
            if name != "-" and (path.is_file() or path.is_dir() or not path.exists()):
                path.open("rb").close()


def _format_of(output: str | None, form: str | None) -> str:
    if form is not None:
        return one_of("format", form, dict.fromkeys(_EXTENSIONS.values()))
    extension = Path(output or "").suffix.lower()
    if extension not in _EXTENSIONS:
        raise HazariError(
            f"cannot write {quoted(extension)} files: "
            "use .csv, .jsonl, .parquet or .xlsx, or --format"
        )
    return _EXTENSIONS[extension]
