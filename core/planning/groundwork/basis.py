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
from core.planning.groundwork.income import IncomeTerms, given_tuition, income_terms
from core.planning.groundwork.inputs import given_terms, widest_first
from core.planning.groundwork.lessons import Lessons, lessons_of
from core.planning.groundwork.retention import Retention, retention_of
from core.planning.groundwork.rounding import whole_students, whole_together
from core.project.planning import (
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
    income: IncomeTerms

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
    given["tuition"] = given_tuition(inputs, streams)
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
    lessons = lessons_of(inputs, streams, likes, course, held)
    return Basis(
        inputs,
        streams,
        given,
        terms,
        tuple(courses),
        course,
        students,
        counted,
        retention,
        lessons,
        income_terms(inputs, streams, terms, past[:, 0], likes),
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
    programmes, faculties = streams.members("programme"), streams.members("faculty")
    if len(set(zip(programmes, faculties, strict=True))) == len(set(programmes)):
        apart = [members for members in apart if members is not faculties]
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
