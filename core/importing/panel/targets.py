"""Which variable to forecast, and which holds the number of places."""

from __future__ import annotations

from collections.abc import Container, Iterable, Sequence

import numpy as np

from core.data.arrays import is_count, known_mean
from core.data.panel import Panel, Variable
from core.errors import InputError
from core.importing.panel.sums import RowFigures, tree
from core.importing.parsing import words
from core.importing.parsing.breakdowns import UNKNOWN_MEMBER, kind_of_member
from core.importing.parsing.measures import Measure, counts_students, measure_of
from core.project.recipe import Recipe
from core.text import say

# How like an intake each measure is. One that is not here is never the target by itself.
_LIKENESS: dict[Measure, int] = {
    "new": 7,
    "enrolled": 6,
    "accepted": 5,
    "admits": 4,
    "applicants": 3,
    "students": 2,
    "": 1,
}
# A column this much smaller than another that is named alike counts only some of its students.
_LEAST_RIVAL = 0.2
# More figures than this add no certainty to a sum of columns.
_ENOUGH = 200


def similarity(name: str) -> int:
    if words.fold(name) == "y":
        return 9
    measure = measure_of(name)
    numbering = words.CODE.end(name) or words.SERIAL.are(name) or words.PERSON.are(name)
    if is_plan(name) or (numbering and not words.VALUE.end(name)):
        return 0
    plain = any(one.are(name) for one in (words.VALUE, words.TOTAL, words.ACTUAL, words.FIRST_YEAR))
    return _LIKENESS["students"] if plain else _LIKENESS.get(measure, 0)


def is_plan(name: str) -> bool:
    """Whether the figures are students who are hoped for, and not counted."""
    return words.PLANNED.within(name) and measure_of(name) in _LIKENESS


def candidates(panel: Panel, unfit: Container[str] = ()) -> list[str]:
    """The variables most like intake. More than one is a real doubt, and none is too."""
    numeric = [v for v in panel.variables if not v.categories and v.name not in unfit]
    own = [variable for variable in numeric if not variable.shared] or numeric
    own = [
        v for v in own if np.isfinite(v.values).any(axis=0).sum() > 2 and similarity(v.name) > 1
    ] or own
    ranks = {variable.name: _rank(variable) for variable in own if similarity(variable.name)}
    top = max(ranks.values(), default=(0,))
    best = [name for name, rank in ranks.items() if rank == top]
    alike = [name for name, rank in ranks.items() if rank[0] == top[0]]
    # "本科招生数" names a level, and yet is the whole of "法学本科招生数" and its like.
    if stems := [name for name in alike if is_stem(name, best)]:
        return stems
    wholes = {} if any(map(words.FIRST_YEAR.are, best)) else _wholes(panel, alike)
    best = list(dict.fromkeys(wholes.get(name, name) for name in best))
    sizes = {name: np.nansum(panel.per_stream(name)) for name in best}
    if top[0] > _LIKENESS["students"] or set(best) & set(wholes.values()):
        best = [name for name in best if sizes[name] >= _LEAST_RIVAL * max(sizes.values())]
    return best


def _wholes(panel: Panel, names: Sequence[str]) -> dict[str, str]:
    """For each of these columns that is in the sum of another, the largest such."""
    if len(names) < 3:
        return {}
    values = np.array([panel.per_stream(name).ravel() for name in names]).clip(0)
    values = values[:, (values > 0).sum(axis=0) > 2]
    values = values[:, :: max(values.shape[1] // _ENOUGH, 1)]
    if not values.size:
        return {}
    stated = np.array([words.is_total(name) for name in names])
    figures = RowFigures(values, np.zeros(values.shape[1], np.int64))
    found = tree(figures, np.arange(len(names)), np.zeros_like(stated), stated, True)
    found.sort(key=lambda one: figures.added[one.row].sum())
    return {
        names[part]: names[whole.row]
        for whole in found
        for part in (
            *whole.parts,
            *whole.again,
            *(s.row for s in found if {*s.parts} < {*whole.parts}),
        )
        if len(whole.parts) > 1
    }


def is_stem(name: str, names: Sequence[str]) -> bool:
    """Whether most of the headings are this one with a word added, which makes it their total."""
    return 2 * sum(name in other for other in names) > len(names) > 2


def _rank(variable: Variable) -> tuple[int, ...]:
    name = variable.name
    part = kind_of_member(name) != "other" or UNKNOWN_MEMBER.end(name) or words.PART.within(name)
    bare = not words.TOTAL_WORDS.split(words.COUNTED.split(name)[1])[1]
    whole = words.is_total(name) or words.WHOLE.within(name)
    counted = counts_students(name) or is_count(variable.values)
    counted = counted and not words.EQUIVALENTS.within(name)
    return similarity(name), words.FIRST_YEAR.are(name), counted, not part, bare, whole


def named_targets(panel: Panel, names: Sequence[str]) -> list[str]:
    targets = []
    for name in names:
        found = [variable for variable in panel.variables if words.same_name(variable.name, name)]
        if not found:
            raise InputError(
                say(
                    "There is no column {name!q} with figures. There are: {names}.",
                    name=name,
                    names=panel.names,
                )
            )
        if found[0].categories:
            raise InputError(
                say(
                    "{name!q} holds text, such as {examples}. A target is a number.",
                    name=name,
                    examples=found[0].categories[:3],
                )
            )
        targets.append(found[0].name)
    return list(dict.fromkeys(targets))


def by_size(panel: Panel, names: Iterable[str]) -> list[str]:
    """The largest first, as applicants come before admits."""
    return sorted(sorted(names), key=lambda name: -known_mean(panel.variable(name).values))


def guess_cap(recipe: Recipe, targets: Sequence[str]) -> str:
    """Places limit who enrols, not who applies."""
    found = [name for name in recipe.holding("places") if name not in targets]
    limited = bool(targets) and measure_of(targets[-1]) != "applicants"
    return found[0] if limited and len(found) == 1 else ""
