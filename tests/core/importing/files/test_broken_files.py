"""A file that cannot be read gets one line that names the cause."""

import gzip
import zipfile
from pathlib import Path

import pytest

from core.commands.parser import run_command
from tests.offices import BOTH, long_rows, read, with_part, write_xlsx

SAVED = Path(__file__).parents[1] / "saved"
SHEET = "xl/worksheets/sheet1.xml"


@pytest.fixture
def refusal(tmp_path, capsys):
    def refused(path):
        out = tmp_path / "out.csv"
        assert run_command(["read", str(path), "--out", str(out)]) == 2
        assert not out.exists()
        (line,) = capsys.readouterr().err.splitlines()
        return line

    return refused


@pytest.mark.parametrize("name", ["locked.xlsx", "locked.xls", "locked.ods"])
def test_a_password(name, refusal):
    assert "password" in refusal(SAVED / name)


@pytest.mark.parametrize("name", ["office.xlsm", "office.xls", "office.ods"])
@pytest.mark.parametrize("share", [0.01, 0.3, 0.6, 0.95])
def test_a_truncated_workbook(name, share, refusal, tmp_path):
    content = (SAVED / name).read_bytes()
    (tmp_path / name).write_bytes(content[: int(share * len(content))])
    assert "cut short" in refusal(tmp_path / name)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"%PDF-1.7 ...", "a PDF"),
        (b"\x89PNG\r\n", "a picture"),
        (b"<html><table></table></html>", "web page"),
        (bytes(range(256)) * 9, "neither a workbook nor readable text"),
        (gzip.compress(b"a,b\n" * 99)[:-9], "cut short"),
        (b'Programme,Year,Enrolled\n"Law,2020,5\nLaw,2021,6\n', "never closed"),
    ],
    ids=range(7),
)
def test_a_file_that_is_no_workbook(content, cause, refusal, tmp_path):
    (tmp_path / "book.xlsx").write_bytes(content)
    assert cause in refusal(tmp_path / "book.xlsx")


def test_another_document_a_folder_and_no_file(refusal, tmp_path):
    with zipfile.ZipFile(tmp_path / "letter.xlsx", "w") as letter:
        letter.writestr("word/document.xml", "<document/>")
    assert "not a workbook" in refusal(tmp_path / "letter.xlsx")
    assert "folder" in refusal(tmp_path)
    assert "no file" in refusal(tmp_path / "gone.xlsx")


def test_a_small_workbook_that_unpacks_hugely(refusal, tmp_path):
    book = write_xlsx(tmp_path / "book.xlsx", long_rows())
    cells = [b"<row>" + b"<c/>" * 10_000 + b"</row>"] * 2001
    assert "20,000,000 cells" in refusal(with_part(book, SHEET, lambda _: cells))
    spaces = [b" " * (1 << 20)] * 33
    assert "32 MB" in refusal(with_part(book, "xl/styles.xml", lambda old: [old, *spaces]))


def test_a_few_bytes_that_repeat_a_cell_without_end(refusal, tmp_path):
    row = (
        b'<table:table-row table:number-rows-repeated="1000000"><table:table-cell '
        b'table:number-columns-repeated="1000" office:value-type="float" office:value="1"/>'
        b"</table:table-row></table:table>"
    )
    (book := tmp_path / "book.ods").write_bytes((SAVED / "office.ods").read_bytes())
    endless = with_part(book, "content.xml", lambda old: [old.replace(b"</table:table>", row)])
    assert "20,000,000 cells" in refusal(endless)


def test_a_sheet_that_claims_the_last_cell_is_read(tmp_path):
    last = b'<row r="1048576"><c r="XFD1048576" s="0"/></row></sheetData>'

    def claim(old):
        return [old.replace(b"A1:D33", b"A1:XFD1048576").replace(b"</sheetData>", last)]

    assert read(with_part(write_xlsx(tmp_path / "book.xlsx", long_rows()), SHEET, claim)) == BOTH


def test_a_zip_with_a_password(refusal, tmp_path):
    with zipfile.ZipFile(tmp_path / "book.xlsx", "w") as book:
        book.writestr("xl/workbook.xml", "scrambled")
        book.filelist[0].flag_bits |= 1
    assert "password" in refusal(tmp_path / "book.xlsx")


def test_a_cell_before_the_first_row(refusal, tmp_path):
    far = b'<row><c r="A0"><v>1</v></c><c r="XFD1048576"><v>1</v></c></row></sheetData>'
    book = write_xlsx(tmp_path / "book.xlsx", long_rows())
    changed = with_part(book, SHEET, lambda old: [old.replace(b"</sheetData>", far)])
    assert "damaged" in refusal(changed)
