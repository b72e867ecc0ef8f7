"""The first guess at what each column of figures holds: by its shape, and then by its heading."""

from __future__ import annotations

from itertools import product

import numpy as np

from core.data.panel import Panel, Variable
from core.importing.panel.targets import is_plan
from core.importing.parsing import words
from core.importing.parsing.measures import STAGES, Measure, counts_people, measure_of
from core.importing.plan_sheets.prices import is_fee
from core.project.kinds import FigureKind
from core.project.starters import is_starter

_OF_MEASURE: dict[Measure, FigureKind] = {
    "new": "entrants",
    "enrolled": "entrants",
    "accepted": "stage",
    "admits": "stage",
    "applicants": "stage",
    "students": "students",
    "places": "places",
    "graduates": "people",
}
_SCORE, _STAFF, _INCOME, _AMOUNT = map(words.listed, ("score", "staff", "income", "amount"))
# A rate that is typed to two digits is this near to the ratio that it stands for.
_ROUNDED = 0.02
# Among more counts, the pairs are too many to try.
_MOST_COUNTS = 8


def kind_of_figures(variable: Variable, panel: Panel) -> FigureKind:
    name = variable.name
    if variable.categories or is_starter(name):
        return "factor"
    if _is_ratio_of_counts(variable, panel) or _is_share_of_students(variable):
        return "score"
    kind = kind_of_heading(name)
    if variable.shared and len(panel.streams) > 1:
        # Given for no programme, it is the region's, unless it is plainly the university's own.
        own = kind in ("price", "income", "amount", "staff", "wanted", "places")
        return kind if own and not words.DERIVED.within(name) else "factor"
    return kind


def kind_of_heading(name: str) -> FigureKind:
    measure = measure_of(name)
    if is_plan(name):
        return "wanted"
    if is_fee(name):
        return "price"
    if _SCORE.within(name) or (measure == "rate" and words.COUNTED.within(name)):
        return "score"
    if measure != "rate" and measure not in STAGES:
        named: dict[FigureKind, words.Words] = {
            "income": _INCOME,
            "amount": _AMOUNT,
            "staff": _STAFF,
        }
        for kind, known in named.items():
            if known.within(name):
                return "amount" if kind == "staff" and measure == "money" else kind
    return _OF_MEASURE.get(measure, "people" if words.VALUE.are(name) else "factor")


def _is_share_of_students(variable: Variable) -> bool:
    known = variable.values[np.isfinite(variable.values)]
    return counts_people(variable.name) and bool((known <= 1).all() and (known % 1).any())


def _is_ratio_of_counts(variable: Variable, panel: Panel) -> bool:
    """Whether it is one count over another, as a yield or the applicants for a place are."""
    values = panel.per_stream(variable.name)
    if not (values % 1 > 0).any():
        return False
    counts = [panel.per_stream(name) for name in panel.names if counts_people(name)]
    for above, below in product(counts[:_MOST_COUNTS], repeat=2):
        known = (values > 0) & (above > 0) & (below > 0) & (above != below)
        shares = values[known] * below[known] / above[known]
        for scale in (1, 100) if len(shares) > 3 else ():
            if np.mean(np.abs(shares / scale - 1) < _ROUNDED) > 0.9 and np.ptp(values[known]):
                return True
    return False
