"""Names that may be one programme. They are only ever suggested."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from core.data.streams import stream_name
from core.importing.parsing import words
from core.project.study import Study
from core.text import Message, say

_JOINING = {"and", "und", "и", "et", "y", "of", "the", "in"}
# A key that this many names share, such as "Group A" to "Group Z", is a scheme and not a slip.
_MOST_ALIKE = 6


@dataclass(frozen=True)
class Lookalike:
    name: str
    # The one with the later figures.
    into: str
    same_code: bool

    @property
    def message(self) -> Message:
        names = {"name": self.name, "into": self.into}
        if self.same_code:
            return say("{name!q} and {into!q} were kept apart, but have the same code.", **names)
        return say("{name!q} and {into!q} were kept apart, but have similar names.", **names)


def lookalikes(study: Study) -> list[Lookalike]:
    """Programmes that have figures in the same period are two, however alike their names."""
    panel, targets = study.panel, study.project.recipe.targets
    known = np.nan_to_num(panel.per_stream(targets[-1])) != 0 if targets else panel.listed
    entries = {entry.name: entry for entry in study.project.programmes}
    groups: dict[tuple[bool, str, str], list[int]] = defaultdict(list)
    programmes, breakdowns = panel.programmes, panel.breakdowns
    for row in np.flatnonzero(known.sum(axis=1) < known.any(axis=0).sum()).tolist():
        name = panel.streams[row]
        # Only streams in the same breakdowns can be one.
        stream = stream_name(label.members[row] for label in breakdowns)
        if name in entries and entries[name].code:
            groups[True, entries[name].code, stream].append(row)
        for key in set(_keys(programmes[row])):
            groups[False, key, stream].append(row)
    last = (known * np.arange(known.shape[1])).max(axis=1)
    found: dict[tuple[str, str], Lookalike] = {}
    for (same_code, *_), rows in groups.items():
        for pair in combinations(rows, 2) if 1 < len(rows) <= _MOST_ALIKE else ():
            early, late = sorted(pair, key=lambda row: (known[row].sum() > 1, last[row]))
            name, into = panel.streams[early], panel.streams[late]
            refused = any(
                a in entries and b in entries[a].unlike for a, b in ((name, into), (into, name))
            )
            if not refused and not (known[early] & known[late]).any():
                found.setdefault((name, into), Lookalike(name, into, same_code))
    return sorted(found.values(), key=lambda one: one.name)


def _keys(name: str) -> Iterator[str]:
    """Two names share one if they differ in word order, by abbreviation or by one letter."""
    pieces = [piece for piece in re.findall(r"\w+", words.fold(name)) if piece not in _JOINING]
    numbers = " ".join(re.findall(r"\d+", name))
    yield " ".join(sorted(pieces))
    if len(pieces) > 1:
        yield f"{' '.join(piece[:3] for piece in pieces)}.{numbers}"
    letters = "".join(piece for piece in pieces if not piece.isdecimal())
    yield f"{letters}:{numbers}"
    if len(letters) > 5:
        yield from (
            f"{letters[:i]}{letters[i + 1 :]}:{numbers}" for i in range(min(len(letters), 60))
        )
