"""A learned delay line: attention over each factor's lags, with "no effect" as one more choice."""

from __future__ import annotations

import math
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import pad, silu

from core.models.pretrained.alignment import STATISTICS, VIEWS, alignment, squashed
from core.models.pretrained.tables import HORIZON, LAGS, PLAIN_STEP, NetworkTables, weighted_mean

WIDTH = 48
_TRAITS = 11
# The simulator's most.
_MOST_FACTORS = 14
# In usual steps: where a past step is clipped, so that a slip of the pen steers nothing.
_LARGEST_STEP = 4.0
_RECENCY = 0.96
_RULED_OUT = -40.0


@dataclass(frozen=True, eq=False)
class Belief:
    # B, F, L + 1: the logarithm of the chance of each lag, and last of no effect.
    chances: Tensor
    # B, F, L: the slope if it acts at that lag.
    slopes: Tensor

    @property
    def weights(self) -> Tensor:
        return self.chances[..., :-1].exp() * self.slopes


@dataclass(frozen=True, eq=False)
class LagEstimate:
    # One for each pass. The last is the answer.
    beliefs: tuple[Belief, ...]
    # B, F, U, S: the steps that the weights apply to, and B, F: what they were multiplied by.
    steps: Tensor
    scale: Tensor
    # B, F: each factor's usual step over the target's.
    reach: Tensor
    # B, U, P + H: the factors' part in each step of the target.
    explained: Tensor
    # B, H: the variance that projected values add.
    unknown: Tensor
    # B, WIDTH + 2: what the forecaster is told of all this.
    summary: Tensor


