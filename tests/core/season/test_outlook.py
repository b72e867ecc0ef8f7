"""Counts within seasons: their shapes, and the outlook."""

import warnings
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core import api
from core.commands.parser import run_command
from core.errors import InputError
from core.importing.review import read_sources
from core.project.season import SeasonDates
from core.season.flow import latest_outlook, with_kept
from core.season.study import season_of
from core.storage.project_file import load_project, save_project
from tests.offices import opened, write_csv, write_xlsx
from tests.seasons import (
    HEADER,
    SIZES,
    WEEKS,
    applicant_list,
    choosing,
    counts,
    day_of,
    finals,
    season_rows,
    week_of,
)

ROWS = season_rows()
RANGES = ["so_far", "forecast", "lo80", "hi80", "lo95", "hi95"]


@pytest.fixture
def outlook_of(tmp_path):
    def outlook(rows, **options):
        return api.season(write_xlsx(tmp_path / "book.xlsx", rows), **options).set_index("unit")

    return outlook


def test_the_command_writes_the_latest_seasons_outlook(tmp_path, capsys):
    table, out = write_csv(tmp_path / "weeks.csv", ROWS), tmp_path / "out.csv"
    assert run_command(["season", str(table), "--target", "offers", "--out", str(out)]) == 0
    found = pd.read_csv(out)
    assert list(found) == ["unit", "season", *RANGES, "target"]
    assert found.iloc[0, [0, 1, 2, -1]].tolist() == [
        "Law",
        2024,
        counts("Law", 2024, 6)[1],
        "Offers",
    ]
    assert "is heading for about" in capsys.readouterr().out


def test_the_counts_take_over_from_last_season_as_they_earn_it(outlook_of):
    boom = sum(finals(boom=1.3))
    misses = [
        boom - outlook_of(season_rows(weeks=w, boom=1.3)).forecast.sum() for w in (1, 5, 9, 12)
    ]
    assert misses[0] > misses[1] > misses[2] > misses[3] == 0
    assert misses[2] < misses[0] / 3


def test_a_range_reaches_under_the_count_so_far_only_if_counts_have_fallen_before(outlook_of):
    rows = season_rows(weeks=WEEKS - 1)
    rising = outlook_of(rows)
    assert (rising.lo95 >= rising.so_far).all()
    for row in (one for one in rows[1:] if week_of(one) == WEEKS):
        row[-1] = round(row[-1] * (0.7, 0.8)[row[1] % 2])
    melting = outlook_of(rows)
    assert (melting.lo95 < np.minimum(melting.forecast, melting.so_far)).all()


def by_week_across(rows):
    table = {}
    for row in rows[1:]:
        table.setdefault((row[0], row[1]), []).append(row[-1])
    top = ["Programme", "Year", *(f"Week {week + 1}" for week in range(WEEKS))]
    return {"Enrolled": [top, *([*key, *figures] for key, figures in table.items())]}


def dates_across(rows):
    days = list(dict.fromkeys(row[2] for row in rows[1:]))
    lines = ([p, *(row[-1] for row in rows[1:] if row[0] == p)] for p in SIZES)
    return {"Enrolled to date": [["Programme", *days], *lines]}


def with_totals(rows):
    sums = pd.DataFrame(rows[1:]).groupby([1, 2]).sum(numeric_only=True)
    return [*rows, *(["Total", *key, *figures] for key, *figures in sums.itertuples())]


def respelt(rows, spell):
    return [HEADER, *([*row[:2], spell(date.fromisoformat(row[2])), *row[3:]] for row in rows[1:])]


