"""Which of a log's columns are stages. The others repeat one, part one, or count something else."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace

import numpy as np

from core.data.applications import Applications
from core.data.arrays import Bools
from core.importing.panel.records import Dimension, Records
from core.importing.parsing import words
from core.importing.parsing.breakdowns import ANY_MEMBER
from core.importing.parsing.measures import is_rate_or_price, measure_of
from core.importing.parsing.stages import is_leaving, kind_of_stage
from core.project.meaning.inquiry import MATERIAL
from core.project.meaning.logs.readings import falls
from core.text import say

LAST_YEAR = words.listed("plan_past")


def only_stages(records: Records) -> Records:
    """Without places, rates and leavers, nor a week's count beside the same stage's to date."""
    names = records.variables.present
    to_date = {kind_of_stage(name) for name in names if not says_new(name)} - {""}

    def is_no_stage(name: str) -> bool:
        aim = measure_of(name) == "places" or words.PLANNED.within(name)
        part = words.PART.begin(name) and not kind_of_stage(name)
        repeats = says_new(name) and kind_of_stage(name) in to_date
        return bool(aim or part or repeats or is_rate_or_price(name) or is_leaving(name))

    return _without_leavers(records.take(~records.variables.where(is_no_stage)))


def says_new(heading: str) -> bool | None:
    """None where the heading speaks neither of a count to date nor of one week or day."""
    if words.TO_DATE.within(heading):
        return False
    return words.WEEK.within(heading) or words.DAY.within(heading) or None


def idle_stages(log: Applications) -> Bools:
    """The stages that are blank, or count a day or week beside a count to date.

    Such a count is the steps of another, or it often falls and has no kind of its own.
    """
    _, wavers = falls(log)
    steps = np.hstack([np.diff(one.counts).reshape(len(wavers), -1) for one in log.seasons])
    figures = np.hstack([one.counts[..., 1:].reshape(len(wavers), -1) for one in log.seasons])
    kinds = np.array(list(map(kind_of_stage, log.stages)))
    blank = np.all([np.isnan(one.counts).all(axis=(1, 2)) for one in log.seasons], axis=0)
    to_date = ~(wavers | blank)
    found = blank | (wavers & np.isin(kinds, ["", *kinds[to_date]]) & to_date.any())
    for other in np.flatnonzero(to_date):
        misses = np.abs(figures - steps[other])
        both = np.isfinite(misses)
        near = misses.sum(axis=1, where=both) < MATERIAL * figures.sum(axis=1, where=both)
        found |= near & (np.arange(len(near)) != other)
    return found


def repeated(records: Records) -> Bools:
    """The columns that count a stage again, beside its parts such as "Offers, home".

    Where every stage has the same parts, that is their whole. Otherwise it is the parts.
    """
    members = _members(records)
    first, *others = (own - {""} for own in members.values())
    if len(first) > 1 and all(own == first for own in others):
        return ~records.variables.where(lambda name: _parted(name)[0])
    return records.variables.where(lambda n: _parted(n)[0] and "" in members[_parted(n)[1]])


def with_members_apart(records: Records) -> Records:
    """Where each column is of one member and one stage, the members as a breakdown."""
    if any(len(own - {""}) < 2 for own in _members(records).values()):
        return records
    names, unnamed = records.variables, records.origins[0].table.name
    breakdown = Dimension("", "breakdown", names.mapped(lambda name: _parted(name)[0]))
    stages = names.mapped(lambda name: name and (_parted(name)[1] or unnamed))
    return replace(records, dimensions=(*records.dimensions, breakdown), variables=stages)


def _members(records: Records) -> dict[str, set[str]]:
    """By stage. The empty one stands for its whole."""
    members = defaultdict[str, set[str]](set)
    for member, stage in map(_parted, records.variables.present):
        members[stage].add(member)
    return members


def _parted(heading: str) -> tuple[str, str]:
    """The member that it names, and its stage."""
    member, rest = ANY_MEMBER.split(words.PART.split(heading)[1])
    return member, words.TOTAL_WORDS.split(rest)[1]


def _without_leavers(records: Records) -> Records:
    """Rows of cancelled applications are no stream, and a status that only parts them is none."""
    for one in records.having("breakdown"):
        if (left := one.labels.where(is_leaving)).any() and not left.all():
            text = say("The rows of {names} were left out.", names=one.labels.take(left).present)
            records.origins[0].inquiry.note(text, records.place(int(left.argmax())))
            parting = len(one.labels.take(~left).present) > 1
            kept = tuple(other for other in records.dimensions if other is not one or parting)
            return replace(records, dimensions=kept).take(~left)
    return records
