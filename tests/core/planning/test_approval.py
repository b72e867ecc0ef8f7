"""An approved plan stays as it was, whatever a later version would work out."""

from datetime import date

import numpy as np
import pytest

from core.importing.plan_sheets import prices
from core.planning import load
from core.planning.approval import approval_of, approve, review
from core.project.planning import (
    Norms,
    Opening,
    PlanInputs,
    Planning,
    ProgrammeInputs,
    Scenario,
)
from core.project.study import Study
from core.storage.project_file import load_project, save_project
from tests.plans import college, college_sheets, plan_of, small_study
from tests.tables import make_panel, make_study

DAY = date(2026, 10, 1)
PAST = np.repeat([[50.0], [20.0]], 6, axis=1)


@pytest.fixture
def saved(tmp_path):
    """The college's approved plan, and its project after exactly that intake came."""
    plan = plan_of(college(tmp_path))
    sheets = college_sheets()
    for row, came in zip(sheets["Intake"][2:], (2027, 20, 30, 12, 41), strict=True):
        row.append(came)
    later = college(tmp_path, sheets, approvals=[approve(plan, "Senate", date(2026, 10, 1))])
    save_project(tmp_path / "p.intake", later, None)
    return plan, tmp_path / "p.intake"


def reviewed(path):
    study = load_project(path).study
    return review(study.project.planning.approvals[0], study, 2027)


def test_other_arithmetic_leaves_the_approved_figures_alone(saved, monkeypatch):
    plan, path = saved
    approved = {f: plan.planned.by_stream(f)[:, 0, 0] for f in reviewed(path).approved}
    study = plan.basis.study
    planning = study.project.planning.but(approvals=[reviewed(path).approval])
    study = Study(study.project.but(planning=planning), study.imported)
    assert approval_of(plan_of(study))

    monkeypatch.setattr(load, "whole_students", lambda students: np.floor(students / 2))
    held = reviewed(path)
    np.testing.assert_equal(held.approved, approved)
    assert held.outcome["revenue"].sum() < approved["revenue"].sum()
    assert held.rivals[0].groups > 0
    assert approval_of(plan_of(study)) is None


def test_other_words_for_funding_do_not_change_who_pays(saved, monkeypatch):
    plan, path = saved
    revenue = plan.figures["revenue"].planned[:, 0]
    monkeypatch.setattr(prices, "pays", lambda funding: funding == "Funded")
    assert plan_of(plan.basis.study).figures["revenue"].planned[:, 0] == pytest.approx(revenue)
    held = reviewed(path)
    assert held.approved["revenue"] == pytest.approx(revenue)
    assert held.outcome["revenue"] == pytest.approx(revenue)


def steady(intake=PAST, start=2021, **planning):
    return make_study(make_panel(intake, start), Planning(**planning), model="last-value")


def lasting(years, **norms):
    return PlanInputs(norms=Norms(years=years, **norms))


@pytest.mark.parametrize(
    ("change", "stands"),
    [
        ({}, True),
        ({"start": 2022}, False),
        ({"inputs": lasting(3)}, False),
        ({"inputs": lasting(2, ratio=10)}, False),
    ],
)
def test_an_approval_stands_only_for_the_same_years_rows_and_figures(change, stands):
    approval = approve(plan_of(steady(inputs=lasting(2))), "", DAY)
    study = steady(**{"inputs": lasting(2), "approvals": [approval]} | change)
    assert (approval_of(plan_of(study)) is not None) == stands


def test_the_same_figures_for_other_programmes_are_not_approved():
    approval = approve(plan_of(small_study(Planning())), "", DAY)
    other = small_study(Planning(approvals=[approval]), ("Law", "Music"))
    assert approval_of(plan_of(other)) is None


def test_a_programme_that_opened_is_reviewed_with_its_models_fee():
    opening = Opening(name="Design", like="u01", period=2027, intake=30)
    terms = [ProgrammeInputs(programme="u01", tuition=100, discount=0.5)]
    study = steady(
        inputs=PlanInputs(terms=terms),
        scenarios=[Scenario(name="A", openings=[opening])],
        scenario="A",
    )
    held = review(approve(plan_of(study), "", DAY), study, 2027)
    assert held.outcome["revenue"].tolist() == [0, 20 * 50, 30 * 50]


def test_a_newcomer_counts_with_its_own_inputs_and_later_ones_for_all_do_not():
    inputs = PlanInputs(terms=[ProgrammeInputs(programme="u00", tuition=100)])
    approval = approve(plan_of(steady(inputs=inputs)), "", DAY)
    came = np.vstack([PAST, np.full((2, 6), np.nan)])
    terms = [ProgrammeInputs(programme="u02", tuition=7), ProgrammeInputs(programme="", discount=1)]
    later = steady(np.column_stack([came, [50, 20, 10, 0]]), inputs=PlanInputs(terms=terms))
    held = review(approval, later, 2027)
    assert held.streams.names == ("u00", "u01", "u02")
    assert held.outcome["revenue"].tolist() == [5000, 0, 70]
    assert np.isnan(held.rivals[0].posts)


def test_a_plan_that_kept_no_fees_by_year_is_reviewed_with_its_own_tuition():
    inputs = PlanInputs(terms=[ProgrammeInputs(programme="", tuition=100)])
    approval = approve(plan_of(steady(inputs=inputs)), "", DAY)
    older = approval.but(programmes=[one.but(fees=()) for one in approval.programmes])
    panel = make_panel(np.column_stack([PAST, [50, 20]]), 2021, Tuition=np.full((2, 7), 300))
    later = make_study(panel, Planning(price_list="Tuition"))
    revenues = [review(one, later, 2027).outcome["revenue"].sum() for one in (approval, older)]
    assert revenues == [70 * 300, 70 * 100]
