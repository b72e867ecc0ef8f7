"""Faults that the user can mend, as opposed to faults of ours."""

from __future__ import annotations

from dataclasses import dataclass

from core.text import Message, say


@dataclass(frozen=True)
class Place:
    """A cell of a source sheet. Rows and columns count from 0."""

    sheet: str
    row: int
    column: int

    @property
    def cell(self) -> str:
        letters, number = "", self.column + 1
        while number:
            number, digit = divmod(number - 1, 26)
            letters = chr(ord("A") + digit) + letters
        return f"{letters}{self.row + 1}"

    @property
    def message(self) -> Message:
        return say("{sheet}, cell {cell}", sheet=self.sheet, cell=self.cell)

    def __str__(self) -> str:
        return str(self.message)


def at_place(place: Place | None, message: Message) -> Message:
    """The message, led by its cell if it has one."""
    return say("{place}: {problem}", place=place.message, problem=message) if place else message


class InputError(Exception):
    """A fault that the user can mend.

    Its message is shown as it is: one line that names the cause and what to do.
    """

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message
