"""What an override does to the figures around it."""

import pytest

from core.planning.statement import statement_lines
from core.project.planning import (
    Change,
    Norms,
    PlanInputs,
    ProgrammeInputs,
    Scenario,
    Teaching,
)
from tests.core.planning.test_proposals import override, planned


def test_an_intake_that_is_set_to_nobody_has_no_range():
    plan = planned(overrides=[override("Art", 0)])
    assert not plan.sample_paths.intake[1, 0].any()


@pytest.mark.parametrize("one", [override("Law", 9, period=2026), override("Law", 9, "revenue")])
def test_an_override_of_a_year_or_a_figure_that_the_plan_lacks_does_not_apply(one):
    assert planned(overrides=[one]).overrides == ()


def test_the_statement_shows_an_override_as_a_line_of_its_own():
    inputs = PlanInputs(terms=[ProgrammeInputs(programme="", tuition=1000)])
    plan = planned(inputs=inputs, overrides=[override("Art", 15_000, "revenue")])
    lines = [line.by_stream(plan.planned)[1, 0, 0] for line in statement_lines(plan)]
    assert lines == [11_000, 4000, 15_000]


def test_posts_of_a_department_without_hours_still_cost():
    inputs = PlanInputs(
        norms=Norms(hours_per_post=800, post_cost=1000),
        teaching=[
            Teaching(programme="Law", department="Legal", hours_per_group=160),
            Teaching(programme="Art", department="Studio", hours_per_group=100),
        ],
    )
    closed = Scenario(
        name="A", changes=[Change(lever="intake", scope="Art", period=2027, share=-1)]
    )
    kept = [override("Studio", 2, "posts")]
    plan = planned(inputs=inputs, scenarios=[closed], scenario="A", overrides=kept)
    assert plan.planned.by_stream("cost")[:, 0, 0].tolist() == [1000, 2000]
