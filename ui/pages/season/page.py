"""The Season step: where each programme will end, and how many offers to make."""

from __future__ import annotations

import textwrap
from functools import partial

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QMenu, QPushButton, QSlider, QSplitter, QStackedWidget, QTabWidget

from core.errors import InputError
from core.project.questions import Question
from core.project.season import Today, WantedIntake
from core.season import wording
from core.season.flow import season_under_way
from core.season.offers import Offers, offers_for
from core.season.outlook import SeasonOutlook, outlook_on
from core.season.study import WHAT_TO_BRING, SeasonStudy, season_of
from core.season.subtotals import Level
from core.season.table import SHADED, advice_columns, monday_columns, needs_attention, rows_of
from core.text import Message, joined, say
from ui.charts.chart import Chart
from ui.charts.season import day_name, draw_season
from ui.pages.base import Page, Status
from ui.pages.data.files import FileActions
from ui.pages.season.dates import DatesDialog
from ui.pages.season.record import KeptTab, MissesTab
from ui.pages.season.report import export_report
from ui.questions import CheckScreen
from ui.session import Session
from ui.widgets.controls import Picker, button, check, column, fold_toggle, holder, row
from ui.widgets.table import TableView
from ui.widgets.table_model import Mark, TableColumn, TableEdit
from ui.widgets.text import INDENT, label, typed_number

_RISKS = (
    (say("Offers: rather fall short"), "short"),
    (say("Offers: even chances"), "even"),
    (say("Offers: rather overshoot"), "over"),
)
_LEVELS: tuple[tuple[Message, tuple[Level, ...]], ...] = (
    (say("By faculty"), ("faculty",)),
    (say("By programme"), ("faculty", "programme")),
    (say("With breakdowns"), ("faculty", "programme", "stream", "breakdown")),
)
_LONGEST_ITEM = 120
# In thousandths of the height: the table's most and the chart's least, and one row's.
_HALVES, _ROW_SHARE = [620, 380], 40


