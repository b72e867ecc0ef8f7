"""Columns that are parts of one count, such as Men and Women."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from core.data.arrays import Floats, is_count
from core.data.panel import Panel
from core.data.streams import LabelKind, stream_name
from core.importing.panel.targets import is_stem, named_targets, similarity
from core.importing.panel.terms import are_intakes
from core.importing.parsing import words
from core.importing.parsing.breakdowns import ANY_MEMBER, MEMBERS, UNKNOWN_MEMBER, kind_of
from core.importing.parsing.dates import START
from core.importing.parsing.measures import counts_people, is_measure
from core.project.splits import Split, SplitCount

# Parts that miss more of their total than this are not all of it.
_COVERED = 0.02
_MOST_TERMS = 3


def given_split(panel: Panel, columns: Sequence[str]) -> Split:
    names = tuple(named_targets(panel, columns))
    count = SplitCount(name=_unnamed(panel), columns=names)
    return Split(kinds=(kind_of("", names),), members=names, counts=(count,))


def guess_split(panel: Panel, titles: Sequence[str] = ()) -> Split | None:
    """By the words of the headings, where the parts add up to any total that is given.

    Headings such as Home and Overseas leave it to the tables' `titles` to say what is counted.
    """
    title = max(["students", *titles], key=similarity)
    names = [v.name for v in panel.variables if not v.categories]
    names = [name for name in names if counts_people(name) or not is_measure(name)]
    # By the kinds of breakdown that a heading names, and the rest of it: each member's column.
    groups: dict[tuple[LabelKind, ...], dict[str, dict[str, str]]] = defaultdict(dict)
    totals = {
        words.fold(words.TOTAL_WORDS.split(name)[1]): name for name in names if words.is_total(name)
    }
    totals |= {words.fold(name): name for name in names if not ANY_MEMBER.within(name)}
    last: dict[str, dict[str, str]] = {}
    for name in names:
        member, rest = ANY_MEMBER.split(name)
        # A preposition belongs to the member: "Принято на бюджет" beside "Принято платно".
        rest = (
            re.sub(r"(?: [a-zа-я]|^[А-Я])[a-zа-я]?$", "", rest) if name.endswith(member) else rest
        )
        if member and not words.is_total(name) and not words.PART.within(name):
            kinds = tuple(kind for kind, known in MEMBERS.items() if known.within(member))
            last[words.fold(rest)] = groups[kinds].setdefault(rest, {})
            last[words.fold(rest)][member] = name
        elif UNKNOWN_MEMBER.within(name) and not words.is_total(name):
            member, rest = UNKNOWN_MEMBER.split(name)
            last.get(words.fold(rest), {})[member] = name
    among = {
        ANY_MEMBER.split(n)[0]: n for n in names if words.PART.within(n) and ANY_MEMBER.within(n)
    }
    for whole in (n for n in names if len(among) > 1 and not ANY_MEMBER.within(n)):
        # Columns "of which" that leave nobody over are a breakdown.
        if _add_up(panel, list(among.values()), whole):
            kinds = tuple(kind for kind, known in MEMBERS.items() if known.within(min(among)))
            groups[kinds].setdefault(whole, among)
    for own in groups.values():
        # So are members in unlike words that make a total: "State grant", "On a paying basis".
        single = {m: name for parts in own.values() if len(parts) == 1 for m, name in parts.items()}
        for whole in totals.values() if len(single) > 1 else ():
            if _add_up(panel, [*single.values()], whole):
                own.setdefault(whole, single)
    if panel.calendar.step == "year":
        groups["term",] = _by_term(panel, names, title)
    if not any(panel.streams) and (subjects := _by_subject(names)):
        groups = {("programme",): subjects}
        totals |= {words.fold(count): count for count in subjects if count in names}
    had = {words.fold(member) for label in panel.labels for member in label.distinct}
    found = [
        split
        for kinds, counts in sorted(groups.items(), key=lambda item: (-len(item[0]), item[0]))
        # The streams cannot be parted again by members that they have.
        if had.isdisjoint(words.fold(member) for parts in counts.values() for member in parts)
        if (split := _split(panel, kinds, counts, totals, title))
    ]
    return found[0] if found else None


def _by_term(panel: Panel, names: Sequence[str], title: str) -> dict[str, dict[str, str]]:
    """Headings such as "Autumn intake" and "Spring intake": by count, each term's column."""
    counts: dict[str, dict[str, str]] = defaultdict(dict)
    for name in names:
        term, count = START.split(name)
        if term:
            counts[count][term] = name

    def sizes(columns: dict[str, str]) -> Floats:
        return np.array([np.nansum(panel.per_stream(name)) for name in columns.values()])

    return {
        count: columns
        for count, columns in counts.items()
        if 1 < len(columns) <= _MOST_TERMS and are_intakes(count or title, sizes(columns))
    }


def _by_subject(names: Sequence[str]) -> dict[str, dict[str, str]]:
    """Headings such as "Law intake" and "Physics intake": by count, each programme's column."""
    counts: dict[str, dict[str, str]] = defaultdict(dict)
    whole = [name for name in names if is_stem(name, names)]
    for name in names:
        count, member = words.COUNTED.split(name)
        if whole and whole[0] in name:
            count, member = whole[0], name.replace(whole[0], "").strip(" ,:-–_")
        if count and member and not words.is_total(name):
            counts[count][member] = name
    return {
        count: columns
        for count, columns in counts.items()
        if 2 * sum(map(words.SUBJECT.within, columns)) > max(len(columns), 2)
    }


