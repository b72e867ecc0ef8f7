"""What the regression and the perceptron tell the analyst, as plain values."""

from __future__ import annotations

from dataclasses import dataclass

from core.data.arrays import Floats, Ints
from core.text import Message, Text


@dataclass(frozen=True, eq=False)
class TrainedRows:
    """The rows of the delay line's table that a model learned from."""

    # For each row: its place among the snapshot's streams, and its period.
    streams: Ints
    periods: Ints
    outcomes: Floats
    # The model's inputs by rows.
    inputs: Floats
    names: tuple[Text, ...]


@dataclass(frozen=True)
class SearchStep:
    """One step of a search."""

    what: Message
    # The error on held-out periods after it, over that of "no change".
    error: float


@dataclass(frozen=True)
class Coefficient:
    name: Text
    value: float
    error: float
    t: float
    p: float
    # The ends of the 95% interval.
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class RegressionReport:
    rows: TrainedRows
    # Each factor that stayed, with its lag.
    vector: tuple[tuple[str, int], ...]
    decisions: tuple[SearchStep, ...]
    # The constant first.
    coefficients: tuple[Coefficient, ...]
    r_squared: float
    # Of all the coefficients but the constant together. NaN where there are too few periods.
    f: float
    f_p: float
    # Each factor that is not in it, and why.
    left: tuple[tuple[str, Message], ...]
    fitted: Floats


@dataclass(frozen=True)
class TriedNetwork:
    """One network of a structure search. Errors are over that of "no change"."""

    hidden: int
    training: float
    control: float
    test: float
    # On the test periods: the errors' standard deviation over the outcomes'.
    sd_ratio: float


@dataclass(frozen=True, eq=False)
class PerceptronReport:
    rows: TrainedRows
    hidden: int
    # For each input: the control error without it (or its whole factor) over that with it.
    sensitivities: Floats
    # Best first.
    search: tuple[TriedNetwork, ...]
    reduction: tuple[SearchStep, ...]
