"""The likely input behind a heading that no list has: by its topics, and its figures' size."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import median
from typing import Literal

from core.errors import Place
from core.importing.parsing.words import PLANNED, listed
from core.importing.plan_sheets.fields import CAP, ITEMISED, POST_COST, RETENTION
from core.importing.plan_sheets.headings import (
    INCLUDING,
    ONE_TO,
    PIECEWORK,
    InputHeading,
    amount_in,
    question_key,
    without_years,
)
from core.importing.plan_sheets.keys import year_of
from core.project.meaning.inquiry import Inquiry
from core.project.plan_forms import BUDGETS, Field
from core.project.planning import LONGEST_PROGRAMME
from core.project.questions import Question
from core.project.sources import digest
from core.text import Message, joined, say

Size = Literal[
    "coefficient",
    "months",
    "share",
    "rate",
    "loss",
    "years",
    "heads",
    "hours",
    "staff",
    "money",
    "salary",
    "sum",
]

IGNORE = "ignore"
# The start of the key of the one question about all guesses.
GUESSES = "inputs "
# The same, where each guess moves last year's revenue or cost, so that a budget can bear it out.
MONEY_GUESSES = f"{GUESSES}of money "
_NOT_IN_LAST_YEARS_MONEY = (
    *("retention", "indexation", "pay-rise", "grant-rise", "cost-rise", "years", "cap"),
    *("intake-yield", "group-size", "smallest-group", "fixed-at-entry"),
)
# The first that fits holds. Each has a size of figure, and topics that must all be spoken of.
_RULES: tuple[tuple[str, Size, str], ...] = (
    ("cost_rise", "rate", "growth running"),
    ("pay_rise", "rate", "growth pay"),
    ("pay_rise", "rate", "growth teacher"),
    ("indexation", "rate", "growth fee"),
    ("grant_rise", "rate", "growth state"),
    ("cost_rise", "rate", "growth cost"),
    ("discount", "rate", "discount"),
    ("retention", "loss", "leaving"),
    ("overhead_share", "rate", "centre income"),
    ("on_costs", "rate", "contributions"),
    ("overhead_rate", "rate", "centre"),
    ("retention", "rate", "staying"),
    ("retention", "rate", "leaving"),
    ("on_costs", "share", "pay"),
    ("discount", "share", "aid"),
    ("grant_weight", "coefficient", "coefficient state"),
    ("student_weight", "coefficient", "coefficient student"),
    ("pay_months", "months", "months"),
    ("years", "years", "years"),
    ("ratio", "heads", "teacher student"),
    ("ratio", "heads", "ratio"),
    ("smallest_group", "heads", "least"),
    ("group_size", "heads", "group"),
    ("hours_per_group", "hours", "hours group"),
    ("hours_per_group", "hours", "load group"),
    ("hours_per_post", "hours", "load"),
    ("hours_per_post", "hours", "hours teacher"),
    ("scholarships", "sum", "aid"),
    ("grant", "money", "state student"),
    ("scholarships", "money", "aid student"),
    ("scholarships", "money", "aid average"),
    ("charges", "money", "surcharge"),
    ("charges", "money", "compulsory"),
    ("student_cost", "money", "running"),
    ("grant", "money", "state"),
    ("post_cost", "salary", "teacher pay"),
    ("post_cost", "salary", "pay average"),
    ("post_cost", "salary", "bonus average"),
    ("student_cost", "money", "cost student"),
    ("other_income", "sum", "income"),
    ("post_cost", "salary", "teacher"),
    ("in_post", "staff", "teacher"),
    ("overheads", "sum", "centre"),
    ("tuition", "money", "fee"),
    ("overheads", "sum", "cost"),
    ("hours_per_group", "hours", "group"),
)
_TOPICS = {topic: listed(f"about_{topic}") for _, _, own in _RULES for topic in own.split()}
# Things that a plan has no figure for, such as a dormitory's fee, and the staff who do not teach.
_ELSEWHERE, _OTHER = listed("about_elsewhere", "extra_year"), listed("plan_other")
_BONUS = listed("about_bonus")
EACH, _WHOLE = listed("about_each"), listed("about_whole")
# The bounds of a class or a ratio, and the least fee for a year.
_LEAST_HEADS, _MOST_HEADS, _LEAST_MONEY = 4, 200, 50
# A fee under this share of the largest is a charge beside tuition.
SMALL_FEE = 0.25
_YEARLY_HOURS, _FEW_CREDITS = (100, 2000), 30
# A whole number above this, with no per cent sign, is seldom a rate.
_LARGEST_BARE = 15
# In per cent. Russian has one word for those who leave and for on-costs, which are higher.
_MOST_LEAVING = 20
# A university's sum for a year, and a year's salary, are no smaller in any currency.
_LEAST_SUM, _LEAST_SALARY = 20_000, 5000
MANY_FEES = 100


def asked_field(
    inquiry: Inquiry,
    heading: InputHeading,
    place: Place,
    fields: Sequence[Field],
    likely: Field | None,
    counted: bool = False,
) -> InputHeading:
    """The heading, with the input that the user says it holds, or else with the `likely` one.

    A budget's line that is probably `counted` in the plan already has none.
    """
    kind = likely.kind if likely else "money" * bool(heading.currency)
    first = sorted(fields, key=lambda f: (f is not likely, f is not heading.field, f.kind != kind))
    named = {field.name.replace("_", "-"): field for field in first}
    titles, ignore = {name: f.title for name, f in named.items()}, {IGNORE: say("Leave it out")}
    asked = say(
        "{heading!q} looks like a planning input, but it is not clear which. What does it hold?",
        heading=heading.text,
    )
    if likely:
        asked = say(
            "{heading!q} is taken for {field!q}. Is that what it holds?",
            heading=heading.text,
            field=likely.title,
        )
    if fields == BUDGETS.figures:
        worked_out = {"counted": say("The plan works it out already")}
        ignore = worked_out | ignore if counted else ignore | worked_out
    choices = titles | ignore if likely else ignore | titles
    # Beside "Tuition", "Evening tuition" names a fee too, so neither answer is safe.
    assumed = next(iter(choices)) if likely or counted or not heading.field else ""
    question = Question(asked, place, question_key(place, heading.text), choices, assumed, "plan")
    field = named.get(inquiry.ask(question))
    leaving = field is RETENTION and _TOPICS["leaving"].within(heading.text)
    return replace(heading, field=field, rest="", inverse=leaving)


def likely_field(
    heading: InputHeading, cells: Sequence[str], fields: Sequence[Field]
) -> Field | None:
    named, sizes = {field.name: field for field in fields}, _sizes(heading, cells)
    text = INCLUDING.split(f"{heading.text} {heading.unit}")[1]
    topics = {topic for topic, known in _TOPICS.items() if known.within(text)}
    if heading.field and heading.field.name == "tuition":
        topics -= {"cost"}
    sizes -= set() if "rate" in sizes else {"loss"}
    if topics & {"pay", "cost", "compulsory"}:
        sizes -= {"staff", "heads"}
    counted = PLANNED.within(text) or (heading.field is CAP)
    if counted and not (heading.currency or topics & {"pay", "cost"}):
        sizes -= {"money", "staff", *["heads"] * (str(heading.year) in heading.text)}
        sizes -= set() if topics & {"hours", "load"} else {"hours"}
    if not is_sum(heading, cells):
        sizes -= {"sum"}
    elif _WHOLE.within(heading.text):
        sizes = {"sum"}
    if _is_other_thing(heading):
        return named.get("other_income") if "sum" in sizes and "income" in topics else None
    fitting = (name for name, size, own in _RULES if size in sizes and topics >= set(own.split()))
    return named.get(next(fitting, ""))


def adds_up(field: Field, heading: InputHeading) -> bool:
    """Whether its figure is one item of the input's sum, as a bonus is of the pay."""
    return field.name in ITEMISED or (field is POST_COST and _BONUS.within(heading.text))


