"""A few networks of one architecture, trained on the same examples and averaged."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from core.data.arrays import Floats
from core.learning.sensitivity import time_folds
from core.learning.training import Rows, Schedule, Trained, train
from core.models.interface import Unfit, Value
from core.models.neural.layers import Network, Output, Shape
from core.models.neural.series import NetworkSeries
from core.models.neural.windows import Examples, Windows, draw_examples
from core.progress import Progress
from core.text import say

# Each member stops early on another run of periods, so together they learn from all of them.
FOLDS = 4
FEWEST_ROWS = 4
PATIENCE = 10
PENALTY = 0.3
# Our presets pass at most this many windows through one LSTM, which is about a minute's work.
BUDGET = 4_000_000
ENOUGH_EPOCHS = 15
CHUNK = 4096


@dataclass(frozen=True, eq=False)
class Member:
    network: Network
    trained: Trained
    # For each stage, the error over that of "no change". NaN where there was no control set.
    training_error: Floats
    control_error: Floats


def train_members(
    series: NetworkSeries,
    build: Callable[[Shape], Network],
    cost: int,
    settings: Mapping[str, Value],
    progress: Progress,
) -> list[Member]:
    examples = draw_examples(series, int(settings["window"]))
    rows = len(examples.origins)
    if rows < FEWEST_ROWS or len(np.unique(examples.origins)) < 2:
        raise Unfit(say("There is too little history to train a network and to check it."))
    shape = Shape(
        window=int(settings["window"]),
        own=series.own.shape[-1],
        factors=len(series.inputs),
        stages=len(series.stages),
        horizon=series.horizon,
        cells=int(settings["cells"]),
        dropout=float(settings["dropout"]),
        published=series.published,
    )
    members, epochs = int(settings["members"]), int(settings["epochs"])
    if not series.published:
        passes = max(BUDGET // (cost * rows), 1)
        members = min(members, max(passes // ENOUGH_EPOCHS, 1))
        epochs = min(epochs, passes // members)
    rate, batch = float(settings["rate"]), int(settings["batch"])
    schedule = Schedule(epochs, rate, batch, PATIENCE, clip=1.0, fading=not series.published)
    folds = time_folds(examples.origins, FOLDS)
    latest_first = np.unique(folds)[::-1]
    trained = []
    for member, part in progress.each(range(members)):
        # The papers train for all their epochs on all their rows.
        held = (folds == latest_first[member % len(latest_first)]) & (not series.published)
        learning, checking = (torch.from_numpy(np.flatnonzero(rows)) for rows in (~held, held))
        trained.append(_train(build(shape), examples, learning, checking, schedule, part))
    return trained


def respond(network: Network, windows: Windows) -> Output:
    with torch.no_grad():
        rows = torch.arange(len(windows.own)).split(CHUNK)
        parts = zip(*(network(windows.take(chunk)) for chunk in rows), strict=True)
    values, *paid = parts
    return Output(torch.cat(values), *(None if p[0] is None else torch.cat(p) for p in paid))


def _train(
    network: Network,
    examples: Examples,
    learning: Tensor,
    checking: Tensor,
    schedule: Schedule,
    progress: Progress,
) -> Member:
    published, periods = examples.series.published, len(np.unique(examples.origins))
    # Each stage counts alike, however hard it is to forecast.
    plain = examples.losses(examples.unchanged, slice(None)).clamp(min=1e-6)
    scale = torch.ones_like(plain) if published else 1 / plain
    # Rows of one period move together, so they count for less than their number.
    penalty = 0.0 if published else PENALTY / np.sqrt(periods * len(learning))
    weights = [w for name, w in network.named_parameters() if not name.endswith("favour")]

    def loss(batch: Rows) -> Tensor:
        rows = learning[batch]
        error = (examples.losses(network(examples.windows.take(rows)).values, rows) * scale).mean()
        return error + penalty * torch.cat([w.flatten() for w in weights]).square().sum()

    def outputs(rows: Tensor) -> Tensor:
        return respond(network, examples.windows.take(rows)).values

    def control() -> Tensor:
        return (examples.losses(outputs(checking), checking) * scale).mean()

    def error(rows: Tensor) -> Floats:
        if not len(rows):
            return np.full(len(plain), np.nan)
        return examples.against_last_value(outputs(rows), rows).double().numpy()

    checked = control if len(checking) else None
    trained = train(network, loss, len(learning), schedule, checked, progress)
    return Member(network, trained, error(learning), error(checking))
