"""The office's inputs as arrays over the streams, with every default filled in."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.data.arrays import Bools, Floats, Ints
from core.data.scopes import Scopes
from core.planning.basis.cohorts import Cohorts
from core.planning.basis.courses import courses_of
from core.planning.basis.income import IncomeTerms, given_tuition, income_terms
from core.planning.basis.inputs import given_by_study_year, given_terms, widest_first
from core.planning.basis.lessons import Lessons, lessons_of
from core.planning.basis.retention import Retention
from core.project.planning import (
    Figure,
    PlanInputs,
)


class Key(NamedTuple):
    """A row of one of the plan's figures: a stream, a course, a study year, or a department."""

    name: str
    study_year: int = 0


@dataclass(frozen=True, eq=False)
class ResolvedInputs:
    inputs: PlanInputs
    streams: Scopes
    # By the fields of ProgrammeInputs, for each stream: as given, with NaN for none, and completed.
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
    # Streams by study years: the largest group.
    group_sizes: Floats

    @cached_property
    def part_of_year(self) -> Floats:
        """Streams by study years: 1, or less in a short last year, and 0 beyond it."""
        return (self.terms["years"][:, None] - np.arange(self.students.shape[1])).clip(0, 1)

    @cached_property
    def last_years(self) -> Ints:
        """Each stream's last study year, from 0."""
        return (self.part_of_year > 0).sum(axis=1) - 1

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

    @property
    def unused_norms(self) -> set[str]:
        """The norms that no stream takes, since each has a figure of its own."""
        held = self.part_of_year > 0
        sizes = given_by_study_year(self.inputs, self.streams, "group_size")
        taken: dict[str, object] = {
            "group_size": np.isnan(sizes[:, : held.shape[1]][held]).any(),
            "retention": not held[:, 1:].any() or self.retention.usual[:, :-1][held[:, 1:]].any(),
        }
        for name in ("ratio", "post_cost"):
            own = [row for row in self.inputs.staff if getattr(row, name)]
            rows = {
                r for one in own if not one.department for r in self.streams.rows(one.programme)
            }
            given = getattr(self.inputs.norms, name) is not None
            taken[name] = not own or (given and len(rows) < len(self.streams.names))
        return {name for name in taken if not taken[name]}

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


def resolve_inputs(
    streams: Scopes, inputs: PlanInputs, intake: Floats, cohorts: Cohorts, likes: Ints
) -> ResolvedInputs:
    """The inputs as arrays over the streams.

    `intake` is each stream's latest. Each stream takes its inputs from its row in `likes`: another
    only if it is yet to open.
    """
    norms, cohorts = inputs.norms, cohorts.opening(likes)
    given = given_terms(inputs.terms, streams)
    given["paying"] = _paying(inputs, streams, given["paying"])
    given["tuition"] = given_tuition(inputs, streams)
    given = {name: values[likes] for name, values in given.items()} | {"years": cohorts.years}
    usual = {"paying": 1, "intake_yield": 1, "years": 1}
    terms = {
        name: np.nan_to_num(values, nan=usual.get(name) or getattr(norms, name, None) or 0)
        for name, values in given.items()
    }
    courses, course = courses_of(streams, inputs)
    lessons = lessons_of(inputs, streams, likes, course, cohorts.held, intake)
    standing = cohorts.students, cohorts.counted, cohorts.retention
    income = income_terms(inputs, streams, terms, intake, likes)
    sizes = given_by_study_year(inputs, streams, "group_size")[likes, : cohorts.students.shape[1]]
    sizes = np.nan_to_num(sizes, nan=norms.group_size)
    return ResolvedInputs(
        inputs, streams, given, terms, courses, course, *standing, lessons, income, sizes
    )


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
