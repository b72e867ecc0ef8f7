"""The words that belong to a loose figure, and whom and what they say it is for."""

import pytest

from core.importing.files.workbooks import read_sheets
from core.importing.plan_sheets.loose import subjects
from core.importing.plan_sheets.loose.lines import loose_lines
from core.importing.plan_sheets.loose.typed import bare_figures
from tests.core.importing.plan_sheets.parts import (
    FUNDING,
    ORIGIN,
    gathered,
    items_in,
    lines_of,
    named,
    sheet_of,
)
from tests.offices import write_xlsx

RENT, HEAT = ["Rent", 5], ["Heat", 6]
LAST_LINES = {
    "a currency over a heading": ([["Budget", "£"], ["Item", "Sum"], RENT], "heads", {1: "£ Sum"}),
    "a year with no unit stays in its block": (
        [["Budget 2025", "Amount"], RENT, [], HEAT],
        "titles",
        ("Sheet1",),
    ),
    "a unit goes on without its corner": (
        [["Item", "£000"], RENT, [], HEAT],
        "titles",
        ("Sheet1", "£000"),
    ),
    "a currency before the figure": ([["Rent", "USD 500"]], "cells", ["USD 500"]),
    "a quarter as a heading": ([["Item", "Quarter 1"], RENT], "heads", {1: "Quarter 1"}),
    "a term as a heading": ([["Item", "Sem 1"], RENT], "heads", {1: "Sem 1"}),
    "a length in words": ([["Length", "four years"]], "cells", ["four years"]),
    "the second in a row": ([[*RENT, "a year", *HEAT]], "labels", ("Heat",)),
    "a remark is no section of the next": ([[*RENT, "a year", *HEAT]], "sections", ()),
    "a title off to the side": ([[None, None, None, "Costs"], RENT], "sections", ("Costs",)),
    "a title over the figures": ([[None, "Costs"], RENT], "heads", {1: ""}),
    "a blank line beside another list": (
        [[*RENT, None, "A", 1], ["Heat", None, None, None, 2], ["Water", 7]],
        "sections",
        (),
    ),
    "a line's number in the margin": ([[1, *RENT], [None, *HEAT]], "sections", ()),
    "a figure alone above": ([[None, None, 500], RENT], "sections", ()),
}


@pytest.mark.parametrize(("rows", "part", "value"), **named(LAST_LINES))
def test_the_words_of_the_last_line(rows, part, value):
    assert getattr(lines_of(rows)[-1], part) == value


def test_the_next_label_is_no_remark():
    assert lines_of([[*RENT, "a year", *HEAT]])[0].remarks == ("a year",)


NO_LINES = {
    "a long list with one figure": [*[["Ames"]] * 301, RENT],
    "a very wide row": [["Rent", *[5] * 60]],
    "many lines side by side": [[*RENT, *HEAT]] * 151,
    "words beside more than a name": [["Currency note", "see below"]],
}


@pytest.mark.parametrize("rows", **named(NO_LINES))
def test_these_hold_no_loose_figures(rows):
    assert lines_of(rows) == []


def test_a_merged_heading_covers_its_own_columns(tmp_path):
    rows = [[None, "Fee", None, "Grant"], ["Item", "Home", "Overseas", "All"], ["Law", 5, 6, 7]]
    (sheet,) = read_sheets(write_xlsx(tmp_path / "book.xlsx", rows, merges=["B1:C1"]))
    assert loose_lines(sheet, [])[0].heads == {1: "Fee Home", 2: "Fee Overseas", 3: "Grant All"}


