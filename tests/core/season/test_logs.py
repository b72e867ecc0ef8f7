"""Logs and exports as offices keep them. Each is the tidy one with one habit or slip."""

from datetime import date, timedelta

import numpy as np
import pytest

from core.importing.review import read_sources
from core.operations.questions import open_questions, with_answer
from core.project.season import Today
from core.project.sources import Source
from core.season.flow import latest_outlook
from tests.offices import opened, write_csv, write_xlsx
from tests.seasons import (
    HEADER,
    SIZES,
    WEEKS,
    choosing,
    counts,
    day_of,
    export,
    finals,
    season_rows,
    week_of,
    yearly_rows,
)

TOP, ROWS, WHOLE = HEADER[:4], season_rows(weeks=5)[1:], season_rows(weeks=WEEKS)[1:]
ROWS, WHOLE = ([row[:4] for row in rows] for rows in (ROWS, WHOLE))
SO_FAR = sum(counts(name, 2024, 4)[0] for name in SIZES)
FINAL = sum(counts(name, 2024, WEEKS)[0] for name in SIZES)


@pytest.fixture
def read(tmp_path):
    def study_of(rows):
        cells = [[c.isoformat() if isinstance(c, date) else c for c in row] for row in rows]
        return opened(write_csv(tmp_path / "log.csv", cells)).study

    return study_of


def ahead(row):
    return row[1] == 2024 and week_of(row) > 5


def new_each_week(rows):
    before = {(r[0], r[1], week_of(r) + 1): r[3] for r in rows}
    return [[*r[:3], r[3] - before.get((r[0], r[1], week_of(r)), 0)] for r in rows]


def with_last(rows, day):
    return [*rows, [rows[-1][0], 2024, day, rows[-1][3]]]


def autumn(first_week, year_of):
    """The weeks as the calendar numbers them, in seasons that begin before New Year."""
    weeks = (((first_week + week_of(row) - 2) % 52 + 1, row) for row in ROWS)
    rows = [[r[0], year_of(r[1], week), week, r[3]] for week, r in weeks]
    return [["Programme", "Year", "Week", "Applications to date"], *rows]


def dated_in_autumn():
    days = ((day_of(row[1] - 1, week_of(row), (11, 28)), row) for row in ROWS)
    return [TOP, *([row[0], day.year, day, row[3]] for day, row in days)]


