"""A simulated university, in which four of the twelve starter factors act."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from core.data.streams import stream_name
from core.exporting.template import INTAKE, PRICES, REGION, Rows, blank_sheets, norm_rows
from core.project import plan_forms as forms
from core.project.planning import MOST_STUDENTS, Norms
from core.text import Message, say
from resources.makers.season import SEASON, season_rows

SEED = 2026
YEARS = range(2011, 2027)
BIRTHS_FROM = 1990
_BIRTHS, _FEE = say("Regional births"), say("Tuition to income")
# Factor: its lag in years, and the per cent that intake moves when it rises by one per cent.
PLANTED = {
    _BIRTHS: (18, 1.0),
    _FEE: (1, -0.9),
    say("Prestige score"): (2, 0.7),
    say("Demand for graduates"): (3, 0.4),
}
# Each programme's factors are simulated from this many years before the first intake.
_LEAD = 4
# The years in which students were counted by study year.
_CENSUS_YEARS = YEARS[-5:]
_FULL_TIME, _PART_TIME = say("Full-time"), say("Part-time")
_FUNDED, _PAYING = say("Funded"), say("Fee-paying")
_TECHNOLOGY, _BUSINESS = say("Technology"), say("Business and Law")
_HEALTH, _HUMANITIES = say("Health"), say("Humanities")
_YES, _NO = say("Yes"), say("No")
_PART_TIME_FEE = 0.6


@dataclass(frozen=True)
class SimulatedProgramme:
    name: Message
    faculty: Message
    size: int
    opened: int = YEARS[0]
    # The shares of its intake that are funded, and that study part-time.
    funded: float = 0
    part_time: float = 0
    years: int = 4
    # The faculty's second department teaches it.
    second: bool = False
    # More want its funded places than there are.
    selective: bool = False

    @property
    def streams(self) -> list[tuple[Message, Message, float]]:
        shares = (
            (_FULL_TIME, _FUNDED, self.funded),
            (_FULL_TIME, _PAYING, 1 - self.funded - self.part_time),
            (_PART_TIME, _PAYING, self.part_time),
        )
        return [stream for stream in shares if stream[2]]


PROGRAMMES = (
    SimulatedProgramme(say("Computing"), _TECHNOLOGY, 330, funded=0.4, second=True),
    SimulatedProgramme(say("Data Science"), _TECHNOLOGY, 120, 2019, second=True),
    SimulatedProgramme(say("Civil Engineering"), _TECHNOLOGY, 140, funded=0.5),
    SimulatedProgramme(say("Electrical Engineering"), _TECHNOLOGY, 110),
    SimulatedProgramme(say("Architecture"), _TECHNOLOGY, 70, years=5),
    SimulatedProgramme(say("Management"), _BUSINESS, 280, part_time=0.3),
    SimulatedProgramme(say("Accounting"), _BUSINESS, 170, part_time=0.35),
    SimulatedProgramme(say("Marketing"), _BUSINESS, 130),
    SimulatedProgramme(
        say("Law"), _BUSINESS, 240, funded=0.25, part_time=0.25, second=True, selective=True
    ),
    SimulatedProgramme(say("Logistics"), _BUSINESS, 60, 2016),
    SimulatedProgramme(say("Nursing"), _HEALTH, 190, funded=0.6, selective=True),
    SimulatedProgramme(say("Psychology"), _HEALTH, 210, funded=0.3, second=True),
    SimulatedProgramme(say("Physiotherapy"), _HEALTH, 80, 2014),
    SimulatedProgramme(say("Pharmacy"), _HEALTH, 90, years=5),
    SimulatedProgramme(say("Teacher Education"), _HUMANITIES, 150, funded=0.6),
    SimulatedProgramme(say("Modern Languages"), _HUMANITIES, 75),
    SimulatedProgramme(say("Journalism"), _HUMANITIES, 55),
    SimulatedProgramme(say("History"), _HUMANITIES, 26),
)

DEPARTMENTS = {
    _TECHNOLOGY: (say("Engineering"), say("Computer Science")),
    _BUSINESS: (say("Business"), say("Legal Studies")),
    _HEALTH: (say("Health Sciences"), say("Behavioural Sciences")),
    _HUMANITIES: (say("Arts and Education"),),
}


def example_sheets() -> dict[Message, Rows]:
    sheets = blank_sheets()
    del sheets[forms.STUDENTS.title]
    _simulate(sheets)
    sheets[SEASON] = season_rows(sheets[INTAKE], SEED + 2)
    _add_planning(sheets)
    return sheets


def _simulate(sheets: dict[Message, Rows]) -> None:
    random = np.random.default_rng(SEED)
    span = len(YEARS) + _LEAD

    def wander(step: float, memory: float, length: int = span) -> np.ndarray:
        path = random.normal(0, step, length)
        for year in range(1, length):
            path[year] += memory * path[year - 1]
        return np.exp(path)

    def stages(*names: Message, switching: float) -> list[Message]:
        moves = np.cumsum(random.random(span) < switching) + random.integers(len(names))
        return [names[move % len(names)] for move in moves]

    born = np.arange(BIRTHS_FROM, YEARS.stop)
    wave = 1 + 0.13 * np.cos((born - 2013) / 4.2)
    births = np.round(21_000 * wave * wander(0.035, 0.6, len(born)))
    rivals = np.round(14 * wander(0.08, 0.8, len(born)))
    sheets[REGION] += [
        [int(year), count, competing if year >= YEARS[0] - _LEAD else None]
        for year, count, competing in zip(born, births, rivals, strict=True)
    ]
    income = 9_000 * 1.025 ** np.arange(span) * wander(0.05, 0.6)
    low, medium, high = say("Low"), say("Medium"), say("High")
    offers = say("Full-time only"), say("Full and part-time"), say("Also online")
    for programme in PROGRAMMES:
        postgraduate = random.integers(-span, 2 * span)
        fees = np.round(random.uniform(0.24, 0.36) * wander(0.07, 0.6) * income, -1)
        own: dict[Message, np.ndarray | list[Message]] = {
            _FEE: np.round(fees / income, 3),
            say("Price against rivals"): np.round(wander(0.06, 0.6), 2),
            say("Study forms"): stages(*offers, switching=0.12),
            say("Alternative programmes"): np.round(5 * wander(0.2, 0.7)),
            say("Postgraduate school"): [_YES if y >= postgraduate else _NO for y in range(span)],
            say("Entry requirements"): stages(low, medium, high, medium, switching=0.15),
            say("Demand for graduates"): np.round(3 * programme.size * wander(0.12, 0.6)),
            say("Graduate pay"): np.round(random.uniform(24e3, 41e3) * wander(0.04, 0.8), -2),
            say("Prestige score"): np.round(random.uniform(45, 70) * wander(0.08, 0.6), 1),
            say("State accreditation"): stages(*[_YES] * 5, _NO, switching=0.3),
        }
        demand, pulls = programme.size * wander(0.02, 0.8, len(YEARS)), {}
        for factor, (lag, strength) in PLANTED.items():
            series = np.asarray(own.get(factor, births), dtype=float)
            acting = series[len(series) - len(YEARS) - lag : len(series) - lag]
            pulls[factor] = (acting / acting.mean()) ** strength
        years = [(index, year) for index, year in enumerate(YEARS) if year >= programme.opened]
        for form, funding, share in programme.streams:
            # A fee keeps no one from a funded place.
            felt = [name for name in own | pulls if name != _FEE or funding == _PAYING]
            pull = np.prod([pulls[name] for name in pulls if name in felt], axis=0)
            enrolled = random.poisson(share * demand * pull)
            room = (0.6 if programme.selective else 1.3) * share * programme.size
            places = 5 * int(room / 5) if funding == _FUNDED else None
            sheets[INTAKE] += [
                [
                    *(programme.name, programme.faculty, form, funding, year),
                    *(min(int(enrolled[index]), places or MOST_STUDENTS), places),
                    *(own[name][index + _LEAD] if name in felt else None for name in own),
                ]
                for index, year in years
            ]
        for form in dict.fromkeys(form for form, _, _ in programme.streams):
            listed = np.round(fees[_LEAD:] * (_PART_TIME_FEE if form == _PART_TIME else 1), -1)
            sheets[PRICES] += [[programme.name, form, year, listed[index]] for index, year in years]


def _add_planning(sheets: dict[Message, Rows]) -> None:
    """Its students are the simulated intakes, less those who left."""
    random, enrolled = np.random.default_rng(SEED + 1), Counter[tuple[object, object]]()
    for name, _, _, _, year, intake, *_ in sheets[INTAKE][1:]:
        enrolled[name, year] += int(str(intake))
    good_years = dict(zip(YEARS, random.normal(0, 0.012, len(YEARS)), strict=True))
    terms: list[dict[str, Message | str | float]] = [
        {"programme": _HEALTH, "group_size": 20, "student_cost": 900},
        {"programme": _PART_TIME, "student_cost": 250},
    ]
    for programme in PROGRAMMES:
        name, discount = programme.name, round(random.uniform(0.03, 0.12), 2)
        terms.append({"programme": name, "years": programme.years, "discount": discount})
        terms[-1] |= {"smallest_group": 20} if programme.size < 60 else {}
        staying, counts = random.uniform(0.86, 0.91), {}
        for entered in YEARS:
            students = enrolled[name, entered]
            for year in range(1, min(programme.years, YEARS.stop - entered) + 1):
                counts[entered + year - 1, year] = students
                rate = staying + 0.02 * year + good_years[entered + year - 1]
                students = int(random.binomial(students, min(rate, 1)))
        sheets[forms.CENSUSES.title] += [
            [name, *key, students]
            for key, students in sorted(counts.items())
            if key[0] in _CENSUS_YEARS
        ]
        sheets[forms.HOURS.title] += _hours(programme)
    headings = sheets[forms.PROGRAMMES.title][0]
    fields = [field.name for field in forms.PROGRAMMES.fields if field.title in headings]
    sheets[forms.PROGRAMMES.title] += [[own.get(field) for field in fields] for own in terms]
    norms = Norms(
        hours_per_post=850,
        indexation=0.025,
        grant=3400,
        post_cost=52_000,
        student_cost=550,
        currency="€",
        institution=str(say("Simulated University")),
    )
    sheets[forms.NORMS.title] = norm_rows(norms)


def _hours(programme: SimulatedProgramme) -> Iterator[list[Message | str | float | None]]:
    own = DEPARTMENTS[programme.faculty][programme.second]
    for year in range(1, programme.years + 1):
        hours = 520 if year <= 2 else 700
        yield [programme.name, year, own, hours, 12 if year == programme.years else 3]
        if year <= 2:
            maths = 140 if programme.faculty == _TECHNOLOGY else 60
            yield [programme.name, year, say("Mathematics"), maths, 0.5]
            yield [programme.name, year, say("Languages"), 100, 0.5]
        if programme.part_time:
            yield [stream_name(map(str, (programme.name, _PART_TIME))), year, own, hours / 2, 3]
