"""Everything that a Run gives, and the inputs that it belongs to."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, fields, is_dataclass
from typing import Literal

import numpy as np

from core.evaluation.backtest import Backtest
from core.forecasting.forecast import Forecast
from core.lags.result import Lags
from core.lags.screening import Screening
from core.planning.responses import Response
from core.project.study import Study

# The models that a Run tests beside the chosen one: the baseline and its own members, all that are
# quick, or all.
Rivals = Literal["baseline", "quick", "all"]


@dataclass(frozen=True, eq=False)
class Outlook:
    """The results for one target."""

    lags: Lags
    screening: tuple[Screening, ...]
    forecast: Forecast
    backtest: Backtest
    responses: tuple[Response, ...]


@dataclass(frozen=True, eq=False)
class Results:
    fingerprint: str
    # One for each target, in the project's order.
    outlooks: tuple[Outlook, ...]
    rivals: Rivals

    @property
    def main(self) -> Outlook:
        """The last target's, which the plan is built on."""
        return self.outlooks[-1]


def fingerprint(study: Study) -> str:
    """Equal for two studies exactly when a Run gives them the same results."""
    # These matter to the plan alone, which is worked out from the results.
    planning_only = {"factors": {"__all__": {"group", "lever", "lowest", "highest"}}}
    digest = hashlib.sha256(study.project.recipe.model_dump_json(exclude=planning_only).encode())
    for part in _content(study.panel):
        digest.update(part)
    return digest.hexdigest()


def _content(value: object) -> Iterator[bytes]:
    """Every field of the panel, except where a value came from, and the season: no Run uses it."""
    if is_dataclass(value):
        for field in fields(value):
            if field.name not in ("cells", "sheets", "applications"):
                yield from _content(getattr(value, field.name))
    elif isinstance(value, np.ndarray):
        yield repr(value.shape).encode()
        yield value.tobytes()
    elif isinstance(value, tuple) and any(map(is_dataclass, value)):
        for item in value:
            yield from _content(item)
    else:
        yield repr(value).encode()