class _Pass(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.statistics = nn.Linear(STATISTICS + 2, WIDTH)
        self.neighbours = nn.Linear(3 * WIDTH, WIDTH)
        self.context = nn.Linear(3 * WIDTH, WIDTH)
        self.mixing = nn.Linear(WIDTH, WIDTH)
        self.head = nn.Linear(WIDTH, 3 + VIEWS)
        self.idle_head = nn.Linear(WIDTH, 1)

    def forward(
        self, state: Tensor, statistics: Tensor, slopes: Tensor, allowed: Tensor, signed: Tensor
    ) -> tuple[Tensor, Belief]:
        state = silu(state + self.statistics(statistics))
        # Each lag sees its neighbours, its factor's best, and all the factors, in no order.
        best = (state + _RULED_OUT * ~allowed[..., None]).max(2, keepdim=True).values.clamp(min=-1)
        others = (best.mean(1, keepdim=True), best.amax(1, keepdim=True))
        context = self.context(torch.cat([best, *(x.expand_as(best) for x in others)], -1))
        beside = pad(state, (0, 0, 1, 1))
        near = self.neighbours(torch.cat([state, beside[:, :, 2:], beside[:, :, :-2]], -1))
        state = state + self.mixing(silu(near + context))
        answer = self.head(state)
        odds = (3 * answer[..., 0]).masked_fill(~allowed, _RULED_OUT)
        idle = 3 + 3 * self.idle_head(silu(context))[..., 0]
        slope = (0.3 * answer[..., 1:] * slopes).sum(-1)
        # Clamped, but still taught by its error where it is wrong.
        slope = slope - (signed[..., None] * slope.clamp(max=0)).detach()
        return state, Belief(torch.cat([odds, idle], -1).log_softmax(-1), slope)


class LagReader(nn.Module):
    """The second pass reads each factor against what the others left of the target in the first."""

    def __init__(self) -> None:
        super().__init__()
        self.lag_embedding = nn.Parameter(0.1 * torch.randn(2, LAGS, WIDTH))
        self.traits = nn.Linear(_TRAITS, WIDTH)
        self.first, self.second = _Pass(), _Pass()

    def forward(
        self, tables: NetworkTables, target: Tensor, weights: Tensor, typical: Tensor
    ) -> LagEstimate:
        """What the network makes of each factor's lags.

        `target` (B, U, P) has clipped steps, and `typical` (B, 1, 1) is their usual size.
        """
        past, factors = tables.past, tables.steps.shape[1]
        origin = LAGS - 1 + past
        steps, trust, usual, scale = _prepared(tables, origin)
        reach, stream = usual / typical[..., 0], typical[..., None]
        known = tables.known.any(2).float()
        # A lag is open if it leads from some value to one of the next three years, or earlier.
        begun = known.cumsum(-1)[..., past + 2 : origin + 3].flip(-1) > 0
        allowed = tables.allowed & begun
        ahead = known[..., past:].unfold(-1, HORIZON, 1).flip(2)

        recent = steps[..., :origin] * (trust > 0)
        power = recent.square().sum((2, 3)) + 1e-9
        flags = (tables.births, tables.logged, tables.signed, tables.switch)
        traits = [
            *(flag.float() for flag in flags),
            tables.allowed.sum(-1).clamp(min=1).log() - 2,
            (tables.allowed.sum(-1) == 1).float(),
            (recent[..., 1:] * recent[..., :-1]).sum((2, 3)) / power * 2,
            recent.sum(2).square().sum(-1) / power / steps.shape[2],
            reach.log().clamp(-5, 5) / 2,
            (typical[..., 0].log() + 3).expand_as(reach),
            torch.full_like(reach, math.log(min(factors, _MOST_FACTORS)) - 1),
        ]
        state = self.traits(torch.stack(traits, -1))[:, :, None] + self.lag_embedding[0]
        state = state + tables.births[..., None, None] * self.lag_embedding[1]

        recency = _RECENCY ** torch.arange(past - 1, -1, -1.0)
        weights = (weights * recency)[:, None]
        flags_by_lag = torch.stack([allowed.float(), ahead[..., 0]], -1)
        limit = (3 / reach)[..., None, None]
        plain = torch.stack([1 / reach, tables.logged * 2.0], -1)[:, :, None].expand(
            -1, -1, LAGS, -1
        )

        def evidence(left: Tensor) -> tuple[Tensor, Tensor]:
            statistics, slopes = alignment(
                steps[..., :origin] / stream, trust, left / stream, weights
            )
            slopes = torch.cat([plain, slopes.clamp(-limit, limit)], -1)
            return torch.cat([statistics, flags_by_lag], -1), slopes

        found = evidence(target[:, None])
        state, first = self.first(state, *found, allowed, tables.signed)
        if factors > 1:
            parts = _delayed_sum(steps, first.weights.detach())[..., :past]
            found = evidence(target[:, None] - parts.sum(1, keepdim=True) + parts)
        state, second = self.second(state, *found, allowed, tables.signed)

        chances = second.chances[..., :-1].exp()
        power = chances * (second.slopes * reach[..., None]).square()
        unknown = torch.einsum("bfl,bflh->bh", power, (1 - ahead).cumsum(-1))
        doubt = (power * (1 - chances)).sum((1, 2))
        leaning = chances * (0.1 + squashed(second.slopes * reach[..., None]).abs()).detach()
        summary = torch.einsum("bfl,bflc->bc", leaning, state) / (1 + leaning.sum((1, 2)))[:, None]
        return LagEstimate(
            beliefs=(first, second),
            steps=steps,
            scale=scale,
            reach=reach,
            explained=_delayed_sum(steps, second.weights).sum(1),
            unknown=unknown * typical[..., 0] ** 2,
            summary=torch.cat([summary, torch.stack([doubt, unknown[:, 0]], -1).log1p()], -1),
        )


def _prepared(tables: NetworkTables, origin: int) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """Steps with no gap; each past one's weight; each factor's usual step; and its rescaling."""
    known = tables.known[..., :origin].float()
    steps = tables.steps.nan_to_num()
    power = weighted_mean(steps[..., :origin].square(), known, 3)
    # No stream outweighs the others because its factor moves far more than theirs.
    moving = (power > 0).float()
    middling = weighted_mean((power + 1e-12).log(), moving, 2).exp()
    trust = known * (3 * middling / (power + 1e-12)).clamp(max=1)
    usual = weighted_mean(power, trust.sum(3, keepdim=True), 2).sqrt().clamp(min=1e-4)
    limit = _LARGEST_STEP * usual * (1 + 3 * tables.switch[..., None, None])
    past = steps[..., :origin].clamp(-limit, limit)
    steps = torch.cat([past, steps[..., origin:]], -1)
    steps = (
        steps
        + tables.steps.isnan() * weighted_mean(past, known, 3) * ~tables.switch[..., None, None]
    )
    usual = usual[..., 0, 0]
    scale = torch.where(tables.logged | (usual <= 1e-4), 1.0, PLAIN_STEP / usual)
    return steps * scale[..., None, None], trust, usual * scale, scale


def _delayed_sum(steps: Tensor, weights: Tensor) -> Tensor:
    """B, F, U, P + H: each factor's steps at every lag, weighted and added up."""
    span = steps.shape[-1]
    years = span - LAGS + 1
    # Rows one shorter than the padded weights shift them by one place each.
    padded = pad(weights.flip(-1), (0, years)).repeat(1, 1, years)
    return steps @ padded[..., : years * span].unflatten(-1, (years, span)).mT
