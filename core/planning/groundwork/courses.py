"""Which breakdowns change the teaching, and so part the groups."""

from __future__ import annotations

from core.data.scopes import Scopes
from core.data.streams import Label
from core.project.planning import PlanInputs

# No university teaches one programme in more forms, places or languages than this.
_MOST_WAYS = 4


def is_taught_apart(label: Label, streams: Scopes, inputs: PlanInputs) -> bool:
    """As the user said. Otherwise who pays, sex and origin share their groups."""
    said = dict(inputs.apart).get(label.key)
    if label.kind == "programme" or said is not None:
        return said is not False or label.kind == "programme"
    if label.kind == "funding":
        return not inputs.norms.shared_groups
    if label.kind != "other":
        return label.kind not in ("sex", "origin")
    # Many members that recur in the programmes, as provinces do, say where students come from.
    pairs = set(zip(streams.members("programme"), label.members, strict=True))
    return len(label.distinct) <= _MOST_WAYS or len(pairs) < 1.5 * len(label.distinct)
