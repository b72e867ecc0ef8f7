"""The streams that the counts make, and how any other table reaches them at its own level."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.data.arrays import Ints
from core.data.scopes import Scopes
from core.data.streams import Label, LabelKind
from core.importing.layout.labels import Labels, combined, constant, firsts
from core.importing.panel.records import Dimension, Records
from core.importing.parsing.breakdowns import ANY_MEMBER, kind_of
from core.importing.parsing.words import fold, listed

# The figure is no one stream's, but shared by all.
NO_STREAM = -1

_KINDS = listed("form", "funding", "level")


def streams_of(counts: Records, earlier: Sequence[str] = ()) -> tuple[Scopes, Ints]:
    """With each record's stream. One that was known `earlier` keeps its spelling."""
    named = counts.streams.codes > 0
    if not named.any():
        return Scopes(("",), ()), np.full(len(counts), NO_STREAM)
    streams = np.full(len(counts), NO_STREAM)
    streams[named] = combined(counts.streams.codes[named])
    first = np.flatnonzero(named)[firsts(streams[named])]
    spellings = {fold(name): name for name in earlier}
    names = [spellings.get(fold(name), name) for name in counts.streams.take(first).texts]

    def label(dimension: Dimension, labels: Labels) -> Label:
        """An attribute that has changed is as the last row has it."""
        said = named & (labels.codes > 0)
        codes = np.zeros(len(names), np.int64)
        codes[streams[said]] = labels.codes[said]
        members = tuple(Labels(labels.members, codes).texts)
        own: dict[str, LabelKind] = {"programme": "programme", "faculty": "faculty", "code": "code"}
        kind = own.get(dimension.role) or kind_of(dimension.name, dict.fromkeys(members))
        return Label(dimension.name, kind, members, dimension.role in ("programme", "breakdown"))

    programmes = counts.having("programme")
    labels = [
        label(one, counts.named("programme") if one.role == "programme" else one.labels)
        for one in counts.dimensions
        if one.role != "summed" and one not in programmes[1:]
    ]
    ordered = sorted((one for one in labels if any(one.members)), key=lambda one: not one.part)
    return Scopes(tuple(names), tuple(ordered)), streams


def _plain(member: str) -> str:
    """Without the word for its kind: "Evening" is "Evening form of study"."""
    rest = _KINDS.split(member)[1]
    return fold(rest if ANY_MEMBER.are(rest) else member)


def matching(factors: Records, streams: Scopes) -> dict[Dimension, Sequence[str]] | None:
    """For each part of the table's rows, the streams' label that it is. None if one is not."""
    known = [streams.names, *(label.members for label in streams.labels)]
    folded = [set(map(_plain, members)) - {""} for members in known]

    def best(dimension: Dimension) -> Sequence[str] | None:
        own = set(map(_plain, dimension.labels.present))
        shares = [len(own & theirs) / min(len(own), len(theirs) or 1) for theirs in folded]
        counts = [len(own & theirs) * (s >= 0.5) for s, theirs in zip(shares, folded, strict=True)]
        # A label before the whole name, which it equals only for streams with no breakdown.
        at = max(reversed(range(len(known))), key=counts.__getitem__)
        return known[at] if counts[at] else None

    found = {}
    for dimension in factors.having("programme", "breakdown"):
        if not dimension.labels.present:
            continue
        codes = factors.having("code") if dimension.role == "programme" else []
        for candidate in (dimension, *(code for code in codes if code.labels.present)):
            if (members := best(candidate)) is not None:
                found[candidate] = members
                break
        else:
            # The name of the one region that the figures are for is no level.
            if len(dimension.labels.present) > 1:
                return None
    return found


def by_members(factors: Records, streams: Scopes) -> Records:
    """As one variable, where a titled table has a column for each member that the streams have."""
    table = factors.origins[0].table
    known = {fold(member) for label in streams.labels if label.part for member in label.distinct}
    if not table.name or any(fold(column.name) not in known for column in table.having("value")):
        return factors
    members = factors.variables.mapped(lambda name: name.removeprefix(table.name).strip())
    dimensions = (*factors.dimensions, Dimension("", "breakdown", members))
    return replace(factors, dimensions=dimensions, variables=constant(table.name, len(factors)))


def join(factors: Records, streams: Scopes) -> tuple[Ints, Ints]:
    """Pairs of a record and a stream that it reaches. The more exact row wins a stream."""
    levels = matching(factors, streams)
    if not levels:
        reached = np.arange(len(factors) if levels is not None else 0)
        return reached, np.full(len(reached), NO_STREAM)
    rows = combined(*(dimension.labels.codes for dimension in levels))
    keys = [tuple(_plain(d.labels[first]) for d in levels) for first in firsts(rows).tolist()]
    own = list(zip(*([_plain(member) for member in ms] for ms in levels.values()), strict=True))
    owner: dict[int, int] = {}
    for shape in sorted({tuple(map(bool, key)) for key in keys}, key=sum):
        wanted = {key: row for row, key in enumerate(keys) if tuple(map(bool, key)) == shape}
        for stream, members in enumerate(own):
            key = tuple(member * given for member, given in zip(members, shape, strict=True))
            if key in wanted:
                owner[stream] = wanted[key]
    reach = defaultdict(list)
    for stream, row in owner.items():
        reach[row].append(stream)
    sizes = np.array([len(reach[row]) for row in range(len(keys))])
    flat = np.array([stream for row in range(len(keys)) for stream in reach[row]], np.int64)
    reached = np.repeat(np.arange(len(factors)), sizes[rows])
    within = np.arange(len(reached)) - reached.searchsorted(reached)
    return reached, flat[(np.cumsum(sizes) - sizes)[rows[reached]] + within]
