"""The command line: which command was asked for, and what its exit status is."""

from __future__ import annotations

import argparse
import io
import sys
from collections.abc import Sequence
from typing import NoReturn

from core import __version__
from core.commands import backtest, forecast, hotspots, lags, plan, read, tune
from core.commands.terminal import progress_bar
from core.errors import InputError

# Each has NAME, a docstring for its help, `add_options(parser)` and `run(args, progress)`.
COMMANDS = (read, lags, forecast, backtest, tune, plan, hotspots)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See --help.")


def run_command(arguments: Sequence[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        # A Windows code page cannot hold every programme's name.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        args = _parser().parse_args(arguments)
        if args.out.exists() and args.file.exists() and args.out.samefile(args.file):
            raise InputError("--out names the file that is being read. Choose another name.")
        with progress_bar() as progress:
            args.run(args, progress)
    except InputError as error:
        print("Error:", *str(error).split(), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="intake-planner",
        description="With no command, or with only a file's name, the window opens.",
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for command in COMMANDS:
        own = commands.add_parser(command.NAME, help=command.__doc__, description=command.__doc__)
        command.add_options(own)
        own.set_defaults(run=command.run)
    return parser
