"""Each stream's demand beside its places, and sharing out a total of places."""

from __future__ import annotations

import numpy as np
from PySide6.QtWidgets import QWidget

from core.errors import InputError
from core.planning.demand import demand_of
from core.planning.sharing import MOST_PLACES, Sharing, as_scenario, contenders_of, share_out
from core.planning.wording import sharing_told
from core.project.planning import Bounds
from core.text import Text, say
from ui.pages.plan.base import Plans
from ui.widgets.controls import Counter, Picker, button, check, column, row
from ui.widgets.table import TableView
from ui.widgets.table_model import Mark, TableColumn, TableEdit
from ui.widgets.text import label, number, typed_number

_FLOOR, _FIXED = 5, 7


class DemandView(QWidget):
    def __init__(self, plans: Plans) -> None:
        super().__init__()
        self._plans = plans
        self.verdict, self.table = label(role="heading"), TableView(say("Demand"))
        self.setLayout(column(self.verdict, (self.table, 1)))

    def draw(self) -> None:
        if not (plan := self._plans.get()):
            return
        demand = demand_of(plan)
        told = say(
            "{period}: of {places} places, about {empty} are likely to stay empty.",
            period=plan.labels[0],
            places=number(demand.places.sum(), 0),
            empty=number(demand.empty.sum(), 0),
        )
        lacking = say("No programme has places. Give them in your workbook, or under Inputs.")
        self.verdict.setText(str(told if len(demand.rows) else lacking))
        columns = [
            TableColumn(say("Places"), demand.places, 0),
            TableColumn(
                say("Applicants for a place"), demand.applicants_for_a_place, 1, wrapped=True
            ),
            TableColumn(
                say("Chance of filling"),
                demand.chance_of_filling,
                percent=True,
                wrapped=True,
                tip=say("That at least nine places in ten are taken."),
            ),
            TableColumn(say("Likely to stay empty"), demand.empty, 0, wrapped=True),
            *(
                TableColumn(say("Pass mark {period}", period=period), marks, wrapped=True)
                for period, marks in demand.pass_marks.items()
            ),
        ]
        names = TableColumn(say("Programme"), [plan.streams.names[at] for at in demand.rows])
        self.table.show_columns([names, *(c for c in columns if np.isfinite(c.values).any())])


