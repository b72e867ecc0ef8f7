"""Planning sheets as British, Russian and Chinese offices keep them."""

import pytest

from core import api, pipeline
from core.errors import InputError
from core.planning.plan import make_plan
from core.planning.wording import headline
from tests.offices import opened, write_xlsx

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

YEARS = range(2017, 2027)


def totals(folder, sheets, **options):
    table = api.plan(write_xlsx(folder / "office.xlsx", sheets), horizon=1, **options)
    return table[table.level == "total"].set_index("figure").plan


def test_a_british_office_with_applications_a_budget_and_a_list_of_bursaries(tmp_path):
    sheets = {
        "New entrants": [
            ["Faculty", "Course", "Year", "Home", "Overseas"],
            *(["Arts", name, year, 80, 20] for name in ("Law", "History") for year in YEARS),
        ],
        "Applications": [["Course", *YEARS], ["Law", *range(500, 510)], ["History", *[400] * 10]],
        "Fees": [
            ["Course", "Duration", "Home fee", "Overseas fee"],
            *([name, 3, 9000, 20_000] for name in ("Law", "History")),
        ],
        "Staff": [["Faculty", "Headcount", "FTE", "Target SSR"], ["Arts", 40, 33.5, 20]],
        "Bursaries": [
            ["Scheme", "Awards", "Value per award (£)", "Total cost (£)"],
            *(["Access", 100, 1000, 100_000], ["Merit", 10, 3000, 30_000]),
            ["Total", 110, None, 130_000],
        ],
        "Budget": [
            ["Income and expenditure (£000)"],
            [None, "2026/27 forecast", "2027/28 budget"],
            *(["Tuition fees", 6700, 6900], ["Academic staff costs", 2100, 2200]),
        ],
    }
    with pytest.raises(InputError, match="Scholarships: “Access” = 100,000; “Merit”"):
        totals(tmp_path, sheets)
    found = totals(tmp_path, sheets, no_questions=True)
    assert (found["intake"], found["staff_gap"]) == (200, 30 - 33.5)
    assert found["gross_fees"] == 480 * 9000 + 120 * 20_000
    assert found["revenue"] == pytest.approx(6_700_000 - 130_000)


def test_a_russian_office_with_columns_of_which(tmp_path):
    names = ("Экономика", "Строительство")
    sheets = {
        "Приём": [
            ["Направление", "Основа обучения", "Год", "КЦП", "Зачислено"],
            *([name, "бюджет", year, 40, 40] for name in names for year in YEARS),
            *([name, "договор", year, None, 60] for name in names for year in YEARS),
        ],
        "План 2027": [
            ["Направление", "КЦП, всего", "в т.ч. целевая квота", "в т.ч. особая квота"],
            *([name, 36, 8, 4] for name in names),
        ],
        "Контингент": [
            [
                "Направление",
                *(f"{n} курс {w}" for n in (1, 2) for w in ("всего", "в т.ч. договор")),
            ],
            *([name, 100, 60, 90, 55] for name in names),
        ],
    }
    found = totals(tmp_path, sheets)
    assert found["intake"] == 2 * (36 + 60)
    assert found["students"] == pytest.approx(found["intake"] + 180, abs=2)


def test_a_chinese_office_with_cohorts_by_entry_year_and_a_column_of_units(tmp_path):
    names = ("法学", "会计学")
    sheets = {
        "历年招生": [
            ["年份", "专业", "报到数"],
            *([y, name, 100] for y in YEARS for name in names),
        ],
        "在校生": [
            ["在校生人数统计表"],
            ["专业", "2023级", "2024级", "2025级", "2026级"],
            *([name, 95, 95, 95, 100] for name in names),
        ],
        "经费标准": [
            ["项目", "标准", "单位"],
            ["生均拨款", 1.2, "万元/生·年"],
            ["生师比", 20, None],
        ],
    }
    found = totals(tmp_path, sheets)
    assert found["students"] == pytest.approx(770, abs=4)
    assert found["grants"] == 12_000 * found["students"]


def test_an_american_office_with_two_censuses_and_a_discount_rate(tmp_path):
    names, classes = ("Biology", "English"), ("Freshman", "Sophomore", "Junior", "Senior")
    sheets = {
        "Admissions": [
            ["Term", "Major", "Applied", "First-Time Enrolled"],
            *([f"Fall {y}", n, 500 + y % 7, 90 + y % 11] for y in YEARS for n in names),
        ],
        "Census": [
            ["Major", *(f"Fall {year} {name}" for year in (2025, 2026) for name in classes)],
            *([name, 91, 80, 75, 70, 92, 82, 76, 72] for name in names),
        ],
        "Rates": [
            ["Academic Year", "Tuition", "Room & Board", "Discount Rate"],
            *(
                [year, 30_000 + year, 9000 + year, 0.4 + 0.1 * (year > 2026)]
                for year in (*YEARS, 2027)
            ),
        ],
        "Assumptions": [
            ["Item", "Value"],
            *(["Student-faculty ratio", "14:1"], ["Average faculty salary", 80_000]),
            ["Fringe benefit rate", 0.3],
        ],
    }
    found = totals(tmp_path, sheets)
    assert found["students"] == pytest.approx(644, rel=0.05)
    assert found["revenue"] == found["students"] * 32_027 / 2
    assert found["cost"] == pytest.approx(found["posts"] * 104_000)


