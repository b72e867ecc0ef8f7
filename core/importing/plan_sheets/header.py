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
from core.importing.parsing.dates import split_period
from core.importing.parsing.measures import counts_students
from core.importing.parsing.numbers import is_missing, read_number, rough_numbers
from core.importing.parsing.study_years import GROUP, StudyYears, study_year_of
from core.importing.parsing.words import fold, listed
from core.importing.plan_sheets.fields import fields_of
from core.importing.plan_sheets.headings import InputHeading, read_heading, words_for
from core.importing.plan_sheets.keys import (
    HINTS,
    Cells,
    Texts,
    hours_by_title,
    keys_across,
    keys_down,
    mostly,
    rates_by_study_year,
    year_of,
)
from core.importing.plan_sheets.prices import heads_fees
from core.project.plan_forms import (
    CENSUSES,
    FEES,
    HOURS,
    PROGRAMMES,
    STAFF,
    STUDENTS,
    Field,
    Form,
)

# A column is judged by so many cells.
_SAMPLE = 30
# Beside other figures, a column of these looks like lengths in any language.
_USUAL_LENGTHS = set("23456")
SHEET_NAMES = listed("plan_sheet")
_SALARY, _GRADES = words_for("salary"), words_for("grades")
_HEADS = listed("value", "staff", "plan_students")
_STAFF, _TEACHERS = listed("staff", "plan_teachers"), listed("about_teacher")
_STUDENTS_ALL = listed("total", "all_years", "value")
_IN_POST, _, _POST_COST = STAFF.figures

Headings = dict[int, InputHeading]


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
    rates = rates_by_study_year(texts, title := title_over(sheet, row))
    rates = rates or hours_by_title(texts, cells, title)
    texts = {**texts, **{column: name for column, (_, name) in rates.items()}}
    texts = {column: text for column, text in texts.items() if text or column not in rates}
    across, members = keys_across(texts, cells)
    keys = keys_down({c: text for c, text in texts.items() if c not in across}, cells)
    if graded := {} if "department" in keys else _grades(texts, cells):
        keys |= graded
    idle = [keys["semester"]] if "semester" in keys else []
    if "department" in keys:
        idle += [c for c, text in texts.items() if words.SERIAL.are(text) or words.REMARK.are(text)]
    # Beside a department or a faculty, the grades' rows add up.
    idle += [c for c in texts if mostly(cells[c], _GRADES.end) and c not in keys.values()]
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
    of_staff = _STAFF.end(sheet.name)
    headings = _with_staff_total(headings, cells, of_staff, "department" in keys)
    staffed = bool(graded) or (of_staff and "department" in keys)
    if staffed := staffed or any(one.field in STAFF.figures for one in headings.values()):
        headings = _with_posts_and_pay(headings, bool(graded))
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
    study_years = {column: years for column, (years, _) in rates.items()}
    header = Header(form, row, stop, figures, labels, keys, across, members, study_years)
    labelled = labels or (staffed and keys)
    return header if labelled and _holds_inputs(header, cells, sheet.name) else None


def _grades(texts: Texts, cells: Cells) -> dict[str, int]:
    """A column of grades, as a key. They share the students as departments do."""
    grades = [column for column in texts if mostly(cells[column], _GRADES.end)]
    distinct = len(grades) == 1 and len(set(cells[grades[0]])) == len(cells[grades[0]]) > 1
    return {"department": grades[0]} if distinct and any(map(_counts_staff, texts.values())) else {}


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


def _with_staff_total(
    headings: Headings, cells: Cells, of_staff: bool, by_department: bool
) -> Headings:
    """On a sheet of staff, or beside kinds of teachers, the one total is those in post.

    With no total, the grades together are.
    """
    totals = [column for column, heading in headings.items() if _counts_all(heading)]
    salaries = [column for column, heading in headings.items() if _SALARY.within(heading.text)]
    named = any(heading.field for heading in headings.values())
    grades = [c for c, h in headings.items() if _GRADES.end(h.text) and not _SALARY.within(h.text)]
    if len(grades) > 1 and not (totals or named):
        return headings | _as(_IN_POST, headings, grades)
    teachers = sum(_TEACHERS.within(heading.text) for heading in headings.values()) > 1
    if len(totals) != 1 or not (
        teachers or (of_staff and not named and (by_department or salaries))
    ):
        return headings
    kept = {c: h for c, h in headings.items() if c in salaries or not mostly(cells[c], read_number)}
    return dict(sorted((kept | _as(_IN_POST, headings, totals)).items()))


def _with_posts_and_pay(headings: Headings, graded: bool) -> Headings:
    """Only in a table of staff is a salary a post's, and not what graduates earn."""
    paid = [c for c, h in headings.items() if _SALARY.within(h.text) and not h.field]
    posts = [c for c, h in headings.items() if words.EQUIVALENTS.are(h.text)]
    posts = posts or [c for c, h in headings.items() if graded and _HEADS.are(h.text)]
    counted = any(heading.field is _IN_POST for heading in headings.values())
    return (
        headings | _as(_POST_COST, headings, paid) | _as(_IN_POST, headings, posts * (not counted))
    )


def _as(field: Field, headings: Headings, columns: Sequence[int]) -> Headings:
    return {column: replace(headings[column], field=field, rest="") for column in columns}


def _heads_figures(heading: InputHeading, cells: Sequence[str]) -> bool:
    understood = heading.field is not None and not heading.rest
    return understood or (mostly(cells, read_number) and not is_label(heading.text))


def _fees_by_title(sheet: Sheet, row: int, figures: Headings) -> Headings:
    """Under a title of fees, a column may be headed only by their year and whose they are."""
    whose = [c for c, h in figures.items() if h.year and not h.field and ANY_MEMBER.are(h.rest)]
    titled = heads_fees(title_over(sheet, row))
    return figures | {c: replace(figures[c], field=FEES.figures[0]) for c in whose if titled}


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
    if not (title.field and title.field.name == "cap" and title.year) or title.field in fields:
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
        return figures
    others = {column: heading for column, heading in figures.items() if column not in free}
    whose = {column: words.PART.split(figures[column].text)[1] for column in free}
    forms = {column: text for column, text in whose.items() if MEMBERS["form"].are(text)}
    parts = {c: replace(figures[c], field=title.field, rest=text) for c, text in forms.items()}
    return _as(title.field, figures, totals) | parts | others


def _counts_all(heading: InputHeading) -> bool:
    """Whether it is a total of something other than money or students."""
    students = counts_students(words.EQUIVALENTS.split(heading.text)[1])
    other = heading.currency or heading.scale != 1 or students
    paid = _SALARY.within(heading.text) or HINTS.within(heading.text)
    return words.TOTAL.within(heading.text) and not (other or paid)


def _counts_staff(text: str) -> bool:
    named = _HEADS.are(text) or words.EQUIVALENTS.are(text)
    return named or read_heading(text, STAFF.figures).field is STAFF.figures[0]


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
