"""What a table of planning inputs holds: its form and its columns, or its rows of norms."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from core.data.arrays import Floats
from core.errors import Place
from core.importing.files.sheets import Sheet
from core.importing.parsing import words
from core.importing.parsing.breakdowns import ANY_MEMBER, kind_of
from core.importing.parsing.dates import split_period
from core.importing.parsing.measures import counts_students
from core.importing.parsing.numbers import read_number
from core.importing.parsing.study_years import GROUP, study_year_of
from core.importing.parsing.words import fold, listed
from core.importing.plan_sheets.headings import InputHeading, read_heading, words_for
from core.importing.plan_sheets.keys import HINTS, are_years, keys_across, keys_down, mostly
from core.importing.plan_sheets.prices import heads_fees
from core.project.plan_forms import (
    BUDGETS,
    CENSUSES,
    FEES,
    HOURS,
    NORMS,
    PROGRAMMES,
    STAFF,
    STUDENTS,
    Field,
    Form,
)
from core.project.sources import Table
from core.text import say

# A column is judged by so many cells.
_SAMPLE = 30
MOST_NORMS = 40
# Beside other figures, a column of these looks like lengths in any language.
_USUAL_LENGTHS = set("23456")
SHEET_NAMES = listed("plan_sheet")
# Among norms, these are for all programmes.
NORM_FIELDS = tuple(dict.fromkeys((*NORMS.fields, *PROGRAMMES.figures, *BUDGETS.figures)))
LOOSE_FIELDS = tuple(dict.fromkeys((*NORM_FIELDS, *STAFF.figures, *HOURS.figures)))
# These change a norm for all or some of the students.
COEFFICIENTS = (
    Field("grant_weight", say("Coefficient of the grant"), "amount"),
    Field("student_weight", say("Weight of a student in the ratio"), "amount"),
    Field("pay_months", say("Months of pay in a year"), "amount"),
)
LOOSE_FIELDS += COEFFICIENTS
# Several figures of these are items of one sum.
ITEMISED = ("charges", "scholarships", "overheads", "other_income", "student_cost", "on_costs")
_SALARY, _GRADES = words_for("salary"), words_for("grades")
ON_COSTS = next(one for one in NORMS.fields if one.name == "on_costs")
_HEADS = listed("value", "staff", "plan_students")
_STAFF = listed("staff", "plan_teachers")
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

    @property
    def fields(self) -> tuple[Field, ...]:
        return fields_of(self.form, self.keys)


@dataclass(frozen=True, eq=False)
class _Turned(Sheet):
    def place(self, row: int, column: int) -> Place:
        return Place(self.title, int(column), int(row))


def inputs_in(
    sheet: Sheet, table: Table, by_entry: bool = False, across: bool = False
) -> tuple[Sheet, Header | None] | None:
    """The sheet to read it from, and its header. Norms have none.

    With `by_entry`, years with no study years are those in which the students entered. `across`
    says that the programmes head the columns.
    """
    rows = sheet.between(table.top, table.bottom)
    texts = {c.index: c.name for c in table.columns if c.role != "ignore"}
    if len(rows) > MOST_NORMS:
        header = _header(sheet, table.body - 1, table.bottom, texts, by_entry)
        return (sheet, header) if header else None
    side = [sheet.text(row, table.left) for row in rows]
    if across:
        columns = {
            i: [sheet.cell(row, i) if row in rows else None for row in range(rows[-1] + 1)]
            for i in texts
        }
        turned = _Turned(
            sheet.name, {i: c for i, c in columns.items() if any(c)}, alias=sheet.alias
        )
        side[0] = str(PROGRAMMES.keys[0].title)
        header = _header(
            turned, table.left, table.right, dict(zip(rows, side, strict=True)), by_entry
        )
        return (turned, header) if header else None
    own = replace(
        sheet,
        rows={
            row: sheet.rows[row][: table.right]
            for row in rows
            if any(sheet.rows[row][: table.right])
        },
    )
    listed = _are_inputs(side) and not are_years(list(texts.values()))
    if table.having("variable") or listed or are_norms(own):
        return sheet, None
    header = _header(sheet, table.body - 1, table.bottom, texts, by_entry)
    return (sheet, header) if header else None


def fields_of(form: Form, keys: Collection[str] = ()) -> tuple[Field, ...]:
    """The inputs that a table of this form may hold. With a row for each programme, it is any."""
    if keys and form is not PROGRAMMES:
        return (*form.figures, PROGRAMMES.figures[0])
    own = (
        *form.figures,
        *PROGRAMMES.figures,
        *STAFF.figures,
        ON_COSTS,
        *BUDGETS.figures,
        *HOURS.figures,
        *COEFFICIENTS,
    )
    return tuple({field.name: field for field in own}.values())


def _are_inputs(texts: Sequence[str]) -> bool:
    headings = (read_heading(text, NORM_FIELDS) for text in texts)
    return sum(bool(h.field and not h.rest and h.field.kind != "text") for h in headings) > 1


def are_norms(sheet: Sheet) -> bool:
    """Whether it is a few rows, each of an input's name and its figure."""
    if len(sheet.rows) > MOST_NORMS:
        return False
    known = set()
    for row in sheet.rows:
        first, *others = (sheet.text(row, column) for column in sheet.filled(row))
        if sum(bool(read_number(text)) for text in others) > 1:
            return False
        heading = read_heading(first, NORM_FIELDS)
        known |= (
            {heading.field}
            if heading.field and heading.is_clear and heading.field.kind != "text"
            else set()
        )
    named = fold(sheet.name) == fold(str(NORMS.title)) or SHEET_NAMES.end(sheet.name)
    return len(known) > 1 or bool(known and named)


