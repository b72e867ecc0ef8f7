"""The hotspots command."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from core.commands.inputs import add_out, add_reading_option
from core.commands.model_choices import add_settings
from core.hotspots.catalogue import HOTSPOT, MAP_MODELS
from core.hotspots.evaluation import MAP_RECIPE, forecast_hotspots
from core.hotspots.event_grid import bounds_around, count_events, square_cells
from core.hotspots.events import read_events
from core.hotspots.exports import KINDS, export_hotspots
from core.hotspots.grid import SEGMENTS, MapGrid
from core.operations.choices import with_model_settings
from core.operations.reading import DATES
from core.progress import Progress
from core.project.project import Project
from core.project.study import Study
from core.text import say

NAME = "hotspots"
HELP = say("Forecast next week's events on a map, from a list of times and places.")
ENDINGS = tuple(KINDS)


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, metavar="EVENTS", help=str(say("time, lat, lon and maybe count"))
    )
    parser.add_argument("--bounds", type=float, nargs=4, metavar=("S", "W", "N", "E"))
    parser.add_argument("--grid", type=int, nargs=2, metavar=("ROWS", "COLUMNS"))
    parser.add_argument(
        "--segments",
        type=int,
        nargs="+",
        default=SEGMENTS,
        metavar="HOUR",
        help=str(
            say("when each part of the day begins ({names})", names=" ".join(map(str, SEGMENTS)))
        ),
    )
    parser.add_argument(
        "--model", choices=MAP_MODELS, default=HOTSPOT, metavar="M", help=", ".join(MAP_MODELS)
    )
    add_settings(parser)
    add_reading_option(parser, DATES)
    add_out(parser, "OUT.csv")


def run(args: argparse.Namespace, progress: Progress) -> None:
    events = read_events(args.file, args.dates or "", progress.part(0, 0.1))
    south, west, north, east = args.bounds or bounds_around(events)
    grid = square_cells((south, west, north, east), tuple(args.segments))
    if args.grid:
        grid = MapGrid(grid.bounds, args.grid[0], args.grid[1], grid.segments)
    if not (args.bounds and args.grid):
        bounds = " ".join(map(str, grid.bounds))
        print(
            say(
                "Using --bounds {bounds} --grid {rows} {columns}",
                bounds=bounds,
                rows=grid.rows,
                columns=grid.columns,
            )
        )
    panel, notes = count_events(events, grid)
    for note in notes:
        print(say("Warning: {note}", note=note), file=sys.stderr)
    study = Study(Project(recipe=MAP_RECIPE.but(model=args.model)), panel)
    recipe = with_model_settings(study, dict(args.set), [MAP_MODELS[args.model]]).project.recipe
    export_hotspots(args.out, forecast_hotspots(panel, grid, recipe, 0, progress.part(0.1, 1)))
