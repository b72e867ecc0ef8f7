"""Levers and inputs in their rarer forms, each against its own arithmetic."""

from dataclasses import replace

import numpy as np
import pytest

from core import pipeline
from core.data.periods import Calendar
from core.planning.basis.plan_basis import plan_basis
from core.planning.goals import Goal, seek
from core.planning.notes import inputs_lacking
from core.planning.plan import make_plan
from core.planning.responses import Response
from core.planning.tie_out import tie_out
from core.planning.watch import watch_list
from core.project.planning import (
    FEE,
    AssumedEffect,
    Budget,
    Census,
    Change,
    Cohort,
    Norms,
    Places,
    PlanInputs,
    Planning,
    ProgrammeInputs,
    Scenario,
    Staff,
    Teaching,
)
from core.project.study import Study
from tests.plans import inputs_for, plan_of, small_study

NEXT = 2027


def studied(assumed=(), **inputs):
    return small_study(Planning(inputs=PlanInputs(**inputs), assumed=assumed))


def response(name, slope, lag=0, logged=True, now=100.0, seen=(80.0, 130.0)):
    return Response(name, lag, slope, 0, True, logged, (), np.full((1, 3), now), seen, 0.1, (-1, 1))


def with_levers(*names, **settings):
    study = small_study(**dict.fromkeys(names, np.arange(1.0, 7)[None]))
    recipe = study.project.recipe
    for name in names:
        recipe = recipe.with_factor(recipe.factor(name).but(lever=True, **settings))
    return Study(study.project.but(recipe=recipe), study.imported)


def sought(study, responses, intake, period=NEXT):
    basis = plan_basis(study, *pipeline.forecast(study))
    return seek(basis, responses, Goal("Law", period, intake))


def test_a_per_cent_of_a_factor_that_may_be_zero_is_of_its_past_range():
    study = with_levers("Events")
    more = Change(lever="factor", factor="Events", period=NEXT, share=0.2)
    effect = response("Events", 0.01, logged=False, now=0, seen=(-10, 40))
    plan = make_plan(study, *pipeline.forecast(study), [effect], Scenario(name="A", changes=[more]))
    assert plan.planned.intake[0, 0, 0] == round(101 * np.exp(0.01 * 0.2 * 50))


def test_a_goal_moves_the_fee_itself_where_its_effect_is_assumed():
    fewer = AssumedEffect(factor=FEE, lag=0, percent=-0.5)
    found = sought(small_study(Planning(inputs=inputs_for(), assumed=[fewer])), (), 111)
    (change,) = found.scenario.changes
    assert (change.lever, change.scope, found.expected) == ("tuition", "Law", 111)
    assert change.share == pytest.approx((111 / 101) ** -2 - 1)


def test_factors_that_stand_for_the_fee_are_one_lever_with_both_effects():
    effects = [response("Tuition", -0.3, lag=1), response("Tuition to income", -0.2)]
    study = with_levers("Tuition", "Tuition to income")
    planning = study.project.planning.but(price_list="Tuition")
    (move,) = sought(
        study.deciding(study.project.but(planning=planning)), effects, 111, NEXT + 1
    ).levers
    assert (move.factor, move.act_by) == ("Tuition", NEXT)
    assert move.then == pytest.approx(100 * (111 / 101) ** -2)


@pytest.mark.parametrize(("kind", "goal", "then"), [("yes/no", 900, 1), ("number", 10, 0)])
def test_a_lever_stays_within_what_its_kind_allows(kind, goal, then):
    effect = replace(response("Fair", 0.2, logged=False, now=0.5, seen=(0, 1)), spread=0.5)
    found = sought(with_levers("Fair", kind=kind), [effect], goal)
    assert (found.reached, found.levers[0].then) == (False, then)


def test_a_cap_on_several_programmes_moves_with_their_places():
    places = [
        Places(programme=name, period=NEXT, places=n) for name, n in (("Law", 90), ("Art", 10))
    ]
    study = studied(terms=[ProgrammeInputs(programme="", cap=80)], places=places)
    more = Scenario(name="A", changes=[Change(lever="places", period=NEXT, share=0.1)])
    plans = (make_plan(study, *pipeline.forecast(study), (), one) for one in (None, more))
    assert [plan.planned.total("intake")[0, 0] for plan in plans] == [80, 88]


def test_a_cap_on_several_programmes_is_split_as_their_intake_is():
    plan = plan_of(studied(terms=[ProgrammeInputs(programme="", cap=224)]))
    assert plan.basis.places[:, 0].tolist() == [202, 22]


