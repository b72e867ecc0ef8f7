"""A teacher's load in credit hours, as American colleges count it."""

from __future__ import annotations

from collections.abc import Iterable

from core.data.scopes import ALL
from core.importing.parsing.words import listed
from core.importing.plan_sheets.gathered import Gathered
from core.importing.plan_sheets.loose.items import Item
from core.importing.plan_sheets.units import CREDIT_HOURS
from core.project.plan_forms import HOURS, STAFF
from core.text import say

_LOAD, _IN_CREDITS = listed("about_load"), listed("plan_credit_hours")


def take_credit_load(found: Gathered, items: Iterable[Item]) -> None:
    """Where nothing else gives posts, each group is taught a student's credits for the year."""
    if found.tables[HOURS.name] or found.norms.get("ratio") or found.gives(STAFF, "ratio"):
        return
    told = (int(one.assumed) for one in found.inquiry.questions if one.key == "credits")
    credits = next(told, CREDIT_HOURS)
    for item in items:
        heading = item.heading
        words = " ".join([heading.text, heading.unit, *item.line.remarks])
        if not (_LOAD.within(heading.text) and _IN_CREDITS.within(words)):
            continue
        load = item.amount * (2 if heading.span == "semester" else 1)
        # A larger load counts each credit once for every student.
        if 0 < load <= 2 * credits:
            found.norms["hours_per_post"] = load
            hours = {"department": str(say("All departments")), "hours_per_group": credits}
            found.give(HOURS, {"programme": ALL} | hours, item.place)
            found.unused[:] = [text for text in found.unused if text != heading.text]
            text = say(
                "Teaching is counted in credit hours: {credits} a year for each group, and "
                "{load:g} for a post.",
                credits=credits,
                load=load,
            )
            found.inquiry.note(text, item.place)
            return
