"""What is in doubt, where it stands, and the answers that would settle it."""

from __future__ import annotations

import math
import re
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, get_args

from core.errors import Place, at_place
from core.project.base import Choice
from core.text import Message, joined, say

# The work that waits for the answer. Each takes in those before it. Only a grave doubt stops the
# lag search and backtests, since analysts cut tables at past years, some of which were truly odd.
Stops = Literal["nothing", "plan", "forecast", "all"]
# The key of the note that names the workbook's figures which the plan does not use.
UNUSED = "unused figures"
# The note that the plan's study years are not the office's.
RENUMBERED = "study years from entry"


class Decision(Choice):
    key: str
    choice: str
    # The digest of the figures that were asked about. When they change, it is asked again.
    # Empty where the answer holds whatever they are.
    about: str = ""

    def settles(self, question: Question) -> bool:
        same = plain_key(self.key).casefold() == plain_key(question.key).casefold()
        return same and self.about in ("", question.digest) and question.takes(self.choice)


@dataclass(frozen=True)
class Question:
    """Something in doubt, with its possible answers. One with no choices is only a note."""

    message: Message
    place: Place | None = None
    key: str = ""
    # Each word that a command takes, with its meaning. The likely one comes first.
    choices: dict[str, Message] = field(default_factory=dict)
    # The choice that is in force until the user makes one. Empty where none is likely: the first
    # then holds, and the window selects none.
    assumed: str = ""
    stops: Stops = "nothing"
    answer: str = ""
    # What a number stands for, where one may be given in the place of a choice.
    typed: Message | None = None
    # The figure in doubt, as its variable, stream and period.
    cell: tuple[str, str, int] | None = None
    # What the choice "merged" does: each stream, and the one that it becomes part of.
    mergers: tuple[tuple[str, str], ...] = ()

    @property
    def located(self) -> Message:
        return at_place(self.place, self.message)

    @property
    def in_force(self) -> str:
        return self.answer or self.assumed or next(iter(self.choices), "")

    @property
    def note(self) -> Message:
        """With the answer that is in force."""
        if not self.choices:
            return self.located
        choice = self.in_force
        values = {"question": self.located, "answer": self.choices.get(choice, choice)}
        if self.answer:
            return say("{question} Your answer: {answer}.", **values)
        return say("{question} Assumed: {answer}.", **values)

    @property
    def options(self) -> Message:
        """How a command answers it."""
        return answer_options(self.key, self.choices | ({"N": self.typed} if self.typed else {}))

    @property
    def digest(self) -> str:
        return f"{zlib.crc32(ascii(self.message.values).encode()):08x}"

    def takes(self, choice: str) -> bool:
        return choice in self.choices or bool(self.typed and figure_in(choice) is not None)

    def holds_up(self, work: Stops) -> bool:
        order = get_args(Stops)
        return not self.answer and order.index(self.stops) >= order.index(work)


def figure_in(choice: str) -> float | None:
    """The number that was given as an answer, if it is one."""
    found = re.fullmatch(r"\d+(?:\.\d+)?", choice)
    return float(choice) if found and math.isfinite(float(choice)) else None


def answer_options(key: str, choices: dict[str, Message]) -> Message:
    """The options that answer a question on the command line.

    The key is safe to paste into a shell.
    """
    options = (
        say("{option} ({meaning})", option=f'--answer "{plain_key(key)}={choice}"', meaning=text)
        for choice, text in choices.items()
    )
    return say("Pass one of: {options}", options=joined(options, " | "))


def plain_key(key: str) -> str:
    """The key as it is compared.

    Only letters and digits count, so no name of the user's can act on a command line.
    """
    return " ".join(re.findall(r"\w+", key)) or "_"


def answer_to(key: str, answers: Iterable[tuple[str, str]]) -> str:
    """The latest answer. Empty while the question is open."""
    given = {plain_key(asked).casefold(): choice for asked, choice in answers}
    return given.get(plain_key(key).casefold(), "")
