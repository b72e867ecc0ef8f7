"""Rows that the tests of offices' habits share, and the check that each habit must pass."""

from tests.offices import (
    PROGRAMMES,
    YEARS,
    applicants,
    expected,
    intake,
    long_rows,
    opened,
    read,
    values_of,
    wide_rows,
    write_csv,
    write_xlsx,
)
from tests.readings import labels, layout, ledger

PLAIN = expected("Intake")
HEADER, *LONG = long_rows()
TOP, *WIDE = wide_rows()
SUMS = [sum(intake(p, y) for p in PROGRAMMES) for y in YEARS]
MEASURES = (("Enrolled", intake), ("Applicants", applicants))


def across(spell):
    return [["Programme", *map(spell, YEARS)], *WIDE]


def one_year(year):
    return [["Programme", "Enrolled", "Applicants"], *([p, *r] for p, y, *r in LONG if y == year)]


def transposed(rows):
    return [list(line) for line in zip(*rows, strict=True)]


def renamed(values, names):
    return {(names.get(u, u), y, names.get(v, v)): value for (u, y, v), value in values.items()}


def check_habit(sheets, values, folder):
    """`sheets` are rows, or rows by sheet. Plain rows must also hold those values as text.

    Gives the rest of the reading, to be recorded.
    """
    study = opened(write_xlsx(folder / "book.xlsx", sheets)).study
    assert values_of(study.figures) == values
    assert not any(question.choices for question in study.project.questions)
    if isinstance(sheets, list):
        width = max(map(len, sheets))
        padded = [[*row, *[None] * (width - len(row))] for row in sheets]
        assert read(write_csv(folder / "table.csv", padded, ";")) == values
    notes = [str(question.note) for question in study.project.questions]
    return ["; ".join(filter(None, [layout(study), labels(study), ledger(study), *notes]))]
