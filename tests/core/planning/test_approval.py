"""An approved plan stays as it was, whatever a later version would work out."""

from datetime import date

import numpy as np
import pytest

from core.importing.plan_sheets import prices
from core.planning import load
from core.planning.approval import approval_of, approve, review
from core.project.study import Study
from core.storage.project_file import load_project, save_project
from tests.plans import college, college_sheets, plan_of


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
