"""The FILE argument and its options, which all the commands on intake share."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from core.importing.opening import Opened
from core.importing.understood import account
from core.operations.choices import with_recipe
from core.operations.reading import READING_OPTIONS, ReadingOption, Work, open_source
from core.progress import Progress
from core.project.recipe import LONGEST_HORIZON
from core.project.study import Study
from core.text import say


def add_file(parser: argparse.ArgumentParser, out: str) -> None:
    parser.add_argument(
        "file", type=Path, metavar="FILE", help=str(say("a workbook, a CSV or a project"))
    )
    for option in READING_OPTIONS:
        add_reading_option(parser, option)
    add_out(parser, out)


def add_reading_option(parser: argparse.ArgumentParser, option: ReadingOption) -> None:
    name, meaning = f"--{option.name.replace('_', '-')}", str(option.help)
    if option.flag:
        parser.add_argument(name, action="store_true", help=meaning)
    else:
        action = "append" if option.many else "store"
        parser.add_argument(name, action=action, choices=option.choices, help=meaning)


def add_out(parser: argparse.ArgumentParser, out: str) -> None:
    parser.add_argument(
        "--out", type=Path, required=True, metavar=out, help=str(say("the file to write"))
    )


def add_horizon(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--horizon",
        type=between(1, LONGEST_HORIZON),
        metavar="H",
        help=str(say("periods ahead (3)")),
    )


def between(low: int, high: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not low <= int(text) <= high:
            raise argparse.ArgumentTypeError(
                say("must be from {low} to {high}", low=low, high=high)
            )
        return int(text)

    return whole_number


def load_study(
    args: argparse.Namespace,
    progress: Progress,
    work: Work = "study",
    **choices: Any,
) -> Study:
    """The study that the command's file and options give.

    `choices` change the recipe, except those that are None: a project keeps its own.
    """
    opened = open_source(args.file, vars(args), progress, work)
    show_reading(opened)
    return with_recipe(opened.study, **choices)


def show_reading(opened: Opened) -> None:
    print(*account(opened.study), sep="\n")
    for warning in opened.warnings:
        print(say("Warning: {warning}", warning=warning), file=sys.stderr)
