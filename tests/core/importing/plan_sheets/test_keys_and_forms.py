"""Which columns of a planning table are keys, labels or figures, and whether it holds inputs."""

import pytest

from core.importing.plan_sheets.choice import norm_tables
from core.importing.plan_sheets.fields import POST_COST, fields_of
from core.importing.plan_sheets.finding import are_inputs, are_norms, has_lines_across, inputs_in
from core.importing.plan_sheets.header import header_of, is_label
from core.importing.plan_sheets.keys import keys_across, keys_down
from core.project.plan_forms import HOURS, PROGRAMMES, STUDENTS
from tests.core.importing.plan_sheets.parts import named, sheet_of, table_of


@pytest.mark.parametrize(
    ("heading", "cells", "key"),
    [
        ("Zeta", "2000|2001|2002", "period"),
        ("Fee", "2000|2001|2002", None),
        ("Code", "2000|2001|2002", None),
        ("Year level", "3|4", "study_year"),
        ("Year in college", "1|2", "study_year"),
        ("Zeta", "1|2|3|1|2|3", "study_year"),
        ("Zeta", "1|3|2|3|1|3", None),
        ("Group", "1|2|3|1|2|3", None),
        ("Length", "1|2|3|1|2|3", None),
        ("Years", "3|4", None),
        ("Period", "3|4", "period"),
        ("Zeta", "Year 1|Year 2", "study_year"),
        ("Zeta", "Year 1|Year 1", None),
        ("Zeta", "Level 6|Level 7", None),
        ("Year of count", "2025|2026", "period"),
    ],
)
def test_a_key_down_a_column(heading, cells, key):
    assert keys_down({0: heading}, {0: cells.split("|")}) == ({key: 0} if key else {})


@pytest.mark.parametrize(
    ("headings", "study_years", "members"),
    [
        ("Students in cohort", [], []),
        ("Zeta 2025 cohort", [], []),
        ("Overseas fee 2025 cohort", [], []),
        ("2026 cohort Total|2025 cohort Total", [1, 2], []),
        ("2026 cohort Home|2025 cohort Home", [1, 2], ["Home", "Home"]),
        ("Year 1 zeta|Year 2 zeta", [1, 2], []),
        ("Year 1, students", [1], []),
        ("Year 1, students|Year 1 paying", [1, 1], ["paying"]),
        ("Zeta|Year 2|Year 3|Year 1 fee", [1, 2, 3], []),
        ("Stage 1|Stage 2|Stage 3", [1, 2, 3], []),
        ("Group 1|Group 2|Group 3", [], []),
        ("Year 1 paying", [1], ["paying"]),
        ("Year 1 tuition|Year 2 tuition", [], []),
        ("Year 1 seats|Year 2 seats", [1, 2], []),
        ("Class of 2029|Class of 2030", [2, 1], []),
        ("Class of honours", [], []),
        ("Students 2025|Students 2026", [], []),
        ("Year 1 FTE|Year 2 FTE", [1, 2], []),
        ("Year 1|Year 2|Final year", [1, 2, 3], []),
    ],
)
def test_study_years_across_the_top(headings, study_years, members):
    texts = dict(enumerate(headings.split("|")))
    across, whom = keys_across(texts, dict.fromkeys(texts, ("40", "50")))
    assert [across[column]["study_year"] for column in sorted(across)] == study_years
    assert [*whom.values()] == members


def header(columns, name="Sheet1", by_entry=False):
    rows = [[*columns], *zip(*columns.values(), strict=True)]
    return header_of(sheet_of(rows, name), 0, len(rows), dict(enumerate(columns)), by_entry)


TWO, STAGES = {"Programme": ("Law", "History")}, {"Study year": ("Year 1", "Year 2")}
COUNTS, LENGTH = (40, 50), {"Length": (3, 4)}


def counts(*headings):
    return {heading: (40 + 7 * at, 50 + 9 * at) for at, heading in enumerate(headings)}


