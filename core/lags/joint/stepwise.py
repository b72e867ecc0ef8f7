"""Stepwise selection: from the network's ranking to one lag for each factor that is kept."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from core.data.arrays import Floats
from core.lags.joint.regression import SHAPE_COST, Regression, Residuals, Term, TermFit

LagModel = Mapping[int, Term]
MOST_SWEEPS = 4
# Products are tried among this many of the inputs that the network leans on most.
PAIRED_INPUTS = 8


@dataclass(frozen=True, eq=False)
class Profile:
    """A factor at each of its lags, beside the other factors at theirs."""

    factor: int
    rest: Residuals
    # For each lag, the shape that did best there, and its gain less the cost of that shape.
    trials: tuple[TermFit, ...]
    merit: Floats
    best: int
    # What the best of so many lags must gain to be more than luck.
    cost: float

    @property
    def trial(self) -> TermFit:
        return self.trials[self.best]

    @property
    def term(self) -> Term:
        return Term(self.factor, self.best, self.trial.shape, self.trial.partner)

    @property
    def surplus(self) -> float:
        return float(self.merit[self.best]) - self.cost


def without(model: LagModel, factors: Collection[int]) -> dict[int, Term]:
    """The model less these factors. A product goes with either of its factors."""
    return {
        factor: Term(factor, term.lag, "line")
        if term.partner and term.partner[0] in factors
        else term
        for factor, term in model.items()
        if factor not in factors
    }


def profile_of(
    regression: Regression, rest: Residuals, factor: int, partner: tuple[int, int] | None = None
) -> Profile:
    candidate = regression.candidates[factor]
    trials = [regression.attempt(rest, factor, shape) for shape in regression.shapes(factor)]
    if partner:
        trials.append(regression.attempt(rest, factor, "product", partner))
    merits = np.array([trial.gain - SHAPE_COST[trial.shape] for trial in trials])
    if candidate.directed and candidate.factor.sign:
        wrong = np.array([trial.slope for trial in trials]) * candidate.factor.sign < 0
        # Below every lag of the right sign, and the lower the stronger the contradiction.
        merits = np.where(wrong, -4 - np.abs(merits + 2), merits)
    merit = merits.max(axis=0)
    best, cost = int(merit.argmax()), 1 + 2 * float(np.log(len(merit)))
    if candidate.factor.pinned_lag in candidate.lags:
        best, cost = candidate.lags.index(candidate.factor.pinned_lag), 0.0
    return Profile(factor, rest, tuple(trials[i] for i in merits.argmax(axis=0)), merit, best, cost)


def profile_in(
    regression: Regression, model: LagModel, factor: int, whole: Residuals | None = None
) -> Profile:
    """How well each of a factor's lags does in the model.

    `whole` is the rest of the whole model, which serves every factor outside it.
    """
    if factor not in model:
        return profile_of(regression, whole or regression.rest(model.values()), factor)
    rest = regression.rest(without(model, [factor]).values())
    return profile_of(regression, rest, factor, model[factor].partner)


def reduce(regression: Regression, ranking: Sequence[Floats]) -> LagModel:
    """Start from the lags that the network is most sensitive to, then vary each in turn."""
    order = sorted(range(len(ranking)), key=lambda factor: -ranking[factor].max())
    model: LagModel = {}
    for factor in order:
        if ranking[factor].max() > 1:
            profile = profile_in(regression, model, factor)
            if regression.candidates[factor].factor.pinned_lag is None:
                profile = replace(profile, best=int(ranking[factor].argmax()))
            if profile.surplus > 0:
                model = _with(model, profile.term)
    model = settle(regression, model, order)
    paired = _with_products(regression, model, ranking)
    return model if paired == model else settle(regression, paired, order)


def settle(regression: Regression, model: LagModel, order: Sequence[int]) -> LagModel:
    whole, unchanged = regression.rest(model.values()), 0
    for factor in list(order) * MOST_SWEEPS:
        profile = profile_in(regression, model, factor, whole)
        term = profile.term if profile.surplus > 0 else None
        unchanged += 1
        if term != model.get(factor):
            model = _with(model, term) if term else without(model, [factor])
            whole, unchanged = regression.rest(model.values()), 1
        if unchanged == len(order):
            break
    return model


def misfit(regression: Regression, model: LagModel, counts: Floats) -> float:
    """The held-out error, with a penalty for having selected these terms."""
    price = sum(
        2 * np.log(len(regression.candidates[factor].lags)) + SHAPE_COST[term.shape] + 2
        for factor, term in model.items()
    )
    return float(counts @ np.log(regression.rest(model.values()).variance) + price)


def _with(model: LagModel, term: Term) -> LagModel:
    changed = {**without(model, [term.factor]), term.factor: term}
    if term.partner:
        other, lag = term.partner
        changed = without(changed, [other])
        changed[term.factor] = term
        changed[other] = Term(other, lag, "product", (term.factor, term.lag))
    return changed


def _with_products(regression: Regression, model: LagModel, ranking: Sequence[Floats]) -> LagModel:
    """Add interactions: the network sees them, but a test of one factor at a time cannot."""
    inputs = sorted(
        (-value, factor, lag)
        for factor, values in enumerate(ranking)
        if "bend" in regression.shapes(factor)
        and regression.candidates[factor].factor.pinned_lag is None
        for lag, value in enumerate(values)
        if value > 1
    )[:PAIRED_INPUTS]
    pairs = {(a[1], b[1:]) for a, b in combinations(inputs, 2) if a[1] != b[1]}
    whole = regression.rest(model.values())
    for factor, partner in sorted(pairs):
        if any(f in model and model[f].partner for f in (factor, partner[0])):
            continue
        gain = regression.attempt(whole, factor, "product", partner).gain
        term = Term(factor, int(gain.argmax()), "product", partner)
        if gain.max() > SHAPE_COST["product"]:
            paired = _with(model, term)
            if misfit(regression, paired, regression.freedom) < misfit(
                regression, model, regression.freedom
            ):
                model, whole = paired, regression.rest(paired.values())
    return model
