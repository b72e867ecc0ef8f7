"""Freezing a plan, and holding it against the intake that then came."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from core.data.arrays import Bools, Floats, summed_by
from core.data.scopes import Scopes
from core.data.statuses import Status
from core.data.streams import Label
from core.planning.basis.cohorts import Cohorts, held_years
from core.planning.basis.fees import PAST, fees_of, listed_fees
from core.planning.basis.inputs import given_by_study_year, inputs_in_force
from core.planning.basis.plan_basis import stated_lengths
from core.planning.basis.resolved import resolve_inputs
from core.planning.basis.retention import fixed_retention
from core.planning.basis.streams import rows_in, taken
from core.planning.load import PlanCalculation, applicable, figures_given
from core.planning.plan import Plan
from core.planning.released import released_cohorts
from core.planning.scenarios import rates_under
from core.project.plan_forms import FEES, HOURS, PROGRAMMES
from core.project.planning import (
    Approval,
    ApprovedFigure,
    ApprovedLabel,
    ApprovedProgramme,
    Figure,
    PlanInputs,
)
from core.project.scopes import all_streams, streams_named
from core.project.study import Study
from core.text import Message, say

_COMPARED: tuple[Figure, ...] = ("intake", "groups", "posts", "revenue", "margin")


@dataclass(frozen=True, eq=False)
class Rival:
    """One way in which the intake could have been planned. Its misses count whatever their sign."""

    name: Message
    miss: float
    # How many groups would have had to be opened or closed, and posts added or cut.
    groups: float
    posts: float


@dataclass(frozen=True, eq=False)
class PlanAgainstActual:
    approval: Approval
    period: int
    # Under their present names, with those that the plan did not have.
    streams: Scopes
    new: Bools
    # Once some intake is counted, streams whose own is not have zeros on both sides.
    arrived: Bools
    # For each stream: as approved, and by the same rules at the actual intake and fees.
    approved: Mapping[Figure, Floats]
    outcome: Mapping[Figure, Floats]
    rivals: tuple[Rival, ...]


def approve(plan: Plan, name: str, day: date) -> Approval:
    basis, intake, names = plan.basis, plan.figures["intake"], plan.streams.names
    columns = (basis.past, intake.planned, intake.modelled, plan.rates.fees, basis.likes)
    approval = Approval(
        name=name,
        date=day.isoformat(),
        origin=plan.forecast.origin,
        outcome=basis.outcome,
        programmes=tuple(
            ApprovedProgramme(
                name=own,
                past=past,
                planned=planned,
                modelled=modelled,
                fees=fees,
                like=names[like] if names[like] != own else "",
            )
            for own, past, planned, modelled, fees, like in zip(
                names, *(column.tolist() for column in columns), strict=True
            )
        ),
        labels=tuple(ApprovedLabel(**vars(label)) for label in plan.streams.labels),
        inputs=plan.resolved.inputs,
        since=basis.since,
        scenario=plan.scenario.but(
            moves=(),
            changes=[c.but(scope=plan.streams.present(c.scope)) for c in plan.scenario.changes],
        ),
        overrides=plan.overrides,
    )
    resolved = plan.resolved
    approval = _with_cohorts(
        approval, resolved.terms["years"], resolved.students, resolved.retention.rates
    )
    return _with_figures(approval, plan.planned, plan.given)


def completed(approval: Approval) -> Approval:
    """One that was saved without its figures, with those that its rules give."""
    streams = frozen_streams(approval)
    own = released_cohorts(approval, streams, _table(approval, "past", len(streams.names)))
    years = np.nan_to_num(own.years, nan=1)
    approval = _with_cohorts(approval, years, own.students, own.retention.rates)
    working = _worked_out(approval, streams, approval.inputs)
    if working.resolved.terms["paying"].min() == 1:
        # Those formats paid no grant for a student who pays.
        inputs = approval.inputs
        terms = [row.but(grant=None) for row in inputs.terms]
        approval = approval.but(inputs=inputs.but(norms=inputs.norms.but(grant=None), terms=terms))
        working = _worked_out(approval, streams, approval.inputs)
    return _with_figures(approval, working, figures_given(working.resolved, working.rates.fees))


def approval_of(plan: Plan) -> Approval | None:
    """The latest approval whose every figure is this plan's."""
    for approval in reversed(plan.basis.study.project.planning.approvals):
        names = tuple(programme.name for programme in approval.programmes)
        if planned_periods(approval) == plan.periods and names == plan.streams.names:
            same = [one.figure for one in approval.figures] == _stored(plan.given)
            pairs = ((np.array(f.rows), plan.figures[f.figure].planned) for f in approval.figures)
            if same and all(a.shape == b.shape and np.allclose(a, b, 1e-9) for a, b in pairs):
                return approval
    return None


