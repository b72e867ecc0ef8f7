"""The tables of planning inputs, which are the same in a workbook and in the window."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import ValidationError

from core.errors import InputError
from core.project.base import Choice
from core.project.planning import Cohort, Norms, Teaching, Terms

Kind = Literal["text", "whole", "amount", "share"]


@dataclass(frozen=True)
class Field:
    name: str
    title: str
    kind: Kind
    tip: str = ""


@dataclass(frozen=True)
class Form:
    title: str
    # Its name in PlanInputs, and the type of its rows.
    name: str
    row: type[Choice]
    # The fields that tell one row from another.
    keys: tuple[Field, ...]
    figures: tuple[Field, ...]

    @property
    def fields(self) -> tuple[Field, ...]:
        return self.keys + self.figures

    def key(self, row: Choice) -> tuple[Any, ...]:
        return tuple(getattr(row, field.name) for field in self.keys)

    def build(self, values: Mapping[str, Any]) -> Any:
        """None leaves a figure to its default. Raises InputError."""
        try:
            return self.row(**{name: v for name, v in values.items() if v is not None})
        except ValidationError as error:
            fault = error.errors()[0]
            field = next(field for field in self.fields if field.name == fault["loc"][0])
            raise InputError(f"{field.title} {_wanted(field, fault)}.") from error


def _wanted(field: Field, fault: Mapping[str, Any]) -> str:
    if fault["type"] == "missing":
        return "is missing"
    if field.kind == "share":
        return "must be from 0% to 100%"
    for bound, words in (("ge", "at least"), ("gt", "more than"), ("le", "at most")):
        if bound in fault.get("ctx", ()):
            return f"must be {words} {fault['ctx'][bound]:g}"
    return "must be a whole number"


_PROGRAMME = Field("programme", "Programme", "text")
_STUDY_YEAR = Field("study_year", "Study year", "whole")
_GROUP = Field("group_size", "Largest group", "whole")
_VIABLE = Field("smallest_group", "Smallest group", "whole", "A smaller intake is flagged.")
_RETENTION = Field("retention", "Retention", "share", "The share that goes on to the next year.")

PROGRAMMES = Form(
    "Programmes",
    "terms",
    Terms,
    (_PROGRAMME,),
    (
        Field("years", "Length", "whole", "In years of study."),
        Field("cap", "Cap", "whole", "The most first-years that it can take."),
        _GROUP,
        _VIABLE,
        Field(
            "intake_yield",
            "Yield",
            "share",
            "Where applicants are forecast: the share that enrols.",
        ),
        Field("tuition", "Tuition", "amount", "For one student and one year."),
        Field("paying", "Paying", "share", "The share of students who pay; all unless given."),
        Field("discount", "Discount", "share", "The average discount on tuition."),
    ),
)
STUDENTS = Form(
    "Students",
    "cohorts",
    Cohort,
    (_PROGRAMME, _STUDY_YEAR),
    (Field("students", "Students", "whole", "In the year of the latest intake."), _RETENTION),
)
HOURS = Form(
    "Hours",
    "teaching",
    Teaching,
    (_PROGRAMME, _STUDY_YEAR, Field("department", "Department", "text")),
    (
        Field("hours_per_group", "Hours per group", "amount", "In a year."),
        Field("hours_per_student", "Hours per student", "amount", "In a year, as for marking."),
    ),
)
NORMS = Form(
    "Norms",
    "norms",
    Norms,
    (),
    (
        _GROUP,
        _VIABLE,
        _RETENTION,
        Field("hours_per_post", "Hours per post", "amount", "A full-time teacher's yearly norm."),
        Field("post_step", "Post step", "amount", "Posts are rounded up to this."),
    ),
)
ROW_FORMS = (PROGRAMMES, STUDENTS, HOURS)
