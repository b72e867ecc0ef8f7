"""The joint search: all factors at all lags at once, judged on held-out periods."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from core.data.periods import Calendar
from core.lags.candidates import Sample
from core.lags.joint.evidence import weigh
from core.lags.joint.network import network_sensitivity
from core.lags.joint.regression import Regression
from core.lags.joint.stepwise import (
    LagModel,
    Profile,
    misfit,
    profile_in,
    profile_of,
    reduce,
    settle,
    without,
)
from core.lags.joint.verdicts import Finding, judge
from core.lags.result import FactorLag
from core.lags.views import CHANGES, LEVELS, PART_CHANGES, WITH_MOMENTUM, view_of
from core.progress import Progress

# Levels must beat changes by this much, in twice the log-likelihood, and by more for each row of
# a stream's own: streams drift apart, and any factor in which they also differ gets the credit.
LEVELS_HANDICAP = np.array([2.0, 0.15])
LONG_SERIES = 20
# A factor is told from its twin if it still gains this much beside it.
TOLD_APART = 2.0
# What a factor found in levels must gain in the changes, and how many times that it may claim.
CONFIRMED = 4.0
LEVELS_CREDIT = 2.0


def search_jointly(sample: Sample, calendar: Calendar, progress: Progress) -> Iterator[FactorLag]:
    """An answer for each candidate that has lags to try."""
    candidates = [candidate for candidate in sample.candidates if candidate.lags]
    memories = [CHANGES, LEVELS, *PART_CHANGES, *WITH_MOMENTUM * (sample.periods >= LONG_SERIES)]
    views = [view_of(sample, memory) for memory in memories]
    regressions = [Regression(sample, candidates, view) for view in views if view.freedom[0] >= 2]
    if not candidates or not regressions:
        return
    models = [
        reduce(regression, network_sensitivity(sample, candidates, regression.view))
        for regression, _ in progress.each(regressions[:2])
    ]
    if sample.periods >= LONG_SERIES:
        # Every trend fits the levels of a long series; here their slow part only has a share.
        models.append(settle(regressions[-1], {}, range(len(candidates))))
    models[1:] = [_confirmed(regressions[0], model) for model in models[1:]]
    regression, model = min(
        product(regressions, models), key=lambda pair: _misfit(regressions, *pair)
    )
    model = settle(regression, model, range(len(candidates)))
    for finding in _findings(regressions, regression, model):
        yield judge(finding, sample, calendar)


def _confirmed(changes: Regression, model: LagModel) -> LagModel:
    """Trends make everything correlate, so what levels show must show in the changes too."""
    doubtful = [f for f in model if profile_in(changes, model, f).merit[model[f].lag] < CONFIRMED]
    return without(model, doubtful)


def _misfit(regressions: list[Regression], regression: Regression, model: LagModel) -> float:
    handicap = (
        0 if regression.view.drifts else float(LEVELS_HANDICAP @ (1, regressions[0].freedom[1]))
    )
    return misfit(regression, model, regressions[0].freedom) + handicap


def _findings(
    regressions: list[Regression], regression: Regression, model: LagModel
) -> list[Finding]:
    whole = regression.rest(model.values())
    profiles = [profile_in(regression, model, f, whole) for f in range(len(regression.candidates))]
    findings = [
        _finding(regression, p, _discount(regressions, regression, model, p)) for p in profiles
    ]
    for factor, found in _behind_same_period(regression, model):
        if found.evidence.trust > findings[factor].evidence.trust:
            findings[factor] = found
    for factor in model:
        if twin := _twin(regression, model, profiles[factor]):
            names = [regression.candidates[f].factor.name for f in (factor, twin.factor)]
            findings[factor] = replace(findings[factor], twin=names[1])
            findings[twin.factor] = replace(_finding(regression, twin), twin=names[0])
    return findings


def _discount(
    regressions: list[Regression], regression: Regression, model: LagModel, profile: Profile
) -> float:
    """The selection bias in a factor's gain, since the factor helped to choose the view."""
    changes = regressions[0]
    if regression.view.drifts or regression is changes or profile.merit[profile.best] <= 0:
        return 0.0
    plain = profile_in(changes, model, profile.factor).merit[profile.best]
    beyond = float(profile.merit[profile.best] - LEVELS_CREDIT * max(plain, 0))
    if profile.factor not in model:
        return max(beyond, 0.0)
    others = without(model, [profile.factor])
    return max(
        _misfit(regressions, regression, others) - _misfit(regressions, changes, others),
        beyond,
        0.0,
    )


def _finding(regression: Regression, profile: Profile, discount: float = 0.0) -> Finding:
    """A lag that a pin or the publication delay rules out is tried, but never named."""
    candidate = regression.candidates[profile.factor]
    factor, lags, leader = candidate.factor, candidate.lags, int(profile.merit.argmax())
    usable = [place for place, lag in enumerate(lags) if lag >= factor.publication_delay]
    if usable and factor.pinned_lag is None:
        profile = replace(profile, best=max(usable, key=lambda place: profile.merit[place]))
    evidence, ruled_out = weigh(regression, profile, discount), None
    if leader != profile.best:
        free = weigh(regression, replace(profile, best=leader), discount)
        ruled_out = lags[leader] if free.proven and profile.best not in free.rivals else None
    return Finding(candidate, profile.best, evidence, ruled_out=ruled_out)


def _twin(regression: Regression, model: LagModel, profile: Profile) -> Profile | None:
    """An unused factor that could take this one's place with no clear loss."""
    unused = [factor for factor in range(len(regression.candidates)) if factor not in model]
    rivals = [profile_of(regression, profile.rest, factor) for factor in unused]
    rival = max(rivals, key=lambda rival: rival.surplus, default=None)
    if rival is None or rival.surplus <= 0:
        return None
    swapped = regression.rest([*without(model, [profile.factor]).values(), rival.term])
    beside = profile_of(regression, swapped, profile.factor, profile.trial.partner)
    return rival if beside.merit[profile.best] < TOLD_APART else None


def _behind_same_period(regression: Regression, model: LagModel) -> Iterator[tuple[int, Finding]]:
    """Factors that show only once those acting at lag 0 are set aside.

    This year's school leavers explain the intake so well that births add nothing, but only the
    births are known in time for a forecast.
    """
    unknown = [
        factor
        for factor, term in model.items()
        if regression.candidates[factor].lags[term.lag] == 0
        and not regression.candidates[factor].factor.decided_ahead
        # The university sets its fee, so no other factor acts through that.
        and regression.candidates[factor].factor.holds != "price"
    ]
    if not unknown:
        return
    others = [factor for factor in range(len(regression.candidates)) if factor not in unknown]
    known = settle(regression, without(model, unknown), others)
    for factor, term in known.items():
        if factor not in model and regression.candidates[factor].lags[term.lag] > 0:
            found = _finding(regression, profile_in(regression, known, factor))
            yield factor, replace(found, behind=regression.candidates[unknown[0]].factor.name)
