"""Norms that differ where the plan has one figure: by study year, or between students."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

import numpy as np

from core.data.arrays import Floats
from core.data.scopes import ALL
from core.importing.parsing.words import TOTAL
from core.importing.plan_sheets.gathered import Gathered
from core.project.plan_forms import NORMS, PROGRAMMES, ROW_FORMS, Field
from core.text import say

# By scope and study year. None stands for every study year.
Uneven = Mapping[tuple[str, int | None], float]

# The plan divides by these, so it is their inverses that are averaged.
_DIVISORS = ("ratio", "hours_per_post")


def is_for_everyone(field: Field) -> bool:
    """Whether it is a number that the plan has only one of."""
    by_scope = any(field.name == one.name for form in ROW_FORMS for one in form.figures)
    return field in NORMS.fields and not by_scope and field.kind not in ("text", "yes/no")


def averages(found: Gathered) -> Iterator[tuple[Field, str, float]]:
    """Each uneven input with a scope, and its average over that scope's students."""
    told, weights = set[Field](), found.by_study_year() if found.uneven else np.zeros(0)
    for field, given in found.uneven.items():
        scopes = [ALL] if is_for_everyone(field) else dict.fromkeys(scope for scope, _ in given)
        for scope in scopes:
            own = {key: v for key, v in given.items() if key[0] == scope or is_for_everyone(field)}
            value = _average(found, field, scope, own, weights)
            if value not in own.values() and field not in told:
                told.add(field)
                text = say(
                    "{field!q} differs between students. The plan takes its average.",
                    field=field.title,
                )
                found.inquiry.note(text, found.place)
            yield field, scope, value


def _average(found: Gathered, field: Field, scope: str, given: Uneven, weights: Floats) -> float:
    """Those with no figure take the usual one, or else the others'."""
    streams = found.names.streams
    text, usual = found.given_by.get((field.name, scope, None), ("", None))
    if usual is not None and TOTAL.within(text):
        # An overall rate has the exceptions in it already.
        return float(usual)
    terms = found.tables[PROGRAMMES.name].get((scope,))
    others = (usual, getattr(terms, field.name, None), found.norms.get(field.name))
    usual = next((one for one in others if one is not None), None)
    values = np.full(weights.shape, np.nan if usual is None else float(usual))
    for own, year in sorted(given, key=lambda key: (streams.rank(key[0]), key[1] or 0)):
        values[streams.rows(own), year - 1 if year else slice(None)] = given[own, year]
    values, weights = (one[streams.rows(scope)] for one in (values, weights))
    known, power = np.isfinite(values), -1 if field.name in _DIVISORS else 1
    if not known.any() or (power < 0 and not values[known].all()):
        return next(iter(given.values()))
    mean = float(np.average(values[known] ** power, weights=weights[known] + 1e-12) ** power)
    return round(mean) if field.kind == "whole" else float(f"{mean:.13g}")
