"""Who pays which fee, where the count of students tells them apart and the intake does not.

The planning sheets are then read as if each stream had those parts, and the parts are merged after.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from core.data.arrays import Floats
from core.data.scopes import Scopes
from core.data.streams import PARTING, Label, LabelKind, stream_name
from core.importing.files.sheets import Sheet
from core.importing.parsing.breakdowns import ANY_MEMBER, MEMBERS
from core.importing.parsing.words import fold, is_total
from core.importing.plan_sheets.fields import AVERAGED, CAP, ORIGIN_SHARE, SHARED
from core.importing.plan_sheets.finding import inputs_in
from core.importing.plan_sheets.gathered import Gathered
from core.importing.plan_sheets.naming import Names, senses_of
from core.importing.plan_sheets.prices import pays
from core.project.plan_forms import FEES, PLACES, PROGRAMMES, ROW_FORMS, STUDENTS
from core.project.planning import Cohort
from core.project.sources import Table
from core.text import say

_KINDS: tuple[LabelKind, ...] = ("funding", "origin")
_MOST_PARTS = 4
# Where only one of a pair is counted, the rest are the other.
_ORIGINS = ("Home", "International"), ("In-state", "Out-of-state")
_AVERAGED = ("tuition", "indexation", *(field.name for field in AVERAGED))


def parts_counted(streams: Scopes, tables: Sequence[tuple[Sheet, Table]]) -> Label | None:
    """The funding or origin that a count or share of students has and the streams lack."""
    names = Names(streams)
    for sheet, table in tables:
        sheet, header = inputs_in(sheet, table) or (sheet, None)
        if header is None:
            continue
        counts = header.form is STUDENTS
        rows = sheet.between(header.row + 1, header.stop) if counts else []
        shares = [h for h in header.figures.values() if h.is_share_of_students]
        named = [h for h in shares if MEMBERS["origin"].are(h.rest)]
        named += (h for h in header.figures.values() if counts and h.field is not CAP)
        texts = [*(header.members.values() if counts else ()), *(h.text for h in named)]
        cells = (dict.fromkeys(sheet.text(row, column) for row in rows) for column in header.labels)
        columns = [[text for text in own if text and not is_total(text)] for own in cells]
        texts += [text for own in columns for text in own if ANY_MEMBER.are(text)]
        # A programme such as Public Health names no funding.
        columns = [own for own in columns if not any(map(names.is_programme, own))]
        texts += [text for own in columns for text in own]
        for kind in (one for one in _KINDS if not any(streams.members(one))):
            own = (MEMBERS[kind].split(text)[0] for text in dict.fromkeys(texts))
            members = list({fold(one): one for one in own if one}.values())
            if kind == "funding" and len(members) == 1:
                members.append(str(say("Funded") if pays(members[0]) else say("Paying")))
            elif len(members) == 1:
                pair = next(
                    (p for p in _ORIGINS if senses_of(members[0]) & senses_of(" ".join(p))), ()
                )
                members += [one for one in pair if not senses_of(one) & senses_of(members[0])]
            # One known member shows what its column holds: "Scottish, RUK, International".
            fellows = (own for own in columns if any(map(MEMBERS[kind].are, own)))
            members = next((own for own in fellows if 2 < len(own) <= _MOST_PARTS), members)
            if 1 < len(members) <= _MOST_PARTS and not names.qualifier(members[0]):
                return Label("", kind, tuple(members))
        # Two fees, and the share who pay one of them, name their students in any words.
        payers = [h.rest for h in header.figures.values() if h.field in FEES.figures]
        shared = (one for one in payers for share in shares if one in share.rest.split())
        if (
            len({*payers} - {""}) == 2 == len(payers)
            and any(shared)
            and not any(map(names.qualifier, payers))
        ):
            return Label("", "origin", tuple(payers))
    return None


def with_parts(streams: Scopes, parts: Label) -> Scopes:
    """Each stream once for each part."""
    rows = np.repeat(np.arange(len(streams.names)), len(parts.members)).tolist()
    members = parts.members * len(streams.names)
    names = (stream_name([streams.names[r], m]) for r, m in zip(rows, members, strict=True))
    labels = *(label.of(rows) for label in streams.labels), replace(parts, members=members)
    return Scopes(tuple(names), labels, streams.aliases)


def merge_parts(found: Gathered, streams: Scopes, parts: Label) -> None:
    """Adds up the parts' counts, and averages their prices by their students."""
    given = found.coefficients.get(ORIGIN_SHARE.name)
    shares = (_given_shares(found, given) if given else found.on_books()).reshape(
        len(streams.names), -1
    )
    shares = np.where(shares.any(axis=1, keepdims=True), shares, shares.sum(axis=0) + 1e-9)
    shares /= shares.sum(axis=1, keepdims=True)
    paying = np.array([pays(member) is not False for member in parts.members])
    fees = _fees(found).reshape(shares.shape)
    # A fee is that of those who pay, a grant that of the others, and two rates are of the fees.
    whose = {
        "tuition": paying,
        **dict.fromkeys(("discount", "indexation"), paying * fees.clip(1)),
        "grant": ~paying if not paying.all() else paying,
    }
    terms = found.tables[PROGRAMMES.name]
    for key, row in [*terms.items()] if found.gives(PLACES, "places") else ():
        if row.cap is not None and _whole(row.programme, parts) != row.programme:
            # One part's limit adds to another's places for the year.
            limit = {"programme": row.programme, "period": found.planned, "places": row.cap}
            found.give(PLACES, limit, found.place)
            terms[key] = row.but(cap=None)
    merged: list[tuple[Any, dict[str, Any]]] = []
    for form in ROW_FORMS:
        table = found.tables[form.name]
        parted = [row for row in table.values() if _whole(row.programme, parts) != row.programme]
        sums = Counter[tuple[tuple[Any, ...], str]]()
        for row in parted:
            key = form.key(row.but(programme=_whole(row.programme, parts)))
            sums.update({(key, n): v for n in sorted(SHARED) if (v := getattr(row, n, None))})
        for (key, name), value in sums.items():
            if getattr(table.get(key), name, None) is None:
                merged.append(
                    (form, {f.name: v for f, v in zip(form.keys, key, strict=True)} | {name: value})
                )
        priced = {(n, *form.key(r)[1:]) for r in parted for n in _AVERAGED if getattr(r, n, None)}
        for name, *period in sorted(priced) if form in (PROGRAMMES, FEES) else ():
            rows = [row for row in table.values() if list(form.key(row)[1:]) == period]
            values = found.by_stream(rows, name).reshape(shares.shape)
            usual = fees if name == "tuition" else found.norms.get(name) or 0
            weights = (shares + 1e-12) * whose.get(name, True)
            means = np.average(np.where(np.isnan(values), usual, values), axis=1, weights=weights)
            for row in np.flatnonzero(np.isfinite(values).any(axis=1)).tolist():
                keys = zip((f.name for f in form.keys), (streams.names[row], *period), strict=True)
                merged.append((form, dict(keys) | {name: round(means[row], 6)}))
        for row in parted:
            del table[form.key(row)]
    if not paying.all():
        rates = zip(streams.names, (shares @ paying).round(6).tolist(), strict=True)
        merged += [(PROGRAMMES, {"programme": name, "paying": rate}) for name, rate in rates]
    else:
        found.norms.setdefault("grant_beside_fee", True)
    for form, values_of_row in merged:
        found.give(form, values_of_row, found.place)
    found.strangers = {_whole(scope, parts): place for scope, place in found.strangers.items()}
    found.intakes = found.intakes.reshape(*shares.shape, -1).sum(axis=1)
    found.names = Names(streams, found.names.codes)


