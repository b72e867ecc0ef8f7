"""Places that the intake has always passed, which are most often for only some of its students."""

from __future__ import annotations

import numpy as np

from core.data.arrays import Floats
from core.errors import Place
from core.importing.plan_sheets.gathered import Gathered
from core.importing.plan_sheets.headings import words_for
from core.importing.plan_sheets.prices import pays
from core.project.meaning.places import places_by_stream
from core.project.plan_forms import PLACES, PROGRAMMES
from core.project.questions import Question, Stops
from core.project.study import Study
from core.text import say

# A year's places may be a cut, but seldom to under this share of the intake. Where they are the
# funded ones of an intake that has paying students too, the second share holds.
_DEEPEST_CUT, _FUNDED_CUT = 0.5, 0.9


def without_partial_places(found: Gathered, study: Study) -> Study:
    """Takes such places out of `found` and the study, unless they are said to hold."""
    recipe, streams = study.project.recipe, found.names.streams
    column = recipe.cap or next(iter(recipe.holding("places")), "")
    # After an earlier "no", the recipe has no column of places.
    listed = _column_named(study, column, found.planned)
    column = column if listed else recipe.cap
    named = [one for one in (*found.places_named, *listed) if not words_for("limit").within(one[0])]
    if not named or not recipe.targets:
        return study
    funded = not found.names.has_funded_streams and all(
        pays(text) is False or words_for("state_places").within(text)
        for text in (f"{heading} {title}" for heading, title, _ in named)
    )
    places, least = _coming(found, study, column), found.intakes.min(axis=1)
    passed = places < (_FUNDED_CUT if funded else _DEEPEST_CUT) * least
    terms, dated = found.tables[PROGRAMMES.name], found.tables[PLACES.name]
    for row in (one for one in terms.values() if one.cap is not None):
        rows = streams.rows(row.programme)
        places[rows] = row.cap / max(len(rows), 1)
        passed[rows] = row.cap < found.intakes[rows].sum(axis=0).min()
    if not passed.any() or least[passed].sum() < least[np.isfinite(places)].sum() / 2:
        return study
    heading, _, place = named[-1]
    asked = say(
        "{heading!q} adds up to {places:,.0f}, and the intake has been above that in each of the "
        "last years. Does it limit the intake?",
        heading=heading,
        places=np.nansum(places),
    )
    choices = {
        "no": say("No: these places are for only some of the students"),
        "yes": say("Yes: no more may be taken from now on"),
    }
    # A count of students that has paying ones leaves no doubt about funded places.
    stops: Stops = "nothing" if funded and found.parted else "plan"
    if found.inquiry.ask(Question(asked, place, "places limit", choices, "no", stops)) == "no":
        column = "" if listed else column
        scopes = {row.programme for row in (*terms.values(), *dated.values())}
        passed |= places < least
        scopes = {scope for scope in scopes if passed[streams.rows(scope)].any()}
        terms |= {key: row.but(cap=None) for key, row in terms.items() if row.programme in scopes}
        found.tables[PLACES.name] = {k: r for k, r in dated.items() if r.programme not in scopes}
    return Study(study.project.but(recipe=recipe.but(cap=column)), study.imported)


def _column_named(study: Study, column: str, planned: int) -> list[tuple[str, str, Place]]:
    """The column of places, if it has no past ones to hold the intake against."""
    panel = study.as_read
    if column not in panel.names or panel.periods_with(column)[0] != planned:
        return []
    place = panel.place(column, panel.streams.index(panel.streams_with(column)[0]), planned)
    return [(column, place.sheet, place)] if place else []


def _coming(found: Gathered, study: Study, column: str) -> Floats:
    """Each stream's places in the planned year. NaN where it has none, or has had some before."""
    panel, streams = study.interpretation.panel, found.names.streams
    decided, at = [*found.tables[PLACES.name].values()], found.planned - panel.start
    given = places_by_stream(panel, study.project.recipe.targets[-1], column, decided, streams, 1)
    coming = np.full(len(streams.names), np.nan)
    if given is not None:
        coming[: len(given)] = np.where(np.isnan(given[:, at - 1]), given[:, at], np.nan)
    return coming
