"""A planning sheet's figures, in the units that the plan uses: years, shares and whole amounts."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from core.errors import Place
from core.importing.files.sheets import Sheet
from core.importing.parsing import words
from core.importing.parsing.numbers import is_missing, read_number
from core.importing.parsing.study_years import CHINESE_DIGITS, study_year_of
from core.importing.plan_sheets.headings import (
    ONE_TO,
    InputHeading,
    question_key,
    read_heading,
    words_for,
)
from core.importing.plan_sheets.keys import year_of
from core.importing.problems import Problem, UnreadableError
from core.project.meaning.inquiry import Inquiry
from core.project.plan_forms import FEES, GROWTH, PROGRAMMES, SMALL_SHARES, Field
from core.project.questions import Question, figure_in
from core.text import Message, say, say_count

# So large a share of leavers under a heading in per cent may be a fraction of one per cent.
_MANY_LEAVE = 0.3
# The inputs that grow with the span of time that they are given for.
_FLOWS = ("hours_per_group", "hours_per_student", "hours_per_post")
_WEEKS = (30, 24, 36, 40)
# In an American student's year.
CREDIT_HOURS = 30
# Some offices pay a thirteenth month. A 13 may also be a rate of tax, a grade or a day.
_MONTHS_PAID = re.compile(
    r"(?i)(?<![\d.,])(1[3-6])[ -]?(?:months|pay|мес|выплат|оклад|[个個]月|薪)"
)
_SPANS: dict[str, Callable[[int], Message]] = {
    "weeks": lambda count: say("Teaching weeks in a year: {count}.", count=count),
    "credits": lambda count: say("Credits in a year: {count}.", count=count),
}
# A longer sheet is a list of something.
_MOST_ROWS = 60
_RATES = {
    "scholarships": "discount",
    "overheads": "overhead_rate",
    "overhead_rate": "overhead_rate",
}
_HOURS, _LOAD = words.listed("about_hours"), words.listed("about_load")
_NEGATION = words.listed("negation", "no", "plan_unlimited")
_REVENUE, _STUDENT = words_for("revenue"), words.listed("students")


def as_rate_or_amount(
    heading: InputHeading, texts: Sequence[str], fields: Sequence[Field]
) -> InputHeading:
    """The heading, for a rate or an amount as its cells show.

    Scholarships and overheads come as either. A small bare number could be anything.
    """
    if heading.field is None or heading.field.name not in _RATES:
        return heading
    largest = max((figure.value for text in texts if (figure := read_number(text))), default=0)
    in_money = heading.currency or heading.scale > 1 or largest > 100
    rate = heading.field.kind == "share" or heading.percent or any("%" in text for text in texts)
    if rate or (largest < 1 and not in_money):
        name, rest = _RATES[heading.field.name], _REVENUE.split(heading.rest)[1]
        # The base may stand in the cell of the unit, as "% of income".
        bases = (heading.rest, *(text for text in texts if "%" in text))
        if name == "overhead_rate" and any(map(_REVENUE.within, bases)):
            name = "overhead_share"
        return replace(heading, field=next((f for f in fields if f.name == name), None), rest=rest)
    # Overheads for each student are not the year's budget.
    each = heading.field.name == "overheads" and _STUDENT.within(heading.text)
    return heading if in_money and not each else replace(heading, field=None)


def note_spans(inquiry: Inquiry, sheets: Sequence[Sheet]) -> None:
    """Where a sheet says how many weeks or credits make a year, that is not asked."""
    found: dict[str, Question] = {}
    for sheet in (one for one in sheets if len(one.rows) <= _MOST_ROWS and not one.hidden):
        for row, column in ((r, c) for r in sheet.rows for c in sheet.filled(r)[-3:]):
            label, count, unit = (sheet.text(row, column + step) for step in range(3))
            for key in _SPANS if count.isdecimal() and int(count) else ():
                named = words_for(key).within(label) or words_for(key).are(unit)
                if named and not (key == "credits" and _LOAD.within(label)):
                    text, place = _SPANS[key](int(count)), sheet.place(row, column)
                    found.setdefault(key, Question(text, place, key, assumed=count))
    inquiry.questions.extend(found.values())


def times_a_year(inquiry: Inquiry, heading: InputHeading, place: Place) -> float:
    """How many of the heading's spans make a year of study."""
    if heading.span == "course":
        asked = say("{heading!q} is for the whole course. How long is that?", heading=heading.text)
        years = {str(n): say_count("{count} year", "{count} years", n) for n in range(1, 7)}
        key = question_key(place, f"{heading.text} years")
        return 1 / int(inquiry.choose(key, asked, place, years, "plan"))
    if heading.span in ("year", "semester"):
        return 1 if heading.span == "year" else 2
    if heading.span == "month" and heading.field not in FEES.figures:
        return int(paid[1]) if (paid := _MONTHS_PAID.search(heading.text)) else 12
    if heading.span == "week":
        asked, weeks = say("Some hours are for a week. How many teaching weeks has a year?"), _WEEKS
        choices = {str(n): say_count("{count} in a year", "{count} in a year", n) for n in weeks}
        question = Question(
            asked, place, "weeks", choices, str(weeks[0]), "plan", typed=say("Weeks")
        )
        return figure_in(inquiry.ask(question)) or weeks[0]
    if heading.span == "credit" and (told := [q for q in inquiry.questions if q.key == "credits"]):
        return int(told[0].assumed)
    # A European year has 60 credits.
    american = _HOURS.within(f"{heading.text} {heading.unit}")
    credits = (CREDIT_HOURS, 24, 60) if american else (60, 30, 40, 120)
    counts = {"month": (12, 10, 9), "credit": credits}.get(heading.span, (2, 3, 4))
    choices = {str(n): say_count("{count} in a year", "{count} in a year", n) for n in counts}
    asked = say(
        "{heading!q} is not for a whole year. How many of these does a year of study have?",
        heading=heading.text,
    )
    # One answer serves for every price of the same span.
    keys = (one.key for one in inquiry.questions if one.choices == choices)
    key = next(keys, question_key(place, f"{heading.text} periods"))
    return int(inquiry.choose(key, asked, place, choices, "plan"))


