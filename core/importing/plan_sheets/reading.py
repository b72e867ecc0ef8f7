"""From the planning sheets of a project's sources to its inputs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from itertools import starmap
from math import isclose
from typing import Any

import numpy as np

from core.data.scopes import Scopes
from core.data.streams import PARTING, Label, stream_name
from core.errors import Place
from core.importing.files.sheets import Sheet
from core.importing.plan_sheets.currencies import Currencies
from core.importing.plan_sheets.finding import has_lines_across, turned
from core.importing.plan_sheets.gathered import Gathered
from core.importing.plan_sheets.guessing import confirm_together
from core.importing.plan_sheets.limits import without_partial_places
from core.importing.plan_sheets.loose.lines import loose_lines
from core.importing.plan_sheets.loose.reading import (
    apply_coefficients,
    carry_retentions,
    read_loose,
)
from core.importing.plan_sheets.mixing import (
    merge_parts,
    part_study_years,
    parts_counted,
    with_parts,
)
from core.importing.plan_sheets.naming import Names
from core.importing.plan_sheets.payers import ask_about_grant_places, ask_if_filled, ask_who_pays
from core.importing.plan_sheets.prices import rival_fees, with_price_list_asked
from core.importing.plan_sheets.ratios import drop_observed_ratios
from core.importing.plan_sheets.strangers import settle_strangers
from core.importing.plan_sheets.tables.dating import date_past_rates, keep_last_rates
from core.importing.plan_sheets.tables.history import (
    FEW_YEARS,
    is_brief,
    read_beside_counts,
    read_prices,
    take_yearly_rates,
)
from core.importing.plan_sheets.tables.labels import own_part
from core.importing.plan_sheets.tables.leftovers import read_leftovers, take_class_size
from core.importing.plan_sheets.tables.reading import fees_by_the_year, read_table
from core.importing.plan_sheets.tables.titles import institution_in
from core.importing.plan_sheets.transfers import TRANSFER, count_transfers_from_entry
from core.importing.plan_sheets.units import note_spans
from core.importing.plan_sheets.unused import note_unused, unused_tables
from core.project.meaning.inquiry import MATERIAL, Inquiry
from core.project.plan_forms import NORMS, ROW_FORMS, STUDENTS
from core.project.plan_updates import with_sheets
from core.project.planning import Census, Cohort, PlanInputs, Planning
from core.project.scopes import all_streams
from core.project.sources import Column, Source, Table
from core.project.study import Study

# The periods whose intake a number of places is held against.
_RECENT = 5

OnSheet = tuple[Sheet, Table]


def with_plan_sheets(
    study: Study, books: Sequence[tuple[Source, Sequence[Sheet]]], inquiry: Inquiry
) -> Study:
    """The study with its sheets' inputs, and each undated table marked as inputs or not used."""
    tables = [
        (sheet, table)
        for source, sheets in books
        for sheet in sheets
        for table in source.tables
        if table.sheet == sheet.name
    ]
    streams = all_streams(study)
    every = [sheet for _, sheets in books for sheet in sheets]
    if len(fees := rival_fees(study)) > 1:
        bare = study.project.planning.but(price_list="")
        trial = study.deciding(study.project.but(planning=bare))
        if not _gather(trial, streams, every, tables, Inquiry(inquiry.decisions))[0].largest_fee:
            study = with_price_list_asked(study, fees, inquiry)
    found, used = _gather(study, streams, every, tables, inquiry)
    if found.dated_rates:
        # Whatever it would ask has been asked about the planned year.
        aside = Inquiry(inquiry.decisions)
        keep_last_rates(found, _gather(study, streams, every, tables, aside, back=1)[0])
    sources = []
    for source, sheets in books:
        own = {table for sheet, table in used if sheet in sheets}
        free = {table for sheet, table in tables if sheet in sheets and _is_open(sheet, table)}
        roles = {t: "inputs" if t in own else "unrelated" for t in source.tables if t in free}
        # A table that gave no inputs, though the user said that it has some, is named as unused.
        marked = {t: t.but(role=r, confirmed=t.confirmed and r == t.role) for t, r in roles.items()}
        added = sorted(own.difference(source.tables), key=lambda table: table.sheet)
        sources.append(source.but(tables=[*(marked.get(t, t) for t in source.tables), *added]))
        found.unused += unused_tables(sources[-1], sheets)
    study = _with_entrants_known(found, study)
    settle_strangers(found)
    ask_who_pays(found, study)
    ask_about_grant_places(found)
    study = without_partial_places(found, study)
    ask_if_filled(found, study)
    date_past_rates(found)
    note_unused(found)
    confirm_together(inquiry, found.shown, bool(found.budget_totals))
    rows: dict[str, Any] = {name: list(table.values()) for name, table in found.tables.items()}
    given = {name: value for name, value in found.norms.items() if value is not None}
    # A cover sheet may name the university, where the history's title does not.
    covers = (
        s.text(r, s.filled(r)[0])
        for s in every[:1]
        for r in s.between(0, 1)
        if len(s.filled(r)) == 1
    )
    hints = {
        "currency": found.money.main,
        "institution": found.institution or institution_in(covers),
    }
    read = PlanInputs(norms=NORMS.build(hints | given), **rows)
    planning = _with_shared_groups(with_sheets(study, read, found.budget_totals), streams).but(
        price_scales=[one for one in found.scales.items() if one[1] != 1],
        lacks_group_size=not found.has_group_size,
    )
    return study.deciding(study.project.but(sources=sources, planning=planning))


