"""From the forecast target to first-year students: the yield, and the caps."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.data.arrays import Floats, Ints, carry_forward, summed_by
from core.data.scopes import Scopes
from core.forecasting.forecast import Forecast
from core.forecasting.places import MOST_OVERBOOKED
from core.planning.basis.inputs import widest_first
from core.planning.basis.rounding import whole_students, whole_together
from core.planning.basis.streams import taken
from core.project.planning import ProgrammeInputs
from core.project.study import Study

# The usual yield is that of so many of the latest periods.
_RECENT = 3
# Places that the latest intake passed by more than this are a wish and not a cap.
_OVERBOOKING = 1.05


@dataclass(frozen=True, eq=False)
class SharedCaps:
    """Caps that each hold several streams together. No stream is under two of them."""

    # The streams, one cap's after another's, and which cap each is under.
    rows: Ints
    cap: Ints
    # Caps by periods, or by one.
    places: Floats


@dataclass(frozen=True, eq=False)
class Admission:
    # Streams by horizon; infinite where a stream has no cap of its own.
    caps: Floats
    # The same by paths, or by one where they are all alike.
    path_caps: Floats
    # The narrowest first.
    shared: tuple[SharedCaps, ...]
    whole: bool

    def moved(self, before: Floats, after: Floats) -> Admission:
        """With other places: streams by periods, and NaN where a stream has none."""
        changed = np.isfinite(after) & (after != before)
        ratio = np.where(changed, after / np.where(before > 0, before, np.nan), 1)
        new = changed & (np.isinf(self.caps) | np.isnan(ratio))
        shared = []
        for layer in self.shared:
            was, now = (
                summed_by(np.nan_to_num(p[layer.rows]), layer.cap, len(layer.places))
                for p in (before, after)
            )
            new[layer.rows] &= np.isnan(ratio[layer.rows])
            shared.append(replace(layer, places=np.round(layer.places * now / was.clip(1e-9))))
        with np.errstate(invalid="ignore"):
            caps = np.where(
                new, after, np.nan_to_num(np.round(self.caps * ratio), nan=0, posinf=np.inf)
            )
            paths = np.nan_to_num(np.round(self.path_caps * ratio[..., None]), nan=0, posinf=np.inf)
        return Admission(
            caps, np.where(new[..., None], caps[..., None], paths), tuple(shared), self.whole
        )

    def admitted(self, demand: Floats) -> Floats:
        """Streams by horizon by paths. Under a shared cap, each gives up the same share."""
        demand = demand.clip(0)
        caps = self.path_caps if demand.shape[2] > 1 else self.caps[..., None]
        intake = np.minimum(whole_students(demand) if self.whole else demand, caps)
        for layer in self.shared:
            wanted = summed_by(intake[layer.rows], layer.cap, len(layer.places))
            room = np.minimum(layer.places[..., None] / np.maximum(wanted, 1e-9), 1)
            let_in = intake[layer.rows] * room[layer.cap]
            intake[layer.rows] = whole_together(let_in) if self.whole else let_in
        return intake


def before_enrolment(study: Study, target: str) -> bool:
    return target in study.project.recipe.holding("stage")


def takes_yield(study: Study, target: str) -> bool:
    """Students who have enrolled cannot fail to enrol."""
    enrolled = target in study.project.recipe.holding("entrants", "students")
    return not enrolled or bool(enrolled_variable(study, target))


def enrolled_variable(study: Study, target: str) -> str:
    """The variable that holds the intake, where the target is an earlier stage; else empty."""
    chosen = study.project.planning.enrolled
    if chosen is None and before_enrolment(study, target):
        likely = study.project.recipe.holding("entrants")
        chosen = likely[0] if len(likely) == 1 else ""
    return chosen if chosen in study.panel.names and chosen != target else ""


def recent_yields(applicants: Floats, enrolled: Floats) -> tuple[Floats, float]:
    """Each stream's own over its latest periods, and everyone's, which serves where it has none."""
    both = np.isfinite(applicants + enrolled)[:, ::-1]
    recent = (both & (both.cumsum(axis=1) <= _RECENT))[:, ::-1]
    applied, came = (np.where(recent, values, 0).sum(axis=1) for values in (applicants, enrolled))
    overall = float(came.sum() / applied.sum()) if applied.sum() else 1.0
    return np.divide(came, applied, out=np.full(len(came), overall), where=applied > 0), overall


def listed_places(study: Study, latest: Floats, periods: range) -> Floats:
    """The panel's streams by horizon. NaN where there are none.

    Places that are given for a coming year hold, unless the latest intake passed its own so far
    that they are for only some of its students. Past ones that were overbooked do not.
    """
    panel, now = study.panel, periods.start - study.panel.start
    if panel.places is None:
        return np.full((len(panel.streams), len(periods)), np.nan)
    padded = np.pad(panel.places, ((0, 0), (0, len(periods))), constant_values=np.nan)
    places = carry_forward(padded)[:, now - 1 : now + len(periods)]
    given = np.isfinite(padded[:, now:]).any(axis=1)
    wished = latest > np.where(given, MOST_OVERBOOKED, _OVERBOOKING) * places[:, 0]
    return np.where(wished[:, None], np.nan, np.floor(places[:, 1:].clip(0)))


def target_places(study: Study, forecast: Forecast) -> Floats:
    """The forecast's streams by horizon: the places that limit its target. NaN where none do."""
    if forecast.limits:
        return forecast.limits.places
    panel, row = study.panel, {stream: at for at, stream in enumerate(study.panel.streams)}
    if forecast.target not in study.project.recipe.holding("entrants"):
        return forecast.point * np.nan
    latest = panel.per_stream(forecast.target)[:, forecast.origin - panel.start]
    rows = np.array([row.get(stream, -1) for stream in forecast.streams])
    return taken(listed_places(study, latest, forecast.periods), rows, np.nan)


