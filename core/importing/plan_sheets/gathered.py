"""The planning inputs that have been read so far."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from core.data.arrays import Floats
from core.errors import InputError, Place
from core.importing.plan_sheets.currencies import Currencies
from core.importing.plan_sheets.headings import InputHeading
from core.importing.plan_sheets.naming import Names
from core.importing.problems import Problem, UnreadableError
from core.project.meaning.inquiry import Inquiry
from core.project.plan_forms import CENSUSES, PROGRAMMES, STUDENTS, Field, Form
from core.project.planning import LONGEST_PROGRAMME, BudgetTotal
from core.text import Message

_USUAL_LENGTH = 4


@dataclass
class Gathered:
    """What has been read so far."""

    names: Names
    money: Currencies
    # Streams by the last few periods.
    intakes: Floats
    # The first year that will be planned.
    planned: int
    # The year whose rates are read, where a sheet gives them for several.
    rates_of: int
    # Where the first table begins, for what concerns no one cell.
    place: Place
    tables: dict[str, dict[tuple[Any, ...], Any]]
    # Whether each stream is read in parts that the intake lacks, as `mixing` describes.
    parted: bool
    norms: dict[str, Any] = field(default_factory=dict)
    # As a title suggests it.
    institution: str = ""
    # What each variable of fees is multiplied by, to be a year's in the plan's currency.
    scales: dict[str, float] = field(default_factory=dict)
    # Whether any rate is given for several years.
    dated_rates: bool = False
    # Those in the tables of the history: the scope, the input, its figure and where that stands.
    yearly_rates: list[tuple[str, str, float, Place]] = field(default_factory=list)
    # The staff of each grade that heads a column, with any rows of totals.
    grades: Counter[str] = field(default_factory=Counter)
    # The fullest classes' size, and where they are counted.
    class_size: tuple[int, Place] | None = None
    # The largest of the price list.
    listed_fee: float = 0
    budget_totals: list[BudgetTotal] = field(default_factory=list)
    # Those of the inputs that were read.
    headings: list[InputHeading] = field(default_factory=list)
    # Each heading of places, with the title above it and its cell.
    places_named: list[tuple[str, str, Place]] = field(default_factory=list)
    # By a heading that has one figure: that figure, as it was read.
    shown: dict[str, Message] = field(default_factory=dict)
    # By the name of a coefficient, each scope's.
    coefficients: dict[str, dict[str, float]] = field(default_factory=dict)
    # By input, and then by scope and study year: the figures that `averages` makes one of.
    uneven: defaultdict[Field, dict[tuple[str, int | None], float]] = field(
        default_factory=lambda: defaultdict(dict)
    )
    # By input, scope and year: the words that gave it last, and their figure.
    given_by: dict[tuple[str, str, int | None], tuple[str, Any]] = field(default_factory=dict)
    # By input, the years that head its figures where only one year's are read. None for no year.
    years_of: defaultdict[str, set[int | None]] = field(default_factory=lambda: defaultdict(set))
    # The names of sheets, columns and lines whose figures reach no figure of the plan.
    unused: list[str] = field(default_factory=list)
    spellings: dict[str, str] = field(default_factory=dict)
    # The scopes that reach no stream, and where each is first named.
    strangers: dict[str, Place] = field(default_factory=dict)
    # By form and key, the rows whose tuition is for a whole course, and where that is said.
    course_fees: dict[tuple[Form, tuple[Any, ...]], tuple[InputHeading, Place]] = field(
        default_factory=dict
    )

    @property
    def inquiry(self) -> Inquiry:
        return self.money.inquiry

    @property
    def largest_fee(self) -> float:
        rows = (row for table in self.tables.values() for row in table.values())
        return (
            max((getattr(row, "tuition", None) or 0 for row in rows), default=0) or self.listed_fee
        )

    def year_to_read(self, years: Iterable[int | None]) -> int | None:
        """Of the years for which a rate is given, the nearest. Of two as near, the earlier."""
        given = set(years)
        self.dated_rates |= len(given) > 1
        return min(given, key=lambda year: abs((year or 0) - self.rates_of + 0.1))

    def students(self, scope: str, study_year: int | None = None) -> float:
        """The scope's students as the sheets count them: in one study year, or in all."""
        return float(self.on_books(study_year)[self.names.streams.rows(scope)].sum())

    def on_books(self, study_year: int | None = None) -> Floats:
        """Each stream's students. What a part's count leaves of a whole one is the other part's."""
        streams, totals = self.names.streams, Counter[str]()
        censuses = self.tables[CENSUSES.name].values()
        latest = max((row.period for row in censuses), default=0)
        counts = [row for row in self.tables[STUDENTS.name].values() if row.students]
        for row in counts or [one for one in censuses if one.period == latest]:
            totals[row.programme] += (row.students or 0) * (study_year in (None, row.study_year))
        for row in self.tables[PROGRAMMES.name].values() if study_year is None else ():
            if row.on_books is not None:
                totals.setdefault(row.programme, row.on_books)
        students = np.full(len(streams.names), np.nan)
        for scope in sorted(totals, key=streams.rank, reverse=True):
            rows = streams.rows(scope)
            if len(free := rows[np.isnan(students[rows])]):
                weights = self.intakes[free, -1] + 1e-9
                left = max(totals[scope] - np.nansum(students[rows]), 0)
                funded = self.names.funded[free]
                weights *= funded if funded.any() and self.parted else 1
                students[free] = left * weights / weights.sum()
        return np.nan_to_num(students)

    def by_study_year(self) -> Floats:
        """Streams by study years: the students or, where none are counted, the intakes."""
        students = np.column_stack([self.on_books(n + 1) for n in range(LONGEST_PROGRAMME)])
        held = (
            np.arange(LONGEST_PROGRAMME) < np.nan_to_num(self.lengths, nan=_USUAL_LENGTH)[:, None]
        )
        return students if students.any() else self.intakes[:, -1:] * held

    @property
    def lengths(self) -> Floats:
        """Each stream's, as given. NaN where it is not."""
        own = self.by_stream([*self.tables[PROGRAMMES.name].values()], "years")
        return np.where(np.isnan(own), self.norms.get("years") or np.nan, own)

    def by_stream(self, rows: Sequence[Any], name: str) -> Floats:
        """The narrowest row's figure for each stream. NaN where none has one."""
        streams = self.names.streams
        values = np.full(len(streams.names), np.nan)
        for row in sorted(rows, key=lambda one: streams.rank(one.programme)):
            if getattr(row, name) is not None:
                values[streams.rows(row.programme)] = getattr(row, name)
        return values

    def give(self, form: Form, values: Mapping[str, Any], place: Place) -> None:
        """Adds figures to the row that the keys among `values` name."""
        key, table = tuple(values.get(one.name) for one in form.keys), self.tables[form.name]
        table[key] = built(form, dict(table.get(key, ())) | dict(values), place)

    def count_groups(self, groups: float, sheet: str) -> None:
        """Keeps last year's groups, as the office counts them, for the tie-out."""
        year = self.planned - 1
        total = BudgetTotal(figure="groups", period=year, value=groups, sheets=sheet, written=True)
        self.budget_totals.append(total)

    @property
    def has_group_size(self) -> bool:
        return bool(self.norms.get("group_size") or self.gives(PROGRAMMES, "group_size"))

    def gives(self, form: Form, name: str) -> bool:
        """Whether any row of the form has this figure."""
        return any(getattr(row, name, None) for row in self.tables[form.name].values())


def built(form: Form, values: Mapping[str, Any], place: Place) -> Any:
    try:
        return form.build(values)
    except InputError as error:
        raise UnreadableError(Problem(error.message, place)) from error
