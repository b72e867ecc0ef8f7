import numpy as np
import pandas as pd
import pytest

from core import api
from core.commands.parser import run_command
from tests.tables import driven

ROLES = {"unit": "Programme", "period": "Year", "target": "Enrolled"}


@pytest.fixture
def table():
    y, x = driven(1, streams=3, periods=10)
    index = pd.MultiIndex.from_product(
        [["Law", "Право", "Art"], range(2015, 2025)], names=["Programme", "Year"]
    )
    frame = pd.DataFrame({"Enrolled": y.ravel(), "Fee": x.ravel().round(3)}, index)
    return frame.reset_index()


@pytest.mark.parametrize(
    ("name", "keywords", "options"),
    [
        ("read", {}, ""),
        ("lags", {"max_lag": 3}, "--max-lag 3"),
        (
            "forecast",
            {"model": "historical-average", "set": {"periods": 2}, "horizon": 2},
            "--model historical-average --set periods=2 --horizon 2",
        ),
        ("backtest", {"model": "last-value", "from_": 2022}, "--model last-value --from 2022"),
        ("plan", {"horizon": 1}, "--horizon 1"),
    ],
)
def test_a_function_gives_what_its_command_writes(table, tmp_path, name, keywords, options):
    source, out = tmp_path / "in.csv", tmp_path / "out.csv"
    table.to_csv(source, index=False)
    roles = [word for role, column in ROLES.items() for word in (f"--{role}", column)]
    assert run_command([name, str(source), *roles, *options.split(), "--out", str(out)]) == 0
    given, written = getattr(api, name)(table, **ROLES, **keywords), pd.read_csv(out, dtype=str)
    assert list(given) == list(written)
    for column in given:
        if pd.api.types.is_numeric_dtype(given[column]):
            np.testing.assert_allclose(given[column], written[column].astype(float))
        else:
            assert given[column].fillna("").tolist() == written[column].fillna("").tolist()


@pytest.mark.parametrize(
    "reshape",
    [
        lambda t: t.set_index(["Programme", "Year"]),
        lambda t: t.convert_dtypes().astype({"Programme": "category"}),
        lambda t: t.set_axis(range(500, 500 + 2 * len(t), 2)),
        lambda t: t.assign(Year=pd.PeriodIndex(t.Year.astype(str), freq="Y")),
        lambda t: t.pivot(index="Programme", columns="Year", values="Enrolled"),
        lambda t: t.pivot(index="Programme", columns="Year"),
    ],
    ids=["indexed", "nullable", "filtered", "periods", "wide", "two header rows"],
)
def test_a_frame_of_any_shape_gives_the_same_forecast(table, reshape):
    table.loc[3, "Enrolled"] = np.nan
    found = api.forecast(reshape(table), model="last-value", horizon=1)
    last = table[table.Year == 2024]
    assert found.period.tolist() == [2025] * 3
    assert (
        found.set_index("unit").forecast.to_dict() == last.set_index("Programme").Enrolled.to_dict()
    )


def test_dates_come_back_as_timestamps():
    days = pd.DataFrame({"Visits": np.arange(30) + 50}, pd.date_range("2026-01-01", periods=30))
    found = api.forecast(days, model="last-value", horizon=1)
    assert (found.period[0], found.forecast[0]) == (pd.Timestamp("2026-01-31"), 79)


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"horizon": 0}, "horizon"),
        ({"model": "hotspot"}, "not one of combination"),
        ({"decimal": "dot"}, "point, comma"),
        ({"target": "Intake"}, "no column “Intake”"),
    ],
)
def test_a_wrong_option_is_refused_with_its_cause(table, keywords, cause):
    with pytest.raises(api.InputError, match=cause):
        api.forecast(table, **keywords)


def test_a_misspelt_keyword_is_not_ignored(table):
    with pytest.raises(TypeError, match="horizn"):
        api.forecast(table, horizn=2)
