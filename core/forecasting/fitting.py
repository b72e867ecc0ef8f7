"""The lag search and the models, run on what was known at one origin. Every fit is made here."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.data.arrays import Bools, Floats
from core.data.panel import Variable
from core.data.snapshot import Snapshot
from core.factors.encoding import Encoded, encode_factors
from core.forecasting.places import Filling
from core.forecasting.tiny_cells import TinyCells
from core.lags.outcomes import with_entered
from core.lags.result import Lags
from core.models.catalogue import Model
from core.models.history import History, history_of
from core.models.interface import Fit, Job, LaterData, Unfit, Value
from core.models.training_table import training_table
from core.progress import SILENT, Progress
from core.project.recipe import Recipe
from core.text import Message, say


@dataclass(frozen=True, eq=False)
class OriginFits:
    snapshot: Snapshot
    history: History
    lags: Lags
    factors: tuple[Encoded, ...]
    # By model.
    fits: Mapping[str, Fit]
    # Why each of the other models gave nothing.
    refusals: Mapping[str, Message]
    # Where there are many tiny streams: they, and the combination's members fitted to their sum.
    tiny: tuple[TinyCells, OriginFits] | None = None
    # How the combination's streams fill their places, once it is among the fits.
    filling: Filling | None = None

    @property
    def used_lags(self) -> Lags:
        return with_entered(self.lags, self.factors)

    @property
    def full(self) -> Bools:
        """The streams that follow their places more than their demand."""
        streams = len(self.snapshot.streams)
        return self.filling.full > 0.5 if self.filling else np.zeros(streams, dtype=bool)

    def outcomes(self, later: Snapshot) -> Floats:
        """What followed, streams by horizon, as far as a later snapshot knows it."""
        return later.outcomes([self.snapshot.origin])[0, later.rows_of(self.snapshot)]

    def predict(self, model: str, later: Snapshot, origins: Sequence[int]) -> Floats:
        """From later origins with no refit: origins by this snapshot's streams by horizon."""
        then, predict = self.snapshot, self.fits[model].predict
        assert predict, f"The catalogue says that {model} trains once, but it cannot predict."
        rows = later.rows_of(then)

        def aligned(variable: Variable) -> Variable:
            values = variable.values if variable.shared else variable.values[rows]
            return replace(variable, values=values[:, then.start - later.start :])

        continued = {variable.name: aligned(variable) for variable in later.factors}
        return predict(
            LaterData(
                stages=tuple(map(aligned, later.stages)),
                factors=tuple(
                    encoded.extended(continued[encoded.name]) for encoded in self.factors
                ),
                origins=np.array(origins) - then.start,
            )
        )


def sums_of(by_origin: Sequence[OriginFits]) -> list[OriginFits]:
    """The fits to the tiny streams' sum, at the origins that have any."""
    return [fitted.tiny[1] for fitted in by_origin if fitted.tiny]


def fit_models(
    snapshot: Snapshot, recipe: Recipe, models: Sequence[Model], progress: Progress
) -> OriginFits:
    prepared = prepare(snapshot, recipe, models, progress.part(0, 0.5))
    return refit_models(prepared, recipe, models, progress.part(0.5, 1))


def prepare(
    snapshot: Snapshot, recipe: Recipe, models: Sequence[Model], progress: Progress
) -> OriginFits:
    """What the models share, with none of them fitted yet."""
    # In the order of their names, so that the order of columns has no say.
    factors = tuple(sorted(encode_factors(snapshot, recipe), key=lambda factor: factor.name))
    fitted = OriginFits(
        snapshot, history_of(snapshot), Lags(recipe.lag_method, ()), factors, {}, {}
    )
    return with_lags(fitted, recipe, progress) if any(m.uses_lags for m in models) else fitted


def with_lags(fitted: OriginFits, recipe: Recipe, progress: Progress = SILENT) -> OriginFits:
    """With the lag search's answers, unless it has them already."""
    if fitted.lags.factors or not fitted.snapshot.factors:
        return fitted
    # Imported here so that the window can import this module without torch.
    from core.lags.search import find_lags

    return replace(fitted, lags=find_lags(fitted.snapshot, recipe, progress))


def refit_models(
    fitted: OriginFits,
    recipe: Recipe,
    models: Sequence[Model],
    progress: Progress,
    settings: Mapping[str, Value] | None = None,
) -> OriginFits:
    """With the lags that were found already. `settings` take the place of the recipe's."""
    snapshot, fits, refusals = fitted.snapshot, {}, {}
    for model, part in progress.each(models):
        lags = fitted.used_lags if model.uses_lags else Lags(recipe.lag_method, ())
        own = settings or model.settings(recipe)
        try:
            job = Job(snapshot, fitted.history, fitted.factors, lags, recipe.max_lag, own, part)
            fit = model.forecaster()(job)
            if not np.isfinite(fit.values[snapshot.on_offer]).all():
                raise Unfit(say("Its fit gave no figure for some programmes."))
            fits[model.name] = fit
        except Unfit as unfit:
            refusals[model.name] = unfit.reason
        except np.linalg.LinAlgError:
            refusals[model.name] = say("Its equations have no solution on this data.")
    return replace(fitted, fits=fits, refusals=refusals)


def unshifted(fitted: OriginFits) -> OriginFits:
    """With the factors of the delay line's table and no others, all held to act at once.

    Their values after the origin are projected, as any forecast must project them.
    """
    table = training_table(fitted.history, fitted.factors, fitted.used_lags)
    names = {group.delayed.name for group in table.groups if group.delayed}
    factors = tuple(
        replace(one, factor=one.factor.but(pinned_lag=0, window=1))
        for one in fitted.factors
        if one.name in names
    )
    zero = tuple(replace(f, lag=0, rivals=(0,)) for f in fitted.lags.factors if f.factor in names)
    return replace(fitted, lags=replace(fitted.lags, factors=zero), factors=factors)


def without_factors(fitted: OriginFits) -> OriginFits:
    return replace(fitted, lags=replace(fitted.lags, factors=()), factors=())
