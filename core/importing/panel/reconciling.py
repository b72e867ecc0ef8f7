"""Holding each stated total against its parts. Where they differ, the user says which is right."""

from __future__ import annotations

from collections.abc import Collection, Sequence

import numpy as np

from core.data.arrays import Bools, Floats, Ints
from core.importing.panel.records import Dimension
from core.importing.panel.series import RowSeries
from core.importing.panel.sums import Sum
from core.importing.parsing import words
from core.importing.parsing.breakdowns import kind_of, kind_of_member
from core.project.meaning.inquiry import MATERIAL
from core.text import Message, say

# A breakdown's members within these shares of their total are the students, less some withheld.
_LEAST, _MOST = 0.8, 1.1
# A row of this share of all the others may be a total of a larger group, and is no leaf.
_LARGEST_LEAF = 0.3
# So many rows must stand beside one that is nearly their sum before it is doubted.
_SEVERAL = 4


def reconciled(
    series: RowSeries, proposed: np.ndarray, sums: Sequence[Sum], chosen: Collection[str]
) -> np.ndarray:
    """The rows' roles after that check. The user has `chosen` some already, by their keys."""
    roles = proposed.copy()
    _note_sums(series, roles, sums)
    free = ~np.isin(series.keys, list(chosen)) if chosen else True
    outside, further = _outside_the_total(series, (roles == "counted") & free, sums)
    roles[outside & (not further)] = "part"
    roles[_near_total(series, (roles == "counted") & free)] = "total"
    for part in sorted(series.parts, key=lambda part: part.role == "programme"):
        # Rows that the user adds to a total need not fit it.
        if not further and np.all(free | (proposed == "counted")):
            _hold_to_totals(series, part, roles, sums)
    for part in series.parts:
        roles[_lone_totals(series, part, roles, sums)] = "counted"
    return roles


def _were_there(series: RowSeries, first: Floats, second: Floats, reason: Message) -> Message:
    """Two readings' totals in the latest period where they differ."""
    differ = np.flatnonzero((first > 0) & (second > 0) & (first != second))
    latest = max(differ.tolist() or [0], key=series.period)
    return say(
        "Were there {one:,.0f} or {other:,.0f} in {period}? {reason}",
        one=first[latest],
        other=second[latest],
        period=series.period(latest),
        reason=reason,
    )


def _outside_the_total(series: RowSeries, kept: Bools, sums: Sequence[Sum]) -> tuple[Bools, bool]:
    """Rows that the table's one total leaves out, and whether they are further students."""
    found, added = np.zeros(len(series), dtype=bool), series.figures.added
    plain = [one for one in sums if words.TOTAL.are(series.names[one.row])]
    if len(series.parts) != 1 or len(plain) != 1 or len(series.records.origins) > 1:
        return found, False
    row, inside = plain[0].row, added[list(plain[0].parts)].sum(axis=0)
    # A programme that opened late is outside a total that falls short in just its years.
    whole = np.isclose(added[row], inside, rtol=MATERIAL / 4)
    found = kept & (series.parts[0].labels.codes > 0) & (added[:, whole] > 0).any(axis=1)
    found[list(plain[0].parts)] = False
    names, outside = [series.names[n] for n in np.flatnonzero(found)], added[found].sum(axis=0)
    if not names:
        return found, False
    reason = say("{total!q} leaves out {names}.", total=series.names[row], names=names)
    known = all(kind_of_member(name) != "other" for name in names)
    choice = series.origin(row).inquiry.choose(
        f"{names[0]} row",
        _were_there(series, inside, inside + outside, reason),
        series.place(int(found.argmax())),
        {
            "part": say("Those students are in the other rows already"),
            "counted": say("They are further students: add them"),
        },
        "nothing" if known or outside.sum() < MATERIAL * inside.sum() else "forecast",
    )
    return found, choice == "counted"


def _near_total(series: RowSeries, kept: Bools) -> Bools:
    """A first, last or marked row that is always about as much as the rest may be their total."""
    found, rows = np.zeros(len(series), dtype=bool), np.flatnonzero(kept)
    if len(rows) <= _SEVERAL:
        return found
    added = series.figures.added
    for row in {*rows[:1], *rows[-1:], *rows[series.hinted[rows]][-_SEVERAL:]}:
        known = added[row] > 0
        ratios = (added[rows].sum(axis=0) - added[row])[known] / added[row, known]
        # A total of persons is less than its rows where some are in two of them.
        most = _MOST if series.hinted[row] else 1 + MATERIAL
        if len(ratios) >= _SEVERAL and ratios.min() > 0.9 and ratios.max() < most:
            name = series.names[row]
            asked = say("{name!q} is nearly the sum of the other rows. Is it a total?", name=name)
            choices = {"total": say("It is a total"), "programme": say("It is a programme")}
            choice = series.origin(row).inquiry.choose(
                name, asked, series.place(row), choices, "all"
            )
            found[row] = choice == "total"
    return found


