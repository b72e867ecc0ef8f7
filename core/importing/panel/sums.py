"""The tree of totals among any lines of figures: a table's rows, a label's members, or columns.

It is found by arithmetic, at every depth. A word such as "Total" only lowers the proof needed.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.data.arrays import Bools, Floats, Ints

# Evidence is counted in decimal digits: 3 is one chance in a thousand. A hint needs less.
_SURE = 3.0
_HINTED = 2.3
# A typed total is often out of date in a year or two, and a rounded one is a little off in all.
_EXACT_SHARE, _NEAR_SHARE = 0.7, 0.9
_MOST_EXCUSED = 0.6
_NEAR, _LOOSE = 0.005, 0.03
# Every subset is tried among so few members.
_FEW = 12
# Sums of sums that lie on both sides of their parts need a pass for each level.
_MOST_PASSES = 4


@dataclass(frozen=True)
class Sum:
    """A row that adds up other rows, all by their position."""

    row: int
    parts: tuple[int, ...]
    # Further rows that add up to it once more, by another breakdown.
    again: tuple[int, ...] = ()


@dataclass(frozen=True, eq=False)
class RowFigures:
    # Series by observations. An observation is one variable in one period.
    values: Floats
    # For each observation, its variable's number.
    variables: Ints

    @cached_property
    def added(self) -> Floats:
        return np.nan_to_num(self.values)

    @cached_property
    def _gaps(self) -> Bools:
        known = np.isfinite(self.values)
        return np.asarray((~known[known.any(axis=1)]).any(axis=0))

    @cached_property
    def _rounding(self) -> float:
        distinct = np.unique(self.added)
        step = next((s for s in (100, 10, 5) if len(distinct) > 8 and not (distinct % s).any()), 1)
        return float(step)

    def is_sum(self, total: Floats, added: Floats, parts: int, trials: float, hint: bool) -> bool:
        """Whether the total matches its parts better than chance would.

        `trials` is how many sums were tried, any of which might have matched by chance.
        """
        # Two neighbours with the same quota are common, so one part needs a digit more.
        needed = _HINTED + (parts == 1) if hint else _SURE + math.log10(trials)
        near = np.fmax((_LOOSE if hint else _NEAR) * total, self._rounding * math.sqrt(parts))
        exact = np.full(len(total), 1e-6)
        if self._evidence(total, added, exact, _EXACT_SHARE) >= needed:
            return True
        # Where a line has no figure, a sum that falls short is no miss.
        excused = self._gaps & (added < total)
        if 0 < excused.mean() < _MOST_EXCUSED:
            rest = np.where(excused, np.nan, total)
            if self._evidence(rest, added, exact, _NEAR_SHARE) >= needed + _SURE:
                return True
        return self._evidence(total, added, near, _NEAR_SHARE) >= needed

    def is_exact(self, total: Floats, added: Floats) -> bool:
        """Whether it is the sum beyond doubt, and to the last student in most periods."""
        return self._evidence(total, added, np.full(len(total), 1e-6), 0.6) > _SURE

    def _evidence(self, total: Floats, added: Floats, slack: Floats, share: float) -> float:
        known = np.isfinite(total) & ((total > 0) | (added > 0))
        close = known & (np.abs(total - added) <= slack)
        tried, hits = np.bincount(self.variables, known), np.bincount(self.variables, close)
        # A factor such as the fee does not add up, and must not hide the counts that do.
        adds = (hits >= share * tried) & (hits > 0)
        chosen = close & adds[self.variables]
        if not chosen.any():
            return 0
        # A quota that repeats each year is one coincidence, and a steady series a small one.
        values = total[chosen]
        # Round figures, as quotas are, meet by chance more often.
        step = next((s for s in (10, 5) if len(values) > 2 and not (values % s).any()), 1)
        width = max(2 * float(slack[chosen].mean()) + 1, step)
        spread = 2.5 * float(np.diff(values).std()) if len(values) > 2 else values.min() / 4
        later = (len(np.unique(values)) - 1) * math.log10(max(spread / width, 1))
        misses = math.comb(int(tried[adds].sum()), int((tried - hits)[adds].sum()))
        return math.log10(max(values.max() / width, 1)) + later - math.log10(misses)


def tree(
    figures: RowFigures,
    lines: Ints,
    stated: Bools,
    hinted: Bools,
    loose: bool,
    known: Sequence[Sum] = (),
) -> list[Sum]:
    """Every sum among these lines, with the lowest lines under it as its parts.

    The parts of a sum stand next to it, or if the lines are `loose`, anywhere.
    """
    found = list(known)

    def left() -> Ints:
        return lines[~np.isin(lines, [line for one in found for line in (one.row, *one.again)])]

    for _ in range(_MOST_PASSES):
        before = len(found)
        for step in (1, -1):
            found += _runs(figures, left()[::step], stated, hinted)
            if any(not stated[s.row] and (s.row - s.parts[0]) * step > 0 for s in found):
                found += _only_children(figures, left()[~stated[left()]][::step])
        found += _scattered(figures, left(), stated, stated | hinted) if loose else ()
        if all(stated[one.row] for one in found[before:]):
            break
    totals = {one.row for one in found}
    return [replace(one, parts=tuple(p for p in one.parts if p not in totals)) for one in found]


def look_alikes(figures: RowFigures, lines: Ints, names: Ints, sums: Sequence[Sum]) -> list[Sum]:
    """Exact sums of neighbours that have the same names as the parts of one of these `sums`.

    A small, steady programme has too few digits to prove a sum by itself.
    """
    shapes = defaultdict[tuple[int, int], set[tuple[tuple[int, int], ...]]](set)
    for one in sums:
        shape = tuple((part - one.row, int(names[part])) for part in sorted(one.parts))
        if len(shape) > 1 and max(abs(step) for step, _ in shape) == len(shape):
            shapes[min(shape, key=lambda part: abs(part[0]))].add(shape)
    name_of = dict(zip(lines.tolist(), names[lines].tolist(), strict=True))
    found = []
    for row in sorted(set(name_of) - {one.row for one in sums}) if shapes else ():
        for shape in (s for at in (1, -1) for s in shapes[at, name_of.get(row + at, -1)]):
            parts, total = [row + step for step, _ in shape], figures.added[row]
            named = all(name_of.get(row + step) == name for step, name in shape)
            if named and total.any() and np.allclose(total, figures.added[parts].sum(axis=0)):
                found.append(Sum(row, tuple(parts)))
                break
    return found


def _only_children(figures: RowFigures, rows: Ints) -> Iterator[Sum]:
    """In an outline, a faculty with one programme repeats that programme's figures."""
    values, taken = figures.added, -1
    same = (values[rows[1:]] == values[rows[:-1]]).all(axis=1) & (np.abs(np.diff(rows)) == 1)
    for part, row in zip(rows[:-1][same].tolist(), rows[1:][same].tolist(), strict=True):
        if part != taken and figures.is_sum(values[row], values[part], 1, 1, True):
            taken = row
            yield Sum(row, (part,))


