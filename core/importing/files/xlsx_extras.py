"""What calamine does not tell of an xlsx sheet: number formats, indents, formulas and its size."""

from __future__ import annotations

import html
import re
from collections import Counter
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

import numpy as np
from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format
from openpyxl.utils.cell import range_boundaries

from core.data.arrays import Ints
from core.importing.files.limits import MOST_INDENTED_ROWS
from core.importing.files.sheet_xml import XmlRows
from core.importing.files.sheets import Area

# Codes stand at the left of a table, and a format for every figure would double the memory.
_LABEL_COLUMNS = 8
_FORMULA = re.compile(rb"<f\b[^>]*?(?:/>|>([^<]*))")
_RESULT = re.compile(rb"<(?:v|t)\b[^>]*>([^<]+)")
_TEXT_RESULT = re.compile(rb"""<c\b[^>]*\bt=["']str""")
_MERGED = re.compile(rb"""<mergeCell\s[^>]*?ref=["']([A-Z]+\d+:[A-Z]+\d+)""")


class Styles:
    """By a cell's style number. One more, plain style stands for any that the workbook lacks."""

    def __init__(self, root: Element) -> None:
        known = {str(number): pattern for number, pattern in BUILTIN_FORMATS.items()}
        for own in root.iterfind("{*}numFmts/{*}numFmt"):
            known[own.get("numFmtId", "")] = own.get("formatCode", "")
        styles = [*root.iterfind("{*}cellXfs/{*}xf"), Element("xf")]
        patterns = [_code_pattern(known.get(style.get("numFmtId", "0"), "")) for style in styles]
        self.patterns = np.array(patterns, dtype=object)
        self.is_code = self.patterns != ""
        self.indents = np.array([_indent(style) for style in styles])

    def of(self, stretch: XmlRows) -> Ints:
        return np.minimum(stretch.numbers(b"s"), len(self.patterns) - 1)


def _code_pattern(pattern: str) -> str:
    pattern = pattern.partition(";")[0].replace("\\", "").lower()
    return pattern if pattern.startswith(("00", "0.0")) or is_date_format(pattern) else ""


def _indent(style: Element) -> int:
    alignment = style.find("{*}alignment")
    if alignment is None or alignment.get("horizontal") == "right":
        return 0
    text = alignment.get("indent", "")
    return int(text) if text.isdecimal() else 0


@dataclass
class Extras:
    """Gathered from one stretch after another. A look is skipped where a workbook has no need."""

    styles: Styles
    tags: int = 0
    height: int = 0
    width: int = 0
    has_superscripts: bool = False
    merged: list[Area] = field(default_factory=list)
    formats: dict[tuple[int, int], str] = field(default_factory=dict)
    indents: Counter[int] = field(default_factory=Counter)
    without_result: dict[tuple[int, int], str] = field(default_factory=dict)
    # The formulas whose result is 0, for as long as there is no other result.
    zeros: dict[tuple[int, int], str] | None = field(default_factory=dict)

    def add(self, stretch: XmlRows) -> None:
        xml = stretch.xml
        self.tags += len(stretch.starts)
        self.height = max(self.height, int(stretch.rows.max(initial=-1)) + 1)
        self.width = max(self.width, int(stretch.columns.max(initial=-1)) + 1)
        self.has_superscripts = self.has_superscripts or b"superscript" in xml
        # One capital letter is found at the speed of memory, and few stretches have this one.
        for reference in _MERGED.findall(xml) if b"C" in xml and b"mergeCell" in xml else ():
            left, top, right, bottom = (n or 1 for n in range_boundaries(reference.decode()))
            self.merged.append(Area(top - 1, left - 1, bottom, right))
        if self.styles.is_code.any():
            self._add_formats(stretch)
        if len(stretch.rows) and stretch.rows[0] < MOST_INDENTED_ROWS:
            self._add_indents(stretch)
        if b"f" in xml:
            self._add_formulas(stretch)

    def _add_formats(self, stretch: XmlRows) -> None:
        styles = self.styles.of(stretch)
        coded = self.styles.is_code[styles] & (stretch.columns < _LABEL_COLUMNS) & stretch.is_cell
        places = zip(stretch.rows[coded].tolist(), stretch.columns[coded].tolist(), strict=True)
        self.formats.update(zip(places, self.styles.patterns[styles[coded]], strict=True))

    def _add_indents(self, stretch: XmlRows) -> None:
        indents = stretch.numbers(b"outlineLevel") * ~stretch.is_cell
        if self.styles.indents.any():
            filled = np.flatnonzero(stretch.filled)
            first = filled[np.diff(stretch.rows[filled], prepend=-1) != 0]
            indents[first] = self.styles.indents[self.styles.of(stretch)[first]]
        for tag in np.flatnonzero(indents):
            self.indents[int(stretch.rows[tag])] += int(indents[tag])

    def _add_formulas(self, stretch: XmlRows) -> None:
        for tag in np.flatnonzero(stretch.holding(b"f")).tolist():
            xml = stretch[tag]
            result = _RESULT.search(xml)
            if result and (self.zeros is None or result[1].strip(b"0.")):
                self.zeros = None
            # A text result may well be empty.
            elif not _TEXT_RESULT.match(xml) and (formula := _FORMULA.search(xml)):
                kept = self.zeros if result and self.zeros is not None else self.without_result
                place = int(stretch.rows[tag]), int(stretch.columns[tag])
                kept[place] = html.unescape((formula[1] or b"").decode()) or "…"
