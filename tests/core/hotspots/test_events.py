from datetime import timedelta

import numpy as np
import openpyxl
import pytest

from core.errors import InputError
from core.hotspots.event_grid import bounds_around, count_events
from core.hotspots.events import read_events
from core.hotspots.grid import TARGET, MapGrid
from tests.cities import BOUNDS, MONDAY, city, event_rows, steady_crowds, write_events

COUNTS = steady_crowds(14, (2, 2, 3))
ROWS, (PANEL, GRID) = event_rows(COUNTS), city(COUNTS)


def counted(path, grid=GRID):
    panel, notes = count_events(read_events(path), grid)
    return panel.variable(TARGET).values, notes


def german(path):
    rows = [
        [f"{t:%d.%m.%Y}", f"{t:%H:%M}", *(str(x).replace(".", ",") for x in rest)]
        for t, *rest in ROWS
    ]
    head = ["Datum", "Uhrzeit", "Breitengrad", "Längengrad", "Anzahl"]
    return write_events(path, [[], head, *rows, [], ["Quelle: wir"]], ["Besucher"], delimiter=";")


def american(path):
    rows = [[7, f"{t:%m/%d/%Y %I:%M %p}", lon, lat, n] for t, lat, lon, n in ROWS]
    head = ["Ticket number", "Date/Time", "PICKUP_LONGITUDE", "PICKUP_LATITUDE", "Count"]
    return write_events(path, rows, head)


def workbook(path):
    book = openpyxl.Workbook()
    book.active.append(["Date", "Time", "Lat", "Lng", "People"])
    for t, *rest in ROWS:
        book.active.append([t.date(), t.time(), *rest])
    book.save(path)
    return path


def one_by_one(path):
    return write_events(path, [r[:3] for r in ROWS for _ in range(r[3])], ("time", "lat", "lon"))


@pytest.mark.parametrize("write", [german, american, workbook, one_by_one])
def test_events_count_alike_however_they_were_saved(tmp_path, write):
    values, notes = counted(write(tmp_path / "events"))
    assert np.array_equal(values, PANEL.variable(TARGET).values)
    assert not notes


def test_what_is_left_out_is_told_and_a_stray_point_does_not_stretch_the_map(tmp_path):
    extra = [[MONDAY, 50.01, 10.01, 3], [MONDAY, 0, 0, 5], [MONDAY, "", "n/a", 1]]
    path = write_events(tmp_path / "e.csv", ROWS + extra)
    values, notes = counted(path)
    assert values.sum() == COUNTS.sum()
    assert [str(note).split()[2] for note in notes] == ["5", "3", "1"]
    assert bounds_around(read_events(path)) == pytest.approx(BOUNDS, abs=0.04)


def test_a_list_saved_at_noon_says_nothing_of_the_afternoon(tmp_path):
    values, _ = counted(write_events(tmp_path / "e.csv", ROWS[:-6]))
    assert np.isfinite(values[:6, -1]).all() and np.isnan(values[6:, -1]).all()


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (["soon", 50, 10, 1], "A170: “soon” cannot be read. It is not a date"),
        (["01/03/2026 10:00", 50, 10, 1], "day or the month first"),
        ([MONDAY, 500, 10, 1], "B170: “500” cannot be read. It is not in degrees"),
        ([MONDAY, 50, 10, -2], "not a whole number"),
        ([MONDAY + timedelta(days=3650), 50, 10, 1], "from 2036-02-28 on"),
    ],
)
def test_a_bad_row_is_refused_with_its_cause(tmp_path, row, cause):
    with pytest.raises(InputError, match=cause):
        read_events(write_events(tmp_path / "e.csv", [*ROWS, row]))


@pytest.mark.parametrize(
    "grid", [((51, 10, 50, 11), 2, 2), (BOUNDS, 0, 2), (BOUNDS, 200, 200), (BOUNDS, 2, 2, (9, 7))]
)
def test_an_impossible_grid_is_refused(grid):
    with pytest.raises(InputError):
        MapGrid(*grid)
