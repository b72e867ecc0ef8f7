"""What a scenario does to demand, fees, retention and group sizes. Nothing is retrained."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.data.arrays import Floats
from core.data.scopes import Scopes
from core.planning.basis.fees import PAST, price_scale
from core.planning.basis.plan_basis import PlanBasis
from core.planning.basis.resolved import ResolvedInputs
from core.planning.basis.rounding import whole_students
from core.planning.effects import UNMEASURED_DOUBT, baseline_values, factors_moved, moves_with_fee
from core.planning.load import Rates
from core.planning.responses import Response
from core.project.planning import Lever, Scenario

# No lever takes a factor's logarithm, or intake's, further than this.
_FURTHEST_LOG = 20


def ratios(
    scenario: Scenario, lever: Lever, streams: Scopes, periods: range, factor: str = ""
) -> Floats:
    """Streams by periods. A change whose period has passed holds from the first."""
    ratio = np.ones((len(streams.names), len(periods)))
    for change in scenario.changes:
        if (change.lever, change.factor) == (lever, factor):
            first = max(change.period - periods.start, 0)
            ratio[streams.rows(change.scope), first:] *= 1 + change.share
    return ratio


def rates_under(
    scenario: Scenario, resolved: ResolvedInputs, fees: Floats, periods: range
) -> Rates:
    """The rates as a scenario leaves them. `fees` are the scenario's already."""
    usual = resolved.retention.rates[..., None]
    retention = usual * ratios(scenario, "retention", resolved.streams, periods)[:, None]
    moved = ratios(scenario, "group-size", resolved.streams, periods)[:, None]
    sizes = whole_students(resolved.group_sizes[..., None] * moved).clip(1)
    retention = np.minimum(retention, np.maximum(usual, 1))
    relief = ratios(scenario, "scholarships", resolved.streams, periods)
    return Rates(retention, resolved.least_in_course(sizes), fees, relief)


