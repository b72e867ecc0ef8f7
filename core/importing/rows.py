"""Whose figures each row of a table holds, for which period, and of which measure."""

from __future__ import annotations

from dataclasses import dataclass

from core.importing import words
from core.importing.body import Body, body_of
from core.importing.dates import split_period
from core.importing.period_columns import join_periods
from core.importing.sheets import Sheet
from core.project.sources import Meaning, Role, Table

PARTING = " / "


@dataclass(frozen=True, eq=False)
class Rows:
    """Each list has an entry for every row of the body. It is empty where nothing is said."""

    body: Body
    units: list[str]
    faculties: list[str]
    codes: list[str]
    periods: list[str]
    variables: list[str]


def label_rows(sheet: Sheet, table: Table) -> Rows:
    body = body_of(sheet, table)
    codes = table.having("code")
    return Rows(
        body,
        units=_joined(body, table, "unit", "unit", PARTING),
        faculties=_joined(body, table, "faculty", "faculty", PARTING),
        codes=body.labels(codes[0].index) if codes else [""] * len(body.rows),
        periods=period_texts(body, table),
        variables=_joined(body, table, "variable", "variable", " "),
    )


def period_texts(body: Body, table: Table) -> list[str]:
    if columns := table.having("period"):
        return join_periods(body, [(column.index, column.name) for column in columns])
    if table.sections == "period":
        return [split_period(section)[0] or section for section in body.sections]
    return [table.caption if table.caption_is == "period" else ""] * len(body.rows)


def _joined(body: Body, table: Table, role: Role, meaning: Meaning, parting: str) -> list[str]:
    columns = table.having(role)
    parts = [body.labels(column.index) for column in columns]
    for position, column in enumerate(columns):
        if not _is_own_output(table):
            carried = body.carried(column.index, parts[position])
            # A blank study form under a new programme is not the last programme's form.
            fresh = body.labels(columns[position - 1].index) if position else [""] * len(carried)
            rows = zip(parts[position], carried, fresh, strict=True)
            parts[position] = [own if begun else last for own, last, begun in rows]
    if table.sections == meaning:
        parts.insert(len(parts) if role == "unit" else 0, body.sections)
    if table.caption_is == meaning:
        parts.insert(len(parts) if role == "unit" else 0, [table.caption] * len(body.rows))
    if len(parts) < 2:
        return parts[0] if parts else [""] * len(body.rows)
    return [parting.join(filter(None, row)) for row in zip(*parts, strict=True)]


def _is_own_output(table: Table) -> bool:
    """There an empty unit marks a figure that all programmes share."""
    names = [words.fold(column.name) for column in table.columns]
    return names == ["unit", "period", "variable", "value"]
