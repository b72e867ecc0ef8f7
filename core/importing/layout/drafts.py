"""Each table of a workbook by itself: its layout, the names that it goes by, and its direction."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product, takewhile

import numpy as np

from core.importing.files.sheets import Sheet
from core.importing.layout.body import Body, body_of
from core.importing.layout.columns import describe
from core.importing.layout.frames import Frame, find_frames
from core.importing.layout.headers import header_rows
from core.importing.options import Roles
from core.importing.parsing import words
from core.importing.parsing.breakdowns import ANY_MEMBER, kind_of, kind_of_member
from core.importing.parsing.dates import is_calendar_period, split_period
from core.importing.parsing.measures import (
    counts_people,
    is_measure,
    is_rate_or_price,
    measure_of,
    mostly_measures,
)
from core.importing.parsing.numbers import rough_numbers
from core.importing.parsing.study_years import study_year_of
from core.importing.plan_sheets.prices import fee_heading, is_fee
from core.project.sources import Column, Table

# It stands for figures that nothing names, until `words.called` has found their language.
UNNAMED = "Intake"
_BY_PROGRAMME = re.compile(r"\b(?:by|per|nach|je|pro|по|par|por) (.+)")
_LEVEL = words.listed("level")
_LONGEST_TITLE = 200
_MONEY = words.listed("currency", "amount")
# A table of regional factors has a few rows. One of students by country has many.
_MOST_UNKNOWN_FACTORS = 8


@dataclass(frozen=True, eq=False)
class Draft:
    sheet: Sheet
    frame: Frame
    table: Table
    # The names that it goes by, the most telling first.
    captions: tuple[str, ...]

    def but(self, **changes: object) -> Draft:
        return replace(self, table=self.table.but(**changes))

    @property
    def caption(self) -> str:
        return self.captions[0] if self.captions else self.sheet.name

    @cached_property
    def body(self) -> Body:
        return body_of(self.sheet, self.table)

    @cached_property
    def programmes(self) -> frozenset[str]:
        table = self.table
        labels = {m for c in table.having("programme") for m in self.body.labels(c.index).present}
        labels |= {column.programme for column in table.having("value")}
        labels |= set(self.body.sections.present) if table.sections == "programme" else set()
        return frozenset(words.fold(text) for text in labels if text and not words.is_total(text))

    @cached_property
    def measure(self) -> str:
        """The caption that says what the figures are, without its number and its years."""
        measures = list(filter(is_measure, self.captions))
        # A sheet may be named after the admissions office, and titled by what it counts.
        entrants = (text for text in measures if measure_of(text) in ("new", "enrolled"))
        vague = measures and measure_of(measures[0]) == "admits"
        caption = next(entrants, measures[0]) if vague else next(iter(measures), "")
        # A remark on the fees may stand between their title and their table.
        caption = next(filter(is_fee, measures), caption) if fee_heading(caption) else caption
        caption = re.sub(r"^\w+\.? [\w.-]*\d\w*[.:]? (?=\w)", "", caption)
        return re.sub(r"[\s,:(]*(?:\d{4}[\d/–-]*(?: to | bis |\W*))+$", "", caption)

    @property
    def headed(self) -> bool:
        """Whether a heading says that its rows are programmes or the like."""
        names = (column.name for column in self.table.having("programme"))
        return any(words.PROGRAMME.within(name) or words.names_labels(name) for name in names)


def draft_tables(sheets: Sequence[Sheet], given: Roles) -> list[Draft]:
    drafts = []
    for sheet in sheets:
        frames = find_frames(sheet)
        for frame in frames:
            name = re.sub(r" \(\d\)$", "", sheet.name)
            named = [] if sheet.separator or words.is_blank_name(name) else [name]
            titles = [title for title in frame.titles if len(title) <= _LONGEST_TITLE]
            captions = (*named, *titles) if len(frames) == 1 else (*titles, *named)
            captions = (*_corner(sheet, frame, len(frames) > 1, bool(titles)), *captions)
            drafts.append(Draft(sheet, frame, describe(sheet, frame, given), captions))
    return drafts


def as_history(drafts: list[Draft], given: Roles, programmes: Sequence[str]) -> list[Draft]:
    """Dated and turned as their fellows suggest. The `programmes` are known already."""
    drafts = _date_by_caption(drafts)
    dated = [draft for draft in drafts if draft.table.has_periods and not draft.sheet.hidden]
    known = frozenset(map(words.fold, programmes))
    if len(dated) > 1:
        known = known.union(*(draft.programmes for draft in dated if draft.headed))
    return [_oriented(d, given, known) if d.table.has_periods else d for d in drafts]


def _corner(sheet: Sheet, frame: Frame, stacked: bool, titled: bool) -> list[str]:
    """The top left cell may say what the figures are, or in one of several blocks, whose."""
    rows = sheet.between(frame.top, frame.body) if frame.period_row is not None else []
    texts = (words.tidy(sheet.text(row, frame.left)) for row in rows)
    texts = (words.PIVOT.split(text)[1] if words.PIVOT.begin(text) else text for text in texts)
    labels = (words.PROGRAMME, words.CODE, words.SERIAL, words.VALUE, words.SIGN_OFF)
    # Russian has one word for a level of study and for a rate.
    own = [t for t in texts if not is_calendar_period(t) and not _LEVEL.are(t)]
    own = [t for t in own if ANY_MEMBER.are(t) or not words.names_labels(t)]
    own = [t for t in own if not any(kind.within(t) for kind in labels)]
    whose = [ANY_MEMBER, *[words.SUBJECT] * (not titled)] * stacked
    return [t for t in own if is_measure(t) or any(known.within(t) for known in whose)]


def _date_by_caption(drafts: list[Draft]) -> list[Draft]:
    """A lone year in the title of some other sheet does not make it part of the history."""
    found = {}
    for draft in drafts:
        texts = (*draft.captions, draft.sheet.name, draft.sheet.name.partition(".")[0])
        period = next(filter(None, (split_period(text)[0] for text in texts)), "")
        counted = draft.table.having("value") or draft.table.role == "applicants"
        if period and not draft.table.has_periods and counted:
            found[draft] = period
    # A price list for one year and the targets for the next are no history of one thing.
    kinds = {d: (is_rate_or_price(d.measure), words.PLANNED.within(d.caption)) for d in found}
    years = {kind: {found[d] for d in found if kinds[d] == kind} for kind in kinds.values()}
    if any(draft.table.has_periods for draft in drafts):
        found = {d: period for d, period in found.items() if len(years[kinds[d]]) > 1}
    elif len(set(found.values())) < 2:
        found = {draft: period for draft, period in found.items() if draft.programmes}
    return [d.but(caption=found[d], caption_is="period") if d in found else d for d in drafts]


def _oriented(draft: Draft, given: Roles, known: frozenset[str]) -> Draft:
    """Labels across or down a table may be programmes or measures."""
    table = draft.table
    if table.role == "applicants":
        return draft
    if table.period_row is not None:
        stubs = table.having("programme", "breakdown")
        if len(stubs) == 1 and known and _lists_factors(draft, known):
            return replace(draft, table=table.with_role("variable", stubs[0].index))
        return draft
    names = [column.name for column in table.having("value")]
    if table.caption_is == "period" and table.having("variable") and not mostly_measures(names):
        if table.having("programme") or len(names) < 2:
            return draft
        turned = describe(draft.sheet, draft.frame, given, table.body - 1)
        return replace(draft, table=turned.but(caption=table.caption, caption_is="period"))
    # A table's only label is taken for the programme, though it may be just the sex or the form.
    kinds = [kind_of(c.name, draft.body.labels(c.index).present) for c in table.having("programme")]
    named = any(kind not in ("sex", "form", "funding", "origin") for kind in kinds)
    if named or table.sections not in ("nothing", "variable") or table.caption:
        return draft
    if (row := _programme_row(draft.sheet, draft.frame)) is not None:
        table = describe(draft.sheet, draft.frame, given, row)
        return replace(draft, table=table.but(columns=map(_factor_beside, table.columns)))
    return _with_programmes_across(draft, given, known)


def _factor_beside(column: Column) -> Column:
    """Where each programme heads several columns, a measure that heads one alone is a factor."""
    alone = (
        not column.name and is_measure(column.programme) and not words.is_total(column.programme)
    )
    return column.but(name=column.programme, programme="") if alone else column


def _with_programmes_across(draft: Draft, given: Roles, known: frozenset[str]) -> Draft:
    """The columns that a total adds up may be programmes, or else all, or those before a measure.

    The columns beside them are factors that they share.
    """
    sheet, values = draft.sheet, draft.table.having("value")
    parts, total = _parts_of_total(draft)
    leading = [*takewhile(lambda column: not is_measure(column.name), values)]
    rows = header_rows(sheet, draft.frame)
    for own in filter(None, (parts, values, leading * (len(leading) > 2))) if rows else ():
        row = max(reversed(rows), key=lambda at: sum(bool(sheet.text(at, c.index)) for c in own))
        names = [sheet.text(row, c.index) if own is parts else c.name for c in own]
        if _are_programmes(draft, names, given, known, own is parts):
            break
    else:
        return draft
    table = describe(sheet, draft.frame, given, row)
    counted = next(column.name for column in table.columns if column.index == own[0].index)

    def marked(old: Column, new: Column) -> Column:
        if old == total or words.is_total(old.name):
            # As a programme, it is held against the sum of the others.
            return new if new.programme else old.but(name=counted, programme=old.name)
        return new if old in own or old not in values or words.is_derived(old.name) else old

    return replace(draft, table=table.but(columns=map(marked, draft.table.columns, table.columns)))


def _lists_factors(draft: Draft, known: frozenset[str]) -> bool:
    """Whether rows that name none of the known programmes are regional figures."""
    rows = draft.programmes
    if draft.headed or not known.isdisjoint(rows) or any(map(words.SUBJECT.within, rows)):
        return False
    students = counts_people(draft.measure) or any(kind_of_member(r) != "other" for r in rows)
    return mostly_measures(rows) or (len(rows) <= _MOST_UNKNOWN_FACTORS and not students)


def _programme_row(sheet: Sheet, frame: Frame) -> int | None:
    """Of two header rows over periods that run down, the one that names programmes."""
    rows = header_rows(sheet, frame)
    if len(rows) != 2:
        return None
    first, second = ([sheet.text(r, i) for i in sheet.filled(r) if i > frame.left] for r in rows)

    def other(texts: list[str]) -> bool:
        """Whether they are measures, or members such as Home and Overseas."""
        members = sum(kind_of_member(text) != "other" for text in texts)
        return mostly_measures(texts) or 3 * members > len(texts)

    if other(first) == other(second):
        return None
    measures, programmes = (first, second) if other(first) else (second, first)
    crossed = len(set(programmes)) > 1 and len(set(second)) < len(second)
    return rows[measures is first] if crossed else None


def _are_programmes(
    draft: Draft, names: Sequence[str], given: Roles, known: frozenset[str], add_up: bool
) -> bool:
    names = [name for name in names if not words.is_total(name) and not words.is_derived(name)]
    if len(names) < 2 or any(words.same_name(n, t) for n in names for t in given.targets):
        return False
    if known and 2 * sum(words.fold(name) in known for name in names) >= len(names):
        return True
    if any(map(counts_people, names)) or 3 * sum(map(is_measure, names)) > len(names):
        return False
    if all(kind_of_member(name) != "other" for name in names):
        # Men and Women, or Funded and Paying, are parts of one count.
        return False
    # "Marketing spend (£)" is no programme.
    subjects = sum(words.SUBJECT.within(name) and not _MONEY.within(name) for name in names)
    # A CSV file has only its name for a title.
    titles = (*draft.captions, draft.sheet.name)
    told = [found[1] for title in titles if (found := _BY_PROGRAMME.search(words.fold(title)))]
    counted = any(map(counts_people, draft.captions)) or bool(draft.table.having("variable"))
    return (
        any(
            words.PROGRAMME.begin(by) or words.UNIT.begin(by.partition(".")[0].rstrip("s"))
            for by in told
        )
        or (3 * subjects >= len(names) and subjects > sum(map(is_measure, names)))
        or all(re.fullmatch(r"\d\d\.\d\d\.\d\d", name) for name in names)
        or (counted and not known and not any(map(is_measure, names)))
        or (add_up and not any(map(study_year_of, names)))
    )


def _parts_of_total(draft: Draft) -> tuple[list[Column], Column | None]:
    """The longest run of columns that the one before or after them adds up, and that one."""
    columns = [c for c in draft.table.having("value") if not words.is_derived(c.name)]
    figures = np.nan_to_num([rough_numbers(draft.body.sample.cells(c.index)) for c in columns])
    found: list[tuple[list[Column], Column | None]] = [([], None)]
    for at, step in product(range(len(columns)), (1, -1)):
        sums = np.cumsum(figures[at::step][1:], axis=0)
        adds = ((sums == figures[at]) & (sums > 0)).mean(axis=1) > 0.5
        ends = np.flatnonzero(adds[1:]) + 2
        found += [(columns[at::step][1 : end + 1][::step], columns[at]) for end in ends[-1:]]
    return max(found, key=lambda one: len(one[0]))