def _header(
    sheet: Sheet, row: int, stop: int, texts: Mapping[int, str], by_entry: bool = False
) -> Header | None:
    below = sheet.between(row + 1, stop)[:_SAMPLE]
    cells = {c: [text for one in below if (text := sheet.text(one, c))] for c in texts}

    across, members = keys_across(texts, cells)
    keys = keys_down({c: text for c, text in texts.items() if c not in across}, cells)
    # Grades share the students as departments do, in proportion to their staff.
    grades = [column for column in texts if mostly(cells[column], _GRADES.end)]
    graded = (
        len(grades) == 1 and "department" not in keys and any(map(_counts_staff, texts.values()))
    )
    if graded := graded and len(set(cells[grades[0]])) == len(cells[grades[0]]) > 1:
        keys["department"] = grades[0]
    idle = [keys["semester"]] if "semester" in keys else []
    if (
        "study_year" in keys
        and "period" in keys
        and _in_step(cells[keys["study_year"]], cells[keys["period"]])
    ):
        # Each study year has its own year, which is that of entry.
        idle.append(keys.pop("period"))
    inputs = {
        h.field.name for t in texts.values() if (h := read_heading(t, PROGRAMMES.figures)).field
    }
    if (
        len(keys) == 1
        and len(set(cells.get(keys.get("period", -1), ()))) == 1
        and inputs - {"tuition", "cap"}
    ):
        # One year beside lengths or group sizes only says which plan they are for.
        idle.append(keys.pop("period"))
    form = _form(texts, keys, across) or (CENSUSES if by_entry and "semester" not in keys else None)
    if form is None:
        return None
    wanted = [key.name for key in form.keys] + ["semester"] * ("study_year" not in keys)
    fields = fields_of(form, keys.keys() & wanted)
    headings = {column: read_heading(text, fields) for column, text in texts.items()}
    totals = [c for c, h in headings.items() if _counts_all(h)]
    named = {heading.field for heading in headings.values()} - {None}
    salaries = [column for column, text in texts.items() if _SALARY.within(text)]
    if (
        ("department" in keys or salaries)
        and len(totals) == 1
        and not named
        and _STAFF.end(sheet.name)
    ):
        headings[totals[0]] = replace(headings[totals[0]], field=STAFF.figures[0], rest="")
        # The other columns are its parts, by grade or by contract.
        texts = {
            c: t
            for c, t in texts.items()
            if c in totals + salaries or not mostly(cells[c], read_number)
        }
    # Beside anything but staff, a salary is what graduates earn.
    if staffed := graded or any(heading.field in STAFF.figures for heading in headings.values()):
        wanted.append("department")
        paid = (column for column in salaries if not headings[column].field)
        headings |= {c: replace(headings[c], field=STAFF.figures[2], rest="") for c in paid}
        if not any(heading.field is STAFF.figures[0] for heading in headings.values()):
            posts = [c for c, h in headings.items() if words.EQUIVALENTS.are(h.text)]
            posts = posts or [c for c, h in headings.items() if graded and _HEADS.are(h.text)]
            headings |= {c: replace(headings[c], field=STAFF.figures[0], rest="") for c in posts}
    keys = {name: column for name, column in keys.items() if name in wanted}
    figures, labels = {}, {}
    for column, text in texts.items():
        if column in across or column in (*keys.values(), *idle):
            continue
        heading = headings[column]
        understood = heading.field is not None and not heading.rest
        if not cells[column] and not text:
            continue
        if understood or (mostly(cells[column], read_number) and not is_label(text)):
            figures[column] = heading
        else:
            labels[column] = text
    if not labels and form is STUDENTS and "study_year" in keys:
        # The study years may stand under their programmes, in the same column.
        column = keys["study_year"]
        if sum(not (study_year_of(t, True) or words.is_total(t)) for t in cells[column]) > 1:
            labels[column] = texts[column]
    if heads_fees(title_over(sheet, row)) and form is PROGRAMMES:
        # Under a title of fees, a column may be headed only by their year and whose they are.
        whose = (c for c, h in figures.items() if h.year and not h.field and ANY_MEMBER.are(h.rest))
        figures |= {c: replace(figures[c], field=FEES.figures[0]) for c in whose}
    wholes = [heading for heading in figures.values() if not words.PART.within(heading.text)]
    if form is PROGRAMMES and not any(h.field and h.field.name == "cap" for h in wholes):
        figures = _places_by_title(sheet, row, below, figures)
    counted = any(
        h.field or counts_students(h.text) or _STUDENTS_ALL.within(h.text) for h in figures.values()
    )
    if form in (STUDENTS, CENSUSES) and not (across or counted):
        return None
    yearly = [h for h in figures.values() if h.year or split_period(h.text)[0]]
    # Fees for each member and year are no one factor.
    yearly = [h for h in yearly if not (h.field in FEES.figures and ANY_MEMBER.are(h.rest))]
    undated = [h for h in figures.values() if h.field and h not in yearly]
    history = len([h for h in yearly if not h.field]) > 1 or (len(yearly) > 2 and not undated)
    likely = any(h.field or HINTS.within(h.text) for h in figures.values())
    lengths = any(
        set(cells[column]) <= _USUAL_LENGTHS and len(set(cells[column])) < 3
        for column in figures
        if cells[column]
    )
    likely = (
        likely
        or (lengths and len(figures) > 1)
        or form in (STUDENTS, CENSUSES)
        or (bool(figures) and SHEET_NAMES.are(sheet.name))
    )
    if not (labels or (staffed and keys)) or not likely or (history and form is PROGRAMMES):
        return None
    return Header(form, row, stop, figures, labels, keys, across, members)