def _split(
    panel: Panel,
    kinds: tuple[LabelKind, ...],
    counts: dict[str, dict[str, str]],
    totals: dict[str, str],
    title: str,
) -> Split | None:
    totals = dict(totals)
    for rest, parts in counts.items():
        # "Postgraduates" beside "Masters" and "Doctors" is their total.
        for member, name in list(parts.items()) if len(parts) > 2 else ():
            if _add_up(panel, [other for other in parts.values() if other != name], name):
                totals[words.fold(rest)] = parts.pop(member)
                break
        # So is "Total intake" beside "Day intake" and "Evening intake", if they add up to it.
        for name in (n for n in panel.names if words.WHOLE.within(n) and n not in parts.values()):
            if not panel.variable(name).categories and _add_up(panel, [*parts.values()], name):
                totals.setdefault(words.fold(rest), name)
    whole = {
        rest: parts
        for rest, parts in counts.items()
        if len(parts) > 1 and _add_up(panel, list(parts.values()), totals.get(words.fold(rest)))
    }
    best = max(whole, key=lambda rest: similarity(rest or "students"), default=None)
    if best is None:
        return None
    parted = {name for parts in counts.values() for name in parts.values()}
    # A total such as "All admitted" may be the only heading to say what its parts count.
    summed = totals.get(words.fold(best), "")
    plain = [n for n in panel.names if not ANY_MEMBER.within(n) and n not in {*parted, summed}]
    if max(similarity(best or title), similarity(summed) * bool(summed)) < max(
        map(similarity, plain), default=0
    ):
        # Something else is forecast, and it has no such parts.
        return None
    added = np.nansum([panel.per_stream(name) for name in whole[best].values()], axis=0)
    if best and not is_measure(best) and not is_count(added):
        # Rates for men and for women do not add up.
        return None
    grouped = {name for parts in whole.values() for name in parts.values()}
    left = [n for n in panel.names if best in n and n not in grouped and counts_people(n)]
    fellows = [
        n for n in left if all(kind in MEMBERS and MEMBERS[kind].within(n) for kind in kinds)
    ]
    if best and fellows and words.fold(best) not in totals:
        # Another member's column is worded differently, so these are not all of them.
        return None
    rivals = [n for n in plain if best in n and similarity(n) == similarity(best or "students")]
    sizes = {n: np.nansum(panel.per_stream(n)[added > 0]) / added.sum() for n in rivals}
    # With no name in common, a far larger count is of other people, such as the region's.
    if any(size > 1 + _COVERED and (best or size < 2) for size in sizes.values()):
        # They are parts of only some of the students.
        return None
    if any(best and size < 1 - _COVERED and words.WHOLE.within(n) for n, size in sizes.items()):
        # Some students are in two of them.
        return None
    members = list(whole[best])
    kinds, named = _crossed(kinds, members)
    return Split(
        kinds=kinds,
        members=tuple(named),
        counts=tuple(
            SplitCount(
                name=rest or _unnamed(panel),
                columns=tuple(parts[member] for member in members),
                copies=(*filter(None, [totals.get(words.fold(rest))]), *_subtotals(panel, parts)),
            )
            for rest, parts in whole.items()
            if set(parts) == set(members)
        ),
    )


def _subtotals(panel: Panel, parts: dict[str, str]) -> list[str]:
    """Columns such as "Evening, total" that add up the parts with that member."""

    def under(name: str) -> list[str]:
        named = set(ANY_MEMBER.split(words.fold(name))[0].split())
        return [c for m, c in parts.items() if named and named < set(words.fold(m).split())]

    totals = (name for name in panel.names if words.is_total(name))
    return [name for name in totals if under(name) and _add_up(panel, under(name), name)]


def _crossed(
    kinds: tuple[LabelKind, ...], members: list[str]
) -> tuple[tuple[LabelKind, ...], list[str]]:
    """A member such as "evening paying" is a form and a funding, and the plan needs each."""
    if len(kinds) == 1:
        return kinds, members
    parts = {kind: [MEMBERS[kind].split(member)[0] for member in members] for kind in kinds}
    varied = [kind for kind in kinds if len(set(parts[kind])) > 1]
    varied.sort(key=lambda kind: members[0].find(parts[kind][0]))
    if len(varied) == 1:
        return (varied[0],), members
    names = [stream_name(own) for own in zip(*(parts[kind] for kind in varied), strict=True)]
    whole = len(set(names)) == len(members) and all(all(parts[kind]) for kind in varied)
    return (tuple(varied), names) if whole else (("other",), members)


def _unnamed(panel: Panel) -> str:
    return words.called("intake", (label.name for label in panel.labels))


def _add_up(panel: Panel, parts: list[str], total: str | None) -> bool:
    if total is None:
        return True
    stated = panel.per_stream(total)
    added = np.nansum([panel.per_stream(name) for name in parts], axis=0)
    return bool(np.nansum(np.abs(stated - added)) <= _COVERED * np.nansum(stated))
