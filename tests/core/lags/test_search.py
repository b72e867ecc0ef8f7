from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from core.data.panel import Variable
from core.data.periods import Calendar
from core.factors.snapshots import take_snapshot
from core.lags.screening import screen
from core.lags.search import find_lags
from tests import lag_tables
from tests.lag_tables import LEAD, delayed, intake, search, wander
from tests.tables import make_panel, make_recipe


@pytest.fixture
def random():
    return np.random.default_rng(7)


@pytest.fixture
def priced(random):
    """Price lowers the intake after 2 years."""
    price = wander(random, 18, 12)
    return make_panel(
        intake(random, -0.15 * delayed(price, 2)), price=price, idle=wander(random, 18, 12)
    )


@pytest.mark.parametrize("family", ["category", "ragged", "spread"])
def test_the_planted_lag_acts_and_nothing_else(family, random):
    case = getattr(lag_tables, family)(random)
    found = search(case.panel, max_lag=case.max_lag)
    acting = {name: f.lag for name, f in found.items() if f.verdict == "acts"}
    assert acting == {name: lag for name, lag in case.lags.items() if lag is not None}


@pytest.mark.parametrize(("family", "least_found"), [("shared", 3), ("lone_trends", 0)])
def test_with_one_observation_a_year_most_verdicts_are_right(family, least_found):
    found, false = 0, 0
    for seed in range(6):
        case = getattr(lag_tables, family)(np.random.default_rng(seed))
        acting = [f for f in search(case.panel).values() if f.verdict == "acts"]
        found += sum(f.lag == case.lags[f.factor] for f in acting)
        false += sum(f.lag != case.lags[f.factor] for f in acting)
    assert found >= least_found
    assert false <= 1


def test_the_answer_has_a_direction_a_profile_and_graded_evidence(priced):
    price, idle = search(priced, max_lag=4).values()
    assert (price.lag, price.direction, price.rivals) == (2, -1, (2,))
    assert price.tried == (0, 1, 2, 3, 4)
    assert price.profile.argmax() == 2
    assert price.profile[2] - 2 * price.spread[2] > 1
    assert idle.verdict == "none"
    assert price.evidence > 0.8 > 0.4 > idle.evidence


def test_effects_that_no_correlation_shows_are_found(random):
    a, b, c = (wander(random, 1, 200, 0.5) for _ in range(3))
    y = np.full(a.shape, np.nan)
    y[:, LEAD:] = delayed(a, 1) ** 2 + 1.5 * delayed(b, 3) * delayed(c, 2)
    found = search(make_panel(y + random.normal(0, 0.4, y.shape), a=a, b=b, c=c), max_lag=4)
    assert [(f.lag, f.verdict) for f in found.values()] == [(1, "acts"), (3, "acts"), (2, "acts")]
    assert found["a"].direction == 0


def test_a_shared_factor_gains_no_evidence_from_more_programmes(random):
    common, regional = wander(random, 1, 8, 1.0), wander(random, 1, 8, 1.0)
    y = intake(random, 0.2 * delayed(common, 0), streams=300)
    found = search(make_panel(y, regional=regional))["regional"]
    assert found.verdict == "unclear"
    assert f"Most likely {found.lag} year" in str(found.reason)


def test_fees_that_move_in_step_are_judged_as_one_series(random):
    index = np.exp(0.05 * wander(random, 1, 12, 1.0))
    y = intake(random, np.zeros((18, 12)))
    fees = np.round(random.uniform(2000, 6000, (18, 1)) * index)
    each, one = (search(make_panel(y, fee=values), max_lag=3)["fee"] for values in (fees, index))
    assert (each.lag, str(each.reason)) == (one.lag, str(one.reason))
    assert each.profile == pytest.approx(one.profile, abs=0.01)


def test_twins_are_both_unclear_and_name_each_other(priced, random):
    copy = priced.variable("price").values + random.normal(0, 0.01, priced.listed.shape)
    found = search(replace(priced, variables=(*priced.variables, Variable("fee", copy))), max_lag=3)
    for name, other in (("price", "fee"), ("fee", "price")):
        assert (found[name].lag, found[name].verdict) == (2, "unclear")
        assert other in str(found[name].reason)


