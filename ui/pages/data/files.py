"""Refresh, and the other ways in which a project's sources change."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from core.data.panel import Panel
from core.errors import Place
from core.importing.checks.changes import Changes
from core.importing.review import Review
from core.project.sources import Source
from core.project.study import Study
from core.season.flow import latest_outlook, with_kept
from core.text import Message, say
from ui import dialogs
from ui.importing.opening import chosen_source, pasted_source, reread
from ui.session import Session
from ui.widgets.controls import button, row


class FileActions(QWidget):
    reread = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._last: tuple[Panel, Changes] | None = None
        self.refresh_button = button(say("Refresh"), self.refresh)
        self.refresh_button.setToolTip(
            str(say("Read the files again, keeping all your choices (Ctrl+R)"))
        )
        self.refresh_button.setShortcut("Ctrl+R")
        self.review_button = button(say("Review the sheets…"), self.review)
        self.review_button.setToolTip(
            str(say("See how each cell was understood, and correct the layout"))
        )
        self.menu, more = QMenu(self), QPushButton(str(say("Files")))
        self.menu.aboutToShow.connect(self._list_files)
        more.setMenu(self.menu)
        layout = row(self.refresh_button, self.review_button, more)
        layout.setContentsMargins(0, 0, 0, 4)
        self.setLayout(layout)
        session.tasks.busy_changed.connect(self._offer)

    @property
    def changes(self) -> Changes | None:
        """What the last reading changed, unless it has been undone."""
        current = self._last is not None and self._last[0] is self._session.study.imported
        return self._last[1] if self._last and current else None

    def refresh(self) -> None:
        self.read(self._session.project.sources, say("refresh"))

    def review(self, at: Place | None = None) -> None:
        self.read(self._session.project.sources, say("change the layout"), look=True, at=at)

    def add_file(self) -> None:
        if source := chosen_source(self, say("Add a file")):
            if any(map(source.same_file, self._session.project.sources)):
                self._session.problem.emit(
                    say("{name} is in the project already. Use Refresh.", name=source.name)
                )
            else:
                self.read([*self._session.project.sources, source], say("add a file"))

    def paste(self) -> None:
        if source := pasted_source(self._session):
            others = [s for s in self._session.project.sources if not s.same_file(source)]
            self.read([*others, source], say("paste cells"))

    def replace(self, old: Source) -> None:
        if new := chosen_source(self, say("Read instead of {name}", name=old.name)):
            moved = old.but(path=new.path, pasted="")
            sources = [moved if s is old else s for s in self._session.project.sources]
            self.read(sources, say("replace a file"))

    def remove(self, old: Source) -> None:
        self.read([s for s in self._session.project.sources if s is not old], say("remove a file"))

    def read(
        self,
        sources: Sequence[Source],
        edit: Message,
        look: bool = False,
        at: Place | None = None,
        quiet: bool = False,
    ) -> None:
        """With `quiet`, the list of what changed does not come to the front."""
        found = []
        for source in sources:
            if (located := self._located(source)) is None:
                return
            found.append(located)
        reread(self, self._session, found, partial(self._take, edit, quiet, look), look, at)

    def _located(self, source: Source) -> Source | None:
        if not source.path or Path(source.path).exists():
            return source
        # A project and its workbook are often mailed or moved together.
        beside = self._session.path and self._session.path.with_name(source.name)
        if beside and beside.exists():
            return source.but(path=str(beside))
        moved = say("{path} was moved or renamed.", path=source.path)
        if not dialogs.ask(self, moved, find=say("Find it…")):
            return None
        chosen = chosen_source(self, say("Find {name}", name=source.name))
        return source.but(path=chosen.path) if chosen else None

    def _take(self, edit: Message, quiet: bool, seen: bool, study: Study, review: Review) -> None:
        session, changes = self._session, review.changes
        # A change of role is meant to change the totals.
        if changes and changes.warning and not (quiet or seen):
            going_on = say("Use the new figures")
            if not dialogs.ask(self, changes.warning, use=going_on):
                return
        self._last = (study.imported, changes) if changes and changes.count else None
        counted = _season_counts(study) != _season_counts(session.study)
        if (
            self._last
            or counted
            or study.project != session.project
            or _relabelled(study.imported, session.study.imported)
        ):
            forecast = session.results.main.forecast if session.results else None
            session.replace(with_kept(study, latest_outlook(session.study, forecast)), edit)
        if quiet:
            return
        if self._last:
            self.reread.emit()
        elif counted:
            session.notice.emit(say("The season's counts have been brought up to date."))
        elif changes:
            session.notice.emit(changes.summary)

    def _offer(self) -> None:
        self.setEnabled(not self._session.tasks.busy)

    def _list_files(self) -> None:
        self.menu.clear()
        self.menu.addAction(str(say("&Add another file…")), self.add_file)
        self.menu.addAction(str(say("Add cells &pasted from Excel")), self.paste)
        sources = self._session.project.sources
        for source in sources:
            name = source.name.replace("&", "&&")
            self.menu.addSeparator()
            newer = say("Replace {name} with a newer file…", name=name)
            self.menu.addAction(str(newer), partial(self.replace, source))
            if len(sources) > 1:
                self.menu.addAction(
                    str(say("Remove {name}", name=name)), partial(self.remove, source)
                )


def _season_counts(study: Study) -> list[object]:
    found = study.imported.applications
    seasons = ((s.days.tobytes(), s.counts.tobytes()) for s in found.seasons) if found else ()
    return [found and (found.streams, found.stages), *seasons]


def _relabelled(new: Panel, old: Panel) -> bool:
    """Whether anything but the values differs."""
    labels = [(p.streams, p.faculties, p.calendar, p.start, p.listed.tobytes()) for p in (new, old)]
    return labels[0] != labels[1]
