"""The breakdowns that are known by their words. Any other is kept all the same, as "other"."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from core.data.streams import LabelKind
from core.importing.parsing import words
from core.importing.parsing.dates import is_part_of_year
from core.importing.parsing.measures import is_measure, measure_of
from core.importing.parsing.words import Words, listed

_HEADINGS: dict[LabelKind, Words] = {
    "form": listed("form"),
    "funding": listed("funding"),
    "level": listed("level"),
    "sex": listed("sex"),
    "campus": listed("campus"),
    "origin": listed("origin"),
}
MEMBERS: dict[LabelKind, Words] = {
    "funding": listed("funded", "paying"),
    "form": listed("form_member"),
    "level": listed("level_member"),
    "sex": listed("sex_member"),
    "origin": listed("origin_member"),
    "campus": listed("campus"),
}
ANY_MEMBER = listed(
    "funded", "paying", "form_member", "level_member", "sex_member", "origin_member"
)
UNKNOWN_MEMBER = listed("unknown_member")
# Among more members, a word such as "Target" is a name like any other.
_MOST_VERSIONS = 5
_ENTRY = listed("entry_member")


def kind_of_member(member: str) -> LabelKind:
    if words.SUBJECT.within(member):
        return "other"
    return next((kind for kind, known in MEMBERS.items() if known.within(member)), "other")


def names_only_period(text: str) -> bool:
    """Whether it names a period and nothing else. "Day" is a form of study too."""
    return words.names_period(text) and not ANY_MEMBER.are(text)


def kind_of(heading: str, members: Iterable[str]) -> LabelKind:
    if words.CODE.within(heading):
        return "code"
    if named := [kind for kind, known in _HEADINGS.items() if known.are(heading)]:
        return named[0]
    if words.FACULTY.within(heading):
        return "faculty"
    own = [m for m in members if m and not words.is_total(m) and not UNKNOWN_MEMBER.are(m)]
    if own and all(map(is_part_of_year, own)):
        return "term"
    kinds = list(map(kind_of_member, own[:20]))
    usual: LabelKind = max(kinds, key=kinds.count) if kinds else "other"
    return usual if 3 * kinds.count(usual) > 2 * len(kinds) else "other"


def count_again(members: Sequence[str]) -> bool:
    """Target beside Enrolled, or FTE beside Headcount: adding them would count students twice."""
    kinds = (words.PLANNED, words.ACTUAL, words.EQUIVALENTS)
    return 1 < len(members) <= _MOST_VERSIONS and any(k.are(m) for k in kinds for m in members)


def differ_in_measure(members: Iterable[str]) -> bool:
    """Whether these members are different measures, and no breakdown.

    Applicants and Enrolled are two measures. Home students and Foreign students are one.
    """
    own = {member for member in members if not words.is_total(member)}
    if any(kind_of_member(member) == "funding" and not is_measure(member) for member in own):
        return False
    if any(map(_ENTRY.within, own)) and not any(map(words.APPLICANTS.within, own)):
        return False
    measures = [
        measure_of(member)
        for member in own
        if is_measure(member) or words.VALUE.are(member)
        if measure_of(member) != "students" or kind_of_member(member) == "other"
    ]
    unlike = len(set(measures)) > 1 or not {"rate", "money", "factor"}.isdisjoint(measures)
    return unlike and 2 * len(measures) >= len(own)
