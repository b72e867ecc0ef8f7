"""What exports and report writers put round their cells, and what is read of it."""

from datetime import datetime

import pytest
from xlsxwriter import Workbook

from core.importing.files import grid
from core.importing.files.sheet_xml import XmlRows
from core.importing.files.sheets import Sheet, Uncalculated
from core.importing.files.workbooks import read_sheets
from tests.offices import with_part, write_xlsx

SPREADSHEET = "urn:schemas-microsoft-com:office:spreadsheet"
TABLE = "<table><tr><td>Law<td>Art</table>"
TEXTS = {
    "a declared separator": ("sep=!\nLaw,Art!Day\n", {1: ["Law,Art", "Day"]}),
    "a page saved by Excel": (f'<html xmlns:ss="{SPREADSHEET}">{TABLE}', {0: ["Law", "Art"]}),
    "settings in a page": (
        f"<html><xml><name>Sheet</name>Unseen</xml>{TABLE}",
        {0: ["Law", "Art"]},
    ),
    "paragraphs above a table": (
        f"<p>Intake<p>Autumn{TABLE}",
        {0: ["Intake"], 1: ["Autumn"], 2: ["Law", "Art"]},
    ),
}


def sheet_in(text, folder):
    (path := folder / "export.xls").write_bytes(text.encode())
    return read_sheets(path)[0]


@pytest.mark.parametrize(("text", "rows"), TEXTS.values(), ids=TEXTS)
def test_the_cells_of_a_text_file(text, rows, tmp_path):
    assert dict(sheet_in(text, tmp_path).rows) == rows


def test_true_and_false_in_xml_are_as_in_a_workbook(tmp_path):
    cells = "".join(f'<Cell><Data Type="Boolean">{n}</Data></Cell>' for n in (1, 0))
    text = f'<Workbook xmlns="{SPREADSHEET}"><Worksheet><Row>{cells}</Row></Worksheet></Workbook>'
    (book,) = read_sheets(write_xlsx(tmp_path / "book.xlsx", [[True, False]]))
    assert sheet_in(text, tmp_path).rows[0] == book.rows[0]


def test_the_padding_of_a_long_export_is_no_outline(tmp_path, monkeypatch):
    monkeypatch.setattr(grid, "MOST_INDENTED_ROWS", 2)
    assert sheet_in("Arts;1\n  Law;2\n", tmp_path).indents == {1: 2}
    assert sheet_in("Arts;1\n  Law;2\n  Art;3\n", tmp_path).indents == {}


def test_an_indent_from_the_right_is_no_outline(tmp_path):
    with Workbook(path := tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        for row, side in enumerate(("left", "right")):
            sheet.write(row, 0, "Law", book.add_format({"align": side, "indent": 2}))
    assert read_sheets(path)[0].indents == {0: 2}


def with_formulas(path, *results):
    with Workbook(path) as book:
        sheet = book.add_worksheet()
        for column, result in enumerate(results):
            sheet.write_formula(0, column, "=Z9", None, result)
        sheet.write(0, len(results), 7)
    return path


def test_a_result_of_zero_stands_beside_another_result(tmp_path):
    assert read_sheets(with_formulas(tmp_path / "book.xlsx", 5, 0))[0].rows[0] == [5, 0, 7]


def test_a_result_of_zero_stands_in_a_workbook_that_was_calculated(tmp_path):
    path = with_formulas(tmp_path / "book.xlsx", 0)
    saved = with_part(path, "xl/workbook.xml", lambda old: [old.replace(b"fullCalcOnLoad", b"x")])
    assert read_sheets(saved)[0].rows[0] == [0, 7]


def test_a_formula_with_no_result_does_not_take_the_next_cell_s(tmp_path):
    path, part = with_formulas(tmp_path / "book.xlsx", 0), "xl/worksheets/sheet1.xml"
    bare = with_part(path, part, lambda old: [old.replace(b"<v>0</v>", b"")])
    assert read_sheets(bare)[0].rows[0] == [Uncalculated("Z9"), 7]


def test_an_attribute_of_another_element_does_not_shift_those_of_the_cells():
    rows = XmlRows(b'<row r="1"><c r="A1" s="3"/><ext s="5"/></row>', -1)
    assert rows.numbers(b"s").tolist() == [0, 3]


def test_a_code_that_became_a_date_with_a_month_s_name_is_given_in_digits():
    sheet = Sheet("Data", {0: [datetime(2001, 3, 9)]}, formats={(0, 0): "d-mmm-yy"})
    assert sheet.code(0, 0) == "09.03.01"


def test_a_second_edit_remembers_the_cell_as_it_was_read():
    sheet = Sheet("Data", {0: ["Lwa", 5.0]})
    edited = sheet.edited([sheet.edit(0, 0, "Lav")])
    assert (edited.edit(0, 0, "Law").was, edited.edit(0, None, "").was) == ("Lwa", "")
