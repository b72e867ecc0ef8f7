"""Recognising a table with one row for each applicant, and the few columns that are used of it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from core.data.season_days import funnel_of
from core.importing.layout.body import Body
from core.importing.layout.contents import Content, content_of
from core.importing.layout.headers import Heading
from core.importing.layout.keys import KeyRows, LabelColumn, find_key
from core.importing.layout.labels import count_distinct, decides
from core.importing.layout.period_columns import join_periods
from core.importing.options import Roles
from core.importing.parsing import words
from core.importing.parsing.days import is_day, read_day, without_clock
from core.importing.parsing.measures import counts_people
from core.importing.parsing.stages import is_answer, is_leaving, kind_of_stage, stage_of
from core.project.sources import Role

# A status, a form of study or a faculty has no more members than this.
_FEW = 40
# A shorter table is too easily taken for a list by chance.
_SHORTEST = 20
# With fewer rows for each period, numbers of one length are counts, and no people's numbers.
_FEWEST_A_YEAR = 6
# Sex and origin are left out: in small counts they would point to a person.
_BREAKDOWNS = ("form", "funding", "level", "campus")


def list_roles(
    body: Body, contents: Mapping[Heading, Content], periods: Sequence[Heading], given: Roles
) -> dict[Heading, Role] | None:
    """The role of each column of a list of applicants.

    None unless the rows are applicants. No column that could name a person is read as text.
    """
    body = body.sample
    dates = [h for h in contents if holds_dates(body, h.index, h.name)]
    contents = {h: "dates" if h in dates else content for h, content in contents.items()}
    left = [h for h in dates if is_leaving(h.name)]
    applied = [h for h in dates if kind_of_stage(h.name) == "applications" and h not in left]
    applied += [h for h in dates if words.names_period(h.name)]
    years = [h for h in periods if h not in dates]
    periods = years or applied[:1] or _fullest(body, periods)
    headings = [h for h, c in contents.items() if h not in (*periods, *left) and c != "empty"]
    columns = {h: LabelColumn(h.index, h.name, body.labels(h.index)) for h in headings}
    stages = [h for h in headings if _shows_stages(columns[h], contents[h], given)]
    chain, named = _funnel(body, dates, left, applied), {*applied, *stages}.intersection(dates)
    if named < set(chain):
        applied, stages = chain[:1], [*dict.fromkeys([*stages, *chain[1:]])]
        periods = years or applied
    headings = [h for h in headings if h in stages or h not in dates]
    own = [h for h in headings if h not in stages and _is_personal(columns[h], contents[h])]
    labels = [h for h in headings if h not in (*stages, *own) and contents[h] == "text"]
    programmes = [h for name in given.unit for h in headings if words.same_name(h.name, name)]
    programmes = programmes or _programme(
        columns, [h for h in headings if h not in (*stages, *own)]
    )
    when = join_periods(body, [(h.index, h.name) for h in years]).codes if years else None
    figures = [
        h for h in headings if h not in (*stages, *own, *programmes) and contents[h] == "numbers"
    ]
    keys = [columns[h] for h in dict.fromkeys([*programmes, *labels, *stages])]
    keys += [replace(columns[h], doubtful=True) for h in figures[:-1]]
    rows = KeyRows(np.zeros_like(body.rows) if when is None else when, keys)
    numbered = [h for h in own if words.PERSON.within(h.name) or columns[h].coded]
    crowded = 2 * count_distinct(rows.periods, rows.streams([columns[h] for h in programmes]))
    if given.repeats != "count" and not (
        crowded <= len(body) and _are_people(rows, numbered, stages, figures)
    ):
        return None
    roles: dict[Heading, Role] = dict.fromkeys(contents, "ignore")
    roles |= dict.fromkeys(stages, "stage")
    roles |= dict.fromkeys(programmes, "programme")
    roles |= dict.fromkeys([h for h in own if _numbers_people(columns[h])][:1], "person")
    for heading in labels if given.repeats != "count" else ():
        column = columns[heading]
        if heading in programmes or not 1 < len(column.members) <= _FEW:
            continue
        follows = bool(programmes) and decides(
            columns[programmes[0]].labels.codes, column.labels.codes
        )
        if column.kind in _BREAKDOWNS and not given.unit:
            roles[heading] = "attribute" if follows else "breakdown"
        elif column.kind == "faculty" and follows:
            roles[heading] = "faculty"
    roles |= dict.fromkeys(applied[:1], "date")
    roles |= dict.fromkeys(left[:1], "withdrawal")
    return roles | dict.fromkeys(periods, "period")


def holds_dates(body: Body, column: int, heading: str) -> bool:
    """Whether the column is of dates.

    Also where some are placeholders, or all have lost their format and become numbers.
    """
    if content_of(body, column) == "dates":
        return True
    named = words.DATE.within(heading) or kind_of_stage(heading) or is_leaving(heading)
    if not named or words.TO_DATE.within(heading):
        return False
    texts = list(filter(is_day, map(without_clock, set(body.sample.cells(column)))))
    return len(texts) > 1 and all(map(read_day, texts))


def _funnel(
    body: Body, dates: list[Heading], left: list[Heading], applied: list[Heading]
) -> list[Heading]:
    """The dates of applying and of the later stages, where their headings do not say so."""
    days = {}
    for heading in (h for h in dates if h not in left and not words.BIRTHS.within(h.name)):
        stamps = map(read_day, map(without_clock, body.cells(heading.index)))
        days[heading] = np.array([stamp.moment.toordinal() if stamp else 0 for stamp in stamps])
    return funnel_of(days, applied[0] if applied else None) if len(days) > 2 else []


def _are_people(
    rows: KeyRows, numbered: list[Heading], stages: list[Heading], figures: list[Heading]
) -> bool:
    counted = any(counts_people(h.name) or words.VALUE.end(h.name) for h in figures)
    personal = any(words.PERSON.within(h.name) for h in numbered)
    if counted or (len(rows.periods) < _SHORTEST and not personal):
        return False
    if personal or (stages and not figures):
        return True
    crowds = 1 < rows.period_count <= len(rows.periods) / _FEWEST_A_YEAR
    if not (stages or (crowds and (numbered or not figures))):
        return False
    key = find_key(rows, ())
    return 3 * rows.repeats(key) > len(rows.periods) or not rows.lasting(key)


def _programme(columns: Mapping[Heading, LabelColumn], headings: list[Heading]) -> list[Heading]:
    """A school or a country is the applicant's own, so only a clear name will do."""
    likely = [h for h in headings if columns[h].similarity >= 4]
    likely = likely or [
        h for h in headings if columns[h].similarity == 2 and len(columns[h].members) <= _FEW
    ]
    return sorted(likely, key=lambda h: -columns[h].similarity)[:1]


