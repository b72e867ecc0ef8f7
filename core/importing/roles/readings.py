"""A trial reading of some tables, by which they are compared with others."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.data.periods import Calendar
from core.errors import InputError
from core.importing.layout.drafts import UNNAMED, Draft
from core.importing.layout.drawing import frame_around
from core.importing.layout.labels import Labels, combined, firsts
from core.importing.panel.assembly import assemble, periods_in, timeline_of
from core.importing.panel.records import Origin, Records
from core.importing.panel.tables import read_tables
from core.importing.parsing.calendars import Timeline
from core.importing.parsing.words import fold
from core.project.sources import Source

# Two sums of the same students differ by no more than rounding and a few withheld figures.
_SAME_STUDENTS = 0.02
_FEW_MEMBERS = 12

# By variable and period.
Sums = Mapping[str, Mapping[int, float]]


@dataclass(frozen=True, eq=False)
class Trial:
    source: Source
    drafts: Sequence[Draft]

    @cached_property
    def _read(self) -> tuple[Records, Timeline] | None:
        origins = [
            Origin(self.source, d.sheet, d.table.but(name=d.table.name or UNNAMED))
            for d in self.drafts
        ]
        try:
            records = read_tables(origins).records
            return (records, timeline_of(records)) if len(records) else None
        except InputError:
            return None

    @property
    def records(self) -> Records | None:
        """The records of this reading. None where a fault stands in the way."""
        return self._read[0] if self._read else None

    @property
    def calendar(self) -> Calendar | None:
        return self._read[1].calendar if self._read else None

    @cached_property
    def is_sound(self) -> bool:
        try:
            return self.records is not None and bool(assemble(self.records))
        except InputError:
            return False

    @cached_property
    def variables(self) -> list[str]:
        if self.records is not None:
            return self.records.variables.present
        tables = [draft.table for draft in self.drafts]
        names = (c.name or t.name or UNNAMED for t in tables for c in t.having("value"))
        return list(dict.fromkeys(names))

    @cached_property
    def streams(self) -> frozenset[str]:
        if self.records is None:
            return frozenset().union(*(draft.programmes for draft in self.drafts))
        return frozenset(map(fold, self.records.streams.present))

    @cached_property
    def figures(self) -> dict[tuple[str, str, int], float]:
        """By variable, stream and period."""
        if self._read is None:
            return {}
        records = self._read[0].take(np.isfinite(self._read[0].numbers))
        names = (records.variables.mapped(fold).texts, records.streams.mapped(fold).texts)
        keys = zip(*names, periods_in(self._read[1], records).tolist(), strict=True)
        return dict(zip(keys, records.numbers.tolist(), strict=True))

    @cached_property
    def sums(self) -> Sums:
        return self._sums_by(lambda records: records.variables)

    @cached_property
    def sums_by_member(self) -> Sums:
        """For each member of a label that has only a few, such as majors and minors."""
        labels = self.records.dimensions if self.records is not None else ()
        few = [n for n, one in enumerate(labels) if len(one.labels.members) <= _FEW_MEMBERS]
        return {
            f"{n} {member}": sums
            for n in few
            for member, sums in self._sums_by(lambda r, n=n: r.dimensions[n].labels).items()
        }

    def _sums_by(self, label: Callable[..., Labels]) -> Sums:
        if self._read is None:
            return {}
        records = self._read[0].take(np.isfinite(self._read[0].numbers))
        periods, labels = periods_in(self._read[1], records), label(records)
        groups = combined(labels.codes, periods - periods.min(initial=0))
        sums: dict[str, dict[int, float]] = {}
        for first, total in zip(firsts(groups), np.bincount(groups, records.numbers), strict=True):
            sums.setdefault(fold(labels[first]), {})[int(periods[first])] = total
        return sums

    @cached_property
    def periods(self) -> set[int]:
        return {period for own in self.sums.values() for period in own}

    def share_equal(self, other: Trial) -> float | None:
        """Of the figures that both have, the share that is equal. None if they share none."""
        mine, theirs = self.figures, other.figures
        both = mine.keys() & theirs.keys()
        return sum(mine[key] == theirs[key] for key in both) / len(both) if both else None


def trial_of(origin: Origin) -> Trial:
    table = origin.table.but(role="applicants" if origin.table.having("stage") else "counts")
    return Trial(origin.source, [Draft(origin.sheet, frame_around(table), table, ())])


def same_students(one: Sums, other: Sums, slack: float = _SAME_STUDENTS) -> bool:
    """Whether some variable of each has the same sum in nearly every period."""

    def agree(mine: Mapping[int, float], theirs: Mapping[int, float]) -> bool:
        both = [period for period in mine if period in theirs and theirs[period] > 0]
        near = sum(abs(mine[p] / theirs[p] - 1) <= slack for p in both)
        return near > 0.7 * len(both) and (near > 1 or mine[both[0]] == theirs[both[0]])

    return any(agree(mine, theirs) for mine in one.values() for theirs in other.values())


def overlap(one: frozenset[str], other: frozenset[str]) -> float:
    """The share of the smaller set that is in both. Two empty sets are the same."""
    if not one or not other:
        return float(one == other)
    return len(one & other) / min(len(one), len(other))
