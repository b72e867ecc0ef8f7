"""A question about the planning inputs, with the change that each answer makes."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from core.project.planning import Planning
from core.project.questions import Question
from core.text import Message


@dataclass(frozen=True, eq=False)
class InputQuestion:
    question: Question
    # The inputs as an answer leaves them. None where it changes nothing.
    mend: Callable[[str], Planning | None]


def plan_question(
    key: str, asked: Message, choices: dict[str, Message], assumed: str, typed: Message | None
) -> Question:
    return Question(asked, key=key, choices=choices, assumed=assumed, stops="plan", typed=typed)
