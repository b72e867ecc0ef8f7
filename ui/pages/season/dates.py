"""When each season ends, and when its applications close."""

from __future__ import annotations

from datetime import date

from PySide6.QtCore import QDate, QLocale, Qt
from PySide6.QtWidgets import QWidget

from core.data.applications import Applications, end_of
from core.errors import InputError
from core.project.season import SeasonChoices
from core.text import say
from ui.session import Session
from ui.widgets.form_dialog import FormDialog
from ui.widgets.table import TableView
from ui.widgets.table_model import TableColumn, TableEdit

_FIELDS = ("year", "ends", "deadline")
# A date further than this from the season's readings is a slip.
_NEAR_DAYS = 300


class DatesDialog(FormDialog):
    def __init__(self, parent: QWidget, session: Session, applications: Applications) -> None:
        hint = say(
            "Seasons are compared by the days left to their end. If a deadline has moved, type it "
            "for this season and the past ones, and they are lined up by it."
        )
        super().__init__(parent, say("The seasons' dates"), hint)
        self._session, self._applications = session, applications
        self._choices: SeasonChoices = session.project.season
        self.table = TableView(say("The seasons' dates"), edit=self._edit, stretch=2)
        self.form.addRow(self.table)
        self.resize(520, 420)
        self._show()

    def apply(self) -> None:
        self._session.edit(say("set the seasons' dates"), season=self._choices)

    def _show(self) -> None:
        seasons = self._applications.seasons
        dates = [self._choices.dates_of(season.year) for season in seasons]
        ends = [one.ends or end_of(s, seasons[:-1]) for one, s in zip(dates, seasons, strict=True)]
        self.table.show_columns(
            [
                TableColumn(say("Season"), [str(season.year) for season in seasons]),
                TableColumn(say("Last day"), list(map(_text, ends)), editable=True),
                TableColumn(say("Deadline"), [_text(one.deadline) for one in dates], editable=True),
            ]
        )

    def _edit(self, edits: list[TableEdit]) -> None:
        for edit in edits:
            season, day = self._applications.seasons[edit.row], _day(edit.text.strip())
            if day and not season.days[0] - _NEAR_DAYS < day < season.days[-1] + _NEAR_DAYS:
                raise InputError(say("{text!q} lies far from that season.", text=edit.text))
            dates = self._choices.dates_of(season.year).but(**{_FIELDS[edit.column]: day})
            self._choices = self._choices.with_dates(dates)
        self._show()


def _text(day: int | None) -> str:
    if not day:
        return ""
    return QLocale().toString(
        QDate(*date.fromordinal(day).timetuple()[:3]), QLocale.FormatType.ShortFormat
    )


def _day(text: str) -> int | None:
    if not text:
        return None
    local = QLocale().dateFormat(QLocale.FormatType.ShortFormat)
    for when in (
        QDate.fromString(text, Qt.DateFormat.ISODate),
        QLocale().toDate(text, local, 2000),
    ):
        if when.isValid():
            return date(when.year(), when.month(), when.day()).toordinal()
    raise InputError(say("{text!q} is not a date. Write it like 2026-07-15.", text=text))
