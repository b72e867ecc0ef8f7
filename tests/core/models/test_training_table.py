"""The table that is shown and exported is the table that the models learn from."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from core.exporting.delay_line import export_delay_line
from core.factors.snapshots import take_snapshot
from core.forecasting.fitting import fit_models, refit_models
from core.models.catalogue import model_named
from core.models.table_listing import listed_columns, table_for
from core.progress import SILENT
from core.project.study import Study
from tests.lag_tables import LEAD, categories, delayed, intake, wander
from tests.tables import make_panel, make_study

MODELS = [model_named("perceptron"), model_named("lagged-regression")]


def fitted(**choices):
    """Six programmes over 16 years. The price acts after 3, and begins with the intake."""
    random = np.random.default_rng(1)
    price, form = np.exp(0.1 * wander(random, 6, 16)), categories(random, "form", 6, 16)
    effect = -1.5 * np.log(delayed(price, 3)) + 0.3 * (delayed(form.values, 1) == 2)
    y = intake(random, effect, streams=6)
    price[:, :LEAD] = np.nan
    panel = make_panel(y, price=price, form=form, idle=wander(random, 6, 16))
    project = make_study(panel, max_lag=4).project
    recipe = project.recipe.with_factor(project.recipe.factor("price").but(**choices))
    fits = fit_models(take_snapshot(panel, recipe), recipe, MODELS, SILENT)
    return Study(project.but(recipe=recipe), panel), fits


@pytest.mark.parametrize(
    ("tactic", "rows"), [("reduce", 72), ("observe", 72), ("compute", 90), ("backcast", 90)]
)
def test_the_rows_shown_are_the_rows_trained_on(tactic, rows):
    study, fits = fitted(tactic=tactic)
    table = table_for(fits.snapshot, study.project.recipe, fits.lags)
    shown = {str(one.title): one.values for one in listed_columns(table, fits.snapshot)}
    assert (table.remaining, table.possible) == (rows, 90)
    perceptron, regression = (fits.fits[model.name] for model in MODELS)
    for trained in (perceptron.perceptron.rows, regression.regression.rows):
        assert [fits.snapshot.streams[stream] for stream in trained.streams] == shown["Programme"]
        assert list(map(str, trained.periods)) == shown["Year"]
        assert len(trained.outcomes) == rows
        assert trained.outcomes == pytest.approx(
            np.log1p(shown["y (t)"]) - np.log1p(shown["y (t − 1)"])
        )
        assert "price (t − 3), change" in map(str, trained.names)
        for name, values in zip(trained.names, trained.inputs, strict=True):
            assert np.array_equal(values, shown[str(name)])
    assert shown["price (t − 3)"][-1] == pytest.approx(study.panel.variable("price").values[-1, -4])


def test_the_regressions_figures_are_those_of_statsmodels_on_the_exported_table(tmp_path):
    study, fits = fitted()
    report = fits.fits["lagged-regression"].regression
    path = export_delay_line(tmp_path / "table.xlsx", study, "y", fits.lags, report)
    table, written = pd.read_excel(
        path, ["Delay line", "Regression"], header=3, engine="openpyxl"
    ).values()
    inputs = sm.add_constant(table[[str(c.name) for c in report.coefficients[1:]]])
    theirs = sm.WLS(table["y (t), change"], inputs, table["Weight"]).fit(
        cov_type="cluster", cov_kwds={"groups": table["Year"]}, use_t=True
    )
    expected = np.column_stack(
        [theirs.params, theirs.bse, theirs.tvalues, theirs.pvalues, theirs.conf_int()]
    )
    ours = [(c.value, c.error, c.t, c.p, c.low, c.high) for c in report.coefficients]
    assert np.array(ours) == pytest.approx(expected)
    assert written.iloc[: len(ours), 1:].to_numpy() == pytest.approx(expected)
    assert (report.r_squared, report.f) == pytest.approx((theirs.rsquared, theirs.fvalue))
    assert dict(report.vector) == {"price": 3, "form": 1}
    assert [name for name, _ in report.left] == ["idle"]


def test_the_regression_moves_a_lag_that_is_clearly_wrong_and_says_so():
    study, fits = fitted(tactic="backcast")
    wrong = [replace(f, lag=1) if f.factor == "price" else f for f in fits.lags.factors]
    fits = replace(fits, lags=replace(fits.lags, factors=tuple(wrong)))
    fit = refit_models(fits, study.project.recipe, MODELS[1:], SILENT).fits["lagged-regression"]
    assert dict(fit.regression.vector)["price"] == 3
    start, moved, *_ = fit.regression.decisions
    assert str(moved.what) == "price (t − 3) takes the place of price (t − 1)."
    assert moved.error < start.error
    table = table_for(fits.snapshot, study.project.recipe, fits.lags)
    shown = [str(one.title) for one in listed_columns(table, fits.snapshot, fit.regression.vector)]
    assert set(map(str, fit.regression.rows.names)) <= set(shown)
