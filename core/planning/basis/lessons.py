"""Who teaches whom: the load that each course brings each department, from hours or a ratio."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from core.data.arrays import Bools, Floats, Ints
from core.data.scopes import ALL, Scopes
from core.planning.basis.inputs import widest_first
from core.project.plan_forms import ALL_DEPARTMENTS
from core.project.planning import LONGEST_PROGRAMME, PlanInputs, Staff, Teaching
from core.text.languages import spellings

# A list of staff that leaves out more of the load than this is only some of them.
_FEW = 0.25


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
    # The hours that make a post; None where posts cannot be worked out.
    per_post: float | None = None
    # False where ratios alone give the load, which is then counted in posts.
    in_hours: bool = False
    # For each department. NaN where it is not given.
    in_post: Floats = field(default_factory=lambda: np.zeros(0))
    post_cost: Floats = field(default_factory=lambda: np.zeros(0))

    @property
    def hourly_cost(self) -> Floats:
        """For each lesson."""
        return np.nan_to_num(self.post_cost)[self.department] / (self.per_post or np.inf)


def lessons_of(
    inputs: PlanInputs, streams: Scopes, likes: Ints, course: Ints, held: Bools, intake: Floats
) -> Lessons:
    """The load that each course brings each department.

    A course's posts come from its hours, where it has some and the norm is given. Otherwise they
    come from its ratio: each student then brings that share of a post's hours.
    """
    norms, lessons = inputs.norms, _taught(inputs.teaching, streams, likes, course, held)
    per_post, in_hours = norms.hours_per_post, bool(lessons.departments)
    # One stream speaks for its course, and a programme that is yet to open takes after another.
    first = np.unique(course, return_index=True)[1]
    lessons = _by_own_staff(lessons, inputs.staff, streams, likes[first])
    without = first[~np.isin(course[first], lessons.course if per_post else ())]
    without = without[likes[without] == without]
    if by_ratio := list(_by_ratio(inputs, streams, without, per_post or 1.0)):
        teaching = [*(inputs.teaching if per_post else ()), *by_ratio]
        lessons = _taught(teaching, streams, likes, course, held)
        per_post, in_hours = per_post or 1.0, in_hours and bool(per_post)
    in_post = np.full(len(lessons.departments), np.nan)
    position = {name: place for place, name in enumerate(lessons.departments)}
    pay = np.full(len(streams.names), np.nan)
    for row in widest_first(inputs.staff, streams):
        if row.post_cost is not None and not row.department:
            pay[streams.rows(row.programme)] = row.post_cost
    load = np.bincount(course, intake)[lessons.course] * (
        lessons.per_group / norms.group_size + lessons.per_student
    )
    costs = _mean_pay(lessons, pay[likes][first], load, _usual_cost(inputs, position))
    for row in widest_first(inputs.staff, streams):
        place = position.get(_name(row))
        if place is not None and row.in_post is not None:
            in_post[place] = np.nan_to_num(in_post[place]) + row.in_post
        if row.post_cost is not None and place is not None:
            costs[place] = row.post_cost
    if has_all_staff(lessons) and np.isnan(in_post[0]):
        wide = [row for row in inputs.staff if row.in_post and row.programme == ALL]
        counted = [row for row in wide if not row.department] or wide
        in_post[0] = sum(row.in_post or 0 for row in counted) or np.nan
    rest = np.isnan(in_post)
    others = [*np.flatnonzero(rest)] == [position.get(ALL)]
    if others and load[rest[lessons.department]].sum() < _FEW * load.sum():
        # Those with no faculty, such as the undecided, are taught by the staff that are listed.
        usual = np.average(costs[~rest], weights=in_post[~rest] + 1e-9)
        in_post[rest], costs[rest] = 0, np.nan_to_num(costs[rest], nan=usual)
    costs *= 1 + norms.on_costs
    return replace(lessons, per_post=per_post, in_hours=in_hours, in_post=in_post, post_cost=costs)


def has_all_staff(lessons: Lessons) -> bool:
    """Whether all the hours came with no department's name."""
    return len(lessons.departments) == 1 and lessons.departments[0] in spellings(ALL_DEPARTMENTS)


