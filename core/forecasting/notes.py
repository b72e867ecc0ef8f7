"""What the reader of a forecast should know about the data behind it."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from core.data.arrays import Bools
from core.data.panel import Panel
from core.factors.gaps import inside
from core.forecasting.fitting import OriginFits
from core.forecasting.forecast import Note
from core.lags.delay_line import Provenance
from core.project.recipe import Recipe
from core.text import joined, say

# Too few figures for a trend to be told from noise.
_SHORT_HISTORY = 3


def hard_cases(
    panel: Panel, recipe: Recipe, fitted: OriginFits, forecast: Bools
) -> tuple[Note, ...]:
    """Notes on the streams whose data are thin or odd.

    `forecast` marks the snapshot's streams that got one.
    """
    snapshot = fitted.snapshot
    calendar, target = snapshot.calendar, snapshot.target
    period, periods = calendar.words.one, calendar.words.many
    reported = np.isfinite(target)
    expected = ~np.isin(snapshot.start + np.arange(snapshot.now + 1), recipe.excluded)
    gaps = inside(reported) & ~reported
    gaps[:, -1] = ~reported[:, -1]
    figures, full = reported.sum(axis=1), fitted.full
    of_forecast = {
        say(
            "At most {span} of history: the forecast has little to go on, and "
            "its range is a cautious one.",
            span=calendar.span(_SHORT_HISTORY),
        ): figures <= _SHORT_HISTORY,
        say(
            "The figure has been the same in every {period}. If it is a quota, the "
            "forecast repeats the quota and says nothing of demand.",
            period=period,
        ): ~full
        & (figures > _SHORT_HISTORY)
        & (np.nanmax(target, axis=1) == np.nanmin(target, axis=1)),
        say(
            "Some {periods} have no figure. They were bridged, and no model was scored on them.",
            periods=periods,
        ): (gaps & expected).any(axis=1),
        say(
            "One {period} lies far from the others and counts for little. Check it for "
            "a typing mistake.",
            period=period,
        ): ~full & fitted.history.wild.any(axis=1),
        say(
            "The intake has kept to the places, so the forecast follows them. Past the last that "
            "are given, they stay as they are, and the range allows for a change.",
        ): full,
    }
    cases = {text: streams & forecast for text, streams in of_forecast.items()} | {
        say("No longer on offer, so not forecast."): ~forecast
    }
    names = np.array(snapshot.streams)
    notes = [
        Note(text, tuple(str(name) for name in names[streams] if name))
        for text, streams in cases.items()
        if streams.any()
    ]
    return (
        *_bounded(recipe, fitted, forecast),
        *notes,
        *_chosen_by_user(panel, recipe, fitted),
        *_projected(recipe, fitted),
    )


def _chosen_by_user(panel: Panel, recipe: Recipe, fitted: OriginFits) -> list[Note]:
    known = set(fitted.snapshot.streams)
    notes = [
        Note(
            say("New: forecast from {names}, with a wide range.", names=joined(new.similar, ", ")),
            (new.name,),
        )
        for new in recipe.new_programmes
        if new.name not in known
    ]
    known |= {new.name for new in recipe.new_programmes}
    # A row of noughts is a way of study that is not on offer.
    known |= set(np.array(panel.streams)[~panel.listed.any(axis=1)].tolist())
    if blank := tuple(stream for stream in panel.streams if stream not in known):
        notes.append(Note(say("No figures yet. To forecast it, add it as a new programme."), blank))
    if recipe.excluded:
        periods = ", ".join(map(panel.calendar.label, sorted(recipe.excluded)))
        notes.append(
            Note(
                say("Left out of learning and scoring at your request: {periods}.", periods=periods)
            )
        )
    return notes


def _bounded(recipe: Recipe, fitted: OriginFits, forecast: Bools) -> Iterator[Note]:
    effects, names = fitted.fits[recipe.model].effects, np.array(fitted.snapshot.streams)
    for factor in fitted.factors:
        own = [e.provenance[:, : recipe.horizon] for e in effects if e.factor == factor.name]
        cut = [provenance == Provenance.BOUNDED for provenance in own]
        if cut and (streams := np.any(cut, axis=(0, 2)) & forecast).any():
            text = say(
                "A value of {factor!q} lies far outside its history. It counts only as far as "
                "experience reaches, and the range is wider. Check it for a typing mistake.",
                factor=factor.name,
            )
            yield Note(text, () if factor.shared else tuple(filter(None, names[streams].tolist())))


def _projected(recipe: Recipe, fitted: OriginFits) -> list[Note]:
    """Only a factor that is shown to act is named."""
    effects = fitted.fits[recipe.model].telling_effects
    projected = {
        e.factor for e in effects if Provenance.PROJECTED in e.provenance[:, : recipe.horizon]
    }
    if names := [found.factor for found in fitted.lags.acting if found.factor in projected]:
        text = say(
            "Unknown future values of {names} were projected from the past, and the "
            "ranges allow for that. Enter any that are already decided.",
            names=joined(names, ", "),
        )
    else:
        text = say(
            "Unknown future values of factors were projected from the past, and the "
            "ranges allow for that. Enter any that are already decided."
        )
    return [Note(text)] if projected else []
