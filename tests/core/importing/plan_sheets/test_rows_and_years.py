"""Where a table of programmes ends, whom each row is for, and the year that its rates are of."""

from dataclasses import replace

import pytest

from core.importing.files.sheets import Area
from core.importing.plan_sheets.tables import dating, labels
from core.importing.plan_sheets.tables.reading import fees_by_the_year, read_table
from core.importing.plan_sheets.tables.rows import InputRow
from core.importing.problems import UnreadableError
from core.project.plan_forms import LAST_RATES, PROGRAMMES, STAFF, STUDENTS
from tests.core.importing.plan_sheets.parts import ORIGIN, gathered, named, sheet_of, study_by
from tests.core.importing.plan_sheets.test_columns import FEE, check, table
from tests.core.importing.plan_sheets.test_names import names_of

TWO = "Programme,Length,Tuition/Law,3,900/History,3,800"
# What stands under the table, after a blank row, and whether it is a part of it.
UNDER = {
    "a line of words": ("Zeta", True),
    "a known programme": ("Music,3,700", True),
    "a known programme with one figure": ("Music,3", True),
    "one unknown row": ("Zeta,3,700", False),
    "two unknown rows as wide": ("Zeta,3,700/Eta,3", True),
    "two narrower rows": ("Zeta,3/Eta,4", False),
    "a header": ("Zeta,Eta,Theta/Music,3,700", False),
    "a section with its programme": ("Zeta/Music,3,700", True),
    "norms": ("Group size,25/Zeta,3/Eta,4", False),
}


@pytest.mark.parametrize(("text", "kept"), **named(UNDER))
def test_where_a_table_ends(text, kept):
    sheet, whole = table(f"{TWO}/BLANK/{text}")
    sheet = replace(sheet, rows={row: sheet.rows[row] for row in sheet.rows if row != 3})
    assert labels.own_part(sheet, whole, gathered().names).bottom == (whole.bottom if kept else 4)


def test_a_column_with_no_heading_or_no_cells_is_no_gap():
    for text in ("Programme,,Dean/Law,3,Ames", "Programme,Length,Dean/Law,,Ames"):
        assert len(labels.own_part(*table(text), gathered().names).columns) == 3


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("Band,Tuition/Law,900/B,800", False),
        ("Tuition,Maximum/Law,900/History,800", False),
        ("Discount,Tuition/Law,900/History,800", False),
        ("Institution,Tuition/Law,900/History,800", True),
        ("Course title,Tuition/Zeta,900/Eta,800", True),
        ("Programme,Lead,Year 1,Year 2/Zeta,Law,90,80/Eta,Music,70,60", False),
    ],
)
def test_whether_a_table_is_about_the_programmes(text, read):
    assert bool(read_table(gathered(), study_by(), *table(text))) == read


ROWS = {
    "a sum with an empty column": (
        "Programme,Tuition,Cap,Grant/Law,900,10,/History,800,20,/Zeta,1700,30,",
        (),
        {FEE: {"Law": 900, "History": 800}},
    ),
    "the sum of the last rows": (
        "Programme,Tuition,Cap/Music,50,5/Law,900,10/History,800,20/Zeta,1700,30",
        (),
        {FEE: {"Music": 50, "Law": 900, "History": 800}},
    ),
    "the whole university's row": (
        "Programme,Tuition/Law,900/History,800/University,850",
        (),
        {FEE: {"Law": 900, "History": 800}},
    ),
    "programmes under any heading": (
        "Zeta,Tuition/Law (Home),900/Law (Overseas),1800",
        ORIGIN,
        {FEE: {"Law / Home": 900, "Law / Overseas": 1800}},
    ),
    "two columns of programmes": (
        "Programme,Taught with,Tuition/Law,History,900/Music,Law,800",
        (),
        {FEE: {"Law": 900, "Music": 800}},
    ),
    "an origin left empty": (
        "Programme,Fee status,Tuition/Law,,900/Music,Home,800/,Overseas,1800",
        ORIGIN,
        {FEE: {"Law": 900, "Music / Home": 800, "Music / Overseas": 1800}},
    ),
    "an origin for every programme": (
        "Fee status,Programme,Tuition/Home,Law,900/Overseas,,1800",
        ORIGIN,
        {FEE: {"Law / Home": 900, "Overseas": 1800}},
    ),
    "an origin in other words": (
        "Programme,Fee status,Tuition/Law,UK,900/Law,Overseas,1800",
        ORIGIN,
        {FEE: {"Law / Home": 900, "Law / Overseas": 1800}},
    ),
    "origins as sections": (
        "Programme,Tuition/Home/Law,900/The fees of our overseas students/Music,1800",
        ORIGIN,
        {FEE: {"Law / Home": 900, "Music / Overseas": 1800}},
    ),
}


@pytest.mark.parametrize(("text", "by", "wanted"), **named(ROWS))
def test_whom_the_rows_are_for(text, by, wanted):
    found = gathered(by, students=0, fee=0)
    read_table(found, study_by(by), *table(text))
    check(found, wanted)


def test_a_section_that_names_no_member_leaves_the_sheets():
    found = gathered(ORIGIN, students=0, fee=0)
    read_table(found, study_by(ORIGIN), *table("Programme,Tuition/Zeta/Law,900", "Overseas"))
    check(found, {FEE: {"Law / Overseas": 900}})


def test_a_missing_programme_is_shown_in_the_first_column_of_labels():
    with pytest.raises(UnreadableError, match="A2"):
        read_table(gathered(), study_by(), *table("Programme,Dean,Tuition/,,900/Law,Ames,800"))


