"""One sheet of an exported workbook: its look, its print set-up, and cells that keep their kind."""

from __future__ import annotations

import contextlib
import io
import math
import re
import textwrap
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.utility import quote_sheetname, xl_col_to_name

from core.errors import InputError
from core.exporting.csv_file import Value, as_text
from core.exporting.listing import Listing, Styled
from core.files import replacing
from core.text import Text, say

ACCENT = "#0067A5"
# The first row under a sheet's title and its line of explanation.
TOP = 3
_LOOKS: dict[str, dict[str, Any]] = {
    "text": {"align": "left"},
    "prose": {"align": "left", "text_wrap": True},
    "plain": {"align": "right"},
    "whole": {"align": "right", "num_format": "#,##0"},
    "decimal": {"align": "right", "num_format": "#,##0.00"},
    "fine decimal": {"align": "right", "num_format": "#,##0.0000"},
    "percent": {"align": "right", "num_format": "0%"},
    "fine percent": {"align": "right", "num_format": "0.0%"},
    "signed": {"align": "right", "num_format": "+#,##0;-#,##0;0"},
    "signed decimal": {"align": "right", "num_format": "+#,##0.00;-#,##0.00;0"},
    "signed percent": {"align": "right", "num_format": "+0.0%;-0.0%;0%"},
    "parted": {"top": 1, "top_color": "#5B6776"},
    "title": {"bold": True, "font_size": 16, "font_color": ACCENT},
    "heading": {"bold": True, "font_size": 12},
    "header": {"bold": True, "text_wrap": True, "valign": "bottom"},
    "banner": {"bg_color": ACCENT, "font_color": "white"},
    "ruled": {"bottom": 1, "bottom_color": "#E1E5EB"},
    "total": {"bold": True, "bg_color": "#E8F1F8"},
    "muted": {"font_color": "#5B6776"},
    "input": {"font_color": "#0000FF"},
    "marked": {"bg_color": "#FDF1D6"},
    "indented": {"indent": 1},
    # Excel's own mark for text, so that a name like =A1 stays text even once its cell is edited.
    "quoted": {"quote_prefix": True},
}
_NARROWEST, _WIDEST, _PROSE = 10, 60, 70
_LAST_ROW = 1_048_575
_LONGEST_NAME = 31
# In characters: what a page holds upright, and on its side, in type of seven or eight points.
_UPRIGHT, _ON_ITS_SIDE = 150, 200
# The same in rows, less the repeated header.
_ROWS_UPRIGHT, _ROWS_ON_ITS_SIDE = 66, 43
# In characters: a short table wider than this is turned, for the sake of larger type.
_EASY_UPRIGHT = 120
_ROW_HEIGHT, _TALLEST_ROW = 15, 409
_letters = cache(xl_col_to_name)


@dataclass(frozen=True)
class Formula:
    text: str
    # Stored with it, for previews, Protected View and programs that do not calculate.
    result: float | str
    array: bool = False

    @property
    def fits(self) -> bool:
        """Excel calls a file damaged for 8,192 characters, or 255 arguments, in one formula."""
        return len(self.text) < 8192 and self.text.count(",") < 255


class OutputBook:
    def __init__(self, workbook: Workbook) -> None:
        self.workbook = workbook
        self._formats: dict[tuple[str, ...], Any] = {}
        self.sheets: list[OutputSheet] = []

    def format(self, looks: tuple[str, ...]) -> Any:
        if looks not in self._formats:
            merged = {key: value for look in looks for key, value in _LOOKS[look].items()}
            self._formats[looks] = self.workbook.add_format({"valign": "top", **merged})
        return self._formats[looks]


@contextlib.contextmanager
def writing(path: Path) -> Iterator[OutputBook]:
    content = io.BytesIO()
    workbook = Workbook(content, {"in_memory": True})
    yield (book := OutputBook(workbook))
    for sheet in book.sheets:
        sheet.finish()
    workbook.close()
    with replacing(path) as file:
        file.write(content.getbuffer())


