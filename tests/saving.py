"""Files as bytes or text, for the readers' tests."""

import csv
import io
import zipfile

import openpyxl
import pyarrow.parquet


def delimited(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue()


def workbook(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def parquet(columns, **options):
    pyarrow.parquet.write_table(pyarrow.table(columns), stream := io.BytesIO(), **options)
    return stream.getvalue()


def zipped(name, content, into=b""):
    """An archive with this part, and the other parts of `into`."""
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
        if into:
            before = zipfile.ZipFile(io.BytesIO(into))
            for other in set(before.namelist()) - {name}:
                archive.writestr(other, before.read(other))
    return stream.getvalue()
