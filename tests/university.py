"""An untidy university, in which no two figures are alike and every planning input is in use."""

import numpy as np

YEARS, NEXT = range(2013, 2027), 2027
# Faculty, programme, form, funding, usual demand, places, and its first and last year.
STREAMS = (
    ("Social", "Law", "Full-time", "State-funded", 90, 60, 2013, 2099),
    ("Social", "Law", "Full-time", "Fee-paying", 140, None, 2013, 2099),
    ("Social", "Law", "Part-time", "Fee-paying", 11, None, 2013, 2099),
    ("Social", "Latin", "Full-time", "Fee-paying", 24, None, 2013, 2025),
    ("Health", "Nursing", "Full-time", "State-funded", 55, 80, 2013, 2099),
    ("Health", "Nursing", "Full-time", "Fee-paying", 75, None, 2013, 2099),
    ("Health", "Optics", "Full-time", "Fee-paying", 6, None, 2025, 2099),
)
FEES = {"Law": 4000, "Latin": 2500, "Nursing": 5200, "Optics": 6100}
GOING_ON = {"Law": (0.85, 0.93, 1.04), "Latin": (0.7, 0.9), "Nursing": (0.9, 0.8), "Optics": (1,)}


def chance(*key):
    return np.random.default_rng(list(str(key).encode()))


def fee(programme, year):
    swing = chance("fee", programme, year).normal(0, 0.1)
    return round(FEES[programme] * np.exp(0.03 * (year - 2020) + swing), -1)


def visitors(year):
    """Those at the open days, less the usual number. They act a year later."""
    return int(chance("visitors", year).integers(-400, 400))


def demand(stream, year):
    _, programme, _, funding, usual, *_ = stream
    dearer = fee(programme, year) / FEES[programme] if funding == "Fee-paying" else 1
    mean = usual / dearer * np.exp(visitors(year - 1) / 2500)
    return round(mean + chance(stream, year).normal(0, 0.4) * mean**0.5)


def places(stream, year):
    return stream[5] and stream[5] + 5 * (year % 3)


def entrants(stream, year):
    running = stream[6] <= year <= stream[7]
    return min(demand(stream, year), places(stream, year) or 10**6) * running


def roll(stream, year):
    """The students in each study year."""
    rates = GOING_ON[stream[1]]
    shares = np.cumprod([1, *rates]) * chance("roll", stream, year).normal(1, 0.03, len(rates) + 1)
    later = [round(entrants(stream, year - age) * shares[age]) for age in range(1, len(shares))]
    return [entrants(stream, year), *later]


def intake_sheet(years=YEARS):
    rows = [["Faculty", "Programme", "Form", "Funding", "Year"]]
    rows[0] += ["Places", "Applications", "Pass mark", "Enrolled"]
    for stream in STREAMS:
        for year in (year for year in years if entrants(stream, year)):
            applied = 3 * demand(stream, year) + year % 7
            mark = stream[5] and 190 + (year * stream[4]) % 37
            rows.append([*stream[:4], year, places(stream, year), applied, mark])
            rows[-1].append(entrants(stream, year))
    return rows


def roll_sheet(years=YEARS[-7:]):
    rows = [[*one[1:4], year, *roll(one, year)] for one in STREAMS for year in years]
    top = ["Programme", "Form", "Funding", "Year", "Year 1", "Year 2", "Year 3", "Year 4"]
    return [top, *(row for row in rows if any(row[4:]))]


def sheets():
    return {
        "Intake": intake_sheet(),
        "Students": roll_sheet(),
        "Tuition": [["Tuition, £"], ["Programme", *YEARS]]
        + [[name, *(fee(name, year) for year in YEARS)] for name in FEES],
        "Open days": [["Year", "Visitors"], *([year, visitors(year)] for year in YEARS)],
        "Next": [["Programme", "Funding", f"Places {NEXT}"]]
        + [[one[1], one[3], places(one, NEXT) + 5] for one in STREAMS if one[5]],
        "Programmes": [
            ["Programme", "Largest group", "Smallest group", "Discount", "Cost per student"],
            ["Law", 30, 12, 0.08, 420],
            ["Latin", None, None, None, 300],
            ["Health", 18, None, 0.02, 1350],
        ],
        "Hours": [
            ["Programme", "Study year", "Department", "Hours per group", "Hours per student"],
            ["All programmes", 1, "Languages", 130, 0],
            ["Social", None, "Humanities", 410, 2.5],
            ["Law / Part-time", None, "Humanities", 190, 3],
            ["Health", None, "Clinic", 620, 7],
        ],
        "Staff": [
            ["Department", "Staff in post", "Cost of a post"],
            ["Languages", 1.5, 31_000],
            ["Humanities", 19, 42_000],
            ["Clinic", 24.5, 47_000],
        ],
        "Norms": [
            ["Norm", "Value"],
            ["Hours per post", 780],
            ["Indexation, %", 3],
            ["Grant", 3100],
            ["On-costs, %", 21],
            ["Overheads", 240_000],
            ["Scholarships", 66_000],
        ],
    }
