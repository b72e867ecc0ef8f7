"""Tables that are laid out alike, and what sets each apart: a year, a measure or a faculty."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from core.importing.layout.drafts import Draft
from core.importing.parsing import words
from core.importing.parsing.breakdowns import ANY_MEMBER, kind_of_member
from core.importing.parsing.measures import is_measure, measure_of
from core.importing.roles.readings import Trial, overlap, same_students
from core.project.sources import Source

# What a table is to one that came before it. The last three say what their captions stand for.
Relation = Literal["stranger", "copy", "sequel", "variable", "breakdown", "faculty", "programme"]
_SAME_ROWS = 0.5
_SAME_FIGURES = 0.8


@dataclass
class Family:
    members: list[Trial]
    copies: list[Draft] = field(default_factory=list)
    # What each member's caption stands for, where it sets the member apart.
    captions: dict[Trial, Relation] = field(default_factory=dict)


def find_families(source: Source, drafts: Sequence[Draft]) -> list[Family]:
    families: list[Family] = []
    for draft in drafts:
        new = Trial(source, [draft])
        for family in families:
            pair = family.members[0].drafts[0], draft
            # Each level or form may have its own office, with its own word for a programme.
            worded = not all(kind_of_member(one.sheet.name) in ("level", "form") for one in pair)
            if _shape(pair[0], worded) == _shape(draft, worded) and _admit(family, new):
                break
        else:
            families.append(Family([new]))
    return families


def named(family: Family) -> list[Draft]:
    """Its members, each with a name for its figures and with its caption's meaning."""
    drafts = [member.drafts[0] for member in family.members]
    plain = [d for m, d in zip(family.members, drafts, strict=True) if not _is_variable(family, m)]
    measures = [draft.measure for draft in plain if draft.measure]
    common = next((one for one in measures if not ANY_MEMBER.within(one)), "".join(measures[:1]))
    found = []
    for member, draft in zip(family.members, drafts, strict=True):
        meaning = family.captions.get(member)
        if meaning == "variable" and _unnamed(draft):
            found.append(draft.but(name=_own_name(draft, drafts)))
        elif meaning and draft.table.caption_is != "period":
            if meaning == "programme" and draft.programmes and _lists_members(draft):
                rows = (column.index for column in draft.table.having("programme"))
                draft = replace(draft, table=draft.table.with_role("breakdown", *rows))
            found.append(
                draft.but(name=common, caption=_caption(draft, drafts), caption_is=meaning)
            )
        else:
            found.append(draft.but(name=common))
    return found


def _is_variable(family: Family, member: Trial) -> bool:
    return family.captions.get(member) == "variable"


def _shape(draft: Draft, worded: bool) -> Hashable:
    table = draft.table
    # A corner cell such as "Enrolled" or "Home" names the figures and not the labels under it.
    corners = (column.name for column in table.having("programme"))
    names = ["" if is_measure(one) or ANY_MEMBER.are(one) else words.fold(one) for one in corners]
    return (
        table.role,
        table.period_row is None,
        table.programme_row is None,
        table.caption_is == "period",
        len(table.having("breakdown")),
        *(name * worded for name in names),
    )


def _unnamed(draft: Draft) -> bool:
    table = draft.table
    told = table.having("variable") or table.sections == "variable" or table.role == "applicants"
    return not told and all(not c.name or words.VALUE.are(c.name) for c in table.having("value"))


def _caption(draft: Draft, drafts: Sequence[Draft]) -> str:
    """The first of its names that no other table has."""
    others = {caption for other in drafts if other is not draft for caption in other.captions}
    return next((c for c in draft.captions if c not in others), draft.sheet.name)


def _own_name(draft: Draft, drafts: Sequence[Draft]) -> str:
    alone = [other.measure for other in drafts].count(draft.measure) == 1
    return draft.measure if draft.measure and alone else _caption(draft, drafts)


def _admit(family: Family, new: Trial) -> bool:
    relations = {member: _relation(member, new) for member in family.members}
    found = set(relations.values())
    if "copy" in found:
        family.copies.append(new.drafts[0])
    elif found == {"stranger"}:
        return False
    else:
        family.members.append(new)
        for member, relation in relations.items():
            if relation not in ("stranger", "sequel"):
                family.captions.setdefault(member, relation)
                family.captions.setdefault(new, relation)
    return True


def _relation(old: Trial, new: Trial) -> Relation:
    first, second = pair = old.drafts[0], new.drafts[0]
    captions = [_caption(draft, pair) for draft in pair]
    rows = overlap(first.programmes, second.programmes)
    measures = [measure_of(draft.measure) for draft in pair]
    if old.calendar and new.calendar and old.calendar.numbered != new.calendar.numbered:
        return "stranger"
    # The title "Funded places" beside "Paying" says whose the figures are, and not what.
    whose = all(map(_is_member, captions)) and not all(map(is_measure, captions))
    if _unnamed(second) and all(measures) and measures[0] != measures[1] and not whose:
        return "variable" if rows >= _SAME_ROWS and _unnamed(first) else "stranger"
    if not set(map(words.fold, old.variables)) & set(map(words.fold, new.variables)):
        return "sequel" if rows >= _SAME_ROWS and first.programmes else "stranger"
    if first.table.caption_is == "period" and first.table.caption != second.table.caption:
        return "sequel"
    if not old.periods & new.periods and old.records and new.records:
        return "sequel" if rows or (old.calendar == new.calendar and first.headed) else "stranger"
    apart = captions[0] != captions[1] and not any(map(words.is_blank_name, captions))
    if apart and first.programmes and all(map(_is_member, captions)):
        return "breakdown"
    if not rows or (first.programmes and not old.streams & new.streams):
        if same_students(old.sums, new.sums):
            return "copy"
        subjects = all(any(map(words.SUBJECT.within, draft.programmes)) for draft in pair)
        return "stranger" if not (first.headed or subjects) else "faculty" if apart else "sequel"
    if (old.share_equal(new) or 0) >= _SAME_FIGURES:
        return "sequel" if new.figures.keys() - old.figures.keys() else "copy"
    if not apart or words.COPY.within(captions[1]):
        return "copy"
    if _lists_members(first) and not any(map(is_measure, captions)):
        return "programme"
    return "breakdown" if 0 < rows < _SAME_ROWS else "variable"


def _lists_members(draft: Draft) -> bool:
    """Whether it names no programme, but at most forms or the like."""
    return all(map(ANY_MEMBER.are, draft.programmes))


def _is_member(caption: str) -> bool:
    """Whether it names a form, a campus or the like, or all of them together."""
    known = kind_of_member(caption) != "other" or words.FACULTY.within(caption)
    return known or words.TOTAL.are(caption)
