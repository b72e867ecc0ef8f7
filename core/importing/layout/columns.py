"""What each column of one table holds."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from core.importing.files.sheets import Sheet
from core.importing.layout.body import Body, read_body
from core.importing.layout.contents import Content, content_of
from core.importing.layout.frames import Frame, is_figure
from core.importing.layout.headers import Heading, read_headings
from core.importing.layout.keys import SECTIONS, KeyRows, LabelColumn
from core.importing.layout.label_roles import label_roles
from core.importing.layout.labels import combined, decides
from core.importing.layout.lists import list_roles
from core.importing.layout.period_columns import find_period_columns, join_periods, with_parts
from core.importing.options import GUESS, Roles
from core.importing.parsing import words
from core.importing.parsing.breakdowns import kind_of, names_only_period
from core.importing.parsing.dates import split_period
from core.importing.parsing.measures import counts_people, is_measure, measure_of
from core.importing.parsing.numbers import is_missing
from core.importing.parsing.words import same_name
from core.project.sources import Column, Meaning, Role, Table

Contents = Mapping[Heading, Content]
_MOST_SLIPS = 10
_SECTIONS_MEAN: dict[Role, Meaning] = {
    "programme": "programme",
    "breakdown": "breakdown",
    "summed": "breakdown",
    "variable": "variable",
}


def describe(
    sheet: Sheet,
    frame: Frame,
    given: Roles = GUESS,
    programme_row: int | None = None,
    date: str = "",
) -> Table:
    """The table in this frame, with a role for each column.

    `date` names the column that dates each row within its period, in a season's table.
    """
    body = read_body(sheet, range(frame.body, frame.bottom), range(frame.left, frame.right))
    headings = read_headings(sheet, frame, programme_row)
    contents = {heading: content_of(body, heading.index) for heading in headings}
    across = frame.period_row is not None
    down = [] if across else _period_columns(body, headings, given)
    within = [h for h in headings if date and same_name(h.name, date)][:1]
    down = down[:1] if within else down
    dated = not (across or down) and _sections_are_periods(body)
    sections: Meaning = "period" if dated else "nothing"
    plain = not (across or within) and programme_row is None
    listed = list_roles(body, contents, down, given) if plain else None
    roles = listed or (_across(contents) if across else dict.fromkeys(down, "period"))
    if not listed:
        if programme_row is not None:
            figures = [h for h in headings if h not in roles and contents[h] == "numbers"]
            # Under a programme, "No." is its count. Beside the programmes, it numbers the rows.
            own = [h for h in figures if (h.name and h.programme) or not _aside(body, h, contents)]
            roles |= dict.fromkeys(own, "value")
        periods = body.sections.codes if dated else np.zeros_like(body.rows)
        if down:
            periods = join_periods(body, [(h.index, h.name) for h in down]).codes
        for heading in within:
            roles[heading] = "date"
            periods = combined(periods, body.texts(heading.index).codes)
        roles |= {
            h: role for h in headings if h not in roles and (role := _aside(body, h, contents))
        }
        rest = {h: contents[h] for h in headings if h not in roles}
        for heading in _having(roles, "plan mark")[:1]:
            marks = body.labels(heading.index)
            planned, derived = marks.where(words.PLANNED.within), marks.where(words.is_derived)
            periods = combined(periods, planned.astype(np.int64), derived.astype(np.int64))
        rows = KeyRows(periods, _candidates(body, rest, given, across, dated))
        found = label_roles(body, rows, rest, given, across or programme_row is not None)
        if programme_row is not None:
            # The programmes run across, so a label such as the sex is none.
            kinds = [c.index for c in rows.candidates if c.similarity < 0]
            found |= {index: "breakdown" for index in kinds if found.get(index) == "programme"}
        roles |= {h: found.get(h.index, "ignore" if across else "value") for h in rest}
        roles |= dict.fromkeys(_half_in_words(body, roles, contents, given), "ignore")
        roles |= dict.fromkeys(_about_variables(body, roles, contents), "ignore")
        if not dated:
            sections = _SECTIONS_MEAN.get(found.get(SECTIONS, "ignore")) or _grouping(body, roles)
    columns = [
        Column(index=h.index, role=roles[h], name=h.name, period=h.period, programme=h.programme)
        if roles[h] == "value" or not h.programme
        else Column(index=h.index, role=roles[h], name=h.name or h.programme)
        for h in headings
    ]
    return Table(
        sheet=sheet.name,
        top=frame.top,
        body=frame.body,
        bottom=frame.bottom,
        columns=tuple(columns),
        period_row=frame.period_row,
        programme_row=programme_row,
        sections=sections,
        role="applicants" if listed else "counts",
    )


def _about_variables(
    body: Body, roles: Mapping[Heading, Role], contents: Contents
) -> list[Heading]:
    """In a long table, the columns of words that only describe each variable, as its unit does."""
    return [
        heading
        for named in _having(roles, "variable")[:1]
        for heading in _having(roles, "value")
        if contents[heading] == "text"
        if decides(body.labels(named.index).codes, body.labels(heading.index).codes)
    ]


def _half_in_words(
    body: Body, roles: Mapping[Heading, Role], contents: Contents, given: Roles
) -> list[Heading]:
    """Side columns with many cells such as "Above 95%". A few would be slips, to be mended."""
    figures = [h for h in _having(roles, "value") if contents[h] == "numbers" and not h.period]
    needed = [h for h in figures if counts_people(h.name) or _among(h, given.targets)]
    others = [h for h in figures if h not in needed and measure_of(h.name) != "fee"]

    def worded(heading: Heading) -> int:
        texts = Counter(cell for cell in body.sample.cells(heading.index) if isinstance(cell, str))
        return sum(n for text, n in texts.items() if not (is_figure(text) or is_missing(text)))

    return [heading for heading in others if needed and worded(heading) > _MOST_SLIPS]


def _having(roles: Mapping[Heading, Role], role: Role) -> list[Heading]:
    return [heading for heading, own in roles.items() if own == role]


def _sections_are_periods(body: Body) -> bool:
    sections = body.sections
    return bool(sections.codes.all()) and all(split_period(s)[0] for s in sections.present)


def _period_columns(body: Body, headings: list[Heading], given: Roles) -> list[Heading]:
    named = [h for h in headings if given.period and same_name(h.name, given.period)]
    if named:
        return with_parts(body, named[0], headings)
    free = [h for h in headings if not _among(h, given.targets) and not h.programme]
    return find_period_columns(body, free)


def _among(heading: Heading, names: Sequence[str]) -> bool:
    return any(same_name(heading.name, name) for name in names)


def _across(contents: Contents) -> dict[Heading, Role]:
    """Figures among the periods that have none themselves are values too, and get refused."""
    dated = [heading for heading in contents if heading.period]
    if not dated:
        return {}
    names = {heading.name for heading in dated} - {""}
    roles: dict[Heading, Role] = dict.fromkeys(dated, "value")
    times = Counter(heading.name for heading in dated)
    singles = {heading.period for heading in dated}
    for heading in dated:
        lone = len(times) > 1 and times[heading.name] == 1
        # "2017-2019" beside those very years sums them up.
        ends = re.fullmatch(r"(\d{4}) ?[-–/] ?(\d{4})", heading.period)
        spans = ends and int(ends[2]) > int(ends[1]) + 1 and set(ends.groups()) <= singles
        if spans or (lone and words.CHANGE.within(heading.name)):
            roles[heading] = "ignore"
    led = any(h.index < dated[0].index and content != "empty" for h, content in contents.items())
    last = max(h.index for h in dated if times[h.name] == max(times.values()))
    for heading, content in contents.items():
        if heading.period or (heading.index < dated[0].index and heading.name not in names):
            continue
        if content == "text" and (not led or words.names_labels(heading.name)):
            # The names may stand after the figures.
            continue
        summary = words.TOTAL.within(heading.name) or words.DERIVED.within(heading.name)
        figures = content == "numbers" and heading.index < last
        roles[heading] = (
            "value" if figures and not summary and "%" not in heading.name else "ignore"
        )
    return roles


def _aside(body: Body, heading: Heading, contents: Contents) -> Role | None:
    """The role of a column that neither labels the rows nor holds figures."""
    content, name = contents[heading], heading.name or heading.programme
    members = body.sample.labels(heading.index).present if content != "numbers" else []
    marks = [m for m in members if not words.ACTUAL.are(m) and not words.is_derived(m)]
    if marks and all(map(words.PLANNED.are, marks)):
        return "plan mark"
    if words.REMARK.are(name) or (content == "empty" and not name):
        return "ignore"
    if content == "dates":
        return None if words.CODE.within(name) or words.PROGRAMME.within(name) else "ignore"
    if content != "numbers" or is_measure(name):
        return None
    if names_only_period(name):
        return "ignore" if name.casefold() not in ("t", "step") else None
    if not name and _leads_the_labels(heading, contents):
        return "ignore"
    unnamed = words.SERIAL.are(name) or not name
    if not unnamed and (len(body) < 10 or not words.CODE.within(name)):
        return None
    texts = [text.rstrip(".") for text in body.texts(heading.index).texts if text]
    numbers = [int(text) for text in texts if text.isdecimal() and text == str(int(text))]
    runs = len(numbers) > len(texts) / 2 and min(numbers) <= 1 and max(numbers) <= len(texts)
    return "ignore" if runs and (unnamed or len(set(numbers)) == len(body)) else None


def _leads_the_labels(heading: Heading, contents: Contents) -> bool:
    """Such a column with no heading is an export's row numbers, which may have gaps."""
    later = [(h.name, content) for h, content in contents.items() if h.index > heading.index]
    first = len(later) == len(contents) - 1
    return first and {"text", "numbers"} <= {content for name, content in later if name}


