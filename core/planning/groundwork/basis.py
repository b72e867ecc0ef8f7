"""The office's inputs as arrays over the streams, with every default filled in."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.data.arrays import Bools, Floats, Ints
from core.data.scopes import Scopes
from core.data.streams import stream_name
from core.planning.groundwork.courses import is_taught_apart
from core.planning.groundwork.inputs import given_terms, widest_first
from core.planning.groundwork.retention import Retention, retention_of
from core.planning.groundwork.rounding import whole_students, whole_together
from core.project.planning import (
    LONGEST_PROGRAMME,
    MOST_STUDENTS,
    Census,
    Cohort,
    Figure,
    PlanInputs,
    Teaching,
)


class Key(NamedTuple):
    """A row of one of the plan's figures: a stream, a course, a study year, or a department."""

    name: str
    study_year: int = 0


@dataclass(frozen=True, eq=False)
class Lessons:
    """What each department teaches each course in each study year, in the order of the courses."""

    departments: tuple[str, ...]
    course: Ints
    # From 0.
    year: Ints
    department: Ints
    per_group: Floats
    per_student: Floats


@dataclass(frozen=True, eq=False)
class Basis:
    inputs: PlanInputs
    streams: Scopes
    # By the fields of Terms, for each stream: as given, with NaN for none, and completed.
    given: Mapping[str, Floats]
    terms: Mapping[str, Floats]
    # A course is the streams that are taught together. For each stream, its course.
    courses: tuple[str, ...]
    course: Ints
    # Streams by study years: the students at the origin, and where they were counted then.
    students: Floats
    counted: Bools
    retention: Retention
    lessons: Lessons

    @cached_property
    def part_of_year(self) -> Floats:
        """Streams by study years: 1, or less in a short last year, and 0 beyond it."""
        return (self.terms["years"][:, None] - np.arange(self.students.shape[1])).clip(0, 1)

    @cached_property
    def course_years(self) -> Bools:
        """Courses by study years: whether any of its streams has that year."""
        years = np.zeros((len(self.courses), self.students.shape[1]), dtype=bool)
        np.logical_or.at(years, self.course, self.part_of_year > 0)
        return years

    @cached_property
    def course_streams(self) -> list[list[int]]:
        rows: list[list[int]] = [[] for _ in self.courses]
        for row, course in enumerate(self.course.tolist()):
            rows[course].append(row)
        return rows

    def least_in_course(self, values: Floats) -> Floats:
        least = np.full((len(self.courses), *values.shape[1:]), np.inf)
        np.minimum.at(least, self.course, values)
        return least

    def keys(self, figure: Figure) -> tuple[Key, ...]:
        if figure not in self._keys:
            self._keys[figure] = tuple(self._each_key(figure))
        return self._keys[figure]

    def _each_key(self, figure: Figure) -> Iterable[Key]:
        def by_year(names: Sequence[str], held: Bools) -> Iterable[Key]:
            return (Key(names[row], year + 1) for row, year in np.argwhere(held).tolist())

        if figure == "students":
            return by_year(self.streams.names, self.part_of_year > 0)
        if figure == "groups":
            return by_year(self.courses, self.course_years)
        departments = figure in ("hours", "posts")
        return map(Key, self.lessons.departments if departments else self.streams.names)

    @cached_property
    def _keys(self) -> dict[Figure, tuple[Key, ...]]:
        return {}


def basis_of(
    streams: Scopes,
    past: Floats,
    inputs: PlanInputs,
    origin: int,
    since: int = 0,
    likes: Ints | None = None,
) -> Basis:
    """`past` has each stream's intakes, the latest first.

    The students of `inputs.cohorts` were counted `since` years before the origin. Each stream takes
    its inputs from its row in `likes`, which is another only for a programme that is yet to open.
    """
    norms = inputs.norms
    likes = np.arange(len(past)) if likes is None else likes
    given = given_terms(inputs.terms, streams)
    given["paying"] = _paying(inputs, streams, given["paying"])
    given["years"] = lengths_of(inputs, streams, given["years"])
    given = {name: values[likes] for name, values in given.items()}
    usual = {"paying": 1, "intake_yield": 1, "years": 1}
    terms = {
        name: np.nan_to_num(values, nan=usual.get(name) or getattr(norms, name, None) or 0)
        for name, values in given.items()
    }
    held = np.arange(np.ceil(terms["years"].max())) < terms["years"][:, None]
    retention = retention_of(inputs, streams, given["retention"], held.shape[1], likes)
    counts = defaultdict[int, list[Cohort | Census]](list)
    for census in inputs.censuses:
        counts[origin - census.period].append(census)
    counts[since] += inputs.cohorts
    opened = (likes == np.arange(len(past)))[:, None]
    students, counted = _students(streams, past, retention.rates, held & opened, counts)
    names = _course_names(streams, inputs)
    courses = {name: place for place, name in enumerate(dict.fromkeys(names))}
    course = np.array([courses[name] for name in names])
    lessons = _lessons(inputs.teaching, streams, likes, course, held)
    return Basis(
        inputs, streams, given, terms, tuple(courses), course, students, counted, retention, lessons
    )


