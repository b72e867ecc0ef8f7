"""How often real enrolments fell in the 80% range of the yield that the offers advice rests on.

python -m tests.benchmarks.offer_ranges TABLE.csv...

Each table has the columns stream, year, y (enrolled) and admits. Every year after the first two is
forecast from its own admits and the years before it.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from core.season.yields import HALF_80, fit_yield


def score(path):
    table = pd.read_csv(path).dropna(subset=["y", "admits"])
    offers, intake = (
        table.pivot_table(name, "year", "unit").to_numpy(float) for name in ("admits", "y")
    )
    inside, errors = [], np.zeros(2)
    for year in range(2, len(offers)):
        model = fit_yield(offers[:year], intake[:year])
        known = (offers[year] > 0) & np.isfinite(model.intake + intake[year] + intake[year - 1])
        made = np.where(known, offers[year], 1)
        expected, half = model.expected(made), HALF_80 * np.hypot(*model.deviations(made))
        low, high = (np.round(expected * np.exp(sign * half)) for sign in (-1, 1))
        inside += [*((low <= intake[year]) & (intake[year] <= high))[known]]
        errors += [np.abs(intake[year] - f)[known].sum() for f in (expected, intake[year - 1])]
    return f"inside {np.mean(inside):.2f}, error against last year's {errors[0] / errors[1]:.2f}"


if __name__ == "__main__":
    for name in sys.argv[1:]:
        print(Path(name).stem, score(name))