def _in_step(study_years: Sequence[str], years: Sequence[str]) -> bool:
    pairs = set(zip(study_years, years, strict=False))
    return len(pairs) == len(set(study_years)) == len(set(years)) > 1


def _counts_all(heading: InputHeading) -> bool:
    """Whether it is a total of something other than money or students."""
    students = counts_students(words.EQUIVALENTS.split(heading.text)[1])
    other = heading.currency or heading.scale != 1 or students
    paid = _SALARY.within(heading.text) or HINTS.within(heading.text)
    return words.TOTAL.within(heading.text) and not (other or paid)


def _counts_staff(text: str) -> bool:
    return _HEADS.are(text) or read_heading(text, STAFF.figures).field is STAFF.figures[0]


def title_over(sheet: Sheet, row: int) -> str:
    """The lone cells just above a header that ends in this row, and the sheet's name."""
    above = [one for one in sheet.between(0, row)[-4:] if len(sheet.filled(one)) == 1]
    return " ".join([*(sheet.text(r, c) for r in above for c in sheet.filled(r)), sheet.name])


def _places_by_title(
    sheet: Sheet, row: int, rows: Sequence[int], figures: dict[int, InputHeading]
) -> dict[int, InputHeading]:
    """Under a title of one year's places, the column of totals holds them."""
    title = read_heading(title_over(sheet, row), PROGRAMMES.figures)
    if not (title.field and title.field.name == "cap" and title.year):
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
    return {totals[0]: replace(figures[totals[0]], field=title.field, rest="")} | others


def numbers_in(sheet: Sheet, rows: Sequence[int], column: int) -> Floats:
    """A column's figures, with 0 for any other cell."""
    cells = (read_number(sheet.text(row, column)) for row in rows)
    return np.array([one.value if one else 0.0 for one in cells])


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
