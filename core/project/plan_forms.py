"""The tables of planning inputs, which are the same in a workbook and in the window."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from pydantic import ValidationError

from core.errors import InputError
from core.project.base import Choice
from core.project.planning import (
    RISES,
    Budget,
    Census,
    Cohort,
    Fee,
    LastRates,
    Norms,
    Places,
    ProgrammeInputs,
    Staff,
    Teaching,
)
from core.text import Message, Text, say

Kind = Literal["text", "whole", "amount", "money", "share", "yes/no", "year"]


@dataclass(frozen=True)
class Field:
    name: str
    title: Message
    kind: Kind
    tip: Text = ""


@dataclass(frozen=True)
class Form:
    title: Message
    # Its name in PlanInputs, and the type of its rows.
    name: str
    row: type[Choice]
    # The fields that tell one row from another.
    keys: tuple[Field, ...]
    figures: tuple[Field, ...]

    @property
    def fields(self) -> tuple[Field, ...]:
        return self.keys + self.figures

    @property
    def needed(self) -> set[str]:
        """The keys that a row cannot do without."""
        return {key.name for key in self.keys if self.row.model_fields[key.name].is_required()}

    def key(self, row: Choice) -> tuple[Any, ...]:
        return tuple(getattr(row, field.name) for field in self.keys)

    def field(self, name: str) -> Field:
        return next(field for field in self.fields if field.name == name)

    def build(self, values: Mapping[str, Any]) -> Any:
        """A row of this form. None leaves a figure to its default. Raises InputError."""
        try:
            return self.row(**{name: v for name, v in values.items() if v is not None})
        except ValidationError as error:
            fault = error.errors()[0]
            field = self.field(str(fault["loc"][0]))
            raise InputError(_wanted(field, fault)) from error


def _wanted(field: Field, fault: Mapping[str, Any]) -> Message:
    title, bounds = field.title, fault.get("ctx", {})
    if fault["type"] == "missing":
        return say("{field} is missing.", field=title)
    if field.kind == "share":
        return say("{field} must be from 0% to 100%.", field=title)
    if "ge" in bounds:
        return say("{field} must be at least {bound:g}.", field=title, bound=bounds["ge"])
    if "gt" in bounds:
        return say("{field} must be more than {bound:g}.", field=title, bound=bounds["gt"])
    if "le" in bounds:
        return say("{field} must be at most {bound:g}.", field=title, bound=bounds["le"])
    return say("{field} must be a whole number.", field=title)


_PROGRAMME = Field(
    "programme",
    say("Programme"),
    "text",
    say("A programme, a faculty or any breakdown. Join several with a slash: Law / Part-time."),
)
_STUDY_YEAR = Field("study_year", say("Study year"), "whole")
_YEAR = Field("period", say("Year"), "year")
_LENGTH = Field("years", say("Length"), "amount", say("In years of study."))
_GROUP = Field("group_size", say("Largest group"), "whole")
_VIABLE = Field(
    "smallest_group", say("Smallest group"), "whole", say("A smaller intake is flagged.")
)
_RETENTION = Field(
    "retention",
    say("Retention"),
    "share",
    say("The share that goes on to the next year. Counts of students replace a norm of 100%."),
)
_TUITION = Field(
    "tuition",
    say("Tuition"),
    "money",
    say("For one student and one year, where no price list has the planned years."),
)
_INDEXATION = Field(
    "indexation",
    say("Indexation"),
    "share",
    say("How much fees grow each year, past the last that is given."),
)
_DISCOUNT = Field("discount", say("Discount"), "share", say("The average discount on tuition."))
_CHARGES = Field(
    "charges",
    say("Other charges"),
    "money",
    say("What every student pays in a year beside tuition, with no discount."),
)
_GRANT = Field("grant", say("Grant"), "money", say("What a funded place brings in a year."))
_STUDENT_COST = Field(
    "student_cost", say("Cost per student"), "money", say("In a year, apart from teaching posts.")
)
_RATIO = Field(
    "ratio",
    say("Students per post"),
    "amount",
    say("The student-staff ratio. It gives the posts where there are no teaching hours."),
)
_POST_COST = Field("post_cost", say("Cost of a post"), "money", say("In a year."))
_BY_STUDY_YEAR = say("Where it differs between study years.")
_DEPARTMENT = Field("department", say("Department"), "text")

PROGRAMMES = Form(
    say("Programmes"),
    "terms",
    ProgrammeInputs,
    (_PROGRAMME,),
    (
        _LENGTH,
        Field("cap", say("Cap"), "whole", say("The most first-years that it can take in all.")),
        _GROUP,
        _VIABLE,
        Field(
            "intake_yield",
            say("Yield"),
            "share",
            say("Where applicants are forecast: the share that enrols."),
        ),
        _TUITION,
        _INDEXATION,
        Field(
            "paying",
            say("Paying"),
            "share",
            say("The share of students who pay, where the intake does not tell them apart."),
        ),
        _DISCOUNT,
        _CHARGES,
        _GRANT,
        Field(
            "grant_places",
            say("Places with a grant"),
            "whole",
            say("The grant is paid for at most so many students of each intake."),
        ),
        _STUDENT_COST,
        _RETENTION,
        Field(
            "on_books",
            say("Students in all"),
            "whole",
            say("In the year of the latest intake, where they are not counted by study year."),
        ),
    ),
)
STUDENTS = Form(
    say("Students"),
    "cohorts",
    Cohort,
    (_PROGRAMME, _STUDY_YEAR),
    (
        Field("students", say("Students"), "whole", say("In the year of the latest intake.")),
        _RETENTION,
        replace(_TUITION, tip=_BY_STUDY_YEAR),
        replace(_GROUP, tip=_BY_STUDY_YEAR),
    ),
)
CENSUSES = Form(
    say("Students by year"),
    "censuses",
    Census,
    (_PROGRAMME, _YEAR, _STUDY_YEAR),
    (Field("students", say("Students"), "whole"),),
)
# The department of hours that name none.
ALL_DEPARTMENTS = say("All departments")
HOURS = Form(
    say("Hours"),
    "teaching",
    Teaching,
    (_PROGRAMME, _STUDY_YEAR, _DEPARTMENT),
    (
        Field("hours_per_group", say("Hours per group"), "amount", say("In a year.")),
        Field(
            "hours_per_student",
            say("Hours per student"),
            "amount",
            say("In a year, as for marking."),
        ),
    ),
)
FEES = Form(say("Fees"), "fees", Fee, (_PROGRAMME, _YEAR), (_TUITION,))
PLACES = Form(
    say("Places by year"),
    "places",
    Places,
    (_PROGRAMME, _YEAR),
    (Field("places", say("Places"), "whole"),),
)
STAFF = Form(
    say("Staff"),
    "staff",
    Staff,
    (_PROGRAMME, _DEPARTMENT),
    (
        Field("in_post", say("Staff in post"), "amount", say("In full-time posts.")),
        _RATIO,
        _POST_COST,
    ),
)
BUDGETS = Form(
    say("Budgets"),
    "budgets",
    Budget,
    (_PROGRAMME, _YEAR),
    (
        Field(
            "scholarships", say("Scholarships"), "money", say("In a year, for all its students.")
        ),
        Field("overheads", say("Overheads"), "money", say("In a year, for all its students.")),
        Field(
            "other_income",
            say("Other income"),
            "money",
            say("In a year, apart from the fees and grants that come with each student."),
        ),
    ),
)
LAST_RATES = Form(
    say("Last year's rates"),
    "last_rates",
    LastRates,
    (_PROGRAMME,),
    (_DISCOUNT, _CHARGES, _GRANT, _STUDENT_COST, _RATIO, _POST_COST),
)
NORMS = Form(
    say("Norms"),
    "norms",
    Norms,
    (),
    (
        _GROUP,
        _VIABLE,
        _RETENTION,
        Field(
            "hours_per_post",
            say("Hours per post"),
            "amount",
            say("A full-time teacher's yearly norm."),
        ),
        _RATIO,
        Field("post_step", say("Post step"), "amount", say("Posts are rounded up to this.")),
        _LENGTH,
        _INDEXATION,
        Field(
            "fixed_at_entry",
            say("Fees fixed at entry"),
            "yes/no",
            say("Students keep the fee of their first year. Otherwise all pay the current fee."),
        ),
        _GRANT,
        Field(
            "grant_rise", say("Rise in grants"), "share", say("How much the grant grows each year.")
        ),
        Field(
            "grant_beside_fee",
            say("Grant beside the fee"),
            "yes/no",
            say("Paying students bring the grant too, as they do where no place is funded."),
        ),
        _POST_COST,
        Field(
            "on_costs",
            say("On-costs"),
            "share",
            say("Contributions and benefits, on top of the cost of a post."),
        ),
        Field(
            "pay_rise",
            say("Pay rise"),
            "share",
            say("How much the cost of a post grows each year, from the first planned one."),
        ),
        _STUDENT_COST,
        Field(
            "cost_rise",
            say("Rise in other costs"),
            "share",
            say("How much the cost per student and the budget for overheads grow each year."),
        ),
        Field(
            "overhead_rate",
            say("Overhead rate on costs"),
            "share",
            say("On top of the cost of staff and of students."),
        ),
        Field(
            "overhead_share",
            say("Overhead rate on revenue"),
            "share",
            say("The share of the revenue that goes to the centre."),
        ),
        Field(
            "shared_groups",
            say("Shared groups"),
            "yes/no",
            say("Funded and paying students are taught together."),
        ),
        Field(
            "quotas_return",
            say("Unfilled quotas return"),
            "yes/no",
            say("Quota places that stay empty go to the general competition."),
        ),
        Field(
            "keep_to_budget",
            say("Keep to the budget"),
            "yes/no",
            say("What last year's budget has beyond the plan's arithmetic counts in every year."),
        ),
        Field("currency", say("Currency"), "text"),
        Field("institution", say("Institution"), "text", say("It heads the exported papers.")),
    ),
)
ROW_FORMS = (PROGRAMMES, STUDENTS, CENSUSES, HOURS, STAFF, FEES, BUDGETS, PLACES, LAST_RATES)
GROWTH = ("indexation", *dict.fromkeys(RISES.values()))
# Shares that are seldom large, so that a bare 1 is one per cent.
SMALL_SHARES = ("discount", "overhead_rate", "overhead_share", "on_costs", *GROWTH)
