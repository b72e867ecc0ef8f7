"""What the sums of an outline say about the rows under them: their faculty, or their programme."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.data.arrays import Bools, Ints
from core.data.streams import stream_name
from core.importing.layout.labels import Labels, count_distinct, decides, labels_of
from core.importing.panel.records import PART_ROLES, Dimension
from core.importing.panel.series import RowSeries
from core.importing.panel.sums import Sum
from core.importing.parsing import words
from core.importing.parsing.breakdowns import ANY_MEMBER, kind_of


def with_headings(
    series: RowSeries, kept: Bools, sums: Sequence[Sum], rest: Bools
) -> list[Dimension]:
    """The dimensions, with those that an outline's headings add.

    Full-time and Part-time under each programme's sum are no programmes themselves.
    """
    dimensions = [_renamed_totals(series, one, kept, rest) for one in series.dimensions]
    programme = next((dimension for dimension in dimensions if dimension.role == "programme"), None)
    if programme is None or not kept.any():
        return dimensions
    table = np.zeros(len(series), np.int64)
    table[series.of_record] = series.records.places[:, 0]
    above = _headings(series, sums, kept, table)
    while any(above):
        nearest = labels_of([headings[0] if headings else "" for headings in above])
        names = np.where(
            nearest.codes, nearest.codes, len(nearest.members) + programme.labels.codes
        )
        dimensions = [_as_code(dimension, names, kept) for dimension in dimensions]
        # A table with no outline may list the same programmes again.
        outlined = kept & np.isin(table, table[nearest.codes > 0])
        parts = [d.labels.codes[outlined] for d in dimensions if d.role in PART_ROLES]
        paths = labels_of([stream_name(headings) for headings in above])
        if count_distinct(*parts, paths.codes[outlined]) == count_distinct(*parts):
            break
        if count_distinct(*parts, nearest.codes[outlined]) == count_distinct(*parts):
            # A faculty may stand between a form and its programmes.
            dimensions.append(Dimension("", "faculty", nearest))
        else:
            at = dimensions.index(programme)
            dimensions[at : at + 1] = pair = _promoted(programme, nearest, kept)
            programme = next(dimension for dimension in pair if dimension.role == "programme")
        above = [headings[1:] for headings in above]
    if any(above) and all(dimension.role != "faculty" for dimension in dimensions):
        faculties = labels_of([headings[-1] if headings else "" for headings in above])
        # Several sums that are each "Total for the level" name nothing.
        if count_distinct(faculties.codes[kept]) > 1:
            dimensions.append(Dimension("", "faculty", faculties))
    return dimensions


def _as_code(part: Dimension, names: Ints, kept: Bools) -> Dimension:
    """Codes are no breakdown if they follow from each row's heading, or else its own name."""
    follows = decides(names[kept], part.labels.codes[kept])
    coded = part.role == "breakdown" and words.CODE.within(part.name)
    return replace(part, role="code") if coded and follows else part


def _renamed_totals(series: RowSeries, part: Dimension, kept: Bools, rest: Bools) -> Dimension:
    """A counted total has no member. As a programme, it goes by its group's name if it has one."""
    own = (series.said[part] & kept) | rest
    if part not in series.parts or not own.any():
        return part
    names = np.where(own, "", part.labels.texts).tolist()
    groups = [d.labels for d in series.dimensions if d not in series.parts and d.role != "code"]
    groups = [labels for labels in groups if len(labels.present) > 1]
    beside = part.role == "programme" and (kept & ~own).any()
    for row in np.flatnonzero(own & beside).tolist():
        names[row] = next((labels[row] for labels in groups if labels[row]), part.labels[row])
    names = np.where(rest, words.called("rest", [part.name]), names).tolist()
    return replace(part, labels=labels_of(names))


def _headings(series: RowSeries, sums: Sequence[Sum], kept: Bools, table: Ints) -> list[list[str]]:
    """For each series, the names of the sums that it is in, the smallest first."""
    own = next(part.labels for part in series.parts if part.role == "programme")
    above: list[list[str]] = [[] for _ in range(len(series))]
    for one in sorted(sums, key=lambda one: len(one.parts)):
        name = own[one.row]
        if words.is_total(name):
            name = words.TOTAL_WORDS.split(name)[1]
        # A table's own total heads nothing, though another table has other rows.
        whole = (
            len(one.parts) >= (kept & (table == table[one.row])).sum()
            and not words.SUBJECT.within(name)
            and kind_of("", [name]) == "other"
        )
        if (
            name
            and len(one.parts) < kept.sum()
            and not whole
            and all(own[p] != name for p in one.parts)
        ):
            for part in one.parts:
                above[part].append(name)
    return above


def _promoted(programme: Dimension, headings: Labels, kept: Bools) -> list[Dimension]:
    """Of a row and its heading, the one that is no known breakdown is the programme."""
    # "Agronomy (bachelor)" names a level, and is a programme over rows that are mere members.
    members = all(map(ANY_MEMBER.are, programme.labels.take(kept & (headings.codes > 0)).present))
    above = headings.take(kept).present
    if kind_of("", above) != "other" and (not members or all(map(ANY_MEMBER.are, above))):
        return [programme, Dimension("", "breakdown", headings)]
    alone = headings.codes == 0
    names = np.where(alone, programme.labels.texts, headings.texts).tolist()
    return [
        replace(programme, labels=labels_of(names)),
        Dimension("", "breakdown", programme.labels.blanked(alone)),
    ]
