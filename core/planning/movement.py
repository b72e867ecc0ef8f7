"""Which programmes moved the intake of some part of the university, and through what."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from core.data.arrays import Floats, Ints, rows_by
from core.data.snapshot import FILLED
from core.data.streams import stream_name
from core.planning.basis.streams import taken
from core.planning.plan import Plan
from core.planning.wording import signed
from core.text import Message, Text, joined, say

_MOST_NAMED = 3
_PLACES = say("places")


def movement_told(plan: Plan, rows: Ints) -> Message:
    """Last year against the one before it, and the first planned year against last year."""
    (last, before), label = plan.basis.past[:, :2].T, plan.forecast.calendar.label
    planned, origin = plan.planned.intake[:, 0, 0], plan.forecast.origin
    programmes, gone = np.array(_programmes(plan))[rows], _gone(plan, rows)
    falls = -np.array([students for _, students in gone])
    change = np.append((last - before)[rows], falls)
    causes = {k: np.append(v[rows], 0 * falls) for k, v in past_causes(plan).items()}
    past = say(
        "{period}: {intake:,.0f}, {change} on the year before.",
        period=label(origin),
        intake=last[rows].sum(),
        change=signed(change.sum()),
    )
    coming = say(
        "Planned for {period}: {intake:,.0f}, {change}.",
        period=plan.labels[0],
        intake=planned[rows].sum(),
        change=signed((planned - last)[rows].sum()),
    )
    moved = _movers([*programmes, *(name for name, _ in gone)], change, causes)
    to_come = {cause: values[rows] for cause, values in _planned_causes(plan).items()}
    to_move = _movers(programmes.tolist(), (planned - last)[rows], to_come)
    return joined([*([past, moved] * bool(before.any())), coming, to_move])


def _programmes(plan: Plan) -> list[str]:
    """For each stream: its programme, with its level where that has several."""
    pairs = list(zip(*map(plan.streams.members, ("programme", "level")), strict=True))
    levels = Counter(name for name, _ in set(pairs))
    return [stream_name(pair) if levels[pair[0]] > 1 else pair[0] for pair in pairs]


def _gone(plan: Plan, rows: Ints) -> list[tuple[str, float]]:
    """Programmes that the plan no longer has, with their intake of the year before last.

    They count where `rows` are the whole university, or the whole of their faculty.
    """
    basis, panel, own = plan.basis, plan.basis.study.panel, set(rows.tolist())
    faculties, before = rows_by(plan.streams.members("faculty")), basis.history.values[:, -2]
    everyone = np.arange(len(plan.streams.names))
    return [
        (panel.programmes[row], before[row])
        for row in np.setdiff1d(np.flatnonzero(before), basis.in_panel)
        if own >= set(faculties.get(panel.faculties[row], everyone).tolist())
    ]


def past_causes(plan: Plan) -> Mapping[Text, Floats]:
    """For each stream, its change split among the links of its funnel by their logarithms.

    A stream that was full in both years moved with its places, whoever applied.
    """
    basis, panel = plan.basis, plan.basis.study.panel
    now = plan.forecast.origin - panel.start

    def two_years(values: Floats) -> Floats:
        return taken(values[:, [now, max(now - 1, 0)]], basis.in_panel, np.nan)

    intake = basis.past[:, :2]
    stages = {
        n: two_years(panel.per_stream(n)) for n in basis.study.project.recipe.holding("stage")
    }
    names = sorted((n for n in stages if np.nansum(stages[n])), key=lambda n: -np.nansum(stages[n]))
    links: list[Text] = [say("applications"), say("offer rate")] if names[1:] else [*names]
    with np.errstate(divide="ignore", invalid="ignore"):
        logs = np.array(
            [np.log(s[:, 0] / s[:, 1]) for s in (*(stages[n] for n in names[:2]), intake)]
        )
        shares = np.diff(logs, axis=0, prepend=0) / logs[-1]
    change, full = intake[:, 0] - intake[:, 1], np.zeros(len(intake), dtype=bool)
    if panel.places is not None:
        places = two_years(panel.places)
        full = (intake >= FILLED[0] * places).all(axis=1) & (places[:, 0] != places[:, 1])
    parts = np.where(np.isfinite(shares).all(axis=0) & ~full, shares, 0) * change
    funnel = dict(zip([*links, say("yield")], parts, strict=True)) if names else {}
    return funnel | {_PLACES: change * full}


def _planned_causes(plan: Plan) -> Mapping[Text, Floats]:
    """For each stream, the steps of the bridge from its last intake to the first planned one."""
    steps = (*plan.basis.intake_by_steps, plan.modelled.intake, plan.planned.intake)
    changes = np.diff([plan.basis.past[:, 0], *(step[:, 0, 0] for step in steps)], axis=0)
    causes = say("demand"), _PLACES, say("the season's counts"), say("scenario"), say("override")
    return dict(zip(causes, changes, strict=True))


def _movers(programmes: Sequence[str], change: Floats, causes: Mapping[Text, Floats]) -> Text:
    names, own = np.unique(programmes, return_inverse=True)
    moves, told = np.bincount(own, change), []
    parts = np.array([np.bincount(own, values) for values in causes.values()]) * np.sign(moves)
    for at in (at for at in (-np.abs(moves)).argsort(kind="stable")[:_MOST_NAMED] if moves[at]):
        move = f"{names[at]} {signed(moves[at])}".strip()
        cause = list(causes)[parts[:, at].argmax()]
        explained = parts[:, at].max() >= abs(moves[at]) / len(causes)
        told.append(say("{move} ({cause})", move=move, cause=cause) if explained else move)
    return say("Most moved: {moves}.", moves=joined(told, ", ")) if told else ""
