"""The plan in sentences, the same on the page, in the workbook and in the paper."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from core.data.periods import Calendar
from core.lags.wording import after
from core.planning.approval import PlanAgainstActual
from core.planning.basis.resolved import Key
from core.planning.effects import baseline_values, factors_moved, moves_with_fee, usual_answer
from core.planning.plan import MONEY, TITLES, Plan
from core.planning.responses import Response
from core.planning.sharing import Sharing
from core.planning.statement import sum_title
from core.project.planning import FEE, Approval, Change, Figure, Lever, Move, Opening
from core.project.questions import UNUSED
from core.text import Message, Text, joined, say, say_count
from core.text.message import with_marks

Number = Callable[[float], str]

UNUSED_NORM = say("Not used: the programmes have figures of their own.")
EVERYONE = say("All programmes")
LEVERS: Mapping[Lever, Message] = {
    "intake": say("Intake"),
    "tuition": say("Fees"),
    "retention": say("Retention"),
    "group-size": say("Group size"),
    "places": say("Places"),
    "scholarships": say("Scholarships"),
}
# These stand before an amount, and any other currency after it.
_LEADING_CURRENCIES = ("$", "£", "¥", "₹")
# A range that reaches so many times further down than up looks like a best case.
_LOPSIDED = 4
# As many names as one line can hold.
_MOST_NAMED = 3
# The least effect that is worth a sentence.
_LEAST_TOLD = 0.005


def plain(value: float) -> str:
    return with_marks(f"{round(value, 2) + 0:,.2f}".rstrip("0").rstrip("."))


def signed(value: float, number: Number = plain) -> str:
    return f"{'+' if round(value, 2) > 0 else '−' if round(value, 2) else ''}{number(abs(value))}"


def money(value: float, currency: str, number: Number = plain, sign: bool = False) -> Text:
    mark = "−" if round(value) < 0 else "+" if sign and round(value) else ""
    values = {"sign": mark, "amount": number(abs(round(value))), "currency": currency}
    if currency.endswith(_LEADING_CURRENCIES):
        return say("{sign}{currency}{amount}", **values)
    return say("{sign}{amount} {currency}", **values) if currency else f"{mark}{values['amount']}"


def in_currency(title: Message, figure: Figure, currency: str) -> Message:
    """The title, with the currency if the figure is money."""
    priced = figure in MONEY and currency
    return say("{figure}, {currency}", figure=title, currency=currency) if priced else title


def title_of(plan: Plan, figure: Figure) -> Message:
    title = in_currency(sum_title(plan, figure), figure, plan.resolved.inputs.norms.currency)
    return plan.with_assumption(title, figure)


def row_name(key: Key) -> Text:
    name = key.name or EVERYONE
    return say("{name}, year {year}", name=name, year=key.study_year) if key.study_year else name


def staff_names(plan: Plan) -> tuple[Message, list[Text]]:
    """What the rows of posts are, and each one's name. Beside others, the widest is the rest."""
    names = [key.name for key in plan.figures["posts"].keys]
    scopes = all(len(plan.streams.rows(name)) for name in names)
    widest: Text = say("All others") if names[1:] else EVERYONE
    for label in plan.streams.labels if names[1:] else ():
        # Beside "Part-time", the others are "Full-time".
        if len(left := set(label.distinct) - set(names)) == 1 < len(label.distinct):
            widest = left.pop()
    return say("Staff for") if scopes else say("Department"), [name or widest for name in names]


def some_of(names: Sequence[str]) -> Message:
    """The first few by name. "And 1 more" would be no shorter than its name."""
    named = _MOST_NAMED + (len(names) == _MOST_NAMED + 1)
    first, more = [name or str(EVERYONE) for name in names[:named]], len(names) - named
    if more <= 0:
        return say("{names}", names=first)
    return say_count("{names} and {count:,} more", "{names} and {count:,} more", more, names=first)


def headline(plan: Plan, number: Number = plain) -> Message:
    """The first year's figures, and the workbook's that they do not count."""
    return joined([first_year(plan, number), *noted(plan, UNUSED)])


