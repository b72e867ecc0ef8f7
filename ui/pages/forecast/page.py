"""The Forecast step: what the next periods will bring, and why."""

from __future__ import annotations

import numpy as np
from PySide6.QtWidgets import QSizePolicy, QTabWidget

from core.forecasting.forecast import Band, Forecast, Group
from core.project.recipe import LONGEST_HORIZON
from core.season.flow import feeding_day
from core.text import Message, joined, say
from ui.charts.chart import Chart
from ui.charts.forecast import draw_fan
from ui.pages.base import AfterRun, Page
from ui.pages.forecast.cases import ExcludedDialog, NewProgrammesDialog
from ui.pages.forecast.why import WhyPanel
from ui.pages.targets import TargetPicker
from ui.session import Session
from ui.widgets.controls import Counter, button, check, column, row
from ui.widgets.table import TableView
from ui.widgets.table_model import Mark, TableColumn
from ui.widgets.text import INDENT, label, number, percent, text_list

# A change that would be shown as 0%.
_NO_CHANGE = 0.005


class ForecastPage(Page):
    title = say("Forecast")

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._forecast: Forecast | None = None
        self._order: list[int] = []
        self.horizon = Counter(
            say("Horizon"),
            1,
            LONGEST_HORIZON,
            lambda h: session.edit_recipe(say("set the horizon"), horizon=h),
        )
        self._ahead, self._target = label(wrap=False), TargetPicker(self.refresh)
        self.exclude = button("", lambda: ExcludedDialog(self, session).open())
        self.new = button(say("New programmes…"), lambda: NewProgrammesDialog(self, session).open())
        self.chart, self.why = Chart(say("Forecast with its ranges")), WhyPanel()
        self.table, self.notes = TableView(say("Forecast"), stretch=0), text_list(say("Notes"), 4)
        # Beside wrapped text, a chart would insist on its preferred height and squeeze the table.
        self.chart.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.table.setMinimumHeight(10 * self.fontMetrics().height())
        self.wider = check(say("Show the 95% ranges too"), lambda _: self.refresh())
        self.side = QTabWidget()
        self.side.addTab(self.why, str(say("Why")))
        self.side.addTab(self.notes, str(say("Notes")))
        ranges = say(
            "Expect the real figure inside the 80% range four times in five, and inside the 95% "
            "range nineteen times in twenty."
        )
        content = column(
            (row((self.chart, 1), (self.side, 1)), 8),
            (self.table, 5),
            row((label(ranges, "hint"), 1), self.wider),
        )
        self._after_run = AfterRun(session, content)
        self.overtaken = label(role="hint")
        choices = row(
            self._ahead, self.horizon, self._target, (self.overtaken, 1), self.exclude, self.new
        )
        self.set_body(column(choices, (self._after_run, 1)))
        self.table.picked.connect(self.choose)

    def refresh(self) -> None:
        recipe, words = self.session.recipe, self.session.study.panel.calendar.words
        self.horizon.show_value(recipe.horizon)
        self._ahead.setText(str(say("How many {periods} ahead", periods=words.many)))
        periods, count = words.many, len(recipe.excluded)
        self.exclude.setText(
            str(
                say("Leave out {periods} ({count})…", periods=periods, count=count)
                if count
                else say("Leave out {periods}…", periods=periods)
            )
        )
        outlook = self._target.outlook(self._after_run.results())
        self._forecast = forecast = outlook.forecast if outlook else None
        differs = say("The plan follows the season's counts, so its figures differ.")
        self.overtaken.setText(str(differs) if forecast and feeding_day(self.session.study) else "")
        if not forecast:
            self.answer.setText(
                str(say("Run forecasts each programme, each faculty and the total."))
            )
            return
        self._order = _nested(forecast)
        self.table.show_columns(_columns(forecast, self._order, self.wider.isChecked()))
        self.notes.clear()
        self.notes.addItems(
            [str(note) for note in forecast.notes] or [str(say("Nothing unusual."))]
        )
        self.side.setTabText(
            1,
            str(
                say("Notes ({count})", count=len(forecast.notes))
                if forecast.notes
                else say("Notes")
            ),
        )
        if self.table.current_row is None:
            self.table.select(0)
        self.choose(self.table.current_row or 0)

    def choose(self, place: int) -> None:
        if forecast := self._forecast:
            group = forecast.groups[self._order[place]]
            self.answer.setText(str(_answer(forecast, group)))
            draw_fan(self.chart, forecast, group)
            self.why.draw(forecast, group)


