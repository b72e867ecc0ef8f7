"""Layouts of the intake and the roll that must give the same students as the plain ones."""

import pytest

from core.operations.questions import open_questions, with_answers
from core.planning.tie_out import standing_plan
from tests.core.planning.test_office_sheets import (
    BY_ORIGIN,
    NAMES,
    YEARS,
    asked,
    by_programme,
    last_year,
)

MAJORS = ["Quill craft", "Falconry", "Cartography"]


def counts(year):
    return [40 + year % 5, 70 + year % 3, 20 + year % 7]


def block(corner, times):
    rows = zip(MAJORS, zip(*map(counts, YEARS), strict=True), strict=True)
    return [[corner, *YEARS], *([name, *(times * n for n in own)] for name, own in rows)]


@pytest.mark.parametrize(
    "header",
    [
        [["Term", *MAJORS, "Class", "Applications", "School leavers"]],
        [
            ["Year", "Entrants", None, None, "Total", "Applications", "School leavers"],
            [None, *MAJORS],
        ],
    ],
)
def test_columns_that_a_total_adds_up_are_programmes_and_those_beside_are_not(office, header):
    rows = ([y, *counts(y), sum(counts(y)), 900 + y % 9, 30_000 + y] for y in YEARS)
    study = office(Intake=[*header, *rows])
    assert (list(study.panel.streams), last_year(study, "intake")) == (MAJORS, sum(counts(2026)))
    assert study.panel.variable("School leavers").shared


def test_subjects_before_the_measures_are_programmes_without_a_total(office):
    rows = ([y, *counts(y), 900 + y % 9] for y in YEARS)
    study = office(Intake=[["Year", "Law", "History", "Nursing", "Applications"], *rows])
    assert last_year(study, "intake") == sum(counts(2026))


@pytest.mark.parametrize(
    "corners", [("In-state", "Out-of-state"), ("UK starters", "International starters")]
)
def test_the_corners_of_like_blocks_say_whom_each_counts(office, corners):
    study = office(
        Intake=[["Entering class"], [], *block(corners[0], 3), [], *block(corners[1], 1)]
    )
    assert last_year(study, "intake") == 4 * sum(counts(2026))


def test_a_preposition_does_not_part_a_count_from_its_fellow(office):
    head = ["Профиль", "Год", "Зачислено на бюджет", "Зачислено платно"]
    study = office(Intake=[head, *([name, y, 30, 5 + y % 2] for name in MAJORS for y in YEARS)])
    assert last_year(study, "intake") == 3 * 35


def by_funding(*members):
    sizes = dict(zip(members, (30, 10), strict=True))
    rows = ([name, m, *[sizes[m]] * len(YEARS)] for name in MAJORS for m in members)
    return [["Programme", "Funding", *YEARS], *rows]


@pytest.mark.parametrize(
    ("members", "header"),
    [
        (
            ("бюджет", "договор"),
            [["Направление", "1 курс", None, "2 курс", None], [None, "б", "д", "б", "д"]],
        ),
        (("公费", "自费"), [["专业", "公费2026级", "自费2026级", "公费2025级", "自费2025级"]]),
    ],
)
def test_a_roll_s_columns_give_a_study_year_and_a_funding(office, members, header):
    study = office(
        Intake=by_funding(*members), Roll=[*header, *([n, 30, 10, 28, 5] for n in MAJORS)]
    )
    assert asked(study) == []
    assert standing_plan(study).last_year.students[:2, :, 0, 0].tolist() == [[30, 28], [10, 5]]


def test_each_funding_may_have_a_column_of_all_its_students(office):
    head = ["Специальность", "Срок, лет", "Контингент бюджет", "Контингент внебюджет"]
    study = office(
        Intake=by_funding("бюджет", "внебюджет"), Roll=[head, *([n, 4, 110, 35] for n in MAJORS)]
    )
    assert last_year(study, "students") == 3 * 145


def test_a_year_in_the_corner_leaves_the_programmes_as_the_header(office):
    roll = [["2026/27", "Law", "History"], ["Year 1", 100, 100], ["Year 2", 70, 60]]
    assert last_year(office(Roll=roll), "students") == 330


def test_grants_by_funding_under_a_roll_are_no_rows_of_it_and_each_is_paid(office):
    roll = [["专业", "大一", "大二"], *([name, 40, 40] for name in MAJORS)]
    grants = [["自费生生均拨款", 1.2, "万元/年"], ["公费生生均拨款", 2, "万元/年"]]
    study = office(Intake=by_funding("公费", "自费"), 测算=[*roll, [], ["拨款"], *grants])
    assert standing_plan(study).last_year.grants.sum() == pytest.approx(180 * 2e4 + 60 * 1.2e4)


