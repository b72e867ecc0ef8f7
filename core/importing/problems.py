"""What stands between a file and its panel, and the ways out that the user may choose."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from core.errors import InputError, Place
from core.project.sources import Source

MOST_LISTED = 200


@dataclass(frozen=True)
class Answer:
    label: str
    # The source as it would be with this answer.
    source: Source


@dataclass(frozen=True)
class Problem:
    text: str
    place: Place | None = None
    answers: tuple[Answer, ...] = ()
    # How to answer on the command line.
    option: str = ""

    def __str__(self) -> str:
        return f"{self.place}: {self.text}" if self.place else self.text


class UnreadableError(InputError):
    """Its text is the first problem. The review screen lists them all."""

    def __init__(self, *problems: Problem) -> None:
        first, more = problems[0], len(problems) - 1
        parts = [str(first), first.option, f"Other cells need a look too: {more}." if more else ""]
        super().__init__(" ".join(" ".join(parts).split()))
        self.problems = problems

    def __reduce__(self) -> tuple[type[UnreadableError], tuple[Problem, ...]]:
        return type(self), self.problems


def quoted(text: str) -> str:
    text = " ".join(text.split())
    return f"“{text if len(text) <= 60 else text[:59] + '…'}”"


def listing(names: Iterable[str]) -> str:
    shown = [quoted(name) for name in names]
    return ", ".join(shown[:12]) + (f" and {len(shown) - 12} more" if len(shown) > 12 else "")
