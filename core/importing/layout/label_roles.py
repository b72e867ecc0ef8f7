"""Every label is the programme, a breakdown, a measure, or an attribute that follows from these."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from core.importing.layout.body import Body
from core.importing.layout.contents import Content
from core.importing.layout.headers import Heading
from core.importing.layout.keys import SECTIONS, KeyRows, LabelColumn, find_key
from core.importing.layout.labels import count_distinct, decides
from core.importing.options import Roles
from core.importing.parsing import words
from core.importing.parsing.breakdowns import ANY_MEMBER, count_again, differ_in_measure
from core.importing.parsing.measures import is_measure, mostly_measures
from core.importing.parsing.numbers import rough_numbers
from core.importing.parsing.stages import is_answer
from core.project.sources import Role
from core.project.starters import is_starter

# From this similarity on, a heading names the programme beyond doubt.
_SURELY = 7
# Longer texts are remarks, and no categories of a factor.
_LONGEST_CATEGORY = 50


def label_roles(
    body: Body, rows: KeyRows, columns: Mapping[Heading, Content], given: Roles, across: bool
) -> dict[int, Role]:
    """By column, and under SECTIONS for the headings between rows. The others hold figures."""
    candidates = rows.candidates
    labelled = {candidate.index for candidate in candidates if not candidate.doubtful}
    figures = [h for h, kind in columns.items() if kind == "numbers" and h.index not in labelled]
    unnamed = across or (len(figures) == 1 and not is_measure(figures[0].name))
    named = [c for name in given.unit for c in candidates if words.same_name(c.name, name)]
    measures = [c for c in candidates if c not in named and _names_measures(c, unnamed, across)]
    free = [c for c in candidates if c not in measures and c.members and not c.doubtful]
    first = named or [c for c in [_likeliest(free)] if c and c.similarity >= _SURELY]
    key = find_key(rows, [*measures, *first])
    measures += [
        c
        for c in key
        if c not in (*measures, *first) and _parts_measures(body, c, figures if unnamed else [])
    ]
    parts = [c for c in key if c not in measures] or _lone_label(free, rows, across)
    programme = _likeliest(first or parts)
    roles: dict[int, Role] = {c.index: "variable" for c in measures}
    for part in parts:
        added = given.repeats == "sum" and part not in named
        roles[part.index] = "programme" if part is programme else "summed" if added else "breakdown"
    streams, plain = rows.streams(parts), rows.plain()
    for one in candidates:
        if one.index not in roles and one.index != SECTIONS:
            follows = decides(streams[plain], one.labels.codes[plain])
            if role := _other_role(one, rows, follows and bool(parts), across, roles):
                roles[one.index] = role
    return roles


def _likeliest(candidates: Sequence[LabelColumn]) -> LabelColumn | None:
    """Where no heading settles it, the programme is the label with the most members."""

    def rank(one: LabelColumn) -> tuple[int, ...]:
        sure = one.similarity >= _SURELY
        clear = max(min(one.similarity, 0), 2 * (one.similarity > 3))
        return sure * one.similarity, clear, not one.coded, len(one.members), one.similarity

    return max(candidates, key=rank, default=None)


def _lone_label(free: Sequence[LabelColumn], rows: KeyRows, across: bool) -> list[LabelColumn]:
    """The name of the only programme, or of one programme after another."""
    named = [c for c in free if c.index != SECTIONS and (across or c.similarity > 0)]
    steady = [c for c in named if across or rows.lasting([c])]
    return [one for one in [_likeliest(steady)] if one]


def _names_measures(one: LabelColumn, unnamed: bool, across: bool) -> bool:
    labelling = words.PROGRAMME.within(one.name) or (one.coded and words.CODE.within(one.name))
    if one.doubtful or one.index == SECTIONS or labelling:
        return False
    subjects = 2 * sum(map(words.SUBJECT.within, one.members[:20])) > len(one.members[:20])
    if words.VARIABLE.are(one.name):
        return not subjects
    if len(one.members) == 1:
        alone = words.VALUE.are(one.members[0]) or one.kind != "other"
        long = len(one.members[0].split()) > 2 and not across
        return unnamed and is_measure(one.members[0]) and not (alone or long)
    return across and not subjects and (differ_in_measure(one.members) or count_again(one.members))


def _parts_measures(body: Body, one: LabelColumn, figures: Sequence[Heading]) -> bool:
    """By its words, or because some members have whole figures and others fractions."""
    if count_again(one.members):
        return True
    if one.kind not in ("other", "code"):
        return False
    if differ_in_measure(one.members):
        return True
    if not figures or len(one.members) > 30 or one.similarity > 0:
        return False
    numbers = rough_numbers(body.cells(figures[0].index))
    known = np.isfinite(numbers) & (numbers != 0)
    codes = one.labels.codes[known]
    counts = np.bincount(codes)
    broken = (np.bincount(codes, numbers[known] % 1 != 0) / counts.clip(1))[counts > 3]
    return bool(len(broken)) and broken.min() == 0 and broken.max() > 0.7


def _other_role(
    one: LabelColumn, rows: KeyRows, follows: bool, across: bool, roles: Mapping[int, Role]
) -> Role | None:
    """None for a factor."""
    if one.doubtful:
        steady = follows and rows.period_count > 2 and rows.lasting([one]) and len(one.members) > 1
        # Funded places may fill to the same number in every year.
        counts = _is_factor(one) or words.PART.within(one.name) or ANY_MEMBER.within(one.name)
        return "attribute" if steady and not counts else None
    faculty = one.kind == "faculty" and not is_starter(one.name)
    if faculty and not one.coded:
        # A programme may have moved from one faculty to another.
        return "attribute" if "faculty" in roles.values() else "faculty"
    if one.coded and (words.CODE.within(one.name) or across):
        own = follows and "code" not in roles.values() and len(one.members) > 1
        return "code" if own else "ignore"
    if not across and _is_factor(one):
        return None
    if follows and one.name and count_distinct(one.labels.codes) > 1:
        return "attribute"
    wordy = max(map(len, one.members), default=0) > _LONGEST_CATEGORY
    idle = len(one.members) < 2 or not rows.lasting([one]) or words.names_labels(one.name)
    return "ignore" if across or not one.name or wordy or idle else None


def _is_factor(one: LabelColumn) -> bool:
    """Such a column is a factor even while no programme's value has changed yet."""
    return all(map(is_answer, one.members)) or is_starter(one.name) or mostly_measures([one.name])
