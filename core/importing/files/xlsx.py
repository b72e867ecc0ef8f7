"""Cells from xlsx and xlsm. calamine reads the values, and a look at the XML gives the rest.

openpyxl tells all of it, but takes six times as long and refuses a workbook for one odd style.
"""

from __future__ import annotations

import html
import io
import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain
from typing import BinaryIO
from urllib.parse import unquote
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
from python_calamine import CalamineSheet, CalamineWorkbook

from core.importing.files.calamine import lines_of, read_sheet, worksheets
from core.importing.files.cells import Cell, Uncalculated, raised
from core.importing.files.drafts import Draft
from core.importing.files.limits import MOST_CELLS, MOST_INDENTED_ROWS, check_cells, check_part
from core.importing.files.sheet_xml import XmlRows, stretches
from core.importing.files.sheets import Area, Sheet
from core.importing.files.xlsx_extras import Extras, Styles

# calamine fills in the whole area up to a sheet's last cell, at 32 bytes a cell. A sheet whose area
# is larger than this, and mostly empty, is handed to it with its cells packed into short rows.
_SMALL_AREA, _MOSTLY_EMPTY, _PACKED_WIDTH = 1_000_000, 10, 26
_REFERENCE = re.compile(rb"""^(<c\b[^>]*?)\sr=["']\w*["']""")
# A run of text that follows another, and is raised.
_RAISED_RUN = re.compile(
    rb"(r>\s*<(?:\w+:)?r>\s*<(?:\w+:)?rPr>(?:(?!rPr>).){0,999}?superscript"
    rb"(?:(?!rPr>).){0,999}?rPr>\s*<(?:\w+:)?t\b[^>]*>)([^<]*)",
    re.DOTALL,
)


def read_xlsx(file: BinaryIO, name: str) -> Iterator[Sheet]:
    with ZipFile(file) as archive:
        package = _Package(archive, name)
        styles, count = Styles(package.parsed(package.linked("styles"))), 0
        extras = {title: Extras(styles) for title in package.sheets}
        mended: dict[str, Iterable[bytes]] = {}
        packed: dict[str, list[tuple[int, int]]] = {}
        for title, part in package.sheets.items():
            found = extras[title]
            for stretch in package.stretches(part):
                check_cells(count := count + len(stretch.starts), name)
                found.add(stretch)
            area = found.height * found.width
            if area > min(max(_SMALL_AREA, _MOSTLY_EMPTY * found.tags), MOST_CELLS):
                packed[title] = []
                mended[part] = _packed(package.stretches(part), packed[title], name)
            elif found.has_superscripts:
                mended[part] = (_with_marks(stretch.xml) for stretch in package.stretches(part))
        if (part := package.linked("sharedStrings")) and b"superscript" in archive.read(part):
            mended[part] = [_with_marks(archive.read(part))]
        source = _with_parts(file, mended) if mended else file
    source.seek(0)
    book = CalamineWorkbook.from_filelike(source)
    for title, hidden in worksheets(book):
        values = book.get_sheet_by_name(title, load_merged_cells=False)
        if title in packed:
            sheet = _unpacked(values, packed[title], name)
        else:
            sheet = read_sheet(values, name)
        yield _completed(replace(sheet, hidden=hidden), extras[title], package.never_calculated)


