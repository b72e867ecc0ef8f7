"""What every forecaster is given, and what it gives back."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

from core.data.arrays import Floats, Ints
from core.data.panel import Variable
from core.data.snapshot import Snapshot
from core.factors.encoding import Encoded
from core.lags.delay_line import delay
from core.lags.result import Lags
from core.models.history import History
from core.models.reports import PerceptronReport, RegressionReport
from core.progress import Progress
from core.text import Message, Text

Value = bool | int | float | str
# In log units: 0.3%, which is under one student in an intake of 300.
_FAINTEST_EFFECT = 0.003


class Unfit(Exception):
    """A model's refusal.

    The model does not suit this data. The reason is shown under the model's name.
    """

    def __init__(self, reason: Message) -> None:
        super().__init__(reason)
        self.reason = reason


@dataclass(frozen=True, eq=False)
class Job:
    snapshot: Snapshot
    history: History
    factors: tuple[Encoded, ...]
    # Empty unless the catalogue says that the model uses lags.
    lags: Lags
    # The deepest lag that the user lets a model try, if they set one.
    max_lag: int | None
    # The catalogue's options, with the user's changes.
    settings: Mapping[str, Value]
    progress: Progress


@dataclass(frozen=True, eq=False)
class LaterData:
    """A job's series, continued past its origin in the encodings that were fitted there.

    A forecast from one of the origins may read no further than that origin.
    """

    stages: tuple[Variable, ...]
    factors: tuple[Encoded, ...]
    # The columns to forecast from.
    origins: Ints


@dataclass(frozen=True, eq=False)
class Effect:
    """What one factor adds to the forecast, against its staying where it was at the origin."""

    source: Encoded
    lag: int
    # Streams by horizon, on the scale of `History.levels`.
    change: Floats

    @property
    def factor(self) -> str:
        return self.source.name

    @cached_property
    def provenance(self) -> Ints:
        """Streams (or one row) by horizon: the delay line's provenance of the values used."""
        return delay(self.source, self.lag).provenance[:, -self.change.shape[1] :]


@dataclass(frozen=True)
class Detail:
    """A line about the fit for the Models page, such as a network's shape."""

    label: Message
    text: Text


@dataclass(frozen=True, eq=False)
class Training:
    """A network's loss after each epoch."""

    training: Floats
    control: Floats


@dataclass(frozen=True, eq=False)
class Attention:
    """How a network shared its attention among factors, or among past periods."""

    over: Message
    names: tuple[str, ...]
    shares: Floats
    among_factors: bool = False


@dataclass(frozen=True, eq=False)
class Fit:
    # The snapshot's streams by horizon, in the target's own terms.
    values: Floats
    effects: tuple[Effect, ...] = ()
    details: tuple[Detail, ...] = ()
    training: Training | None = None
    attention: tuple[Attention, ...] = ()
    # The ends of its own 80% range, shaped like `values`, if the model has one.
    interval: tuple[Floats, Floats] | None = None
    regression: RegressionReport | None = None
    perceptron: PerceptronReport | None = None
    # Forecasts from later origins with no refit, as origins by streams by horizon. A model gives
    # this if the catalogue says that it trains once.
    predict: Callable[[LaterData], Floats] | None = None

    @property
    def telling_effects(self) -> list[Effect]:
        """Those of the factors that move some forecast by enough to be worth a mention."""
        telling = {e.factor for e in self.effects if (abs(e.change) >= _FAINTEST_EFFECT).any()}
        return [effect for effect in self.effects if effect.factor in telling]


Forecaster = Callable[[Job], Fit]
