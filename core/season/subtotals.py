"""The rows of the season's table: the total, faculties, programmes and their streams."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from core.data.arrays import Floats, Ints, rows_by
from core.data.streams import PARTING, Label
from core.forecasting.forecast import TOTAL
from core.text import Text

# A breakdown's row adds up one member, such as the evening students, over all programmes.
Level = Literal["total", "faculty", "programme", "stream", "breakdown"]


@dataclass(frozen=True, eq=False)
class Subtotal:
    name: Text
    level: Level
    rows: Ints
    # The place of the subtotal that it stands under.
    parent: int = 0


@dataclass(frozen=True, eq=False)
class SeasonSubtotals:
    """The sums that the Season page shows. The total comes first."""

    all: tuple[Subtotal, ...]

    def __getitem__(self, at: int) -> Subtotal:
        return self.all[at]

    @cached_property
    def streams(self) -> list[int]:
        """For each stream, the place of the subtotal that is it alone."""
        alone = {int(one.rows[0]): at for at, one in enumerate(self.all) if len(one.rows) == 1}
        return [alone[row] for row in self.all[0].rows.tolist()]

    def sums(self, values: Floats) -> Floats:
        """Each one's sum of the streams' figures. NaN where none of its streams has one."""
        rows, starts = self._summed
        known = np.logical_or.reduceat(np.isfinite(values)[rows], starts)
        return np.where(known, np.add.reduceat(np.nan_to_num(values)[rows], starts), np.nan)

    def whole_sums(self, values: Floats) -> Floats:
        """As `sums`, but NaN where any of its streams has no figure."""
        rows, starts = self._summed
        return np.add.reduceat(values[rows], starts)

    def deviations(self, own: Floats, common: Floats) -> Floats:
        """Each one's standard deviation, from its streams' own errors and those that they share."""
        return np.sqrt(self.sums(own**2) + self.sums(common) ** 2)

    @cached_property
    def _summed(self) -> tuple[Ints, Ints]:
        sizes = [len(one.rows) for one in self.all]
        return np.concatenate([one.rows for one in self.all]), np.cumsum([0, *sizes[:-1]])


def subtotals_of(
    streams: Sequence[str], labels: Sequence[Label], faculties: Sequence[str]
) -> SeasonSubtotals:
    found = [Subtotal(TOTAL, "total", np.arange(len(streams)))]
    breakdowns = [one for one in labels if one.part and one.kind not in ("programme", "faculty")]
    programmes = [
        PARTING.join(part for part in stream.split(PARTING) if part not in others) or stream
        for stream, *others in zip(
            streams, faculties, *(b.members for b in breakdowns), strict=True
        )
    ]
    for faculty, in_faculty in rows_by(faculties).items():
        parent = len(found) if faculty and len(in_faculty) < len(streams) else 0
        found += [Subtotal(faculty, "faculty", in_faculty)] if parent else []
        for programme, rows in rows_by(programmes, in_faculty).items():
            at = len(found)
            found += (
                [Subtotal(programme, "programme", rows, parent)]
                if len(streams) > 1 or programme
                else []
            )
            if len(rows) > 1:
                found += [Subtotal(streams[row], "stream", np.array([row]), at) for row in rows]
    for label in breakdowns:
        groups = rows_by(label.members).items()
        found += [Subtotal(n, "breakdown", r) for n, r in groups if n and 1 < len(r) < len(streams)]
    return SeasonSubtotals(tuple(found))
