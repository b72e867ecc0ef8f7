"""Intake Planner: the window, or one of the commands."""

import sys


def main() -> int:
    # The worker process imports this file too, so nothing is imported until it is needed.
    arguments = sys.argv[1:]
    names_a_file = len(arguments) == 1 and "." in arguments[0] and arguments[0][0] != "-"
    if names_a_file or not arguments:
        from ui.app import open_window

        return open_window(*arguments)
    from core.commands.parser import run_command

    return run_command(arguments)


if __name__ == "__main__":
    sys.exit(main())
