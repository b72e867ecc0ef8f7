"""What each loose figure is about, and for whom: by its label, its heading or a title above it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from core.data.streams import stream_name
from core.errors import Place
from core.importing.parsing.numbers import read_number
from core.importing.parsing.study_years import StudyYears
from core.importing.parsing.words import (
    CODE,
    REMARK,
    TOTAL,
    YEAR,
    fold,
    is_total,
    listed,
)
from core.importing.plan_sheets.fields import CAP, LOOSE_FIELDS
from core.importing.plan_sheets.gathered import Gathered
from core.importing.plan_sheets.guessing import EACH, is_elsewhere
from core.importing.plan_sheets.headings import (
    INCLUDING,
    InputHeading,
    amount_in,
    read_heading,
    twins,
    year_in,
)
from core.importing.plan_sheets.keys import year_of
from core.importing.plan_sheets.loose.lines import Line
from core.importing.plan_sheets.loose.subjects import (
    names_input,
    scopes_and_label,
    study_years_of,
    with_label,
)
from core.importing.plan_sheets.naming import Names
from core.importing.plan_sheets.tables.columns import is_category

_AID = listed("plan_scholarships", "plan_discount", "about_aid")
_GRADES = listed("plan_grades")
_PAST, _BASE, _REVENUE = map(listed, ("plan_past", "plan_base", "plan_revenue"))


@dataclass(frozen=True, eq=False)
class Entry:
    """One figure of an item."""

    line: Line
    column: int
    scope: str
    year: int | None
    # Where the line is a category's, this scope's share of that category's entrants.
    share: float
    # How many get this award, or what share of the students or staff it is for. 0 elsewhere.
    times: float
    # Where the figure is for one.
    study_year: int | None = None

    @property
    def cell(self) -> tuple[int, int]:
        return self.line.row, self.column

    @property
    def place(self) -> Place:
        return self.line.sheet.place(*self.cell)

    @property
    def text(self) -> str:
        return self.line.text(self.column)


@dataclass(frozen=True, eq=False)
class Item:
    """The figures that the same words name."""

    heading: InputHeading
    place: Place
    entries: tuple[Entry, ...]
    # False where the rows are programmes or the like, and the words stand above them.
    labelled: bool
    # The year of the latest intake.
    now: int

    @property
    def line(self) -> Line:
        return self.entries[0].line

    @property
    def cells(self) -> list[str]:
        return [entry.text for entry in self.entries]

    @cached_property
    def amount(self) -> float:
        """Its last figure that is not zero, as it is typed. Of several years, the nearest's."""
        return next(iter(self._amounts.values()), 0)

    @property
    def money(self) -> float:
        """The size of that figure in whole money, with those beside it for other faculties.

        Costs are often typed as negative.
        """
        first = next(iter(self._amounts), self.entries[0])
        beside = (one for one in self._amounts if (one.line, one.year) == (first.line, first.year))
        cells = {one.cell: self._amounts[one] for one in beside}
        return abs(sum(cells.values())) * self.in_money.scale

    @cached_property
    def _amounts(self) -> dict[Entry, float]:
        entries = sorted(self.entries, key=lambda one: -abs((one.year or 0) - self.now))[::-1]
        return {one: n for one in entries if (n := amount_in(one.text, self.in_money.scale))}

    @cached_property
    def year(self) -> int | None:
        """The one that its words or titles name."""
        texts = (self.heading.text, *self.line.sections, *self.line.titles)
        return next(filter(None, map(year_in, texts)), None)

    @cached_property
    def in_money(self) -> InputHeading:
        """Its heading, with the unit that a title gives to amounts which have none."""
        units = (read_heading(text, ()) for text in (*self.line.sections, *self.line.titles))
        unit = next((one for one in units if one.currency or one.scale != 1), None)
        if unit is None or _has_unit(self.heading):
            return self.heading
        return replace(self.heading, scale=unit.scale, currency=unit.currency)


