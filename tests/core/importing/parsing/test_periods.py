"""Periods as people spell them, one by one and as a column."""

from datetime import date, datetime

import pytest

from core.importing.parsing.calendars import PeriodError, find_timeline
from core.importing.parsing.dates import is_calendar_period, read_period, split_period
from core.importing.parsing.days import days_of, without_clock

SPELLINGS = {
    "number 2011": ["2011", "2011.0", "2 011", "2,011", "2011 г.", "2011p", "2011 (a)", "'2011"],
    "number 201130": ["201130"],
    "year 2011": [
        *("2011/12", "2011-2012", "11/12", "AY 2011/12", "FY11", "201112", "20112012"),
        *("平成23年", "H23", "民國100年", "100學年度", "100年"),
    ],
    "year 1999": ["1999/00", "99/00", "FY99"],
    "year 1985": ["昭和60年"],
    "year 2019": ["令和元年"],
    "term 2011-09-01": ["Fall 2011", "Autumn term 2011/12", "S1 2011/12", "2011 T3", "FA11"],
    "term 2011-10-01": ["WS 2011/12", "Winter 2011/12"],
    "term 2011-01-01": ["Winter 2011", "2011 S1", "1st semester 2011", "2011-I"],
    "term 2012-02-01": ["S2 2011/12"],
    "term 2012-03-01": ["Spring 2012", "Spring 2011/12", "Spring semester 2012"],
    "quarter 2011-01-01": ["Q1 2011", "I кв. 2011"],
    "quarter 2011-07-01": ["2011 Q3", "2011Q3", "3. Quartal 2011", "III квартал 2011"],
    "month 2011-03-01": ["2011-03", "2011-3", "2011M03", "03/2011", "March 2011", "Mar-11"],
    "month 2011-12-01": ["Dec 2011", "12.2011"],
    "date 2011-03-25": [
        *("2011-03-25", "2011/3/25", "20110325", "25.03.2011", "25/03/11", "03/25/2011"),
        *("25th March 2011", "March 25, 2011", "2011 March 25", "2011年3月25日", "2011-03-25*"),
    ],
    "date 2011-03-04": ["04.03.2011", "04/03/2011"],
    "date 2011-03-21": ["2011-W12", "week 12 2011", "KW 12/2011"],
    "date 2011-10-01": ["2011-10P6M"],
    "date 2011-03-25 14:30:00": [
        *("2011-03-25T14:30Z", "2011/03/25 14:30", "25.03.2011 14:30", "3/25/2011 2:30 pm"),
        "25 March 2011 14:30",
    ],
    "date 2011-03-25 00:30:15": ["3/25/2011 12:30:15 am"],
    None: [
        *("Law", "2011/13", "2011-2013", "2011 plan", "31.02.2011", "2011-13", "Fall 2011/13"),
        *("Q5 2011", "March April 2011", "1 2 3 March", "Room 2011", "2011" + " " * 80),
    ],
}


@pytest.mark.parametrize("meaning", SPELLINGS)
def test_each_spelling_has_its_meaning(meaning):
    def read(text):
        stamp = read_period(text)
        when = stamp and (stamp.number or str(stamp.moment).removesuffix(" 00:00:00"))
        return stamp and f"{stamp.kind} {when}"

    assert {text: read(text) for text in SPELLINGS[meaning]} == dict.fromkeys(
        SPELLINGS[meaning], meaning
    )


@pytest.mark.parametrize(
    ("heading", "period", "rest"),
    [
        ("Enrolled 2016", "2016", "Enrolled"),
        ("Fall 2016 applicants", "Fall 2016", "applicants"),
        ("New students, autumn term 2016", "autumn term 2016", "New students"),
        ("Enrolled (2016)", "2016", "Enrolled"),
        ("x2016_17_women", "2016/17", "women"),
        ("招生2016人数", "2016", "招生 人数"),
        ("Change 2016 to 2017", "", "Change 2016 to 2017"),
        ("Mean 2016-2019", "", "Mean 2016-2019"),
        ("Room 12", "", "Room 12"),
    ],
)
def test_a_heading_is_parted_from_its_period(heading, period, rest):
    assert split_period(heading) == (period, rest)


def test_a_bare_number_is_a_period_only_near_our_time():
    texts = ["1899", "1900", "2100", "2101", "Law"]
    assert list(filter(is_calendar_period, texts)) == ["1900", "2100"]


