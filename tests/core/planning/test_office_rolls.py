"""Counts of students and tables of programmes in many layouts. No forecast is needed."""

import numpy as np
import openpyxl
import pytest

from core.importing.review import read_sources
from core.operations.questions import with_answers
from core.planning.tie_out import standing_plan, tie_out
from tests.core.planning.test_office_sheets import BY_ORIGIN, INTAKE, NAMES, YEARS, by_programme
from tests.habits import transposed
from tests.offices import opened, write_xlsx

COUNTS = (100, 90, 70)
FORMS = ("Full-time", "Part-time")
BY_FORM = [["Programme", "Mode", *YEARS], *([n, f, *[50] * 8] for n in NAMES for f in FORMS)]


def roll(*heads):
    return by_programme(**dict(zip(heads, COUNTS, strict=True)))


def students(study):
    return standing_plan(study).last_year.enrolled.sum()


@pytest.mark.parametrize(
    "rows",
    [
        roll("I", "II", "III"),
        roll("Stage 1", "Stage 2", "Stage 3"),
        roll("First year (Foundation)", "Second year", "Third year"),
        roll("4/C (Freshman)", "3/C (Sophomore)", "2/C (Junior)"),
        [
            ["Academic year", "Programme", "Stage", "Headcount"],
            *(["2026/27", name, year + 1, n] for name in NAMES for year, n in enumerate(COUNTS)),
        ],
        [
            ["Programme and year", "Students"],
            *(
                row
                for name in NAMES
                for row in ([name, 260], *([f"Year {y + 1}", n] for y, n in enumerate(COUNTS)))
            ),
        ],
        roll("1 к.", "2 к.", "3 к."),
        [["Year level", *NAMES], *([f"Year {y + 1}", n, n] for y, n in enumerate(COUNTS))],
        [
            ["专业", "年级", "男", "女", "在校人数"],
            *(
                [name, f"{2026 - y}级", 40, n - 40, n]
                for name in NAMES
                for y, n in enumerate(COUNTS)
            ),
        ],
        transposed(roll("Stage 1", "Stage 2", "Stage 3")),
        [["Programme", "Study year"], [None, 1, 2, 3], *([name, *COUNTS] for name in NAMES)],
        [
            ["专业", "学制", "2026级", "2025级", "2024级"],
            *([name, "三年", *COUNTS] for name in NAMES),
        ],
        [
            ["Programme", "Year in programme", "Headcount"],
            *([name, year + 1, n] for name in NAMES for year, n in enumerate(COUNTS)),
        ],
        [
            ["Programme", "Study year", "Year of entry", "Students"],
            *([name, year + 1, 2026 - year, n] for name in NAMES for year, n in enumerate(COUNTS)),
        ],
    ],
)
def test_study_years_in_any_layout(office, rows):
    assert students(office(Roll=rows)) == 520


def test_a_row_that_adds_up_the_others_is_a_total_by_any_name(office):
    rows = roll("Year 1", "Year 2", "Year 3")
    total = ["The Academy", 200, 180, 140]
    assert students(office(Roll=[*rows, total])) == 520
    assert students(office(Roll=[rows[0], total, *rows[1:]])) == 520


def test_a_count_of_students_may_hold_any_other_input(office):
    heads = {
        "Headcount in 1st year": 100,
        "Headcount in 2nd year": 50,
        "Hours per group": 900,
        "Cap": 80,
    }
    plan = standing_plan(office(Roll=by_programme(**heads)))
    assert (plan.last_year.hours.sum(), plan.planned.intake[:, 0].sum()) == (12 * 900, 160)


def test_a_route_that_the_count_of_students_ignores_parts_no_groups(office):
    routes = [["Programme", "Route", *YEARS], *([n, r, *[10] * 8] for n in NAMES for r in "AB")]
    study = office(Intake=routes, Roll=by_programme(**{"Year 1": 20, "Year 2": 20}))
    assert standing_plan(study).last_year.groups.sum() == 4


def test_each_level_may_have_its_own_word_for_a_programme(tmp_path):
    masters = [["Name", *YEARS], ["Finance", *[30] * 8], ["Marketing", *[20] * 8]]
    book = write_xlsx(tmp_path / "office.xlsx", {"Undergraduate": INTAKE, "Postgraduate": masters})
    assert standing_plan(opened(book).study).last_year.intake.sum() == 250


