"""Which breakdowns change the teaching, and so part the groups."""

from __future__ import annotations

from collections import Counter

import numpy as np

from core.data.arrays import Ints
from core.data.scopes import Scopes
from core.data.streams import Label, stream_name
from core.project.planning import PlanInputs

# No university teaches one programme in more forms, places or languages than this.
_MOST_WAYS = 4


def courses_of(streams: Scopes, inputs: PlanInputs) -> tuple[tuple[str, ...], Ints]:
    """The names of the courses, and each stream's place among them."""
    parts = [label for label in streams.labels if label.part]
    apart = [label.members for label in parts if is_taught_apart(label, streams, inputs)]
    shared = [label.members for label in parts if label.members not in apart]
    programmes, faculties = streams.members("programme"), streams.members("faculty")
    if len(set(zip(programmes, faculties, strict=True))) == len(set(programmes)):
        apart = [members for members in apart if members is not faculties]
    names = [
        stream_name(members[row] for members in apart) if any(m[row] for m in shared) else name
        for row, name in enumerate(streams.names)
    ]
    courses = {name: place for place, name in enumerate(dict.fromkeys(names))}
    return tuple(courses), np.array([courses[name] for name in names])


def is_taught_apart(label: Label, streams: Scopes, inputs: PlanInputs) -> bool:
    """As the user said. Otherwise who pays, sex and origin share their groups."""
    said = dict(inputs.apart).get(label.key)
    if said is not None:
        return said or label.kind == "programme"
    if label.kind == "funding":
        return not inputs.norms.shared_groups
    if label.kind != "other":
        return label.kind not in ("sex", "origin")
    # Many members that recur in the programmes, as provinces do, say where students come from.
    pairs = set(zip(streams.members("programme"), label.members, strict=True))
    ways = max(Counter(programme for programme, _ in pairs).values())
    return ways <= _MOST_WAYS or len(pairs) < 1.5 * len(label.distinct)
