"""The one way in which a CSV file is written."""

from __future__ import annotations

import csv
import io
import math
from collections.abc import Iterable, Sequence
from pathlib import Path

from core.files import replacing

Value = str | int | float | None


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[Value]]) -> None:
    # Without the byte-order mark Excel shows anything beyond ASCII as nonsense.
    with replacing(path) as file:
        text = io.TextIOWrapper(file, encoding="utf-8-sig", newline="")
        writer = csv.writer(text)
        writer.writerow(map(_cell, header))
        writer.writerows(map(_cell, row) for row in rows)
        text.detach()


def as_text(name: str) -> str:
    """Excel would run a name that begins like a formula."""
    return f"'{name}" if name.startswith(("=", "+", "-", "@", "\t", "\r")) else name


def _cell(value: Value) -> str:
    if isinstance(value, str):
        return as_text(value)
    return "" if value is None or math.isnan(value) else f"{value + 0:.15g}"
