"""The plan summed by faculty, programme or any breakdown, as a list or as an outline that folds."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from core.data.arrays import Floats, Ints, rows_by
from core.data.scopes import Scopes
from core.data.streams import Label
from core.forecasting.forecast import TOTAL, Band
from core.planning.plan import Plan, sums
from core.planning.wording import row_name
from core.project.planning import Figure
from core.text import Text, say

UNSTATED = say("Not stated")
# An attribute with more members than this describes programmes, and does not group them.
_MOST_MEMBERS = 30


@dataclass(frozen=True, eq=False)
class OutlineRow:
    # The members that lead to it, by which it stays open or shut.
    path: tuple[str, ...]
    name: Text
    streams: Ints
    # Where it is one of the figure's own rows, and so no sum.
    row: int | None = None
    # None where nothing lies under it.
    opened: bool | None = None


# For some streams: the figure's own rows that lie among them, each with its name and its streams.
OwnRows = Callable[[Ints], Sequence[tuple[int, Text, Ints]]]


def breakdowns(streams: Scopes) -> list[Label]:
    """The labels worth a subtotal: the faculty, the programme, and then the others."""
    order = {"faculty": 0, "programme": 1}
    useful = [
        label
        for label in streams.labels
        if label.part or label.kind == "faculty" or 1 < len(label.distinct) <= _MOST_MEMBERS
    ]
    return sorted(useful, key=lambda label: order.get(label.kind, 2))


def parts_of(label: Label) -> dict[str, Ints]:
    """Each member's streams. Those with none are under the empty name."""
    return rows_by(label.members)


def outline(
    streams: Scopes,
    by: Label | None,
    own_rows: OwnRows,
    is_open: Callable[[tuple[str, ...]], bool],
) -> list[OutlineRow]:
    """The total, each member of `by`, its programmes, and the figure's own rows."""
    programme = [one for one in streams.labels if one.kind == "programme" and one is not by]

    def under(path: tuple[str, ...], rows: Ints, labels: Sequence[Label]) -> Iterator[OutlineRow]:
        if not labels:
            for row, name, own in own_rows(rows):
                yield OutlineRow((*path, str(row)), name, own, row)
            return
        for member, own in rows_by(labels[0].members, rows).items():
            here, name = (*path, member), member or UNSTATED
            leaves = () if labels[1:] else own_rows(own)
            if len(leaves) == 1:
                yield OutlineRow(here, name, own, leaves[0][0])
            elif not leaves and not labels[1:]:
                yield OutlineRow(here, name, own)
            else:
                yield OutlineRow(here, name, own, opened=is_open(here))
                if is_open(here):
                    yield from under(here, own, labels[1:])

    everyone = np.arange(len(streams.names))
    return [OutlineRow((), TOTAL, everyone), *under((), everyone, [by, *programme] if by else [])]


def own_rows(plan: Plan, figure: Figure, by: Label | None) -> OwnRows:
    """A department belongs to no breakdown, and a shared group only to one that holds all of it."""
    resolved, keys = plan.resolved, plan.figures[figure].keys
    if figure in ("hours", "posts"):
        return lambda rows: [] if by else [(n, key.name, rows) for n, key in enumerate(keys)]
    by_year = {"students": resolved.part_of_year > 0, "groups": resolved.course_years}
    counts = by_year[figure].sum(axis=1) if figure in by_year else np.ones(len(keys), np.int64)
    first = [0, *np.cumsum(counts).tolist()]

    def among(rows: Ints) -> list[tuple[int, Text, Ints]]:
        owners = {row: rows[n : n + 1] for n, row in enumerate(rows.tolist())}
        if figure == "groups":
            courses = {
                course: resolved.course_streams[course] for course in resolved.course[rows].tolist()
            }
            owners = {c: np.array(own) for c, own in courses.items() if owners.keys() >= set(own)}
            # Rows that were only some of a sum would mislead.
            owners = owners if len(owners) == len(courses) else {}
        return [
            (row, row_name(keys[row]), own)
            for owner, own in owners.items()
            for row in range(first[owner], first[owner + 1])
        ]

    return among


@dataclass(frozen=True, eq=False)
class LineFigures:
    """For each line of an outline."""

    band: Band
    modelled: Floats
    last: Floats


def line_figures(plan: Plan, figure: Figure, lines: Sequence[OutlineRow]) -> LineFigures:
    """A figure's plan, range and last year for each row of an outline.

    The first line is the total.
    """
    own = plan.figures[figure]
    leaves = [n for n, line in enumerate(lines) if line.row is not None]
    summed = [n for n, line in enumerate(lines) if n and line.row is None]
    rows = np.array([lines[n].row for n in leaves], np.int64)
    parts, order = [lines[n].streams for n in summed], np.argsort([0, *leaves, *summed])
    blocks = [
        [*own.total.figures, own.modelled.sum(axis=0), np.array([own.last.sum()])],
        [*own.band_of(rows).figures, own.modelled[rows], own.last[rows, None]],
    ]
    if parts:
        modelled = sums(plan.modelled.by_stream(figure), parts)[..., 0]
        blocks.append(
            [*own.summed(parts).figures, modelled, sums(own.last_by_stream, parts)[:, None]]
        )
    *edges, modelled, last = (np.vstack(pieces)[order] for pieces in zip(*blocks, strict=True))
    return LineFigures(Band(*edges), modelled, last[:, 0])
