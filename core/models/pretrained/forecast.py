"""The pretrained network as a forecaster: from an office's table to its terms, and back."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch

from core.data.arrays import Bools, Floats, carry_forward, last_known, later
from core.factors.encoding import Encoded, target_scale
from core.importing.parsing.words import BIRTHS
from core.lags.candidates import allowed_lags
from core.learning.training import repeatable, tensor
from core.models.interface import Attention, Detail, Effect, Fit, Job, Unfit
from core.models.pretrained.network import NetworkOutput, trained_network
from core.models.pretrained.tables import HORIZON, LAGS, MOST_STEPS, NetworkTables
from core.text import say

# A target that is no count is read as this many people, who have little counting noise.
_PLAIN_SIZE = 3000
# Past the network's horizon a trend keeps this share each year: the middle of the usual 0.8 to
# 0.98. The range goes on widening with this power of the horizon, as it does in the simulator.
_DAMPING, _WIDENING = 0.9, 0.65
# A lag that is less likely than this is not listed on its own.
_FAINTEST_LAG = 0.02


@dataclass(frozen=True, eq=False)
class _Input:
    """One input of a factor, over one run of `LAGS` lags."""

    factor: Encoded
    first_lag: int
    allowed: Bools
    # Streams by steps, as `Tables` has them, but to the end of the job's horizon if that is longer.
    steps: Floats
    known: Bools


def forecast(job: Job) -> Fit:
    snapshot, history = job.snapshot, job.history
    if snapshot.calendar.step != "year":
        raise Unfit(say("It has learned from yearly figures only."))
    levels = target_scale(snapshot.target, snapshot.count) / history.sizes[:, None]
    # A spike that came straight back may be a slip, far larger than any that the simulator makes.
    slips = history.wild[:, :-1]
    levels[:, -history.periods : -1][slips] = np.nan
    latest = carry_forward(levels)[:, -1:]
    past = int(np.clip(history.periods - 1, 1, MOST_STEPS))
    inputs = [one for factor in job.factors for one in _inputs(job, factor, past)]
    with repeatable():
        answer = trained_network()(_tables(_last(levels, past + 1), latest, snapshot.count, inputs))
    quantiles = answer.quantiles[0].numpy().astype(float)
    moved, effects = _effects(job, answer, inputs, past)
    ahead = np.arange(history.horizon)
    within, beyond = ahead.clip(max=HORIZON - 1), (ahead - HORIZON + 1).clip(0)
    rest = quantiles[..., 2] - moved[:, :HORIZON]
    pace = (rest[:, -1:] - rest[:, [-4]]) / 3 * _DAMPING**2
    rest = rest[:, within] + pace * (1 - _DAMPING**beyond) / (1 - _DAMPING)
    median = latest + rest + moved[:, ahead]
    widening = ((ahead + 1) / (within + 1)) ** _WIDENING
    low, high = ((quantiles[..., q] - quantiles[..., 2])[:, within] * widening for q in (1, 3))
    return Fit(
        history.restored(median),
        tuple(effects),
        (Detail(say("Training"), say("beforehand, on simulated universities alone")),),
        attention=tuple(_attention(answer, inputs)),
        interval=(history.restored(median + low), history.restored(median + high)),
    )


def _inputs(job: Job, factor: Encoded, past: int) -> Iterator[_Input]:
    streams, horizon = len(job.snapshot.streams), max(job.snapshot.horizon, HORIZON)
    lags, now = np.array(allowed_lags(factor, job.max_lag)), factor.now
    entered = np.arange(factor.observed.shape[1]) <= last_known(factor.observed)[:, -1:]
    sign = factor.factor.sign if len(factor.inputs) == 1 and factor.factor.sign else 1
    for values in np.moveaxis(factor.bounded, 2, 0):
        steps = sign * np.diff(values, axis=1, prepend=np.nan)
        if not np.any(np.abs(steps[:, : now + 1]) > 1e-9):
            continue
        known = np.isfinite(steps) & entered
        further = ((0, 0), (0, now + 1 + horizon - steps.shape[1]))
        steps, known = np.pad(steps, further), np.pad(known, further)
        # The network reads lags 0 to 20. For deeper ones it is shown the factor that much later.
        for first in np.unique(lags // LAGS * LAGS).tolist():
            end, span = max(now + 1 + horizon - first, 0), LAGS - 1 + past + horizon
            shown, sure = (
                np.broadcast_to(_last(x[:, :end], span), (streams, span)) for x in (steps, known)
            )
            free = ~job.snapshot.held[:, None]
            allowed = np.isin(first + np.arange(LAGS), lags)
            yield _Input(factor, first, allowed, np.where(free, shown, np.nan), free & (sure == 1))


def _last(values: Floats | Bools, columns: int) -> Floats:
    """The last columns, with NaN in front where there are fewer."""
    missing = max(columns - values.shape[1], 0)
    return later(values[:, -columns:] * 1.0, missing, np.nan)


def _tables(levels: Floats, latest: Floats, count: bool, inputs: Sequence[_Input]) -> NetworkTables:
    span = LAGS - 2 + levels.shape[1] + HORIZON
    shape = (1, len(inputs), len(levels), span)

    def flags(values: list[bool]) -> torch.Tensor:
        return torch.tensor([values], dtype=torch.bool)

    return NetworkTables(
        levels=tensor(levels)[None],
        sizes=tensor(latest.T if count else np.full(latest.T.shape, np.log(_PLAIN_SIZE))),
        steps=tensor(np.reshape([one.steps[:, :span] for one in inputs], shape)),
        known=tensor(np.reshape([one.known[:, :span] for one in inputs], shape)).bool(),
        allowed=tensor(np.reshape([one.allowed for one in inputs], (*shape[:2], LAGS))).bool(),
        births=flags([_is_births(one) for one in inputs]),
        logged=flags([one.factor.logged for one in inputs]),
        signed=flags([len(x.factor.inputs) == 1 and x.factor.factor.sign != 0 for x in inputs]),
        switch=flags([one.factor.factor.kind != "number" for one in inputs]),
    )


def _is_births(one: _Input) -> bool:
    factor = one.factor.factor
    plain = factor.kind == "number" and factor.sign >= 0 and not factor.derivation
    return plain and not one.first_lag and BIRTHS.within(factor.name)


def _effects(
    job: Job, answer: NetworkOutput, inputs: Sequence[_Input], past: int
) -> tuple[Floats, list[Effect]]:
    """All that the factors add, streams by horizon, and the part of each likely lag."""
    horizon, origin = job.history.horizon, LAGS - 1 + past
    ahead = np.arange(max(horizon, HORIZON))
    response = answer.response[0].numpy().astype(float)[:, ahead.clip(max=HORIZON - 1)]
    moved, reading = np.zeros(response.shape), answer.reading
    if reading is None:
        return moved, []
    parts: dict[tuple[Encoded, int], Floats] = {}
    belief = reading.beliefs[-1]
    for place, one in enumerate(inputs):
        further = np.nan_to_num(one.steps[:, origin + HORIZON :]) * float(reading.scale[0, place])
        steps = np.hstack([reading.steps[0, place].numpy().astype(float), further])
        levels, first = steps.cumsum(axis=1), origin - np.arange(LAGS)[:, None]
        by_lag = levels[:, first + ahead] - levels[:, first - 1]
        by_lag *= belief.weights[0, place].numpy()[:, None] * response[:, None]
        moved += by_lag.sum(axis=1)
        for lag in np.flatnonzero(
            np.exp(belief.chances[0, place, :-1].numpy()) > _FAINTEST_LAG
        ).tolist():
            key = (one.factor, one.first_lag + lag)
            parts[key] = parts.get(key, 0.0) + by_lag[:, lag, :horizon]
    return moved, [Effect(factor, lag, change) for (factor, lag), change in parts.items()]


def _attention(answer: NetworkOutput, inputs: Sequence[_Input]) -> Iterator[Attention]:
    """How far the forecast leans on each factor. The lags are the lag search's to name."""
    if answer.reading is None:
        return
    leaning = (answer.reading.beliefs[-1].weights.abs().sum(-1) * answer.reading.reach)[0].numpy()
    names = tuple(dict.fromkeys(one.factor.name for one in inputs))
    shares = np.bincount([names.index(one.factor.name) for one in inputs], leaning).astype(float)
    if len(names) > 1 and shares.sum():
        yield Attention(say("Factor"), names, shares / shares.sum(), among_factors=True)