def _gather(
    study: Study,
    streams: Scopes,
    sheets: Sequence[Sheet],
    tables: Sequence[OnSheet],
    inquiry: Inquiry,
    back: int = 0,
) -> tuple[Gathered, set[OnSheet]]:
    """The inputs at the rates of `back` years before the planned one, and the tables with any."""
    panel, recipe = study.panel, study.project.recipe
    parts = parts_counted(streams, [one for one in tables if one[1].role == "inputs"])
    latest = [p for name in recipe.targets[-1:] for p in panel.periods_with(name)][-_RECENT:]
    intakes = np.zeros((len(streams.names), len(latest) or 1))
    if latest and recipe.targets[-1] not in recipe.holding("stage"):
        recent = panel.per_stream(recipe.targets[-1])[:, np.array(latest) - panel.start]
        intakes[: len(recent)] = np.nan_to_num(recent)
    ways = len(parts.members) if parts else 1
    planned = max(latest, default=0) + 1
    found = Gathered(
        Names(with_parts(streams, parts) if parts else streams, _codes(study, streams)),
        Currencies(inquiry),
        np.repeat(intakes / ways, ways, axis=0),
        planned,
        planned - back,
        next((sheet.place(t.top, t.left) for sheet, t in tables), Place("", 0, 0)),
        {form.name: {} for form in ROW_FORMS},
        bool(parts),
    )
    used = _read_sheets(found, study, sheets, tables)
    take_class_size(found)
    drop_observed_ratios(found)
    carry_retentions(found)
    apply_coefficients(found)
    fees_by_the_year(found)
    if parts:
        merge_parts(found, streams, parts)
    else:
        part_study_years(found)
    count_transfers_from_entry(found)
    return found, used


def _read_sheets(
    found: Gathered, study: Study, sheets: Sequence[Sheet], tables: Sequence[OnSheet]
) -> set[OnSheet]:
    """Reads the history's tables, those of programmes, and all else. Returns those with inputs."""
    # By sheet, the tables and parts of tables that hold no loose figures.
    taken, used = defaultdict[Sheet, list[Table]](list), set[OnSheet]()
    note_spans(found.inquiry, sheets)
    for sheet, table in (one for one in tables if not _is_open(*one)):
        prices = read_prices(found, study, sheet, table) if table.used else {}
        found.scales |= prices
        if table.role in ("counts", "factors"):
            read_beside_counts(found, sheet, table)
        listed = prices and table.role == "factors"
        if not is_brief(study, sheet, table):
            taken[sheet].append(own_part(sheet, table, found.names) if listed else table)
    for sheet, table in (one for one in tables if _is_open(*one)):
        if part := read_table(found, study, sheet, table):
            taken[sheet].append(part)
            used.add((sheet, table))
    for sheet, table in (one for one in tables if _is_open(*one)):
        asked = (sheet, table) in used
        if read_leftovers(found, study, sheet, table, asked) and not asked:
            taken[sheet].append(table)
            used.add((sheet, table))
    take_yearly_rates(found)
    across = [one for one in tables if _is_open(*one) and has_lines_across(one[1])]
    for sheet, table in across:
        taken[sheet].append(table)
        used.add((sheet, table))
    upright = [*sheets, *starmap(turned, across)]
    loose = {sheet: loose_lines(sheet, taken[sheet]) for sheet in upright}
    lines = read_loose(found, loose, {sheet for sheet, _ in used})
    for sheet in sheets:
        rows = [line.row for line in lines if line.sheet.title == sheet.title]
        own = [table for one, table in tables if one is sheet] or _around(sheet, rows)
        used |= {(sheet, t) for t in own if any(t.top <= row < t.bottom for row in rows)}
    return used


