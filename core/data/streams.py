"""A stream is one programme in one combination of breakdowns, such as Law / evening / paying."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

PARTING = " / "

LabelKind = Literal[
    "programme",
    "faculty",
    "form",
    "funding",
    "level",
    "sex",
    "origin",
    "campus",
    # When in the year its students begin.
    "term",
    "code",
    "other",
]


@dataclass(frozen=True)
class Label:
    """One thing that is said of every stream, by which figures can be joined and summed."""

    # Its heading in the source; empty where it has none.
    name: str
    kind: LabelKind
    # One for each stream; empty where the stream has none.
    members: tuple[str, ...]
    # A part tells streams apart, and is in their names. An attribute follows from the parts.
    part: bool = True

    def of(self, rows: Iterable[int]) -> Label:
        return replace(self, members=tuple(self.members[row] for row in rows))

    @property
    def key(self) -> str:
        """What a choice that is made for it goes by."""
        return self.name or self.kind

    @property
    def distinct(self) -> list[str]:
        return [member for member in dict.fromkeys(self.members) if member]


def stream_name(parts: Iterable[str]) -> str:
    return PARTING.join(filter(None, parts))


def renamed(labels: Sequence[Label], names: Sequence[str]) -> tuple[Label, ...]:
    """With the parts of the streams' new names. A name of another shape is a programme's own."""
    members = [list(label.members) for label in labels]
    parts = [position for position, label in enumerate(labels) if label.part]
    programme = next((p for p in parts if labels[p].kind == "programme"), None)
    for row, name in enumerate(names):
        filled = [position for position in parts if members[position][row]]
        if stream_name(members[position][row] for position in filled) == name:
            continue
        pieces = name.split(PARTING)
        if len(pieces) == len(filled):
            for position, piece in zip(filled, pieces, strict=True):
                members[position][row] = piece
        elif programme is not None:
            members[programme][row] = name
    return tuple(replace(one, members=tuple(own)) for one, own in zip(labels, members, strict=True))