@pytest.mark.parametrize(
    ("row", "bare"),
    [
        (["Item", "1st year"], []),
        (["Item", "1st year fee"], []),
        (["Group size", "25 per tutor", "up to 30"], ["25"]),
        (["Tuition: 900"], ["Tuition", "900"]),
        (["Currency: 100"], []),
        (["Zeta: 25"], []),
        (["Tuition: 2 rates, 1 each"], []),
        (["Tuition: 2026"], []),
        (["Rent", "2,350"], ["2350"]),
        (["Rent", "2,350", "2,5"], []),
        (["Аренда", "2,350"], []),
        (["Income", "1980万元"], ["1980"]),
        (["Income", "1980万"], ["1980"]),
        (["Income", "1980元/年"], ["1980"]),
        (["Income", "2026yr"], []),
        (["Income", "2026€budget"], []),
        (["Income", "2026年"], []),
        (["Income", "2026学年（元）"], []),
        (["Income", "2026г.(руб.)"], []),
        (["Income", "2026年（万元）"], []),
    ],
)
def test_figures_that_are_freed_of_their_words(row, bare):
    assert [*bare_figures(sheet_of([row]), [0]).values()] == bare


@pytest.mark.parametrize(
    ("rows", "labels"),
    [
        ([["Year", "Tuition"], [2026, 900]], ("2026",)),
        ([["Year", "Tuition"], [3, 900]], ()),
        ([["Year", "Tuition"], [2026]], ()),
    ],
)
def test_a_year_labels_the_figures_beside_it(rows, labels):
    assert subjects.with_label(lines_of(rows)[0], gathered().names).labels == labels


WHOSE = {
    "a note beside a programme": (["Law", "Seminar", 20], "Sheet1", ["Law"], ""),
    "an exception beside a programme": (
        ["Law", "Tuition", 900, "not joint with History"],
        "Sheet1",
        ["Law"],
        "Tuition",
    ),
    "another programme in the label": (
        ["Law", "History fee", 900],
        "Sheet1",
        ["Law"],
        "",
    ),
    "a bare figure on a programme's sheet": ([900, 800], "Law", [""], ""),
    "a programme on another's sheet": (["History", "Tuition", 900], "Law", ["History"], "Tuition"),
    "another programme in a remark": (
        ["Law", "Tuition", 900, "History"],
        "Sheet1",
        ["Law"],
        "Tuition",
    ),
    "a remark that names nobody": (["Tuition", 900, "only"], "Sheet1", [""], "Tuition"),
    "no input beside the bracket": (["Zeta (Law)", 900], "Sheet1", [""], "Zeta (Law)"),
    "a programme's name in other words": (["Law library", 900], "Sheet1", [""], "Law library"),
    "a label that begins with its unit": (["% retained", 90], "Sheet1", [""], "% retained"),
}


@pytest.mark.parametrize(("row", "sheet", "scopes", "label"), **named(WHOSE))
def test_whom_a_line_is_for(row, sheet, scopes, label):
    (line,) = lines_of([row], sheet)
    assert subjects.scopes_and_label(line, gathered().names, False) == (scopes, label)


def test_a_programme_is_one_among_lines_of_income_too():
    (line,) = lines_of([["Law", 500_000]])
    assert subjects.scopes_and_label(line, gathered().names, True) == (["Law"], "")


def test_a_band_is_named_by_its_corner_and_its_letter():
    names = gathered().names
    names.categories["band a"] = ["Law", "Music"]
    (line,) = lines_of([["Band", "Tuition"], ["A", 900]])
    assert subjects.scopes_and_label(line, names, False) == (["Law", "Music"], "")


@pytest.mark.parametrize(
    ("label", "figure", "study_years"),
    [
        ("Year 1 to 2", 0.9, {1: (1,)}),
        ("Year 1 to 2", 500, {1: (1, 2)}),
        ("Year 1 tuition", 9000, {1: (1,)}),
        ("Year 1 tuition", 5_000_000, {}),
        ("Year 1 places", 100, {}),
    ],
)
def test_only_a_rate_is_for_a_study_year(label, figure, study_years):
    (line,) = lines_of([[label, figure]])
    assert subjects.study_years_of(line, label, 10_000)[0] == study_years


def test_a_price_for_some_students_names_its_input_with_no_figure():
    assert subjects.names_input("Overseas tuition")


