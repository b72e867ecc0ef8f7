"""Every forecaster, by name. Importing this loads neither torch nor statsmodels."""

from __future__ import annotations

import importlib
from dataclasses import dataclass

from core.data.periods import Calendar
from core.errors import InputError
from core.models.interface import Forecaster
from core.project.recipe import Recipe

COMBINATION = "combination"
YARDSTICK = "last-value"


@dataclass(frozen=True)
class Option:
    """A setting. Its default's type decides the field that the window shows for it."""

    name: str
    label: str
    default: bool | int | float | str
    low: float = 0
    high: float = 1000
    choices: tuple[str, ...] = ()


@dataclass(frozen=True)
class Model:
    name: str
    title: str
    summary: str
    # "module:function" under core.models.
    code: str = ""
    uses_lags: bool = False
    # Fitted only when picked, or by "Compare all models".
    slow: bool = False
    # Only for periods shorter than a year.
    seasonal: bool = False
    # Its weight in the combination before backtests say anything; 0 for those that are no member.
    cautious_weight: float = 0.0
    options: tuple[Option, ...] = ()

    def suits(self, calendar: Calendar) -> bool:
        return not self.seasonal or calendar.season > 1

    def forecaster(self) -> Forecaster:
        module, function = self.code.split(":")
        return getattr(importlib.import_module(f"core.models.{module}"), function)

    def settings(self, recipe: Recipe) -> dict[str, bool | int | float | str]:
        changed = {s.name: s.value for s in recipe.settings if s.model == self.name}
        return {option.name: changed.get(option.name, option.default) for option in self.options}


MODELS = (
    Model(
        COMBINATION,
        "Combination",
        "A blend of the quick models, with weights earned in backtests.",
    ),
    Model(
        YARDSTICK,
        "Last value",
        "The same as last time: the yardstick for all the others.",
        "yardsticks:last_value",
        cautious_weight=0.1,
    ),
    Model(
        "last-season",
        "Same period last season",
        "The same as one season ago.",
        "yardsticks:last_season",
        seasonal=True,
        cautious_weight=0.05,
    ),
    Model(
        "historical-average",
        "Historical average",
        "The mean of the last periods, or of the same slot in the last seasons.",
        "yardsticks:historical_average",
        cautious_weight=0.05,
        options=(Option("periods", "Periods averaged", 3, 1, 50),),
    ),
    Model(
        "damped-trend",
        "Damped trend",
        "Each programme's own trend, dying away.",
        "statistical:damped_trend",
        slow=True,
    ),
    Model(
        "theta",
        "Theta",
        "Each programme's smoothed level plus half of its trend.",
        "statistical:theta",
        slow=True,
    ),
    Model(
        "arima",
        "ARIMA",
        "Each programme's changes, from its earlier ones. The order is chosen by AIC.",
        "statistical:arima",
        slow=True,
        options=(Option("order", "Largest p and q", 2, 0, 5),),
    ),
    Model(
        "pooled-trend",
        "Pooled trend",
        "Past growth, carried on only as far as it has carried on in all programmes.",
        "growth:without_factors",
        cautious_weight=0.2,
    ),
    Model(
        "growth-regression",
        "Growth regression",
        "The pooled trend, and the known change of each factor at the lag found for it.",
        "growth:with_factors",
        uses_lags=True,
        cautious_weight=0.4,
    ),
    Model(
        "lagged-regression",
        "Lagged regression",
        "A multiple regression that optimises its own lag vector and drops idle factors.",
        "lagged_regression:forecast",
        uses_lags=True,
        cautious_weight=0.15,
    ),
    Model(
        "share-of-driver",
        "Share of a driver",
        "Intake as a steady share of one delayed factor, such as school leavers.",
        "share:forecast",
        uses_lags=True,
        cautious_weight=0.15,
    ),
    Model(
        "perceptron",
        "Perceptron",
        "A network with one hidden layer on the delay line's table.",
        "perceptron:forecast",
        uses_lags=True,
        options=(
            Option("hidden", "Hidden units", 4, 1, 64),
            Option("epochs", "Most epochs", 100, 1, 5000),
            Option("reduction", "Drop idle inputs", False),
        ),
        cautious_weight=0.1,
    ),
    Model(
        "perceptron-search",
        "Perceptron, searched",
        "The best of many perceptrons of different sizes, cut down to the inputs that it needs.",
        "perceptron:searched",
        uses_lags=True,
        slow=True,
        options=(
            Option("hidden", "Most hidden units", 19, 1, 64),
            Option("epochs", "Most epochs", 150, 1, 5000),
            Option("reduction", "Drop idle inputs", True),
        ),
    ),
)


def model_named(name: str) -> Model:
    for model in MODELS:
        if model.name == name:
            return model
    raise InputError(f"There is no model “{name}”. There are: {', '.join(m.name for m in MODELS)}.")
