"""Which columns are the target, its parts and the students. The intake of 2022 is 628."""

import pytest

from tests.habits import LONG, TOP, WIDE
from tests.offices import YEARS, applicants, intake
from tests.readings import check_reading, evening, parted, summed, with_columns


def times(share):
    return lambda programme, year: round(share * intake(programme, year))


def less(figure):
    return lambda programme, year: intake(programme, year) - figure(programme, year)


def over(above, below, scale=1):
    return lambda programme, year: round(scale * above(programme, year) / below(programme, year), 3)


BOTH, SEXES = summed(intake, evening), {"Men": evening, "Women": less(evening)}
STUDY_YEARS = {"Year 1": intake, "Year 2": times(0.9), "Year 3": times(0.8)}

COLUMNS = {
    "parts and an unknown member": {"Men": evening, "Women": intake, "Unknown": times(0.02)},
    "parts short of their total": SEXES | {"Total": times(1.2)},
    "parts of two counts": {
        "Day applicants": applicants,
        "Evening applicants": times(2),
        "Day entrants": intake,
        "Evening entrants": evening,
        "Entrants total": BOTH,
    },
    "of which, for all": {"Entrants": intake} | {f"of which {s}": f for s, f in SEXES.items()},
    "of which, for some": {"Entrants": intake, "of which men": evening, "of which women": evening},
    "parts of another count": {
        "Entrants": intake,
        "Men applicants": evening,
        "Women applicants": BOTH,
    },
    "parts beside a larger count": SEXES | {"Students": times(1.5)},
    "parts beside a far larger count": SEXES | {"Students": times(30)},
    "rates for men and women": {
        "Zeta men": over(evening, intake),
        "Zeta women": over(intake, BOTH),
    },
    "parts that name one form": {"Day funded": intake, "Day paying": evening},
    "parts that cross only in part": {
        "Day funded": intake,
        "Day paying": evening,
        "Evening paying": times(0.3),
    },
    "a small rival": {"Entrants": intake, "Freshers": times(0.1)},
    "a rival": {"Entrants": intake, "Freshers": times(0.9)},
    "equivalents beside heads": {"FTE": times(0.9), "Headcount": intake},
    "unknown fractions beside unknown counts": {"Zeta": over(intake, BOTH), "Eta": intake},
    "entrants in one year only": {
        "Entrants": lambda p, y: 5 if y == 2022 else None,
        "Admitted": intake,
    },
    "ratios by any name": {
        "Entrants": intake,
        "Applicants": applicants,
        "Zeta": over(applicants, intake),
        "Eta": over(intake, applicants, 100),
        "Theta": over(evening, intake),
        "Foreign students": over(evening, BOTH),
    },
    "places beside applicants": {"Applicants": applicants, "Places": times(1.1)},
    "places beside entrants": {"Entrants": intake, "Places": times(1.1), "Target intake": times(2)},
    "study years that are cohorts": STUDY_YEARS | {"Total": times(2.7)},
    "study years beside the entrants": STUDY_YEARS
    | {"Entrants": times(0.9), "Admitted": times(1.2)},
    "years of entry": {"Year 1": intake, "Year 2": evening, "Total": BOTH},
    "a second year alone": {"Entrants": intake, "Year 2": times(0.9)},
    "new and returning": {"New": intake, "Returning": times(2), "Transfers": evening},
    "new and the total": {"New": intake, "Total": times(3.5)},
    "entrants and transfers in one total": {
        "New": intake,
        "Transfers": times(0.8),
        "Total": times(1.8),
    },
    "enrolled at several intakes": {"Admitted": intake, "Enrolled": times(4)},
    "enrolled at one intake": {"Admitted": times(1.2), "Enrolled": intake},
    "students beyond any programme's length": {"Entrants": intake, "Students": times(20)},
    "some of the students": {
        "Entrants": intake,
        "Foreign students": times(2),
        "Deaf students": evening,
    },
    "all years alone": {"Enrolled, all years": times(4)},
    "entrants and their total": {"Entrants": intake, "Total": times(3.5)},
    "a part of the entrants": {
        "Entrants": intake,
        "Mature entrants": evening,
        "Births": applicants,
    },
    "a count that never adds up": {"Zeta": intake, "Eta": evening, "Theta": times(3)},
    "a whole by its word": {
        "Day entrants": intake,
        "Evening entrants": evening,
        "University entrants": BOTH,
    },
    "one value for a ratio": {"Entrants": intake, "Applicants": times(2), "Zeta": lambda p, y: 0.5},
    "parts beside a larger count by another name": {
        "Day entrants": intake,
        "Evening entrants": evening,
        "Freshers": times(1.6),
    },
}
CASES = {name: with_columns(columns) for name, columns in COLUMNS.items()} | {
    "parts that are named": (
        with_columns({"Zeta": intake, "Eta": evening}),
        {"parts": ("Zeta", "Eta")},
    ),
    "a part that is the target": (with_columns(SEXES), {"targets": ("Women",)}),
    "students under a title of entrants": {"New entrants": with_columns({"Students": intake})},
    "study years down": parted("Study year", STUDY_YEARS),
    "study years down, with the count named": (
        parted("Study year", STUDY_YEARS),
        {"targets": ("Intake",)},
    ),
    "a second year of half": parted("Study year", {"Year 1": intake, "Year 2": times(0.5)}),
    "a second year of half, under a title of entrants": {
        "New students": parted("Study year", {"Year 1": intake, "Year 2": times(0.5)})
    },
    "groups in study years": [
        ["Programme", "Year", "Group", "Study year", "Students"],
        *(
            [p, y, f"{g}{y - n}", n, round(e * share) - n]
            for p, y, e, _ in LONG[:16]
            for n in (1, 2)
            for g, share in (("A", 0.6), ("B", 0.4))
        ),
    ],
    "the region's figures": {
        "Data": with_columns({"Entrants": intake}),
        "Region": [
            ["Year", "Staff", "Average tuition", "Graduates"],
            *([y, 70 + y % 3, 900, 4000 + y] for y in YEARS),
        ],
    },
    "subjects in the headings": [
        ["Year", "Law intake", "Nursing intake", "Total intake", "Births"],
        *([y, a, b, a + b, 9000] for y, a, b in zip(YEARS, WIDE[0][1:], WIDE[1][1:], strict=True)),
    ],
    "subjects after a common heading": [
        ["Year", "Uudet", "Uudet: Law", "Uudet: Nursing", "Uudet: History"],
        *(
            [y, sum(own), *own]
            for y, *own in zip(*(row[1:] for row in [TOP, *WIDE[:3]]), strict=True)
        ),
    ],
}


@pytest.mark.parametrize("case", CASES)
def test_it_is_read_as_recorded(case, tmp_path, recorded):
    check_reading(CASES[case], case, tmp_path, recorded)
