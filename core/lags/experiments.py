"""The dissertation's three experiments: series made by a known rule, for the classic search.

It gives the lags and the networks, and the second rule in full. The rest of each rule is ours.
Importing this does not load torch.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from core.data.arrays import Floats
from core.data.panel import Panel, Variable
from core.data.periods import Calendar
from core.data.snapshot import Snapshot
from core.factors.encoding import encode_factors
from core.factors.snapshots import take_snapshot
from core.lags.candidates import draw_sample
from core.lags.delay_line import delay_line
from core.lags.result import Lags
from core.progress import SILENT, Progress
from core.project.factors import Factor
from core.project.project import Project
from core.project.recipe import Recipe
from core.project.study import Study
from core.text import Message, say

_STEPS = 200
# The factors begin this many steps before the target, so that no lag loses a row.
_LEAD = 4
# Each factor keeps this share of its last value, and the noise is this share of the signal.
_MEMORY, _NOISE = 0.7, 0.1


@dataclass(frozen=True, eq=False)
class Experiment:
    title: Message
    description: Message
    # For each factor: its true lag, and the deepest that is tried.
    lags: tuple[int, ...]
    depths: tuple[int, ...]
    hidden: int
    # From the delayed factors to the target.
    rule: Callable[[list[Floats]], Floats]
    # The factors, by their place, that are made positive.
    positive: tuple[int, ...] = ()


@dataclass(frozen=True, eq=False)
class Outcome:
    lags: Lags
    # A network's root mean square error on held-out steps, with one input for each factor.
    error_before: float
    error_after: float


def _of_eight(x: list[Floats]) -> Floats:
    curved = 2 * np.tanh(x[2]) + np.exp(0.5 * x[3]) + 1.3 * np.sin(x[5])
    return x[0] - x[1] + 1.2 * x[4] - x[6] - x[7] + curved


EXPERIMENTS = (
    Experiment(
        say("One factor"),
        say("y = exp(x1(t − 3) / 2). A 4-4-1 network sees x1 at lags 0 to 3."),
        (3,),
        (3,),
        4,
        lambda x: np.exp(x[0] / 2),
    ),
    Experiment(
        say("Two factors"),
        say("y = 10 log(x1(t − 3)² + 3 x2(t)). x1 is tried at lags 0 to 4, and x2 at 0 to 2."),
        (3, 0),
        (4, 2),
        5,
        lambda x: 10 * np.log(x[0] ** 2 + 3 * x[1]),
        positive=(1,),
    ),
    Experiment(
        say("Eight factors"),
        say(
            "x3 acts after 1 step, x5 after 3, x7 after 2, and the other five at once. An 8-5-1 "
            "network is trained before and after the shift."
        ),
        (0, 0, 1, 0, 3, 0, 2, 0),
        (4,) * 8,
        5,
        _of_eight,
    ),
)


def study_of(experiment: Experiment, seed: int = 0) -> Study:
    random = np.random.default_rng(seed)
    series = random.normal(size=(len(experiment.lags), 1, _LEAD + _STEPS))
    for step in range(1, _LEAD + _STEPS):
        series[..., step] += _MEMORY * series[..., step - 1]
    series[list(experiment.positive)] = np.exp(0.5 * series[list(experiment.positive)])
    signal = experiment.rule(
        [x[:, _LEAD - lag :][:, :_STEPS] for x, lag in zip(series, experiment.lags, strict=True)]
    )
    target = signal + _NOISE * signal.std() * random.normal(size=signal.shape)
    variables = [Variable(f"x{number}", x) for number, x in enumerate(series, start=1)]
    factors = [
        Factor(name=variable.name, lag_range=(0, depth))
        for variable, depth in zip(variables, experiment.depths, strict=True)
    ]
    factors.append(Factor(name="y"))
    y = Variable("y", np.pad(target, ((0, 0), (_LEAD, 0)), constant_values=np.nan))
    panel = Panel(("",), ("",), Calendar("step"), 1, (y, *variables), np.isfinite(y.values))
    recipe = Recipe(
        targets=("y",), factors=tuple(factors), lag_method="classic", model="perceptron"
    )
    return Study(Project(recipe=recipe), panel)


def run_experiments(seed: int = 0, progress: Progress = SILENT) -> list[Outcome]:
    from core.lags.classic import search_classically

    outcomes = []
    for experiment, part in progress.each(EXPERIMENTS):
        study = study_of(experiment, seed)
        recipe, hidden = study.project.recipe, experiment.hidden
        snapshot = take_snapshot(study.panel, recipe)
        found = search_classically(draw_sample(snapshot, recipe), snapshot.calendar, part, hidden)
        lags = Lags("classic", tuple(found))
        vectors = dict.fromkeys(lags.vector, 0), lags.vector
        outcomes.append(Outcome(lags, *(_error(snapshot, recipe, v, hidden) for v in vectors)))
    return outcomes


def _error(snapshot: Snapshot, recipe: Recipe, vector: Mapping[str, int], hidden: int) -> float:
    from core.learning.folds import held_out_errors

    steps = np.arange(_LEAD, snapshot.now + 1)
    delayed = delay_line(encode_factors(snapshot, recipe), vector)
    table = np.array([*(one.values[0, steps, 0] for one in delayed), snapshot.target[0, steps]])
    scores = (table - table.mean(axis=1, keepdims=True)) / table.std(axis=1, keepdims=True)
    seen = np.ones((1, len(delayed)), dtype=bool)
    squared = held_out_errors(scores[:-1], scores[-1], steps, seen, [], hidden)[0]
    return float(np.sqrt(squared.mean()) * table[-1].std())