class OutputSheet:
    def __init__(self, book: OutputBook, name: Text, hint: Text, title: Text = "") -> None:
        self.book, self.name, self._hint = book, sheet_name(name), hint
        book.sheets.append(self)
        self.one_page, self._printed = False, 0
        self.page = book.workbook.add_worksheet(self.name)
        self._widths: dict[int, float] = {}
        self._heights: dict[int, float] = {}
        self.put(0, 0, title or name, "title")
        self._set_height(0, 24)
        page = self.page
        page.hide_gridlines(2)
        page.set_paper(9)
        page.set_margins(0.5, 0.5, 0.5, 0.7)
        numbering = say("Page {page} of {pages}", page="&P", pages="&N")
        page.set_footer(f"&L&9&A&R&9{numbering}")

    def put(self, row: int, column: int, value: Value | Formula, *looks: str) -> None:
        if row > _LAST_ROW:
            raise InputError(
                say("{sheet} needs more rows than Excel has. Export it as CSV.", sheet=self.name)
            )
        look = self.book.format(looks)
        if isinstance(value, Formula):
            if not value.fits:
                self.put(row, column, value.result, *looks)
            elif value.array:
                self.page.write_array_formula(
                    row, column, row, column, value.text, look, value.result
                )
            else:
                self.page.write_formula(row, column, value.text, look, value.result)
        elif isinstance(value, Text) and (text := str(value)):
            if as_text(text) != text:
                look = self.book.format((*looks, "quoted"))
            self.page.write_string(row, column, _inert(text), look)
        elif value is None or isinstance(value, Text) or not math.isfinite(value):
            self.page.write_blank(row, column, None, look)
        else:
            self.page.write_number(row, column, value, look)

    def cell(self, row: int, column: int, value: Value | Formula, style: str, *looks: str) -> None:
        """A table's cell, whose column grows to hold it."""
        self.put(row, column, value, "ruled", *_apart(column, style), *looks)
        shown = value.result if isinstance(value, Formula) else value or 0
        if isinstance(shown, Text):
            length = text_width(shown) + 1
        elif column in self._widths and -1000 < shown < 1000:
            # Most cells end here: such a number fits the narrowest column.
            return
        else:
            length = len(f"{shown:,.0f}")
        length += 3 * style.endswith(("decimal", "percent"))
        self.widen(column, min(length + 2, _PROSE if style == "prose" else _WIDEST))

    def widen(self, column: int, width: float) -> None:
        if width > self._widths.get(column, 0):
            self._widths[column] = max(width, _NARROWEST)
            self.page.set_column(column, column, self._widths[column])

    def header(self, row: int, columns: Sequence[tuple[Text, str]], wrapped: bool = False) -> None:
        """If `wrapped`, a long title takes more lines, to keep its column narrow."""
        most = 1
        for column, (title, style) in enumerate(columns):
            self.put(row, column, title, *_apart(column, style), "header", "banner")
            lines = str(title).split("\n")
            if wrapped:
                lines = textwrap.wrap(str(title), _NARROWEST + 2, break_long_words=False)
            self.widen(column, max(map(text_width, lines)) + 3)
            most = max(most, len(lines))
        self._set_height(row, _ROW_HEIGHT * most + 3)

    def freeze(self, row: int, columns: int = 1, below: int = 0) -> None:
        """Keep the header in sight, on the screen and on every printed page."""
        self.page.freeze_panes(row + 1 + below, columns)
        self.repeat_on_later_pages(row)

    def repeat_on_later_pages(self, row: int) -> None:
        self.page.repeat_rows(row)

    def print_columns(self, count: int) -> None:
        """Prints only the first so many columns. Those beyond are detail or workings."""
        self._printed = count

    def listing(self, row: int, listing: Listing) -> None:
        self.header(row, listing.columns)
        for place, values in enumerate(listing.rows):
            lines, looks = 1, ["total"] * (place in listing.strong)
            for column, (value, (_, style)) in enumerate(zip(values, listing.columns, strict=True)):
                shown, style = (
                    (value.value, value.style) if isinstance(value, Styled) else (value, style)
                )
                self.cell(row + 1 + place, column, shown, style, *looks)
                if style == "prose":
                    lines = max(lines, math.ceil(text_width(str(shown)) / _PROSE))
            if lines > 1:
                # Excel does not fit a row to wrapped text in Protected View.
                self._set_height(row + 1 + place, _ROW_HEIGHT * lines)

    def paragraph(self, row: int, columns: int, text: Text, *looks: str) -> None:
        if columns > 1:
            self.page.merge_range(row, 0, row, columns - 1, "", self.book.format(("prose", *looks)))
        self.put(row, 0, text, "prose", *looks)
        room = sum(self._widths.get(column, _NARROWEST) for column in range(columns))
        lines = math.ceil(text_width(text) * (1.2 if "heading" in looks else 0.98) / room)
        self._set_height(row, (_ROW_HEIGHT + 2 * ("heading" in looks)) * lines + 3)

    def finish(self) -> None:
        """Now that the widths are known: the hint wraps, and the sheet is fitted to its pages."""
        columns = self._printed or max(self._widths, default=0) + 1
        widths = [self._widths.get(column, _NARROWEST) for column in range(columns)]
        fitting = sum(sum(widths[: end + 1]) <= _ON_ITS_SIDE for end in range(columns))
        self.paragraph(1, fitting, self._hint, "muted")
        if self.one_page:
            self.page.fit_to_pages(1, 1)
        else:
            self._fit_to_pages(sum(widths))
        if fitting < columns:
            self.page.repeat_columns(0)
        # LibreOffice prints even a hidden sheet if it has a print area.
        if self._printed and not self.page.hidden:
            self.page.print_area(0, 0, max(self.page.dim_rowmax, TOP), columns - 1)

    def _fit_to_pages(self, width: float) -> None:
        """The type shrinks a little where that saves a page."""
        rows = self.page.dim_rowmax + 1 + sum(h / _ROW_HEIGHT - 1 for h in self._heights.values())
        if turned := width > (_UPRIGHT if rows > _ROWS_ON_ITS_SIDE else _EASY_UPRIGHT):
            self.page.set_landscape()
        down = math.ceil(rows / (_ROWS_ON_ITS_SIDE if turned else _ROWS_UPRIGHT))
        self.page.fit_to_pages(math.ceil(width / _ON_ITS_SIDE), down)

    def _set_height(self, row: int, height: float) -> None:
        self._heights[row] = min(height, _TALLEST_ROW)
        self.page.set_row(row, self._heights[row])


