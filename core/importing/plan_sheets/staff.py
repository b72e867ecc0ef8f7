"""The headings of a table of staff: which count those in post, and which give their pay."""

from __future__ import annotations

from core.importing.parsing import words
from core.importing.parsing.breakdowns import kind_of
from core.importing.parsing.measures import counts_students
from core.importing.parsing.numbers import read_number
from core.importing.parsing.words import listed
from core.importing.plan_sheets.headings import (
    Headings,
    InputHeading,
    read_heading,
    with_field,
    words_for,
)
from core.importing.plan_sheets.keys import HINTS, Cells, Texts, mostly
from core.project.plan_forms import STAFF

_SALARY, _GRADES = words_for("salary"), words_for("grades")
_HEADS = listed("value", "staff", "plan_students")
_STAFF, _TEACHERS = listed("staff", "plan_teachers"), listed("about_teacher")
_EMPLOYEES = words_for("employees")
_IN_POST, _, _POST_COST = STAFF.figures


def staff_headings(
    headings: Headings, cells: Cells, sheet_name: str, by_department: bool, graded: bool
) -> Headings | None:
    """The headings, with those of the staff understood. None unless the table has any."""
    of_staff = _STAFF.end(sheet_name)
    headings = _with_staff_total(headings, cells, of_staff, by_department)
    named = any(one.field in STAFF.figures for one in headings.values())
    posts = by_department or any(words.EQUIVALENTS.are(one.text) for one in headings.values())
    staffed = named or graded or (of_staff and posts)
    return _with_posts_and_pay(headings, graded) if staffed else None


def idle_columns(texts: Texts, cells: Cells, department: int | None) -> list[int]:
    """Those that tell no two rows of staff apart. A department's grades add up."""
    idle = [c for c in texts if mostly(cells[c], _GRADES.end) and c != department]
    aside = (c for c, text in texts.items() if words.SERIAL.are(text) or words.REMARK.are(text))
    if department is not None and mostly(cells[department], _GRADES.end):
        # So do a grade's kinds of contract.
        named = (c for c in texts if c != department and not mostly(cells[c], read_number))
        idle += [c for c in named if kind_of(texts[c], ()) not in ("programme", "faculty")]
    return idle if department is None else [*idle, *aside]


def grades_key(texts: Texts, cells: Cells) -> dict[str, int]:
    """A column of grades, as a key. They share the students as departments do."""
    grades = [column for column in texts if mostly(cells[column], _GRADES.end)]
    several = len(grades) == 1 and len(set(cells[grades[0]])) > 1
    return {"department": grades[0]} if several and any(map(_counts_staff, texts.values())) else {}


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
        return headings | with_field(_IN_POST, headings, grades)
    teachers = sum(_TEACHERS.within(heading.text) for heading in headings.values()) > 1
    totals = [c for c in totals if not (teachers and _EMPLOYEES.within(headings[c].text))]
    if len(totals) != 1 or not (
        teachers or (of_staff and not named and (by_department or salaries))
    ):
        return headings
    kept = {c: h for c, h in headings.items() if c in salaries or not mostly(cells[c], read_number)}
    return dict(sorted((kept | with_field(_IN_POST, headings, totals)).items()))


def _with_posts_and_pay(headings: Headings, graded: bool) -> Headings:
    """Only in a table of staff is a salary a post's, and not what graduates earn."""
    paid = [c for c, h in headings.items() if _SALARY.within(h.text) and not h.field]
    posts = [c for c, h in headings.items() if words.EQUIVALENTS.are(h.text)]
    posts = posts or [c for c, h in headings.items() if graded and _HEADS.are(h.text)]
    counted = any(heading.field is _IN_POST for heading in headings.values())
    return (
        headings
        | with_field(_POST_COST, headings, paid)
        | with_field(_IN_POST, headings, posts * (not counted))
    )


def _counts_all(heading: InputHeading) -> bool:
    """Whether it is a total of something other than money or students."""
    students = counts_students(words.EQUIVALENTS.split(heading.text)[1])
    other = heading.currency or heading.scale != 1 or students
    paid = _SALARY.within(heading.text) or HINTS.within(heading.text)
    return words.TOTAL.within(heading.text) and not (other or paid)


def _counts_staff(text: str) -> bool:
    named = _HEADS.are(text) or words.EQUIVALENTS.are(text)
    return named or read_heading(text, STAFF.figures).field is STAFF.figures[0]
