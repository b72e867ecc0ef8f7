"""A column of figures as a tree, in which each total holds the lines that it adds up."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from core.importing.plan_sheets.loose.items import Item


@dataclass(frozen=True, eq=False)
class Sum:
    """A total with its parts, or a line with none."""

    item: Item
    parts: tuple[Sum, ...] = ()

    @property
    def lines(self) -> list[Item]:
        return [item for part in self.parts for item in part.lines] or [self.item]


# Whether an item is the total of these, which stand next to it and are in the sheet's order.
Adds = Callable[[Item, Sequence[Sum]], bool]


def nested(items: Sequence[Item], adds: Adds) -> list[Sum]:
    """Those that no total holds. Totals stand under their lines or over them.

    A balanced budget's total of costs equals the lines of income too, so the side that leaves
    fewer is tried first.
    """
    lines = [Sum(item) for item in items]
    tries = (_folded(_folded(lines, adds, step), adds, -step) for step in (1, -1))
    return min(tries, key=len)


def _folded(sums: Sequence[Sum], adds: Adds, step: int) -> list[Sum]:
    """Each line that is a total takes in those above it or, with a `step` of -1, below it."""
    passed: list[Sum] = []
    for one in sums[::step]:
        runs = (passed[-count:][::step] for count in range(1, len(passed) + 1) if not one.parts)
        parts = next((run for run in runs if adds(one.item, run)), [])
        passed[len(passed) - len(parts) :] = [Sum(one.item, tuple(parts)) if parts else one]
    return passed[::step]
