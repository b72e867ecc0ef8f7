"""Removal sensitivity: how much worse a trained network does without an input."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from core.data.arrays import Floats, Ints
from core.learning.perceptron import Perceptrons, squared_error


def removal_errors(
    network: Perceptrons, inputs: Tensor, target: Tensor, weights: Tensor, groups: Sequence[slice]
) -> tuple[Floats, Floats]:
    """Each member's squared error on the weighted rows: whole, and without each group of inputs.

    Inputs are standard scores, so taking one out of the sums replaces it by its training mean.
    """
    with torch.no_grad():
        sums = network.first @ inputs.mT
        whole = squared_error(network.respond(sums), target, weights)
        without = whole.repeat(len(groups), 1)
        for row, group in enumerate(groups):
            part = network.first[..., group]
            if part.any():
                outputs = network.respond(sums - part @ inputs[..., group].mT)
                without[row] = squared_error(outputs, target, weights)
    return whole.double().numpy(), without.double().numpy()


def sensitivity(whole: Floats, without: Floats) -> Floats:
    """For each group, the members' error without it over their error with it."""
    return np.sqrt((without.mean(axis=-1) + 1e-12) / (whole.mean() + 1e-12))


def side_by_side(widths: Sequence[int]) -> list[slice]:
    """Where groups of these widths lie when they are joined in order."""
    ends = np.cumsum(widths, dtype=int).tolist()
    return [slice(end - width, end) for width, end in zip(widths, ends, strict=True)]


def time_folds(periods: Ints, folds: int) -> Ints:
    """Each row's fold. Folds are runs of whole periods."""
    distinct, position = np.unique(periods, return_inverse=True)
    return position * folds // max(len(distinct), 1)
