"""What bears on income besides the fee: study years' fees, grants, and yearly budgets."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from core.data.arrays import Floats, Ints, carry_forward
from core.data.scopes import Scopes
from core.planning.basis.inputs import given_terms, split_among, widest_first
from core.project.planning import LONGEST_PROGRAMME, PlanInputs


@dataclass(frozen=True, eq=False)
class IncomeTerms:
    """For each stream."""

    # By study years: that year's fee over the first year's.
    fee_scale: Floats
    # The share of its students who bring the grant, and the most who do in one study year.
    granted: Floats
    grant_places: Floats


def fees_by_study_year(inputs: PlanInputs, streams: Scopes) -> Floats:
    """Streams by study years. A year with no fee keeps the one before it, or NaN."""
    fees = np.full((len(streams.names), LONGEST_PROGRAMME), np.nan)
    for row in widest_first((c for c in inputs.cohorts if c.tuition is not None), streams):
        fees[streams.rows(row.programme), row.study_year - 1] = row.tuition
    return carry_forward(fees)


def given_tuition(inputs: PlanInputs, streams: Scopes) -> Floats:
    """Each stream's undated fee, or else its first study year's. NaN where it has neither."""
    own = given_terms(inputs.terms, streams)["tuition"]
    return np.where(np.isnan(own), fees_by_study_year(inputs, streams)[:, 0], own)


def income_terms(
    inputs: PlanInputs, streams: Scopes, terms: Mapping[str, Floats], intake: Floats, likes: Ints
) -> IncomeTerms:
    """The scale of fees and the grants of each stream.

    `intake` is the latest, by which a scope's places with a grant are split.
    """
    fees, years = fees_by_study_year(inputs, streams)[likes], int(np.ceil(terms["years"].max()))
    first = terms["tuition"][:, None]
    scale = np.divide(fees, first, out=np.ones(fees.shape), where=np.isfinite(fees) & (first > 0))
    funded = 1 - terms["paying"]
    granted = funded if funded.any() and not inputs.norms.grant_beside_fee else np.ones(len(funded))
    limits = [
        (t.programme, float(t.grant_places)) for t in inputs.terms if t.grant_places is not None
    ]
    places = split_among(limits, streams, intake * granted * (terms["grant"] > 0))
    return IncomeTerms(scale[:, :years], granted, np.nan_to_num(places, nan=np.inf))


def budgeted(
    inputs: PlanInputs,
    name: Literal["scholarships", "overheads", "other_income"],
    streams: Scopes,
    weights: Floats,
    periods: range,
) -> Floats:
    """Streams by periods, as the `weights` are. A scope's latest amount holds, or its earliest."""
    rows = [row for row in inputs.budgets if getattr(row, name) is not None]
    rows.sort(key=lambda row: row.period or 0)
    amounts = np.zeros(weights.shape)
    for step, period in enumerate(periods if rows else ()):
        begun = [row for row in rows if (row.period or 0) <= period]
        held = {row.programme: getattr(row, name) for row in (*reversed(rows), *begun)}
        amounts[:, step] = np.nan_to_num(split_among(held.items(), streams, weights[:, step]))
    return amounts
