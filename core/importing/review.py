"""Reading for the window, where a refusal is something to show and mend, not the end."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PureWindowsPath

import numpy as np

from core.errors import InputError
from core.importing.checks.changes import Changes, compare
from core.importing.files.sheets import Sheet
from core.importing.files.workbooks import sheets_of
from core.importing.layout.drafts import UNNAMED
from core.importing.options import GUESS
from core.importing.parsing import words
from core.importing.parsing.measures import is_measure
from core.importing.problems import Problem, UnreadableError
from core.importing.reader import Book, Tables, read_books, tables_of, titled
from core.importing.roles.choice import find_tables
from core.importing.roles.relayout import relayout
from core.progress import SILENT, Progress
from core.project.sources import RowRole, Source
from core.project.study import Study
from core.text import say


@dataclass(frozen=True, eq=False)
class Review:
    books: tuple[Book, ...]
    # None while a problem stands in the way.
    study: Study | None
    problems: tuple[Problem, ...] = ()
    # By sheet and row, for the rows that are left out or that the user kept: the key and role.
    rows: Mapping[str, Mapping[int, tuple[str, RowRole]]] = field(default_factory=dict)
    # Against the study that was open before, if any.
    changes: Changes | None = None

    @property
    def findings(self) -> tuple[Problem, ...]:
        """What stands in the way, or where nothing does, what the reader asked and noticed."""
        noticed = self.study.project.questions if self.study else ()
        return self.problems or tuple(Problem(one.message, one.place) for one in noticed)

    def with_cells_of(self, other: Review) -> Review:
        """This review with another's cells.

        The cells are many and never change, so they cross between processes only once.
        """
        pairs = zip(self.books, other.books, strict=True)
        return replace(self, books=tuple(Book(mine.source, its.sheets) for mine, its in pairs))


def read_sources(
    sources: Sequence[Source],
    earlier: Study | None = None,
    keep_cells: bool = True,
    progress: Progress = SILENT,
) -> Review:
    """Read each anew: by its saved layout, or by guesswork if it has none.

    The cells are many, so without `keep_cells` they come back only with a refusal.
    """
    books = books_of(sources, earlier, progress.part(0, 0.8))
    review = review_books(books, earlier)
    return replace(review, books=tuple(books)) if keep_cells or not review.study else review


def books_of(
    sources: Sequence[Source], earlier: Study | None, progress: Progress = SILENT
) -> list[Book]:
    """Each source with its cells as they are now, and its layout fitted to them."""
    books = []
    for source, part in progress.each(sources):
        part.step(0, say("Reading {name}", name=source.name))
        sheets = sheets_of(source)
        if not any(sheet.rows for sheet in sheets):
            raise InputError(say("{name} is empty. Choose another file.", name=source.name))
        part.step(0.7)
        books.append(Book(_laid_out(source, sheets, earlier), sheets))
    return titled(books)


def review_books(
    books: Sequence[Book],
    earlier: Study | None = None,
    cells_changed: bool = False,
    progress: Progress = SILENT,
) -> Review:
    """After `cells_changed`, a header or the end of a table may be another.

    The books come back without their cells.
    """
    if cells_changed:
        books = [Book(_laid_out(b.source, b.sheets, earlier), b.sheets) for b in books]
    progress.step(0.8)
    bare = tuple(Book(book.source, ()) for book in books)
    rows: dict[str, dict[int, tuple[str, RowRole]]] = {}
    try:
        tables = tables_of(books)
        rows = _rows_in_doubt(tables)
        study = read_books(books, tables, earlier)
    except InputError as error:
        whole = (Problem(error.message),)
        return Review(
            bare, None, error.problems if isinstance(error, UnreadableError) else whole, rows
        )
    return Review(bare, study, (), rows, compare(earlier, study) if earlier else None)


def _rows_in_doubt(tables: Tables) -> dict[str, dict[int, tuple[str, RowRole]]]:
    found: dict[str, dict[int, tuple[str, RowRole]]] = {}
    for rows in filter(None, (one.rows for one in (*tables.counts, *tables.factors))):
        series, origins = rows.series, rows.series.records.origins
        chosen = [one.key for origin in origins for one in origin.source.rows]
        listed = (rows.roles != "counted") | (np.isin(series.keys, chosen) if chosen else False)
        own = listed[series.of_record]
        lines = np.column_stack([series.records.places[own, :2], series.of_record[own]])
        for origin, row, at in np.unique(lines, axis=0).tolist():
            if origins[origin].table.programme_row is None:
                sheet = found.setdefault(origins[origin].sheet.title, {})
                sheet[row] = series.keys[at], rows.roles[at].item()
    return found


def _laid_out(source: Source, sheets: Sequence[Sheet], earlier: Study | None) -> Source:
    if source.tables or source.edits:
        return relayout(source, sheets, earlier.imported if earlier else None)
    if earlier is None:
        return source.but(tables=find_tables(source, sheets))
    # Figures with no name go by their file's name, or else carry on the history.
    stem = words.tidy(PureWindowsPath(source.path).stem)
    name = stem if is_measure(stem) and not words.INTAKE.within(stem) else ""
    name = name or next(reversed(earlier.project.recipe.targets), UNNAMED)
    given = replace(GUESS, targets=(name,))
    return source.but(tables=find_tables(source, sheets, given, earlier.imported))