FORMS = {
    "everyone's students": (STAGES | counts("Students"), "Sheet1", "cohorts"),
    "everyone's students on the books": (
        STAGES | counts("Students"),
        str(PROGRAMMES.field("on_books").title),
        "cohorts",
    ),
    "study years under a title of fees": (STAGES | counts("Students"), "Tuition", None),
    "everyone's fee by study year": (STAGES | counts("Length"), "Sheet1", None),
    "money by study year": (STAGES | counts("Students, £"), "Sheet1", None),
    "fractions by study year": (STAGES | {"Students": (0.5, 0.25)}, "Sheet1", None),
    "everyone's hours by study year": (STAGES | counts("Hours per student"), "Sheet1", None),
    "staff with no department": (counts("Staff in post", "Cost of a post"), "Staff", None),
    "lengths for two years in words": (TWO | {"Year": ("this", "next")} | LENGTH, "Sheet1", None),
    "students by origin": (TWO | STAGES | counts("Home", "Overseas"), "Sheet1", "cohorts"),
    "fees for three years": (TWO | counts("Fee 2024", "Fee 2025", "Fee 2026"), "Sheet1", None),
    "two years of an unknown figure": (TWO | counts("Max 2025", "Max 2026"), "Sheet1", None),
    "hours for three years": (
        TWO | counts(*(f"Hours per group {year}" for year in (2024, 2025, 2026))),
        "Sheet1",
        "teaching",
    ),
    "two usual lengths": (TWO | {"Zeta": (3, 4), "Eta": COUNTS}, "Sheet1", "terms"),
    "many small numbers": (
        {"Programme": "ABC", "Zeta": (2, 3, 4), "Eta": (40, 50, 60)},
        "Sheet1",
        None,
    ),
    "a list of names": (TWO | {"Dean": ("Ames", "Bell")}, "Programmes", None),
    "one fraction by study year": (STAGES | {"Students": (40, 0.25)}, "Sheet1", None),
    "entrants by study year": (TWO | STAGES | counts("Enrolled"), "Sheet1", "cohorts"),
    "students beside a dated figure": (
        TWO | STAGES | counts("Students 2026", "Zeta 2025"),
        "Sheet1",
        "cohorts",
    ),
    "students with a year and without": (
        TWO | STAGES | counts("Students 2026", "Students"),
        "Sheet1",
        "cohorts",
    ),
    "fees for three years beside an unknown figure": (
        TWO | counts("Fee 2024", "Fee 2025", "Fee 2026", "Zeta"),
        "Sheet1",
        None,
    ),
    "members' fees for three years": (
        TWO | counts("Home fee 2024", "Home fee 2025", "Home fee 2026"),
        "Sheet1",
        "terms",
    ),
    "members' counts in two years": (
        TWO | LENGTH | counts("Home 2025", "Home 2026"),
        "Sheet1",
        None,
    ),
    "fees for two years": (TWO | counts("Fee 2025", "Fee 2026"), "Sheet1", "terms"),
    "students in two years": (
        TWO | STAGES | counts("Students 2025", "Students 2026"),
        "Sheet1",
        "censuses",
    ),
}


@pytest.mark.parametrize(("columns", "name", "form"), **named(FORMS))
def test_the_form_of_a_table(columns, name, form):
    found = header(columns, name)
    assert (found and found.form.name) == form


def test_semesters_are_no_years_of_entry():
    assert header(TWO | {"Semester": (1, 2)} | counts("Students"), by_entry=True) is None


def test_semesters_beside_study_years_are_no_figures():
    found = header(TWO | STAGES | {"Semester": (1, 3)} | counts("Hours per group"))
    assert ([*found.labels], [*found.figures]) == ([0], [3])


def test_an_empty_column_is_a_label_if_it_has_a_heading():
    found = header(TWO | LENGTH | {"Dean": (None, None), "": (None, None)})
    assert [*found.labels.values()] == ["Programme", "Dean"]


