"""One season's counts give the same Monday table, however the log is laid out."""

from datetime import datetime, timedelta
from itertools import product

import pytest

from core.operations.questions import open_questions
from core.season.outlook import outlook_on
from core.season.study import season_of
from tests.offices import opened, write_xlsx

NAMES = {"Law": 200, "Economics": 160, "Biology": 120}
STAGES = {"Applications": (5, 0.6), "Offers": (2.5, 1), "Firm acceptances": (1, 1.5)}
SEASONS, READINGS, SO_FAR = (2025, 2026, 2027), 12, 7
MONTHS = ["Oct", "Nov", "Dec", "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep"]
TITLE = ["Applications to date"]


def count(name, year, at, stage="Applications"):
    times, power = STAGES[stage]
    size = NAMES[name] * (1 + (year - 2024) / 20)
    return round(size * times * ((at + 1) / READINGS) ** power) if at in readings(year) else None


def counts(name, year, at):
    return [count(name, year, at, stage) for stage in STAGES]


def readings(year):
    return range(SO_FAR if year == 2027 else READINGS)


def day(year, at):
    return datetime(year, 6, 1) + timedelta(weeks=at)


def day_and_month(at):
    return day(2027, at).strftime("%d %b")


def snapshot_date(year, at):
    """From October, with a pause before the last one in September."""
    return datetime(year - 1, 10, 15) + timedelta(days=335 if at == 11 else 24 * at)


