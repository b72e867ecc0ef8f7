"""Starts an installed Intake Planner. The wheel holds this file as intake_planner/__main__.py."""

import sys
from pathlib import Path


def start() -> int:
    # Names as common as `core` and `ui` are on the path only in our own processes.
    sys.path.insert(0, str(Path(__file__).parent))
    from main import main

    return main()


if __name__ == "__main__":
    sys.exit(start())