class _Package:
    """A workbook's parts, whose names may be in any case."""

    def __init__(self, archive: ZipFile, name: str) -> None:
        self._archive, self._name = archive, name
        self._parts = {part.replace("\\", "/").lower(): part for part in archive.namelist()}
        main = next(
            (part for _, kind, part in self._links_of("") if kind == "officeDocument"),
            "xl/workbook.xml",
        )
        book, self._links = self.parsed(main), list(self._links_of(main))
        parts = {key: part for key, _, part in self._links}
        self.sheets = {
            sheet.attrib["name"]: parts[link]
            for sheet in book.iterfind("{*}sheets/{*}sheet")
            for key, link in sheet.items()
            if key.endswith("}id") and link in parts
        }
        self.never_calculated = book.find("{*}calcPr[@fullCalcOnLoad='1']") is not None

    def linked(self, wanted: str) -> str:
        usual = self._parts.get(f"xl/{wanted.lower()}.xml", "")
        return next((part for _, kind, part in self._links if kind == wanted), usual)

    def parsed(self, part: str) -> Element:
        if not part:
            return Element("missing")
        check_part(self._archive.getinfo(part).file_size, self._name)
        return fromstring(self._archive.read(part))

    def stretches(self, part: str) -> Iterator[XmlRows]:
        with self._archive.open(part) as stream:
            yield from stretches(stream, self._name)

    def _links_of(self, source: str) -> Iterator[tuple[str, str, str]]:
        """The id, the kind and the part of each."""
        folder, own = posixpath.split(source.replace("\\", "/").lower())
        for link in self.parsed(self._parts.get(posixpath.join(folder, f"_rels/{own}.rels"), "")):
            path = posixpath.normpath(posixpath.join(folder, unquote(link.get("Target", ""))))
            if part := self._parts.get(path.lstrip("/").lower()):
                yield link.get("Id", ""), posixpath.basename(link.get("Type", "")), part


def _completed(sheet: Sheet, extras: Extras, never_calculated: bool) -> Sheet:
    formulas = extras.without_result
    if never_calculated and not formulas:
        # Report writers store 0 for every formula and leave the calculation to Excel.
        formulas = extras.zeros or {}
    cells: dict[tuple[int, int], Cell] = {at: Uncalculated(text) for at, text in formulas.items()}
    grid = sheet.grid.changed(cells) if cells else sheet.grid
    indents = Counter(sheet.indents) + extras.indents if len(grid) <= MOST_INDENTED_ROWS else {}
    return replace(
        sheet,
        rows=grid,
        merged=tuple(extras.merged),
        formats=extras.formats,
        indents={row: indent for row, indent in sorted(indents.items()) if row in grid},
    )


def _with_marks(xml: bytes) -> bytes:
    def marked(run: re.Match[bytes]) -> bytes:
        return run[1] + raised(html.unescape(run[2].decode())).encode()

    return _RAISED_RUN.sub(marked, xml)


def _with_parts(file: BinaryIO, parts: Mapping[str, Iterable[bytes]]) -> BinaryIO:
    """A copy in memory with those parts replaced, since calamine takes only a whole workbook.

    The other parts are not unpacked, since they may be large.
    """
    file.seek(0)
    copy = io.BytesIO(file.read())
    with ZipFile(copy, "a", ZIP_DEFLATED, compresslevel=1) as archive:
        for part, chunks in parts.items():
            archive.filelist.remove(archive.NameToInfo.pop(part))
            with archive.open(part, "w") as stream:
                stream.writelines(chunks)
    return copy


def _packed(sheet: Iterable[XmlRows], places: list[tuple[int, int]], name: str) -> Iterator[bytes]:
    """A sheet of only the filled cells. Where each one stood is added to `places`."""
    yield b"<worksheet><sheetData><row>"
    lengths: dict[int, int] = {}
    count = 0
    for stretch in sheet:
        cells = []
        for tag in np.flatnonzero(stretch.filled).tolist():
            row, column = int(stretch.rows[tag]), int(stretch.columns[tag])
            if min(row, column) < 0:
                raise ValueError(stretch[tag])
            added = max(column + 1 - lengths.get(row, 0), 0)
            lengths[row] = lengths.get(row, 0) + added
            check_cells(count := count + added, name)
            places.append((row, column))
            cells.append(_REFERENCE.sub(rb"\1", stretch[tag].partition(b"</c>")[0]) + b"</c>")
            if len(places) % _PACKED_WIDTH == 0:
                cells.append(b"</row><row>")
        yield _with_marks(b"".join(cells))
    yield b"</row></sheetData></worksheet>"


def _unpacked(values: CalamineSheet, places: list[tuple[int, int]], name: str) -> Sheet:
    lines = ([*line, *[None] * (_PACKED_WIDTH - len(line))] for line in lines_of(values))
    draft = Draft(name)
    for (row, column), value in zip(places, chain.from_iterable(lines), strict=False):
        draft.put(Area(row, column, row + 1, column + 1), value)
    return draft.sheet(values.name)
