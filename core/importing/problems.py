"""What stands between a file and its panel, and the ways out that the user may choose."""

from __future__ import annotations

from dataclasses import dataclass

from core.errors import InputError, Place, at_place
from core.project.sources import Source
from core.text import Message, say

MOST_LISTED = 200


@dataclass(frozen=True)
class Remedy:
    label: Message
    # The source as it would be with this answer.
    source: Source


@dataclass(frozen=True)
class Problem:
    message: Message
    place: Place | None = None
    # The likely one first.
    answers: tuple[Remedy, ...] = ()
    # How to answer on the command line.
    option: Message | None = None

    @property
    def located(self) -> Message:
        return at_place(self.place, self.message)

    def __str__(self) -> str:
        return str(self.located)


class UnreadableError(InputError):
    """The problems that stop a file from being read.

    Its message is the first problem. The review screen lists them all.
    """

    def __init__(self, *problems: Problem) -> None:
        first, more = problems[0], len(problems) - 1
        message = first.located
        if first.option:
            message = say("{problem} {advice}", problem=message, advice=first.option)
        if more:
            message = say(
                "{problem} Other cells need a look too: {more}.", problem=message, more=more
            )
        super().__init__(message)
        self.problems = problems

    def __reduce__(self) -> tuple[type[UnreadableError], tuple[Problem, ...]]:
        return type(self), self.problems