def test_columns_of_which_that_add_up_say_who_pays_and_a_fee_may_be_headed_by_its_form(tmp_path):
    head = ["Год", "Направление", "Форма обучения", "Заявлений", "Бюджетных мест", "Принято всего"]
    rows = [
        [year, name, form, 9 * funded + year % 9, funded, funded + paying, funded, paying]
        for year in YEARS
        for name in ("Экономика", "Менеджмент")
        for form, funded, paying in (("очная", 30 + year % 3, 50), ("заочная", 10 + year % 2, 20))
    ]
    sheets = {
        "Приём": [[*head, "из них на бюджет", "из них платно"], *rows],
        "Цены": [
            ["Стоимость обучения, тыс. руб."],
            ["Направление", "Очная форма", "Заочная форма"],
            *([name, 140, 60] for name in ("Экономика", "Менеджмент")),
        ],
    }
    table = api.plan(write_xlsx(tmp_path / "a.xlsx", sheets), horizon=1)
    assert table[table.figure == "revenue"].plan.iloc[0] == 100 * 140_000 + 40 * 60_000
    assert not any("applications more" in note for note in table.attrs["notes"])


def test_amounts_for_a_whole_programme_are_told_from_those_for_one_person(tmp_path):
    sizes = {"Law": 200, "Art": 50, "Music": 100}
    sheets = {
        "Intake": [["Programme", *YEARS], *([name, *[size] * 10] for name, size in sizes.items())],
        "Costing": [
            ["Programme", "Fee", "Fee waivers (£k)", "Staff FTE", "Staff cost (£k)", "SSR"],
            *([name, 9000, size, size / 10, size * 6, 10] for name, size in sizes.items()),
        ],
    }
    found = totals(tmp_path, sheets)
    assert (found["scholarships"], found["staff_cost"]) == pytest.approx((350_000, 35 * 60_000))


def test_places_named_only_by_the_title_awards_by_their_count_and_on_costs_by_row(tmp_path):
    names = ("法学", "会计学")
    sheets = {
        "历年招生": [
            ["年份", "专业", "报到数"],
            *([y, name, 100] for y in YEARS for name in names),
        ],
        "分省计划": [
            ["2027年分省招生计划"],
            ["专业", "省内", "省外", "合计"],
            *([name, 40, 20, 60] for name in names),
        ],
        "师资": [
            ["专业", "学费", "生师比", "年薪（万元）", "On-costs, %"],
            *([name, 5000, 20, 10, 30] for name in names),
        ],
        "奖助学金": [["项目", "标准（元/人）", "人数"], ["一等", 3000, 10], ["二等", 1500, 20]],
    }
    found = totals(tmp_path, sheets, no_questions=True)
    assert (found["intake"], found["scholarships"]) == (120, 60_000)
    assert found["staff_cost"] == pytest.approx(6 * 130_000)


def test_a_price_list_laid_out_like_the_counts_and_places_in_all_beside_their_quotas(tmp_path):
    def sheet(title, *sizes):
        rows = zip(("Экономика", "Строительство"), sizes, strict=True)
        return [[title], ["Направление", *YEARS], *([name, *[size] * 10] for name, size in rows)]

    sheets = {
        "Бюджет": sheet("Зачислено на 1 курс: бюджет", 30, 50),
        "Платное": sheet("Зачислено на 1 курс: платное", 70, 20),
        "Цены": [
            ["Стоимость обучения, руб. в год"],
            ["Направление", "Срок обучения", "2025/26", "2026/27", "2027/28"],
            *([name, "4 года", 900, 950, 1000] for name in ("Экономика", "Строительство")),
        ],
        "КЦП 2027": [
            ["Контрольные цифры приёма на 2027 год"],
            ["Направление", "Всего", "в том числе целевая квота"],
            *(["Экономика", 25, 3], ["Строительство", 45, 9]),
        ],
    }
    found = totals(tmp_path, sheets)
    assert (found["intake"], found["revenue"]) == (25 + 45 + 90, 4 * 90 * 1000)


@pytest.mark.parametrize(
    ("heading", "typed"),
    [("Overheads (£'000)", 90), ("Overheads ($000s)", 90), ("Overheads ($m)", 0.09)],
)
def test_a_norms_unit_in_its_label(tmp_path, heading, typed):
    sheets = {
        "Intake": [["Programme", *YEARS], ["Law", *[100] * 10]],
        "Assumptions": [["Item", "Value"], ["Tuition", 1000], [heading, typed]],
    }
    assert totals(tmp_path, sheets)["margin"] == 10_000


def test_a_plan_at_the_top_of_its_range_says_why(tmp_path):
    rows = (
        [name, y, 80 + y * y * len(name) % 37, None] for name in ("Law", "History") for y in YEARS
    )
    rows = [["Programme", "Year", "Enrolled", "Places"], *rows]

    def told(places):
        coming = [[name, 2027, None, places] for name in ("Law", "History")]
        study = opened(write_xlsx(tmp_path / "a.xlsx", [*rows, *coming])).study
        return str(headline(make_plan(study, pipeline.forecast(study)[-1], ())))

    assert "little room" in told(85)
    assert "little room" not in told(300)
