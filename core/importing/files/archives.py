"""A look inside a zipped workbook, to refuse what is past the limits before any of it is built.

calamine has no limits of its own, and tells a sheet's size only after it has spent the memory.
"""

from __future__ import annotations

import re
import struct
import zipfile
from collections.abc import Iterator
from typing import IO, BinaryIO, Literal
from xml.parsers import expat

from core.errors import InputError
from core.importing.files.limits import (
    CHUNK,
    MOST_TEXT_BYTES,
    check_bytes,
    check_cells,
    check_part,
    check_row,
    check_text,
)
from core.text import say

Format = Literal["xlsx", "xlsb", "ods"]

_PARSED_WHOLE = ("styles.xml", "workbook.xml", ".rels", "[Content_Types].xml", "manifest.xml")
# Record types of xlsb.
_ROW, _VALUES = 0, range(2, 12)


def locked(name: str) -> InputError:
    return InputError(
        say("{name} is protected by a password. Save a copy without one in Excel.", name=name)
    )


def checked_format(file: BinaryIO, name: str) -> Format:
    with zipfile.ZipFile(file) as archive:
        parts, names = archive.infolist(), archive.namelist()
        check_bytes(sum(part.file_size for part in parts), name)
        if any(part.flag_bits & 1 for part in parts):
            raise locked(name)
        for part in parts:
            if part.filename.endswith(_PARSED_WHOLE):
                check_part(part.file_size, name)
            elif "sharedstrings" in part.filename.lower():
                check_text(part.file_size, name)
        if "content.xml" in names:
            if b"encryption-data" in archive.read("META-INF/manifest.xml"):
                raise locked(name)
            # Counting bytes is far quicker than parsing, so the plain excess is found first.
            with archive.open("content.xml") as stream:
                cells = 0
                for chunk in _chunks(stream, name):
                    check_cells(cells := cells + chunk.count(b"<table:table-"), name)
            with archive.open("content.xml") as stream:
                _check_ods(stream, name)
            return "ods"
        if not any(entry.lower().startswith(("xl/", "xl\\")) for entry in names):
            raise InputError(
                say(
                    "{name} is a zip archive or another kind of document, not a workbook.",
                    name=name,
                )
            )
        if "xl/workbook.bin" not in names:
            # Its cells are counted in the one pass that finds their formats.
            return "xlsx"
        cells = 0
        for part in parts:
            if re.search(r"sheet[^/]*/[^/]+$", part.filename) and "Index" not in part.filename:
                with archive.open(part) as stream:
                    cells += _xlsb_area(stream, name)
                check_cells(cells, name)
        return "xlsb"


def _chunks(stream: IO[bytes], name: str) -> Iterator[bytes]:
    """One row is held in memory whole."""
    unbroken = 0
    while chunk := stream.read(CHUNK):
        unbroken = 0 if b"row" in chunk else unbroken + len(chunk)
        check_row(unbroken, name)
        yield chunk


def _xlsb_area(stream: IO[bytes], name: str) -> int:
    """A record is its type and its size, seven bits to a byte, and then its content."""
    content = stream.read(2 * MOST_TEXT_BYTES + 1)
    check_part(len(content), name, 2 * MOST_TEXT_BYTES)
    at = row = height = width = records = 0

    def number() -> int:
        nonlocal at
        value = shift = 0
        while content[at] & 128 and shift < 21:
            value, shift, at = value | (content[at] & 127) << shift, shift + 7, at + 1
        at += 1
        return value | content[at - 1] << shift

    while at < len(content):
        kind, size = number(), number()
        if kind == _ROW:
            (row,) = struct.unpack_from("<I", content[at : at + size])
        elif kind in _VALUES:
            (column,) = struct.unpack_from("<I", content[at : at + size])
            height, width = max(height, row + 1), max(width, column + 1)
        at, records = at + size, records + 1
        check_cells(max(records, height * width), name)
    return height * width


def _check_ods(stream: IO[bytes], name: str) -> None:
    """A few bytes can repeat a cell a billion times, and calamine would spell them all out."""
    row = column = width = height = before = repeats = across = letters = 0

    def opens(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column, width, height, before, repeats, across
        if tag == "table:table":
            before, row, width, height = before + width * height, 0, 0, 0
        elif tag == "table:table-row":
            repeats = int(attributes.get("table:number-rows-repeated", 1))
            row, column = row + repeats, 0
        elif tag.endswith("table-cell"):
            across = int(attributes.get("table:number-columns-repeated", 1))
            column += across
            if "office:value-type" in attributes:
                width, height = max(width, column), row
                check_cells(before + width * height, name)
        elif tag == "text:s":
            spelled(int(attributes.get("text:c", 1)))

    def spelled(length: int) -> None:
        nonlocal letters
        letters += length * repeats * across
        check_text(letters, name)

    parser = expat.ParserCreate()
    parser.StartElementHandler = opens
    parser.CharacterDataHandler = lambda text: spelled(len(text.strip()))
    for chunk in _chunks(stream, name):
        parser.Parse(chunk)