def items_of(lines: Sequence[Line], found: Gathered) -> list[Item]:
    items: dict[object, Item] = {}
    blocks = defaultdict[tuple[int, int], list[Line]](list)
    fee = found.largest_fee if lines else 0
    for line in lines:
        blocks[line.block, line.column].append(line)
    for block in blocks.values():
        block[:] = [with_label(line, found.names) for line in block]
        texts = {t for one in block for t in (*one.sections[:1], *one.labels, *one.heads.values())}
        earned = any(_REVENUE.are(TOTAL.split(read_heading(t, ()).rest)[1]) for t in texts)
        readings = {line: scopes_and_label(line, found.names, earned) for line in block}
        # Among programmes, words that name no input are a programme's name too.
        listing = 2 * sum(
            found.names.is_programme(scopes[0]) for scopes, _ in readings.values()
        ) > len(block)
        dated = twins((label for _, label in readings.values()), found.planned)
        staged = {
            line: study_years_of(line, dated.get(label, [label])[0], fee)
            for line, (_, label) in readings.items()
            if not (earned and label)
        }
        # A line with the same words as one for a study year is for the other years.
        excepted = {fold(label) for years, label in staged.values() if years and label}
        for line, (scopes, label) in readings.items():
            if listing and label and not (is_total(label) or _is_subject(label, line.cells)):
                scopes, label = found.names.listed_in(label) or [label], ""
            label, year = dated.get(label, (label, None))
            study_years, left = staged.get(line, ({}, ""))
            if study_years:
                label = label and left
            elif fold(label) in excepted:
                study_years = dict.fromkeys(line.heads, (None,))
            for key, item in _items(line, scopes, label, block, found, study_years, year):
                entries = items[key].entries + item.entries if key in items else item.entries
                items[key] = replace(items.get(key, item), entries=entries)
    return sorted(items.values(), key=lambda item: item.line.row)


def _items(
    line: Line,
    scopes: Sequence[str],
    label: str,
    block: Sequence[Line],
    found: Gathered,
    study_years: Mapping[int, StudyYears],
    label_year: int | None,
) -> Iterator[tuple[object, Item]]:
    """The line's items, each after a key that is the same for the same item in other lines."""
    names, (counting, times) = found.names, _weight(line, found) if label else (None, 0)
    columns = [
        c for c, head in line.heads.items() if c != counting and (label or not is_total(head))
    ]
    dated = twins((line.heads[column] for column in columns), found.planned)
    years = {c: dated[h][1] if h in dated else year_in(h) for c, h in line.heads.items()}
    if label and len({*study_years.values()}) > 1:
        columns = [*study_years]
    else:
        columns = (
            _telling(line, columns, years, names) if label else _without_repeats(line, columns)
        )
    each = [text for text in line.remarks if EACH.begin(text.lstrip("$£€ "))]
    for column in columns:
        head = line.heads[column]
        member, year = names.scope(head) or names.named_in(head) or "", label_year or years[column]
        head = dated[head][0] if head in dated and not label else head
        category = [*filter(None, names.scopes(head))] if label and not member else None
        own = category or scopes
        sizes = [found.intakes[names.streams.rows(scope), -1].sum() + 1e-9 for scope in own]
        # A heading with words of its own does not take its meaning from a title.
        worded = read_heading(head, ()).rest and not member
        above = [
            *([] if names.scope(head) else [head]),
            *(() if worded else (*line.sections, *line.titles)),
        ]
        cells = [one.text(column) for one in block if column in one.heads]
        subject = label or next((text for text in above if _is_subject(text, cells)), head)
        own_years = study_years.get(column, ())
        if label and len(columns) > 1 and not (member or category or year or own_years):
            subject = f"{label}, {head}"
        beside = [line.unit(column), *(t for t in line.labels if t != label), *line.remarks, head]
        titled = not label and subject != head
        heading = _with_unit(read_heading(subject, LOOSE_FIELDS), beside, titled)
        whom = stream_name(
            [(heading.field and heading.rest and names.scope(heading.rest)) or "", member]
        )
        named = filter(None, map(names.named_in, (subject, head, *line.sections[:1], *each)))
        dates = (year_of(text) for text in line.labels if not names.scope(text))
        year = (listed_for := next(filter(None, dates), None)) or year
        # A line for in-state students, in a column for graduates, is for those who are both.
        both = stream_name(dict.fromkeys([whom, names.named_in(label) or ""]))
        whom = both if whom and len(names.streams.rows(both)) else whom or next(named, "")
        entries = (
            Entry(
                line,
                column,
                stream_name(dict.fromkeys([scope, whom])),
                year,
                size / sum(sizes),
                times,
                study_year,
            )
            for scope, size in zip(own, sizes, strict=True)
            for study_year in own_years or [None]
        )
        place = line.place if label else line.sheet.place(line.block, column)
        alone = label and not (own_years or label_year or listed_for)
        key = line.row if alone else line.block, line.column, fold(subject)
        yield key, Item(heading, place, tuple(entries), bool(label), found.planned - 1)