def figures(
    inquiry: Inquiry,
    sheet: Sheet,
    heading: InputHeading,
    place: Place,
    cells: Sequence[tuple[int, int]],
) -> list[Any]:
    """The cells' values in the plan's units. `place` is the heading's. An empty cell gives None."""
    field = heading.field
    assert field is not None
    values = [cell_value(sheet, field, *cell) for cell in cells]
    if field.kind in ("text", "yes/no") or not any(values):
        return values
    if field.kind == "share" and not is_amount(heading, values):
        bare = ["%" not in sheet.text(*cell) for cell in cells]
        plain = [value for value, is_bare in zip(values, bare, strict=True) if value and is_bare]
        if _is_coefficient(inquiry, heading, place, plain):
            return [value and round(value - 1, 9) for value in values]
        least = _least_per_cent(inquiry, heading, place, plain)
        values = [
            value / 100 if value and is_bare and value >= least else value
            for value, is_bare in zip(values, bare, strict=True)
        ]
        # Whatever its words, a share over a half is of those who stay.
        return [max(round(1 - v, 9), v) if heading.inverse and v is not None else v for v in values]
    if field.name == "ratio":
        return [1 / value if value and value < 1 else value for value in values]
    scale = heading.scale
    if field.name == "years":
        scale /= times_a_year(inquiry, heading, place)
    elif field.kind in ("money", "share") or field.name in _FLOWS:
        scale *= times_a_year(inquiry, heading, place)
    if scale != 1:
        # Under "thousands", 9.500 is nine and a half.
        values = [cell_value(sheet, field, *cell, decimals=heading.scale > 1) for cell in cells]
    return [value and round(value * scale, 6) for value in values]


def is_amount(heading: InputHeading, values: Sequence[Any]) -> bool:
    """Whether a discount is given in money, and not as a share of the fee."""
    large = any(value and value > 100 for value in values)
    discount = heading.field is PROGRAMMES.field("discount")
    return discount and not heading.percent and (bool(heading.currency) or large)


