"""From the evidence on a factor to a verdict, with a reason in plain words."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from core.data.periods import Calendar
from core.lags.candidates import ENOUGH_PERIODS, FEWEST_PERIODS, LagCandidate, Sample
from core.lags.joint.evidence import Evidence
from core.lags.result import FactorLag, Verdict
from core.lags.wording import after
from core.text import Message, joined, say

# With fewer independent observations, finding nothing does not show that nothing is there.
ENOUGH_OBSERVATIONS = 25
# "No effect" needs the power to have seen one, so the data must rule out anything above these:
# half a per cent for each per cent, and a sixth of the target's unexplained variance.
NEGLIGIBLE_ELASTICITY, NEGLIGIBLE_CORRELATION = 0.5, 0.4
# Rivals further than this from the best lag are another answer, not a blur of the same one.
BLUR = 2
# A p-value under this is a hint: too weak to call an effect, too strong to call none.
SUGGESTIVE = 0.15
# With more lags than this tried, narrowing their range gains noticeable power.
MANY_LAGS = 5


@dataclass(frozen=True, eq=False)
class Finding:
    candidate: LagCandidate
    # A position among the candidate's lags.
    best: int
    evidence: Evidence
    # Another factor that explains the same.
    twin: str = ""
    # A factor of the same period that hides this one.
    behind: str = ""
    # A clearly better lag that a pin or the publication delay rules out.
    ruled_out: int | None = None


def judge(finding: Finding, sample: Sample, calendar: Calendar) -> FactorLag:
    candidate, evidence = finding.candidate, finding.evidence
    rivals = tuple(candidate.lags[place] for place in evidence.rivals)
    verdict, reason = _verdict(finding, rivals, sample, calendar)
    return FactorLag(
        factor=candidate.factor.name,
        lag=candidate.lags[finding.best],
        verdict=verdict,
        reason=reason,
        direction=evidence.direction,
        evidence=evidence.trust * min(evidence.periods / (ENOUGH_PERIODS + 1), 1),
        tried=candidate.lags,
        profile=evidence.sensitivity,
        spread=evidence.spread,
        rivals=rivals,
        behind=finding.behind,
    )


def untried(candidate: LagCandidate, sample: Sample, calendar: Calendar) -> FactorLag:
    """The answer where the data allows no trial of the lags that the user asked for."""
    factor = candidate.factor
    usable = [lag for lag in candidate.wanted if lag >= factor.publication_delay]
    lags = usable or candidate.wanted
    lag = lags[len(lags) // 2] if factor.lag_range else lags[0]
    lag = lag if factor.pinned_lag is None else factor.pinned_lag
    verdict: Verdict = "unclear"
    if candidate.since is None:
        reason = say("It has no values yet. Add its history.")
    elif sample.periods < FEWEST_PERIODS:
        enough = calendar.span(ENOUGH_PERIODS)
        reason = say(
            "A lag cannot be told from {span} of history. It takes at least {enough}.",
            span=calendar.span(sample.periods),
            enough=enough,
        )
    elif not candidate.varies:
        verdict, reason = "none", say("It never changes over time, so it cannot explain a change.")
    elif not sample.varies:
        verdict, reason = "none", say("The target never changes, so there is nothing to explain.")
    else:
        few = say(
            "Too few of its values line up with the target at a lag of {span}.",
            span=calendar.span(lag),
        )
        reason = joined([few, _advice(candidate, lag, sample, calendar)])
    nothing = np.empty(0)
    return FactorLag(
        factor.name, lag, verdict, reason, factor.sign, 0.0, (), nothing, nothing, (lag,)
    )


def _verdict(
    finding: Finding, rivals: tuple[int, ...], sample: Sample, calendar: Calendar
) -> tuple[Verdict, Message]:
    candidate, evidence = finding.candidate, finding.evidence
    factor, lag = candidate.factor, candidate.lags[finding.best]
    pinned = factor.pinned_lag is not None
    span, advice = calendar.span(lag), _advice(candidate, lag, sample, calendar)

    def unproven(*why: Message) -> tuple[Verdict, Message]:
        likely = (
            say("Pinned at {span}, not proven.", span=span)
            if pinned
            else say("Most likely {span}, not proven.", span=span)
        )
        return "unclear", joined([likely, *why])

    if finding.ruled_out is not None:
        better = after(finding.ruled_out, calendar)
        return "unclear", (
            say("Pinned at {span}, but it seems to act {better}.", span=span, better=better)
            if pinned
            else say(
                "It seems to act {better}, before it is published. The best lag that is "
                "known in time is {span}.",
                better=better,
                span=span,
            )
        )
    if finding.twin:
        return unproven(
            say(
                "{twin!q} explains the same changes. Switch off the one that you believe less.",
                twin=finding.twin,
            )
        )
    if finding.behind:
        return unproven(
            say(
                "It shows only when {behind!q} {same} is set aside, so it may act through that.",
                behind=finding.behind,
                same=calendar.words.same,
            )
        )
    if evidence.proven and evidence.periods >= ENOUGH_PERIODS:
        far = max(rivals, key=lambda rival: abs(rival - lag))
        if abs(far - lag) > BLUR and not pinned:
            return unproven(
                say("A lag of {span} fits about as well.", span=calendar.span(far)), advice
            )
        when, periods = after(lag, calendar), calendar.words.many
        acts = {
            1: say("It acts {when}: more of it raises the target.", when=when),
            -1: say("It acts {when}: more of it lowers the target.", when=when),
            0: say("It acts {when}.", when=when),
        }
        proof = say(
            "With that lag, {periods} that were held out are predicted better than "
            "chance can explain.",
            periods=periods,
        )
        return "acts", joined([acts[evidence.direction], proof])
    if evidence.chance < SUGGESTIVE and evidence.one_event:
        return unproven(say("It rests on a single event."), advice)
    if evidence.chance < SUGGESTIVE and evidence.one_stream:
        return unproven(say("It rests on a single programme."), advice)
    if evidence.chance < SUGGESTIVE:
        return unproven(say("It helps, but that could be chance."), advice)
    if evidence.observations < ENOUGH_OBSERVATIONS or evidence.periods < ENOUGH_PERIODS:
        return unproven(
            say("{span} are too few to tell.", span=calendar.span(evidence.periods)), advice
        )
    if evidence.largest_elasticity > NEGLIGIBLE_ELASTICITY:
        return "unclear", say(
            "No effect shows, but it has moved too little to rule one out: 10% more of it could "
            "still move the target by up to {share:.0%}.",
            share=evidence.largest_elasticity / 10,
        )
    if evidence.largest_correlation > NEGLIGIBLE_CORRELATION:
        hidden = say("No effect shows, but there is too little history to rule one out.")
        return "unclear", joined([hidden, advice])
    return "none", _no_effect(candidate, lag, calendar)


def _no_effect(candidate: LagCandidate, lag: int, calendar: Calendar) -> Message:
    directed, span = candidate.directed and candidate.factor.sign, calendar.span(lag)
    if candidate.factor.pinned_lag is not None:
        if directed:
            return say(
                "Pinned at {span}, where it shows no effect in the expected direction.", span=span
            )
        return say("Pinned at {span}, where it shows no effect.", span=span)
    if len(candidate.lags) == 1:
        if directed:
            return say(
                "It shows no effect in the expected direction at a lag of {span}.", span=span
            )
        return say("It shows no effect at a lag of {span}.", span=span)
    low, high = candidate.lags[0], calendar.span(candidate.lags[-1])
    if directed:
        return say(
            "It shows no effect in the expected direction at any lag from {low} to {high}.",
            low=low,
            high=high,
        )
    return say("It shows no effect at any lag from {low} to {high}.", low=low, high=high)


def _advice(candidate: LagCandidate, lag: int, sample: Sample, calendar: Calendar) -> Message:
    if candidate.since is not None and candidate.since > sample.start - lag:
        return say(
            "Its values back to {period} would help.", period=calendar.label(sample.start - lag)
        )
    if len(candidate.lags) > MANY_LAGS and candidate.factor.pinned_lag is None:
        return say("A narrower range of lags, or a longer history, would help.")
    return say("A longer history of the target would help.")
