"""From a file to a study."""

from __future__ import annotations

import csv
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from python_calamine import CalamineWorkbook

from core.data.panel import Panel, Variable
from core.data.periods import Calendar
from core.progress import SILENT, Progress
from core.project.project import Project
from core.project.recipe import Recipe
from core.project.sources import Source
from core.project.starters import fit_recipe
from core.project.study import Study


@dataclass(frozen=True)
class Roles:
    unit: tuple[str, ...] = ()
    period: str = ""
    targets: tuple[str, ...] = ()


@dataclass(frozen=True)
class Opened:
    study: Study
    guesses: tuple[str, ...]
    warnings: tuple[str, ...]


def open_study(path: Path, roles: Roles = Roles(), progress: Progress = SILENT) -> Opened:
    if path.suffix == ".csv":
        sheets = [list(csv.reader(path.read_text(encoding="utf-8-sig").splitlines()))]
    else:
        book = CalamineWorkbook.from_path(path)
        sheets = [book.get_sheet_by_name(n, load_merged_cells=False).to_python() for n in book.sheet_names]
    facts, faculty = {}, {}
    for rows in sheets:
        for top, row in enumerate(rows):
            if {"year", "period"} & {str(c).lower() for c in row}:
                for line in rows[top + 1 :]:
                    cells = {str(k): v for k, v in zip(row, line) if v != ""}
                    role = {k.lower(): cells.pop(k) for k in list(cells) if k.lower() in ("year", "period", "unit", "programme", "faculty")}
                    unit, period = role.get("unit", role.get("programme", "")), role.get("year", role.get("period"))
                    faculty[unit] = role.get("faculty", "")
                    for name, value in cells.items() if period else ():
                        facts.setdefault(name, {})[unit, int(period)] = value
                break
    units = [u for u in faculty if u] or [""]
    index = {u: i for i, u in enumerate(units)}
    periods = [p for f in facts.values() for _, p in f]
    start, listed = min(periods), np.zeros((len(units), max(periods) - min(periods) + 1), bool)
    variables = []
    for name, found in facts.items():
        values = np.full((len(units) if any(u for u, _ in found) else 1, listed.shape[1]), np.nan)
        try:
            numbers, categories = [float(v) for v in found.values()], ()
        except ValueError:
            categories = tuple(sorted(set(map(str, found.values()))))
            numbers = [categories.index(str(v)) for v in found.values()]
        for (u, p), number in zip(found, numbers):
            values[index.get(u, 0), p - start] = number
            if u in index:
                listed[index[u], p - start] = True
        variables.append(Variable(name, values, categories))
    panel = Panel(tuple(units), tuple(faculty[u] for u in units), Calendar(), start, tuple(variables), listed)
    targets = roles.targets or [n for n in panel.names if n in ("y", "Enrolled")]
    recipe = fit_recipe(Recipe(targets=targets, cap="Places"), panel)
    return Opened(Study(Project(sources=(Source(path=str(path)),), recipe=recipe), panel), (), ())
