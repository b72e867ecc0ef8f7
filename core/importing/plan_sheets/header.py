"""The header of a planning table: its form, and which columns are keys, labels or figures."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from core.data.arrays import Floats
from core.importing.files.sheets import Sheet
from core.importing.parsing import words
from core.importing.parsing.breakdowns import ANY_MEMBER, MEMBERS, kind_of
from core.importing.parsing.dates import is_part_of_year, split_period
from core.importing.parsing.measures import counts_students, is_measure
from core.importing.parsing.numbers import is_missing, read_number, rough_numbers
from core.importing.parsing.study_years import COHORT, GROUP, StudyYears, study_year_of
from core.importing.parsing.words import fold, listed
from core.importing.plan_sheets.fields import CAP, LOOSE_FIELDS, fields_of
from core.importing.plan_sheets.headings import (
    Headings,
    InputHeading,
    read_heading,
    with_field,
)
from core.importing.plan_sheets.keys import (
    HINTS,
    Cells,
    Texts,
    keys_across,
    keys_down,
    mostly,
    year_of,
)
from core.importing.plan_sheets.prices import heads_fees
from core.importing.plan_sheets.rates import rate_parts
from core.importing.plan_sheets.staff import grades_key, idle_columns, staff_headings
from core.project.plan_forms import (
    CENSUSES,
    FEES,
    HOURS,
    PROGRAMMES,
    STUDENTS,
    Field,
    Form,
)

# A column is judged by so many cells.
_SAMPLE = 30
# Beside other figures, a column of these looks like lengths in any language.
_USUAL_LENGTHS = set("23456")
SHEET_NAMES = listed("plan_sheet")
_STUDENTS_ALL = listed("total", "all_years", "value")


@dataclass(frozen=True)
class Header:
    form: Form
    # Its last row, where it has two.
    row: int
    # The row after the table's last.
    stop: int
    # By column: the headings of figures, understood or not, and those of labels.
    figures: Mapping[int, InputHeading]
    labels: Mapping[int, str]
    # The columns of the keys other than the programme, by the keys' names.
    keys: Mapping[str, int]
    # Where students stand in a column for each study year, each year or both: those keys' values.
    across: Mapping[int, Mapping[str, int]]
    # Of those columns, the ones that count only some of a study year, and whom.
    members: Mapping[int, str] = field(default_factory=dict)
    # Of the figures, those that give a rate for some study years only, and for which.
    study_years: Mapping[int, StudyYears] = field(default_factory=dict)

    @property
    def fields(self) -> tuple[Field, ...]:
        return fields_of(self.form, self.keys)


def header_of(
    sheet: Sheet, row: int, stop: int, texts: Texts, by_entry: bool = False
) -> Header | None:
    """None unless the table under these headings holds planning inputs."""
    below = sheet.between(row + 1, stop)[:_SAMPLE]
    cells = {c: [t for one in below if not is_missing(t := sheet.text(one, c))] for c in texts}
    rates = rate_parts(texts, cells, title := title_over(sheet, row))
    texts = {
        c: rates[c].name if c in rates else texts[c]
        for c in texts
        if c not in rates or rates[c].study_years
    }
    across, members = keys_across(texts, cells)
    keys = keys_down({c: text for c, text in texts.items() if c not in across}, cells)
    if graded := {} if "department" in keys else grades_key(texts, cells):
        keys |= graded
    idle = [keys["semester"]] if "semester" in keys else []
    idle += idle_columns(texts, cells, keys.get("department"))
    if _only_dates_it(keys, texts, cells):
        idle.append(keys.pop("period"))
    form = _form(texts, keys, across) or (CENSUSES if by_entry and "semester" not in keys else None)
    if form is None:
        return None
    wanted = [key.name for key in form.keys] + ["semester"] * ("study_year" not in keys)
    fields = fields_of(form, keys.keys() & wanted)
    headings = {column: read_heading(text, fields) for column, text in texts.items()}
    # A title's other words are about the whole sheet.
    headings |= {c: replace(headings[c], rest="") for c in rates if texts.get(c) == title}
    of_staff = staff_headings(headings, cells, sheet.name, "department" in keys, bool(graded))
    headings, staffed = of_staff or headings, of_staff is not None
    keys = {name: c for name, c in keys.items() if name in wanted + ["department"] * staffed}
    others = {c: h for c, h in headings.items() if c not in (*across, *keys.values(), *idle)}
    figures = {c: heading for c, heading in others.items() if _heads_figures(heading, cells[c])}
    labels = {c: texts[c] for c in others if c not in figures and (cells[c] or texts[c])}
    if not labels and form is STUDENTS and (column := keys.get("study_year")) is not None:
        # The study years may stand under their programmes, in the same column.
        names = sum(not (study_year_of(t, True) or words.is_total(t)) for t in cells[column])
        labels = {column: texts[column]} if names > 1 else {}
    if form is PROGRAMMES:
        figures = _places_by_title(sheet, row, below, _fees_by_title(sheet, row, figures))
    study_years = {column: part.study_years for column, part in rates.items()}
    header = Header(form, row, stop, figures, labels, keys, across, members, study_years)
    labelled = labels or (staffed and keys) or _counts_everyone(header, cells, title)
    return header if labelled and _holds_inputs(header, cells, sheet.name) else None


def _counts_everyone(header: Header, cells: Cells, title: str) -> bool:
    """Whether it has the whole university's students, in a row for each study year."""
    columns, named = [*header.across, *header.figures], read_heading(title, LOOSE_FIELDS).field
    headed = all(counts_students(one.text) and not one.currency for one in header.figures.values())
    whole = all(text.isdecimal() for column in columns for text in cells[column])
    counts = named is None or named.name == "on_books"
    # Bare numbers may be the steps of a history.
    staged = mostly(cells.get(header.keys.get("study_year", -1), ()), study_year_of)
    return staged and header.form is not HOURS and headed and whole and counts