def test_totals_among_study_years_are_no_programmes():
    stages = {"Study year": ("Year 1", "Year 2", "Subtotal", "Year 3", "Total")}
    assert header(stages | {"Students": (40, 50, 90, 30, 120)}).labels == {}


CAP, NOTHING = ("cap", ""), (None, None)
TITLED = {
    "a dated discount among fees": ("Fees", counts("Home discount 2026"), [("discount", "Home")]),
    "another dated figure among fees": ("Fees", counts("Zeta 2026"), [NOTHING]),
    "a member and a year among fees": ("Fees", counts("Home 2026"), [("tuition", "Home")]),
    "a member with no year among fees": ("Fees", counts("Home"), [NOTHING]),
    "a year of entry and those before": (
        "Fees",
        counts("2025 cohort and earlier"),
        [("tuition", "")],
    ),
    "entrants with no year among fees": ("Fees", counts("Zeta cohort"), [NOTHING]),
    "a sum with a programme at nought": (
        "Places 2027",
        {"Zeta": (10, 0), "Eta": (20, 0), "Theta": (30, 0)},
        [CAP],
    ),
    "terms beside the tuition": (
        "Fees",
        counts("Autumn", "Spring", "Tuition"),
        [NOTHING, NOTHING, ("tuition", "")],
    ),
    "places with no year": ("Places", counts("Total"), [NOTHING]),
    "places that have a column": ("Places 2027", counts("Places", "Zeta"), [CAP, NOTHING]),
    "a total of one way in": ("Places 2027", {"Zeta": COUNTS, "Total": COUNTS}, [CAP]),
    "places still at nought": (
        "Places 2027",
        dict.fromkeys(("Zeta", "Eta", "Total"), (0, 0)),
        [CAP],
    ),
    "one column of places": ("Places 2027", counts("Zeta"), [CAP]),
    "one column of students": ("Places 2027", counts("Students"), [NOTHING]),
    "ways in": ("Places 2027", counts("Zeta", "Eta"), [("cap", "Zeta"), ("cap", "Eta")]),
    "a dated column beside a way in": ("Places 2027", counts("Zeta 2025", "Eta"), [NOTHING] * 2),
    "a measure beside a way in": ("Places 2027", counts("Zeta", "Average score"), [NOTHING] * 2),
    "two totals": ("Places 2027", counts("Zeta total", "Eta total"), [NOTHING] * 2),
}


@pytest.mark.parametrize(("title", "columns", "inputs"), **named(TITLED))
def test_what_a_title_makes_of_the_columns(title, columns, inputs):
    figures = header(TWO | LENGTH | columns, title).figures
    others = (figures[column] for column in sorted(figures)[1:])
    assert [(one.field.name, one.rest) if one.field else NOTHING for one in others] == inputs


def test_a_programmes_size_is_no_label():
    assert not any(map(is_label, ["Programme size", "Max programme", "Cost of programme"]))


def test_programmes_with_their_departments_may_have_any_input():
    assert POST_COST in fields_of(PROGRAMMES, ["department"])


NO_INPUTS = {
    "a study year's intakes across": ("Year 1", [["Programme", 2025, 2026], ["Law", 40, 50]]),
    "a study year's intakes down": (
        "Year 1",
        [["Programme", "Year", "Students"], ["Law", 2025, 40], ["Law", 2026, 50]],
    ),
    "a study year's unknown figure": ("Year 1", [["Programme", "Zeta"], ["Law", 40]]),
    "factors by year": (
        "Sheet1",
        [["Factor", 2024, 2025, 2026], ["Tuition", 7, 8, 9], ["Retention", 0.9, 0.9, 0.8]],
    ),
}


@pytest.mark.parametrize(("name", "rows"), **named(NO_INPUTS))
def test_a_table_with_no_inputs(name, rows):
    assert inputs_in(sheet_of(rows, name), table_of(rows)) is None


def test_programmes_across_the_top_need_an_input_down_the_side():
    rows = [["Item", "Law", "History"], ["Zeta", 40, 50]]
    assert inputs_in(sheet_of(rows), table_of(rows), across=True) is None


