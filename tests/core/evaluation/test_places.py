"""The default forecast and the coming places."""

from dataclasses import replace

import numpy as np
import pytest

from core import pipeline
from core.data.periods import Calendar
from core.evaluation.trust import verdict
from core.forecasting.explanation import explain
from core.models.catalogue import model_named
from core.planning.plan import make_plan
from core.project.planning import Change, Scenario
from core.project.recipe import NewProgramme
from tests.tables import driven, make_panel, make_study, wandering

NAN = np.nan


def study_of(y, places, choices=None, **factors):
    """`places` may run past `y`, and so may a factor."""

    def padded(values):
        missing = np.shape(places)[1] - np.shape(values)[1]
        return np.pad(np.array(values, float), ((0, 0), (0, missing)), constant_values=NAN)

    panel = make_panel(padded(y), places=places, **{n: padded(v) for n, v in factors.items()})
    return make_study(panel, cap="places", max_lag=2, **(choices or {}))


def forecast_of(*arguments, **factors):
    return pipeline.forecast(study_of(*arguments, **factors))[-1]


def university(coming):
    """One stream is always full, one half empty, and one has no places."""
    y = wandering(1, 3, 10, size=100, step=0.03)
    y[0] = [55, 60, 50, 55, 60, 60, 55, 50, 55, 60]
    places = np.vstack([y[0], np.tile([190, 210], 5), np.full(10, NAN)])
    return y, np.column_stack([places, [*coming, NAN]])


def test_a_full_stream_follows_its_places_which_then_stay_as_they_are():
    y, places = university([100, 300])
    forecast = forecast_of(y, places, Applications=7 * y)
    band, blind = forecast.band, pipeline.forecast(make_study(make_panel(y)))[-1]
    assert forecast.point[0].tolist() == [100] * 3
    assert (band.lo80[0, 0] >= 98, band.hi95[0, 0]) == (True, 100)
    # Later years' places are not decided, and have moved before.
    assert band.lo80[0, 2] < 95 < 105 < band.hi80[0, 2]
    assert forecast.point[1:] == pytest.approx(blind.point[1:], rel=0.07)
    assert (band.hi80 - band.lo80)[2, 0] > 0.7 * (blind.band.hi80 - blind.band.lo80)[2, 0]
    assert [note.streams for note in forecast.notes if "follows" in str(note)] == [("u00",)]


def test_added_places_are_sure_only_as_far_as_applications_show():
    y, places = university([100, 200])
    assert forecast_of(y, places).band.lo80[0, 0] < 90
    assert forecast_of(y, places, Applications=y + 10).point[0, 0] == 70


def test_a_cut_below_the_demand_is_sure_to_fill():
    band = forecast_of(*university([40, 50])).band
    assert band.point[:2, 0].tolist() == band.hi95[:2, 0].tolist() == [40, 50]
    assert band.lo80[1, 0] == 50


def test_those_who_never_come_are_allowed_for():
    random = np.random.default_rng(2)
    places = np.column_stack([random.integers(190, 210, (6, 9)), np.full(6, 300)])
    forecast = forecast_of(random.binomial(places[:, :-1], 0.94), places)
    assert forecast.point[:, 0].sum() == pytest.approx(0.94 * 1800, rel=0.015)


def test_places_that_the_intake_always_passes_by_far_limit_nothing():
    y = wandering(3, 3, 10)
    forecast = forecast_of(y, np.full((3, 11), 90))
    assert forecast.limits is None
    assert forecast.point.min() > 130


def test_why_has_a_line_for_the_places_and_no_factor_moves_a_full_stream():
    y, x = driven(5, lag=1, periods=14)
    y[0], places = 60, np.full((6, 15), NAN)
    places[0] = [*[60] * 14, 75]
    forecast = forecast_of(y, places, x=x)
    full, free = ({str(x.name): x.amount for x in explain(forecast, [row], 0)} for row in (0, 1))
    assert (full["Places"], full["Trend"], free["Places"]) == (15, 0, 0)
    assert forecast.point[0, 0] == 75


def test_demand_is_kept_apart_from_the_intake():
    y, places = university([60, 50])
    new = NewProgramme(name="Robotics", similar=("u02",), opens=2010)
    forecast = forecast_of(y, places, {"new_programmes": [new]}, Applications=7 * y)
    limits = forecast.limits
    assert np.array_equal(np.minimum(limits.demand, limits.capacity), forecast.paths)
    assert np.median(limits.demand[:, 0, 0]) > 120
    assert np.median(limits.demand[:, 1, 0]) == pytest.approx(y[1, -1], rel=0.3)
    assert np.array_equal(limits.demand[:, 2:], forecast.paths[:, 2:])


def test_a_backtest_knows_the_places_ahead_and_nothing_else():
    places = wandering(6, 4, 12, step=0.2)
    spoilt = places.copy()
    spoilt[:, 9:] //= 2
    first, second = (
        pipeline.backtest(study_of(y, places), [model_named("combination")])[0]
        for y in (places, spoilt)
    )
    known = np.isfinite(first.actual)
    assert first.runs[0].forecasts[known] == pytest.approx(first.actual[known], abs=1)
    early = np.array(first.origins) <= 2008
    assert np.array_equal(first.runs[0].forecasts[early], second.runs[0].forecasts[early])
    assert np.array_equal(first.ranges[:, early], second.ranges[:, early])


def test_the_plan_has_the_forecasts_ranges_and_its_places_still_hold():
    y, places = university([100, 50])
    y[0] += 2
    study = study_of(y, places)
    (forecast,) = pipeline.forecast(study)
    intake = make_plan(study, forecast, ()).figures["intake"]
    assert forecast.point[0, 0] > 100
    assert np.array_equal(intake.band.figures, forecast.band.figures)
    assert np.array_equal(intake.total.figures, forecast.summed(range(3)).figures)
    more = Scenario(name="More", changes=[Change(lever="intake", period=2010, share=0.5)])
    assert make_plan(study, forecast, (), more).figures["intake"].band.hi95[1, 0] == 50


def test_each_term_keeps_its_own_places():
    y = np.tile([100.0, 20.0], (2, 6))
    study = study_of(y, y, {"horizon": 2})
    panel = replace(study.imported, calendar=Calendar("term", (4, 10)), start=4040)
    (forecast,) = pipeline.forecast(replace(study, imported=panel))
    assert forecast.band.hi95[0].tolist() == [100, 20]
    assert forecast.point[0] == pytest.approx([100, 20], rel=0.15)


@pytest.mark.parametrize(("coming", "lacking"), [([100, 300], False), ([NAN, NAN], True)])
def test_the_verdict_says_when_only_the_past_forecasts_knew_their_places(coming, lacking):
    results = pipeline.run(study_of(*university(coming))).main
    assert ("knew the places" in str(verdict(results.backtest, results.forecast))) == lacking
