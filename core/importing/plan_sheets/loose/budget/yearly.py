"""A budget with several columns for one year, such as quarters, or plan and actual."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from core.importing.files.sheets import Cell
from core.importing.parsing import words
from core.importing.parsing.breakdowns import ANY_MEMBER
from core.importing.parsing.dates import is_part_of_year
from core.importing.plan_sheets.headings import (
    amount_in,
    read_heading,
    twins,
    without_years,
    year_in,
)
from core.importing.plan_sheets.loose.budget.sides import among, whole_side
from core.importing.plan_sheets.loose.lines import Line
from core.importing.plan_sheets.naming import Names

_ACTUAL = words.listed("actual", "plan_outturn")
_VERSIONS = words.listed(
    "actual", "plan_outturn", "planned", "change", "to_date", "total", "plan_past"
)
# Two versions of a year's figure are this alike. A smaller one is of a part of the year.
_ALIKE = 0.7
_SCALES = {1e3: "thousands", 1e4: "万", 1e6: "millions"}


def one_column_a_year(lines: Sequence[Line], names: Names, planned: int) -> list[Line]:
    """A sheet's lines. A budget's keep the whole year's figure, or the sum of its parts."""
    kept, sums = {line: dict(line.heads) for line in lines}, dict[tuple[int, int], Cell]()
    for heads, own in _budgets(lines):
        for year, alike in _by_year(heads, own[0], planned).items():
            counted = _counted(own, alike, names)
            for line in (one for one in own if kept[one].keys() & counted):
                kept[line] = {c: head for c, head in kept[line].items() if c not in alike}
                kept[line][counted[0]] = _unit_of(heads[counted[0]], year)
                if counted[1:]:
                    sums[line.row, counted[0]] = sum(_amount(line, column) for column in counted)
    if sums:
        sheet = replace(lines[0].sheet, rows=lines[0].sheet.grid.changed(sums))
        kept = {replace(line, sheet=sheet): heads for line, heads in kept.items()}
    return [replace(line, heads=heads) for line, heads in kept.items() if heads]


def _by_year(
    heads: Mapping[int, str], line: Line, planned: int
) -> dict[int | None, dict[int, str]]:
    """The headings of each year. Under the title of a past year, plan and actual are both its."""
    past = any((year_in(text) or planned) < planned for text in (*line.sections, *line.titles))
    compared = past and any(map(_ACTUAL.within, heads.values()))
    dated = {} if compared else twins(heads.values(), planned)
    years = defaultdict[int | None, dict[int, str]](dict)
    for column, head in heads.items():
        years[dated[head][1] if head in dated else year_in(head)][column] = head
    return {year: alike for year, alike in years.items() if year} or years


def _unit_of(head: str, year: int | None) -> str:
    """A heading with only this one's year and unit."""
    unit = read_heading(head, ())
    return f"{year or ''} {unit.currency} {_SCALES.get(unit.scale, '')}".strip()


def _budgets(lines: Sequence[Line]) -> Iterator[tuple[Mapping[int, str], list[Line]]]:
    """The headings over each total of income or costs, with all the lines under them."""
    totals = (one for one in lines if any(map(whole_side, one.labels)))
    for heads in {tuple(one.heads.items()): one.heads for one in totals}.values():
        yield heads, [one for one in lines if one.labels and heads.items() & one.heads.items()]


def _amount(line: Line, column: int) -> float:
    return amount_in(line.text(column), 1000)


def _counted(lines: Sequence[Line], heads: Mapping[int, str], names: Names) -> list[int]:
    """The columns that make the year's figure. None are chosen among faculties and the like."""
    sizes = {c: np.abs([_amount(line, c) for line in lines]).sum() for c in heads}
    versions = any(_VERSIONS.within(text) for text in heads.values())
    compared = any(_ACTUAL.within(t) or words.CHANGE.within(t) for t in heads.values())
    members = any(names.scopes(text) or ANY_MEMBER.are(text) for text in heads.values())
    if len(heads) < 2 or (members and not compared):
        return []
    if all(is_part_of_year(without_years(text).strip()) for text in heads.values()):
        return [*heads]
    largest, *others = sorted(heads, key=lambda column: -sizes[column])
    near = [column for column in others if sizes[column] >= _ALIKE * sizes[largest]]
    if versions or near or among(sizes[largest], [sum(sizes[column] for column in others)]):
        return [max([largest, *near], key=lambda column: _ACTUAL.within(heads[column]))]
    aside = (words.REMARK, words.CODE, words.SERIAL)
    return [c for c, t in heads.items() if "%" not in t and not any(k.within(t) for k in aside)]
