"""Events, counted on a grid for each segment of each day."""

from __future__ import annotations

import math

import numpy as np

from core.data.arrays import Floats
from core.data.panel import Panel, Variable
from core.data.periods import Calendar
from core.errors import InputError
from core.hotspots.events import Events
from core.hotspots.grid import SEGMENTS, TARGET, Bounds, MapGrid
from core.text import Message, say, say_count

# Older days say little about next week.
DAYS_KEPT = 26 * 7
_CELLS_ALONG = 15
_FEWEST_DAYS = 7


def bounds_around(events: Events) -> Bounds:
    (south, north), (west, east) = _extent(events.latitudes, 90), _extent(events.longitudes, 180)
    return south, west, north, east


def square_cells(bounds: Bounds, segments: tuple[int, ...] = SEGMENTS) -> MapGrid:
    south, west, north, east = MapGrid(bounds, 1, 1).bounds
    sides = north - south, (east - west) * math.cos(math.radians((north + south) / 2))
    rows, columns = (max(round(_CELLS_ALONG * side / max(sides)), 1) for side in sides)
    return MapGrid(bounds, rows, columns, segments)


def count_events(events: Events, grid: MapGrid) -> tuple[Panel, list[Message]]:
    """The panel, and a sentence for each kind of event that it leaves out."""
    south, west, north, east = grid.bounds
    days, hours = np.divmod(events.hours, 24)
    first = max(int(days.min()), int(days.max()) + 1 - DAYS_KEPT)
    shares = (
        (events.latitudes - south) / (north - south),
        (events.longitudes - west) / (east - west),
    )
    outside = (np.minimum(*shares) < 0) | (np.maximum(*shares) > 1)
    segments = np.searchsorted(grid.segments, hours, side="right") - 1
    left_out = {
        say("outside the bounds"): outside,
        say("before {hour}:00", hour=grid.segments[0]): ~outside & (segments < 0),
        say("more than {weeks} weeks ago", weeks=DAYS_KEPT // 7): ~outside
        & (segments >= 0)
        & (days < first),
    }
    kept = ~np.any(list(left_out.values()), axis=0)
    if not kept.any():
        why = max(left_out, key=lambda why: left_out[why].sum())
        raise InputError(
            say("No event is left to count: they lie {why}. Change the grid or segments.", why=why)
        )
    rows, columns = (
        np.minimum((share[kept] * size).astype(int), size - 1)
        for share, size in zip(shares, grid.shape[1:], strict=True)
    )
    counts = np.zeros((*grid.shape, int(days.max()) + 1 - first))
    np.add.at(counts, (segments[kept], rows, columns, days[kept] - first), events.counts[kept])
    # A list that was saved at noon says nothing about that afternoon.
    counts[np.array(grid.ends) > events.hours.max() % 24 + 1, ..., -1] = np.nan
    values, streams = counts.reshape(-1, counts.shape[-1]), grid.streams
    if values.shape[1] <= _FEWEST_DAYS:
        raise InputError(
            say("The events must span more than {fewest_days} days.", fewest_days=_FEWEST_DAYS)
        )
    notes = [
        say(
            "Left out {lost:,.0f} of {total:,.0f} events, {why}.",
            lost=lost,
            total=events.counts.sum(),
            why=why,
        )
        for why, rows_lost in left_out.items()
        if (lost := events.counts[rows_lost].sum())
    ]
    if events.incomplete:
        notes.append(
            say_count(
                "Left out {count:,} row with no time, place or count.",
                "Left out {count:,} rows with no time, place or count.",
                events.incomplete,
            )
        )
    variables, listed = (Variable(TARGET, values),), np.ones(values.shape, dtype=bool)
    return Panel(streams, ("",) * len(streams), Calendar("day"), first, variables, listed), notes


def _extent(degrees: Floats, most: int) -> tuple[float, float]:
    """Far-off points, such as 0, 0 from a phone with no fix, must not stretch the map."""
    low, high = np.quantile(degrees, (0.02, 0.98), method="nearest")
    near = degrees[np.abs(degrees - (low + high) / 2) <= high - low]
    margin = max(np.ptp(near) / 100, 1e-4)
    ends = np.clip(np.round((near.min() - margin, near.max() + margin), 5), -most, most)
    return float(ends[0]), float(ends[1])
