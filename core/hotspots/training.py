"""The hotspot forecaster: a few networks trained on one city's past weeks, and averaged."""

from __future__ import annotations

import numpy as np
import torch
from torch import Tensor

from core.hotspots.grid import WEEK, as_maps, shape_of
from core.hotspots.network import HotspotNetwork, MapShape
from core.hotspots.samples import Maps, maps_of
from core.learning.training import Rows, Schedule, Trained, repeatable, train
from core.models.details import training_detail
from core.models.interface import Attention, Fit, Job, Training, Unfit
from core.models.neural.committee import FOLDS, PATIENCE
from core.progress import Progress
from core.text import say

FEWEST_WEEKS = 3
# A fine grid learns from fewer samples, so that time and memory stay bounded.
_MOST_CELLS_READ = 120_000
_FEWEST_SAMPLES = 64
# On the corrections to the usual map, over the square of the weeks that there are to learn from.
_PENALTY = 0.5
_SOFTNESS = 0.05
# A few weeks hold many lessons on where people go, but few on how many will come. So only this
# share of the network's change to a map's total is kept.
_TOTAL_TRUST = 0.25


def forecast(job: Job) -> Fit:
    snapshot, settings = job.snapshot, job.settings
    grid = shape_of(snapshot.streams)
    if grid is None:
        raise Unfit(say("It needs events that were counted on a map."))
    if snapshot.now + 1 < FEWEST_WEEKS * WEEK:
        raise Unfit(
            say(
                "It needs {fewest_weeks} weeks of events. Choose the historical average.",
                fewest_weeks=FEWEST_WEEKS,
            )
        )
    maps = maps_of(as_maps(snapshot.target, grid), snapshot.start % WEEK)
    layout = MapShape(
        grid=grid,
        cells=int(settings["cells"]),
        filters=int(settings["filters"]),
        dropout=float(settings["dropout"]),
        convolutions=int(settings["layers"]) if settings["convolutions"] else 0,
        attention=bool(settings["attention"]),
        published=settings["preset"] == "published",
        top=max(float(maps.counts.max()), 1.0),
    )
    window, segments = int(settings["window"]), torch.arange(grid[0])
    today = maps.sample(torch.full_like(segments, snapshot.now), segments, window, snapshot.horizon)
    with repeatable(int(settings["seed"])):
        members = [
            _trained(job, maps, layout, member, part)
            for member, part in job.progress.each(range(int(settings["members"])))
        ]
        with torch.no_grad():
            outputs = zip(*(network(today) for network, _ in members), strict=True)
            counts, paid = (torch.stack(parts).mean(0).double().numpy() for parts in outputs)
    counts = counts.clip(0)
    if not layout.published:
        usual, own = (
            x.sum((2, 3), keepdims=True) for x in (today.usual[:, window:].numpy(), counts)
        )
        counts *= ((usual + 1) / (own + 1)) ** (1 - _TOTAL_TRUST)
    trained = members[0][1]
    days = range(snapshot.origin + 1 - window, snapshot.origin + 1)
    attention = Attention(
        say("Day"), tuple(map(snapshot.calendar.label, days)), paid.mean(axis=(0, 1))
    )
    return Fit(
        np.moveaxis(counts, 1, -1).reshape(-1, snapshot.horizon),
        details=(training_detail(len(trained.training), layout.published),),
        training=Training(trained.training, trained.control),
        attention=(attention,) if layout.attention else (),
    )


def _trained(
    job: Job, maps: Maps, layout: MapShape, member: int, progress: Progress
) -> tuple[HotspotNetwork, Trained]:
    settings, now, horizon = job.settings, job.snapshot.now, job.snapshot.horizon
    segments, cells = layout.grid[0], layout.grid[1] * layout.grid[2]
    # Only after the first week is there a usual map to depart from.
    origins = torch.arange(WEEK - 1, now).repeat_interleave(segments)
    kept = torch.randperm(len(origins))[: max(_MOST_CELLS_READ // cells, _FEWEST_SAMPLES)]
    origins, segment = origins[kept], kept % segments
    days = origins[:, None] + torch.arange(1, horizon + 1)
    # Whole days are held out, since samples overlap. The paper holds out none.
    fold = ((now - days) // WEEK) % FOLDS
    held = (days <= now) & (fold == member % min(FOLDS, now // WEEK)) & (not layout.published)
    learned = (days <= now) & ~held
    learning, checking = (torch.nonzero(scored.any(dim=1))[:, 0] for scored in (learned, held))
    network = HotspotNetwork(layout)
    size = (
        layout.top / 2 if layout.published else float((maps.counts - maps.usual[: now + 1]).std())
    )

    def error(rows: Tensor, scored: Tensor) -> Tensor:
        sample = maps.sample(origins[rows], segment[rows], int(settings["window"]), horizon)
        at = days[rows].clamp(max=now), segment[rows, None]
        misses = (network(sample)[0] - maps.counts[at]) * maps.observed[at] / (size or 1.0)
        squares = misses.square().mean(dim=(2, 3))
        # A storm or a holiday moves a whole map, and must not steer the fit.
        costs = squares if layout.published else (squares + _SOFTNESS).sqrt()
        return costs[scored[rows]].mean()

    def loss(batch: Rows) -> Tensor:
        penalty = 0.0 if layout.published else _PENALTY / (now / WEEK) ** 2
        return error(learning[batch], learned) + penalty * network.departure()

    schedule = Schedule(
        int(settings["epochs"]),
        float(settings["rate"]),
        int(settings["batch"]),
        PATIENCE,
        clip=1.0,
        fading=not layout.published,
    )
    control = (lambda: error(checking, held)) if len(checking) else None
    return network, train(network, loss, len(learning), schedule, control, progress)
