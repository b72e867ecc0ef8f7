"""The FILE argument and its options, which all the commands on intake share."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from core.errors import InputError
from core.importing.reader import Roles, open_study
from core.progress import Progress
from core.project.recipe import LONGEST_HORIZON
from core.project.sources import DecimalMark
from core.project.study import Study
from core.storage.project_file import SUFFIX, load_project

_DECIMAL_MARKS: dict[str, DecimalMark] = {"point": ".", "comma": ","}


def add_file(parser: argparse.ArgumentParser, out: str) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a workbook, a CSV or a project")
    parser.add_argument("--unit", action="append", default=[], help="the programme's column(s)")
    parser.add_argument("--period", default="", help="the column of years or dates")
    parser.add_argument("--target", action="append", default=[], help="the column(s) to forecast")
    parser.add_argument(
        "--repeats",
        choices=("first", "last", "both", "sum", "count"),
        help="what to do with rows of the same programme and period",
    )
    parser.add_argument("--decimal", choices=_DECIMAL_MARKS, help="where 1,234 could be either")
    add_dates(parser)
    add_out(parser, out)


def add_dates(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--dates", choices=("day-first", "month-first"), help="where 01/02/2024 could be either"
    )


def add_out(parser: argparse.ArgumentParser, out: str) -> None:
    parser.add_argument("--out", type=Path, required=True, metavar=out, help="the file to write")


def add_horizon(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--horizon", type=between(1, LONGEST_HORIZON), metavar="H", help="periods ahead (3)"
    )


def between(low: int, high: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not low <= int(text) <= high:
            raise argparse.ArgumentTypeError(f"must be from {low} to {high}")
        return int(text)

    return whole_number


def load_study(
    args: argparse.Namespace, progress: Progress, need_target: bool = True, **choices: Any
) -> Study:
    """`choices` change the recipe, except those that are None: a project keeps its own."""
    if args.file.suffix.lower() == SUFFIX:
        if args.unit or args.period or args.repeats or args.decimal or args.dates:
            raise InputError("A project has been read already: leave out the options for reading.")
        study = load_project(args.file).study
        choices["targets"] = args.target or None
    else:
        roles = Roles(
            unit=tuple(args.unit),
            period=args.period,
            targets=tuple(args.target),
            repeats=args.repeats or "ask",
            decimal=_DECIMAL_MARKS.get(args.decimal, ""),
            dates=args.dates or "",
        )
        opened = open_study(args.file, roles, progress, need_target=need_target)
        if opened.guesses:
            print(f"Guessed {'; '.join(opened.guesses)}")
        for warning in opened.warnings:
            print(f"Warning: {warning}", file=sys.stderr)
        study = opened.study
    recipe = study.project.recipe.but(**{k: v for k, v in choices.items() if v is not None})
    return Study(study.project.but(recipe=recipe), study.imported)