class SharingView(QWidget):
    def __init__(self, plans: Plans) -> None:
        super().__init__()
        self._plans = plans
        self.sharing: Sharing | None = None
        self._today = -1
        self.total = Counter(say("Places to share"), 0, MOST_PLACES, lambda _: self.draw())
        self.aim = Picker(say("Aim"), lambda _: self.draw())
        self.aim.setMinimumContentsLength(18)
        self.whole = check(say("In whole groups"), lambda _: self.draw())
        self.keep = button(say("Keep as a scenario"), self._keep)
        self.verdict = label(role="heading")
        self.ways, self.table = (
            TableView(say("Ways of sharing")),
            TableView(say("Places"), self._bound, stretch=8),
        )
        asked = row(label(say("Places to share"), wrap=False), self.total, self.aim, self.whole)
        asked.addStretch()
        asked.addWidget(self.keep)
        self.setLayout(column(asked, self.verdict, (self.ways, 3), (self.table, 4)))

    def draw(self) -> None:
        if not (plan := self._plans.baseline):
            return
        streams = contenders_of(plan)
        if (today := int(streams.today.sum())) != self._today:
            self._today = today
            self.total.show_value(today)
        aims = [(say("To fill the most"), "intake"), (say("For the best margin"), "margin")]
        self.aim.offer(aims[: 1 + ("revenue" in plan.given)])
        try:
            self.sharing = share_out(
                plan, self.total.value(), self.aim.value, self.whole.isChecked()
            )
            self.verdict.setText(str(sharing_told(self.sharing, plan, number)))
        except InputError as error:
            self.sharing = None
            self.verdict.setText(str(error))
        self.keep.setEnabled(self.sharing is not None)
        self.ways.show_columns(_ways(self.sharing) if self.sharing else [])
        shared, nothing = self.sharing, np.full(len(streams.rows), np.nan)
        ceilings = np.where(streams.ceilings < MOST_PLACES, streams.ceilings, np.nan)
        self.table.show_columns(
            [
                TableColumn(say("Programme"), [plan.streams.names[at] for at in streams.rows]),
                TableColumn(say("Today"), streams.today, 0),
                TableColumn(say("Pro rata"), shared.pro_rata.places if shared else nothing, 0),
                TableColumn(
                    say("Proposed"),
                    shared.proposed.places if shared else nothing,
                    0,
                    mark=lambda _: Mark("strong"),
                ),
                TableColumn(
                    say("Expected intake"),
                    shared.proposed.intake if shared else nothing,
                    0,
                    wrapped=True,
                ),
                TableColumn(say("At least"), streams.floors.astype(float), 0, editable=True),
                TableColumn(say("At most"), ceilings, 0, editable=True),
                TableColumn(
                    say("Fixed"), (streams.floors == streams.ceilings).tolist(), editable=True
                ),
                TableColumn(
                    say("Note"),
                    [_note(shared, at) for at in range(len(streams.rows))],
                    mark=lambda _: Mark("muted"),
                ),
            ]
        )

    def _bound(self, edits: list[TableEdit]) -> None:
        if not (plan := self._plans.baseline):
            return
        streams = contenders_of(plan)
        bounds = {one.programme: one for one in self._plans.planning.bounds}
        for edit in edits:
            name = plan.streams.names[streams.rows[edit.row]]
            if edit.column == _FIXED:
                held = int(streams.today[edit.row]) if edit.text == "yes" else None
                changes = {"floor": held, "ceiling": held}
            else:
                value = typed_number(edit.text)
                if value is not None and (value % 1 or not 0 <= value <= MOST_PLACES):
                    raise InputError(say("Places are a whole number, from zero up."))
                bound = "floor" if edit.column == _FLOOR else "ceiling"
                changes = {bound: None if value is None else int(value)}
            bounds[name] = bounds.get(name, Bounds(programme=name)).but(**changes)
        self._plans.edit(say("change the bounds of places"), bounds=bounds.values())

    def _keep(self) -> None:
        if self.sharing and (plan := self._plans.baseline):
            planning = self._plans.planning
            name = planning.free_name(
                str(say("{total} places shared out", total=self.total.value()))
            )
            scenarios = [*planning.scenarios, as_scenario(plan, self.sharing, name)]
            self._plans.edit(say("keep a goal as a scenario"), scenarios=scenarios)
            self._plans.session.notice.emit(say("{name!q} is now on the Scenarios tab.", name=name))


def _ways(sharing: Sharing) -> list[TableColumn]:
    ways = {
        say("Proposed"): sharing.proposed,
        say("Today"): sharing.today,
        say("Pro rata"): sharing.pro_rata,
    }
    shares = ways.values()
    tip = say("Of this intake, over its whole course.")
    margin = TableColumn(say("Margin"), [one.margin for one in shares], 0, tip=tip, wrapped=True)
    beaten = [None if one is sharing.proposed else one.beaten for one in shares]
    return [
        TableColumn(say("Ways of sharing"), list(ways)),
        TableColumn(say("Places"), [one.places.sum() for one in shares], 0),
        TableColumn(say("Expected intake"), [one.intake.sum() for one in shares], 0, wrapped=True),
        TableColumn(say("Likely to stay empty"), [one.empty for one in shares], 0, wrapped=True),
        *[margin] * any(one.margin for one in shares),
        TableColumn(say("Chance that the proposal does better"), beaten, percent=True),
    ]


def _note(sharing: Sharing | None, at: int) -> Text:
    if not sharing or not sharing.beyond_history[at]:
        return ""
    if sharing.has_applicants[at]:
        return say("More than it has ever had. Only its applications suggest that it would fill.")
    return say("More than it has ever had, and no applications show its demand.")
