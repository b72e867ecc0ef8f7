"""The read command."""

from __future__ import annotations

import argparse

from core.commands.inputs import add_file, load_study
from core.exporting.csv_file import write_csv
from core.operations import outputs
from core.progress import Progress
from core.text import say

NAME = "read"
HELP = say("Write what was understood of a file, one value to a row.")


def add_options(parser: argparse.ArgumentParser) -> None:
    add_file(parser, "OUT.csv")


def run(args: argparse.Namespace, progress: Progress) -> None:
    table = outputs.read(load_study(args, progress, "read"))
    write_csv(args.out, table.columns, table.rows)
