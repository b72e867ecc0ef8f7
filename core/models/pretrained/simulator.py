"""Simulated universities: all that the network ever learns from, and so its prior.

Each range below says what we believe that yearly intake can look like. Arrays run years by streams
by factors by tables, with leading axes left out where a value does not vary along them.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from core.models.pretrained.chance import Array, Sampler, remembered
from core.models.pretrained.simulated_factors import Factors, draw_factors, recorded
from core.models.pretrained.tables import HORIZON, LAGS, NetworkTables


@dataclass(frozen=True, eq=False)
class Truth:
    # B, U, H: the logarithms that followed.
    levels: Tensor
    # B, F, L: how each factor's effect is shared among the lags. All zero if it is idle.
    lags: Tensor
    # B, F.
    slopes: Tensor


def simulate(
    random: np.random.Generator, tables: int, streams: int, factors: int, past: int
) -> tuple[NetworkTables, Truth]:
    """Simulated tables, and what truly follows them.

    `past` is the number of steps up to the origin: one less than the years of history.
    """
    chance, years = Sampler(random, tables), past + 1 + HORIZON
    size = np.where(chance.of(0.45), chance.scale(25, 1500), chance.scale(30, 3e5))
    if streams == 1:
        size = np.where(chance.of(0.5), chance.scale(3e3, 5e6), size)
    # From 0 for a programme of a hundred to 1 for a country.
    large = (np.log(size / 100) / np.log(3000)).clip(0, 1)
    relative = chance.normal(streams) * chance.between(0.4, 1.3)
    own_noise = 0.13 * 0.12**large * chance.scale(0.4, 2)
    own_noise *= np.where(chance.of(0.1), chance.scale(0.2, 4), 1)
    common_noise = 0.04 * 0.6**large * chance.scale(0.3, 2.2)
    spread = (
        chance.normal(streams) * chance.between(0.15, 0.55) - chance.between(0, 0.35) * relative
    )
    noise = own_noise * np.exp(spread)

    drawn = draw_factors(chance, years, streams, factors, large, np.hypot(common_noise, own_noise))
    demand = drawn.calm * (
        _own_steps(chance, years, noise, large)
        + _common_steps(chance, years, streams, common_noise)
    )
    age = np.arange(years)[:, None, None] - _openings(chance, streams, past)
    # A young programme grows fast at first.
    youth = (age > 0) * np.exp(-(age - 1).clip(0).astype("f") / chance.between(0.6, 2.5))
    youth *= 0.2 + 0.35 * chance.shocks(streams)
    levels = (demand + youth + drawn.effect).cumsum(axis=0)
    levels += np.log(size) + relative - levels[past]
    levels += (
        chance.of(0.012, years, streams) * 3.5 * chance.normal(years, streams) * noise * drawn.calm
    )
    logs = np.log1p(_counted(chance, levels, large))

    missing = chance.of(np.where(chance.of(0.15), 0.06, 0.004), years, streams)
    missing |= chance.of(0.005, years, 1)
    seen = np.where((age < 0) | (missing & (age != 0)), np.nan, logs)[: past + 1]
    # Every stream has a figure by the origin.
    seen[-1] = np.where(np.isnan(seen).all(axis=0), logs[past], seen[-1])
    last = past - np.isfinite(seen[::-1]).argmax(axis=0)
    steps, known = recorded(chance, drawn, demand, youth, age)
    return (
        NetworkTables(
            levels=_tensor(seen),
            sizes=_tensor(np.take_along_axis(seen, last[None], axis=0)[0]),
            steps=_tensor(steps),
            known=_tensor(known),
            allowed=_tensor(drawn.allowed),
            births=_tensor(drawn.births),
            logged=_tensor(drawn.logged),
            signed=_tensor(drawn.signed),
            switch=_tensor(drawn.switch),
        ),
        Truth(_tensor(logs[past + 1 :]), _tensor(_shares(drawn)), _tensor(drawn.slope)),
    )


def _own_steps(chance: Sampler, years: int, noise: Array, large: Array) -> Array:
    streams = len(noise)
    lasting = chance.share(0.8, 5 - 3 * large)
    passing = chance.share(1.2, 2 + 2 * large) * (1 - lasting)
    steps = chance.walk(years, (streams,), lasting, passing, chance.between(0.5, 0.99))
    restless = remembered(chance.normal(years, streams), np.float32(0.8))
    steps *= np.exp(chance.between(0, 0.4) * restless)
    steps += chance.of(0.015, years, streams) * 3.5 * chance.normal(years, streams)
    # A programme is split, merged or counted in another way.
    reform = chance.of(0.006 * (1 - large), years, streams) * (
        0.6 * chance.normal(years, streams) - 0.15
    )
    return steps * noise + reform


def _common_steps(chance: Sampler, years: int, streams: int, noise: Array) -> Array:
    lasting = chance.share(1.1, 1.5)
    passing = chance.share(1, 3) * (1 - lasting)
    steps = chance.walk(years, (1,), lasting, passing, chance.between(0.55, 0.97))
    steps *= np.exp(chance.between(0, 0.4) * remembered(chance.normal(years, 1), np.float32(0.85)))
    # Whole systems grow or shrink for decades, and more often grow.
    steps = noise * (steps + chance.of(0.5) * (0.35 + 0.6 * chance.shocks()))
    # An expansion that fades.
    boom = chance.of(0.004, years, 1) * chance.scale(0.04, 0.3)
    steps += remembered(boom, chance.between(0.6, 0.9), steady=False)
    steps = steps * (1 + chance.between(0, 0.6) * chance.normal(streams))
    # A pandemic or a reform, which strikes streams unevenly and of which a part is undone.
    shock = chance.of(0.05, years, 1) * chance.normal(years, 1) * (1.5 * noise + 0.02)
    undone = chance.of(0.5) * chance.between(0.4, 1)
    memory = chance.between(0, 0.6)
    shock[1:] -= undone * (1 - memory) * remembered(shock, memory, steady=False)[:-1]
    return steps + shock * (1 + chance.between(0.2, 1.2) * chance.normal(streams))


def _openings(chance: Sampler, streams: int, past: int) -> Array:
    """The year in which each stream opened. The first is always older than the table."""
    late = chance.of(chance.between(0, 0.35) * min(past / 12, 1), streams)
    late[0] = False
    return np.where(late, chance.whole(0, past + 1, streams), -99)


def _counted(chance: Sampler, levels: Array, large: Array) -> Array:
    years, streams, _ = levels.shape
    mean = np.exp(levels.clip(-2, 18))
    counts = mean + np.sqrt(mean) * chance.between(0.2, 1.1) * chance.normal(years, streams)
    # A capped programme fills a number of places that is seldom changed.
    capping = np.where(chance.of(0.3) & (large < 0.5), chance.between(0, 0.9) ** 2, 0)
    revised = chance.of(chance.between(0.1, 0.4), years, streams) * np.arange(years)[:, None, None]
    places = np.take_along_axis(counts, np.maximum.accumulate(revised, axis=0), axis=0)
    filled = places * np.exp(chance.scale(0.004, 0.06) * chance.shocks(years, streams))
    return np.where(chance.of(capping, streams), filled, counts).clip(0).round()


def _shares(drawn: Factors) -> Array:
    lags = np.arange(LAGS)[:, None, None]
    shares = (lags == drawn.lag) * (1 - drawn.blur) + (lags == drawn.beside) * drawn.blur
    return (shares * (drawn.slope != 0)).astype("f")


def _tensor(values: Array) -> Tensor:
    """With the axes reversed, into the network's order."""
    values = values if values.dtype == bool else values.astype("f", copy=False)
    return torch.from_numpy(np.ascontiguousarray(values.T))
