"""The commands as functions, with DataFrames in and out. Installed, they are `intake_planner`'s.

Each takes a path or a DataFrame, and its command's options as keywords. A fault in the input
raises `InputError`. A result's `attrs` hold what was "understood", and the command's "notes".
"""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from core.errors import InputError
from core.exporting.plan_files import export_plan
from core.files import guarding
from core.importing.files.grid import grid_of
from core.importing.files.sheets import Sheet
from core.importing.opening import Opened
from core.importing.understood import account
from core.operations import outputs
from core.operations import season as seasons
from core.operations.choices import not_one_of, with_recipe
from core.operations.reading import READING_OPTIONS, Work, open_source
from core.operations.what_if import with_what_ifs
from core.progress import SILENT

__all__ = ["InputError", "backtest", "forecast", "lags", "plan", "read", "season"]

Data = str | os.PathLike[str] | pd.DataFrame
_PERIOD_COLUMNS = ("origin", "period")


def read(data: Data, **reading: Any) -> pd.DataFrame:
    """What was understood of the data, one value to a row."""
    opened = _open(data, reading, "read")
    return _frame(outputs.read(opened.study), opened)


def lags(
    data: Data, *, max_lag: int | None = None, method: str | None = None, **reading: Any
) -> pd.DataFrame:
    """After how many periods each factor acts."""
    opened = _open(data, reading)
    return _frame(outputs.lags(opened.study, max_lag, method, SILENT)[0], opened)


def forecast(
    data: Data,
    *,
    horizon: int | None = None,
    model: str | None = None,
    set: Mapping[str, Any] | None = None,
    funnel: bool = False,
    **reading: Any,
) -> pd.DataFrame:
    """Each programme's forecast, with its 80% and 95% ranges."""
    opened = _open(data, reading, "forecast")
    return _frame(outputs.forecast(opened.study, horizon, model, set or {}, funnel, SILENT), opened)


def backtest(
    data: Data,
    *,
    horizon: int | None = None,
    model: str | Sequence[str] = (),
    from_: int | str | datetime | None = None,
    set: Mapping[str, Any] | None = None,
    funnel: bool = False,
    **reading: Any,
) -> pd.DataFrame:
    """Forecasts from past origins, beside what then happened."""
    opened, models = _open(data, reading), [model] if isinstance(model, str) else model
    table, _ = outputs.backtest(opened.study, horizon, models, from_, set or {}, funnel, SILENT)
    return _frame(table, opened)


def plan(
    data: Data,
    *,
    horizon: int | None = None,
    what_if: str | Sequence[str] | Mapping[str, str | float] = (),
    share_places: int | None = None,
    share_for: str = "intake",
    whole_groups: bool = False,
    no_season: bool = False,
    out: str | PathLike[str] | None = None,
    **reading: Any,
) -> pd.DataFrame:
    """Intake, students, groups, teaching load, posts and money, as one long table.

    `what_if` is like "tuition=+10%", a list of such, or {"tuition": 0.1}. `out` also writes
    the plan as a workbook (.xlsx) or as a paper for Word (.docx). With `no_season`, the plan
    rests on the forecast though a season is under way.
    """
    opened = _open(data, reading, "plan")
    study = with_what_ifs(with_recipe(opened.study, horizon=horizon), what_if)
    study = seasons.without_season(study) if no_season else study
    share = None if share_places is None else (share_places, share_for, whole_groups)
    if out is not None and Path(out).suffix.lower() not in (".xlsx", ".docx"):
        raise not_one_of("out", Path(out).suffix, (".xlsx", ".docx"))
    table, study, results = outputs.plan(study, SILENT, share)
    if out is not None:
        given = [Path(source.path) for source in study.project.sources if source.path]
        with guarding(given):
            export_plan(Path(out), given[0].stem if given else "", study, results)
    return _frame(table, opened)


def season(
    data: Data,
    *,
    season: str | None = None,
    date: str | None = None,
    as_of: str | date | None = None,
    ends: str | date | None = None,
    **reading: Any,
) -> pd.DataFrame:
    """Where each programme will end the latest season, with its 80% and 95% ranges."""
    options = {**reading, "season": season, "date": date}
    opened = _warned(seasons.open_season(_source(data, reading), options, SILENT), depth=3)
    return _frame(seasons.season(opened.study, as_of, ends, SILENT), opened)


def _open(data: Data, reading: Mapping[str, Any], work: Work = "study") -> Opened:
    return _warned(open_source(_source(data, reading), reading, SILENT, work), depth=4)


def _source(data: Data, reading: Mapping[str, Any]) -> Path | Sheet:
    known = [option.name for option in READING_OPTIONS]
    if unknown := [name for name in reading if name not in known]:
        raise TypeError(f"Unexpected keyword {unknown[0]!r}. Those for reading are {known}.")
    return _sheet(data) if isinstance(data, pd.DataFrame) else Path(data)


def _warned(opened: Opened, depth: int) -> Opened:
    for warning in opened.warnings:
        warnings.warn(str(warning), stacklevel=depth)
    return opened


def _sheet(frame: pd.DataFrame) -> Sheet:
    """The cells that the frame would fill in Excel. An index that only numbers rows is left out."""
    index = frame.index
    if index.name is None and isinstance(index, pd.DatetimeIndex | pd.PeriodIndex):
        frame = frame.rename_axis(index="Date")
    numbering = not any(index.names) and pd.api.types.is_integer_dtype(index)
    if not numbering:
        # An index's name belongs in the lowest row of the header.
        frame = frame.reset_index(col_level=-1, allow_duplicates=True)
    header = [frame.columns.get_level_values(level) for level in range(frame.columns.nlevels)]
    rows: list[Iterable[Any]] = [*header, *frame.itertuples(index=False, name=None)]
    return Sheet("DataFrame", grid_of(([_plain(v) for v in row] for row in rows), "DataFrame"))


def _plain(value: Any) -> object:
    if pd.isna(value) is True:
        return None
    if isinstance(value, pd.Period):
        value = value.year if value.freqstr.startswith("Y") else value.start_time
    if isinstance(value, pd.Timestamp):
        return value.to_pydatetime().replace(tzinfo=None)
    value = value.item() if isinstance(value, np.generic) else value
    # No workbook holds an infinite number, so the reader meets it as text and names its cell.
    return str(value) if isinstance(value, float) and np.isinf(value) else value


def _frame(table: outputs.LongTable, opened: Opened) -> pd.DataFrame:
    frame = pd.DataFrame(list(table.rows), columns=list(table.columns))
    numbered = opened.study.panel.calendar.numbered
    for name in frame.columns.intersection(list(_PERIOD_COLUMNS)):
        frame[name] = frame[name].astype("int64") if numbered else pd.to_datetime(frame[name])
    frame.attrs = {
        "understood": [*map(str, account(opened.study))],
        "notes": [*map(str, table.notes)],
    }
    return frame
