import json
from pathlib import Path

import pytest

from in_process import command
from saving import delimited


@pytest.fixture
def summary_of(tmp_path):
    """The summary of some rows, or of a file in inputs/."""

    def summary_of(source, *options):
        path = tmp_path / "in.csv"
        if isinstance(source, list):
            path.write_text(delimited(source), "utf-8")
        else:
            path = Path(__file__).with_name("inputs") / source  # A whole path stays as it is.
        done = command("batch", path, "-o", tmp_path / "out.csv", "--json", *options)
        assert done.returncode < 2, done.stderr
        return json.loads(done.stdout)

    return summary_of
