"""Rows that only look like a new header, a heading or a note, and rows that are one."""

import pytest

from core.importing.files.sheets import Area
from core.importing.layout.body import read_body
from core.importing.layout.frames import counts_under, find_frames, is_figure, period_columns
from core.importing.layout.headers import header_rows, read_headings
from tests.core.importing.layout.sheets import sheet_of, whole

LONG = "Programme,Year,Enrolled/" + "/".join(f"Law,{2000 + n},{50 + n}" for n in range(16))
TWO = "Law,5,6/Art,7,8"


def indented(text):
    return "/".join(f",,{row}" for row in text.split("/"))


ROWS = {
    "years under a long table": (f"{LONG}//,2020,2021/Births,900,950", [(0, 17), (18, 20)]),
    "years under a table with none": (
        f"Zeta,Aa,Bb/{TWO}//,2020,2021/Births,900,950",
        [(0, 3), (4, 6)],
    ),
    "words with no label, under no corner": (f",2020,2021/{TWO}/,Aa,Bb/Music,3,4", [(0, 5)]),
    "a wide remark deep in a table": (f"{LONG}//Art,closed,closed,closed/Art,2020,5", [(0, 20)]),
    "the corner again, over other years": (
        f"Zeta,2020,2021/{TWO}/Zeta,2018,2019/{TWO}",
        [(0, 3), (3, 6)],
    ),
    "the corner again, over other words": (f"Zeta,Aa,Bb/{TWO}/Zeta,Cc,Dd/{TWO}", [(0, 3), (3, 6)]),
    "a header straight under the figures": (
        f"Programme,2020,2021/{TWO}/Year,Births,Zeta/2020,900,4",
        [(0, 3), (3, 5)],
    ),
    "words as wide as the years, off the margin": (
        indented(f"Programme,2020,2021/{TWO}//Film,Aa,Bb/Dance,Cc,Dd/Music,3,4"),
        [(0, 7)],
    ),
    "words as wide as the header, off the margin": (
        indented(f"Zeta,Aa,Bb/{TWO}//Film,Cc,Dd/Music,3,4"),
        [(0, 6)],
    ),
    "a figure after a colon": (f"Programme,2020,2021/{TWO}/Rooms in use:,12", [(0, 3)]),
}


@pytest.mark.parametrize(("text", "bounds"), ROWS.values(), ids=ROWS)
def test_the_rows_of_each_table(text, bounds):
    assert [(frame.top, frame.bottom) for frame in find_frames(sheet_of(text))] == bounds


def test_first_figures_that_step_like_years_do_not_displace_the_years():
    (frame,) = find_frames(
        sheet_of("Programme,2020,2021,2022,,Notes/Law,2001,2002,2003,2004/Art,5,6,7")
    )
    assert (frame.period_row, frame.body) == (0, 1)


def test_a_table_is_as_wide_as_its_last_merged_year():
    merged = Area(0, 1, 1, 3), Area(0, 3, 1, 5)
    (frame,) = find_frames(sheet_of("Programme,2020,,2021/Law,5,6,7,8", merged=merged))
    assert frame.right == 5


def test_tables_side_by_side_are_titled_by_the_line_over_their_years():
    text = "Applicants,,,,Enrolled/Programme,2020,2021,,Programme,2020,2021/Law,50,60,,Law,5,6"
    assert [f.titles for f in find_frames(sheet_of(text))] == [("Applicants",), ("Enrolled",)]


def test_an_error_stands_in_the_place_of_a_figure():
    assert is_figure("#DIV/0!")


def test_one_year_is_a_header_only_after_the_word_for_programmes():
    sheet = sheet_of("Major,2021/2021,Major")
    assert (period_columns(sheet, 0), period_columns(sheet, 1)) == ([1], [])


def test_one_two_three_under_the_first_heading_are_no_study_years():
    assert counts_under(sheet_of("Programme,Study year/,1,2,3"), 1)
    assert not counts_under(sheet_of("Zeta,,,Eta/1,2,3"), 1)


def test_a_line_that_dates_the_report_is_no_row_of_headings():
    text = "Programme,Enrolled/Term,Fall 2020/Law,5"
    assert header_rows(sheet_of(text), whole(text, 2)) == [0]


@pytest.mark.parametrize(
    ("text", "header", "expected"),
    [
        ("Programme,X2020,X2021", 1, [("Programme", ""), ("", "2020"), ("", "2021")]),
        (
            "Programme,2020,2021/,Cohort,Cohort",
            2,
            [("Programme", ""), ("", "2020"), ("", "2021")],
        ),
    ],
)
def test_what_is_written_beside_a_year_is_no_part_of_it(text, header, expected):
    headings = read_headings(sheet_of(text), whole(text, header, 0))
    assert [(heading.name, heading.period) for heading in headings] == expected


def test_an_average_with_a_measure_of_its_own_is_not_the_last_programme_s():
    text = "Year,Law,Average/,Enrolled,Enrolled"
    last = read_headings(sheet_of(text), whole(text, 2), 0)[-1]
    assert (last.programme, last.name) == ("Average", "Enrolled")


@pytest.mark.parametrize(
    ("merged", "names"),
    [
        (Area(0, 1, 2, 2), ["Law Men", "Law Women", "Law Fee"]),
        (Area(0, 2, 1, 4), ["Law Men", "Law Women", "Fee"]),
    ],
)
def test_a_heading_spreads_to_the_right_unless_merges_show_how_far(merged, names):
    text = "Year,Code,Law/,,Men,Women,Fee"
    headings = read_headings(sheet_of(text, merged=(merged,)), whole(text, 2), whole=True)
    assert [heading.name for heading in headings[2:]] == names


def body_of(text, *merged):
    return read_body(sheet_of(text, merged=merged), range(20), range(4))


@pytest.mark.parametrize(
    ("text", "merged", "names"),
    [
        ("Law,Day,1/Art,,2", [Area(0, 1, 2, 2)], ["Law", "Art"]),
        ("Law,,Day,1/,,Evening,2", [Area(0, 0, 1, 2), Area(1, 0, 2, 2)], ["Law", "Law"]),
    ],
)
def test_only_a_merge_down_its_own_column_changes_a_label(text, merged, names):
    assert body_of(text, *merged).nested([0])[0].texts == names


def test_a_label_that_most_programmes_begin_without_is_not_carried_down():
    body = body_of("Law,,1/Law,Online,2/Law,,3/Art,,4/Art,Online,5")
    assert body.nested([0, 1])[1].texts == ["", "Online", "", "", "Online"]


@pytest.mark.parametrize("heading", ["Faculty of Arts", "sciences"])
def test_a_heading_is_not_the_start_of_a_name_in_small_letters(heading):
    body = body_of("Law,Day,1/" * 7 + f"{heading}/physics,Day,4")
    assert (body.sections[-1], body.labels(0)[-1]) == (heading, "physics")
