"""The names that a table goes by, and which way its programmes run."""

import pytest

from core.importing.layout.drafts import as_history, draft_tables
from core.importing.options import Roles
from tests.core.importing.layout.sheets import sheet_of

WIDE = "Programme,2020,2021/Law,5,6/Art,7,8"
UNHEADED = "Zeta,2020,2021/Aa,5,6/Bb,7,8"


def drafts_of(*sheets, known=(), **given):
    sheets = [sheet_of(one) if isinstance(one, str) else one for one in sheets]
    return as_history(draft_tables(sheets, Roles(**given)), Roles(**given), known)


@pytest.mark.parametrize(
    "text",
    [
        f"{WIDE}/Total,12,14",
        "Mode,2020,2021/Law/Day,5,6/Evening,1,2/Art/Day,7,8/Evening,3,4",
    ],
)
def test_programmes_are_in_a_column_or_between_the_rows_and_a_total_is_none(text):
    assert drafts_of(text)[0].programmes == {"law", "art"}


def test_a_title_says_more_than_a_sheet_named_after_the_admissions_office():
    (draft,) = drafts_of(sheet_of(f"New students//{WIDE}", "Admissions"))
    assert draft.measure == "New students"


def test_each_of_several_tables_goes_by_its_own_title():
    drafts = drafts_of(sheet_of(f"Applicants/{WIDE}//Enrolled/{WIDE}", "North"))
    assert [draft.caption for draft in drafts] == ["Applicants", "Enrolled"]


def test_each_of_several_blocks_goes_by_the_form_in_its_corner():
    day, evening = (f"{form},2019,2020,2021,2022/Law,5,6,7,8" for form in ("Day", "Evening"))
    assert [draft.caption for draft in drafts_of(f"{day}//{evening}")] == ["Day", "Evening"]


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("Programme,Enrolled/Law,5/Art,7", "period"),
        ("Programme,Year,Enrolled/Law,2018,5/Law,2019,7", "nothing"),
        ("Programme,Faculty,Notes/Law,Arts,/Music,Arts,-/Physics,Science,-", "nothing"),
    ],
)
def test_a_sheet_s_name_dates_only_figures_that_have_no_periods(text, meaning):
    drafts = drafts_of(sheet_of(text, "2020"), sheet_of(text, "2021"))
    assert [draft.table.caption_is for draft in drafts] == [meaning] * 2


def test_the_columns_of_a_year_s_only_row_are_no_programmes():
    drafts = drafts_of(*(sheet_of("Men,Women/50,60", year) for year in ("2020", "2021")))
    assert [(d.table.caption, d.table.programme_row) for d in drafts] == [
        ("2020", None),
        ("2021", None),
    ]


NINE = "Zeta,2020,2021/" + "/".join(f"A{letter},5,6" for letter in "abcdefghi")
STUBS = {
    "a few unknown rows": ([UNHEADED, WIDE], "variable"),
    "beside a hidden sheet": ([UNHEADED, sheet_of(WIDE, hidden=True)], "programme"),
    "a row that is a known programme": ([UNHEADED, f"{WIDE}/Aa,1,2"], "programme"),
    "many unknown rows": ([NINE, WIDE], "programme"),
    "measures on a sheet of students": (
        [sheet_of("Zeta,2020,2021/Births,5,6/School leavers,7,8", "Students"), WIDE],
        "variable",
    ),
}


@pytest.mark.parametrize(("sheets", "role"), STUBS.values(), ids=STUBS)
def test_rows_with_no_heading_are_programmes_or_regional_figures(sheets, role):
    assert drafts_of(*sheets)[0].table.columns[0].role == role


MEASURES = ",Applicants,Enrolled,Applicants,Enrolled"
FIGURES = "2020,50,5,70,8,900/2021,61,6,83,9,950"
SUMMED = "2020,5,7,11,23/2021,6,9,14,29"
PARTS = ["Law:Enrolled", "Art:Enrolled", "Music:Enrolled", "Total:Enrolled"]
COLUMNS = {
    "a factor beside the programmes": (
        f"Year,Law,,Art,,Births/{MEASURES}/{FIGURES}",
        ["Law:Applicants", "Law:Enrolled", "Art:Applicants", "Art:Enrolled", ":Births"],
    ),
    "a programme that sounds like a factor": (
        f"Year,Law,,Art,,Scholarship track/{MEASURES},Applicants,Enrolled"
        "/2020,50,5,70,8,30,3/2021,61,6,83,9,35,4",
        [
            f"{p}:{m}"
            for p in ("Law", "Art", "Scholarship track")
            for m in ("Applicants", "Enrolled")
        ],
    ),
    "a total in the upper row": (f"Year,Enrolled,,,Total/,Law,Art,Music/{SUMMED}", PARTS),
    "a total in the lower row": (f"Year,Enrolled/,Law,Art,Music,Total/{SUMMED}", PARTS),
    "one subject among other words": (
        "Year,Law,Aa,Bb,Cc/2020,5,7,19,3/2021,6,9,40,2",
        [":Law", ":Aa", ":Bb", ":Cc"],
    ),
    "programmes between the rows": (
        "Year,Physics,Chemistry/Aa/2020,5,7/2021,6,9/Bb/2020,3,4/2021,8,2",
        [":Physics", ":Chemistry"],
    ),
    "groups over words that never recur": (
        "Year,Aa,,Bb/,Applicants,Enrolled,Births,Fee/2020,50,5,900,70/2021,61,6,950,75",
        [":Aa Applicants", ":Aa Enrolled", ":Bb Births", ":Bb Fee"],
    ),
}


def named(draft):
    return [f"{column.programme}:{column.name}" for column in draft.table.having("value")]


@pytest.mark.parametrize(("text", "names"), COLUMNS.values(), ids=COLUMNS)
def test_each_column_s_programme_and_measure(text, names):
    assert named(drafts_of(text)[0]) == names


def test_a_column_that_is_asked_for_as_the_target_is_no_programme():
    text = "Year,Law,Art/2020,5,7/2021,6,9"
    assert named(drafts_of(text)[0]) == ["Law:", "Art:"]
    assert named(drafts_of(text, targets=("Law",))[0]) == [":Law", ":Art"]
