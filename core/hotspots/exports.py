"""Next week's hotspots as a CSV file, a workbook or GeoJSON."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from core.errors import InputError
from core.exporting.csv_file import Value, write_csv
from core.exporting.listing import Listing, Style
from core.exporting.sheet import TOP, OutputBook, OutputSheet, writing
from core.files import replacing
from core.hotspots.catalogue import MAP_MODELS
from core.hotspots.evaluation import Hotspots, top_places
from core.progress import SILENT, Progress
from core.text import Message, joined, say

KINDS = {".xlsx": say("Excel workbook"), ".geojson": say("GeoJSON map"), ".csv": say("CSV file")}
_COLUMNS = ("date", "hour", "lat", "lon", "forecast")
_PLACE: list[tuple[Message, Style]] = [(say("Latitude"), "plain"), (say("Longitude"), "plain")]


def check_kind(path: Path) -> None:
    if path.suffix.lower() not in KINDS:
        raise InputError(say("{path} must end in .xlsx or .geojson or .csv.", path=path.name))


def export_hotspots(path: Path, found: Hotspots, progress: Progress = SILENT) -> None:
    check_kind(path)
    match path.suffix.lower():
        case ".csv":
            write_csv(path, _COLUMNS, _rows(found))
        case ".geojson":
            with replacing(path) as file:
                file.write(json.dumps(_features(found)).encode("utf-8"))
        case _:
            with writing(path) as book:
                _write_sheets(book, found)


def _rows(found: Hotspots) -> Iterator[tuple[Value, ...]]:
    grid, days = found.grid, [day.isoformat() for day in found.coming.days]
    for (day, segment, row, column), count in np.ndenumerate(found.forecast):
        place = grid.latitude(row), grid.longitude(column)
        yield days[day], grid.segments[segment], *place, round(float(count), 3)


def _features(found: Hotspots) -> dict[str, object]:
    """One square for each cell, with a property for the week and for each day and segment."""
    grid, features = found.grid, []
    slots = [f"{day} {hour:02}:00" for day in found.coming.days for hour in grid.segments]
    for row, column in np.ndindex(grid.rows, grid.columns):
        counts = found.forecast[..., row, column].ravel()
        corners = ((-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5), (-0.5, -0.5))
        ring = [(grid.longitude(column + x), grid.latitude(row + y)) for x, y in corners]
        figures = np.round([counts.sum(), *counts], 3).tolist()
        features.append(
            {
                "type": "Feature",
                "geometry": {"type": "Polygon", "coordinates": [ring]},
                "properties": dict(zip(["week", *slots], figures, strict=True)),
            }
        )
    return {"type": "FeatureCollection", "features": features}


def _write_sheets(book: OutputBook, found: Hotspots) -> None:
    days = found.coming.days
    hint = say(
        "Events expected from {first} to {last}. {model}.",
        first=str(days[0]),
        last=str(days[-1]),
        model=MAP_MODELS[found.model].title,
    )
    _listed(book, hint, _top_places(found))
    _draw_map(
        OutputSheet(book, str(say("Map")), str(joined([hint, say("North is at the top.")]))), found
    )
    if errors := found.errors():
        rows = [(str(MAP_MODELS[name].title), float(error)) for name, error in errors.items()]
        columns: list[tuple[Message, Style]] = [(say("Model"), "text"), (say("RMSE"), "decimal")]
        tested = say(
            "The error for one cell and segment, in the last {count} days.",
            count=7 * len(found.past),
        )
        _listed(book, tested, _listing(say("Accuracy"), columns, rows))
    columns = [
        (say("Date"), "text"),
        (say("From hour"), "plain"),
        *_PLACE,
        (say("Events"), "decimal"),
    ]
    _listed(book, hint, _listing(say("Forecast"), columns, list(_rows(found))))


def _top_places(found: Hotspots) -> Listing:
    grid, rows = found.grid, []
    for spot in top_places(found.forecast.sum(axis=(0, 1))):
        own = found.forecast[..., spot.row, spot.column]
        day, segment = divmod(int(own.argmax()), own.shape[1])
        place = round(grid.latitude(spot.row), 5), round(grid.longitude(spot.column), 5)
        busiest = f"{found.coming.days[day]:%A %Y-%m-%d}, {grid.hours(segment)}"
        rows.append((*place, spot.events, spot.share, busiest, float(own.max())))
    figures: list[tuple[Message, Style]] = [
        (say("Events in\nthe week"), "whole"),
        (say("Share"), "percent"),
    ]
    figures += [(say("Busiest"), "text"), (say("Events then"), "whole")]
    return _listing(say("Top places"), [*_PLACE, *figures], rows)


def _listing(
    title: Message, columns: Sequence[tuple[Message, Style]], rows: Sequence[Sequence[Value]]
) -> Listing:
    return Listing(str(title), [(str(heading), style) for heading, style in columns], rows)


def _listed(book: OutputBook, hint: Message, listing: Listing) -> None:
    sheet = OutputSheet(book, listing.title, str(hint))
    sheet.listing(TOP, listing)
    sheet.freeze(TOP, 0)


def _draw_map(sheet: OutputSheet, found: Hotspots) -> None:
    grid, week = found.grid, found.forecast.sum(axis=(0, 1))
    for column in range(grid.columns):
        sheet.cell(TOP, column + 1, round(grid.longitude(column), 4), "plain", "muted")
    for line, row in enumerate(reversed(range(grid.rows)), start=TOP + 1):
        sheet.cell(line, 0, round(grid.latitude(row), 4), "plain", "muted")
        sheet.page.set_row(line, 30)
        for column, count in enumerate(week[row].tolist(), start=1):
            sheet.cell(line, column, count, "whole")
    shades = {"type": "2_color_scale", "min_color": "#FFFFFF", "max_color": "#6FB7E6"}
    sheet.page.conditional_format(TOP + 1, 1, TOP + grid.rows, grid.columns, shades)
    sheet.one_page = True
