"""How the season's streams meet those of the yearly table, of an approval and of the subtotals."""

from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from core import pipeline
from core.data.streams import Label
from core.planning.approval import approve
from core.season.flow import latest_outlook, on_outlook
from core.season.links import link
from core.season.study import season_of
from core.season.subtotals import subtotals_of
from tests.core.season.test_sparse_seasons import short_log
from tests.offices import opened, write_xlsx
from tests.plans import plan_of
from tests.seasons import finals, yearly_rows


def linked(streams, others):
    forms = tuple(stream.partition(" / ")[2] for stream in streams)
    found = link(streams, [Label("Form", "form", forms)], others)
    return found.own.tolist(), found.other.tolist()


@pytest.mark.parametrize(
    ("others", "groups"),
    [
        (["Law / evening", "Law / day"], ([0, 1, 2], [1, 0])),
        (["Art / evening", "Art / day"], ([0, 1, 2], [-1, 2])),
        (["Art", "Law"], ([0, 0, 1], [1, 0])),
        ([""], ([0, 0, 0], [0])),
    ],
)
def test_streams_are_linked_as_finely_as_both_tables_tell_them_apart(others, groups):
    assert linked(["Law / day", "Law / evening", "Art / day"], others) == groups


def subtotals(streams, faculty="", forms=()):
    labels = [Label("Form", "form", forms)] if forms else []
    found = subtotals_of(streams, labels, [faculty] * len(streams)).all[1:]
    return [str(one.name) for one in found]


@pytest.mark.parametrize(
    ("streams", "more", "names"),
    [
        (["Law"], {}, ["Law"]),
        (["Law", "Art"], {"faculty": "Social"}, ["Law", "Art"]),
        (["day", "evening"], {"forms": ("day", "evening")}, ["day", "evening"]),
        (["Law / day", "Art", "Music"], {"forms": ("day", "", "")}, ["Law", "Art", "Music"]),
    ],
)
def test_no_subtotal_repeats_another_or_lacks_a_name(streams, more, names):
    assert subtotals(streams, **more) == names


def study_of(folder, yearly):
    study = opened(write_xlsx(folder / "a.xlsx", {"Season": short_log(), "Intake": yearly})).study
    return study.deciding(study.project.but(recipe=study.project.recipe.but(model="last-value")))


def test_a_yearly_table_of_few_of_the_seasons_programmes_is_not_its_intake(tmp_path):
    yearly = [row for row in yearly_rows() if row[0] in ("Programme", "Law")]
    assert season_of(study_of(tmp_path, yearly)).intake is None


def test_places_do_not_hold_an_earlier_stage(tmp_path):
    study = study_of(tmp_path, yearly_rows(places=1))
    choices = study.project.season.but(stage="Offers")
    season = season_of(study.deciding(study.project.but(season=choices)))
    assert np.isnan(season.places(season.snapshot()).given).all()


@pytest.mark.parametrize(
    ("change", "wanted"), [({}, True), ({"outcome": "Offers"}, False), ({"origin": 2024}, False)]
)
def test_an_approved_intake_is_wanted_only_of_its_own_stage_and_years(tmp_path, change, wanted):
    study = study_of(tmp_path, yearly_rows())
    study = study.deciding(study.project.but(season=study.project.season.but(feeds_plan=False)))
    approval = approve(plan_of(study), "", date(2024, 1, 1)).but(**change)
    planning = study.project.planning.but(approvals=[approval])
    outlook = latest_outlook(study.deciding(study.project.but(planning=planning)), None)
    np.testing.assert_equal(outlook.wanted[0], sum(finals(2023)) if wanted else np.nan)


def test_a_forecast_of_no_count_keeps_its_fractions_under_the_outlook(tmp_path):
    study = study_of(tmp_path, yearly_rows())
    (forecast,) = pipeline.forecast(study)
    figures = replace(
        forecast,
        count=False,
        point=forecast.point * (1 + 0.001 * np.arange(forecast.point.shape[1])),
    )
    moved = on_outlook(study, figures, np.full(figures.point.shape, np.nan)).point
    assert moved[:, 1] == pytest.approx(moved[:, 0] * 1.001)
