"""The exported plan's tables that hold no formulas."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from core import __version__
from core.data.arrays import Floats
from core.exporting.csv_file import Value
from core.exporting.listing import Listing, Style, Styled, signed_style
from core.exporting.report import Report, figure_style, last_heading
from core.forecasting.forecast import TOTAL, Band
from core.importing.understood import title_of as label_title
from core.models.catalogue import model_named
from core.planning.approval import PlanAgainstActual
from core.planning.basis.resolved import Key
from core.planning.notes import notes_on
from core.planning.plan import TITLES, Plan, sums
from core.planning.proposals import outcomes
from core.planning.statement import range_titles, staff_gap
from core.planning.subtotals import UNSTATED, breakdowns, parts_of
from core.planning.watch import watch_list
from core.planning.wording import (
    EVERYONE,
    assumptions,
    effect_told,
    row_name,
    staff_names,
    title_of,
)
from core.project.planning import Proposal
from core.text import Text, joined, say

_VERDICTS = {"acts": say("Acts"), "unclear": say("Unclear"), "none": say("No effect")}
_WAYS: dict[int, Text] = {1: say("raises intake"), -1: say("lowers intake"), 0: ""}
_LAG_METHODS = {"joint": say("All factors together"), "classic": say("One factor at a time")}
NEEDED = say("At the actual intake")
Row = list[Value | Styled]


def forecasts(report: Report) -> Listing:
    outlooks = report.results.outlooks
    style: Style = "whole" if all(one.forecast.count for one in outlooks) else "decimal"
    texts = (say("Forecast of"), say("Programme"), say("Period"))
    figures = (say("Forecast"), say("80% from"), say("80% to"), say("95% from"), say("95% to"))
    columns: list[tuple[Text, Style]] = [(title, "text") for title in texts]
    return Listing(
        say("Forecast"),
        [*columns, *((title, style) for title in figures)],
        [
            (one.target, group.name, label, *(edge[row, step] for edge in one.group_band.figures))
            for one in (outlook.forecast for outlook in outlooks)
            for row, group in enumerate(one.groups)
            for step, label in enumerate(report.plan.labels)
        ],
    )


def lags(report: Report, proven: bool = False) -> Listing:
    span = report.plan.forecast.calendar.span
    found = sorted(report.results.main.lags.factors, key=lambda f: -f.evidence)
    columns: list[tuple[Text, Style]] = [
        (say("Factor"), "text"),
        (say("Acts after"), "text"),
        (say("More of it"), "text"),
    ]
    if proven:
        acting = [(f.factor, span(f.lag), _WAYS[f.direction]) for f in found if f.verdict == "acts"]
        return Listing(say("What is shown to move intake"), columns, acting)
    return Listing(
        say("Factors and lags"),
        [
            columns[0],
            (say("Verdict"), "text"),
            (say("Likeliest lag"), "text"),
            columns[2],
            (say("Why"), "prose"),
        ],
        [
            (
                f.factor,
                _VERDICTS[f.verdict],
                *(("", "") if f.verdict == "none" else (span(f.lag), _WAYS[f.direction])),
                f.reason,
            )
            for f in found
        ],
    )


def accuracy(report: Report) -> Listing:
    main = report.results.main
    weights = {weight.model: weight.share for weight in main.forecast.weights}
    return Listing(
        say("Accuracy"),
        [
            (say("Model"), "text"),
            (say("Error against\nthe last value"), "decimal"),
            (say("Mean miss"), "decimal"),
            (say("RMSE"), "decimal"),
            (say("Mean miss,\nper cent"), "percent"),
            (say("Bias"), "decimal"),
            (say("Weight"), "percent"),
            (say("Note"), "prose"),
        ],
        [
            (
                run.title,
                *(score.relative, score.mae, score.rmse, score.mape, score.bias),
                None if run.variant else weights.get(run.model),
                say("Used for this plan.")
                if run is main.backtest.run(main.forecast.model)
                else main.backtest.remark(run),
            )
            for run, score in main.backtest.ranking
        ],
    )


def risks(plan: Plan) -> Listing:
    headings = [
        *(say("{period}: one\nmore group", period=label) for label in plan.labels),
        *(say("{period}: under a\nviable group", period=label) for label in plan.labels),
    ]
    columns: list[tuple[Text, Style]] = [(heading, "percent") for heading in headings]
    rows = zip(plan.resolved.courses, plan.one_more_group, plan.below_viable, strict=True)
    return Listing(
        say("Risks"),
        [(say("Programme"), "text"), *columns],
        [(name or EVERYONE, *more, *below) for name, more, below in rows],
    )


def staffing(plan: Plan, step: int) -> Listing:
    """Each department's posts in one period, and the total last."""
    posts, gap = plan.figures["posts"], staff_gap(plan)

    def edges(band: Band, total: Band) -> list[Floats]:
        pairs = zip(band.figures[:3], total.figures[:3], strict=True)
        return [np.append(own[:, step], whole[step]) for own, whole in pairs]

    planned, low, high = edges(posts.band, posts.total)
    whose, names = staff_names(plan)
    table: list[tuple[Text, Style, Sequence[Value] | Floats]] = [
        (whose, "text", [*names, TOTAL]),
        (last_heading(plan), "decimal", np.append(posts.last, posts.last.sum())),
        (say("{period} plan", period=plan.labels[step]), "decimal", planned),
    ]
    style: Style = "signed decimal" if gap else "decimal"
    titles = range_titles(say("To hire") if gap else TITLES["posts"])
    if gap:
        in_post, change, low, high = spread = np.full((4, len(planned)), np.nan)
        stated = np.append(gap.in_post, gap.in_post.sum())
        spread[:, [*gap.rows, -1]] = stated, *edges(gap.gap, gap.total)
        if len(gap.rows) < len(names):
            # A sum of only some rows would not fit the total of the posts beside it.
            spread[:, -1] = np.nan
        table += [(say("Staff in post"), "decimal", in_post), (say("To hire"), style, change)]
    table += [(titles[0], style, low), (titles[1], style, high)]
    rows = list(zip(*(values for *_, values in table), strict=True))
    return Listing(say("Staffing"), [one[:2] for one in table], rows, [len(rows) - 1])


