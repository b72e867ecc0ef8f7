"""Whole results, kept as text beside their tests, so that none changes unnoticed.

Other tests check figures by separate arithmetic. These hold everything else as it was when the
docs' accuracy was measured. After a change that is meant, run the test with RECORD=1, read the
difference, and measure again what it touches.
"""

import dataclasses
import os
from collections.abc import Mapping
from numbers import Real

import numpy as np
from pydantic import BaseModel

from core.text import Message


def shown(value):
    """On one line, with five digits."""
    if isinstance(value, str | Message):
        return str(value).replace("\n", " ")
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, Real):
        return f"{round(float(value), 6) + 0:.5g}" if abs(value) < 1e4 else f"{value:.0f}"
    if isinstance(value, BaseModel):
        value = value.model_dump(exclude_defaults=True)
    elif dataclasses.is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, Mapping):
        return f"({', '.join(f'{shown(key)}: {shown(own)}' for key, own in value.items())})"
    return "-" if value is None else f"[{', '.join(map(shown, value))}]"


def check_recorded(path, lines):
    """Each line is a label and its values."""
    text = [
        f"{shown(label)}: {' | '.join(map(shown, values))}".rstrip() for label, *values in lines
    ]
    if os.environ.get("RECORD"):
        path.parent.mkdir(exist_ok=True)
        path.write_text("\n".join(text) + "\n", "utf-8", newline="\n")
    assert text == path.read_text("utf-8").splitlines(), __doc__
