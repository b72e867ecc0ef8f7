"""The roles of a few small tables that share a workbook."""

import pytest

from core.importing.layout.drafts import draft_tables
from core.importing.options import GUESS, Roles
from core.importing.roles.choice import find_tables
from core.importing.roles.readings import Trial, same_students
from core.project.sources import Source
from tests.core.importing.layout.sheets import sheet_of
from tests.shorthand import latest, study_of

SOURCE = Source(path="book.xlsx")
TOP = "Programme,2019,2020,2021,2022"
WIDE = f"{TOP}/Law,51,62,58,66/Art,33,47,41,39"
OTHER = f"{TOP}/Law,70,75,81,86/Art,50,55,52,59"
FAULTY = f"{TOP}/Law,51,62,58,66/Art,33,47,41,39/Music,7,8,9,soon"
TOWNS = "Town,2019,2020,2021,2022/Oulu,40,50,49,45/Pori,44,59,50,60"
SUMS = "Year,Enrolled/2019,84/2020,109/2021,99/2022,105"
BIRTHS = "Year,Births/2019,900/2020,950/2021,930/2022,910"
UNDATED = "Programme,Year,{}/Law,,5/Law,2020,6/Law,2021,7/Art,2020,8/Art,2021,9"


def long(heading, rows=("Law", "Art"), years=range(2019, 2023), base=50, corner="Programme"):
    lines = (f"/{p},{y},{base + 13 * n + y * y % 7}" for n, p in enumerate(rows) for y in years)
    return f"{corner},Year,{heading}" + "".join(lines)


def people(head, row, count=12):
    rows = (row.format(p=("Law", "Art")[n % 2], y=2020 + n % 3, d=13 + n) for n in range(count))
    return f"Applicant ID,{head}" + "".join(f"/{7001 + n},{one}" for n, one in enumerate(rows))


EXPORT = people("Programme,Application date,Offer date", "{p},{y}-06-{d},{y}-07-{d}")


def sheets_of(text):
    parts = (part.rpartition("=") for part in text.split("|"))
    return [
        sheet_of(rows, name or f"Sheet{n}", hidden=name == "Hidden")
        for n, (name, _, rows) in enumerate(parts, 1)
    ]


def tables_of(text, earlier=None, **roles):
    return find_tables(SOURCE, sheets_of(text), Roles(**roles), earlier)


def trial_of(text):
    return Trial(SOURCE, draft_tables(sheets_of(text), GUESS))


PLANNED = {
    "targets beside a history": (f"Intake={WIDE}|Science targets={OTHER}", [False, True]),
    "with a year after the word": (f"Intake={WIDE}|Science targets 2022={OTHER}", [False, True]),
    "a planned intake": (f"Intake={WIDE}|Planned intake={OTHER}", [False, True]),
    "a name that only begins alike": (f"Intake={WIDE}|Target schools={OTHER}", [False, False]),
    "the admissions plan is the places": (f"Intake={WIDE}|招生计划={OTHER}", [False, False]),
    "no other history": (f"Planned intake={WIDE}|Name,Desks/Hall,5/Lab,7", [False, False]),
    "a title over a plain sheet": (f"Intake={WIDE}|Data=Science targets//{OTHER}", [False, True]),
    "actual figures too": (f"Intake={WIDE}|Targets=Actual intake//{OTHER}", [False, False]),
}


@pytest.mark.parametrize("case", PLANNED)
def test_a_table_is_planned_where_it_is_called_so_beside_a_history(case):
    text, planned = PLANNED[case]
    assert [table.planned for table in tables_of(text)] == planned


# Each workbook, and the position of the one table that holds its counts.
MAIN = {
    "not the plan, though it comes first": (
        f"Science targets={long('Enrolled')}|Intake={TOWNS}",
        1,
    ),
    "not a small table that cannot be read": (f"{UNDATED.format('Enrolled')}|{SUMS}", 1),
    "a large one, whose fault is to be mended": (
        f"{long('Enrolled', years=range(2015, 2023)).replace('Law,2015', 'Law,')}|{SUMS}",
        0,
    ),
    "a list whose fault is to be mended": (
        f"{people('Programme,Year,Status', '{p},{y},Enrolled').replace(',2020,', ',,', 1)}|{SUMS}",
        0,
    ),
    "students before graduates": (
        f"{long('Graduates')}|{long('Zeta', ('Oulu', 'Pori'), corner='Town')}",
        1,
    ),
    "subjects before towns": (
        f"{long('Enrolled', ('Oulu', 'Pori'), corner='Town')}|Enrolled=Name{OTHER[9:]}",
        1,
    ),
    "a history before two years": (f"{long('Enrolled', years=(2021, 2022))}|{SUMS}", 1),
}


@pytest.mark.parametrize("case", MAIN)
def test_the_counts_are_the_table_most_like_an_intake(case):
    text, at = MAIN[case]
    roles = [table.role for table in tables_of(text)]
    assert [n for n, role in enumerate(roles) if role in ("counts", "applicants")] == [at]