def test_empty_places_are_watched_only_where_a_programme_is_likely_not_to_fill():
    def told(places):
        plan = plan_of(studied(places=[Places(programme="Law", period=NEXT, places=places)]))
        return [line for line in map(str, watch_list(plan)) if "empty" in line]

    assert not told(101)
    assert told(300)[0].startswith(("About 19", "About 20"))


def test_a_faculty_s_salary_holds_for_departments_that_teach_no_one_else():
    hours = [("Law", "Legal"), ("Law", "Maths"), ("Art", "Maths")]
    teaching = [Teaching(programme=p, department=d, hours_per_group=100) for p, d in hours]
    norms, staff = Norms(hours_per_post=800, post_cost=10), [Staff(programme="Law", post_cost=30)]
    lessons = plan_of(studied(norms=norms, teaching=teaching, staff=staff)).resolved.lessons
    assert dict(zip(lessons.departments, lessons.post_cost, strict=True)) == {
        "Legal": 30,
        "Maths": 10,
    }


def test_a_retention_for_a_study_year_shows_that_the_programme_has_it():
    kept = Cohort(programme="Law", study_year=3, students=1, retention=0.9)
    lengths = [
        plan_of(studied(terms=[ProgrammeInputs(programme="Law", years=2)], cohorts=[one]))
        for one in (kept, kept.but(retention=None), kept.but(students=None, retention=None))
    ]
    assert [(plan.resolved.part_of_year[0] > 0).sum() for plan in lengths] == [3, 2, 3]


def test_last_year_s_count_is_rolled_on_and_not_taken_for_this_year_s():
    counts = [
        Census(programme="Law", period=2025, study_year=y, students=n)
        for y, n in ((1, 95), (2, 50), (3, 40))
    ]
    law = ProgrammeInputs(programme="Law", years=3, retention=0.8)
    assert plan_of(studied(terms=[law], censuses=counts)).resolved.students[0].tolist() == [
        101,
        76,
        40,
    ]


def test_periods_that_are_not_years_plan_the_intake_and_its_groups_alone():
    study = small_study()
    plan = plan_of(Study(study.project, replace(study.imported, calendar=Calendar("term", (1, 9)))))
    assert plan.planned.total("groups")[0, 0] == 5 + 2
    assert not {"hours", "posts", "revenue"} & set(plan.given)
    assert "need yearly data" in str(*inputs_lacking(plan))


def closed_art(**inputs):
    """Art took its last students in 2025."""
    study = studied(**inputs)
    (intake,) = study.imported.variables
    values = np.where([[0] * 6, [0] * 5 + [1]], 0, intake.values)
    return Study(
        study.project, replace(study.imported, variables=(replace(intake, values=values),))
    )


@pytest.mark.parametrize(("years", "taught"), [(1, ("Law",)), (3, ("Law", "Art"))])
def test_a_closed_programme_stays_while_its_length_leaves_it_students(years, taught):
    assert plan_of(closed_art(norms=Norms(years=years))).streams.names == taught


def test_students_on_the_books_tie_out_only_if_every_programme_has_a_count():
    def stated(*names):
        terms = [ProgrammeInputs(programme=name, on_books=200) for name in names]
        lines = tie_out(plan_of(studied(norms=Norms(years=3), terms=terms)))
        return next(line.stated for line in lines if line.figure == "students")

    assert np.isnan(stated("Law"))
    assert stated("Law", "Art") == 400


def test_a_per_cent_of_a_positive_factor_is_of_its_value():
    study = with_levers("Events")
    more = Scenario(
        name="A", changes=[Change(lever="factor", factor="Events", period=NEXT, share=0.2)]
    )
    plan = make_plan(study, *pipeline.forecast(study), [response("Events", 1)], more)
    assert plan.planned.intake[0, 0, 0] == round(101 * 1.2)


def test_a_goal_says_that_the_fee_shows_no_effect():
    study = with_levers("Tuition")
    planning = study.project.planning.but(price_list="Tuition")
    idle = replace(response("Tuition", -0.3), shown=False)
    found = sought(study.deciding(study.project.but(planning=planning)), [idle], 111)
    assert "The data show no effect of “Tuition”" in " ".join(map(str, found.reasons))


@pytest.mark.parametrize(
    ("overheads", "told"), [(111_000, True), (10_000, False), (200_000, False)]
)
def test_a_margin_whose_range_holds_a_loss_is_one_to_watch(overheads, told):
    terms, budgets = (
        [ProgrammeInputs(programme="", tuition=1000)],
        [Budget(programme="", overheads=overheads)],
    )
    lines = watch_list(plan_of(studied(terms=terms, budgets=budgets)))
    assert any("would be a loss" in str(line) for line in lines) is told
