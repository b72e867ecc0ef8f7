"""Where a stream and period come more than once: ask, or do as the user answered."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from core.data.arrays import Floats, Ints
from core.importing.files.sheets import text_of
from core.importing.layout.body import body_of
from core.importing.layout.labels import count_distinct
from core.importing.panel.records import Origin
from core.importing.panel.values import Values, VariableCells
from core.importing.parsing import words
from core.importing.parsing.measures import counts_people, is_rate_or_price
from core.importing.parsing.study_years import study_year_counted
from core.importing.problems import Problem, Remedy
from core.project.questions import answer_options
from core.project.sources import Column, Repeats
from core.text import Message, joined, say

_MOST_VERSIONS = 5


def rule_of(column: VariableCells) -> Repeats:
    origins = [column.records.origins[n] for n in np.unique(column.records.places[:, 0])]
    if any(origin.table.having("summed") for origin in origins):
        return "sum"
    rules = [origin.source.repeats for origin in origins if origin.source.repeats != "ask"]
    return rules[-1] if rules else "ask"


def settle(
    column: VariableCells, values: Values, keys: Ints
) -> tuple[Ints, Floats, tuple[int, int] | None]:
    """For each key with a value: the position of its cell, and the value.

    Last come the positions of two cells that the user must decide between, if there are any.
    """
    filled = np.flatnonzero(~np.isnan(values.numbers))
    order = filled[np.argsort(keys[filled], kind="stable")]
    numbers = values.numbers[order]
    starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    if len(starts) == len(order):
        return order, numbers, None
    sizes = np.diff(starts, append=len(order))
    firsts = np.repeat(starts, sizes)
    differs = numbers != numbers[firsts]
    rule = rule_of(column)
    if rule == "ask" or (rule == "both" and sizes.max() > _MOST_VERSIONS):
        # A row pasted twice does no harm. Many equal rows in one table are things to count.
        tables = count_distinct(column.records.places[:, 0])
        many = tables == 1 and sizes.max() > 2 and len(order) > 1.25 * len(starts)
        many = many and counts_people(column.name) and numbers.any()
        odd = np.flatnonzero(firsts != np.arange(len(order)) if many else differs)
        if len(odd):
            at = odd[order[odd].argmin()]
            return order[starts], numbers[starts], (int(order[firsts[at]]), int(order[at]))
    if rule == "last":
        return order[starts + sizes - 1], numbers[starts + sizes - 1], None
    if rule in ("ask", "first", "both"):
        return order[starts], numbers[starts], None
    if values.categories:
        mixed = np.add.reduceat(differs, starts) > 0
        return order[starts], np.where(mixed, np.nan, numbers[starts]), None
    # A price, or the region's births repeated on each row, does not add up.
    adds = rule == "count" or counts_people(column.name) or words.VALUE.are(column.name)
    adds = adds or bool(study_year_counted(column.name))
    adds = adds or (differs.any() and not is_rate_or_price(column.name))
    return order[starts], np.add.reduceat(numbers, starts) / (1 if adds else sizes), None


def ask(column: VariableCells, pair: tuple[int, int], subject: Message, keys: Ints) -> Problem:
    """The problem of a figure that comes twice.

    `subject` is the stream and period, and `keys` are those of the cells with a value.
    """
    earlier, later = map(column.records.origin, pair)
    source, table, other = later.source, later.table, column.records.place(pair[0])
    text = say(
        "{subject} comes twice: {name!q} is {here} here and {there} in {place}.",
        subject=subject,
        name=column.name,
        here=text_of(column.cells[pair[1]]),
        there=text_of(column.cells[pair[0]]),
        place=other.cell if earlier.sheet is later.sheet else other.message,
    )
    rules: dict[str, Message] = {
        "sum": say("Add them up"),
        "first": say("Keep the first"),
        "last": say("Keep the last"),
    }
    if np.unique(keys, return_counts=True)[1].max() <= _MOST_VERSIONS:
        rules["both"] = say("Keep both, as two columns")
    option = answer_options("repeats", rules)
    answers = []
    if earlier is later:
        for extra in _telling_apart(later, *column.records.places[list(pair), 1].tolist()):
            changed = source.with_table(table, table.with_role("breakdown", extra.index))
            answers.append(Remedy(say("Keep them apart by {name!q}", name=extra.name), changed))
    elif earlier.source is source:
        unused = source.with_table(table, table.but(role="view"))
        answers.append(Remedy(say("Leave out this table of {sheet!q}", sheet=table.sheet), unused))
        option = joined([say("Choose one sheet with --sheet."), option])
    answers += [Remedy(label, source.but(repeats=rule)) for rule, label in rules.items()]
    return Problem(text, column.records.place(pair[1]), tuple(answers), option)


def _telling_apart(origin: Origin, first: int, second: int) -> Iterator[Column]:
    """The columns of a few labels in which these two rows differ."""
    body = body_of(origin.sheet, origin.table).sample
    for column in origin.table.having("value", "faculty", "attribute", "code", "ignore"):
        cells = [origin.sheet.cell(row, column.index) for row in (first, second)]
        worded = column.role != "value" or not any(map(str.isdigit, text_of(cells[0])))
        few = len(body.labels(column.index).present) <= len(body) / 2
        if column.name and cells[0] != cells[1] and worded and few:
            yield column