def noted(plan: Plan, key: str) -> list[Message]:
    """The reader's notes under this key."""
    return [one.message for one in plan.basis.study.project.questions if one.key == key]


def first_year(plan: Plan, number: Number = plain) -> Message:
    first = {figure: float(plan.planned.total(figure)[0, 0]) for figure in plan.given}
    intake, currency = plan.figures["intake"].total, plan.resolved.inputs.norms.currency
    values: dict[str, Text] = {
        figure: money(value, currency, number) if figure in MONEY else number(value)
        for figure, value in first.items()
    }
    values |= {"low": number(intake.lo80[0]), "high": number(intake.hi80[0])}
    values |= {"period": plan.labels[0], "scenario": plan.scenario.name}
    later_years = plan.resolved.students.shape[1] > 1
    sentences: list[Message] = [
        say("{period} under {scenario!q}: an intake of {intake} ({low} to {high}).", **values)
        if plan.scenario.name
        else say("{period}: an intake of {intake} ({low} to {high}).", **values),
        say("Students: {students}. Groups: {groups}.", **values)
        if later_years
        else say("First-year groups: {groups}.", **values),
    ]
    below, above = intake.point[0] - intake.lo80[0], intake.hi80[0] - intake.point[0]
    if below > _LOPSIDED * above and np.isfinite(plan.levers.places[:, 0]).any():
        sentences[0] = joined([sentences[0], say("The places leave little room for more.")])
    if "posts" in first:
        sentences.append(say("Posts: {posts}.", **values))
    if "revenue" in first and later_years:
        sentences.append(say("Revenue: {revenue}.", **values))
    elif "revenue" in first:
        sentences.append(say("Revenue from first-years: {revenue}.", **values))
    if "margin" in first:
        title = sum_title(plan, "margin")
        sentences.append(say("{figure}: {change}.", figure=title, change=values["margin"]))
    if plan.rests_on_nobody_leaving():
        return say(
            "{intake} If nobody leaves: {rest}", intake=sentences[0], rest=joined(sentences[1:])
        )
    return joined(sentences)


def approval_told(approval: Approval) -> Message:
    if approval.name:
        return say("Approved as {name!q} on {date}.", name=approval.name, date=approval.day)
    return say("Approved on {date}.", date=approval.day)


def standing(plan: Plan, approval: Approval | None) -> Message:
    """Whether the plan is approved, in a sentence.

    `approval` is the one that this very plan has.
    """
    if approval:
        return approval_told(approval)
    planning, origin = plan.basis.study.project.planning, plan.forecast.origin
    if earlier := [one for one in planning.approvals if one.origin == origin]:
        return say("This plan has changed since the approval of {date}.", date=earlier[-1].day)
    return say("Draft for approval.")


def span_of(plan: Plan) -> Message:
    first, last = plan.labels[0], plan.labels[-1]
    if first == last:
        return say("{period}", period=first)
    return say("{first} to {last} together", first=first, last=last)


def against_baseline(plan: Plan, baseline: Plan, number: Number = plain) -> Message:
    """The scenario's difference from the baseline, in words. It says what it sums."""
    currency, parts = plan.resolved.inputs.norms.currency, []
    for figure in (one for one in ("intake", "revenue", "margin") if one in plan.given):
        change = float(plan.planned.total(figure).sum() - baseline.planned.total(figure).sum())
        shown = money(change, currency, number, True) if figure in MONEY else signed(change, number)
        parts.append(say("{figure}: {change}.", figure=TITLES[figure], change=shown))
    opening = say("Against the baseline, for all programmes in {span}.", span=span_of(plan))
    return joined([opening, *parts])


def change_told(change: Change, plan: Plan) -> Message:
    label, first = plan.forecast.calendar.label, plan.periods.start
    values = {
        "lever": change.factor or LEVERS[change.lever],
        "share": signed(100 * change.share),
        "scope": plan.streams.present(change.scope),
        "period": label(max(change.period, first)),
    }
    if change.lever == "intake" and change.share == -1 and change.scope:
        return say("{scope!q} closes: no intake from {period}, and it is taught out.", **values)
    if change.scope:
        return say("{lever} {share}% for {scope!q}, from {period}.", **values)
    return say("{lever} {share}% for all programmes, from {period}.", **values)


