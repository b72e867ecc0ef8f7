"""Entrants who join a later study year. The plan counts their years from the one they came in."""

from __future__ import annotations

from collections import defaultdict
from itertools import chain

import numpy as np

from core.data.arrays import Floats, Ints
from core.data.scopes import ALL
from core.data.streams import stream_name
from core.importing.parsing.words import listed
from core.importing.plan_sheets.gathered import Gathered
from core.project.plan_forms import CENSUSES, PROGRAMMES, STUDENTS, Form
from core.project.planning import LONGEST_PROGRAMME
from core.project.questions import RENUMBERED, Question
from core.text import say

TRANSFER = listed("transfer")
# Where no norm says how many of them stay a year.
_USUALLY_STAY = 0.9


def count_transfers_from_entry(found: Gathered) -> None:
    """Moves the transfers down the roll where the first-years lack them, and gives their length.

    They join the study year that is largest beside the one below it. Those who began a term before
    the main intake may be in their second year in the same way.
    """
    streams, intake = found.names.streams, found.intakes[:, -1]
    members = (streams.key(one, m) for one in streams.labels if one.part for m in one.distinct)
    terms = [streams.key(t, m) for t in streams.labels if t.kind == "term" for m in t.distinct]
    terms.sort(key=lambda term: -intake[streams.rows(term)].sum())
    if (member := next(chain(filter(TRANSFER.within, members), terms[1:]), None)) is None:
        return
    transfers = streams.rows(member)
    everyone = [found.students(ALL, year + 1) for year in range(LONGEST_PROGRAMME)]
    lacking = intake.sum() - everyone[0] > intake[transfers].sum() / 2
    steps = np.diff(np.log1p(np.trim_zeros(everyone, "b")))
    skipped = 1 + int(steps.argmax()) * (member not in terms) if lacking and len(steps) else 0
    if skipped:
        told = say(
            "Your count has the entrants of {member!q} in study year {year}. The plan numbers "
            "everyone's study years from their entry, so its first year is larger than yours and "
            "its last is smaller.",
            member=member,
            year=skipped + 1,
        )
        found.inquiry.questions.append(Question(told, key=RENUMBERED))
    elif member in terms:
        return
    for (form, scope, period), counts in _rolls(found).items():
        own, years = np.intersect1d(streams.rows(scope), transfers), len(counts) - skipped
        alone = len(own) == len(streams.rows(scope))
        if not len(own) or years < 1 or not (alone or skipped):
            continue
        whose = scope if alone else stream_name([scope, member])
        found.give(PROGRAMMES, {"programme": whose, "years": years}, found.place)
        moved = _still_there(found, own, period, years)
        if alone:
            # All but the new ones are in their later years, whatever the intakes suggest.
            moved[1:] *= max(counts.sum() - moved[0], 0) / (moved[1:].sum() or 1)
        else:
            moved = np.minimum(moved, counts[skipped:])
        lower = np.pad(moved.round(), (0, skipped))
        given = {scope: counts + lower - np.roll(lower, skipped)} | {whose: lower}
        for programme, students in given.items() if skipped else ():
            for year, count in enumerate(students.tolist(), 1):
                keys = {"programme": programme, "period": period, "study_year": year}
                values = {key.name: keys[key.name] for key in form.keys} | {"students": count}
                found.give(form, values, found.place)


def _rolls(found: Gathered) -> dict[tuple[Form, str, int | None], Floats]:
    """By form, scope and year: the students of each study year, up to the last that has any."""
    rolls = defaultdict[tuple[Form, str, int | None], Floats](lambda: np.zeros(LONGEST_PROGRAMME))
    for form in (CENSUSES, STUDENTS):
        for row in (one for one in found.tables[form.name].values() if one.students):
            key = form, row.programme, getattr(row, "period", None)
            rolls[key][row.study_year - 1] = row.students
    return {key: np.trim_zeros(counts, "b") for key, counts in rolls.items()}


def _still_there(found: Gathered, rows: Ints, period: int | None, years: int) -> Floats:
    """What is left of these streams' last intakes in that year, the latest first."""
    intakes, ages = found.intakes[rows].sum(axis=0)[::-1], np.arange(years)
    back = (ages + (found.planned - 1 - period if period else 0)).clip(0, len(intakes) - 1)
    return intakes[back] * (found.norms.get("retention") or _USUALLY_STAY) ** ages