@pytest.mark.parametrize(
    ("labels", "step", "distances"),
    [
        ("2019|2020|2022", "year", [0, 1, 3]),
        ("2009-10|2010-11|2011-12", "year", [0, 1, 2]),
        ("2019.00|2020.00", "year", [0, 1]),
        ("2019-12-30|2019-12-31|2020-01-01", "day", [0, 1, 2]),
        ("01/09/2019|01/09/2020|01/09/2021", "year", [0, 1, 2]),
        ("2011/12|06/13/2012|06/01/2013", "year", [0, 1, 2]),
        ("1|2|3", "step", [0, 1, 2]),
        ("Fall 2019|Fall 2020|2021", "year", [0, 1, 2]),
        ("Sep 2019|Oct 2020|Sep 2021", "year", [0, 1, 2]),
        ("2019-09-25|2019-10-05|2020-10-01", "year", [0, 0, 1]),
        ("2019-09-25", "year", [0]),
        ("43739|44105|44470", "year", [0, 1, 2]),
        ("2020/1|2021/2|2022/3", "year", [0, 1, 2]),
        ("Fall 2019|Spring 2020", "term", [0, 1]),
        ("Fall 2019|Spring 2020|Fall 2020|Fall 2021", "term", [0, 1, 2, 4]),
        ("201910|201920|201930|202010", "term", [0, 1, 2, 3]),
        ("2019-02-01|2019-09-01|2020-02-01", "term", [0, 1, 2]),
        ("Q4 2019|Q1 2020|Q3 2020", "quarter", [0, 1, 3]),
        ("2019-03-31|2019-06-30|2019-09-30|2019-12-31|2020-03-31", "quarter", [0, 1, 2, 3, 4]),
        ("2019-01-01|2019-02-01|2019-03-01|2019-04-01|2020-01-01", "month", [0, 1, 2, 3, 12]),
        ("2009-08|2009-09|2009-10", "month", [0, 1, 2]),
        ("2019/1|2019/5|2019/6|2019/7|2020/1", "month", [0, 4, 5, 6, 12]),
        ("2011/9|2011/10|2011/11|2011/12|2012/1", "month", [0, 1, 2, 3, 4]),
        ("2019/5|2020|2021/6", "year", [0, 1, 2]),
        ("201901|201902|201903|201904|202001", "month", [0, 1, 2, 3, 12]),
        ("2019-03-04|2019-03-11|2019-03-25", "week", [0, 1, 3]),
        ("2019-03-01|2019-03-29|2019-04-26", "week", [0, 4, 8]),
        ("2019-03-04|2019-03-05|2019-03-11", "day", [0, 1, 7]),
        ("01/03/2019|02/03/2019|13/03/2019", "day", [0, 1, 12]),
        ("03/01/2019|03/02/2019|03/13/2019", "day", [0, 1, 12]),
        ("2019-03-04 08:00|2019-03-04 09:00|2019-03-05 08:00", "hour", [0, 1, 24]),
    ],
)
def test_a_column_has_one_calendar(labels, step, distances):
    timeline = find_timeline(labels.split("|"))
    numbers = list(timeline.periods.values())
    assert (timeline.calendar.step, [n - numbers[0] for n in numbers]) == (step, distances)


@pytest.mark.parametrize(
    ("labels", "odd", "said"),
    [
        ("2019|soon", "soon", "is not a year"),
        ("2019|Spring 2020|Fall 2020", "2019", "another kind of period than “Spring 2020”"),
        ("2017|2018|2019|Spring 2020|Fall 2020", "Spring 2020", "than “2017”"),
        ("25/01/2020|01/26/2020|01/02/2020", "01/26/2020", "has the month first"),
        ("2020-01-01 07:00|2020-01-01 09:00|2020-01-01 09:20", "2020-01-01 09:20", "an hour"),
        ("1919|2020|2021", "1919", "far from “2020”"),
        ("2019|2020|2021|2202", "2202", "far from “2021”"),
    ],
)
def test_a_period_that_does_not_fit_is_named(labels, odd, said):
    with pytest.raises(PeriodError, match=said) as caught:
        find_timeline(labels.split("|"))
    assert caught.value.label == odd


@pytest.mark.parametrize(
    ("texts", "order", "first"),
    [
        (["01/02/2024", "25/02/2024"], "month-first", date(2024, 2, 1)),
        (["01/02/2024", "02/25/2024"], "", date(2024, 1, 2)),
        (["01/02/2024"], "month-first", date(2024, 1, 2)),
        (["02/02/2024"], "", date(2024, 2, 2)),
        (["45323"], "", date(2024, 2, 1)),
    ],
)
def test_days_follow_the_order_that_their_column_shows(texts, order, first):
    days = days_of([*texts, "", "n/a", "1900-01-01", "9999-12-31"], order).tolist()
    assert (days[0], days[-4:]) == (first.toordinal(), [0] * 4)


@pytest.mark.parametrize("text", ["01/02/2024", "soon", "2024", "12"])
def test_a_day_that_is_unclear_is_refused(text):
    with pytest.raises(PeriodError):
        days_of([text], "")


@pytest.mark.parametrize(
    ("numbers", "step"),
    [(range(1, 2500), "step"), (range(1400, 2000), "year"), (range(995, 1015), "year")],
)
def test_a_long_count_that_passes_the_years_is_none(numbers, step):
    assert find_timeline(list(map(str, numbers))).calendar.step == step


def test_a_day_loses_its_clock_time():
    cells = [datetime(2024, 2, 1, 9), 45323.6, "01.02.2024 09:30", None]
    assert list(map(without_clock, cells)) == ["2024-02-01", "45323", "01.02.2024", ""]