def test_a_price_list_s_column_for_funded_places_is_the_grant(office):
    prices = [["Направление", "Договор, руб.", "Бюджет, руб."], *([n, 9e4, 8e4] for n in MAJORS)]
    year = standing_plan(office(Intake=by_funding("бюджет", "договор"), Стоимость=prices)).last_year
    assert (year.gross_fees.sum(), year.grants.sum()) == (30 * 9e4, 90 * 8e4)


def test_a_factor_beside_programmes_that_each_head_two_columns(office):
    header = [
        ["Год", "Агрономия", None, "Зоотехния", None, "Выпускников школ"],
        [None, "бюдж.", "комм.", "бюдж.", "комм."],
    ]
    study = office(Intake=[*header, *([y, 70, 10 + y % 2, 50, 6, 9000 + y] for y in YEARS)])
    assert last_year(study, "intake") == 136


def test_titles_that_name_two_fundings_part_one_count(office):
    blocks = [["За счёт бюджета (КЦП)"], *block("Профиль", 3), []]
    blocks += [["С оплатой стоимости обучения"], *block("Профиль", 1)]
    assert last_year(office(Intake=blocks), "intake") == 4 * sum(counts(2026))


@pytest.mark.parametrize(
    "roll",
    [
        [["Program", "FY", "SO", "JR"], ["Law", 100, 70, 60], ["History", 100, 70, 60]],
        [
            ["Programme", "Students", "Women", "Year 1", "Year 2", "Year 3"],
            ["甲", 1, 2, 3, 4, 5],
            *([name, 230, 120, 100, 70, 60] for name in ("Law", "History")),
        ],
        [
            ["Programme", "Stage", "Sex", "Enrolled"],
            *(
                [name, stage, sex, count // 2]
                for name in ("Law", "History")
                for stage, count in enumerate((100, 70, 60), 1)
                for sex in ("Men", "Women")
            ),
        ],
    ],
)
def test_study_years_are_known_by_their_order(office, roll):
    assert last_year(office(Roll=roll), "students") == 460


def test_a_sheet_of_students_and_prices_counts_the_students(office):
    rows = [["Programme", "Year 1", "Year 2", "Tuition"], *([n, 100, 80, 9000] for n in NAMES)]
    assert last_year(office(**{"Numbers and fees": rows}), "revenue") == 360 * 9000


def test_a_programme_s_name_is_no_funding(office):
    names = ("Public Health", "Law")
    study = office(
        Intake=[["Programme", *YEARS], *([name, *[100] * len(YEARS)] for name in names)],
        Roll=[["Programme", "Year 1", "Year 2", "Tuition"], *([n, 100, 80, 9000] for n in names)],
    )
    assert last_year(study, "revenue") == 360 * 9000


@pytest.mark.parametrize("dates", [("01.10.25", "01.10.26"), ("25-26", "26-27")])
def test_rolls_are_dated_by_years_without_their_century(office, dates):
    head = ["Programme", "Year 1", "Year 2"]
    rolls = {f"Roll {d}": [head, *([n, 100, 70 + at] for n in NAMES)] for at, d in enumerate(dates)}
    assert last_year(office(**rolls), "students") == 342


FORMS = {"очная": 50, "заочная": 20}


def test_a_roll_s_sheet_may_name_its_form_among_other_words(office):
    intake = [["Направление", "Форма", *YEARS]]
    intake += [[name, form, *[FORMS[form]] * len(YEARS)] for name in MAJORS for form in FORMS]
    head = ["Направление", "1 курс", "2 курс"]
    rolls = {f"Контингент {f}": [head, *([n, c, c - 5] for n in MAJORS)] for f, c in FORMS.items()}
    assert last_year(office(Intake=intake, **rolls), "students") == 3 * (95 + 35)


def test_a_roll_may_have_the_intake_s_sections_at_two_depths(office):
    def sectioned(figures):
        for level in ("БАКАЛАВРИАТ", "МАГИСТРАТУРА"):
            yield [level]
            for form, count in FORMS.items():
                yield [f"{form} форма"]
                yield from ([name, *figures(count)] for name in MAJORS)

    study = office(
        Intake=[["Направление", *YEARS], *sectioned(lambda count: [count] * len(YEARS))],
        Roll=[["Направление", "1 курс", "2 курс"], *sectioned(lambda count: [count, count - 5])],
    )
    assert last_year(study, "students") == 6 * (95 + 35)


def test_fees_whose_headings_each_mention_a_member_are_theirs(office):
    fees = by_programme(**{"Length": 1, "Home fee, as agreed": 9000, "Intl fee, as agreed": 20_000})
    assert last_year(office(Intake=BY_ORIGIN, Fees=fees), "revenue") == 160 * 9000 + 40 * 20_000


@pytest.mark.parametrize(
    "names", [("League table rank", "Marketing"), ("Visitors", "Marketing (£)")]
)
def test_one_subject_among_measures_makes_no_programmes(office, names):
    head = ["Year", "18-year-olds (000s)", *names]
    study = office(Context=[head, *([y, 700 + y % 9, 60 + y % 4, 400 + y % 7] for y in YEARS)])
    assert (study.panel.variable(names[0]).shared, asked(study)) == (True, [])


def test_a_programme_that_names_its_level_is_one_over_rows_of_fundings(office):
    rows = [["Направление", *YEARS]]
    for name, size in (("Агрономия (бакалавриат)", 90), ("Агрономия (магистратура)", 30)):
        parts = {name: size + 7, "  бюджет": size, "  внебюджет": 7}
        rows += [[part, *(n + y % 3 * (n > 7) for y in YEARS)] for part, n in parts.items()]
    assert office(Intake=rows).panel.streams[0] == "Агрономия (бакалавриат) / бюджет"


def test_a_factor_under_programmes_that_have_two_columns_a_year(office):
    header = [
        ["专业", *(c for y in YEARS for c in (y, None))],
        [None, *["公费", "自费"] * len(YEARS)],
    ]
    rows = [[name, *[30, 70] * len(YEARS)] for name in ("英语", "法学")]
    births = ["出生人口（万人）", *(c for y in YEARS for c in (40 + y % 3, None))]
    assert last_year(office(Intake=[*header, *rows, [], births]), "intake") == 200


@pytest.mark.parametrize(
    "head", [["专业", "2025级", "2024级", "2023级"], ["Programme", "Year 1", "Year 2", "Year 3"]]
)
def test_a_roll_that_is_a_year_old_is_moved_up(office, head):
    intake = [["Programme", *YEARS], *([name, *[100] * (len(YEARS) - 1), 130] for name in NAMES)]
    study = office(Intake=intake, 在校生=[head, *([name, 100, 90, 90] for name in NAMES)])
    assert standing_plan(study).last_year.students[0, :, 0, 0].tolist() == [130, 90, 90]


def test_a_season_may_have_its_days_across_and_its_years_down(office):
    head = ["Course", "Entry year", "31 Jan", "31 Mar", "31 May", "31 Aug"]
    rows = [
        [n, y, *[20, 50, 80 + y % 3, 100][: 4 - (y > 2026)]]
        for n in NAMES
        for y in (2025, 2026, 2027)
    ]
    study = office(Tracker=[["Firm acceptances, cumulative"], head, *rows])
    season = study.panel.applications.seasons[-1]
    assert (season.year, season.counts[0, :, -1].sum()) == (2027, 2 * 82)


def test_russian_headings_with_no_spaces(office):
    fees = [["НаправлениеПодготовки", "СтоимостьОбучения"], *([name, 9000] for name in NAMES)]
    assert last_year(office(Выгрузка=fees), "revenue") == 200 * 9000


def test_seasons_side_by_side_need_no_word_for_their_days(office):
    days = ("Jan 1", "Mar 1", "May 1", "Aug 1")
    rows = [[day, 50 * n, 52 * n, 55 * n if n < 3 else None] for n, day in enumerate(days, 1)]
    head = ["As of", "Fall 2025", "Fall 2026", "Fall 2027"]
    season = office(Deposits=[["Net deposits, cumulative"], head, *rows]).panel.applications
    assert [one.year for one in season.seasons] == [2025, 2026, 2027]


def test_grades_beside_the_staff_are_not_asked_about_and_an_unread_load_is_named(office):
    staff = {"专任教师数": 40, "其中：教授": 5, "副教授": 12, "人均年薪酬（万元）": 18}
    assert not asked(office(师资=by_programme(**staff)))
    load = "Teaching load (credit hrs/yr)"
    study = office(Faculty=by_programme(**{"Faculty FTE": 40, "Cost of a post": 90_000, load: 24}))
    assert f"Not counted in the plan: “{load}”." in [str(one.message) for one in study.questions]


STUDY_YEARS = ("1 курс", "2 курс")
TAUGHT = {
    "Students": by_programme(**dict.fromkeys(STUDY_YEARS, 100)),
    "Norms": [["Group size", 25], ["Hours per post", 800]],
}


@pytest.mark.parametrize(
    ("title", "heads", "hours"),
    [
        ("Учебная нагрузка, часов на одну группу в год", STUDY_YEARS, 8 * 1500),
        ("Curriculum", ("Year 1 contact hours", "Year 2 contact hours"), 8 * 1500),
        ("Учебные планы", ("1 курс, часов на группу", "2 курс, часов на группу"), 8 * 1500),
        ("各专业年学时", ("一年级", "二年级"), 8 * 1500),
        ("Hours per student", ("Year 1", "Year 2"), 200 * 1500),
    ],
)
def test_hours_may_have_their_study_years_across(office, title, heads, hours):
    table = by_programme(**dict(zip(heads, (900, 600), strict=True)))
    year = standing_plan(office(**TAUGHT, Plans=[[title], *table])).last_year
    assert (year.total("students").sum(), year.total("hours").sum()) == (400, hours)


def test_figures_by_study_year_that_dwarf_the_intake_are_no_students(office):
    study = office(**TAUGHT, Учебники=by_programme(**dict.fromkeys(STUDY_YEARS, 900)))
    assert standing_plan(study).last_year.total("students").sum() == 400
    assert "Not counted in the plan: “Учебники”." in [str(one.message) for one in study.questions]


def test_a_sentence_that_gives_way_to_a_table_is_named(office):
    staff = [*by_programme(**{"Students per post": 19}), [], ["The student-staff ratio is 18:1."]]
    notes = [str(one.message) for one in office(Staff=staff).questions]
    assert "Not counted in the plan: “The student-staff ratio is 18:1”." in notes


@pytest.mark.parametrize(
    ("name", "planned"), [("Planned intake", 200), ("Target intake", 200), ("План приёма", 160)]
)
def test_a_plan_that_was_always_met_does_not_carry_the_history_on(office, name, planned):
    rows = [["Programme", *range(2021, 2028)], *([one, *[100] * 6, 80] for one in NAMES)]
    plan = standing_plan(office(**{name: rows}))
    assert (plan.labels[0], plan.planned.total("intake")[0, 0]) == ("2027", planned)


@pytest.mark.parametrize(
    ("others", "asked"),
    [
        ({"КЦП": 90}, []),
        ({"основные места": 81, "Всего КЦП": 90}, []),
        ({"Бюджетные места": 90}, ["places limit"]),
    ],
)
def test_a_small_quota_among_the_places_does_not_cut_the_intake(office, others, asked):
    intake = [["Направление", "Основа", *range(2019, 2027)]]
    intake += [[name, kind, *[90] * 8] for name in NAMES for kind in ("бюджет", "договор")]
    columns = {**others, "особая квота": 9}
    places = [["Направление", *columns], *([name, *columns.values()] for name in NAMES)]
    study = office(Intake=intake, **{"КЦП 2027": places})
    assert standing_plan(study).planned.total("intake")[0, 0] == 360
    assert [one.key for one in open_questions(study) if one.key.endswith("limit")] == asked


@pytest.mark.parametrize(
    ("sheet", "asked"),
    [
        ([["КЦП"], ["Programme", 2025, 2026, 2027], *([n, 30, 30, 30] for n in NAMES)], []),
        ([["КЦП"], ["Programme", 2027], *([n, 80] for n in NAMES)], ["places limit"]),
        ([["Programme", "Funded places 2027"], *([n, 80] for n in NAMES)], ["places limit"]),
        ([["Programme", "Places 2027"], *([n, 30] for n in NAMES)], ["places limit"]),
    ],
)
def test_places_for_only_some_of_the_entrants_do_not_cut_the_plan(office, sheet, asked):
    study = office(КЦП=sheet)
    assert standing_plan(study).planned.intake[:, 0, 0].tolist() == [100, 100]
    assert [one.key for one in open_questions(study) if one.key.endswith("limit")] == asked
    if asked:
        held = standing_plan(with_answers(study, [("places limit", "yes")]))
        assert held.planned.intake[:, 0, 0].tolist() == [sheet[-1][-1]] * 2


def test_places_for_some_of_the_entrants_cut_no_programme_a_little_either(office):
    rows = [["Programme", "Places 2027"], *zip(NAMES, (30, 70), strict=True)]
    assert standing_plan(office(Places=rows)).planned.intake[:, 0, 0].tolist() == [100, 100]


def test_places_that_are_always_filled_are_read_beside_a_sheet_of_applications(office):
    def sheet(years, count):
        return [["Programme", *years], *([name, *map(count, years)] for name in NAMES)]

    study = office(
        Intake=sheet(YEARS, lambda year: 90 + year % 7),
        Places=sheet([*YEARS, 2027], lambda year: 90 + year % 7 if year < 2027 else 85),
        Applications=sheet(YEARS, lambda year: 400 + year % 9),
    )
    assert standing_plan(study).planned.intake[:, 0, 0].tolist() == [85, 85]
    assert not asked(study)
