"""What whoever reads the plan should know: how the data was taken, and what inputs are lacking."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from core.data.arrays import Bools
from core.importing.plan_sheets.guessing import GUESSES
from core.importing.plan_sheets.prices import fee_heading, stands_for_fee
from core.planning.basis.admission import before_enrolment, takes_yield
from core.planning.basis.fees import PAST, price_scale
from core.planning.basis.lessons import has_all_staff, is_grade
from core.planning.basis.plan_basis import counts_all_students
from core.planning.basis.resolved import Key
from core.planning.effects import baseline_values
from core.planning.plan import Plan
from core.planning.questions.gathering import all_questions
from core.planning.wording import row_name, some_of
from core.project.planning import Norms
from core.season.flow import feeding_day, unplanned
from core.text import Message, say

# The fees that the forecast expects may differ from the plan's by this share, and go untold.
_SAME_FEES = 0.02


def data_notes(plan: Plan) -> list[Message]:
    """The reader's notes, and how doubtful figures were taken."""
    study = plan.basis.study
    asked = all_questions(study)
    # Guesses that the user has confirmed are inputs like any other.
    asked = [one for one in asked if one.holds_up("plan") or not one.key.startswith(GUESSES)]
    return list(dict.fromkeys(question.note for question in asked))


def season_note(plan: Plan) -> Iterator[Message]:
    """That the plan rests on the season's counts, if it does."""
    if day := feeding_day(plan.basis.study):
        yield say("The intake is the season's outlook, from the counts up to {day}.", day=day)


def short_year_note(plan: Plan) -> Iterator[Message]:
    """How the money of a course of 4.5 years is counted, if there is one."""
    short = (plan.resolved.part_of_year % 1).sum(axis=1) > 0
    if short.any() and "revenue" in plan.given:
        yield say(
            "A last study year that is only part of a year brings that part of the fee or grant: "
            "{names}.",
            names=_names(plan, short),
        )


def group_size_note(plan: Plan) -> Iterator[Message]:
    """That the size of a group is ours and not the office's, if so."""
    usual, lacking = Norms().group_size, plan.basis.study.project.planning.lacks_group_size
    if lacking and (plan.rates.group_sizes == usual).all():
        yield say("No size of a group is given, so the largest is taken to be {size}.", size=usual)


def plan_notes(plan: Plan) -> Iterator[Message]:
    """What the plan had to work out or to leave."""
    resolved, basis, study = plan.resolved, plan.basis, plan.basis.study
    yield from season_note(plan)
    if names := unplanned(study, plan.forecast):
        yield say(
            "This season has applicants for {names}, which the plan lacks. To plan it, add it as a "
            "new programme on the Forecast page.",
            names=some_of(names),
        )
    years = resolved.students.shape[1]
    guessed = basis.estimated[:, :years] & ~resolved.counted & (resolved.part_of_year > 0)
    if counts_all_students(study, plan.forecast.target):
        yield say(
            "{name!q} counts all students, so the intake is only an estimate from the programmes' "
            "length. Add a column of entrants to forecast it.",
            name=plan.forecast.target,
        )
    elif guessed.any():
        yield say(
            "An intake that is not counted was estimated for {names}.",
            names=_names(plan, guessed.sum(axis=1) > 0),
        )
    closed = np.arange(len(basis.likes)) >= len(plan.forecast.streams)
    closed &= (basis.likes == np.arange(len(closed))) & plan.planned.enrolled[:, 0, 0].astype(bool)
    if closed.any():
        yield say("Closed, and taught out: {names}.", names=_names(plan, closed))
    if resolved.retention.estimated.any():
        yield say("Retention is estimated from past counts, and its doubt is in the ranges.")
    yield from short_year_note(plan)
    typed = np.isfinite(resolved.given["intake_yield"]).any()
    if typed and not takes_yield(study, plan.forecast.target):
        yield say(
            "The yield is not used, since {name!q} counts students who have enrolled.",
            name=plan.forecast.target,
        )
    kept = {(o.figure, o.name, o.study_year, o.period) for o in plan.overrides}
    lapsed = [
        str(row_name(Key(o.name, o.study_year)))
        for o in study.project.planning.overrides
        if o.period in plan.periods
        if not {
            (o.figure, n, o.study_year, o.period) for n in (o.name, plan.streams.present(o.name))
        }
        & kept
    ]
    if lapsed:
        yield say("Overrides that have no place in this plan: {names}.", names=some_of(lapsed))
    for response in plan.levers.effects:
        if response.factor == basis.price_list and response.source == "measured" and response.shown:
            expected = baseline_values(response, basis) * price_scale(study)
            fees = np.where(np.isfinite(expected), basis.fees.amounts[:, PAST:], np.nan)
            if abs(np.nansum(expected) - np.nansum(fees)) > _SAME_FEES * np.nansum(fees):
                yield say(
                    "The forecast expects fees to move as they have done, while revenue takes the "
                    "last fee given. Enter the coming years' fees, and both will use them."
                )


