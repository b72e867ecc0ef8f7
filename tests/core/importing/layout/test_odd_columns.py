"""Columns that look like one thing and are another."""

import numpy as np
import pytest

from core.importing.layout.body import read_body
from core.importing.layout.columns import describe
from core.importing.layout.keys import KeyRows, LabelColumn, find_key
from core.importing.layout.labels import labels_of
from core.importing.layout.lists import _is_personal, holds_dates
from core.importing.layout.period_columns import join_periods
from core.importing.options import Roles
from tests.core.importing.layout.sheets import sheet_of, whole


def table_of(text, period_row=None, programme_row=None, **given):
    frame = whole(text, period_row=period_row)
    return describe(sheet_of(text), frame, Roles(**given), programme_row)


def roles_of(*args, **options):
    return " ".join(column.role for column in table_of(*args, **options).columns)


def yearly(headings, *lines):
    """Each line in three years. A star is a count that changes."""
    rows = (
        f"{2020 + n},{line}".replace("*", str(50 + 7 * n + 30 * at))
        for at, line in enumerate(lines)
        for n in range(3)
    )
    return "/".join([f"Year,{headings}", *rows])


def two_series(heading, first, second):
    rows = (
        f"{2015 + n},{name},{figure}"
        for name, figures in (("Aa", first), ("Bb", second))
        for n, figure in enumerate(figures.split())
    )
    return "/".join([f"Year,{heading},Value", *rows])


WHOLE, BROKEN = "31 45 52 68 74", "1.5 2.5 3.5 4.5 5.5"
DOWN = {
    "a label that changes with the year above it": (
        "Programme,Zeta,Enrolled/2020/Law,Aa,5/Art,Aa,6/2021/Law,Bb,7/Art,Bb,8",
        "programme value value",
    ),
    "changes among the marks of a plan": (
        "Year,Zeta,Enrolled/2020,Actual,50/2021,Actual,56/2021,Plan,60/2021,Change,6",
        "period plan mark value",
    ),
    "row numbers with no heading": (
        "Year,,Enrolled/2020,1,50/2021,2,56/2022,3,61",
        "period ignore value",
    ),
    "figures that happen to count up": (
        "Year,Zeta,Enrolled/2020,1,50/2021,2,56/2022,3,61",
        "period value value",
    ),
    "small counts under No": (
        "Programme,Year,No/Law,2020,2/Law,2021,3/Art,2020,3/Art,2021,4",
        "programme period value",
    ),
    "figures with no heading after the year": (
        yearly(",Programme,Enrolled", "*,Law,*", "*,Art,*"),
        "period value programme value",
    ),
    "a column yet to be filled": (yearly("Enrolled,Zeta", "*,"), "period value value"),
    "one unit with a number": (yearly("Unit,Enrolled", "101,*"), "period programme value"),
    "a measure with a word for a code": (
        yearly("Programme,Enrolled,Nominal fee", "Law,*,900", "Art,*,800"),
        "period programme value value",
    ),
    "shares under a word for a code": (
        yearly("Programme,Enrolled,Key", "Law,*,12%", "Art,*,15%"),
        "period programme value value",
    ),
    "a steady value": (
        yearly("Programme,Value,Enrolled", "Law,12,*", "Art,15,*"),
        "period programme value value",
    ),
    "steady counts beside codes": (
        yearly("Code,Zeta", "101,40", "102,55"),
        "period programme value",
    ),
    "a steady factor that the app knows": (
        yearly("Programme,Enrolled,Study forms", "Law,*,2", "Art,*,3"),
        "period programme value value",
    ),
    "one measure beside numbered units": (
        yearly("Unit,Zeta,Value", "101,Enrolled,*", "102,Enrolled,*"),
        "period programme variable value",
    ),
    "one measure beside a named count": (
        yearly("Zeta,Enrolled", "Applicants,*"),
        "period ignore value",
    ),
    "a late label with no streams to follow": (
        "Year,Enrolled,Zeta/2020,50,/2021,56,Aa/2022,61,Aa",
        "period value ignore",
    ),
    "counts and rates": (
        two_series("Zeta", WHOLE, "1.5 2.5 3 4.5 5.5"),
        "period variable value",
    ),
    "counts with one half": (
        two_series("Zeta", WHOLE, "21 22.5 23 24 25"),
        "period programme value",
    ),
    "fractions throughout": (two_series("Zeta", BROKEN, BROKEN), "period programme value"),
    "fractions for one town": (two_series("Town name", WHOLE, BROKEN), "period programme value"),
    "a coarse year before a fine one": (
        "Year,Academic year,Enrolled/2010,2018,4/2010,2019,5/2011,2020,6/2011,2021,7",
        "period period value",
    ),
}
ACROSS = {
    "a change for every year": (
        "Programme,Enrolled 2020,Change 2020,Enrolled 2021,Change 2021/Law,50,2,56,6",
        "programme value value value value",
    ),
    "an academic year is no span": (
        "Programme,2020,2020-2021,2021/Law,50,52,56",
        "programme value value value",
    ),
    "names after the figures": (
        ",2020,2021,Zeta/,5,6,Aa/,7,8,Bb",
        "ignore value value programme",
    ),
    "figures with no year, and names last": (
        "2020,Zeta,2022,Programme/5,6,7,Law/8,9,4,Art",
        "value value value programme",
    ),
    "words after the figures": (
        "Programme,2020,2021,Zeta/Law,5,6,Aa/Art,7,8,Bb",
        "programme value value ignore",
    ),
    "an average among the years": (
        "Programme,2020,2021,Average,2022/Law,5,7,6,9",
        "programme value value ignore value",
    ),
    "codes with a leading zero": ("No,2020,2021/'01,5,6/'02,7,8", "programme value value"),
    "row numbers under ID": (
        "ID,Programme,2020,2021/" + "/".join(f"{n + 1},A{chr(97 + n)},5,6" for n in range(10)),
        "ignore programme value value",
    ),
    "one row with a number": ("Zeta,2020,2021/101,5,6", "programme value value"),
    "one row with a name": ("Zeta,2020,2021/Aa,5,6", "programme value value"),
    "numbers that part the programmes": (
        "Programme,Zeta,2020,2021/Law,11,5,6/Law,12,7,8/Art,11,3,4/Art,12,9,2",
        "programme breakdown value value",
    ),
    "one row counted and one planned": (
        "Zeta,Eta,2020,2021/Aa,Actual,5,6/Bb,Plan,7,8",
        "programme plan mark value value",
    ),
    "codes that spell measures": ("Code,2020,2021/FEE,5,6/GPA,7,8", "programme value value"),
    "heads for one and equivalents for another": (
        "Programme,Zeta,2020,2021/Law,Headcount,5,6/Art,FTE,7,8",
        "programme variable value value",
    ),
    "an answer with no years of its own": (
        "Programme,Zeta,2020,2021/Law,Yes,5,6/Art,No,7,8",
        "programme attribute value value",
    ),
}


