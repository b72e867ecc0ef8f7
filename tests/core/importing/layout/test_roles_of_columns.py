"""Near misses in giving each column its role, on sheets of a few cells."""

from dataclasses import replace
from datetime import date, timedelta

import pytest

from core.importing.files.sheets import Sheet
from core.importing.layout.columns import describe
from core.importing.layout.frames import Frame, find_frames
from core.importing.options import Roles
from tests.shorthand import rows_of


def table_of(text, **roles):
    sheet = Sheet("Data", dict(enumerate(rows_of(text))))
    sheet = replace(sheet, rows=sheet.grid)
    return describe(sheet, find_frames(sheet)[0], Roles(**roles))


def beside(heading, cells):
    """Two programmes in six years, with the cells over and over in one more column."""
    rows = [f"{p},{2015 + n},{50 + 7 * n + len(p)}" for p in ("Law", "Music") for n in range(6)]
    own = cells.split(",")
    lines = (f"{row},{own[n * len(own) // 12]}" for n, row in enumerate(rows))
    return "/".join([f"Programme,Year,Enrolled,{heading}", *lines])


def applicants(headings, cells):
    """Twenty-four of them. `cells` gives the last cells from the row's number."""
    rows = (f"{2020 + n // 12},{('Law', 'Art')[n % 2]},{cells(n)}" for n in range(24))
    return "/".join([f"Year,Programme,{headings}", *rows])


