"""What a command or a program says about a file. Whatever it leaves out is guessed."""

from __future__ import annotations

from dataclasses import dataclass

from core.project.sources import DateOrder, DecimalMark, Repeats


@dataclass(frozen=True)
class Roles:
    unit: tuple[str, ...] = ()
    period: str = ""
    targets: tuple[str, ...] = ()
    repeats: Repeats = "ask"
    decimal: DecimalMark = ""
    dates: DateOrder = ""
    # The sheets that hold the counts.
    sheets: tuple[str, ...] = ()
    # Columns that are parts of one count.
    parts: tuple[str, ...] = ()
    # For counts within seasons: that they are what is wanted, and the columns that date them.
    seasonal: bool = False
    season: str = ""
    date: str = ""
    # Each question's key, and the choice.
    answers: tuple[tuple[str, str], ...] = ()
    # A year, and the total of the target in it or in one of its terms.
    total: tuple[int, float] | None = None
    # Where no plan is wanted, a fault in the planning inputs stops nothing.
    for_plan: bool = True


GUESS = Roles()
