"""Periods, numbers and words that are one small step from another reading."""

from datetime import datetime

import pytest

from core.importing.parsing.breakdowns import differ_in_measure
from core.importing.parsing.calendars import PeriodError, find_timeline
from core.importing.parsing.dates import is_part_of_year, read_period, split_period
from core.importing.parsing.measures import measure_of
from core.importing.parsing.numbers import read_number
from core.importing.parsing.stages import stage_of
from core.importing.parsing.study_years import study_year_of


@pytest.fixture(autouse=True)
def nothing_remembered():
    for function in (read_period, measure_of, stage_of):
        function.cache_clear()


@pytest.mark.parametrize(
    ("labels", "step"),
    [
        ("201710 201750 201780 201810 201850 201880", "term"),
        ("2019/5 2020/6 2021/7", "year"),
        ("2020-01-31 2020-02-01", "day"),
        ("2020-01-15 2020-07-15 2021-01-15 2021-07-15", "term"),
        ("2019-09-15 2020-11-01 2021-10-20", "year"),
    ],
)
def test_the_calendar_of_some_labels(labels, step):
    assert find_timeline(labels.split()).calendar.step == step


def test_five_codes_a_year_are_no_terms():
    with pytest.raises(PeriodError):
        find_timeline([f"{year}{code}0" for year in (2017, 2018) for code in range(1, 6)])


def test_fullness_is_the_share_of_the_span_that_has_a_label():
    assert find_timeline(["2019", "2020", "2022"]).fullness == 3 / 4


def test_the_date_that_is_asked_about_reads_differently_each_way():
    with pytest.raises(PeriodError) as raised:
        find_timeline(["01/01/2020", "02/03/2020", "03/02/2020", "04/05/2020"])
    assert raised.value.label == "02/03/2020"


def test_one_digit_after_a_year_is_a_month_and_no_school_year():
    assert read_period("2020-1").moment == datetime(2020, 1, 1)


def test_a_date_with_dots_has_the_day_first():
    stamp = read_period("01.02.2024")
    assert (stamp.moment, stamp.order, stamp.other) == (datetime(2024, 2, 1), "day-first", None)


@pytest.mark.parametrize("text", ["/20", "2020-25", "2020-2023"])
def test_no_period(text):
    assert read_period(text) is None


def test_brackets_after_a_year_stay_with_the_heading():
    period, rest = split_period("Enrolled 2020 (FTE)")
    assert (period, "FTE" in rest) == ("2020", True)


def test_a_numbered_month_in_chinese_is_a_part_of_the_year():
    assert is_part_of_year("3月")


def test_one_mark_cannot_part_both_thousands_and_decimals():
    assert read_number("1,234,56") is None


def test_a_word_for_any_figure_is_another_measure_than_a_count_of_students():
    assert differ_in_measure(["Amount", "Enrolled"])


def test_applicants_who_enrolled_are_the_enrolled():
    assert measure_of("Applicants enrolled") == "enrolled"


def test_an_offer_that_was_not_made_admits_no_one():
    assert stage_of("Offer not made") == "applicants"


@pytest.mark.parametrize(("heading", "year"), [("Sophomores", 2), ("Third year", 3)])
def test_study_years_in_words(heading, year):
    assert study_year_of(heading) == year
