"""The Plan step: what the forecast means for groups, teaching, posts and money."""

from __future__ import annotations

from datetime import date
from functools import partial

from PySide6.QtWidgets import QTabWidget

from core.errors import InputError
from core.exporting.paper import Paper, paper_of
from core.exporting.plan_files import export_plan
from core.exporting.report import make_report
from core.planning.plan import BASELINE
from core.planning.wording import headline
from core.text import say
from ui import dialogs
from ui.pages.base import Page
from ui.pages.plan.approval import ApprovalTab
from ui.pages.plan.base import Plans
from ui.pages.plan.deans import DeansTab
from ui.pages.plan.figures import FiguresTab
from ui.pages.plan.goal import GoalTab
from ui.pages.plan.income import IncomeTab
from ui.pages.plan.inputs import InputsTab
from ui.pages.plan.scenarios import ScenariosTab
from ui.pages.plan.tie_out import TieOutTab
from ui.paper import ScenarioDialog, print_paper, write_paper
from ui.session import Session
from ui.widgets.controls import Picker, button, column, row
from ui.widgets.text import label, number

_KINDS = {
    ".xlsx": say("Excel workbook"),
    ".docx": say("Word document"),
    ".pdf": say("PDF document"),
    ".csv": say("CSV table"),
}


class PlanPage(Page):
    title = say("Plan")

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plans = plans = Plans(session)
        self.scenario = Picker(
            say("Scenario of the plan"),
            lambda name: plans.edit(say("choose the plan's scenario"), scenario=name),
        )
        self.figures, self.inputs = FiguresTab(plans), InputsTab(plans)
        self.scenarios, self.goal = ScenariosTab(plans), GoalTab(plans)
        self.tie_out, self.approval = TieOutTab(plans), ApprovalTab(plans)
        self.income, self.deans = IncomeTab(plans), DeansTab(plans)
        self.tabs = QTabWidget()
        self._tabs = (
            self.figures,
            self.tie_out,
            self.income,
            self.inputs,
            self.scenarios,
            self.goal,
            self.deans,
            self.approval,
        )
        for tab in self._tabs:
            self.tabs.addTab(tab, str(tab.title))
        self.tabs.currentChanged.connect(self._draw_tab)
        self.exports = [
            button(say("CSV…"), lambda: self.export(".csv")),
            button(say("PDF…"), lambda: self.export(".pdf")),
            button(say("Paper in Word…"), lambda: self.export(".docx")),
            button(say("Export to Excel…"), self.export, primary=True),
        ]
        choices = row(label(say("Built on"), wrap=False), self.scenario, None, *self.exports)
        self.set_body(column(choices, (self.tabs, 1)))

    def refresh(self) -> None:
        planning, plan = self.plans.planning, self.plans.get()
        names = [scenario.name for scenario in planning.scenarios]
        self.scenario.offer([(BASELINE, ""), *names], planning.scenario)
        for export in self.exports:
            export.setEnabled(plan is not None)
        waiting = say("Run turns the forecast into groups, teaching load, posts and money.")
        self.answer.setText(str(headline(plan, number) if plan else waiting))
        self._draw_tab()

    def export(self, suffix: str = ".xlsx") -> None:
        """With no suffix, the paper goes to a printer."""
        planning = self.plans.planning
        others = [one.name for one in planning.scenarios if one.name != planning.scenario]
        if not self.session.results:
            self.session.problem.emit(
                say("There is no plan for these inputs yet. Press Run, then export.")
            )
        elif others and suffix not in (".xlsx", ".csv"):
            ScenarioDialog(self, others, partial(self._export, suffix)).open()
        else:
            self._export(suffix, [])

    def _export(self, suffix: str, scenarios: list[str]) -> None:
        session = self.session
        study, results, name = session.study, session.results, session.name
        if not results:
            return

        def paper() -> Paper:
            return paper_of(make_report(name, study, results, date.today(), scenarios))

        if not suffix:
            print_paper(self, paper())
            return
        path = dialogs.file_to_save(
            self, say("Export the plan"), f"{say('{name} plan', name=name)}{suffix}", _KINDS[suffix]
        )
        if not path:
            return

        def done(_: None = None) -> None:
            session.notice.emit(say("Saved {path}", path=str(path)))

        if suffix != ".pdf":
            saving = say("Saving {name}", name=path.name)
            session.compute(saving, export_plan, path, name, study, results, scenarios, then=done)
            return
        try:
            write_paper(path, paper())
        except InputError as error:
            session.problem.emit(error.message)
        else:
            done()

    def _draw_tab(self) -> None:
        self._tabs[self.tabs.currentIndex()].draw()
