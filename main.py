"""Intake Planner: the window, or one of the commands."""

import argparse
import sys


def main() -> int:
    # The worker process imports this file too, so nothing is imported until it is needed.
    from core.text.languages import LANGUAGES

    arguments = sys.argv[1:]
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--language", nargs="?", const="", default=None)
    options, rest = parser.parse_known_args(arguments)
    names_a_file = len(rest) == 1 and "." in rest[0] and rest[0][0] != "-"
    if (names_a_file or not rest) and options.language in (None, *LANGUAGES):
        from ui.app import open_window

        return open_window("".join(rest), options.language or "")
    from core.commands.parser import run_command

    return run_command(arguments)


if __name__ == "__main__":
    sys.exit(main())