def _around(sheet: Sheet, rows: Sequence[int]) -> list[Table]:
    """A table for loose figures on a sheet that has none, so that the sheet shows as used."""
    if not rows:
        return []
    labels = Column(index=sheet.filled(rows[0])[0], role="variable")
    top, bottom = min(rows), max(rows) + 1
    return [
        Table(sheet=sheet.name, top=top, body=top, bottom=bottom, columns=(labels,), role="inputs")
    ]


def _with_entrants_known(found: Gathered, study: Study) -> Study:
    """A target that was taken for all students counts the entrants, if the first-years match it."""
    recipe = study.project.recipe
    first = (one for one in found.tables[STUDENTS.name].values() if one.study_year == 1)
    counted, taken = sum(one.students or 0 for one in first), found.intakes[:, -1].sum()
    for name in set(recipe.targets[-1:]) & set(recipe.holding("students")):
        if counted and isclose(counted, taken, rel_tol=MATERIAL):
            recipe = recipe.with_factor(recipe.factor(name).but(holds="entrants"))
            return study.deciding(study.project.but(recipe=recipe))
    return study


def _with_shared_groups(planning: Planning, streams: Scopes) -> Planning:
    """Where the office counts its students without some breakdown, that parts no groups either.

    A form or a campus does all the same. Transfers join the groups that there are.
    """
    inputs = planning.inputs
    counts: tuple[Cohort | Census, ...] = (*inputs.cohorts, *inputs.censuses)
    named = {part for row in counts if row.students for part in row.programme.split(PARTING)}
    shared = {
        label.key: False
        for label in streams.labels
        if label.part and label.kind in ("other", "term")
        if (named and _is_ignored(label, named)) or any(map(TRANSFER.within, label.distinct))
    }
    return planning.but(inputs=inputs.but(apart=[*(shared | dict(inputs.apart)).items()]))


def _is_ignored(label: Label, named: set[str]) -> bool:
    """A later term's rows in the count may be our own, made as those of transfers are."""
    return len(named.intersection(label.distinct)) <= (label.kind == "term")


def _is_open(sheet: Sheet, table: Table) -> bool:
    """Whether it may hold planning inputs."""
    years = {column.period for column in table.columns} - {""}
    # A ledger has a column for the year, and few years in it.
    down = (sheet.column(c.index, range(table.body, table.bottom)) for c in table.having("period"))
    history = len(years) > FEW_YEARS or any(len(set(cells) - {None}) > FEW_YEARS for cells in down)
    return table.role == "inputs" or (
        table.role == "unrelated" and not (table.confirmed or history)
    )


def _codes(study: Study, streams: Scopes) -> dict[str, str]:
    """Each code's scope: its programme, with what tells it from a like-named one."""
    coded = defaultdict[str, list[int]](list)
    for entry in (one for one in study.project.programmes if one.code):
        coded[entry.code] += streams.rows(entry.name).tolist()
    codes, programmes = {}, streams.members("programme")
    for code, rows in ((code, rows) for code, rows in coded.items() if rows):
        common = (one for one in streams.labels if one.part and len(one.of(rows).distinct) == 1)
        parts = [streams.key(one, one.members[rows[0]]) for one in common]
        whole = len(streams.rows(programmes[rows[0]])) == len(rows)
        codes[code] = programmes[rows[0]] if whole else stream_name(parts)
    return codes
