from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core import pipeline
from core.data.periods import Calendar
from core.errors import InputError
from core.evaluation.backtest import ModelRun
from core.evaluation.trust import verdict
from core.forecasting.explanation import explain
from core.lags.delay_line import Provenance
from core.models.catalogue import model_named
from core.project.recipe import NewProgramme
from tests.tables import driven, make_panel, make_study, wandering

NAN = np.nan


def forecast_of(panel, **choices):
    return pipeline.forecast(make_study(panel, **choices))[-1]


def notes_on(forecast, stream):
    return " ".join(str(note.text) for note in forecast.notes if stream in note.streams)


@pytest.fixture(scope="module")
def ran():
    y, x = driven(5, lag=3)
    panel = make_panel(y, faculties=("A", "A", "B", "B", "B", "B"), x=x)
    return pipeline.run(make_study(panel, max_lag=4), "quick").main


def test_a_known_factor_cuts_the_error_and_the_same_factor_unshifted_does_not(ran):
    scores = {(t.model, t.variant): score.relative for t, score in ran.backtest.ranking}
    assert scores["combination", ""] < 0.35
    for model in ("pretrained", "lagged-regression", "perceptron"):
        without = scores[model, "unshifted"], scores[model, "no factors"]
        assert scores[model, ""] < 0.35 < 0.6 < min(without)
        assert without[0] != without[1]
    assert scores["last-value", ""] == 1
    assert "smaller errors than repeating last year's figure" in str(
        verdict(ran.backtest, ran.forecast)
    )


def test_weights_go_to_the_members_that_earned_them(ran):
    weights = {weight.model: weight.share for weight in ran.forecast.weights}
    assert sum(weights.values()) == pytest.approx(1)
    assert weights["last-value"] + weights["pooled-trend"] < 0.02


def test_models_of_the_offices_own_data_join_once_the_history_outgrows_the_network():
    def members(periods):
        return {
            weight.model for weight in forecast_of(make_panel(wandering(1, 2, periods))).weights
        }

    assert members(26) - members(25) == {"growth-regression", "perceptron"}


def test_models_are_ranked_on_the_same_outcomes_only(ran):
    """One model is perfect on one origin alone, and another lacks only that origin."""
    tested = ran.backtest
    lucky, late = np.full(tested.actual.shape, NAN), tested.run("perceptron").forecasts.copy()
    lucky[0], late[0] = tested.actual[0], NAN
    runs = (ModelRun("arima", lucky), ModelRun("perceptron", late), tested.run("last-value"))
    tested = replace(tested, runs=runs)
    later = np.isfinite(tested.actual[1:]).sum()
    assert [(run.model, score.outcomes) for run, score in tested.ranking] == [
        ("perceptron", later),
        ("last-value", later),
        ("arima", 0),
    ]
    assert "only 18 of the 72 outcomes" in str(tested.remark(runs[0]))
    assert tested.remark(runs[1]) is None


@pytest.mark.parametrize("seed", range(3))
def test_why_names_only_what_lags_shows_to_act_and_at_that_lag(seed):
    y, x = driven(seed, lag=2, periods=9, strength=0.4)
    births = wandering(seed, 1, 9, 20_000)
    panel = make_panel(y, x=x, births=births, idle=wandering(seed + 9, 6, 9))
    outlook = pipeline.run(make_study(panel, horizon=2)).main
    lines = explain(outlook.forecast, range(6), 1)[1:-2]
    named = [line for line in lines if str(line.name) != "Unproven factors"]
    assert [(x.name, x.lag) for x in named] == [(f.factor, f.lag) for f in outlook.lags.acting]
    assert named
    assert len(lines) <= len(named) + 1


def test_the_order_of_columns_changes_nothing():
    y, x = driven(2, lag=1, periods=11, strength=0.15)
    factors = {"x": x, **{name: wandering(n, 1 + 5 * (n % 2), 11) for n, name in enumerate("abc")}}
    first, second = (
        pipeline.run(make_study(make_panel(y, **dict(order)), horizon=1)).main
        for order in (factors.items(), reversed(factors.items()))
    )
    for one, other in zip(first.lags.factors, second.lags.factors[::-1], strict=True):
        assert (one.lag, one.verdict, one.evidence) == (other.lag, other.verdict, other.evidence)
    assert np.array_equal(first.forecast.paths, second.forecast.paths)
    for one, other in zip(first.backtest.runs, second.backtest.runs, strict=True):
        assert np.array_equal(one.forecasts, other.forecasts, equal_nan=True)


