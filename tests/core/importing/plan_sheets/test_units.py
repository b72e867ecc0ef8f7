"""A figure's span of time, the answers in a cell, and what titles say of units and names."""

from dataclasses import replace

import pytest

from core.importing.plan_sheets import units
from core.importing.plan_sheets.fields import LOOSE_FIELDS
from core.importing.plan_sheets.headings import read_heading
from core.importing.plan_sheets.tables import titles
from core.importing.plan_sheets.transfers import count_transfers_from_entry
from core.importing.plan_sheets.unused import note_unused, unused_tables
from core.importing.problems import UnreadableError
from core.project.meaning.inquiry import Inquiry
from core.project.plan_forms import CENSUSES, NORMS, PROGRAMMES
from core.project.sources import Column
from core.text import say
from tests.core.importing.plan_sheets.parts import (
    FUNDING,
    gathered,
    roll,
    sheet_of,
    study_by,
    table_of,
)

PLACE = sheet_of([]).place(0, 0)


def figures(text, *cells, inquiry=None):
    sheet, places = sheet_of([[cell] for cell in cells]), [(at, 0) for at in range(len(cells))]
    heading = read_heading(text, LOOSE_FIELDS)
    return units.figures(inquiry or Inquiry(), sheet, heading, PLACE, places)


@pytest.mark.parametrize(
    ("text", "cells", "values"),
    [
        ("Indexation", [1.1, "-"], [0.1, None]),
        ("Indexation", [1.1, 3], [0.011, 0.03]),
        ("Discount", [1.2], [0.012]),
        ("Discount", [0.5, 20], [0.5, 0.2]),
        ("Discount, %", [0.5, 20], [0.005, 0.2]),
        ("Retention, %", [0.9, 85], [0.9, 0.85]),
        ("Paying share, %", [1.5], [0.015]),
        ("Tuition", ["2026"], [2026]),
        ("Tuition, thousands", ["9.500"], [9500]),
        ("Tuition per semester", [450], [900]),
        ("Discount", ["150%", 0.5], [1.5, 0.5]),
    ],
)
def test_figures_in_the_plans_units(text, cells, values):
    assert figures(text, *cells) == pytest.approx(values)


def test_many_leavers_are_in_no_doubt_without_a_per_cent_sign():
    inquiry = Inquiry()
    assert (figures("Dropout", 0.4, inquiry=inquiry), inquiry.questions) == ([0.6], [])


def test_a_doubtful_share_is_offered_both_ways():
    figures("Dropout, %", 0.4, inquiry=(inquiry := Inquiry()))
    assert [*map(str, inquiry.questions[0].choices.values())] == ["0.4%", "40%"]


def test_a_fee_for_a_whole_course_is_divided_by_the_length_that_is_answered():
    figures("Fee for the whole course", 3600, inquiry=(asked := Inquiry()))
    answered = Inquiry(questions=[replace(asked.questions[0], answer="4")])
    assert figures("Fee for the whole course", 3600, inquiry=answered) == [900]


@pytest.mark.parametrize(
    ("field", "text"),
    [
        (PROGRAMMES.field("tuition"), "1:20"),
        (PROGRAMMES.field("tuition"), "Year two"),
        (PROGRAMMES.field("tuition"), "3 years 10 months"),
        (NORMS.field("fixed_at_entry"), "not sure"),
    ],
)
def test_words_that_suit_another_input_are_refused(field, text):
    with pytest.raises(UnreadableError, match=text):
        units.cell_value(sheet_of([[text]]), field, 0, 0)


def test_a_sheet_whose_hours_are_left_out_is_named():
    found = gathered()
    text = say("{sheet!q} has hours but no study years. What are they?", sheet="Hours")
    found.inquiry.choose("hours", text, PLACE, {"ignore": say("Leave them out")}, "plan")
    note_unused(found)
    assert [*dict(found.inquiry.questions[-1].message.values)["names"]] == ["Hours"]


def noted(rows, **changes):
    inquiry = Inquiry()
    units.note_spans(inquiry, [replace(sheet_of(rows), **changes)])
    return inquiry


def test_the_weeks_of_a_year_come_from_a_visible_figure():
    weeks = [["Teaching weeks", 32]]
    assert [one.assumed for one in noted(weeks).questions] == ["32"]
    assert not noted(weeks, hidden=True).questions
    assert not noted([["Teaching weeks", 0]]).questions


