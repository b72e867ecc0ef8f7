"""The parts that the recurrent networks share."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn

from core.models.neural.windows import Windows

DAMPING = 0.9
# A small table is one batch, and in fifty fading steps Adam moves a weight by a quarter at most. A
# factor that explains the target needs a weight of 1, so these weights move faster.
COMING_PACE = 3.0


@dataclass(frozen=True)
class Shape:
    window: int
    own: int
    factors: int
    stages: int
    horizon: int
    cells: int
    dropout: float = 0.0
    published: bool = False


class Output(NamedTuple):
    # Rows by stages by horizon.
    values: Tensor
    # The attention paid: rows by inputs, and rows by stages by steps.
    to_factors: Tensor | None = None
    to_steps: Tensor | None = None


class Network(nn.Module):
    """From windows to an output. In our presets it starts out as "no change"."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.past = nn.Parameter(torch.zeros(shape.stages, shape.window, 2))
        self.coming = nn.Parameter(torch.zeros(shape.stages, shape.factors))
        self.seasonal = nn.Parameter(torch.full((shape.stages, 1), 0.5))
        reach = (1 - DAMPING ** torch.arange(1, shape.horizon + 1)) / (1 - DAMPING)
        # The recent changes carry on as a trend, or are taken back once.
        self._spans = torch.stack([reach, torch.ones(shape.horizon)])

    def straight(self, windows: Windows, gate: Tensor | float = 1.0) -> Tensor:
        """A linear path beside the cells, which a short table can pin down where they cannot."""
        if self.shape.published:
            return torch.zeros_like(windows.seasonal)
        changes = windows.own[..., : self.shape.stages]
        own = torch.einsum("rts,stk,kh->rsh", changes, self.past, self._spans)
        driven = torch.einsum("rhf,sf->rsh", windows.coming * gate, COMING_PACE * self.coming)
        return own + driven + self.seasonal * windows.seasonal

    def last_layer(self, inputs: int) -> nn.Linear:
        layer = nn.Linear(inputs, self.shape.horizon)
        if not self.shape.published:
            nn.init.zeros_(layer.weight)
            nn.init.zeros_(layer.bias)
        return layer


class Additive(nn.Module):
    """softmax over the keys of v' tanh(W query + U key)."""

    def __init__(self, query: int, key: int, width: int) -> None:
        super().__init__()
        self.asked, self.keyed = nn.Linear(query, width), nn.Linear(key, width, bias=False)
        self.score = nn.Linear(width, 1, bias=False)

    def forward(self, query: Tensor, keyed: Tensor, bias: Tensor | float = 0.0) -> Tensor:
        """The weight of each key for the query.

        `keyed` is `self.keyed(keys)`, which stays the same from step to step.
        """
        scores = self.score(torch.tanh(self.asked(query)[:, None] + keyed))[..., 0]
        return torch.softmax(scores + bias, dim=1)