def planned_periods(approval: Approval) -> range:
    return range(approval.origin + 1, approval.origin + 1 + len(approval.programmes[0].planned))


def review(approval: Approval, study: Study, period: int) -> PlanAgainstActual:
    periods, frozen, today = (
        planned_periods(approval),
        frozen_streams(approval),
        all_streams(study),
    )
    step, present = periods.index(period), [today.present(name) for name in frozen.names]
    came = _arrived(approval, study)
    known = set(present)
    new = [
        u
        for u, row in zip(study.panel.streams, came, strict=True)
        if u not in known and (row > 0).any()
    ]
    streams = _with_newcomers(frozen, streams_named(study, new))
    planned = _worked_out(approval, streams, _with_inputs_for(approval, study, streams, new))
    stored = {one.figure: one for one in approval.figures if one.figure in _COMPARED}

    # Programmes that have since merged share one figure, which is split as it was planned.
    names = list(dict.fromkeys([*present, *new]))
    now = rows_in(names, [*present, *new])
    actual = taken(came, rows_in(study.panel.streams, names), 0)
    actual[:, np.isnan(came).all(axis=0)] = np.nan
    weights = planned.intake[..., 0] + 1e-9
    split = actual[now] * (weights / summed_by(weights, now, len(names))[now])
    arrived = np.isfinite(split)[..., None]

    def at(intake: Floats, fees: Floats = planned.rates.fees) -> PlanCalculation:
        """A figure that has not arrived can be held against nobody."""
        intake = np.where(arrived, intake[..., None], planned.intake)
        return replace(
            planned, intake=intake, rates=replace(planned.rates, fees=fees), overrides=()
        )

    listed = listed_fees(study, (*present, *new), periods)
    if not approval.programmes[0].fees:
        listed[:] = np.nan
    listed[: len(present), :PAST] = np.nan
    needed = at(split, np.where(np.isfinite(listed), listed, planned.rates.fees))
    counted = np.isfinite(actual[:, step])
    held = counted if counted.any() else 1

    def figures_of(working: PlanCalculation) -> dict[Figure, ApprovedFigure]:
        return {figure: _frozen(working, figure) for figure in stored}

    def by_stream(figures: Mapping[Figure, ApprovedFigure]) -> dict[Figure, Floats]:
        values = {figure: np.array(one.by_stream)[:, step] for figure, one in figures.items()}
        return {f: summed_by(v, now[: len(v)], len(names)) * held for f, v in values.items()}

    def rival(name: Message, own: Mapping[Figure, ApprovedFigure]) -> Rival:
        misses = (_miss(own[f], outcome[f], step) if f in own else np.nan for f in _COMPARED[:3])
        return Rival(name, *misses)

    outcome = figures_of(needed)
    last = np.repeat(_table(approval, "past", len(now))[:, :1], len(periods), axis=1)
    faculties = dict(zip([*present, *new], streams.members("faculty"), strict=True))
    return PlanAgainstActual(
        approval=approval,
        period=period,
        streams=streams_named(study, names, faculties),
        new=np.array([name not in known for name in names]),
        arrived=counted,
        approved=by_stream(stored),
        outcome=by_stream(outcome),
        rivals=(
            rival(say("Approved plan"), stored),
            rival(say("Model"), figures_of(at(_table(approval, "modelled", len(now))))),
            rival(say("Last figure"), figures_of(at(last))),
        ),
    )


def latest_review(study: Study) -> PlanAgainstActual | None:
    """Of the last approval whose intake has begun to arrive, in the latest period that has."""
    for approval in reversed(study.project.planning.approvals):
        steps = np.flatnonzero(np.isfinite(_arrived(approval, study)).any(axis=0))
        if len(steps):
            return review(approval, study, planned_periods(approval)[steps[-1]])
    return None


def _stored(given: Sequence[Figure]) -> list[Figure]:
    """Graduates are among the rows of students already."""
    return [figure for figure in given if figure != "graduates"]


def _with_cohorts(approval: Approval, years: Floats, students: Floats, rates: Floats) -> Approval:
    rows = zip(approval.programmes, years.tolist(), students.tolist(), rates.tolist(), strict=True)
    return approval.but(programmes=[p.but(years=y, students=s, retention=r) for p, y, s, r in rows])


def _cohorts(approval: Approval, streams: Scopes, inputs: PlanInputs) -> Cohorts:
    """As approved. A stream that the plan did not have has no students, and its given rates."""
    years, known = stated_lengths(inputs, streams), len(approval.programmes)
    years[:known] = [programme.years for programme in approval.programmes]
    shape, stored = held_years(years).shape, len(approval.programmes[0].students)
    rates = given_by_study_year(inputs, streams, "retention")
    rates = np.nan_to_num(rates[:, : shape[1]], nan=inputs.norms.retention)
    rates[:known, :stored] = _table(approval, "retention", known)
    students = np.pad(_table(approval, "students", shape[0]), ((0, 0), (0, shape[1] - stored)))
    return Cohorts(years, students, np.zeros(shape, dtype=bool), fixed_retention(rates))


