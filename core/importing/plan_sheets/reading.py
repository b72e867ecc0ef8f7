"""From the planning sheets of a project's sources to its inputs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from core.data.scopes import Scopes
from core.errors import Place
from core.importing.files.sheets import Sheet
from core.importing.parsing.words import fold
from core.importing.plan_sheets.budgets import read_listed_budget
from core.importing.plan_sheets.columns import LIMIT, InputColumn, inputs_of
from core.importing.plan_sheets.currencies import Currencies
from core.importing.plan_sheets.dating import date_past_fees, dated, from_first_year
from core.importing.plan_sheets.finding import (
    Header,
    inputs_in,
    title_over,
)
from core.importing.plan_sheets.gathered import Gathered, built
from core.importing.plan_sheets.headings import question_key, read_heading
from core.importing.plan_sheets.history import is_list, read_beside_counts, read_prices
from core.importing.plan_sheets.leftovers import read_leftovers
from core.importing.plan_sheets.naming import Names
from core.importing.plan_sheets.norms import place_first_retention, read_norms
from core.importing.plan_sheets.overlooked import with_entry_cohorts
from core.importing.plan_sheets.payers import ask_about_grant_places, ask_who_pays
from core.importing.plan_sheets.rows import InputRow, lines_of, names_programmes
from core.importing.plan_sheets.strangers import settle_strangers
from core.importing.plan_sheets.units import times_a_year
from core.importing.plan_sheets.unused import note_unused, unused_tables
from core.importing.problems import Problem, UnreadableError
from core.project.meaning.inquiry import Inquiry
from core.project.plan_forms import (
    FEES,
    HOURS,
    NORMS,
    PROGRAMMES,
    ROW_FORMS,
    STUDENTS,
)
from core.project.plan_updates import with_sheets
from core.project.planning import PlanInputs
from core.project.scopes import all_streams
from core.project.sources import Source, Table
from core.project.study import Study
from core.text import say

# The periods whose intake a number of places is held against.
_RECENT = 5
_COUNTS = ("students", "on_books")


def with_plan_sheets(
    study: Study, books: Sequence[tuple[Source, Sequence[Sheet]]], inquiry: Inquiry
) -> Study:
    """The study with its sheets' inputs, and each undated table marked as inputs or not used."""
    project, streams = study.project, all_streams(study)
    names = Names(streams, _codes(study, streams))
    latest = [p for name in project.recipe.targets[-1:] for p in study.panel.periods_with(name)]
    intakes = np.zeros((len(streams.names), len(latest[-_RECENT:]) or 1))
    for name in project.recipe.targets[-1:] if latest else ():
        recent = study.panel.per_stream(name)[:, np.array(latest[-_RECENT:]) - study.panel.start]
        intakes[: len(recent)] = np.nan_to_num(recent) * (
            name not in project.recipe.holding("stage")
        )
    planned, sources, scales = max(latest, default=0) + 1, [], dict[str, float]()
    found = Gathered(names, Currencies(inquiry), intakes, planned, {f.name: {} for f in ROW_FORMS})
    # The tables of inputs, and whether each was about this university's programmes.
    read_as_inputs: dict[tuple[int, Table], bool] = {}
    for number, (source, sheets) in enumerate(books):
        named = {sheet.name: sheet for sheet in sheets}
        for table in (table for table in source.tables if table.used):
            scales |= read_prices(found, study, named[table.sheet], table)
            if table.role in ("counts", "factors"):
                read_beside_counts(found, named[table.sheet], table)
        for table in (table for table in source.tables if table.role == "inputs"):
            read_as_inputs[number, table] = _read_inputs(found, study, named[table.sheet], table)
    study, cohorts = with_entry_cohorts(study, planned - 1)
    for cohort in cohorts:
        found.tables[STUDENTS.name].setdefault(STUDENTS.key(cohort), cohort)
    for number, (source, sheets) in enumerate(books):
        named = {sheet.name: sheet for sheet in sheets}
        for table in source.tables:
            if table.role == "inputs" or (table.role == "unrelated" and not table.confirmed):
                used = read_as_inputs.get((number, table), False)
                used = used or read_listed_budget(found, named[table.sheet], table)
                used |= read_leftovers(found, study, named[table.sheet], table, used)
                source = source.with_table(table, table.but(role="inputs" if used else "unrelated"))
            elif is_list(table) and read_listed_budget(found, named[table.sheet], table):
                found.unused = [name for name in found.unused if name != named[table.sheet].title]
        sources.append(source)
        found.unused += unused_tables(source, sheets)
    first = next(
        (Place(t.sheet, t.top, t.left) for s in sources for t in s.tables), Place("", 0, 0)
    )
    place_first_retention(found, first)
    _by_the_year(found)
    settle_strangers(found)
    ask_who_pays(found, study, first)
    ask_about_grant_places(found, first)
    date_past_fees(found, first)
    note_unused(found)
    rows: dict[str, Any] = {name: list(table.values()) for name, table in found.tables.items()}
    given = {name: value for name, value in found.norms.items() if value is not None}
    hints = {"currency": found.money.main, "institution": found.institution}
    read = PlanInputs(norms=NORMS.build(hints | given), **rows)
    planning = with_sheets(study, read).but(price_scales=list(scales.items()))
    return study.deciding(study.project.but(sources=sources, planning=planning))


