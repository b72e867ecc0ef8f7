"""The network: the lag reader, then a forecaster that reads what the factors leave unexplained."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import pad, silu, softplus

from core.models.pretrained.alignment import squashed
from core.models.pretrained.lag_reader import WIDTH as READER_WIDTH
from core.models.pretrained.lag_reader import LagEstimate, LagReader
from core.models.pretrained.tables import (
    HORIZON,
    MOST_STEPS,
    MOST_STREAMS,
    NetworkTables,
    fading_sum,
    weighted_mean,
)

WEIGHTS = Path(__file__).with_name("weights.npz")
_WIDTH = 144
# A stream's latest steps are read one by one, and older ones through fading means.
_STEPS_READ = 14
_FADING = (0.35, 0.15, 0.04)
_TERMS, _FACTS = 17, 10
# In usual steps: where a step is clipped before it enters a mean.
_LARGEST_STEP = 4.0


@dataclass(frozen=True, eq=False)
class NetworkOutput:
    # B, U, H, 5: the quantiles of the change of level since the latest figure.
    quantiles: Tensor
    # B, U, H: how far each stream follows the factors. One that is capped hardly does.
    response: Tensor
    reading: LagEstimate | None
    # B, U, 1: the usual step, between the one before and the one after the factors are taken out.
    usual: Tensor


class _Block(nn.Module):
    """Each stream's state is revised in the light of the mean state of all streams."""

    def __init__(self) -> None:
        super().__init__()
        self.own, self.pooled = nn.Linear(_WIDTH, _WIDTH), nn.Linear(_WIDTH, _WIDTH)
        self.mixing = nn.Linear(_WIDTH, _WIDTH)

    def forward(self, state: Tensor, table: Tensor, standing: Tensor) -> Tensor:
        pooled = self.pooled(silu(standing.mT @ state + table))
        return state + self.mixing(silu(self.own(state) + pooled))


class PretrainedNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.reader = LagReader()
        self.stream = nn.Linear(4 * _STEPS_READ + _TERMS + _FACTS, _WIDTH)
        self.table = nn.Linear(3 * MOST_STEPS + 4 + READER_WIDTH + 2, _WIDTH)
        self.table_mixing = nn.Linear(_WIDTH, _WIDTH)
        self.blocks = nn.ModuleList([_Block(), _Block()])
        self.head = nn.Linear(_WIDTH, HORIZON * (_TERMS + 7))
        for name, weights in self.named_parameters():
            if "head" in name:
                weights.data *= 0.1

    def forward(self, tables: NetworkTables) -> NetworkOutput:
        steps, seen, paired = _steps(tables.levels)
        count, streams, past = steps.shape
        sizes = tables.sizes[..., None]
        raw, raw_typical = _usual(steps, seen, sizes)
        reading, explained = None, torch.zeros(count, streams, past + HORIZON)
        unknown, summary = torch.zeros(count, HORIZON), torch.zeros(count, READER_WIDTH + 2)
        if tables.steps.shape[1]:
            weights = paired * (raw_typical / raw).clamp(max=2) ** 2
            reading = self.reader(tables, _clipped(steps, raw), weights, raw_typical)
            explained, unknown, summary = reading.explained, reading.unknown, reading.summary
        # Over a gap the factors go on acting, and the next figure shows it.
        part = explained[..., :past] * (tables.levels[..., :-1].isfinite().cumsum(-1) > 0)
        left = steps - part
        usual, typical = _usual(left.detach(), seen, sizes)
        clipped = _clipped(left, usual)
        common = weighted_mean(clipped, seen / usual, 1)
        total = weighted_mean(clipped, seen * (sizes - sizes.amax(1, keepdim=True)).exp().sqrt(), 1)
        reported = seen.amax(1, keepdim=True)
        own = (clipped - common) * seen / usual

        # The median is a sum of these, with weights that the network chooses for each stream.
        shared = _habits(common, reported).expand(-1, streams, -1)
        terms = torch.cat(
            [usual, _habits(left, seen, clipped), shared, _habits(part, seen)[..., [0, 3]]], -1
        )
        figures = seen.sum(-1, keepdim=True)
        facts = [
            usual.log() + 3,
            (usual / typical).log(),
            (usual / raw).log() * 2,
            sizes / 4 - 1.5,
            sizes - sizes.mean(1, keepdim=True),
            squashed((-sizes / 2).exp() / usual),
            figures / 8 - 1,
            *((own[..., k:] * own[..., :-k]).sum(-1, True) * 2 / (figures + 2) for k in (1, 2, 3)),
        ]
        series = torch.stack([left / usual, steps / usual, own, seen], 2)
        latest = pad(series, (_STEPS_READ - past, 0)).flatten(2)
        state = silu(
            self.stream(torch.cat([squashed(torch.cat([latest, terms / usual], -1)), *facts], -1))
        )

        together = torch.stack([common / typical, total / typical, reported], 2)
        about = [
            squashed(pad(together, (MOST_STEPS - past, 0)).flatten(2)),
            torch.full_like(typical, math.log(min(streams, MOST_STREAMS)) / 2 - 1),
            torch.full_like(typical, math.log(past) - 2),
            typical.log() + 3,
            sizes.mean(1, keepdim=True) / 4 - 1.5,
            summary[:, None],
        ]
        table = self.table_mixing(silu(self.table(torch.cat(about, -1))))
        standing = (figures + 0.1) / (figures + 0.1).sum(1, keepdim=True)
        state = state + table
        for block in self.blocks:
            state = block(state, table, standing)
        answer = self.head(state).unflatten(-1, (HORIZON, -1))

        growth = torch.arange(1, HORIZON + 1.0).sqrt()
        response = 1.25 * (answer[..., 0] + 1.4).sigmoid()
        moved = response * explained[..., past:].cumsum(-1)
        median = moved + 0.3 * growth * (answer[..., 7:] * terms[:, :, None]).sum(-1)
        doubt = softplus(answer[..., 1] - 1) * moved.detach() ** 2
        doubt = doubt + softplus(answer[..., 2]) * unknown[:, None].detach()
        gaps = softplus(answer[..., 3:7] + 1) * (growth * usual)[..., None]
        far_low, low, high, far_high = (gaps**2 + doubt[..., None] + 1e-10).sqrt().unbind(-1)
        offsets = torch.stack(
            [-low - far_low, -low, torch.zeros_like(low), high, high + far_high], -1
        )
        return NetworkOutput(median[..., None] + offsets, response, reading, (usual * raw).sqrt())