def _only_dates_it(keys: Mapping[str, int], texts: Texts, cells: Cells) -> bool:
    """Whether a column of years is no key.

    Beside study years it may give each one's year of entry, and beside lengths the plan's year.
    """
    if "period" not in keys:
        return False
    years = cells[keys["period"]]
    if "study_year" in keys:
        study_years = cells[keys["study_year"]]
        pairs = set(zip(study_years, years, strict=False))
        return len(pairs) == len(set(study_years)) == len(set(years)) > 1
    headings = (read_heading(text, PROGRAMMES.figures) for text in texts.values())
    steady = any(h.field and (h.year or h.field.name not in ("tuition", "cap")) for h in headings)
    return len(keys) == len({year_of(text) or text for text in years}) == 1 and steady


def _heads_figures(heading: InputHeading, cells: Sequence[str]) -> bool:
    understood = heading.field is not None and not heading.rest
    return understood or (mostly(cells, read_number) and not is_label(heading.text))


def _fees_by_title(sheet: Sheet, row: int, figures: Headings) -> Headings:
    """Under a title of fees, a column may be headed only by whose they are, or by their term."""
    if not heads_fees(title := title_over(sheet, row)):
        return figures
    whose = [c for c, h in figures.items() if h.year and not h.field and ANY_MEMBER.are(h.rest)]
    found = {c: replace(figures[c], field=FEES.figures[0]) for c in whose}
    # "2025 entry and earlier" is that year's fee. Plain years of entry are a price list.
    later = (
        c
        for c, h in figures.items()
        if h.year and COHORT.split(h.rest)[1] and COHORT.within(h.text)
    )
    found |= {
        c: replace(figures[c], field=FEES.figures[0], rest="") for c in later if c not in found
    }
    terms = [c for c, heading in figures.items() if is_part_of_year(heading.text)]
    if len(terms) > 1 and not any(heading.field in FEES.figures for heading in figures.values()):
        # Columns with one heading add up.
        found |= dict.fromkeys(terms, replace(read_heading(title, FEES.figures), rest=""))
    return figures | found


