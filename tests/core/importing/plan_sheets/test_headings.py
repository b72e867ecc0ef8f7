"""What a heading on a planning sheet says, each beside its near misses."""

import pytest

from core.importing.plan_sheets.fields import LOOSE_FIELDS, NORM_FIELDS
from core.importing.plan_sheets.header import is_label
from core.importing.plan_sheets.headings import amount_in, read_heading
from core.importing.plan_sheets.keys import are_years
from core.importing.plan_sheets.units import as_rate_or_amount, is_amount


@pytest.mark.parametrize(
    ("heading", "cells", "field"),
    [
        ("Scholarships", "0.1|0.2", "discount"),
        ("Scholarships", "10%|20", "discount"),
        ("Scholarships, %", "10|200", "discount"),
        ("Scholarships", "10|20", None),
        ("Scholarships", "10|200", "scholarships"),
        ("Scholarships, €", "0.1|0.2", "scholarships"),
        ("Scholarships, thousands", "0.1|0.2", "scholarships"),
        ("Overhead rate", "20", "overhead_rate"),
        ("Overheads, % of income", "20", "overhead_share"),
        ("Overheads", "0.2|see income", "overhead_rate"),
        ("Tuition", "0.1", "tuition"),
    ],
)
def test_the_cells_tell_a_rate_from_an_amount(heading, cells, field):
    found = as_rate_or_amount(read_heading(heading, NORM_FIELDS), cells.split("|"), NORM_FIELDS)
    assert (found.field and found.field.name) == field


@pytest.mark.parametrize(
    ("heading", "value", "amount"),
    [
        ("Discount", 100, False),
        ("Discount", 101, True),
        ("Discount, €", 5, True),
        ("Discount, %", 101, False),
        ("Retention", 101, False),
    ],
)
def test_only_a_discount_may_be_given_in_money(heading, value, amount):
    assert is_amount(read_heading(heading, NORM_FIELDS), [None, value]) == amount


def test_a_heading_is_clear_with_further_words_only_if_its_name_is_particular():
    texts = ["Tuition", "Application fee", "Employer on-costs", "Evening group size", "Zeta"]
    clear = [text for text in texts if read_heading(text, NORM_FIELDS).is_clear]
    assert clear == ["Tuition", "Employer on-costs"]


def test_labels_are_known_by_their_headings():
    labels = ["Programme", "Faculty", "No.", "Group", "Mode", "Course code"]
    assert list(filter(is_label, [*labels, "Faculty salary", "Zeta"])) == labels


def test_years_come_three_in_a_row():
    columns = ["2019 2020 2021", "2019 2020 2022", "2019 2021 2022", "2019 2020"]
    assert [are_years(column.split()) for column in columns] == [True, False, False, False]


@pytest.mark.parametrize(
    ("text", "name", "rest"),
    [
        ("Hourly tuition", None, "Hourly tuition"),
        ("Hourly staff in post", "in_post", "Hourly"),
        ("Grant per funded place", "grant", ""),
        ("Discount rate on seats", "discount", "on seats"),
        ("Autumn places", "cap", ""),
        ("Autumn tuition", "tuition", "Autumn"),
        ("Total staff in post", "in_post", ""),
        ("Total tuition", "tuition", "Total"),
    ],
)
def test_the_words_that_an_input_leaves(text, name, rest):
    heading = read_heading(text, LOOSE_FIELDS)
    assert (heading.field and heading.field.name, heading.rest.lower()) == (name, rest.lower())


def test_a_comma_parts_thousands_only_in_whole_money():
    assert [amount_in("72,500", scale) for scale in (1, 1000)] == [72_500, 72.5]