@pytest.mark.parametrize(("text", "roles"), DOWN.values(), ids=DOWN)
def test_roles_where_periods_run_down(text, roles):
    assert roles_of(text) == roles


@pytest.mark.parametrize(("text", "roles"), ACROSS.values(), ids=ACROSS)
def test_roles_where_periods_run_across(text, roles):
    assert roles_of(text, period_row=0) == roles


@pytest.mark.parametrize(
    ("text", "given", "roles"),
    [
        ("Zeta,Eta/2019,5.5/2020,6.5/2021,7.5", {"targets": ("Zeta",)}, "value value"),
        (
            yearly("Indicator,Value", "Aa,*", "Bb,*"),
            {"unit": ("Indicator",)},
            "period programme value",
        ),
        (
            yearly("Programme,Zeta,Enrolled", "Law,Aa,*", "Art,Bb,*"),
            {"unit": ("Zeta",)},
            "period attribute programme value",
        ),
        (
            yearly("Programme,Zeta,Enrolled", "Law,Aa,*", "Law,Bb,*", "Art,Aa,*"),
            {"unit": ("Programme", "Zeta"), "repeats": "sum"},
            "period programme breakdown value",
        ),
    ],
)
def test_a_column_that_the_user_names_has_that_role(text, given, roles):
    assert roles_of(text, **given) == roles


def test_remarks_beside_programmes_across_keep_their_heading_and_are_no_programme():
    notes = table_of(yearly("Law,Art,Notes", "*,*,Checked"), programme_row=0).columns[-1]
    assert (notes.role, notes.name, notes.programme) == ("ignore", "Notes", "")


