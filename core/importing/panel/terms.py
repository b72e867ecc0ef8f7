"""An intake in several terms, as that of years with the term as a breakdown.

Students, posts and money are yearly, so a plan needs the intake to be.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.data.arrays import Floats, Ints, summed_by
from core.data.panel import Panel
from core.importing.layout.labels import Labels
from core.importing.panel.assembly import timeline_of
from core.importing.panel.records import Dimension, Records
from core.importing.panel.tables import Counted
from core.importing.parsing.dates import is_part_of_year
from core.importing.parsing.measures import measure_of
from core.project.meaning.inquiry import Inquiry
from core.project.questions import Question
from core.project.study import Study
from core.text import say

# No university loses so many of its students from one term to the next.
_FEWER = 0.7


@dataclass(frozen=True)
class AcademicYear:
    # In the calendar's order.
    terms: tuple[str, ...]
    # The one that it ends with, and the largest, whose calendar year names it.
    last: int
    main: int

    def of(self, periods: Ints) -> Ints:
        count = len(self.terms)
        end = periods + (self.last - periods) % count
        return (end - (self.last - self.main) % count) // count


def are_intakes(name: str, sizes: Floats) -> bool:
    """Whether terms of these sizes count different students, and not the same ones again."""
    second, largest = np.sort(sizes)[-2:]
    return measure_of(name) == "new" or second < _FEWER * largest


def academic_year(
    study: Study, counts: Records, earlier: Panel | None, inquiry: Inquiry
) -> AcademicYear | None:
    """The year to read the terms into. None to keep them.

    It ends with the last term counted, so that the latest year is whole, as a count of students
    finds it. After a Refresh it ends where it did.
    """
    panel, project = study.imported, study.project
    tables = (table for source in project.sources for table in source.tables)
    if panel.calendar.step != "term" or not any(table.role == "inputs" for table in tables):
        return None
    target, terms = "".join(project.recipe.targets[-1:]), panel.calendar.season
    others = set(project.recipe.holding("students", "returning")) - {target}
    if terms < 2 or not target or others:
        return None
    sums = np.nansum(study.as_read.per_stream(target), axis=0)
    periods = np.array(panel.periods)
    sizes = summed_by(sums, periods % terms, terms)
    if not are_intakes(target, sizes):
        return None
    labels = {period % terms: label for label, period in timeline_of(counts).periods.items()}
    names = (_term_named(labels.get(term, "")) or f"T{term + 1}" for term in range(terms))
    year = AcademicYear(tuple(names), int(periods[sums > 0][-1] % terms), int(sizes.argmax()))
    if earlier and earlier.calendar.numbered and target in earlier.names:
        before = dict(zip(earlier.periods, np.nansum(earlier.per_stream(target), 0), strict=True))

        def misses(one: AcademicYear) -> float:
            return sum(abs(sums[one.of(periods) == y].sum() - n) for y, n in before.items())

        year = min([year, *(replace(year, last=last) for last in range(terms))], key=misses)
    question = Question(
        say("{name!q} is by term, and the plan is by year. How should it be read?", name=target),
        counts.period_place(0),
        key="terms",
        choices={
            "years": say(
                "By year, from {first!q} to the next {last!q}, with a row for each term",
                first=year.terms[(year.last + 1) % terms],
                last=year.terms[year.last],
            ),
            "terms": say("By term, with no students, posts or money"),
        },
        # A project's corrections and scenarios go by its periods.
        assumed="terms" if earlier and earlier.calendar.step == "term" else "years",
    )
    return year if inquiry.ask(question) == "years" else None


def _term_named(period: str) -> str:
    name = re.sub(r"\d{2,}\W*年?", "", period).strip(" '-/.,")
    return name if is_part_of_year(name) else ""


def by_year(tables: Sequence[Counted], year: AcademicYear) -> tuple[Counted, ...]:
    """Each table that is by term, by year and term. Any other stays as it is."""

    def changed(table: Counted) -> Counted:
        records, rows = table.records, table.rows
        timeline = timeline_of(records) if len(records) else None
        if timeline is None or timeline.calendar.season != len(year.terms):
            return table
        periods, count = timeline.periods, len(year.terms)

        def named(labels: Labels, names: dict[str, str]) -> Labels:
            return labels.mapped(lambda label: names.get(label, ""))

        years = {label: str(year.of(np.array(period))) for label, period in periods.items()}
        terms = {label: year.terms[period % count] for label, period in periods.items()}
        term = Dimension("", "breakdown", named(records.periods, terms))
        if rows:
            # The ledger finds the rows that were left out by their period.
            every = replace(rows.series.records, periods=named(rows.series.records.periods, years))
            rows = replace(rows, series=replace(rows.series, records=every))
        dimensions = (*records.dimensions, term)
        return Counted(
            replace(records, dimensions=dimensions, periods=named(records.periods, years)), rows
        )

    return tuple(map(changed, tables))