def _read_inputs(found: Gathered, study: Study, sheet: Sheet, table: Table) -> bool:
    """Whether it was about this university's programmes."""
    if not (parts := inputs_in(sheet, table)):
        return False
    sheet, header = parts
    if header is None:
        read_norms(found, sheet)
        return True
    if not names_programmes(sheet, header, found.names):
        return False
    inputs = inputs_of(found.inquiry, sheet, header, found.names, found.planned)
    inputs = [one for one in inputs if _holds(found, sheet, header, one)]
    year = read_heading(title_over(sheet, header.row), ()).year
    fees = (one.heading for one in inputs if one.heading.field in FEES.figures and not one.year)
    found.fee_years |= {heading.year or year for heading in fees}
    lines = list(lines_of(found.money, sheet, header, inputs, found.names))
    _read_table(
        found,
        sheet,
        dated(from_first_year(lines, found), sheet, header, study, found.names.streams),
    )
    return True


def _holds(found: Gathered, sheet: Sheet, header: Header, one: InputColumn) -> bool:
    """False for undated places that the intake has always passed, unless they are said to hold."""
    heading = one.heading
    if not heading.field or heading.field.name != "cap" or one.year or LIMIT.within(heading.text):
        return True
    lines = list(lines_of(Currencies(Inquiry()), sheet, header, [one], found.names))
    scopes = [found.names.streams.rows(line.values["programme"]) for line in lines]
    least = np.array([found.intakes[rows].sum(axis=0).min() for rows in scopes])
    places = np.array([line.values["cap"] for line in lines])
    if least[least > places].sum() <= least.sum() / 2:
        return True
    asked = say(
        "{heading!q} adds up to {places:,.0f}, and the intake has been above that in each of the "
        "last years. Does it limit the intake?",
        heading=heading.text,
        places=places.sum(),
    )
    choices = {
        "no": say("No: these places are for only some of the students"),
        "yes": say("Yes: no more may be taken from now on"),
    }
    place = sheet.place(header.row, one.columns[0])
    key = question_key(place, f"{heading.text} limit")
    return found.inquiry.choose(key, asked, place, choices, "plan") == "yes"


def _codes(study: Study, streams: Scopes) -> dict[str, str]:
    """A code that all of a programme's streams have is the programme's."""
    programmes = dict(zip(streams.names, streams.members("programme"), strict=True))
    coded = [entry for entry in study.project.programmes if entry.code]
    return {entry.code: programmes.get(entry.name, entry.name) for entry in coded}


def _read_table(found: Gathered, sheet: Sheet, lines: Sequence[InputRow]) -> None:
    for line in _one_breakdown(found.inquiry, sheet, lines):
        form, values, place = line.form, dict(line.values), sheet.place(line.row, line.column)
        scope = values["programme"]
        if form is HOURS and not values["department"]:
            continue
        unknown = not len(found.names.streams.rows(scope))
        if unknown and values.get("places") == 0:
            continue
        if unknown and fold(scope) not in found.spellings:
            found.strangers[scope] = place
        for key in (key for key in ("programme", "department") if values.get(key)):
            spelling = fold(values[key]) if key == "programme" else f"{key} {fold(values[key])}"
            values[key] = found.spellings.setdefault(spelling, values[key])
        row, table = built(form, values, place), found.tables[form.name]
        given = {f.name for f in form.figures} & values.keys()
        if earlier := table.get(form.key(row)):
            # Offices list hours subject by subject, and students group by group.
            adds = {name for name in given if form is HOURS or (name in _COUNTS and line.finer)}
            changed = {name for name in given - adds if getattr(earlier, name) is not None}
            if any(getattr(earlier, name) != getattr(row, name) for name in changed):
                name = sheet.text(line.row, line.column) or scope
                raise UnreadableError(Problem(say("{name!q} is given twice.", name=name), place))
            sums = {name: (getattr(earlier, name) or 0) + getattr(row, name) for name in adds}
            row = earlier.but(**{name: getattr(row, name) for name in given} | sums)
        table[form.key(row)] = row
        if line.course_fee:
            found.course_fees[form, form.key(row)] = line.course_fee, place


def _one_breakdown(inquiry: Inquiry, sheet: Sheet, lines: Sequence[InputRow]) -> Iterator[InputRow]:
    """Where the sheet has a row for each form and the intake has no forms, one form is taken."""
    rates = [line for line in lines if line.form is PROGRAMMES and line.finer]
    members = list(dict.fromkeys(line.finer for line in rates))
    if len({line.values["programme"] for line in rates}) == len(rates):
        yield from lines
        return
    asked = say(
        "{sheet!q} tells apart {members}, and the intake does not. Whose figures should the plan "
        "use? They are numbered from 1.",
        sheet=sheet.title,
        members=members,
    )
    choices = {str(n): say("Use {heading!q}", heading=text) for n, text in enumerate(members, 1)}
    place = sheet.place(rates[0].row, rates[0].column)
    taken = members[
        int(inquiry.choose(question_key(place, "rows"), asked, place, choices, "plan")) - 1
    ]
    have = {line.values["programme"] for line in rates if line.finer == taken}
    for line in lines:
        if (
            line.finer == taken
            or line.form is not PROGRAMMES
            or line.values["programme"] not in have
        ):
            have.add(line.values["programme"])
            yield line


def _by_the_year(found: Gathered) -> None:
    """Divides each fee for a whole course by the course's length."""
    streams, terms = found.names.streams, found.tables[PROGRAMMES.name].values()
    lengths = np.full(len(streams.names), found.norms.get("years") or np.nan)
    for row in sorted((one for one in terms if one.years), key=lambda r: streams.rank(r.programme)):
        lengths[streams.rows(row.programme)] = row.years
    for (form, key), (heading, place) in found.course_fees.items():
        row = found.tables[form.name][key]
        years = getattr(row, "years", None) or lengths[streams.rows(row.programme)].max(initial=0)
        share = 1 / years if years > 0 else times_a_year(found.inquiry, heading, place)
        found.tables[form.name][key] = row.but(tuition=round(row.tuition * share, 6))
