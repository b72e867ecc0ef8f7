"""The settings that models offer, and how the user's changes to them enter a recipe."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

from core.errors import InputError
from core.models.interface import Value
from core.project.recipe import ModelSetting, Recipe
from core.text import Message, say

_SWITCH = {"on": True, "yes": True, "true": True, "off": False, "no": False, "false": False}


@dataclass(frozen=True)
class Option:
    """A setting. Its default's type decides the field that the window shows for it."""

    name: str
    label: Message
    default: Value
    low: float = 0
    high: float = 1000
    choices: tuple[str, ...] = ()
    # Its value in the published preset, where that differs.
    published: Value | None = None
    # The values that a settings search tries unless it is given others.
    grid: tuple[float, ...] = ()
    # Those that its paper tried, where it tried several.
    published_grid: tuple[float, ...] = ()

    def grid_of(self, preset: Value) -> tuple[float, ...]:
        if preset != "published" or not self.grid:
            return self.grid
        return self.published_grid or (self.checked(float(self.of(preset))),)

    def of(self, preset: Value) -> Value:
        return self.default if self.published is None or preset != "published" else self.published

    def checked(self, number: float) -> int | float:
        whole = isinstance(self.default, int)
        if not self.low <= number <= self.high or (whole and number != round(number)):
            raise self._refusal()
        return round(number) if whole else number

    def parsed(self, text: str) -> Value:
        word = text.strip().casefold()
        if isinstance(self.default, bool) and word in _SWITCH:
            return _SWITCH[word]
        if word in self.choices:
            return word
        if isinstance(self.default, bool | str):
            *first, last = self.choices or ("on", "off")
            raise InputError(
                say(
                    "{setting}: choose {first} or {last}.",
                    setting=self.label,
                    first=", ".join(first),
                    last=last,
                )
            )
        try:
            return self.checked(float(word))
        except ValueError:
            raise self._refusal() from None

    def _refusal(self) -> InputError:
        if isinstance(self.default, int):
            return InputError(
                say(
                    "{label}: give a whole number from {low:g} to {high:g}.",
                    label=self.label,
                    low=self.low,
                    high=self.high,
                )
            )
        return InputError(
            say(
                "{label}: give a number from {low:g} to {high:g}.",
                label=self.label,
                low=self.low,
                high=self.high,
            )
        )


PRESET = Option("preset", say("Preset"), "default", choices=("default", "published"))
SEED = Option("seed", say("Seed"), 0, 0, 100_000)


def network_options(
    window: tuple[int, int],
    cells: tuple[int, int],
    batch: int,
    epochs: tuple[int, int],
    rate: float,
    dropout: float = 0.0,
    members: int = 4,
    published_grid: Mapping[str, tuple[float, ...]] | None = None,
) -> tuple[Option, ...]:
    """The settings that the networks share.

    A pair is our default and the published value. A single value but `members` is the latter.
    """
    rates = (0.003, 0.01, 0.03)
    options = (
        PRESET,
        Option("window", say("Window"), window[0], 2, 200, published=window[1], grid=(4, 6, 10)),
        Option("cells", say("Cells"), cells[0], 1, 512, published=cells[1], grid=(8, 16, 32)),
        Option("rate", say("Learning rate"), 0.01, 0.0001, 1, published=rate, grid=rates),
        Option("epochs", say("Most epochs"), epochs[0], 1, 5000, published=epochs[1]),
        Option("batch", say("Batch"), 256, 1, 10_000, published=batch),
        Option("dropout", say("Dropout"), 0.0, 0, 0.9, published=dropout),
        Option("members", say("Most networks averaged"), members, 1, 20, published=1),
        SEED,
    )
    tried = published_grid or {}
    return tuple(
        replace(o, published_grid=tried[o.name]) if o.name in tried else o for o in options
    )


def with_settings(recipe: Recipe, model: str, values: Mapping[str, Value]) -> Recipe:
    kept = [s for s in recipe.settings if s.model != model or s.name not in values]
    new = [ModelSetting(model=model, name=name, value=value) for name, value in values.items()]
    return recipe.but(settings=[*kept, *new])