def test_inputs_down_the_side_are_norms():
    rows = [["Item", "Max"], ["Tuition", 900], ["Retention", 0.9]]
    assert inputs_in(sheet := sheet_of(rows), table_of(rows)) == (sheet, None)


def test_study_years_across_the_top_beat_the_one_in_the_sheets_name():
    rows = [["Programme", "Year 1", "Year 2"], ["Law", 40, 50]]
    assert inputs_in(sheet_of(rows, "Year 1"), table_of(rows))[1].keys == {}


def test_a_table_that_counts_students_is_no_budget():
    lines = ["Year", "Tuition fees", "Total income", "Total costs"]
    assert has_lines_across(table_of([lines, [1]]))
    assert not has_lines_across(table_of([[*lines, "Students"], [1]]))


@pytest.mark.parametrize(
    ("label", "counted"), [("Retention", True), ("Currency", False), ("Paying", False)]
)
def test_norms_are_known_by_two_figures_for_inputs(label, counted):
    assert are_inputs(["Tuition", label]) == counted
    assert are_norms(sheet_of([["Tuition", 900], [label, 1]])) == counted


def test_a_column_of_words_is_a_label_even_with_no_heading():
    found = header({"": TWO["Programme"]} | LENGTH)
    assert [*found.labels] == [0]


def test_a_known_input_heads_figures_even_where_they_are_words():
    assert [*header(TWO | {"Length": ("four years", "three years")}).figures] == [1]


def test_bare_numbers_beside_a_column_of_years_are_no_study_years():
    texts = dict(enumerate(["Year", "Stage 1", "Stage 2", "Stage 3"]))
    cells = dict.fromkeys(texts, ("40", "50")) | {0: ("2025", "2026")}
    assert keys_across(texts, cells) == ({}, {})


def test_names_before_the_third_study_year_are_no_earlier_ones():
    texts = dict(enumerate(["Programme", "Zeta", "Year 3"]))
    cells = dict.fromkeys(texts, ("40", "50")) | {0: TWO["Programme"]}
    assert keys_across(texts, cells)[0] == {2: {"study_year": 3}}


def test_only_students_by_study_year_have_a_discount_beside_them():
    discount = PROGRAMMES.field("discount")
    assert [discount in fields_of(form, ["study_year"]) for form in (STUDENTS, HOURS)] == [
        True,
        False,
    ]


def test_a_name_with_further_words_is_no_input_down_the_side():
    assert not are_inputs(["Tuition", "Application fee"])


@pytest.mark.parametrize(("name", "norms"), [("Norms", True), ("Our fees", True), ("Zeta", False)])
def test_one_norm_is_enough_on_a_sheet_named_for_them(name, norms):
    assert are_norms(sheet_of([["Tuition", 900]], name)) == norms


TWO_NORMS = [["Tuition", 900], ["Retention", 0.9]]
NORM_TABLES = {
    "a list": (TWO_NORMS, [(0, 2, [0, 1])]),
    "a unit after one figure": ([["Tuition", 900, "£"], ["Retention", 0.9]], [(0, 2, [0, 1, 2])]),
    "an indented line": ([["Tuition", 900], [None, "Retention", 0.9]], [(0, 2, [0, 1, 2])]),
    "under another table": ([["Law", 40, 50], [], *TWO_NORMS], [(2, 4, [0, 1])]),
    "over a list of something": ([*TWO_NORMS, *[["Zeta", 1]] * 39], []),
    "beside a very long list": ([*TWO_NORMS, [], *[["Zeta", 1]] * 2000], []),
}


@pytest.mark.parametrize(("rows", "tables"), **named(NORM_TABLES))
def test_where_a_sheets_norms_stand(rows, tables):
    found = norm_tables(sheet_of(rows))
    assert [(t.top, t.bottom, [c.index for c in t.columns]) for t in found] == tables
