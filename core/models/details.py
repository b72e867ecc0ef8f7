"""The lines about a fit that several networks share."""

from __future__ import annotations

import math

from core.models.interface import Detail
from core.text import say, say_count


def training_detail(epochs: int, published: bool) -> Detail:
    if published:
        text = say_count(
            "{count} epoch, published preset", "{count} epochs, published preset", epochs
        )
    else:
        text = say_count("{count} epoch, default preset", "{count} epochs, default preset", epochs)
    return Detail(say("Training"), text)


def error_details(training: float, control: float) -> list[Detail]:
    """A fit's errors, for its report.

    Each error is relative to that of the last value, and NaN where it was not measured.
    """
    return [
        Detail(label, say("{error:.2f} times the last value's", error=error))
        for label, error in ((say("Training error"), training), (say("Control error"), control))
        if math.isfinite(error)
    ]