def places_told(plan: Plan) -> Message:
    own = plan.scenario.places
    period = plan.forecast.calendar.label(max(own[0].period, plan.periods.start))
    total = sum(one.places or 0 for one in own)
    return say("{total:,} places are shared out anew, from {period}.", total=total, period=period)


def sharing_told(sharing: Sharing, plan: Plan, number: Number = plain) -> Message:
    told = say(
        "The proposal fills about {intake} of {places} places. A pro-rata share fills {even}.",
        intake=number(round(sharing.proposed.intake.sum())),
        places=number(sharing.proposed.places.sum()),
        even=number(round(sharing.pro_rata.intake.sum())),
    )
    names = [plan.streams.names[row] for row in sharing.contenders.rows[sharing.beyond_history]]
    beyond = say("It goes beyond what the history can show for {names}.", names=some_of(names))
    return joined([told, beyond if names else None])


def opening_told(opening: Opening, calendar: Calendar) -> Message:
    return say(
        "{name!q} opens in {period} with an intake of {intake:,}, taught and priced like {like!q}.",
        name=opening.name,
        period=calendar.label(opening.period),
        intake=opening.intake,
        like=opening.like,
    )


def moves_told(factor: str, plan: Plan) -> Message:
    moves = [move for move in plan.scenario.moves if move.factor == factor]
    low, high = min(move.value for move in moves), max(move.value for move in moves)
    first = max(min(move.period for move in moves), plan.periods.start)
    values = {
        "factor": factor,
        "low": with_marks(f"{low:,.6g}"),
        "high": with_marks(f"{high:,.6g}"),
        "names": some_of(list(dict.fromkeys(move.stream or "" for move in moves))),
        "period": plan.forecast.calendar.label(first),
    }
    if values["low"] == values["high"]:
        return say("{factor} is set to {low} for {names}, from {period}.", **values)
    return say("{factor} is set between {low} and {high} for {names}, from {period}.", **values)


def effect_told(response: Response, plan: Plan) -> Message:
    """Of one that is shown."""
    answer, calendar, step = usual_answer(response), plan.forecast.calendar, 1.0
    # One more of a factor that is counted in thousands moves nobody.
    while not response.logged and 0 < abs(answer) < _LEAST_TOLD:
        step *= 10
        answer = math.expm1(response.slope * step)
    values = {
        "step": with_marks(f"{step:,.0f}"),
        "factor": response.factor,
        "percent": with_marks(f"{abs(100 * answer):.1f}".removesuffix(".0")),
        "when": after(response.lag, calendar),
    }
    if moves_with_fee(response, plan.basis) and response.logged:
        fewer = say("10% dearer, {percent}% fewer paying students {when}.", **values)
        more = say("10% dearer, {percent}% more paying students {when}.", **values)
    elif response.logged:
        fewer = say("{factor} 10% higher, {percent}% fewer students {when}.", **values)
        more = say("{factor} 10% higher, {percent}% more students {when}.", **values)
    else:
        fewer = say("{factor} higher by {step}, {percent}% fewer students {when}.", **values)
        more = say("{factor} higher by {step}, {percent}% more students {when}.", **values)
    source = {
        "measured": say("Past data on {factor!q} show this.", **values),
        "assumed": say("This is the office's own assumption."),
        "earlier": say(
            "Data on {factor!q} showed this when the scenario was made, and no longer do.", **values
        ),
    }[response.source]
    late = (
        say("That is beyond this plan's last period.") if response.lag >= len(plan.periods) else ""
    )
    return joined([more if answer > 0 else fewer, source, late])


def fee_effects(plan: Plan) -> list[Message]:
    """What a change of fees does to intake."""
    shown = [r for r in plan.levers.effects if r.shown and moves_with_fee(r, plan.basis)]
    none = say("No effect of fees on intake is shown or assumed, so the same students come.")
    return [effect_told(response, plan) for response in shown] or [none]


