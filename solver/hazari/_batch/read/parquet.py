"""Parquet files, as rows of text cells."""

from collections.abc import Iterator
from typing import IO

from hazari._batch.read.damage import blaming_the_file
from hazari._batch.read.nested import cell_text
from hazari._batch.read.rows import Row


def parquet_rows(stream: IO[bytes]) -> Iterator[Row]:
    """The column names as row 1, and the data from row 2, as the same table would be in CSV."""
    import pyarrow.parquet

    with blaming_the_file("Parquet file"):
        table, number = pyarrow.parquet.ParquetFile(stream), 1
        yield number, table.schema_arrow.names
        for batch in table.iter_batches(4096, use_threads=False):
            for values in zip(*(column.to_pylist() for column in batch.columns), strict=True):
                number += 1
                yield number, [cell_text(value) for value in values]
