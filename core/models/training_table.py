"""The delay line's table: what the Lags page shows, and the perceptron and the regression learn.

A row is one stream in one period. It holds changes from the period before, since in levels any two
trends would seem related. Importing this does not load torch.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from core.data.arrays import Bools, Floats, Ints, known_mean
from core.data.smoothing import changes
from core.factors.encoding import Encoded
from core.lags.delay_line import Delayed, Provenance, delay_line
from core.lags.result import FactorLag, Lags
from core.models.history import History
from core.models.interface import Effect
from core.models.reports import TrainedRows
from core.project.factors import Factor
from core.text import Message, Text, say

# These bound the time that a fit takes.
MOST_ROWS, MOST_FACTORS = 3000, 10
# With fewer, nothing is left to check a fit on.
FEWEST_PERIODS = 3
# Most idle factors have less evidence than this.
_LEAST_EVIDENCE = 0.25
# An unproven factor may cost the table at most this share of its rows.
_MOST_LOST = 0.5
# With this many periods, the curve of an effect can be learned from the factor's level.
_LONG_HISTORY = 60
# The target's own past: each input, and the share of itself that it keeps from period to period.
_OWN_PAST = (say("Last change"), say("Recent trend"), say("Long trend"), say("Common trend"))
_KEPT = np.array([0.0, 0.6, 0.88, 0.85])[:, None]
# Streams are weighted by their steadiness, but none more than the stream at this quantile.
_STEADIEST = 0.2
# A row's weight halves in about ten periods, and more slowly in a history longer than this.
_RECENCY, _FADED_AFTER = 0.93, 60


@dataclass(frozen=True, eq=False)
class InputGroup:
    """Inputs that enter and leave a model together: one factor at one lag, or one of own past."""

    name: Text
    inputs: tuple[Text, ...]
    # Inputs by streams by the history's periods. A factor's go on over the horizon.
    values: Floats
    delayed: Delayed | None = None
    # For a factor, inputs by streams: their values if it stayed where it was at the origin.
    unmoved: Floats | None = None


@dataclass(frozen=True, eq=False)
class TrainingTable:
    history: History
    # For each row: the stream, and the period as a column of the history.
    streams: Ints
    columns: Ints
    groups: tuple[InputGroup, ...]
    # The rows that the target alone would give, and those left after the shift, before any cap.
    possible: int
    remaining: int
    # Of the rows lost, those of streams that have no value of a factor at all, by that factor.
    without_values: tuple[tuple[str, int], ...]
    # The factors that are not in it, and why.
    left_out: tuple[tuple[str, Message], ...]

    @property
    def outcomes(self) -> Floats:
        return changes(self.history.levels)[self.streams, self.columns]

    @property
    def weights(self) -> Floats:
        """One over the square of the stream's usual change, fading with age, with a mean of 1."""
        usual = self.history.volatility
        weights = np.maximum(usual, np.quantile(usual, _STEADIEST))[self.streams] ** -2
        periods = self.history.periods
        weights *= _RECENCY ** ((periods - 1 - self.columns) / max(1, periods / _FADED_AFTER))
        return weights / known_mean(weights)

    @property
    def periods(self) -> int:
        return len(np.unique(self.columns))

    @property
    def lost_to_shift(self) -> int:
        return self.possible - self.remaining - sum(lost for _, lost in self.without_values)

    def inputs(self, groups: Sequence[InputGroup]) -> Floats:
        """Inputs by rows."""
        parts = [group.values[:, self.streams, self.columns] for group in groups]
        return np.concatenate([np.empty((0, len(self.streams))), *parts])

    def trained_rows(self, groups: Sequence[InputGroup], origin: int) -> TrainedRows:
        periods = origin + 1 - self.history.periods + self.columns
        names = tuple(name for group in groups for name in group.inputs)
        return TrainedRows(self.streams, periods, self.outcomes, self.inputs(groups), names)


def training_table(history: History, factors: Sequence[Encoded], lags: Lags) -> TrainingTable:
    """The rows that the perceptron and the regression learn from.

    A row with any value lacking is dropped, so a factor's tactic decides which rows remain.
    """
    possible = history.learnable & np.pad(history.observed, ((0, 0), (1, 0)))[:, :-1]
    rows, left_out, without_values = possible, [], []
    chosen: list[list[InputGroup]] = []
    encoded = {factor.name: factor for factor in factors}
    for found in sorted(lags.factors, key=lambda found: (-found.evidence, found.factor)):
        factor = encoded.get(found.factor)
        if not factor or not may_enter(found, factor.factor):
            left_out.append((found.factor, say("The lag search found too little sign of it.")))
            continue
        pinned = factor.factor.pinned_lag is not None
        groups = [factor_group(history, one) for one in delay_line([factor], lags.vector)]
        left = rows & np.all([covered(history, group) for group in groups], axis=0)
        needed = 0 if pinned or found.verdict == "acts" else (1 - _MOST_LOST) * possible.sum()
        if left.any(axis=0).sum() < FEWEST_PERIODS or left.sum() < needed:
            left_out.append((factor.name, say("Too few rows would remain at its lag.")))
        elif not pinned and len(chosen) >= MOST_FACTORS:
            left_out.append((factor.name, say("The table is full of factors with more evidence.")))
        elif not pinned and _crowds_out(history, groups[0], lags.factors):
            reason = say("Its next value is not known, and it would hide a factor whose value is.")
            left_out.append((factor.name, reason))
        else:
            if lost := int((rows & ~factor.observed.any(axis=1, keepdims=True)).sum()):
                without_values.append((factor.name, lost))
            rows = left
            chosen.append(groups)
    streams, columns = np.nonzero(_capped(history, rows))
    return TrainingTable(
        history=history,
        streams=streams,
        columns=columns,
        groups=(*(group for groups in chosen for group in groups), *_own_groups(history)),
        possible=int(possible.sum()),
        remaining=int(rows.sum()),
        without_values=tuple(without_values),
        left_out=tuple(left_out),
    )