def sheet_name(name: Text) -> str:
    """As Excel allows, whatever a translation holds."""
    return re.sub(r"[\[\]:*?/\\]", " ", str(name))[:_LONGEST_NAME].strip(" '")


def address(row: int, column: int, sheet: Text = "", fixed: bool = False) -> str:
    cell = f"${_letters(column)}${row + 1}" if fixed else f"{_letters(column)}{row + 1}"
    return f"{_quoted(str(sheet))}!{cell}" if sheet else cell


def span(first: int, last: int, column: int, sheet: Text = "") -> str:
    """Some rows of one column."""
    start = address(first, column, sheet)
    return start if first == last else f"{start}:{address(last, column)}"


@lru_cache(maxsize=64)
def _quoted(name: str) -> str:
    return quote_sheetname(sheet_name(name))


def text_width(text: Text) -> int:
    """The text's width in letters. A Chinese character is as wide as two letters."""
    words = str(text)
    wide = 0 if words.isascii() else sum(unicodedata.east_asian_width(c) in "WF" for c in words)
    return len(words) + wide


def _apart(column: int, style: str) -> tuple[str, ...]:
    """Text keeps clear of the number on its left."""
    return (style, "indented") if column and style in ("text", "prose") else (style,)


def _inert(text: str) -> str:
    """XlsxWriter takes text of this shape for its own XML."""
    return f"{text} " if text.startswith("<r>") and text.endswith("</r>") else text
