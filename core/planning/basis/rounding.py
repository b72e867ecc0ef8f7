"""Whole students."""

from __future__ import annotations

import numpy as np

from core.data.arrays import Floats

# Far more than a product's floating-point error, and far less than a student.
_SLACK = 1e-9


def whole_students(values: Floats) -> Floats:
    """Rounded to whole students.

    Halves go up, as in Excel, so that the exported formulas give the same figures.
    """
    return np.floor(values + (0.5 + _SLACK))


def whole_together(values: Floats) -> Floats:
    """Rounded so that every run of rows with a whole sum keeps that sum."""
    return np.diff(whole_students(values.cumsum(axis=0)), axis=0, prepend=0)
