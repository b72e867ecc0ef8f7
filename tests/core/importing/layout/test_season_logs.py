"""Small logs of counts to date: whether they are known as such, and their days and stages."""

from datetime import date, timedelta

import numpy as np
import pytest

from core.importing.layout.labels import labels_of
from core.importing.options import Roles
from core.importing.problems import UnreadableError
from core.importing.roles.choice import find_tables
from core.importing.seasons.dating import is_day_of_year, numbered_days
from core.importing.seasons.stages import says_new
from core.project.sources import Source
from tests.core.importing.layout.sheets import sheet_of
from tests.shorthand import study_of


def log(head, *rows, years=(2022,), weeks=5):
    """Each of the rows once a week. The count n rises by ten, m by one, and z goes up and down."""
    lines = [
        row.format(y=y, w=w, d=day, s=day.toordinal() - 693_594, n=10 * w, m=w, z=50 + w % 2 * 9)
        for y in years
        for w in range(1, weeks + 1)
        for day in [date(y, 6, 13) + timedelta(weeks=w - 1)]
        for row in rows
    ]
    return "/".join([head, *lines])


def told(found):
    """Each season's last day, and its counts then by stage and stream."""
    return "; ".join(
        f"{found.name_of(one.year, int(one.days[-1])) if not found.dated else day} {one.year}: "
        + ", ".join(
            " ".join(f"{stage} {stream} {one.counts[s, r, -1]:.0f}".split())
            for s, stage in enumerate(found.stages)
            for r, stream in enumerate(found.streams)
        )
        for one in found.seasons
        for day in [f"{date.fromordinal(int(one.days[-1])):%d.%m}"]
    )


TWO = (2021, 2022)
DAYS = ("13 Jun", "20 Jun", "27 Jun", "4 Jul", "11 Jul")
SIDE = "Date,2021,2022" + "".join(f"/2022-06-{d},{d},{2 * d}" for d in range(13, 19))
PAST = "Date,Applications to date,Last year"
LOGS = {
    "dates that have lost their format": (
        log("Date,Applications to date", "{s},{n}"),
        "11.07 2022: Applications to date 50",
    ),
    "such dates under a heading that speaks of applications": (
        log("Application date,Offers to date", "{s},{n}"),
        "11.07 2022: Offers to date 50",
    ),
    "a count at a date is no date": (
        log("Year,Week,Applications at date", "{y},{w},{n}", years=TWO),
        "week 5 2021: Applications at date 50; week 5 2022: Applications at date 50",
    ),
    "nor is a sum to date": (
        log("Applications=Year,Week,Received to date", "{y},{w},{n}"),
        "week 5 2022: Applications 50",
    ),
    "parts of a stage that has no whole": (
        log("Date,Applications to date,Home offers", "{d},{n},{m}"),
        "11.07 2022: Applications to date 50, Home offers 5",
    ),
    "members under a title that names the stage": (
        log("Applications to date=Date,Home,Overseas", "{d},{n},{m}"),
        "11.07 2022: Applications to date Home 50, Applications to date Overseas 5",
    ),
    "members of two stages": (
        log(
            "To date=Date,Home applications,Overseas applications,Home offers,Overseas offers",
            "{d},{n},{n},{m},{m}",
        ),
        "11.07 2022: applications Home 50, applications Overseas 50, offers Home 5, "
        "offers Overseas 5",
    ),
    "a status that only sets the leavers apart": (
        log(
            "Date,Programme,Status,Applications to date",
            *("{d},Law,Live,{n}", "{d},Law,Withdrawn,{m}", "{d},Art,Live,{w}7"),
            "{d},Art,Withdrawn,1",
        ),
        "11.07 2022: Applications to date Law 50, Applications to date Art 57",
    ),
    "leavers beside two kinds of applicant": (
        log(
            "Date,Programme,Status,Applications to date",
            *("{d},Law,Home,{n}", "{d},Law,Withdrawn,{m}", "{d},Law,Overseas,{w}7"),
        ),
        "11.07 2022: Applications to date Law / Home 50, Applications to date Law / Overseas 57",
    ),
    "weeks across under the title's stage": (
        "Offers to date=Programme,Year,Week 1,Week 2,Week 3,Week 4/Law,2022,5,6,8,9",
        "week 4 2022: Offers to date Law 9",
    ),
    "weeks across with a stage each": (
        "To date=Programme,Year,"
        + ",".join(f"Week {w} {stage}" for w in range(1, 5) for stage in ("applications", "offers"))
        + "/Law,2022,15,1,16,2,18,3,19,4",
        "week 4 2022: applications Law 19, offers Law 4",
    ),
    "one heading that names a week": (
        log("Date,Applications to date,Offers since week 1", "{d},{n},0"),
        "11.07 2022: Applications to date 50, Offers since week 1 0",
    ),
    "a heading that names the count under a title that names no stage": (
        log("Students=Date,Received to date", "{d},{n}"),
        "11.07 2022: Received to date 50",
    ),
    "two headings under a title that names a stage": (
        log("Applications to date=Date,Received,Checked", "{d},{n},{m}"),
        "11.07 2022: Received 50, Checked 5",
    ),
    "seasons side by side with one year's dates": (
        f"Applications to date={SIDE}",
        "18.06 2021: Applications to date 18; 18.06 2022: Applications to date 36",
    ),
    "days with no year beside the season": (
        "Year,Day,Applications to date" + "".join(f"/2022,{d},{n}0" for n, d in enumerate(DAYS, 1)),
        "11.07 2022: Applications to date 50",
    ),
    "last year's counts that end where this year's do": (
        log(PAST, "{d},{n},{w}3") + "/2022-07-18,-,-",
        "11.07 2022: Applications to date 50",
    ),
    "last year's counts that run on": (
        log(PAST, "{d},{n},{w}3") + "/2022-07-18,,69",
        "18.07 2021: Applications to date 69; 11.07 2022: Applications to date 50",
    ),
    "last year's counts beside last year's own rows": (
        log(f"Year,{PAST}", "{y},{d},{n},{m}", years=TWO) + "/2022,2022-07-18,,9",
        "11.07 2021: Applications to date 50; 11.07 2022: Applications to date 50",
    ),
    "last year's counts alone": (
        log("Applications to date=Date,Applications last year", "{d},{n}"),
        "11.07 2022: Applications last year 50",
    ),
}


