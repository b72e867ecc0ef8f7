"""What a heading says that its figures are."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

from core.importing.parsing import words
from core.importing.parsing.words import listed

Measure = Literal[
    "rate",
    "fee",
    "money",
    "places",
    "births",
    "graduates",
    "applicants",
    "admits",
    "accepted",
    "new",
    "enrolled",
    "students",
    "people",
    "factor",
    "",
]
# The first that fits decides: "Applicants per place" is a rate, "Freshman applicants" applicants.
_WORDS: tuple[tuple[Measure, words.Words], ...] = (
    ("rate", listed("ratio", "score")),
    ("money", listed("income")),
    ("fee", listed("fee")),
    ("money", listed("money")),
    ("births", listed("births", "leavers")),
    ("graduates", listed("graduates")),
    ("applicants", listed("applicants")),
    ("places", listed("places")),
    ("accepted", listed("accepted")),
    ("admits", listed("admits")),
    ("new", listed("new")),
    ("enrolled", listed("enrolled")),
    ("factor", listed("factor")),
    ("people", listed("people")),
    ("students", listed("students")),
)
# In the order in which an applicant passes them.
STAGES: tuple[Measure, ...] = ("applicants", "admits", "accepted", "enrolled", "new")
_NOT_ADDED: tuple[Measure, ...] = ("rate", "fee", "money")
_ENROLLED, _FEE, _FUNDING = map(listed, ("enrolled", "fee", "funding"))


@lru_cache(maxsize=1 << 14)
def measure_of(name: str) -> Measure:
    # "Fee-paying students" are people and no fee, as are "Entrants by fee status".
    name = words.PAYING.split(name)[1]
    if _FEE.within(_FUNDING.split(name)[0]):
        name = _FUNDING.split(name)[1]
    if words.CHANGE.begin(name) or words.CHANGE.end(name):
        return "rate"
    found = [measure for measure, kind in _WORDS if kind.within(name)]
    measure: Measure = found[0] if found else ""
    # "Admitted students who enrolled", or "Enrolled on funded places".
    earlier = measure in ("applicants", "places", "accepted", "admits")
    return "enrolled" if earlier and _ENROLLED.within(name) and not _is_limit(name) else measure


def _is_limit(name: str) -> bool:
    return dict(_WORDS)["places"].end(name) and len(name.split()) < 3


def counts_students(name: str) -> bool:
    """Students or applicants, as against births or places."""
    return measure_of(name) in (*STAGES, "students")


def counts_people(name: str) -> bool:
    """Whether it adds up over programmes."""
    return counts_students(name) or measure_of(name) in ("places", "graduates")


def is_rate_or_price(name: str) -> bool:
    return measure_of(name) in _NOT_ADDED


def is_measure(name: str) -> bool:
    return bool(measure_of(name)) and not words.SUBJECT.within(name)


def mostly_measures(labels: Iterable[str]) -> bool:
    distinct = set(labels) - {""}
    return bool(distinct) and 2 * sum(map(is_measure, distinct)) >= len(distinct)
