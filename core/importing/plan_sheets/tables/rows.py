"""The rows of a planning table, each with the scope that its labels name."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

import numpy as np

from core.data.scopes import ALL
from core.data.streams import PARTING, stream_name
from core.importing.files.sheets import Sheet
from core.importing.parsing import words
from core.importing.parsing.breakdowns import kind_of
from core.importing.parsing.numbers import read_number
from core.importing.parsing.study_years import study_year_of
from core.importing.parsing.words import fold, tidy
from core.importing.plan_sheets.currencies import Currencies
from core.importing.plan_sheets.fields import LOOSE_FIELDS, ON_COSTS
from core.importing.plan_sheets.header import Header, is_label, numbers_in
from core.importing.plan_sheets.headings import InputHeading, question_key, read_heading, words_for
from core.importing.plan_sheets.keys import mostly
from core.importing.plan_sheets.naming import EVERYONE, Names
from core.importing.plan_sheets.tables.columns import InputColumn, across_columns, is_category
from core.importing.plan_sheets.units import cell_value, figures, is_amount
from core.importing.problems import Problem, UnreadableError
from core.project.meaning.inquiry import Inquiry
from core.project.plan_forms import (
    BUDGETS,
    CENSUSES,
    FEES,
    HOURS,
    PLACES,
    PROGRAMMES,
    ROW_FORMS,
    STAFF,
    STUDENTS,
    Field,
    Form,
)
from core.project.sources import Table
from core.text import say

# A discount in money, until it is made a share of its row's fee.
_REDUCTION = "reduction"
_CREDITS, _CREDIT_COUNT = words_for("credits"), Field("credits", say("Credits"), "amount")
# In words. A longer line above a table is its title.
_LONGEST_SECTION = 4
# No group is taught more in a year, so more may be a whole course's.
_MOST_HOURS = 2000
_BREAKDOWNS = ("form", "funding", "level", "sex", "origin", "campus")


@dataclass(frozen=True)
class InputRow:
    form: Form
    values: Mapping[str, Any]
    row: int
    column: int
    # The members of any breakdown that the sheet has and the intake does not.
    finer: str = ""
    # Its tuition is still that of the whole course, as this heading says.
    course_fee: InputHeading | None = None


def own_part(sheet: Sheet, table: Table, names: Names) -> Table:
    """The table without the blocks under it or beside it that are about no programme."""
    rows = sheet.between(table.body, table.bottom)
    empty = (c.index for c in table.columns if not c.name and not any(sheet.column(c.index, rows)))
    gaps = [
        c
        for c in empty
        if c > table.left
        and any(isinstance(x, str) and not read_number(x) for x in sheet.column(c + 1, rows))
    ]
    columns = [column for column in table.columns if not gaps or column.index < gaps[0]]
    bottom = table.bottom
    runs = [[row for _, row in run] for _, run in groupby(enumerate(rows), lambda r: r[1] - r[0])]
    for run in runs[1:]:
        texts = [[tidy(sheet.code(row, c.index)) for c in columns] for row in run]
        headed = sum(map(bool, texts[0])) > 1 and not any(map(read_number, texts[0]))
        labels = [text for own in texts for text in own if text and not read_number(text)]
        lone = all(sum(map(bool, own)) < 2 for own in texts)
        inputs = any(read_heading(text, LOOSE_FIELDS).field for text in labels)
        known = mostly([next(filter(None, own), "") for own in texts], names.scope)
        wide = max(len(sheet.filled(row)) for row in run) >= len(sheet.filled(runs[0][-1]))
        known = known if inputs else names.known(labels) or (len(run) > 1 and wide)
        if headed or not (lone or known):
            bottom = run[0]
            break
    return table.but(columns=columns, bottom=bottom)


def names_programmes(sheet: Sheet, header: Header, names: Names) -> bool:
    """Whether the table is about this university's programmes.

    A list of rooms has a capacity too. A roll with no known name would count its students twice.
    """
    rows = sheet.between(header.row + 1, header.stop)
    if len(header.labels) == 1:
        (text,) = header.labels.values()
        corner = read_heading(text, LOOSE_FIELDS)
        # The corner says that the rows are categories, or what the figures are.
        if is_category(corner) or (
            corner.field and corner.field.kind != "text" and not is_label(text)
        ):
            return False
    headed = [column for column, heading in header.labels.items() if _is_programme(heading)]
    if headed and not (header.form in (STUDENTS, CENSUSES) and any(names.streams.names)):
        return True
    cells = [tidy(sheet.code(row, column)) for column in headed or header.labels for row in rows]
    return not header.labels or names.known([text for text in cells if not words.is_total(text)])


def lines_of(
    money: Currencies, sheet: Sheet, header: Header, inputs: Sequence[InputColumn], names: Names
) -> Iterator[InputRow]:
    inquiry = money.inquiry
    inputs, first = [*inputs, *across_columns(sheet, header, names)], _first_column(header)
    numeric = [column for one in inputs for column in one.columns]
    every = sheet.between(header.row + 1, header.stop)
    cells = _labels(sheet, every, [*header.labels, *header.keys.values()])
    rows = [
        row
        for row in every
        if any(sheet.text(row, column) for column in numeric)
        and not any(_is_total(own[row]) for own in cells.values())
    ]
    if (shared := header.keys.get("study_year", -1)) in header.labels:
        # A programme's own row is the total of its study years below.
        rows, name = [row for row in rows if study_year_of(cells[shared][row], True)], ""
        for row, label in cells[shared].items():
            name = cells[shared][row] = name if row in rows else label
    else:
        rows = _without_sums(sheet, header, rows, names)
    scopes = _scopes(sheet, header, rows, cells, names)
    keys = _keys(inquiry, sheet, header, rows)
    merged = defaultdict[tuple[Any, ...], dict[str, Any]](dict)
    for one in inputs:
        assert one.heading.field is not None
        field, name = one.heading.field, one.heading.field.name
        read = [_yearly(inquiry, sheet, header, one, rows, column) for column in one.columns]
        if is_amount(one.heading, read[0]):
            name = _REDUCTION
        if one.heading.field.kind == "money" or name == _REDUCTION:
            read = [
                money.converted(
                    sheet, header, one.heading, column, dict(zip(rows, own, strict=True))
                )
                for column, own in zip(one.columns, read, strict=True)
            ]
        extra = header.across.get(one.columns[0]) or ({"period": one.year} if one.year else {})
        # A figure with no study year is the programme's, whatever else the table holds.
        keyed = name in (own.name for own in header.form.figures)
        keyed = keyed and bool(header.keys or extra or header.form is HOURS)
        form = FEES if one.year and name == "tuition" else header.form if keyed else PROGRAMMES
        form, name = (PLACES, "places") if one.year and name == "cap" else (form, name)
        form = STUDENTS if name == "retention" and form is CENSUSES else form
        form = next((own for own in (STAFF, BUDGETS, HOURS) if field in own.figures), form)
        form = STAFF if field is ON_COSTS else form
        if one.study_year:
            form, extra = STUDENTS, {"study_year": one.study_year}
        for row, parts in zip(rows, zip(*read, strict=True), strict=True):
            if known := [value for value in parts if value is not None]:
                merged[row, one.only, tuple(extra.items()), form.name][name] = sum(known)
    _per_post([own for own in merged.values() if own.get("post_cost") and own.get("in_post")])
    for own in merged.values():
        if (rate := own.pop(ON_COSTS.name, 0)) and own.get("post_cost"):
            own["post_cost"] *= 1 + rate
    forms = {form.name: form for form in ROW_FORMS}
    whole = next((one.heading for one in inputs if one.heading.span == "course"), None)
    for (row, only, pairs, name), values in sorted(merged.items(), key=lambda item: item[0][0]):
        (scope, finer), own = scopes[row], {**keys[row], **dict(pairs)}
        if name == HOURS.name:
            own = {"department": str(say("All departments"))} | own
        own = {key.name: own.get(key.name) for key in forms[name].keys} | values
        own["programme"] = stream_name([scope, only * (only not in scope.split(PARTING))])
        if not header.labels:
            own["programme"] = names.scope(own["department"] or "") or ALL
        if (amount := own.pop(_REDUCTION, None)) is not None:
            if not own.get("tuition"):
                text = say("This discount is an amount, so its row needs the tuition too.")
                raise UnreadableError(Problem(text, sheet.place(row, first)))
            if amount > own["tuition"]:
                # More than a whole fee is for all the row's students together.
                budget = {"programme": own["programme"], "period": None, "scholarships": amount}
                yield InputRow(BUDGETS, budget, row, first)
            else:
                own["discount"] = amount / own["tuition"]
        yield InputRow(forms[name], own, row, first, finer, whole if own.get("tuition") else None)


def _without_sums(sheet: Sheet, header: Header, rows: Sequence[int], names: Names) -> list[int]:
    """The rows, less those that name no programme and add up the rows next to them."""
    named = {
        row: [text for c in header.labels if (text := tidy(sheet.code(row, c)))] for row in rows
    }
    unknown = {row for row, labels in named.items() if labels and not names.known(labels)}
    columns = [*header.figures, *header.across]
    if not (unknown and columns):
        return list(rows)
    figures = np.transpose([numbers_in(sheet, rows, column) for column in columns])
    kept: list[int] = []
    for at, row in enumerate(rows):
        others = kept[::-1] or list(range(1, len(rows)))
        if row in unknown and len(others) > 1 and (own := figures[at] > 0).any():
            sums = np.cumsum(figures[others], axis=0)[1:, own]
            # In one column, a few small figures often add up to another by chance.
            if np.isclose(sums[-1 if own.sum() == 1 else 0 :], figures[at, own]).all(axis=1).any():
                continue
        kept.append(at)
    return [rows[at] for at in kept]


def _per_post(staff: Sequence[dict[str, Any]]) -> None:
    """Divides the costs by the staff in post, if they grow with it and so are whole payrolls."""
    if len(staff) < 2:
        return
    costs, posts = np.log([[own["post_cost"], own["in_post"]] for own in staff]).T
    # Two salaries may go with their posts by chance, but one is not half as large again.
    telling = len(staff) > 2 or np.ptp(costs) > np.log(1.5)
    if telling and (costs - posts).std() < costs.std() / 2:
        for own in staff:
            own["post_cost"] /= own["in_post"]


def _first_column(header: Header) -> int:
    return min(header.labels or header.keys.values())


def _yearly(
    inquiry: Inquiry,
    sheet: Sheet,
    header: Header,
    one: InputColumn,
    rows: Sequence[int],
    column: int,
) -> list[Any]:
    """A fee for a credit takes its row's credits. One for the course waits for the lengths."""
    heading, place = one.heading, sheet.place(header.row, one.columns[0])
    credits = [c for c, h in header.figures.items() if _CREDITS.within(h.text)]
    by_row = heading.span == "credit" and credits
    if by_row or (heading.span == "course" and heading.field and heading.field.name == "tuition"):
        heading = replace(heading, span="year")
    values = figures(inquiry, sheet, heading, place, [(row, column) for row in rows])
    if not by_row:
        return values
    counts = (cell_value(sheet, _CREDIT_COUNT, row, credits[0]) for row in rows)
    return [
        fee * count if fee and count else None for fee, count in zip(values, counts, strict=True)
    ]