def inputs_lacking(plan: Plan) -> Iterator[Message]:
    """What more inputs would add."""
    if not plan.forecast.calendar.numbered:
        yield say("Students by study year, teaching load, posts and money need yearly data.")
        return
    resolved, given, basis = plan.resolved, plan.given, plan.basis
    running = plan.planned.enrolled[..., 0].any(axis=1)
    if before_enrolment(basis.study, plan.forecast.target) and (basis.yields == 1).all():
        yield say("Every applicant is counted as enrolling: enter each programme's yield.")
    if resolved.students.shape[1] == 1:
        yield say("Only first-years are planned. Enter the programmes' length to plan every year.")
    elif (short := running & np.isnan(resolved.given["years"])).any():
        yield say(
            "No length is given, so only first-years count in {names}.", names=_names(plan, short)
        )
    if plan.rests_on_nobody_leaving():
        yield say("No student is taken to leave. Enter the retention, or students by year.")
    yield from group_size_note(plan)
    if not resolved.lessons.departments:
        yield say("Enter the students per post, or teaching hours and their norm, to get posts.")
    else:
        untaught = running & ~np.isin(resolved.course, resolved.lessons.course)
        if untaught.any():
            yield say("No hours or ratio, and so no posts: {names}.", names=_names(plan, untaught))
        if "posts" not in given:
            yield say("Enter the hours per post to get posts.")
        elif resolved.inputs.teaching and "hours" not in given:
            yield say("Posts come from the ratio until the hours per post are entered.")
    staff = (r for r in resolved.inputs.staff if not is_grade(r, resolved.lessons.departments))
    names = {row.department for row in staff if row.department}
    idle = sorted(names - set(resolved.lessons.departments))
    if idle and not has_all_staff(resolved.lessons):
        yield say("Staff that no hours or ratio give work to: {names}.", names=some_of(idle))
    if "revenue" not in given:
        if fees := [
            name
            for name in basis.study.panel.names
            if fee_heading(name) and not stands_for_fee(name)
        ]:
            yield say(
                "To get revenue, choose the price list on Inputs. It may be {names}.", names=fees
            )
        else:
            yield say("Enter tuition to get revenue.")
        return
    unpriced = running & ~basis.fees.priced & (resolved.terms["paying"] > 0)
    if unpriced.any():
        yield say("No tuition, and so no revenue from fees: {names}.", names=_names(plan, unpriced))
    if (running & (resolved.terms["paying"] == 0)).any() and not resolved.terms["grant"].any():
        yield say("Funded places bring no revenue here. Enter the grant for a place to count it.")
    if "cost" not in given:
        yield say("Enter the cost of a post, or of a student, to get cost, margin and break-even.")


def notes_on(plan: Plan) -> list[Message]:
    return [*plan_notes(plan), *data_notes(plan), *inputs_lacking(plan)]


def _names(plan: Plan, streams: Bools) -> Message:
    """A programme goes by its own name where all its streams are meant."""
    programmes = plan.streams.members("programme")
    partly = {name for name, meant in zip(programmes, streams.tolist(), strict=True) if not meant}
    names = (
        plan.streams.names[row] if programmes[row] in partly else programmes[row]
        for row in np.flatnonzero(streams)
    )
    return some_of(list(dict.fromkeys(names)))