def test_the_credits_of_a_year_are_not_its_terms():
    inquiry = noted([["Credits per year", 60]])
    assert figures("Fee per credit", 10, inquiry=inquiry) == [600]
    assert figures("Fee per term", 10, inquiry=inquiry) == [20]


def test_a_share_of_income_is_a_discount_where_it_is_given_as_scholarships():
    heading = read_heading("Scholarships, % of income", LOOSE_FIELDS)
    assert units.as_rate_or_amount(heading, ["5"], LOOSE_FIELDS).field.name == "discount"


@pytest.mark.parametrize(
    ("name", "cell", "value"),
    [("currency", " ", None), ("fixed_at_entry", "true", True), ("fixed_at_entry", "n", False)],
)
def test_words_in_a_cell(name, cell, value):
    assert units.cell_value(sheet_of([["Zeta", cell]]), NORMS.field(name), 0, 1) is value


def test_a_title_stands_just_above_its_table():
    sheet = sheet_of([["Far"], *[[]] * 5, ["Near"], ["Programme", "Tuition"], ["Law", 900]])
    table = table_of([["Programme", "Tuition"]]).but(top=7, body=8, bottom=9)
    assert [*titles.titles_of(sheet, table)] == ["Near"]


def test_a_columns_currency_beats_its_titles():
    own, sheet = read_heading("Tuition, £", ()), sheet_of([], "Fees in $")
    assert titles.unit_of(own, sheet, table_of([["Tuition, £"], [900]])).currency == "£"


@pytest.mark.parametrize(
    ("by", "others"),
    [(("Mode", "Day", "Evening"), {"Day": ["Evening"]}), (FUNDING, {})],
    ids=["form", "funding"],
)
def test_a_price_list_for_one_member_reaches_the_others_unless_they_do_not_pay(by, others):
    unit = read_heading("Day paying", ())
    assert titles.others_than_named(study_by(by).panel, unit) == others


def test_an_institution_has_a_name_and_no_year():
    assert titles.institution_in(["University", "University plan 2027", "Zeta College"]) == (
        "Zeta College"
    )


def test_a_table_is_named_as_unused_if_it_has_figures_and_the_user_has_not_said_so():
    rows = [["Programme", "Year 1", "Year 2"], ["Law", "40 / 6", "30 / 5"]]
    idle = table_of(rows).but(role="unrelated")
    words = idle.but(columns=[Column(index=0, role="ignore")])

    def unused(table, rows):
        source = study_by().project.sources[0].but(tables=[table])
        return {*unused_tables(source, [sheet_of(rows)])}

    assert unused(idle, rows) == {"Sheet1"}
    assert not unused(idle.but(confirmed=True), rows)
    assert not unused(words, [["Dean"], ["Ames"]])


def with_transfers(*rows, **norms):
    """Law takes 80 new students each year. Its transfers were 10, 20 and, last year, 40."""
    found = gathered(("Kind", "New", "Transfer"), 0, 0, rows, **norms)
    found.intakes = found.intakes[:, [0, 0, 0]] * 0
    found.intakes[found.names.streams.rows("Law / New")] = 80
    found.intakes[found.names.streams.rows("Law / Transfer")] = [10, 20, 40]
    count_transfers_from_entry(found)
    return found


def test_earlier_transfers_stay_at_the_norms_rate():
    found = with_transfers(*roll("Law", 80, 120, 100, 90, 80), retention=0.5)
    # The oldest intake that is known stands for those before it.
    assert [found.students("Law / Transfer", n) for n in (1, 2, 3, 4)] == [40, 10, 2, 1]


def test_an_earlier_years_count_has_that_years_transfers():
    earlier = roll("Law", 80, 100, 90, form=CENSUSES, period=2025)
    found = with_transfers(*roll("Law", 80, 120, 100), *earlier, retention=0.5)
    counts = found.tables[CENSUSES.name]
    assert [counts["Law / Transfer", 2025, n].students for n in (1, 2)] == [20, 5]


def test_a_roll_with_no_transfers_in_it_is_left_alone():
    found = with_transfers(*roll("Law / New", 80, 70, 60), *roll("Law / Transfer", 0, 40, 20))
    assert [*found.tables[PROGRAMMES.name]] == [("Law / Transfer",)]
