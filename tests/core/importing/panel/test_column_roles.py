"""Which columns are the target, its parts and the students. The intake of 2022 is 628."""

import pytest

from tests.habits import LONG, WIDE
from tests.offices import YEARS, applicants, intake
from tests.readings import check_reading, evening, summed, with_columns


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
    "of which, for all": {"Entrants": intake} | {f"of which {s}": f for s, f in SEXES.items()},
    "of which, for some": {"Entrants": intake, "of which men": evening, "of which women": evening},
    "parts of another count": {
        "Entrants": intake,
        "Men applicants": evening,
        "Women applicants": BOTH,
    },
    "parts beside a larger count": SEXES | {"Students": times(1.5)},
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
    "ratios by any name": {
        "Entrants": intake,
        "Applicants": applicants,
        "Zeta": over(applicants, intake),
        "Eta": over(intake, applicants, 100),
        "Theta": over(evening, intake),
        "Foreign students": over(evening, BOTH),
    },
    "study years beside the entrants": STUDY_YEARS
    | {"Entrants": times(0.9), "Admitted": times(1.2)},
    "years of entry": {"Year 1": intake, "Year 2": evening, "Total": BOTH},
    "some of the students": {
        "Entrants": intake,
        "Foreign students": times(2),
        "Deaf students": evening,
    },
    "all years alone": {"Enrolled, all years": times(4)},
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
    "students under a title of entrants": {"New entrants": with_columns({"Students": intake})},
    "groups in study years": [
        ["Programme", "Year", "Group", "Study year", "Students"],
        *(
            [p, y, f"{g}{y - n}", n, round(e * share) - n]
            for p, y, e, _ in LONG[:16]
            for n in (1, 2)
            for g, share in (("A", 0.6), ("B", 0.4))
        ),
    ],
    "subjects in the headings": [
        ["Year", "Law intake", "Nursing intake", "Total intake", "Births"],
        *([y, a, b, a + b, 9000] for y, a, b in zip(YEARS, WIDE[0][1:], WIDE[1][1:], strict=True)),
    ],
}


@pytest.mark.parametrize("case", CASES)
def test_it_is_read_as_recorded(case, tmp_path, recorded):
    check_reading(CASES[case], case, tmp_path, recorded)
