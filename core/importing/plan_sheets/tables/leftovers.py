"""Figures by programme that nothing has used, known by their size beside the intake."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from core.data.arrays import Floats, summed_by
from core.data.streams import stream_name
from core.errors import Place
from core.importing.files.sheets import Sheet
from core.importing.parsing.measures import measure_of
from core.importing.parsing.study_years import split_study_year
from core.importing.parsing.words import PART, WHOLE, is_total, listed, tidy
from core.importing.plan_sheets.fields import LOOSE_FIELDS
from core.importing.plan_sheets.gathered import Gathered
from core.importing.plan_sheets.header import numbers_in, title_over
from core.importing.plan_sheets.headings import InputHeading, question_key, read_heading, words_for
from core.importing.plan_sheets.tables.rolls import counts_classes
from core.project.plan_forms import CENSUSES, PLACES, PROGRAMMES, STUDENTS
from core.project.questions import Question
from core.project.sources import Table
from core.project.study import Study
from core.text import Message, say

# All students are several intakes, and places about one.
_ALL_STUDENTS, _PLACES = (1.5, 8.0), (0.7, 1.5)
# A longer table lists people or modules.
_MOST_ROWS = 2000
_RETURNING = listed("returning")
_STUDENTS, _OTHER = listed("students", "all_years", "plan_students"), words_for("other")


@dataclass(frozen=True, eq=False)
class _Leftover:
    """An undated table with a row, or several, for most programmes."""

    sheet: Sheet
    table: Table
    title: InputHeading
    scopes: list[str]
    # By column: those that name no input, and their figures for each scope.
    headings: Mapping[int, InputHeading]
    figures: Mapping[int, Floats]

    def place(self, column: int) -> Place:
        return self.sheet.place(self.table.body - 1, column)


def read_leftovers(found: Gathered, study: Study, sheet: Sheet, table: Table, asked: bool) -> bool:
    """Whether it gave what the plan lacks: all students, the coming places, or a class's size.

    `asked` says that its columns have been asked about already.
    """
    own = _leftover(found, sheet, table) if study.panel.calendar.numbered else None
    if own is None:
        return False
    taken = _read_students(found, study, own), not asked and _read_places(found, study, own)
    return _read_class_size(found, own) or any(taken)


def _leftover(found: Gathered, sheet: Sheet, table: Table) -> _Leftover | None:
    rows, streams = sheet.between(table.body, table.bottom), found.names.streams
    if sheet.hidden or table.has_periods or len(rows) > _MOST_ROWS:
        return None
    rows = [row for row in rows if not any(is_total(sheet.text(row, c)) for c in sheet.filled(row))]
    programmes = {*streams.names, *streams.members("programme")} - {""}
    for label in table.columns:
        scopes = {row: found.names.scope(tidy(sheet.code(row, label.index))) for row in rows}
        own = {row: scope for row, scope in scopes.items() if scope and scope in programmes}
        distinct = list(dict.fromkeys(own.values()))
        if 2 * sum(len(streams.rows(scope)) for scope in distinct) > len(streams.names):
            break
    else:
        return None
    read = {c.index: read_heading(c.name, LOOSE_FIELDS) for c in table.columns}
    headings = {c: h for c, h in read.items() if not (h.field or h.currency or h.percent)}
    at = np.array([distinct.index(scope) for scope in own.values()])
    figures = {c: summed_by(numbers_in(sheet, [*own], c), at, len(distinct)) for c in headings}
    title = read_heading(title_over(sheet, table.top), ())
    return _Leftover(sheet, table, title, distinct, headings, figures)


def _of_size(
    found: Gathered, own: _Leftover, times: tuple[float, float], years: Sequence[int | None]
) -> int | None:
    """The largest count of one of these years that is so many times most programmes' intake."""
    intakes = np.array([found.intakes[found.names.streams.rows(s), -1].sum() for s in own.scopes])
    fitting = [
        column
        for column, heading in own.headings.items()
        if measure_of(heading.text) in ("", "students", "enrolled", "places")
        if not (_OTHER.within(heading.text) or PART.within(heading.text))
        if (heading.year or own.title.year) in years and not (own.figures[column] % 1).any()
        for ratios in [own.figures[column] / intakes.clip(1e-9)]
        if ((ratios >= times[0]) & (ratios <= times[1])).mean() > 2 / 3
    ]
    return max(fitting, key=lambda column: own.figures[column].sum(), default=None)


