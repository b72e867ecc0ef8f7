"""One outlook of the intake: from every stage, the yearly table, the places and the forecast."""

from dataclasses import replace

import numpy as np
import pytest

from core import api, pipeline
from core.planning.plan import make_plan
from core.planning.tie_out import bridge
from core.project.study import Study
from core.season.curves import curves_of
from core.season.flow import feeding_day, latest_outlook
from core.season.outlook import outlook_on
from core.season.pace import estimate
from core.season.study import season_of
from core.season.wording import headline, late_line, tie_out_line
from core.season.yields import elasticity
from tests.offices import opened, write_xlsx
from tests.seasons import (
    HEADER,
    SIZES,
    WEEKS,
    Simulation,
    choosing,
    export,
    finals,
    season_rows,
    yearly_rows,
)


@pytest.fixture
def study_of(tmp_path):
    def study(log, yearly):
        found = opened(write_xlsx(tmp_path / "a.xlsx", {"Season": log, "Intake": yearly})).study
        recipe = found.project.recipe.but(model="last-value")
        return Study(found.project.but(recipe=recipe), found.imported)

    return study


def test_before_anyone_has_enrolled_the_outlook_follows_the_offers(study_of):
    outlook = latest_outlook(study_of(export(boom=0.5), yearly_rows()), None)
    assert (outlook.target, outlook.so_far(2)[0]) == ("Enrolled", 0)
    assert outlook.band.point[0] == pytest.approx(sum(finals(boom=0.5)), rel=0.15)
    curves = curves_of(outlook, 0)
    assert str(curves.latest.name) == "Offers, 2024"
    assert curves.ahead.counts[0] == outlook.so_far(1)[0]
    assert curves.ahead.counts[-1] == pytest.approx(2 * sum(finals(boom=0.5)), rel=0.15)


def test_a_steady_gap_to_the_yearly_table_is_carried_on(study_of):
    outlook = latest_outlook(study_of(season_rows(weeks=11, boom=0.5), yearly_rows(1.3)), None)
    assert outlook.band.point[0] == pytest.approx(1.3 * sum(finals(boom=0.5)), rel=0.04)
    assert f"counts end at {sum(finals(2023))}," in str(tie_out_line(outlook))