def _by_own_staff(
    lessons: Lessons, staff: Sequence[Staff], streams: Scopes, speakers: Ints
) -> Lessons:
    """Hours that name no department go to the narrowest scope that has staff, as a ratio's do.

    Unless some course has none. `speakers` has a stream for each course.
    """
    if not has_all_staff(lessons):
        return lessons
    staffed = (r.programme for r in widest_first(staff, streams) if r.in_post and not r.department)
    owners = _narrowest(staffed, streams)
    own = [owners[stream] for stream in speakers[lessons.course].tolist()]
    if ALL in own:
        return lessons
    places = {name: place for place, name in enumerate(dict.fromkeys(own))}
    return replace(lessons, departments=tuple(places), department=np.array([*map(places.get, own)]))


def _mean_pay(lessons: Lessons, pay: Floats, load: Floats, usual: float) -> Floats:
    """For each department: the pay of the courses that it teaches, weighed by each lesson's load.

    `pay` is NaN for a course that has the usual one. So has a department that teaches such a
    course, unless it stands for all the staff.
    """
    count, own = len(lessons.departments), pay[lessons.course]
    filled = np.nan_to_num(own, nan=usual)
    weights = (load + 1e-9) * np.isfinite(filled)
    sums, whole = (
        np.bincount(lessons.department, w, count)
        for w in (weights * np.nan_to_num(filled), weights)
    )
    unusual = np.bincount(lessons.department, np.isfinite(own), count) > 0
    if count > 1 and np.isfinite(usual):
        unusual &= np.bincount(lessons.department, np.isnan(own), count) == 0
    return np.where(unusual, (sums / np.where(unusual, whole, 1)).round(6), usual)


def _usual_cost(inputs: PlanInputs, taught: Container[str]) -> float:
    """The norm, or else the average over the grades that have pay and no teaching of their own."""
    if inputs.norms.post_cost is not None:
        return inputs.norms.post_cost
    grades = [row for row in inputs.staff if is_grade(row, taught)]
    posts = sum(row.in_post or 0 for row in grades)
    return sum((r.in_post or 0) * (r.post_cost or 0) for r in grades) / posts if posts else np.nan


def is_grade(row: Staff, taught: Container[str]) -> bool:
    """Whether it gives only the pay of some of everyone's staff."""
    whose = row.programme == ALL and row.department not in taught
    return bool(whose and row.in_post and row.post_cost)


def _name(staff: Staff) -> str:
    return staff.department or staff.programme


def _by_ratio(
    inputs: PlanInputs, streams: Scopes, wanted: Ints, per_post: float
) -> Iterator[Teaching]:
    """A stream has the narrowest scope's ratio, and is taught by that scope's staff.

    Where that gives only a ratio, as a form of study does, its faculty's staff teach it, or
    everyone's departments. Departments share the students as they are staffed for them, or evenly.
    """
    staffs, usual = defaultdict[str, list[tuple[Staff, float]]](list), inputs.norms.ratio
    staffs[ALL], with_hours = [], {line.department for line in inputs.teaching}
    employers = defaultdict[str, list[Staff]](list)
    for row in widest_first(inputs.staff, streams):
        idle = row.in_post is not None and _name(row) not in with_hours
        if ratio := row.ratio or (usual if idle else None):
            staffs[row.programme].append((row, ratio))
        if idle and row.programme != ALL:
            employers[row.programme].append(row)
    if usual and not staffs[ALL]:
        staffs[ALL] = [(Staff(programme=ALL), usual)]
    everyones = [row for row, _ in staffs[ALL]] * any(row.department for row, _ in staffs[ALL])
    owners, employer = _narrowest(staffs, streams), _narrowest(employers, streams)
    for stream in wanted.tolist():
        own = staffs[scope := owners[stream]]
        if own and [row for row, _ in own] == [Staff(programme=scope, ratio=own[0][1])]:
            others = employers[employer[stream]] or everyones * streams.is_breakdown(scope)
            own = [(row, own[0][1]) for row in others] or own
        sizes = [(row.in_post or 0) * ratio for row, ratio in own]
        for (row, ratio), size in zip(own, sizes, strict=True):
            share = size / sum(sizes) if all(sizes) else 1 / len(own)
            yield Teaching(
                programme=streams.names[stream],
                department=_name(row),
                hours_per_student=per_post * share / ratio,
            )


def _narrowest(scopes: Iterable[str], streams: Scopes) -> list[str]:
    """For each stream, the last of the scopes that holds it, or else everyone's."""
    own = np.full(len(streams.names), ALL, dtype=object)
    for scope in scopes:
        own[streams.rows(scope)] = scope
    return own.tolist()


def _taught(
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
