"""How often an office that follows the offers advice each week passes its wanted intake.

python -m tests.benchmarks.offer_advice [SEASONS]
"""

import sys

import numpy as np

from core.season.offers import offers_for
from core.season.outlook import outlook_on
from core.season.study import season_of
from tests.seasons import OFFERING_WEEKS, Simulation


def follow_advice(seed, risk="even", every=1, **habits):
    """Each programme's intake over the wanted one. Advice is taken anew `every` so many weeks."""
    office = Simulation(seed, **habits)
    wanted = (office.sizes * office.random.uniform(0.85, 1.15, len(office.sizes))).round()
    for week in range(OFFERING_WEEKS):
        if not week % every:
            outlook = outlook_on(season_of(office.study(week, wanted, risk)))
            to_make = offers_for(outlook).to_make[outlook.season.subtotals.streams]
        # The advised offers are spread over the applicants who are still to come.
        now = (to_make * office.arrivals[week] / office.arrivals[week:].sum()).round()
        office.offer(week, now)
        to_make = to_make - now
    return office.intake / wanted


if __name__ == "__main__":
    seeds = range(1000, 1000 + int("".join(sys.argv[1:]) or 100))
    for risk, habits in (
        ("even", {}),
        ("even", {"wait": 5}),
        ("even", {"trend": -0.04}),
        ("even", {"past": 1}),
        ("short", {}),
        ("over", {}),
    ):
        ratios = np.array([follow_advice(seed, risk, **habits) for seed in seeds])
        passed, miss = np.mean(ratios > 1), np.abs(ratios - 1).mean()
        print(f"{risk} {habits}: passed in {passed:.0%}, missed by {miss:.1%} on average")
