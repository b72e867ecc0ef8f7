"""Seasons with little to go on: one alone, one reading, nobody in the past, or no log at all."""

from datetime import date

import numpy as np
import pytest

from core.errors import InputError
from core.project.season import SeasonDates, WantedIntake
from core.season.curves import curves_of
from core.season.flow import latest_outlook, season_under_way, with_kept
from core.season.offers import offers_for
from core.season.outlook import outlook_on
from core.season.study import season_of
from core.season.table import monday_columns
from core.season.wording import headline, offers_hint, stage_title
from tests.offices import opened, write_xlsx
from tests.seasons import (
    HEADER,
    WEEKS,
    Simulation,
    choosing,
    day_of,
    season_rows,
    yearly_rows,
)


@pytest.fixture
def study_of(tmp_path):
    def study(log, yearly=None):
        sheets = {"Season": log} | ({"Intake": yearly} if yearly else {})
        found = opened(write_xlsx(tmp_path / "a.xlsx", sheets)).study
        recipe = found.project.recipe.but(model="last-value")
        return found.deciding(found.project.but(recipe=recipe))

    return study


def short_log(**more):
    return season_rows(range(2022, 2025), **more)


def test_one_season_alone_has_no_outlook_and_leaves_the_plan_as_it_is(study_of):
    study = study_of(season_rows(range(2024, 2025)), yearly_rows())
    assert latest_outlook(study, None) is None
    assert season_under_way(study) is None
    with pytest.raises(InputError, match="at least one past year"):
        outlook_on(season_of(study))


def test_without_a_log_the_season_says_what_to_bring(tmp_path):
    study = opened(write_xlsx(tmp_path / "a.xlsx", yearly_rows())).study
    with pytest.raises(InputError, match="at least one past year"):
        season_of(study)


def test_a_season_that_the_yearly_table_does_not_lead_up_to_is_not_the_plans(study_of):
    assert season_under_way(study_of(short_log(), yearly_rows()))
    assert season_under_way(study_of(short_log(), yearly_rows()[:-3])) is None


def test_an_ended_season_has_no_fan_and_asks_for_no_wanted_intake(study_of):
    outlook = latest_outlook(study_of(short_log(weeks=WEEKS)), None)
    assert curves_of(outlook, 0).fan is None
    assert offers_hint(outlook) is None


def test_without_a_stage_of_offers_none_are_advised(study_of):
    log = [[*row[:4], row[5]] for row in short_log()]
    assert offers_for(latest_outlook(study_of(log), None)) is None


def test_offers_as_the_first_stage_are_not_held_to_the_last(study_of):
    log = [[*row[:3], *row[4:]] for row in short_log(weeks=5)]
    study = study_of(log)
    wanted = [WantedIntake(year=2024, stream="Law", students=300)]
    offers = offers_for(latest_outlook(choosing(study, wanted=wanted), None))
    assert np.nanmax((offers.made + offers.to_make)[1:]) == pytest.approx(600, rel=0.1)


def test_a_stage_that_had_begun_by_now_last_year_is_shown_though_it_has_not(study_of):
    log = [[*row[:5], 0] if row[1] == 2024 else row for row in short_log()]
    columns = monday_columns(latest_outlook(study_of(log), None))
    assert sum(one.key == "against" for one in columns) == 3


@pytest.mark.parametrize(
    "headings", [("Started applications", "Complete applications"), ("Applications", "Interviews")]
)
def test_stages_of_one_kind_or_of_none_go_by_their_headings(study_of, headings):
    header = [*HEADER[:3], *headings, "Enrolled to date"]
    outlook = latest_outlook(study_of([header, *short_log()[1:]]), None)
    assert [str(stage_title(outlook, at)) for at in range(3)] == [*header[3:5], "Enrolled"]


@pytest.mark.filterwarnings("error")
def test_a_stage_with_nobody_in_the_past_still_has_a_figure(study_of):
    log = [row if row[1] in ("Year", 2024) else [*row[:5], 0] for row in short_log()]
    outlook = latest_outlook(study_of(log), None)
    assert outlook.band.point[0] >= outlook.so_far(2)[0] > 0


@pytest.mark.filterwarnings("error")
def test_a_past_season_of_one_reading_gives_its_end(study_of):
    last = day_of(2023, WEEKS - 1)
    log = [row for row in short_log() if row[1] != 2023 or row[2] == last.isoformat()]
    snapshot = season_of(study_of(log)).snapshot()
    assert date.fromordinal(snapshot.end) == last.replace(year=2024)


@pytest.mark.parametrize(("given", "over"), [(False, True), (True, False)])
def test_a_weekly_log_ends_two_days_early_unless_the_user_gave_its_end(study_of, given, over):
    log = [*season_rows(range(2022, 2024), WEEKS), *season_rows([2024], WEEKS, first=(5, 30))[1:]]
    dates = [SeasonDates(year=2024, ends=day_of(2024, WEEKS - 1).toordinal())] * given
    assert season_of(choosing(study_of(log), dates=dates)).snapshot().over == over


def test_seasons_are_lined_up_by_the_end_that_the_user_gave_a_past_one(study_of):
    study = study_of(short_log())
    usual = season_of(study).snapshot()
    dates = [
        SeasonDates(year=2023, ends=day_of(2023, WEEKS).toordinal()),
        SeasonDates(year=2024, ends=usual.end),
    ]
    assert season_of(choosing(study, dates=dates)).snapshot().alike[-1] == usual.alike[-1] + 7


def test_the_chance_of_a_wanted_intake_is_in_the_headline():
    simulation = Simulation(0)
    outlook = latest_outlook(simulation.study(5, simulation.sizes), None)
    assert "The chance of reaching 1,560 is" in str(headline(outlook, 0))


def test_an_outlook_is_kept_once_for_each_week_that_newer_counts_replace():
    simulation = Simulation(0)
    fifth, sixth = (latest_outlook(simulation.study(week), None) for week in (5, 6))
    assert with_kept(simulation.study(5), fifth).project.season.kept == ()
    study = simulation.study(7)
    for outlook in (fifth, sixth, sixth):
        study = with_kept(study, outlook)
    assert [one.day for one in study.project.season.kept] == [
        fifth.snapshot.day,
        sixth.snapshot.day,
    ]


def test_a_workbook_that_has_lost_its_log_keeps_no_outlook(tmp_path):
    study = opened(write_xlsx(tmp_path / "a.xlsx", yearly_rows())).study
    assert with_kept(study, latest_outlook(Simulation(0).study(5), None)) is study


def test_a_day_in_the_first_season_has_no_outlook(study_of):
    with pytest.raises(InputError, match="so the first is of"):
        outlook_on(season_of(study_of(short_log())), day_of(2022, 3).toordinal())
