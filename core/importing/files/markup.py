"""Cells from web pages and XML 2003 workbooks, which many systems export under the name .xls."""

from __future__ import annotations

import contextlib
import io
import re
from collections.abc import Iterator
from datetime import datetime
from html.parser import HTMLParser
from xml.etree.ElementTree import Element, iterparse

from core.errors import InputError
from core.importing.files.cells import Uncalculated, raised
from core.importing.files.drafts import Draft
from core.importing.files.sheets import Area, Sheet
from core.text import say

MARKUP = re.compile(r"\s*<(\?xml|!|(html|table|head|meta|body|div|style|workbook|p|h\d)\b)", re.I)
_SPREADSHEET = "urn:schemas-microsoft-com:office:spreadsheet"
_SS = f"{{{_SPREADSHEET}}}"
_WORKBOOK = re.compile(r"<(\w+:)?Workbook\b")
_TABLE = {"table", "tr", "td", "th"}
_BREAKS = {"br", "p", "div", "li", "caption", "h1", "h2", "h3", "h4", "h5", "h6"}
_UNSEEN = {"script", "style", "title", "xml", "select"}
# The widest span that browsers accept, and the size of a sheet in Excel.
_MOST_SPAN, _MOST_ROWS, _MOST_COLUMNS = 1000, 1 << 20, 1 << 14


def read_markup(text: str, name: str) -> tuple[Sheet, ...]:
    if _WORKBOOK.search(text, 0, 4096) and _SPREADSHEET in text:
        return tuple(_worksheets(text.lstrip(), name))
    page = _Page(name)
    page.feed(text)
    page.close()
    if not page.has_cells:
        raise InputError(
            say(
                "{name} is a web page or XML with no table in it. "
                "Open it in Excel and save it as .xlsx.",
                name=name,
            )
        )
    return (page.draft.sheet(name),)


class _Page(HTMLParser):
    """Lays a page out as Excel does: its tables one under another, and other text between them.

    lxml will not do where a page leaves tags open, as exports do. Its tree then ends after some
    500 rows, and its events take quadratic time. It also joins the words round a `</br>`.
    """

    def __init__(self, name: str) -> None:
        super().__init__()
        self.draft, self.has_cells = Draft(name), False
        self._row, self._column = -1, 0
        # By column, the row at which a cell that spans down from above ends.
        self._taken: dict[int, int] = {}
        self._cell: Area | None = None
        self._number = self._unseen = ""
        self._words: list[str] = []
        self._raised = self._after_table = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._part_text(tag)
        if tag in ("td", "th"):
            self._begin_cell({key: value or "" for key, value in attrs})
        elif tag == "tr":
            self._next_row()
        elif tag == "table":
            self._taken = {}
        elif tag in _UNSEEN:
            self._unseen = tag
        elif tag == "sup":
            self._raised = True

    def handle_endtag(self, tag: str) -> None:
        self._part_text(tag)
        if tag == "table":
            self._after_table = True
        elif tag == "sup":
            self._raised = False
        elif tag == self._unseen:
            self._unseen = ""

    def handle_data(self, data: str) -> None:
        if not self._unseen:
            self._words.append(raised(data) if self._raised and self._words else data)

    def close(self) -> None:
        super().close()
        self._end_text()

    def _part_text(self, tag: str) -> None:
        if tag in _BREAKS and self._cell:
            self._words.append(" ")
        elif tag in _BREAKS or tag in _TABLE:
            self._end_text()

    def _end_text(self) -> None:
        # A no-break space is the one that a page keeps, and indents with.
        value: str | float = re.sub(r"[ \t\r\n]+", " ", "".join(self._words)).strip(" ")
        if self._cell:
            if self._number:
                with contextlib.suppress(ValueError):
                    value = float(self._number)
            self.draft.put(self._cell, value)
        elif str(value).strip():
            self._next_row()
            self.draft.put(Area(self._row, 0, self._row + 1, 1), value)
        self._cell, self._words, self._raised = None, [], False

    def _next_row(self) -> None:
        self._row, self._column, self._after_table = self._row + 1 + self._after_table, 0, False

    def _begin_cell(self, attributes: dict[str, str]) -> None:
        if self._row < 0 or self._after_table:
            self._next_row()
        while self._taken.get(self._column, 0) > self._row:
            self._column += 1
        down, across = (_span(attributes.get(key, "")) for key in ("rowspan", "colspan"))
        self._cell = Area(self._row, self._column, self._row + down, self._column + across)
        if down > 1:
            self._taken |= dict.fromkeys(range(self._column, self._cell.right), self._cell.bottom)
        # Excel's own pages keep the full figure beside the one that they show.
        self._number, self._column = attributes.get("x:num", ""), self._cell.right
        self.has_cells = True


def _span(text: str) -> int:
    return min(max(int(text), 1), _MOST_SPAN) if text.strip().isdecimal() else 1


def _worksheets(text: str, name: str) -> Iterator[Sheet]:
    draft, row = Draft(name), -1
    for _, element in iterparse(io.StringIO(text)):
        if element.tag == f"{_SS}Row":
            row, column = _index(element, row + 1, _MOST_ROWS), 0
            for cell in element.iterfind(f"{_SS}Cell"):
                column = _index(cell, column, _MOST_COLUMNS)
                down, across = (int(_get(cell, key) or 0) for key in ("MergeDown", "MergeAcross"))
                draft.put(Area(row, column, row + down + 1, column + across + 1), _value(cell))
                column += across + 1
            row += int(_get(element, "Span") or 0)
            element.clear()
        elif element.tag == f"{_SS}Worksheet":
            hidden = "Hidden" in element.findtext("{*}WorksheetOptions/{*}Visible", "")
            yield draft.sheet(_get(element, "Name") or name, hidden)
            draft, row = Draft(name, count=draft.count), -1
            element.clear()


def _get(element: Element, key: str) -> str:
    return element.get(f"{_SS}{key}") or element.get(key, "")


def _index(element: Element, following: int, count: int) -> int:
    index = int(_get(element, "Index") or following + 1) - 1
    if not 0 <= index < count:
        raise ValueError(index)
    return index


def _value(cell: Element) -> object:
    data = cell.find(f"{_SS}Data")
    if data is None:
        formula = _get(cell, "Formula")
        return Uncalculated(formula.removeprefix("=")) if formula else None
    text = _rich_text(data)
    # Some systems give a column's type to its dashes and blanks too.
    with contextlib.suppress(ValueError):
        match _get(data, "Type"):
            case "Number":
                return float(text)
            case "DateTime":
                return datetime.fromisoformat(text).replace(tzinfo=None)
            case "Boolean":
                return text == "1"
    return text


def _rich_text(data: Element) -> str:
    for mark in list(data.iterfind(".//{*}Sup")):
        mark.text, mark[:] = raised("".join(mark.itertext())), []
    return "".join(data.itertext())