def days(n, *shares):
    """A date for each share of the rows, each later than the one before."""
    start = date(2020 + n // 12, 2, 1) + timedelta(n)
    return ",".join(
        str(start + timedelta(30 * at)) * (n % 12 < 12 * share) for at, share in enumerate(shares)
    )


LAST_COLUMN = [
    ("Zeta", "7", "value"),
    ("Room", "12,14", "attribute"),
    ("Faculty", "F1,F2", "attribute"),
    ("Code", "X1", "ignore"),
    ("", "Aa,Bb", "ignore"),
    ("Indicator", "Aa", "variable"),
    ("Code", "A a,B b,A a,B b", "ignore"),
    ("Zeta", "Aa,Bb,Aa,Bb", "value"),
    ("", "1,40,90", "value"),
    ("Score", "-,-,-,-,-,-,-,-,-,-,-,3.5", "value"),
]
ROLES = {
    "Year,Zeta,Value/2020,Amount,5/2021,Amount,6": "period ignore value",
    "Year,Academic year,Enrolled/2018,2010,4/2019,2010,5/2020,2011,6/2021,2011,7": (
        "period period value"
    ),
    "Programme,Year,Zeta,Enrolled/Law,2019,41,5/Art,2020,57,6/Film,2021,63,7": (
        "programme period value value"
    ),
    "Programme,Year,Enrolled/2001-03-09,2020,5/2001-03-09,2021,6/2001-03-10,2020,7": (
        "programme period value"
    ),
    ",Year,Enrolled,Applicants/41,2020,5,9/57,2021,6,12": "value period value value",
    ",Year,,Enrolled/41,2020,late,5/57,2021,late,6": "value period ignore value",
    ",,,2021,,2022,/Programme,Men,Women,Men,Women,Men,Women/Law,1,2,3,4,5,6": (
        "programme value value value value value value"
    ),
    "Year,Indicator,Value,Zeta/2020,Births,9,up/2020,Entrants,5,up/2021,Births,8,down"
    "/2021,Entrants,6,up": "period variable value value",
    "Year,Zeta,Value/2020,Number,5/2021,Number,6": "period ignore value",
    "Year,Zeta,Value/2020,Entrants,5/2021,Entrants,6": "period variable value",
    "Year,Zeta,Value/2020,From the entrants survey,5/2021,From the entrants survey,6": (
        "period ignore value"
    ),
    "Zeta,2020,2021/Newly enrolled students,5,6": "variable value value",
    f"Year,Zeta,Enrolled/2020,{'a' * 101},5/2020,{'b' * 101},6/2021,{'a' * 101},7"
    f"/2021,{'b' * 101},8": "period ignore value",
    "Year,Academic year,Enrolled/2019,,4/2020,2019-20,5/2021,2020-21,6/2022,2021-22,7": (
        "period ignore value"
    ),
    "Year,Academic year,Enrolled/Total,2018-19,4/2020,2019-20,5/2021,2020-21,6/2022,2021-22,7": (
        "period ignore value"
    ),
}
LISTS = {
    "a code that many share": (
        "Room code,Student ID",
        lambda n: f"{7 + n % 3},S{n}",
        "ignore person",
    ),
    "no number, and labels that never recur": (
        "Aa,Status,Score",
        lambda n: f"{'abcdefghijk'[n % 11] * 3},Enrolled,{n % 11}.5",
        "ignore stage ignore",
    ),
    "a withdrawal, which is no stage": (
        "Student ID,Aa,Bb,Withdrawn",
        lambda n: f"S{n},{days(n, 1, 0.7, 0.4)}",
        "person ignore ignore withdrawal",
    ),
    "an enquiry before the application": (
        "Student ID,Aa,Applied,Bb,Cc",
        lambda n: f"S{n},{days(n, 1, 0.7, 0.5, 0.25)}",
        "person ignore date stage stage",
    ),
    "a number with its sign": ("Student ID #", lambda n: f"S{n // 2}", "person"),
    "a code": ("Code,Status", lambda n: f"S{n},Enrolled", "person stage"),
    "a few codes": ("Student ID,Status", lambda n: f"S{n % 3},Enrolled", "ignore stage"),
    "a breakdown": (
        "Student ID,Mode",
        lambda n: f"S{n},{('Day', 'Evening')[n % 3 > 0]}",
        "person breakdown",
    ),
    "a withdrawal before the application": (
        "Student ID,Application withdrawn,Applied",
        lambda n: f"S{n},{days(n, 0.25, 1)}",
        "person withdrawal date",
    ),
    "unknown stages after the application": (
        "Student ID,Applied,Aa,Bb",
        lambda n: f"S{n},{days(n, 1, 0.7, 0.4)}",
        "person date stage stage",
    ),
    "unknown stages after a birth": (
        "Student ID,Date of birth,Aa,Bb,Cc",
        lambda n: f"S{n},{days(n, 1, 1, 0.7, 0.4)}",
        "person ignore date stage stage",
    ),
}
WIDE = "Programme,2020,2021"
SECTIONS = {
    f"{WIDE}/Faculty of Arts/Law,5,6/Art,8,9": "faculty",
    f"{WIDE}/North/Law,5,6/Art,8,9": "nothing",
    f"{WIDE}/Total,13,15/North/Law,5,6/South/Art,8,9": "faculty",
    f"{WIDE}/Total,14,17/Film,1,2/North/Law,5,6/South/Art,8,9": "nothing",
}


def roles_of(text, **roles):
    return " ".join(column.role for column in table_of(text, **roles).columns)


@pytest.mark.parametrize(("heading", "cells", "role"), LAST_COLUMN)
def test_a_column_beside_the_counts(heading, cells, role):
    text = beside(f"{heading},Applicants", cells).replace("/", ",900/").replace(",900/", "/", 1)
    assert table_of(f"{text},900").columns[3].role == role


@pytest.mark.parametrize("text", ROLES)
def test_each_column_has_its_role(text):
    assert roles_of(text) == ROLES[text]


def test_numbers_name_the_programmes_where_the_user_says_so():
    text = "Zeta,Year,Enrolled/1.5,2020,5/2.5,2020,6/1.5,2021,7/2.5,2021,8"
    assert roles_of(text, unit=("Zeta",)) == "programme period value"


@pytest.mark.parametrize("case", LISTS)
def test_each_column_of_a_list_has_its_role(case):
    headings, cells, roles = LISTS[case]
    assert roles_of(applicants(headings, cells)) == f"period programme {roles}"


def test_a_list_with_no_year_is_dated_by_the_first_of_its_stages():
    rows = (f"S{n},Law,{days(n, 1, 0.7, 0.4)}" for n in range(24))
    text = "/".join(["Student ID,Programme,Aa,Bb,Cc", *rows])
    assert roles_of(text) == "person programme period stage stage"


@pytest.mark.parametrize("text", SECTIONS)
def test_headings_between_rows_are_faculties_if_they_say_so_or_head_every_row(text):
    assert table_of(text).sections == SECTIONS[text]


def test_a_heading_that_only_mentions_the_applicant_may_name_the_programme():
    rows = (f"2020,S{n},{'abcdef'[n % 6] * 3}" for n in range(24))
    text = "/".join(["Year,Student ID,Applicant programme", *rows])
    assert roles_of(text) == "period person programme"


@pytest.mark.parametrize(("members", "role"), [(30, "variable"), (31, "programme")])
def test_fractions_show_measures_only_among_a_few_members(members, role):
    rows = (f"{y},Aa {n},{50 + n if n else 0.5}" for y in range(2018, 2022) for n in range(members))
    assert roles_of("/".join(["Year,Zeta,Value", *rows])) == f"period {role} value"


def test_beside_programmes_that_run_across_only_a_label_that_varies_is_a_breakdown():
    text = ",,,Law,,Art/Year,Mode,Sex,Enrolled,Notes,Enrolled"
    text += "".join(f"/{y},Day,{sex},50,late,60" for y in (2020, 2021) for sex in ("Men", "Women"))
    sheet = Sheet("Data", dict(enumerate(rows_of(text))))
    columns = describe(sheet, Frame(0, 2, 6, 0, 6), programme_row=0).columns
    assert [column.role for column in columns[1:3]] == ["ignore", "breakdown"]
    assert columns[4].name == "Notes"
