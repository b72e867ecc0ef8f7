"""The plan's figures, summed by any breakdown, with one period's detail beside them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from core.data.arrays import Floats
from core.errors import InputError
from core.exporting.report import last_heading, last_year_told
from core.planning.basis.resolved import Key
from core.planning.movement import movement_told
from core.planning.notes import notes_on
from core.planning.plan import TITLES, Plan
from core.planning.proposals import split_total
from core.planning.subtotals import LineFigures, OutlineRow, line_figures, own_rows
from core.planning.watch import watch_list
from core.planning.wording import title_of
from core.project.planning import DERIVED, Figure
from core.text import Text, say
from ui.charts.chart import Chart
from ui.charts.plan import draw_plan
from ui.pages.base import AfterRun
from ui.pages.plan.base import Plans, Tab, breakdown_choices, breakdown_chosen, decimals_of
from ui.pages.plan.flow import FlowView
from ui.pages.plan.folding import FoldingTable, periods_around
from ui.pages.plan.overrides import override, typed_figure
from ui.widgets.controls import Picker, button, column, holder, row
from ui.widgets.table_model import Mark, TableColumn, TableEdit
from ui.widgets.text import label, number, text_list

_DEPARTMENTS = "departments"
_MUTED = Mark("muted")


class FiguresTab(Tab):
    title = say("Figures")

    def __init__(self, plans: Plans) -> None:
        super().__init__(plans)
        self.figure = Picker(say("Figure"), lambda _: self._pick_figure())
        self.by = Picker(say("Breakdown"), lambda _: self._draw_table())
        self.by.setSizeAdjustPolicy(Picker.SizeAdjustPolicy.AdjustToContents)
        self.period = Picker(say("Period in detail"), lambda _: self._draw_table())
        self.chart, self.notes = Chart(say("The plan over time")), text_list(say("To watch"))
        self.notes.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.table = FoldingTable(say("Plan"), self._draw_table, self._override)
        self.table.picked.connect(self._choose)
        # From a column of the table to the period that it holds.
        self._periods: dict[int, int] = {}
        self._shown: LineFigures | None = None
        # What to watch needs most of the futures, so the table is shown first.
        self._later = QTimer(self, singleShot=True, interval=1)
        self._later.timeout.connect(self._draw_notes)
        self.table.picked.connect(lambda _: self._later.start())
        how = label(say("To override a figure, type over it. Delete undoes that."), "hint")
        self.flow, self.show_flow = FlowView(plans), button(say("Flow of students"), self.draw)
        self.show_flow.setCheckable(True)
        self._choices = holder(row(self.figure, self.by, self.period, None))
        self._figures = holder(
            column((row((self.chart, 1), (self.notes, 1)), 4), (self.table, 5), how)
        )
        self._flow_choices = holder(row(self.flow.scope, None))
        self.flow.hide()
        self._flow_choices.hide()
        top = row((self._choices, 1), (self._flow_choices, 1), self.show_flow)
        content = column(top, (self._figures, 1), (self.flow, 1))
        self._after_run = AfterRun(self.session, content)
        self.setLayout(column(self._after_run))

    def draw(self) -> None:
        self._after_run.results()
        if not (plan := self.plans.get()):
            return
        self.show_flow.setVisible("graduates" in plan.given)
        flowing = self.show_flow.isChecked() and "graduates" in plan.given
        for part in (self._choices, self._figures, self._flow_choices, self.flow):
            part.setVisible(flowing == (part in (self._flow_choices, self.flow)))
        if flowing:
            self.flow.draw()
            return
        self.figure.offer((TITLES[figure], figure) for figure in plan.given)
        self.period.offer(
            (say("Detail of {period}", period=text), step) for step, text in enumerate(plan.labels)
        )
        self._draw_table()
        self._later.start()

    def _draw_notes(self) -> None:
        if not (plan := self.plans.get()):
            return
        self.notes.clear()
        line = self.table.lines[min(self.table.current_row or 0, len(self.table.lines) - 1)]
        if line.path:
            self._list(line.name, [movement_told(plan, line.streams)])
        watched = watch_list(plan, number) or [say("Nothing needs watching.")]
        self._list(say("What to watch"), watched)
        if not line.path:
            self._list(say("What moved"), [movement_told(plan, line.streams)])
        self._list(say("What to keep in mind"), notes_on(plan))

    def _list(self, title: Text, lines: Sequence[Text]) -> None:
        if lines:
            heading, font = QListWidgetItem(str(title), self.notes), self.notes.font()
            font.setBold(True)
            heading.setFont(font)
            self.notes.addItems(list(map(str, lines)))

    def _pick_figure(self) -> None:
        self._draw_table(_DEPARTMENTS)

    def _draw_table(self, by: object = None) -> None:
        if not (plan := self.plans.get()):
            return
        figure: Figure = self.figure.value
        choices: list[tuple[Text, object]] = [*breakdown_choices(plan.streams)]
        if figure in ("hours", "posts"):
            choices.insert(0, (say("By: {breakdown}", breakdown=say("Department")), _DEPARTMENTS))
        self.by.offer(choices, by if by in dict(choices).values() else None)
        self.by.setVisible(bool(choices))
        chosen = breakdown_chosen(plan.streams, self.by.value)
        self.table.arrange(plan.streams, chosen, own_rows(plan, figure, chosen))
        self._shown = shown = line_figures(plan, figure, self.table.lines)
        self._periods, columns = {}, [_last_column(plan, figure, shown, self.table.lines)]
        for step in periods_around(len(plan.periods), self.period.value):
            self._periods[len(columns) + 1] = plan.periods[step]
            columns.append(self._plan_column(plan, figure, shown, step))
        columns += _detail(plan, figure, shown, self.table.lines, self.period.value)
        self.table.show_lines(title_of(plan, figure), columns)
        self._choose(min(self.table.current_row or 0, len(self.table.lines) - 1))

    def _plan_column(
        self, plan: Plan, figure: Figure, shown: LineFigures, step: int
    ) -> TableColumn:
        keys, lines = plan.figures[figure].keys, self.table.lines
        reasons = {
            Key(o.name, o.study_year): f"{o.author}: {o.reason}" if o.author else o.reason
            for o in plan.overrides
            if (o.figure, o.period) == (figure, plan.periods[step])
        }

        def mark(place: int) -> Mark | None:
            line = lines[place]
            if line.row is not None and (reason := reasons.get(keys[line.row])):
                model = number(shown.modelled[place, step])
                tip = say("The model had {model}. {reason}", model=model, reason=reason)
                return Mark("edited", tip)
            if (
                figure == "intake"
                and line.path
                and plan.flagged[plan.resolved.course[line.streams], step].all()
            ):
                return Mark("warning", say("Under the smallest viable group."))
            return self.table.weight(place)

        title = say("{period}\nplan", period=plan.labels[step])
        decimals = _decimals(plan, figure, shown)
        return TableColumn(
            title, shown.band.point[:, step], decimals, editable=figure not in DERIVED, mark=mark
        )

    def _choose(self, place: int) -> None:
        if (plan := self.plans.get()) and self._shown:
            draw_plan(
                self.chart, plan, self.figure.value, self.table.lines[place], self._shown, place
            )

    def _override(self, edits: list[TableEdit]) -> None:
        if not (plan := self.plans.get()):
            return
        figure: Figure = self.figure.value
        typed: dict[tuple[Key, int], float | None] = {}
        for edit in edits:
            value, line = typed_figure(edit.text, plan, figure), self.table.lines[edit.row]
            keys, period = plan.figures[figure].keys, self._periods[edit.column]
            if line.row is not None:
                typed[keys[line.row], period] = value
            elif figure == "intake":
                shares = None if value is None else split_total(plan, line.streams, period, value)
                for at, stream in enumerate(line.streams.tolist()):
                    typed[keys[stream], period] = None if shares is None else float(shares[at])
            elif value is not None:
                raise InputError(say("This is a sum. Unfold it, and override one of its rows."))
        override(self, self.plans, figure, typed)


def _decimals(plan: Plan, figure: Figure, shown: LineFigures) -> int:
    """Groups that two breakdowns share are split between them."""
    split = figure == "groups" and (shown.band.point % 1).any()
    return 1 if split else decimals_of(plan, figure)


def _last_column(
    plan: Plan, figure: Figure, shown: LineFigures, lines: Sequence[OutlineRow]
) -> TableColumn:
    estimated, period = plan.basis.estimated[:, 0], last_heading(plan)
    counted = figure == "intake" and not estimated.any()

    def mark(place: int) -> Mark:
        guessed = figure != "intake" or estimated[lines[place].streams].any()
        return Mark("muted", say("An estimate.")) if guessed else _MUTED

    title = say("{period}\nactual", period=period) if counted else period
    return TableColumn(
        title, shown.last, _decimals(plan, figure, shown), mark=mark, tip=last_year_told(plan)
    )


def _detail(
    plan: Plan, figure: Figure, shown: LineFigures, lines: Sequence[OutlineRow], step: int
) -> Iterator[TableColumn]:
    period, grey = plan.labels[step], partial(TableColumn, mark=lambda _: _MUTED)
    decimals, within = (
        _decimals(plan, figure, shown),
        say("Four times in five, it lies in this range."),
    )
    if not np.array_equal(shown.band.point, shown.modelled):
        title = say("{period}\nmodel", period=period)
        yield grey(title, shown.modelled[:, step], decimals, tip=say("With no override."))
    yield grey(
        say("{period}\n80% from", period=period), shown.band.lo80[:, step], decimals, tip=within
    )
    yield grey(
        say("{period}\n80% to", period=period), shown.band.hi80[:, step], decimals, tip=within
    )
    course = plan.resolved.course
    if not any((course[line.streams] == course[line.streams[0]]).all() for line in lines):
        return
    if figure in ("intake", "groups"):
        more = _of_course(plan, lines, plan.one_more_group[:, step])
        fewer = _of_course(plan, lines, plan.below_viable[:, step])
        tip = say("The chance of needing another first-year group.")
        yield grey(say("One more\ngroup"), more, percent=True, tip=tip)
        tip = say("The chance of falling under the smallest group.")
        yield grey(say("Not\nviable"), fewer, percent=True, tip=tip)
    if figure in ("intake", "margin") and plan.break_even and plan.break_even.telling:
        tip = say("The smallest intake whose revenue covers its costs over all its study years.")
        needed = _of_course(plan, lines, plan.break_even.needed)
        yield grey(say("Break-even\nintake"), needed, 0, tip=tip)


def _of_course(plan: Plan, lines: Sequence[OutlineRow], values: Floats) -> Floats:
    """For the lines whose streams are all taught together."""
    course = plan.resolved.course.tolist()
    own = ({course[stream] for stream in line.streams.tolist()} for line in lines)
    return np.array([values[one.pop()] if len(one) == 1 else np.nan for one in own])
