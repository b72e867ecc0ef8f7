"""What each loose figure is about, and for whom: by its label, its heading or a title above it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

from core.data.scopes import ALL
from core.data.streams import stream_name
from core.errors import Place
from core.importing.parsing.breakdowns import ANY_MEMBER
from core.importing.parsing.numbers import read_number
from core.importing.parsing.study_years import split_study_year, study_year_of
from core.importing.parsing.words import (
    CODE,
    PROGRAMME,
    REMARK,
    TOTAL,
    YEAR,
    fold,
    is_total,
    listed,
)
from core.importing.plan_sheets.fields import LOOSE_FIELDS
from core.importing.plan_sheets.gathered import Gathered
from core.importing.plan_sheets.guessing import EACH, is_elsewhere, large_sum, likely_field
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
from core.importing.plan_sheets.naming import Names
from core.importing.plan_sheets.tables.columns import is_category
from core.project.plan_forms import BUDGETS

_BRACKETS, _SET_OFF = re.compile(r"[()（）]"), re.compile(r"[(（,，:：]")
# Retention is from a study year, and is read as that.
_NOT_BY_YEAR = ("retention", "cap", "on_books", "years")
_AID = listed("plan_scholarships", "plan_discount", "about_aid")
_GRADES, _SIDES = listed("plan_grades"), listed("plan_revenue", "plan_costs")
_NOT_TEACHING, _PAST, _REVENUE = map(listed, ("plan_not_teaching", "plan_past", "plan_revenue"))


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
    # Where the figure is for one. `times` is then that year's share of the students.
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

    @property
    def line(self) -> Line:
        return self.entries[0].line

    @property
    def cells(self) -> list[str]:
        return [entry.text for entry in self.entries]

    @cached_property
    def amount(self) -> float:
        """Its last figure that is not zero, as it is typed."""
        amounts = (amount_in(text, self.in_money.scale) for text in self.cells[::-1])
        return next(filter(None, amounts), 0)

    @property
    def money(self) -> float:
        """The size of that figure in whole money. Costs are often typed as negative."""
        return abs(self.amount) * self.in_money.scale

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
    counted, fee = (found.students(ALL), found.largest_fee) if lines else (0, 0)
    for line in lines:
        blocks[line.block, line.column].append(line)
    for block in blocks.values():
        block[:] = [_with_label(line, found.names) for line in block]
        texts = {t for one in block for t in (*one.sections[:1], *one.labels, *one.heads.values())}
        earned = any(_REVENUE.are(TOTAL.split(read_heading(t, ()).rest)[1]) for t in texts)
        readings = {line: _scopes_and_label(line, found.names, earned) for line in block}
        # Among programmes, words that name no input are a programme's name too.
        listing = 2 * sum(
            found.names.is_programme(scopes[0]) for scopes, _ in readings.values()
        ) > len(block)
        dated = twins((label for _, label in readings.values()), found.planned)
        for line, (scopes, label) in readings.items():
            if listing and label and not (is_total(label) or _is_subject(label, line.cells)):
                scopes, label = [label], ""
            label, year = dated.get(label, (label, None))
            study_years: dict[int, int] = {}
            if counted and not (earned and label):
                study_years, label = _study_years(line, label, fee)
            for key, item in _items(line, scopes, label, block, found, study_years, year):
                entries = items[key].entries + item.entries if key in items else item.entries
                items[key] = replace(items.get(key, item), entries=entries)
    return sorted(items.values(), key=lambda item: item.line.row)


def _study_years(line: Line, label: str, fee: float) -> tuple[dict[int, int], str]:
    """By column, the study year that a norm is for, and its label without that.

    It may head the column, or stand in the label or beside it. `fee` is the largest.
    """
    if study_year := study_year_of("".join(line.labels)):
        return dict.fromkeys(line.heads, study_year), ""
    beside = next(filter(None, map(study_year_of, line.labels)), None)
    study_year, left = (beside, label) if beside else split_study_year(_BRACKETS.sub(" ", label))
    heading = read_heading(left, LOOSE_FIELDS)
    field = heading.field if heading.is_clear else likely_field(heading, line.cells, LOOSE_FIELDS)
    summed = any(amount_in(text, 1) >= large_sum(fee) for text in line.cells)
    if not field or field in BUDGETS.figures or field.name in _NOT_BY_YEAR or summed:
        return {}, label
    years = {column: study_year or study_year_of(head) for column, head in line.heads.items()}
    return {column: year for column, year in years.items() if year}, left if study_year else label


def _with_label(line: Line, names: Names) -> Line:
    """A line may have a number for its label: a year, or that of a price group."""
    first, *others = line.heads
    dated = YEAR.are(line.heads[first]) and year_of(line.text(first))
    label = line.text(first) if dated else f"{line.heads[first]} {line.text(first)}"
    if line.labels or not others or not (dated or fold(label) in names.categories):
        return line
    return replace(line, labels=(label,), heads={column: line.heads[column] for column in others})


def _scopes_and_label(line: Line, names: Names, earned: bool) -> tuple[list[str], str]:
    """Whom the line is for, and its words for what it holds. Either may be empty.

    Among lines of income, which are `earned`, "Paying students" is such words.
    """
    corner = "".join(line.sections[:1])
    whose = {
        text: scopes
        for text in line.labels
        if names.is_programme(text)
        or fold(text) in names.categories
        or not (_names_input(text, line.cells) or _says_more(text) or earned)
        if (scopes := names.categories.get(fold(f"{corner} {text}")) or names.scopes(text))
    }
    words = [t for t in line.labels if not (t in whose or year_of(t))]
    words = [text for text in words if not study_year_of(text)] or words
    # Beside a programme, other words only describe it.
    cells = () if any(map(names.is_programme, whose)) else line.cells
    described = whose and not any(_names_input(text, cells) for text in words)
    label = "" if described else _label(words, line.cells)
    if not (whose or earned) and (some := _for_programmes(label, line.cells, names)):
        return some
    for named, left in map(names.programmes_in, () if whose or earned else line.remarks):
        if named and not PROGRAMME.split(left)[1]:
            return named, label
    return [stream_name(dict.fromkeys(parts)) for parts in product(*whose.values())], label


def _for_programmes(label: str, cells: Sequence[str], names: Names) -> tuple[list[str], str] | None:
    """The programmes and the input, where the label names both and nothing else."""
    named, left = names.programmes_in(label)
    word, left = PROGRAMME.split(left)
    heading = read_heading(left, LOOSE_FIELDS)
    # A "programme fee" may be a charge beside tuition.
    clear = heading.field and not (heading.rest or (word and heading.field.name == "tuition"))
    guessed = not (heading.field or word) and _SET_OFF.search(label) and _names_input(left, cells)
    return (named, left) if named and (clear or guessed) else None


def _items(
    line: Line,
    scopes: Sequence[str],
    label: str,
    block: Sequence[Line],
    found: Gathered,
    study_years: Mapping[int, int],
    label_year: int | None,
) -> Iterator[tuple[object, Item]]:
    """The line's items, each after a key that is the same for the same item in other lines."""
    names, (counting, times) = found.names, _weight(line, found.names) if label else (None, 0)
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
        category = names.categories.get(fold(head)) if label and not member else None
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
        own_year = study_years.get(column)
        share = own_year and (found.students(ALL, own_year) / found.students(ALL) or 1e-9)
        if label and len(columns) > 1 and not (member or category or year or own_year):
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
                share or times,
                own_year,
            )
            for scope, size in zip(own, sizes, strict=True)
        )
        place = line.place if label else line.sheet.place(line.block, column)
        key = (
            (line.row if (label or own_year) and not (label_year or listed_for) else line.block),
            line.column,
            subject,
        )
        yield key, Item(heading, place, tuple(entries), bool(label))


