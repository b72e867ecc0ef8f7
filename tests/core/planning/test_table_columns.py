"""Columns beside the inputs in a table of programmes: which count, and which are left alone."""

import pytest

from tests.core.planning.outcomes import (
    BY_FORM,
    BY_FUNDING,
    BY_ORIGIN,
    HISTORY,
    LAW,
    ROLL,
    check,
    each,
)

YEARS = ["Year 1", "Year 2", "Year 3"]
TAUGHT = {"Norms": [["Hours per post", 800], ["Group size", 25]]}
CASES = {
    "the fee of the later years": (
        ROLL
        | {
            "Fees": each(
                ["Tuition, Year 1", "Tuition, Year 2", "Tuition, later years"], 900, 800, 500
            )
        },
        {"revenue": 200 * 2200},
    ),
    "a total of the paying students": (
        BY_FUNDING
        | {
            "Roll": each([*YEARS, "Total paying"], 100, 100, 100, 150),
            "Norms": [["Tuition", 1000], ["Group size", 25]],
        },
        {"revenue": 300_000},
    ),
    "the credits that a fee is for": (
        ROLL | {"Fees": each(["Tuition per credit", "Credits per year"], 100, 300)},
        {"revenue": 600 * 30_000, "unused": []},
    ),
    "a dormitory beside a fee for each credit": (
        ROLL
        | {"Fees": each(["Tuition per credit", "Credits per year", "Dormitory, $"], 100, 30, 900)},
        {"revenue": 600 * 3000, "unused": ["Dormitory, $"]},
    ),
    "a fee that says who pays it": (
        ROLL | {"Fees": each(["Tuition, fee-paying"], 1000)},
        {"revenue": 600_000, "asked": 0},
    ),
    "a small fee for some students": (
        BY_FORM | {"Fees": each(["Length", "Tuition", "Tuition (part-time)"], 1, 9000, 1000)},
        {"revenue": 120 * 9000 + 80 * 1000},
    ),
    "professors among the staff": (
        ROLL | {"Staff": each(["Staff in post", "Professors", "Students per post"], 15, 4, 20)},
        {"your posts": 30, "asked": 0},
    ),
    "a second charge": (
        ROLL | {"Fees": each(["Tuition", "Other charges", "Compulsory union fee"], 1000, 100, 60)},
        {"charges": 600 * 160},
    ),
    "a second size of group": (
        ROLL | {"Sizes": each(["Group size", "Lecture class limit"], 20, 100)},
        {"groups": 30},
    ),
    "classes beside a study year's students": (
        {
            "Roll": [
                ["Programme", "Study year", "On roll", "Groups"],
                *([n, y, 100, 4] for n in (LAW, HISTORY) for y in (1, 2)),
            ]
        },
        {"students": 400, "asked": 0},
    ),
    "places in total": (
        {"Plan": each(["Total places 2027"], 90)},
        {"next intake": 180, "asked": 0},
    ),
    "money that fits no input": (
        ROLL | {"Fees": each(["Tuition", "Other, $"], 1000, 70)},
        {"revenue": 600_000, "asked": 1},
    ),
    "a column for all years": (
        {"Roll": each([*YEARS, "All years"], 100, 90, 80, 275)},
        {"students": 540, "asked": 0},
    ),
    "a code": (
        ROLL
        | {
            "Fees": [
                ["Programme", "Ledger code", "Tuition"],
                [LAW, 4410, 1000],
                [HISTORY, 4720, 1000],
            ]
        },
        {"revenue": 600_000, "asked": 0},
    ),
    "the intake that came": (
        ROLL | {"Fees": each(["Actual enrolled", "Tuition"], 101, 1000)},
        {"revenue": 600_000, "asked": 0},
    ),
    "an intake that was planned": (
        ROLL | {"Fees": each(["Planned new students, last year", "Tuition"], 101, 1000)},
        {"revenue": 600_000, "asked": 1},
    ),
    "a part of each study year that the intake lacks": (
        {
            "Roll": each(
                [h for y in YEARS for h in (y, f"{y} of which women")], 100, 50, 90, 40, 80, 30
            )
        },
        {"students": 540},
    ),
    "hours under a title that names them": (
        ROLL | TAUGHT | {"Plan": each(YEARS, 100, 200, 300, title=["Hours per student"])},
        {"hours": 200 * 600, "asked": 0},
    ),
    "hours beside their lines' numbers": (
        ROLL
        | TAUGHT
        | {
            "Plan": [
                ["Hours per group"],
                ["No.", "Programme", "Lectures", "Seminars"],
                [1, LAW, 300, 100],
                [2, HISTORY, 300, 100],
            ]
        },
        {"hours": 24 * 400},
    ),
    "another input under a title of hours": (
        ROLL
        | TAUGHT
        | {"Plan": each(["Hours per group", "Group size"], 400, 50, title=["Hours per group"])},
        {"groups": 12, "hours": 12 * 400},
    ),
    "a fee for each member": (
        BY_ORIGIN
        | {
            "Fees": each(
                ["Length", "Annual fee for home entrants", "Annual fee for overseas entrants"],
                1,
                1000,
                3000,
            )
        },
        {"revenue": 160_000 + 120_000},
    ),
    "a budget for each year": (
        ROLL
        | {
            "Aid": each(["Tuition", "Scholarships 2026", "Scholarships 2027"], 1000, 20_000, 30_000)
        },
        {"scholarships": 40_000, "next scholarships": 60_000},
    ),
    "students of two years": (
        {
            "Roll": [
                ["Programme", "Study year", "Students 2025", "Students 2026"],
                *([n, y, 100, 110 - 10 * y] for n in (LAW, HISTORY) for y in (1, 2)),
            ]
        },
        {"students": 380},
    ),
    "two columns of charges": (
        ROLL | {"Fees": each(["Tuition", "Other charges", "Mandatory fees"], 1000, 100, 60)},
        {"charges": 600 * 160, "asked": 0},
    ),
    "two columns of hours": (
        ROLL
        | TAUGHT
        | {"Plan": each(["Lecture hours per group", "Seminar hours per group"], 300, 100)},
        {"asked": 1},
    ),
    "a total fee that is not the sum beside it": (
        ROLL | {"Fees": each(["Tuition", "Bench", "Total tuition"], 1000, 300, 3000)},
        {"revenue": 600_000},
    ),
    "a count of students with no study year": (
        {"Plan": [["Programme", "Length", "Students"], [LAW, 3, 270], [HISTORY, 3, 280]]},
        {"students": 550},
    ),
    "on-costs with no pay beside them": (
        ROLL
        | {
            "Staff": [
                ["Programme", "Students per post", "Cost of a post", "On-costs"],
                [LAW, 20, 1000, 0.5],
                [HISTORY, 20, None, 0.5],
            ]
        },
        {"staff_cost": 15 * 1500},
    ),
    "a fee for each credit where one row has none": (
        ROLL
        | {
            "Fees": [
                ["Programme", "Tuition per credit", "Credits per year"],
                [LAW, 100, 30],
                [HISTORY, None, 30],
            ]
        },
        {"revenue": 900_000},
    ),
    "hours for all study years": (
        ROLL
        | TAUGHT
        | {
            "Hours": [
                ["Programme", "Study year", "Hours per group"],
                [LAW, 1, 400],
                [HISTORY, "All", 100],
            ]
        },
        {"hours": 4 * 400 + 12 * 100},
    ),
    "a semester written once": (
        ROLL
        | TAUGHT
        | {
            "Hours": [
                ["Programme", "Semester", "Department", "Hours per group"],
                [LAW, 3, "Arts", 400],
                [None, None, "Maths", 100],
                [HISTORY, 1, "Arts", 50],
            ]
        },
        {"hours": 4 * 550},
    ),
    "a study year written once": (
        {
            "Roll": [
                ["Study year", "Programme", "Students"],
                [1, LAW, 100],
                [None, HISTORY, 100],
                [2, LAW, 90],
                [None, HISTORY, 80],
            ]
        },
        {"students": 370},
    ),
    "grades with no pay": (
        ROLL
        | {
            "Staff": [
                ["Department", "Grade", "Staff in post"],
                *([d, g, 5] for d in ("Arts", "Maths") for g in ("Professor", "Lecturer")),
            ],
            "Norms": [["Students per post", 30], ["Group size", 25]],
        },
        {"your posts": 20},
    ),
    "a discount headed as paid places": (
        BY_FUNDING | {"Plan": each(["Fee-paying places 2027"], 30)},
        {"next intake": 120 + 60},
    ),
    "a length that is headed as years of study": (
        {"Plan": [["Programme", "Years of study", "Tuition"], [LAW, 3, 1000], [HISTORY, 4, 1000]]},
        {"students": 700},
    ),
    "a bare year that counts study years": (
        {
            "Roll": [
                ["Programme", "Year", "Students"],
                *([n, y, 90] for n in (LAW, HISTORY) for y in (2, 3)),
            ]
        },
        {"students": 560},
    ),
    "numbered groups": (
        {"Roll": each(["Length", "Group 1", "Group 2", "Group 3"], 1, 30, 30, 40)},
        {"students": 200},
    ),
    "numbered terms": (
        {"Roll": each(["Length", "Term 1", "Term 2", "Term 3"], 1, 100, 99, 97)},
        {"students": 200},
    ),
    "numbered fees": (
        {"Roll": each(["Length", "Tuition 1", "Tuition 2", "Tuition 3"], 1, 300, 300, 300)},
        {"students": 200},
    ),
    "numbers that do not start at one": (
        {"Roll": each(["Length", "Block 2", "Block 3", "Block 4"], 1, 100, 99, 97)},
        {"students": 200},
    ),
    "two numbered columns": (
        {"Roll": each(["Length", "Block 1", "Block 2"], 1, 90, 99)},
        {"students": 200},
    ),
    "money by study year": (
        {"Plan": each(["Length", "Kit, $, Year 1", "Kit, $, Year 2"], 2, 300, 200)},
        {"students": 400},
    ),
    "a roll with dashes": (
        {
            "Roll": [
                ["Programme", *YEARS],
                [LAW, 100, 90, "-"],
                [HISTORY, 100, 90, "-"],
                ["Music", "-", "-", 12],
            ]
        },
        {"students": 392},
    ),
    "a roll that says only total": (
        {
            "Roll": [
                ["Programme", "Study year", "Total"],
                *([n, y, 110 - 10 * y] for n in (LAW, HISTORY) for y in (1, 2)),
            ]
        },
        {"students": 380},
    ),
    "students under a title of places": (
        {"Plan": each(["Students"], 300, title=["Places for 2027"])},
        {"next intake": 200},
    ),
    "money beside the only count under a title of places": (
        {"Plan": each(["Approved", "Deposit, $"], 90, 500, title=["Places for 2027"])},
        {"next intake": 180},
    ),
    "who made the table and when": (
        {"Roll": [["Registry", None, "01.10.2026"], *each(YEARS, 100, 90, 80)]},
        {"students": 540, "asked": 0},
    ),
    "the students of two years as the only counts": (
        ROLL | {"Fees": each(["Tuition 26/27", "Tuition 27/28", "Kit 21/25"], 1000, 1100, 5)},
        {"revenue": 600_000, "next revenue": 660_000},
    ),
    "a share that is of no origin": (
        ROLL | {"Fees": each(["Tuition", "% women"], 1000, 0.6)},
        {"revenue": 600_000},
    ),
    "a study year's rows under their programme and its total": (
        {
            "Roll": [
                ["Course", "Students"],
                [LAW, 190],
                ["Year 1", 100],
                ["Year 2", 90],
                ["Total", 190],
                [HISTORY, 180],
                ["Year 1", 100],
                ["Year 2", 80],
                ["Total", 180],
            ]
        },
        {"students": 370},
    ),
    "lengths that count from one": (
        {
            "Intake": [["Programme", *range(2019, 2027)], *([n, *[10] * 8] for n in "ABCDEF")],
            "Plan": [["Programme", "Length"], *zip("ABCDEF", (1, 2, 3, 3, 1, 2), strict=True)],
        },
        {"students": 120},
    ),
    "a code that is another programme's": (
        ROLL
        | {"Fees": [["Programme", "Tuition"], [f"M100 {LAW}", 1000], [f"V100 {HISTORY}", 2000]]},
        {"revenue": 900_000, "asked": 0},
    ),
    "a sheet named as the funded students are": (
        BY_FUNDING | {"Budget": each(["Length", "Tuition"], 1, 1000)},
        {"revenue": 80_000},
    ),
    "a sheet for each form": (
        BY_FORM
        | {
            "Full-time": [
                ["Programme", "Length", "Tuition"],
                [LAW, 1, 3000],
                ["Humanities"],
                [HISTORY, 1, 3000],
            ],
            "Part-time": each(["Length", "Tuition"], 1, 1000),
        },
        {"revenue": 120 * 3000 + 80 * 1000},
    ),
    "a row for the whole university": (
        {"Roll": [*each(YEARS, 100, 90, 80), ["University", 200, 180, 160]]},
        {"students": 540, "asked": 0},
    ),
    "figures past an empty column": (
        ROLL | {"Fees": each(["Length", None, "Tuition"], 3, None, 1000)},
        {"revenue": 600_000},
    ),
    "a fee group that is also a form": (
        ROLL
        | {
            "Fees": [["Fee band", "Tuition"], ["A", 1000], ["B", 2000]],
            "Bands": [["Programme", "Fee band", "Length"], [LAW, "A", 3], [HISTORY, "B", 3]],
        },
        {"revenue": 900_000},
    ),
    "funded places of an earlier year": (
        BY_FUNDING | {"Places": each(["Funded places 2026", "Funded places 2027"], 60, 60)},
        {"next intake": 200, "asked": 0},
    ),
    "a grant where some are funded": (
        BY_FUNDING
        | {"Fees": each(["Length", "Tuition", "Grant", "Places with a grant"], 1, 1000, 2000, 50)},
        {"revenue": 80 * 1000 + 100 * 2000, "asked": 0},
    ),
    "places with a grant that comes beside the fee": (
        {
            "Fees": each(["Length", "Tuition", "Grant", "Places with a grant"], 1, 1000, 2000, 50),
            "Norms": [["Grant beside the fee", "yes"], ["Group size", 25]],
        },
        {"revenue": 200 * 1000 + 100 * 2000, "asked": 0},
    ),
    "places with a grant beside the share who pay": (
        {
            "Fees": each(
                ["Length", "Tuition", "Grant", "Places with a grant", "Paying"],
                1,
                1000,
                2000,
                50,
                0.5,
            )
        },
        {"revenue": 100 * 1000 + 100 * 2000, "asked": 0},
    ),
    "a salary by grade on a sheet of staff": (
        ROLL
        | {
            "Staff": [
                ["Grade", "Staff in post", "Average salary"],
                ["Professor", 10, 70_000],
                ["Lecturer", 20, 40_000],
            ],
            "Norms": [["Students per post", 20], ["Group size", 25]],
        },
        {"your posts": 30, "staff_cost": 1_500_000},
    ),
    "a placement and a final year": (
        {"Roll": each(["Year 1", "Year 2", "Placement year", "Final year"], 100, 90, 10, 80)},
        {"students": 560, "graduates": 180, "asked": 0},
    ),
    "a foundation year": (
        {"Roll": each(["Foundation", *YEARS], 20, 100, 90, 80)},
        {"students": 580, "your intake": 200},
    ),
    "heads beside full-time equivalents": (
        {"Roll": each([f"{y} {h}" for y in YEARS for h in ("headcount", "FTE")], *[100, 93.5] * 3)},
        {"students": 600},
    ),
    "a total beside the continuing students": (
        {"Sheet2": each(["New", "Continuing", "Total"], 100, 170, 270)},
        {"students": 540, "asked": 0},
    ),
    "ways in with no total under a title of places": (
        {"Plan": each(["Exams", "Portfolio"], 60, 30, title=["Places for 2027"])},
        {"next intake": 180},
    ),
    "each term's fee": (
        ROLL | {"Fees": each(["Fall", "Spring"], 400, 600, title=["Tuition"])},
        {"revenue": 600_000, "asked": 0},
    ),
    "each term's fee and their total": (
        ROLL
        | {
            "Fees": each(["Autumn term", "Spring term", "Total"], 400, 600, 1000, title=["Tuition"])
        },
        {"revenue": 600_000, "asked": 0},
    ),
    "the fee of a placement year": (
        ROLL | {"Fees": each(["Tuition", "Placement year fee"], 1000, 200)},
        {"revenue": 600_000, "unused": ["Placement year fee"]},
    ),
    "several programmes in a cell": (
        ROLL | {"Fees": [["Programme", "Tuition"], [f"{LAW} and {HISTORY}", 1000]]},
        {"revenue": 600_000, "asked": 0},
    ),
    "heads and posts on a sheet of staff": (
        ROLL
        | {
            "Staff": each(["Headcount", "FTE"], 19, 15),
            "Norms": [["Students per post", 20], ["Group size", 25]],
        },
        {"your posts": 30},
    ),
    "groups of equal size in the history": (
        {
            "Intake": [
                ["Programme", "Group", "Year", "Year 1", "Year 2"],
                *([LAW, g, y, 70 + y % 2, 60] for y in range(2019, 2027) for g in "AB"),
            ]
        },
        {"students": 260},
    ),
    "a bare total of the tuition and a differential": (
        ROLL
        | {
            "Fees": each(
                ["Base tuition", "Differential tuition", "Total", "Discount"], 900, 100, 1000, 0.2
            )
        },
        {"gross_fees": 600_000, "scholarships": 120_000, "asked": 0},
    ),
    "a list of codes and all the others": (
        ROLL | {"Fees": [["Programme", "Tuition"], [LAW, 1000], ["Other programmes", 2000]]},
        {"revenue": 900_000, "asked": 0},
    ),
    "the fees of earlier and later entrants": (
        ROLL | {"收费": each(["2025级及以前", "2026级起"], 800, 1000, title=["学费标准"])},
        {"revenue": 400 * 800 + 200 * 1000},
    ),
    "citizens and foreigners under a title of fees": (
        ROLL
        | {
            "Цены": each(
                ["для граждан РФ", "для иностранных граждан"],
                1000,
                3000,
                title=["Стоимость обучения"],
            )
        },
        {"revenue": 600_000, "asked": 1},
    ),
    "years of entry by sex": (
        {
            "在校生": each(
                [f"{y}级 {w}" for y in (2026, 2025) for w in ("小计", "男", "女")],
                100,
                40,
                60,
                95,
                40,
                55,
            )
        },
        {"students": 390},
    ),
    "all employees beside the teachers": (
        ROLL
        | {
            "师资": each(["教职工总数", "专任教师", "外聘教师"], 40, 15, 3),
            "Norms": [["Students per post", 20], ["Group size", 25]],
        },
        {"your posts": 30},
    ),
    "those who leave after each study year": (
        ROLL
        | {"Отсев": each(["после 1 курса", "после 2 курса"], 10, 5, title=["Отсев студентов, %"])},
        {"next students": 2 * (100 + 90 + 95)},
    ),
    "classes named by the year that they leave in": (
        {"Census": each(["Class of 2030", "Class of 2029", "Class of 2028"], 100, 90, 80)},
        {"students": 540, "graduates": 160},
    ),
    "a history of such classes": (
        {"Intake": each([f"Class of {year}" for year in range(2020, 2031)], *[100] * 11)},
        {"students": 200},
    ),
    "two kinds of freshmen": (
        {
            "Census": each(
                ["First-time freshmen", "Other freshmen", "Sophomore", "Junior"], 100, 8, 90, 80
            )
        },
        {"students": 556},
    ),
    "the whole university by class": (
        {"Census": [["Class", "Headcount"], ["Freshman", 200], ["Sophomore", 170], ["Total", 370]]},
        {"students": 370, "asked": 0},
    ),
    "the whole university by class and year": (
        {"Census": [["Class", 2025, 2026], ["Freshman", 200, 200], ["Sophomore", 160, 170]]},
        {"students": 370, "asked": 0},
    ),
    "a total of the study years by any name": (
        {"Roll": each([*YEARS, "All stages"], 100, 90, 80, 270)},
        {"students": 540, "asked": 0, "unused": []},
    ),
    "two fees in the office's own words, and the share who pay one": (
        ROLL
        | {"Fees": each(["Island fee", "Mainland fee", "Mainland students (%)"], 4000, 9000, 20)},
        {"revenue": 600 * 5000, "asked": 0},
    ),
    "a grant for those who pay one of two fees": (
        ROLL
        | {
            "Fees": each(
                [
                    "N & S fee",
                    "Mainland fee",
                    "Mainland students (%)",
                    "State grant per N & S student",
                ],
                4000,
                9000,
                20,
                1000,
            )
        },
        {"revenue": 600 * 5800},
    ),
    "the first study years in the office's own words": (
        {"Roll": each(["Bejant", "Semi", "Year 3", "Year 4"], 100, 90, 80, 70)},
        {"students": 680, "asked": 0},
    ),
    "inputs before the only study years that are counted": (
        {"Roll": each(["Group size", "Length", "Year 3", "Year 4"], 25, 4, 50, 40)},
        {"students": 580},
    ),
    "two columns of one fee that is for some students": (
        ROLL | {"Fees": each(["Tuition, summer school"] * 2, 1000, 500)},
        {"asked": 1},
    ),
    "a grade in two rows": (
        ROLL
        | {
            "Staff": [
                ["Grade", "Contract", "Staff in post", "Salary"],
                ["Professor", "Permanent", 5, 90_000],
                ["Lecturer", "Permanent", 15, 60_000],
                ["Lecturer", "Fixed-term", 10, 45_000],
            ],
            "Norms": [["Students per post", 20]],
        },
        {"your posts": 30, "staff_cost": 1_800_000},
    ),
    "the grades of each programme's staff": (
        ROLL
        | {
            "Staff": [
                ["Programme", "Grade", "Staff in post", "Salary"],
                *([LAW, "Professor", 5, 90_000], [LAW, "Lecturer", 10, 60_000]),
                *([HISTORY, "Professor", 3, 80_000], [HISTORY, "Lecturer", 12, 50_000]),
            ],
            "Norms": [["Students per post", 20]],
        },
        {"your posts": 30, "staff_cost": 1_890_000},
    ),
    "the grades of everyone's staff beside the programmes' ratios": (
        ROLL
        | {
            "Ratios": each(["Students per post"], 20),
            "Staff": [
                ["Grade", "FTE", "Salary"],
                ["Professor", 8, 90_000],
                ["Lecturer", 20, 60_000],
            ],
        },
        {"your posts": 28},
    ),
    "one count of staff beside the programmes' ratios": (
        ROLL
        | {
            "Ratios": each(["Students per post"], 20),
            "Norms": [["Staff in post", 28], ["Group size", 25]],
        },
        {"your posts": 28},
    ),
    "a differential on each origin's tuition": (
        ROLL
        | {
            "Fees": each(
                ["Resident tuition", "Non-resident tuition", "% Resident", "Differential tuition"],
                4000,
                9000,
                0.8,
                500,
            )
        },
        {"gross_fees": 600 * 5500, "asked": 0},
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_a_table_gives_the_figures_that_its_columns_imply(office, case):
    sheets, wanted = CASES[case]
    check(office(**sheets), wanted)