SHAPES = {
    "no column of seasons": lambda rows: [[row[0], *row[2:]] for row in rows],
    "weeks by number": lambda rows: [
        [*HEADER[:2], "Week", *HEADER[3:]],
        *([*row[:2], week_of(row), *row[3:]] for row in rows[1:]),
    ],
    "in Russian, newest first": lambda rows: [
        ["Направление", "Год", "Дата", "Заявления", "Рекомендовано", "Зачислено"],
        *([*r[:2], f"{date.fromisoformat(r[2]):%d.%m.%Y}", *r[3:]] for r in rows[:0:-1]),
    ],
    "dates in words": lambda rows: respelt(rows, lambda day: f"{day:%d %b %Y}"),
    "dates as Excel's numbers": lambda rows: respelt(rows, lambda day: day.toordinal() - 693594),
    "with totals": with_totals,
    "a row for each applicant": applicant_list,
    "weeks across": by_week_across,
    "dates across": dates_across,
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_is_recognised_and_gives_the_same_outlook(shape, tmp_path):
    study = opened(write_xlsx(tmp_path / "book.xlsx", SHAPES[shape](ROWS))).study
    outlook = latest_outlook(study, None)
    rows = [outlook.season.streams.index(name) for name in SIZES]
    assert outlook.snapshot.now[-1, rows].tolist() == [counts(p, 2024, 6)[-1] for p in SIZES]
    assert outlook.streams.final[rows] == pytest.approx(finals(), rel=0.04)
    # The season that is still on is no year of the history.
    target = study.project.recipe.targets[-1]
    assert study.panel.periods_with(target) == [2020, 2021, 2022, 2023]
    assert study.panel.per_stream(target)[:, -1].sum() == sum(finals(2023))


def test_an_ordinary_weekly_series_is_no_season(tmp_path):
    rows = [[day_of(2020, week).isoformat(), 50 + week * 7 % 11] for week in range(120)]
    panel = opened(write_csv(tmp_path / "a.csv", [["Date", "Applications"], *rows])).study.panel
    assert (panel.calendar.step, panel.applications) == ("week", None)


def test_a_season_across_new_year_with_irregular_readings(outlook_of):
    top, *rows = season_rows(first=(11, 20))
    rows = [
        [row[0], *row[2:]] for n, row in enumerate(rows) if n // 3 not in (2, 15, 16, 28, 41, 50)
    ]
    found = outlook_of([[top[0], *top[2:]], *rows])
    assert found.season.tolist() == [2025] * 3
    assert found.forecast.tolist() == pytest.approx(finals(), rel=0.04)


def test_a_leap_day_still_to_come_does_not_shift_the_same_day_last_year(tmp_path):
    rows = [
        ["Law", year, day, 10 * at]
        for year in (2022, 2023, 2024)
        for at in range(1, 250)
        if (day := date(year - 1, 10, 1) + timedelta(at)) <= date(2023, 12, 31)
    ]
    head = ["Programme", "Entry year", "Date", "Applications"]
    study = opened(write_xlsx(tmp_path / "a.xlsx", [head, *rows])).study
    snapshot = latest_outlook(study, None).snapshot
    assert snapshot.then.ravel().tolist() == [910, 910] == [snapshot.now.item()] * 2


def test_one_past_season_and_a_new_programme_are_enough(outlook_of):
    rows = season_rows(years=range(2023, 2025), weeks=9)
    rows += [["Robotics", *row[1:]] for row in rows if row[:2] == ["Nursing", 2024]]
    found = outlook_of(rows)
    assert found.forecast["Robotics"] == pytest.approx(finals()[1], rel=0.1)
    widths = found.hi80 - found.lo80
    assert widths["Robotics"] > widths["Nursing"]
    with pytest.raises(InputError, match="at least one past year"):
        outlook_of(season_rows(years=range(2024, 2025)))


def test_final_figures_come_from_the_yearly_table(outlook_of):
    years = range(2020, 2024)
    yearly = [[p, *(round(0.9 * counts(p, y, WEEKS)[-1]) for y in years)] for p in SIZES]
    found = outlook_of({"Weeks": ROWS, "Intake": [["Programme", *years], *yearly]})
    assert set(found.target) == {"Intake"}
    assert found.forecast.tolist() == pytest.approx(0.9 * np.array(finals()), rel=0.04)


def test_those_who_withdraw_leave_the_count(outlook_of):
    top, *people = applicant_list(ROWS)
    left = [n for n, row in enumerate(people) if row[1:3] == ["Law", 2024] and row[-1]][:20]
    rows = [[*row, "2024-07-10" if n in left or n == 0 else None] for n, row in enumerate(people)]
    assert outlook_of([[*top, "Withdrawn"], *rows]).so_far["Law"] == counts("Law", 2024, 6)[-1] - 20


def test_a_deadline_that_moved_is_no_slump(tmp_path):
    late = [
        [p, y, (date.fromisoformat(d) + timedelta(14 * (y == 2024))).isoformat(), *n]
        for p, y, d, *n in ROWS[1:]
    ]
    study = opened(write_csv(tmp_path / "a.csv", [HEADER, *late])).study
    dates = [
        SeasonDates(year=y, deadline=day_of(y, 7 + 2 * (y == 2024)).toordinal())
        for y in range(2020, 2025)
    ]
    plain, aligned = (
        latest_outlook(s, None).band.point[0] for s in (study, choosing(study, dates=dates))
    )
    assert plain < 0.85 * sum(finals())
    assert aligned == pytest.approx(sum(finals()), rel=0.04)


@settings(max_examples=12)
@given(year=st.integers(2021, 2024), week=st.integers(0, 6), seed=st.integers(0, 99))
def test_nothing_after_the_date_changes_the_outlook(year, week, seed, tmp_path):
    day, random = day_of(year, week).isoformat(), np.random.default_rng(seed)

    def outlook(noise, more):
        rows = [
            [*r[:3], *(n + 9 * week_of(r) * (r[2] > day) * more for n in r[3:])] for r in ROWS[1:]
        ]
        years = range(2020, 2024)
        yearly = [[p, *(SIZES[p] + y % 7 + noise() * (y >= year) for y in years)] for p in SIZES]
        sheets = {"Counts to date": [HEADER, *rows], "Intake": [["Programme", *years], *yearly]}
        book = write_xlsx(tmp_path / "a.xlsx", sheets)
        # Noise may look like a fault in the log, and that is no part of the outlook.
        with warnings.catch_warnings(action="ignore"):
            return api.season(book, as_of=day, no_questions=True)

    pd.testing.assert_frame_equal(
        outlook(lambda: 0, 0), outlook(lambda: int(random.integers(900)), 1 + seed)
    )


def test_refresh_keeps_each_weeks_outlook_and_the_project_holds_it(tmp_path):
    study = opened(write_csv(tmp_path / "a.csv", season_rows(weeks=5))).study
    totals = []
    for weeks in (6, 7):
        outlook = latest_outlook(study, None)
        totals.append(outlook.band.point[0])
        write_csv(tmp_path / "a.csv", season_rows(weeks=weeks))
        study = with_kept(read_sources(study.project.sources, study).study, outlook)
    save_project(tmp_path / "a.intake", study, None)
    saved = load_project(tmp_path / "a.intake").study
    assert [kept.final for kept in saved.project.season.kept] == totals
    assert latest_outlook(saved, None).band.point[0] == latest_outlook(study, None).band.point[0]


def test_places_for_funded_students_alone_are_not_the_wanted_intake(tmp_path):
    intake = [["№ п/п", "Programme", "Funding", "Year", "Enrolled", "Places"]]
    for year in range(2016, 2024):
        for name, size in SIZES.items():
            paying = size // 2 if name == "Law" else None
            intake.append([len(intake), name, "Funded", year, size // 2 - year % 3, size // 2])
            intake.append([len(intake), name, "Fee-paying", year, size // 2 - year % 4, paying])
    study = opened(write_xlsx(tmp_path / "a.xlsx", {"Intake": intake, "Weeks": ROWS})).study
    assert study.panel.names == ("Enrolled", "Places")
    season = season_of(study)
    np.testing.assert_array_equal(season.wanted(season.snapshot()), [300, np.nan, np.nan])
