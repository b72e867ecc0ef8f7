"""A scope names a part of the university: a stream, a programme, a faculty or any breakdown.

It is a member of a label, or several joined as in a stream's name: "Law", "evening" or
"Law / evening". The empty scope is the whole university.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.data.arrays import Ints, rows_by
from core.data.streams import PARTING, Label, stream_name

ALL = ""


class _Reach(NamedTuple):
    rows: Ints
    # A narrower scope has the higher rank, and its figures win.
    rank: tuple[int, ...]


_NOWHERE = _Reach(np.zeros(0, np.int64), (0,))


@dataclass(frozen=True, eq=False)
class Scopes:
    """Some streams, and the scopes that reach them."""

    names: tuple[str, ...]
    labels: tuple[Label, ...] = ()
    # From a stream's earlier names to its present one.
    aliases: Mapping[str, str] = field(default_factory=dict)

    def rows(self, scope: str) -> Ints:
        return self._reach(scope).rows

    def rank(self, scope: str) -> tuple[int, ...]:
        return self._reach(scope).rank

    def is_breakdown(self, scope: str) -> bool:
        """Whether it names only members such as a form, and no programme or faculty."""
        return self.rank(scope)[1:] == (0, 1)

    def key(self, label: Label, member: str) -> str:
        """The scope of one member. Where a faculty and a programme share a name, it says which."""
        first = self._members.get(member)
        return member if first is None or first[0] is label else _qualified(label, member)

    def present(self, scope: str) -> str:
        """The scope's present name."""
        if not self.aliases or scope in self.aliases:
            return self.aliases.get(scope, scope)
        return stream_name(self._renamed_parts.get(part, part) for part in scope.split(PARTING))

    def members(self, kind: str) -> tuple[str, ...]:
        found = (label.members for label in self.labels if label.kind == kind)
        return next(found, self.names if kind == "programme" else ("",) * len(self.names))

    @cached_property
    def position(self) -> Mapping[str, int]:
        return {name: row for row, name in enumerate(self.names)}

    @cached_property
    def _renamed_parts(self) -> Mapping[str, str]:
        """A programme whose streams were all renamed has been renamed itself."""
        pairs = ((old.split(PARTING), new.split(PARTING)) for old, new in self.aliases.items())
        return {
            was: now
            for old, new in pairs
            if len(old) == len(new)
            for was, now in zip(old, new, strict=True)
            if was not in self._members and was not in self.position
        }

    @cached_property
    def _members(self) -> Mapping[str, tuple[Label, Ints]]:
        found: dict[str, tuple[Label, Ints]] = {}
        for label in sorted(self.labels, key=lambda one: (one.kind != "programme", not one.part)):
            for member, rows in rows_by(label.members).items():
                if member:
                    found[_qualified(label, member) if member in found else member] = label, rows
        return found

    @cached_property
    def _known(self) -> dict[str, _Reach]:
        return {ALL: _Reach(np.arange(len(self.names)), (0,))}

    def _reach(self, scope: str) -> _Reach:
        if scope not in self._known:
            self._known[scope] = self._find(self.present(scope))
        return self._known[scope]

    def _find(self, scope: str) -> _Reach:
        member = self._members.get(scope)
        if member and member[0].kind == "programme":
            return _Reach(member[1], (1, 1, 1))
        if scope in self.position:
            return _Reach(np.array([self.position[scope]]), (len(self.labels) + 1,))
        parts, pieces = [], scope.split(PARTING)
        while pieces:
            # A programme's own name may hold a slash, so the longest known run is taken.
            ends = range(len(pieces), 0, -1)
            end = next((n for n in ends if PARTING.join(pieces[:n]) in self._members), 0)
            if not end:
                return _NOWHERE
            parts.append(self._members[PARTING.join(pieces[:end])])
            pieces = pieces[end:]
        fewest = min((own for _, own in parts), key=len).tolist()
        wanted = [(label.members, label.members[own[0]]) for label, own in parts]
        rows = [row for row in fewest if all(members[row] == one for members, one in wanted)]
        kinds = [label.kind for label, _ in parts]
        rank = len(parts), int("programme" in kinds), int("faculty" not in kinds)
        return _Reach(np.array(rows, np.int64), rank)


def _qualified(label: Label, member: str) -> str:
    return f"{member} ({label.name or label.kind})"
