"""The chained network's paper's comparison on Beijing's next hour, and a funnel of US colleges.

python -m tests.benchmarks.chained_attention DATA_FOLDER weather|funnel [--only ROW] [--set N=V]
"""

import argparse
import time
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from torch import nn

from core import pipeline
from core.commands.model_choices import add_settings
from core.importing.opening import open_study
from core.importing.options import Roles
from core.models.catalogue import BASELINE_MODEL, Model, model_named
from core.models.neural.fitting import Architecture, fit
from core.models.neural.layers import Network, Output
from core.models.options import with_settings
from core.operations.choices import with_model_settings
from core.project.study import Study

CHAINED = model_named("chained-attention")


class WindowPerceptron(Network):
    """The paper's baseline reads the same window, which the catalogue's perceptron does not."""

    def __init__(self, shape):
        super().__init__(shape)
        inputs = shape.window * (shape.own + shape.factors)
        self.heads = nn.ModuleList(
            nn.Sequential(nn.Linear(inputs, shape.cells), nn.ReLU(), self.last_layer(shape.cells))
            for _ in range(shape.stages)
        )

    def forward(self, windows):
        inputs = torch.cat([windows.own, windows.factors], 2).flatten(1)
        return Output(
            torch.stack([head(inputs) for head in self.heads], 1) + self.straight(windows)
        )


class PerceptronInItsPlace(Model):
    def forecaster(self):
        architecture = Architecture(WindowPerceptron, cost=2, all_stages=True)
        return lambda job: fit(job, architecture)


VARIANTS = (
    ("last value", model_named(BASELINE_MODEL), {}),
    ("perceptron", PerceptronInItsPlace(**vars(CHAINED)), {}),
    ("one LSTM for each target", CHAINED, {"attention": False, "chain": False}),
    ("chain without attention", CHAINED, {"attention": False}),
    ("attention without the chain", CHAINED, {"chain": False}),
    ("chained attention", CHAINED, {}),
)


def opened(path, roles, args, **choices):
    study = open_study(path, roles).study
    project = study.project.but(recipe=study.project.recipe.but(**choices))
    return with_model_settings(Study(project, study.imported), dict(args.set), [CHAINED])


def weather(args):
    path = args.data / "hourly" / "beijing.csv.gz"
    study = opened(path, Roles(targets=("TEMP", "Ir")), args, horizon=1)
    first = study.panel.calendar.parse("2013-10-01")
    print("| model | TEMP MAE | TEMP RMSE | Ir MAE | Ir RMSE | CPU seconds |")
    for name, model, switches in VARIANTS:
        if args.only not in (None, name):
            continue
        start, recipe = (
            time.process_time(),
            with_settings(study.project.recipe, model.name, switches),
        )
        own = replace(study, project=study.project.but(recipe=recipe))
        scores = [b.score(b.runs[0]) for b in pipeline.backtest(own, [model], first)]
        errors = [f"{error:.3f}" for score in scores for error in (score.mae, score.rmse)]
        print("", name, *errors, f"{time.process_time() - start:.0f} |", sep=" | ", flush=True)


def funnel(args):
    path, stages = args.data / "intake" / "us_colleges.csv", ("applicants", "admits", "y")
    study = opened(path, Roles(("unit",), "year", stages), args, funnel=True, model=CHAINED.name)
    start = time.process_time()
    forecasts = pipeline.forecast(study)
    print(f"forecast: {time.process_time() - start:.0f} CPU seconds")
    start = time.process_time()
    backtests = pipeline.backtest(study, [CHAINED])
    print(f"backtest: {time.process_time() - start:.0f} CPU seconds")
    for what, figures in (
        ("forecasts and range ends", [np.stack(f.band.figures) for f in forecasts]),
        ("past forecasts", [b.runs[0].forecasts for b in backtests]),
    ):
        wrong = sum(np.sum(after > before) for before, after in pairwise(figures))
        print(f"{what} above the stage before: {wrong}")
    for stage, backtest in zip(stages, backtests, strict=True):
        print(f"{stage}: {backtest.score(backtest.runs[0]).relative:.3f} of the last value's error")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("task", choices=("weather", "funnel"))
    parser.add_argument("--only", choices=[name for name, *_ in VARIANTS], help="one weather row")
    add_settings(parser)
    args = parser.parse_args()
    (weather if args.task == "weather" else funnel)(args)


if __name__ == "__main__":
    main()
