"""Lists of applicants, and counts within seasons."""

from datetime import date, timedelta

import pytest

from tests.habits import LONG
from tests.offices import PROGRAMMES, applicants, intake, long_rows
from tests.readings import check_reading, evening, with_columns


def listed(columns, rows=48):
    """Each of the `columns` is a function of the row's number, or cells that come in turn."""
    cells = (
        [own(n) if callable(own) else own[n % len(own)] for own in columns.values()]
        for n in range(rows)
    )
    return [list(columns), *cells]


def day(after=0, every=1, month=3):
    """Applicants come over two months, in 2021 and then in 2022."""
    return lambda n: (
        None if n % every else date(2021 + n // 24, month, 1) + timedelta(2 * (n % 24) + after)
    )


def logged(headings, cells, years=(2021, 2022), weeks=6):
    """Law's rising counts. `cells` gives a row's first cells from its year and week."""
    rows = ([*cells(y, w), 10 * w + y % 10] for y in years for w in range(1, weeks + 1))
    return [headings, *rows]


def monday(year, week):
    return date(year, 6, 1) + timedelta(weeks=week)


BASE = {"Programme": ("Law", "Law", "Art"), "Year": lambda n: 2021 + n // 24}
NUMBER = {"Applicant no": lambda n: 7000 + n}
STATUS = {"Status": ("Enrolled", "Rejected", "Offer declined", "Enrolled")}
DATED = ["Year", "Date", "Applications"]

CASES = {
    "statuses": listed(BASE | STATUS),
    "an unknown status": listed(BASE | {"Status": ("Enrolled", "Rejected", "Parked", "Offer")}),
    "statuses under an unknown heading": listed(BASE | {"Tila": STATUS["Status"]}),
    "ticks": listed(
        BASE | {"Admitted": (1, 1, 0, 1), "Enrolled": ("yes", "no"), "Deaf": ("no", "yes")}
    ),
    "labels of applicants": listed(
        NUMBER
        | BASE
        | {
            "Faculty": ("Social", "Social", "Fine"),
            "Level": ("Bachelor", "Bachelor", "Master"),
            "Mode": ("Day", "Evening"),
            "Campus": ("Oulu",),
            "Sex": ("M", "F", "F", "M", "F"),
            "Department": ("One", "Two", "Two", "Two", "One"),
        }
    ),
    "a programme that is named": (
        listed(NUMBER | BASE | {"Mode": ("Day", "Evening"), "Town": ("Oulu", "Pori")}),
        {"unit": ("Town",)},
    ),
    "faculties for programmes": listed(
        NUMBER | {"Faculty": ("Social", "Fine"), "Year": BASE["Year"]}
    ),
    "one person twice": listed({"Applicant no": lambda n: 7000 + n // 2} | BASE | STATUS),
    "namesakes": listed({"Surname": lambda n: f"Name {chr(65 + n // 2)}"} | BASE | STATUS),
    "numbers of one length": listed(
        {"Tunnus": lambda n: 310000 + 977 * n} | BASE | {"Pisteet": (61, 75, 88, 90, 52)}
    ),
    "running numbers": listed(
        {"Tunnus": lambda n: 95 + n} | BASE | {"Pisteet": (61, 75, 88, 90, 52)}
    ),
    "names and no figures": listed(
        {"Nimi": lambda n: f"Aa {chr(65 + n % 24)}{chr(97 + n // 24)}"} | BASE
    ),
    "scores and statuses": listed(BASE | STATUS | {"Pisteet": lambda n: 40 + n * n % 31}),
    "a short list with numbers": listed(NUMBER | BASE, 8),
    "a short list without": listed(BASE | STATUS, 8),
    "counts by status": [
        ["Programme", "Year", "Status", "Count"],
        *(
            [p, y, s, f(p, y)]
            for p, y, *_ in LONG
            for s, f in (("Enrolled", intake), ("Admitted", applicants))
        ),
    ],
    "rows that are to be counted": (
        listed(BASE | {"Deaf": ("no", "yes"), "Mode": ("Day", "Evening")}),
        {"repeats": "count"},
    ),
    "a total under the list": [*listed(NUMBER | BASE), [48, "Total"]],
    "an applicant with no year": [
        row if n != 1 else [*row[:2], None] for n, row in enumerate(listed(NUMBER | BASE))
    ],
    "a year in which nobody applied": listed(
        NUMBER
        | {
            "Programme": lambda n: "Art" if n in (0, 47) else "Law",
            "Year": lambda n: 2020 + n // 16,
        }
    ),
    "dates of stages": listed(
        NUMBER
        | {"Programme": BASE["Programme"], "Date of birth": lambda n: date(2003, 1, 1 + n % 28)}
        | {
            "Applied": day(),
            "Offer date": day(9, 2),
            "Enrolled": day(20, 4),
            "Withdrawn": day(30, 8),
        }
    ),
    "dates across New Year": listed(
        NUMBER | {"Programme": BASE["Programme"], "Date": day(month=12)}
    ),
    "dates with unknown headings": listed(
        NUMBER | BASE | {"Haettu": day(), "Valittu": day(9, 2), "Aloitti": day(20, 4)}
    ),
    "dates that lost their format": listed(
        NUMBER | BASE | {"Application date": lambda n: day()(n).toordinal() - 693594}
    ),
    "a list beside a yearly table": {
        "Intake": with_columns({"Enrolled": intake}, range(2015, 2021)),
        "Export": listed(NUMBER | BASE | {"Applied": day(), "Enrolled": day(20, 4)}),
    },
    "an undated list beside a yearly table": {
        "Intake": long_rows(),
        "Export": listed(BASE | STATUS),
    },
    "counts by date": logged(DATED, lambda y, w: (y, monday(y, w))),
    "counts by date alone": logged(DATED[1:], lambda y, w: [monday(y, w)]),
    "one rising stretch": logged(DATED[1:], lambda y, w: [monday(y, w)], [2022]),
    "one stretch, said to be to date": logged(
        ["Date", "Applications to date"], lambda y, w: [monday(y, w)], [2022]
    ),
    "counts by week": logged(["Year", "Week", "Applications"], lambda y, w: (y, w + 20)),
    "counts by day": logged(["Year", "Day", "Applications"], lambda y, w: (y, w)),
    "weeks to go": logged(["Year", "Weeks left", "Applications"], lambda y, w: (y, 7 - w)),
    "a week beside each date": logged(
        ["Year", "Week", *DATED[1:]], lambda y, w: (y, w, monday(y, w))
    ),
    "a sheet for each season": {
        f"Season {y}": logged(["Week", "Applications to date"], lambda y, w: [w], [y])
        for y in (2021, 2022)
    },
    "weeks across": {
        "Applications": [
            ["Programme", "Year", *(f"Week {w}" for w in range(1, 6))],
            *(["Law", y, *(10 * w + y % 10 for w in range(1, 6))] for y in (2021, 2022)),
        ]
    },
    "dates across": {
        "Applications to date": [
            ["Programme", *(monday(2022, w) for w in range(5))],
            *([p, *range(len(p), 50, 10)] for p in PROGRAMMES),
        ]
    },
    "columns that are named": (
        logged(["Kausi", "Viikko", "Hakijat"], lambda y, w: (y, w)),
        {"seasonal": True, "season": "Kausi", "date": "Viikko"},
    ),
    "places, rates and leavers beside the counts": logged(
        [*DATED[:2], "Places", "Yield", "Withdrawn", "Target", "Applications"],
        lambda y, w: (y, monday(y, w), 50, 0.5, w, 70),
    ),
    "day and evening beside the years": with_columns(
        {"Day": intake, "Evening": evening, "Applicants": applicants}
    ),
    "two counts for a day": [
        *logged(DATED, lambda y, w: (y, monday(y, w))),
        [2022, monday(2022, 6), 63],
    ],
    "a count below zero": [
        *logged(DATED, lambda y, w: (y, monday(y, w))),
        [2022, monday(2022, 7), -1],
    ],
    "fees beside the seasons": {
        "Log": logged(DATED, lambda y, w: (y, monday(y, w))),
        "Fees": [["Year", "Tuition"], [2021, 900], [2022, 950]],
    },
    "no column of programmes": listed(NUMBER | {"Town": ("Oulu", "Pori"), "Year": BASE["Year"]}),
    "too many schools to be faculties": listed(
        NUMBER
        | {"School": lambda n: f"School {chr(65 + n % 23)}{chr(97 + n % 2)}", "Year": BASE["Year"]},
        96,
    ),
    "an unknown status of few": listed(BASE | {"Status": lambda n: "Enrolled" if n else "Parked"}),
    "a status that nobody knows": listed(BASE | {"Status": ("Aa",)}),
    "a count with no date": [
        *logged(
            [*DATED[:2], "Applications to date"],
            lambda y, w: (y, None if (y, w) == (2021, 1) else monday(y, w)),
        )
    ],
    "a season with no counts": logged(
        [*DATED[:2], "Applications to date"], lambda y, w: (y, monday(y, w))
    )[:1]
    + [[2022, monday(2022, w), "-"] for w in range(5)],
    "figures that rise and fall": [
        DATED[1:],
        *([monday(2022, w), 50 + w * w % 7] for w in range(9)),
    ],
    "two stages of one season": logged(
        ["Date", "Offers", "Applications"], lambda y, w: [monday(y, w), 3 * w], [2022]
    ),
    "a log whose period is named": (
        logged(DATED[1:], lambda y, w: [monday(y, w)]),
        {"period": "Date"},
    ),
    "two readings a season": logged(DATED, lambda y, w: (y, monday(y, 9 * w)), weeks=2),
}


@pytest.mark.parametrize("case", CASES)
def test_it_is_read_as_recorded(case, tmp_path, recorded):
    check_reading(CASES[case], case, tmp_path, recorded)
