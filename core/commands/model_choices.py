"""The options that say how to forecast, which `forecast` and `backtest` share."""

from __future__ import annotations

import argparse
from collections.abc import Sequence

from core.errors import InputError
from core.models.catalogue import Model, model_named
from core.models.options import with_settings
from core.project.study import Study


def add_model_choices(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--funnel", action="store_true", help="each target is at most the one before"
    )
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="a setting of the model, such as preset=published",
    )


def with_model_choices(
    study: Study, args: argparse.Namespace, models: Sequence[Model] = ()
) -> Study:
    """A setting goes to each of the models that has it; by default, to the project's model."""
    recipe = study.project.recipe
    if args.funnel and len(recipe.targets) < 2:
        raise InputError("A funnel needs two targets or more: repeat --target, the largest first.")
    recipe = recipe.but(funnel=recipe.funnel or args.funnel)
    offered = [(m, option) for m in models or [model_named(recipe.model)] for option in m.options]
    for setting in args.set:
        name, _, text = setting.partition("=")
        takers = [(m, option) for m, option in offered if option.name == name.strip().casefold()]
        if not takers:
            names = ", ".join(dict.fromkeys(option.name for _, option in offered)) or "none"
            raise InputError(f"There is no setting “{name}”. This --model has: {names}.")
        for model, option in takers:
            recipe = with_settings(recipe, model.name, {option.name: option.parsed(text)})
    return Study(study.project.but(recipe=recipe), study.imported)
