"""Places hold their own streams, act as a lever, and are shared out as well as can be."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import milp

from core import api
from core.errors import InputError
from core.factors.snapshots import take_snapshot
from core.importing.opening import open_study
from core.importing.review import read_sources
from core.operations.questions import open_questions, with_answers
from core.planning.demand import demand_of
from core.planning.sharing import Contenders, best_places, contenders_of, pro_rata, share_out
from core.project.planning import Bounds
from tests.offices import write_xlsx
from tests.plans import plan_of

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

YEARS = range(2015, 2027)


def mixed(folder, coming, more=()):
    """Funded places always fill, with five applicants for each. Art has none."""
    random, rows = np.random.default_rng(0), []
    for year in YEARS:
        for name, places in (("Law", 60), ("Physics", 30)):
            rows.append([year, name, "State-funded", places, 5 * places + year % 7, places])
        for name, paying in (("Law", 200), ("Physics", 20), ("Art", 90)):
            came = int(random.poisson(paying))
            rows.append([year, name, "Fee-paying", None, 3 * came + year % 5, came])
    head = ["Year", "Programme", "Funding", "Places", "Applications", "Enrolled"]
    sheets = {
        "Intake": [head, *rows],
        "Next": [["Programme", "Places 2027"], *coming],
        **dict(more),
    }
    return write_xlsx(folder / "mixed.xlsx", sheets)


def intakes(table):
    rows = table[(table.figure == "intake") & (table.level == "programme")]
    return dict(zip(rows.name, rows.plan, strict=True))


def test_coming_places_move_the_funded_streams_and_leave_those_who_pay(tmp_path):
    planned = intakes(
        api.plan(mixed(tmp_path, [["Law", 100], ["Physics", 20], ["Art", 0]]), horizon=1)
    )
    assert planned["Law / State-funded"] == pytest.approx(100, abs=6)
    assert planned["Physics / State-funded"] == 20
    usual = intakes(api.plan(mixed(tmp_path, [["Law", 60], ["Physics", 30]]), horizon=1))
    for name in ("Law / Fee-paying", "Art / Fee-paying"):
        assert planned[name] == usual[name] > 80


def test_places_for_a_stream_that_never_had_any_hold_it(tmp_path):
    planned = intakes(api.plan(mixed(tmp_path, [["Law", 60], ["Art", 70]]), horizon=1))
    assert planned["Art / Fee-paying"] == 70


def test_places_are_a_lever_that_moves_only_streams_with_places(tmp_path):
    path = mixed(tmp_path, [["Law", 60], ["Physics", 30]])
    before, after = (
        intakes(api.plan(path, horizon=1, what_if=change)) for change in ([], ["places=+10%"])
    )
    assert (after["Law / State-funded"], after["Physics / State-funded"]) == (66, 33)
    assert after["Law / Fee-paying"] == before["Law / Fee-paying"]


def test_demand_is_told_from_applications(tmp_path):
    plan = plan_of(open_study(mixed(tmp_path, [["Law", 60], ["Physics", 30]])).study)
    demand = demand_of(plan)
    assert [plan.streams.names[row] for row in demand.rows] == [
        "Law / State-funded",
        "Physics / State-funded",
    ]
    assert demand.turned_away.tolist() == [243, 123]
    assert (demand.chance_of_filling > 0.9).all()


def test_origin_and_sex_share_their_groups_and_form_does_not(tmp_path):
    def groups(heading, members):
        rows = [[year, "Law", one, 10 + year % 2] for year in YEARS for one in members]
        sheets = {"Intake": [["Year", "Programme", heading, "Enrolled"], *rows]}
        table = api.plan(write_xlsx(tmp_path / f"{heading}.xlsx", sheets), horizon=1)
        return table[(table.figure == "groups") & (table.level == "total")].plan.item()

    assert groups("Sex", ["Men", "Women"]) == groups("Nationality", ["Irish", "Other"]) == 1
    assert groups("Form", ["Full-time", "Part-time"]) == 2


def contenders(seed, streams):
    random = np.random.default_rng(seed)
    return Contenders(
        rows=np.arange(streams),
        today=random.integers(2, 9, streams).astype(float),
        demand=random.uniform(1, 9, (streams, 1)) * random.lognormal(0, 0.3, (streams, 40)),
        admits=np.ones((streams, 40)),
        floors=random.integers(0, 3, streams),
        ceilings=random.integers(8, 13, streams),
        group_sizes=random.integers(2, 4, streams),
        left=random.uniform(5, 10, streams),
        group_costs=random.uniform(0, 9, streams),
    )


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    st.integers(0, 999), st.integers(9, 20), st.sampled_from(["intake", "margin"]), st.booleans()
)
def test_no_other_sharing_does_better(seed, total, aim, whole):
    streams = contenders(seed, 3)

    def worth(places):
        places = np.array(places, dtype=float)
        brought = streams.intake(places) if aim == "intake" else streams.margin(places, whole)
        return brought.sum(axis=0).mean()

    steps = streams.group_sizes if whole else (1, 1, 1)
    allowed = [
        [n for n in range(low, high + 1) if n % step == 0]
        for low, high, step in zip(streams.floors, streams.ceilings, steps, strict=True)
    ]
    ways = [way for way in itertools.product(*allowed) if sum(way) <= total]
    fullest = [way for way in ways if sum(way) == max(map(sum, ways))]
    best = best_places(streams, total, aim, whole)
    assert tuple(best) in fullest
    assert worth(best) == pytest.approx(max(map(worth, fullest)), abs=1e-3)
    assert pro_rata(streams, total).sum() == total


@pytest.mark.parametrize("aim", ["intake", "margin"])
def test_whole_groups_among_many_streams_are_as_good_as_an_integer_programmes(aim):
    # With the small groups first, a wrong start would drift out of the search's reach.
    streams, total = replace(contenders(0, 80), group_sizes=np.repeat([1, 3], 40)), 401
    sizes = np.arange(13.0)
    brought = streams.intake if aim == "intake" else lambda places: streams.margin(places, True)
    worth = np.column_stack([brought(np.full(80, size)).mean(axis=1) for size in sizes])
    allowed = (sizes % streams.group_sizes[:, None] == 0) & (sizes >= streams.floors[:, None])
    allowed &= sizes <= streams.ceilings[:, None]
    one_each = (np.kron(np.eye(80), np.ones(13)), 1, 1)
    all_used = (np.tile(sizes, 80), total, total)
    solved = milp(
        -worth.ravel(),
        integrality=1,
        bounds=(0, allowed.ravel()),
        constraints=[one_each, all_used],
        options={"mip_rel_gap": 0},
    )
    best = best_places(streams, total, aim, whole=True)
    assert best.sum() == total
    assert brought(best).mean(axis=1).sum() == pytest.approx(-solved.fun, abs=1e-3)


def simulated(folder, seed):
    """Its places were set long ago. Also returns each programme's true demand."""
    random = np.random.default_rng(seed)
    places = random.integers(4, 16, 12) * 10
    demand, rows = places * random.uniform(0.5, 1.7, 12), []
    for year, (at, name) in itertools.product(YEARS, enumerate("ABCDEFGHIJKL")):
        wanted = int(random.poisson(demand[at]))
        applied = int(random.poisson(3 * wanted))
        rows.append([year, f"{name}ology", int(places[at]), applied, min(wanted, int(places[at]))])
    sheets = {"Intake": [["Year", "Programme", "Places", "Applications", "Enrolled"], *rows]}
    return open_study(write_xlsx(folder / f"{seed}.xlsx", sheets)).study, demand


