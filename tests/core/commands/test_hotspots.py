import json

import numpy as np
import openpyxl
import pytest

from core.commands.parser import run_command
from tests.cities import BOUNDS, event_rows, steady_crowds, write_events
from tests.tables import read_csv

COUNTS = steady_crowds(28, (2, 2, 3))


def hotspots(tmp_path, out, *options, days=28):
    events = write_events(tmp_path / "events.csv", event_rows(COUNTS[:days]))
    grid = ["--bounds", *BOUNDS, "--grid", 2, 3, "--segments", 7, 14]
    return run_command(
        list(map(str, ["hotspots", events, *grid, *options, "--out", tmp_path / out]))
    )


@pytest.mark.parametrize("preset", ["default", "published"])
def test_it_writes_every_cell_and_segment_of_the_next_seven_days(tmp_path, preset):
    settings = [f"preset={preset}", "cells=16", "members=1", "epochs=30", "rate=0.01"]
    assert hotspots(tmp_path, "out.csv", *(word for s in settings for word in ("--set", s))) == 0
    rows = read_csv(tmp_path / "out.csv")
    assert list(rows[0].items())[:4] == [
        ("date", "2026-03-30"),
        ("hour", "7"),
        ("lat", "50.025"),
        ("lon", "10.0333333"),
    ]
    assert (rows[-1]["date"], rows[-1]["hour"]) == ("2026-04-05", "14")
    forecast = np.reshape([float(row["forecast"]) for row in rows], (7, 2, 2, 3))
    assert np.allclose(forecast, COUNTS.mean(axis=0), rtol=0.25)


def test_the_workbook_and_the_geojson_hold_the_same_week(tmp_path):
    for out in ("out.xlsx", "out.geojson"):
        assert hotspots(tmp_path, out, "--model", "last-season") == 0
    week = COUNTS[-7:].sum(axis=(0, 1))
    cells = json.loads((tmp_path / "out.geojson").read_text(encoding="utf-8"))["features"]
    assert [cell["properties"]["week"] for cell in cells] == week.ravel().tolist()
    assert cells[0]["geometry"]["coordinates"][0][0] == [10.0, 50.0]
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    assert book["Top places"]["C5"].value == week.max()
    assert [row[1:] for row in list(book["Map"].values)[4:]] == list(map(tuple, week[::-1]))


def test_too_few_weeks_get_one_clear_line(tmp_path, capsys):
    assert hotspots(tmp_path, "out.csv", days=12) == 2
    assert "It needs 3 weeks of events" in capsys.readouterr().err