def may_be(heading: InputHeading, cells: Sequence[str]) -> bool:
    """Whether the figures are of a size that the heading's input can have."""
    if heading.field is None:
        return False
    sizes = {size for name, size, _ in _RULES if name == heading.field.name}
    sizes |= {"rate"} if heading.field.kind == "share" else set()
    return not sizes or not sizes.isdisjoint(_sizes(heading, cells))


def is_sum(heading: InputHeading, cells: Sequence[str], listed: bool = False) -> bool:
    """Whether it may be a year's amount for the whole university. A budget may list a small one."""
    large = "sum" in _sizes(heading, cells)
    return (large or (listed and bool(heading.currency))) and not EACH.within(
        f"{heading.text} {heading.unit}"
    )


def large_sum(fee: float) -> float:
    """An amount from this size on is the university's, and no one student's or teacher's."""
    return MANY_FEES * max(fee, _LEAST_SUM)


def confirm_together(inquiry: Inquiry, figures: Mapping[str, Message], budgeted: bool) -> None:
    """Makes one question of those that have a likely input, unless the user answers them singly.

    `figures` has, for a heading with one figure, how that was read. Where the office has a budget,
    even one guess is put so, since the budget may bear it out.
    """
    guessed = [
        one
        for one in inquiry.questions
        if one.assumed and IGNORE in one.choices
        if dict(one.message.values).keys() - {"field"} == {"heading"}
    ]
    if (
        len(guessed) < 2 - budgeted
        or any(one.answer for one in guessed)
        or {q.assumed for q in guessed} == {IGNORE}
    ):
        return
    headings = defaultdict[Message, list[Message]](list)
    for one in guessed:
        text = str(dict(one.message.values)["heading"])
        named = joined(filter(None, [say("{name!q}", name=text), figures.get(text)]), " = ")
        headings[one.choices[one.assumed]].append(named)
    meanings = (
        say("{field}: {names}.", field=field, names=joined(names, "; "))
        for field, names in headings.items()
    )
    asked = say(
        "Are these figures understood rightly?\n{meanings}", meanings=joined(meanings, "\n")
    )
    choices = {"yes": say("Yes"), "each": say("No: ask about each")}
    # The key changes with the guesses, so that a new one is never confirmed unseen.
    key = GUESSES if any(q.assumed in _NOT_IN_LAST_YEARS_MONEY for q in guessed) else MONEY_GUESSES
    key += digest(without_years(" ".join(f"{q.key} {q.assumed}" for q in guessed)))
    if inquiry.ask(Question(asked, None, key, choices, "yes", "plan")) == "yes":
        inquiry.questions[:] = [one for one in inquiry.questions if one not in guessed]


