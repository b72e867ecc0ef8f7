"""The plan as a workbook, as a paper for Word, or as one long CSV table."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from datetime import date
from pathlib import Path

import numpy as np

from core.data.streams import Label
from core.exporting.csv_file import Value, write_csv
from core.exporting.paper import paper_of
from core.exporting.report import make_report, subtotals_of
from core.exporting.workbook.writing import write_workbook
from core.forecasting.forecast import Band
from core.planning.approval import approval_of
from core.planning.basis.resolved import Key
from core.planning.demand import demand_of
from core.planning.plan import Plan, sums
from core.planning.statement import staff_gap, statement_lines
from core.planning.subtotals import breakdowns, parts_of
from core.planning.wording import standing
from core.progress import SILENT, Progress
from core.project.planning import Figure
from core.project.study import Study
from core.results import Results

PLAN_COLUMNS = (
    *("figure", "level", "name", "study_year", "period"),
    *("plan", "lo80", "hi80", "lo95", "hi95", "model", "reason"),
)
# Programs look for this name, so it is the same in every language.
_TOTAL = "Total"
_NO_RANGE = (None,) * 4


def export_plan(
    path: Path,
    name: str,
    study: Study,
    results: Results,
    scenarios: Collection[str] = (),
    progress: Progress = SILENT,
) -> None:
    """As CSV or for Word where the name ends so, else as a workbook.

    A paper shows only these `scenarios`, and the one that the plan is built on.
    """
    ending = path.suffix.lower()
    report = make_report(
        name, study, results, date.today(), None if ending == ".xlsx" else scenarios
    )
    if ending == ".csv":
        write_csv(path, PLAN_COLUMNS, plan_rows(report.plan))
    elif ending == ".docx":
        # Imported here so that nothing else waits for it.
        from core.exporting.word import write_word

        write_word(path, paper_of(report))
    else:
        write_workbook(path, report, progress)


def plan_rows(plan: Plan) -> Iterator[tuple[Value, ...]]:
    for figure in plan.given:
        yield from _own_rows(plan, figure)
    for figure in plan.given:
        yield from _subtotal_rows(plan, figure)
    yield from _statement_rows(plan)
    yield from _gap_rows(plan)
    first = plan.labels[0]
    if plan.break_even:
        for name, needed in zip(
            plan.resolved.courses, plan.break_even.needed.tolist(), strict=True
        ):
            if np.isfinite(needed):
                yield "break_even", "programme", name, None, first, needed, *_NO_RANGE, needed, ""
    demand = demand_of(plan)
    shown = {
        "places": demand.places,
        "empty_places": demand.empty.round(1),
        "chance_of_filling": demand.chance_of_filling.round(3),
    }
    for name, values in shown.items():
        for row, value in zip(demand.rows.tolist(), values.tolist(), strict=True):
            yield (
                name,
                "programme",
                plan.streams.names[row],
                None,
                first,
                value,
                *_NO_RANGE,
                value,
                "",
            )
    if approval := approval_of(plan):
        told = str(standing(plan, approval))
        yield "approval", "approval", approval.name, None, first, None, *_NO_RANGE, None, told


def _own_rows(plan: Plan, figure: Figure) -> Iterator[tuple[Value, ...]]:
    reasons = {(o.figure, Key(o.name, o.study_year), o.period): o.reason for o in plan.overrides}
    figures = plan.figures[figure]
    level = "department" if figure in ("hours", "posts") else "programme"
    for step, (period, label) in enumerate(zip(plan.periods, plan.labels, strict=True)):
        total = (values[step] for values in figures.total.figures)
        yield figure, "total", _TOTAL, None, label, *total, figures.modelled[:, step].sum(), ""
        for row, key in enumerate(figures.keys):
            yield (
                *(figure, level, key.name, key.study_year or None, label),
                *(values[row, step] for values in figures.band.figures),
                figures.modelled[row, step],
                reasons.get((figure, key, period), ""),
            )


def _subtotal_rows(plan: Plan, figure: Figure) -> Iterator[tuple[Value, ...]]:
    for own in subtotals_of(plan, figure, every=True):
        modelled = sums(plan.modelled.by_stream(figure), own.parts)[..., 0]
        level = _level(own.label, plan)
        for step, label in enumerate(plan.labels):
            for row, name in enumerate(own.names):
                band = (values[row, step] for values in own.band.figures)
                yield figure, level, name, None, label, *band, modelled[row, step], ""


def _statement_rows(plan: Plan) -> Iterator[tuple[Value, ...]]:
    """The parts of revenue and cost, none of them negative."""
    parts = {("total", _TOTAL): np.arange(len(plan.streams.names))}
    for label in breakdowns(plan.streams):
        parts |= {(_level(label, plan), name): rows for name, rows in parts_of(label).items()}
    for item in (line.item for line in statement_lines(plan) if line.item):
        planned, modelled, sample_paths = (
            sums(getattr(working, item), list(parts.values()))
            for working in (plan.planned, plan.modelled, plan.sample_paths)
        )
        band = Band.around(planned[..., 0], np.moveaxis(sample_paths, 2, 0))
        for step, period in enumerate(plan.labels):
            for row, key in enumerate(parts):
                own = (values[row, step] for values in band.figures)
                yield item, *key, None, period, *own, modelled[row, step, 0], ""


def _gap_rows(plan: Plan) -> Iterator[tuple[Value, ...]]:
    if (found := staff_gap(plan)) is None:
        return
    names = [plan.resolved.lessons.departments[row] for row in found.rows]
    modelled = plan.modelled.posts[found.rows, :, 0] - found.in_post[:, None]
    for step, period in enumerate(plan.labels):
        total = (values[step] for values in found.total.figures)
        yield "staff_gap", "total", _TOTAL, None, period, *total, modelled[:, step].sum(), ""
        for row, name in enumerate(names):
            own = (values[row, step] for values in found.gap.figures)
            yield "staff_gap", "department", name, None, period, *own, modelled[row, step], ""


def _level(label: Label, plan: Plan) -> str:
    alone = sum(one.kind == label.kind for one in plan.streams.labels) == 1
    return f"by {label.kind if alone and label.kind != 'other' else label.name or label.kind}"
