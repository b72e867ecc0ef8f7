"""The lags from which a model may choose its own."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from core.factors.encoding import Encoded
from core.lags.delay_line import Delayed, Provenance, delay
from core.models.growth import reach
from core.models.interface import Job

_FEWEST_PERIODS = 6


def known_lags(job: Job, factor: Encoded) -> Iterator[Delayed]:
    """Those that the lag search tried and at which the factor's next value is known, or the pin."""
    history, pinned = job.history, factor.factor.pinned_lag
    tried = next(found.tried for found in job.lags.factors if found.factor == factor.name)
    for lag in tried if pinned is None else [pinned]:
        delayed = delay(factor, lag, job.snapshot.now)
        present = delayed.provenance[:, history.span][:, : history.periods] != Provenance.MISSING
        enough = np.sum((present & history.observed).any(axis=0)) >= _FEWEST_PERIODS
        if enough and (pinned is not None or reach(delayed, history) > 0):
            yield delayed
