"""The joint search: all factors at all lags at once, judged on held-out periods."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from core.data.periods import Calendar
from core.lags.candidates import Sample
from core.lags.evidence import weigh
from core.lags.network import network_sensitivity
from core.lags.reduction import (
    Model,
    Profile,
    misfit,
    profile_in,
    profile_of,
    reduce,
    settle,
    without,
)
from core.lags.result import FactorLag
from core.lags.trials import Bench
from core.lags.verdicts import Finding, judge
from core.lags.views import view_of
from core.progress import Progress

# Levels must beat changes by this much for each observation: trends make everything correlate.
LEVELS_HANDICAP = 0.1
# A factor is told from its twin if it still gains this much beside it.
TOLD_APART = 2.0


def search_jointly(sample: Sample, calendar: Calendar, progress: Progress) -> Iterator[FactorLag]:
    """An answer for each candidate that has lags to try."""
    candidates = [candidate for candidate in sample.candidates if candidate.lags]
    views = [view_of(sample, changes) for changes in (True, False)]
    views = [view for view in views if view.freedom[0] >= 2]
    if not candidates or not views:
        return
    fits = []
    for view, _ in progress.each(views):
        bench = Bench(sample, candidates, view)
        model = reduce(bench, network_sensitivity(sample, candidates, view))
        handicap = 0 if view.changes else 2 + LEVELS_HANDICAP * views[0].freedom.sum()
        fits.append((misfit(bench, model, views[0].freedom) + handicap, bench, model))
    _, bench, model = min(fits, key=lambda fit: fit[0])
    for finding in _findings(bench, model):
        yield judge(finding, sample, calendar)


def _findings(bench: Bench, model: Model) -> list[Finding]:
    whole = bench.rest(model.values())
    profiles = [profile_in(bench, model, f, whole) for f in range(len(bench.candidates))]
    findings = [_finding(bench, profile) for profile in profiles]
    for factor, found in _behind_same_period(bench, model):
        if found.evidence.trust > findings[factor].evidence.trust:
            findings[factor] = found
    for factor in model:
        if twin := _twin(bench, model, profiles[factor]):
            names = [bench.candidates[f].factor.name for f in (factor, twin.factor)]
            findings[factor] = replace(findings[factor], twin=names[1])
            findings[twin.factor] = replace(_finding(bench, twin), twin=names[0])
    return findings


def _finding(bench: Bench, profile: Profile) -> Finding:
    """A lag shorter than the publication delay is tried, but never named."""
    candidate = bench.candidates[profile.factor]
    factor, lags = candidate.factor, candidate.lags
    usable = [place for place, lag in enumerate(lags) if lag >= factor.publication_delay]
    sooner = None
    if usable and profile.best not in usable and factor.pinned_lag is None:
        sooner = lags[profile.best] if weigh(bench, profile).proven else None
        profile = replace(profile, best=max(usable, key=lambda place: profile.merit[place]))
    return Finding(candidate, profile.best, weigh(bench, profile), sooner=sooner)


def _twin(bench: Bench, model: Model, profile: Profile) -> Profile | None:
    """An unused factor that could take this one's place with no clear loss."""
    unused = [factor for factor in range(len(bench.candidates)) if factor not in model]
    rivals = [profile_of(bench, profile.rest, factor) for factor in unused]
    rival = max(rivals, key=lambda rival: rival.surplus, default=None)
    if rival is None or rival.surplus <= 0:
        return None
    swapped = bench.rest([*without(model, [profile.factor]).values(), rival.term])
    beside = profile_of(bench, swapped, profile.factor, profile.trial.partner)
    return rival if beside.merit[profile.best] < TOLD_APART else None


def _behind_same_period(bench: Bench, model: Model) -> Iterator[tuple[int, Finding]]:
    """Factors that show only once those acting at lag 0 are set aside.

    This year's applicants explain the intake so well that births add nothing, but only the births
    are known in time for a forecast.
    """
    unknown = [
        factor
        for factor, term in model.items()
        if bench.candidates[factor].lags[term.lag] == 0
        and not bench.candidates[factor].factor.decided_ahead
    ]
    if not unknown:
        return
    others = [factor for factor in range(len(bench.candidates)) if factor not in unknown]
    known = settle(bench, without(model, unknown), others)
    for factor, term in known.items():
        if factor not in model and bench.candidates[factor].lags[term.lag] > 0:
            found = _finding(bench, profile_in(bench, known, factor))
            yield factor, replace(found, behind=bench.candidates[unknown[0]].factor.name)
