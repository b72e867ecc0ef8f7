"""From sources to an open study, by way of the review screen where something needs an answer."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from core.errors import Place
from core.importing.review import Review, read_sources
from core.planning.effects import with_effects_kept
from core.planning.questions.gathering import with_budget_carried
from core.project.sources import Source
from core.project.study import Study
from core.text import Message, say
from ui import dialogs
from ui.importing.review import ReviewDialog
from ui.session import Session

WORKBOOKS = "*.xlsx *.xlsm *.xls *.xlsb *.ods *.csv *.tsv *.txt *.gz"

Taker = Callable[[Study, Review], None]


def open_workbook(parent: QWidget, session: Session, path: Path) -> None:
    _open(parent, session, Source(path=str(path.absolute())))


def open_pasted(parent: QWidget, session: Session) -> None:
    if source := pasted_source(session):
        _open(parent, session, source)


def chosen_source(parent: QWidget, title: Message) -> Source | None:
    kinds = f"{say('Workbooks')} ({WORKBOOKS});;{say('All files')} (*)"
    path = dialogs.file_to_open(parent, title, kinds)
    return Source(path=str(path.absolute())) if path else None


def pasted_source(session: Session) -> Source | None:
    text = QGuiApplication.clipboard().text()
    if len(text.strip().splitlines()) > 1:
        return Source(path="", pasted=text)
    session.problem.emit(say("Copy a table in Excel first, together with its headings."))
    return None


def reread(
    parent: QWidget,
    session: Session,
    sources: Sequence[Source],
    take: Taker,
    look: bool = False,
    at: Place | None = None,
) -> None:
    """Read the open study's data anew. With `look`, the review screen opens even if all is well."""
    earlier = session.study

    def carried(study: Study, review: Review) -> None:
        take(with_budget_carried(earlier, study), review)

    def arrived(review: Review) -> None:
        if session.study is earlier:
            _settle(parent, session, review, earlier, carried, look, at)
        elif session.project.sources == earlier.project.sources:
            # The user chose something meanwhile, which this reading would undo.
            reread(parent, session, sources, take, look, at)

    results = session.results
    kept = with_effects_kept(earlier, results.main.responses) if results else earlier
    session.compute(say("Reading"), read_sources, sources, kept, look, then=arrived)


def _open(parent: QWidget, session: Session, source: Source) -> None:
    def arrived(review: Review) -> None:
        _settle(parent, session, review, None, lambda study, _: session.open(study))

    reading = say("Reading {name}", name=source.name)
    session.compute(reading, read_sources, [source], None, False, then=arrived)


def _settle(
    parent: QWidget,
    session: Session,
    review: Review,
    earlier: Study | None,
    take: Taker,
    look: bool = False,
    at: Place | None = None,
) -> None:
    if review.study and not look:
        take(review.study, review)
    else:
        dialog = ReviewDialog(parent.window(), session, review, earlier, take)
        dialog.open()
        if at:
            dialog.go_to(at)
