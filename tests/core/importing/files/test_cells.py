"""Files as systems write them give the cells that Excel would show."""

import pickle
import re
from datetime import datetime
from zipfile import ZipFile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from xlsxwriter import Workbook

from core.errors import InputError
from core.importing.files import sheet_xml, xlsx
from core.importing.files.sheets import Area, Sheet, Uncalculated
from core.importing.files.workbooks import read_sheets, sheets_of
from core.project.sources import Source
from tests.offices import with_part, write_xlsx

SHEET = "xl/worksheets/sheet1.xml"
ROWS = {
    1: [None, "Law", 7.0, "208¹", Uncalculated("1<2")],
    2: [None, "Evening", datetime(2009, 3, 1), "#DIV/0!", "yes"],
    3: [None, "a\rb", 1.0, 2.0, 1.0],
}


def write_rich(path, **options):
    with Workbook(path, options) as book:
        sheet, look = book.add_worksheet("Data"), book.add_format
        sheet.write_row("B2", ["Law"])
        sheet.write("C2", 7, look({"num_format": "000"}))
        sheet.write_rich_string("D2", "208", look({"font_script": 1}), "1")
        sheet.write_formula("E2", "=1<2", None, "")
        sheet.write("B3", "Evening", look({"indent": 2}))
        sheet.write("C3", datetime(2009, 3, 1), look({"num_format": "dd.mm.yy"}))
        sheet.write_formula("D3", "=1/0", None, "#DIV/0!")
        sheet.write("E3", True)
        sheet.set_row(3, None, None, {"level": 1})
        sheet.write_row("B4", ["   a\rb", 1, 2, 1])
        sheet.merge_range("B5:C5", None)
        book.add_worksheet("Old").hide()
    return path


def prefixed(xml):
    return re.sub(rb"<(/?)(?=\w)", rb"<\1x:", xml).replace(b"xmlns=", b"xmlns:x=")


WRITINGS = {
    "plain": lambda xml: xml,
    "prefixed": prefixed,
    "references left out": lambda xml: re.sub(rb' r="([C-E]\d|[34])"', b"", xml),
    "references last": lambda xml: re.sub(rb'<c( r="\w+")([^>/]*)', rb"<c\2\1", xml),
    "single quotes": lambda xml: xml.replace(b'"', b"'"),
    "a far empty cell": lambda xml: xml.replace(
        b"</sheetData>", b'<row r="1048576"><c r="XFD1048576" s="1"/></row></sheetData>'
    ),
}


@pytest.mark.parametrize("inline", [False, True])
@pytest.mark.parametrize("writing", WRITINGS)
def test_all_that_an_xlsx_tells(writing, inline, tmp_path, monkeypatch):
    monkeypatch.setattr(sheet_xml, "CHUNK", 150)
    book = write_rich(tmp_path / "book.xlsx", constant_memory=inline)
    sheet, old = read_sheets(with_part(book, SHEET, lambda xml: [WRITINGS[writing](xml)]))
    assert dict(sheet.rows) == ROWS
    assert (sheet.code(1, 2), sheet.code(2, 2)) == ("007", "01.03.09")
    assert sheet.indents == {2: 2, 3: 4}
    assert sheet.merged == (Area(4, 1, 5, 3),)
    assert (sheet.hidden, old.hidden, len(old.rows)) == (False, True, 0)


def test_a_stray_figure_in_the_last_cell(tmp_path):
    with Workbook(tmp_path / "book.xlsx") as book:
        page = book.add_worksheet()
        for row in range(40):
            page.write_row(row, 0, ["Law", row])
        page.write("XFD1048576", 5)
    (sheet,) = read_sheets(tmp_path / "book.xlsx")
    assert sheet.column(1, range(41)) == [*range(40), None]
    assert sheet.cell(1048575, 16383) == 5


