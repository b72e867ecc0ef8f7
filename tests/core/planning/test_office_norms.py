"""Norms as offices word them: by level, by study year, or beside a unit."""

import numpy as np
import pytest

from core.importing.files.workbooks import read_sheets
from core.importing.plan_sheets.finding import are_norms
from core.operations.questions import open_questions, with_answers
from core.planning.notes import data_notes
from core.planning.tie_out import standing_plan, tie_out
from tests.core.planning.test_budget_totals import STAFFED
from tests.core.planning.test_office_sheets import INTAKE, NAMES, by_programme
from tests.offices import opened, write_xlsx

ROLL = {"Students": STAFFED["Students"]}


def last_year(study, *figures):
    return [standing_plan(study).last_year.total(figure).sum() for figure in figures]


@pytest.mark.parametrize("unit", ["ч", "акад. ч.", "ед."])
def test_a_unit_between_a_norm_and_its_figure_is_not_its_name(office, unit):
    norms = [
        ["Показатель", "Ед. изм.", "Значение"],
        ["Учебная нагрузка на одну группу в год", unit, 1000],
        ["Годовая нагрузка на 1 ставку ППС", unit, 800],
    ]
    assert last_year(office(**ROLL, Нормативы=norms), "groups", "posts") == [24, 30]


@pytest.mark.parametrize(
    ("names", "size", "aid"),
    [
        (
            ["Право", "Право (магистратура)", "История (магистратура)"],
            "Наполняемость группы (магистратура)",
            "Стипендии (магистратура)",
        ),
        (
            ["Law", "Master of Law", "Master of Arts"],
            "Group size, postgraduate",
            "Postgraduate scholarships",
        ),
    ],
)
def test_a_norm_for_a_level_is_for_the_programmes_named_so(tmp_path, names, size, aid):
    intake = [["Programme", *range(2017, 2027)], *([name, *[60] * 10] for name in names)]
    norms = [["Group size", 30], [size, 10], ["Length", 1], ["Tuition", 5000], [aid, 80_000]]
    study = opened(write_xlsx(tmp_path / "a.xlsx", {"Intake": intake, "Norms": norms})).study
    assert last_year(study, "groups", "revenue") == [2 + 6 + 6, 180 * 5000 - 80_000]
    assert open_questions(study) == []


@pytest.mark.parametrize(
    ("heading", "values", "figure", "total"),
    [
        ("Hours per group", (900, 600, 300), "hours", 8 * 1800),
        ("Group size", (22, 20, 18), "groups", 2 * (5 + 5 + 6)),
        ("Students per post", (40, 20, 10), "posts", 5 + 10 + 20),
    ],
)
def test_a_norm_by_study_year_is_averaged_and_not_added_up(office, heading, values, figure, total):
    listed = [[f"Year {year}", value] for year, value in enumerate(values, 1)]
    norms = [["Hours per post", 800], ["Cost of a post", 50_000], [], ["Study year", heading]]
    assert last_year(office(**ROLL, Norms=norms + listed), figure) == [pytest.approx(total)]


@pytest.mark.parametrize(("rows", "norms"), [(2, True), (1, False)])
def test_two_named_figures_are_norms_on_a_sheet_of_any_name(tmp_path, rows, norms):
    book = write_xlsx(tmp_path / "a.xlsx", [["Group size", 20], ["Hours per post", 800]][:rows])
    assert are_norms(*read_sheets(book)) is norms


@pytest.mark.parametrize(
    ("names", "label", "groups"),
    [
        (["机械设计制造", "视觉传达设计", "设计"], "视觉传达设计专业班额", 2 + 6 + 2),
        (["机械设计制造", "视觉传达设计", "生物"], "生物、机械设计制造班额", 6 + 2 + 6),
        (["Law", "Nursing", "Fine Art"], "Group size for Nursing and Fine Art courses", 2 + 6 + 6),
    ],
)
def test_a_norm_that_names_programmes_is_for_them_alone(tmp_path, names, label, groups):
    intake = [["Programme", *range(2017, 2027)], *([name, *[60] * 10] for name in names)]
    norms = [["Group size", 30], [label, 10], ["Length", 1]]
    study = opened(write_xlsx(tmp_path / "a.xlsx", {"Intake": intake, "Norms": norms})).study
    assert (last_year(study, "groups"), open_questions(study)) == ([groups], [])


