"""Which streams of the season's table are which streams of the yearly one."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.data.arrays import Floats, Ints
from core.data.streams import PARTING, Label
from core.importing.parsing.words import fold

Members = frozenset[str]


@dataclass(frozen=True, eq=False)
class Link:
    """The groups of streams that both tables can tell apart."""

    count: int
    # The group of each of the season's streams, and of each of the other table's, or -1.
    own: Ints
    other: Ints

    def to_season(self, values: Floats, sizes: Floats) -> Floats:
        """The other table's figures, added up, or shared out by the season's streams' `sizes`."""
        return _shared(summed(values, self.other, self.count), self.own, sizes)

    def from_season(self, values: Floats, sizes: Floats) -> Floats:
        """The reverse of `to_season`. Each column of the values may have its own sizes."""
        return _shared(summed(values, self.own, self.count), self.other, sizes)


def link(streams: Sequence[str], labels: Sequence[Label], others: Sequence[str]) -> Link:
    """Which of the other table's streams each stream belongs to.

    "Law / evening" is a part of "Law", and everything is a part of a lone, nameless stream.
    """
    theirs = list(map(_members, others))
    known = frozenset().union(*theirs)
    parts = ({fold(member) for member in one.members} for one in labels if one.kind != "programme")
    lacking = frozenset().union(*(members for members in parts if not members & known))
    keys = [_members(stream) - lacking if known else known for stream in streams]
    groups = {key: at for at, key in enumerate(dict.fromkeys(keys))}
    own = np.array([groups[key] for key in keys], np.int64)
    return Link(len(groups), own, _within(theirs, list(groups)))


def summed(values: Floats, into: Ints, count: int) -> Floats:
    """The rows added up by group. NaN where none of a group's has a figure."""
    sums, known = (np.zeros((count + 1, *values.shape[1:])) for _ in range(2))
    np.add.at(sums, into, np.nan_to_num(values))
    np.add.at(known, into, np.isfinite(values))
    return np.where(known > 0, sums, np.nan)[:-1]


def _shared(sums: Floats, groups: Ints, sizes: Floats) -> Floats:
    # Streams of no size share alike.
    sizes = np.nan_to_num(sizes).clip(0) + 1e-12
    shares = (sizes / summed(sizes, groups, len(sums))[groups]).T
    return (sums[groups].T * np.where(groups < 0, np.nan, shares)).T


def _within(parts: Sequence[Members], wholes: Sequence[Members]) -> Ints:
    """For each of `parts`, the one of `wholes` that it is, or is a part of; or -1."""
    holding = defaultdict[str, int](int)
    for member in (member for key in wholes for member in key):
        holding[member] += 1
    # Each is looked up by its rarest member, which keeps this quick where all share a breakdown.
    by_member = defaultdict[str, list[int]](list)
    for row, key in enumerate(wholes):
        by_member[min(key, key=holding.__getitem__, default="")].append(row)
    found = []
    for own in parts:
        rows = (row for member in ("", *own) for row in by_member[member] if wholes[row] <= own)
        found.append(max(rows, key=lambda row: len(wholes[row]), default=-1))
    return np.array(found, np.int64)


def _members(name: str) -> Members:
    return frozenset(filter(None, map(fold, name.split(PARTING))))
