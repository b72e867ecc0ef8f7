"""Many tiny streams, forecast through their sum and shared out from the top down.

A stream that draws one student in three years is best forecast as nobody, and a hundred such
streams are not.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from core.data.arrays import Bools, Floats, known_mean, known_sum
from core.data.panel import Variable
from core.data.snapshot import MANY_TINY, TINY, Snapshot

# A stream's share rests on this many years, since one year of so few students is mostly chance.
_RECENT = 6
# The students that each stream is credited with beforehand: Jeffreys' prior for shares.
_PRIOR_STUDENTS = 0.5


@dataclass(frozen=True, eq=False)
class TinyCells:
    # Which of the snapshot's streams they are, and the share of their sum that each takes.
    rows: Bools
    shares: Floats
    # Their sum as a table of one stream, with the factors that all streams share.
    summed: Snapshot

    def shared_out(self, sums: Floats) -> Floats:
        """Streams by horizon, in whole students. Any run of streams is off by less than one."""
        running = np.round(np.outer(self.shares.cumsum(), sums))
        return np.diff(running, axis=0, prepend=0)

    def drawn(self, sums: Floats) -> Floats:
        """From the sum's paths by horizon to paths by streams by horizon."""
        counts = np.random.default_rng(0).multinomial(sums.T.astype(np.int64), self.shares)
        return np.moveaxis(counts, 0, 2).astype(float)


def tiny_cells(snapshot: Snapshot) -> TinyCells | None:
    """The streams that are too small to forecast alone.

    None unless the table is of yearly counts and has many of them.
    """
    if not snapshot.count or snapshot.calendar.step != "year":
        return None
    recent = snapshot.target[:, -_RECENT:]
    rows = snapshot.on_offer & (known_mean(recent, axis=1) < TINY)
    rows &= np.isnan(snapshot.places).all(axis=1)
    if rows.sum() < MANY_TINY:
        return None
    students = np.nansum(recent[rows], axis=1) + _PRIOR_STUDENTS
    own = snapshot.target[rows]
    target = known_sum(own)[None]
    summed = replace(
        snapshot,
        streams=("",),
        target=target,
        offered=np.any(snapshot.offered[rows], axis=0, keepdims=True),
        factors=tuple(factor for factor in snapshot.factors if factor.shared),
        stages=(Variable(snapshot.target_name, target),),
        places=np.full_like(snapshot.places[:1], np.nan),
    )
    return TinyCells(rows, students / students.sum(), summed)
