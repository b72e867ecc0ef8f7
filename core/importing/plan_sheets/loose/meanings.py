"""Which input a loose figure is. What its words leave open is asked."""

from __future__ import annotations

from dataclasses import replace

from core.data.scopes import ALL
from core.importing.parsing.numbers import read_number
from core.importing.parsing.stages import is_answer
from core.importing.parsing.study_years import step_from
from core.importing.parsing.words import PLANNED, TOTAL, YEAR
from core.importing.plan_sheets.fields import CAP, CHARGES, LOOSE_FIELDS, POST_COST
from core.importing.plan_sheets.gathered import Gathered
from core.importing.plan_sheets.guessing import (
    IGNORE,
    SMALL_FEE,
    adds_up,
    asked_field,
    is_elsewhere,
    is_for_a_student,
    likely_field,
    may_be,
    may_move_money,
)
from core.importing.plan_sheets.headings import (
    InputHeading,
    question_key,
    read_heading,
    words_for,
    year_in,
)
from core.importing.plan_sheets.keys import year_of
from core.importing.plan_sheets.loose.items import Item
from core.importing.plan_sheets.units import as_rate_or_amount
from core.project.plan_forms import BUDGETS, PROGRAMMES, STAFF, Field
from core.project.questions import Question
from core.text import say

_NUMBERS = [one for one in LOOSE_FIELDS if one.kind not in ("text", "yes/no")]
_SWITCHES = [one for one in LOOSE_FIELDS if one.kind == "yes/no"]
_TUITION, _DISCOUNT = map(PROGRAMMES.field, ("tuition", "discount"))
_FIRST, _OPTIONAL = words_for("first_step"), words_for("optional")
# One person's amount that is this large is in whole money, whatever a title says.
_WHOLE_MONEY = 5000

# A second figure for one of these is most often for some programmes.
_BY_STUDENTS, _MOST_OFFERED = ("group_size", "smallest_group", "ratio", "hours_per_group"), 40

# The inputs that some item has given, each with its scope.
Taken = set[tuple[Field | None, str]]


def _described(item: Item) -> InputHeading:
    """Its heading, for a rate or an amount as its cells show, without words for a study year."""
    heads = item.line.heads.values() if item.labelled else ()
    texts = [*item.cells, *item.line.remarks, *item.line.labels[1:], *heads]
    heading = as_rate_or_amount(item.heading, texts, LOOSE_FIELDS)
    if heading.field is _DISCOUNT and TOTAL.are(heading.rest):
        return replace(heading, rest="")
    if not heading.field or heading.field.name != "retention":
        return heading
    return replace(heading, rest="" if step_from(heading.rest) else _FIRST.split(heading.rest)[1])


def retention_step(item: Item) -> int | None:
    """The study year that its retention is from. None where it is for every year."""
    first = any(map(_FIRST.within, (item.heading.text, *item.line.remarks)))
    return step_from(item.heading.rest) or (1 if first else None)


def is_clear(found: Gathered, item: Item) -> bool:
    heading = _described(item)
    if heading.field is None:
        return False
    if heading.field.name in ("cap", "on_books"):
        # With no programme, it may be each one's, or all of theirs together.
        return not heading.rest and all(entry.scope for entry in item.entries)
    return not heading.rest or found.names.scope(heading.rest) is not None


def likely_input(found: Gathered, item: Item) -> Field | None:
    """The input that its words name, or else the likely one."""
    heading = _described(item)
    if is_clear(found, item) or (heading.is_clear and heading.rest):
        return heading.field
    if 0 < item.entries[0].times < 1:
        return POST_COST if words_for("grades").end(heading.text) else _DISCOUNT
    around = (
        " ".join([item.heading.text, *more]) for more in (item.line.sections[:1], item.line.remarks)
    )
    tries = (item.heading, item.in_money, *(replace(item.in_money, text=text) for text in around))
    likely = next(filter(None, (likely_field(one, item.cells, _NUMBERS) for one in tries)), None)
    if likely is STAFF.figures[0] and 2 * item.amount > found.students(ALL) > 0:
        # No university has a teacher for every two students.
        return None
    if not likely and item.labelled and is_for_a_student(heading, item.cells):
        # What is neither a fee nor a grant is most often a cost.
        likely = next(one for one in _NUMBERS if one.name == "student_cost")
    scoped = heading.field is not CAP or all(entry.scope for entry in item.entries)
    plain = scoped and not is_elsewhere(heading, item.cells, _NUMBERS)
    return likely or (heading.field if plain and may_be(heading, item.cells) else None)