def halves(whole):
    return [whole // 2, whole - whole // 2]


def log(head, rows, *title):
    return {"Tracker": [*title, head, *rows]}


def by_season(sheet):
    return {f"Tracker {year}": sheet(year) for year in SEASONS}


DAYS = [(year, at) for year in SEASONS for at in readings(year)]
ROWS = [(name, year, at) for year, at in DAYS for name in NAMES]
WEEKS = [f"Week {at + 1}" for at in range(READINGS)]
WITH_STAGES = {
    "a week, a date and places": log(
        ["Entry year", "Week", "Date", "Programme", *STAGES, "Places"],
        ([y, at + 1, day(y, at), n, *counts(n, y, at), 300] for n, y, at in ROWS),
    ),
    "stages down": log(
        ["Date", "Programme", "Stage", "Count"],
        ([day(y, at), n, s, count(n, y, at, s)] for n, y, at in ROWS for s in STAGES),
    ),
    "a sheet of weeks for each season": by_season(
        lambda y: [
            ["Week", "Programme", *STAGES],
            *([at + 1, n, *counts(n, y, at)] for at in readings(y) for n in NAMES),
        ]
    ),
    "a sheet for each stage": {
        stage: [
            ["Date", *NAMES],
            *([day(y, at), *(count(n, y, at, stage) for n in NAMES)] for y, at in DAYS),
        ]
        for stage in STAGES
    },
    "programmes over stages": log(
        [None, *[*STAGES] * len(NAMES)],
        ([day(y, at), *(c for n in NAMES for c in counts(n, y, at))] for y, at in DAYS),
        ["Date", *(cell for name in NAMES for cell in (name, None, None))],
    ),
    "weeks across and stages down": log(
        ["Programme", "Entry year", "Stage", *WEEKS],
        (
            [n, y, s, *(count(n, y, at, s) for at in readings(y))]
            for y, n, s in product(SEASONS, NAMES, STAGES)
        ),
    ),
    "months down": log(
        ["Entry year", "Month", "Programme", *STAGES],
        ([y, MONTHS[at], n, *counts(n, y, at)] for n, y, at in ROWS),
    ),
    "days with no year down": log(
        ["Entry year", "Date", "Programme", *STAGES],
        ([y, day_and_month(at), n, *counts(n, y, at)] for n, y, at in ROWS),
    ),
    "a block for each day": log(
        ["Programme", *STAGES],
        (r for y, at in DAYS for r in [[day(y, at)], *([n, *counts(n, y, at)] for n in NAMES)]),
    ),
    "seasons over stages": log(
        [None, None, *[*STAGES] * len(SEASONS)],
        (
            [n, at + 1, *(c for y in SEASONS for c in counts(n, y, at))]
            for n, at in product(NAMES, range(READINGS))
        ),
        ["Programme", "Week", *(cell for year in SEASONS for cell in (year, None, None))],
    ),
    "a part of one stage": log(
        ["Date", "Programme", *STAGES, "Offers, overseas"],
        ([day(y, at), n, *counts(n, y, at), at + 1] for n, y, at in ROWS),
    ),
}
APPLICATIONS = {
    "last year beside past seasons": log(
        ["Date", "Programme", "Applications", "Last year"],
        ([day(y, at), n, count(n, y, at), count(n, y - 1, at)] for n, y, at in ROWS),
    ),
    "last year as the past season": log(
        ["Date", "Programme", "Applications", "Last year"],
        (
            [day(2027, at), n, count(n, 2027, at), count(n, 2026, at)]
            for at, n in product(range(READINGS), NAMES)
        ),
    ),
    "days with no year across": by_season(
        lambda y: [
            TITLE,
            ["Programme", *map(day_and_month, readings(y))],
            *([n, *(count(n, y, at) for at in readings(y))] for n in NAMES),
        ]
    ),
    "programmes across with a total": log(
        ["Entry year", "Date", *NAMES, "Total"],
        (
            [y, day(y, at), *own, sum(own)]
            for y, at in DAYS
            for own in [[count(n, y, at) for n in NAMES]]
        ),
        TITLE,
    ),
    "months across": log(
        ["Programme", "Entry year", *MONTHS],
        ([n, y, *(count(n, y, at) for at in readings(y))] for y, n in product(SEASONS, NAMES)),
        TITLE,
    ),
    "months in Chinese": log(
        ["专业", "年度", *(f"{(at + 9) % 12 + 1}月" for at in range(READINGS))],
        ([n, y, *(count(n, y, at) for at in readings(y))] for y, n in product(SEASONS, NAMES)),
        ["累计报名人数"],
    ),
    "origins and their total": log(
        [None, None, "Home", "Overseas", "Total"],
        ([day(y, at), n, *halves(count(n, y, at)), count(n, y, at)] for n, y, at in ROWS),
        ["Date", "Programme", "Applications"],
    ),
    "the week's beside the count to date": log(
        ["Date", "Programme", "New applications this week", "Applications"],
        (
            [day(y, at), n, count(n, y, at) - (count(n, y, at - 1) or 0), count(n, y, at)]
            for n, y, at in ROWS
        ),
    ),
    "a pause in summer": log(
        ["Date", "Programme", "Applications"],
        ([snapshot_date(y, at), n, count(n, y, at)] for n, y, at in ROWS),
    ),
    "cycles named in words": log(
        ["Cycle", "Week", "Programme", "Applications"],
        ([f"{y} entry", at + 1, n, count(n, y, at)] for n, y, at in ROWS),
    ),
}


def study_of(folder, sheets):
    intake = [["Programme", "Year", "Enrolled"]]
    intake += [[name, year, NAMES[name] + year % 3] for name in NAMES for year in range(2016, 2027)]
    return opened(write_xlsx(folder / "office.xlsx", {"Intake": intake} | sheets)).study


@pytest.mark.parametrize("shape", [*WITH_STAGES, *APPLICATIONS])
def test_the_counts_so_far_and_a_year_ago_are_the_logs(tmp_path, shape):
    study = study_of(tmp_path, (WITH_STAGES | APPLICATIONS)[shape])
    outlook, stages = outlook_on(season_of(study)), [*STAGES][: 3 if shape in WITH_STAGES else 1]
    read = range(len(study.imported.applications.stages))
    for figure, year in ((outlook.so_far, 2027), (outlook.same_day, 2026)):
        true = [sum(count(name, year, SO_FAR - 1, stage) for name in NAMES) for stage in stages]
        assert [figure(stage)[0] for stage in read] == pytest.approx(true, rel=0.005)
    assert (outlook.snapshot.year, outlook.snapshot.over) == (2027, False)
    assert (study.panel.periods[-1], open_questions(study)) == (2026, [])


def test_the_origins_that_every_stage_has_are_a_breakdown(tmp_path):
    study = study_of(tmp_path, APPLICATIONS["origins and their total"])
    assert study.imported.applications.streams[:2] == ("Law / Home", "Law / Overseas")


def test_last_years_counts_that_stop_today_are_no_finished_season(tmp_path):
    rows = APPLICATIONS["last year as the past season"]["Tracker"][: 1 + SO_FAR * len(NAMES)]
    rows[0] = ["Date", "Programme", "Applications to date", "Last year"]
    log = study_of(tmp_path, {"Tracker": rows}).imported.applications
    assert (log.stages, len(log.seasons)) == (("Applications to date",), 1)


def test_a_late_applicant_of_last_year_does_not_move_the_same_day(tmp_path):
    rows = [[day(y, at), n, count(n, y, at)] for n, y, at in ROWS]
    rows += ([day(2026, 13), name, count(name, 2026, 11) + 1] for name in NAMES)
    rows += ([day(2024, at), n, count(n, 2024, at)] for at in range(READINGS) for n in NAMES)
    outlook = outlook_on(
        season_of(study_of(tmp_path, log(["Date", "Programme", "Applications"], rows)))
    )
    assert outlook.same_day(0)[0] == sum(count(name, 2026, SO_FAR - 1) for name in NAMES)


@pytest.mark.parametrize("heading", ["Received", "Дата подачи", "提交时间"])
def test_a_list_of_applicants_is_a_season_by_the_day_that_each_applied(tmp_path, heading):
    rows = ([f"A{n:05}", y, day(y, at), name] for n, (name, y, at) in enumerate(ROWS * 3))
    study = study_of(tmp_path, log(["Applicant ID", "Entry year", heading, "Programme"], rows))
    assert outlook_on(season_of(study)).so_far(0)[0] == 3 * len(NAMES) * SO_FAR


def test_an_applicant_with_a_row_for_each_event_counts_once(tmp_path):
    rows = (
        [f"A{n:05}", y, name, event, day(y, at) + timedelta(days=later)]
        for n, (name, y, at) in enumerate(ROWS * 3)
        for later, event in enumerate(["Applied", "Offer"])
    )
    study = study_of(tmp_path, log(["ID", "Entry year", "Programme", "Event", "Date"], rows))
    assert outlook_on(season_of(study)).so_far(0)[0] == 3 * len(NAMES) * SO_FAR


def test_dates_that_fit_between_the_named_stages_are_stages_too(tmp_path):
    rows = (
        [f"A{n:05}", y, name, *(day(y, at) if n % step == 0 else None for step in (1, 2, 4))]
        for n, (name, y, at) in enumerate(ROWS * 4)
    )
    head = ["Applicant ID", "Entry year", "Programme", "Created", "Admitted", "Deposited"]
    assert len(study_of(tmp_path, log(head, rows)).imported.applications.stages) == 3
