"""From a job to a fit, for any of the recurrent networks."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from core.data.arrays import Floats, Ints
from core.data.panel import Variable
from core.factors.encoding import Encoded
from core.learning.training import repeatable
from core.models.details import error_details, training_detail
from core.models.interface import Attention, Detail, Fit, Job, LaterData, Training
from core.models.neural.committee import CHUNK, Member, respond, train_members
from core.models.neural.layers import Network, Output, Shape
from core.models.neural.series import NetworkSeries, read_series
from core.models.neural.windows import cut_windows, levels_from
from core.text import say, say_count

# A network of several targets is asked for each in turn, at each origin, and need train only once.
_TRAINED: dict[tuple[object, ...], list[Member]] = {}
_MOST_KEPT = 16


@dataclass(frozen=True)
class Architecture:
    build: Callable[[Shape], Network]
    # The work of one window, with that of one LSTM as 1.
    cost: int
    reads_factors: bool = True
    all_stages: bool = False


def fit(job: Job, architecture: Architecture) -> Fit:
    snapshot, seed = job.snapshot, int(job.settings["seed"])
    names = [
        s.name for s in snapshot.stages if architecture.all_stages or s.name == snapshot.target_name
    ]
    place = names.index(snapshot.target_name)

    def read(stages: Sequence[Variable], factors: Sequence[Encoded]) -> NetworkSeries:
        targets = [stage for stage in stages if stage.name in names]
        return read_series(job, targets, factors if architecture.reads_factors else ())

    series = read(snapshot.stages, job.factors)
    with repeatable(seed):
        members = _members(job, series, architecture)
        levels, output = _forecast(members, series, np.array([snapshot.now]))

    def predict(later: LaterData) -> Floats:
        continued = read(later.stages, later.factors)
        with repeatable(seed):
            levels, _ = _forecast(members, continued, later.origins)
        return continued.stages[place].restored(levels[:, :, place])

    return Fit(
        series.stages[place].restored(levels[0, :, place]),
        details=tuple(_details(members, series, place)),
        training=Training(members[0].trained.training, members[0].trained.control),
        attention=tuple(_attention(job, series, output, place)),
        predict=predict,
    )


def _members(job: Job, series: NetworkSeries, architecture: Architecture) -> list[Member]:
    def trained() -> list[Member]:
        return train_members(
            series, architecture.build, architecture.cost, job.settings, job.progress
        )

    if len(series.stages) == 1:
        return trained()
    key = (architecture, *job.settings.items(), _digest(series))
    if key not in _TRAINED:
        _TRAINED[key] = trained()
        for old in list(_TRAINED)[:-_MOST_KEPT]:
            del _TRAINED[old]
    return _TRAINED[key]


def _digest(series: NetworkSeries) -> str:
    sights = [one.sight for one in series.inputs]
    described = (series.now, series.horizon, series.season, series.own.shape, sights)
    digest = hashlib.sha256(repr(described).encode())
    arrays = [array for stage in series.stages for array in (stage.levels, stage.observed)]
    arrays += [array for one in series.inputs for array in (one.shown, one.delayed)]
    for array in (series.own, *arrays):
        digest.update(array.tobytes())
    return digest.hexdigest()


def _forecast(members: list[Member], series: NetworkSeries, origins: Ints) -> tuple[Floats, Output]:
    """Levels as origins by streams by stages by horizon, and the members' mean output."""
    cases = np.arange(len(origins) * len(series.own))
    levels, outputs = [], []
    for chunk in np.array_split(cases, -(-len(cases) // CHUNK)):
        at, streams = np.divmod(chunk, len(series.own))
        windows = cut_windows(series, streams, origins[at], members[0].network.shape.window)
        outputs.append(_joined([respond(m.network, windows) for m in members], _mean))
        levels.append(
            levels_from(series, outputs[-1].values.double().numpy(), streams, origins[at])
        )
    shape = (len(origins), len(series.own), len(series.stages), series.horizon)
    return np.concatenate(levels).reshape(shape), _joined(outputs, torch.cat)


def _mean(tensors: list[Tensor]) -> Tensor:
    return torch.stack(tensors).mean(0)


def _joined(outputs: list[Output], join: Callable[[list[Tensor]], Tensor]) -> Output:
    values, *paid = map(list, zip(*outputs, strict=True))
    return Output(join(values), *(None if part[0] is None else join(part) for part in paid))


def _details(members: list[Member], series: NetworkSeries, place: int) -> Iterator[Detail]:
    shape, epochs = members[0].network.shape, len(members[0].trained.training)
    yield Detail(
        say("Network"),
        say_count(
            "{cells} cells over {window} periods",
            "{cells} cells over {window} periods, the mean of {count}",
            len(members),
            cells=shape.cells,
            window=shape.window,
        ),
    )
    yield training_detail(epochs, series.published)
    if len(series.stages) > 1:
        yield Detail(say("Targets"), " → ".join(stage.name for stage in series.stages))
    errors = np.mean([(m.training_error[place], m.control_error[place]) for m in members], axis=0)
    yield from error_details(*errors)


def _attention(job: Job, series: NetworkSeries, output: Output, place: int) -> Iterator[Attention]:
    """What today's forecast attended to, as a mean over the programmes on offer."""
    snapshot = job.snapshot
    offered = torch.from_numpy(snapshot.on_offer | ~snapshot.on_offer.any())
    if output.to_factors is not None:
        names = [f"{x.factor} (t − {x.lag})" if x.lag else x.factor for x in series.inputs]
        distinct = tuple(dict.fromkeys(names))
        paid = output.to_factors[offered].mean(0).double().numpy()
        shares = np.bincount([distinct.index(name) for name in names], paid)
        yield Attention(say("Factor"), distinct, shares.astype(float), among_factors=True)
    if output.to_steps is not None:
        paid = output.to_steps[offered, place].mean(0).double().numpy()
        periods = range(snapshot.origin + 1 - len(paid), snapshot.origin + 1)
        labels = tuple(map(snapshot.calendar.label, periods))
        yield Attention(snapshot.calendar.words.title, labels, paid)