def for_whom(found: Gathered, item: Item, likely: Field | None, taken: Taken) -> Item | None:
    """The item. Where it is a second figure for everyone's input, it is asked whose that is."""
    heading, streams = item.heading, found.names.streams
    second = likely is heading.field and (likely, ALL) in taken and not is_clear(found, item)
    if not (second and likely and likely.name in _BY_STUDENTS) or item.entries[0].scope:
        return item
    scopes = [streams.key(one, m) for one in streams.labels for m in one.distinct if m]
    choices = {
        IGNORE: say("Leave it out"),
        likely.name.replace("_", "-"): say("For everyone, in place of the other"),
        **{scope: say("For {names}", names=[scope]) for scope in scopes[:_MOST_OFFERED]},
    }
    asked = say(
        "{heading!q} is a second figure for {field!q}. Whom is it for?",
        heading=heading.text,
        field=likely.title,
    )
    key = question_key(item.place, heading.text)
    answer = found.inquiry.ask(Question(asked, item.place, key, choices, "", "plan"))
    if answer == IGNORE:
        found.unused.append(heading.text)
        return None
    entries = (replace(one, scope=answer if answer in scopes else ALL) for one in item.entries)
    return replace(item, heading=replace(heading, rest=""), entries=tuple(entries))


def as_input(found: Gathered, item: Item, likely: Field | None, taken: Taken) -> InputHeading:
    """Its heading with its input, which is asked about unless the words name it."""
    heading, cell, first = _described(item), item.cells[0], item.entries[0]
    if any(map(_OPTIONAL.within, (heading.text, *item.line.remarks))):
        found.unused.append(heading.text)
        return replace(heading, field=None)
    amount = item.amount * _with_titles(item, heading).scale
    if likely is _TUITION and heading.span != "credit" and amount < SMALL_FEE * found.largest_fee:
        likely = CHARGES
    if likely is CHARGES and amount > found.largest_fee > 0:
        # It is the tuition with the charges.
        return replace(heading, field=None)
    rival = (
        likely
        and not adds_up(likely, heading)
        and not (first.times or first.study_year)
        and (likely, first.scope) in taken
    )
    if not (is_clear(found, item) or (heading.is_clear and heading.rest and not rival)):
        nought = read_number(cell) and not item.amount
        idle = nought or year_of(cell) or is_elsewhere(heading, item.cells, _NUMBERS)
        idle = idle or (PLANNED.within(heading.text) and not (heading.field or heading.currency))
        # A header of one year is a line too, whatever the title above it speaks of.
        if (idle and not likely) or (year_of(cell) and abs(item.amount - found.planned) <= 1):
            found.unused += [heading.text] * (may_move_money(heading, item.cells) and not nought)
            return replace(heading, field=None)
        fields = _SWITCHES if is_answer(cell) and not read_number(cell) else _NUMBERS
        heading = asked_field(found.inquiry, heading, item.place, fields, None if rival else likely)
        described = _described(replace(item, heading=heading))
        heading = described if described.field else heading
    return (
        _with_titles(item, heading) if heading.field and heading.field.kind == "money" else heading
    )


def _with_titles(item: Item, heading: InputHeading) -> InputHeading:
    """An amount takes the unit that it lacks from the titles, and a fee its span too."""
    line, unit = item.line, item.in_money
    # In "Fees for the academic year 2026/27", the year is no span.
    yearly = any(YEAR.within(t) and not year_in(t) for t in (heading.text, *line.heads.values()))
    if heading.field in (_TUITION, CHARGES) and not yearly:
        titles = (read_heading(text, ()) for text in (*line.sections, *line.titles))
        spans = (one.span for one in (heading, *titles) if one.span != "year")
        heading = replace(heading, span=next(spans, "year"))
    whole = heading.field not in BUDGETS.figures and item.amount >= _WHOLE_MONEY
    return replace(heading, currency=unit.currency, scale=heading.scale if whole else unit.scale)
