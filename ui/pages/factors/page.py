"""The Factors step: which factors are used, and how each becomes a model's input."""

from __future__ import annotations

import math

from core.errors import InputError
from core.lags.result import FactorLag
from core.project.factors import Factor
from core.text import joined, say, say_count
from ui.pages.base import Page, Status
from ui.pages.factors.derived import DerivedDialog
from ui.pages.factors.form import CHOICE_LABELS, FactorForm
from ui.pages.factors.preview import FactorPreview
from ui.pages.lags.verdicts import mark_of, verdict_of
from ui.session import Session
from ui.widgets.analysts import ForAnalysts
from ui.widgets.controls import button, column, holder, row
from ui.widgets.table import TableView
from ui.widgets.table_model import Mark, TableColumn, TableEdit
from ui.widgets.text import label

# As many as fit on two lines.
_MOST_NAMED = 6
_ADVICE = say(
    "A factor is anything that may move intake. Untick what cannot matter. After a Run, this table "
    "says which ones do."
)
_TERMS = say(
    "Partial correlation runs from -1 to 1: how the factor moves with the target when the others "
    "stand still. Removal sensitivity is how many times larger a network's error is without it, so "
    "near 1 means idle. Both only advise: factors that each look idle may matter together."
)


class FactorsPage(Page):
    title = say("Factors")

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._name = ""
        self.table = TableView(say("Factors"), edit=self._switch, stretch=1)
        self.form, self.preview = FactorForm(session), FactorPreview(self)
        self._heading, self._advice = label(role="heading"), label(role="hint")
        self.reason = label()
        self.analysts = ForAnalysts(
            column(self.preview.chart),
            say("For analysts: how the models read it, and its statistics"),
            column(self.form, (self.preview.table, 1)),
        )
        self.analysts.switched.connect(self.refresh)
        self._add = button(
            say("Add a derived factor…"), lambda: DerivedDialog(self, session).open()
        )
        self._remove = button(say("Remove"), self._remove_derived)
        # Hidden until they are needed, or the window would keep room for all of them at once.
        for part in (self._remove, self.reason, self.preview.problem):
            part.hide()
        left = column((self.table, 1), self._advice, row(self._add, self._remove, None))
        self._details = holder(
            column(
                row((self._heading, 1), (self.preview.stream, 1)),
                self.reason,
                self.form.switches,
                self.preview.problem,
                (self.analysts, 1),
            )
        )
        halves = row((holder(left), 4), (self._details, 5))
        halves.setSpacing(16)
        self.set_body(halves)
        self.table.picked.connect(self.choose)

    @classmethod
    def status(cls, session: Session) -> Status:
        return "done" if session.recipe.targets else "to do"

    def choose(self, place: int) -> None:
        self._name = self._factors()[place].name
        self._show_chosen()

    def refresh(self) -> None:
        factors = self._factors()
        used = sum(factor.used for factor in factors)
        acting = [found.factor for found in self._found().values() if found.verdict == "acts"]
        self.answer.setText(
            str(
                say_count(
                    "{count} of {all} factors is in use. Shown to act: {names}.",
                    "{count} of {all} factors are in use. Shown to act: {names}.",
                    used,
                    all=len(factors),
                    names=acting,
                )
                if 0 < len(acting) <= _MOST_NAMED
                else say_count(
                    "{count} of {all} factors is in use.",
                    "{count} of {all} factors are in use.",
                    used,
                    all=len(factors),
                )
                if factors
                else say(
                    "The workbook has no factors, so the forecast rests on past intake alone. "
                    "A column such as births or tuition can make it much better."
                )
            )
        )
        measured = self.analysts.unfolded and self.session.results
        self._advice.setText(str(_TERMS if measured else _ADVICE))
        self.table.show_columns(self._columns(factors))
        self._details.setVisible(bool(factors))
        self._remove.hide()
        if factors:
            names = [factor.name for factor in factors]
            self._name = self._name if self._name in names else names[0]
            self.table.select(
                names.index(self._name), max(self.table.view.currentIndex().column(), 0)
            )
            self._show_chosen()

    def _factors(self) -> list[Factor]:
        recipe = self.session.recipe
        return [f for f in recipe.factors if f.name not in (*recipe.targets, recipe.cap)]

    def _found(self) -> dict[str, FactorLag]:
        results = self.session.results
        return {found.factor: found for found in results.main.lags.factors} if results else {}

    def _columns(self, factors: list[Factor]) -> list[TableColumn]:
        def mark(place: int) -> Mark | None:
            return None if factors[place].used else Mark("muted")

        columns = [
            TableColumn(say("Use"), [f.used for f in factors], editable=True),
            TableColumn(say("Factor"), [f.name for f in factors], mark=mark),
        ]
        if not (results := self.session.results):
            return [
                *columns,
                TableColumn(say("Group"), [CHOICE_LABELS[f.group] for f in factors], mark=mark),
            ]
        if not self.analysts.unfolded:
            verdicts = [self._found().get(factor.name) for factor in factors]
            shown = TableColumn(
                say("What the data say"),
                [verdict_of(one) if one else "" for one in verdicts],
                mark=lambda place: mark_of(one) if (one := verdicts[place]) else None,
            )
            return [*columns, shown]
        screened = {s.factor: s for s in results.main.screening}
        found = [screened.get(factor.name) for factor in factors]
        return [
            *columns,
            TableColumn(
                say("Partial\ncorrelation"),
                [s.partial_correlation if s else math.nan for s in found],
                decimals=2,
            ),
            TableColumn(
                say("Removal\nsensitivity"),
                [s.removal_sensitivity if s else math.nan for s in found],
                decimals=2,
            ),
        ]

    def _show_chosen(self) -> None:
        factor = self.session.recipe.factor(self._name)
        self._heading.setText(factor.name)
        found = self._found().get(factor.name)
        order = say("In order: {steps}.", steps=" < ".join(factor.order))
        told = str(
            joined([found.reason if found else "", order if factor.kind == "ordered" else ""])
        )
        self.reason.setText(told)
        self.reason.setVisible(bool(told) and not self.analysts.unfolded)
        self._remove.setVisible(factor.derivation is not None)
        self.form.show_factor(factor)
        self.preview.show_factor(self.session.study, factor)

    def _switch(self, edits: list[TableEdit]) -> None:
        factors, recipe = self._factors(), self.session.recipe
        for edit in edits:
            answer = edit.text.strip().casefold()
            if answer not in ("yes", "no"):
                raise InputError(say("This column takes yes or no."))
            recipe = recipe.with_factor(factors[edit.row].but(used=answer == "yes"))
        self.session.edit(say("switch a factor"), recipe=recipe)

    def _remove_derived(self) -> None:
        kept = [factor for factor in self.session.recipe.factors if factor.name != self._name]
        self.session.edit_recipe(say("remove a derived factor"), factors=kept)
