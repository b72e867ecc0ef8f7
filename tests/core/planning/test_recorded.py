"""Whole plans, with all that the pages and the papers get from them."""

from datetime import date
from pathlib import Path

import numpy as np
import pytest

from core import pipeline
from core.importing.opening import open_study
from core.importing.options import Roles
from core.planning import subtotals, wording
from core.planning.approval import approval_of, approve, latest_review
from core.planning.basis.plan_basis import plan_basis
from core.planning.demand import demand_of
from core.planning.flow import flow_of, survival_of
from core.planning.goals import Goal, seek
from core.planning.movement import movement_told
from core.planning.notes import notes_on
from core.planning.plan import make_plan
from core.planning.proposals import appraise, outcomes, with_accepted
from core.planning.sharing import as_scenario, share_out
from core.planning.statement import amounts, staff_gap, statement_lines
from core.planning.tie_out import bridge, tie_out, tie_out_told
from core.planning.track_record import students_verdict
from core.planning.watch import watch_list
from core.project.planning import (
    AssumedEffect,
    Bounds,
    Change,
    Move,
    Opening,
    Override,
    Places,
    ProgrammeInputs,
    Proposal,
    Scenario,
)
from core.project.study import Study
from tests import university
from tests.offices import write_xlsx
from tests.plans import finance_sheets
from tests.recorded import check_recorded
from tests.university import NEXT, STREAMS, YEARS

pytestmark = pytest.mark.usefixtures("plain_blend")
RECORDED = Path(__file__).with_name("recorded")
PAYING_LAW = "Law / Full-time / Fee-paying"


def study_of(folder, sheets, roles=(), **recipe):
    study = open_study(write_xlsx(folder / "book.xlsx", sheets), Roles(**dict(roles))).study
    recipe = study.project.recipe.but(horizon=2, max_lag=1, **recipe)
    return Study(study.project.but(recipe=recipe), study.imported)


def deciding(study, norms=(), **planning):
    own = study.project.planning.but(**planning)
    inputs = own.inputs.but(norms=own.inputs.norms.but(**dict(norms)))
    return study.deciding(study.project.but(planning=own.but(inputs=inputs)))


@pytest.fixture(scope="module")
def ran(tmp_path_factory, plain_blend):
    study = study_of(tmp_path_factory.mktemp("university"), university.sheets())
    recipe = study.project.recipe
    for name, lag in (("Tuition", 0), ("Visitors", 1)):
        recipe = recipe.with_factor(recipe.factor(name).but(pinned_lag=lag, lever=True))
    study = Study(study.project.but(recipe=recipe), study.imported)
    return study, pipeline.run(study).main


def totals(plan):
    yield "headline", wording.headline(plan)
    yield from (
        (f"  {name}", own.total.point, own.total.lo80) for name, own in plan.figures.items()
    )


def told(plan):
    everyone, last = np.arange(len(plan.streams.names)), np.array([len(plan.forecast.streams) - 2])
    yield "streams", *plan.streams.names
    yield from totals(plan)
    yield from (("note", line) for line in notes_on(plan))
    yield from (("watch", line) for line in watch_list(plan))
    for name, own in plan.figures.items():
        yield wording.title_of(plan, name), own.last, own.planned[:, 0], own.band.hi80[:, -1]
    yield "retention", plan.resolved.retention.rates.round(3)
    yield "chances", plan.flagged[:, 0], plan.below_viable[:, 0], plan.one_more_group[:, 0]
    yield "break-even", plan.break_even and (plan.break_even.needed, plan.break_even.left)
    yield from ((one.title, amounts(plan, one, [everyone, last])) for one in statement_lines(plan))
    yield "staff", (gap := staff_gap(plan)) and (gap.in_post, gap.gap.point, gap.total.hi80)
    yield "tie-out", tie_out_told(plan), *tie_out(plan)
    yield (
        "bridge",
        *(step for name in plan.given[:: len(plan.given) - 1] for step in bridge(plan, name)),
    )
    yield "demand", (demand := demand_of(plan)), demand.applicants_for_a_place, demand.turned_away
    for rows in (everyone, last):
        yield "moved", movement_told(plan, rows)
        yield "flow", flow_of(plan, rows)
        yield "survival", survival_of(plan, rows)


