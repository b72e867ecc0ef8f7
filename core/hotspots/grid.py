"""A city as a panel: each cell, in each segment of the day, is a stream with a daily count."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.data.arrays import Floats
from core.errors import InputError
from core.text import say

TARGET = "events"
WEEK = 7
# The hours at which the day's segments begin. The night, before the first, is left out.
SEGMENTS = (7, 9, 12, 14, 16, 18, 21)
MOST_SPOTS = 20_000
_SPOT = re.compile(r"segment (\d+), row (\d+), column (\d+)")

# South, west, north and east, in degrees.
Bounds = tuple[float, float, float, float]


@dataclass(frozen=True)
class MapGrid:
    """The cells of a map. Row 0 is in the south and column 0 in the west."""

    bounds: Bounds
    rows: int
    columns: int
    segments: tuple[int, ...] = SEGMENTS

    def __post_init__(self) -> None:
        south, west, north, east = self.bounds
        if not (-90 <= south < north <= 90 and -180 <= west < east <= 180):
            raise InputError(
                say(
                    "The bounds are south, west, north and east, in degrees: south must be "
                    "less than north, and west less than east."
                )
            )
        hours = self.segments
        if not hours or list(hours) != sorted(set(hours) & set(range(24))):
            raise InputError(say("Segments begin at whole hours from 0 to 23, in rising order."))
        if min(self.shape) < 1 or np.prod(self.shape) > MOST_SPOTS:
            raise InputError(
                say(
                    "Rows times columns times segments must be from 1 to {most_spots:,}. "
                    "Choose a coarser grid.",
                    most_spots=MOST_SPOTS,
                )
            )

    @property
    def shape(self) -> tuple[int, int, int]:
        return len(self.segments), self.rows, self.columns

    @property
    def streams(self) -> tuple[str, ...]:
        spots = itertools.product(*(range(1, size + 1) for size in self.shape))
        return tuple("segment {}, row {}, column {}".format(*spot) for spot in spots)

    @property
    def ends(self) -> tuple[int, ...]:
        """The hour at which each segment is over."""
        return *self.segments[1:], 24

    def hours(self, segment: int) -> str:
        return f"{self.segments[segment]}:00–{self.ends[segment] - 1}:59"

    def latitude(self, row: float) -> float:
        """Of a cell's centre. Its edges lie half a row away."""
        south, _, north, _ = self.bounds
        return round(south + (row + 0.5) * (north - south) / self.rows, 7)

    def longitude(self, column: float) -> float:
        _, west, _, east = self.bounds
        return round(west + (column + 0.5) * (east - west) / self.columns, 7)


def shape_of(streams: Sequence[str]) -> tuple[int, ...] | None:
    """Segments, rows and columns, if these are all the streams of a grid."""
    last = _SPOT.fullmatch(streams[-1]) if streams else None
    shape = tuple(map(int, last.groups())) if last else ()
    return shape if shape and np.prod(shape) == len(streams) else None


def as_maps(values: Floats, shape: Sequence[int]) -> Floats:
    """From streams by days to days by segments by rows by columns."""
    return values.T.reshape(-1, *shape)
