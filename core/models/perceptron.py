"""The perceptron forecaster: one hidden layer on the delay line's table."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from torch import Tensor

from core.data.arrays import Bools, Floats
from core.learning.perceptron import Perceptrons
from core.learning.sensitivity import side_by_side, time_folds
from core.learning.training import Schedule, Trained, repeatable, tensor, train
from core.models.details import error_details
from core.models.interface import Detail, Fit, Job, Training, Unfit
from core.models.reports import PerceptronReport, SearchStep, TriedNetwork
from core.models.training_table import (
    FEWEST_PERIODS,
    InputGroup,
    TrainingTable,
    roll_forward,
    training_table,
)
from core.progress import Progress
from core.text import joined, say

# Each member stops early on another run of periods, so together they learn from all of them.
FOLDS = 4
MEMBERS = 8
FEWEST_ROWS = 6
LEARNING_RATE = 0.03
PATIENCE = 15
PENALTY = 0.5
# In standard scores. A network knows nothing of inputs far beyond those that it learned from.
FURTHEST_INPUT = 5.0
# An input is dropped if the control error rises by no more than this factor.
TOLERANCE = 1.02
# The structure search keeps this share of the periods for control, and as many for the test. The
# dissertation's is a tenth, which here would often be a single year.
HELD_SHARE = 0.15
# It tries each size of hidden layer from about this many random starts.
STARTS = 4


def forecast(job: Job) -> Fit:
    with repeatable(int(job.settings["seed"])):
        return _fit(job, _table(job), int(job.settings["hidden"]), job.progress)


def searched(job: Job) -> Fit:
    """The structure search, and then a fit of its best size to all the periods."""
    table = _table(job)
    with repeatable(int(job.settings["seed"])):
        search = _search(job, table, job.progress.part(0, 0.4))
        return _fit(job, table, search[0].hidden, job.progress.part(0.4, 1), search)


class _Problem:
    """The table as tensors, scaled without centring, so that zero still means "no change"."""

    def __init__(self, table: TrainingTable, groups: Sequence[InputGroup]) -> None:
        # The error is an absolute one, so a row's weight is the root of its least-squares weight.
        self.weights = np.sqrt(table.weights) / np.sqrt(table.weights).sum()
        inputs = table.inputs(groups)
        spread = np.sqrt(inputs**2 @ self.weights)[:, None]
        self._spread = np.where(spread > 1e-9, spread, np.inf)
        self.size = float(np.sqrt(table.outcomes**2 @ self.weights)) or 1.0
        self.inputs, self.target = self.scaled(inputs), tensor(table.outcomes / self.size)
        noise = table.history.volatility[table.streams]
        self._softness = tensor((0.5 * noise / self.size) ** 2 + 1e-6)

    def scaled(self, values: Floats) -> Tensor:
        return tensor((values / self._spread).clip(-FURTHEST_INPUT, FURTHEST_INPUT)).mT

    def error(self, outputs: Tensor, weights: Tensor) -> Tensor:
        """The absolute error, rounded off near zero: one wild year must not steer the fit."""
        misses = ((outputs - self.target).square() + self._softness).sqrt()
        return (misses * weights).sum(-1) / weights.sum(-1).clamp(min=1e-9)

    def miss(self, outputs: Tensor, weights: Tensor) -> float:
        """The mean absolute error as a share of that of "no change"."""
        misses = ((outputs - self.target).abs() * weights).sum()
        return float(misses / (self.target.abs() * weights).sum().clamp(min=1e-9))


@dataclass(frozen=True, eq=False)
class _Learned:
    groups: Sequence[InputGroup]
    problem: _Problem
    network: Perceptrons
    trained: Trained
    # Members by rows: the weights that it learned with, and those that it was checked with.
    learning: Tensor
    checking: Tensor

    @property
    def control_error(self) -> float:
        return self.problem.miss(self.network(self.problem.inputs), self.checking)

    def sensitivity(self, group: InputGroup) -> float:
        inputs = self.problem.inputs.clone()
        inputs[:, side_by_side([len(g.inputs) for g in self.groups])[self.groups.index(group)]] = 0
        without = self.problem.miss(self.network(inputs), self.checking)
        return (without + 1e-9) / (self.control_error + 1e-9)

    def change(self, inputs: Floats) -> Floats:
        outputs = self.network(self.problem.scaled(inputs))
        return outputs.mean(dim=0).double().numpy() * self.problem.size


def _table(job: Job) -> TrainingTable:
    table = training_table(job.history, job.factors, job.lags)
    if len(table.streams) < FEWEST_ROWS or table.periods < FEWEST_PERIODS:
        raise Unfit(say("There is too little history to train a network and to check it."))
    return table


def _fit(
    job: Job,
    table: TrainingTable,
    hidden: int,
    progress: Progress,
    search: tuple[TriedNetwork, ...] = (),
) -> Fit:
    share = 0.2 if job.settings["reduction"] else 1.0
    learned = _committee(job, table, table.groups, hidden, progress.part(0, share))
    reduction: tuple[SearchStep, ...] = ()
    if job.settings["reduction"]:
        learned, reduction = _reduced(job, table, learned, hidden, progress.part(share, 1))
    problem, groups = learned.problem, learned.groups
    shape = say(
        "{inputs}-{hidden}-1, the mean of {members}",
        inputs=problem.inputs.shape[1],
        hidden=hidden,
        members=MEMBERS,
    )
    training_error = problem.miss(learned.network(problem.inputs), learned.learning)
    sensitivities = [learned.sensitivity(group) for group in groups]
    return Fit(
        *roll_forward(table, groups, learned.change),
        details=(
            Detail(say("Network"), shape),
            Detail(say("Input layer"), joined((group.name for group in groups), ", ")),
            *error_details(training_error, learned.control_error),
        ),
        training=Training(learned.trained.training, learned.trained.control),
        perceptron=PerceptronReport(
            rows=table.trained_rows(groups, job.snapshot.origin),
            hidden=hidden,
            sensitivities=np.repeat(sensitivities, [len(group.inputs) for group in groups]),
            search=search,
            reduction=reduction,
        ),
    )


def _committee(
    job: Job, table: TrainingTable, groups: Sequence[InputGroup], hidden: int, progress: Progress
) -> _Learned:
    folds = np.unique(time_folds(table.columns, FOLDS), return_inverse=True)[1]
    held = folds == np.arange(MEMBERS)[:, None] % (folds.max() + 1)
    return _learn(job, table, groups, [hidden] * MEMBERS, ~held, held, progress)


def _learn(
    job: Job,
    table: TrainingTable,
    groups: Sequence[InputGroup],
    sizes: Sequence[int],
    learned: Bools,
    held: Bools,
    progress: Progress,
) -> _Learned:
    problem = _Problem(table, groups)
    learning, checking = (tensor(rows * problem.weights) for rows in (learned, held))
    network = Perceptrons(problem.inputs.shape[1], sizes, linear=True)
    # Rows of one period move together, so they count for less than their number.
    penalty = PENALTY / np.sqrt(table.periods * len(table.streams))
    trained = train(
        network,
        lambda _: problem.error(network(problem.inputs), learning) + penalty * network.size(),
        len(table.streams),
        Schedule(int(job.settings["epochs"]), LEARNING_RATE, patience=PATIENCE),
        control=lambda: problem.error(network(problem.inputs), checking),
        progress=progress,
    )
    network.requires_grad_(False)
    return _Learned(groups, problem, network, trained, learning, checking)


def _search(job: Job, table: TrainingTable, progress: Progress) -> tuple[TriedNetwork, ...]:
    """Many sizes and starts at once: trained on the early periods, and ranked on the next ones."""
    count, periods = int(job.settings["networks"]), np.unique(table.columns)
    widths = np.geomspace(1, int(job.settings["hidden"]), math.ceil(count / STARTS))
    sizes = np.resize(widths.round().astype(int), count).tolist()
    held = max(round(HELD_SHARE * len(periods)), 1)
    test = table.columns >= periods[-held]
    control = (table.columns >= periods[-2 * held]) & ~test
    learned = _learn(job, table, table.groups, sizes, ~control & ~test, control, progress)
    problem = learned.problem
    sets = (learned.learning, learned.checking, tensor(test * problem.weights))
    tried = []
    for hidden, outputs in zip(sizes, learned.network(problem.inputs), strict=True):
        training, checked, tested = (problem.miss(outputs, weights) for weights in sets)
        misses, outcomes = (
            x.numpy()[test].std() for x in (outputs - problem.target, problem.target)
        )
        ratio = float(misses / outcomes) if outcomes else math.nan
        tried.append(TriedNetwork(hidden, training, checked, tested, ratio))
    return tuple(sorted(tried, key=lambda network: network.control))


def _reduced(
    job: Job, table: TrainingTable, learned: _Learned, hidden: int, progress: Progress
) -> tuple[_Learned, tuple[SearchStep, ...]]:
    """Drop the least sensitive inputs, a factor's deeper lags among them, while the error holds."""
    lowest, untried = learned.control_error, list(table.groups)
    decisions = [SearchStep(say("With all inputs"), lowest)]
    for _, part in progress.each(table.groups[1:]):
        idlest = min(untried, key=learned.sensitivity)
        untried.remove(idlest)
        smaller = _committee(job, table, [g for g in learned.groups if g != idlest], hidden, part)
        error = smaller.control_error
        if error <= TOLERANCE * lowest:
            learned, lowest = smaller, min(lowest, error)
            decisions.append(SearchStep(say("Dropped: {input}", input=idlest.name), error))
        else:
            what = say("Kept, since the error rose without it: {input}", input=idlest.name)
            decisions.append(SearchStep(what, error))
    return learned, tuple(decisions)
