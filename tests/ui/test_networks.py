import numpy as np
import pytest
from PySide6.QtCore import QLocale, Qt

from core.models.catalogue import model_named
from core.models.options import with_settings
from tests.tables import driven, make_panel, make_study, wandering
from tests.ui.driving import cells, visible
from ui.experiments import Experiments
from ui.pages.data.page import DataPage
from ui.pages.data.roles import RolePickers
from ui.pages.models.page import ModelsPage
from ui.pages.models.search import SettingsSearch
from ui.pages.models.settings import ModelSettings
from ui.pages.targets import TargetList
from ui.start import StartScreen


@pytest.fixture
def page(window):
    y, x = driven(1, lag=2, periods=14)
    study = make_study(make_panel(y, driver=x, idle=wandering(2, 6)), model="dual-attention")
    window.session.open(study)
    quick = with_settings(
        window.session.recipe, "dual-attention", {"members": 1, "epochs": 20, "batch": 8}
    )
    window.session.edit("hurry", recipe=quick.but(max_lag=2, horizon=1))
    page = window.go_to(ModelsPage)
    page.analysts.toggle.click()
    return page


def test_the_models_page_shows_the_inside_of_each_model(page, window, finish):
    window.session.run()
    finish(window)
    page.tabs.setCurrentWidget(page.attention)
    assert "most is driver (t − 2)" in page.attention.summary.text()
    (bars,) = (i for i in page.attention.periods.plotItem.items if hasattr(i, "opts"))
    assert bars.opts["height"].sum() == pytest.approx(100, abs=0.01)

    page.tabs.setCurrentWidget(page.regression)
    assert "Lag vector: driver (t − 2). On 66 rows" in page.regression.summary.text()
    slopes = {line[0]: float(line[1]) for line in cells(page.regression.coefficients)}
    assert slopes["driver (t − 2), change"] == pytest.approx(1, abs=0.1)
    page.tabs.setCurrentWidget(page.perceptron)
    assert "trained on 66 rows" in page.perceptron.summary.text()

    page.tabs.setCurrentWidget(compare := page.comparison)
    assert len(compare.chart.plotItem.listDataItems()) == 1 + len(compare.ticked) == 4
    assert len(compare.losses.plotItem.listDataItems()) == 4
    compare.first.pick(2011)
    compare.test.click()
    finish(window)
    assert "trained once" in compare.summary.text()
    assert compare.chart.plotItem.listDataItems()[0].xData.tolist() == [2011, 2012, 2013]


def test_other_models_are_tested_once_an_analyst_looks_and_change_no_forecast(page, window, finish):
    session = window.session
    session.edit_recipe("the default", model="combination")
    page.analysts.toggle.click()
    session.run()
    finish(window)
    first = session.results.main
    assert "perceptron" not in {run.model for run in first.backtest.runs}
    page.analysts.toggle.click()
    session.tasks.cancel()
    page.refresh()
    assert not session.tasks.busy
    session.run()
    finish(window)
    assert "Perceptron" in [line[0] for line in cells(page.ranking.table)]
    assert np.array_equal(session.results.main.forecast.paths, first.forecast.paths)
    assert session.results.main.lags.vector == first.lags.vector


def test_the_experiments_open_from_help_and_become_a_project(window, finish):
    window.open_experiments()
    dialog = visible(window, Experiments)
    finish(window)
    dialog.tabs.setCurrentIndex(1)
    assert [line[:3] for line in cells(dialog.table)] == [["x1", "3", "3"], ["x2", "0", "0"]]
    dialog.explore.click()
    assert window.session.study.panel.names == ("y", "x1", "x2")


def test_a_search_can_be_refused_cancelled_finished_and_used(page, window, finish, qtbot):
    page.search.click()
    search = visible(page, SettingsSearch)
    for typed, problem in (
        ("4; 999", "from 2 to 200"),
        ("", "at least one"),
        ("a", "not a number"),
    ):
        search.values[0].setText(typed)
        search.start.click()
        assert problem in search.problem.text()

    QLocale.setDefault(QLocale("de_DE"))
    for field, typed in zip(search.values, ("3, 4", "5;4", "0,02"), strict=True):
        field.setText(typed)
    search.seeds.setValue(2)
    search.start.click()
    search.stop.click()
    assert not window.session.tasks.busy and not search.use.isEnabled()

    search.start.click()
    qtbot.waitUntil(lambda: search.bar.value() > 0, timeout=60_000)
    finish(window)
    found = search.found
    assert found.grid == {"window": [3, 4], "cells": [4, 5], "rate": [0.02]}
    assert "Best on 2007 to 2008" in search.answer.text()
    assert all(chart.isVisible() for chart in search.maps)
    assert [len(line) for line in cells(search.table)] == [7, 7]
    search.use.click()
    settings = model_named("dual-attention").settings(window.session.recipe)
    assert settings.items() >= {**found.winner.settings, "epochs": 20}.items()


def test_a_preset_fills_the_form_and_a_change_to_it_is_kept(page, window):
    page.settings.click()
    form = visible(page, ModelSettings)
    form.fields["dual-attention", "preset"].widget.pick("published")
    assert form.fields["dual-attention", "cells"].read() == 256
    form.fields["dual-attention", "window"].show(6)
    form.accept()
    settings = model_named("dual-attention").settings(window.session.recipe)
    assert settings.items() >= {"preset": "published", "cells": 256, "window": 6}.items()
    page.search.click()
    assert visible(page, SettingsSearch).values[1].text() == "64; 128; 192; 256"


def test_the_funnel_example_opens_and_its_targets_can_be_put_in_order(window, finish):
    window.findChild(StartScreen).funnel.click()
    finish(window)
    session = window.session
    assert session.recipe.targets == ("Applicants", "Admits", "Enrolled")
    assert (session.recipe.funnel, session.recipe.model) == (True, "chained-attention")
    assert np.all(
        session.study.panel.per_stream("Admits") <= session.study.panel.per_stream("Applicants")
    )

    page = window.go_to(DataPage)
    page.findChild(RolePickers).stages.click()
    targets = visible(page, TargetList)
    targets.up.click()
    targets.accept()
    assert "“Admits” is usually more than “Enrolled”" in targets.problem.text()
    targets.funnel.setChecked(False)
    targets.list.item(1).setCheckState(Qt.CheckState.Unchecked)
    targets.accept()
    assert (session.recipe.targets, session.recipe.funnel) == (("Enrolled", "Admits"), False)
