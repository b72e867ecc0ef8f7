"""A stage's final count, as the mean of the pickup and the pace estimate. See docs/season.md."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from core.data.arrays import Floats
from core.season.snapshot import SeasonSnapshot
from core.season.yields import fit_yield, recent_mean

# For each year back, a season weighs this much in the curve's shape, and in the intake's level.
_SHAPE_MEMORY, LEVEL_MEMORY = 0.7, 0.3
# A stream's own share by now is pooled with this many students' worth of everyone's.
_POOLED = 30
# Relative spreads, set by judgement: of a stream's level from year to year, and of its timing.
_LEVEL, _TIMING = 0.15, 0.2
# Of what is still to come: the spread that a stream has to itself, and that all share.
_OWN, _COMMON = 0.22, 0.15
# A new programme starts from the usual size, which counts for this share of a season, and
# for more as far as an earlier stage is ahead.
_NEW_WEIGHT, _NEW_SPREAD = 0.05, 0.5


@dataclass(frozen=True, eq=False)
class Estimate:
    """One figure for each stream."""

    final: Floats
    # Standard deviations: of the error that is a stream's own, and of the one that all share.
    own: Floats
    common: Floats

    def times(self, factor: Floats) -> Estimate:
        return Estimate(self.final * factor, self.own * factor, self.common * factor)


@dataclass(frozen=True, eq=False)
class _Lead:
    """What the stages before one say of it."""

    # How far they are ahead of it, from 0 to 1, and what its level is multiplied by.
    ahead: float
    news: Floats
    # The relative variances that are left where they tell all: each stream's own, and the common.
    own: Floats
    common: Floats
    # The share of the stage before that reaches this one.
    passing: float


def estimate(snapshot: SeasonSnapshot, stage: int, before_season: Floats | None = None) -> Estimate:
    """Each stream's final count. `before_season` is its forecast, or NaN."""

    def figures(known: SeasonSnapshot) -> Floats:
        found = _estimate(known, stage, before_season)
        return np.array([found.final, found.own, found.common])

    return Estimate(*snapshot.as_last_read(figures))


def _estimate(snapshot: SeasonSnapshot, stage: int, before_season: Floats | None) -> Estimate:
    count = np.nan_to_num(snapshot.now[stage])
    then, final = snapshot.then[:, stage], snapshot.final[:, stage]
    usual = recent_mean(final, LEVEL_MEMORY)
    share, shares = pooled_shares(then, final)
    level = usual if before_season is None else np.where(before_season >= 0, before_season, usual)
    lead = _lead(snapshot, stage, level / np.fmax(usual, 1))
    new, level = np.isnan(level), level * lead.news
    typical = np.full(len(usual), np.median(usual[usual > 0]) if (usual > 0).any() else 1.0)
    if stage and new.any():
        # A new programme has the usual share of its own earlier stage.
        typical = _estimate(snapshot, stage - 1, None).final * lead.passing
    trust = _NEW_WEIGHT + lead.ahead
    level = np.where(new, (count + trust * typical) / (share + trust), level)
    expected, running = level * shares, np.isfinite(snapshot.now[stage]) & ~new
    common_pace = (count[running].sum() + 1) / (expected[running].sum() + 1)
    own_pace = (count + 1) / (expected * common_pace + 1)
    done, all_done = shares.clip(1e-9, 1), float(np.clip(share, 1e-9, 1))
    variance = _LEVEL**2 + 2 / np.fmax(level, 1)
    noise = _TIMING**2 * (1 - done) ** 2 / done + (1 - done) / np.fmax(expected, 1e-9)
    weight = variance / (variance + noise)
    # The common pace is partly put down to timing, but never more of it than timing can explain.
    odds, lag = (1 - all_done) ** 2 / all_done, np.log(common_pace)
    timing = np.clip(lag * odds / (1 + odds), -_TIMING * odds**0.5, _TIMING * odds**0.5)
    pace = level * np.exp(lag - timing) * own_pace**weight
    pickup = count + level - expected
    # A season that has been slow or quick so far does not turn quite usual for the rest.
    carried = count + (level - expected) * np.sqrt(pace / np.fmax(level, 1e-9))
    moving = level * pooled_shares(snapshot.movement(stage), final)[1]
    # A count that has never fallen stays as it is at least, and one that is over stays as it is.
    floor = count if (np.nan_to_num(then - final) <= 0).all() else 0
    point = np.where(moving > 0, np.fmax(np.where(new, pickup, (carried + pace) / 2), floor), count)
    # How far the streams have strayed from their usual pace shows how steady they are.
    strayed = np.log(own_pace) ** 2 - 1 / (expected + 1)
    seen = max(np.average(strayed, weights=expected * running + 1e-9), 0)
    own = (1 - lead.ahead) * (_OWN**2 + all_done * seen) / (1 + all_done) + lead.ahead * lead.own
    common = (1 - lead.ahead) * _COMMON**2 + lead.ahead * lead.common
    moving = np.fmax(moving, np.abs(point - count))
    disagreement = np.where(moving > 0, pace - pickup, 0) / 2
    # Counting noise, this season's and that in the past seasons' curves.
    counting = moving * (1 + 1 / len(final)) * (1 - lead.ahead * lead.passing)
    # Few past seasons show little of the curve, and nothing of how its timing varies.
    curve = (common * moving**2 + (snapshot.swing(stage) * level * (moving > 0)) ** 2) / len(final)
    return Estimate(
        point,
        np.sqrt(counting + (own + new * _NEW_SPREAD**2) * moving**2),
        np.sqrt(common * moving**2 + curve + disagreement**2),
    )