def test_a_part_in_capitals_odd_styles_and_an_east_asian_date(tmp_path):
    book = write_xlsx(tmp_path / "book.xlsx", [["Law", datetime(2020, 2, 1)]])
    with ZipFile(book) as old, ZipFile(tmp_path / "odd.xlsx", "w") as new:
        for part in old.namelist():
            content = old.read(part).replace(b'family val="2"', b'family val="34"')
            content = content.replace(b"</fills>", b"<fill/></fills>")
            content = content.replace(b'<xf numFmtId="164"', b'<xf numFmtId="57"')
            new.writestr(part.replace("sharedS", "SharedS"), content)
    assert read_sheets(tmp_path / "odd.xlsx")[0].rows[0] == ["Law", datetime(2020, 2, 1)]


def test_a_web_page_named_xls(tmp_path):
    page = """<html><head><title>Export</title><style>td {color: red}</style></head>
    <h1>Приём студентов</h1><table>
    <tr><th rowspan=2>Направление<th colspan="2">Год
    <tr><th>2020<th>2021
    <tr><td>&nbsp;&nbsp;Право<br>и суд</td><td>208<sup>1</sup></td><td x:num="1234.5">1,235</td>
    </table><table><tr><td>Цена</td><td></td><td>9</td></tr></table>"""
    (tmp_path / "export.xls").write_bytes(page.encode("cp1251"))
    (sheet,) = read_sheets(tmp_path / "export.xls")
    assert dict(sheet.rows) == {
        0: ["Приём студентов"],
        1: ["Направление", "Год"],
        2: [None, "2020", "2021"],
        3: ["Право и суд", "208¹", 1234.5],
        5: ["Цена", None, "9"],
    }
    assert sheet.merged == (Area(1, 0, 3, 1), Area(1, 1, 2, 3))
    assert sheet.indents == {3: 2}


def test_xml_2003_named_xls(tmp_path):
    space = "urn:schemas-microsoft-com:office:spreadsheet"
    book = f"""<?xml version="1.0" encoding="windows-1251"?>
    <Workbook xmlns="{space}" xmlns:ss="{space}"><Worksheet ss:Name="Приём"><Table>
    <Row ss:Index="2"><Cell ss:MergeAcross="1"><Data ss:Type="String">Экономика</Data></Cell>
    <Cell><Data ss:Type="Number">7</Data></Cell><Cell ss:Index="5" ss:Formula="=RC[-2]"/></Row>
    <Row><Cell><Data ss:Type="DateTime">2020-09-01T00:00:00.000</Data></Cell></Row>
    </Table></Worksheet><Worksheet ss:Name="Old"><WorksheetOptions xmlns="urn:excel">
    <Visible>SheetHidden</Visible></WorksheetOptions></Worksheet></Workbook>""".encode("cp1251")
    (path := tmp_path / "export.xls").write_bytes(book)
    sheet, old = read_sheets(path)
    assert dict(sheet.rows) == {
        1: ["Экономика", None, 7.0, None, Uncalculated("RC[-2]")],
        2: [datetime(2020, 9, 1)],
    }
    assert (sheet.name, sheet.merged, old.hidden) == ("Приём", (Area(1, 0, 2, 2),), True)
    path.write_bytes(book[:-40])
    with pytest.raises(InputError, match="cut short"):
        read_sheets(path)


def test_pasted_cells_keep_their_quotes():
    pasted = '"Law" at night\t"5\r\n"Art"\t6"\r\n  Music\t"Two\n""lines"""\r\n'
    (sheet,) = sheets_of(Source(path="", pasted=pasted))
    assert list(sheet.rows.values()) == [
        ['"Law" at night', '"5'],
        ['"Art"', '6"'],
        ["Music", 'Two\n"lines"'],
    ]
    assert sheet.indents == {2: 2}


