from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from core import pipeline
from core.data.panel import Variable
from core.planning.approval import approve, review
from core.planning.notes import notes_on
from core.planning.plan import make_plan
from core.project.planning import (
    Cohort,
    Norms,
    Override,
    PlanInputs,
    Planning,
    ProgrammeInputs,
    Teaching,
)
from core.project.sources import Programme
from core.project.study import Study
from tests.plans import inputs_for, plan_of, small_study
from tests.tables import make_panel, make_study


def planned(plan, figure):
    return plan.figures[figure].planned.tolist()


def test_every_step_agrees_with_arithmetic_by_hand():
    plan = plan_of(small_study())
    assert planned(plan, "intake") == [[101, 101], [11, 11]]
    # 95 * 0.9 = 85.5, 101 * 0.9 = 90.9; 70 * 0.8 = 56, 86 * 0.8 = 68.8; 21 / 2 and 11 / 2.
    assert planned(plan, "students") == [[101, 101], [86, 91], [56, 69], [11, 11], [11, 6]]
    assert planned(plan, "groups") == [[5, 5], [4, 4], [3, 3], [2, 2], [2, 1]]
    maths = [5 * 100 + 11 * 10, 5 * 100 + 6 * 10]
    own = [4 * 300 + 86 * 2, 4 * 300 + 91 * 2]
    assert planned(plan, "hours") == [maths, own]
    # 610, 560, 1372 and 1382 hours over 800, up to the next quarter.
    assert planned(plan, "posts") == [[1.0, 0.75], [1.75, 1.75]]
    law = [243 * 0.5 * 1000 * 0.9, 261 * 0.5 * 1000 * 0.9]
    assert np.allclose(planned(plan, "revenue"), [law, [22 * 2000, 17 * 2000]])
    assert plan.flagged.tolist() == [[False, False], [True, True]]
    assert [str(note)[:24] for note in notes_on(plan)] == ["Enter the cost of a post"]


def test_with_no_inputs_it_gives_intake_and_groups_and_says_what_is_missing():
    plan = plan_of(small_study(Planning()))
    assert planned(plan, "groups") == [[5, 5], [1, 1]]
    assert not {"hours", "posts", "revenue"} & set(plan.figures)
    told = " ".join(map(str, notes_on(plan)))
    assert all(word in told for word in ("length", "posts", "revenue"))


def test_chances_are_shares_of_the_futures():
    plan = plan_of(small_study())
    law, art = plan.forecast.paths[:, 0, 0], plan.forecast.paths[:, 1, 0]
    assert plan.one_more_group[0, 0] == pytest.approx(np.mean(law > 125))
    assert plan.below_viable[1, 0] == pytest.approx(np.mean(art < 12))
    assert 0.4 < plan.below_viable[1, 0] < 0.8


def test_applicants_become_intake_by_the_recent_yield_up_to_the_cap():
    applicants = Variable("Applicants", np.array([[400.0] * 5, [100.0] * 5]))
    enrolled = [[40, 40, 100, 100, 100], [50] * 5]
    panel = make_panel(enrolled, Applicants=applicants, Places=[[200] * 5, [48] * 5])
    panel = replace(
        panel, variables=(replace(panel.variables[0], name="Enrolled"), *panel.variables[1:])
    )
    plan = plan_of(make_study(panel, targets=("Applicants",), model="last-value", horizon=1))
    assert planned(plan, "intake") == [[100], [48]]


def test_an_override_carries_on_and_keeps_the_models_figure():
    change = Override(figure="intake", name="Law", period=2027, value=50, reason="Fewer rooms")
    plan = plan_of(small_study(Planning(inputs=inputs_for(), overrides=[change])))
    assert planned(plan, "students")[:2] == [[50, 101], [86, 45]]
    assert plan.before(change) == 101
    assert plan.figures["intake"].band.lo80[0, 0] < 50 < plan.figures["intake"].band.hi80[0, 0]


def test_students_counted_a_year_ago_move_up():
    plan = plan_of(small_study(Planning(inputs=inputs_for(), counted=2025)))
    assert plan.resolved.students[0].tolist() == [101, 86, 56]


