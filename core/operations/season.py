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
from core.operations.outputs import LongTable
from core.operations.questions import open_questions, refuse_open
from core.operations.reading import ReadingOption, open_source
from core.progress import Progress
from core.project.study import Study
from core.season.outlook import outlook_on
from core.season.study import season_of
from core.season.wording import basis_lines, headline
from core.text import say

SEASON_COLUMNS = ("unit", "season", "so_far", "forecast", "lo80", "hi80", "lo95", "hi95", "target")
SEASON_OPTIONS = (
    ReadingOption("season", say("the column that names each season by its year")),
    ReadingOption("date", say("the column of dates or weeks")),
)


def open_season(source: Path | Sheet, options: Mapping[str, Any], progress: Progress) -> Opened:
    """The study that the season command follows.

    Here the target is a stage, which the yearly table need not have.
    """
    own = {option.name: str(options.get(option.name) or "") for option in SEASON_OPTIONS}
    roles = Roles(seasonal=True, season=own["season"], date=own["date"])
    going_on = {**options, "target": None, "no_questions": True}
    opened = open_source(source, going_on, progress, "season", roles)
    study, named = opened.study, options.get("target") or []
    if not options.get("no_questions"):
        # With no yearly table, the years' figures are only the finals of seasons that are over.
        tabled = any(t.role == "counts" for one in study.project.sources for t in one.tables)
        asked = open_questions(study, "forecast")
        refuse_open([one for one in asked if tabled or one in study.project.questions])
    for stage in [named] if isinstance(named, str) else named[-1:]:
        if (known := season_of(study)).stage_named(stage) is None:
            text = say(
                "There is no stage {name!q}. There are: {names}.", name=stage, names=known.stages
            )
            raise InputError(text)
        study = Study(
            study.project.but(season=study.project.season.but(stage=stage)), study.imported
        )
    return replace(opened, study=study)


def season(study: Study, as_of: object, ends: object, progress: Progress) -> LongTable:
    day = _day(as_of, "--as-of")
    snapshot = outlook_on(season_of(study), day).snapshot
    if ends is not None:
        choices = study.project.season
        choices = choices.with_dates(choices.dates_of(snapshot.year).but(ends=_day(ends, "--ends")))
        study = Study(study.project.but(season=choices), study.imported)
    known = season_of(study)
    if known.starts_from_forecast(snapshot.year):
        known = replace(known, forecast=pipeline.forecast(study, progress)[-1])
    outlook = outlook_on(known, day)
    so_far, rows = outlook.so_far(outlook.counted), list[tuple[Value, ...]]()
    for stream, at, running in zip(
        known.streams, known.subtotals.streams, outlook.running, strict=True
    ):
        figures = (figure[at] for figure in (so_far, *outlook.band.figures))
        rows += [(stream, snapshot.year, *figures, outlook.target)] if running else []
    return LongTable(SEASON_COLUMNS, rows, (headline(outlook), *basis_lines(outlook)))


def without_season(study: Study) -> Study:
    """The study with its plan on the forecast from before the season."""
    project = study.project
    return study.deciding(project.but(season=project.season.but(feeds_plan=False)))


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
