"""The one table of fees, by stream and year."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np

from core.errors import InputError
from core.planning.basis.fees import PAST, Fees, fees_of, listed_fees, price_list, price_scale
from core.planning.basis.income import given_tuition
from core.planning.basis.inputs import given_terms, inputs_in_force
from core.planning.plan import sums
from core.project.corrections import with_corrections
from core.project.planning import LARGEST_AMOUNT, Fee
from core.project.scopes import all_streams
from core.project.sources import Correction
from core.project.study import Study
from core.text import say
from ui.pages.plan.base import Plans, breakdown_chosen
from ui.pages.plan.folding import MOST_PERIODS, FoldingTable
from ui.widgets.table_model import Mark, TableColumn, TableEdit
from ui.widgets.text import typed_number


def coming_fees(study: Study) -> tuple[range, Fees]:
    """The periods that are shown, and every stream's fees up to their end."""
    panel, recipe, streams = study.panel, study.project.recipe, all_streams(study)
    counted = [p for name in recipe.targets[-1:] for p in panel.periods_with(name)]
    first = max(counted, default=panel.periods[-1]) + 1
    periods = range(first, first + min(recipe.horizon, MOST_PERIODS))
    inputs = inputs_in_force(study.project.planning.inputs, streams, panel.calendar)
    terms = given_terms(inputs.terms, streams) | {"tuition": given_tuition(inputs, streams)}
    listed = listed_fees(study, streams.names, periods)
    return periods, fees_of(listed, inputs, streams, terms, periods)


class FeeTable(FoldingTable):
    def __init__(self, plans: Plans, by: Callable[[], object]) -> None:
        super().__init__(say("Fees"), self.draw, self._keep)
        self._plans, self._by, self._years = plans, by, range(0)

    def draw(self) -> None:
        study = self._plans.session.study
        panel, streams, (periods, fees) = study.panel, all_streams(study), coming_fees(study)
        self.arrange(streams, breakdown_chosen(streams, self._by()))
        self._years = range(periods.start - 1, periods.stop)
        columns = [
            TableColumn(
                panel.calendar.label(year),
                self._alike(fees, column),
                editable=True,
                mark=partial(self._mark, fees, column),
            )
            for column, year in enumerate(self._years, start=PAST - 1)
        ]
        self.show_lines(say("Fee for a year"), columns)

    def _alike(self, fees: Fees, column: int) -> np.ndarray:
        """A row of several streams shows a fee only where they all have the same."""
        amounts = np.where(fees.priced, fees.amounts[:, column], np.nan)
        parts = [line.streams for line in self.lines]
        first = amounts[[part[0] for part in parts]]
        mean = sums(amounts, parts) / [len(part) for part in parts]
        return np.where(np.isclose(mean, first), first.round(2), np.nan)

    def _mark(self, fees: Fees, column: int, place: int) -> Mark | None:
        indexed = fees.indexed[self.lines[place].streams, column].all()
        return Mark("muted", say("The fee before it, indexed.")) if indexed else None

    def _keep(self, edits: list[TableEdit]) -> None:
        """Into the price list where the data has one, since the forecast reads that too."""
        session = self._plans.session
        study, inputs = session.study, self._plans.planning.inputs
        names, listed, known = all_streams(study).names, price_list(study), set(study.panel.streams)
        typed: dict[tuple[str, int], float | None] = {}
        for edit in edits:
            value = typed_number(edit.text)
            if value is not None and not 0 <= value <= LARGEST_AMOUNT:
                raise InputError(
                    say("{text} cannot be planned: type a figure of 0 or more.", text=edit.text)
                )
            year = self._years[edit.column - 1]
            typed |= {(names[row], year): value for row in self.lines[edit.row].streams}
        corrections = [
            Correction(
                variable=listed, stream=name, period=year, value=fee and fee / price_scale(study)
            )
            for (name, year), fee in typed.items()
            if listed and name in known
        ]
        own = [
            Fee(programme=name, period=year, tuition=fee)
            for (name, year), fee in typed.items()
            if fee is not None and not (listed and name in known)
        ]
        kept = [fee for fee in inputs.fees if (fee.programme, fee.period) not in typed]
        session.edit(
            say("change a fee"),
            corrections=with_corrections(study.register, corrections).corrections,
            planning=self._plans.planning.but(inputs=inputs.but(fees=kept + own)),
        )
