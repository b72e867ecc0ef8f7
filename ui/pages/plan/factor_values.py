"""A factor's values in a scenario, programme by programme."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import numpy as np

from core.errors import InputError
from core.planning.effects import baseline_values
from core.planning.plan import Plan
from core.planning.responses import Response
from core.planning.wording import EVERYONE
from core.project.planning import Move, Scenario
from core.text import Text, say
from ui.widgets.table_model import Mark, TableColumn, TableEdit
from ui.widgets.text import typed_number


def value_columns(plan: Plan, response: Response) -> list[TableColumn]:
    values, shift = plan.levers.values(response), plan.levers.shift(response)
    changed = np.isfinite(values) & ~np.isclose(values, baseline_values(response, plan.basis))
    names: list[Text] = [EVERYONE, *(plan.streams.names if response.streams else ())]
    # The first row holds a value only where all the programmes have the same.
    alike = (values == values[0]).all(axis=0)
    values = np.vstack([np.where(alike, values[0], np.nan), values])[: len(names)]
    changed = np.vstack([changed.all(axis=0), changed])
    beyond = response.beyond_experience(shift)
    beyond = np.vstack([beyond.all(axis=0), beyond])

    def mark(step: int, place: int) -> Mark | None:
        if beyond[place, step]:
            return Mark("warning", say("It has never moved so far."))
        return Mark("edited") if changed[place, step] else None

    return [
        TableColumn(say("Programme"), names),
        *(
            TableColumn(title, values[:, step], editable=True, mark=partial(mark, step))
            for step, title in enumerate(plan.labels)
        ),
    ]


def with_typed_values(plan: Plan, response: Response, edits: Sequence[TableEdit]) -> Scenario:
    """The scenario with a factor's typed values.

    A value holds from its period on. Any change by a per cent comes on top of it.
    """
    new, cleared = [], set()
    for edit in edits:
        stream = plan.streams.names[edit.row - 1] if edit.row else None
        period, value = plan.periods[edit.column - 1], typed_number(edit.text)
        cleared.add((response.factor, stream, period))
        if value is not None and value <= 0 and response.logged:
            raise InputError(
                say("{factor} has always been above zero. Keep it so.", factor=response.factor)
            )
        if value is not None:
            new.append(Move(factor=response.factor, stream=stream, period=period, value=value))
    kept = [m for m in plan.scenario.moves if (m.factor, m.stream, m.period) not in cleared]
    return plan.scenario.but(moves=kept + new)