@pytest.mark.parametrize("model", ["combination", "lagged-regression", "growth-regression"])
@pytest.mark.parametrize(("column", "slip"), [(-1, 1e-3), (-2, 1e3)])
def test_a_value_far_outside_experience_is_bounded_and_widens_the_range(model, column, slip):
    """The fee acts after a year. Next year's is planned; the slip is in that or in this year's."""
    y, fee = driven(3, lag=1, strength=-0.8, periods=15)
    y[:, -1] = NAN
    slipped = fee.copy()
    slipped[0, column] *= slip
    usual, odd = (
        forecast_of(make_panel(y, fee=values), model=model, max_lag=2, horizon=2)
        for values in (fee, slipped)
    )
    step = column + 2
    assert 0.35 < odd.point[0, step] / usual.point[0, step] < 2.9
    widths = [np.log(f.band.hi80 + 1) - np.log(f.band.lo80 + 1) for f in (usual, odd)]
    assert widths[1][0, step] > 3 * widths[0][0, step]
    assert odd.point[1:] == pytest.approx(usual.point[1:], rel=0.1)
    assert "“fee” lies far outside its history" in notes_on(odd, "u00")
    assert "far outside" not in notes_on(odd, "u01") + notes_on(usual, "u00")


@pytest.mark.parametrize("years", [2, 3])
def test_ranges_hold_on_the_shortest_histories(years):
    inside = []
    for seed in range(20):
        drift = wandering(seed, 12, 6, step=0.06) * wandering(seed + 50, 1, 6, 1e4) / 1e4
        y = np.random.default_rng(seed).poisson(drift)
        band, actual = forecast_of(make_panel(y[:, :years])).band, y[:, years : years + 3]
        inside.append((band.lo80 <= actual) & (actual <= band.hi80))
    assert 0.75 < np.mean(inside) < 0.9


def test_programmes_add_up_to_faculties_and_the_total(ran):
    band = ran.forecast.group_band
    total, a, b, *own = band.point
    assert np.array_equal(a, sum(own[:2]))
    assert np.array_equal(total, a + b)
    widths = band.hi80 - band.lo80
    assert (widths[0] < widths[3:].sum(axis=0)).all()


def test_the_explanation_adds_up_and_names_the_factor(ran):
    *parts, total = explain(ran.forecast, [0], 1)
    assert sum(line.amount for line in parts) == total.amount == ran.forecast.point[0, 1]
    assert (parts[1].name, parts[1].lag, parts[1].basis) == ("x", 3, (Provenance.KNOWN,))


def test_the_combination_does_not_see_the_future():
    y, x = driven(6, lag=2, streams=4, periods=14)
    spoilt_y, spoilt_x = y.copy(), x.copy()
    spoilt_y[:, 11:], spoilt_x[:, 11:] = y[::-1, 11:] * 3, -x[:, 11:]
    first, second = (
        pipeline.backtest(make_study(make_panel(a, x=b), max_lag=3), [model_named("combination")])[
            0
        ]
        for a, b in ((y, x), (spoilt_y, spoilt_x))
    )
    early = np.array(first.origins) <= 2010
    assert early.sum() == 3
    assert np.array_equal(first.runs[0].forecasts[early], second.runs[0].forecasts[early])
    assert np.array_equal(first.ranges[:, early], second.ranges[:, early])
    assert not np.array_equal(first.runs[0].forecasts, second.runs[0].forecasts)


def test_ranges_hold_about_four_times_in_five():
    y = wandering(7, streams=300, periods=17)
    band, actual = forecast_of(make_panel(y[:, :14])).band, y[:, 14:]
    assert 0.74 < np.mean((band.lo80 <= actual) & (actual <= band.hi80)) < 0.88
    assert np.mean((band.lo95 <= actual) & (actual <= band.hi95)) > 0.92
    assert np.abs(band.point - actual).sum() < 1.03 * np.abs(y[:, 13:14] - actual).sum()


