"""What a figure of the target means."""

from __future__ import annotations

from enum import IntEnum

from core.text import Message, say

# Planned students are a variable of their own, named after the count with this added.
PLAN_SUFFIX = "(plan)"


class Status(IntEnum):
    """What a figure of the target means. The numbers are stored in projects."""

    COUNTED = 0
    PARTIAL = 1
    PLANNED = 2
    MISSING = 3
    NOT_ON_OFFER = 4


STATUS_NAMES: dict[Status, Message] = {
    Status.COUNTED: say("Counted"),
    Status.PARTIAL: say("Partly counted"),
    Status.PLANNED: say("Planned or still to come"),
    Status.MISSING: say("Missing"),
    Status.NOT_ON_OFFER: say("Not on offer"),
}