def test_a_table_teaches_codes_and_categories_but_no_years_or_blanks():
    found = gathered()
    text = "Programme,Code,Band,Tuition/Law,L1,A,900/Music,,2026-27,800/Zeta,Z1,A,700"
    read_table(found, study_by(), *table(text))
    assert found.names.codes == {"l1": "Law"}
    assert found.names.categories["band a"] == ["Law", "Zeta"]
    assert not {"", "2026-27"} & found.names.categories.keys()


def test_a_fee_for_a_whole_course_is_divided_by_the_longest_that_it_reaches():
    found = gathered(
        ORIGIN, fee=0, rows=[(PROGRAMMES, {"programme": "Overseas", "years": 4})], years=3
    )
    read_table(found, study_by(ORIGIN), *table("Programme,Fee for the whole course/Law,3600"))
    fees_by_the_year(found)
    check(found, {FEE: {"Law": 900}})


def test_the_year_of_a_rate_is_its_headings_or_else_its_titles():
    found = gathered()
    read_table(found, study_by(), *table("Programme,Grant 2024,Tuition/Law,500,900", "Rates 2025"))
    assert found.years_of == {"grant": {2024}, "tuition": {2025}}


def test_only_an_unknown_name_is_a_stranger_and_once_in_any_spelling():
    found = gathered()
    read_table(found, study_by(), *table("Programme,Tuition/Law,0/Zeta,900/ZETA,900/Eta,0"))
    assert [*found.strangers] == ["Zeta"]
    assert found.tables[PROGRAMMES.name]["Law",].tuition == 0


def test_a_faculty_with_no_programme_is_its_own_scope():
    found = gathered(fee=0)
    found.names = names_of(
        "Law", "History", "Music", attributes=[("faculty", ("Civics", "Arts", "Arts"))]
    )
    read_table(found, study_by(), *table("Programme,Faculty,Tuition/Law,Civics,900/,Arts,800"))
    check(found, {FEE: {"Law": 900, "Arts": 800}})


def test_a_total_does_not_count_against_the_known_labels():
    assert read_table(gathered(ORIGIN), study_by(ORIGIN), *table("Zeta,Tuition/Home,900/Total,900"))


def test_a_merged_label_holds_for_its_rows():
    sheet = sheet_of([["Law", 1], [None, 2], [None, 3]])
    sheet = replace(sheet, merged=(Area(top=0, left=0, bottom=2, right=1),))
    assert labels.labels_in(sheet, [0, 1, 2], [0]) == {0: {0: "Law", 1: "Law", 2: ""}}


@pytest.mark.parametrize(
    ("texts", "paths"),
    [
        ("Law|Home|Total|History|Home", "Law|Law / Home|Total|History|History / Home"),
        ("Law|Home||History|Home", "Law|Law / Home||History|History / Home"),
        ("LAW|Home fees|History|Home fees", "LAW|Law / Home|History|History / Home"),
        ("Law|Home|Total|Overseas|Law", "Law|Law / Home|Total|Law / Overseas|Law"),
        ("Law|Home||Overseas|Law", "Law|Law / Home||Law / Overseas|Law"),
        ("Law|UK|History|UK", "Law|Law / Home|History|History / Home"),
    ],
)
def test_an_outlines_labels_join_those_above_them(texts, paths):
    found = labels.outlined(dict(enumerate(texts.split("|"))), names_of(origin=ORIGIN[1:]))
    assert "|".join(found.values()) == paths


RISE = {"indexation": 0.1}
STAGED = [(STUDENTS, {"study_year": 1, "tuition": 900})]


@pytest.mark.parametrize(
    ("known", "years", "fees"),
    [
        (RISE, {2025}, {"2025": 10_000}),
        (RISE, {2024, 2025}, {"2025": 10_000}),
        (RISE, {None, 2025}, {}),
        ({"rows": [(PROGRAMMES, RISE)]}, {2025}, {"2025": 10_000}),
        (RISE | {"rows": STAGED}, {2025}, {}),
        ({}, {2025}, {}),
    ],
)
def test_a_past_years_fee_is_dated_where_it_rises(known, years, fees):
    found = gathered(**known)
    found.years_of["tuition"] = years
    dating.date_past_rates(found)
    check(found, {"fees.tuition": fees})


def test_a_programmes_old_grant_rises_to_last_years():
    found = gathered(rows=[(PROGRAMMES, {"programme": "Law", "grant": 1000})], grant_rise=0.5)
    found.years_of["grant"] = {2025}
    dating.date_past_rates(found)
    check(found, {"terms.grant": {"Law": 1500}, "grant": None})


def test_a_departments_last_pay_is_not_the_universitys():
    now, last = (
        gathered(rows=[(STAFF, {"department": "Arts", "post_cost": pay})]) for pay in (900, 800)
    )
    dating.keep_last_rates(now, last)
    assert not now.tables[LAST_RATES.name]


def test_only_counts_are_numbered_from_a_programmes_first_study_year():
    counts = [("Law", 1, 90), ("Music", 1, 0), ("Music", 4, 80)]
    keys = ("programme", "study_year", "students")
    lines = [InputRow(STUDENTS, dict(zip(keys, one, strict=True)), 0, 0) for one in counts]
    fee = InputRow(PROGRAMMES, {"programme": "Music", "tuition": 900}, 0, 0)
    moved = dating.from_first_year([*lines, fee], gathered())
    assert [tuple(line.values.values()) for line in moved] == [
        ("Law", 1, 90),
        ("Music", 1, 80),
        ("Music", 900),
    ]
