"""Which label columns tell a table's streams apart, and which only follow from the others."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.data.arrays import Bools, Ints
from core.data.streams import LabelKind
from core.importing.layout.labels import Labels, combined, count_distinct, firsts
from core.importing.parsing import words
from core.importing.parsing.breakdowns import kind_of

SECTIONS = -1
# On average, in letters. The longest names of programmes stay well under it.
_LONGEST_LABEL = 100


@dataclass(frozen=True, eq=False)
class LabelColumn:
    """A column that may label the rows, or with the index SECTIONS, the headings between them."""

    index: int
    name: str
    labels: Labels
    # Its numbers may just as well be figures.
    doubtful: bool = False

    @cached_property
    def members(self) -> list[str]:
        return self.labels.present

    @cached_property
    def totals(self) -> Bools:
        said = self.labels.where(words.is_total)
        return said & (not said.all())

    @cached_property
    def coded(self) -> bool:
        some = self.members[:200]
        digits = sum(any(map(str.isdigit, m)) and len(m) < 16 and " " not in m for m in some)
        short = all(len(member) < 16 and " " not in member for member in some)
        return 5 * digits > 4 * len(some) or (short and words.CODE.within(self.name))

    @cached_property
    def wordy(self) -> bool:
        """Whether it holds remarks."""
        return sum(map(len, self.members)) > _LONGEST_LABEL * len(self.members)

    @cached_property
    def kind(self) -> LabelKind:
        kind = kind_of(self.name, self.members)
        return "other" if kind == "code" and not self.coded else kind

    @cached_property
    def similarity(self) -> int:
        """How surely it names the programme. A name is better to read than a code."""
        name, some = self.name, self.members[:50]
        if words.fold(name) == "unit":
            return 9
        if self.kind in ("form", "funding", "level", "sex", "origin"):
            return -1
        if self.coded and not words.PROGRAMME.are(name):
            return 4 if words.PROGRAMME.within(name) else int(words.CODE.within(name))
        if words.PROGRAMME.are(name):
            return 5 if words.fold(name) == "degree" else 8
        if words.PROGRAMME.within(name) and not words.QUALIFIER.within(name):
            return 7
        if self.kind != "faculty" and 3 * sum(map(words.SUBJECT.within, some)) > len(some):
            return 6
        return 3 if words.UNIT.end(name) else 2 * words.FACULTY.are(name)


@dataclass(frozen=True, eq=False)
class KeyRows:
    periods: Ints
    candidates: Sequence[LabelColumn]

    def repeats(self, key: Sequence[LabelColumn]) -> int:
        """How many rows say the same as an earlier one, totals aside."""
        rows = self.plain()
        return int(rows.sum()) - count_distinct(self.periods[rows], self.streams(key)[rows])

    def plain(self, but: LabelColumn | None = None) -> Bools:
        """The rows that no label calls a total."""
        totals = [c.totals for c in self.candidates if c is not but]
        return ~np.any([np.zeros(len(self.periods), dtype=bool), *totals], axis=0)

    def streams(self, key: Sequence[LabelColumn]) -> Ints:
        return combined(np.zeros_like(self.periods), *(c.labels.codes for c in key))

    @cached_property
    def period_count(self) -> int:
        return count_distinct(self.periods)

    def lasting(self, key: Sequence[LabelColumn]) -> bool:
        """Whether the streams come again in other periods, as applicants do not."""
        return self.period_count < 2 or count_distinct(self.streams(key)) < 0.7 * len(self.periods)


def find_key(rows: KeyRows, given: Sequence[LabelColumn]) -> list[LabelColumn]:
    """The `given` columns, and the fewest others with which no row repeats another."""
    key = list(given)
    free = [c for c in rows.candidates if c not in key and rows.lasting([c]) and not c.wordy]
    while gains := {c: gain for c in free if (gain := _gain(rows, key, c))}:
        names = {c: gain for c, gain in gains.items() if not c.doubtful and not c.coded}
        pool = names or {c: gain for c, gain in gains.items() if not c.doubtful} or gains
        # Of those that do about as well, the one that breaks the histories least.
        best = [c for c, gain in pool.items() if gain >= 0.95 * max(pool.values())]
        key.append(max(best, key=lambda c: (c.similarity > 2, -len(c.members), c.similarity)))
        free.remove(key[-1])
    for one in sorted(key[len(given) :], key=lambda c: (c.similarity, len(c.members))):
        others = [other for other in key if other is not one]
        key = key if _gain(rows, others, one) or _names_a_code(one, others) else others
    if any(one.doubtful for one in key) and 50 * rows.repeats(key) > len(rows.periods):
        # Small counts part some rows by chance. A real code parts them all.
        return find_key(
            KeyRows(rows.periods, [c for c in rows.candidates if not c.doubtful]), given
        )
    return key


def _names_a_code(one: LabelColumn, others: Sequence[LabelColumn]) -> bool:
    """Where a few programmes share a name, their codes part them, but they go by name."""
    codes = [len(other.members) for other in others if other.coded]
    return not one.coded and any(0.9 * count <= len(one.members) < count for count in codes)


def _gain(rows: KeyRows, key: Sequence[LabelColumn], one: LabelColumn) -> int:
    """The repeats that this column resolves. One stray pair is a slip, and no breakdown."""
    chosen = rows.plain(but=one) | (one.totals & ~np.any([c.totals for c in key], axis=0))
    periods, streams = rows.periods[chosen], rows.streams(key)[chosen]
    before = combined(periods, streams)
    # A subtotal and the grand total under it are no two members.
    after = combined(before, np.where(one.totals, 0, one.labels.codes + 1)[chosen])
    gain = int(after.max(initial=0) - before.max(initial=0))
    if not gain or (one.doubtful and not rows.lasting([*key, one])):
        return 0
    resolved = np.setdiff1d(firsts(after), firsts(before), assume_unique=True)
    known = one.kind not in ("other", "code") or one.similarity > 0
    return gain if known or len(set(periods[resolved])) >= min(2, rows.period_count) else 0
