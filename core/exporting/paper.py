"""What the paper for signing says. `word.py` sets it for Word, and `ui/paper.py` as a PDF."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from core.data.arrays import Floats, Ints, rows_by
from core.data.scopes import Scopes
from core.data.streams import stream_name
from core.evaluation.trust import verdict
from core.exporting import listings
from core.exporting.listing import Listing, Style, Styled, shown, signed_style
from core.exporting.report import Report, figure_style, last_heading, last_year_told
from core.forecasting.forecast import TOTAL, Band
from core.planning.basis.fees import PAST
from core.planning.notes import group_size_note, season_note, short_year_note
from core.planning.plan import TITLES, Plan, sums
from core.planning.statement import amounts, range_titles, statement_lines
from core.planning.tie_out import CAUSES, bridge, tie_out, tie_out_told
from core.planning.watch import watch_list
from core.planning.wording import (
    EVERYONE,
    approval_told,
    assumptions,
    first_year,
    noted,
    outcome_told,
    standing,
    title_of,
)
from core.project.planning import Figure
from core.project.questions import UNUSED
from core.text import Message, Text, joined, say
from core.text.message import with_marks

# As much as a reader takes in. The workbook has the rest.
_MOST_ROWS, _MOST_PERIODS, _MOST_RISKS, _MOST_ASSUMPTIONS = 60, 5, 3, 4
# From here on, a row of amounts is easier to read in thousands.
_LARGE_AMOUNT = 1e8
_HEADLINES: tuple[Figure, ...] = ("intake", "students", "groups", "posts", "revenue", "margin")
_RANGE, _THOUSANDS = say("80% range"), say("in thousands")
APPROVAL_BLOCK: tuple[Text, ...] = (
    say("Approved by"),
    say("Head of the institution"),
    "_" * 26,
    say("Date: ____________"),
)
SIGNATORIES = (say("Prepared by"), say("Agreed by"))
SIGNATURE = say("name, signature, date")


@dataclass(frozen=True)
class Section:
    title: Text
    # Sentences above its table, a list of points, and a line in small print.
    lead: Text = ""
    points: Sequence[Text] = ()
    table: Listing | None = None
    footnote: Text = ""


@dataclass(frozen=True, eq=False)
class Paper:
    """A plan as a paper for signing.

    The first page has the decision, a chart of the plan's intake, the grounds and signatures.
    """

    plan: Plan
    institution: str
    title: Message
    standing: Message
    decision: Section
    grounds: tuple[Section, ...]
    annexes: tuple[Section, ...]


def paper_of(report: Report) -> Paper:
    """The paper for a report. Sections with nothing to say are left out."""
    plan, labels = report.plan, report.plan.labels
    span = "–".join(dict.fromkeys([labels[0], labels[-1]]))
    grounds = (
        Section(say("Assumptions"), points=list(_assumptions(report))),
        Section(say("Main risks"), points=watch_list(plan)[:_MOST_RISKS]),
    )
    return Paper(
        plan=plan,
        institution=plan.resolved.inputs.norms.institution or report.name,
        title=say("Intake plan for {span}", span=span),
        standing=standing(plan, report.approval),
        decision=_decision(plan),
        grounds=tuple(one for one in grounds if one.points),
        annexes=tuple(one for one in _annexes(report) if one.table and one.table.rows),
    )


def _decision(plan: Plan) -> Section:
    figures = [figure for figure in _HEADLINES if figure in plan.given]
    columns: list[tuple[Text, Style]] = [(plan.forecast.calendar.words.title, "text")]
    table: list[Sequence[Text | float | None]] = [[last_heading(plan), *plan.labels]]
    for figure in figures:
        own, style = plan.figures[figure], figure_style(plan, figure)
        columns.append((title_of(plan, figure), style))
        table.append([own.last.sum(), *own.total.point])
        if figure == "intake":
            columns.append((_RANGE, "whole"))
            table.append([None, *(_range(own.total, (step,)) for step in range(len(plan.labels)))])
    within = say("Four times in five, the outcome lies within the range.")
    return Section(
        say("Decision asked for"),
        joined([say("To approve this plan."), first_year(plan)]),
        table=Listing("", columns, list(zip(*table, strict=True)), strong=[1]),
        footnote=joined([last_year_told(plan), within]),
    )


def _range(band: Band, at: tuple[int, ...]) -> str:
    return f"{shown(band.lo80[at], 'whole')}\u00a0–\u00a0{shown(band.hi80[at], 'whole')}"


def _assumptions(report: Report) -> Iterator[Text]:
    plan, main, norms = report.plan, report.results.main, report.plan.resolved.inputs.norms
    if plan.scenario.name:
        built = say("The plan is built on {scenario!q}.", scenario=plan.scenario.name)
        yield joined([built, *assumptions(plan)[:_MOST_ASSUMPTIONS]])
    yield joined([*_places(report), verdict(main.backtest, main.forecast)])
    yield from season_note(plan)
    sizes, teaching = plan.rates.group_sizes[plan.resolved.course_years, 0], []
    if (
        later := plan.last_year.students[:, :-1, 0, 0] * (plan.resolved.part_of_year > 0)[:, 1:]
    ).any():
        share = np.average(plan.rates.retention[:, :-1, 0], weights=later)
        teaching.append(say("On average {share:.1%} go on to the next study year.", share=share))
        if (plan.rates.retention[..., 0].round(2) > 1).any():
            teaching.append(say("That counts those who join a later year from elsewhere."))
    teaching.append(
        next(
            group_size_note(plan),
            say("A group has at most {size:,.0f} students.", size=sizes.max()),
        )
        if sizes.min() == sizes.max()
        else say(
            "The largest group is {least:,.0f} to {most:,.0f} students.",
            least=sizes.min(),
            most=sizes.max(),
        )
    )
    if "posts" in plan.given and plan.resolved.lessons.in_hours:
        teaching.append(say("A post is {hours:,.0f} hours a year.", hours=norms.hours_per_post))
    yield joined(teaching)
    if {"revenue", "cost"} & {*plan.given}:
        rises = [*_rises(plan)]
        yield joined(
            [*rises, say("Nothing else is indexed.") if rises else say("Nothing is indexed.")]
        )
    yield from short_year_note(plan)
    lines = tie_out(plan)
    # The gap to the staff in post has a section of its own.
    if any(line.notable and not line.kept for line in lines if line.figure != "posts"):
        yield tie_out_told(plan)
    if any(line.less_aid for line in lines):
        yield say(
            "The budget lists scholarships among its costs. Here they are taken off the revenue."
        )
    yield from noted(plan, UNUSED)


def _rises(plan: Plan) -> Iterator[Message]:
    norms, year = plan.resolved.inputs.norms, plan.planned

    def per_cent(share: float) -> str:
        return with_marks(f"{round(100 * share, 2):g}")

    fees = plan.basis.fees
    if ((fees.amounts[:, PAST] != fees.amounts[:, PAST - 1]) & ~fees.indexed[:, PAST]).any():
        yield say("Fees change as decided for {period}.", period=plan.labels[0])
    rises = plan.resolved.terms["indexation"][year.gross_fees.any(axis=(1, 2))]
    if rises.any():
        rise = "–".join(dict.fromkeys(map(per_cent, (rises.min(), rises.max()))))
        yield say("Past the last year that is decided, fees rise by {rise}% a year.", rise=rise)
    if norms.grant_rise and year.grants.any():
        yield say("Grants rise by {rise}% a year.", rise=per_cent(norms.grant_rise))
    if norms.pay_rise and year.staff_cost.any():
        yield say("Pay rises by {rise}% a year.", rise=per_cent(norms.pay_rise))
    if norms.cost_rise and (year.student_cost.any() or year.budgets.overheads.any()):
        yield say("Other costs rise by {rise}% a year.", rise=per_cent(norms.cost_rise))


def _has_last_places(report: Report) -> bool:
    """Whether last year's places stand for the coming ones, which nobody has given."""
    own, usual = (np.nansum(one.places[:, 0]) for one in (report.plan.levers, report.plan.basis))
    return report.results.main.backtest.lacks_places and own == usual


