"""What one cell can hold."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date, datetime, time

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Uncalculated:
    """A formula that was saved without its result."""

    formula: str


# Text is stripped and never empty. An error value is its text, such as "#REF!".
Cell = float | str | datetime | Uncalculated | None


def text_of(cell: Cell) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, datetime):
        return cell.date().isoformat() if cell.time() == time() else cell.isoformat(" ", "seconds")
    return "" if cell is None else f"={cell.formula}"


def to_cell(value: object) -> Cell:
    """From whatever a workbook library gives."""
    if isinstance(value, str):
        return value.strip() or None
    if value is None or isinstance(value, (float, datetime, Uncalculated)):
        return value
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return float(value)
    if isinstance(value, date):
        return datetime.fromordinal(value.toordinal())
    # An error keeps its text as `value`.
    return str(getattr(value, "value", value))


def raised(words: str) -> str:
    """Text as a superscript writes it.

    A raised footnote mark stays a mark: 208 with a raised 1 is not 2081.
    """
    if words.strip() in ("", "st", "nd", "rd", "th"):
        return words
    return "".join(filter(str.isdigit, words)).translate(_RAISED) or "*"