def _weight(line: Line, names: Names) -> tuple[int | None, float]:
    """The column that says how many get an award, or what share have a grade, and its figure."""
    if len(line.heads) == 2 and _GRADES.end("".join(line.labels)):
        for column, head in line.heads.items():
            if (share := read_number(line.text(column))) and "%" in head + line.text(column):
                return column, share.value / (100 if share.value > 1 else 1)
    if len(line.heads) == 2 and any(map(names_aid, (*line.sections[:1], *line.titles))):
        plain = [
            (column, figure.value)
            for column, head in line.heads.items()
            if not (_has_unit(read_heading(head, ())) or year_in(head) or names.scope(head))
            if (figure := read_number(line.text(column)))
        ]
        # Beside an amount it is a count, and beside a rate a share.
        if len(plain) == 1 or (plain and plain[-1][1] < 1):
            return plain[-1]
    return None, 0


def names_aid(label: str) -> bool:
    """Not so "Fees before discounts"."""
    return _AID.within(INCLUDING.split(label)[1])


def _says_more(text: str) -> bool:
    """Whether it speaks of something else, though it mentions some of the students."""
    member, rest = ANY_MEMBER.split(text)
    return _NOT_TEACHING.within(text) or (bool(member) and len(rest.split()) > 2)


def _label(words: Sequence[str], cells: Sequence[str]) -> str:
    """The last of a line's words that are more than a unit."""
    words = [text for text in words if not text.startswith(tuple("%$£€"))] or words
    # A column may say of each line whether it is income or a cost.
    words = [text for text in words if not _SIDES.are(text)] or words
    named = [text for text in words if (one := read_heading(text, LOOSE_FIELDS)).field or one.rest]
    return next(reversed([text for text in named if _names_input(text, cells)] or named), "")


def _names_input(text: str, cells: Sequence[str] = ()) -> bool:
    heading = read_heading(text, LOOSE_FIELDS)
    theirs = heading.field and heading.field.kind == "money" and ANY_MEMBER.within(heading.rest)
    return heading.is_clear or bool(theirs or likely_field(heading, cells, LOOSE_FIELDS))


def _is_subject(text: str, cells: Sequence[str]) -> bool:
    heading = read_heading(text, LOOSE_FIELDS)
    if heading.field and heading.field.name == "cap" and heading.year:
        return True
    return not is_category(heading) and (
        _names_input(text, cells) or is_elsewhere(heading, cells, ())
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
        return not share, current, head.span == "year", TOTAL.within(head.text), priced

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