def _whole(scope: str, parts: Label) -> str:
    return stream_name(piece for piece in scope.split(PARTING) if piece not in parts.members)


def _fees(found: Gathered) -> Floats:
    """Each part's latest fee. 0 where it has none."""
    by_year = sorted(found.tables[FEES.name].values(), key=lambda row: row.period)
    rows = [*by_year, *found.tables[PROGRAMMES.name].values()]
    return np.nan_to_num(found.by_stream(rows, "tuition"))


def _given_shares(found: Gathered, given: Mapping[str, float]) -> Floats:
    """Each part's share, as a column gives it. The other part has the rest."""
    streams = found.names.streams
    shares = np.zeros(len(streams.names))
    for scope in sorted(given, key=streams.rank):
        shares[streams.rows(_whole(scope, streams.labels[-1]))] = max(1 - given[scope], 0)
        shares[streams.rows(scope)] = given[scope]
    return shares


def part_study_years(found: Gathered) -> None:
    """Where a roll has one column for its paying students, spreads them over its study years.

    The first-years keep their intake's mix, and the later years theirs as far as that count allows.
    """
    streams, roll = found.names.streams, found.tables[STUDENTS.name]
    counts = defaultdict[str, list[Cohort]](list)
    for row in sorted(roll.values(), key=lambda one: one.study_year):
        counts[row.programme] += [row] * bool(row.students)
    for key, terms in [*found.tables[PROGRAMMES.name].items()]:
        whole = terms.programme.rpartition(PARTING)[0]
        if not (terms.on_books and whole and counts[whole][1:]) or counts[terms.programme]:
            continue
        own, everyone = (
            found.intakes[streams.rows(s)].sum(axis=0)[::-1] for s in (terms.programme, whole)
        )
        ages = [min(row.study_year, len(own)) - 1 for row in counts[whole]]
        students = np.array([row.students for row in counts[whole]], dtype=float)
        part = students * own[ages] / everyone[ages].clip(1)
        part[1:] *= max(terms.on_books - part[0], 0) / (part[1:].sum() or 1)
        spread = np.diff(np.minimum(part, students).cumsum().round(), prepend=0).tolist()
        for row, count in zip(counts[whole], spread, strict=True):
            values = {"programme": terms.programme, "study_year": row.study_year, "students": count}
            found.give(STUDENTS, values, found.place)
        found.tables[PROGRAMMES.name][key] = terms.but(on_books=None)