def _agreed(found: Gathered, own: _Leftover, column: int, meaning: Message, key: str) -> bool:
    asked = say(
        "{heading!q} has a figure for each programme, {total:,.0f} in all, and is not used. "
        "What is it?",
        heading=own.headings[column].text,
        total=own.figures[column].sum(),
    )
    choices = {"ignore": say("Leave it out"), key: meaning}
    place = own.place(column)
    question = Question(asked, place, question_key(place, key), choices, stops="plan")
    return found.inquiry.ask(question) == key


def _read_students(found: Gathered, study: Study, own: _Leftover) -> bool:
    counted = (STUDENTS, "students"), (CENSUSES, "students"), (PROGRAMMES, "on_books")
    if any(found.gives(*one) for one in counted):
        return False
    column = _of_size(found, own, _ALL_STUDENTS, (None, found.planned - 1, found.planned))
    if column is None or study.project.recipe.holding("students", "returning"):
        return False
    text = own.headings[column].text
    if measure_of(own.title.text) in ("applicants", "graduates"):
        return False
    everyone = measure_of(text) == "enrolled" and WHOLE.within(text)
    around = [own.title.text, *(heading.text for heading in own.headings.values())]
    of_students = _STUDENTS.within(around[0]) or any(map(_RETURNING.within, around))
    said = _STUDENTS.within(text) or everyone or (is_total(text) and of_students)
    if not said and not _agreed(found, own, column, say("Students in all"), "students"):
        return False
    parts = {c: only for c, h in own.headings.items() if (only := found.names.qualifier(h.text))}
    if column in parts:
        # It counts only some of the students, and the others have columns like it.
        parts = {c: only for c, only in parts.items() if _STUDENTS.within(own.headings[c].text)}
    if len(parts) < 2 or (
        column not in parts
        and not np.array_equal(sum(own.figures[c] for c in parts), own.figures[column])
    ):
        parts = {column: ""}
    for part, only in parts.items():
        for scope, students in zip(own.scopes, own.figures[part].tolist(), strict=True):
            values = {"programme": stream_name([scope, only]), "on_books": round(students)}
            found.give(PROGRAMMES, values, own.place(part))
    return True


def _read_places(found: Gathered, study: Study, own: _Leftover) -> bool:
    cap = study.project.recipe.cap
    listed_ahead = cap in study.panel.names and found.planned in study.panel.periods_with(cap)
    if listed_ahead or found.gives(PLACES, "places") or found.gives(PROGRAMMES, "cap"):
        return False
    column = _of_size(found, own, _PLACES, [found.planned])
    # A title that names the places leaves nothing to ask.
    if column is None or _OTHER.within(own.title.text) or words_for("cap").within(own.title.text):
        return False
    if not _agreed(found, own, column, say("Places"), "places"):
        return False
    for scope, places in zip(own.scopes, own.figures[column].tolist(), strict=True):
        values = {"programme": scope, "period": found.planned, "places": round(places)}
        found.give(PLACES, values, own.place(column))
    return True


def _read_class_size(found: Gathered, own: _Leftover) -> bool:
    """The fullest classes show the largest group, and all of them are last year's groups."""
    years = {column: split_study_year(h.text)[0] for column, h in own.headings.items()}
    sizes, counts = [], Counter[bool]()
    for column in (c for c, heading in own.headings.items() if counts_classes(heading)):
        beside = [
            own.figures[other]
            for other, heading in own.headings.items()
            if years[other] == years[column] and other != column
            if _STUDENTS.within(heading.text) or is_total(heading.text)
        ]
        classes = own.figures[column]
        counts[years[column] is None] += int(classes.sum())
        if beside:
            sizes += (max(beside, key=sum)[classes > 0] / classes[classes > 0]).tolist()
    reached = np.concatenate([found.names.streams.rows(scope) for scope in own.scopes])
    whole = found.intakes[reached, -1].sum() == found.intakes[:, -1].sum()
    if any(sizes) and whole and own.title.year in (None, found.planned - 1):
        found.count_groups(counts[True] or counts[False], own.sheet.title)
    if not any(sizes):
        return False
    size = int(np.ceil(np.quantile(sizes, 0.9, method="higher")))
    found.class_size = found.class_size or (size, own.place(own.table.left))
    return True


def take_class_size(found: Gathered) -> None:
    """The size that the classes show is the largest group, unless the sheets give that."""
    if found.class_size and not found.has_group_size:
        size, place = found.class_size
        found.norms["group_size"] = size
        text = say(
            "The largest group is taken to be {size}, from the counts of classes.", size=size
        )
        found.inquiry.note(text, place)
