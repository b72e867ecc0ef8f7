"""The review screen: the sheets, what was understood of them, and what needs an answer."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QLabel, QPushButton, QTabBar, QWidget

from core.errors import InputError, Place
from core.importing.files.sheets import Area, Sheet
from core.importing.problems import MOST_LISTED, Problem
from core.importing.reader import Book
from core.importing.review import Review, review_books
from core.importing.understood import summary
from core.project.sources import Source
from core.project.study import Study
from core.text import Text, say, say_count
from ui.importing.layout_panel import Change, LayoutPanel, Selection
from ui.importing.sheet_view import REGIONS, Region, SheetView, Understood, tint
from ui.session import Session
from ui.widgets.controls import button, column, holder, row
from ui.widgets.text import as_markup, label, text_list


class ReviewDialog(QDialog):
    """Nothing changes in the project until the user accepts."""

    def __init__(
        self,
        parent: QWidget,
        session: Session,
        review: Review,
        earlier: Study | None,
        take: Callable[[Study, Review], None],
    ) -> None:
        super().__init__(parent)
        self._session, self._earlier, self._take = session, earlier, take
        self._reviews, self._closed, self._waiting = [review], False, False
        self.setWindowTitle(str(say("Review how the data was read")))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(parent.window().size() * 0.97)
        self.answer, self.complaint = label(role="answer"), label(role="problem")
        self.tabs, self.view, self.panel = QTabBar(), SheetView(), LayoutPanel(self.change)
        self.problems, self.answers = text_list(say("Problems")), list[QPushButton]()
        self.undo = button(say("Undo"), self._undo)
        self.undo.setShortcut(QKeySequence.StandardKey.Undo)
        self.use = button(say("Use this data"), self.accept, primary=True)
        self._lay_out()
        self.tabs.currentChanged.connect(self._show_sheet)
        self.view.selectionModel().selectionChanged.connect(self._show_selection)
        self.view.cells.typed.connect(self._type, Qt.ConnectionType.QueuedConnection)
        self.problems.currentRowChanged.connect(self._show_problem)
        self.problems.clicked.connect(lambda index: self._show_problem(index.row()))
        used = [t.sheet for t in review.books[0].source.tables if t.used]
        self.tabs.setCurrentIndex(
            next((n for n, (_, s) in enumerate(self._sheets) if s.name in used), 0)
        )
        self._show()

    @property
    def review(self) -> Review:
        return self._reviews[-1]

    def go_to(self, place: Place) -> None:
        for number, (_, sheet) in enumerate(self._sheets):
            if sheet.title == place.sheet:
                self.tabs.setCurrentIndex(number)
                self.view.select_area(
                    Area(place.row, place.column, place.row + 1, place.column + 1)
                )
                self.view.scrollTo(self.view.currentIndex())

    def change(self, change: Change) -> None:
        selection = self._selection()
        try:
            self._read(selection.source, change(selection))
        except InputError as error:
            self._show()
            self.complaint.setText(str(error))

    def accept(self) -> None:
        if self.review.study and not self._waiting:
            super().accept()
            self._take(self.review.study, self.review)

    def done(self, result: int) -> None:
        self._closed = True
        super().done(result)

    @property
    def _sheets(self) -> list[tuple[Book, Sheet]]:
        return [(book, sheet) for book in self.review.books for sheet in book.sheets]

    def _selection(self) -> Selection:
        book, sheet = self._sheets[self.tabs.currentIndex()]
        return Selection(book.source, sheet, self.view.area, self.review.rows.get(sheet.title, {}))

    def _type(self, at_row: int, at_column: int, text: str) -> None:
        def typed(selection: Selection) -> Source:
            edit = selection.sheet.edit(at_row, at_column, text)
            cell = (edit.sheet, edit.row, edit.column)
            kept = [e for e in selection.source.edits if (e.sheet, e.row, e.column) != cell]
            return selection.source.but(edits=kept if text == edit.was else [*kept, edit])

        self.change(typed)

    def _read(self, old: Source, new: Source) -> None:
        if self._waiting or new == old:
            return
        books = [Book(new, b.sheets) if b.source is old else b for b in self.review.books]
        self._wait(True)
        arguments = books, self._earlier, new.edits != old.edits
        self._session.compute(
            say("Reading"), review_books, *arguments, then=self._arrived, otherwise=self._failed
        )

    def _arrived(self, review: Review) -> None:
        if not self._closed:
            self._reviews.append(review.with_cells_of(self.review))
            self._show()

    def _failed(self, message: Text) -> None:
        if not self._closed:
            self._show()
            self.complaint.setText(str(message))

    def _undo(self) -> None:
        self._reviews.pop()
        self._show()

    def _wait(self, waiting: bool) -> None:
        self._waiting = waiting
        self.setCursor(Qt.CursorShape.BusyCursor if waiting else Qt.CursorShape.ArrowCursor)
        self.use.setEnabled(not waiting and self.review.study is not None)
        self.undo.setEnabled(not waiting and len(self._reviews) > 1)

    def _show(self) -> None:
        review = self.review
        self._wait(False)
        self.complaint.clear()
        asked = say_count(
            "This cannot be read as it is: {count} problem to settle.",
            "This cannot be read as it is: {count} problems to settle.",
            len(review.problems),
        )
        self.answer.setText(str(summary(review.study) if review.study else asked))
        self._show_sheet()
        self.problems.clear()
        self.problems.addItems([str(one.located) for one in review.findings[:MOST_LISTED]])
        lines = min(len(review.findings) + 1, 5)
        self.problems.setFixedHeight(lines * self.fontMetrics().height() + 10)
        self.problems.setVisible(bool(review.findings))
        if review.study is None:
            self.problems.setCurrentRow(0)
        else:
            self._offer(None)

    def _show_sheet(self) -> None:
        book, sheet = self._sheets[self.tabs.currentIndex()]
        places = [(p.place, p.message) for p in self.review.findings if p.place]
        self.view.show_sheet(
            Understood(
                sheet,
                [table for table in book.source.tables if table.sheet == sheet.name],
                [edit for edit in book.source.edits if edit.sheet == sheet.name],
                {
                    at
                    for at, (_, role) in self.review.rows.get(sheet.title, {}).items()
                    if role not in ("counted", "rest")
                },
                {(at.row, at.column): text for at, text in places if at.sheet == sheet.title},
            )
        )
        self._show_selection()

    def _show_selection(self) -> None:
        self.panel.show_selection(self._selection())

    def _show_problem(self, number: int) -> None:
        problem = self.review.findings[number] if number >= 0 else None
        if problem and problem.place:
            self.go_to(problem.place)
        self._offer(problem)

    def _offer(self, problem: Problem | None) -> None:
        for old in self.answers:
            old.hide()
            old.deleteLater()
        self.answers = []
        for answer in problem.answers if problem else ():
            # The problem's cell may lie in another file than the one that the answer changes.
            source = next(b.source for b in self.review.books if answer.source.same_file(b.source))
            widget = button(
                str(answer.label).replace("&", "&&"), partial(self._read, source, answer.source)
            )
            widget.setAutoDefault(False)
            self._answers.insertWidget(len(self.answers), widget)
            self.answers.append(widget)

    def _lay_out(self) -> None:
        for _, sheet in self._sheets:
            self.tabs.addTab(sheet.title.replace("&", "&&"))
        self.tabs.setExpanding(False)
        self.tabs.setDrawBase(False)
        self.tabs.setAccessibleName(str(say("Sheets")))
        self._answers = row(None)
        cancel = button(say("Cancel"), self.reject)
        for plain in (cancel, self.undo, self.use):
            plain.setAutoDefault(False)
        hint = label(
            say("Uncoloured cells are not read. Double-click a cell to retype it."), "hint"
        )
        hint.setToolTip(str(say("The file itself is never changed.")))
        legend = row(*map(_swatch, REGIONS), None)
        legend.setSpacing(4)
        left = column(self.tabs, (self.view, 1), legend, hint, self.problems)
        middle = row((holder(left), 1), self.panel)
        middle.setSpacing(14)
        last = row((self.complaint, 1), self.undo, cancel, self.use)
        layout = column(self.answer, (middle, 1), self._answers, last)
        layout.setContentsMargins(14, 12, 14, 12)
        self.setLayout(layout)


def _swatch(region: Region) -> QLabel:
    shade = tint(region)
    swatch = QLabel(as_markup(REGIONS[region][0]))
    swatch.setStyleSheet(f"background: rgba{shade.toTuple()}; padding: 2px 4px; border-radius: 3px")
    return swatch