def may_enter(found: FactorLag, factor: Factor) -> bool:
    return factor.pinned_lag is not None or found.evidence >= _LEAST_EVIDENCE


def factor_group(history: History, delayed: Delayed) -> InputGroup:
    source, values = delayed.source, delayed.values[:, history.span]
    # Of one input for each category, the first follows from the others.
    first = int(len(source.inputs) > 1 and source.factor.encoding == "one-of-N")
    names = [shifted_name(name, delayed.lag) for name in source.inputs[first:]]
    levels = np.moveaxis(values[..., first:], 2, 0)
    steps = np.diff(levels, axis=2, prepend=np.nan)
    inputs: list[Text] = [say("{input}, change", input=name) for name in names]
    unmoved = np.zeros(steps.shape[:2])
    if history.periods >= _LONG_HISTORY:
        levels = levels - known_mean(levels[..., : history.periods], axis=(1, 2))[:, None, None]
        inputs += [say("{input}, level", input=name) for name in names]
        steps = np.concatenate([steps, levels])
        unmoved = np.concatenate([unmoved, levels[..., history.periods - 1]])
    shape = (len(steps), *history.seasons.shape)
    return InputGroup(
        shifted_name(delayed.name, delayed.lag),
        tuple(inputs),
        np.broadcast_to(steps, shape),
        delayed,
        np.broadcast_to(unmoved, shape[:2]),
    )


def shifted_name(name: str, lag: int) -> str:
    return f"{name} (t − {lag})" if lag else f"{name} (t)"


def covered(history: History, group: InputGroup) -> Bools:
    """Streams by past periods: where the group has all its values."""
    return np.isfinite(group.values[..., : history.periods].sum(axis=0))


def roll_forward(
    table: TrainingTable, groups: Sequence[InputGroup], predict: Callable[[Floats], Floats]
) -> tuple[Floats, tuple[Effect, ...]]:
    """The forecast, a period at a time, and each factor's effect on it.

    `predict` goes from these groups' inputs, by streams, to each stream's change. The factors are
    held still one after another, so that their effects add up.
    """
    history, own = table.history, [group for group in table.groups if not group.delayed]
    seen = table.inputs(own)
    # The forecast feeds on itself, and must not lead its own inputs out of what was learned.
    low, high = seen.min(axis=1, keepdims=True), seen.max(axis=1, keepdims=True)

    def path(still: Sequence[InputGroup]) -> Floats:
        state, steps = np.array([group.values[0, :, -1] for group in own]), []
        for column in range(history.periods, history.periods + history.horizon):
            now = dict(zip(own, state.clip(low, high)[:, None], strict=False))
            now |= {g: g.values[..., column] for g in groups if g.delayed}
            now |= {g: g.unmoved for g in still if g.unmoved is not None}
            inputs = np.concatenate([np.empty((0, state.shape[1])), *(now[g] for g in groups)])
            steps.append(predict(np.nan_to_num(inputs)))
            state[:] = _remembered(history, state, steps[-1])
        return np.cumsum(steps, axis=0).T

    whole = before = path(())
    effects = []
    for place, group in enumerate(groups):
        if delayed := group.delayed:
            after = path(groups[: place + 1])
            effects.append(Effect(delayed.source, delayed.lag, before - after))
            before = after
    return history.grown(whole), tuple(effects)


def _crowds_out(history: History, group: InputGroup, found: Sequence[FactorLag]) -> bool:
    """This year's school leavers explain the past best, but only births are known in time."""
    assert group.delayed
    unknown = (group.delayed.provenance[:, -history.horizon] >= Provenance.PROJECTED).all()
    return bool(unknown) and any(other.behind == group.delayed.name for other in found)


def _capped(history: History, rows: Bools) -> Bools:
    """A huge table keeps the streams that matter most."""
    order = np.argsort(-history.importance, kind="stable")
    counts = rows.sum(axis=1)[order]
    return (
        rows & np.isin(np.arange(len(rows)), order[counts.cumsum() - counts < MOST_ROWS])[:, None]
    )


def _own_groups(history: History) -> Iterator[InputGroup]:
    """Column t holds what was known before t, and the last column what is known at the origin."""
    states = [np.zeros((len(_KEPT), len(history.levels)))]
    for steps in history.steps.T:
        states.append(_remembered(history, states[-1], steps))
    values = np.stack(states, axis=2)
    for name, own in list(zip(_OWN_PAST, values, strict=True))[: 3 + (len(history.levels) > 1)]:
        yield InputGroup(name, (name,), own[None])


def _remembered(history: History, state: Floats, steps: Floats) -> Floats:
    weights = np.isfinite(steps) * history.importance / history.volatility
    steps = np.nan_to_num(steps)
    common = np.full(len(steps), steps @ weights / max(weights.sum(), 1e-12))
    kept = _KEPT[: len(state)]
    return kept * state + (1 - kept) * np.stack([steps, steps, steps, common])[: len(state)]
