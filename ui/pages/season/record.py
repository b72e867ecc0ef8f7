"""How far the outlook missed in past seasons, and what it said in earlier weeks."""

from __future__ import annotations

from PySide6.QtWidgets import QWidget

from core.season.outlook import SeasonOutlook
from core.season.study import SeasonStudy
from core.season.wording import record_line
from core.text import say
from ui.charts.season import day_name
from ui.widgets.controls import column
from ui.widgets.table import TableView
from ui.widgets.table_model import TableColumn
from ui.widgets.text import label


class MissesTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.summary, self.table = label(), TableView(say("Past misses"))
        self.setLayout(column(self.summary, (self.table, 1)))

    def show_misses(self, outlook: SeasonOutlook) -> None:
        misses = outlook.past_misses[::-1]
        self.summary.setText(str(record_line(outlook)))
        rule = say("Last season's final figure, times the count so far over last season's by then.")
        self.table.show_columns(
            [
                TableColumn(say("Season"), [str(miss.year) for miss in misses]),
                TableColumn(say("Outlook"), [miss.outlook for miss in misses], 1, True),
                TableColumn(
                    say("Rule of three"), [m.rule_of_three for m in misses], 1, True, tip=rule
                ),
                TableColumn(say("As last season"), [miss.last_season for miss in misses], 1, True),
            ]
        )


class KeptTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.table = TableView(say("Earlier weeks"))
        hint = say("Refresh keeps the total's outlook as it stood, once for each week.")
        self.setLayout(column(label(hint, "hint"), (self.table, 1)))

    def show_kept(self, season: SeasonStudy) -> None:
        kept, applications = season.choices.kept[::-1], season.applications
        self.table.show_columns(
            [
                TableColumn(
                    say("Day"), [day_name(applications, k.year, k.day, True) for k in kept]
                ),
                TableColumn(say("So far"), [one.so_far for one in kept], 0),
                TableColumn(say("Final\nfigure"), [one.final for one in kept], 0),
                TableColumn(say("80%\nfrom"), [one.low for one in kept], 0),
                TableColumn(say("80%\nto"), [one.high for one in kept], 0),
            ]
        )
