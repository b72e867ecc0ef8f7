"""Accounting for every count. A large one that is left out unexplained becomes a question."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from core.data.arrays import Bools
from core.data.panel import Panel
from core.importing.layout.drafts import UNNAMED
from core.importing.panel.assembly import periods_in, timeline_of
from core.importing.panel.kinds import kind_of_heading
from core.importing.panel.records import Origin, Records
from core.importing.panel.tables import Counted
from core.importing.parsing.words import TOTAL, fold
from core.importing.problems import MOST_LISTED
from core.importing.roles.readings import Trial, same_students, trial_of
from core.project.ledger import Ledger, LedgerEntry, Reason
from core.project.meaning.inquiry import MATERIAL
from core.project.sources import Table
from core.project.study import Study
from core.text import say

# A table with this share of its figures in common with the counts is an extract of them.
_SAME_FIGURES = 0.8
# A table that goes on from the history has the programmes of this share of the students.
_SAME_STUDENTS = 0.9
_WITHHELD = 0.05
# The largest few of the tables that are left out are asked about.
_MOST_ASKED = 2
_FEW_MEMBERS = 12

# Each table that an answer gives another role, as it was and as it is to be.
Mends = dict[Table, Table]


@dataclass(frozen=True, eq=False)
class _Target:
    study: Study
    name: str
    # The columns that add up to it.
    columns: tuple[str, ...]
    period: int

    @property
    def panel(self) -> Panel:
        return self.study.as_read

    @property
    def label(self) -> str:
        return self.panel.calendar.label(self.period)

    @property
    def totals(self) -> dict[int, float]:
        sums = np.nansum(self.panel.per_stream(self.name), axis=0).tolist()
        return dict(zip(self.panel.periods, sums, strict=True))

    @property
    def by_member(self) -> dict[str, dict[int, float]]:
        values = np.nan_to_num(self.panel.per_stream(self.name))
        return {
            member: dict(
                zip(self.panel.periods, values[np.equal(label.members, member)].sum(0), strict=True)
            )
            for label in self.panel.breakdowns
            for member in label.distinct[:_FEW_MEMBERS]
        }

    def among(self, records: Records) -> Bools:
        names = set(map(fold, self.columns))
        own = records.variables.where(lambda name: fold(name) in names)
        return own & np.isfinite(records.numbers)


def ledger_of(
    study: Study, counts: Sequence[Counted], unused: Sequence[Origin]
) -> tuple[Ledger | None, Mends]:
    """For the latest period that is counted. `unused` are the tables with periods left out."""
    name = next(reversed(study.project.recipe.targets), "")
    if not name or not (periods := study.panel.periods_with(name)):
        return None, {}
    target = _Target(study, name, study.columns_of(name), periods[-1])
    mends: Mends = {}
    entries = list(_counted(target, counts))
    for counted in counts:
        entries += _rows_left_out(target, counted)
        mends |= _later_tables(target, counted.records)
    others = [found for origin in unused if (found := _beside(target, origin))]
    others.sort(key=lambda one: -(one[2].count or 0))
    doubted = [one for one in others if _is_unexplained(target, one[0], one[2])]
    used = [origin.table for counted in counts for origin in counted.records.origins]
    for origin, trial, entry in doubted[:_MOST_ASKED]:
        mends |= _ask_about(target, origin, trial, entry, used)
    entries += [entry for _, _, entry in others]
    return Ledger(name, target.label, tuple(entries[:MOST_LISTED])), mends


def _counted(target: _Target, counts: Sequence[Counted]) -> Iterator[LedgerEntry]:
    """One entry for each sheet, from the cells that the panel's figures came from."""
    variable, column = target.panel.variable(target.name), target.period - target.panel.start
    origins = {o.sheet.title: o for counted in counts for o in counted.records.origins[::-1]}
    for number, title in enumerate(target.panel.sheets):
        own = variable.cells is not None and variable.cells[:, column, 0] == number
        if title in origins and np.any(own):
            table, count = origins[title].table, np.nansum(variable.values[own, column])
            place = origins[title].sheet.place(table.top, table.left)
            yield LedgerEntry(title, place, "counted", float(count))


def _rows_left_out(target: _Target, counted: Counted) -> list[LedgerEntry]:
    if counted.rows is None:
        return []
    series, roles = counted.rows.series, counted.rows.roles
    chosen = {one.key for origin in series.records.origins for one in origin.source.rows}
    listed = (roles != "counted") | (np.isin(series.keys, list(chosen)) if chosen else False)
    if not listed.any():
        return []
    records = series.records
    dated = periods_in(timeline_of(counted.records), records) == target.period
    own = target.among(records) & dated
    known = np.bincount(series.of_record[own], minlength=len(series))
    sums = np.bincount(series.of_record[own], records.numbers[own], len(series))
    rows = sorted(np.flatnonzero(listed).tolist(), key=lambda row: -sums[row])[:MOST_LISTED]
    # In a long table a series has a row for each period, and the count is this period's.
    shown = series.first.copy()
    shown[series.of_record[own]] = np.flatnonzero(own)
    return [
        LedgerEntry(
            series.title(row) or _word_for_total(records, shown[row]),
            records.label_place(shown[row]),
            roles[row].item(),
            # A row that the user kept is in its sheet's count already.
            float(sums[row]) if known[row] and roles[row] not in ("counted", "rest") else None,
            series.keys[row],
        )
        for row in sorted(rows)
    ]