def _is_programme(heading: str) -> bool:
    return words.PROGRAMME.within(heading) or fold(heading) == fold(str(PROGRAMMES.keys[0].title))


def _is_total(text: str) -> bool:
    return (words.is_total(text) or words.WHOLE.are(text)) and not EVERYONE.are(text)


def _labels(sheet: Sheet, rows: Sequence[int], columns: Sequence[int]) -> dict[int, dict[int, str]]:
    cells = {column: {row: tidy(sheet.code(row, column)) for row in rows} for column in columns}
    for area in sheet.merged:
        if area.top in cells.get(area.left, ()):
            own = cells[area.left]
            own |= dict.fromkeys(sheet.between(area.top, area.bottom), own[area.top])
    return cells


def _scopes(
    sheet: Sheet,
    header: Header,
    rows: Sequence[int],
    cells: Mapping[int, Mapping[int, str]],
    names: Names,
) -> dict[int, tuple[str, str]]:
    """Left empty, a name holds for the rows below it, until one to its left is filled."""
    texts = {column: [cells[column][row] for row in rows] for column in header.labels}
    labels = {c: names.label_of(heading, texts[c]) for c, heading in header.labels.items()}
    programmes = [c for c, label in labels.items() if label and label.kind == "programme"]
    headed = [c for c, heading in header.labels.items() if _is_programme(heading)]
    spoken = [c for c in header.labels if labels[c] is None and names.known(texts[c])]
    main = next(iter([*programmes, *(c for c in headed if names.known(texts[c])), *spoken]), None)
    main = next((c for c in headed if not labels[c]), None) if main is None else main
    used = {c: label for c, label in labels.items() if label and c != main and c not in programmes}
    # Whatever else tells rows of students apart, such as their group, they add up.
    finer = [
        c
        for c, heading in header.labels.items()
        if c != main and c not in used
        if header.form in (STUDENTS, CENSUSES) or kind_of(heading, set(texts[c])) in _BREAKDOWNS
    ]
    order = sorted([*used, *finer, *([] if main is None else [main])])
    scopes, above = {}, dict.fromkeys(order, "")
    categories = {
        c: text
        for c, text in header.labels.items()
        if c != main and (labels[c] is None or is_category(read_heading(text, ())))
    }
    categories |= {c: h.text for c, h in header.figures.items() if is_category(h)}
    repeated = Counter(text for text in texts.get(-1 if main is None else main, ()) if text)
    nested, whole_above = any(n > 1 and not names.is_programme(t) for t, n in repeated.items()), ""
    sections = _sections(sheet, header, rows, names)
    for row in rows:
        filled = [column for column in order if cells[column][row]]
        # A faculty's own row names no programme.
        whole = any(not used[c].part for c in filled if c in used) and main not in filled
        for column in order:
            if filled and (column >= filled[0] or (whole and column == main)):
                above[column] = cells[column][row]
        name = "" if main is None else above[main]
        if order and not any(above.values()) and any(names.streams.names):
            place = sheet.place(row, min(header.labels))
            raise UnreadableError(Problem(say("Programme is missing."), place))
        found = names.scope(name) if name else ""
        # Under a programme's own row may stand those of its parts.
        if found and names.is_programme(found):
            whole_above = found
        elif whole_above and nested and (member := names.qualifier(name) or names.named_in(name)):
            found = stream_name([whole_above, member])
        # A code may be that of one level of a programme.
        coded = (names.codes.get(fold(cells[c][row]), "") for c in header.labels)
        found = next((own for own in coded if own.startswith(f"{found}{PARTING}")), found)
        parts = (name if found is None else found).split(PARTING)
        for column, label in used.items():
            text = above[column]
            if text and not EVERYONE.are(text) and (label.part or not name):
                parts.append(names.member(label, text) or names.qualifier(text) or text)
        # A section or a faculty is named only where it tells like-named programmes apart.
        others = [names.member(used[c], above[c]) for c in used if not used[c].part]
        for other in filter(None, (sections[row], *others)):
            reached = (names.streams.rows(stream_name([*parts, *more])) for more in ([other], []))
            parts += [other] * (0 < len(next(reached)) < len(next(reached)))
        for column, heading in categories.items():
            own_text = tidy(sheet.code(row, column))
            if found and own_text and words.CODE.within(heading):
                # Another sheet may give only the code.
                names.codes.setdefault(fold(own_text), found)
            for text in {own_text, f"{heading} {own_text}"} if own_text else ():
                if (own := found or name) not in names.categories[fold(text)]:
                    names.categories[fold(text)].append(own)
        scopes[row] = (
            stream_name(dict.fromkeys(parts)),
            stream_name(above[column] for column in finer),
        )
    return scopes


