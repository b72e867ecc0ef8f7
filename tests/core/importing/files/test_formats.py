"""Every kind of file gives the same figures, and the same forecast."""

import gzip
import struct
import zipfile
from pathlib import Path

import numpy as np
import pytest

from core import pipeline
from core.commands.parser import run_command
from core.importing.review import read_sources
from core.project.sources import Source
from tests.offices import (
    BOTH,
    as_csv,
    long_rows,
    opened,
    read,
    values_of,
    write_csv,
    write_xlsx,
)

# LibreOffice saved these: a title, years merged over two measures, and a row of SUM formulas.
SAVED = Path(__file__).parents[1] / "saved"


def write_xlsb(path, rows):
    """No free program writes this format, so these are the fewest records that make one."""

    def seven_bits(number):
        return bytes([number]) if number < 128 else bytes([number & 127 | 128, number >> 7])

    def record(kind, content=b""):
        return seven_bits(kind) + seven_bits(len(content)) + content

    def text(words):
        return struct.pack("<I", len(words)) + words.encode("utf-16-le")

    sheet = record(129) + record(148, struct.pack("<4I", 0, len(rows) - 1, 0, len(rows[0]) - 1))
    sheet += record(145)
    for number, cells in enumerate(rows):
        sheet += record(0, struct.pack("<I21x", number))
        for column, cell in enumerate(cells):
            kind, value = (6, text(cell)) if isinstance(cell, str) else (5, struct.pack("<d", cell))
            sheet += record(kind, struct.pack("<II", column, 0) + value)
    listed = record(156, struct.pack("<II", 0, 1) + text("rId1") + text("Data"))
    link = '<Relationships><Relationship Id="rId1" Type="{}" Target="{}"/></Relationships>'
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/"
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("_rels/.rels", link.format(f"{kinds}officeDocument", "xl/workbook.bin"))
        book.writestr(
            "xl/workbook.bin", record(131) + record(143) + listed + record(144) + record(132)
        )
        book.writestr(
            "xl/_rels/workbook.bin.rels", link.format(f"{kinds}worksheet", "worksheets/sheet1.bin")
        )
        book.writestr("xl/worksheets/sheet1.bin", sheet + record(146) + record(130))
    return path


@pytest.mark.parametrize("name", ["office.xls", "office.ods", "office.xlsm"])
def test_a_spreadsheet_programs_own_file(name):
    assert read(SAVED / name) == BOTH
    assert opened(SAVED / name).warnings == ()


def test_a_binary_workbook(tmp_path):
    assert read(write_xlsb(tmp_path / "book.xlsb", long_rows())) == BOTH


def test_a_pasted_range():
    source = Source(path="", pasted=as_csv(long_rows(), "\t", "\r\n"))
    assert values_of(read_sources([source]).study.panel) == BOTH


def test_the_content_decides_the_format(tmp_path):
    assert read(write_csv(tmp_path / "export.xls", long_rows(), "\t")) == BOTH
    assert read(write_xlsx(tmp_path / "export.csv", long_rows())) == BOTH
    (tmp_path / "packed.csv").write_bytes(gzip.compress(as_csv(long_rows()).encode()))
    assert read(tmp_path / "packed.csv") == BOTH


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("cp1251", "Юриспруденция"),
        ("cp1252", "Génie électrique"),
        ("cp1250", "Inżynieria środowiska"),
        ("cp1253", "Νομική επιστήμη"),
        ("cp1254", "İşletme ve Çalışma İlişkileri"),
        ("cp932", "法学部の法律学科"),
        ("cp936", "计算机科学与技术"),
        ("cp949", "컴퓨터공학과"),
        ("cp950", "資訊工程學系"),
        ("utf-16", "法学"),
        ("utf-8", "Art 👨‍🔬 ✅"),
    ],
)
def test_names_survive_the_encoding(encoding, name, tmp_path):
    rows = [[name if cell == "Law" else cell for cell in row] for row in long_rows()]
    path = write_csv(tmp_path / "table.csv", rows, ";", encoding=encoding)
    assert opened(path).study.panel.streams[0] == name


def test_a_workbook_in_use_is_read_and_left_alone(tmp_path):
    path = write_xlsx(tmp_path / "book.xlsx", long_rows())
    before = path.read_bytes(), path.stat().st_mtime_ns
    with path.open("r+b"):
        assert read(path) == BOTH
    assert (path.read_bytes(), path.stat().st_mtime_ns) == before


def test_what_the_read_command_writes_reads_back(tmp_path):
    births = [["Year", "Births"], *([year, 9000 + year % 7] for year in range(2000, 2023))]
    path = write_xlsx(tmp_path / "book.xlsx", {"Data": long_rows(), "Region": births})
    assert run_command(["read", str(path), "--out", str(tmp_path / "out.csv")]) == 0
    assert read(tmp_path / "out.csv") == read(path)


HEADER, *LONG = long_rows()
CLEAN = [[*HEADER, "Unemployment"], *([*row, 4 + row[1] % 5 * 0.25] for row in LONG)]
SAVINGS = {
    "semicolons and decimal commas": (
        [[str(cell).replace(".", ",") for cell in row] for row in CLEAN],
        {"separator": ";"},
    ),
    "unicode text": (CLEAN, {"separator": "\t", "ending": "\r\n", "encoding": "utf-16"}),
    "old line ends and a byte-order mark": (CLEAN, {"ending": "\r", "encoding": "utf-8-sig"}),
    "capitals": ([[str(cell).upper() for cell in row] for row in CLEAN], {}),
    "a title and empty rows": ([["Intake"], [], *CLEAN[:9], [], *CLEAN[9:], [], []], {}),
    "rows and columns in another order": ([r[::-1] for r in (CLEAN[0], *CLEAN[:0:-1])], {}),
}


def forecast_of(path):
    study = opened(path).study
    (forecast,) = pipeline.forecast(study)
    order = np.argsort([stream.lower() for stream in study.panel.streams])
    return np.array(forecast.band.figures)[:, order]


@pytest.fixture(scope="module")
def clean_forecast(tmp_path_factory):
    return forecast_of(write_xlsx(tmp_path_factory.mktemp("clean") / "book.xlsx", CLEAN))


@pytest.mark.parametrize("saving", SAVINGS)
def test_saved_another_way_it_gives_the_same_forecast(saving, clean_forecast, tmp_path):
    rows, options = SAVINGS[saving]
    forecast = forecast_of(write_csv(tmp_path / "table.csv", rows, **options))
    assert np.isfinite(forecast).all()
    np.testing.assert_allclose(forecast, clean_forecast, rtol=1e-9)
