"""The intake's own stages and scores: no causes in their own period, but good news of it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from core.factors.encoding import Encoded
from core.lags.result import Lags


def entered_ahead(factor: Encoded) -> bool:
    """Whether it is an outcome with a value for the coming period, as applications are in July."""
    own = factor.factor
    entered = bool(factor.observed[:, factor.now + 1].any())
    return own.is_outcome and own.pinned_lag is None and entered


def with_entered(lags: Lags, factors: Sequence[Encoded]) -> Lags:
    """The lags that models use: those found, and lag 0 for an outcome that is entered ahead."""
    entered = {factor.name for factor in factors if entered_ahead(factor)}
    return replace(
        lags,
        factors=tuple(
            replace(found, lag=0, rivals=(0,), verdict="acts", evidence=1.0)
            if found.factor in entered
            else found
            for found in lags.factors
        ),
    )
