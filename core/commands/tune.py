"""The tune command."""

from __future__ import annotations

import argparse
import math

from core.commands.inputs import add_file, add_horizon, between, load_study
from core.commands.model_choices import (
    add_first_period,
    add_settings,
)
from core.commands.terminal import print_table
from core.evaluation.tuning import MOST_SEEDS, Repeats, searchable, tune, usual_grid
from core.exporting.csv_file import write_csv
from core.models.catalogue import MODELS, model_named
from core.models.interface import Value
from core.operations.choices import first_period, option_named, with_model_settings
from core.progress import Progress
from core.text import say

NAME = "tune"
HELP = say("Search a network's settings on early periods, and check the best on the later ones.")
_MEASURES = ("rmse", "mae", "mape")


def add_options(parser: argparse.ArgumentParser) -> None:
    add_file(parser, "OUT.csv")
    add_horizon(parser)
    names = [model.name for model in searchable(MODELS)]
    parser.add_argument("--model", required=True, choices=names, metavar="M", help=", ".join(names))
    parser.add_argument(
        "--grid",
        action="append",
        default=[],
        metavar="NAME=A,B",
        help=str(
            say("a setting and its values to try, such as window=4,6,8; by default a small grid")
        ),
    )
    parser.add_argument(
        "--seeds",
        type=between(1, MOST_SEEDS),
        default=1,
        metavar="N",
        help=str(say("trainings of each (1)")),
    )
    add_settings(parser)
    add_first_period(parser, say("keep this period and all later ones out of the search"))


def run(args: argparse.Namespace, progress: Progress) -> None:
    model, grid = model_named(args.model), dict[str, list[Value]]()
    for given in args.grid:
        name, _, texts = given.partition("=")
        option = option_named(name, model.options)
        grid.setdefault(option.name, []).extend(map(option.parsed, texts.split(",")))
    study = load_study(args, progress.part(0, 0.02), horizon=args.horizon)
    study, calendar = with_model_settings(study, dict(args.set), [model]), study.panel.calendar
    fixed = {option_named(name, model.options).name for name, _ in args.set}
    usual = usual_grid(model, study.project.recipe)
    grid = grid or {name: list(values) for name, values in usual.items() if name not in fixed}
    first = first_period(args.first, calendar)
    found = tune(study, model, grid, args.seeds, first, progress.part(0.02, 1))
    header = [
        *grid,
        *(name for measure in _MEASURES for name in (measure, f"{measure}_sd")),
    ]
    write_csv(args.out, header, ([*r.settings.values(), *_figures(r)] for r in found.tried))
    first_label, last_label = (calendar.label(found.tuned_on[end]) for end in (0, -1))
    print(say("Ranked on {first} to {last}", first=first_label, last=last_label))
    first_label, last_label = (calendar.label(found.checked_on[end]) for end in (0, -1))
    print(say("Checked on {first} to {last}", first=first_label, last=last_label))
    print_table(
        ["settings", *header],
        [
            [name, *map(str, r.settings.values()), *map(_shown, _figures(r))]
            for name, r in (("best", found.winner), ("present", found.present))
        ],
    )


def _figures(repeats: Repeats) -> list[float]:
    return [figure(measure) for measure in _MEASURES for figure in (repeats.mean, repeats.spread)]


def _shown(figure: float) -> str:
    return "" if math.isnan(figure) else f"{figure:.5g}"
