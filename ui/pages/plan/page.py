"""The Plan step: what the forecast means for groups, teaching, posts and money."""

from __future__ import annotations

from PySide6.QtWidgets import QTabWidget

from core.errors import InputError
from core.exporting.plan_files import export_plan
from core.planning.plan import BASELINE
from core.planning.wording import headline
from core.text import say
from ui import dialogs
from ui.brief import write_brief
from ui.pages.base import Page
from ui.pages.plan.approval import ApprovalTab
from ui.pages.plan.base import Plans
from ui.pages.plan.figures import FiguresTab
from ui.pages.plan.goal import GoalTab
from ui.pages.plan.inputs import InputsTab
from ui.pages.plan.scenarios import ScenariosTab
from ui.pages.plan.tie_out import TieOutTab
from ui.session import Session
from ui.widgets.controls import Picker, button, column, row
from ui.widgets.text import label, number

_KINDS = {".xlsx": say("Excel workbook"), ".pdf": say("PDF brief"), ".csv": say("CSV table")}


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
        self.tabs = QTabWidget()
        self._tabs = (
            self.figures,
            self.tie_out,
            self.inputs,
            self.scenarios,
            self.goal,
            self.approval,
        )
        for tab in self._tabs:
            self.tabs.addTab(tab, str(tab.title))
        self.tabs.currentChanged.connect(self._draw_tab)
        self.exports = [
            button(say("CSV…"), lambda: self.export(".csv")),
            button(say("PDF brief…"), lambda: self.export(".pdf")),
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
        session = self.session
        study, results, name = session.study, session.results, session.name
        if not results:
            session.problem.emit(
                say("There is no plan for these inputs yet. Press Run, then export.")
            )
            return
        path = dialogs.file_to_save(
            self, say("Export the plan"), f"{say('{name} plan', name=name)}{suffix}", _KINDS[suffix]
        )
        if not path:
            return

        def done(_: None = None) -> None:
            session.notice.emit(say("Saved {path}", path=str(path)))

        if suffix != ".pdf":
            session.compute(
                say("Saving {name}", name=path.name),
                export_plan,
                path,
                name,
                study,
                results,
                then=done,
            )
            return
        try:
            write_brief(path, name, study, results)
        except InputError as error:
            session.problem.emit(error.message)
        else:
            done()

    def _draw_tab(self) -> None:
        self._tabs[self.tabs.currentIndex()].draw()