TAUGHT = [["Group size", 25], ["Hours per group", 800]]


@pytest.mark.parametrize(
    "rows",
    [
        [["Item", "Year 1", "Year 2", "Year 3"], ["Hours per group", 600, 600, 300]],
        [
            ["Hours per group (Year 1)", 600],
            ["Hours per group (Year 2)", 600],
            ["Year 3 hours per group", 300],
        ],
        [["Hours per group", 600], ["Hours per group, Year 3", 300]],
        [["Hours per group", "All", 600], ["Hours per group", "Year 3", 300]],
    ],
)
def test_a_study_year_may_stand_over_a_norm_beside_it_or_in_its_name(office, rows):
    study = office(**ROLL, Norms=[["Group size", 25], ["Hours per post", 800], [], *rows])
    assert last_year(study, "hours") == [8 * 1500]


def test_an_amount_for_a_student_is_no_total_of_the_two_above_it(office):
    norms = [["Mandatory fees", 300], ["Grant per student", 400], ["Cost per student", 700]]
    assert last_year(office(**ROLL, Norms=norms), "cost") == [600 * 700]


def test_a_second_group_size_is_for_the_programmes_beside_it_or_for_those_chosen(office):
    norms = [["Group size", 25], ["Studio group size", 10]]
    study = office(**ROLL, Norms=norms)
    (question,) = open_questions(study)
    answers = {"": 24, NAMES[0]: 12 + 30, "group-size": 60, "ignore": 24}
    for answer, groups in answers.items():
        answered = with_answers(study, [(question.key, answer)] if answer else [])
        assert last_year(answered, "groups") == [groups]
    study = office(**ROLL, Norms=[norms[0], [*norms[1], NAMES[0]]])
    assert (last_year(study, "groups"), open_questions(study)) == ([12 + 30], [])


def test_confirmed_guesses_are_no_note_of_the_plan(office):
    norms = [["Teaching staff pay, average", 50_000], ["State support for each learner", 5200]]
    study = office(**ROLL, Norms=[*TAUGHT, *norms])
    (question,) = open_questions(study)
    notes = [
        data_notes(standing_plan(one))
        for one in (study, with_answers(study, [(question.key, "yes")]))
    ]
    assert [any("understood rightly" in str(note) for note in own) for own in notes] == [
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("rows", "revenue"),
    [
        ([["First-year discount rate", "40%"]], 3_600_000),
        ([["First-year discount rate", "55%"], ["Overall discount rate", "40%"]], 3_600_000),
        ([["First-year discount rate", "55%"], ["Discount rate", "40%"]], 3_300_000),
        ([["First-year scholarships", 300_000]], 5_700_000),
    ],
)
def test_a_figure_for_the_first_years_does_not_dilute_or_add_to_everyones(
    priced_office, rows, revenue
):
    assert last_year(priced_office(**ROLL, Norms=[*TAUGHT, *rows]), "revenue") == [
        pytest.approx(revenue)
    ]


def test_a_budgets_years_are_no_study_years(priced_office):
    lines = [["Tuition", 6_000_000], ["Gifts", 900_000], ["Estates costs", 2_000_000]]
    fees, gifts, estates = ([a, b, b, b] for a, b in lines)
    budget = [
        ["Line", "Year 1", "Year 2", "Year 3"],
        ["Income"],
        fees,
        gifts,
        ["Expenditure"],
        estates,
    ]
    study = priced_office(**ROLL, Budget=budget)
    assert last_year(study, "revenue", "cost") == pytest.approx([6_900_000, 2_000_000])


def test_a_programme_s_own_group_size_beats_everyone_s_for_a_study_year(office):
    norms = [["Group size", 25], ["Group size, Year 1", 50], ["Group size, Law", 10]]
    groups = standing_plan(office(**ROLL, Norms=norms)).last_year.groups
    assert groups[..., 0, 0].tolist() == [[10, 10, 10], [2, 4, 4]]


def test_a_table_of_programmes_beats_the_rates_by_year(office):
    yearly = [
        ["Cost per student"],
        ["Programme", 2025, 2026, 2027],
        *([n, 400, 500, 600] for n in NAMES),
    ]
    costs = [["Programme", "Length", "Cost per student"], ["Law", 3, 900], ["History", 3, None]]
    terms = standing_plan(office(**ROLL, Past=yearly, Costs=costs)).resolved.terms
    assert terms["student_cost"].tolist() == [900, 600]


