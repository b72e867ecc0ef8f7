"""The options that say how to forecast, checked and entered in a study's recipe."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pydantic import ValidationError

from core.data.periods import Calendar
from core.errors import InputError
from core.models.catalogue import MODELS, Model, model_named
from core.models.options import Option, with_settings
from core.project.study import Study
from core.text import say

MODEL_NAMES = tuple(model.name for model in MODELS)


def not_one_of(option: str, given: str, choices: Iterable[str]) -> InputError:
    return InputError(
        say(
            "{option}: {given!q} is not one of {choices}.",
            option=option,
            given=given,
            choices=", ".join(choices),
        )
    )


def intake_model(name: str) -> Model:
    if name not in MODEL_NAMES:
        raise not_one_of("model", name, MODEL_NAMES)
    return model_named(name)


def with_recipe(study: Study, **choices: Any) -> Study:
    """Choices that are None change nothing, so a project keeps its own."""
    try:
        recipe = study.project.recipe.but(**{k: v for k, v in choices.items() if v is not None})
    except ValidationError as error:
        fault = error.errors()[0]
        problem = say("{option}: {cause}.", option=str(fault["loc"][0]), cause=fault["msg"])
        raise InputError(problem) from None
    return Study(study.project.but(recipe=recipe), study.imported)


def with_funnel(study: Study, funnel: bool) -> Study:
    if funnel and len(study.project.recipe.targets) < 2:
        raise InputError(
            say("A funnel needs two targets or more: repeat --target, the largest first.")
        )
    return with_recipe(study, funnel=funnel or None)


def with_model_settings(study: Study, given: Mapping[str, Any], models: Sequence[Model]) -> Study:
    """The study with the settings that were given.

    A setting goes to each of the models that has it.
    """
    recipe = study.project.recipe
    offered = [(model, option) for model in models for option in model.options]
    for typed, value in given.items():
        name = option_named(typed, [option for _, option in offered]).name
        for model, option in offered:
            if option.name == name:
                recipe = with_settings(recipe, model.name, {name: option.parsed(str(value))})
    return with_recipe(study, settings=recipe.settings)


def option_named(name: str, options: Sequence[Option]) -> Option:
    named = {option.name: option for option in options}
    if (key := name.strip().casefold()) not in named:
        names = ", ".join(named) or say("none")
        raise InputError(
            say("There is no setting {name!q}. This --model has: {names}.", name=name, names=names)
        )
    return named[key]


def first_period(given: object, calendar: Calendar) -> int | None:
    try:
        return None if given is None else calendar.parse(str(given).strip())
    except ValueError:
        example = "2020" if calendar.numbered else "2020-10-01"
        raise InputError(
            say(
                "--from: {given!q} is not a period. Write it like {example}.",
                given=str(given),
                example=example,
            )
        ) from None
