"""The season command's work."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any

from core import pipeline
from core.errors import InputError
from core.exporting.csv_file import Value
from core.importing.files.sheets import Sheet
from core.importing.opening import Opened
from core.importing.options import Roles
from core.importing.parsing.words import same_name
from core.operations.outputs import LongTable
from core.operations.reading import ReadingOption, open_source
from core.progress import Progress
from core.project.study import Study
from core.season.outlook import outlook_on
from core.season.setting import setting_of
from core.season.wording import headline
from core.text import say

SEASON_COLUMNS = ("unit", "season", "so_far", "forecast", "lo80", "hi80", "lo95", "hi95", "target")
SEASON_OPTIONS = (
    ReadingOption("season", say("the column that names each season by its year")),
    ReadingOption("date", say("the column of dates or weeks")),
)


def open_season(source: Path | Sheet, options: Mapping[str, Any], progress: Progress) -> Opened:
    """Here the target is a stage, which the yearly table need not have."""
    own = {option.name: str(options.get(option.name) or "") for option in SEASON_OPTIONS}
    roles = Roles(seasonal=True, season=own["season"], date=own["date"])
    opened = open_source(source, {**options, "target": None}, progress, "season", roles)
    study, named = opened.study, options.get("target") or []
    for stage in [named] if isinstance(named, str) else named[-1:]:
        stages = setting_of(study).stages
        if not any(same_name(stage, name) for name in stages):
            text = say("There is no stage {name!q}. There are: {names}.", name=stage, names=stages)
            raise InputError(text)
        study = Study(
            study.project.but(season=study.project.season.but(stage=stage)), study.imported
        )
    return replace(opened, study=study)


def season(study: Study, as_of: object, ends: object, progress: Progress) -> LongTable:
    day = _day(as_of, "--as-of")
    standing = outlook_on(setting_of(study), day).standing
    if ends is not None:
        choices = study.project.season
        choices = choices.with_dates(choices.dates_of(standing.year).but(ends=_day(ends, "--ends")))
        study = Study(study.project.but(season=choices), study.imported)
    setting = setting_of(study)
    if setting.starts_from_forecast(standing.year):
        setting = replace(setting, forecast=pipeline.forecast(study, progress)[-1])
    outlook = outlook_on(setting, day)
    first = len(setting.subtotals) - len(setting.units)
    figures = zip(outlook.so_far[first:], *(f[first:] for f in outlook.band.figures), strict=True)
    rows: list[tuple[Value, ...]] = [
        (unit, standing.year, *own, outlook.target)
        for unit, own, running in zip(setting.units, figures, outlook.running, strict=True)
        if running
    ]
    return LongTable(SEASON_COLUMNS, rows, (headline(outlook),))


def _day(given: object, option: str) -> int | None:
    try:
        return None if given is None else date.fromisoformat(str(given).strip()[:10]).toordinal()
    except ValueError:
        text = say(
            "{option}: {given!q} is not a date. Write it like 2026-07-15.",
            option=option,
            given=str(given),
        )
        raise InputError(text) from None
