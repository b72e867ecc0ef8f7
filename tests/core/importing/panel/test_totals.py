"""Totals among the rows, beside rows that only look like them. The intake of 2022 is 628."""

import pytest

from tests.habits import HEADER, LONG, SUMS, TOP, WIDE
from tests.offices import YEARS, intake, wide_rows
from tests.readings import check_reading, evening, parted, summed


def line(name, *rows, times=1.0):
    return [
        name,
        *(round(times * sum(column)) for column in zip(*(r[1:] for r in rows), strict=True)),
    ]


def scaled(times):
    return lambda programme, year: round(times * summed(intake, evening)(programme, year))


LAW, NURSING, HISTORY, PHYSICS = WIDE
MUSIC, ART = (
    ["Music", *(evening("Law", y) for y in YEARS)],
    ["Art", *(30 + y * y % 11 for y in YEARS)],
)
FORMS = {"Day": intake, "Evening": evening}
SIX = [*WIDE, MUSIC, ART]

CASES = {
    "nearly the sum, last": [TOP, *SIX, line("Kaikki", *SIX, times=1.03)],
    "nearly the sum, of too few rows": [TOP, *WIDE[:3], line("Medicine", *WIDE[:3], times=1.04)],
    "well over the sum": [TOP, *SIX, line("Medicine", *SIX, times=1.3)],
    "well under the sum": [TOP, *SIX, line("Medicine", *SIX, times=0.95)],
    "persons, of whom some are in two rows": [TOP, *SIX, line("University", *SIX, times=0.95)],
    "a total that leaves a row out": [TOP, *WIDE, line("Total", *WIDE), MUSIC],
    "a total that leaves a few out": [TOP, *WIDE, line("Total", *WIDE), ["Latin", *[2] * 8]],
    "rows well short of their total": [TOP, *WIDE, line("Total", *WIDE, times=1.25)],
    "rows well past their total": [TOP, *WIDE, line("Total", *WIDE, times=0.8)],
    "rows that are short of late": [TOP, *WIDE, ["Total", *SUMS[:6], 800, 790]],
    "rows that are short in the last year only": [TOP, *WIDE, ["Total", *SUMS[:7], 790]],
    "forms a little short of their totals": parted("Mode", FORMS | {"Total": scaled(1.1)}),
    "forms far short of their totals": parted("Mode", FORMS | {"Total": scaled(2)}),
    "a total with nothing under it": [
        *parted("Mode", FORMS | {"All": scaled(1)})[:7],
        ["History", "All", *HISTORY[1:]],
    ],
    "a faculty that has only its total": [
        ["Faculty", *TOP],
        *(["Arts", *row] for row in (LAW, HISTORY, NURSING, line("Total", LAW, HISTORY, NURSING))),
        ["Music school", "Total", *MUSIC[1:]],
    ],
    "a faculty of one programme": [
        TOP,
        *(line("Oulu", LAW, HISTORY), LAW, HISTORY),
        *(line("Turku", MUSIC), MUSIC),
        *(line("Vaasa", NURSING, PHYSICS), NURSING, PHYSICS),
    ],
    "sums of sums": [
        TOP,
        *(LAW, HISTORY, MUSIC, line("Oulu", LAW, HISTORY, MUSIC)),
        *(NURSING, PHYSICS, line("Turku", NURSING, PHYSICS)),
        line("Suomi", *WIDE, MUSIC),
    ],
    "a sum above, and sums below": [
        TOP,
        line("Suomi", *SIX),
        *(LAW, HISTORY, MUSIC, line("Oulu", LAW, HISTORY, MUSIC)),
        *(NURSING, PHYSICS, ART, line("Turku", NURSING, PHYSICS, ART)),
    ],
    "a sum in the middle": [TOP, LAW, MUSIC, line("Suomi", *WIDE, MUSIC), *WIDE[1:]],
    "a sum of scattered rows": [TOP, LAW, MUSIC, NURSING, line("Oulu", LAW, PHYSICS), ART, PHYSICS],
    "programmes under forms": [
        TOP,
        *(line("Day", LAW, NURSING), LAW, NURSING),
        *(line("Evening", MUSIC, ART), ["Law", *MUSIC[1:]], ["Nursing", *ART[1:]]),
    ],
    "a rounded total of rounded rows": [
        TOP,
        *(
            [name, *(10 * round(n * 1.37) for n in row)]
            for name, *row in [*SIX, line("Suomi", *SIX)]
        ),
    ],
    "a total of a row with gaps": [
        TOP,
        *WIDE,
        ["Music", *["x"] * 4, *MUSIC[5:]],
        line("Suomi", *WIDE, MUSIC),
    ],
    "a sum in two years only": [
        TOP[:3],
        *(row[:3] for row in [MUSIC, ART, line("Design", MUSIC, ART)]),
    ],
    "an indented sum of two years": [
        TOP[:3],
        line("Oulu", LAW, NURSING)[:3],
        *([f"  {name}", *row[:2]] for name, *row in (LAW, NURSING)),
        MUSIC[:3],
    ],
    "a faculty's heading over one programme": [TOP, line("Faculty of Law", LAW), *WIDE],
    "twins": [TOP, *WIDE, line("Optics", PHYSICS)],
    "of which, for all of a row": [
        TOP,
        *(
            row
            for name, first, second in (("Law", MUSIC, ART), ("Nursing", HISTORY, LAW))
            for row in (
                line(name, first, second),
                ["of which day", *first[1:]],
                ["of which evening", *second[1:]],
            )
        ),
    ],
    "of which, straight under the total": [TOP, line("Total", *WIDE), ["of which:"], *WIDE],
    "a rate among the counts": [*wide_rows(), ["Pass rate", *[0.75] * 8]],
    "a closing row of targets": [*wide_rows(), ["Target", *[650] * 8]],
    "a closing diploma": [*wide_rows(), ["CAP", *[6] * 8]],
    "a member that adds up the others": parted("Ryhmä", FORMS | {"Kaikki": scaled(1)}),
    "a blank member that adds up the others": parted("Ryhmä", {None: scaled(1)} | FORMS),
    "two breakdowns under each total": parted(
        "Ryhmä",
        {"Men": scaled(0.4), "Women": lambda p, y: scaled(1)(p, y) - scaled(0.4)(p, y)}
        | FORMS
        | {"Total": scaled(1)},
    ),
    "a total beside a fee": [
        ["Programme", "Year", "Tuition", "Enrolled"],
        *([p, y, 900 + y % 7, e] for p, y, e, _ in LONG),
        *(["Suomi", y, 900, s] for y, s in zip(YEARS, SUMS, strict=True)),
    ],
    "a programme that opens late, under its faculty's sum": [
        HEADER[:3],
        *(
            [row[0], y, row[at]]
            for at, y in enumerate(YEARS, 1)
            for own in [[LAW, *[MUSIC] * (y > 2017), HISTORY]]
            for row in (line("Oulu", *own), *own, line("Turku", NURSING, ART), NURSING, ART)
        ),
    ],
    "a rate among counts that are often halves": [
        TOP,
        *([name, *(n + 0.5 * (at < 3) for at, n in enumerate(row))] for name, *row in WIDE),
        ["Pass rate", *[0.75] * 8],
    ],
    "whole figures under a word for a rate": [*wide_rows(), ["Age studies", 0.5, *[9] * 7]],
    "rows of shares only": [TOP, *([f"{name} %", *row] for name, *row in WIDE)],
    "the same students in two blocks": [
        ["Block", *TOP],
        *(["Subjects", *row] for row in WIDE),
        ["Towns", "Oulu", *(s - 200 for s in SUMS)],
        ["Towns", "Pori", *[200] * 8],
    ],
    "a short total beside an empty cell": [
        TOP,
        [*LAW[:7], "x", "x"],
        *WIDE[1:],
        line("Total", *WIDE),
    ],
}


@pytest.mark.parametrize("case", CASES)
def test_it_is_read_as_recorded(case, tmp_path, recorded):
    check_reading(CASES[case], case, tmp_path, recorded)