def pooled_shares(
    part: Floats, final: Floats, memory: float = _SHAPE_MEMORY
) -> tuple[float, Floats]:
    """The part as a share of the final count: for all streams together, and for each."""
    known = np.isfinite(part + final)
    weights = memory ** np.arange(len(final))[::-1, None] * known
    above, below = ((np.nan_to_num(values) * weights).sum(axis=0) for values in (part, final))
    share = float(above.sum() / below.sum()) if below.sum() else 0.0
    return share, (above + _POOLED * share) / (below + _POOLED)


def share_in(snapshot: SeasonSnapshot, stage: int) -> float:
    """The share of a stage's final count that is usually in by now."""
    return min(pooled_shares(snapshot.then[:, stage], snapshot.final[:, stage])[0], 1)


def _lead(snapshot: SeasonSnapshot, stage: int, foreseen: Floats) -> _Lead:
    """`foreseen` is the change that the stage's level already holds."""
    nothing = np.zeros(len(foreseen))
    if not stage:
        return _Lead(0, nothing + 1, nothing, nothing, 0)
    finals = snapshot.final[:, stage - 1], snapshot.final[:, stage]
    # A stage that has hardly begun still passes on what those before it say.
    earlier = max(share_in(snapshot, before) for before in range(stage))
    ahead = max(1 - share_in(snapshot, stage) / earlier, 0) if earlier else 0
    found = _estimate(snapshot, stage - 1, None)
    model = fit_yield(*finals, selects=selects(snapshot, stage - 1))
    growth = (found.final + 1) / (recent_mean(finals[0], LEVEL_MEMORY) + 1)
    news = np.nan_to_num(growth / np.where(foreseen > 0, foreseen, 1) ** earlier, nan=1)
    passed = found.times(model.elasticity / (found.final + 1))
    own, common = model.variances
    return _Lead(
        ahead,
        news ** (ahead * model.elasticity),
        passed.own**2 + own,
        passed.common**2 + common,
        min(pooled_shares(*finals[::-1])[0], 1),
    )


def selects(snapshot: SeasonSnapshot, stage: int) -> bool:
    """Whether the office chooses who goes on from that stage, as against the applicants."""
    kind = snapshot.kinds[stage]
    return kind == "applications" if kind else not stage
