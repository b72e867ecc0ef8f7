"""The students on the books: read as offices keep them, and forecast from their own cohorts."""

from dataclasses import replace
from datetime import date

import numpy as np
import openpyxl
import pytest

from core import pipeline
from core.exporting.plan_files import export_plan, plan_rows
from core.importing.reader import read_books, tables_of
from core.importing.review import books_of
from core.operations import outputs
from core.operations.questions import open_questions
from core.planning.approval import _worked_out, approval_of, approve, frozen_streams
from core.planning.basis.rolls import with_counts
from core.planning.flow import flow_of, survival_of
from core.planning.plan import make_plan
from core.planning.tie_out import standing_plan, tie_out
from core.planning.track_record import students_from, track_record
from core.planning.wording import headline, title_of
from core.project.planning import Cohort
from core.project.study import Study
from tests.offices import opened, write_xlsx
from tests.rolls import (
    SIZES,
    YEARS,
    across,
    all_students,
    by_year,
    down,
    entrants,
    intake_rows,
    one_count,
    planned,
    study_of,
)

INTAKE = sum(entrants(name, 2026) for name in SIZES)


def new_and_others(counts):
    return counts[0], sum(counts[1:])


def new_and_all(counts):
    return counts[0], sum(counts)


def in_groups(rows):
    """Each count as two groups, whose names change from year to year."""
    halves = [
        [*row[:-1], f"{row[0][0]}{row[1]}-{row[-2]}{group}", half]
        for row in rows[1:]
        for group, half in (("a", row[-1] // 2), ("b", row[-1] - row[-1] // 2))
    ]
    return [[*rows[0][:-1], "Group", rows[0][-1]], *halves]


def years_across():
    rows = [
        [name, f"Year {age + 1}", *(by_year(name, year)[age] for year in YEARS)]
        for name in SIZES
        for age in range(3)
    ]
    return [["Programme", "Stage", *YEARS], *rows]


def new_and_returning_down():
    rows = [
        [name, year, *own]
        for name in SIZES
        for year in YEARS
        for own in zip(("New", "Continuing"), new_and_others(by_year(name, year)), strict=True)
    ]
    return [["Programme", "Year", "Type", "Headcount"], *rows]


def one_count_down(labels=(1, 2, 3), heading="Study year"):
    return [[row[0], *row[2:]] for row in down(labels, heading) if row[1] in ("Year", 2026)]


LAYOUTS = {
    "numbers down": down(),
    "Roman numerals down": down(("I", "II", "III"), "Курс"),
    "names down": down(("Freshman", "Sophomore", "Junior"), "Class"),
    "words down": down(("First year", "Second year", "Third year"), "Stage"),
    "with no heading of programmes": [["Name", *down()[0][1:]], *down()[1:]],
    "a column for each sex": [
        [*down()[0][:3], "Men", "Women"],
        *([*row[:3], row[3] // 3, row[3] - row[3] // 3] for row in down()[1:]),
    ],
    "a row for each group": in_groups(down()),
    "years across": years_across(),
    "across with a total": across(["Yr 1", "Yr 2", "Yr 3", "Total"], lambda c: [*c, sum(c)]),
    "across in Chinese": across(["一年级", "二年级", "三年级"]),
    "across in Russian": across(["Первый курс", "Второй курс", "Третий курс"]),
    "a sheet for each year": {str(year): one_count(year) for year in YEARS},
    "new and returning": across(["New", "Returning"], new_and_others),
    "new and returning down": new_and_returning_down(),
    "new and total": across(["New", "Total"], new_and_all),
    "intake and enrolment": across(["Intake", "Enrolment"], new_and_all),
    "admitted and enrolled": across(["Admitted", "Enrolled"], new_and_all),
    "Russian intake and roll": across(["Принято", "Контингент"], new_and_all),
    "Chinese intake and roll": across(["招生数", "在校生数"], new_and_all),
    "all students on their own sheet": {
        "Intake": intake_rows(),
        "Roll": across(["All students"], lambda counts: [sum(counts)]),
    },
    "one count": {"Intake": intake_rows(), "Roll": one_count()},
    "one count in names": {
        "Intake": intake_rows(),
        "Roll": one_count_down(("Freshman", "Sophomore", "Junior"), "Class"),
    },
    "one count in groups": {"Intake": intake_rows(), "Roll": in_groups(one_count_down())},
    "counts beside the intake": {"Intake": intake_rows(), "Roll": down()},
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_layout_gives_the_intake_the_students_and_the_retention(tmp_path, layout):
    study = study_of(tmp_path, LAYOUTS[layout])
    plan = standing_plan(study)
    assert not open_questions(study)
    assert set(plan.streams.members("programme")) == set(SIZES)
    lines = {line.figure: line for line in tie_out(plan)}
    assert lines["intake"].worked_out == INTAKE
    assert lines["students"].worked_out == lines["students"].stated == all_students()
    assert plan.resolved.terms["years"].tolist() == [3] * len(plan.streams.names)
    assert plan.resolved.retention.rates[:, :2] == pytest.approx(
        np.tile([0.8, 0.75], (len(plan.streams.names), 1)), abs=0.04
    )
    assert plan.planned.total("students")[-1, 0] == pytest.approx(2.4 * INTAKE, rel=0.01)
    assert not plan.rests_on_nobody_leaving()


@pytest.mark.parametrize(
    ("title", "left"), [("New students", (1, 0.4, 0.1)), ("Sheet1", (1, 0.1, 0.05))]
)
def test_entrants_by_the_year_that_they_enter_are_no_cohorts(tmp_path, title, left):
    wide = across(["Year 1", "Year 2", "Year 3", "Total"], lambda c: [*c, sum(c)], left)
    for rows in (wide, down(left=left)):
        plan = planned(tmp_path, {title: rows})
        assert plan.figures["intake"].last.sum() == all_students(left=left)
        assert plan.resolved.students.shape[1] == 1


def test_a_column_that_is_asked_for_by_name_is_forecast_as_it_stands(tmp_path):
    study = opened(write_xlsx(tmp_path / "roll.xlsx", down()), targets=("Students",)).study
    assert study.panel.per_stream("Students")[:, -1].sum() == all_students()


def test_read_gives_the_rows_as_the_file_has_them_each_with_its_kind(tmp_path):
    rows = [row for row in outputs.read(study_of(tmp_path, down())).rows if row[1] == "2026"]
    kinds = "target", "students", "students"
    assert rows[:3] == [
        (f"Law / {year}", "2026", "Students", students, kind)
        for year, students, kind in zip((1, 2, 3), by_year("Law", 2026), kinds, strict=True)
    ]


def test_next_year_and_a_new_study_year_are_read_on_refresh(tmp_path):
    study = study_of(tmp_path, down())
    later = [[n, 2027, k, c] for n in SIZES for k, c in enumerate([*by_year(n, 2027), 50], 1)]
    write_xlsx(tmp_path / "roll.xlsx", [*down(), *later])
    books = books_of(study.project.sources, study)
    plan = standing_plan(read_books(books, tables_of(books), study))
    assert plan.figures["students"].last.sum() == all_students(2027) + 150
    assert plan.resolved.terms["years"].tolist() == [4, 4, 4]


def test_a_total_for_a_programme_is_split_among_its_streams(tmp_path):
    intake = [
        [name, form, year, half]
        for name, year, whole in intake_rows()[1:]
        for form, half in (("Full-time", whole - whole // 4), ("Part-time", whole // 4))
    ]
    sheets = LAYOUTS["all students on their own sheet"]
    sheets = sheets | {"Intake": [["Programme", "Form", "Year", "Intake"], *intake]}
    assert planned(tmp_path, sheets).figures["students"].last.sum() == all_students()


def test_a_part_of_the_entrants_does_not_make_them_all_students(tmp_path):
    rows = across(["International freshmen", "Enrolled"], lambda c: [c[0] // 4, c[0]])
    assert study_of(tmp_path, rows).project.recipe.factor("Enrolled").holds == "entrants"


def test_all_students_alone_are_asked_about_and_never_planned_as_entrants(tmp_path):
    rows = across(["Students"], lambda counts: [sum(counts)])
    (question,) = open_questions(study_of(tmp_path, rows), "plan")
    assert not open_questions(study_of(tmp_path, rows), "forecast")
    for answer, intake in (("3", all_students() / 3), ("entrants", all_students())):
        study = study_of(tmp_path, rows, [(question.key, answer)])
        assert not open_questions(study)
        first = standing_plan(study).planned
        assert first.total("intake")[0, 0] == pytest.approx(intake, abs=2)
        assert first.total("students")[0, 0] == pytest.approx(all_students(), abs=5)
    assert not open_questions(study_of(tmp_path, {"Intake": rows}))


@pytest.mark.parametrize("title", ["Students on 1 October 2022", "Students on 1 March 2023"])
def test_a_count_belongs_to_the_year_in_its_title(tmp_path, title):
    plan = planned(tmp_path, {"Intake": intake_rows(), "Roll": [[title], [], *one_count(2022)]})
    assert {census.period for census in plan.resolved.inputs.censuses} == {2022}
    assert plan.figures["students"].last.sum() == pytest.approx(all_students(), abs=3)


def test_those_who_repeat_do_not_lengthen_a_programme(tmp_path):
    roll = [*one_count_down(), ["Law", 4, 1], ["Nursing", 4, 6]]
    plan = planned(tmp_path, {"Intake": intake_rows(), "Roll": roll})
    assert plan.resolved.terms["years"].tolist() == [3, 3, 3]
    assert plan.figures["students"].last.sum() == all_students() + 7


def test_a_programme_with_no_graduates_yet_lasts_as_long_as_the_others(tmp_path):
    sheets = {
        "Intake": [*intake_rows(), ["Art", 2025, 50], ["Art", 2026, 50]],
        "Roll": [*one_count(), ["Art", 50, 40]],
    }
    assert planned(tmp_path, sheets).planned.students[3, :, 0, 0].tolist() == [50, 40, 30]


def test_what_is_given_beats_the_estimate(tmp_path):
    given = [["Programme", "Length", "Retention"], ["Law", 2, None], ["Nursing", None, 0.5]]
    resolved = planned(tmp_path, {"Data": down(), "Programmes": given}).resolved
    assert resolved.terms["years"].tolist() == [2, 3, 3]
    assert resolved.retention.rates[1, :2].tolist() == [0.5, 0.5]
    assert resolved.students.sum() == all_students()
    norms = [["Retention", 0.9], ["Largest group", 20]]
    assert (
        planned(tmp_path, {"Data": down(), "Norms": norms}).resolved.retention.rates == 0.9
    ).all()


def test_recent_years_weigh_more(tmp_path):
    rows = [[n, y, 200, 180 if y < 2023 else 140] for n in SIZES for y in YEARS]
    plan = planned(tmp_path, [["Programme", "Year", "Year 1", "Year 2"], *rows])
    assert plan.resolved.retention.rates[:, 0] == pytest.approx([0.71] * 3, abs=0.02)


def test_figures_say_when_nobody_is_taken_to_leave(tmp_path):
    lengths = [["Programme", "Length"], *([name, 3] for name in SIZES)]
    plan = planned(tmp_path, {"Intake": intake_rows(), "Programmes": lengths})
    assert str(title_of(plan, "groups")) == "Groups, if nobody leaves"
    assert str(title_of(plan, "intake")) == "Intake"
    assert "If nobody leaves: Students" in str(headline(plan))


def random_roll(random, spread, programmes=40):
    """Each year's cohorts go on by chance, at rates that stray by `spread`. With the next year."""
    sizes, length = random.integers(40, 400, programmes), random.integers(2, 6)
    counts = np.zeros((programmes, 18, length), np.int64)
    counts[..., 0] = random.poisson(sizes[:, None], counts.shape[:2])
    for year in range(1, 18):
        rates = (0.8 + spread * random.standard_normal((programmes, 1))).clip(0, 1)
        counts[:, year, 1:] = random.binomial(counts[:, year - 1, :-1], rates)
    header = ["Programme", "Year", *(f"Year {n + 1}" for n in range(length))]
    rows = [
        [f"P{p}", 2010 + y, *counts[p, y].tolist()] for p in range(programmes) for y in range(6, 17)
    ]
    return [header, *rows], counts


@pytest.mark.parametrize("spread", [0, 0.08])
def test_the_flow_adds_up_and_the_ranges_hold_whatever_the_rates_do(tmp_path, spread):
    random, inside = np.random.default_rng(24), []
    for _ in range(5):
        rows, counts = random_roll(random, spread)
        plan = planned(tmp_path, rows)
        many = replace(plan.forecast, paths=np.repeat(plan.forecast.paths, 200, axis=0))
        plan = make_plan(plan.basis.study, many, ())
        assert (plan.resolved.students == counts[:, -2]).all()
        flow = flow_of(plan, np.arange(len(counts)))
        staying = flow.students - flow.graduating - flow.leaving + flow.joining
        assert (staying[:-1] == flow.going_on[1:]).all()
        assert (flow.graduating[1:] == plan.planned.total("graduates")[:, 0]).all()
        low, high = np.quantile(
            plan.sample_paths.students[:, 1:, 0].sum(axis=1), (0.1, 0.9), axis=1
        )
        came = counts[:, -1, 1:].sum(axis=1)
        inside += ((low <= came) & (came <= high)).tolist()
    assert 0.7 < np.mean(inside) < 0.9


def test_each_intake_has_its_survival(tmp_path):
    survival = survival_of(planned(tmp_path, down()), np.array([0]))
    assert survival.entered.tolist() == [entrants("Law", 2026 - age) for age in range(3)]
    assert survival.present == pytest.approx([1, 0.8, 0.6])
    assert survival.finishing == pytest.approx([0.6] * 3, abs=0.01)


@pytest.mark.parametrize("layout", ["numbers down", "new and total", "counts beside the intake"])
def test_a_past_forecast_of_students_does_not_see_what_came_later(tmp_path, layout):
    def doubled(rows):
        return [[*r[:-1], 2 * r[-1]] if r[1] in (2025, 2026) else r for r in rows]

    sheets = LAYOUTS[layout] if isinstance(LAYOUTS[layout], dict) else {"Data": LAYOUTS[layout]}
    changed = {name: doubled(rows) for name, rows in sheets.items()}
    one, other = (planned(tmp_path, own).basis for own in (sheets, changed))
    assert (
        students_from(one, 2, np.ones((3, 2))) == students_from(other, 2, np.ones((3, 2)))
    ).all()
    assert one.resolved.students.sum() < other.resolved.students.sum()


def test_the_record_the_exports_and_an_approval_rest_on_the_cohorts(tmp_path):
    study = study_of(tmp_path, down())
    recipe = study.project.recipe.but(model="last-value", horizon=2, max_lag=1)
    study = Study(study.project.but(recipe=recipe), study.imported)
    results = pipeline.run(study)
    plan = make_plan(study, results.main.forecast, ())
    record = track_record(plan.basis, results.main.backtest)
    assert record.origins > 2
    assert 0 < record.miss < 0.1

    rows = [row for row in plan_rows(plan) if row[:3] == ("students", "by programme", "Law")]
    assert [row[5] for row in rows] == plan.planned.enrolled[0, :, 0].tolist()
    assert all(row[6] < row[5] < row[7] for row in rows)
    export_plan(tmp_path / "plan.xlsx", "College", study, results)
    sheet = openpyxl.load_workbook(tmp_path / "plan.xlsx")["Graduates"]
    assert any(str(cell.value).replace("'", "").startswith("=Students!") for cell in sheet["B"])

    approval = approve(plan, "", date(2027, 1, 1))
    again = _worked_out(approval, frozen_streams(approval), approval.inputs)
    assert (again.students == plan.planned.students).all()
    planning = study.project.planning.but(approvals=[approval])
    later = make_plan(study.deciding(study.project.but(planning=planning)), plan.forecast, ())
    assert approval_of(later) == approval


def test_a_count_for_one_programme_leaves_the_others_in_that_year_as_they_were(tmp_path):
    basis = standing_plan(study_of(tmp_path, {"Intake": intake_rows(), "Roll": down()})).basis
    first, lengths = basis.streams.names[0], basis.resolved.terms["years"]
    counts = {2: [Cohort(programme=first, study_year=2, students=7)]}
    expected = basis.roll.by_year.copy()
    expected[0, -3, 1] = 7
    np.testing.assert_equal(
        with_counts(basis.roll, counts, basis.streams, lengths).by_year, expected
    )
    assert np.isfinite(expected[1:, -3, 1]).all()


def test_counts_by_study_year_are_the_history_beside_a_table_that_is_none(tmp_path):
    births = [["Year", "Births"], *([year, 9000 + year] for year in YEARS)]
    study = study_of(tmp_path, {"Roll": down(), "Region": births})
    assert standing_plan(study).basis.past[:, 0].sum() == INTAKE


def test_a_retention_near_everyone_has_no_wide_doubt(office):
    roll = [["Programme", "Year 1", "Year 2"], ["Law", 100, 99], ["History", 100, 99]]
    retention = standing_plan(office(Roll=roll)).resolved.retention
    assert (retention.own_spread, retention.common_spread) == pytest.approx((0.01, 0.005))
