"""Five official tables, read through the review screen and checked against known cells.

python -m tests.benchmarks.official_tables DATA_FOLDER
"""

import csv
import math
import sys
from pathlib import Path

from core.exporting.tables import value_rows
from core.importing.parsing.words import fold, tidy
from tests.benchmarks.driver import finish, real_window
from tests.ui.reviewing import answer, review_of


def found(cell, values):
    label, wanted = fold(tidy(cell["row_label"])), float(cell["value"])
    return any(
        period == cell["period_label"][:4]
        and isinstance(value, float)
        and math.isclose(value, wanted, rel_tol=1e-9)
        and label in fold(f"{stream} {variable}")
        for stream, period, variable, value in values
    )


def main():
    folder = Path(sys.argv[1], "workbooks")
    with (folder / "expected.csv").open(encoding="utf-8", newline="") as file:
        cells = list(csv.DictReader(file))
    with real_window() as window:
        for name in dict.fromkeys(cell["file"] for cell in cells):
            dialog, answers = review_of(window, folder / name, finish), 0
            if not dialog.review.study:
                answer(dialog, "Keep both")
                finish(window)
                answers += 1
            dialog.use.click()
            values = list(value_rows(window.session.study.panel))
            own = [cell for cell in cells if cell["file"] == name]
            absent = [list(cell.values())[1:] for cell in own if not found(cell, values)]
            print(
                f"{name}: {answers} answers, {len(own) - len(absent)} of {len(own)} cells", *absent
            )


if __name__ == "__main__":
    main()
