"""How many offers are still to make for a wanted intake."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from core.data.arrays import Bools, Floats
from core.project.season import Risk
from core.season.intake import past_finals
from core.season.outlook import SeasonOutlook
from core.season.pace import LEVEL_MEMORY, pooled_shares
from core.season.snapshot import SeasonSnapshot
from core.season.yields import SCALE, chance_above, fit_yield

# An intake within this share of the wanted one has neither overshot nor fallen short.
MARGIN = 0.05
# For each choice of risk, the chance of ending above the wanted intake.
_CHANCE_ABOVE: dict[Risk, float] = {"short": 0.2, "even": 0.5, "over": 0.8}
# Intake is taken to answer at least this much to offers, or no number of them would do.
_LEAST_ELASTICITY = 0.3
# Past this many times the most offers ever made, the past says nothing of the yield.
_FURTHEST = 1.5
# Even where nearly all accept, the timing of their answers is as noisy as a yield of this size.
_SUREST = 0.8


@dataclass(frozen=True, eq=False)
class Offers:
    """One figure for each subtotal. NaN where a stream of it has no wanted intake or no past."""

    made: Floats
    to_make: Floats
    # With those offers, the chances of missing the wanted intake by over the margin.
    overshoot: Floats
    shortfall: Floats
    # The wanted intake would take more offers than the applicants, or the past, allow.
    out_of_reach: Bools


def offers_for(outlook: SeasonOutlook) -> Offers | None:
    """The offers still to make.

    None unless a stage before the target counts offers, and there is still time to make any.
    """
    season, snapshot = outlook.season, outlook.snapshot
    if snapshot.over or "offers" not in snapshot.kinds[: season.stage]:
        return None
    stage, subtotals = snapshot.kinds.index("offers"), season.subtotals
    made = np.nan_to_num(snapshot.as_last_read(lambda known: known.now[stage]))
    wanted = season.wanted(snapshot)
    wanted = np.where(outlook.running & (wanted > 0), wanted, np.nan)
    past = fit_yield(snapshot.final[:, stage], past_finals(season, snapshot))
    answered, surprise = _answers(snapshot, stage, outlook.leading, past.variances)
    usual_offers, level = past.offers, past.intake * surprise
    model = replace(past, intake=level, elasticity=max(past.elasticity, _LEAST_ELASTICITY))

    def deviations(offers: Floats) -> list[Floats]:
        open_ = (1 - answered / np.fmax(offers, 1)).clip(0, 1)
        return [one * np.sqrt(open_) for one in model.deviations(offers)]

    chance = _CHANCE_ABOVE[season.choices.risk]
    offers = usual_offers
    # The deviation hardly changes with the number of offers, so two rounds settle it.
    for _ in range(2):
        aim = wanted * np.exp(SCALE * np.log(chance / (1 - chance)) * np.hypot(*deviations(offers)))
        offers = np.maximum(usual_offers * (aim / level) ** (1 / model.elasticity), aim)
    most = _FURTHEST * np.fmax.reduce(snapshot.final[:, stage])
    most = np.fmin(most, outlook.of_stage(stage - 1)) if stage else most
    total = np.maximum(np.minimum(offers, most).round(), made)
    intake = model.expected(total.clip(1))

    def sums(values: Floats) -> Floats:
        return subtotals.whole_sums(np.where(outlook.running, values, 0))

    spread = subtotals.deviations(*(intake * one for one in deviations(total.clip(1))))
    over, short = (
        chance_above(sums(wanted) * (1 + margin), sums(intake), spread)
        for margin in (MARGIN, -MARGIN)
    )
    beyond = sums((offers > np.fmax(most, made)) * 1.0) > 0
    return Offers(sums(made), sums(total - made), over, 1 - short, beyond)


def _answers(
    snapshot: SeasonSnapshot, offers: int, answers: int, variances: tuple[float, float]
) -> tuple[Floats, Floats]:
    """For each stream: the offers that are usually answered by now, and its yield over the usual.

    Answers take time, so they are set against the offers that had been made some days before:
    as many days as it took, in the last season, to make the share that was answered by now.
    """
    if answers <= offers:
        return np.zeros(snapshot.now.shape[1]), np.ones(snapshot.now.shape[1])
    last, day = snapshot.past[-1], snapshot.alike[-1]
    share = pooled_shares(snapshot.then[-1:, answers], snapshot.final[-1:, answers])[0]
    made = np.maximum.accumulate(np.nansum(last.counts[offers], axis=0))
    first = np.unique(made, return_index=True)[1]
    wait = max(day - float(np.interp(min(share, 1) * made[-1], made[first], last.days[first])), 0)
    pairs = zip(snapshot.past, snapshot.alike, strict=True)
    before = np.array([np.nan_to_num(one.at(alike - wait)[offers]) for one, alike in pairs])
    due = np.nan_to_num(snapshot.latest.at(snapshot.day - wait)[offers])
    due = np.where(np.isfinite(snapshot.now[answers]), due, 0)
    expected = due * pooled_shares(snapshot.then[:, answers], before, LEVEL_MEMORY)[1]
    came = np.nan_to_num(snapshot.now[answers])
    # Each surprise is shrunk by its counting noise: first everyone's, then the stream's own.
    own, common = variances
    noise = 1 - min(expected.sum() / max(due.sum(), 1), _SUREST)
    shared = (came.sum() + noise / common) / (expected.sum() + noise / common)
    return due, shared * (came + noise / own) / (expected * shared + noise / own)