def _hold_to_totals(
    series: RowSeries, part: Dimension, roles: np.ndarray, sums: Sequence[Sum]
) -> None:
    """A label whose members hold only some students, or some twice, gives way to its totals."""
    kept, groups = roles == "counted", series.key([p for p in series.parts if p is not part])
    totals = ~kept & series.said[part] & part.labels.where(words.TOTAL.are)
    # The whole table's total may stand in its last section.
    totals[
        [
            one.row
            for one in sums
            if len(one.parts) >= kept.sum() > (groups[kept] == groups[one.row]).sum()
        ]
    ] = False
    totals &= np.isin(groups, groups[kept]) & (np.bincount(groups, totals)[groups] == 1)
    stated, parts = series.summed(groups, totals).values, series.summed(groups, kept).added
    whole, covered = np.nansum(stated, axis=0), np.where(np.isfinite(stated), parts, 0).sum(axis=0)
    # An empty cell of a row that has figures elsewhere explains that much of a shortfall.
    values = series.figures.values[kept & np.isin(groups, groups[totals])]
    empty = np.isnan(values) & (series.sources[kept & np.isin(groups, groups[totals])] >= 0)
    unknown = (empty * np.nan_to_num(np.fmax.reduce(values, axis=1, initial=0))[:, None]).sum(
        axis=0
    )
    covered = np.maximum(covered, np.minimum(covered + unknown, whole))
    shares = [
        _usual_share(series, whole, covered, np.flatnonzero(own & (whole > 0) & (covered > 0)))
        for variable in np.unique(series.figures.variables)
        for own in [series.figures.variables == variable]
    ]
    # In the variable where they agree best, since a fee or a rate never does.
    share = min(filter(None, shares), key=lambda one: abs(one - 1), default=1)
    if abs(share - 1) <= MATERIAL:
        return
    row, members = int(totals.argmax()), part.labels.take(kept).present
    name, inquiry = part.labels[row], series.origin(row).inquiry
    told = say("The rows add up to {share:.0%} of {total!q}.", share=share, total=name)
    programmes = part.role == "programme" and len(members) > 2
    programmes &= kind_of(part.name, members) in ("other", "faculty", "campus", "code")
    choices = {"rows": say("Use the rows as they are"), "total": say("Use the total alone")}
    if share < 1 and len(series.parts) == 1:
        choices["rest"] = say("Use the rows, and add the difference as one more")
    likely = "rows" if share < _MOST and (programmes or share > _LEAST) else "total"
    choice = inquiry.choose(
        name if programmes else f"{name} {part.name}",
        _were_there(series, covered, whole, told),
        series.place(row),
        {likely: choices[likely]} | choices,
        # A breakdown that is not whole is common, and loses no student when its total is used.
        ("all" if likely == "total" else "forecast") if programmes else "nothing",
    )
    if choice == "rest":
        roles[totals] = "rest"
    if choice == "total":
        roles[kept & np.isin(groups, groups[totals])], roles[totals] = "part", "counted"


def _usual_share(series: RowSeries, whole: Floats, covered: Floats, observations: Ints) -> float:
    """The parts over their total, as a rule or of late. One odd period is a slip. 0 if unknown."""
    at = sorted(observations.tolist(), key=series.period)
    shares = covered[at] / whole[at]
    latest = min(shares[-2:], key=lambda one: abs(one - 1), default=0)
    return float(max(np.median(shares), latest, key=lambda one: abs(one - 1))) if at else 0


def _lone_totals(
    series: RowSeries, part: Dimension, roles: np.ndarray, sums: Sequence[Sum]
) -> Bools:
    """A total with nothing under it, such as Law's only row "All", is a real row."""
    added, counted = series.figures.added, roles == "counted"
    counted &= np.isfinite(series.figures.values).any(axis=1)
    matched = np.isin(np.arange(len(series)), [one.row for one in sums])
    context = [d for d in series.dimensions if d is not part and d.role != "code"]
    key, lone = series.key(context), series.said[part] & ~matched & (roles == "total")
    for other in context:
        lone &= ~series.said[other] & ((other.labels.codes > 0) | (other not in series.parts))
    # Parts that were left out as sums of other rows are still counted, through those rows.
    parted = counted | (np.isin(roles, ("total", "part")) & ~series.stated)
    small = added.sum(axis=1) < _LARGEST_LEAF * added[counted].sum()
    return lone & ~np.isin(key, key[parted]) & (small | (part.role != "programme")) & bool(context)


def _note_sums(series: RowSeries, roles: np.ndarray, sums: Sequence[Sum]) -> None:
    """The totals that the sheet does not call so, and those that are out in a period or two."""
    if (unsaid := np.flatnonzero((roles != "counted") & ~series.stated)).size:
        names = dict.fromkeys(filter(None, map(series.title, unsaid.tolist())))
        text = say(
            "These rows add up or repeat other rows, so they were left out: {names}.", names=names
        )
        unnamed = say("This row is the sum of other rows, so it was read as a total.")
        series.origin(unsaid[0]).inquiry.note(text if names else unnamed, series.place(unsaid[0]))
    for one in sums:
        stated, added = series.figures.values[one.row], series.figures.added[list(one.parts)].sum(0)
        wrong = (np.abs(stated - added) >= 1) & (added > 0)
        exact = wrong.any() and series.figures.is_exact(stated, added)
        for column in np.flatnonzero(wrong & exact).tolist():
            text = say(
                "The total is {stated:.0f}, but its parts add up to {added:.0f}. "
                "The parts were used.",
                stated=stated[column],
                added=added[column],
            )
            place = series.records.place(series.sources[one.row, column])
            series.origin(one.row).inquiry.note(text, place)
