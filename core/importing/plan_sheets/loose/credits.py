"""A teacher's load in credit hours, as American colleges count it."""

from __future__ import annotations

from collections.abc import Iterable

from core.data.scopes import ALL
from core.importing.parsing.words import listed
from core.importing.plan_sheets.gathered import Gathered
from core.importing.plan_sheets.loose.items import Item
from core.importing.plan_sheets.units import CREDIT_HOURS
from core.project.plan_forms import ALL_DEPARTMENTS, HOURS, STAFF
from core.text import say

_LOAD, _IN_CREDITS = listed("about_load"), listed("plan_credit_hours")
_AVERAGE = listed("about_average")


def credit_load(items: Iterable[Item]) -> Item | None:
    """The first that is a teacher's load in credit hours."""

    def is_one(item: Item) -> bool:
        words = " ".join([item.heading.text, item.heading.unit, *item.line.remarks])
        # A larger load counts each credit once for every student.
        small = 0 < item.amount <= 2 * CREDIT_HOURS
        return small and _LOAD.within(item.heading.text) and _IN_CREDITS.within(words)

    return next(filter(is_one, items), None)


def take_credit_load(found: Gathered, item: Item) -> None:
    """Where nothing else gives posts, each group is taught a student's credits for the year.

    Sections of an average size draw on all programmes, so there no group is rounded up.
    """
    if found.tables[HOURS.name] or found.norms.get("ratio") or found.gives(STAFF, "ratio"):
        found.unused.append(item.heading.text)
        return
    told = (int(one.assumed) for one in found.inquiry.questions if one.key == "credits")
    credits = next(told, CREDIT_HOURS)
    load = found.norms["hours_per_post"] = item.amount * (
        2 if item.heading.span == "semester" else 1
    )
    sizes = (one.text for one in found.headings if one.field and one.field.name == "group_size")
    average = found.norms.get("group_size") if any(map(_AVERAGE.within, sizes)) else None
    hours = {"hours_per_student": credits / average} if average else {"hours_per_group": credits}
    everyone = {"programme": ALL, "department": str(ALL_DEPARTMENTS)}
    found.give(HOURS, everyone | hours, item.place)
    text = say(
        "Teaching is counted in credit hours: {credits} a year for each group, and {load:g} for "
        "a post.",
        credits=credits,
        load=load,
    )
    found.inquiry.note(text, item.place)