def cell_value(sheet: Sheet, field: Field, row: int, column: int, decimals: bool = False) -> Any:
    cell, text = sheet.cell(row, column), words.tidy(sheet.text(row, column))
    if field.kind == "text":
        return words.tidy(sheet.code(row, column)) or None
    if field.kind == "yes/no":
        if text == "1" or words.YES.are(text) or words.same_name(text, str(say("Yes"))):
            return True
        if text == "0" or words.NO.are(text) or words.same_name(text, str(say("No"))):
            return False
    elif field.kind == "year" and year_of(text):
        return year_of(text)
    elif isinstance(cell, float):
        return cell
    elif field.name == "ratio" and (pair := ONE_TO.fullmatch(text)):
        return float((pair[1] or pair[2]).replace(",", "."))
    elif figure := read_number(text):
        # No fee, headcount or number of hours has three decimals.
        return round(figure.value * 1000, 6) if figure.doubtful and not decimals else figure.value
    elif field.name == "study_year" and (study_year := study_year_of(text, bare=True)):
        return study_year
    elif field.name == "years" and (length := _length(text.translate(CHINESE_DIGITS))):
        return length
    if is_missing(text) or (field.kind != "yes/no" and _NEGATION.begin(text)):
        return None
    problem = (
        say("{field} {text!q} is neither yes nor no.", field=field.title, text=text)
        if field.kind == "yes/no"
        else say("{field} {text!q} is not a number.", field=field.title, text=text)
    )
    raise UnreadableError(Problem(problem, sheet.place(row, column)))


def _length(text: str) -> float | None:
    """As in "4 years", "7 Semester" or "3 years 10 months", whose summer makes it four."""
    spans, parts = {"year": 1, "semester": 2, "month": 12}, []
    for digits, unit_text in (
        re.findall(r"(\d+(?:[.,]\d+)?)(\D*)", text) if text[:1].isdigit() else ()
    ):
        number, unit = read_number(digits), read_heading(unit_text, ())
        if not number or unit.rest or unit.span not in spans:
            return None
        parts.append(number.value / spans[unit.span])
    return math.ceil(2 * sum(parts)) / 2 if len(parts) > 1 else next(iter(parts), None)


def _least_per_cent(
    inquiry: Inquiry, heading: InputHeading, place: Place, plain: list[float]
) -> float:
    """From which value on a bare number is in per cent. Excel keeps a cell of 5% as 0.05."""
    assert heading.field is not None
    largest = max(plain, default=0)
    small = heading.field.name in SMALL_SHARES or heading.inverse
    if largest > (1 if small or heading.percent else 2):
        return 0 if heading.percent and small else 1
    doubtful = heading.percent and heading.inverse and largest >= _MANY_LEAVE
    if not small or (largest < 1 and not doubtful):
        return float("inf")
    if largest == 1 and (heading.field.name in GROWTH or (heading.percent and min(plain) == 1)):
        return 0
    asked = say(
        "Does {number:g} under {heading!q} mean {number:g}% or {share:.0%}?",
        number=largest,
        heading=heading.text,
        share=largest,
    )
    choices = {
        "one": say("{share:g}%", share=largest),
        "all": say("{share:g}%", share=100 * largest),
    }
    answer = inquiry.choose(
        question_key(place, f"{heading.text} per cent"), asked, place, choices, "plan"
    )
    return 0 if answer == "one" else float("inf")


def _is_coefficient(
    inquiry: Inquiry, heading: InputHeading, place: Place, plain: list[float]
) -> bool:
    """Whether an indexation of 1.1 is a rise of a tenth."""
    assert heading.field is not None
    likely = heading.field.name in (*GROWTH, "on_costs") and all(1 < value < 1.5 for value in plain)
    if not plain or heading.percent or not likely:
        return False
    asked = say(
        "Does {number:g} under {heading!q} mean {number:g}% or {share:.0%}?",
        number=plain[0],
        heading=heading.text,
        share=plain[0] - 1,
    )
    choices = {
        "times": say("{share:g}%", share=round(100 * plain[0] - 100, 6)),
        "percent": say("{share:g}%", share=plain[0]),
    }
    key = question_key(place, f"{heading.text} rise")
    return inquiry.choose(key, asked, place, choices, "plan") == "times"
