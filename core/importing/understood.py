"""What was understood of the sources: the students, and the role of each sheet and column."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from core.data.panel import Panel
from core.data.streams import Label, LabelKind
from core.errors import Place
from core.project.kinds import NO_INTAKE
from core.project.ledger import REASONS
from core.project.sources import Role, Source, Table, TableRole
from core.project.study import Study
from core.text import Message, say, say_count

TABLE_ROLES: Mapping[TableRole, Message] = {
    "counts": say("The counts"),
    "applicants": say("One row for each applicant"),
    "season": say("Counts to date in the season"),
    "factors": say("Factors, places or prices"),
    "inputs": say("Planning inputs"),
    "view": say("Not used: the same students again"),
    "unrelated": say("Not used"),
}
COLUMN_ROLES: Mapping[Role, Message] = {
    "programme": say("Programme"),
    "breakdown": say("Breakdown"),
    "summed": say("Breakdown, added up"),
    "faculty": say("Faculty"),
    "code": say("Code"),
    "attribute": say("Description"),
    "period": say("Period"),
    "date": say("Date or week"),
    "value": say("Figures"),
    "variable": say("Names the figures"),
    "plan mark": say("Plan or actual"),
    "stage": say("Stage reached"),
    "person": say("Applicant's number"),
    "withdrawal": say("Date of withdrawal"),
    "ignore": say("Not used"),
}
_KINDS: Mapping[LabelKind, Message] = {
    "programme": say("Programme"),
    "faculty": say("Faculty"),
    "form": say("Form of study"),
    "funding": say("Funding"),
    "level": say("Level"),
    "sex": say("Sex"),
    "origin": say("Origin"),
    "campus": say("Campus"),
    "term": say("Term of entry"),
}
# Of many tables that are read alike, such as a sheet for each year, the first few say it all.
_MOST_TABLES = 4


@dataclass(frozen=True)
class ColumnUse:
    """Columns that differ only in their period, or their programme, are one entry."""

    name: str | Message
    role: Role
    indexes: tuple[int, ...]


def summary(study: Study) -> Message:
    """The latest total first, since that is the figure which an office can check at a glance."""
    panel, targets = study.panel, study.project.recipe.targets
    if not targets:
        return say_count(
            "{count} column was read. Choose what to forecast.",
            "{count} columns were read. Choose the one to forecast.",
            len(panel.names),
        )
    periods = panel.periods_with(targets[-1])
    if not periods:
        return say(
            "{name!q} has no figures left. Choose another column, or undo.", name=targets[-1]
        )
    latest = panel.per_stream(targets[-1])[:, periods[-1] - panel.start]
    values = {
        "name": targets[-1],
        "total": float(np.nansum(latest)),
        "last": panel.calendar.label(periods[-1]),
        "first": panel.calendar.label(periods[0]),
    }
    if targets[-1] in study.project.recipe.holding(*NO_INTAKE):
        return say("{name!q} has figures from {first} to {last}.", **values)
    if not _has_programmes(panel):
        return say("{name!q} was {total:,.0f} in {last}. The history begins in {first}.", **values)
    # A bachelor's and a master's of one name are two.
    levels = [label.members for label in panel.labels if label.kind == "level"]
    counted = np.flatnonzero(np.isfinite(latest))
    return say_count(
        "{name!q} was {total:,.0f} in {last}, in {count:,} programme. "
        "The history begins in {first}.",
        "{name!q} was {total:,.0f} in {last}, in {count:,} programmes. "
        "The history begins in {first}.",
        len({(panel.programmes[row], *(one[row] for one in levels)) for row in counted}),
        **values,
    )


def details(study: Study) -> Iterator[Message]:
    """The programmes, their breakdowns and the factors."""
    panel, recipe = study.panel, study.project.recipe
    if _has_programmes(panel):
        yield say("Programmes: {names}.", names=dict.fromkeys(filter(None, panel.programmes)))
    for label in panel.breakdowns:
        yield say("Kept apart by {label!q}: {names}.", label=title_of(label), names=label.distinct)
    if seasons := panel.applications:
        latest = seasons.seasons[-1]
        day = seasons.name_of(latest.year, study.project.season.today_in(seasons))
        yield say("Counts within seasons, up to {day}: {names}.", day=day, names=seasons.stages)
    if factors := _factors(panel, study):
        yield say("Factors: {names}.", names=factors)
    if recipe.cap:
        yield say("Places: {name!q}.", name=recipe.cap)


def title_of(label: Label) -> str | Message:
    return label.name or _KINDS.get(label.kind) or say("Breakdown")


def column_uses(table: Table) -> list[ColumnUse]:
    groups = defaultdict[tuple[str, Role, bool], list[int]](list)
    for column in table.columns:
        spread = bool(column.period or column.programme)
        if column.name or spread or column.role != "ignore":
            groups[column.name, column.role, spread].append(column.index)
    uses = []
    for (name, role, spread), indexes in groups.items():
        ends = [
            c.period or c.programme for c in table.columns if c.index in (indexes[0], indexes[-1])
        ]
        title: str | Message = name or say("Column with no heading")
        if spread:
            title = say(
                "{name}, {first} to {last}", name=name or table.name, first=ends[0], last=ends[-1]
            )
        uses.append(ColumnUse(title, role, tuple(indexes)))
    return uses


def table_title(source: Source, table: Table) -> str | Message:
    """Its sheet, and where that has several tables, its first cell."""
    alone = sum(other.sheet == table.sheet for other in source.tables) == 1
    return table.sheet if alone else Place(table.sheet, table.top, table.left).message


def purpose(study: Study, name: str) -> Message | str:
    """What the forecast does with a column's figures."""
    recipe = study.project.recipe
    if name in recipe.targets:
        return say("What is forecast")
    if name == recipe.cap:
        return say("Places")
    factor = recipe.factor(name)
    if factor.holds == "students" and factor.study_year:
        return say("The students of study year {year}", year=factor.study_year)
    if factor.holds in ("students", "returning") and not factor.used:
        return say("The students on the books")
    if name not in _factors(study.as_read, study):
        return ""
    return say("A factor for later years") if recipe.factor(name).is_outcome else say("Factor")


