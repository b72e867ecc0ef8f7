"""Figures that share their cell with words: a unit, a hedge, or their own label."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping

from core.importing.files.sheets import Cell, Sheet
from core.importing.parsing.dates import is_part_of_year, split_period
from core.importing.parsing.numbers import read_number
from core.importing.parsing.study_years import split_study_year, study_year_of
from core.importing.parsing.words import listed
from core.importing.plan_sheets.fields import NORM_FIELDS
from core.importing.plan_sheets.headings import read_heading
from core.project.plan_forms import NORMS

Cells = dict[tuple[int, int], Cell]

_WITH_UNIT = re.compile(r"([£€$¥]?)(\d(?:[\d .,]*\d)?) ?((?:[^\W\d]|[%£€$₽¥/])[^\d]{0,30})")
_RATE_IN_WORDS = re.compile(r"\D{1,30}(\d+[.,]?\d* ?%)\D{0,30}")
_HEDGE, _FIGURE = listed("plan_hedge"), re.compile(r"[≤<≈~ ]*(\d+[.,]?\d*)\D{0,12}")
_RANGE = re.compile(r"\d+ ?[-–—~] ?(\d+)\D{0,12}")
_LABELLED = re.compile(r"(\D+?) ?[:：=] ?([£€$¥]?\d.{0,24})")
_RUSSIAN = re.compile("[а-я]")
# Written close after a year, with no space.
_YEAR_MARK = re.compile(r"[学學财財]?年|г\b")


def unit_in(text: str) -> str:
    return f"{found[1]} {found[3]}".strip() if (found := _WITH_UNIT.fullmatch(text)) else ""


def bare_figures(sheet: Sheet, rows: Collection[int]) -> Cells:
    """The cells of these rows that change when each figure stands alone in its own."""
    texts = {(row, c): sheet.text(row, c) for row in rows for c in sheet.filled(row)[1:]}
    bare: Cells = {
        cell: found[2]
        for cell, text in texts.items()
        if (found := _WITH_UNIT.fullmatch(text))
        if not split_period(text)[0] or _is_amount(found, texts.get((cell[0] - 1, cell[1]), ""))
        if not (read_number(text) or is_part_of_year(text))
        if not (split_study_year(text)[0] or study_year_of(text))
    }
    figured = {cell[0] for cell, text in texts.items() if cell in bare or read_number(text)}
    for row in (one for one in rows if one not in figured):
        bare |= _among_words(sheet, row)
    return bare | _with_thousands(sheet, texts)


def _among_words(sheet: Sheet, row: int) -> Cells:
    """In a row with no figure: a per cent, or beside a norm's name "up to 30" or "20-30".

    A name and its figure may also be one cell, with a colon between them.
    """
    first, *others = sheet.filled(row)
    labelled = None if others else _LABELLED.fullmatch(sheet.text(row, first))
    label = read_heading(labelled[1] if labelled else sheet.text(row, first), NORM_FIELDS)
    named = label.is_clear and not (label.field and label.field.kind in ("text", "yes/no"))
    if labelled and named and read_number(labelled[2]) and not split_period(labelled[2])[0]:
        return {(row, first): labelled[1], (row, first + 1): labelled[2]}
    kinds = [
        _RATE_IN_WORDS,
        *[_FIGURE] * named,
        *[_RANGE] * (label.field is NORMS.field("group_size")),
    ]
    texts = {column: sheet.text(row, column) for column in others}
    return {
        (row, column): found[1]
        for column, text in texts.items()
        if not (split_period(text)[0] or study_year_of(text) or split_study_year(text)[0])
        for kind in kinds
        if (found := kind.fullmatch(_HEDGE.split(text)[1] if kind is _FIGURE else text))
    }


def _with_thousands(sheet: Sheet, texts: Mapping[tuple[int, int], str]) -> Cells:
    """The cells typed as 2,350, unless the sheet has decimal commas, or is in Russian."""
    commas = {
        cell: one for cell, text in texts.items() if (one := read_number(text)) and one.mark == ","
    }
    labels = (sheet.text(row, sheet.filled(row)[0]) for row, _ in commas)
    if not all(one.doubtful for one in commas.values()) or any(map(_RUSSIAN.search, labels)):
        return {}
    return {cell: texts[cell].replace(",", "") for cell in commas}


def _is_amount(typed: re.Match[str], above: str) -> bool:
    """Whether what looks like a year is money: "1980万元" is, and the heading "2026, £" is not."""
    if _YEAR_MARK.match(typed[3]):
        return False
    unit = read_heading(typed[3].split()[0].rstrip(",."), ())
    attached = " " not in typed[0] or above[:1].isdigit()
    return attached and not unit.rest and bool(unit.currency or unit.scale != 1)
