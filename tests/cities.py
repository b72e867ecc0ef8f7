"""Small cities for tests. Counts are days by segments by rows by columns."""

import csv
from datetime import datetime, timedelta

import numpy as np

from core.data.panel import Panel, Variable
from core.data.periods import Calendar
from core.hotspots.grid import TARGET, MapGrid

BOUNDS = (50.0, 10.0, 50.1, 10.2)
MONDAY = datetime(2026, 3, 2)


def steady_crowds(days, shape=(1, 2, 2)):
    random = np.random.default_rng(0)
    return random.poisson(random.uniform(100, 300, shape), (days, *shape)).astype(float)


def city(counts, start=0):
    grid = MapGrid(BOUNDS, *counts.shape[2:], (7, 14, 19)[: counts.shape[1]])
    values = counts.reshape(len(counts), -1).T
    streams, variables, listed = grid.streams, (Variable(TARGET, values),), np.isfinite(values)
    return Panel(streams, ("",) * len(streams), Calendar("day"), start, variables, listed), grid


def event_rows(counts):
    """Each in the last hour of its segment."""
    grid = city(counts)[1]
    return [
        [
            MONDAY + timedelta(days=day, hours=grid.ends[segment] - 0.5),
            grid.latitude(row),
            grid.longitude(column),
            int(count),
        ]
        for (day, segment, row, column), count in np.ndenumerate(counts)
    ]


def write_events(path, rows, header=("time", "lat", "lon", "count"), **dialect):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, **dialect).writerows([header, *rows])
    return path
