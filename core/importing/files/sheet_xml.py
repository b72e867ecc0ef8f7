"""Where the cells of an xlsx sheet stand and what marks they carry, without parsing its XML.

A long sheet has tens of millions of tags. lxml takes twice as long to visit them as calamine takes
to read the values. Comparing the bytes as arrays is over ten times quicker than lxml.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from typing import IO

import numpy as np
from numpy.typing import NDArray

from core.data.arrays import Ints
from core.importing.files.limits import check_row

# Small enough for the arrays made from it to stay in the processor's cache.
CHUNK = 1 << 18
_PREFIX = re.compile(rb"<(\w+:)worksheet\b")
_ENDS_NAME = np.isin(np.arange(256), list(b" \t\r\n/>"))
# So that looking a few bytes past any position stays inside the array.
_PADDING = bytes(32)
# A reference is at most as long as XFD1048576; one digit more shows that it is too long.
_LETTERS, _DIGITS = 3, 8


class XmlRows:
    """Some whole rows of a sheet. Each array has an entry for each row's tag and each cell's."""

    def __init__(self, xml: bytes, row_before: int) -> None:
        self.xml, self._bytes = xml, np.frombuffer(xml + _PADDING, np.uint8)
        data = self._bytes
        self._opens = data[:-1] == ord("<")
        starts = np.flatnonzero(self._opens & ((data[1:] == ord("c")) | (data[1:] == ord("r"))))
        is_cell = (data[1:][starts] == ord("c")) & _ENDS_NAME[data[2:][starts]]
        is_tag = is_cell | ((data[3:][starts] == ord("w")) & _ENDS_NAME[data[4:][starts]])
        self.starts, self.is_cell = starts[is_tag], is_cell[is_tag]
        self.rows, self.columns = self._places(row_before)

    def __getitem__(self, tag: int) -> bytes:
        """From that tag to the next."""
        end = self.starts[tag + 1] if tag + 1 < len(self.starts) else None
        return self.xml[self.starts[tag] : end]

    @cached_property
    def filled(self) -> NDArray[np.bool_]:
        return self.holding(b"v") | self.holding(b"is")

    def holding(self, child: bytes) -> NDArray[np.bool_]:
        """Which are cells with an element of that name."""
        found = np.flatnonzero(self._opens & (self._bytes[1:] == child[0]))
        found = found[_ENDS_NAME[self._bytes[1 + len(child) :][found]]]
        holds = np.zeros(len(self.starts) + 1, dtype=bool)
        holds[self.starts.searchsorted(found)] = True
        return holds[1:] & self.is_cell

    def numbers(self, attribute: bytes) -> Ints:
        """Its value in each tag, or 0."""
        tags, at = self._attribute(attribute)
        values = np.zeros(len(self.starts), dtype=np.int64)
        values[tags] = self._digits(at)
        return values

    def _attribute(self, name: bytes) -> tuple[Ints, Ints]:
        """The tags that have it, and where its value begins in each."""
        data, size = self._bytes, len(name) + 1
        at = np.flatnonzero((data[1 : 1 - size] == name[0]) & (data[size:] == ord("=")))
        at = at[data[at] <= ord(" ")]
        for offset, letter in enumerate(name[1:], start=2):
            at = at[data[offset:][at] == letter]
        if len(at) == len(self.starts) and (at[:-1] < self.starts[1:]).all():
            return np.arange(len(at)), at + size + 2
        tags = self.starts.searchsorted(at) - 1
        first = np.diff(tags, prepend=-1) > 0
        return tags[first], at[first] + size + 2

    def _digits(self, at: Ints) -> Ints:
        values, going = np.zeros(len(at), dtype=np.int32), np.ones(len(at), dtype=bool)
        for offset in range(_DIGITS):
            digits = self._bytes[offset:].take(at) - np.uint8(ord("0"))
            going &= digits < 10
            if not going.any():
                break
            values = np.where(going, values * 10 + digits, values)
        return values.astype(np.int64)

    def _places(self, row_before: int) -> tuple[Ints, Ints]:
        """A tag that gives no reference follows the one before it."""
        tags, at = self._attribute(b"r")
        columns = np.zeros(len(at), dtype=np.int64)
        for _ in range(_LETTERS):
            # Capital and small letters differ in this one bit.
            letters = (self._bytes.take(at) | np.uint8(32)) - np.uint8(ord("a"))
            if not (going := letters < 26).any():
                break
            columns, at = np.where(going, columns * 26 + letters + 1, columns), at + going
        rows = self._digits(at)
        if len(tags) < len(self.starts):
            rows = _counted_on(tags, rows, ~self.is_cell, row_before + 1)
            known = np.zeros(len(self.starts), dtype=np.int64)
            known[tags] = columns
            tags = np.flatnonzero((known > 0) | ~self.is_cell)
            columns = _counted_on(tags, known[tags], self.is_cell, 0)
        return rows - 1, columns - 1


def _counted_on(tags: Ints, given: Ints, steps: NDArray[np.bool_], start: int) -> Ints:
    """Those `tags` have their `given` numbers, and each other one adds its step to the last."""
    total = np.cumsum(steps)
    last = np.zeros(len(steps), dtype=np.int64)
    last[tags] = 1
    return total + np.append(start, given - total[tags])[np.cumsum(last)]


def stretches(stream: IO[bytes], name: str) -> Iterator[XmlRows]:
    row = -1
    for xml in _whole_rows(stream, name):
        yield (stretch := XmlRows(xml, row))
        row = int(stretch.rows[-1]) if len(stretch.rows) else row


def _whole_rows(stream: IO[bytes], name: str) -> Iterator[bytes]:
    """With the prefix, if the sheet's tags have one, taken off."""
    xml = stream.read(CHUNK)
    prefix = found[1] if (found := _PREFIX.search(xml, 0, 1024)) else b""
    while xml:
        more = stream.read(CHUNK)
        cut = max(xml.rfind(b"<%brow" % prefix), 0) if more else len(xml)
        check_row(len(xml) - cut, name)
        rows, xml = xml[:cut], xml[cut:] + more
        yield rows.replace(b"<" + prefix, b"<").replace(b"</" + prefix, b"</") if prefix else rows