def test_the_proposal_fills_more_of_the_true_demand_than_todays_places(tmp_path):
    study, demand = simulated(tmp_path, 1)
    plan = plan_of(study)
    today = contenders_of(plan).today
    sharing = share_out(plan, int(today.sum()))
    had, got = (np.minimum(demand, own).sum() for own in (today, sharing.proposed.places))
    assert got - had > 0.5 * (min(demand.sum(), today.sum()) - had) > 0
    assert sharing.today.beaten > 0.9
    assert sharing.beyond_history.tolist() == (sharing.proposed.places > 1.1 * today).tolist()

    bounds = [Bounds(programme="Aology", floor=7, ceiling=7)]
    fixed = study.deciding(study.project.but(planning=study.project.planning.but(bounds=bounds)))
    plan = replace(plan, basis=replace(plan.basis, study=fixed))
    assert share_out(plan, 900).proposed.places[0] == 7
    with pytest.raises(InputError, match="allow from 95"):
        share_out(plan, 10)


def test_the_plan_is_built_on_the_places_that_were_shared_out(tmp_path):
    table = api.plan(mixed(tmp_path, [["Law", 60], ["Physics", 30]]), horizon=1, share_places=120)
    assert table[(table.figure == "places") & (table.level == "programme")].plan.sum() == 120