def test_the_same_years_applicants_do_not_hide_births(random):
    births = wander(random, 18, 12)
    applicants = intake(random, 0.15 * delayed(births, 5))
    y = np.round(0.5 * applicants * np.exp(random.normal(0, 0.01, applicants.shape)))
    found = search(make_panel(y, applicants=applicants, births=births), max_lag=6)
    assert (found["applicants"].lag, found["births"].lag) == (0, 5)
    assert found["births"].evidence > 0.8


@pytest.mark.parametrize("method", ["joint", "classic"])
def test_the_users_choices_are_honoured(priced, method):
    def price(**choice):
        return search(priced, {"price": choice}, max_lag=5, lag_method=method)["price"]

    assert price(pinned_lag=7).lag == 7
    assert price(lag_range=(3, 4)).tried == (3, 4)
    assert price(publication_delay=3).lag >= 3
    against = price(sign=1)
    assert against.verdict != "acts"
    assert against.evidence < 0.3


def test_a_lag_that_the_user_ruled_out_is_pointed_to(priced):
    for choice in ({"pinned_lag": 4}, {"publication_delay": 3}):
        found = search(priced, {"price": choice}, max_lag=5)["price"]
        assert found.verdict == "unclear"
        assert "seems to act after 2 years" in str(found.reason)


def test_history_too_short_for_the_range_asks_for_older_values(priced):
    priced.variable("price").values[:, :LEAD] = np.nan
    found = search(priced, {"price": {"lag_range": (17, 19)}})["price"]
    assert (found.lag, found.verdict, found.evidence) == (18, "unclear", 0)
    assert "back to 2002" in str(found.reason)


def test_the_default_depth_keeps_most_rows_unless_the_tactic_supplies_them(priced):
    priced.variable("price").values[:, :LEAD] = np.nan
    assert search(priced)["price"].tried[-1] == 4
    assert search(priced, {"price": {"tactic": "backcast"}})["price"].tried[-1] == 8


def test_a_factor_with_short_history_costs_the_others_nothing(priced):
    whole = search(priced, max_lag=4)["price"]
    priced.variable("idle").values[:, :-4] = np.nan
    assert search(priced, max_lag=4)["price"].evidence == pytest.approx(whole.evidence, abs=0.02)


def test_one_wild_year_does_not_decide_the_lag(random):
    x = wander(random, 1, 30)
    y = np.full(x.shape, np.nan)
    y[:, LEAD:] = delayed(x, 2) + random.normal(0, 0.4, (1, 30))
    y[0, 40] -= 25
    assert search(make_panel(y, x=x), max_lag=6)["x"].lag == 2


@pytest.mark.parametrize("seed", [5, 8, 11])
def test_two_wild_years_that_line_up_prove_no_lag(seed):
    random = np.random.default_rng(seed)
    x = wander(random, 1, 30)
    y = np.full(x.shape, np.nan)
    y[:, LEAD:] = delayed(x, 2) + random.normal(0, 0.4, (1, 30))
    y[0, 40] -= 25
    x[0, 35] -= 6
    found = search(make_panel(y, x=x), max_lag=6)["x"]
    assert found.lag == 2 or "single event" in str(found.reason)


def test_one_newly_founded_region_does_not_decide_the_lag(random):
    """Its births and its intake soar together, as people move in."""
    births = 0.05 * wander(random, 1, 17, 0.9) + 0.02 * wander(random, 16, 17, 0.9)
    levels = np.hstack([np.full((16, LEAD), np.nan), delayed(births, 7)])
    boom = -2.0 * 0.6 ** (np.arange(LEAD + 17) - LEAD - 5).clip(0)
    births[0], levels[0] = births[0] + boom, levels[0] + boom
    births[0, : LEAD + 5] = levels[0, : LEAD + 5] = np.nan
    y = np.round(20_000 * np.exp(levels + random.normal(0, 0.01, levels.shape)))
    found = search(make_panel(y, births=20_000 * np.exp(births)))["births"]
    assert (found.lag, found.verdict) == (7, "acts")


