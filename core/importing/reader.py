"""From a file to a study: cells, tables, records, panel. The window and `opening` come here."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import MAXYEAR
from itertools import chain, count

from core.data.applications import Applications
from core.data.scopes import Scopes
from core.errors import InputError
from core.importing.checks.ledger import Mends, ledger_of
from core.importing.checks.notes import figure_notes, sheet_notes, unmatched_rows
from core.importing.checks.renames import with_renames
from core.importing.choices import with_first_choices, with_who_pays
from core.importing.files.sheets import Sheet
from core.importing.options import GUESS, Roles
from core.importing.panel.applicants import Roster, dated_stages
from core.importing.panel.assembly import assemble
from core.importing.panel.joining import streams_of
from core.importing.panel.records import Origin, stack
from core.importing.panel.tables import Counted, read_tables
from core.importing.panel.terms import academic_year, by_year
from core.importing.parsing.dates import read_period, split_period
from core.importing.parsing.words import same_name
from core.importing.plan_sheets.reading import with_plan_sheets
from core.importing.privacy import without_people
from core.importing.problems import MOST_LISTED
from core.importing.roles.choice import find_tables
from core.importing.seasons.lists import count_by_day
from core.importing.seasons.tables import read_seasons
from core.importing.spellings import respelled
from core.project.meaning.inquiry import Inquiry
from core.project.project import Project
from core.project.questions import Question
from core.project.sources import Source, Table
from core.project.study import Study
from core.text import Message, say


@dataclass(frozen=True, eq=False)
class Book:
    """A source with its cells."""

    source: Source
    sheets: tuple[Sheet, ...]


@dataclass(frozen=True, eq=False)
class Tables:
    """The sources' figures, before they are joined."""

    counts: tuple[Counted, ...]
    factors: tuple[Counted, ...]
    applications: Applications | None
    # Those that have periods and are not used.
    unused: tuple[Origin, ...]
    inquiry: Inquiry


def first_book(source: Source, sheets: tuple[Sheet, ...], roles: Roles = GUESS) -> Book:
    """With the layout that the reader proposes."""
    source = source.but(tables=find_tables(source, sheets, roles))
    _check_named(source.tables, roles)
    return Book(source, sheets)


def tables_of(books: Sequence[Book]) -> Tables:
    """Each source's used tables, read by its layout."""
    counting, factors, seasons, unused = [], [], [], []
    inquiry = Inquiry([one for book in books for one in book.source.decisions])
    for book in books:
        source = book.source
        sheets = {sheet.name: sheet.edited(source.edits) for sheet in book.sheets}
        origins = [Origin(source, sheets[t.sheet], t, inquiry) for t in source.tables]
        used = [origin for origin in origins if origin.table.used]
        if not used and not (len(books) > 1 and any(t.role == "inputs" for t in source.tables)):
            raise InputError(_no_table(source))
        counting.append([one for one in used if one.table.role in ("counts", "applicants")])
        # The arithmetic of a table of factors is not worth a question or a note.
        factors += [
            read_tables([replace(origin, inquiry=Inquiry())])
            for origin in used
            if origin.table.role == "factors"
        ]
        seasons += [origin for origin in used if origin.table.role == "season"]
        unused += [
            o for o in origins if o.table.role in ("view", "unrelated") and o.table.has_periods
        ]
    rosters = [Roster(o) for own in counting for o in own if o.table.role == "applicants"]
    applications, finals = read_seasons(seasons) if seasons else (count_by_day(rosters), None)
    exports = [roster for roster in rosters if dated_stages(roster)]
    dated = {roster.origin for roster in exports}
    counting = [[origin for origin in own if origin not in dated] for own in counting]
    counts = [read_tables(own, rosters) for own in counting if own]
    # Beside a yearly table, an export with the dates of its stages gives only the season.
    if own := [r.origin for r in exports if not (counts and len(dated_stages(r)) > 1)]:
        # It adds a year only if that season is over, and comes after the tables' years.
        last = max((_year(p) for one in counts for p in one.records.periods.present), default=0)
        years = range(last + 1, applications.finished[-1].year + 1 if applications else MAXYEAR)
        records = read_tables(own, rosters).records
        kept = records.periods.where(lambda period: _year(period) in years)
        counts += [Counted(records.take(kept))] if kept.any() else []
    if not (counts := counts or ([Counted(finals)] if finals is not None else [])):
        raise InputError(say("No table holds the counts. Say which one does."))
    return Tables(tuple(counts), tuple(factors), applications, tuple(unused), inquiry)


def _year(period: str) -> int:
    stamp = read_period(split_period(period)[0])
    return stamp.year if stamp else 0


