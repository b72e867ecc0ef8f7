"""Ratios that only say how things stand, beside the office's norm."""

from __future__ import annotations

from math import isclose

from core.importing.plan_sheets.gathered import Gathered
from core.project.meaning.inquiry import MATERIAL
from core.project.plan_forms import STAFF
from core.text import say


def drop_observed_ratios(found: Gathered) -> None:
    """Where each is its students over its staff, they would hide every shortage."""
    table, norm = found.tables[STAFF.name], found.norms.get("ratio")
    own = {key: row for key, row in table.items() if row.ratio and row.in_post}
    observed = (
        isclose(row.ratio * row.in_post, found.students(row.programme), rel_tol=MATERIAL / 2)
        for row in own.values()
    )
    if norm and own and all(observed):
        table |= {key: row.but(ratio=None) for key, row in own.items()}
        told = say(
            "The ratios beside the staff are last year's students over the staff in post. The plan "
            "goes by the norm, {norm:g}.",
            norm=norm,
        )
        found.inquiry.note(told)
