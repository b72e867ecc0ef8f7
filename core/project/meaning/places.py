"""Each stream's places in each period, from the column of places and those decided for a year."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from core.data.arrays import Bools, Floats, Ints, previous_known
from core.data.panel import Panel
from core.data.scopes import Scopes
from core.project.planning import Places

# Places are for only some streams if those streams' intake has missed them by less than this
# share, and the intake of all the streams has missed them by twice as much.
_MATCHED = 0.25
# Streams that never had places are held by a figure that is at least this share of their intake.
_THEIR_OWN = 0.5

# Some streams, a period's column, and the places that they have together.
_Allotment = tuple[Ints, int, float]


def places_by_stream(
    panel: Panel, target: str, column: str, decided: Sequence[Places], streams: Scopes, horizon: int
) -> Floats | None:
    """Streams by periods, the horizon included. NaN where a stream has none; None if none has.

    Places for several streams are split as their intake was the time before.
    """
    width = len(panel.periods) + horizon
    intake = np.pad(panel.per_stream(target), ((0, 0), (0, horizon)), constant_values=np.nan)
    places = np.full(intake.shape, np.nan)
    listed = list(_listed(panel, column, places)) if column else []
    decided = [
        one
        for one in sorted(decided, key=lambda one: streams.rank(one.programme), reverse=True)
        if one.places is not None and 0 <= one.period - panel.start < width
    ]
    typed = [
        (rows[rows < len(intake)], one.period - panel.start, float(one.places or 0))
        for one in decided
        for rows in [streams.rows(one.programme)]
    ]
    before = previous_known(intake)
    weights = np.nan_to_num(np.where(np.isnan(before), intake, before))
    _share(places, listed, _covered(panel, listed, intake), weights)
    had = np.isfinite(places).any(axis=1)
    covered = had if had.any() else _covered(panel, typed, before)
    # "No funded places for Law" does not close Law to those who pay.
    typed = [
        (rows, at, given)
        for one, (rows, at, given) in zip(decided, typed, strict=True)
        if covered[rows].any()
        or one.programme in streams.position
        or given >= _THEIR_OWN * weights[rows, at].sum()
    ]
    coming = np.full(intake.shape, np.nan)
    _share(coming, typed, covered, weights)
    places = np.where(np.isfinite(coming), coming, places)
    return places if np.isfinite(places).any() else None


def _listed(panel: Panel, column: str, places: Floats) -> Iterator[_Allotment]:
    """Writes the figures that are one stream's own into `places`, and yields the others."""
    variable, values = panel.variable(column), panel.per_stream(column)
    own = np.isfinite(values)
    if len(values) > 1 and (variable.shared or variable.cells is not None):
        cells = np.zeros((*values.shape, 3), np.int64) if variable.shared else variable.cells
        assert cells is not None
        codes = cells @ np.array([1 << 40, 1 << 16, 1])
        for at in np.flatnonzero(own.any(axis=0)).tolist():
            groups = defaultdict[tuple[int, float], list[int]](list)
            for row in np.flatnonzero(own[:, at] & (codes[:, at] >= 0)).tolist():
                groups[codes[row, at], values[row, at]].append(row)
            for (_, value), rows in groups.items():
                if len(rows) > 1:
                    own[rows, at] = False
                    yield np.array(rows), at, value
    places[:, : values.shape[1]] = np.where(own, values.clip(0), np.nan)


def _covered(panel: Panel, allotments: Sequence[_Allotment], intake: Floats) -> Bools:
    """The streams whose intake such places have matched: all, one member's, or all but one's."""

    def miss(streams: Bools) -> float:
        sums = [(np.nansum(intake[rows[streams[rows]], at]), given) for rows, at, given in several]
        return float(
            sum(abs(taken - given) for taken, given in sums) / (sum(g for _, g in sums) or 1)
        )

    several = [
        one for one in allotments if len(one[0]) > 1 and np.isfinite(intake[one[0], one[1]]).any()
    ]
    everyone = np.ones(len(intake), dtype=bool)
    members = [np.equal(label.members, m) for label in panel.breakdowns for m in label.distinct]
    if not several or not members:
        return everyone
    best = min([*members, *(~one for one in members)], key=miss)
    return best if miss(best) < min(_MATCHED, miss(everyone) / 2) else everyone


def _share(
    places: Floats, allotments: Sequence[_Allotment], covered: Bools, weights: Floats
) -> None:
    """Narrower allotments come first. A wider one's streams share what those leave of it."""
    for rows, at, given in allotments:
        rows = rows[covered[rows]] if covered[rows].any() else rows
        left, free = given - np.nansum(places[rows, at]), rows[np.isnan(places[rows, at])]
        shares = weights[free, at] if weights[free, at].any() else np.ones(len(free))
        places[free, at] = np.diff(
            np.round(max(left, 0) * shares.cumsum() / shares.sum()), prepend=0
        )