def assumptions(plan: Plan) -> list[Message]:
    """What the plan's scenario changes, and what its effects rest on."""
    scenario, calendar = plan.scenario, plan.forecast.calendar
    return [
        *(change_told(change, plan) for change in scenario.changes),
        *(moves_told(name, plan) for name in dict.fromkeys(m.factor for m in scenario.moves)),
        *(opening_told(opening, calendar) for opening in scenario.openings),
        *([places_told(plan)] if scenario.places else []),
        *grounds(plan),
    ]


def grounds(plan: Plan) -> Iterator[Message]:
    """The effects that the scenario rests on, and whatever in it does not act as it reads."""
    scenario, basis, levers = plan.scenario, plan.basis, plan.levers
    moved, known = (
        factors_moved(scenario, basis.fee_factors),
        {r.factor: r for r in levers.effects},
    )
    parts: list[Move | Change] = [*scenario.moves, *scenario.changes]
    named = {one.factor for one in parts} - {FEE}
    for name in sorted(named & basis.fee_factors):
        if name in known and name != basis.price_list:
            yield say("{factor!q} stands for the fee, so fees move by as much.", factor=name)
    if FEE in moved:
        yield from fee_effects(plan)
        if not basis.fees.priced.any():
            yield say("No fees are given, so the effect on income cannot be shown.")
    for name in sorted(named):
        if name not in known:
            yield say("{factor!q} is no longer in use, so its move changes nothing.", factor=name)
        elif name not in basis.fee_factors and known[name].shown:
            yield effect_told(known[name], plan)
        elif name not in basis.fee_factors:
            yield say("The data show no effect of {factor!q}, so it changes nothing.", factor=name)
    for response in levers.acting:
        if response.beyond_experience(levers.shift(response))[
            np.isfinite(baseline_values(response, basis))
        ].any():
            yield say(
                "{factor!q} has never moved so far, so the range is wider.", factor=response.factor
            )
    if any(one.period < plan.periods.start for one in parts):
        yield say(
            "Part of this scenario was to begin in a period that has passed. It now begins in "
            "{period}, on top of what has happened.",
            period=plan.labels[0],
        )
    scopes = [*(c.scope for c in scenario.changes), *(m.stream or "" for m in scenario.moves)]
    if gone := [scope for scope in dict.fromkeys(scopes) if not len(plan.streams.rows(scope))]:
        yield say("The plan no longer has {names}.", names=some_of(gone))
    if idle := [opening.name for opening in scenario.openings if opening not in basis.openings]:
        yield say(
            "{names} is not added: it is in the data by now, or its model has closed.",
            names=some_of(idle),
        )
    raised = (levers.intake_ratio > 1) & (plan.modelled.intake[..., 0] >= basis.admission.caps)
    if raised.any():
        full = [plan.streams.names[row] for row in np.flatnonzero(raised.any(axis=1))]
        yield say("The cap holds back {names}.", names=some_of(full))


def outcome_told(held: PlanAgainstActual, calendar: Calendar, number: Number = plain) -> Message:
    period = calendar.label(held.period)
    if not held.approval.outcome:
        return say("No column holds the real intake, so this plan cannot be compared with it.")
    if not held.arrived.any():
        return say(
            "No intake of {period} yet. Add it to your workbook, then Refresh on the Data page.",
            period=period,
        )
    plan, actual = (float(side["intake"].sum()) for side in (held.approved, held.outcome))
    values = {
        "period": period,
        "actual": number(actual),
        "plan": number(plan),
        "gap": number(abs(actual - plan)),
    }
    over = say("The intake of {period} was {actual}: {gap} over the approved {plan}.", **values)
    under = say("The intake of {period} was {actual}: {gap} under the approved {plan}.", **values)
    equal = say("The intake of {period} was {actual}, just as approved.", **values)
    programmes = np.array(held.streams.members("programme"), dtype=object)
    new = list(dict.fromkeys(programmes[held.new & (held.outcome["intake"] > 0)]))
    late = list(dict.fromkeys(programmes[~held.arrived]))
    return joined(
        [
            equal if round(actual - plan, 2) == 0 else over if actual > plan else under,
            say("That includes {names}, which the plan did not have.", names=some_of(new))
            if new
            else "",
            say("Not counted yet, and left out of both: {names}.", names=some_of(late))
            if late
            else "",
        ]
    )