def test_other_students_stay_counted_when_the_workbook_is_read_again(office):
    study = office(Abroad=[["Unit", *YEARS], ["Finance", *[30] * 8], ["Marketing", *[20] * 8]])
    study = with_answers(study, [("Abroad A1 table", "both")])
    again = read_sources(study.project.sources, study).study
    assert standing_plan(again).last_year.intake.sum() == 250


def test_a_tables_own_total_heads_no_programme_beside_a_table_of_goals(office):
    intake = [
        ["Programme", "Award", *YEARS],
        *([n, a, *[100] * 8] for n, a in zip(NAMES, ("BA", "AS"), strict=True)),
    ]
    intake.append(["College Total", None, *[200] * 8])
    goals = [
        ["Goals"],
        *by_programme(**{"2026 Actual": 100, "2027 Goal": 110}),
        ["Total", 200, 220],
    ]
    assert office(Intake=intake, Goals=goals).panel.streams[:2] == NAMES


def test_of_which_rows_are_no_programme_even_under_the_total(office):
    rows = [
        [name, *[n] * 8]
        for own in ((NAMES[0], 100), (NAMES[1], 60), ("Total", 160))
        for name, n in (own, ("of which paying", own[1] // 4))
    ]
    assert office(Intake=[INTAKE[0], *rows]).panel.streams == NAMES


def test_students_and_fees_by_year_of_entry_may_share_a_table(office):
    heads = {
        f"{what} {year}级": n
        for what, own in (("在校生", (100, 90)), ("学费", (900, 800)))
        for year, n in zip((2026, 2025), own, strict=True)
    }
    year = standing_plan(office(Roll=by_programme(**heads))).last_year
    assert year.gross_fees.sum() == 2 * (100 * 900 + 90 * 800)


@pytest.mark.parametrize(
    ("title", "heads", "intake"),
    [
        ("Places for 2027", {"Home": 60, "Overseas": 10}, 140),
        ("2027", {"Home target": 60, "Overseas target": 10, "Capacity": 90}, 180),
    ],
)
def test_among_places_a_member_is_enough_of_a_heading_but_a_target_is_not(
    office, title, heads, intake
):
    study = office(Intake=BY_ORIGIN, Next=[[title], *by_programme(**heads)])
    assert standing_plan(study).planned.intake[:, 0].sum() == intake


def test_a_price_list_and_targets_of_different_years_are_no_history(office):
    fees = [["Tuition 2026"], *by_programme(Annual=900)]
    study = office(Prices=fees, Sales=[["Targets 2027"], *by_programme(Annual=110)])
    assert len(study.panel.names) == 1


def test_numbered_columns_beside_a_history_are_no_study_years(office):
    head = ["Programme", "Year", "Enrolled", "Signal 1", "Signal 2", "Signal 3"]
    rows = [[name, year, 100, 9, 8, year % 5] for name in NAMES for year in YEARS]
    study = office(Intake=[head, *rows], Fees=by_programme(Years=4, Tuition=900))
    assert students(study) == 800


def test_a_count_that_equals_the_first_years_is_of_entrants_whatever_its_heading(office):
    rows = [
        ["Programme", "Year", "Headcount"],
        *([name, year, 100] for name in NAMES for year in YEARS),
    ]
    study = office(Intake=[["Summary"], *rows], Roll=roll("Year 1", "Year 2", "Year 3"))
    assert study.project.recipe.factor("Headcount").holds == "entrants"


def test_study_years_beside_the_history(office):
    heads = ["Year 1", "Year 2", "Year 3"]
    assert students(office(Intake=[INTAKE[0] + heads, *([*r, *COUNTS] for r in INTAKE[1:])])) == 520


@pytest.mark.parametrize("layout", ["blocks", "sections", "nested"])
def test_parts_are_named_by_a_title_a_section_or_the_rows_under_a_programme(office, layout):
    head, later = ["Programme", "Year 1", "Year 2"], {"Full-time": 45, "Part-time": 20}
    own = {form: [[name, 50, n] for name in NAMES] for form, n in later.items()}
    rows = {
        "blocks": [row for form in FORMS for row in ([f"{form} students"], head, *own[form], [])],
        "sections": [head, *(row for form in FORMS for row in ([form], *own[form]))],
        "nested": [
            head,
            *(r for n in NAMES for r in ([n, 100, 65], *([f, 50, later[f]] for f in FORMS))),
        ],
    }
    plan = standing_plan(office(Intake=BY_FORM, Roll=rows[layout]))
    assert plan.last_year.enrolled[plan.streams.rows("Part-time")].sum() == 140


def test_a_code_tells_apart_two_levels_of_one_name(office):
    levels = [("08.03.01", "Bachelor", 4, 100), ("08.04.01", "Master", 2, 20)]
    intake = [[code, "Law", level, *[n] * 8] for code, level, _, n in levels]
    study = office(
        Intake=[
            ["Code", "Programme", "Level", *YEARS],
            *intake,
            ["46.03.01", "History", "Bachelor", *[1] * 8],
        ],
        Courses=[["Code", "Programme", "Length"], *([c, "Law", n] for c, _, n, _ in levels)],
    )
    assert students(study) == 441


def test_years_and_months_make_whole_years_of_study(office):
    lengths = [
        ["Programme", "Length", "Cap"],
        ["Law", "3 г. 10 мес.", 120],
        ["History", "4 года 6 мес.", 120],
    ]
    assert standing_plan(office(Courses=lengths)).resolved.terms["years"].tolist() == [4, 4.5]


@pytest.mark.parametrize("period", ["{}", "Sept {}"])
def test_remarks_and_places_may_follow_the_years_down_a_sheet(office, period):
    years = [[period.format(year), 100, 60, "Late start" * (year == 2020)] for year in YEARS]
    rows = [["Year" if period == "{}" else "Intake", *NAMES], *years, [], ["Places 2027", 90, 50]]
    plan = standing_plan(office(Intake=rows))
    assert plan.streams.names == NAMES
    assert plan.planned.intake[:, 0, 0].tolist() == [90, 50]


@pytest.mark.parametrize("overseas", [41, 77, 103, 150])
def test_the_study_years_of_a_part_add_up_to_its_own_total(office, overseas):
    heads = {"Year 1": 100, "Year 2": 97, "Year 3": 83, "Total": 280}
    rows = by_programme(**heads, **{"of which Home": 280 - overseas, "of which Overseas": overseas})
    plan = standing_plan(office(Intake=BY_ORIGIN, Roll=rows))
    assert plan.last_year.enrolled[plan.streams.rows("Overseas")].sum() == 2 * overseas
    assert plan.last_year.students.sum(axis=0).ravel().tolist() == [200, 194, 166]


def test_a_heading_may_name_two_members(office):
    kinds = [(form, funding) for form in FORMS for funding in ("Funded", "Paying")]
    intake = [["Programme", "Mode", "Funding", *YEARS]]
    intake += ([name, *kind, *[25] * 8] for name in NAMES for kind in kinds)
    places = [
        ["Places for 2027"],
        *by_programme(**{" ".join(k): 20 + n for n, k in enumerate(kinds)}),
    ]
    plan = standing_plan(office(Intake=intake, Places=places))
    assert plan.basis.places[plan.streams.rows("Law"), 0].tolist() == [20, 21, 22, 23]


def test_a_roll_with_everyone_is_tied_out_though_some_names_are_unknown(office):
    rows = [["Programme", "Mode", "Year 1", "Year 2"]]
    rows += ([name, form, 50, 40] for name in NAMES for form in ("Full-time", "Other"))
    lines = tie_out(standing_plan(office(Intake=BY_FORM, Roll=rows)))
    assert next(line.stated for line in lines if line.figure == "students") == 360


def test_fees_by_year_of_entry_do_not_date_the_roll_beside_them(office):
    counts = {f"在读人数 {2026 - age}级": n for age, n in enumerate(COUNTS)}
    fees = {f"学费（元/年） {2026 - age}级": 9000 - age for age in range(3)}
    study = office(
        Roll=by_programme(**dict(reversed(counts.items())), **dict(reversed(fees.items())))
    )
    assert students(study) == 520


def test_a_total_under_the_last_section_needs_no_question(office):
    rows = [["Programme", *YEARS]]
    for size, form in enumerate(FORMS):
        rows += [[form], *([n, *range(50 + 9 * size + len(n), 99)[:8]] for n in NAMES)]
    total = ["Total", *map(sum, zip(*(row[1:] for row in rows[1:] if row[1:]), strict=True))]
    assert not [one for one in office(Intake=[*rows, total]).project.questions if one.choices]


def test_goals_beside_an_outline_add_no_streams(office):
    sizes = {"Law": 40, "History": 53, "Physics": 61, "Biology": 79}
    rows = [["College", "Major", *YEARS]]
    for college, names in {"Arts": [*sizes][:2], "Science": [*sizes][2:]}.items():
        own = [[college, name, *range(sizes[name], 200, 3)[:8]] for name in names]
        sums = map(sum, zip(*(row[2:] for row in own), strict=True))
        rows += [*own, [college, "College subtotal", *sums]]
    goals = [
        ["Major", "2026 actual", "2027 goal"],
        *([n, s + 21, s + 30] for n, s in sizes.items()),
    ]
    assert office(Intake=rows, Goals=goals).panel.streams == tuple(sizes)


def test_a_roll_may_go_by_the_codes_of_another_sheet(office):
    codes = [["Code", "Course", "Length"], ["LW", "Law", 3], ["HS", "History", 3]]
    rows = [["Code", "Year 1", "Year 2", "Year 3"], ["LW", *COUNTS], ["HS", *COUNTS]]
    assert students(office(Courses=codes, Roll=rows)) == 520


@pytest.mark.parametrize("heading", ["Code", "Degree"])
def test_like_named_programmes_keep_their_own_lengths(office, heading):
    names = ["Law", "History", "Physics", "Biology", "Music", "Nursing", "Art", "Law"]
    marks = [f"0{n}.03.01" for n in range(1, 9)]
    marks = marks if heading == "Code" else ["BA", "BA", "BS", "BS", "BM", "BSN", "BA", "LLM"]
    rows = [[mark, name] for mark, name in zip(marks, names, strict=True)]
    intake = [[heading, "Programme", *YEARS], *([*row, *[50] * 8] for row in rows)]
    lengths = [[heading, "Programme", "Length"], *([*row, 4] for row in rows[:-1]), [*rows[-1], 2]]
    assert students(office(Intake=intake, Lengths=lengths)) == 50 * (7 * 4 + 2)


@pytest.mark.parametrize(
    ("upper", "lower", "streams"),
    [
        (["Arts", None, "Science"], ["Law", "History", "Physics"], 3),
        (["Law", None, "History", None], ["Home", "Overseas"] * 2, 4),
    ],
)
def test_programmes_across_under_two_rows(office, upper, lower, streams):
    rows = ([year, *range(year - 2000, 99, 7)[: len(lower)]] for year in YEARS)
    study = office(Intake=[["Year", *upper], [None, *lower], *rows])
    assert len(standing_plan(study).streams.names) == streams


def test_a_ratio_and_a_limit_may_stand_beside_the_years(office):
    heads = ["专业", *YEARS, "生师比", "2027年核定招生计划（上限）"]
    plan = standing_plan(office(Intake=[heads, *([name, *[100] * 8, 20, 90] for name in NAMES)]))
    assert (plan.last_year.posts.sum(), plan.basis.places[:, 0].sum()) == (10, 180)


def test_a_history_begins_with_the_first_intake(office):
    plan = standing_plan(office(Intake=[*INTAKE, ["Music", *[0] * 6, 30, 40]]))
    values = plan.history(plan.streams.rows("Music"))[1]
    assert np.isnan(values[:-2]).all()
    assert values[-2:].tolist() == [30, 40]


def test_fees_may_stand_under_study_years_that_name_their_intakes(office):
    fees = by_programme(**{f"{n + 1} курс (набор {2026 - n})": 9000 - 1000 * n for n in range(3)})
    study = office(Roll=roll("I", "II", "III"), Fees=[["Стоимость обучения, руб."], *fees])
    assert standing_plan(study).last_year.gross_fees.sum() == 2 * (900_000 + 720_000 + 490_000)


def test_a_name_that_is_merged_down_is_for_each_of_its_rows(tmp_path):
    rows = [["Faculty", "Programme", "Mode", "Length"]]
    rows += [
        ["Arts", "Law", FORMS[0], 3],
        ["Arts", None, FORMS[1], 5],
        ["Arts", "History", None, 4],
    ]
    book = openpyxl.load_workbook(write_xlsx(tmp_path / "a.xlsx", {"Intake": BY_FORM, "T": rows}))
    book["T"].merge_cells("B2:B3")
    book.save(tmp_path / "a.xlsx")
    assert students(opened(tmp_path / "a.xlsx").study) == 50 * (3 + 5 + 4 + 4)


def test_a_count_of_students_is_the_entrants_if_the_first_years_match_it(office):
    intake = [["Programme", "Year", "Students"], *([n, y, 100] for n in NAMES for y in YEARS)]
    study = office(Intake=intake, Roll=roll("I", "II", "III"))
    assert study.project.recipe.holding("entrants") == ["Students"]


def test_three_fee_statuses_are_mixed_and_their_discounts_go_by_their_fees(office):
    sizes, fees = {"Scottish": 70, "RUK": 20, "International": 10}, (1000, 9000, 20_000)
    rows = [["Programme", "Fee status", "Year 1", "Year 2"]]
    rows += ([name, status, n, n] for name in NAMES for status, n in sizes.items())
    prices = by_programme(**{f"Tuition {s}": fee for s, fee in zip(sizes, fees, strict=True)})
    norms = [["Largest group", 25], ["Discount (International)", 0.5]]
    year = standing_plan(office(Roll=rows, Fees=prices, Norms=norms)).last_year
    assert year.gross_fees.sum() == pytest.approx(4 * 450_000)
    assert year.scholarships.sum() == pytest.approx(4 * 100_000, rel=1e-4)


@pytest.mark.parametrize(
    "paid", ["Мест по договорам на 2027 г. (не более)", "Максимальный набор, платно"]
)
def test_funded_and_paid_places_add_up_where_only_the_roll_tells_them_apart(office, paid):
    rows = by_programme(**{"1 курс": 100, "2 курс": 80, "Всего": 180, "в т.ч. бюджет": 0})
    places = by_programme(**{"КЦП на 2027 г.": 70, paid: 40, "Стоимость обучения": 1000})
    plan = standing_plan(office(Roll=rows, Places=places))
    assert plan.basis.places[:, 0].tolist() == [110, 110]
    assert plan.last_year.gross_fees.sum() == pytest.approx(360_000)


def test_a_cohort_s_name_is_no_year_of_counting(office):
    rows = [["Programme", "Cohort", "Standing", "Enrolled"]]
    rows += (
        [name, f"Class of {2029 - y - len(name) % 4}", f"Year {y + 1}", n]
        for name in ("Law", "History")
        for y, n in enumerate(COUNTS)
    )
    rows[-1][1] = "Class of 2030"
    assert students(office(Roll=rows)) == 520


def test_a_full_stop_makes_no_other_member(office):
    rows = [list(row) for row in BY_FORM]
    rows[1][1] += "."
    assert len(office(Intake=rows).panel.breakdowns[0].distinct) == 2


@pytest.mark.parametrize(("other", "unused"), [("杂费", False), ("伙食费", True)])
def test_fees_by_cohort_hold_beside_any_other_column(office, other, unused):
    fees = by_programme(**{f"{2023 + n}级学费": 6000 + 1000 * n for n in range(4)}, **{other: 1200})
    study = office(Roll=roll("I", "II", "III"), Fees=fees)
    assert standing_plan(study).last_year.gross_fees.sum() == 2 * (900_000 + 720_000 + 490_000)
    assert any(other in str(q.message) and not q.choices for q in study.questions) == unused


def test_the_day_on_which_places_were_approved_is_not_their_year(office):
    heads = ["Programme", "Maximum entering class, Fall 2027", "Approval date"]
    study = office(Limits=[heads, ["Law", 68, "2026-09-15"], ["History", 45, "2026-06-15"]])
    assert standing_plan(study).basis.places[:, 0].tolist() == [68, 45]


def test_each_form_may_have_its_roll_on_a_sheet_of_its_own(office):
    sheets = {
        form: by_programme(I=50, II=n, III=n) for form, n in zip(FORMS, (45, 20), strict=True)
    }
    plan = standing_plan(office(Intake=BY_FORM, **sheets))
    assert plan.last_year.enrolled[plan.streams.rows("Part-time")].sum() == 180


@pytest.mark.parametrize(("rest", "some"), [("Home", "Overseas"), ("In-state", "Out-of-state")])
def test_those_who_are_not_counted_apart_pay_the_other_fee(office, rest, some):
    rows = by_programme(**{"Year 1": 100, "Year 2": 100, "Total": 200, f"of which {some}": 50})
    study = office(Roll=rows, Fees=by_programme(**{f"{rest} fee": 1000, f"{some} fee": 3000}))
    assert standing_plan(study).last_year.gross_fees.sum() == pytest.approx(600_000)


def test_a_roll_may_stand_under_the_intake_with_the_same_programmes_across(office):
    rows = [["年份", "护理", "助产"], *([year, 100, 100] for year in YEARS), [], ["表二 在校生"]]
    rows += [
        ["年级", "护理", "助产"],
        *([f"大{y}", n, n] for y, n in zip("一二三", COUNTS, strict=True)),
    ]
    assert students(office(Intake=[["历年新生入学人数"], *rows])) == 520


@pytest.mark.parametrize("forms_first", [False, True])
@pytest.mark.parametrize("years_down", [False, True])
def test_a_roll_may_be_an_outline_in_one_column(office, forms_first, years_down):
    forms, counts = ("Full-time", "Part-time"), [100, 90, 70]
    intake = [["Programme", "Mode", *range(2019, 2027)]]
    intake += [[name, form, *[100] * 8] for name in NAMES for form in forms]
    outer, inner = (forms, NAMES) if forms_first else (NAMES, forms)
    years = [[f"Year {year}", count] for year, count in enumerate(counts, 1)]
    rows = [["Programme", *(["Students"] if years_down else dict(years))]]
    for one in outer:
        rows.append([one, *([520] if years_down else [2 * count for count in counts])])
        for other in inner:
            rows += [[other, 260], *years] if years_down else [[other, *counts]]
    students = standing_plan(office(Intake=intake, Roll=rows)).resolved.students
    assert students.tolist() == [counts] * 4


@pytest.mark.parametrize("first", ["{}", "{} (Bachelor)"])
@pytest.mark.parametrize("sections", [False, True])
def test_a_level_beside_a_name_finds_the_programme_that_has_it_in_its_name(office, first, sections):
    names = [shape.format(name) for shape in (first, "{} (Master)") for name in NAMES]
    intake = [["Programme", *range(2019, 2027)], *([name, *[100] * 8] for name in names)]
    rows = [[*["Level"] * (not sections), "Programme", "Year 1", "Year 2", "Year 3"]]
    for level, counts in (("Bachelor", [100, 90, 70]), ("Master", [100, 80])):
        rows += [[level]] * sections + [[*[level] * (not sections), n, *counts] for n in NAMES]
    fees = [["Item", "Master"], ["Tuition", 500], ["Group size", 10]]
    plan = standing_plan(office(Intake=intake, Roll=rows, Norms=fees))
    assert plan.resolved.students.tolist() == [[100, 90, 70]] * 2 + [[100, 80, 0]] * 2
    assert plan.last_year.revenue.ravel().tolist() == [0, 0, 90_000, 90_000]


def test_study_years_may_be_headed_in_two_languages(office):
    study = office(Roll=roll(*(f"Blwyddyn {n} / Year {n}" for n in (1, 2, 3))))
    assert standing_plan(study).resolved.students.tolist() == [[100, 90, 70]] * 2


def test_one_column_of_paying_students_is_spread_over_the_study_years(office):
    intake = [["Programme", "Funding", *range(2019, 2027)]]
    intake += [[name, paid, *[50] * 8] for name in NAMES for paid in ("State-funded", "Fee-paying")]
    rows = [["Programme", "Year 1", "Year 2", "Year 3", "Total", "of which fee-paying"]]
    rows += [[name, 100, 90, 70, 260, 114] for name in NAMES]
    students = standing_plan(office(Intake=intake, Roll=rows)).resolved.students
    assert students.tolist() == [[50, 54, 42], [50, 36, 28]] * 2


@pytest.mark.parametrize("name", ["Year {}", "{} курс", "{}年级"])
def test_each_study_year_may_have_a_sheet(office, name):
    sheets = {name.format(n): by_programme(Students=count) for n, count in enumerate(COUNTS, 1)}
    assert students(office(**sheets)) == 2 * sum(COUNTS)


def test_the_intake_may_stand_on_a_sheet_named_for_the_first_year(tmp_path):
    sheets = {"First-Years": INTAKE, "Prices": [["Item", 2025, 2026, 2027], ["Rooms", 7, 8, 9]]}
    study = opened(write_xlsx(tmp_path / "a.xlsx", sheets)).study
    assert standing_plan(study).last_year.intake.sum() == 200


def test_new_and_returning_students_beside_a_longer_history_of_the_new(office):
    history = [["New students"], ["Programme", *YEARS], *([name, *[100] * 8] for name in NAMES)]
    heads = [["Programme", "Year", "New", "Returning", "Total"]]
    heads += [[name, year, 100, 80, 180] for year in YEARS[3:] for name in NAMES]
    plan = standing_plan(office(Intake=history, Headcount=heads))
    assert (plan.last_year.intake.sum(), plan.last_year.enrolled.sum()) == (200, 360)
