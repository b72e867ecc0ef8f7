"""What cannot be read for certain gets one line that names the cause."""

import pytest

from core.commands.parser import run_command
from tests.offices import long_rows, read, wide_rows, write_csv, write_xlsx

HEADER, *LONG = long_rows()


@pytest.fixture
def refusal(tmp_path, capsys):
    def refused(path):
        out = tmp_path / "out.csv"
        assert run_command(["read", str(path), "--out", str(out)]) == 2
        assert not out.exists()
        (line,) = capsys.readouterr().err.splitlines()
        return line

    return refused


@pytest.mark.parametrize("year", [20255, 202, 2202])
def test_a_mistyped_year(year, refusal, tmp_path):
    down = write_xlsx(tmp_path / "down.xlsx", [*long_rows(), ["Law", year, 90, 800]])
    assert "B34" in refusal(down)
    top, *rows = wide_rows()
    across = write_xlsx(tmp_path / "across.xlsx", [[*top[:-1], year], *rows])
    assert "I1" in refusal(across)


def test_a_doubtful_decimal_mark_is_asked(refusal, tmp_path):
    rows = [[*HEADER, "Index"], *([*row, f"1,{200 + row[1] % 9}"] for row in LONG)]
    path = write_csv(tmp_path / "table.csv", rows, "\t")
    assert "decimal=point" in refusal(path)
    assert read(path, decimal=",")["Law", "2016", "Index"] == 1.2
    assert read(path, decimal=".")["Law", "2016", "Index"] == 1200


def test_a_doubtful_order_of_day_and_month_is_asked(refusal, tmp_path):
    days = [(day, month) for day in (1, 2, 3) for month in (1, 2, 3)]
    rows = [["Date", "y"], *([f"0{d}/0{m}/2024", 10 * d + m] for d, m in days)]
    path = write_csv(tmp_path / "table.csv", [*rows, ["04/01/2024", 41]])
    assert "dates=day-first" in refusal(path)
    assert read(path, dates="day-first")["", "2024-02-01", "y"] == 12
    assert read(path, dates="month-first")["", "2024-02-01", "y"] == 21


def test_an_order_of_day_and_month_that_only_looks_a_little_likelier_is_asked(refusal, tmp_path):
    days = [(day, month) for day in (1, 2, 3) for month in (1, 2, 3, 4)]
    rows = [["Date", "y"], *([f"0{d}/0{m}/2024", 10 * d + m] for d, m in days)]
    assert "dates=day-first" in refusal(write_csv(tmp_path / "table.csv", rows))


@pytest.mark.parametrize("spelling", ["01/{month:02}/{year}", "{month:02}/01/{year}"])
def test_the_first_of_every_month_needs_no_question(tmp_path, spelling):
    rows = [
        [spelling.format(month=month, year=year), month]
        for year in (2023, 2024)
        for month in range(1, 13)
    ]
    found = read(write_csv(tmp_path / "table.csv", [["Date", "y"], *rows]))
    assert found["", "2024-02-01", "y"] == 2