def _with_figures(
    approval: Approval, working: PlanCalculation, given: Sequence[Figure]
) -> Approval:
    figures = [_frozen(working, figure) for figure in _stored(given)]
    return approval.but(figures=figures, paying=working.resolved.terms["paying"].tolist())


def _frozen(working: PlanCalculation, figure: Figure) -> ApprovedFigure:
    return ApprovedFigure(
        figure=figure,
        keys=working.resolved.keys(figure),
        rows=working.rows(figure)[..., 0].tolist(),
        by_stream=working.by_stream(figure)[..., 0].tolist(),
    )


def _miss(own: ApprovedFigure, needed: ApprovedFigure, step: int) -> float:
    """Added up over the rows, whether over or under. A row that one side lacks is zero there."""
    ours, theirs = (
        {key: row[step] for key, row in zip(one.keys, one.rows, strict=True)}
        for one in (own, needed)
    )
    return sum(abs(ours.get(key, 0.0) - theirs.get(key, 0.0)) for key in ours | theirs)


def frozen_streams(approval: Approval) -> Scopes:
    names = tuple(programme.name for programme in approval.programmes)
    return Scopes(names, tuple(Label(**dict(label)) for label in approval.labels))


def _table(approval: Approval, field: str, rows: int) -> Floats:
    """With zeros for the streams that the plan did not have."""
    values = np.array([getattr(programme, field) for programme in approval.programmes])
    return np.pad(values, ((0, rows - len(values)), (0, 0)))


def _worked_out(approval: Approval, streams: Scopes, inputs: PlanInputs) -> PlanCalculation:
    periods, count, known = planned_periods(approval), len(streams.names), len(approval.programmes)
    models = [programme.like or programme.name for programme in approval.programmes]
    likes = rows_in(streams.names, [*models, *streams.names[known:]])
    latest = _table(approval, "past", count)[:, 0]
    resolved = resolve_inputs(streams, inputs, latest, _cohorts(approval, streams, inputs), likes)
    paying = np.append(approval.paying, resolved.terms["paying"][len(approval.paying) :])
    resolved = replace(resolved, terms={**resolved.terms, "paying": paying})
    listed = np.full((count, PAST + len(periods)), np.nan)
    if approval.programmes[0].fees:
        listed[:known] = _table(approval, "fees", known)
    fees = fees_of(listed, inputs, streams, resolved.given, periods).amounts
    rates = rates_under(approval.scenario, resolved, fees, periods)
    overrides = applicable(approval.overrides, resolved, figures_given(resolved, fees), periods)
    intake = _table(approval, "planned", count)[..., None]
    return PlanCalculation(resolved, rates, intake, periods, resolved.students, overrides)


def _with_newcomers(frozen: Scopes, new: Scopes) -> Scopes:
    theirs = {(label.name, label.kind): label.members for label in new.labels}
    blank = ("",) * len(new.names)
    labels = (
        replace(label, members=label.members + theirs.get((label.name, label.kind), blank))
        for label in frozen.labels
    )
    return Scopes(frozen.names + new.names, tuple(labels))


def _with_inputs_for(
    approval: Approval, study: Study, streams: Scopes, new: Sequence[str]
) -> PlanInputs:
    """The frozen inputs, and today's for the streams that the plan did not have."""
    if not new:
        return approval.inputs
    today = inputs_in_force(study.project.planning.inputs, all_streams(study), study.panel.calendar)

    def only_new(scope: str) -> bool:
        rows = streams.rows(scope)
        return len(rows) > 0 and bool(rows.min() >= len(approval.programmes))

    tables = {}
    for form in (PROGRAMMES, HOURS, FEES):
        frozen = getattr(approval.inputs, form.name)
        had = {row.programme for row in frozen}
        own = [r for r in getattr(today, form.name) if r.programme not in had]
        tables[form.name] = [*frozen, *(row for row in own if only_new(row.programme))]
    return approval.inputs.but(**tables)


def _arrived(approval: Approval, study: Study) -> Floats:
    """The panel's streams by the planned periods. NaN until an intake is counted."""
    panel, periods = study.panel, planned_periods(approval)
    actual = np.full((len(panel.streams), len(periods)), np.nan)
    for step, period in enumerate(periods):
        if approval.outcome in panel.names and period in panel.periods:
            values = panel.per_stream(approval.outcome)[:, period - panel.start]
            closed = study.statuses[:, period - panel.start] == Status.NOT_ON_OFFER
            if np.isfinite(values).any():
                actual[:, step] = np.where(closed, np.nan_to_num(values), values).clip(0)
    return actual
