"""The offers advice, and the table that it unfolds from."""

import numpy as np
import openpyxl
import pytest

from core.exporting.season_report import export_season, season_report
from core.project.season import WantedIntake
from core.season.flow import latest_outlook
from core.season.offers import offers_for
from core.season.table import monday_columns
from tests.benchmarks.offer_advice import follow_advice
from tests.offices import opened, write_csv
from tests.seasons import HEADER, WEEKS, choosing, counts, season_rows

LAW = 1


def outlook_of(tmp_path, rows, students=300, risk="even"):
    study = opened(write_csv(tmp_path / "a.csv", rows)).study
    wanted = [WantedIntake(year=2024, stream="Law", students=students)]
    return latest_outlook(choosing(study, wanted=wanted, risk=risk), None)


def test_offers_follow_the_wanted_intake_and_the_risk(tmp_path):
    def offers(students, risk="even"):
        return offers_for(outlook_of(tmp_path, season_rows(weeks=5), students, risk))

    even, careful, bold = (offers(300, risk) for risk in ("even", "short", "over"))
    # Half of the offers are taken up.
    assert even.made[LAW] + even.to_make[LAW] == pytest.approx(600, rel=0.06)
    assert careful.to_make[LAW] < even.to_make[LAW] < bold.to_make[LAW]
    assert careful.overshoot[LAW] < even.overshoot[LAW] < bold.overshoot[LAW]
    assert careful.shortfall[LAW] > even.shortfall[LAW] > bold.shortfall[LAW]
    assert (offers(50).to_make[LAW], offers(50).overshoot[LAW].round(2)) == (0, 1)
    assert offers(3000).out_of_reach[LAW]
    assert np.isnan(even.to_make[[0, LAW + 1]]).all()


def test_no_offers_are_advised_once_the_season_is_over(tmp_path):
    assert offers_for(outlook_of(tmp_path, season_rows(weeks=WEEKS), 400)) is None


def test_following_the_advice_at_even_chances_passes_the_wanted_intake_half_of_the_time():
    ratios = np.array([follow_advice(seed, every=3, trend=-0.04) for seed in range(40)])
    assert 0.4 <= np.mean(ratios > 1) <= 0.6


def test_this_seasons_answers_move_the_advice(tmp_path):
    rows = season_rows(weeks=8)
    fewer = [[*r[:5], round(0.75 * r[5])] if r[1] == 2024 else r for r in rows]
    usual, more = (offers_for(outlook_of(tmp_path, one)) for one in (rows, fewer))
    assert more.made[LAW] + more.to_make[LAW] > 1.15 * (usual.made[LAW] + usual.to_make[LAW])


def test_the_monday_table_has_each_stage_that_has_begun_against_last_year(tmp_path):
    outlook = outlook_of(tmp_path, season_rows(weeks=3, boom=1.2))
    table = [(" ".join(str(c.title).split()), c.values[LAW]) for c in monday_columns(outlook)]
    now, then, final = counts("Law", 2024, 2, 1.2), counts("Law", 2023, 2), outlook.band.point[LAW]
    assert table == [
        ("Applications", now[0]),
        ("vs 2023", now[0] - then[0]),
        ("Offers", now[1]),
        ("vs 2023", now[1] - then[1]),
        ("Outlook", final),
        ("Wanted", 300),
        ("Gap", final - 300),
    ]


def test_the_report_is_by_faculty_where_the_programmes_do_not_fit(tmp_path):
    rows = [
        [faculty, f"{row[0]} {n}", *row[1:3], *(count * (1, 7, 53)[n] for count in row[3:])]
        for row in season_rows(years=range(2022, 2025))[1:]
        for n, faculty in enumerate(("Arts", "=Science", "Health"))
    ]
    outlook = outlook_of(tmp_path, [["Faculty", *HEADER], *rows])
    whole, short = (season_report("College", outlook, most) for most in (13, 12))
    assert (len(whole.table.rows), list(whole.table.strong)) == (13, [0, 1, 5, 9])
    export_season(tmp_path / "a.xlsx", short)
    sheet = openpyxl.load_workbook(tmp_path / "a.xlsx").active
    names = {row[0].value: row[0].data_type for row in sheet.rows if isinstance(row[1].value, int)}
    assert names == dict.fromkeys(("Total", "Arts", "=Science", "Health"), "s")
    assert len(sheet._charts) == 1