ROLES = {
    "a hidden sheet that is chosen": (f"{SUMS}|Hidden={WIDE}", ("Hidden",), "view counts"),
    "a hidden log": (
        f"{WIDE}|Hidden=Date,Offers to date" + "".join(f"/2022-06-{d},{d}" for d in range(13, 19)),
        (),
        "counts unrelated",
    ),
    "an export beside a table": (f"{WIDE}|{EXPORT}", (), "counts applicants"),
    "an export that is not chosen": (f"Intake={WIDE}|{EXPORT}", ("Intake",), "counts view"),
    "a factor beside counts with a fault": (
        f"{UNDATED.format('Enrolled')}|{BIRTHS}",
        ("Sheet1",),
        "counts factors",
    ),
    "rooms by programme beside counts with a fault": (
        f"{UNDATED.format('Enrolled')}|Rooms={OTHER}",
        ("Sheet1",),
        "counts unrelated",
    ),
    "fees with a fault": (f"{WIDE}|{UNDATED.format('Tuition')}", (), "counts factors"),
    "a yearly factor beside days": (
        "Date,Enrolled"
        + "".join(f"/2022-06-{d},{d % 3 + 5}" for d in range(13, 19))
        + f"|{BIRTHS}",
        ("Sheet1",),
        "counts unrelated",
    ),
    "a short table of factors down the page": (
        f"{WIDE}|Year,Births/2021,930/2022,910",
        (),
        "counts factors",
    ),
    "earlier years of other programmes": (
        f"Intake={WIDE}|Old=Town,2016,2017,2018/Oulu,4,5,6/Pori,7,9,8",
        (),
        "counts unrelated",
    ),
    "earlier years under another corner": (
        f"Intake={WIDE}|Old=Course,2016,2017,2018/Law,40,52,46/Art,27,39,38",
        (),
        "counts counts",
    ),
    "earlier years of a sum, under another heading": (
        f"{SUMS}|Data=Item,2016,2017,2018/Total,40,52,46",
        (),
        "counts unrelated",
    ),
}


@pytest.mark.parametrize("case", ROLES)
def test_each_table_has_its_role(case):
    text, chosen, roles = ROLES[case]
    assert " ".join(table.role for table in tables_of(text, sheets=chosen)) == roles


ADDED = {
    "the same students by campus": (WIDE, TOWNS.replace("Town", "Campus"), "view"),
    "the same programmes once more": (WIDE, WIDE, "counts"),
    "their sum": (WIDE, SUMS, "factors"),
    "more years of a sum": (SUMS, "Year,Enrolled/2023,111/2024,120", "counts"),
    "an export with no programmes": (
        WIDE,
        people("Application date,Offer date", "{y}-06-{d},{y}-07-{d}"),
        "applicants",
    ),
}


@pytest.mark.parametrize("case", ADDED)
def test_a_second_file_has_its_role_in_the_project(case, tmp_path):
    first, second, role = ADDED[case]
    (table,) = tables_of(second, study_of(first, tmp_path).imported)
    assert table.role == role


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (UNDATED.format("Enrolled"), ["Enrolled"]),
        ("Programme,2019,2020,2021,/Law,5,6,7,18/Art,3,4,9,11", ["Intake"]),
    ],
)
def test_a_table_with_a_fault_still_has_its_headings(text, names):
    assert trial_of(text).variables == names


@pytest.mark.parametrize(
    ("text", "sound"), [(WIDE, True), (FAULTY, False), (UNDATED.format("Enrolled"), False)]
)
def test_a_reading_is_sound_only_if_every_cell_can_be_read(text, sound):
    assert trial_of(text).is_sound == sound


def test_a_reading_has_the_sums_of_each_member():
    sums = trial_of(WIDE).sums_by_member
    assert {name: own[2022] for name, own in sums.items()} == {"0 law": 66, "0 art": 39}


def test_a_year_with_no_students_is_left_out_of_the_comparison():
    assert same_students({"A": {1: 0, 2: 50, 3: 60}}, {"B": {1: 0, 2: 50, 3: 60}})


FAMILIES = {
    "sheets of unknown names with no subjects": (
        "North=Programme,2021,2022/Alpha,5,6/Beta,7,9|South=Programme,2021,2022/Gamma,25,26/Delta,37,39",
        "Intake 2022: Alpha 6, Beta 9, Gamma 26, Delta 39",
    ),
    "subjects among unknown names, under no heading": (
        "North=,2021,2022/Law,5,6/Beta,7,9|South=,2021,2022/Physics,25,26/Delta,37,39",
        "Intake 2022: Law 6, Beta 9, Physics 26, Delta 39",
    ),
    "subjects on one sheet only, under no heading": (
        "North=,2020,2021,2022/Law,4,5,6/Art,8,7,9|South=,2020,2021,2022/Gamma,22,25,26/Delta,31,37,39",
        "Intake 2022: Law 6, Art 9",
    ),
    "earlier years with no heading over the programmes": (
        "New=,2021,2022/Law,5,6/Art,7,9|Old=,2019,2020/Law,3,4/Art,8,6",
        "Intake 2022: Law 6, Art 9",
    ),
    "a sheet for each form, with no programmes": (
        f"Full-time={SUMS}|Part-time=Year,Enrolled/2019,8/2020,10/2021,9/2022,15",
        "Enrolled 2022: Full-time 105, Part-time 15",
    ),
}


@pytest.mark.parametrize("case", FAMILIES)
def test_tables_that_are_laid_out_alike_are_read_together(case, tmp_path):
    text, expected = FAMILIES[case]
    assert latest(study_of(text, tmp_path).imported) == expected


@pytest.mark.parametrize(
    "sheets",
    [
        "New=,2021,2022/Law,5,6/Art,7,9|Old=,2019,2020/Law,3,4/Art,8,6",
        "New=,2021,2022/Law,5,6/Art,7,9|Old=,2019,2020/Law,3,4/Art,8,6/Music,1,2/Drama,2,5",
    ],
)
def test_earlier_years_on_another_sheet_lengthen_the_history(sheets, tmp_path):
    assert list(study_of(sheets, tmp_path).imported.periods) == [2019, 2020, 2021, 2022]
