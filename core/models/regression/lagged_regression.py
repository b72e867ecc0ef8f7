"""A multiple regression on the delay line's table, whose lag vector is optimised.

It is statsmodels' weighted least squares. Errors are clustered by period, since programmes share
their shocks.
"""

from __future__ import annotations

import math
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from statsmodels.regression.linear_model import WLS

from core.data.arrays import Floats
from core.lags.candidates import allowed_lags
from core.lags.delay_line import delay
from core.learning.sensitivity import side_by_side, time_folds
from core.models.interface import Detail, Fit, Job, Unfit
from core.models.reports import Coefficient, RegressionReport, SearchStep
from core.models.training_table import (
    FEWEST_PERIODS,
    InputGroup,
    TrainingTable,
    covered,
    factor_group,
    roll_forward,
    training_table,
)
from core.text import Message, joined, say

_MOST_FOLDS, _MOST_SWEEPS = 20, 4
# Another lag must lower the held-out error by this many standard errors, since the best of many
# looks good by chance.
_LEAST_T = 2.0
# The usual level at which backward elimination lets an input stay.
_STAYS = 0.1
# The old rule of thumb for the fewest rows for each coefficient.
_ROWS_FOR_EACH = 5


def forecast(job: Job) -> Fit:
    table = training_table(job.history, job.factors, job.lags)
    if table.periods < FEWEST_PERIODS:
        raise Unfit(say("There is too little history to fit a regression and to check it."))
    search = _Search(job, table)
    search.vary_lags()
    with warnings.catch_warnings():
        # An exact fit, or fewer periods than inputs, gives NaN, which the report shows as empty.
        warnings.simplefilter("ignore")
        report = search.report(search.eliminate())
    slopes = np.array([coefficient.value for coefficient in report.coefficients])
    vector = joined((group.name for group in search.groups if group.delayed), ", ")
    return Fit(
        *roll_forward(table, search.groups, lambda inputs: slopes[0] + slopes[1:] @ inputs),
        details=(Detail(say("Lag vector"), vector if report.vector else say("no factor stayed")),),
        regression=report,
    )


