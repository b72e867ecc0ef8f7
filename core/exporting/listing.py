"""A table with no formulas, for a workbook, a paper or the window."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from core.exporting.csv_file import Value
from core.text import Message, Text
from core.text.message import with_marks

Style = Literal["text", "prose", "plain", "whole", "decimal", "percent", "signed", "signed decimal"]


@dataclass(frozen=True)
class Styled:
    """A number whose style is not its column's."""

    value: float
    style: Style


@dataclass(frozen=True)
class Listing:
    title: Text
    # Each column's heading and style.
    columns: Sequence[tuple[Text, Style]]
    rows: Sequence[Sequence[Value | Styled]]
    # The rows that stand out, such as totals.
    strong: Collection[int] = ()


def signed_style(style: Style) -> Style:
    return "signed decimal" if style == "decimal" else "signed"


def shown(value: Value | Styled, style: Style) -> str:
    """As a paper prints it."""
    if isinstance(value, Styled):
        return shown(value.value, value.style)
    if value is None or isinstance(value, str | Message):
        return str(value or "")
    if not math.isfinite(value):
        return ""
    if style == "percent":
        return f"{value:.0%}"
    decimals = 2 if style.endswith("decimal") or (style == "plain" and value % 1) else 0
    value = round(float(value), decimals)
    sign = "−" if value < 0 else "+" * (style.startswith("signed") and value > 0)
    return sign + with_marks(f"{abs(value):,.{decimals}f}")
