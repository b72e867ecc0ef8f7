"""Changing the planning inputs, from the workbook or by hand, so that neither undoes the other."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from core.project.base import Choice
from core.project.plan_forms import ROW_FORMS, Form
from core.project.planning import BudgetTotal, PlanInputs, Planning
from core.project.study import Study


def with_inputs(study: Study, inputs: PlanInputs) -> Planning:
    """Students who have just been entered are those of the latest intake's period."""
    planning, panel = study.project.planning, study.panel
    if _headcounts(inputs) == _headcounts(planning.inputs):
        return planning.but(inputs=inputs)
    targets = [name for name in study.project.recipe.targets if name in panel.names]
    latest = [period for name in targets for period in panel.periods_with(name)[-1:]]
    return planning.but(inputs=inputs, counted=min(latest, default=None))


def with_sheets(study: Study, read: PlanInputs, totals: Sequence[BudgetTotal]) -> Planning:
    """Take what changed in the workbook since it was last read, and keep all else as typed."""
    mine, before = study.project.planning.inputs, study.project.planning.as_read
    tables: dict[str, Any] = {
        form.name: _rows(form, *(getattr(one, form.name) for one in (mine, before, read)))
        for form in ROW_FORMS
    }
    inputs = mine.but(norms=_row(mine.norms, before.norms, read.norms), **tables)
    if (read, tuple(totals)) != (before, study.project.planning.budget_totals):
        inputs = inputs.but(differences=())
    return with_inputs(study, inputs).but(as_read=read, budget_totals=totals)


def _headcounts(inputs: PlanInputs) -> set[tuple[str, int, int]]:
    totals = {(row.programme, 0, row.on_books) for row in inputs.terms if row.on_books}
    return totals | {
        (c.programme, c.study_year, c.students) for c in inputs.cohorts if c.students is not None
    }


def _rows(form: Form, *versions: tuple[Choice, ...]) -> list[Choice]:
    mine, before, read = ({form.key(row): row for row in rows} for rows in versions)
    rows = []
    for key in {**mine, **read}:
        if read.get(key) == before.get(key):
            rows += [mine[key]] if key in mine else []
        elif key in read and key not in mine:
            rows.append(read[key])
        elif key in read:
            blank = form.build({f.name: v for f, v in zip(form.keys, key, strict=True)})
            rows.append(_row(mine[key], before.get(key, blank), read[key]))
    return rows


def _row(mine: Choice, before: Choice, read: Choice) -> Any:
    return mine.but(**{name: value for name, value in read if value != getattr(before, name)})
