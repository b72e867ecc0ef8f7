"""Approving the plan, and holding approved plans against the intake that came."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from datetime import date

import numpy as np
from PySide6.QtCore import QDate
from PySide6.QtWidgets import QDateEdit, QLineEdit, QWidget

from core.data.arrays import Floats, Ints
from core.errors import InputError
from core.exporting.listings import NEEDED, nearer
from core.planning.approval import PlanAgainstActual, approval_of, approve, planned_periods, review
from core.planning.plan import TITLES, Plan, sums
from core.planning.wording import outcome_told, standing
from core.project.planning import Approval, Figure
from core.text import Text, say
from ui.pages.plan.base import Plans, Tab, breakdown_choices, breakdown_chosen
from ui.pages.plan.folding import FoldingTable
from ui.widgets.controls import Folded, Picker, button, column, holder, row
from ui.widgets.form_dialog import FormDialog
from ui.widgets.table import TableView, listing_columns
from ui.widgets.table_model import Mark, TableColumn
from ui.widgets.text import label, number

_DECIMALS: Mapping[Figure, int] = {"groups": 1, "posts": 2}


class ApprovalTab(Tab):
    title = say("Plan against actual")

    def __init__(self, plans: Plans) -> None:
        super().__init__(plans)
        self.approve = button(say("Approve this plan…"), self._ask)
        self.which = Picker(say("Approved plan"), lambda _: self.draw())
        self.which.setMinimumContentsLength(34)
        self.period = Picker(say("Period"), lambda _: self.draw())
        self.period.setMinimumContentsLength(9)
        self.figure = Picker(say("Figure"), lambda _: self._draw_parts())
        self.by = Picker(say("Breakdown"), lambda _: self._draw_parts())
        self.by.setSizeAdjustPolicy(Picker.SizeAdjustPolicy.AdjustToContents)
        self.verdict, self._standing = label(role="heading"), label(role="hint")
        self.totals, self.rivals = (
            TableView(say("Totals"), stretch=0),
            TableView(say("Misses"), stretch=0),
        )
        self.parts = FoldingTable(say("Plan against actual"), self._draw_parts)
        self._held: PlanAgainstActual | None = None
        hint = say(
            "Only the intake is counted. The other figures follow from it by the approved plan's "
            "rules and prices. Only a price list by year brings newer fees."
        )
        detail = say("Misses are added up over programmes, whether over or under.")
        rivals = Folded(
            say("Against the model and the last figure"), column(label(detail, "hint"), self.rivals)
        )
        self.nearer = TableView(say("Whose figure was nearer"), stretch=0)
        self._deans = Folded(say("Whose figure was nearer"), column(self.nearer))
        left = column((self.totals, 1), label(hint, "hint"), rivals, self._deans)
        right = column(row(self.figure, self.by, None), (self.parts, 1))
        self._tables = holder(row((left, 1), (right, 1)))
        top = row(self.which, self.period, (self._standing, 1), self.approve)
        layout = column(top, self.verdict, (self._tables, 100), None)
        self.setLayout(layout)

    def draw(self) -> None:
        approvals, study, plan = self.plans.planning.approvals, self.session.study, self.plans.get()
        calendar = study.panel.calendar
        self.approve.setEnabled(plan is not None)
        own = approval_of(plan) if plan else None
        told = standing(plan, own) if plan else ""
        if plan and approvals and not any(one.origin == plan.forecast.origin for one in approvals):
            told = say("The plan for {period} awaits approval.", period=plan.labels[0])
        self._standing.setText(str(told))
        titles = [
            (_title(one, calendar.label(one.origin + 1)), n) for n, one in enumerate(approvals)
        ]
        self.which.offer(reversed(titles))
        for widget in (self.which, self.period, self._tables):
            widget.setVisible(bool(approvals))
        if not approvals:
            waiting = say(
                "Approving freezes the plan in the project. When the real intake arrives, this tab "
                "shows how far it was over or under the plan, and what that means."
            )
            self.verdict.setText(str(waiting))
            return
        approval = approvals[self.which.value]
        self.period.offer((calendar.label(period), period) for period in planned_periods(approval))
        self._held = held = review(approval, study, self.period.value)
        self.verdict.setText(str(outcome_told(held, calendar, number)))
        self.figure.offer((TITLES[figure], figure) for figure in held.approved)
        self.by.offer(breakdown_choices(held.streams))
        judged = nearer(held, self.plans.planning.proposals)
        self._deans.setVisible(bool(judged.rows))
        self.nearer.show_columns(listing_columns(judged))
        self._draw_totals(held)
        self._draw_parts()

    def _draw_totals(self, held: PlanAgainstActual) -> None:
        everyone, figures = [np.arange(len(held.arrived))], list(held.approved)
        sides = np.array([_sides(held, figure, everyone) for figure in figures])[..., 0]
        whole = [figure not in _DECIMALS for figure in figures]
        sides[whole] = sides[whole].round()
        names = TableColumn(say("All programmes"), [TITLES[figure] for figure in figures])
        self.totals.show_columns([names, *_columns(sides[:, 0], sides[:, 1], NEEDED, None)])
        rivals = held.rivals if held.arrived.any() else ()
        self.rivals.show_columns(
            [
                TableColumn(say("Planned by"), [rival.name for rival in rivals]),
                TableColumn(say("Students\nmisplaced"), [rival.miss for rival in rivals]),
                TableColumn(say("Groups to\nopen or close"), [rival.groups for rival in rivals]),
                TableColumn(say("Posts to\nadd or cut"), [rival.posts for rival in rivals]),
            ]
        )

    def _draw_parts(self) -> None:
        if not (held := self._held):
            return
        figure = self.figure.value
        self.parts.arrange(held.streams, breakdown_chosen(held.streams, self.by.value))
        lines = self.parts.lines
        approved, outcome = _sides(held, figure, [line.streams for line in lines])

        def mark(place: int) -> Mark | None:
            if held.new[lines[place].streams].all():
                return Mark("warning", say("The plan did not have it."))
            return self.parts.weight(place)

        came = say("Actual") if figure == "intake" else NEEDED
        decimals = _DECIMALS.get(figure, 0) if (np.nan_to_num(approved + outcome) % 1).any() else 0
        self.parts.show_lines(TITLES[figure], _columns(approved, outcome, came, decimals, mark))

    def _ask(self) -> None:
        def keep(approval: Approval) -> None:
            approvals = [*self.plans.planning.approvals, approval]
            self.which.offer([("", len(approvals) - 1)])
            self.plans.edit(say("approve the plan"), approvals=approvals)

        if plan := self.plans.get():
            ApprovalDialog(self, plan, keep).open()


class ApprovalDialog(FormDialog):
    def __init__(self, parent: QWidget, plan: Plan, approved: Callable[[Approval], None]) -> None:
        hint = say("Exports of this plan will carry the name and the date.")
        super().__init__(parent, say("Approve the plan"), hint)
        self._plan, self._approved = plan, approved
        self.name = QLineEdit(str(say("Plan for {period}", period=plan.labels[0])))
        self.name.selectAll()
        self.day = QDateEdit(QDate.currentDate())
        self.day.setCalendarPopup(True)
        self.form.addRow(str(say("&Name")), self.name)
        self.form.addRow(str(say("&Date")), self.day)

    def apply(self) -> None:
        if not (name := self.name.text().strip()):
            raise InputError(say("Give it a name, such as the body that approved it."))
        day = self.day.date()
        self._approved(approve(self._plan, name, date(day.year(), day.month(), day.day())))


def _title(approval: Approval, first: str) -> Text:
    name = approval.name or say("Plan for {period}", period=first)
    return say("{name}, approved on {date}", name=name, date=approval.day)


def _sides(held: PlanAgainstActual, figure: Figure, parts: Sequence[Ints]) -> tuple[Floats, Floats]:
    """Until any intake has arrived, the approved figures stand alone."""
    if not held.arrived.any():
        return sums(held.approved[figure], parts), np.full(len(parts), np.nan)
    counted = np.where(sums(held.arrived.astype(float), parts) > 0, 1, np.nan)
    return sums(held.approved[figure], parts) * counted, sums(held.outcome[figure], parts) * counted


def _columns(
    approved: Floats,
    outcome: Floats,
    came: Text,
    decimals: int | None,
    mark: Callable[[int], Mark | None] | None = None,
) -> list[TableColumn]:
    return [
        TableColumn(say("Approved"), approved, decimals, mark=mark),
        TableColumn(came, outcome, decimals, mark=mark),
        TableColumn(say("Difference"), outcome - approved, decimals, mark=mark, signed=True),
    ]