def _places(report: Report) -> Iterator[Message]:
    """How many there are, whether they are decided, and how much of the intake they are for."""
    plan = report.plan
    places, intake = plan.levers.places[:, 0], plan.figures["intake"].planned[:, 0]
    if not (total := np.nansum(places)):
        return
    values = {"places": total, "period": plan.labels[0]}
    if _has_last_places(report):
        yield say("The places for {period} are not given. Last year's are {places:,.0f}.", **values)
    else:
        yield say("There are {places:,.0f} places in {period}.", **values)
    if (over := np.nansum((intake - places).clip(0))) >= 1:
        yield say("Some programmes pass theirs, by {over:,.0f} in all, as of late.", over=over)
    if (free := np.isnan(places) & (intake > 0)).any():
        part = intake[free].sum()
        yield (
            say("Beside them, {part:,.0f} entrants pay, with no limit on their number.", part=part)
            if plan.resolved.terms["paying"][free].all() > plan.resolved.terms["paying"].all()
            else say("Beside them, {part:,.0f} enter where no places are set.", part=part)
        )


def _annexes(report: Report) -> Iterator[Section]:
    plan = report.plan
    yield _bridge(plan)
    yield _by_programme(report)
    yield _statement(plan)
    if "posts" in plan.given:
        yield _staff(plan)
    for scenario in report.scenarios[1:]:
        yield _scenario(report, scenario)
    decided = listings.overrides(report)
    yield Section(decided.title, table=decided)
    if held := report.review:
        told = [approval_told(held.approval), outcome_told(held, plan.forecast.calendar)]
        table = listings.plan_against_actual(report, held, detailed=False)
        yield Section(table.title, joined(told), table=table)


