"""Where everything lies in the workbook, so that one sheet's formulas can refer to another's."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import groupby
from typing import Literal

import numpy as np

from core.exporting.sheet import TOP, address, span
from core.planning.plan import Plan
from core.planning.scenarios import ratios
from core.planning.statement import ITEMS, Item
from core.project.plan_forms import NORMS, PROGRAMMES
from core.project.planning import RISES, Figure
from core.text import Message, say

# Each figure's sheet, and the column of its first period.
PLACES: Mapping[Figure, tuple[Message, int]] = {
    "intake": (say("Intake"), 3),
    "students": (say("Students"), 4),
    "graduates": (say("Graduates"), 1),
    "groups": (say("Groups"), 2),
    "hours": (say("Load"), 1),
    "posts": (say("Staffing"), 1),
    "revenue": (say("Revenue"), 1),
    "cost": (say("Cost"), 1),
    "margin": (say("Margin"), 1),
}
ASSUMPTIONS, FEES, TEACHING = say("Assumptions"), say("Fees"), say("Teaching")
SHARES, SUBTOTALS, ACCOUNTS = say("Shares"), say("Subtotals"), say("Accounts")
# The row that stands for a figure's total, which lies between the header and the first row.
TOTAL = -1
TERMS_TOP = TOP + len(NORMS.fields) + 2
# Fees have a sheet of their own, and so have the students with their retention.
TERMS = tuple(
    field for field in PROGRAMMES.fields if field.name not in ("tuition", "on_books", "retention")
)
RETENTION_COLUMN = 2
# On the Teaching sheet.
PER_GROUP_COLUMN, PER_STUDENT_COLUMN, HOURS_COLUMN = 3, 4, 5
# The blocks of the Accounts sheet, each with a column for every period.
Account = Item | Literal["scholarship_budget", "overhead_budget"]
ACCOUNT_NAMES: tuple[Account, ...] = (*ITEMS, "scholarship_budget", "overhead_budget")
# The figures that have no row for each stream on their own sheet.
SHARED_OUT: tuple[Figure, ...] = ("students", "groups", "hours", "posts")


def figure_cell(figure: Figure, row: int, step: int, here: bool = False) -> str:
    sheet, first = PLACES[figure]
    return address(TOP + 2 + row, first + step, "" if here else sheet)


def norm_cell(name: str) -> str:
    row = TOP + 1 + [field.name for field in NORMS.fields].index(name)
    return address(row, 1, ASSUMPTIONS, fixed=True)


def term_cell(stream: int, name: str) -> str:
    column = [field.name for field in TERMS].index(name)
    return address(TERMS_TOP + 1 + stream, column, ASSUMPTIONS, fixed=True)


def added(terms: Iterable[str]) -> str:
    parts = list(terms)
    return parts[0] if len(parts) == 1 else f"({'+'.join(parts)})" if parts else "0"


def times(term: str, factor: float) -> str:
    return term if factor == 1 else f"{term}*{factor:.15g}"


def runs(rows: Sequence[int]) -> list[tuple[int, int]]:
    """The first and the last of each run of consecutive rows."""
    grouped = (list(run) for _, run in groupby(enumerate(rows), lambda pair: pair[1] - pair[0]))
    return [(run[0][1], run[-1][1]) for run in grouped]


class CellMap:
    """The places that depend on the plan's streams and periods."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self.resolved, self.steps = plan, plan.resolved, len(plan.periods)
        self.lengths = (self.resolved.part_of_year > 0).sum(axis=1).tolist()
        self._first_students = np.cumsum([0, *self.lengths]).tolist()
        self.first_groups = np.cumsum([0, *self.resolved.course_years.sum(axis=1)]).tolist()
        # The Fees sheet goes back to the year in which the oldest students entered.
        fixed = self.resolved.inputs.norms.fixed_at_entry
        self.fee_steps = range(-max(fixed * (max(self.lengths) - 1), 1), self.steps)
        self.fees_change = bool((plan.levers.fee_ratio != 1).any())
        self.shared = [figure for figure in SHARED_OUT if figure in plan.given]
        self.labels = [label for label in plan.streams.labels if label.kind != "programme"]
        self.sized_by_year = self.resolved.group_sizes != self.resolved.terms["group_size"][:, None]
        self._years_of_rise = {name: plan.planned.years_of_rise(name).tolist() for name in RISES}
        self._retention = ratios(plan.scenario, "retention", plan.streams, plan.periods)
        self._sizes = ratios(plan.scenario, "group-size", plan.streams, plan.periods)

    def students(self, stream: int, year: int, step: int, here: bool = False) -> str:
        return figure_cell("students", self._first_students[stream] + year, step, here)

    def all_years(self, stream: int, step: int) -> str:
        last = self.students(stream, self.lengths[stream] - 1, step, here=True)
        return f"SUM({self.students(stream, 0, step)}:{last})"

    def full_years(self, stream: int, step: int) -> str:
        """The stream's students, with a short last year counted in part."""
        last = self.lengths[stream] - 1
        missing = 1 - self.resolved.part_of_year[stream, last]
        if not missing:
            return self.all_years(stream, step)
        return (
            f"({self.all_years(stream, step)}-{times(self.students(stream, last, step), missing)})"
        )

    def course_students(self, course: int, year: int, step: int) -> str:
        streams = self.resolved.course_streams[course]
        return added(self.students(row, year, step) for row in streams if year < self.lengths[row])

    def retention(self, stream: int, year: int, step: int) -> str:
        row = TOP + 2 + self._first_students[stream] + year
        cell = address(row, RETENTION_COLUMN, PLACES["students"][0], fixed=True)
        ratio = self._retention[stream, step]
        return cell if ratio == 1 else f"MIN({times(cell, ratio)},MAX({cell},1))"

    def group_size(self, course: int, year: int, step: int) -> str:
        def own(stream: int) -> str:
            # A study year's own size stands after its students and their ranges.
            if year < self.lengths[stream] and self.sized_by_year[stream, year]:
                return self.students(stream, year, 3 * self.steps)
            return term_cell(stream, "group_size")

        sizes = [
            own(row) if ratio == 1 else f"MAX(ROUND({times(own(row), ratio)},0),1)"
            for row in self.resolved.course_streams[course]
            for ratio in [self._sizes[row, step]]
        ]
        return sizes[0] if len(sizes) == 1 else f"MIN({','.join(sizes)})"

    def fee_column(self, step: int) -> int:
        return 1 + self.fee_steps.index(step)

    def change_column(self, step: int) -> int:
        return 1 + len(self.fee_steps) + step

    def paid_column(self, step: int) -> int:
        return self.fee_column(step) + len(self.fee_steps) + self.steps * self.fees_change

    def paid(self, stream: int, step: int) -> str:
        """The average student's fee, before any discount."""
        return address(TOP + 1 + stream, self.paid_column(step), FEES)

    def account_column(self, name: Account, step: int) -> int:
        return 1 + ACCOUNT_NAMES.index(name) * self.steps + step

    def account(self, name: Account, first: int, last: int, step: int) -> str:
        return span(TOP + 1 + first, TOP + 1 + last, self.account_column(name, step), ACCOUNTS)

    def risen(self, name: str, step: int) -> str:
        """As a factor that follows an input of `RISES`."""
        years = self._years_of_rise[name][step]
        return f"*(1+{norm_cell(RISES[name])})^{years}" if years else ""

    def per_post(self) -> str:
        return norm_cell("hours_per_post") if self.resolved.inputs.norms.hours_per_post else "1"

    def post_cost(self, department: int) -> str:
        """The cell with the cost of a department's post.

        It stands after the posts and their ranges.
        """
        return address(TOP + 2 + department, 1 + 3 * self.steps, PLACES["posts"][0], fixed=True)

    def share_column(self, figure: Figure, step: int) -> int:
        return 1 + len(self.labels) + self.shared.index(figure) * self.steps + step

    def by_stream(self, figure: Figure, first: int, last: int, step: int) -> str:
        """The cells of these streams, on the sheet that has one row for each."""
        if figure in SHARED_OUT:
            column = self.share_column(figure, step)
            return span(TOP + 1 + first, TOP + 1 + last, column, SHARES)
        sheet, column = PLACES[figure]
        return span(TOP + 2 + first, TOP + 2 + last, column + step, sheet)

    def lesson_column(self, figure: Figure, step: int) -> int:
        """Each lesson's part of its department's hours or posts. Its number lies before them."""
        if figure == "hours" and not self.hours_overridden:
            return HOURS_COLUMN + step
        before = "posts" in self.plan.given and figure == "hours"
        return HOURS_COLUMN + self.steps * (1 + before) + 1 + step

    @cached_property
    def post_cost_column(self) -> int:
        """The last of the Teaching sheet."""
        shares = ("posts" in self.plan.given) + self.hours_overridden
        return HOURS_COLUMN + self.steps * (1 + shares) + 1

    def lessons_of(
        self, course: int, column: int, year: int | None = None, costed: bool = False
    ) -> str:
        """The sum of a column of the Teaching sheet, over a course or one of its years.

        If `costed`, each row is multiplied by the cost of its department's post.
        """
        years = self.resolved.course_years.shape[1]
        low, high = (0, years) if year is None else (year, year + 1)
        first, stop = self._lesson_keys.searchsorted([course * years + low, course * years + high])
        rows = TOP + 1 + int(first), TOP + int(stop)
        if stop == first:
            return "0"
        own, costs = (span(*rows, at, TEACHING) for at in (column, self.post_cost_column))
        return f"SUMPRODUCT({own},{costs})" if costed else f"SUM({own})"

    def share_of_course(self, stream: int, step: int) -> str:
        """As a factor that follows an amount. Empty where the stream is the whole course."""
        rows = self.resolved.course_streams[int(self.resolved.course[stream])]
        if len(rows) == 1:
            return ""
        ranges = (self.by_stream("students", *run, step) for run in runs(rows))
        together, own = f"SUM({','.join(ranges)})", self.by_stream("students", stream, stream, step)
        return f"*IF({together}=0,1/{len(rows)},{own}/{together})"

    def of_department(self, department: int, step: int) -> str:
        """By its number, since SUMIF would read * and ? in a name as wildcards."""
        rows = TOP + 1, TOP + len(self.resolved.lessons.course)
        numbers = span(*rows, HOURS_COLUMN + self.steps, TEACHING)
        return f"SUMIF({numbers},{department + 1},{span(*rows, HOURS_COLUMN + step, TEACHING)})"

    @cached_property
    def hours_overridden(self) -> bool:
        return any(override.figure == "hours" for override in self.plan.overrides)

    @cached_property
    def _lesson_keys(self) -> np.ndarray:
        lessons = self.resolved.lessons
        return lessons.course * self.resolved.course_years.shape[1] + lessons.year
