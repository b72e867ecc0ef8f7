"""A column of labels as numbers, so that a long table is compared and grouped by array."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.data.arrays import Bools, Ints
from core.importing.parsing.words import fold

_LARGEST_KEY = 2**62


@dataclass(frozen=True, eq=False)
class Labels:
    # The first is empty. No two differ only in letter case, spacing or a full stop.
    members: tuple[str, ...]
    # For each row, its position in `members`.
    codes: Ints

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, row: int) -> str:
        return self.members[self.codes[row]]

    @property
    def texts(self) -> list[str]:
        return [self.members[code] for code in self.codes.tolist()]

    @property
    def present(self) -> list[str]:
        """The members that some row has, the empty one aside."""
        used = np.flatnonzero(np.bincount(self.codes))
        return [self.members[code] for code in used.tolist() if code]

    def take(self, rows: Ints | Bools) -> Labels:
        return Labels(self.members, self.codes[rows])

    def where(self, test: Callable[[str], object]) -> Bools:
        """An empty label passes no test."""
        return np.array([bool(member and test(member)) for member in self.members])[self.codes]

    def mapped(self, change: Callable[[str], str]) -> Labels:
        return spelled(list(map(change, self.members)), self.codes)

    def blanked(self, rows: Bools) -> Labels:
        return Labels(self.members, np.where(rows, 0, self.codes))


def spelled(texts: Sequence[str], codes: Ints) -> Labels:
    """Labels with one spelling for each name.

    `codes` are positions in `texts`. Of texts that are one label, the commonest is kept.
    """
    numbers = {"": 0}
    keys = (fold(text).removesuffix(".") or fold(text) for text in texts)
    merged = np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int64)
    order = np.lexsort((-np.bincount(codes, minlength=len(texts)), merged))
    commonest = order[firsts(merged[order])]
    return Labels(("", *(texts[at] for at in commonest if merged[at])), merged[codes])


def labels_of(texts: Sequence[str]) -> Labels:
    codes, distinct = factorize(texts)
    return spelled(distinct, codes)


def constant(text: str, length: int) -> Labels:
    return spelled([text], np.zeros(length, np.int64))


def stacked(parts: Sequence[Labels]) -> Labels:
    starts = np.cumsum([0, *(len(part.members) for part in parts)])
    codes = [part.codes + start for part, start in zip(parts, starts, strict=False)]
    return spelled([member for part in parts for member in part.members], np.concatenate(codes))


def joined(parts: Sequence[Labels], join: Callable[[list[str]], str]) -> Labels:
    codes = combined(*(part.codes for part in parts))
    return spelled([join([part[row] for part in parts]) for row in firsts(codes).tolist()], codes)


def factorize(values: Sequence[Any]) -> tuple[Ints, list[Any]]:
    """Each value's number in order of appearance, and the distinct values."""
    # Imported here so that the window starts without pandas.
    import pandas as pd

    array = np.fromiter(values, object, len(values))
    codes, _ = pd.factorize(array, use_na_sentinel=False)
    return codes.astype(np.int64), array[firsts(codes)].tolist()


def combined(*columns: Ints) -> Ints:
    """One number for each combination, from 0 in order of appearance."""
    import pandas as pd

    key, size = np.zeros(len(columns[0]), np.int64), 1
    for codes in columns:
        if size * (members := int(codes.max(initial=0)) + 1) > _LARGEST_KEY:
            key, size = pd.factorize(key)[0].astype(np.int64), len(key)
        key, size = key * members + codes, size * members
    return pd.factorize(key)[0].astype(np.int64)


def firsts(codes: Ints) -> Ints:
    """Where each code first comes, for codes that are numbered in order of appearance."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))


def count_distinct(*columns: Ints) -> int:
    return int(combined(*columns).max(initial=-1)) + 1


def decides(known: Ints, other: Ints) -> bool:
    """Whether rows that agree in `known` agree in `other`, blanks aside."""
    said = other > 0
    return count_distinct(known[said]) == count_distinct(known[said], other[said])