@dataclass(frozen=True, eq=False)
class Levers:
    """A scenario's fees and factors, and what they do to demand."""

    basis: PlanBasis
    effects: Sequence[Response]
    scenario: Scenario

    def own_values(self, response: Response) -> Floats:
        """Streams by periods: the factor after the moves and changes that name it."""
        basis, periods = self.basis, self.basis.periods
        values = baseline_values(response, basis)
        own = [move for move in self.scenario.moves if move.factor == response.factor]
        for move in sorted(own, key=lambda move: (move.period, move.stream is not None)):
            if move.value > 0 or not response.logged:
                first = max(move.period - periods.start, 0)
                values[basis.streams.rows(move.stream or ""), first:] = move.value
        ratio = ratios(self.scenario, "factor", basis.streams, periods, response.factor)
        if response.logged or moves_with_fee(response, basis):
            return values * ratio
        # Per cents of a value that may be zero mean nothing, so its past range stands in.
        return values + (ratio - 1) * (response.seen[1] - response.seen[0] or 1.0)

    def values(self, response: Response) -> Floats:
        """The factor under the scenario.

        Also after any change of the fee, where the factor moves with that.
        """
        values = self.own_values(response)
        if not moves_with_fee(response, self.basis):
            return values
        moved = ~np.isclose(values, baseline_values(response, self.basis))
        return values * np.where(moved, 1, self._fee_departures[0]) * self._typed_fee_ratio

    def shift(self, response: Response) -> Floats:
        """How far the factor lies from its expected value, on its own scale."""
        with np.errstate(divide="ignore", invalid="ignore"):
            shift = response.scaled(self.values(response))
            shift = shift - response.scaled(baseline_values(response, self.basis))
        shift = np.nan_to_num(shift, posinf=_FURTHEST_LOG, neginf=-_FURTHEST_LOG)
        if moves_with_fee(response, self.basis):
            return shift * (self.basis.resolved.terms["paying"] > 0)[:, None]
        return shift

    @cached_property
    def fee_ratio(self) -> Floats:
        """Streams by periods: what students pay, over the baseline's fee."""
        return self._fee_departures[1] * self._typed_fee_ratio

    @cached_property
    def fees(self) -> Floats:
        ratio = np.pad(self.fee_ratio, ((0, 0), (PAST, 0)), constant_values=1)
        return self.basis.fees.amounts * ratio

    @cached_property
    def acting(self) -> list[Response]:
        moved = factors_moved(self.scenario, self.basis.fee_factors)
        return [r for r in self.effects if r.shown and r.factor in moved]

    def growth(self, sample_paths: int = 0) -> Floats | float:
        """Streams by periods by paths: demand over the baseline's.

        Each path draws its own strength of each effect. The part of a move that lies beyond
        all experience is as doubtful as an effect that was never measured.
        """
        if not self.acting:
            return 1.0
        random = np.random.default_rng(0)
        logs = np.zeros((*self.basis.demand.shape[:2], sample_paths or 1))
        for response in self.acting:
            shift = np.pad(self.shift(response), ((0, 0), (response.lag, 0)))[:, : logs.shape[1]]
            logs += response.slope * shift[..., None]
            if sample_paths:
                untried = shift - shift.clip(*response.departures)
                doubt = response.error * shift + UNMEASURED_DOUBT * abs(response.slope) * untried
                logs += doubt[..., None] * random.standard_normal(sample_paths)
        return np.exp(logs.clip(-_FURTHEST_LOG, _FURTHEST_LOG))

    def intake(self, sample_paths: bool = False) -> Floats:
        """A change of intake acts on those admitted, and the caps still hold."""
        basis, places = self.basis, self._places_with_returns
        moved = not np.array_equal(places, basis.places, equal_nan=True)
        admitted = (
            basis.admission.moved(basis.places, places) if moved else basis.admission
        ).admitted
        intake = admitted(self.wanted(sample_paths, places if moved else None))
        changed = (self.intake_ratio != 1).any()
        return admitted(intake * self.intake_ratio[..., None]) if changed else intake

    def wanted(self, sample_paths: bool, places: Floats | None) -> Floats:
        """Streams by periods by paths: the intake before the plan's own caps."""
        if places is None and not self.acting:
            return self.basis.demand_paths if sample_paths else self.basis.demand
        growth = self.growth(self.basis.path_count * sample_paths)
        return intake_after(self.basis, growth, sample_paths, places)

    @cached_property
    def places(self) -> Floats:
        """Streams by periods, as the scenario leaves them. NaN where a stream has none."""
        basis, periods = self.basis, self.basis.periods
        places = basis.places.copy()
        for one in sorted(self.scenario.places, key=lambda one: one.period):
            places[basis.streams.rows(one.programme), max(one.period - periods.start, 0) :] = (
                one.places
            )
        return np.round(places * ratios(self.scenario, "places", basis.streams, periods))

    @cached_property
    def _places_with_returns(self) -> Floats:
        """The places, with those that quotas should leave empty in the general competition."""
        resolved, places = self.basis.resolved, self.places.copy()
        if not resolved.inputs.norms.quotas_return:
            return places
        empty = (places - np.round(self.wanted(False, places)[..., 0])).clip(0)
        funded = np.isfinite(places[:, 0]) & (resolved.terms["paying"] == 0)
        for course in np.unique(resolved.course[funded]).tolist():
            rows = np.flatnonzero(funded & (resolved.course == course))
            general = rows[places[rows, 0].argmax()]
            places[general] += empty[rows[rows != general]].sum(axis=0)
        return places

    @cached_property
    def intake_ratio(self) -> Floats:
        return ratios(self.scenario, "intake", self.basis.streams, self.basis.periods)

    @cached_property
    def _typed_fee_ratio(self) -> Floats:
        return ratios(self.scenario, "tuition", self.basis.streams, self.basis.periods)

    @cached_property
    def _fee_departures(self) -> tuple[Floats, Floats]:
        """What the moves of its factors make of the fee: against the expected, and the planned.

        Two factors that both moved tell of one change of the fee, so the larger counts.
        """
        basis, scenario = self.basis, self.scenario
        expected, planned = np.ones((2, *basis.demand.shape[:2]))
        typed = {move.factor for move in scenario.moves}
        named = typed | {one.factor for one in scenario.changes if one.lever == "factor"}
        for response in self.effects:
            if response.factor not in named & basis.fee_factors:
                continue
            values, baseline = self.own_values(response), baseline_values(response, basis)
            ratio = paid = _over(values, baseline)
            if response.factor in typed and response.factor == basis.price_list:
                paid = _over(values * price_scale(basis.study), basis.fees.amounts[:, PAST:])
            larger = np.abs(ratio - 1) > np.abs(expected - 1)
            expected, planned = np.where(larger, ratio, expected), np.where(larger, paid, planned)
        return expected, planned


def intake_after(
    basis: PlanBasis,
    growth: Floats | float,
    sample_paths: bool = False,
    places: Floats | None = None,
) -> Floats:
    """The intake where demand is multiplied by `growth`, on other `places` if they are given.

    Where the forecast is held by places, it moves only as far as demand and places both allow.
    """
    demand, limits = basis.demand_paths if sample_paths else basis.demand, basis.forecast.limits
    wanted = demand * growth
    if limits is None:
        return wanted
    rows = np.flatnonzero(np.isfinite(limits.places).any(axis=1))
    unmet, room = (np.moveaxis(one[:, rows], 0, 2) for one in (limits.demand, limits.capacity))
    before = np.minimum(unmet, room)
    if places is not None:
        was, now = basis.places[rows, :, None], places[rows, :, None]
        scaled = room * now / np.where(was > 0, was, np.nan)
        room = np.where(np.isnan(now), room, np.where(np.isnan(scaled), now, scaled))
    more = np.minimum(unmet * np.broadcast_to(growth, demand.shape)[rows], room) - before
    wanted[rows] = demand[rows] + (more if sample_paths else np.median(more, axis=2, keepdims=True))
    return wanted


def _over(values: Floats, bases: Floats) -> Floats:
    return np.divide(values, bases, out=np.ones(values.shape), where=(bases > 0) & (values >= 0))