def _holds_inputs(header: Header, cells: Cells, sheet_name: str) -> bool:
    """Whether some column looks like an input, and the table is no history by year."""
    figures = list(header.figures.values())
    if header.form in (STUDENTS, CENSUSES):
        counted = (counts_students(h.text) or _STUDENTS_ALL.within(h.text) for h in figures)
        named = (heading.field or ANY_MEMBER.are(heading.rest) for heading in figures)
        return bool(header.across) or any(counted) or any(named)
    yearly = [h for h in figures if h.year or split_period(h.text)[0]]
    # Fees for each member and year are no one factor.
    yearly = [h for h in yearly if not (h.field in FEES.figures and ANY_MEMBER.are(h.rest))]
    undated = [h for h in figures if h.field and h not in yearly]
    years = {h.year or h.text for h in yearly}
    history = sum(not h.field for h in yearly) > 1 or (len(years) > 2 and not undated)
    values = (set(cells[column]) for column in header.figures if len(figures) > 1)
    lengths = any(own <= _USUAL_LENGTHS and 0 < len(own) < 3 for own in values)
    worded = any(h.field or HINTS.within(h.text) for h in figures)
    likely = worded or lengths or (bool(figures) and SHEET_NAMES.are(sheet_name))
    return likely and not (history and header.form is PROGRAMMES)


def _places_by_title(sheet: Sheet, row: int, rows: Sequence[int], figures: Headings) -> Headings:
    """Under a title of one year's places, the column of totals holds them."""
    title = read_heading(title_over(sheet, row), PROGRAMMES.figures)
    fields = {h.field for h in figures.values() if not words.PART.within(h.text)}
    if not (title.field is CAP and title.year) or title.field in fields:
        return figures
    free = {
        c: numbers_in(sheet, rows, c) for c, h in figures.items() if not (h.field or h.currency)
    }
    added = sum(free.values())
    sums = [
        c for c, own in free.items() if len(free) > 2 and own.any() and (2 * own == added).all()
    ]
    wholes = [column for column in free if not words.PART.within(figures[column].text)]
    lone = len(wholes) == 1 and not counts_students(figures[wholes[0]].text)
    totals = sums or [c for c in wholes if lone or words.TOTAL.end(figures[c].text)]
    if len(totals) != 1:
        # With no total, each is for some students, or for one way in.
        ways = [c for c in wholes if not (totals or figures[c].year or is_measure(figures[c].text))]
        own = {c: replace(figures[c], field=title.field, rest=figures[c].text) for c in ways}
        return figures | own if len(own) == len(free) else figures
    others = {column: heading for column, heading in figures.items() if column not in free}
    whose = {column: words.PART.split(figures[column].text)[1] for column in free}
    forms = {column: text for column, text in whose.items() if MEMBERS["form"].are(text)}
    parts = {c: replace(figures[c], field=title.field, rest=text) for c, text in forms.items()}
    return with_field(title.field, figures, totals) | parts | others


def title_over(sheet: Sheet, row: int) -> str:
    """The lone cells just above a header that ends in this row, and the sheet's name."""
    above = [one for one in sheet.between(0, row)[-4:] if len(sheet.filled(one)) == 1]
    return " ".join([*(sheet.text(r, c) for r in above for c in sheet.filled(r)), sheet.name])


def numbers_in(sheet: Sheet, rows: Sequence[int], column: int) -> Floats:
    """A column's figures, with 0 for any other cell."""
    return np.nan_to_num(rough_numbers([sheet.cell(row, column) for row in rows]))


def is_label(heading: str) -> bool:
    """Whether it heads names or codes, even if they are written in digits."""
    named = fold(heading) == fold(str(PROGRAMMES.keys[0].title))
    known = (words.names_labels(heading) and not HINTS.within(heading)) or words.SERIAL.are(heading)
    known = known or GROUP.are(heading)
    return named or known or kind_of(heading, ()) not in ("other", "faculty")


def _form(
    texts: Mapping[int, str], keys: Mapping[str, int], across: Mapping[int, Mapping[str, int]]
) -> Form | None:
    spread = Counter(name for own in across.values() for name in own)
    others = (text for column, text in texts.items() if column not in across)
    headings = [read_heading(text, STUDENTS.figures + HOURS.figures) for text in others]
    by_year = "period" in keys or spread["period"] > 0
    by_study_year = "study_year" in keys or spread["study_year"] > 1
    years = {h.year for h in headings if h.year and h.field is STUDENTS.figures[0]}
    if spread["study_year"] < 2 and any(heading.field in HOURS.figures for heading in headings):
        return None if by_year else HOURS
    if "semester" in keys:
        return None
    if by_study_year:
        return CENSUSES if by_year or len(years) > 1 else STUDENTS
    return None if by_year else PROGRAMMES
