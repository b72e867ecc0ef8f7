"""The applicants and pass marks that stand beside each stream's places."""

import numpy as np
import pytest

from core.planning.demand import demand_of
from tests.plans import plan_of
from tests.tables import make_panel, make_study


def demand(streams=2, **columns):
    """Places are listed up to 2027, the first planned year."""
    intake = [[40] * 6 + [np.nan]] * streams
    panel = make_panel(intake, 2021, Places=np.full((streams, 7), 50), **columns)
    return demand_of(plan_of(make_study(panel, model="last-value", cap="Places")))


@pytest.mark.parametrize(
    ("streams", "counts", "own"),
    [(2, [90, 70], [90, 70]), (2, [160], [np.nan, np.nan]), (1, [160], [160])],
)
def test_one_count_of_applicants_for_several_streams_is_no_streams_own(streams, counts, own):
    found = demand(streams, Applicants=np.repeat(np.c_[counts], 7, axis=1))
    np.testing.assert_equal(found.applicants, own)


def test_pass_marks_are_those_of_the_last_three_intakes():
    marks = demand(**{"Pass mark": [range(200, 207)] * 2}).pass_marks
    assert {year: own[0] for year, own in marks.items()} == {"2024": 203, "2025": 204, "2026": 205}


def test_a_share_is_no_pass_mark():
    assert demand(**{"Pass mark": np.full((2, 7), 0.6)}).pass_marks == {}
