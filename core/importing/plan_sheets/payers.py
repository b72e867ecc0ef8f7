"""Asking what the names of the streams do not say: who pays, and whether funded places fill."""

from __future__ import annotations

from collections.abc import Mapping

from core.data.streams import PARTING
from core.importing.parsing.breakdowns import MEMBERS
from core.importing.parsing.words import listed
from core.importing.plan_sheets.fields import GRANT
from core.importing.plan_sheets.gathered import Gathered
from core.importing.plan_sheets.prices import fee_heading, likely_price_list, pays
from core.project.meaning.inquiry import MATERIAL
from core.project.plan_forms import FEES, PLACES, PROGRAMMES
from core.project.planning import Places, ProgrammeInputs
from core.project.questions import Question
from core.project.study import Study
from core.text import say

_FOR_ALL = listed("plan_grant_for_all")


def ask_who_pays(found: Gathered, study: Study) -> None:
    """A funding whose name does not say, where there is a fee to pay."""
    place = found.place
    streams, terms = found.names.streams, found.tables[PROGRAMMES.name]
    priced = likely_price_list(study) or any(row.tuition for row in terms.values())
    if not priced or any(row.paying is not None for row in terms.values()):
        return
    for label in (one for one in streams.labels if one.part and one.kind in ("funding", "other")):
        known = label.kind == "funding"
        if not known and not any(
            pays(one) is not None or fee_heading(one) for one in label.distinct
        ):
            continue
        for member in (one for one in label.distinct if not known or pays(one) is None):
            asked = say("Do the students under {name!q} pay tuition?", name=member)
            choices = {"yes": say("They pay"), "no": say("Their places are funded")}
            paying, scope = pays(member), streams.key(label, member)
            if paying is None and (MEMBERS["origin"].are(member) or _has_own_fee(found, scope)):
                paying = True
            if paying is None:
                choice = found.inquiry.choose(f"{member} pays", asked, place, choices, "plan")
                paying = choice == "yes"
            terms[scope,] = terms.get((scope,), ProgrammeInputs(programme=scope)).but(
                paying=float(paying)
            )


def _has_own_fee(found: Gathered, scope: str) -> bool:
    """Whether the price list names this very member."""
    rows = (*found.tables[PROGRAMMES.name].values(), *found.tables[FEES.name].values())
    return any(row.tuition and scope in row.programme.split(PARTING) for row in rows)


def ask_about_grant_places(found: Gathered) -> None:
    """Where the intake has no funded streams, only the office knows whether they pay as well."""
    place = found.place
    streams, terms = found.names.streams, found.tables[PROGRAMMES.name]
    grants = [one.text for one in found.headings if one.field is GRANT]
    if grants and all(map(_FOR_ALL.within, grants)):
        found.norms.setdefault("grant_beside_fee", True)
    if any(row.grant and PARTING not in key and pays(key) for (key,), row in terms.items()):
        # Those who pay have a grant of their own.
        found.norms.setdefault("grant_beside_fee", True)
    funded = [row for row in terms.values() if row.grant_places is not None and row.paying is None]
    if not funded or found.names.has_funded_streams or found.norms.get("grant_beside_fee"):
        return
    asked = say("Do the students on places with a grant pay tuition as well?")
    choices = {"yes": say("They pay"), "no": say("Their places are funded")}
    if found.inquiry.choose("grant places pay", asked, place, choices, "plan") == "no":
        for row in funded:
            intake = max(found.intakes[streams.rows(row.programme), -1].sum(), 1)
            terms[row.programme,] = row.but(paying=max(1 - row.grant_places / intake, 0))


def ask_if_filled(found: Gathered, study: Study) -> None:
    """More funded places raise the forecast only where the last ones are known to have filled."""
    streams, table, year = found.names.streams, found.tables[PLACES.name], found.planned
    if study.project.recipe.cap or any(row.period < year for row in table.values()):
        return
    key, earlier = f"funded places {year}", study.project.planning.as_read.places
    if table and key not in {
        one.key for source in study.project.sources for one in source.decisions
    }:
        # Last year's workbook gave them, and this year's sheet has taken the place of that one.
        table |= {PLACES.key(row): row for row in earlier if row.period < year}
        if any(row.period == year - 1 for row in earlier):
            return
    taken = {
        row: round(found.intakes[rows, -1].sum())
        for row in table.values()
        if row.period == year and row.places is not None
        if len(rows := streams.rows(row.programme)) and found.names.funded[rows].all()
    }
    more = {row: last for row, last in taken.items() if 0 < last < row.places}
    if (
        sum(row.places - last for row, last in more.items())
        <= MATERIAL * found.intakes[:, -1].sum()
    ):
        # Too few to ask about. An intake that stayed the same for three years was at its places.
        past = {row: found.intakes[streams.rows(row.programme), -3:].sum(axis=0) for row in more}
        _give_filled(found, {row: more[row] for row, own in past.items() if (own == own[-1]).all()})
        return
    asked = say(
        "Were the funded places filled in {last}? {taken:,.0f} students entered on them, and "
        "{year} has {places:,.0f} places.",
        last=study.panel.calendar.label(year - 1),
        places=sum(row.places for row in taken),
        year=study.panel.calendar.label(year),
        taken=sum(taken.values()),
    )
    choices = {
        "spare": say("Some stayed empty: more places bring no more students"),
        "filled": say("All or nearly all were filled: the intake follows the places"),
    }
    question = Question(asked, None, key, choices, "", "plan")
    if found.inquiry.ask(question) == "filled":
        _give_filled(found, taken)


def _give_filled(found: Gathered, taken: Mapping[Places, int]) -> None:
    """Takes last year's intakes for its places."""
    for row, last in taken.items():
        values = {"programme": row.programme, "period": found.planned - 1, "places": last or None}
        found.give(PLACES, values, found.place)