@pytest.mark.parametrize(
    ("series", "low", "high", "note"),
    [
        ([NAN] * 9 + [50], 45, 65, "At most 3 years"),
        ([NAN] * 7 + [50, 54, 52], 47, 57, "At most 3 years"),
        ([60] * 10, 57, 63, "same in every year"),
        ([50, 52, 51, NAN, NAN, 53, 52, 54, 53, 52], 48, 57, "no figure"),
        ([50, 52, 51, 53, 52, 54, 53, 520, 52, 53], 48, 58, "far from the others"),
    ],
)
def test_a_hard_case_gets_a_sensible_answer_and_a_note(series, low, high, note):
    forecast = forecast_of(make_panel(np.vstack([series, wandering(8, 4, 10, step=0.03)])))
    assert (low <= forecast.point[0]).all()
    assert (forecast.point[0] <= high).all()
    assert note in notes_on(forecast, "u00")


def test_a_closed_programme_gets_no_forecast_and_a_new_one_a_wide_range():
    y = wandering(9)
    y[0, -3:] = NAN
    new = NewProgramme(name="Robotics", similar=("u01", "u02"), opens=2015)
    forecast = forecast_of(make_panel(y), new_programmes=[new])
    assert forecast.streams == ("u01", "u02", "u03", "u04", "Robotics")
    assert "No longer on offer" in notes_on(forecast, "u00")
    assert forecast.point[-1, 0] == 0
    assert forecast.point[-1, 1] == pytest.approx(forecast.point[:2, 1].mean(), abs=1)
    widths = (forecast.band.hi80 - forecast.band.lo80)[:, 1]
    assert widths[-1] > 1.5 * widths[:2].max()


def test_an_excluded_year_has_no_say():
    y = wandering(10)
    slump = y.copy()
    slump[:, -1] //= 3
    first, second = (forecast_of(make_panel(values), excluded=[2013]) for values in (y, slump))
    assert np.array_equal(first.paths, second.paths)
    assert "2013" in str(second.notes[-1])


@pytest.mark.parametrize("model", ["combination", "lagged-regression", "perceptron"])
def test_a_same_year_factor_is_used_once_its_value_is_entered(model):
    y, x = driven(12, lag=0)
    actual = y[:, -1].copy()
    y[:, -1] = NAN
    misses = []
    for known in (x, np.where(np.isnan(y), NAN, x)):
        panel = replace(make_panel(y, x=known), listed=np.ones(y.shape, dtype=bool))
        misses.append(
            np.abs(forecast_of(panel, max_lag=2, horizon=1, model=model).point[:, 0] - actual).sum()
        )
    assert misses[0] < 0.5 * misses[1]


@pytest.mark.parametrize(
    ("calendar", "periods"),
    [
        (Calendar("term", (4, 10)), 16),
        (Calendar("month", tuple(range(1, 13))), 60),
        (Calendar("week"), 220),
        (Calendar("day"), 70),
        (Calendar("hour"), 500),
    ],
    ids=lambda value: getattr(value, "step", ""),
)
def test_seasons_are_followed(calendar, periods):
    season = calendar.season
    wave = 1 + 0.5 * np.cos(2 * np.pi * np.arange(periods + season) / season)
    y = np.round(wandering(13, 2, periods + season, 800, 0.003) * wave)
    panel = make_panel(y[:, :periods], calendar.parse("2020-10-05"), calendar)
    assert np.abs(forecast_of(panel, horizon=season).point / y[:, periods:] - 1).mean() < 0.05


def test_a_model_that_does_not_suit_is_refused_and_nothing_runs_in_its_name():
    with pytest.raises(InputError, match="Perceptron does not suit this data"):
        forecast_of(make_panel(wandering(14, periods=3)), model="perceptron")


@settings(max_examples=40)
@given(
    st.lists(
        st.lists(st.none() | st.integers(0, 5000), min_size=7, max_size=7), min_size=1, max_size=4
    )
)
def test_any_counts_give_whole_ordered_figures_that_are_never_negative(rows):
    y = np.array(rows, dtype=float)
    y[0, -1] = 10
    band = forecast_of(make_panel(y)).group_band
    figures = np.array([0 * band.point, band.lo95, band.lo80, band.point, band.hi80, band.hi95])
    assert (np.diff(figures, axis=0) >= 0).all()
    assert np.array_equal(figures, np.round(figures))