def test_a_log_that_is_finer_than_the_yearly_table_adds_up_to_it(study_of):
    top, *rows = season_rows()
    halves = [
        [form, *r[:3], *(n // 2 for n in r[3:])]
        for r in rows
        for form in ("Full-time", "Part-time")
    ]
    outlook = latest_outlook(study_of([["Mode", *top], *halves], yearly_rows(1.2)), None)
    assert len(outlook.running) == 6
    assert outlook.band.point[0] == pytest.approx(1.2 * sum(finals()), rel=0.04)


@pytest.mark.parametrize(("times", "stage"), [(4, 0), (2, 1), (3, None)])
def test_a_yearly_stage_under_another_name_is_known_by_its_totals(times, stage, study_of):
    yearly = [["Programme", "Year", "Candidates"], *yearly_rows(times)[1:]]
    assert season_of(study_of(season_rows(), yearly)).intake == stage


def test_the_outlook_names_the_final_figure_once_the_yearly_table_has_it(study_of):
    log, yearly = season_rows(weeks=5), yearly_rows()
    assert "already" not in str(headline(latest_outlook(study_of(log, yearly), None)))
    yearly += [[name, 2024, 111] for name in SIZES]
    assert "already has 333." in str(headline(latest_outlook(study_of(log, yearly), None)))


def test_a_season_that_is_over_ends_at_the_yearly_tables_figure(study_of):
    yearly = [*yearly_rows(), *([name, 2024, 111] for name in SIZES)]
    outlook = latest_outlook(study_of(season_rows(weeks=WEEKS), yearly), None)
    assert [figure[0] for figure in outlook.band.figures] == [333] * 5
    assert "has ended" in str(headline(outlook))


def test_the_total_names_the_programmes_that_the_season_does_not_count(study_of):
    log, yearly = season_rows(weeks=5), yearly_rows()
    yearly += [["Closed", year, 40] for year in range(2016, 2020)]
    assert "leaves out" not in str(headline(latest_outlook(study_of(log, yearly), None)))
    yearly += [["Music", year, 50] for year in range(2016, 2024)]
    outlook = latest_outlook(study_of(log, yearly), None)
    assert "This leaves out “Music”, for" in str(headline(outlook))
    assert "leaves out" not in str(headline(outlook, 1))


def test_the_places_hold_a_boom(study_of):
    outlook = latest_outlook(
        study_of(season_rows(weeks=6, boom=1.6), yearly_rows(places=1.1)), None
    )
    assert outlook.streams.final.tolist() == [round(1.1 * size) for size in SIZES.values()]
    assert outlook.band.hi95[0] == outlook.band.point[0]
    assert outlook.chance[0] > 0.8


def test_the_plan_has_the_outlooks_range_where_places_cut_some_paths(study_of):
    study = study_of(season_rows(weeks=5, boom=1.15), yearly_rows(places=1.15))
    (forecast,) = pipeline.forecast(study)
    band = latest_outlook(study, forecast).band
    intake = make_plan(study, forecast, ()).figures["intake"].total
    assert (intake.lo80[0], intake.hi80[0]) == pytest.approx((band.lo80[0], band.hi80[0]), abs=1)


def test_the_range_is_no_wider_than_the_forecasts_unless_the_counts_contradict_it(study_of):
    def widths(boom):
        study = study_of(season_rows(weeks=3, boom=boom), yearly_rows())
        (forecast,) = pipeline.forecast(study)
        before, band = forecast.group_band, latest_outlook(study, forecast).band
        return band.hi80[0] - band.lo80[0], (before.hi80 - before.lo80)[0, 0]

    (usual, before), (contradicted, _) = widths(1), widths(1.8)
    assert 0 < usual <= before < contradicted


def test_the_plan_follows_the_season_unless_that_is_turned_off(study_of, tmp_path):
    study = study_of(season_rows(weeks=10, boom=0.6), yearly_rows())
    (forecast,) = pipeline.forecast(study)
    band = latest_outlook(study, forecast).band
    # The stage that the page shows is no choice about the plan.
    plan = make_plan(choosing(study, stage="Offers"), forecast, ())
    intake = plan.figures["intake"].total
    assert [f[0] for f in intake.figures[:3]] == [f[0] for f in band.figures[:3]]
    assert intake.point == pytest.approx([sum(finals(boom=0.6))] * 3, rel=0.05)
    steps = {str(step.cause): step.change[0] for step in bridge(plan, "intake")}
    assert steps == {"The season's counts": band.point[0] - sum(finals(2023))}

    plain = api.plan(tmp_path / "a.xlsx", no_season=True)
    first = plain[(plain.figure == "intake") & (plain.name == "Total")].plan.iloc[0]
    assert first == pytest.approx(sum(finals()), rel=0.05)
    assert "season's outlook" not in " ".join(plain.attrs["notes"])


def test_a_programme_that_is_missing_from_the_log_is_named_and_keeps_its_forecast(study_of):
    study = study_of([row for row in season_rows() if row[:2] != ["Law", 2024]], yearly_rows())
    (forecast,) = pipeline.forecast(study)
    assert "not in the outlook: “Law”" in str(late_line(latest_outlook(study, forecast)))
    assert make_plan(study, forecast, ()).figures["intake"].planned[0, 0] == finals(2023)[0]


@pytest.mark.parametrize("past", [1, 3])
def test_the_ranges_hold_about_four_final_counts_in_five(past):
    streams, totals = [], []
    for seed in range(40):
        office = Simulation(seed, past)
        office.offer_as_usual()
        for week in (5, 9, 13):
            outlook = outlook_on(season_of(office.study(week)))
            band, own = outlook.band, outlook.season.subtotals.streams
            final = outlook.season.subtotals.sums(office.intake.astype(float))
            inside = (band.lo80 <= final) & (final <= band.hi80)
            streams += [*inside[own]]
            totals += [inside[0]]
    assert 0.75 < np.mean(streams) < 0.9
    assert 0.75 < np.mean(totals) < 0.9


def test_one_past_season_shows_less_of_the_curve_than_four_that_agree():
    office = Simulation(0, past=1)
    office.offer_as_usual()
    season = season_of(office.study(9))
    last, now = season.applications.seasons
    alike = [replace(last, year=last.year - n, days=last.days - 365 * n) for n in (3, 2, 1, 0)]
    longer = replace(season, applications=replace(season.applications, seasons=(*alike, now)))
    one, four = (estimate(each.snapshot(), 0).common.sum() for each in (season, longer))
    assert one > 1.3 * four


@pytest.mark.parametrize("model", ["last-value", "combination"])
def test_a_log_by_programme_puts_nobody_beyond_the_funded_places(study_of, model):
    top, *rows = yearly_rows()
    split = [
        [funding, *row[:2], n, places]
        for row in rows
        for funding, n, places in (("State-funded", 10, 10), ("Fee-paying", row[-1] - 10, None))
    ]
    yearly = [["Funding", *top[:2], top[-1], "Places"], *split]
    study = study_of(season_rows(weeks=11, boom=1.5), yearly)
    study = Study(study.project.but(recipe=study.project.recipe.but(model=model)), study.imported)
    (forecast,) = pipeline.forecast(study)
    plan = make_plan(study, forecast, ())
    intake = plan.figures["intake"].planned
    funded = ["State-funded" in name for name in plan.streams.names]
    assert sum(funded) == len(SIZES)
    assert (intake[funded] == 10).all()
    assert intake[:, 0].sum() == latest_outlook(study, forecast).band.point[0]
    assert intake[:, 0].sum() > 1.2 * forecast.point[:, 0].sum()


def test_those_who_enrolled_are_the_intake_under_any_name(study_of):
    yearly = yearly_rows()
    yearly[0][2] = "New students"
    season = season_of(study_of(season_rows(), yearly))
    assert season.applications.stages[season.intake] == "Enrolled"


def test_a_log_of_totals_leaves_the_programmes_in_doubt_and_the_full_ones_full(tmp_path):
    random, log = np.random.default_rng(0), {}
    for _, year, day, *counts in season_rows(weeks=11, boom=0.96)[1:]:
        log[year, day] = log.get((year, day), 0) + np.array(counts)
    log = [HEADER[1:], *([*key, *counts.tolist()] for key, counts in log.items())]
    yearly = [["Programme", "Year", "Enrolled", "Applicants", "Places"]]
    for year in range(2012, 2024):
        swing = round(random.normal(0, 25))
        yearly += [["Law", year, 260 + swing], ["Nursing", year, sum(finals(year)) - 360 - swing]]
        yearly += [["History", year, 100, 900, 100]]
    sheets = {"Season": log, "Intake": [*yearly, ["History", 2024, None, None, 100]]}
    study = opened(write_xlsx(tmp_path / "a.xlsx", sheets)).study
    (forecast,) = pipeline.forecast(study)
    intake = make_plan(study, forecast, ()).figures["intake"]
    law, _, history = map(forecast.streams.index, SIZES)
    now, before = (band.hi80[law, 0] - band.lo80[law, 0] for band in (intake.band, forecast.band))
    assert intake.total.point[0] < forecast.point[:, 0].sum()
    assert (now > before / 2, intake.planned[history, 0]) == (True, 100)


@pytest.mark.parametrize("heading", ["Согласий на зачисление", "Согласия о зачислении"])
def test_a_consent_to_be_enrolled_is_an_acceptance(study_of, heading):
    log = [[*HEADER[:-1], heading], *season_rows()[1:]]
    assert study_of(log, yearly_rows()).imported.applications.kinds[-1] == "acceptances"


@pytest.mark.parametrize("year", range(2023, 2027))
def test_numbered_weeks_are_compared_week_for_week_and_named_by_their_title(study_of, year):
    years = range(year - 3, year + 1)
    log = [["Firm acceptances to date"], [], ["Week", *(f"{one} entry" for one in years)]]
    log += [[week, *[20 * week + 5] * (3 + (week <= 18))] for week in range(1, 31)]
    study = study_of(log, yearly_rows())
    outlook = latest_outlook(study, None)
    assert (outlook.same_day(0)[0], outlook.snapshot.end - outlook.snapshot.day) == (365, 84)
    assert study.imported.applications.kinds == ("acceptances",)


def test_places_beside_funded_and_paying_entrants_are_the_funded_ones_alone(study_of):
    yearly = [["Programme", "Year", "Places", "Enrolled, funded", "Enrolled, fee-paying"]]
    yearly += [[name, year, 90, 90, final - 90] for name, year, final in yearly_rows()[1:]]
    outlook = latest_outlook(study_of(season_rows(), yearly), None)
    assert outlook.season.study.panel.places is not None
    assert np.isnan(outlook.wanted).all()


def test_a_column_for_some_of_the_applications_is_no_stage(study_of):
    log = [
        [*HEADER[:4], "of which online"],
        *([*row[:4], row[3] // 2] for row in season_rows()[1:]),
    ]
    assert study_of(log, yearly_rows()).imported.applications.stages == ("Applications",)


def test_places_that_limit_the_offers_hold_the_intake_to_its_past_share(study_of):
    top, *rows = yearly_rows()
    yearly = [[*top, "Places", "Admitted"], *([*r, *[round(r[2] / 0.85)] * 2] for r in rows)]
    yearly += [[name, 2024, None, size, None] for name, size in SIZES.items()]
    outlook = latest_outlook(study_of(season_rows(weeks=4, boom=1.2), yearly), None)
    assert outlook.streams.final == pytest.approx([0.85 * n for n in SIZES.values()], rel=0.02)


def test_a_weak_season_leaves_room_to_rise_to_the_places_again(tmp_path):
    years = range(2012, 2024)
    grown = [[p, y, round(size * 1.05 ** (y - 2023))] for p, size in SIZES.items() for y in years]
    sheets = {
        "Season": season_rows(weeks=5, boom=0.93),
        "Intake": [["Programme", "Year", "Enrolled"], *grown],
        "Places": [["Programme", "Year", "Places"], *([p, 2024, n] for p, n in SIZES.items())],
    }
    study = opened(write_xlsx(tmp_path / "a.xlsx", sheets)).study
    (forecast,) = pipeline.forecast(study)
    band = make_plan(study, forecast, ()).figures["intake"].band
    assert (forecast.band.lo80[0, 0], band.hi80[0, 2]) == (300, 300)
    assert band.lo80[0, 0] < band.point[0, 0] - 5 < band.point[0, 2] - 10


@pytest.mark.parametrize(("noise", "low", "high"), [(0, 0.85, 1), (0.15, 0.4, 0.7)])
def test_the_intake_follows_applications_as_closely_as_it_has(noise, low, high):
    random = np.random.default_rng(0)
    applied = 900 * random.lognormal(0, 0.04, (4, 6))
    assert low < elasticity(applied, applied / 3 * random.lognormal(0, noise, (4, 6)), True) <= high


@pytest.mark.parametrize(("times", "wanted"), [(1.1, 682), (2, np.nan)])
def test_places_for_the_coming_year_alone_are_wanted_if_they_are_in_reach(tmp_path, times, wanted):
    places = [
        ["Programme", "Year", "Places"],
        *([p, 2024, round(n * times)] for p, n in SIZES.items()),
    ]
    sheets = {"Season": season_rows(), "Intake": yearly_rows(), "Places": places}
    outlook = latest_outlook(opened(write_xlsx(tmp_path / "a.xlsx", sheets)).study, None)
    assert outlook.wanted[0] == pytest.approx(wanted, nan_ok=True)


@pytest.mark.parametrize(("times", "feeds"), [(1.5, True), (4, False), (0.25, False)])
def test_the_plan_is_not_built_on_counts_that_end_far_from_the_yearly_intake(
    study_of, times, feeds
):
    study = study_of(season_rows(), yearly_rows(times))
    assert bool(feeding_day(study)) == feeds
    assert ("allows for" in str(tie_out_line(latest_outlook(study, None)))) == feeds


def test_weeks_commencing_with_programmes_across_are_no_list_of_applicants(study_of):
    log = {}
    for name, year, day, applications, *_ in season_rows()[1:]:
        log.setdefault((year, day), {})[name] = applications
    rows = [["Entry year", "Week commencing", *SIZES], *([*k, *v.values()] for k, v in log.items())]
    study = study_of([["Applications received, cumulative"], *rows], yearly_rows())
    assert study.imported.applications.streams == tuple(SIZES)


def test_a_column_of_targets_beside_the_yearly_intake_is_the_wanted_one(study_of):
    header, *rows = yearly_rows()
    rows += [[name, 2024, None, 100 + n] for n, name in enumerate(SIZES)]
    outlook = latest_outlook(study_of(season_rows(), [[*header, "Target intake"], *rows]), None)
    assert outlook.wanted.tolist() == [303, 100, 101, 102]
