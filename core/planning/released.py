"""The cohorts of a plan that was approved in format 1 or 2, by the rules of those versions."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from core.data.arrays import Floats
from core.data.scopes import Scopes
from core.planning.basis.cohorts import Cohorts, held_years, students_at
from core.planning.basis.inputs import given_by_study_year, given_terms
from core.planning.basis.lengths import lengths_of
from core.planning.basis.retention import fixed_retention
from core.planning.basis.rolls import bare_roll, counts_in, with_counts
from core.project.planning import Approval, Census

_POOLED_STUDENTS = 36


def released_cohorts(approval: Approval, streams: Scopes, past: Floats) -> Cohorts:
    """Every counted study year lengthened a programme, and all past years weighed alike."""
    inputs, terms = approval.inputs, given_terms(approval.inputs.terms, streams)
    counts = sorted((c for c in inputs.censuses if c.students), key=lambda c: c.study_year)
    rows = inputs.but(cohorts=[one.but(students=None, retention=None) for one in inputs.cohorts])
    years = lengths_of(rows, streams, terms["years"], {c.programme: c.study_year for c in counts})
    rates = given_by_study_year(inputs.but(terms=()), streams, "retention")
    rates = np.where(np.isnan(rates), terms["retention"][:, None], rates)
    estimates = _estimates(inputs.censuses)
    for scope, year in sorted(estimates, key=lambda key: streams.rank(key[0]))[::-1]:
        cells = streams.rows(scope), year - 1
        rates[cells] = np.nan_to_num(rates[cells], nan=estimates[scope, year])
    held = held_years(years)
    rates = np.nan_to_num(rates[:, : held.shape[1]], nan=inputs.norms.retention)
    roll = bare_roll(past[:, ::-1], past > 0)
    counted = counts_in(inputs, approval.origin, approval.since)
    roll = with_counts(roll, counted, streams, np.nan_to_num(years, nan=1))
    return Cohorts(years, *students_at(roll, rates, held), fixed_retention(rates))


def _estimates(censuses: Sequence[Census]) -> dict[tuple[str, int], float]:
    counts = {(c.programme, c.study_year, c.period): c.students for c in censuses}
    reached = {(scope, year) for (scope, year, _), students in counts.items() if students}
    own, every = (defaultdict[tuple[str, int], Floats](lambda: np.zeros(2)) for _ in range(2))
    for (scope, year, period), before in counts.items():
        after = counts.get((scope, year + 1, period + 1))
        if before and after is not None and (scope, year + 1) in reached:
            own[scope, year] += before, after
            every["", year] += before, after
    rates = {key: after / before for key, (before, after) in every.items()}
    return rates | {
        (scope, year): (after + _POOLED_STUDENTS * rates["", year]) / (before + _POOLED_STUDENTS)
        for (scope, year), (before, after) in own.items()
    }
