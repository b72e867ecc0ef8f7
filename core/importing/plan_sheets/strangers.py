"""Names on the planning sheets that have no intake: other spellings, or programmes of their own."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher

from core.data.scopes import Scopes
from core.data.streams import PARTING, stream_name
from core.errors import Place
from core.importing.parsing.words import fold
from core.importing.plan_sheets.gathered import Gathered
from core.project.meaning.inquiry import MATERIAL
from core.project.plan_forms import CENSUSES, PROGRAMMES, ROW_FORMS, STUDENTS
from core.project.questions import Question, plain_key
from core.text import say

# Names are alike from this share of common letters, as in difflib's own close matches.
_ALIKE = 0.6
_COUNTS = (STUDENTS, "students"), (CENSUSES, "students"), (PROGRAMMES, "on_books")


def settle_strangers(found: Gathered) -> None:
    """Asks whether students under an unknown name are those of a programme that has no count.

    The plan estimates that programme's students, and so would count them twice.
    """
    streams, counts, sizes = found.names.streams, Counter[str](), Counter[str]()
    for form, figure in _COUNTS:
        for row in found.tables[form.name].values():
            counts[row.programme] += getattr(row, figure) or 0
    places = {_parted(streams, scope)[0]: place for scope, place in found.strangers.items()}
    for scope in found.strangers:
        sizes[_parted(streams, scope)[0]] += counts[scope]
    programmes = streams.members("programme")
    counted = {programmes[row] for scope in +counts for row in streams.rows(scope)}
    taking = (one for one, own in zip(programmes, found.intakes, strict=True) if one and own[-1])
    free = [one for one in dict.fromkeys(taking) if one not in counted]
    least, meant = MATERIAL * counts.total(), {}
    names = filter(None, +sizes) if sizes.total() >= least else ()
    for name in sorted(names, key=lambda own: -_likeness(own, free)):
        if free and (sizes[name] >= least or _likeness(name, free) >= _ALIKE):
            meant[name] = _asked(found, name, free, places[name])
            free = [one for one in free if one != meant[name]]
    for scope, place in found.strangers.items():
        name, rest = _parted(streams, scope)
        if programme := meant.get(name):
            _rename(found, scope, stream_name([programme, rest]), place)
        elif name not in meant:
            text = say(
                "{name!q} has no intake history. If it is a misspelling, mend it.", name=scope
            )
            found.inquiry.note(text, place)


def _parted(streams: Scopes, scope: str) -> tuple[str, str]:
    """Its unknown name, and the known members after it."""
    pieces = scope.split(PARTING)
    at = next((n for n, one in enumerate(pieces) if len(streams.rows(one))), len(pieces))
    return stream_name(pieces[:at]), stream_name(pieces[at:])


def _likeness(name: str, others: Sequence[str]) -> float:
    """That of the nearest, with the words in any order."""
    own, *theirs = (" ".join(sorted(plain_key(fold(one)).split())) for one in (name, *others))
    return max((SequenceMatcher(None, own, one).ratio() for one in theirs), default=0)


def _asked(found: Gathered, name: str, free: Sequence[str], place: Place) -> str:
    """The programme that the name stands for. Empty for one of its own."""
    offered = {plain_key(p): p for p in sorted(free, key=lambda p: -_likeness(name, [p]))}
    same = {key: say("The same as {name!q}", name=one) for key, one in offered.items()}
    own = {"own": say("A programme of its own")}
    assumed = next(iter(same)) if _likeness(name, free) >= _ALIKE else ""
    asked = say("{name!q} has students, but no intake history. Which programme is it?", name=name)
    choices = same | own if assumed else own | same
    question = Question(asked, place, f"{name} programme", choices, assumed, "plan")
    return offered.get(found.inquiry.ask(question), "")


def _rename(found: Gathered, old: str, new: str, place: Place) -> None:
    for form in ROW_FORMS:
        table = found.tables[form.name]
        for key in [key for key, row in table.items() if row.programme == old]:
            given = {name: value for name, value in table.pop(key) if value is not None}
            found.give(form, given | {"programme": new}, place)
