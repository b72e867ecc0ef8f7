"""Which year the students, fees and rates belong to, where no column of years says."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.data.arrays import Floats
from core.data.scopes import ALL, Scopes
from core.importing.files.sheets import Sheet
from core.importing.parsing.study_years import COHORT
from core.importing.plan_sheets.gathered import Gathered
from core.importing.plan_sheets.header import Header
from core.importing.plan_sheets.headings import read_heading
from core.importing.plan_sheets.tables.rows import InputRow
from core.project.meaning.inquiry import SIZEABLE
from core.project.plan_forms import CENSUSES, FEES, LAST_RATES, NORMS, PROGRAMMES, STAFF, STUDENTS
from core.project.planning import LONGEST_PROGRAMME, RISES
from core.project.study import Study


def dated(
    lines: Sequence[InputRow], sheet: Sheet, header: Header, study: Study, streams: Scopes
) -> Sequence[InputRow]:
    """The lines, as counts of an earlier year if a heading, the title or the sheet names one."""
    panel, targets = study.panel, study.project.recipe.targets
    if header.form is not STUDENTS or not targets or panel.calendar.step != "year":
        return lines
    above = sheet.between(0, header.row + 1)[::-1]
    texts = (sheet.text(row, column) for row in above[:5] for column in sheet.filled(row))
    titles = [text for text in texts if not COHORT.end(text)]
    year = next(filter(None, (read_heading(text, ()).year for text in (*titles, sheet.name))), 0)
    periods, intakes = panel.periods_with(targets[-1]), panel.per_stream(targets[-1])
    if (year := year or max(periods, default=0)) not in periods:
        return lines

    def misses(period: int) -> Floats:
        intake = np.append(intakes[:, period - panel.start], np.zeros(len(streams.names)))
        first = [line.values for line in lines if line.values.get("study_year") == 1]
        counts = dict.fromkeys((own["programme"] for own in first), 0.0)
        for own in first:
            counts[own["programme"]] += own.get("students", 0)
        return np.abs([n - np.nansum(intake[streams.rows(name)]) for name, n in counts.items()])

    # A count in spring, or one that was not renewed, is the year before's. Its first-years show it.
    if year - 1 in periods:
        nearer = 2 * misses(year - 1) < misses(year)
        year -= int(2 * nearer.sum() > len(nearer))
    if year == periods[-1]:
        return lines
    counts = [
        replace(line, form=CENSUSES, values=_without(line, "retention") | {"period": year})
        for line in lines
        if "students" in line.values
    ]
    others = (line for line in lines if "retention" in line.values or line.form is not STUDENTS)
    return [*counts, *(replace(line, values=_without(line, "students")) for line in others)]


def by_study_year(lines: Sequence[InputRow], origin: int) -> list[InputRow]:
    """The lines, with the students who are counted by their year of entry in their study years.

    They were counted in the year in which the latest of them entered.
    """

    def entered(line: InputRow) -> int:
        return (
            line.values["period"] if line.form is CENSUSES and not line.values["study_year"] else 0
        )

    counted = min(max((entered(line) or 0 for line in lines), default=0), origin)

    def moved(line: InputRow) -> InputRow:
        values = {"study_year": counted + 1 - entered(line)}
        if counted < origin:
            return replace(line, values={**line.values, **values, "period": counted})
        return replace(line, form=STUDENTS, values=_without(line, "period") | values)

    return [moved(line) if entered(line) else line for line in lines]


def date_past_rates(found: Gathered) -> None:
    """Fees and rates that are headed with one year rise from that year on."""

    def only_year(name: str) -> int | None:
        years = found.years_of[name]
        near = {year for year in years if year and 0 <= found.planned - year < LONGEST_PROGRAMME}
        return max(near) if near and near == years else None

    terms, staff = found.tables[PROGRAMMES.name], found.tables[STAFF.name]
    rising = found.norms.get("indexation") or found.gives(PROGRAMMES, "indexation")
    indexed = rising and not found.gives(STUDENTS, "tuition")
    if indexed and (year := only_year("tuition")) and year < found.planned:
        for key, row in terms.items():
            if row.tuition is not None:
                fee = {"programme": row.programme, "period": year, "tuition": row.tuition}
                found.give(FEES, fee, found.place)
                terms[key] = row.but(tuition=None)
    twice = {name for row in found.tables[LAST_RATES.name].values() for name, own in row if own}
    for name in (one.name for one in NORMS.fields if one.name in RISES.keys() - twice):
        if (rise := found.norms.get(RISES[name])) and (year := only_year(name)):
            # The plan takes such a rate for last year's.
            times = (1 + rise) ** (found.planned - 1 - year)
            found.norms[name] = (found.norms.get(name) or 0) * times or None
            for table in (terms, staff):
                rated = {key: row for key, row in table.items() if getattr(row, name, None)}
                table |= {k: r.but(**{name: getattr(r, name) * times}) for k, r in rated.items()}


def keep_last_rates(found: Gathered, last: Gathered) -> None:
    """Gives `found` those of last year's rates that differ from its own."""

    def rates(read: Gathered) -> dict[tuple[str, str], float]:
        rows = [*read.tables[PROGRAMMES.name].values(), *read.tables[STAFF.name].values()]
        return {
            (own["programme"], name): value
            for own in (read.norms | {"programme": ALL}, *map(dict, rows))
            for name in (field.name for field in LAST_RATES.figures)
            if (value := own.get(name)) is not None and not own.get("department")
        }

    planned = rates(found)
    for (scope, name), value in rates(last).items():
        if planned.get((scope, name), value) != value:
            found.give(LAST_RATES, {"programme": scope, name: value}, found.place)


def from_first_year(lines: Sequence[InputRow], found: Gathered) -> list[InputRow]:
    """The lines, with each programme's study years numbered from its own first.

    A master's may be counted under "Level 7" alone, though it has had entrants.
    """
    first: dict[str, int] = {}
    for own in (line.values for line in lines if line.form is STUDENTS):
        if own.get("students") and (year := own["study_year"]):
            first[own["programme"]] = min(year, first.get(own["programme"], year))
    late = {
        scope: year - 1
        for scope, year in first.items()
        if year > 1 and 1 in first.values()
        if found.intakes[found.names.streams.rows(scope), -1].sum() >= SIZEABLE
    }

    def moved(line: InputRow) -> InputRow | None:
        if line.form is not STUDENTS or not (by := late.get(line.values["programme"])):
            return line
        year = (line.values["study_year"] or 0) - by
        return replace(line, values={**line.values, "study_year": year}) if year > 0 else None

    return list(filter(None, map(moved, lines)))


def _without(line: InputRow, field: str) -> dict[str, object]:
    return {name: value for name, value in line.values.items() if name != field}