TABLES = {
    "zeros for the coming weeks": [TOP, *([*r[:3], r[3] * (not ahead(r))] for r in WHOLE)],
    "a running sum filled down": [
        TOP,
        *([*r[:3], counts(r[0], 2024, 4)[0]] if ahead(r) else r for r in WHOLE),
    ],
    "a row in the wrong year": [TOP, *with_last(ROWS, "2025-06-29")],
    "a row a month late": [TOP, *with_last(ROWS, "2024-07-29")],
    "a placeholder date": [TOP, *with_last(ROWS, "9999-12-31")],
    "a short last delivery": [TOP, *ROWS, *([p, 2024, "2024-07-06", 40] for p in SIZES)],
    "next year's rows laid out": [
        TOP,
        *ROWS,
        *([r[0], 2025, f"2025{r[2][4:]}", 0] for r in ROWS[-15:]),
    ],
    "new in each week": [[*TOP[:3], "Applications this week"], *new_each_week(ROWS)],
    "cancelled rows": [
        ["Status", *TOP],
        *(one for r in ROWS for one in (["Live", *r], ["Cancelled", *r[:3], r[3] // 4])),
    ],
    "columns of targets and withdrawals": [
        [*TOP, "Target", "Withdrawn"],
        *([*r, 500, r[3] // 9] for r in ROWS),
    ],
    "calendar weeks beside the season's year": autumn(49, lambda year, _: year),
    "calendar weeks beside their own year": autumn(49, lambda year, week: year - (week > 26)),
    "dates beside their own year": dated_in_autumn(),
}


@pytest.mark.parametrize("habit", TABLES)
def test_a_table_stands_at_the_bulk_of_its_readings(habit, read):
    study = read(TABLES[habit])
    outlook = latest_outlook(study, None)
    assert not open_questions(study)
    assert (outlook.snapshot.year, outlook.so_far(0)[0]) == (2024, SO_FAR)
    assert outlook.band.point[0] == pytest.approx(FINAL, rel=0.03)
    assert study.panel.periods_with(outlook.target) == [2020, 2021, 2022, 2023]


def test_counts_that_rise_and_ebb_are_added_up_without_a_question(read):
    new = [5, 20, 60, 110, 140, 120, 90, 50, 30, 10, 4, 1]
    rows = [[*r[:3], new[week_of(r) - 1]] for r in ROWS]
    study = read([TOP, *rows])
    assert not open_questions(study)
    assert latest_outlook(study, None).band.point[0] == 3 * sum(new)


def test_week_53_lies_between_52_and_1(read):
    rows = autumn(49, lambda year, _: year)
    rows += [[name, 2021, 53, counts(name, 2021, 3)[0] + 1] for name in SIZES]
    log = read(rows).imported.applications
    weeks = [str(log.name_of(2021, day)) for day in log.seasons[1].days[3:6].tolist()]
    assert weeks == ["week 52", "week 53", "week 1"]


def test_a_programme_whose_rows_stop_is_taken_on_its_own_last_day(read):
    study = read([TOP, *(r for r in ROWS if r[:2] != ["Law", 2024] or week_of(r) < 3)])
    outlook = latest_outlook(study, None)
    law = outlook.season.subtotals.streams[0]
    assert outlook.band.point[0] == pytest.approx(FINAL, rel=0.03)
    assert (outlook.so_far(0)[law], outlook.same_day(0)[law]) == tuple(
        pytest.approx(counts("Law", year, 1)[0], rel=0.08) for year in (2024, 2023)
    )
    (asked,) = study.project.questions
    closed = latest_outlook(with_answer(study, asked, "ended"), None)
    assert closed.band.point[law] < 0.7 * outlook.band.point[law]


def test_one_programme_that_stands_still_is_asked_about(read):
    still = counts("Law", 2024, 1)[0]
    study = read(
        [TOP, *([*r[:3], min(r[3], still)] if r[:2] == ["Law", 2024] else r for r in ROWS)]
    )
    (asked,) = open_questions(study)
    outlook = latest_outlook(with_answer(study, asked, "missing"), None)
    assert outlook.band.point[0] == pytest.approx(FINAL, rel=0.03)


def test_a_past_log_that_was_cut_short_gives_no_final_figure(read):
    study = read([TOP, *(r for r in ROWS if r[1] != 2023 or week_of(r) < 4)])
    assert latest_outlook(study, None).band.point[0] == pytest.approx(FINAL, rel=0.03)
    assert study.panel.periods_with("Applications") == [2020, 2021, 2022]


def test_the_users_today_holds_until_newer_counts_come(read):
    study = read([TOP, *ROWS])
    today = Today(day=day_of(2024, 2).toordinal(), proposed=study.imported.applications.today)
    study = choosing(study, today=today)
    assert latest_outlook(study, None).snapshot.day == today.day
    read([TOP, *(row[:4] for row in season_rows(weeks=6)[1:])])
    newer = read_sources(study.project.sources, study).study
    assert latest_outlook(newer, None).snapshot.day == day_of(2024, 5).toordinal()


COLUMNS, *PEOPLE = export()
LISTS = {
    "a deferred applicant": [COLUMNS, *PEOPLE, [1, "Law", 2025, date(2024, 5, 1), None, None]],
    "a date a month late": [COLUMNS, *PEOPLE, [1, "Law", 2024, date(2024, 7, 9), None, None]],
    "never as 9999": [[*COLUMNS, "Withdrawn"], *([*r, date(9999, 12, 31)] for r in PEOPLE)],
    "never as 1900": [COLUMNS, *([cell or date(1900, 1, 1) for cell in r] for r in PEOPLE)],
    "enrolment dated by the term": [
        COLUMNS,
        *([*r[:5], date(2024, 9, 1)] if r[2] == 2024 and r[4] and r[0] % 3 else r for r in PEOPLE),
    ],
    "dates as Excel's numbers": [
        COLUMNS,
        *([*r[:3], *(d and d.toordinal() - 693594 for d in r[3:])] for r in PEOPLE),
    ],
    "headings that say nothing": [[*COLUMNS[:3], "Beérkezett", "Ajánlat", "Beiratkozott"], *PEOPLE],
}


@pytest.mark.parametrize("habit", LISTS)
def test_an_export_stands_at_the_day_that_it_was_made(habit, read):
    study = read(LISTS[habit])
    outlook = latest_outlook(study, None)
    assert not open_questions(study)
    assert (outlook.snapshot.year, outlook.snapshot.day) == (2024, date(2024, 6, 10).toordinal())
    offers = sum(row[2] == 2024 and row[4] is not None for row in PEOPLE)
    assert [outlook.so_far(stage)[0] for stage in (1, 2)] == [offers, 0]
    assert outlook.band.point[0] == pytest.approx(sum(finals()), rel=0.05)


def test_a_column_of_dates_that_is_not_used_is_listed(read):
    study = read([[*COLUMNS, "Last changed"], *([*r, r[3] + timedelta(40)] for r in PEOPLE)])
    assert any("were not used: “Last changed”" in str(one.note) for one in study.questions)


@pytest.mark.parametrize("pasted", [False, True])
def test_an_export_joins_the_yearly_table_and_changes_none_of_it(pasted, read, tmp_path):
    earlier = read(yearly_rows())
    text = "\n".join("\t".join(str(cell or "") for cell in row) for row in export())
    (path := tmp_path / "export.tsv").write_text(text, encoding="utf-8")
    source = Source(path="", pasted=text) if pasted else Source(path=str(path))
    study = read_sources([*earlier.project.sources, source], earlier).study
    study = read_sources(study.project.sources, study).study
    assert (study.panel.names, study.panel.streams) == (earlier.panel.names, earlier.panel.streams)
    np.testing.assert_array_equal(*(one.panel.per_stream("Enrolled") for one in (study, earlier)))
    assert not open_questions(study)
    assert latest_outlook(study, None).band.point[0] == pytest.approx(sum(finals()), rel=0.05)
    assert str(PEOPLE[9][0]) not in study.project.model_dump_json()


@pytest.mark.parametrize("first", [date(2026, 6, 20), date(2025, 11, 15)])
@pytest.mark.parametrize(
    "spelling", ["{0:%d.%m}", "{0:%d %b}", "{0.month}月{0.day}日", "{0:%Y-%m-%d}", "Week {1}"]
)
def test_seasons_may_stand_side_by_side(tmp_path, first, spelling):
    days = [first + timedelta(weeks=week) for week in range(12)]
    log = [
        [spelling.format(day, n), 10 * n, 11 * n, 12 * n if n <= 8 else None]
        for n, day in enumerate(days, 1)
    ]
    head = ["Week" if "Week" in spelling else "Date", 2024, 2025, 2026]
    intake = [["Programme", *range(2019, 2026)], ["Law", *range(50, 57)], ["Art", *range(30, 37)]]
    sheets = {"Intake": intake, "Log": [["Growth in applications to date"], head, *log]}
    seasons = opened(
        write_xlsx(tmp_path / "office.xlsx", sheets)
    ).study.imported.applications.seasons
    assert {s.year: np.nanmax(s.counts) for s in seasons} == {2024: 120, 2025: 132, 2026: 96}
    assert "Week" in spelling or seasons[-1].days.tolist() == [d.toordinal() for d in days[:8]]


def test_a_programmes_first_day_beside_its_years_makes_no_season(tmp_path):
    rows = [[f"Law {n}", f"{n + 12}.09.2026", *range(50 + n, 57 + n)] for n in range(1, 9)]
    sheets = {"Entrants": [["Programme", "Start date", *range(2019, 2026)], *rows]}
    study = opened(write_xlsx(tmp_path / "office.xlsx", sheets)).study
    assert (len(study.panel.streams), study.imported.applications) == (8, None)


def test_each_day_s_new_applications_need_no_column_of_years(read):
    days = [date(year, 6, 20) + timedelta(n) for year in (2022, 2023, 2024) for n in range(30)]
    new = [[day, 10 + (7 * day.toordinal()) % 23] for day in days]
    bare = read([["Date", "Applications received"], *new])
    named = read([["Year", "Date", "Applications received"], *([d.year, d, n] for d, n in new)])
    assert bare.project.sources[0].tables[0].role == "season"
    assert np.array_equal(
        bare.panel.per_stream("Applications received"),
        named.panel.per_stream("Applications received"),
    )
