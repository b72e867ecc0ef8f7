"""The faculties' proposals: how they are split, accepted and held against what came."""

from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from core.planning.approval import approve, review
from core.planning.proposals import appraise, outcomes, split_total, with_accepted
from core.project.planning import Change, Override, Planning, Proposal, Scenario
from tests.plans import plan_of, small_study
from tests.tables import make_panel, make_study


def proposal(programme, intake, period=2027, reason="Demand"):
    return Proposal(
        programme=programme, period=period, intake=intake, reason=reason, author="Dean", modelled=0
    )


def override(name, value, figure="intake", period=2027, **more):
    return Override(figure=figure, name=name, period=period, value=value, reason="Senate", **more)


def planned(**planning):
    return plan_of(small_study(Planning(**planning)))


def test_last_years_proposals_are_not_appraised_again():
    found = appraise(planned(proposals=[proposal("Law", 90, 2026), proposal("Art", 15)]))
    assert found.proposed.tolist() == [15, 101 + 15]


@pytest.mark.parametrize(
    ("overrides", "accepted"),
    [([], False), ([override("Art", 11)], False), ([override("Art", 11, author="Dean")], True)],
)
def test_a_proposal_that_only_equals_the_plan_has_not_been_accepted(overrides, accepted):
    plan = planned(proposals=[proposal("Art", 11)], overrides=overrides)
    assert appraise(plan).accepted == (accepted,)


def test_accepting_replaces_only_the_intake_of_that_programme_and_year():
    others = [
        override("Art", 14),
        override("Law", 99, period=2028),
        override("Law", 6, "groups", study_year=1),
    ]
    plan = planned(overrides=[override("Law", 95), *others])
    *kept, new = with_accepted(plan, [proposal("Law", 120, reason="")])
    assert kept == others
    assert (new.name, new.value, new.reason) == ("Law", 120, "No reason was given.")


def test_a_total_for_streams_that_the_model_leaves_empty_is_split_evenly():
    closed = Scenario(name="A", changes=[Change(lever="intake", period=2027, share=-1)])
    plan = planned(scenarios=[closed], scenario="A")
    assert split_total(plan, np.arange(2), 2027, 30).tolist() == [15, 15]


def test_a_total_that_is_no_count_is_split_in_fractions():
    plan = plan_of(make_study(make_panel([[1.5] * 6, [4.5] * 6], 2021), model="last-value"))
    assert plan.planned.intake[:, 0, 0].tolist() == [1.5, 4.5]
    assert split_total(plan, np.arange(2), 2027, 5).tolist() == [1.25, 3.75]


def test_only_a_proposal_whose_own_intake_has_come_has_an_outcome():
    before = make_study(make_panel([[50] * 6, [20] * 6], 2021), model="last-value", horizon=2)
    panel = make_panel([[50] * 6 + [57], [20] * 6 + [np.nan]], 2021)
    later = make_study(replace(panel, listed=np.ones((2, 7), bool)))
    held = review(approve(plan_of(before), "", date(2026, 10, 1)), later, 2027)
    proposals = [proposal("u00", 60), proposal("u00", 70, 2028), proposal("u01", 25)]
    assert outcomes(held, proposals) == [(proposals[0], 57)]