def idle_sheets(source: Source) -> list[str]:
    """Those with neither a table nor planning inputs."""
    busy = {table.sheet for table in source.tables}
    return [sheet for sheet in source.sheets if sheet not in busy]


def account(study: Study) -> Iterator[Message]:
    """All of it in a few lines, for a command."""
    yield summary(study)
    yield from details(study)
    entries = study.project.ledger.entries if study.project.ledger else ()
    for reason in dict.fromkeys(one.reason for one in entries if one.key):
        rows = {
            one.name or one.place.cell: 0 for one in entries if one.key and one.reason == reason
        }
        yield say("{role}: {names}.", role=REASONS[reason], names=rows)
    for source in study.project.sources:
        sheets = defaultdict[Message, list[str]](list)
        for table in source.tables:
            sheets[TABLE_ROLES[table.role]].append(table.sheet)
        sheets[TABLE_ROLES["unrelated"]] += idle_sheets(source)
        for role, names in sheets.items() if len(source.sheets) > 1 else ():
            if names:
                yield say("{role}: sheets {names}.", role=role, names=dict.fromkeys(names))
        layouts = {tuple(column_uses(t)): t for t in reversed(source.tables) if t.used}
        for uses, table in list(layouts.items())[::-1][:_MOST_TABLES]:
            yield _columns(table.sheet, uses)


def _has_programmes(panel: Panel) -> bool:
    kinds = [label.kind for label in panel.labels]
    return any(panel.streams) and (not kinds or "programme" in kinds)


def _columns(sheet: str, uses: tuple[ColumnUse, ...]) -> Message:
    listed = say("Columns of {sheet!q}.", sheet=sheet)
    for role in dict.fromkeys(use.role for use in uses):
        names = [use.name for use in uses if use.role == role]
        listed = say("{text} {role}: {names}.", text=listed, role=COLUMN_ROLES[role], names=names)
    return listed


def _factors(panel: Panel, study: Study) -> list[str]:
    recipe = study.project.recipe
    unused = {*recipe.targets, recipe.cap, *(f.name for f in recipe.factors if not f.used)}
    return [name for name in panel.names if name not in unused]