STEPS = ("Year 1 to 2", "Year 2 to 3")


@pytest.mark.parametrize(
    "rows",
    [
        [["Retention"], *by_programme(**dict(zip(STEPS, (0.8, 0.9), strict=True)))],
        [["Drop-out, %"], *by_programme(**{"Year 1": 20, "Year 2": 10})],
        by_programme(**{"Отсев, 1 курс": 0.2, "Отсев, старшие курсы": 0.1}),
        [["Retention"], [STEPS[0], 0.8], [STEPS[1], 0.9], [], ["Group size", 20]],
        [["Study year", "Drop-out"], ["Year 1", 0.2], ["Year 2", 0.1], [], ["Group size", 20]],
        [["保留率（大一升大二）", 0.8], ["保留率（二年级及以上）", 0.9]],
    ],
)
def test_each_step_has_its_retention_and_the_last_goes_on(office, rows):
    study = office(Lengths=by_programme(Length=4), Data=rows)
    assert standing_plan(study).resolved.retention.rates[:, :3].tolist() == [[0.8, 0.9, 0.9]] * 2


def test_the_first_year_s_retention_gives_no_length(office):
    study = office(Data=by_programme(**{"Tuition": 9000, "First-year retention": 0.8}))
    assert np.isnan(standing_plan(study).resolved.given["years"]).all()


def test_rival_rates_are_no_products_of_one_another(office):
    rates = {"Discount, standard": 0.1, "Discount, enhanced": 0.2, "Retention": 0.9, "Yield": 0.8}
    (asked,) = open_questions(office(**ROLL, Fees=by_programme(Tuition=9000, **rates)))
    assert asked.key == "Fees discount"


def test_the_classes_that_the_office_counts_stand_beside_the_groups(office):
    counts = {"Year 1": 100, "Year 2": 100, "Year 3": 100, "Total": 300, "Classes": 13}
    plan = standing_plan(office(Students=by_programme(**counts), Norms=STAFFED["Norms"]))
    assert [line.stated for line in tie_out(plan) if line.figure == "groups"] == [26]
    assert not plan.resolved.inputs.differences


def test_a_norm_is_unused_where_every_programme_has_its_own(office):
    def unused(**columns):
        return standing_plan(office(Data=by_programme(Length=3, **columns))).resolved.unused_norms

    assert unused(Tuition=900) == set()
    assert unused(**{"Retention": 0.9, "Group size": 30}) == {"retention", "group_size"}
    assert unused(**{"Students per post": 20, "Cost of a post": 50_000}) == {"ratio", "post_cost"}


def test_a_cap_that_names_a_programme_without_its_degree_is_its_own(office):
    intake = [["St. Brendan University"], ["Programme", *range(2019, 2027)]]
    intake += [[name, *[100] * 8] for name in ("Nursing (BSN)", "History (BA)")]
    rises = [["Nursing fee uplift next year", 0]]
    study = office(
        Intake=intake, Norms=[["Group size", 20], ["Nursing first-year cap", 70], *rises]
    )
    inputs = study.project.planning.inputs
    assert [(row.programme, row.cap) for row in inputs.terms if row.cap] == [("Nursing (BSN)", 70)]
    assert inputs.norms.institution == "St. Brendan University"
    assert all(one.assumed for one in open_questions(study))


@pytest.mark.parametrize(("shares", "students"), [((0.8, 0.9), 504), ((0.2, 0.1), 600)])
def test_high_shares_under_steps_are_retention_with_no_title(office, shares, students):
    steps = by_programme(**dict(zip(["Y1 to Y2", "Y2 to Y3"], shares, strict=True)))
    study = office(Norms=[["Length", 3], ["Group size", 20]], Sheet3=steps)
    assert last_year(study, "students") == [students]


@pytest.mark.parametrize(
    "name", ["ФГБОУ ВО «Заволжский университет»", "Верхнеуральский ГТУ", "江淮理工大学明德学院"]
)
def test_the_institution_is_the_first_sentence_of_the_title(office, name):
    study = office(Intake=[[f"{name} (с 1932 г.). Зачислено на 1 курс, чел."], [], *INTAKE])
    assert study.project.planning.inputs.norms.institution == name