def lengths_of(inputs: PlanInputs, streams: Scopes, given: Floats) -> Floats:
    """Where none is given, the last study year that any input has for the stream, or NaN."""
    highest: dict[str, int] = {}
    rows: tuple[Cohort | Teaching, ...] = (*inputs.cohorts, *inputs.teaching)
    for row in rows:
        highest[row.programme] = max(highest.get(row.programme, 0), row.study_year or 0)
    # Rows for the very stream outweigh its length, but those for a whole faculty do not.
    least = np.array([highest.get(name, 0) for name in streams.names])
    for census in inputs.censuses:
        if census.students:
            highest[census.programme] = max(highest.get(census.programme, 0), census.study_year)
    spoken, own = np.zeros(len(given)), np.zeros(len(given))
    programmes = {*streams.names, *streams.members("programme")}
    for scope, year in highest.items():
        into, rows_of = own if scope in programmes else spoken, streams.rows(scope)
        into[rows_of] = np.maximum(into[rows_of], year)
    guessed = np.where(own > 0, own, spoken)
    if inputs.norms.years:
        guessed = np.where(own > np.ceil(inputs.norms.years), own, inputs.norms.years)
    years = np.where(np.isfinite(given), given, guessed)
    return np.where(least > np.ceil(years), least, np.where(years > 0, years, np.nan))


def _paying(inputs: PlanInputs, streams: Scopes, given: Floats) -> Floats:
    """A share that is given for a funding beats one for a programme, though it is wider."""
    members, paying = streams.members("funding"), given.copy()
    if not any(members):
        return given
    for terms in widest_first(inputs.terms, streams):
        rows = streams.rows(terms.programme)
        if terms.paying is not None and len(rows) and members[rows[0]] in terms.programme:
            paying[rows] = terms.paying
    return paying


def _course_names(streams: Scopes, inputs: PlanInputs) -> Sequence[str]:
    parts = [label for label in streams.labels if label.part]
    apart = [label.members for label in parts if is_taught_apart(label, streams, inputs)]
    shared = [label.members for label in parts if label.members not in apart]
    return [
        stream_name(members[row] for members in apart) if any(m[row] for m in shared) else name
        for row, name in enumerate(streams.names)
    ]


def _students(
    streams: Scopes,
    past: Floats,
    retention: Floats,
    held: Bools,
    counts: Mapping[int, Iterable[Cohort | Census]],
) -> tuple[Floats, Bools]:
    """The latest count of each cohort, moved up to the origin. Else its intake less leavers."""
    years = held.shape[1]
    stayed = np.cumprod(np.pad(retention, ((0, 0), (1, 0)), constant_values=1), axis=1)[:, :years]
    students = np.round(past[:, :years] * stayed).clip(0, MOST_STUDENTS)
    counted = np.zeros(held.shape, dtype=bool)
    for age in sorted((age for age in counts if 0 <= age < years), reverse=True):
        weights = np.pad(past, ((0, 0), (0, years)))[:, age : age + years]
        then = _shared_out(counts[age], streams, weights, held)
        for _ in range(age):
            moved = whole_students(then * retention)
            then = np.pad(moved, ((0, 0), (1, 0)), constant_values=np.nan)[:, :years]
        students = np.where(np.isfinite(then), then, students)
        counted = np.isfinite(then) & (age == 0)
    return students * held, counted


def _shared_out(
    counts: Iterable[Cohort | Census], streams: Scopes, weights: Floats, held: Bools
) -> Floats:
    """A count for several streams is split among them as their intake was."""
    students = np.full(held.shape, np.nan)
    for count in sorted(counts, key=lambda one: streams.rank(one.programme), reverse=True):
        rows, year = streams.rows(count.programme), count.study_year - 1
        if count.students is None or year >= held.shape[1]:
            continue
        if len(rows) == 1:
            students[rows[0], year] = count.students
            continue
        left = max(count.students - np.nansum(students[rows, year]), 0)
        rows = rows[np.isnan(students[rows, year]) & held[rows, year]]
        shares = weights[rows, year] if weights[rows, year].any() else np.ones(len(rows))
        students[rows, year] = whole_together(left * shares / shares.sum())
    return students


def _lessons(
    teaching: Sequence[Teaching], streams: Scopes, likes: Ints, course: Ints, held: Bools
) -> Lessons:
    """For a study year and a department, the narrowest scope's hours hold."""
    departments = {name: n for n, name in enumerate(dict.fromkeys(t.department for t in teaching))}
    ranked = sorted(dict.fromkeys(line.programme for line in teaching), key=streams.rank)
    scopes = {name: place for place, name in enumerate(ranked)}
    # Lines for the same scope, study year and department add up. They come out widest first.
    shape = len(scopes), LONGEST_PROGRAMME + 1, len(departments)
    codes = [
        (scopes[t.programme] * shape[1] + (t.study_year or 0)) * shape[2]
        + departments[t.department]
        for t in teaching
    ]
    distinct, of_line = np.unique(np.array(codes, np.int64), return_inverse=True)
    per_group = np.bincount(of_line, [line.hours_per_group for line in teaching])
    per_student = np.bincount(of_line, [line.hours_per_student for line in teaching])
    rest, department = np.divmod(distinct, max(shape[2], 1))
    scope, study_year = np.divmod(rest, shape[1])

    opened = np.flatnonzero(likes != np.arange(len(likes)))
    reached = [streams.rows(name) for name in ranked]
    if len(opened):
        reached = [np.flatnonzero(np.isin(likes, rows)) for rows in reached]
    line = np.repeat(np.arange(len(scope)), [len(reached[own]) for own in scope.tolist()])
    stream = np.concatenate([opened[:0], *(reached[own] for own in scope.tolist())])
    wanted = study_year[line, None]
    pair, year = np.nonzero(
        held[stream] & ((wanted == 0) | (wanted == np.arange(held.shape[1]) + 1))
    )
    line, courses = line[pair], course[stream[pair]]
    cells = (courses * held.shape[1] + year) * shape[2] + department[line]
    last = len(cells) - 1 - np.unique(cells[::-1], return_index=True)[1]
    line = line[last]
    used, department_of = np.unique(department[line], return_inverse=True)
    names = tuple(np.array(list(departments), dtype=object)[used])
    hours = per_group[line].astype(float), per_student[line].astype(float)
    return Lessons(names, courses[last], year[last], department_of, *hours)
