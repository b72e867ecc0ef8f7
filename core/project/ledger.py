"""What became of every count in the sources, and the office's own figures to check them by."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from core.errors import Place
from core.project.base import Choice
from core.project.planning import Amount, Figure
from core.project.sources import RowRole
from core.text import Message, say

Reason = Literal[RowRole, "again", "other", "planned"]

REASONS: Mapping[Reason, Message] = {
    "counted": say("Counted"),
    "total": say("A total of other rows"),
    "rest": say("A total, counted for what the other rows leave out"),
    "part": say("Part of other rows"),
    "unused": say("Not used"),
    "again": say("The same students again: the figures match"),
    "other": say("Not used: its figures are other ones"),
    "planned": say("A wanted or proposed intake"),
}


@dataclass(frozen=True)
class LedgerEntry:
    """A table, or a row that was left out of one."""

    name: str
    place: Place
    reason: Reason
    # None where it has no figure in the ledger's period.
    count: float | None
    # A row's key, by which the user can give it another role.
    key: str = ""


@dataclass(frozen=True)
class Ledger:
    """The counted entries add up to the variable's total in the period."""

    variable: str
    period: str
    entries: tuple[LedgerEntry, ...]


class StatedFigure(Choice):
    """A total that the office knows."""

    figure: Figure
    # A year, or a term as the calendar spells it.
    period: str
    value: Amount
