"""Many perceptrons with one hidden logistic layer, trained at once as one tensor."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor, nn


class Perceptrons(nn.Module):
    """One member for each of `sizes`, with that many hidden units and random weights of its own.

    Inputs are standard scores: rows by inputs, or members by rows by inputs. Outputs are members
    by rows. With `linear`, each input also has a straight path to the output.
    """

    def __init__(self, inputs: int, sizes: Sequence[int], linear: bool = False) -> None:
        super().__init__()
        members, widest = len(sizes), max(sizes)
        self._linear = linear
        self._alive = (torch.arange(widest) < torch.tensor(sizes)[:, None])[:, None].float()
        # The last row is the straight path, so that one product serves both.
        first = torch.randn(members, widest + 1, inputs) * 0.5 / max(inputs, 1) ** 0.5
        first[:, -1] = 0
        self.first = nn.Parameter(first)
        self.threshold = nn.Parameter(0.5 * torch.randn(members, widest, 1))
        self.second = nn.Parameter(0.1 * torch.randn(members, 1, widest))
        self.offset = nn.Parameter(torch.zeros(members, 1))

    def forward(self, inputs: Tensor) -> Tensor:
        return self.respond(self.first @ inputs.mT)

    def respond(self, sums: Tensor) -> Tensor:
        """The output for the first layer's sums, which are members by units by rows."""
        # The logistic curve, centred on zero so that it trains faster.
        hidden = torch.tanh(sums[:, :-1] + self.threshold)
        output = ((self.second * self._alive) @ hidden)[:, 0] + self.offset
        return output + sums[:, -1] if self._linear else output

    def size(self) -> Tensor:
        """Each member's sum of squared weights, for a penalty."""
        return sum(
            (w.square().flatten(1).sum(1) for w in (self.first, self.second)),
            self.offset[:, 0].square(),
        )

    def blind(self, seen: Tensor) -> None:
        """Cut each member off from the inputs that are zero in its row of `seen`."""
        self.first.detach().mul_(seen[:, None])

    def thin(self, amount: float) -> None:
        """Group sparsity: shorten all weights of each input together, down to exactly zero."""
        length = self.first.square().sum(dim=1, keepdim=True).sqrt()
        self.first.mul_((1 - amount / length.clamp(min=1e-9)).clamp(min=0))


def squared_error(outputs: Tensor, target: Tensor, weights: Tensor) -> Tensor:
    """Each member's weighted mean over the rows."""
    return ((outputs - target).square() * weights).sum(-1) / weights.sum(-1).clamp(min=1e-9)
