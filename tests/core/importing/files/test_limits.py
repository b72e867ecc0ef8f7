"""Each format is held to the limits by its own count, which small limits show exactly."""

from pathlib import Path

import pytest

from core.errors import InputError
from core.importing.files import archives, limits
from core.importing.files.sheets import Area
from core.importing.files.workbooks import read_sheets
from core.importing.panel import assembly
from tests.offices import opened, with_part, write_xlsx

SAVED = Path(__file__).parents[1] / "saved"
XML = (
    '<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet">'
    '<Worksheet Name="A"><Table>{0}</Table></Worksheet>'
    '<Worksheet Name="B"><Table>{0}</Table></Worksheet></Workbook>'
)
MERGED = '<Row Index="2"><Cell Index="3" MergeAcross="2" MergeDown="1"><Data>a</Data></Cell></Row>'


def check_limit(path, monkeypatch, name, count):
    monkeypatch.setattr(limits, name, count)
    assert read_sheets(path)[0].rows
    monkeypatch.setattr(limits, name, count - 1)
    with pytest.raises(InputError, match="which is the limit"):
        read_sheets(path)


@pytest.mark.parametrize(
    ("text", "name", "count"),
    [
        ("a;b;c\n1;2;3\n4;5;6\n", "MOST_CELLS", 9),
        ("<table><td>a<td>b</table>", "MOST_CELLS", 2),
        ("a;;;;\n\n\n", "MOST_CELLS", 7),
        ("a;b;c\n1;2;3\n", "MOST_BYTES", 12),
        ('<table><tr><td>a<td colspan="3" rowspan="2">b</table>', "MOST_CELLS", 7),
        (XML.format(MERGED), "MOST_CELLS", 16),
    ],
)
def test_text_is_counted_with_its_empty_and_merged_cells(text, name, count, tmp_path, monkeypatch):
    (path := tmp_path / "table.txt").write_bytes(text.encode())
    check_limit(path, monkeypatch, name, count)


def test_an_old_workbook_is_counted_by_its_area(monkeypatch):
    (sheet,) = read_sheets(SAVED / "office.xls")
    assert sheet.merged == tuple(Area(2, left, 3, left + 2) for left in range(1, 17, 2))
    check_limit(SAVED / "office.xls", monkeypatch, "MOST_CELLS", (max(sheet.rows) + 1) * 17)


@pytest.mark.parametrize(
    ("name", "count"), [("MOST_CELLS", 2 * 42 * 23), ("MOST_TEXT_BYTES", 2 * 40 * 20 * 9)]
)
def test_repeated_cells_are_counted_as_often_as_they_repeat(name, count, tmp_path, monkeypatch):
    sheet = (
        '<table:table table:name="{}"><table:table-row table:number-rows-repeated="2">'
        '<table:table-cell/></table:table-row><table:table-row table:number-rows-repeated="40">'
        '<table:table-cell table:number-columns-repeated="3"/>'
        '<table:table-cell table:number-columns-repeated="20" office:value-type="string">'
        '<text:p>Law<text:s text:c="3"/>Art</text:p></table:table-cell>'
        "</table:table-row></table:table>"
    )

    def two_sheets(old):
        head, tail = old.partition(b"<table:table ")[0], old.rpartition(b"</table:table>")[2]
        return [head, *(sheet.format(title).encode() for title in "AB"), tail]

    (book := tmp_path / "book.ods").write_bytes((SAVED / "office.ods").read_bytes())
    check_limit(with_part(book, "content.xml", two_sheets), monkeypatch, name, count)


def test_a_quotation_mark_that_swallows_rows_is_refused(tmp_path):
    (path := tmp_path / "table.csv").write_bytes(b'a;b\n"Law;1\nArt;2\n')
    with pytest.raises(InputError, match="row 2: a quotation mark is never closed"):
        read_sheets(path)
    path.write_bytes(b'a;b\n5" disks;"x;y"\n"two\nlines";2\n')
    assert list(read_sheets(path)[0].rows.values())[1:] == [
        ['5" disks', "x;y"],
        ["two\nlines", "2"],
    ]
    path.write_bytes(b"a;b\nLaw;" + b"1" * 200_000 + b"\n")
    with pytest.raises(InputError, match="near row 2"):
        read_sheets(path)


def test_one_row_has_a_limit_of_its_own(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "CHUNK", 500)
    monkeypatch.setattr(limits, "MOST_PART_BYTES", 20_000)
    (book := tmp_path / "book.ods").write_bytes((SAVED / "office.ods").read_bytes())
    assert read_sheets(book)[0].rows
    end = b"</table:table-row>"
    wide = with_part(book, "content.xml", lambda old: [old.replace(end, b" " * 22_000 + end, 1)])
    with pytest.raises(InputError, match="One row of"):
        read_sheets(wide)


def test_a_panel_is_counted_with_its_gaps(tmp_path, monkeypatch):
    rows = [["Programme", "Year", "Enrolled"], ["Law", 2011, 5], ["Law", 2020, 6], ["Art", 2020, 7]]
    monkeypatch.setattr(assembly, "MOST_CELLS", 19)
    with pytest.raises(InputError, match="2 programmes by 10 periods by 1 variables"):
        opened(write_xlsx(tmp_path / "book.xlsx", rows))