def _word_for_total(records: Records, entry: int) -> str:
    """The row's own, which may stand in another column than the names. Else empty."""
    sheet, row = records.origin(entry).sheet, int(records.places[entry][1])
    return next(filter(TOTAL.within, (sheet.text(row, c) for c in sheet.filled(row))), "")


def _later_tables(target: _Target, records: Records) -> Mends:
    """A table that only adds later periods, and is unlike the history, may be a plan."""
    records = records.take(target.among(records))
    if len(tables := np.unique(records.places[:, 0])) < 2:
        return {}
    periods = periods_in(timeline_of(records), records)
    number = max(tables.tolist(), key=lambda n: periods[records.places[:, 0] == n].min())
    origin, own = records.origins[number], records.places[:, 0] == number
    table, last = origin.table, ~own & (periods == periods[~own].max())
    if table.confirmed or table.caption_is == "period" or periods[own].min() <= periods[last][0]:
        return {}
    going_on = last & np.isin(records.streams.codes, records.streams.codes[own])
    alike = (table.period_row is None) == (records.origin(last.argmax()).table.period_row is None)
    if alike and records.numbers[going_on].sum() >= _SAME_STUDENTS * records.numbers[last].sum():
        return {}
    asked = say(
        "{sheet!q} goes on from {period}, and is unlike the years before it. What are its figures?",
        sheet=origin.sheet.title,
        period=target.panel.calendar.label(periods[own].min()),
    )
    choices = {"counted": say("Students who were counted"), "planned": say("Targets or a plan")}
    place = origin.sheet.place(table.top, table.left)
    choice = origin.inquiry.choose(f"{origin.sheet.title} years", asked, place, choices, "forecast")
    return {table: table.but(planned=True, confirmed=True)} if choice == "planned" else {}


def _beside(target: _Target, origin: Origin) -> tuple[Origin, Trial, LedgerEntry] | None:
    """A table that is not used, if it counts what the target does."""
    trial, panel = trial_of(origin), target.panel
    kind = target.study.project.recipe.factor(target.name).holds
    names = (fold(target.name), fold(UNNAMED), fold(origin.table.sheet))
    sums = {
        name: own
        for name, own in trial.sums.items()
        if name in names or kind_of_heading(name) == kind != "factor"
    }
    place = origin.sheet.place(origin.table.top, origin.table.left)
    if trial.calendar != panel.calendar:
        return (origin, trial, LedgerEntry(place.sheet, place, "other", None)) if sums else None
    rows = {fold(stream): row for row, stream in enumerate(panel.streams)}
    values = panel.per_stream(target.name)
    equal = [
        figure == values[rows[stream], period - panel.start]
        for (name, stream, period), figure in trial.figures.items()
        if name in sums and stream in rows and period in panel.periods
    ]
    extract = 2 * len(trial.sums) * len(equal) > len(trial.figures)
    extract = extract and np.mean(equal) >= _SAME_FIGURES
    # Figures that are withheld take a little from one sum or the other.
    withheld = trial.records is not None and np.isnan(trial.records.numbers).any()
    own = {"": target.totals} | (target.by_member if sums else {})
    again = extract or same_students(trial.sums, own, _WITHHELD if withheld else MATERIAL)
    again = again or (bool(sums) and same_students(trial.sums_by_member, own))
    # Places that are always filled match the students, and are none.
    again = again and any(kind_of_heading(name) != "places" for name in trial.sums)
    if not (sums or again):
        return None
    reason: Reason = "again" if again else "planned" if origin.table.planned else "other"
    count = max(
        (float(s[target.period]) for s in sums.values() if target.period in s), default=None
    )
    return origin, trial, LedgerEntry(place.sheet, place, reason, count)


def _is_unexplained(target: _Target, origin: Origin, entry: LedgerEntry) -> bool:
    large = (entry.count or 0) >= MATERIAL * target.totals[target.period]
    large = large and entry.count != target.totals[target.period]
    return entry.reason == "other" and large and not (origin.table.confirmed or origin.sheet.hidden)


def _ask_about(
    target: _Target, origin: Origin, trial: Trial, entry: LedgerEntry, used: Sequence[Table]
) -> Mends:
    table, total, count = origin.table, target.totals[target.period], entry.count or 0
    choices = {
        "without": say("{count:,.0f}: leave that table out", count=total),
        "instead": say("{count:,.0f}: use that table in the place of the others", count=count),
    }
    if len(trial.sums) == 1 and trial.streams:
        choices["both"] = say("{count:,.0f}: they are other students", count=total + count)
    asked = say(
        "{name!q} adds up to {total:,.0f} in {period}. A table that is not used has {count:,.0f}. "
        "How many were there?",
        name=target.name,
        total=total,
        period=target.label,
        count=count,
    )
    key = f"{entry.place.sheet} {entry.place.cell} table"
    choice = origin.inquiry.choose(key, asked, entry.place, choices, "forecast")
    counts = table.but(role="counts", confirmed=True, name=table.name or target.name)
    if choice == "instead":
        return {one: one.but(role="view", confirmed=True) for one in used} | {table: counts}
    if choice == "without":
        return {}
    columns = [c.but(name=target.name) if c.role == "value" else c for c in counts.columns]
    mends = {one: one for one in used} | {table: counts.but(columns=columns, name=target.name)}
    if trial.streams.isdisjoint(map(fold, target.panel.streams)):
        return mends
    # The same programmes in both are told apart by their sheets.
    return {
        old: new if new.caption else new.but(caption=new.sheet, caption_is="breakdown")
        for old, new in mends.items()
    }