def _sections(sheet: Sheet, header: Header, rows: Sequence[int], names: Names) -> dict[int, str]:
    """For each row, the member that the last line of words above it names, if any."""
    sections, member, own = {}, "", set(rows)
    for row in [*sheet.between(0, header.row)[-2:], *sheet.between(header.row + 1, header.stop)]:
        if row in own:
            sections[row] = member
        elif len(filled := sheet.filled(row)) == 1 and not _is_total(
            text := sheet.text(row, filled[0])
        ):
            short = row > header.row or (
                len(text.split()) <= _LONGEST_SECTION and not read_heading(text, LOOSE_FIELDS).field
            )
            member = (names.qualifier(text) or names.named_in(text) or "") if short else ""
    return sections


def _keys(
    inquiry: Inquiry, sheet: Sheet, header: Header, rows: Sequence[int]
) -> dict[int, dict[str, Any]]:
    fields = {key.name: key for key in (*STAFF.keys, *header.form.keys)}
    above: dict[str, Any] = {}
    hours = [c for c, heading in header.figures.items() if heading.field in HOURS.figures]
    yearly = all(numbers_in(sheet, rows, c).max(initial=0) <= _MOST_HOURS for c in hours)
    if (
        header.form is HOURS
        and not {"study_year", "semester"} & header.keys.keys()
        and rows
        and not yearly
    ):
        asked = say("{sheet!q} has hours but no study years. What are they?", sheet=sheet.title)
        choices = {"yearly": say("The hours of each study year"), "ignore": say("Leave them out")}
        place = sheet.place(header.row, min(header.labels))
        if inquiry.choose(question_key(place, "hours"), asked, place, choices, "plan") == "ignore":
            above["department"] = None
    keys = {}
    for row in rows:
        named = any(sheet.text(row, column) for column in header.labels)
        for name, column in header.keys.items():
            text = sheet.text(row, column)
            if name == "semester":
                semester = cell_value(sheet, fields["study_year"], row, column)
                above |= {"study_year": math.ceil(semester / 2)} if semester else {}
                continue
            value = None if EVERYONE.are(text) else cell_value(sheet, fields[name], row, column)
            # Beside a programme's name, hours with no study year are for each of its years.
            if text or (named and name == ("study_year" if header.form is HOURS else "department")):
                above[name] = value
        keys[row] = dict(above)
    return keys
