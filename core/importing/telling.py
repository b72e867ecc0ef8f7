"""Reading a file so that it adds up to one total which the user knows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from core.errors import InputError
from core.importing.options import Roles
from core.importing.problems import UnreadableError
from core.importing.reader import Book, read_books, tables_of
from core.importing.roles.told import Reading, adds_up, readings, spans
from core.project.kinds import HEADCOUNTS
from core.project.ledger import StatedFigure
from core.project.project import Project
from core.project.questions import Decision
from core.project.study import Study
from core.text import say

# A reading with a shorter history serves only if no other fits.
_SHORTEST_HISTORY = 3
# So many doubts about the layout may follow one another.
_MOST_DOUBTS = 3


def read_to_total(
    books: Sequence[Book], year: int, total: float, earlier: Study | None, given: Roles
) -> Study:
    """The likeliest reading with that total, in the year or one of its terms. Raises InputError."""
    nearest: Reading | None = None
    short: Study | None = None
    fitting: Sequence[Book] = ()
    for study in _studies(books, earlier, given):
        if found := _tied(study, year, total):
            return found
    for place, book in enumerate(books):
        for reading in readings(book.source, book.sheets, year, total, given):
            if not reading.fits:
                nearer = not nearest or abs(reading.total - total) < abs(nearest.total - total)
                nearest = reading if nearer else nearest
                continue
            changed = [*books[:place], Book(reading.source, book.sheets), *books[place + 1 :]]
            fitting = fitting or changed
            one = len(reading.columns) == 1
            roles = replace(given, targets=reading.columns * one, parts=reading.columns * (not one))
            for study in _studies(changed, earlier and _without_target(earlier), roles):
                found = _tied(study, year, total)
                if found and _history(found) >= _SHORTEST_HISTORY:
                    return found
                short = short or found
    if short:
        return short
    if fitting:
        # The figures add up, so a fault in some other cell is what the user needs to hear of.
        read_books(fitting, tables_of(fitting), None, given)
    if nearest is None:
        raise InputError(say("No table has figures for {year}.", year=str(year)))
    raise InputError(
        say(
            "No reading adds up to {total:,.10g} in {year}. The nearest is {nearest:,.10g}, from "
            "{columns} on {sheets}.",
            total=total,
            year=str(year),
            nearest=round(nearest.total, 4),
            columns=nearest.columns,
            sheets={
                t.sheet: 0 for t in nearest.source.tables if t.role in ("counts", "applicants")
            },
        )
    )


def _studies(
    books: Sequence[Book], earlier: Study | None, roles: Roles, doubts: int = _MOST_DOUBTS
) -> Iterator[Study]:
    """The books as read, with each answer to any doubt about their layout. No cell is changed."""
    try:
        yield read_books(books, tables_of(books), earlier, roles)
    except UnreadableError as error:
        sources = [answer.source for answer in error.problems[0].answers] if doubts else []
        factors = [b.source for b in books if any(t.role == "factors" for t in b.source.tables)]
        # A fault in a table of factors is no reason to miss the total.
        sources += [
            source.but(
                tables=[
                    t.but(role="unrelated") if t.role == "factors" else t for t in source.tables
                ]
            )
            for source in factors
        ]
        # A later figure is more often a correction than more students.
        for source in sorted(sources, key=lambda one: one.repeats in ("sum", "first", "both")):
            changed = [Book(source, b.sheets) if b.source.same_file(source) else b for b in books]
            if [b.source.edits for b in changed] == [b.source.edits for b in books]:
                yield from _studies(changed, earlier, roles, doubts - 1)
    except InputError:
        return


def _without_target(study: Study) -> Study:
    recipe = study.project.recipe.but(targets=(), funnel=False, cap="")
    return Study(study.project.but(recipe=recipe), study.imported)


def _history(study: Study) -> int:
    return len(study.figures.periods_with(study.project.recipe.targets[-1]))


def _tied(study: Study, year: int, total: float) -> Study | None:
    """With the total noted and the layout confirmed, if the target adds up to it."""
    project, panel = study.project, study.figures
    terms = [np.equal(t.members, m) for t in panel.labels if t.kind == "term" for m in t.distinct]
    for name in project.recipe.targets[-1:]:
        for span, rows in product(spans(panel.calendar, year), [np.array([True]), *terms]):
            column = panel.per_stream(name)
            own = np.isfinite(column) & np.isin(panel.periods, span) & rows[:, None]
            for scale in {1, dict(project.scales).get(name, 1)} if own.any() else ():
                if not adds_up(column, own, scale, total):
                    continue
                stated = [s for s in project.stated if s.figure != "intake"]
                if len(span) == 1 and rows.all():
                    period = panel.calendar.label(span[0])
                    stated.append(StatedFigure(figure="intake", period=period, value=total))
                return Study(_confirmed(project, name, scale).but(stated=stated), study.imported)
    return None


def _confirmed(project: Project, target: str, scale: int) -> Project:
    """The total has answered whatever was asked about the layout, and about the target's unit."""
    settled = [q for q in project.questions if q.holds_up("forecast")]
    answers = [(question.key, question.assumed) for question in settled]
    sources = [
        source.but(
            tables=[t if t.role == "inputs" else t.but(confirmed=True) for t in source.tables],
            answers=[*source.answers, *answers],
        )
        for source in project.sources
    ]
    factor = project.recipe.factor(target)
    factor = factor if factor.holds in HEADCOUNTS else factor.but(holds="entrants")
    unit = Decision(key=f"{target} scale", choice="yes" if scale > 1 else "no")
    return project.but(
        sources=sources,
        questions=[replace(q, answer=q.assumed) if q in settled else q for q in project.questions],
        decisions=[*project.decisions, unit]
        if target in dict(project.scales)
        else project.decisions,
        recipe=project.recipe.with_factor(factor),
    )
