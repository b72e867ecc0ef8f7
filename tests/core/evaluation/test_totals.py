"""Sums over streams: their ranges, and tables of many tiny streams."""

import numpy as np
import pandas as pd
import pytest

from core import api, pipeline
from core.models.catalogue import model_named
from core.planning.plan import make_plan
from core.project.planning import PlanInputs, Planning, ProgrammeInputs
from tests.tables import make_panel, make_study, wandering


def forecast_of(y, **choices):
    return pipeline.forecast(make_study(make_panel(y), **choices))[-1]


def test_the_range_of_a_sum_lies_evenly_around_its_forecast():
    forecast = forecast_of(wandering(1, streams=120, size=30, step=0.3))
    for rows in (range(120), range(0, 120, 2)):
        band = forecast.summed(rows)
        assert (band.hi80 - band.point) / (band.point - band.lo80) == pytest.approx(1, abs=0.4)


def test_a_large_plan_has_the_forecasts_own_ranges():
    planning = Planning(inputs=PlanInputs(terms=(ProgrammeInputs(programme="", years=6),)))
    study = make_study(make_panel(wandering(2, streams=400, periods=6)), planning)
    (forecast,) = pipeline.forecast(study)
    intake, some = make_plan(study, forecast, ()).figures["intake"], np.arange(5, 90)
    assert np.array_equal(intake.total.figures, forecast.summed(range(400)).figures)
    assert np.array_equal(np.vstack(intake.summed([some]).figures), forecast.summed(some).figures)


def test_many_tiny_streams_add_up_to_what_they_draw_together():
    y = np.random.default_rng(3).poisson(0.4, (200, 10))
    forecast = forecast_of(y, horizon=1)
    total = forecast.summed(range(len(forecast.streams)))
    assert total.point[0] == pytest.approx(80, rel=0.15)
    assert 55 < total.lo80[0] < 80 < total.hi80[0] < 110
    assert forecast.point.max() <= 2
    study = make_study(make_panel(y), horizon=1)
    (tested,) = pipeline.backtest(study, [model_named("combination")])
    assert np.nansum(tested.runs[0].forecasts) == pytest.approx(np.nansum(tested.actual), rel=0.15)


def test_an_absent_row_among_tiny_streams_is_a_zero_until_its_programme_has_closed():
    random = np.random.default_rng(4)
    rows = [
        (programme, f"Land {chr(65 + land)}", year, random.poisson(0.5 if land else 30))
        for programme in ("Law", "Music", "Physics", "History")
        for land in range(20)
        for year in range(2015, 2025 if programme == "History" else 2026)
    ]
    table = pd.DataFrame(rows, columns=["Programme", "Country", "Year", "Intake"])
    table = table[table.Intake > 0]
    forecast = api.forecast(table, horizon=1, answer=["History 2025=closed"])
    assert not forecast.unit.str.startswith("History").any()
    abroad = forecast[~forecast.unit.str.endswith("Land A")]
    assert len(abroad) > 50
    assert abroad.forecast.sum() == pytest.approx(3 * 19 * 0.5, rel=0.25)