def _bridge(plan: Plan) -> Section:
    figures = [figure for figure in _HEADLINES if figure in plan.given]
    steps = [{step.cause: step.change[0] for step in bridge(plan, one)} for one in figures]
    styles = [figure_style(plan, figure) for figure in figures]
    causes = [cause for cause in CAUSES if any(own.get(cause) for own in steps)]
    rows: list[listings.Row] = [
        [last_heading(plan), *(plan.figures[f].last.sum() for f in figures)]
    ]
    for cause in causes:
        changes = (own.get(cause, 0) for own in steps)
        rows.append([cause, *map(Styled, changes, map(signed_style, styles))])
    rows.append([plan.labels[0], *(plan.figures[figure].total.point[0] for figure in figures)])
    columns: list[tuple[Text, Style]] = [("", "text")]
    columns += [(title_of(plan, one), style) for one, style in zip(figures, styles, strict=True)]
    return Section(say("From last year"), table=Listing("", columns, rows, (0, len(rows) - 1)))


def _largest(parts: dict[str, Ints], sizes: Floats) -> dict[Text, Ints]:
    """In their own order, with the small ones as one row where there are too many."""
    if len(parts) <= _MOST_ROWS:
        return {name or EVERYONE: rows for name, rows in parts.items()}
    kept = set((-sums(sizes, list(parts.values()))).argsort(kind="stable")[:_MOST_ROWS].tolist())
    named: dict[Text, Ints] = {n: rows for at, (n, rows) in enumerate(parts.items()) if at in kept}
    rest = [rows for name, rows in parts.items() if name not in named]
    return named | {say("The other {count:,}", count=len(rest)): np.concatenate(rest)}


def _programmes(streams: Scopes) -> dict[str, Ints]:
    """Each one's streams, if there are several. A first degree and a master's are two."""
    names, levels = streams.members("programme"), streams.members("level")
    counts = Counter(name for name, _ in set(zip(names, levels, strict=True)))
    parts = rows_by(
        [
            stream_name([n, level]) if counts[n] > 1 else n
            for n, level in zip(names, levels, strict=True)
        ]
    )
    return parts if len(parts) > 1 else {}


