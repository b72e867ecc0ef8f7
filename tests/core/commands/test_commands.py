import io
import os
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

from core.commands.parser import run_command
from core.importing.opening import open_study
from core.storage.project_file import save_project
from main import main
from tests.tables import driven, make_panel, read_csv, write_table

ROOT = Path(__file__).parents[3]
Y, X = driven(3, lag=2, streams=3, periods=12)


@pytest.fixture
def table(tmp_path):
    return write_table(tmp_path / "приём 2026.csv", make_panel(Y, x=X))


def rows_from(command, file, *options):
    out = file.with_name("out.csv")
    assert run_command([command, str(file), *options, "--out", str(out)]) == 0
    return read_csv(out)


def test_a_backtest_row_is_the_forecast_on_the_table_cut_at_its_origin(table, tmp_path, capsys):
    models = ("combination", "perceptron", "damped-trend")
    rows = rows_from("backtest", table, "--model", *models)
    assert list(rows[0]) == ["model", "unit", "origin", "period", "target", "forecast", "actual"]
    assert "against last value" in capsys.readouterr().out
    cut = write_table(tmp_path / "cut.csv", make_panel(Y[:, :9], x=X[:, :9]))
    for model in models:
        past = {
            (r["unit"], r["period"]): r["forecast"]
            for r in rows
            if (r["model"], r["origin"]) == (model, "2008")
        }
        fresh = rows_from("forecast", cut, "--model", model)
        assert past == {(r["unit"], r["period"]): r["forecast"] for r in fresh}, model


def test_another_process_gives_the_same_numbers_and_opens_no_connection(table, tmp_path):
    script = (
        "import runpy, sys\n"
        "def watch(event, _):\n"
        "    if event in ('socket.connect', 'socket.getaddrinfo', 'socket.sendto',\n"
        "                 'socket.bind'):\n"
        "        print('NETWORK', event)\n"
        "sys.addaudithook(watch)\n"
        "runpy.run_path('main.py', run_name='__main__')"
    )
    command = [sys.executable, "-c", script, "plan", table, "--out", tmp_path / "theirs.csv"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, check=True)
    assert "Programme: “unit”. Period: “year”. Figures: “y”" in done.stdout.decode()
    assert b"NETWORK" not in done.stdout
    assert read_csv(tmp_path / "theirs.csv") == rows_from("plan", table)


def test_a_project_gives_what_its_workbook_gives(table, tmp_path):
    save_project(tmp_path / "p.intake", open_study(table).study, None)
    options = ("--model", "pooled-trend", "--horizon", "2")
    rows = rows_from("forecast", tmp_path / "p.intake", *options)
    assert rows == rows_from("forecast", table, *options)
    assert list(rows[0])[:7] == ["unit", "period", "forecast", "lo80", "hi80", "lo95", "hi95"]
    assert [row["period"] for row in rows[:2]] == ["2012", "2013"]


def test_lags_names_the_planted_lag(table):
    (found,) = rows_from("lags", table, "--max-lag", "4")
    assert (found["factor"], found["lag"], found["verdict"]) == ("x", "2", "acts")


def test_plan_writes_a_workbook_from_a_bare_series(tmp_path):
    (tmp_path / "t.csv").write_text("Year,Intake\n2024,40\n2025,44\n2026,43\n", encoding="utf-8")
    assert run_command(["plan", str(tmp_path / "t.csv"), "--out", str(tmp_path / "p.xlsx")]) == 0
    book = openpyxl.load_workbook(tmp_path / "p.xlsx", data_only=True)
    assert {row[0]: row[1] for row in book["Summary"].values}["Groups"] == 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["forecast", "absent.csv", "--out", "o.csv"], "absent.csv"),
        (["forecast", "t.csv", "--target", "z", "--out", "o.csv"], "no column “z”"),
        (["forecast", "t.csv", "--model", "magic", "--out", "o.csv"], "last-value"),
        (["forecast", "t.csv", "--horizon", "0", "--out", "o.csv"], "from 1 to 200"),
        (["forecast", "t.csv", "--out", "t.csv"], "being read"),
        (["forecast", "t.csv", "--out", "nowhere/o.csv"], "folder does not exist"),
        (["plan", "t.csv", "--out", "o.doc"], ".xlsx"),
    ],
)
def test_a_fault_is_one_line_and_status_2(tmp_path, monkeypatch, capsys, arguments, cause):
    monkeypatch.chdir(tmp_path)
    before = write_table(Path("t.csv"), make_panel(Y)).read_bytes()
    assert run_command(arguments) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a screen")
def test_with_no_screen_the_window_names_the_commands():
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    env = {name: value for name, value in os.environ.items() if name not in hidden}
    done = subprocess.run([sys.executable, ROOT / "main.py"], env=env, capture_output=True)
    assert done.returncode == 2
    assert b"no screen" in done.stderr
    assert b"forecast" in done.stderr


@pytest.mark.parametrize("page", ["cp1251", "cp936"])
def test_redirected_output_is_utf8_in_any_code_page(page, monkeypatch):
    monkeypatch.setattr(sys, "stderr", piped := io.TextIOWrapper(io.BytesIO(), page))
    assert run_command(["read", "приём 招生.csv", "--out", "out.csv"]) == 2
    assert "приём 招生.csv".encode() in piped.buffer.getvalue()


@pytest.mark.parametrize(
    ("arguments", "opened"),
    [
        (["--language", "ru"], ("", "ru")),
        (["a.xlsx", "--language=zh"], ("a.xlsx", "zh")),
        (["a.xlsx"], ("a.xlsx", "")),
        (["--language", "xx"], 2),
        (["--language"], 2),
    ],
)
def test_the_window_takes_a_language(arguments, opened, monkeypatch):
    monkeypatch.setattr("ui.app.open_window", lambda *given: given)
    monkeypatch.setattr(sys, "argv", ["intake-planner", *arguments])
    assert main() == opened
