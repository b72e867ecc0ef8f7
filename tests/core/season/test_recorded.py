"""Untidy seasons, with all that the page and the plan get from them."""

from datetime import date, timedelta
from pathlib import Path

import numpy as np
import pytest

from core import pipeline
from core.planning.approval import approve
from core.planning.notes import plan_notes
from core.planning.plan import make_plan
from core.project.recipe import NewProgramme
from core.project.season import SeasonDates, WantedIntake
from core.project.study import Study
from core.season import table, wording
from core.season.curves import curves_of
from core.season.flow import feeding_day
from core.season.offers import offers_for
from core.season.outlook import outlook_on
from core.season.study import season_of
from tests.offices import opened, write_xlsx
from tests.recorded import check_recorded
from tests.seasons import choosing

# Faculty, usual intake, first year and last year.
PROGRAMMES = {
    "Law": ("Social", 300, 2012, 2024),
    "History": ("Social", 45, 2012, 2024),
    "Latin": ("Social", 60, 2012, 2023),
    "Nursing": ("Health", 180, 2012, 2024),
    "Dentistry": ("Health", 70, 2022, 2024),
    "Robotics": ("Health", 50, 2024, 2024),
}
STAGES, WEEKS, YEAR = ["Applications", "Offers", "Acceptances", "Enrolled"], 16, 2024


def counts(name, year):
    """Stages by weeks, to date. Each year has its size, yields and timing, and some withdraw."""
    own = np.random.default_rng([year, *name.encode()])
    common = np.random.default_rng(year).normal(0, (0.08, 0.6)) + (year == YEAR) * np.array(
        [0.1, 0]
    )
    passing = np.array([6, 0.45, 0.42, 0.9]) * own.lognormal(0, (0.1, 0.06, 0.05, 0.02))
    finals = PROGRAMMES[name][1] * np.exp(common[0]) * passing.cumprod()
    middles = np.array([3, 6, 8, 12.5])[:, None] + common[1]
    arriving = np.diff(1 / (1 + np.exp((middles - np.arange(WEEKS)) / 1.2)), prepend=0)
    new = own.poisson(finals[:, None] * arriving * (arriving > 0.004))
    new[2, -3:] -= round(0.02 * finals[2])
    return new.cumsum(axis=1)


def running(years):
    return [
        (n, y) for n, (*_, first, last) in PROGRAMMES.items() for y in years if first <= y <= last
    ]


def log(first, stages=4, weeks=12, forms=()):
    rows = [["Faculty", "Programme", *["Form"] * bool(forms), "Year", "Date", *STAGES[:stages]]]
    for name, year in running(range(first, YEAR + 1)):
        # The counts of History stop two weeks before the others'.
        read = WEEKS if year < YEAR else weeks - 2 * (name == "History" and weeks < WEEKS)
        for week, figures in enumerate(counts(name, year).T[:read, :stages]):
            day = date(year, 5, 6) + timedelta(weeks=week)
            for form, share in forms or [(None, 1)]:
                labels = [PROGRAMMES[name][0], name, *[form] * bool(forms)]
                rows.append([*labels, year, day.isoformat(), *(figures * share).round().tolist()])
    return rows


def yearly(by_funding=False):
    """The register counts some more than the log. Law and Nursing have places."""
    rows = [["Programme", *["Funding"] * by_funding, "Year", "Enrolled", "Places"]]
    for name, year in running(range(2012, YEAR + 1)):
        came = round(counts(name, year)[-1, -1] * (1.06 + 0.07 * (year % 3)))
        places = {"Law": 290 + year % 4 * 5, "Nursing": 260}.get(name)
        places = places and places // (1 + by_funding)
        held = min(came, places + 3) if places else came * 2 // (2 + by_funding)
        parts = [["Funded", held, places], ["Fee-paying", came - held + 9, None]]
        for funding, intake, most in parts[: 1 + by_funding]:
            if year < YEAR or (most and name != "Robotics"):
                own = intake if year < YEAR else None
                rows.append([name, *[funding] * by_funding, year, own, most])
    return rows


def approved(study):
    plan = make_plan(choosing(study, feeds_plan=False), *pipeline.forecast(study), ())
    planning = study.project.planning.but(approvals=[approve(plan, "Senate", date(YEAR, 1, 9))])
    return study.deciding(study.project.but(planning=planning))


