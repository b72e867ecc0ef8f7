"""Names on the planning sheets that have no intake: other spellings, or programmes of their own."""

from __future__ import annotations

from collections import Counter, defaultdict

from core.data.scopes import Scopes
from core.data.streams import PARTING, stream_name
from core.errors import Place
from core.importing.plan_sheets.gathered import Gathered
from core.importing.spellings import ALIKE, MOST_STRANGERS, Stranger, likeness, programmes_meant
from core.project.meaning.inquiry import MATERIAL
from core.project.plan_forms import ROW_FORMS
from core.text import say

_COUNTS = ("students", "on_books")
# First-years differ from the intake by those who repeat, and those who left at once.
_NEAR = 0.15


def settle_strangers(found: Gathered) -> None:
    """Gives an unknown name's figures to the programme that it stands for.

    That programme would otherwise lack them, and its students would count twice.
    """
    streams = found.names.streams
    meant = programmes_meant(found.inquiry, _strangers(found)) if found.strangers else {}
    for scope, place in found.strangers.items():
        name, rest = _parted(streams, scope)
        if programme := meant.get(name):
            _rename(found, scope, stream_name([programme, rest]), place)
        elif name and name not in meant:
            text = say(
                "{name!q} has no intake history. If it is a misspelling, mend it.", name=scope
            )
            found.inquiry.note(text, place)


def _strangers(found: Gathered) -> list[Stranger]:
    """Each with the programmes that have none of its figures."""
    streams, programmes = found.names.streams, found.names.streams.members("programme")
    intakes, students, first_years = Counter[str](), Counter[str](), Counter[str]()
    for programme, intake in zip(programmes, found.intakes[:, -1].tolist(), strict=True):
        intakes[programme] += intake
    figures = defaultdict[str, set[str]](set)
    for form in ROW_FORMS:
        for row in found.tables[form.name].values():
            given = {one.name for one in form.figures if getattr(row, one.name) is not None}
            count = sum(getattr(row, name) for name in given.intersection(_COUNTS))
            reached = {programmes[at] for at in streams.rows(row.programme)}
            names = reached or {_parted(streams, row.programme)[0]}
            for name in names if count or len(names) == 1 else ():
                figures[name] |= given.union(_COUNTS) if count else given.difference(_COUNTS)
                students[name] += count // len(names)
                latest = getattr(row, "period", found.planned - 1) == found.planned - 1
                first_years[name] += count * (latest and getattr(row, "study_year", 0) == 1)

    def fit(name: str, programme: str) -> float:
        """Where the names say nothing, the first-years may still match the intake."""
        near = 1 - abs(first_years[name] / intakes[programme] - 1) / _NEAR
        return max(likeness(name, programme), ALIKE * (1 + near / 10) * (near > 0))

    places = {_parted(streams, scope)[0]: place for scope, place in found.strangers.items()}
    return [
        Stranger(
            name,
            place,
            {one: fit(name, one) for one in +intakes if one and not figures[one] & figures[name]},
            students[name] > MATERIAL * students.total(),
        )
        for name, place in list(places.items())[:MOST_STRANGERS]
        if name and figures[name]
    ]


def _parted(streams: Scopes, scope: str) -> tuple[str, str]:
    """Its unknown name, and the known members after it."""
    pieces = scope.split(PARTING)
    at = next((n for n, one in enumerate(pieces) if len(streams.rows(one))), len(pieces))
    return stream_name(pieces[:at]), stream_name(pieces[at:])


def _rename(found: Gathered, old: str, new: str, place: Place) -> None:
    for form in ROW_FORMS:
        table = found.tables[form.name]
        for key in [key for key, row in table.items() if row.programme == old]:
            given = {name: value for name, value in table.pop(key) if value is not None}
            found.give(form, given | {"programme": new}, place)
