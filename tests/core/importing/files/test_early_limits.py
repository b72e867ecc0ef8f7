"""A file that is too large is refused by a look at its bytes, before its cells are built."""

import io
import struct
from zipfile import ZipFile

import pytest

from core.errors import InputError
from core.importing.files import archives, delimited, limits
from core.importing.files.calamine import read_book
from core.importing.files.sheet_xml import XmlRows
from core.importing.files.workbooks import read_sheets
from core.importing.files.xlsx import _packed
from tests.offices import write_xlsx


def look_inside(parts):
    file = io.BytesIO()
    with ZipFile(file, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return archives.checked_format(file, "book")


def xlsb(*sheets):
    parts = {f"xl/worksheets/sheet{n}.bin": sheet for n, sheet in enumerate(sheets)}
    # Read as a sheet, each of these would be past the limit.
    others = ("xl/workbook.bin", "xl/worksheets/binaryIndex1.bin")
    return parts | dict.fromkeys(others, cell_at(999, 999))


def cell_at(row, column):
    return struct.pack("<BBI", 0, 4, row) + struct.pack("<BBI", 2, 4, column)


def ods(*rows):
    tables = "".join(
        f"<table:table><table:table-row>{r}</table:table-row></table:table>" for r in rows
    )
    return {"META-INF/manifest.xml": "", "content.xml": f"<body>{tables}</body>"}


# Its type and its size, 130, take two bytes each.
LONG_RECORD = b"\x81\x01\x82\x01" + bytes(130)
REPEATED = '<table:table-cell table:number-columns-repeated="30" office:value-type="float"/>'
COUNTS = {
    "the areas of two xlsb sheets": (xlsb(LONG_RECORD + cell_at(9, 4), cell_at(2, 6)), 50 + 21),
    "xlsb records that hold no cell": (xlsb(b"\x01\x00" * 30), 30),
    "the areas of two ods sheets": (ods(REPEATED, REPEATED), 60),
    "the tags of an ods row and its empty cells": (ods("<table:table-cell/>" * 30), 31),
}


def check_cell_limit(read, count, monkeypatch):
    monkeypatch.setattr(limits, "MOST_CELLS", count)
    read()
    monkeypatch.setattr(limits, "MOST_CELLS", count - 1)
    with pytest.raises(InputError, match="cells, which is the limit"):
        read()


@pytest.mark.parametrize(("parts", "count"), COUNTS.values(), ids=COUNTS)
def test_cells_are_counted_in_the_archive(parts, count, monkeypatch):
    check_cell_limit(lambda: look_inside(parts), count, monkeypatch)


def test_an_xlsb_sheet_has_a_limit_in_bytes(monkeypatch):
    monkeypatch.setattr(archives, "MOST_TEXT_BYTES", 50)
    assert look_inside(xlsb(b"\x01\x00" * 50)) == "xlsb"
    with pytest.raises(InputError, match="A part of book"):
        look_inside(xlsb(b"\x01\x00" * 51))


def test_the_sheets_of_a_workbook_count_together(tmp_path, monkeypatch):
    rows = [[1, 2, 3, 4]] * 3
    file = io.BytesIO(write_xlsx(tmp_path / "book.xlsx", {"A": rows, "B": rows}).read_bytes())
    check_cell_limit(lambda: list(read_book(file, "book", ods=False)), 24, monkeypatch)


def test_scattered_cells_count_with_the_gaps_to_their_left(monkeypatch):
    cells = "".join(f'<c r="{column}1"><v>1</v></c>' for column in "CEJ")
    rows = XmlRows(f'<row r="1">{cells}</row>'.encode(), -1)
    check_cell_limit(lambda: list(_packed([rows], [], "book")), 10, monkeypatch)


def test_one_line_of_text_has_a_limit_of_its_own(tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "CHUNK", 100)
    monkeypatch.setattr(limits, "MOST_PART_BYTES", 500)
    (path := tmp_path / "table.csv").write_bytes(b"Law;1\n" * 200)
    assert len(read_sheets(path)[0].rows) == 200
    path.write_bytes(b"Law;1" * 200)
    with pytest.raises(InputError, match="One row of"):
        read_sheets(path)