def with_moved_dates(study):
    def day(year, *month_and_day):
        return date(year, *month_and_day).toordinal()

    dates = [
        SeasonDates(year=YEAR - 1, deadline=day(YEAR - 1, 6, 20)),
        SeasonDates(year=YEAR, deadline=day(YEAR, 6, 30), ends=day(YEAR, 8, 26)),
    ]
    wanted = [WantedIntake(year=YEAR, stream=name, students=99) for name in ("Law", "Dentistry")]
    return choosing(study, dates=dates, wanted=wanted, risk="short")


OFFICES = {
    "seven past seasons, with places": ({"Log": log(2017), "Intake": yearly()}, None),
    "no enrolments in the log": ({"Log": log(2021, 3), "Intake": yearly(True)}, approved),
    "a log alone, with moved dates": ({"Log": log(2022)}, with_moved_dates),
    "one past season, by form, that has ended": (
        {
            "Log": log(2023, 4, WEEKS, [("Full-time", 0.75), ("Part-time", 0.25)]),
            "Intake": yearly(),
        },
        None,
    ),
}


def told(outlook):
    offers, subtotals = offers_for(outlook), outlook.season.subtotals
    yield "headline", wording.headline(outlook), wording.offers_hint(outlook)
    yield "basis", *wording.basis_lines(outlook), wording.record_line(outlook)
    columns = [*table.monday_columns(outlook), *table.advice_columns(outlook, offers)[1:]]
    yield from ((f"  {column.title}", column.values) for column in columns)
    yield "  deviation", outlook.deviation
    yield "  attention", table.needs_attention(outlook), offers and offers.out_of_reach
    rows = table.rows_of(outlook, ("faculty", "programme", "stream", "breakdown"))
    yield "  order", [subtotals[at].name for at in rows]


def results(study):
    season = season_of(study, *pipeline.forecast(study) if len(study.panel.periods) > 4 else ())
    yield "subtotals", *((one.name, one.level, one.parent) for one in season.subtotals.all)
    for day in (date(YEAR, 5, 22), date(YEAR, 6, 24)):
        yield from told(outlook_on(season, day.toordinal()))
    yield "first week", outlook_on(season, date(YEAR, 5, 7).toordinal()).change
    yield from told(outlook := outlook_on(season))
    curves = curves_of(outlook, 1)
    yield "curves", curves.end, curves.past[-1], curves.latest, curves.ahead, curves.fan
    if season.forecast:
        plan = make_plan(study, season.forecast, ())
        yield "notes", *plan_notes(plan)
        yield "plan", feeding_day(study), plan.figures["intake"].band
        if limits := plan.forecast.limits:
            yield "demand", limits.demand.mean(axis=0), limits.capacity.mean(axis=0)


@pytest.mark.usefixtures("plain_blend")
@pytest.mark.parametrize("office", OFFICES)
def test_the_outlook_is_as_recorded(office, tmp_path):
    sheets, change = OFFICES[office]
    study = opened(write_xlsx(tmp_path / "a.xlsx", sheets)).study
    recipe = study.project.recipe.but(horizon=2)
    study = Study(study.project.but(recipe=recipe), study.imported)
    lines = results(change(study) if change else study)
    check_recorded(Path(__file__).with_name("recorded") / f"{office}.txt", lines)


def test_a_new_programme_follows_its_acceptances_and_joins_the_plan_once_it_is_added(tmp_path):
    study = opened(write_xlsx(tmp_path / "a.xlsx", {"Log": log(2022), "Intake": yearly()})).study
    new = NewProgramme(name="Robotics", similar=["Dentistry"], opens=YEAR)
    plans = []
    for added in ([], [new]):
        recipe = study.project.recipe.but(model="last-value", new_programmes=added)
        own = Study(study.project.but(recipe=recipe), study.imported)
        plans.append(make_plan(own, *pipeline.forecast(own), ()))
    assert ["Robotics" in " ".join(map(str, plan_notes(plan))) for plan in plans] == [True, False]
    intake = plans[1].planned.intake[plans[1].streams.names.index("Robotics"), 0, 0]
    assert intake == pytest.approx(counts("Robotics", YEAR)[-1, -1], rel=0.25)