def test_words_beside_programmes_across_are_not_their_figures():
    text = "Year,Mode,Zeta,Law,Art/2020,Day,Aa,5,6/2020,Evening,Aa,1,2/2021,Day,Bb,7,8"
    roles = roles_of(f"{text}/2021,Evening,Bb,3,4", programme_row=0)
    assert roles == "period breakdown ignore value value"


@pytest.mark.parametrize(
    ("text", "period_row", "meaning"),
    [
        ("Programme,Enrolled/Aa/Law,5/Music,4/Bb/Physics,6", None, "faculty"),
        ("Programme,2020,2021/Law,5,6/Aa/Art,7,8/Bb/Music,3,4", 0, "nothing"),
        ("Programme,2020,2021/Law,5,6/Art,7,8/Faculty of Science/Physics,3,4", 0, "faculty"),
    ],
)
def test_what_the_lines_between_rows_stand_for(text, period_row, meaning):
    assert table_of(text, period_row).sections == meaning


def label(name, members, doubtful=False):
    return LabelColumn(0, name, labels_of(members.split()), doubtful)


def key_of(*columns, given=0):
    """Of eight rows in two periods."""
    rows = KeyRows(np.repeat([0, 1], 4), columns)
    return [column.name for column in find_key(rows, columns[:given])]


def test_codes_part_the_rows_before_numbers_or_a_few_names_do():
    codes = label("Codes", "L1 L2 L3 L4 " * 2)
    assert key_of(label("Numbers", "11 12 13 14 " * 2, doubtful=True), codes) == ["Codes"]
    assert key_of(label("Names", "Aa Aa Bb Bb " * 2), codes) == ["Codes"]


def test_numbers_that_would_break_every_history_part_no_rows():
    numbers = label("Numbers", "11 12 13 14 13 14 11 12", doubtful=True)
    assert key_of(label("Names", "Aa Aa Bb Bb " * 2), numbers, given=1) == ["Names"]


def body_of(text):
    return read_body(sheet_of(text), range(9), range(3))


@pytest.mark.parametrize(
    ("headings", "cells", "period"),
    [
        ("Term,Period", "1,2020", "2020 S1"),
        ("Zeta,Year", "Autumn,2020", "2020 Autumn"),
        ("Zeta,Year", "Autumn,2020-21", "2020-21 Autumn"),
        ("Year,Month,Day", "2020,Mar,5", "5 Mar 2020"),
        ("Year,Month", "FY2020,3", "FY2020-03"),
    ],
)
def test_a_period_is_put_together_from_its_columns(headings, cells, period):
    assert join_periods(body_of(cells), list(enumerate(headings.split(",")))).texts == [period]


@pytest.mark.parametrize(
    ("heading", "dates"),
    [("Date", True), ("Cancellation", True), ("Applications to date", False), ("Zeta", False)],
)
def test_dates_that_lost_their_format_are_known_by_their_heading(heading, dates):
    assert holds_dates(body_of("Law,44300/Art,44317/Law,44352"), 1, heading) == dates


@pytest.mark.parametrize(
    ("heading", "cells", "personal"),
    [
        ("ID", "7 7 8 8 9 9", False),
        ("Value", "51 52 53 54", False),
        ("Enrolment code", "7 190 23 4051", True),
        ("Enrolment code", "7 7 23 23", False),
        ("Code", "7 190 23 4051", True),
        ("No", "7 190 23 4051", True),
        ("Zeta", "7 190 23 4051", False),
    ],
)
def test_which_numbers_are_each_a_person_s_own(heading, cells, personal):
    assert _is_personal(label(heading, cells), "numbers") == personal


def test_rows_with_a_status_and_no_figures_are_applicants_though_none_repeats_another():
    rows = (
        f"{year},{programme},{town},{status}"
        for year in (2020, 2021)
        for programme in ("Law", "Art")
        for town in ("Aa", "Bb", "Cc")
        for status in ("Enrolled", "Rejected")
    )
    assert table_of("/".join(["Year,Programme,Zeta,Status", *rows])).role == "applicants"


def test_a_column_that_the_user_names_holds_programmes_whatever_its_figures():
    text = two_series("Zeta", WHOLE, BROKEN)
    assert roles_of(text) == "period variable value"
    assert roles_of(text, unit=("Zeta",)) == "period programme value"
