"""What a column of figures holds, which decides where it may go."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal

from core.text import Message, say

FigureKind = Literal[
    "entrants",
    "stage",
    "students",
    "returning",
    "places",
    "wanted",
    "people",
    "price",
    "income",
    "amount",
    "staff",
    "score",
    "factor",
]

KIND_TITLES: Mapping[FigureKind, Message] = {
    "entrants": say("Entrants"),
    "stage": say("A stage before entry, such as applications"),
    "students": say("Students on the books"),
    "returning": say("Students other than the entrants"),
    "places": say("Places"),
    "wanted": say("A wanted or proposed intake"),
    "people": say("Other people, such as graduates"),
    "price": say("The fee for one student"),
    "income": say("Fee income in all"),
    "amount": say("Other money in all"),
    "staff": say("Staff in post"),
    "score": say("A rate or score of the intake"),
    "factor": say("Any other factor"),
}

HEADCOUNTS: tuple[FigureKind, ...] = (
    "entrants",
    "stage",
    "students",
    "returning",
    "places",
    "wanted",
    "people",
)
# The sum of these over programmes means something.
ADDITIVE: tuple[FigureKind, ...] = (*HEADCOUNTS, "income", "amount", "staff")
# These follow from a year's demand, and so cannot be its cause.
OUTCOMES: tuple[FigureKind, ...] = ("entrants", "stage", "score")
# These may be forecast, but no plan is built on them.
NO_INTAKE: tuple[FigureKind, ...] = ("price", "income", "amount", "staff", "score")
