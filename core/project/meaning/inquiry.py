"""The questions and notes that come up while files and figures are looked through."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from core.data.arrays import Floats, known_mean, last_known
from core.errors import Place
from core.project.questions import Decision, Question, Stops
from core.text import Message

# A doubt about less than this share of the students cannot move the plan by a few per cent.
MATERIAL = 0.02
# Chance alone gives an intake of nobody once in 20,000 years at this size (Poisson).
SIZEABLE = 10
# A programme's size is the mean of this many of its latest intakes.
_RECENT = 3


@dataclass(frozen=True, eq=False)
class Inquiry:
    """The user's answers so far, and the questions and notes that have come up."""

    decisions: Sequence[Decision] = ()
    questions: list[Question] = field(default_factory=list)

    def answer_to(self, question: Question) -> str:
        """The question's answer. Empty while the question is open."""
        return next((d.choice for d in reversed(self.decisions) if d.settles(question)), "")

    def ask(self, question: Question) -> str:
        """The user's choice, or until there is one, the question's own assumption."""
        # A programme that closed is asked about once, and closes for every stage.
        asked = next((one for one in self.questions if one.key == question.key), None)
        if asked is None:
            self.questions.append(asked := replace(question, answer=self.answer_to(question)))
        return asked.in_force

    def choose(
        self, key: str, asked: Message, place: Place, choices: dict[str, Message], stops: Stops
    ) -> str:
        """As `ask`, where the first choice is the one to assume."""
        return self.ask(Question(asked, place, key, choices, next(iter(choices)), stops))

    def note(self, message: Message, place: Place | None = None) -> None:
        self.questions.append(Question(message, place))


def sizes(values: Floats) -> Floats:
    """For each cell, the mean of the row's latest figures above zero up to it; 0 before any."""
    positive = values > 0
    latest, recent = last_known(positive), []
    before = np.pad(latest, ((0, 0), (1, 0)), constant_values=-1)
    for _ in range(_RECENT):
        recent.append(np.where(latest < 0, np.nan, np.take_along_axis(values, latest.clip(0), 1)))
        latest = np.take_along_axis(before, latest.clip(0), axis=1)
    return np.nan_to_num(known_mean(np.array(recent), axis=0))
