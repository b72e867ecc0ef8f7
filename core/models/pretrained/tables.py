"""What the network reads, from the simulator and from an office alike.

Axes are named by letter here: B tables, F factor inputs, U streams, L lags, P past steps,
H steps ahead, and S = L - 1 + P + H steps of a factor. A step is one year's change.
"""

from __future__ import annotations

from dataclasses import dataclass

import torch
from torch import Tensor

# Lags 0 to 20 reach from births to a first degree.
LAGS = 21
MOST_STEPS = 24
HORIZON = 6
QUANTILES = (0.025, 0.1, 0.5, 0.9, 0.975)
# The simulator's largest table. A larger one is told that it has this many streams.
MOST_STREAMS = 40
# The usual step that a factor is scaled to if it is not a logarithm.
PLAIN_STEP = 0.05


@dataclass(frozen=True, eq=False)
class NetworkTables:
    # B, U, P + 1: logarithms up to the origin. NaN where there is no figure.
    levels: Tensor
    # B, U: the logarithm of the latest count.
    sizes: Tensor
    # B, F, U, S: NaN before a factor's history. One that should lower the target is negated.
    steps: Tensor
    # B, F, U, S: the step is no projection.
    known: Tensor
    # B, F, L: the lags that the user's settings leave open.
    allowed: Tensor
    # B, F: it is named as births; it is a logarithm; it has an expected sign; it is a yes or no.
    births: Tensor
    logged: Tensor
    signed: Tensor
    switch: Tensor

    @property
    def past(self) -> int:
        return self.levels.shape[-1] - 1


def fading_sum(values: Tensor, rate: float) -> Tensor:
    """Over the last axis, which is kept. Each step counts `rate` less than the next."""
    return values @ (1 - rate) ** torch.arange(values.shape[-1] - 1, -1, -1.0)[:, None]


def weighted_mean(values: Tensor, weights: Tensor, axis: int) -> Tensor:
    """The weighted mean along an axis. The axis is kept. Zero where nothing has weight."""
    return (values * weights).sum(axis, keepdim=True) / (weights.sum(axis, keepdim=True) + 1e-6)
