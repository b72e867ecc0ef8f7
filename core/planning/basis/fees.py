"""The one table of fees, by stream and year."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from core.data.arrays import Bools, Floats, carry_forward, last_known
from core.data.scopes import Scopes
from core.importing.plan_sheets.prices import fee_heading, likely_price_list, stands_for_fee
from core.planning.basis.inputs import widest_first
from core.project.planning import LONGEST_PROGRAMME, PlanInputs
from core.project.study import Study

# A table of fees begins so many periods before the first planned one.
PAST = LONGEST_PROGRAMME


@dataclass(frozen=True, eq=False)
class Fees:
    """Streams by periods. A stream that has no fee in any year has zeros."""

    amounts: Floats
    # The fee is the previous one, indexed.
    indexed: Bools
    # For each stream: whether it has any fee, be it zero.
    priced: Bools

    def of(self, rows: list[int]) -> Fees:
        return Fees(self.amounts[rows], self.indexed[rows], self.priced[rows])


def price_list(study: Study) -> str:
    """The variable that holds the fees; empty if there is none."""
    panel, chosen = study.panel, study.project.planning.price_list
    if not panel.calendar.numbered:
        return ""
    name = likely_price_list(study) if chosen is None else chosen
    return name if name in panel.names and name not in study.project.recipe.targets else ""


def price_scale(study: Study) -> float:
    """As the reader found it in a title, or else as the variable's own name says."""
    name = price_list(study)
    own = fee_heading(name)
    named = own.scale * (2 if own.span == "semester" else 1) if own else 1.0
    return dict(study.project.planning.price_scales).get(name, named)


def fee_factors(study: Study) -> frozenset[str]:
    """The price list, and each factor that cannot move unless the fee does."""
    fee, said = price_list(study), dict(study.project.planning.stand_ins)
    names = {fee} - {""}
    for factor in study.project.recipe.factors:
        made = factor.derivation
        derived = bool(made and made.first == fee and made.operation in ("ratio", "index"))
        if said.get(factor.name, derived or (not made and stands_for_fee(factor.name))):
            names.add(factor.name)
    return frozenset(names)


def listed_fees(study: Study, names: tuple[str, ...], periods: range) -> Floats:
    """What the price list says of these streams, from `PAST` periods before the planned ones."""
    panel, name = study.panel, price_list(study)
    table = np.full((len(names), PAST + len(periods)), np.nan)
    if name:
        variable, rows = (
            panel.variable(name),
            {stream: row for row, stream in enumerate(panel.streams)},
        )
        values = np.pad(variable.values, ((0, 1), (0, 1)), constant_values=np.nan)
        picked = [0 if variable.shared else rows.get(stream, -1) for stream in names]
        wanted = range(periods.start - PAST, periods.stop)
        columns = [period - panel.start if period in panel.periods else -1 for period in wanted]
        table = values[np.ix_(picked, columns)].clip(0) * price_scale(study)
    return table


def fees_of(
    listed: Floats, inputs: PlanInputs, streams: Scopes, terms: Mapping[str, Floats], periods: range
) -> Fees:
    """Each stream's fee in each period.

    The tuition of the `terms` has no year. It is the first planned year's, if that has no other.
    """
    typed = np.full(listed.shape, np.nan)
    for fee in widest_first(inputs.fees, streams):
        if fee.tuition is not None and -PAST <= fee.period - periods.start < len(periods):
            typed[streams.rows(fee.programme), fee.period - periods.start + PAST] = fee.tuition
    given = np.where(np.isfinite(listed), listed, typed)
    given[:, PAST] = np.where(np.isfinite(given[:, PAST]), given[:, PAST], terms["tuition"])
    known, columns = np.isfinite(given), np.arange(given.shape[1])
    latest = last_known(known)
    # A gap between the fees of years that have been keeps the fee before it.
    gap = (columns < PAST) & (latest < latest[:, PAST - 1 : PAST])
    years = np.where((latest < 0) | gap, 0, columns - latest)
    rises = np.nan_to_num(terms["indexation"], nan=inputs.norms.indexation)
    amounts = carry_forward(given) * (1 + rises[:, None]) ** years
    amounts = carry_forward(amounts[:, ::-1])[:, ::-1]
    return Fees(np.nan_to_num(amounts), years > 0, known.sum(axis=1) > 0)
