"""Train the network on simulated tables: `python -m core.models.pretrained.training --help`."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import smooth_l1_loss

from core.models.pretrained.lag_reader import LagEstimate
from core.models.pretrained.network import WEIGHTS, NetworkOutput, PretrainedNetwork, save_weights
from core.models.pretrained.simulator import Truth, simulate
from core.models.pretrained.tables import MOST_STEPS, MOST_STREAMS, QUANTILES, NetworkTables

# These made the weights that are shipped.
STEPS, SEED = 40_000, 1
_RATE, _DECAY = 2e-3, 0.03
# The rate rises over the first steps, holds, and falls to zero over this last share of them.
_WARM_UP, _COOL_DOWN = 100, 0.4
_SAVE_EVERY = 500
# The median counts most, and so do the first three years.
_BY_QUANTILE = torch.tensor([0.5, 0.7, 2, 0.7, 0.5])
_BY_HORIZON = torch.tensor([1, 0.8, 0.65, 0.25, 0.18, 0.14]) / 3
# Errors are counted in students, so a large stream weighs more, though less than in proportion.
_BY_SIZE = 0.6
# The simulator knows each true lag and slope, which teaches the reader faster than forecasts do.
_LAG_LESSON = 0.1


def batches(seed: int, step: int) -> Iterator[tuple[NetworkTables, Truth]]:
    """Single series, small tables and large ones; and in turn, many factors or none."""
    random = np.random.default_rng([seed, step])

    def among(low: int, high: int) -> int:
        return int(random.integers(low, high + 1))

    small, large, other = among(2, 12), among(13, MOST_STREAMS), among(1, 24)
    few = (300 // (small + 2), small, among(1, 4)) if step % 3 else (64, 1, among(0, 4))
    many = (280 // (other + 8), other, among(5, 14))
    shapes = (
        [few, (900 // (other + 6), other, 0), many]
        if step % 2
        else [few, (600 // large, large, among(0, 3))]
    )
    for shape in shapes:
        spans = [among(1, 4), among(5, 12), among(8, MOST_STEPS), MOST_STEPS]
        past = random.choice(spans, p=[0.12, 0.35, 0.4, 0.13])
        yield simulate(random, *shape, int(past))


def forecast_loss(answer: NetworkOutput, tables: NetworkTables, truth: Truth) -> Tensor:
    """The pinball loss, in each table's usual steps."""
    misses = (truth.levels - tables.sizes[..., None])[..., None] - answer.quantiles
    levels = torch.tensor(QUANTILES)
    pinball = (levels * misses - misses.clamp(max=0)) @ _BY_QUANTILE @ _BY_HORIZON
    weights = (_BY_SIZE * tables.sizes).softmax(1)
    return ((weights * pinball).sum(1) / (weights * answer.usual[..., 0]).sum(1)).mean()


def lag_loss(reading: LagEstimate, truth: Truth) -> Tensor:
    loss = torch.zeros(())
    slopes = (truth.slopes / reading.scale)[..., None]
    for belief in reading.beliefs:
        # A true lag that the settings or the history rule out counts as no effect.
        shares = truth.lags * (belief.chances[..., :-1] > -30)
        wanted = torch.cat([shares, 1 - shares.sum(-1, keepdim=True)], -1)
        misses = (belief.slopes - slopes) * reading.reach[..., None]
        wrong = smooth_l1_loss(misses, torch.zeros_like(misses), reduction="none", beta=0.3)
        loss = loss + (2 * (shares * wrong).sum(-1) - (wanted * belief.chances).sum(-1)).mean()
    return loss * truth.lags.shape[1] ** 0.5


def train(steps: int, seed: int, out: Path, checkpoint: Path | None = None) -> None:
    """A run that is stopped goes on from its checkpoint, to the same result."""
    torch.manual_seed(seed)
    network = PretrainedNetwork()
    hidden = {n: p for n, p in network.named_parameters() if p.ndim == 2 and "head" not in n}
    others = [p for name, p in network.named_parameters() if name not in hidden]
    optimisers = [
        torch.optim.Muon(
            hidden.values(), weight_decay=_DECAY, ns_steps=4, adjust_lr_fn="match_rms_adamw"
        ),
        torch.optim.AdamW(others, weight_decay=0, fused=True),
    ]
    parts: list[PretrainedNetwork | torch.optim.Optimizer] = [network, *optimisers]
    done, losses = 0, []
    if checkpoint and checkpoint.exists():
        done, *states = torch.load(checkpoint, weights_only=True)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    for step in range(done + 1, steps + 1):
        network.zero_grad()
        for tables, truth in batches(seed, step):
            answer = network(tables)
            loss = forecast_loss(answer, tables, truth)
            losses.append(loss.item())
            (
                loss + (_LAG_LESSON * lag_loss(answer.reading, truth) if answer.reading else 0)
            ).backward()
        if torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0).isfinite():
            rate = _RATE * min(step / _WARM_UP, 1, (steps + 1 - step) / (_COOL_DOWN * steps))
            for optimiser in optimisers:
                optimiser.param_groups[0]["lr"] = rate
                optimiser.step()
        if step % _SAVE_EVERY == 0 or step == steps:
            print(f"step {step}: loss {np.mean(losses):.4f}", flush=True)
            losses.clear()
            save_weights(network, out)
            if checkpoint:
                torch.save([step, *(part.state_dict() for part in parts)], checkpoint)


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the pretrained network from simulation.")
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    parser.add_argument("--checkpoint", type=Path, help="a file to save to and to go on from")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    train(arguments.steps, arguments.seed, arguments.out, arguments.checkpoint)


if __name__ == "__main__":
    main()
