"""What a loose line's words say: its input, whom it is for, and in which study year."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import product

from core.data.streams import stream_name
from core.importing.parsing.breakdowns import ANY_MEMBER
from core.importing.parsing.study_years import (
    StudyYears,
    only_study_years,
    step_from,
    study_years_in,
)
from core.importing.parsing.words import (
    PROGRAMME,
    YEAR,
    fold,
    listed,
)
from core.importing.plan_sheets.fields import AVERAGED, CAP, LOOSE_FIELDS, RETENTION
from core.importing.plan_sheets.guessing import large_sum, likely_field
from core.importing.plan_sheets.headings import (
    amount_in,
    read_heading,
)
from core.importing.plan_sheets.keys import year_of
from core.importing.plan_sheets.loose.lines import Line
from core.importing.plan_sheets.naming import Names
from core.importing.plan_sheets.rates import are_retained, is_retention, is_step
from core.project.plan_forms import BUDGETS, FEES

_SET_OFF = re.compile(r"[(（,，:：]")
_NOT_BY_YEAR = ("cap", "on_books", "years")
_GRADES, _ONLY = listed("plan_grades"), listed("plan_only")
_SIDES, _NOT_TEACHING = listed("plan_revenue", "plan_costs"), listed("plan_not_teaching")


def with_label(line: Line, names: Names) -> Line:
    """A line may have a number for its label: a year, or that of a price group."""
    first, *others = line.heads
    dated = YEAR.are(line.heads[first]) and year_of(line.text(first))
    label = line.text(first) if dated else f"{line.heads[first]} {line.text(first)}"
    if line.labels or not others or not (dated or fold(label) in names.categories):
        return line
    return replace(line, labels=(label,), heads={column: line.heads[column] for column in others})


def scopes_and_label(line: Line, names: Names, earned: bool) -> tuple[list[str], str]:
    """Whom the line is for, and its words for what it holds. Either may be empty.

    Among lines of income, which are `earned`, "Paying students" is such words.
    """
    corner = "".join(line.sections[:1])
    whose = {
        text: scopes
        for text in line.labels
        if names.is_programme(text)
        or fold(text) in names.categories
        or not (names_input(text, line.cells) or _says_more(text) or earned)
        if (scopes := names.categories.get(fold(f"{corner} {text}")) or names.scopes(text))
    }
    words = [t for t in line.labels if not (t in whose or year_of(t))]
    words = [text for text in words if not only_study_years(text)] or words
    # Beside a programme, other words only describe it.
    cells = () if any(map(names.is_programme, whose)) else line.cells
    bare = (study_years_in(text)[1] for text in words)
    described = whose and not any(names_input(text, cells) for text in (*words, *bare))
    label = "" if described else _label(words, line.cells)
    for text in (
        () if whose or earned or not _is_amount_each(label, line) else (label, *line.remarks)
    ):
        if others := names.all_but(text):
            return others, label
    if not (whose or earned) and (some := _for_programmes(label, line.cells, names)):
        return some
    for title in () if whose or earned or not label else (*line.sections[:1], line.sheet.name):
        # Each programme may have a block of lines, or a sheet, of its own.
        if names.is_programme(title):
            return names.scopes(title), label
    for named, left in map(names.programmes_in, () if whose or earned else line.remarks):
        if named and not _ONLY.split(PROGRAMME.split(left)[1])[1]:
            return named, label
    return [stream_name(dict.fromkeys(parts)) for parts in product(*whose.values())], label


def _is_amount_each(label: str, line: Line) -> bool:
    """Whether it is a price or a share for each student, which some programmes may lack."""
    heading = read_heading(label, LOOSE_FIELDS)
    return (heading.field or likely_field(heading, line.cells, LOOSE_FIELDS)) in (
        *AVERAGED,
        *FEES.figures,
    )


def _for_programmes(label: str, cells: Sequence[str], names: Names) -> tuple[list[str], str] | None:
    """The programmes and the input, where the label names both and nothing else."""
    named, left = names.programmes_in(label)
    word, left = PROGRAMME.split(left)
    heading = read_heading(left, LOOSE_FIELDS)
    # A "programme fee" may be a charge beside tuition.
    left = f"{word} {left}" if heading.field in FEES.figures else left
    clear = heading.field and not heading.rest
    guessed = not (heading.field or word) and _SET_OFF.search(label) and names_input(left, cells)
    # Whatever else it says, a limit that names a programme is not the whole university's.
    limit = heading.field is CAP
    return (named, left) if named and (clear or guessed or limit) else None


def study_years_of(line: Line, label: str, fee: float) -> tuple[dict[int, StudyYears], str]:
    """By column, the study years that a norm is for, and its label without that.

    It may head the column, or stand in the label or beside it. `fee` is the largest.
    """
    if _GRADES.end(label):
        # A senior lecturer is in no study year.
        return {}, label
    if is_step(label) and are_retained(line.cells):
        return dict.fromkeys(line.heads, (step_from(label),)), str(RETENTION.title)
    steps = any(map(is_retention, (label, *line.heads.values(), *line.sections[:2])))
    named = partial(only_study_years, steps=steps)
    if study_year := named("".join(line.labels)):
        return dict.fromkeys(line.heads, study_year), ""
    beside = next(filter(None, map(named, line.labels)), None)
    study_year, left = (beside, label) if beside else study_years_in(label, steps)
    left = left or (next(filter(is_retention, line.sections), "") if steps else "")
    heading = read_heading(left, LOOSE_FIELDS)
    field = heading.field if heading.is_clear else likely_field(heading, line.cells, LOOSE_FIELDS)
    summed = any(amount_in(text, 1) >= large_sum(fee) for text in line.cells)
    if not field or field in BUDGETS.figures or field.name in _NOT_BY_YEAR or summed:
        return {}, label
    years = {column: study_year or named(head) for column, head in line.heads.items()}
    return {column: year for column, year in years.items() if year}, left if study_year else label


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
    return next(reversed([text for text in named if names_input(text, cells)] or named), "")


def names_input(text: str, cells: Sequence[str] = ()) -> bool:
    heading = read_heading(text, LOOSE_FIELDS)
    theirs = heading.field and heading.field.kind == "money" and ANY_MEMBER.within(heading.rest)
    return heading.is_clear or bool(theirs or likely_field(heading, cells, LOOSE_FIELDS))
