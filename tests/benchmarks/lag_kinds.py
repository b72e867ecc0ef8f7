"""Score the lag search on shared, category, ragged and spread factors, and time it on large tables.

python -m tests.benchmarks.lag_kinds [--seeds N] [--first-seed S] [--method M]
"""

import argparse
import time

import numpy as np

from core.data.periods import Calendar
from tests.lag_tables import FAMILIES, delayed, intake, search, wander
from tests.tables import make_panel


def score(family, seeds, method):
    exact, found, false = [], [], []
    for seed in seeds:
        case = family(np.random.default_rng(seed))
        for name, answer in search(case.panel, max_lag=case.max_lag, lag_method=method).items():
            if case.lags[name] is None:
                false.append(answer.verdict == "acts")
            else:
                exact.append(answer.lag == case.lags[name])
                found.append(exact[-1] and answer.verdict == "acts")
    return [f"{np.mean(shares):.2f}" if shares else "" for shares in (exact, found, false)]


def large_tables():
    random = np.random.default_rng(0)
    for streams in (20, 2000):
        factors = {f"x{number}": wander(random, streams, 15) for number in range(12)}
        y = intake(random, 0.1 * delayed(factors["x0"], 2), streams)
        yield f"{streams} programmes, 12 factors, 21 lags", make_panel(y, **factors)
    factors = {f"x{number}": wander(random, 1, 44_000) for number in range(8)}
    y = np.roll(factors["x0"], 2) + wander(random, 1, 44_000)
    yield "44,000 hours, 8 factors, 21 lags", make_panel(y, calendar=Calendar("hour"), **factors)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--method", default="joint")
    args = parser.parse_args()
    seeds = range(args.first_seed, args.first_seed + args.seeds)
    row = "{:14}{:>7}{:>7}{:>7}".format
    print(row("", "exact", "found", "false"))
    for family in FAMILIES:
        print(row(family.__name__, *score(family, seeds, args.method)))
    for name, panel in large_tables():
        start = time.perf_counter()
        lag = search(panel, lag_method=args.method)["x0"].lag
        print(f"{name}: {time.perf_counter() - start:.2f} s, lag {lag} for 2")


if __name__ == "__main__":
    main()
