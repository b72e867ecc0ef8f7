"""The forecast command."""

from __future__ import annotations

import argparse

from core.commands.inputs import add_file, add_horizon, load_study
from core.commands.model_choices import add_model_choices
from core.exporting.csv_file import write_csv
from core.operations import outputs
from core.operations.choices import MODEL_NAMES
from core.progress import Progress
from core.text import say

NAME = "forecast"
HELP = say("Forecast each programme, with its ranges.")


def add_options(parser: argparse.ArgumentParser) -> None:
    add_file(parser, "OUT.csv")
    add_horizon(parser)
    add_model_choices(parser)
    parser.add_argument("--model", choices=MODEL_NAMES, metavar="M", help=", ".join(MODEL_NAMES))


def run(args: argparse.Namespace, progress: Progress) -> None:
    study, rest = load_study(args, progress.part(0, 0.05), "forecast"), progress.part(0.05, 1)
    table = outputs.forecast(study, args.horizon, args.model, dict(args.set), args.funnel, rest)
    write_csv(args.out, table.columns, table.rows)
    for note in table.notes:
        print(say("Note: {note}", note=note))