def test_a_csv_keeps_its_indents_and_a_late_accent(tmp_path):
    text = "sep=;\nAll;5\n  Law;007\n" + "Art;1\n" * 9000 + "Génie électrique;2\n"
    (tmp_path / "table.csv").write_bytes(text.encode("cp1252"))
    (sheet,) = read_sheets(tmp_path / "table.csv")
    assert (sheet.rows[2], sheet.indents) == (["Law", "007"], {2: 2})
    assert sheet.cell(9003, 0) == "Génie électrique"


CELLS = st.sampled_from([None, None, 0.0, 1.0, "Law", datetime(2020, 1, 1), Uncalculated("A1")])


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.dictionaries(st.integers(0, 12), st.lists(CELLS, max_size=5)), st.integers(0, 5))
def test_columns_and_counts_agree_with_rows(rows, left):
    sheet = Sheet("Data", dict(sorted(rows.items())))
    sheet = sheet.edited([sheet.edit(3, 1, "typed"), sheet.edit(4, None, "")])
    sheet = pickle.loads(pickle.dumps(sheet))
    lines = [[*rows.get(row, ()), *[None] * 6] for row in range(15)]
    lines[3][1], lines[4] = "typed", [None] * 6
    assert sheet.column(left, np.arange(15)) == [line[left] for line in lines]
    counts = [sum(cell is not None for cell in line[left:4]) for line in lines]
    assert sheet.filled_counts(list(range(15)), left, 4).tolist() == counts
    assert list(sheet.rows) == [row for row, line in enumerate(lines) if set(line) != {None}]


def test_a_chart_on_a_sheet_of_its_own_is_no_sheet_of_cells(tmp_path):
    with Workbook(tmp_path / "book.xlsx") as book:
        book.add_worksheet("Data").write_row("A1", [5, False])
        chart = book.add_chart({"type": "line"})
        chart.add_series({"values": "=Data!$A$1:$A$1"})
        book.add_chartsheet("Chart").set_chart(chart)
    (sheet,) = read_sheets(tmp_path / "book.xlsx")
    assert sheet.rows[0] == [5, "no"]


def test_a_date_keeps_its_hour_and_in_the_computers_own_format_is_a_code_with_dots(tmp_path):
    with Workbook(tmp_path / "book.xlsx") as book:
        days = [datetime(2001, 3, 9), datetime(2020, 9, 1, 14, 30)]
        book.add_worksheet().write_row("A1", days, book.add_format({"num_format": 14}))
    (sheet,) = read_sheets(tmp_path / "book.xlsx")
    assert (sheet.code(0, 0), sheet.text(0, 1)) == ("09.03.01", "2020-09-01 14:30:00")


@pytest.mark.parametrize(
    ("second", "cells"),
    [
        ("<f>B9</f><v>0</v>", [Uncalculated("A9"), Uncalculated("B9")]),
        ('<f t="shared" si="0"/><v>0</v>', [Uncalculated("A9"), Uncalculated("…")]),
        ("<f>B9</f><v>7</v>", [0, 7]),
        ("<f>B9</f>", [0, Uncalculated("B9")]),
    ],
)
def test_formulas_that_all_give_zero_were_never_calculated(second, cells, tmp_path):
    book = write_xlsx(tmp_path / "book.xlsx", [["=A9", "=B9"]])
    book = with_part(book, SHEET, lambda xml: [xml.replace(b"<f>B9</f><v>0</v>", second.encode())])
    assert read_sheets(book)[0].rows[0] == cells


def test_a_formula_may_give_an_empty_text(tmp_path):
    book = write_xlsx(tmp_path / "book.xlsx", [[5, "=B9"]])
    empty = b'"B1" t="str"><f>""</f><v></v>'
    book = with_part(book, SHEET, lambda xml: [xml.replace(b'"B1"><f>B9</f><v>0</v>', empty)])
    assert read_sheets(book)[0].rows[0] == [5]


