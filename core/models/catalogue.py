"""Every forecaster of intake, by name. Importing this loads neither torch nor statsmodels."""

from __future__ import annotations

import importlib
from dataclasses import dataclass

from core.data.periods import Calendar
from core.errors import InputError
from core.models.interface import Forecaster, Value
from core.models.options import PRESET, SEED, Option, network_options
from core.project.recipe import Recipe
from core.text import Message, say

COMBINATION = "combination"
BASELINE_MODEL = "last-value"
PRETRAINED = "pretrained"
REGRESSION = "lagged-regression"


@dataclass(frozen=True)
class Model:
    name: str
    title: Message
    summary: Message
    # "module:function" under `core`.
    code: str = ""
    uses_lags: bool = False
    # Fitted only when picked, or by "Compare all models".
    slow: bool = False
    # Only for periods shorter than a year.
    seasonal: bool = False
    # Only for years.
    yearly: bool = False
    # The comparison of models also tests it with the factors unshifted and with none, to show what
    # the lags are worth.
    shows_lags: bool = False
    options: tuple[Option, ...] = ()
    # Its fit has `predict`, so a backtest need not refit it at each origin.
    trains_once: bool = False

    def suits(self, calendar: Calendar) -> bool:
        """Whether it is offered for a table of intake with these periods."""
        if self.yearly and calendar.step != "year":
            return False
        return not self.seasonal or calendar.season > 1

    def forecaster(self) -> Forecaster:
        module, function = self.code.split(":")
        return getattr(importlib.import_module(f"..{module}", __package__), function)

    def settings(self, recipe: Recipe) -> dict[str, Value]:
        changed = {s.name: s.value for s in recipe.settings if s.model == self.name}
        preset = changed.get(PRESET.name, PRESET.default)
        return {option.name: changed.get(option.name, option.of(preset)) for option in self.options}


_RECURRENT = network_options(
    window=(6, 8),
    cells=(16, 256),
    batch=32,
    epochs=(50, 300),
    rate=0.001,
    published_grid={
        "window": (4, 6, 8, 10, 12),
        "cells": (64, 128, 192, 256),
        "rate": (0.001, 0.003, 0.005, 0.01, 0.03, 0.05),
    },
)

MODELS = (
    Model(
        COMBINATION,
        say("Combination"),
        say(
            "A blend of models, with weights earned in backtests. For years, the pretrained "
            "network leads it."
        ),
    ),
    Model(
        PRETRAINED,
        say("Pretrained network"),
        say("A network that learned from simulated universities how to read a few years."),
        "models.pretrained.forecast:forecast",
        yearly=True,
        shows_lags=True,
    ),
    Model(
        BASELINE_MODEL,
        say("Last value"),
        say("The same as last time: the baseline for all the others."),
        "models.baselines:last_value",
        trains_once=True,
    ),
    Model(
        "last-season",
        say("Same period last season"),
        say("The same as one season ago."),
        "models.baselines:last_season",
        trains_once=True,
        seasonal=True,
    ),
    Model(
        "historical-average",
        say("Historical average"),
        say("The mean of the last periods, or of the same slot in the last seasons."),
        "models.baselines:historical_average",
        trains_once=True,
        options=(Option("periods", say("Periods averaged"), 3, 1, 50),),
    ),
    Model(
        "damped-trend",
        say("Damped trend"),
        say("Each programme's own trend, dying away."),
        "models.statistical:damped_trend",
        slow=True,
    ),
    Model(
        "theta",
        say("Theta"),
        say("Each programme's smoothed level plus half of its trend."),
        "models.statistical:theta",
        slow=True,
    ),
    Model(
        "arima",
        say("ARIMA"),
        say("Each programme's changes, from its earlier ones. The order is chosen by AIC."),
        "models.statistical:arima",
        slow=True,
        options=(Option("order", say("Largest p and q"), 2, 0, 5),),
    ),
    Model(
        "pooled-trend",
        say("Pooled trend"),
        say("Past growth, carried on only as far as it has carried on in all programmes."),
        "models.regression.growth:without_factors",
    ),
    Model(
        "growth-regression",
        say("Growth regression"),
        say("The pooled trend, and the known change of each factor at the lag found for it."),
        "models.regression.growth:with_factors",
        uses_lags=True,
    ),
    Model(
        REGRESSION,
        say("Lagged regression"),
        say("A multiple regression that optimises its own lag vector and drops idle factors."),
        "models.regression.lagged_regression:forecast",
        shows_lags=True,
        uses_lags=True,
    ),
    Model(
        "perceptron",
        say("Perceptron"),
        say("A network with one hidden layer on the delay line's table."),
        "models.perceptron:forecast",
        shows_lags=True,
        uses_lags=True,
        options=(
            Option("hidden", say("Hidden units"), 4, 1, 64, grid=(1, 2, 4, 8, 16)),
            Option("epochs", say("Most epochs"), 100, 1, 5000, grid=(25, 100, 400)),
            Option("reduction", say("Drop idle inputs"), False),
            SEED,
        ),
    ),
    Model(
        "perceptron-search",
        say("Perceptron, searched"),
        say(
            "The best of many perceptrons of different sizes, cut down to the inputs that it needs."
        ),
        "models.perceptron:searched",
        uses_lags=True,
        slow=True,
        options=(
            Option("networks", say("Networks tried"), 36, 1, 500),
            Option("hidden", say("Most hidden units"), 19, 1, 64),
            Option("epochs", say("Most epochs"), 150, 1, 5000),
            Option("reduction", say("Drop idle inputs"), True),
            SEED,
        ),
    ),
    Model(
        "lstm",
        say("LSTM"),
        say("A recurrent network on the target's own past."),
        "models.neural.lstm:forecast",
        trains_once=True,
        slow=True,
        options=_RECURRENT,
    ),
    Model(
        "dual-attention",
        say("Dual-attention LSTM"),
        say("A recurrent network that learns which factors, and which past periods, to attend to."),
        "models.neural.dual_attention:forecast",
        trains_once=True,
        uses_lags=True,
        slow=True,
        options=_RECURRENT,
    ),
    Model(
        "chained-attention",
        say("Chained attention LSTM"),
        say("One network for all the targets, in which each forecast feeds the next."),
        "models.neural.chained_attention:forecast",
        trains_once=True,
        slow=True,
        options=(
            *network_options(
                window=(6, 10),
                cells=(32, 300),
                batch=500,
                epochs=(50, 100),
                rate=0.0006,
                dropout=0.01,
                published_grid={"window": (3, 5, 10, 20)},
            ),
            Option("attention", say("Attend to past periods"), True),
            Option("chain", say("Feed each forecast to the next"), True),
        ),
    ),
)


def model_named(name: str) -> Model:
    for model in MODELS:
        if model.name == name:
            return model
    raise InputError(
        say(
            "There is no model {name!q}. There are: {names}.",
            name=name,
            names=", ".join(m.name for m in MODELS),
        )
    )
