"""The hotspot paper's comparison on a real city: each of two weeks forecast from the days before.

python -m tests.benchmarks.hotspots DATA_FOLDER [WORD ...] [--weeks-back N ...] [--set NAME=VALUE]
"""

import argparse
import time
from datetime import datetime
from pathlib import Path

import numpy as np

from core.commands.model_choices import add_settings
from core.data.periods import Calendar
from core.hotspots.catalogue import HOTSPOT, MAP_MODELS
from core.hotspots.evaluation import MAP_RECIPE, forecast_week
from core.hotspots.event_grid import count_events
from core.hotspots.events import Events
from core.hotspots.grid import MapGrid, as_maps
from core.hotspots.samples import maps_of
from core.models.options import with_settings
from core.operations.choices import with_model_settings
from core.progress import SILENT
from core.project.project import Project
from core.project.study import Study

VARIANTS = (
    ("last week (PreHA)", "last-season", {}),
    ("historical average", "historical-average", {"periods": 50}),
    ("ARIMA", "arima", {}),
    ("network: encoder-decoder alone", HOTSPOT, {"convolutions": False, "attention": False}),
    ("network: with convolutions", HOTSPOT, {"attention": False}),
    ("network: whole", HOTSPOT, {}),
)


def city(path):
    saved = np.load(path)
    hourly = saved["counts"]
    grid = MapGrid(tuple(saved["bounds"]), *hourly.shape[1:])
    hour, row, column = hourly.nonzero()
    hours = Calendar("hour").period_of(datetime.fromisoformat(str(saved["start"]))) + hour
    places = [np.vectorize(grid.latitude)(row), np.vectorize(grid.longitude)(column)]
    return count_events(Events("city", hours, *places, hourly[hour, row, column]), grid)[0], grid


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("words", nargs="*", default=[""], help="only the rows with these words")
    parser.add_argument("--weeks-back", type=int, nargs="+", default=(2, 1))
    add_settings(parser)
    args = parser.parse_args()
    panel, grid = city(args.data / "grid" / "uber_nyc_2014.npz")
    study = with_model_settings(
        Study(Project(recipe=MAP_RECIPE), panel), dict(args.set), [MAP_MODELS[HOTSPOT]]
    )
    print("| model | RMSE | CPU seconds a week |")
    counts = as_maps(panel.variables[0].values, grid.shape)
    misses = [
        maps_of(counts[: -7 * n], 0).usual[-7:].numpy() - counts[-7 * n :][:7]
        for n in args.weeks_back
    ]
    print(f"| recent weeks weighted | {np.sqrt(np.mean(np.square(misses))):.2f} | 0 |")
    for title, name, settings in VARIANTS:
        if any(word in title for word in args.words):
            recipe = with_settings(study.project.recipe.but(model=name), name, settings)
            start, origins = (
                time.process_time(),
                [panel.periods[-1] - 7 * n for n in args.weeks_back],
            )
            weeks = [forecast_week(panel, grid, recipe, [name], at, SILENT) for at in origins]
            error = np.sqrt(np.mean([(week.forecasts[name] - week.actual) ** 2 for week in weeks]))
            spent = (time.process_time() - start) / len(weeks)
            print(f"| {title} | {error:.2f} | {spent:.0f} |", flush=True)


if __name__ == "__main__":
    main()
