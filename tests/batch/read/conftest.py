import json

import pytest

import hazari
from saving import parquet
from support import INPUTS


@pytest.fixture
def read(tmp_path):
    """A batch's columns, and its notes."""

    def read(content, name="input.txt", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        table = hazari.batch(path, **options)
        notes = table.schema.metadata.get(b"hazari_notes", b"").decode()
        return table.to_pydict() | {"notes": notes}

    return read


@pytest.fixture
def given(read):
    """The same, for a file in inputs/."""
    return lambda name, **options: read((INPUTS / name).read_bytes(), name, **options)


@pytest.fixture(params=["json", "jsonl", "parquet"])
def read_deal(request, read):
    def read_deal(options=None, **fields):
        deal = {"id": 1} | fields
        content = {
            "json": lambda: json.dumps([deal], indent=1),
            "jsonl": lambda: f"{json.dumps(deal)}\n",
            "parquet": lambda: parquet({key: [value] for key, value in deal.items()}),
        }[request.param]()
        return read(content, f"input.{request.param}", **options or {})

    return read_deal