@cache
def trained_network() -> PretrainedNetwork:
    with torch.random.fork_rng(devices=[]), np.load(WEIGHTS, allow_pickle=False) as stored:
        network = PretrainedNetwork()
        network.load_state_dict({name: torch.from_numpy(stored[name]) for name in stored})
    return network.requires_grad_(False)


def save_weights(network: PretrainedNetwork, path: Path) -> None:
    with path.open("wb") as file:
        np.savez(file, **{name: value.numpy() for name, value in network.state_dict().items()})


def _steps(levels: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Each change since the figure before; where there is one; and where it spans one year."""
    present = levels.isfinite()
    latest = (present * torch.arange(levels.shape[-1])).cummax(-1).values
    steps = levels[..., 1:] - levels.gather(-1, latest)[..., :-1]
    return (
        steps.nan_to_num(),
        steps.isfinite().float(),
        (present[..., 1:] & present[..., :-1]).float(),
    )


def _usual(steps: Tensor, seen: Tensor, sizes: Tensor) -> tuple[Tensor, Tensor]:
    """Each stream's mean absolute step, shrunk towards the table's typical one, and that."""
    count, total = fading_sum(seen, 0.07), fading_sum(steps.abs() * seen, 0.07)
    # Before any step is seen: a tenth a year for a programme, and less for a country.
    guess = 0.1 * (-(sizes - 5).clamp(0, 8) / 5).exp()
    own = ((total + 0.3 * guess) / (count + 0.3)).log()
    typical = weighted_mean(own, count + 0.01, 1).exp()
    peers = torch.maximum(typical, 0.4 * (-sizes / 2).exp())
    return (total + 1.5 * peers) / (count + 1.5) + 5e-4, typical


def _clipped(steps: Tensor, usual: Tensor) -> Tensor:
    return steps.clamp(-_LARGEST_STEP * usual, _LARGEST_STEP * usual)


def _habits(steps: Tensor, seen: Tensor, clipped: Tensor | None = None) -> Tensor:
    """The last two steps, three fading means of the steps, and the way back to two mean levels."""
    clipped = steps if clipped is None else clipped
    ago = torch.arange(steps.shape[-1] - 1, -1, -1.0)[:, None]
    fading = (1 - torch.tensor(_FADING)) ** ago
    means = clipped @ fading / (seen @ fading + 0.3)
    return torch.cat(
        [steps @ (ago == torch.arange(2)).float(), means, -clipped @ fading[:, :2] / 2], -1
    )
