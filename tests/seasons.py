"""Invented admissions seasons, as offices keep them."""

from datetime import date, timedelta

import numpy as np

from core.data.applications import Applications, SeasonCounts
from core.data.panel import Panel
from core.data.periods import Calendar
from core.project.project import Project
from core.project.season import SeasonChoices, WantedIntake
from core.project.study import Study

SIZES = {"Law": 300, "Nursing": 200, "History": 120}
WEEKS = 12
HEADER = ["Programme", "Year", "Date", "Applications", "Offers", "Enrolled"]


def day_of(year, week, first=(6, 1)):
    return date(year, *first) + timedelta(weeks=week)


def counts(programme, year, week, boom=1.0):
    """Applications, offers and enrolled to date. Each stage follows the one before by two weeks."""
    size = SIZES[programme] * (1 + 0.03 * np.sin(year * len(programme))) * boom
    shares = [min(max(week + 1 - 2 * stage, 0) / (WEEKS - 4), 1) for stage in range(3)]
    return [round(size * times * share) for times, share in zip((4, 2, 1), shares, strict=True)]


def season_rows(years=range(2020, 2025), weeks=7, boom=1.0, first=(6, 1)):
    """The last season has only `weeks` readings, and is `boom` times its usual size."""
    rows = [
        [p, y, day_of(y, w, first).isoformat(), *counts(p, y, w, boom if y == years[-1] else 1)]
        for y in years
        for w in range(weeks if y == years[-1] else WEEKS)
        for p in SIZES
    ]
    return [HEADER, *rows]


def finals(year=2024, boom=1.0):
    return [counts(programme, year, WEEKS - 1, boom)[-1] for programme in SIZES]


def week_of(row, first=(6, 1)):
    return (date.fromisoformat(row[2]) - day_of(row[1], 0, first)).days // 7 + 1


def choosing(study, **choices):
    return Study(study.project.but(season=study.project.season.but(**choices)), study.imported)


def yearly_rows(times=1.0, places=None):
    """The intakes of 2016 to 2023. With `places`, so many times the usual size, also for 2024."""
    rows = [["Programme", "Year", "Enrolled", *["Places"] * bool(places)]]
    for year in range(2016, 2024 + bool(places)):
        for (name, size), final in zip(SIZES.items(), finals(year), strict=True):
            given = [round(size * places)] if places else []
            rows.append([name, year, round(final * times) if year < 2024 else None, *given])
    return rows


def export(boom=1.0, today=date(2024, 6, 10), years=range(2021, 2025)):
    """A row for each applicant, with dates. A quarter enrol, all on 1 September."""
    random = np.random.default_rng(0)
    rows = [["Applicant ID", "Programme", "Year", "Applied", "Offer date", "Enrolled on"]]
    for year in years:
        for name, final in zip(SIZES, finals(year, boom if year == 2024 else 1), strict=True):
            for number in range(4 * final):
                applied = date(year, 3, 1) + timedelta(int(random.integers(130)))
                days = [applied, applied + timedelta(int(random.integers(5, 30))), date(year, 9, 1)]
                days = [
                    d if number % 2**at == 0 and d <= today else None for at, d in enumerate(days)
                ]
                rows += [[7_000_000 + len(rows), name, year, *days]] * (applied <= today)
    return rows


def applicant_list(rows):
    """The same seasons, with a row for each applicant."""
    people = {}
    for programme, year, day, *so_far in rows[1:]:
        for stage, count in enumerate(so_far):
            for number in range(count):
                dates = people.setdefault((programme, year, number), [None] * 3)
                dates[stage] = dates[stage] or day
    top = ["Applicant ID", "Programme", "Year", "Applied", "Offer date", "Enrolled on"]
    return [
        top,
        *([9_000_000 + n, *key[:2], *dates] for n, (key, dates) in enumerate(people.items())),
    ]


OFFERING_WEEKS, _ALL_WEEKS = 14, 22


class Simulation:
    """Seasons of applicants whose answers take `wait` weeks on average, and whose yield drifts.

    The past ones are played out at once. The latest gets its offers from `offer`.
    """

    def __init__(self, seed, past=3, wait=2.5, trend=0.0):
        self.random, self._wait, self._trend = np.random.default_rng(seed), wait, trend
        self.sizes = np.array([60, 100, 150, 250, 400, 600])
        self._yields = self.random.uniform(0.3, 0.5, len(self.sizes))
        self._seasons = []
        for year in range(2024 - past, 2024):
            self._begin(year)
            self.offer_as_usual()
            self._seasons.append(self._counts(_ALL_WEEKS))
        self._begin(2024)

    @property
    def intake(self):
        return self._new[2].sum(axis=1)

    def offer_as_usual(self):
        """About as many as would have filled the programme at last year's yield."""
        share = self._last_offers / self._applicants * self._changes(0.06, 0.08)
        for week in range(OFFERING_WEEKS):
            self.offer(week, self.random.binomial(self._new[0, :, week], share.clip(0, 1)))

    def offer(self, week, offers):
        """They are counted from the next reading on."""
        self._new[1, :, week + 1] += offers.astype(int)
        for stream, taken in enumerate(self.random.binomial(offers.astype(int), self._yields)):
            waits = self.random.gamma(2, self._wait / 2, taken).astype(int)
            np.add.at(self._new[2, stream], (week + 1 + waits).clip(max=_ALL_WEEKS - 1), 1)

    def study(self, week, wanted=(), risk="even"):
        """What the office knows at that week's reading."""
        streams = tuple(f"Programme {size}" for size in self.sizes)
        seasons = (*self._seasons, self._counts(week + 1))
        kinds = ("applications", "offers", "acceptances")
        log = Applications(streams, (), tuple(map(str.title, kinds)), seasons, kinds=kinds)
        pairs = zip(streams, wanted, strict=False)
        aims = [WantedIntake(year=2024, stream=stream, students=count) for stream, count in pairs]
        panel = Panel(
            streams,
            ("",) * len(streams),
            Calendar(),
            2023,
            (),
            np.ones((len(streams), 1), bool),
            applications=log,
        )
        return Study(Project(season=SeasonChoices(wanted=aims, risk=risk)), panel)

    def _begin(self, year):
        self._year, self._last_offers = year, self.sizes / self._yields
        self._yields = self._yields * self._changes(0.04, 0.05) * (1 + self._trend)
        middle = 6 + self.random.normal(0, 0.7)
        shape = np.exp(-(((np.arange(OFFERING_WEEKS) - middle) / 3.5) ** 2) / 2)
        self.arrivals, self._applicants = shape / shape.sum(), 8 * self.sizes
        self._new = np.zeros((3, len(self.sizes), _ALL_WEEKS), int)
        coming = np.outer(self._applicants * self._changes(0.07, 0.08), self.arrivals)
        self._new[0, :, :OFFERING_WEEKS] = self.random.poisson(coming)

    def _changes(self, common, own):
        return self.random.lognormal(0, common) * self.random.lognormal(0, own, len(self.sizes))

    def _counts(self, weeks):
        days = np.array([day_of(self._year, week, (3, 1)).toordinal() for week in range(weeks)])
        return SeasonCounts(self._year, days, self._new.cumsum(axis=2)[..., :weeks].astype(float))