def test_no_effect_needs_the_power_to_have_seen_one():
    def verdict(seed, elasticity, step):
        random = np.random.default_rng(seed)
        fee = np.exp(random.normal(0.02, step, (6, 13)).cumsum(axis=1))
        drift = np.exp(random.normal(0, 0.05, (6, 12)).cumsum(axis=1))
        y = random.poisson(150 * fee[:, :-1] ** elasticity * drift)
        return search(make_panel(y, fee=fee[:, 1:]), max_lag=1)["fee"].verdict

    assert "none" not in [verdict(seed, -0.6, 0.03) for seed in range(15)]
    assert "none" in [verdict(seed, 0, 0.2) for seed in range(4)]


def test_a_shared_season_is_no_effect(random):
    season = 4 * np.sin(np.arange(LEAD + 100) * np.pi / 6)
    y, x = season + wander(random, 1, 100, 0.3), np.roll(season, -2) + wander(random, 1, 100, 0.3)
    months = Calendar("month", tuple(range(1, 13)))
    assert search(make_panel(y, calendar=months, x=x), max_lag=6)["x"].verdict == "none"


def test_later_values_and_the_thread_count_change_nothing(priced):
    recipe = make_recipe(priced, max_lag=3)
    recipe = recipe.with_factor(recipe.factor("price").but(decided_ahead=True))
    first = find_lags(take_snapshot(priced, recipe, 2028), recipe)
    for variable in priced.variables:
        variable.values[:, 29:] *= 3
    threads = torch.get_num_threads()
    torch.set_num_threads(threads + 1)
    second = find_lags(take_snapshot(priced, recipe, 2028), recipe)
    torch.set_num_threads(threads)
    for one, other in zip(first.factors, second.factors, strict=True):
        assert np.array_equal(one.profile, other.profile)


@st.composite
def odd_panels(draw):
    random = np.random.default_rng(draw(st.integers(0, 10_000)))
    streams, years = draw(st.sampled_from([1, 2, 9])), draw(st.sampled_from([1, 2, 3, 4, 5, 7, 22]))

    def series(rows):
        values = [
            np.zeros((rows, years)),
            np.tile(np.arange(years, dtype=float), (rows, 1)),
            random.poisson(0.7, (rows, years)).astype(float),
            random.poisson(50, (rows, years)).astype(float),
            random.normal(0, 1e9, (rows, years)),
        ][random.integers(5)]
        values[random.random(values.shape) < random.choice([0, 0, 0, 0.2, 0.6, 1])] = np.nan
        return values

    y = series(streams)
    y[0, -1] = np.nan_to_num(y[0, -1])
    codes = random.integers(3, size=(streams, years)).astype(float)
    factors = {"own": series(streams), "shared": series(1), "copy": y.copy()}
    factors["kind"] = Variable("kind", codes, ("a", "b", "c"))
    return make_panel(y, **{name: v for name, v in factors.items() if random.random() < 0.7})


@pytest.mark.filterwarnings("error")
@settings(max_examples=40)
@given(odd_panels(), st.sampled_from(["joint", "joint", "classic"]))
def test_any_table_gets_an_answer_for_every_factor(panel, method):
    recipe = make_recipe(panel, lag_method=method)
    snapshot = take_snapshot(panel, recipe)
    lags = find_lags(snapshot, recipe)
    assert [found.factor for found in lags.factors] == list(panel.names[1:])
    assert [found.factor for found in screen(snapshot, recipe, lags)] == list(panel.names[1:])
    for found in lags.factors:
        assert found.reason
        assert 0 <= found.evidence <= 1
        assert found.lag in found.rivals
        assert len(found.profile) == len(found.tried)
        assert np.isfinite([found.profile, found.spread]).all()
        assert found.verdict != "acts" or len(panel.periods) >= 6