def test_a_workbook_needs_no_styles_and_may_link_its_parts_in_any_order(tmp_path):
    book = write_xlsx(tmp_path / "book.xlsx", [["Law", 5]])
    with ZipFile(book) as old, ZipFile(tmp_path / "bare.xlsx", "w") as new:
        for part in set(old.namelist()) - {"xl/styles.xml"}:
            links = re.findall(rb"<Relationship .*?/>", content := old.read(part))
            new.writestr(part, content.replace(b"".join(links), b"".join(reversed(links))))
    assert read_sheets(tmp_path / "bare.xlsx")[0].rows[0] == ["Law", 5]


@pytest.mark.parametrize(("most", "indents"), [(2, {2: 1}), (1, {})])
def test_only_filled_rows_of_a_short_sheet_have_indents(most, indents, tmp_path, monkeypatch):
    monkeypatch.setattr(xlsx, "MOST_INDENTED_ROWS", most)
    with Workbook(tmp_path / "book.xlsx") as book:
        page = book.add_worksheet()
        page.write_column("A1", ["Arts", None, "Law"])
        for row in (1, 2):
            page.set_row(row, None, None, {"level": 1})
    assert read_sheets(tmp_path / "book.xlsx")[0].indents == indents


def xml_2003(rows):
    space = "urn:schemas-microsoft-com:office:spreadsheet"
    return f'<Workbook xmlns="{space}"><Worksheet><Table>{rows}</Table></Worksheet></Workbook>'


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("PK;Name\n1;Law", {0: ["PK", "Name"], 1: ["1", "Law"]}),
        ("<table><td>1<sup>st</sup><td>208<sup>p</sup>", {0: ["1st", "208*"]}),
        ("<table><td><sup>1</sup> Provisional", {0: ["1 Provisional"]}),
        ('<table><td colspan x:num>a<td colspan="2">b<td>c', {0: ["a", "b", None, "c"]}),
        ("<table><td>a</table><table><td>b</table>", {0: ["a"], 2: ["b"]}),
        (
            xml_2003('<Row Span="2"/><Row><Cell/><Cell><Data>a</Data></Cell></Row>'),
            {3: [None, "a"]},
        ),
    ],
)
def test_each_export_has_its_cells(text, rows, tmp_path):
    (path := tmp_path / "export.xls").write_text(text)
    (sheet,) = read_sheets(path)
    assert (sheet.name, dict(sheet.rows)) == ("export.xls", rows)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<Workbook><Sheet>Law</Sheet></Workbook>", "no table in it"),
        (xml_2003('<Row Index="0"><Cell><Data>a</Data></Cell></Row>'), "damaged"),
    ],
)
def test_other_xml_is_refused(text, cause, tmp_path):
    (path := tmp_path / "export.xls").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_sheets(path)


def test_pasted_text_with_no_tabs_is_a_csv():
    (sheet,) = sheets_of(Source(path="", pasted="Law;5\nArt;6"))
    assert list(sheet.rows.values()) == [["Law", "5"], ["Art", "6"]]


def test_an_edit_may_clear_a_cell_and_lapses_when_the_file_changes_it():
    sheet = Sheet("Data", {0: ["Law", "soon", 5.0]})
    edits = [sheet.edit(0, 1, " ")]
    assert sheet.edited(edits).rows[0] == ["Law", None, 5]
    assert Sheet("Data", {0: ["Law", 4.0, 5.0]}).edited(edits).rows[0] == ["Law", 4, 5]


def test_a_link_to_a_missing_part_is_passed_over(tmp_path):
    link = b'<Relationship Id="rId9" Type="x/styles" Target="gone.xml"/><Relationship '
    with Workbook(tmp_path / "book.xlsx") as book:
        book.add_worksheet().write("A1", 7, book.add_format({"num_format": "000"}))
    rels = "xl/_rels/workbook.xml.rels"
    path = with_part(
        tmp_path / "book.xlsx", rels, lambda x: [x.replace(b"<Relationship ", link, 1)]
    )
    assert read_sheets(path)[0].code(0, 0) == "007"