def _is_personal(column: LabelColumn, content: Content) -> bool:
    """Whether most rows have a member of their own, as with a name or a number."""
    share, name = len(column.members) / len(column.labels), column.name
    rest = words.PERSON.split(name)[1].strip("#№ ")
    if words.PERSON.are(name) or (words.PERSON.within(name) and not rest):
        return share > 0.2
    if words.fold(name) == "id" and len(column.members) > _FEW:
        # A person may have a row for each event or choice.
        return share > 0.2
    if content == "numbers" and (words.VALUE.are(name) or counts_people(name)):
        return bool(words.CODE.within(name)) and share > 0.9
    if content == "numbers":
        numbers = [int(member) for member in column.members if member.isdecimal()]
        alike = len(numbers) == len(column.members) and len(set(map(len, column.members))) == 1
        running = bool(numbers) and max(numbers) - min(numbers) < 2 * len(numbers)
        named = words.CODE.within(name) or words.SERIAL.are(name)
        return share > 0.9 and (named or running or (alike and len(column.members[0]) > 4))
    return share > 0.9 and not words.PROGRAMME.within(name)


def _numbers_people(column: LabelColumn) -> bool:
    """Two people may share a name, but not a number."""
    return column.coded and (words.PERSON.within(column.name) or words.CODE.within(column.name))


def _shows_stages(column: LabelColumn, content: Content, given: Roles) -> bool:
    staged = kind_of_stage(column.name) not in ("", "applications")
    if content == "dates":
        # "Week commencing" dates a reading, and nobody's first day.
        return staged and not words.WEEK.within(column.name)
    if len(column.members) > _FEW:
        return False
    if all(map(is_answer, column.members)):
        return staged or given.repeats == "count"
    known = column.labels.where(stage_of).sum() > 0.6 * np.count_nonzero(column.labels.codes)
    return content == "text" and (known or words.STATUS.are(column.name))


def _fullest(body: Body, dates: Sequence[Heading]) -> list[Heading]:
    """Of several dates, the one that every applicant has."""
    return sorted(dates, key=lambda heading: body.cells(heading.index).count(None))[:1]
