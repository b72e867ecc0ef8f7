"""A role for each row of a table, so that each student is counted once."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import get_args

import numpy as np

from core.data.arrays import Bools
from core.importing.layout.labels import combined
from core.importing.panel.outlines import with_headings
from core.importing.panel.reconciling import reconciled
from core.importing.panel.records import PART_ROLES, Dimension, Records
from core.importing.panel.series import RowSeries, series_of
from core.importing.panel.sums import Sum, equal_runs, look_alikes, tree
from core.importing.parsing import words
from core.importing.parsing.breakdowns import kind_of
from core.importing.parsing.measures import is_rate_or_price
from core.project.sources import RowRole

# A table repeats its students in no more blocks than this.
_MOST_VIEWS = 20
_ROLE = f"U{max(map(len, get_args(RowRole)))}"


@dataclass(frozen=True, eq=False)
class RowTree:
    """A table's rows, each with its `RowRole`."""

    series: RowSeries
    roles: np.ndarray
    sums: Sequence[Sum] = ()

    @property
    def counted(self) -> Records:
        """The records of the counted rows, under the names that the totals above them give."""
        series, rest = self.series, self.roles == "rest"
        kept = (self.roles == "counted") | rest
        sums = [one for one in self.sums if not kept[one.row]]
        dimensions = with_headings(series, kept, sums, rest)
        spread = tuple(one.take(series.of_record) for one in dimensions)
        records, own = replace(series.records, dimensions=spread), rest[series.of_record]
        if rest.any():
            alike = combined(records.variables.codes, records.periods.codes)
            others = np.nan_to_num(records.numbers) * (kept & ~rest)[series.of_record]
            left = (records.numbers - np.bincount(alike, others)[alike]).clip(0).round(6)
            adds = np.isfinite(left) & ~records.variables.where(is_rate_or_price)
            cells = records.cells.copy()
            cells[own], cells[own & adds] = None, left[own & adds].tolist()
            records = replace(records, cells=cells)
        return records.take(kept[series.of_record])


def rows_of(records: Records) -> RowTree:
    """As the arithmetic proposes them, except where the user has said what a row is."""
    series = series_of(records if records.dimensions else records.take(~records.stated))
    roles = np.full(len(series), "counted", _ROLE)
    chosen = {one.key: one.role for origin in records.origins for one in origin.source.rows}
    sums: list[Sum] = []
    if len(series) > 1 and not series.stated.all():
        sums = _propose(series, roles)
        roles = reconciled(series, roles, sums, chosen)
    for row, key in enumerate(series.keys if chosen else ()):
        roles[row] = chosen.get(key, roles[row])
    return RowTree(series, roles, sums)


def _propose(series: RowSeries, roles: np.ndarray) -> list[Sum]:
    """Fills in the roles, from the tree of the rows and then that of each label's members."""

    def among_rows() -> list[Sum]:
        lines, loose = np.flatnonzero(roles == "counted"), len(series.parts) == 1
        search = partial(tree, series.figures, lines, series.stated, series.hinted, loose)
        found = search()
        alike = look_alikes(series.figures, lines, series.key(series.parts), found)
        return search(alike) if alike else found

    roles[_worked_out(series)] = "unused"
    sums = among_rows()
    if (orphans := _orphans(series, sums) & (roles == "counted")).any():
        roles[orphans] = "part"
        sums = among_rows()
    roles[[row for one in sums for row in one.again]] = "part"
    roles[[one.row for one in sums]] = "total"
    roles[series.stated & (roles == "counted")] = "total"
    for dimension in series.dimensions:
        if dimension.role != "code":
            totals, again = _among_members(series, dimension, roles == "counted")
            roles[again], roles[totals] = "part", "total"
    return sums


def _among_members(series: RowSeries, dimension: Dimension, kept: Bools) -> tuple[Bools, Bools]:
    """The rows of the members that add up other members, and of those that repeat them."""
    codes, names = dimension.labels.codes, dimension.labels.members
    others = [d for d in series.dimensions if d is not dimension]
    groups = series.key([d for d in others if d.role in (*PART_ROLES, "faculty")])
    # A row with no member is a total only where others of its group have one.
    kept = kept & ((codes > 0) | np.isin(groups, groups[kept & (codes > 0)]))
    members = np.array(list(dict.fromkeys(codes[kept].tolist())), np.int64)
    if len(members) < 2:
        return kept & False, kept & False
    figures = series.summed(codes, kept)
    hinted = np.array([not name or words.WHOLE.begin(name) for name in names])
    found = tree(figures, members, hinted & False, hinted, True) if others else []
    totals = kept & np.isin(codes, [one.row for one in found])
    left = [m for m in members.tolist() if all(one.row != m for one in found)]
    if not 1 < len(left) <= _MOST_VIEWS:
        return totals, kept & False
    # Equal figures alone may be equal quotas, so the blocks must also differ in their labels:
    # Men and Women in one, Full-time and Part-time in the next.
    blocks = equal_runs(figures, left) if dimension.role in PART_ROLES else []
    if len({kind_of("", (names[member] for member in block)) for block in blocks}) < 2:
        beside = series.key([part for part in series.parts if part is not dimension])
        rows = {member: set(beside[kept & (codes == member)].tolist()) for member in left}
        blocks = [
            [one]
            for one in left
            for other in left
            if 2 * len(rows[one] & rows[other]) < len(rows[one] | rows[other])
            and figures.is_sum(figures.values[one], figures.added[other], 9, len(left), False)
        ]
    finest = max(blocks, key=lambda block: np.isin(codes[kept], block).sum(), default=left)
    return totals, kept & ~totals & ~np.isin(codes, finest)


def _worked_out(series: RowSeries) -> Bools:
    """Rows such as "Change on last year", a rate among whole counts, or a closing Capacity."""
    values = series.figures.values
    broken = (values % 1 > 0).sum(axis=1) > np.isfinite(values).sum(axis=1) / 2
    found = np.zeros(len(series), dtype=bool)
    for part in series.parts:
        found |= part.labels.where(words.is_derived)
        found |= part.labels.where(is_rate_or_price) & broken & (broken.mean() <= 0.5)
    if len(series.parts) == 1 and len(series) > 2:
        last = series.parts[0].labels[len(series) - 1]
        # CAP is a French diploma.
        found[-1] |= words.PLANNED.are(last) or (words.PLACES.are(last) and last != "CAP")
    return found & (not found.all())


def _orphans(series: RowSeries, sums: Sequence[Sum]) -> Bools:
    """Rows such as "of which women", unless they and their fellows make up the row above."""
    marks = [part.labels.where(words.PART.begin) for part in series.parts]
    marked = np.any([series.records.partial[series.first], *marks], axis=0)
    for one in sums:
        if one.parts and min(one.parts) > one.row:
            own = [one.row + 1, *(row for row in one.parts if marked[one.row + 1])]
            marked[own] = False
    # Straight under a total that closes no rows above, they are the programmes themselves, unless
    # they come under others too.
    heading = series.stated.copy()
    heading[[one.row for one in sums if one.parts and max(one.parts) < one.row]] = False
    orphans, names = marked & ~np.roll(heading, 1), series.key(series.parts)
    return marked & np.isin(names, names[orphans])
