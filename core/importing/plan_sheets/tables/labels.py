"""The labels of a planning table: where it ends, which rows are totals, and whom each is for."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import groupby, takewhile

import numpy as np

from core.data.streams import PARTING, stream_name
from core.importing.files.sheets import Sheet
from core.importing.parsing import words
from core.importing.parsing.breakdowns import kind_of, kind_of_member
from core.importing.parsing.numbers import read_number
from core.importing.parsing.study_years import study_year_of
from core.importing.parsing.words import fold, tidy
from core.importing.plan_sheets.fields import LOOSE_FIELDS
from core.importing.plan_sheets.header import Header, is_label, numbers_in
from core.importing.plan_sheets.headings import read_heading
from core.importing.plan_sheets.keys import mostly, year_of
from core.importing.plan_sheets.naming import EVERYONE, Names
from core.importing.plan_sheets.prices import pays
from core.importing.plan_sheets.tables.columns import is_category
from core.importing.problems import Problem, UnreadableError
from core.project.plan_forms import (
    CENSUSES,
    PROGRAMMES,
    STUDENTS,
)
from core.project.sources import Table
from core.text import say

# In words. A longer line above a table is its title.
_LONGEST_SECTION = 4
_BREAKDOWNS = ("form", "funding", "level", "sex", "origin", "campus")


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
        firsts = [next(filter(None, own), "") for own in texts]
        known = mostly(firsts, lambda t: names.scope(t) and not read_heading(t, LOOSE_FIELDS).field)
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
    columns = ([tidy(sheet.code(row, c)) for row in rows] for c in headed or header.labels)
    labels = ([text for text in own if text and not words.is_total(text)] for own in columns)
    # A budget has a line or two that mention some of the students.
    known = (any(map(names.is_programme, set(own))) or mostly(own, names.scope) for own in labels)
    if not header.labels or any(known):
        return True
    texts = {tidy(sheet.code(row, column)) for row in rows for column in header.labels} - {""}
    levels = [text for text in texts if names.of_level(text)]
    return any(names.at_level(text, levels) for text in texts.difference(levels))


def without_sums(sheet: Sheet, header: Header, rows: Sequence[int], names: Names) -> list[int]:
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


def _is_programme(heading: str) -> bool:
    return words.PROGRAMME.within(heading) or fold(heading) == fold(str(PROGRAMMES.keys[0].title))


def is_sum_label(text: str) -> bool:
    return (words.is_total(text) or words.WHOLE.are(text)) and not EVERYONE.are(text)


def labels_in(
    sheet: Sheet, rows: Sequence[int], columns: Sequence[int]
) -> dict[int, dict[int, str]]:
    cells = {column: {row: tidy(sheet.code(row, column)) for row in rows} for column in columns}
    for area in sheet.merged:
        if area.top in cells.get(area.left, ()):
            own = cells[area.left]
            own |= dict.fromkeys(sheet.between(area.top, area.bottom), own[area.top])
    return cells


def outlined(labels: Mapping[int, str], names: Names) -> dict[int, str]:
    """A column's labels. If it is an outline, each is joined with those that it stands under.

    An outline repeats some label. Its levels are the breakdowns, in the order in which they come.
    """
    above, paths = dict[str, str](), dict(labels)
    texts = {row: text for row, text in labels.items() if text and not is_sum_label(text)}
    for row, text in texts.items() if len({*texts.values()}) < len(texts) else ():
        scope = names.scope(text)
        member = not names.is_programme(text) and (scope or names.named_in(text))
        if scope or not study_year_of(text, bare=True):
            level = kind_of_member(text) if member and PARTING not in member else "programme"
            above = {kind: above[kind] for kind in takewhile(level.__ne__, above)}
            above[level] = member or scope or text
        paths[row] = stream_name(above.values()) if len(above) > 1 or not scope else text
    return paths


def scopes_of_rows(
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
        levels = (*sections[row], *(cells[column][row] for column in header.labels))
        found = (names.at_level(name, levels) or names.scope(name)) if name else ""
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
        for other in filter(None, (*sections[row], *others)):
            reached = (names.streams.rows(stream_name([*parts, *more])) for more in ([other], []))
            parts += [other] * (0 < len(next(reached)) < len(next(reached)))
        for column, heading in categories.items():
            own_text = tidy(sheet.code(row, column))
            if found and own_text and words.CODE.within(heading):
                # Another sheet may give only the code.
                names.codes.setdefault(fold(own_text), found)
            for text in (
                {own_text, f"{heading} {own_text}"} if own_text and not year_of(own_text) else ()
            ):
                if (own := found or name) not in names.categories[fold(text)]:
                    names.categories[fold(text)].append(own)
        scopes[row] = (
            stream_name(dict.fromkeys(parts)),
            stream_name(above[column] for column in finer),
        )
    return scopes


def _sections(
    sheet: Sheet, header: Header, rows: Sequence[int], names: Names
) -> dict[int, list[str]]:
    """For each row, the members that the lines of words above it name, or else the sheet.

    A line takes the place of the last one that named the same breakdown.
    """
    sections, above, own = {}, dict[str, str](), set(rows)

    def member(text: str) -> str | None:
        return (
            names.qualifier(text) or names.named_in(text) or (names.of_level(text) and text) or None
        )

    # A sheet that is called "Budget" is not for the funded students.
    members = of_sheet = [*filter(None, [member(sheet.name) if pays(sheet.name) is None else None])]
    for row in [*sheet.between(0, header.row)[-2:], *sheet.between(header.row + 1, header.stop)]:
        if row in own:
            sections[row] = members
        elif len(filled := sheet.filled(row)) == 1 and not is_sum_label(
            text := tidy(sheet.text(row, filled[0]))
        ):
            short = row > header.row or (
                len(text.split()) <= _LONGEST_SECTION and not read_heading(text, LOOSE_FIELDS).field
            )
            above = above | {kind_of_member(text): text} if short else {}
            # The intake may have the same lines, as one breakdown.
            whole = names.qualifier(stream_name(above[kind] for kind in above if kind != "other"))
            members = [*filter(None, [whole] if whole else map(member, above.values()))] or of_sheet
    return sections