def read_books(
    books: Sequence[Book], tables: Tables, earlier: Study | None, roles: Roles = GUESS
) -> Study:
    """Every choice of the `earlier` study that still applies is kept."""
    counts, inquiry = stack([one.records for one in tables.counts]), tables.inquiry
    streams = streams_of(counts)[0] if tables.factors and len(counts) else Scopes((), ())
    factors = [respelled(one.records, streams, inquiry) for one in tables.factors]
    panel = assemble(counts, factors, earlier.imported if earlier else None)
    panel = replace(panel, applications=tables.applications)
    sources, cells = [], []
    for book in books:
        cells.append([sheet.edited(book.source.edits) for sheet in book.sheets])
        inquiry.questions.extend(sheet_notes(book.source, cells[-1]))
        source = book.source.but(sheets=[sheet.name for sheet in book.sheets])
        sources.append(without_people(source, counts, tables.applications))
    project = (earlier.project if earlier else Project()).but(sources=sources)
    study = with_first_choices(project, panel, roles)
    if year := academic_year(study, counts, earlier.imported if earlier else None, inquiry):
        yearly = by_year(tables.counts, year), by_year(tables.factors, year)
        return read_books(
            books, replace(tables, counts=yearly[0], factors=yearly[1]), earlier, roles
        )
    study = with_renames(earlier, study) if earlier else study
    try:
        study = with_who_pays(
            with_plan_sheets(study, list(zip(sources, cells, strict=True)), inquiry)
        )
    except InputError:
        if roles.for_plan:
            raise
    inputs = {
        t.but(role="unrelated")
        for s in study.project.sources
        for t in s.tables
        if t.role == "inputs"
    }
    unused = [origin for origin in tables.unused if origin.table not in inputs]
    ledger, mends = ledger_of(study, tables.counts, unused)
    if mends:
        return _mended(books, mends, inquiry, earlier, roles)
    inquiry.questions.extend([*unmatched_rows(factors, panel), *figure_notes(study)])
    asked = sorted(inquiry.questions, key=lambda question: not question.choices)
    return study.deciding(study.project.but(questions=asked[:MOST_LISTED], ledger=ledger))


def _mended(
    books: Sequence[Book], mends: Mends, inquiry: Inquiry, earlier: Study | None, roles: Roles
) -> Study:
    """Read again, with the roles that the user's answers gave to tables."""
    books = [
        Book(b.source.but(tables=[mends.get(t, t) for t in b.source.tables]), b.sheets)
        for b in books
    ]
    study = read_books(books, tables_of(books), earlier, roles)
    asked = {question.key for question in study.project.questions}
    # They are settled now, and are changed as any table's role is.
    notes = [
        Question(q.note, key=q.key) for q in inquiry.questions if q.answer and q.key not in asked
    ]
    return Study(study.project.but(questions=[*study.project.questions, *notes]), study.imported)


def titled(books: Sequence[Book]) -> list[Book]:
    """So that a cell's place is plain even where several files have a Sheet1."""
    taken: set[str] = set()

    def apart(sheet: Sheet, source: Source) -> Sheet:
        titles = chain([sheet.name], (f"{sheet.name} ({n})" for n in count(2)))
        if not sheet.separator and sheet.name in taken:
            titles = chain([f"{source.name}, {sheet.name}"], titles)
        taken.add(title := next(title for title in titles if title not in taken))
        return replace(sheet, alias=title)

    return [Book(b.source, tuple(apart(sheet, b.source) for sheet in b.sheets)) for b in books]


def _no_table(source: Source) -> Message:
    if not source.tables:
        return say(
            "{file} holds no table: a row of headings with rows of figures under it.",
            file=source.name,
        )
    if any(table.has_periods for table in source.tables):
        return say("No table with years is in use in {file}. Choose one.", file=source.name)
    if all(table.role == "inputs" for table in source.tables):
        return say("{file} has no intake by year yet. Fill that in first.", file=source.name)
    table = max(source.tables, key=lambda table: table.bottom - table.body)
    return say(
        "{file} has no years, terms or dates, neither down a column nor across a header. "
        "The columns of {sheet!q} are {columns}.",
        file=source.name,
        sheet=table.sheet,
        columns=[column.name for column in table.columns],
    )


def _check_named(tables: Sequence[Table], roles: Roles) -> None:
    names = list(dict.fromkeys(c.name for table in tables for c in table.columns if c.name))
    across = any(table.used and not table.having("period") for table in tables)
    for name in (
        *roles.unit,
        *filter(None, (roles.season, roles.date)),
        *([roles.period] if roles.period and not across else []),
    ):
        if names and not any(same_name(name, known) for known in names):
            raise InputError(
                say("There is no column {name!q}. There are: {names}.", name=name, names=names)
            )
