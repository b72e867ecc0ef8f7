"""Scenarios: a lever, a part of the university and a year, and the plans that follow."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSlider

from core.data.scopes import Scopes
from core.planning.effects import remembering
from core.planning.plan import Plan
from core.planning.responses import Response
from core.planning.wording import (
    LEVERS,
    change_told,
    effect_told,
    fee_effects,
    grounds,
    moves_told,
    opening_told,
    places_told,
)
from core.project.planning import FEE, LARGEST_RISE, Change, Figure, Lever, Opening, Scenario
from core.text import Message, Text, joined, say
from ui.pages.base import AfterRun
from ui.pages.plan.assumption import Assumption
from ui.pages.plan.base import Plans, Tab, scope_choices
from ui.pages.plan.comparison import Comparison
from ui.pages.plan.factor_values import value_columns, with_typed_values
from ui.pages.plan.scenario_dialogs import NameDialog, OpeningDialog
from ui.widgets.controls import Counter, Picker, button, check, column, row
from ui.widgets.table import TableView
from ui.widgets.table_model import TableEdit
from ui.widgets.text import label, text_list

# In per cent. The box beside the slider goes further.
_SLIDER_REACH = 50
_SHOWN_FIRST: dict[Lever, Figure] = {
    "intake": "intake",
    "tuition": "revenue",
    "retention": "students",
    "group-size": "groups",
    "scholarships": "revenue",
}


class ScenariosTab(Tab):
    title = say("Scenarios")

    def __init__(self, plans: Plans) -> None:
        super().__init__(plans)
        self.scenario = Picker(say("Scenario"), lambda _: self._point_at(0))
        self.lever = Picker(say("Lever"), lambda lever: self.draw(_SHOWN_FIRST.get(lever[0])))
        self.scope = Picker(say("For"), lambda _: self.draw())
        self.period = Picker(say("From"), lambda _: self.draw())
        self.period.setMinimumContentsLength(9)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(-_SLIDER_REACH, _SLIDER_REACH)
        self.slider.setPageStep(5)
        self.slider.setAccessibleName(str(say("Move the lever, in per cent")))
        self.slider.valueChanged.connect(self._move)
        self.slider.sliderReleased.connect(lambda: self._move(self.slider.value()))
        self.percent = Counter(
            say("Change, in per cent"), -100, int(100 * LARGEST_RISE), self._move
        )
        self.percent.setSuffix("%")
        self._effect, self.assumption = label(role="hint"), Assumption(plans)
        self.stands_in = check(say("It only stands for the fee"), self._tie_to_fee)
        self.by_value = check(say("Type its values"), lambda _: self.draw())
        self.values = TableView(say("Factor values"), self._type, stretch=0)
        self.changes, self.comparison = text_list(say("What this scenario changes")), Comparison()
        self.changes.currentRowChanged.connect(self._offer_removal)
        self.changes.clicked.connect(lambda index: self._point_at(index.row()))
        self.changes.setSpacing(2)
        self.changes.setMinimumHeight(2 * self.fontMetrics().height())
        # For each of the first lines of that list, the scenario without it.
        self._without: list[Scenario] = []
        self._streams: Scopes | None = None
        self.close_it = button(say("Close the programme"), self._close)
        self.open_one = button(say("Open a programme…"), self._ask_for_opening)
        self.remove = button(say("Remove"), self._remove)
        self.rename, self.delete = (
            button(say("Rename…"), self._rename),
            button(say("Delete"), self._delete),
        )
        left = column(
            row((self.scenario, 1), button(say("New"), self.add), self.rename, self.delete),
            row((self.lever, 1), (self.scope, 1), self.period),
            row(label(say("Change by"), wrap=False), (self.slider, 1), self.percent),
            self._effect,
            self.assumption,
            row(self.stands_in, self.by_value, None),
            (self.changes, 1),
            (self.values, 2),
            row(self.close_it, self.open_one, None, self.remove),
        )
        self._after_run = AfterRun(self.session, row((left, 4), (self.comparison, 5)))
        self.setLayout(column(self._after_run))

    def draw(self, figure: Figure | None = None) -> None:
        self._after_run.results()
        names = [scenario.name for scenario in self.plans.planning.scenarios]
        self.scenario.offer(names or [(say("No scenario yet"), "")])
        if not (plan := self.plans.get(self._chosen)):
            return
        for own in (self.scenario, self.rename, self.delete):
            own.setEnabled(bool(names))
        self.lever.offer(self._levers(plan))
        if plan.streams is not self._streams:
            self._streams = plan.streams
            self.scope.offer(scope_choices(plan.streams))
        self.period.offer(
            (say("From {period}", period=text), period)
            for text, period in zip(plan.labels, plan.periods, strict=True)
        )
        self.close_it.setEnabled(bool(self.scope.value))
        self.open_one.setEnabled(any(plan.streams.names))
        share = next((change.share for change in self._in_hand()), 0)
        with QSignalBlocker(self.slider):
            self.slider.setValue(round(100 * share))
        self.percent.show_value(round(100 * share))
        self._draw_effect(plan)
        self._draw_changes(plan)
        self._compare(self._chosen if names else None, figure if figure in plan.given else None)

    def add(self) -> None:
        self._keep(say("add a scenario"), Scenario(name=self._free_name))

    @property
    def _free_name(self) -> str:
        return self.plans.planning.free_name(
            str(say("Scenario {number}", number=len(self.plans.planning.scenarios) + 1))
        )

    @property
    def _chosen(self) -> Scenario:
        """With no scenario yet, the first change begins one."""
        name = self.scenario.value
        return self.plans.planning.named(name) if name else Scenario(name=self._free_name)

    def _levers(self, plan: Plan) -> Iterator[tuple[Text, tuple[Lever, str]]]:
        idle = [] if np.isfinite(plan.levers.places).any() else ["places"]
        relieved = plan.resolved.terms["discount"].any() or plan.planned.budgets.scholarships.any()
        idle += [] if relieved else ["scholarships"]
        yield from ((title, (lever, "")) for lever, title in LEVERS.items() if lever not in idle)
        recipe, fees = self.session.recipe, (FEE, plan.basis.price_list)
        effects = [r for r in plan.levers.effects if r.factor not in fees]
        for r in sorted(
            effects, key=lambda r: (not r.shown, not recipe.factor(r.factor).lever, r.lag)
        ):
            acts = r.shown or r.factor in plan.basis.fee_factors
            text = r.factor if acts else say("{factor} (no effect shown)", factor=r.factor)
            yield text, ("factor", r.factor)

    def _response(self, plan: Plan) -> Response | None:
        lever, factor = self.lever.value
        return next(
            (r for r in plan.levers.effects if (lever, factor) == ("factor", r.factor)), None
        )

    def _draw_effect(self, plan: Plan) -> None:
        (lever, factor), response = self.lever.value, self._response(plan)
        is_fee = lever == "tuition" or factor in plan.basis.fee_factors
        told: Text = {
            "intake": say("First-years, up to any cap. Later study years follow."),
            "retention": say("The share that goes on: 5% more than 80% is 84%."),
            "group-size": say("The largest group, in whole students."),
            "scholarships": say("Discounts and scholarships. The same students are taken to come."),
            "places": say("More places bring students only where there is demand for them."),
        }.get(
            lever, say("The data show no effect, so a move changes nothing unless you assume one.")
        )
        if is_fee:
            told = joined([say("Students pay the changed fee."), *fee_effects(plan)])
        elif response and response.shown:
            told = effect_told(response, plan)
        self._effect.setText(str(told))
        self.assumption.setVisible(is_fee or bool(response))
        self.assumption.show_for(plan, FEE if is_fee else factor)
        self.stands_in.setChecked(is_fee)
        for widget in (self.stands_in, self.by_value):
            widget.setVisible(bool(response))
        self.values.setVisible(bool(response) and self.by_value.isChecked())
        if response and self.by_value.isChecked():
            self.values.show_columns(value_columns(plan, response))

    def _draw_changes(self, plan: Plan) -> None:
        own, calendar = plan.scenario, plan.forecast.calendar
        lines = [
            (change_told(change, plan), own.with_change(change.but(share=0)))
            for change in own.changes
        ]
        for factor in dict.fromkeys(move.factor for move in own.moves):
            others = [move for move in own.moves if move.factor != factor]
            lines.append((moves_told(factor, plan), own.but(moves=others)))
        for opening in own.openings:
            rest = [one for one in own.openings if one != opening]
            lines.append((opening_told(opening, calendar), own.but(openings=rest)))
        lines += [(places_told(plan), own.but(places=()))] if own.places else []
        self._without = [scenario for _, scenario in lines]
        self.changes.clear()
        self.changes.addItems([str(text) for text, _ in lines])
        for text in (text for text in map(str, grounds(plan)) if text not in self._effect.text()):
            self.changes.addItem(text)
            self.changes.item(self.changes.count() - 1).setFlags(Qt.ItemFlag.ItemIsEnabled)
        self.changes.setCurrentRow(len(lines) - 1)
        self._offer_removal()

    def _offer_removal(self) -> None:
        self.remove.setEnabled(0 <= self.changes.currentRow() < len(self._without))

    def _compare(self, chosen: Scenario | None, figure: Figure | None = None) -> None:
        planning = self.plans.planning
        shown = {
            s.name: s for s in (planning.named(""), *planning.scenarios, *filter(None, [chosen]))
        }
        plans = [plan for scenario in shown.values() if (plan := self.plans.get(scenario))]
        self.comparison.compare(plans, list(shown).index(chosen.name) if chosen else 0, figure)

    def _change(self, share: float) -> Change:
        lever, factor = self.lever.value
        scope, period = self.scope.value, self.period.value
        return Change(lever=lever, factor=factor, scope=scope, period=period, share=share)

    def _in_hand(self) -> list[Change]:
        """The slider's changes. One that is overdue begins in the first period."""
        probe, first = self._change(0), self.period.currentIndex() == 0
        return [
            change
            for change in self._chosen.changes
            if change.but(share=0, period=probe.period) == probe
            if change.period == probe.period or (first and change.period < probe.period)
        ]

    def _point_at(self, place: int) -> None:
        """Set the lever, the scope and the period to those of a line of the list."""
        for change in self._chosen.changes[place : place + 1]:
            self.lever.show_value((change.lever, change.factor))
            self.scope.show_value(change.scope)
            self.period.show_value(change.period)
        self.draw()
        self.changes.setCurrentRow(place)

    def _move(self, percent: int) -> None:
        others = [change for change in self._chosen.changes if change not in self._in_hand()]
        scenario = self._chosen.but(changes=others).with_change(self._change(percent / 100))
        # One drag is one step to undo.
        if self.slider.isSliderDown():
            self.percent.show_value(percent)
            self._compare(scenario)
        else:
            self._keep(say("move a lever"), scenario)

    def _close(self) -> None:
        closure = self._change(-1).but(lever="intake", factor="")
        self._keep(say("close a programme"), self._chosen.with_change(closure))

    def _ask_for_opening(self) -> None:
        def keep(opening: Opening) -> None:
            scenario = self._chosen.but(openings=[*self._chosen.openings, opening])
            self._keep(say("open a programme"), scenario)

        if plan := self.plans.get(self._chosen):
            OpeningDialog(self, plan, keep).open()

    def _remove(self) -> None:
        self._keep(say("change a scenario"), self._without[self.changes.currentRow()])

    def _type(self, edits: list[TableEdit]) -> None:
        if (plan := self.plans.get(self._chosen)) and (response := self._response(plan)):
            self._keep(say("change a scenario"), with_typed_values(plan, response, edits))

    def _tie_to_fee(self, tied: bool) -> None:
        said = dict(self.plans.planning.stand_ins) | {self.lever.value[1]: tied}
        self.plans.edit(say("tie a factor to the fee"), stand_ins=list(said.items()))

    def _keep(self, what: Message, scenario: Scenario) -> None:
        scenario = remembering(scenario, self.session.study, self.plans.responses)
        kept = {one.name: one for one in (*self.plans.planning.scenarios, scenario)}
        self.scenario.offer(kept, scenario.name)
        self.plans.edit(what, scenarios=list(kept.values()))

    def _rename(self) -> None:
        NameDialog(self, self.plans, self._chosen, lambda name: self.scenario.offer([name])).open()

    def _delete(self) -> None:
        planning, name = self.plans.planning, self.scenario.value
        kept = [scenario for scenario in planning.scenarios if scenario.name != name]
        chosen = "" if planning.scenario == name else planning.scenario
        self.plans.edit(say("delete a scenario"), scenarios=kept, scenario=chosen)