@pytest.mark.parametrize(("coming", "answer", "funded"), [(70, "filled", 70), (70, "spare", 60)])
def test_it_is_asked_whether_funded_places_filled_where_only_more_are_given(
    tmp_path, coming, answer, funded
):
    rows = [["Law", "Funded", *[60] * 12], ["Law", "Fee-paying", *[40] * 12]]
    places = [["Programme", "Funded places 2027", "Paid places 2027"], ["Law", coming, 90]]
    sheets = {"Intake": [["Programme", "Funding", *YEARS], *rows], "Places": places}
    study = open_study(write_xlsx(tmp_path / "a.xlsx", sheets)).study
    assert [one.key for one in open_questions(study)] == ["funded places 2027"]
    study = with_answers(study, [("funded places 2027", answer)])
    assert plan_of(study).planned.intake[:, 0, 0] == pytest.approx([funded, 40], abs=1)


@pytest.mark.parametrize(("before", "funded"), [(60, 65), (59, 60)])
def test_a_small_rise_in_places_is_followed_where_the_intake_stood_still(tmp_path, before, funded):
    rows = [["Law", "Funded", *[60] * 10, before, 60], ["Law", "Fee-paying", *[900] * 12]]
    places = [["Programme", "Funded places 2027"], ["Law", 65]]
    sheets = {"Intake": [["Programme", "Funding", *YEARS], *rows], "Places": places}
    study = open_study(write_xlsx(tmp_path / "a.xlsx", sheets)).study
    assert open_questions(study) == []
    assert plan_of(study).planned.intake[0, 0, 0] == pytest.approx(funded, abs=1)


@pytest.mark.parametrize("heading", ["{}年计划数", "{}年", "{}年招生计划"])
def test_a_chinese_admissions_plan_for_two_years_is_the_places(tmp_path, heading):
    intake = [["专业", *YEARS], ["土木工程", *[95] * 12], ["护理学", *[190] * 12]]
    head = ["专业", *(heading.format(year) for year in (2026, 2027))]
    places = [["2027年分专业招生计划"], [], head, ["土木工程", 96, 80], ["护理学", 192, 212]]
    book = write_xlsx(tmp_path / "a.xlsx", {"历年报到人数": intake, "招生计划": places})
    assert plan_of(open_study(book).study).planned.intake[:, 0, 0] == pytest.approx(
        [79, 210], abs=1
    )


def test_a_closed_programme_keeps_no_places(tmp_path):
    rows = [["Programme", "Year", "Enrolled", "Places"], *(["Law", y, 95, 100] for y in YEARS)]
    rows += [["French", year, 40, 45] for year in YEARS[:-2]]
    plan = plan_of(
        open_study(
            write_xlsx(
                tmp_path / "a.xlsx", {"Intake": rows, "Norms": [["Length", 4], ["Group size", 25]]}
            )
        ).study
    )
    assert (plan.streams.names, demand_of(plan).places.tolist()) == (("Law", "French"), [100])


def funded_office(folder, last, coming):
    years = range(2015, last + 1)
    funded = [60 if year < 2026 else 75 for year in years]
    rows = [["Law", "Funded", *funded], ["Law", "Fee-paying", *[40] * len(years)]]
    places = [["Programme", f"Funded places {last + 1}"], ["Law", coming]]
    sheets = {"Intake": [["Programme", "Funding", *years], *rows], "Places": places}
    return write_xlsx(folder / "a.xlsx", sheets)


def test_places_that_were_filled_tell_a_past_trial_nothing(tmp_path):
    study = open_study(funded_office(tmp_path, 2026, 90)).study
    study = with_answers(study, [("funded places 2027", "filled")])
    then, now = (take_snapshot(study.panel, study.project.recipe, at) for at in (2025, None))
    assert np.isnan(then.places).all()
    assert now.places[0, now.now : now.now + 2].tolist() == [75, 90]


def test_the_earlier_workbooks_places_show_whether_they_filled(tmp_path):
    study = open_study(funded_office(tmp_path, 2025, 75)).study
    study = with_answers(study, [("funded places 2026", "spare")])
    funded_office(tmp_path, 2026, 90)
    study = read_sources(study.project.sources, study).study
    assert open_questions(study) == []
    assert plan_of(study).planned.intake[0, 0, 0] == pytest.approx(90, abs=1)