def admission_of(
    streams: Scopes, terms: Sequence[ProgrammeInputs], listed: Floats, forecast: Forecast
) -> Admission:
    """A cap that is typed for one stream takes the place of the listed one."""
    caps, path_caps = _as_forecast(np.where(np.isnan(listed), np.inf, listed), forecast)
    layers: list[list[tuple[Ints, int]]] = []
    depth = np.zeros(len(caps), np.int64)
    for row in reversed(widest_first(terms, streams)):
        rows = streams.rows(row.programme)
        if row.cap is None or not len(rows):
            continue
        if len(rows) == 1 and not depth[rows[0]]:
            caps[rows], path_caps[rows], depth[rows] = row.cap, row.cap, 1
            continue
        layer = max(int(depth[rows].max()), 1)
        layers += [[] for _ in range(layer - len(layers))]
        layers[layer - 1].append((rows, row.cap))
        depth[rows] = layer + 1
    shared = tuple(
        SharedCaps(
            np.concatenate([rows for rows, _ in layer]),
            np.repeat(np.arange(len(layer)), [len(rows) for rows, _ in layer]),
            np.array([[places] for _, places in layer], dtype=float),
        )
        for layer in layers
    )
    return Admission(caps, path_caps, shared, forecast.count)


def _as_forecast(caps: Floats, forecast: Forecast) -> tuple[Floats, Floats]:
    """The caps, and those of each path, with the room that the forecast found in the places.

    It allows for overbooking and for places still to be decided, which must not be cut off again.
    """
    if not forecast.limits:
        return caps, caps[..., None].copy()
    capacity, own = np.moveaxis(forecast.limits.capacity, 0, 2), slice(len(forecast.streams))
    path_caps = np.repeat(caps[..., None], capacity.shape[2], axis=2)
    path_caps[own] = np.maximum(path_caps[own], capacity)
    caps[own] = np.maximum(caps[own], np.minimum(forecast.point, capacity.max(axis=2)))
    return caps, path_caps