def nearer(held: PlanAgainstActual, proposals: Sequence[Proposal]) -> Listing:
    """Each faculty's figure and the model's, beside the intake that came."""

    def who(one: Proposal, actual: float) -> Text:
        lead = abs(one.modelled - actual) - abs(one.intake - actual)
        return one.author if lead > 0 else say("Model") if lead else say("Neither")

    columns: list[tuple[Text, Style]] = [(say("Programme"), "text")]
    columns += [(title, "whole") for title in (say("Proposal"), say("Model"), say("Actual"))]
    rows = [
        (one.programme or EVERYONE, one.intake, one.modelled, actual, who(one, actual))
        for one, actual in outcomes(held, proposals)
    ]
    return Listing(say("Whose figure was nearer"), [*columns, (say("Nearer"), "text")], rows)


def scenario_totals(report: Report) -> Listing:
    baseline, labels = report.scenarios[0], report.plan.labels
    rows: list[Row] = []
    for plan in report.scenarios:
        for figure in plan.given:
            style, total = figure_style(plan, figure), plan.figures[figure].total
            change = total.point[-1] - baseline.planned.total(figure)[-1, 0]
            shown = (*total.point, total.lo80[-1], total.hi80[-1])
            difference = None if plan is baseline else Styled(change, signed_style(style))
            rows.append(
                [plan.title, title_of(plan, figure), *(Styled(v, style) for v in shown), difference]
            )
    numbers: list[Text] = [
        *labels,
        say("{period}\n80% from", period=labels[-1]),
        say("{period}\n80% to", period=labels[-1]),
        say("Against the baseline,\n{span}", span=labels[-1]),
    ]
    columns: list[tuple[Text, Style]] = [(say("Scenario"), "text"), (say("Figure"), "text")]
    return Listing(say("Scenarios"), [*columns, *((title, "whole") for title in numbers)], rows)


def overrides(report: Report) -> Listing:
    plan = report.plan
    authors: list[tuple[Text, Style]] = [(say("Proposed by"), "text")]
    authors *= any(one.author for one in plan.overrides)
    return Listing(
        say("Overrides"),
        [
            (say("For"), "text"),
            (say("Figure"), "text"),
            (say("Period"), "text"),
            (say("Decided"), "plain"),
            (say("Model"), "plain"),
            (say("Reason"), "prose"),
            *authors,
        ],
        [
            (
                row_name(Key(o.name, o.study_year)),
                TITLES[o.figure],
                plan.forecast.calendar.label(o.period),
                o.value,
                round(plan.before(o), 2),
                o.reason,
                *[o.author] * len(authors),
            )
            for o in plan.overrides
        ],
    )


