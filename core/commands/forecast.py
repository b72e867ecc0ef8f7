"""Forecast each programme, with its ranges."""

from __future__ import annotations

import argparse

from core import pipeline
from core.commands.inputs import add_file, add_horizon, load_study
from core.commands.model_choices import add_model_choices, with_model_choices
from core.exporting.csv_file import write_csv
from core.exporting.tables import FORECAST_COLUMNS, forecast_rows
from core.models.catalogue import MODELS
from core.progress import Progress

NAME = "forecast"


def add_options(parser: argparse.ArgumentParser) -> None:
    add_file(parser, "OUT.csv")
    add_horizon(parser)
    add_model_choices(parser)
    names = [model.name for model in MODELS if not model.for_maps]
    parser.add_argument("--model", choices=names, metavar="M", help=", ".join(names))


def run(args: argparse.Namespace, progress: Progress) -> None:
    study = load_study(args, progress.part(0, 0.05), horizon=args.horizon, model=args.model)
    forecasts = pipeline.forecast(with_model_choices(study, args), progress.part(0.05, 1))
    write_csv(args.out, FORECAST_COLUMNS, (row for f in forecasts for row in forecast_rows(f)))
    for note in forecasts[-1].notes:
        print(f"Note: {note}")