def test_a_university_with_every_input(ran):
    study, main = ran
    plan = make_plan(study, main.forecast, main.responses)
    lines = [*told(plan), ("record", students_verdict(study, main.forecast, main.backtest))]
    lines += [
        (
            "response",
            one.factor,
            one.lag,
            one.slope,
            one.error,
            one.shown,
            one.seen,
            one.spread,
            one.departures,
            one.baseline[0],
        )
        for one in main.responses
    ]
    faculty, _, form, *_ = subtotals.breakdowns(plan.streams)
    for figure, by in (("students", faculty), ("groups", form), ("posts", None), ("margin", form)):
        own = subtotals.own_rows(plan, figure, by)
        rows = subtotals.outline(plan.streams, by, own, lambda path: "Health" not in path)
        figures = subtotals.line_figures(plan, figure, rows)
        triples = zip(rows, figures.last, figures.band.point[:, 0], strict=True)
        lines.append((figure, *((row.name, row.opened, *both) for row, *both in triples)))
    check_recorded(RECORDED / "university.txt", lines)


def all_students():
    top, *rows = university.intake_sheet()
    stream_of = {one[:4]: one for one in STREAMS}
    totals = [sum(university.roll(stream_of[tuple(row[:4])], row[4])) for row in rows]
    rows = [[*row[1:5], row[-1], total] for row, total in zip(rows, totals, strict=True)]
    return [[*top[1:5], "New entrants", "Total students"], *(r for r in rows if r[3] > 2015)]


OFFICES = {
    "entrants and all students": ({"Intake": all_students()}, {}, {}),
    "applications, and one count of students": (
        {name: rows for name, rows in university.sheets().items() if name != "Hours"}
        | {"Students": university.roll_sheet(YEARS[-1:])},
        {"targets": ("Applications",)},
        {"ratio": 17, "post_cost": 40_000, "fixed_at_entry": True, "shared_groups": False},
    ),
    "ratios and budgets": (finance_sheets(), {}, {"overhead_rate": 0.1, "overhead_share": 0.05}),
    "intake alone": (
        {"Intake": [[*row[1:5], row[-1]] for row in university.intake_sheet()]},
        {},
        {},
    ),
}


@pytest.mark.parametrize("office", OFFICES)
def test_offices_with_other_inputs(office, tmp_path):
    sheets, roles, norms = OFFICES[office]
    study = deciding(study_of(tmp_path, sheets, roles), norms)
    check_recorded(
        RECORDED / f"{office}.txt", told(make_plan(study, *pipeline.forecast(study), ()))
    )


def change(lever, share, scope="", period=NEXT, factor=""):
    return Change(lever=lever, share=share, scope=scope, period=period, factor=factor)


SCENARIOS = {
    "dearer": {"changes": [change("tuition", 0.6, "Law"), change("scholarships", 0.5)]},
    "the fee as a factor": {"changes": [change("factor", -0.05, factor="Tuition")]},
    "more": {"changes": [change("intake", 0.3), change("places", 0.2, "Nursing", NEXT + 1)]},
    "fewer": {"changes": [change("intake", -1, "Optics", NEXT - 2), change("places", -0.4)]},
    "kept": {"changes": [change("retention", 0.1, "Law"), change("group-size", -0.2, "Health")]},
    "gone": {"changes": [change("factor", 0.1, "Greek", factor="Weather")]},
    "open days": {"moves": [Move(factor="Visitors", stream=None, period=NEXT, value=300)]},
    "set fees": {
        "moves": [
            Move(factor="Tuition", stream=PAYING_LAW, period=NEXT + step, value=4100 + 200 * step)
            for step in (0, 1)
        ]
    },
    "openings": {
        "openings": [
            Opening(name="Midwifery", like="Nursing", period=NEXT + 1, intake=45),
            Opening(name="Law", like="Nursing", period=NEXT, intake=10),
        ]
    },
    "places": {"places": [Places(programme=PAYING_LAW, period=NEXT + 1, places=70)]},
}