PRICES = [["Programme", "Tuition"], ["Law", 900], ["History", 800]]
LISTED = ["Law", "History"]
ITEMS = {
    "an unknown programme": ([*PRICES, ["Zeta", 700]], (), {"Tuition": [*LISTED, "Zeta"]}),
    "the other programmes": ([*PRICES, ["Remaining", 700]], (), {"Tuition": [*LISTED, ""]}),
    "a room's capacity among programmes": (
        [*PRICES, ["Zeta capacity", 700]],
        (),
        {"Tuition": [*LISTED, "Zeta capacity"]},
    ),
    "a total of programmes": ([*PRICES, ["Total", 1700]], (), {"Tuition": LISTED, "Total": [""]}),
    "another thing among programmes": (
        [*PRICES, ["Parking", 300]],
        (),
        {"Tuition": LISTED, "Parking": [""]},
    ),
    "programmes across": ([["Item", *LISTED], ["Tuition", 900, 800]], (), {"Tuition": LISTED}),
    "students named among other words": (
        [["Item", "Home rate", "Overseas rate"], ["Tuition", 900, 800]],
        ORIGIN,
        {"Tuition": ["Home", "Overseas"]},
    ),
    "a column for each year": (
        [["Programme", "Fee 2026", "Fee 2027"], ["Law", 900, 950]],
        (),
        {"Fee": ["Law", "Law"]},
    ),
    "origins in a programme's block": (
        [["Law", "Home", "Overseas"], ["Tuition", 900, 800]],
        ORIGIN,
        {"Tuition": ["Law / Home", "Law / Overseas"]},
    ),
    "fundings under a title": (
        [["Tuition"], ["Programme", "Funded", "Paying"], ["Law", 900, 800]],
        FUNDING,
        {"Tuition": ["Law / Funded", "Law / Paying"]},
    ),
    "a per cent beside an amount": (
        [["Item", "Zeta", "Eta"], ["Rent", 500, "5%"]],
        (),
        {"Rent": [""]},
    ),
    "two amounts with words of their own": (
        [["Item", "Low", "High"], ["Rent", 500, 600]],
        (),
        {"Rent, Low": [""], "Rent, High": [""]},
    ),
    "one amount in two currencies": ([["Item", "£", "$"], ["Rent", 500, 600]], (), {"Rent": [""]}),
    "an input beside a bare unit": (
        [["Tuition"], ["Programme", "Per year", "Grant"], ["Law", 900, 500]],
        (),
        {"Tuition": ["Law"], "Grant": ["Law"]},
    ),
}


@pytest.mark.parametrize(("rows", "by", "scopes"), **named(ITEMS))
def test_the_items_of_a_block(rows, by, scopes):
    items = items_in(rows, gathered(by))
    assert {item.heading.text: [one.scope for one in item.entries] for item in items} == scopes


@pytest.mark.parametrize(
    ("rows", "part", "value"),
    [
        ([["Prices in £"], RENT], "currency", "£"),
        ([["Prices in £000"], ["Rent, $", 5]], "scale", 1),
        ([["Prices in millions"], ["Rent, thousands", 5]], "scale", 1000),
        ([["Levy", 5, "% of income"]], "percent", True),
        ([["Fee per year", 900, "per semester"]], "span", "year"),
    ],
)
def test_a_unit_comes_from_the_nearest_words(rows, part, value):
    (item,) = items_in(rows, gathered())
    assert getattr(item.in_money, part) == value


@pytest.mark.parametrize(
    ("heads", "times"),
    [(["Number", "Amount, £"], 20), (["Home", "Overseas, £"], 0), (["Low", "High"], 0)],
)
def test_only_a_plain_figure_beside_an_amount_counts_the_awards(heads, times):
    items = items_in([["Scholarships"], ["Name", *heads], ["Merit", 20, 500]], gathered(ORIGIN))
    assert {entry.times for item in items for entry in item.entries} == {times}