def _candidates(
    body: Body, rest: Contents, given: Roles, across: bool, dated: bool
) -> list[LabelColumn]:
    sure, doubtful = [], []
    for heading, content in rest.items():
        name = heading.name
        if content == "empty" or _among(heading, given.targets):
            continue
        named = words.PROGRAMME.are(name) or words.UNIT.are(name) or _among(heading, given.unit)
        coded = kind_of(name, ()) != "other" and not is_measure(name)
        alone = across and "text" not in rest.values()
        if content != "numbers" or named or alone or (coded and _whole(body, heading, ".")):
            sure.append(heading)
        elif not measure_of(name) and not words.VALUE.are(name) and _whole(body, heading):
            doubtful.append(heading)
    figures = [h for h, content in rest.items() if content == "numbers" and h not in sure]
    if doubtful and len(doubtful) == len(figures) and not across:
        # One of them has to be the count.
        doubtful.remove(max(doubtful, key=lambda h: (len(body.labels(h.index).members), h.index)))
    found = [
        LabelColumn(heading.index, heading.name, labels)
        for heading, labels in zip(sure, body.nested([h.index for h in sure]), strict=True)
    ]
    found += [LabelColumn(h.index, h.name, body.labels(h.index), doubtful=True) for h in doubtful]
    return found + ([] if dated else [LabelColumn(SECTIONS, "", body.sections)])


def _whole(body: Body, heading: Heading, marks: str = "") -> bool:
    """Whether its cells could be codes: whole numbers, or with these marks in them."""
    members = body.sample.labels(heading.index).present
    digits = sum(re.sub(f"[-{marks}]", "", member).isalnum() for member in members)
    return digits >= 0.9 * len(members)


def _grouping(body: Body, roles: Mapping[Heading, Role]) -> Meaning:
    """Headings between rows that part no streams may still name faculties."""
    sections = body.sections.present
    faculties = any(map(words.FACULTY.within, sections))
    if "programme" not in roles.values() or (len(sections) < 2 and not faculties):
        return "nothing"
    # A programme with no figures looks like a heading too, but is seldom the first row.
    first = (body.sheet.text(int(body.rows[0]), heading.index) for heading in roles)
    headed = bool(body.sections[0]) or any(map(words.is_total, first))
    return (
        "faculty" if faculties or (headed and (body.sections.codes == 0).sum() < 2) else "nothing"
    )