@pytest.mark.parametrize("case", LOGS)
def test_each_season_ends_with_its_counts(case, tmp_path):
    text, expected = LOGS[case]
    assert told(study_of(text, tmp_path).imported.applications) == expected


def test_the_column_of_seasons_may_be_named(tmp_path):
    text = log("Year,Kausi,Date,Applications to date", "2021,{y},{d},{n}")
    found = study_of(text, tmp_path, season="Kausi").imported.applications
    assert [one.year for one in found.seasons] == [2022]


PLAIN, FAULT = log("Date,Hakijat", "{d},{n}"), "/2022,soon,70"
IS_LOG = {
    "headings in unknown words": (PLAIN, {}, False),
    "the same, where seasons are wanted": (PLAIN, {"seasonal": True}, True),
    "the same, with its period named": (PLAIN, {"seasonal": True, "period": "Date"}, True),
    "two stages that rise": (log("Date,Applications,Offers", "{d},{n},{m}"), {}, True),
    "two that rise and fall": (log("Date,Applications,Offers", "{d},{z},{z}", weeks=9), {}, False),
    "counts that rise all the year round": (
        log("Year,Week,Applications", "{y},{w},{n}", years=TWO, weeks=52),
        {},
        True,
    ),
    "a faulty date": (log("Year,Date,Applications to date", "{y},{d},{n}") + FAULT, {}, True),
    "the same with no season": (
        log("Date,Offers to date", "{d},{n}") + "/2022-13-45,70",
        {},
        False,
    ),
    "the same with its dates named": (
        log("Date,Offers to date", "{d},{n}") + "/2022-13-45,70",
        {"date": "Date"},
        True,
    ),
    "a faulty date beside seasons across": (SIDE + "/soon,30,40", {"seasonal": True}, False),
    "a column with no year": (
        "Programme,2019,2020,2021,/Law,5,6,7,18/Art,3,4,9,11",
        {"seasonal": True},
        False,
    ),
}


@pytest.mark.parametrize("case", IS_LOG)
def test_a_table_is_a_log_where_its_words_or_its_figures_say_so(case):
    text, roles, is_log = IS_LOG[case]
    (table,) = find_tables(Source(path="book.xlsx"), [sheet_of(text)], Roles(**roles))
    assert (table.role == "season") == is_log


@pytest.mark.parametrize("row", ["2022,2022-13-45,70", "soon,2022-07-18,70"])
def test_a_faulty_day_or_season_is_shown_in_its_row(row, tmp_path):
    text = log("Year,Date,Applications to date", "{y},{d},{n}", weeks=9)
    with pytest.raises(UnreadableError) as refusal:
        study_of(f"{text}/{row}", tmp_path)
    assert refusal.value.problems[0].place.cell[1:] == "11"


@pytest.mark.parametrize(
    ("heading", "new"),
    [("Offers per day", True), ("Offers this week", True), ("Offers to date", False), ("A", None)],
)
def test_a_heading_may_say_that_its_counts_are_new(heading, new):
    assert says_new(heading) is new


@pytest.mark.parametrize(
    ("heading", "is_day"), [("31 Jan", True), ("May", True), ("12", False), ("0105", False)]
)
def test_a_bare_number_is_no_day_of_the_year(heading, is_day):
    assert is_day_of_year(heading) == is_day


@pytest.mark.parametrize(
    ("heading", "labels", "steps"),
    [
        ("Day", ["1", "2", "3"], [1, 1]),
        ("Last day of week", ["1", "2", "3"], [7, 7]),
        ("Day", ["Opening", "1", "3"], [1, 2]),
    ],
)
def test_numbered_readings_are_days_or_weeks_apart(heading, labels, steps):
    _, days = numbered_days(labels_of(labels), heading, np.full(3, 2022), np.arange(3.0))
    assert np.diff(days).tolist() == steps
