"""Reading one table of programmes into the planning inputs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from core.importing.files.sheets import Sheet
from core.importing.parsing.study_years import COHORT
from core.importing.parsing.words import fold
from core.importing.plan_sheets.fields import (
    AVERAGED,
    CAP,
    COEFFICIENTS,
    HOURS_PER_POST,
    ORIGIN_SHARE,
)
from core.importing.plan_sheets.finding import inputs_in
from core.importing.plan_sheets.gathered import Gathered, built
from core.importing.plan_sheets.header import Header, numbers_in, title_over
from core.importing.plan_sheets.headings import question_key, read_heading, words_for
from core.importing.plan_sheets.tables.columns import inputs_of
from core.importing.plan_sheets.tables.dating import by_study_year, dated, from_first_year
from core.importing.plan_sheets.tables.labels import names_programmes, own_part
from core.importing.plan_sheets.tables.rivals import InputColumn
from core.importing.plan_sheets.tables.rolls import across_columns
from core.importing.plan_sheets.tables.rows import InputRow, lines_of
from core.importing.plan_sheets.units import times_a_year
from core.importing.problems import Problem, UnreadableError
from core.project.meaning.inquiry import Inquiry
from core.project.plan_forms import FEES, HOURS, PROGRAMMES, STAFF, STUDENTS
from core.project.sources import Table
from core.project.study import Study
from core.text import say

_COUNTS = ("students", "on_books")


def read_table(found: Gathered, study: Study, sheet: Sheet, table: Table) -> Table | None:
    """The part of it that was read. None unless it is about this university's programmes."""
    named = [column.but(name=column.name or column.programme) for column in table.columns]
    table = own_part(sheet, table.but(columns=named), found.names)
    across = 2 * sum(found.names.is_programme(c.name) for c in table.columns) > len(table.columns)
    if table.role != "inputs" and (table.has_periods or not across):
        return None
    sheet, header = inputs_in(sheet, table, by_entry=True, across=across) or (sheet, None)
    if header is None or not names_programmes(sheet, header, found.names):
        return None
    inputs = inputs_of(found, sheet, header)
    found.headings += (one.heading for one in inputs)
    if any(one.heading.field is STAFF.field("in_post") for one in inputs):
        rows = sheet.between(table.body, table.bottom)
        for grade in (c for c in table.columns if words_for("grades").end(c.name)):
            found.grades[fold(grade.name)] += numbers_in(sheet, rows, grade.index).sum()
    if any(
        one.year and one.heading.field in FEES.figures and COHORT.within(one.heading.text)
        for one in inputs
    ):
        found.norms["fixed_at_entry"] = True
    note_places(found, sheet, header, inputs)
    year = read_heading(title_over(sheet, header.row), ()).year
    for one in inputs:
        if one.heading.field and not one.year:
            found.years_of[one.heading.field.name].add(one.heading.year or year)
    inputs += across_columns(found, sheet, header)
    lines = list(lines_of(found.money, sheet, header, inputs, found.names))
    lines = by_study_year(lines, found.planned - 1)
    _give_rows(
        found,
        sheet,
        dated(from_first_year(lines, found), sheet, header, study, found.names.streams),
    )
    return table


def note_places(
    found: Gathered, sheet: Sheet, header: Header, inputs: Sequence[InputColumn]
) -> None:
    for one in (one for one in inputs if one.heading.field is CAP):
        place = sheet.place(header.row, one.columns[0])
        found.places_named.append((one.heading.text, title_over(sheet, header.row), place))


def _give_rows(found: Gathered, sheet: Sheet, lines: Sequence[InputRow]) -> None:
    for line in _one_breakdown(found.inquiry, sheet, _grades_together(lines)):
        form, values, place = line.form, dict(line.values), sheet.place(line.row, line.column)
        scope = values["programme"]
        for name in (one.name for one in (*COEFFICIENTS, ORIGIN_SHARE) if one.name in values):
            found.coefficients.setdefault(name, {})[scope] = values.pop(name) or 0
        for field in (HOURS_PER_POST, *AVERAGED * (form is STUDENTS)):
            if (value := values.pop(field.name, None)) is not None:
                found.uneven[field][scope, round(values.get("study_year") or 0) or None] = value
        if form is HOURS and not values["department"]:
            continue
        unknown = not len(found.names.streams.rows(scope))
        if unknown and not any(values.get(one.name) for one in form.figures):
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


def _grades_together(lines: Sequence[InputRow]) -> list[InputRow]:
    """The lines, with those of one department's staff added up, at their average pay."""
    alike = defaultdict[object, list[InputRow]](list)
    for at, line in enumerate(lines):
        counts = line.form is STAFF and line.values.get("in_post")
        alike[(line.values["programme"], line.values["department"]) if counts else at].append(line)

    def together(own: Sequence[InputRow]) -> InputRow:
        values = {**own[0].values, "in_post": sum(line.values["in_post"] for line in own)}
        paid = [(v["post_cost"], v["in_post"]) for v in (x.values for x in own) if "post_cost" in v]
        if paid:
            values["post_cost"] = sum(pay * n for pay, n in paid) / sum(n for _, n in paid)
        return replace(own[0], values=values)

    return [together(own) if len(own) > 1 else own[0] for own in alike.values()]


def _one_breakdown(inquiry: Inquiry, sheet: Sheet, lines: Sequence[InputRow]) -> Iterator[InputRow]:
    """Where the sheet has a row for each form and the intake has no forms, one form is taken."""
    rates = [line for line in lines if line.form is PROGRAMMES and line.finer]
    members = list(dict.fromkeys(line.finer for line in rates))
    if len({line.values["programme"] for line in rates}) == len(rates):
        yield from lines
        return
    asked = say(
        "{sheet!q} tells apart {members}, and the intake does not. Whose figures should the plan "
        "use?",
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


def fees_by_the_year(found: Gathered) -> None:
    """Divides each fee for a whole course by the course's length."""
    streams, lengths = found.names.streams, found.lengths
    for (form, key), (heading, place) in found.course_fees.items():
        row = found.tables[form.name][key]
        years = getattr(row, "years", None) or lengths[streams.rows(row.programme)].max(initial=0)
        share = 1 / years if years > 0 else times_a_year(found.inquiry, heading, place)
        found.tables[form.name][key] = row.but(tuition=round(row.tuition * share, 6))
