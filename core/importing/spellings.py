"""Which programme a table means by a name that the intake does not have."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from core.data.scopes import Scopes
from core.errors import Place
from core.importing.panel.records import Records
from core.importing.parsing.words import fold
from core.project.meaning.inquiry import Inquiry
from core.project.questions import Question, plain_key
from core.text import say

# Names are alike from this share of common letters, as in difflib's own close matches.
ALIKE = 0.6
# A table with more unknown names than this lists something else.
MOST_STRANGERS = 50
# A table that lacks more programmes than this for each unknown name does not mean to list them all.
_MOST_LACKING = 3


@dataclass(frozen=True, eq=False)
class Stranger:
    """A name with no intake."""

    name: str
    place: Place
    # The programmes that lack its figures, each with its likeness from 0 to 1.
    candidates: Mapping[str, float]
    # Whether to ask about it even if it is like none of them.
    material: bool = False


def likeness(name: str, other: str) -> float:
    """The share of common letters, with the words in any order. An abbreviation is alike."""
    pieces = [plain_key(fold(one)).split() for one in (name, other)]
    first, second = (" ".join(sorted(own)) for own in pieces)
    share = SequenceMatcher(None, first, second).ratio()
    short, long = sorted(map("".join, pieces), key=len)
    letters = iter(long)
    cut = short[0] == long[0] and all(letter in letters for letter in short)
    return ALIKE + (1 - ALIKE) * share if cut else share


def programmes_meant(inquiry: Inquiry, strangers: list[Stranger]) -> dict[str, str]:
    """For each name that is asked about, its programme. Empty for a programme of its own."""
    meant: dict[str, str] = {}
    for one in sorted(strangers, key=lambda own: -max(own.candidates.values(), default=0)):
        free = {name: fit for name, fit in one.candidates.items() if name not in meant.values()}
        listed = len(one.candidates) <= _MOST_LACKING * len(strangers)
        likely = listed and max(free.values(), default=0) >= ALIKE
        if not (likely or (free and one.material)):
            continue
        offered = {plain_key(name): name for name in sorted(free, key=lambda own: -free[own])}
        same = {key: say("The same as {name!q}", name=name) for key, name in offered.items()}
        own = {"own": say("A programme of its own")}
        asked = say("{name!q} has no intake history. Which programme is it?", name=one.name)
        choices, assumed = (same | own, next(iter(same))) if likely else (own | same, "")
        question = Question(asked, one.place, f"{one.name} programme", choices, assumed, "plan")
        meant[one.name] = offered.get(inquiry.ask(question), "")
    return meant


def respelled(table: Records, streams: Scopes, inquiry: Inquiry) -> Records:
    """A table by year, with the intake's names for the programmes that it spells otherwise."""
    known = {fold(name): name for name in streams.members("programme") if name}
    if len(columns := table.having("programme")) != 1:
        return table
    labels = columns[0].labels
    own = {fold(name): name for name in labels.present}
    unknown = [name for key, name in own.items() if key not in known]
    if len(unknown) == len(own) or len(unknown) > MOST_STRANGERS:
        return table
    strangers = [
        Stranger(
            name,
            table.label_place(int((labels.codes == labels.members.index(name)).argmax())),
            {other: likeness(name, other) for key, other in known.items() if key not in own},
        )
        for name in unknown
    ]
    meant = programmes_meant(inquiry, strangers)
    renamed = replace(columns[0], labels=labels.mapped(lambda name: meant.get(name) or name))
    return replace(
        table, dimensions=tuple(renamed if one is columns[0] else one for one in table.dimensions)
    )