def _answer(forecast: Forecast, group: Group) -> Message:
    # A stream that lacks its last figure would otherwise pass for growth.
    lacking = [row for row in group.rows if np.isnan(forecast.history[row, -1])]
    band = forecast.summed(group.rows)
    last = np.nansum([group.history[-1], *forecast.last[lacking]])
    point, low, high = (number(figure[0]) for figure in band.figures[:3])
    now, then = map(forecast.calendar.label, (forecast.origin, forecast.origin + 1))
    name, growth = group.name, band.point[0] / last - 1 if last > 0 else None
    share = percent(abs(growth or 0))
    if growth is None:
        about = say("{name}: about {point} in {then}.", name=name, point=point, then=then)
    elif abs(growth) < _NO_CHANGE:
        about = say(
            "{name}: about {point} in {then}, much as in {now}.",
            name=name,
            point=point,
            then=then,
            now=now,
        )
    elif growth > 0:
        about = say(
            "{name}: about {point} in {then}, {share} more than in {now}.",
            name=name,
            point=point,
            then=then,
            share=share,
            now=now,
        )
    else:
        about = say(
            "{name}: about {point} in {then}, {share} less than in {now}.",
            name=name,
            point=point,
            then=then,
            share=share,
            now=now,
        )
    return joined([about, say("Four times in five, {low} to {high}.", low=low, high=high)])


def _nested(forecast: Forecast) -> list[int]:
    """The groups' places: the total, the programmes of no faculty, then each faculty's."""
    sums = len(forecast.totals)
    faculty = {sums + row: at for at, group in enumerate(forecast.totals) for row in group.rows}
    return sorted(range(len(forecast.groups)), key=lambda at: (faculty.get(at, at), at))


def _columns(forecast: Forecast, order: list[int], wider: bool) -> list[TableColumn]:
    groups, calendar = [forecast.groups[at] for at in order], forecast.calendar
    band = Band(*(figure[order] for figure in forecast.group_band.figures))
    decimals = 0 if forecast.count else None

    def mark(place: int) -> Mark | None:
        return Mark("strong") if order[place] < len(forecast.totals) else None

    def name(at: int) -> str:
        row = at - len(forecast.totals)
        return f"{INDENT * (row >= 0 and bool(forecast.faculties[row]))}{forecast.groups[at].name}"

    last = np.array([group.history[-1] for group in groups])
    columns = [
        TableColumn(say("Programme"), list(map(name, order)), mark=mark),
        TableColumn(
            say("{period}\nactual", period=calendar.label(forecast.origin)),
            last,
            decimals,
            mark=mark,
        ),
    ]
    edges = (
        (say("80%\nfrom"), band.lo80),
        (say("80%\nto"), band.hi80),
        (say("95%\nfrom"), band.lo95),
        (say("95%\nto"), band.hi95),
    )
    for step, period in enumerate(forecast.periods):
        columns.append(
            TableColumn(
                say("{period}\nforecast", period=calendar.label(period)),
                band.point[:, step],
                decimals,
                mark=mark,
            )
        )
        columns += [
            TableColumn(title, edge[:, step], decimals, mark=lambda _: Mark("muted"))
            for title, edge in edges[: 4 if wider else 2]
        ]
    return columns
