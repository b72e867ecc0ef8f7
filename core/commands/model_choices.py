"""The options that say how to forecast, which `forecast`, `backtest` and `tune` share."""

from __future__ import annotations

import argparse
from collections.abc import Sequence

from core.data.periods import Calendar
from core.errors import InputError
from core.models.catalogue import Model, model_named
from core.models.options import Option, with_settings
from core.project.study import Study


def add_model_choices(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--funnel", action="store_true", help="each target is at most the one before"
    )
    add_settings(parser)


def add_settings(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="a setting of the model, such as preset=published",
    )


def add_first_period(parser: argparse.ArgumentParser, meaning: str) -> None:
    parser.add_argument("--from", dest="first", metavar="PERIOD", help=meaning)


def with_model_choices(
    study: Study, args: argparse.Namespace, models: Sequence[Model] = ()
) -> Study:
    """By default the settings are those of the project's model."""
    recipe = study.project.recipe
    if args.funnel and len(recipe.targets) < 2:
        raise InputError("A funnel needs two targets or more: repeat --target, the largest first.")
    recipe = recipe.but(funnel=recipe.funnel or args.funnel)
    study = Study(study.project.but(recipe=recipe), study.imported)
    return with_settings_given(study, args, models or [model_named(recipe.model)])


def with_settings_given(study: Study, args: argparse.Namespace, models: Sequence[Model]) -> Study:
    """A setting goes to each of the models that has it."""
    recipe = study.project.recipe
    offered = [(model, option) for model in models for option in model.options]
    for setting in args.set:
        typed, _, text = setting.partition("=")
        name = option_named(typed, [option for _, option in offered]).name
        for model, option in offered:
            if option.name == name:
                recipe = with_settings(recipe, model.name, {name: option.parsed(text)})
    return Study(study.project.but(recipe=recipe), study.imported)


def option_named(name: str, options: Sequence[Option]) -> Option:
    named = {option.name: option for option in options}
    if (key := name.strip().casefold()) not in named:
        names = ", ".join(named) or "none"
        raise InputError(f"There is no setting “{name}”. This --model has: {names}.")
    return named[key]


def first_period(args: argparse.Namespace, calendar: Calendar) -> int | None:
    try:
        return None if args.first is None else calendar.parse(args.first.strip())
    except ValueError:
        example = "2020" if calendar.numbered else "2020-10-01"
        raise InputError(
            f"--from: “{args.first}” is not a period. Write it like {example}."
        ) from None