def is_elsewhere(heading: InputHeading, cells: Sequence[str], fields: Sequence[Field]) -> bool:
    """Whether it is plainly none of the plan's inputs, and so needs no question."""
    return _is_other_thing(heading) and not likely_field(heading, cells, fields)


def may_move_money(heading: InputHeading, cells: Sequence[str]) -> bool:
    """Whether a figure that is left out is worth naming: an amount, a rate, or a known input."""
    sized = {"share", "money"} & _sizes(heading, cells) and not _OTHER.within(heading.text)
    known = heading.field or _TOPICS["load"].within(heading.text)
    return bool(heading.currency or known or (sized and not all(map(year_of, cells))))


def _is_other_thing(heading: InputHeading) -> bool:
    """A count of credits is none of the plan's inputs, but a fee for each credit is one."""
    other = _ELSEWHERE.within(heading.text) and heading.span != "credit"
    return other or PIECEWORK.within(heading.text)


def is_for_a_student(heading: InputHeading, cells: Sequence[str]) -> bool:
    """Whether it is an amount of money for each student."""
    each = EACH.within(heading.text) and _TOPICS["student"].within(heading.text)
    return each and "money" in _sizes(heading, cells) and not _ELSEWHERE.within(heading.text)


def _sizes(heading: InputHeading, cells: Sequence[str]) -> set[Size]:
    """What figures of this size can be."""
    if any(map(ONE_TO.fullmatch, cells)):
        return {"heads"}
    figures = [abs(amount) for text in cells if (amount := amount_in(text, heading.scale))]
    if not figures:
        return {"rate", "share"} if "0" in cells or "0%" in cells else set()
    value = median(figures) * heading.scale * (_FEW_CREDITS if heading.span == "credit" else 1)
    plain = not (heading.currency or heading.percent)
    if heading.span == "week":
        return {"hours"}
    fits: dict[Size, bool] = {
        "rate": value <= (100 if heading.percent or value % 1 else _LARGEST_BARE)
        and not heading.currency,
        "loss": not heading.currency and value * (100 if value < 1 else 1) < _MOST_LEAVING,
        "share": (value < 1 or heading.percent) and not heading.currency,
        "staff": plain and 2 <= value < _LEAST_SALARY,
        "salary": not heading.percent and value >= _LEAST_SALARY / 12 ** (heading.span == "month"),
        "years": plain and 1 <= value <= LONGEST_PROGRAMME,
        "heads": plain and _LEAST_HEADS <= value <= _MOST_HEADS,
        "months": plain and 12 <= value <= 16,
        "coefficient": plain and 0.1 <= value <= _LEAST_HEADS,
        "hours": plain and _YEARLY_HOURS[0] <= value <= _YEARLY_HOURS[1],
        "money": not heading.percent
        and value
        >= (
            _MOST_HEADS
            if plain and not (heading.field or _TOPICS["compulsory"].within(heading.text))
            else _LEAST_MONEY
        ),
        "sum": not heading.percent and value >= _LEAST_SUM,
    }
    return {size for size in fits if fits[size]}