def _weight(line: Line, found: Gathered) -> tuple[int | None, float]:
    """The column that says how many get an award, or what share have a grade, and its figure."""
    if len(line.heads) == 1 and (staff := found.grades[fold("".join(line.labels))]):
        return None, staff / found.grades.total()
    if len(line.heads) == 2 and _GRADES.end("".join(line.labels)):
        for column, head in line.heads.items():
            if (share := read_number(line.text(column))) and "%" in head + line.text(column):
                return column, share.value / (100 if share.value > 1 else 1)
    # A title with no blank row under it is the block's last section.
    above = (*line.sections[:1], *line.sections[-1:], *line.titles)
    if len(line.heads) == 2 and any(map(names_aid, above)):
        plain = [
            (column, amount_in(line.text(column), 1))
            for column, head in line.heads.items()
            if not (_has_unit(read_heading(head, ())) or year_in(head) or found.names.scope(head))
        ]
        # Beside an amount it is a count, and beside a rate a share.
        if len(plain) == 1 or (plain and plain[-1][1] < 1):
            return plain[-1]
    return None, 0


def names_aid(label: str) -> bool:
    """Not so "Fees before discounts"."""
    return _AID.within(INCLUDING.split(label)[1])


def _is_subject(text: str, cells: Sequence[str]) -> bool:
    heading = read_heading(text, LOOSE_FIELDS)
    if heading.field is CAP and heading.year:
        return True
    return not is_category(heading) and (
        names_input(text, cells) or is_elsewhere(heading, cells, ())
    )


def _telling(
    line: Line, columns: Sequence[int], years: Mapping[int, int | None], names: Names
) -> list[int]:
    """The columns of a labelled line that count: those for the year, and not shares or parts."""
    heads = {column: read_heading(line.heads[column], ()) for column in columns}
    if members := [
        c for c, head in heads.items() if names.scopes(head.text) or names.named_in(head.text)
    ]:
        return members
    own = [c for c in heads if not any(known.are(heads[c].text) for known in (YEAR, REMARK, CODE))]
    own = own or [column for column in heads if "%" in line.text(column)]

    def rank(column: int) -> tuple[bool, ...]:
        head, figure = heads[column], read_number(line.text(column))
        share = head.percent or bool(figure and figure.percent)
        current = bool(years[column]) or not _PAST.within(head.text)
        # The unit may stand over the first of several years, and be for them all.
        priced = bool(years[column]) or _has_unit(head)
        whole = TOTAL.within(head.text) or _BASE.within(head.text)
        return not share, current, head.span == "year", whole, priced

    own = [column for column in own if rank(column) == max(map(rank, own))]
    if dated := {years[column]: column for column in own if years[column]}:
        return list(dated.values())
    return own if all(heads[c].rest for c in own) and len({*map(line.text, own)}) > 1 else own[:1]


def _without_repeats(line: Line, columns: Sequence[int]) -> list[int]:
    """A column headed only "Per semester" repeats one headed only "Per year"."""
    units = {c: h for c in columns if not (h := read_heading(line.heads[c], ())).rest}
    yearly = any(head.span == "year" for head in units.values())
    return [c for c in columns if not (yearly and c in units and units[c].span != "year")]


def _has_unit(heading: InputHeading) -> bool:
    return heading.scale != 1 or bool(heading.currency) or heading.percent


def _with_unit(heading: InputHeading, beside: Sequence[str], titled: bool) -> InputHeading:
    """A unit may have a cell of its own. One with more words is a remark, unless it heads."""
    for text in filter(None, beside):
        unit = read_heading(text, ())
        if unit.rest and text != beside[-1] and not text.startswith("%"):
            continue
        if not unit.rest:
            heading = replace(heading, unit=f"{heading.unit} {text}")
        if not _has_unit(heading):
            heading = replace(
                heading, scale=unit.scale, currency=unit.currency, percent=unit.percent
            )
        if heading.span == "year" and (titled or not YEAR.within(heading.text)):
            heading = replace(heading, span=unit.span)
    return heading