def _by_programme(report: Report) -> Section:
    plan, streams = report.plan, report.plan.streams
    intake, style = plan.figures["intake"], figure_style(plan, "intake")
    planned, paying = intake.planned[:, 0], plan.resolved.terms["paying"]
    parts = _largest(_programmes(streams), planned)
    names, rows = [*parts, TOTAL], [*parts.values(), np.arange(len(planned))]
    given = {entry.name: entry.code for entry in report.study.project.programmes}
    codes = [{given.get(streams.names[row], "") for row in own.tolist()} for own in rows[:-1]]
    places, band = plan.levers.places[:, 0], intake.summed(rows)
    with_places = np.where(sums(np.isfinite(places) * 1.0, rows), 1, np.nan)
    paid, parted = sums(planned * paying, rows).round(), 0 < paying.mean() < 1
    dated = last_heading(plan) if _has_last_places(report) else plan.labels[0]
    heading = say("Places in {period}", period=dated)
    if parted and not paying[np.isfinite(places)].any():
        heading = say("Funded places in {period}", period=dated)
    table: list[tuple[Text, Style, Sequence[Text | float] | Floats]] = [
        (say("Code"), "text", [*(own.pop() if len(own) == 1 else "" for own in codes), ""]),
        (say("Programme"), "text", names),
        (last_heading(plan), style, sums(intake.last, rows)),
        (heading, "whole", sums(np.nan_to_num(places), rows) * with_places),
        (say("{period} plan", period=plan.labels[0]), style, band.point[:, 0]),
        (say("Funded"), style, band.point[:, 0] - paid if parted else ()),
        (say("Fee-paying"), style, paid if parted else ()),
        (_RANGE, "whole", [_range(band, (row, 0)) for row in range(len(rows))]),
    ]
    table = [one for one in table if any(shown(value, one[1]) for value in one[2])]
    lines = list(zip(*(values for *_, values in table), strict=True))
    listing = Listing("", [one[:2] for one in table], lines, [len(lines) - 1])
    return Section(say("Intake by programme"), table=listing)


def _statement(plan: Plan) -> Section:
    lines, everyone = statement_lines(plan), [np.arange(len(plan.streams.names))]
    table = np.array([amounts(plan, line, everyone)[0, : 1 + _MOST_PERIODS] for line in lines])
    unit = 1000 if np.abs(table).max(initial=0) >= _LARGE_AMOUNT else 1
    rows: list[listings.Row] = [
        [line.title, *own / unit] for line, own in zip(lines, table, strict=True)
    ]
    strong = [at for at, line in enumerate(lines) if line.is_sum]
    last = plan.figures[lines[-1].figure].total if lines else None
    for title, edge in (
        zip(range_titles(TITLES[lines[-1].figure]), (last.lo80, last.hi80), strict=True)
        if last
        else ()
    ):
        rows.append([title, None, *edge[:_MOST_PERIODS] / unit])
    years = [last_heading(plan), *plan.labels[:_MOST_PERIODS]]
    currency = plan.resolved.inputs.norms.currency
    thousands = say("in thousands, {currency}", currency=currency) if currency else _THOUSANDS
    named = thousands if unit > 1 else currency
    columns: list[tuple[Text, Style]] = [(named, "text"), *((year, "whole") for year in years)]
    return Section(say("Income statement"), table=Listing("", columns, rows, strong))


def _staff(plan: Plan) -> Section:
    table = listings.staffing(plan, 0)
    rows = [*table.rows[:-1][:_MOST_ROWS], table.rows[-1]]
    rows = rows[:1] if len(rows) == 2 else rows
    cut = say("The first {shown} of {all:,}.", shown=_MOST_ROWS, all=len(table.rows) - 1)
    return Section(
        table.title,
        table=Listing("", table.columns, rows, [len(rows) - 1]),
        footnote=cut if len(table.rows) - 1 > _MOST_ROWS else "",
    )


def _scenario(report: Report, plan: Plan) -> Section:
    """Its difference from the baseline in each year."""
    baseline, labels = report.scenarios[0], plan.labels[:_MOST_PERIODS]
    rows: list[listings.Row] = []
    for figure in (one for one in _HEADLINES if one in plan.given):
        own, usual = (one.planned.total(figure)[: len(labels), 0] for one in (plan, baseline))
        style = signed_style(figure_style(plan, figure))
        rows.append([title_of(plan, figure), *(Styled(change, style) for change in own - usual)])
    columns: list[tuple[Text, Style]] = [(say("Against the baseline"), "text")]
    columns += [(label, "whole") for label in labels]
    chosen = say("The plan is built on this scenario.") if plan is report.plan else ""
    lead = joined([chosen, *(assumptions(plan) or [say("It changes nothing.")])])
    return Section(say("What if: {name}", name=plan.title), lead, table=Listing("", columns, rows))
