"""Each command's work, from a study to the table that it gives."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from core import pipeline
from core.errors import InputError
from core.evaluation.backtest import Backtest
from core.evaluation.rolling import MOST_REFITS
from core.exporting import tables
from core.exporting.csv_file import Value
from core.exporting.plan_files import PLAN_COLUMNS, plan_rows
from core.factors.snapshots import take_snapshot
from core.forecasting.forecast import Forecast
from core.forecasting.origins import too_short_to_test
from core.lags.result import Lags
from core.models.catalogue import model_named
from core.operations.choices import (
    first_period,
    intake_model,
    with_funnel,
    with_model_settings,
    with_recipe,
)
from core.operations.places import with_places_shared
from core.planning.notes import notes_on
from core.planning.plan import make_plan
from core.planning.tie_out import tie_out_told
from core.planning.watch import watch_list
from core.planning.wording import against_baseline, assumptions, headline
from core.progress import Progress
from core.project.kinds import NO_INTAKE
from core.project.spreads import column_name
from core.project.study import Study
from core.results import Results
from core.text import Text, say


@dataclass(frozen=True, eq=False)
class LongTable:
    columns: Sequence[str]
    # They may be made as they are read, and so can be read only once.
    rows: Iterable[Sequence[Value]]
    # What the reader of the table should know.
    notes: tuple[Text, ...] = ()


def read(study: Study) -> LongTable:
    """Every column as the file has it, whatever its status and also where it is part of a count."""
    whole = Study(study.project.but(split=None, spread=None), study.imported)
    recipe, split = study.project.recipe, study.project.split
    kinds: dict[str, str] = {factor.name: factor.holds for factor in recipe.factors}
    for count in split.counts if split else ():
        kinds |= dict.fromkeys((*count.columns, *count.copies), kinds.get(count.name, "students"))
    for name in recipe.targets[-1:]:
        kinds |= dict.fromkeys((name, *study.columns_of(name)), "target")
    by, figures = study.project.spread, whole.figures
    label = next((one for one in figures.labels if by and one.key == by.label), None)
    # Where a breakdown holds the study years, its rows differ in kind.
    of_rows = (
        {
            (stream, column): kinds.get(column_name(label, member), "students")
            for stream, member in zip(figures.streams, label.members, strict=True)
            for column in study.columns_of(by.count)
        }
        if by and label
        else {}
    )
    rows = (
        (*row, of_rows.get((str(row[0]), str(row[2]))) or kinds.get(str(row[2]), "factor"))
        for row in tables.value_rows(figures)
    )
    return LongTable((*tables.VALUE_COLUMNS, "kind"), rows)


def lags(
    study: Study, max_lag: int | None, method: str | None, progress: Progress
) -> tuple[LongTable, Lags]:
    recipe = with_recipe(study, max_lag=max_lag, lag_method=method).project.recipe
    # Imported here so that the other commands, and a fault in the input, need not wait for torch.
    from core.lags.search import find_lags

    found = find_lags(take_snapshot(study.panel, recipe), recipe, progress)
    return LongTable(tables.LAG_COLUMNS, tables.lag_rows(found)), found


def forecast(
    study: Study,
    horizon: int | None,
    model: str | None,
    settings: Mapping[str, Any],
    funnel: bool,
    progress: Progress,
) -> LongTable:
    chosen = model_named(study.project.recipe.model) if model is None else intake_model(model)
    study = with_funnel(with_recipe(study, horizon=horizon, model=chosen.name), funnel)
    forecasts = pipeline.forecast(with_model_settings(study, settings, [chosen]), progress)
    rows = (row for one in forecasts for row in tables.forecast_rows(one, _at_zero(study, one)))
    notes = (
        *(one.note for one in study.interpretation.questions),
        *(note.message for note in forecasts[-1].notes),
    )
    return LongTable(tables.FORECAST_COLUMNS, rows, notes)


def _at_zero(study: Study, forecast: Forecast) -> list[str]:
    """A closed programme that the table still lists, with a zero, is still listed with zeros."""
    figures, forecast_streams = study.figures, set(forecast.streams)
    latest = figures.per_stream(forecast.target)[:, forecast.origin - figures.start]
    pairs = zip(figures.streams, latest, strict=True)
    return [stream for stream, figure in pairs if figure == 0 and stream not in forecast_streams]


def backtest(
    study: Study,
    horizon: int | None,
    model_names: Sequence[str],
    first: object,
    settings: Mapping[str, Any],
    funnel: bool,
    progress: Progress,
) -> tuple[LongTable, dict[str, Backtest]]:
    """The table of past forecasts, and the backtests.

    The backtests are by target. With no model named, the quick ones are tested.
    """
    calendar, notes = study.panel.calendar, []
    models = list(map(intake_model, dict.fromkeys(model_names))) or pipeline.quick_models(study)
    study = with_funnel(with_recipe(study, horizon=horizon), funnel)
    study = with_model_settings(study, settings, models)
    if (start := first_period(first, calendar)) is not None:
        if not model_names and study.panel.periods.stop - start > MOST_REFITS:
            models = [model for model in models if model.trains_once]
        models.sort(key=lambda model: not model.trains_once)
        if refitted := ", ".join(model.name for model in models if not model.trains_once):
            notes.append(say("Fitted anew at each origin: {models}", models=refitted))
    found = pipeline.backtest(study, models, start, progress)
    if not all(one.origins for one in found):
        raise too_short_to_test(calendar)
    by_target = dict(zip(study.project.recipe.targets, found, strict=True))
    rows = (r for name, one in by_target.items() for r in tables.backtest_rows(one, calendar, name))
    return LongTable(tables.BACKTEST_COLUMNS, rows, tuple(notes)), by_target


def plan(
    study: Study, progress: Progress, share: tuple[int, str, bool] | None = None
) -> tuple[LongTable, Study, Results]:
    """The plan's table, with the study and the results behind it.

    `share` is a total of places to share out, the aim, and whether in whole groups.
    """
    for name in set(study.project.recipe.holding(*NO_INTAKE)) & {study.project.recipe.targets[-1]}:
        raise InputError(
            say(
                "{name!q} is no count of students, so it cannot be planned. If it is one, pass "
                '--kind "NAME=entrants" with its name.',
                name=name,
            )
        )
    results = pipeline.run(study, progress=progress)
    study, shared = with_places_shared(study, results, *share) if share else (study, None)
    made = make_plan(study, results.main.forecast, results.main.responses)
    notes = [headline(made), tie_out_told(made)]
    if made.scenario.name:
        main, baseline = results.main, study.project.planning.named("")
        plain = make_plan(study, main.forecast, main.responses, baseline)
        notes += [*assumptions(made), against_baseline(made, plain)]
    notes += [*filter(None, [shared]), *watch_list(made), *notes_on(made)]
    return LongTable(PLAN_COLUMNS, plan_rows(made), tuple(notes)), study, results