class SeasonPage(Page):
    title = say("Season")

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.outlook: SeasonOutlook | None = None
        self._season: SeasonStudy | None = None
        # The readings that can be replayed, each as its day and its season.
        self._readings: list[tuple[int, int]] = []
        self._order = np.arange(0)
        self.files = FileActions(session)
        self.stage = Picker(say("Stage"), lambda name: self._choose(stage=name))
        self.risk = Picker(say("Risk"), lambda risk: self._choose(risk=risk))
        self.risk.setMinimumContentsLength(22)
        self.today = Picker(say("Today is"), self._set_today)
        self.today.setToolTip(
            str(say("The day that the counts stand at. Later ones are not used."))
        )
        self.level = Picker(say("Rows shown"), lambda _: self._show())
        for picker in (self.stage, self.today, self.level):
            picker.setSizeAdjustPolicy(picker.SizeAdjustPolicy.AdjustToContents)
        self.advice = fold_toggle(say("Chances and offers"))
        self.advice.toggled.connect(self._show)
        self.assumed, self.assumed_menu = QPushButton(), QMenu(self)
        self.assumed.setMenu(self.assumed_menu)
        self.feed = check(say("Build the plan on this"), lambda on: self._choose(feeds_plan=on))
        self.slider, self.day = QSlider(Qt.Orientation.Horizontal), label(wrap=False)
        self.slider.setAccessibleName(str(say("Replay a past day")))
        self.slider.setToolTip(self.slider.accessibleName())
        self.slider.valueChanged.connect(self._show)
        self.progress = label(role="hint")
        self.chart = Chart(say("This season and past ones"))
        self.misses, self.kept, self.side = MissesTab(), KeptTab(), QTabWidget()
        self.side.addTab(self.chart, str(say("This season and past ones")))
        self.side.addTab(self.misses, str(say("Past misses")))
        self.side.addTab(self.kept, str(say("Earlier weeks")))
        self.table = TableView(say("Outlook"), edit=self._want, stretch=0)
        self.table.picked.connect(self._draw)
        self._stack = QStackedWidget()
        self._lay_out()
        session.opened.connect(self._forget)

    @classmethod
    def status(cls, session: Session) -> Status:
        applications = session.study.imported.applications
        return "done" if applications and len(applications.seasons) > 1 else "optional"

    def refresh(self) -> None:
        session, applications = self.session, self.session.study.imported.applications
        self._stack.setCurrentIndex(self.status(session) == "done")
        if applications is None or self.status(session) != "done":
            self.outlook = None
            self.answer.setText(str(say("During admissions, this step follows each programme.")))
            return
        forecast = session.results.main.forecast if session.results else None
        self._season = season = season_of(session.study, forecast)
        self.stage.offer(season.stages, season.stages[season.stage])
        self.risk.offer(_RISKS, season.choices.risk)
        self.feed.setChecked(season.choices.feeds_plan)
        self.feed.setEnabled(season_under_way(session.study) is not None)
        self.dates.setVisible(applications.dated)
        self.kept.show_kept(season)
        self._list_assumptions()
        latest, levels = applications.seasons[-1], {one.level for one in season.subtotals.all}
        days = latest.days[::-1].tolist()
        self.today.offer(
            [(day_name(applications, latest.year, d, True), d) for d in days], season.today
        )
        offered = [at for at, (_, own) in enumerate(_LEVELS) if levels & {*own[at:]} or at == 1]
        chosen = self.level.value if self.level.value in offered else 1
        self.level.offer([(_LEVELS[at][0], at) for at in offered], chosen)
        self.level.setVisible(len(offered) > 1)
        seasons = applications.until(season.today).seasons[1:]
        readings = [(day, one.year) for one in seasons for day in one.days.tolist()]
        if readings != self._readings:
            self._readings = readings
            # A short table leaves its room to the chart.
            table = min(_ROW_SHARE * (len(season.subtotals.all) + 4), _HALVES[0])
            self._halves.setSizes([table, sum(_HALVES) - table])
            with QSignalBlocker(self.slider):
                self.slider.setRange(0, len(readings) - 1)
                self.slider.setValue(len(readings) - 1)
        self._show()

    def _lay_out(self) -> None:
        bring = label(WHAT_TO_BRING)
        example = label(
            say("For example, the columns Programme, Year, Date, Applications, Offers, Enrolled."),
            "hint",
        )
        add = button(say("Add a file…"), self.files.add_file)
        self._stack.addWidget(holder(column(bring, example, row(add, None), None)))
        self.dates = button(say("Dates…"), self._edit_dates)
        report, self.report_menu = QPushButton(str(say("Weekly report"))), QMenu(self)
        report.setMenu(self.report_menu)
        for text, ending in ((say("Excel workbook…"), ".xlsx"), (say("PDF…"), ".pdf")):
            self.report_menu.addAction(str(text), partial(self._export, ending))
        today = label(say("Today is"), wrap=False)
        today.setBuddy(self.today)
        tools = row(
            today,
            self.today,
            self.dates,
            self.files.refresh_button,
            self.assumed,
            None,
            self.feed,
            report,
        )
        choices = row(self.stage, self.level, self.advice, self.risk, None)
        self.side.setCornerWidget(holder(row(self.slider, self.day)))
        self.slider.setFixedWidth(200)
        self._halves = halves = QSplitter(Qt.Orientation.Vertical)
        halves.addWidget(holder(column(choices, self.progress, (self.table, 1))))
        halves.addWidget(self.side)
        halves.setSizes(_HALVES)
        halves.setChildrenCollapsible(False)
        self._stack.addWidget(holder(column(tools, (halves, 1))))
        self.set_body(column(self._stack))

    def _forget(self) -> None:
        self._readings = []

    def _choose(self, **changes: object) -> None:
        self.session.edit(
            say("change the season"), season=self.session.project.season.but(**changes)
        )

    def _list_assumptions(self) -> None:
        """Each doubt about the counts that was settled without waiting opens as a question."""
        asked = [one for one in self.session.project.questions if one.key.startswith("season ")]
        self.assumed.setText(str(say("Assumptions: {count}", count=len(asked))))
        self.assumed.setVisible(bool(asked))
        self.assumed_menu.clear()
        for one in asked:
            text = textwrap.shorten(str(one.message), _LONGEST_ITEM, placeholder="…")
            self.assumed_menu.addAction(text.replace("&", "&&"), partial(self._ask, one))

    def _ask(self, question: Question) -> None:
        CheckScreen(self, self.session, also=question).open()

    def _set_today(self, day: int) -> None:
        if self._season:
            proposed = self._season.applications.today
            self._choose(today=None if day == proposed else Today(day=day, proposed=proposed))

    def _edit_dates(self) -> None:
        if self._season:
            DatesDialog(self, self.session, self._season.applications).open()

    def _export(self, ending: str) -> None:
        if self.outlook:
            export_report(self, self.session, self.outlook, ending)

    def _show(self) -> None:
        if self._season is None:
            return
        day, year = self._readings[self.slider.value()]
        self.outlook = outlook = outlook_on(self._season, day, year)
        self.day.setText(day_name(self._season.applications, year, day, with_year=True))
        offers = offers_for(outlook) if self.advice.isChecked() else None
        chosen = self.table.current_row
        chosen = self._order[chosen] if chosen is not None and chosen < len(self._order) else 0
        self._order = rows_of(outlook, _LEVELS[self.level.value][1])
        self.risk.setVisible(offers is not None)
        self.table.show_columns(self._columns(outlook, offers))
        self.misses.show_misses(outlook)
        # The order changes from day to day, and the cursor stays with its programme.
        place = int(np.argmax(self._order == chosen))
        self.table.select(place, max(self.table.view.currentIndex().column(), 0))
        self._draw(place)

    def _draw(self, place: int) -> None:
        if outlook := self.outlook:
            at = int(self._order[place])
            self.answer.setText(str(wording.headline(outlook, at)))
            hint = wording.offers_hint(outlook) if self.advice.isChecked() else None
            shaded = not self.advice.isChecked() and needs_attention(outlook)[self._order[1:]].any()
            lines = hint or wording.days_left(outlook), SHADED if shaded else None
            lacks = wording.late_line(outlook), wording.tie_out_line(outlook)
            self.progress.setText(str(joined([*lines, *lacks])))
            draw_season(self.chart, outlook, at)

    def _columns(self, outlook: SeasonOutlook, offers: Offers | None) -> list[TableColumn]:
        order, subtotals, urgent = self._order, outlook.season.subtotals, needs_attention(outlook)

        def mark(key: str, place: int) -> Mark | None:
            at = order[place]
            if subtotals[at].level in ("total", "faculty"):
                return Mark("strong")
            if key == "offers" and offers and offers.out_of_reach[at]:
                return Mark("warning", wording.OUT_OF_REACH)
            return Mark("warning") if key == "gap" and urgent[at] else None

        def name(at: int) -> str:
            one = subtotals[at]
            depth = bool(one.parent) + bool(subtotals[one.parent].parent)
            return f"{INDENT * depth}{one.name}"

        # The chances take the place of the counts, so that the names stay in view.
        shown = (
            advice_columns(outlook, offers) if self.advice.isChecked() else monday_columns(outlook)
        )
        names = TableColumn(
            say("Programme"), list(map(name, order.tolist())), mark=partial(mark, "")
        )
        return [names] + [
            TableColumn(
                say("Wanted\n(type it)")
                if one.key == "wanted" and np.isnan(one.values).all()
                else one.title,
                one.values[order],
                0,
                percent=one.style == "percent",
                signed=one.style == "signed",
                editable=one.key == "wanted",
                mark=partial(mark, one.key),
                tip=one.meaning,
                wrapped=one.key == "final",
            )
            for one in shown
        ]

    def _want(self, edits: list[TableEdit]) -> None:
        """A sum is shared among its streams as the outlook has them."""
        if (outlook := self.outlook) is None:
            return
        season, year = outlook.season, outlook.snapshot.year
        wanted = {(one.year, one.stream): one for one in season.choices.wanted}
        for edit in edits:
            students, rows = typed_number(edit.text), season.subtotals[self._order[edit.row]].rows
            if students is not None and students < 0:
                raise InputError(say("An intake cannot be below zero."))
            rows = rows[outlook.running[rows]]
            shares = (outlook.streams.final[rows] + 1e-9).cumsum()
            parts = np.diff((shares / shares[-1] * (students or 0)).round(), prepend=0)
            for stream, part in zip((season.streams[r] for r in rows), parts.tolist(), strict=True):
                wanted.pop((year, stream), None)
                if students is not None:
                    wanted[year, stream] = WantedIntake(year=year, stream=stream, students=part)
        self._choose(wanted=list(wanted.values()))