class _Search:
    """The inputs in the regression, and the decisions that led to them."""

    def __init__(self, job: Job, table: TrainingTable) -> None:
        self._job, self._table = job, table
        self._left: list[tuple[str, Message]] = list(table.left_out)
        self.groups: list[InputGroup] = []
        for group in table.groups:
            inputs = table.inputs([*self.groups, group])
            if not np.ptp(table.inputs([group]), axis=1).any():
                self._leaves(group, say("It does not change over these rows."))
            elif len(inputs) > max(len(table.streams) // _ROWS_FOR_EACH, not self.groups):
                self._leaves(group, say("There are too few rows for one more input."))
            else:
                self.groups.append(group)
        self._decisions: list[SearchStep] = []
        self._decide(say("Start from the lags that the lag search found."))

    def vary_lags(self) -> None:
        """Vary each factor's lag in turn, among those that lose no row, until nothing changes."""
        choices = {place: self._other_lags(group) for place, group in enumerate(self.groups)}
        for _ in range(_MOST_SWEEPS):
            before = list(self.groups)
            for place in filter(choices.get, choices):
                errors = self._held_out(self.groups)
                gains = {
                    other: errors
                    - self._held_out([*self.groups[:place], other, *self.groups[place + 1 :]])
                    for other in choices[place]
                }
                best = max(gains, key=lambda other: gains[other].sum())
                if gains[best].sum() > _LEAST_T * gains[best].std() * len(errors) ** 0.5 + 1e-12:
                    old, self.groups[place] = self.groups[place], best
                    self._decide(
                        say("{new} takes the place of {old}.", new=best.name, old=old.name)
                    )
            if self.groups == before:
                break
        self._decide(say("No other lag clearly lowers the error."))

    def eliminate(self) -> Any:
        """Drop the least significant input until all are significant. A pinned factor stays."""
        while True:
            result = self._fitted()
            places = side_by_side([1, *(len(group.inputs) for group in self.groups)])[1:]
            chances = {
                group: _p_value(result, place)
                for group, place in zip(self.groups, places, strict=True)
                if not group.delayed or group.delayed.source.factor.pinned_lag is None
            }
            worst = max(chances, key=lambda group: chances[group], default=None)
            if worst is None or chances[worst] <= _STAYS:
                return result
            self.groups.remove(worst)
            self._leaves(worst, say("It is not significant: p = {p:.2f}.", p=chances[worst]))
            self._decide(say("{input} leaves, at p = {p:.2f}.", input=worst.name, p=chances[worst]))

    def report(self, result: Any) -> RegressionReport:
        rows = self._table.trained_rows(self.groups, self._job.snapshot.origin)
        figures = np.column_stack(
            [result.params, result.bse, result.tvalues, result.pvalues, result.conf_int()]
        )
        vector = tuple((g.delayed.name, g.delayed.lag) for g in self.groups if g.delayed)
        testable = 0 < len(rows.names) < self._table.periods
        return RegressionReport(
            rows=rows,
            vector=vector,
            decisions=tuple(self._decisions),
            coefficients=tuple(
                Coefficient(name, *own)
                for name, own in zip((say("Constant"), *rows.names), figures.tolist(), strict=True)
            ),
            r_squared=float(result.rsquared),
            f=float(result.fvalue) if testable else math.nan,
            f_p=float(result.f_pvalue) if testable else math.nan,
            left=tuple(item for item in dict(self._left).items() if item[0] not in dict(vector)),
            fitted=result.fittedvalues,
        )

    def _design(self, groups: Sequence[InputGroup]) -> Floats:
        return np.column_stack([np.ones(len(self._table.streams)), *self._table.inputs(groups)])

    def _fitted(self) -> Any:
        table = self._table
        return WLS(table.outcomes, self._design(self.groups), table.weights).fit(
            cov_type="cluster", cov_kwds={"groups": table.columns}, use_t=True
        )

    def _held_out(self, groups: Sequence[InputGroup]) -> Floats:
        """Each fold's squared error from a fit to the others. Folds are whole periods."""
        table = self._table
        rows = (
            np.column_stack([self._design(groups), table.outcomes]) * table.weights[:, None] ** 0.5
        )
        folds = time_folds(table.columns, _MOST_FOLDS)
        grams = np.stack([(part := rows[folds == fold]).T @ part for fold in np.unique(folds)])
        others = grams.sum(axis=0) - grams
        gram = others[:, :-1, :-1]
        # The faintest ridge, for an input that only the held-out periods have.
        gram = gram + (1e-6 * gram + 1e-12) * np.eye(gram.shape[-1])
        slopes = np.linalg.solve(gram, others[:, :-1, -1:])[..., 0]
        misses = np.column_stack([-slopes, np.ones(len(grams))])
        return np.einsum("fi,fij,fj->f", misses, grams, misses)

    def _other_lags(self, group: InputGroup) -> list[InputGroup]:
        if not group.delayed or group.delayed.source.factor.window > 1:
            return []
        table, source = self._table, group.delayed.source
        lags = allowed_lags(source, self._job.max_lag)
        others = [factor_group(table.history, delay(source, lag)) for lag in lags]
        return [g for g in others if covered(table.history, g)[table.streams, table.columns].all()]

    def _leaves(self, group: InputGroup, reason: Message) -> None:
        if group.delayed:
            self._left.append((group.delayed.name, reason))

    def _decide(self, what: Message) -> None:
        plain = self._table.weights @ self._table.outcomes**2
        error = math.sqrt(max(self._held_out(self.groups).sum(), 0) / plain) if plain else math.nan
        self._decisions.append(SearchStep(what, error))


def _p_value(result: Any, place: slice) -> float:
    """Of these coefficients together. One that cannot be tested counts as insignificant."""
    picked = np.eye(len(result.params))[place]
    if not np.isfinite(result.bse[place]).all() or not result.bse[place].any():
        return 1.0
    chance = result.pvalues[place][0] if len(picked) == 1 else result.f_test(picked).pvalue
    return float(np.nan_to_num(chance, nan=1.0))
