"""The round trip with the deans: their workbooks go out, and their proposals come back."""

from __future__ import annotations

from collections.abc import Sequence

from core.errors import InputError
from core.exporting.deans import read_proposals, write_faculty_books
from core.planning.proposals import appraise, with_accepted, with_newer
from core.planning.wording import EVERYONE
from core.project.planning import Proposal
from core.text import say, say_count
from ui import dialogs
from ui.pages.base import AfterRun
from ui.pages.plan.base import Plans, Tab
from ui.widgets.controls import button, column, row
from ui.widgets.table import TableView
from ui.widgets.table_model import Mark, TableColumn
from ui.widgets.text import label, number, percent


class DeansTab(Tab):
    title = say("Deans")

    def __init__(self, plans: Plans) -> None:
        super().__init__(plans)
        self.write = button(say("Write their workbooks…"), self._write)
        self.read = button(say("Read their answers…"), self._read)
        self.accept = button(say("Accept"), lambda: self._accept(self._selected))
        self.accept_all = button(say("Accept all"), lambda: self._accept(self._proposals))
        self.remove = button(say("Remove"), self._remove)
        self.verdict, self.table = label(role="heading"), TableView(say("Proposals"), stretch=7)
        self._proposals: Sequence[Proposal] = ()
        buttons = row(self.write, self.read, None, self.accept, self.accept_all, self.remove)
        self._after_run = AfterRun(self.session, column(buttons, self.verdict, (self.table, 1)))
        self.setLayout(column(self._after_run))

    def draw(self) -> None:
        self._after_run.results()
        if not (plan := self.plans.get()):
            return
        found = appraise(plan)
        self._proposals = proposals = found.proposals
        for own in (self.accept, self.accept_all, self.remove):
            own.setEnabled(bool(proposals))
        waiting = say(
            "Each faculty gets a small workbook with its history and forecast, and types its own "
            "proposal for {period} into it.",
            period=plan.labels[0],
        )
        told = say(
            "With every proposal, the intake is {proposed}, against a forecast of {forecast}. The "
            "chance of reaching that is {chance}.",
            proposed=number(found.proposed[-1]),
            forecast=number(found.forecast.point[-1]),
            chance=percent(found.chance[-1]),
        )
        self.verdict.setText(str(told if proposals else waiting))

        def mark(at: int) -> Mark | None:
            if not len(plan.streams.rows(proposals[at].programme)):
                tip = say("The plan has no such programme. Open one under Scenarios.")
                return Mark("warning", tip)
            return Mark("edited", say("Accepted.")) if found.accepted[at] else None

        columns = [
            TableColumn(
                say("Programme"), [one.programme or EVERYONE for one in proposals], mark=mark
            ),
            TableColumn(say("Proposal"), found.proposed[:-1], 0, mark=mark),
            TableColumn(say("Forecast"), found.forecast.point[:-1], 0),
            TableColumn(say("80% from"), found.forecast.lo80[:-1], 0, wrapped=True),
            TableColumn(say("80% to"), found.forecast.hi80[:-1], 0, wrapped=True),
            TableColumn(
                say("Chance of reaching it"), found.chance[:-1], percent=True, wrapped=True
            ),
            TableColumn(say("Proposed by"), [one.author for one in proposals]),
            TableColumn(say("Reason"), [one.reason for one in proposals]),
        ]
        self.table.show_columns(columns if proposals else [])

    @property
    def _selected(self) -> list[Proposal]:
        rows = {int(self.table.model.rows[i.row()]) for i in self.table.view.selectedIndexes()}
        return [self._proposals[at] for at in sorted(rows)]

    def _write(self) -> None:
        plan = self.plans.get()
        if plan and (folder := dialogs.folder_to_fill(self, say("A folder for the workbooks"))):
            try:
                count = len(write_faculty_books(folder, plan))
            except InputError as error:
                self.session.problem.emit(error.message)
            else:
                self.session.notice.emit(
                    say_count(
                        "Saved {count} workbook in {path}",
                        "Saved {count} workbooks in {path}",
                        count,
                        path=str(folder),
                    )
                )

    def _read(self) -> None:
        plan, kinds = self.plans.get(), f"{say('Excel workbook')} (*.xlsx *.xls *.ods)"
        if plan and (paths := dialogs.files_to_open(self, say("The deans' answers"), kinds)):
            try:
                new = read_proposals(paths, plan)
            except InputError as error:
                self.session.problem.emit(error.message)
                return
            if not new:
                self.session.notice.emit(say("These workbooks have no proposal typed in."))
                return
            self.plans.edit(
                say("read proposals"), proposals=with_newer(self.plans.planning.proposals, new)
            )

    def _accept(self, proposals: Sequence[Proposal]) -> None:
        if proposals and (plan := self.plans.get()):
            self.plans.edit(say("accept proposals"), overrides=with_accepted(plan, proposals))

    def _remove(self) -> None:
        kept = [one for one in self.plans.planning.proposals if one not in self._selected]
        self.plans.edit(say("remove proposals"), proposals=kept)
