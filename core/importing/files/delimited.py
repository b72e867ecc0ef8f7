"""Cells from CSV files and from ranges pasted out of Excel."""

from __future__ import annotations

import csv
import gzip
import io
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import chardetng_py
import numpy as np
import webencodings

from core.errors import InputError
from core.importing.files.grid import grid_of, leading_spaces
from core.importing.files.limits import CHUNK, check_bytes, check_cells, check_row
from core.importing.files.sheets import Sheet
from core.text import say

GZIP = b"\x1f\x8b"
# A decimal comma splits rows too, so the comma loses a tie.
_SEPARATORS = "\t;|,"
# Only lines beyond ASCII tell a code page, and the detector takes seconds over a long file.
_TELLING_LINES = 2000
# Excel's clipboard puts quotation marks only round a cell that has a line break in it. The
# csv module would also take them off a name that begins with one.
_PASTED_CELL = re.compile(
    r'(?:"((?=(?:[^"\t\n]|"")*+\n)(?:[^"\t]|"")*+)"|([^\t\r\n]*))(\t|\r\n?|\n|\Z)'
)


def text_in(path: Path, packed: bool) -> str:
    opener = gzip.open if packed else open
    try:
        with opener(path, "rb") as file:
            _check_size(file, path.name)
            file.seek(0)
            content = file.read()
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(
            say("{name} is damaged or cut short. Get a new copy.", name=path.name)
        ) from error
    telling = b"".join(
        islice((line for line in io.BytesIO(content) if not line.isascii()), _TELLING_LINES)
    )
    text, _ = webencodings.decode(content, chardetng_py.detect(telling, allow_utf8=True))
    if "\0" in text:
        raise InputError(
            say(
                "{name} is neither a workbook nor readable text. "
                "Save it from Excel as .xlsx or as CSV UTF-8.",
                name=path.name,
            )
        )
    return text.lstrip("\ufeff")


def read_pasted(text: str, name: str) -> Sheet:
    text = text.lstrip("\ufeff")
    if "\t" not in text:
        return read_text(text, name)
    grid = grid_of(_pasted_lines(text), name)
    indents = leading_spaces(grid, enumerate(_pasted_lines(text)))
    return Sheet(name, grid, separator="\t", indents=indents)


def _pasted_lines(text: str) -> Iterator[list[str]]:
    line = []
    for cell in _PASTED_CELL.finditer(text):
        line.append(cell[2] if cell[1] is None else cell[1].replace('""', '"'))
        if cell[3] != "\t":
            yield line
            line = []


def read_text(text: str, name: str) -> Sheet:
    declared = re.match(r'"?sep=(.)"?(?=[\r\n])', text)
    separator = declared[1] if declared else max(_SEPARATORS, key=lambda s: _fit(text[:CHUNK], s))
    text = text[declared.end() :] if declared else text
    grid = grid_of(_checked_lines(text, separator, name), name)
    indents = leading_spaces(grid, enumerate(_lines(text, separator, spaces=True)))
    return Sheet(name, grid, separator=separator, indents=indents)


def _checked_lines(text: str, separator: str, name: str) -> Iterator[list[str]]:
    """An open quotation mark swallows the rows after it without any error."""
    unpaired, row = text.count('"') % 2, 0
    try:
        for row, line in enumerate(_lines(text, separator), start=1):
            if unpaired and any("\n" in cell.strip() and separator in cell for cell in line):
                raise InputError(
                    say("{name}, row {row}: a quotation mark is never closed.", name=name, row=row)
                )
            yield line
    except csv.Error as error:
        raise InputError(
            say(
                "{name}, near row {row}: a quotation mark is never closed, or a cell is "
                "far too long. Mend that row.",
                name=name,
                row=row + 1,
            )
        ) from error


def _lines(text: str, separator: str, spaces: bool = False) -> Iterator[list[str]]:
    # StringIO would hold four bytes for each letter.
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), encoding="utf-8", newline="")
    yield from csv.reader(lines, delimiter=separator, skipinitialspace=not spaces)


def _fit(text: str, separator: str) -> float:
    """How many of the first rows it splits into the same number of cells.

    `csv.Sniffer` gives up on a table that has a title above it.
    """
    try:
        widths = Counter(len(line) for line in islice(_lines(text, separator), 200))
    except csv.Error:
        return 0
    even = max((count for width, count in widths.items() if width > 1), default=0)
    split = sum(count for width, count in widths.items() if width > 1)
    return (even + split) * (0.9 if separator == "," else 1)


def _check_size(file: io.BufferedIOBase, name: str) -> None:
    size = lines = unbroken = 0
    marks = Counter[int]()
    while chunk := file.read(CHUNK):
        data = np.frombuffer(chunk, np.uint8)
        breaks = max(int(np.count_nonzero(data == mark)) for mark in b"\r\n")
        size, lines, unbroken = size + len(chunk), lines + breaks, 0 if breaks else unbroken + CHUNK
        marks.update({m: int(np.count_nonzero(data == m)) for m in _SEPARATORS.encode()})
        check_bytes(size, name)
        check_row(unbroken, name)
        check_cells(lines + max(marks.values()), name)