def test_scenarios(ran):
    study, main = ran
    baseline, lines = make_plan(study, main.forecast, main.responses), []
    assumed = deciding(study, assumed=[AssumedEffect(factor="Visitors", lag=3, percent=0.01)])
    cases = [(study, name) for name in SCENARIOS] + [(assumed, "open days")]
    for own, name in [*cases, (deciding(study, {"quotas_return": True}), "more")]:
        plan = make_plan(own, main.forecast, main.responses, Scenario(name=name, **SCENARIOS[name]))
        lines += [(name, wording.against_baseline(plan, baseline), *wording.assumptions(plan))]
        lines += [("  intake", plan.figures["intake"].planned, plan.figures["intake"].total.hi80)]
        lines += [("  margin", plan.figures["margin"].total.figures, bridge(plan, "margin")[-2:])]
    check_recorded(RECORDED / "scenarios.txt", lines)


def test_goals_and_places_to_share(ran):
    study, main = ran
    basis = plan_basis(study, main.forecast)
    goals = [("", NEXT + 1, 400), ("Law", NEXT, 150), (PAYING_LAW, NEXT + 1, 900)]
    goals += [("Law / State-funded", NEXT + 1, 100), ("Nursing / State-funded", NEXT + 1, 40)]
    lines = [("goal", goal, seek(basis, main.responses, Goal(*goal))) for goal in goals]
    bounded = deciding(study, bounds=[Bounds(programme="Nursing", floor=20, ceiling=90)])
    plan = make_plan(bounded, main.forecast, main.responses)
    for total, aim, whole in (
        (150, "intake", False),
        (190, "margin", False),
        (140, "margin", True),
    ):
        sharing = share_out(plan, total, aim, whole)
        shared = make_plan(bounded, main.forecast, (), as_scenario(plan, sharing, "Shared"))
        lines += [
            (aim, wording.sharing_told(sharing, plan), sharing.proposed, sharing.pro_rata),
            ("  kept", *wording.assumptions(shared), shared.figures["intake"].planned[:, 0]),
        ]
    assert sharing.today.empty == pytest.approx(demand_of(plan).empty.sum(), abs=0.5)
    check_recorded(RECORDED / "goals.txt", lines)


def test_a_year_from_the_deans_proposals_to_the_real_intake(ran, tmp_path):
    study, main = ran
    proposals = [
        Proposal(programme=name, period=NEXT, intake=intake, reason="A", author="B", modelled=100)
        for name, intake in (("Law", 230), ("Optics", 9), ("Greek", 15))
    ]
    plan = make_plan(study := deciding(study, proposals=proposals), main.forecast, main.responses)
    overrides = with_accepted(plan, proposals[:1]) + [
        Override(figure=figure, name=name, study_year=year, period=NEXT, value=value, reason="C")
        for figure, name, year, value in (
            ("groups", "Nursing / Full-time", 1, 9),
            ("hours", "Languages", 0, 2500),
            ("posts", "Clinic", 0, 26),
            ("students", PAYING_LAW, 2, 90),
            ("posts", "Zoology", 0, 1),
        )
    ]
    plan = make_plan(study := deciding(study, overrides=overrides), main.forecast, main.responses)
    lines = [("deans", appraise(plan)), *totals(plan), ("notes", *notes_on(plan))]
    lines += [("subtotals", amounts(plan, line, [np.arange(3)])) for line in statement_lines(plan)]
    study = deciding(study, approvals=[approve(plan, "Senate", date(2026, 12, 1))])
    for own in (deciding(study, approvals=[]), study, deciding(study, overrides=[])):
        plan = make_plan(own, main.forecast, main.responses)
        lines.append(("standing", wording.standing(plan, approval_of(plan))))
    sheets = university.sheets() | {"Intake": university.intake_sheet([*YEARS, NEXT])}
    sheets["Intake"].append(
        ["Social", "Greek", "Full-time", "Fee-paying", NEXT, None, 50, None, 17]
    )
    inputs = study.project.planning.inputs
    greek = ProgrammeInputs(programme="Greek", tuition=3000, group_size=10)
    study = deciding(study, inputs=inputs.but(terms=[*inputs.terms, greek]))
    held = latest_review(Study(study.project, study_of(tmp_path, sheets).imported))
    lines += [
        ("outcome", wording.outcome_told(held, main.forecast.calendar), held.new, held.rivals)
    ]
    lines += [(f"  {name}", held.approved[name], held.outcome[name]) for name in held.approved]
    lines += [("nearer", *(actual for _, actual in outcomes(held, proposals)))]
    check_recorded(RECORDED / "approval.txt", lines)
