"""What the office's own budget has, beyond the plan's arithmetic on the same year."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from core.data.arrays import Floats
from core.planning.basis.resolved import ResolvedInputs
from core.planning.load import figures_given, last_year_of
from core.project.planning import BudgetTotal, Figure

Differences = tuple[tuple[Figure, float], ...]

# Lines with no total may be only some of them, so they settle no more than this share.
SMALL_DIFFERENCE = 0.15
# A total that is this many times the plan's, or this small a part, is of something else.
_OTHER_THING = 2
# A smaller share comes of a budget in thousands, and is not worth a line of the statement.
_ROUNDING = 1e-4


def budget_differences(
    last: ResolvedInputs, fees: Floats, totals: Sequence[BudgetTotal], origin: int
) -> Differences:
    """What brings last year's revenue and cost to the budget's. One that is fixed stays."""
    if not last.inputs.norms.keep_to_budget:
        return ()
    found, given, same_body = dict(last.inputs.differences), figures_given(last, fees), False
    # The overheads may be a share of the revenue, which therefore comes first.
    for total in (one for name in ("revenue", "cost") for one in totals if one.figure == name):
        if total.period == origin and total.figure in given and total.figure not in found:
            year = last_year_of(with_differences(last, tuple(found.items())), fees, origin)
            own = float(year.total(total.figure).sum())
            gap = abs(own / total.value - 1)
            # Where its revenue is the plan's, a budget's costs are the same university's too.
            alike = total.written and 1 / _OTHER_THING < own / total.value < _OTHER_THING
            alike = alike or (total.written and same_body and own < total.value)
            same_body = gap <= SMALL_DIFFERENCE
            if gap > _ROUNDING and (alike or gap <= SMALL_DIFFERENCE):
                found[total.figure] = round(total.value - own)
    return tuple(found.items())


def with_differences(resolved: ResolvedInputs, differences: Differences) -> ResolvedInputs:
    if differences == resolved.inputs.differences:
        return resolved
    return replace(resolved, inputs=resolved.inputs.but(differences=differences))