def _runs(figures: RowFigures, order: Ints, stated: Bools, hinted: Bools) -> Iterator[Sum]:
    """Rows that add up the rows just before them in this order, as an outline's do.

    A sum then stands for its parts, so sums of sums are found in the same pass.
    """
    stack: list[tuple[int, ...]] = []
    running = np.zeros((len(order) + 1, figures.values.shape[1]))
    for row in order.tolist():
        total, hint = figures.values[row], bool(stated[row] or hinted[row])
        groups: list[tuple[int, ...]] = []
        top = len(stack)
        while (start := _start(figures, total, running[: top + 1], len(order), hint)) is not None:
            # One part is no sum, unless the sheet marks it as one. One equal figure is chance.
            marked = hint and (stated[row] or len(np.unique(total[total > 0])) > 1)
            if top - start == 1 and not (marked or groups):
                break
            groups.append(tuple(part for item in stack[start:top] for part in item))
            top, hint = start, False
        if groups:
            parts = max(groups, key=len)
            yield Sum(row, parts, tuple(r for group in groups if group is not parts for r in group))
            stack[top:] = [parts]
        elif stated[row]:
            continue
        else:
            stack.append((row,))
        running[len(stack)] = running[len(stack) - 1] + figures.added[row]


def _start(
    figures: RowFigures, total: Floats, running: Floats, trials: int, hint: bool
) -> int | None:
    """Where the run begins that ends the running sums and adds up to the total."""
    top, filled = len(running) - 1, np.flatnonzero(total > 0)
    if not top or not len(filled):
        return None
    starts = set()
    for column in {filled[0], filled[len(filled) // 2], filled[-1]}:
        wanted = running[top, column] - total[column]
        at = int(running[:, column].searchsorted(wanted + 1e-6))
        # Among rows that are empty here, the shortest run and the longest.
        longest = int(running[:, column].searchsorted(running[max(at - 1, 0), column]))
        slack = _LOOSE * total[column] + 10
        starts |= {
            start
            for start in (at, at - 1, longest)
            if 0 <= start < top and abs(running[start, column] - wanted) <= slack
        }
    misses = {s: float(np.nansum(np.abs(running[top] - running[s] - total))) for s in starts}
    for start in sorted(starts, key=lambda start: (misses[start], -start))[:2]:
        added = running[top] - running[start]
        near = np.mean(np.abs(added - total)[filled] <= _LOOSE * total[filled] + 10) > 0.15
        if near and figures.is_sum(total, added, top - start, trials, hint):
            return start
    return None


def equal_runs(figures: RowFigures, rows: list[int]) -> list[list[int]]:
    """The rows cut into runs of two or more that have the same sum. Mostly that is one run."""
    for size in range(2, len(rows) - 1):
        total, blocks, run = figures.added[rows[:size]].sum(axis=0), [rows[:size]], []
        for row in rows[size:]:
            run.append(row)
            if len(run) > 1 and figures.is_exact(total, figures.added[run].sum(axis=0)):
                blocks, run = [*blocks, run], []
        if not run:
            return blocks
    return [rows]


def _scattered(figures: RowFigures, rows: Ints, stated: Bools, hinted: Bools) -> Iterator[Sum]:
    """Sums whose parts lie anywhere: all the smaller lines, all but one, or among a few, any."""
    rows = rows[np.argsort(-figures.added[rows].sum(axis=1), kind="stable")]
    for position, row in enumerate(rows[: _FEW - 2 if len(rows) <= _FEW else 1].tolist()):
        others, total = rows[position + 1 :], figures.values[row]
        others = others[~stated[others]]
        if len(others) < 2:
            return
        added = figures.added[others]
        if figures.is_sum(total, added.sum(axis=0), len(others), 1, hinted[row]):
            yield Sum(row, tuple(others.tolist()))
            continue
        few = len(others) < _FEW
        choices = (
            np.arange(1 << len(others))[:, None] >> np.arange(len(others)) & 1 if few else None
        )
        sums = added.sum(axis=0) - added if choices is None else choices @ added
        best = int((np.abs(sums - total) < 1e-6).sum(axis=1).argmax())
        parts = np.delete(others, best) if choices is None else others[choices[best] > 0]
        if len(parts) > 1 and figures.is_sum(total, sums[best], 0, 10 * len(sums), False):
            yield Sum(row, tuple(parts.tolist()))