def plan_against_actual(report: Report, held: PlanAgainstActual, detailed: bool = True) -> Listing:
    """The approved figures beside those that came.

    Only the intake is actual. The other figures follow from it by the approved plan's rules.
    """
    everyone = np.arange(len(held.streams.names))
    parts: list[tuple[Text, Text, np.ndarray]] = [("", TOTAL, everyone)]
    for label in breakdowns(held.streams) if detailed else ():
        parts += [(label_title(label), n or UNSTATED, own) for n, own in parts_of(label).items()]
    rows: list[Row] = []
    for figure in held.approved:
        approved, outcome = (
            sums(side[figure], [own for *_, own in parts]) for side in (held.approved, held.outcome)
        )
        for (by, name, _), was, came in zip(parts, approved, outcome, strict=True):
            split = figure == "groups" and bool(was % 1 or came % 1)
            style = "decimal" if split else figure_style(report.plan, figure)
            change = Styled(came - was, signed_style(style))
            names = [title_of(report.plan, figure), *((by, name) if detailed else ())]
            rows.append([*names, Styled(was, style), Styled(came, style), change])
    texts = (say("Figure"), say("Breakdown"), say("Name"))[: 3 if detailed else 1]
    columns: list[tuple[Text, Style]] = [(title, "text") for title in texts]
    columns += [(title, "whole") for title in (say("Approved"), NEEDED, say("Difference"))]
    strong = range(0, len(rows), len(parts)) if detailed else ()
    return Listing(say("Plan against actual"), columns, rows, strong)


def notes(report: Report) -> Listing:
    plan = report.plan
    rows: list[tuple[Text, Text]] = [(say("To watch"), note) for note in watch_list(plan)]
    rows += [(say("The plan"), note) for note in notes_on(plan)]
    rows += [(say("The forecast"), note.message) for note in plan.forecast.notes]
    for scenario in report.scenarios[1:]:
        rows += [(scenario.title, note) for note in assumptions(scenario)]
    return Listing(say("Notes"), [(say("Topic"), "text"), (say("Note"), "prose")], rows)


def settings(report: Report) -> Listing:
    rows = [(name, text) for name, text in _settings(report) if str(text)]
    return Listing(say("Settings"), [(say("Setting"), "text"), (say("Value"), "prose")], rows)


def _settings(report: Report) -> Iterator[tuple[Text, Text]]:
    project, plan, forecast = report.study.project, report.plan, report.plan.forecast
    recipe, label, model = project.recipe, forecast.calendar.label, model_named(forecast.model)
    used = [found.factor for found in report.results.main.lags.factors]
    pinned = (f"{f.name}: {f.pinned_lag}" for f in recipe.factors if f.pinned_lag is not None)
    assumed = (effect_told(r, plan) for r in plan.levers.effects if r.source == "assumed")
    first, last = label(forecast.past_periods[0]), label(forecast.origin)
    yield say("Data"), ", ".join(source.name for source in project.sources)
    yield say("Values corrected in the app"), str(len(project.corrections) or "")
    yield say("Forecast of"), ", ".join(recipe.targets)
    yield say("Years of data"), say("{low} to {high}", low=first, high=last)
    yield say("Left out"), ", ".join(map(label, sorted(recipe.excluded)))
    yield say("Model"), say("{title}. {summary}", title=model.title, summary=model.summary)
    yield say("Model settings"), ", ".join(f"{k}: {v}" for k, v in model.settings(recipe).items())
    yield say("Lag search"), _LAG_METHODS[recipe.lag_method] if used else ""
    yield say("Factors"), ", ".join(used)
    yield say("Pinned lags"), "; ".join(pinned)
    yield say("Price list"), plan.basis.price_list
    yield say("Effects assumed by the office"), joined(assumed)
    yield say("Scenario"), plan.title
    yield say("Made with"), f"Intake Planner {__version__}"