def test_inputs_follow_a_renamed_programme():
    study = small_study()
    project = study.project.but(programmes=[Programme(name="Legal Studies", aliases=("Law",))])
    plan = plan_of(Study(project, study.imported))
    assert sorted(plan.streams.names) == ["Art", "Legal Studies"]
    assert (
        plan.figures["revenue"].total.point.tolist()
        == plan_of(study).figures["revenue"].total.point.tolist()
    )


def test_an_approved_plan_is_held_against_what_came():
    change = Override(figure="intake", name="Law", period=2027, value=130, reason="A rival closes")
    study = small_study(Planning(inputs=inputs_for(), overrides=[change]))
    approval = approve(plan_of(study), "Senate", date(2026, 10, 1))
    assert not review(approval, study, 2027).arrived.any()
    came = np.hstack([study.panel.per_stream("y"), [[128], [21]]])
    held = review(
        approval, make_study(replace(make_panel(came, 2021), streams=("Law", "Art"))), 2027
    )
    # Law needed 6 groups and Art 3. The plan had 6 and 2, the others 5 and 2.
    found = [(str(rival.name), rival.miss, rival.groups, rival.posts) for rival in held.rivals]
    assert found == [("Approved plan", 12, 1, 0), ("Model", 37, 2, 0), ("Last figure", 37, 2, 0)]


NAMES, YEARS = st.sampled_from(["Law", "Art", "Closed"]), st.integers(1, 5)
SHARES, HOURS = st.floats(0, 1), st.integers(0, 900)
INPUTS = st.builds(
    PlanInputs,
    norms=st.builds(Norms, group_size=st.integers(1, 40), hours_per_post=st.integers(300, 900)),
    terms=st.lists(
        st.builds(
            ProgrammeInputs,
            programme=NAMES,
            years=YEARS,
            tuition=HOURS,
            paying=SHARES,
            cap=st.integers(0, 200),
        ),
        unique_by=lambda terms: terms.programme,
    ),
    cohorts=st.lists(
        st.builds(Cohort, programme=NAMES, study_year=YEARS, students=HOURS, retention=SHARES),
        unique_by=lambda cohort: (cohort.programme, cohort.study_year),
    ),
    teaching=st.lists(
        st.builds(
            Teaching,
            programme=NAMES,
            study_year=YEARS,
            department=st.sampled_from("ABC"),
            hours_per_group=HOURS,
            hours_per_student=st.integers(0, 9),
        ),
        min_size=1,
        max_size=8,
    ),
)


@pytest.fixture(scope="module")
def forecast():
    return pipeline.forecast(small_study())[0]


@settings(max_examples=60)
@given(inputs=INPUTS)
def test_totals_add_up(forecast, inputs):
    plan = make_plan(small_study(Planning(inputs=inputs)), forecast, ())
    students, groups = (
        dict(zip(plan.figures[f].keys, plan.figures[f].planned, strict=True))
        for f in ("students", "groups")
    )
    hours = sum(
        t.hours_per_group * groups[t.programme, t.study_year]
        + t.hours_per_student * students[t.programme, t.study_year]
        for t in inputs.teaching
        if (t.programme, t.study_year) in groups
    )
    assume("hours" in plan.given)
    assert np.allclose(plan.figures["hours"].total.point, hours)
    assert np.allclose(plan.planned.by_stream("posts").sum(axis=0), plan.planned.total("posts"))
    assert np.array_equal(
        sum(v for key, v in students.items() if key.study_year == 1),
        plan.figures["intake"].total.point,
    )
    spare = (
        plan.figures["posts"].planned - plan.figures["hours"].planned / inputs.norms.hours_per_post
    )
    assert ((spare > -1e-9) & (spare < 0.25)).all()
    assert (plan.sample_paths.intake <= plan.basis.admission.caps[..., None]).all()
    for figures in plan.figures.values():
        assert (
            np.diff(
                [
                    figures.total.lo95,
                    figures.total.lo80,
                    figures.total.point,
                    figures.total.hi80,
                    figures.total.hi95,
                ],
                axis=0,
            )
            >= 0
        ).all()


def test_a_figure_that_only_follows_from_others_takes_no_override():
    change = Override(figure="graduates", name="Law", period=2027, value=5, reason="Guess")
    assert not plan_of(small_study(Planning(inputs=inputs_for(), overrides=[change]))).overrides
