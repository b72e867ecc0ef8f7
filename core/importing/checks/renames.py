"""A programme that a new reading calls by another name, known by its identical history."""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from core.project.register import Register
from core.project.sources import Programme
from core.project.study import Study

# Fewer figures could be the same by chance.
_LEAST_FIGURES = 3


def renames(before: Study, after: Study) -> dict[str, str]:
    """From each stream that has left the sources to the one that has its figures."""
    old, new = before.as_read, after.as_read
    target = next(reversed(after.project.recipe.targets), "")
    shared = range(max(old.start, new.start), min(old.periods.stop, new.periods.stop))
    if old.calendar != new.calendar or target not in set(old.names) & set(new.names) or not shared:
        return {}
    was, now = (
        panel.per_stream(target)[:, shared.start - panel.start : shared.stop - panel.start]
        for panel in (old, new)
    )
    # The last period may have been revised or finished since.
    settled = np.flatnonzero((was > 0).any(axis=0))[:-1]
    alike = defaultdict[bytes, tuple[list[str], list[str]]](lambda: ([], []))
    for side, (panel, other, values) in enumerate(((old, new, was), (new, old, now))):
        staying = set(other.streams)
        for stream, row in zip(panel.streams, np.nan_to_num(values[:, settled]), strict=True):
            if stream not in staying and (row > 0).sum() >= _LEAST_FIGURES:
                alike[row.tobytes()][side].append(stream)
    pairs = {gone[0]: come[0] for gone, come in alike.values() if len(gone) == len(come) == 1}
    # A programme's small streams follow its large ones.
    programmes = {
        old.programmes[old.streams.index(gone)]: new.programmes[new.streams.index(come)]
        for gone, come in pairs.items()
    }
    left, arrived = set(old.streams) - set(new.streams), set(new.streams) - set(old.streams)
    for stream, programme in zip(old.streams, old.programmes, strict=True):
        if stream in left and programme in programmes:
            follower = stream.replace(programme, programmes[programme], 1)
            pairs |= {stream: follower} if follower in arrived and stream not in pairs else {}
    return pairs


def with_renames(before: Study, after: Study) -> Study:
    """The newer study, with renamed programmes recognised.

    The old name stays as another spelling, so the choices that were made for it still hold.
    """
    project, pairs = after.project, renames(before, after)
    for gone, come in pairs.items():
        if before.register.entry(come) != Programme(name=come):
            # The user has said what that name is.
            continue
        others = [entry for entry in project.programmes if entry.name != come]
        register = Register(project.but(programmes=others), ())
        entry = register.entry(gone)
        if entry.name == gone:
            project = register.rename(gone, come)
        else:
            # The name that the user gave it stays.
            project = register.amend(entry.name, aliases=(*entry.aliases, come))
    return Study(project, after.imported) if pairs else after
