"""What the rest of a study says about the season: the intakes, the places and the forecast."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.data.applications import Applications
from core.data.arrays import Floats, carry_forward
from core.data.snapshot import FILLED
from core.data.statuses import Status
from core.errors import InputError
from core.forecasting.forecast import Forecast
from core.forecasting.places import MOST_OVERBOOKED
from core.importing.parsing.words import same_name
from core.models.regression.fill import RECENT, fill_regression
from core.project.season import SeasonChoices
from core.project.study import Study
from core.season.links import Link, link
from core.season.snapshot import SeasonSnapshot, snapshot_on
from core.season.subtotals import SeasonSubtotals, subtotals_of
from core.text import say

# With fewer years, a forecast is no better than the mean of the last seasons.
_LEAST_YEARS = 5
# A share of the places, by judgement.
_NEAR_FULL = 0.75
# A stage whose finals lie this near the yearly figures counts the same students.
_SAME_STUDENTS = 0.02
# One that is this many times off does not, whatever it is called.
_UNLIKE = 3

WHAT_TO_BRING = say(
    "To follow a season, add this year's and at least one past year's counts to date, by programme "
    "and week or day. A list with a row for each applicant and the date of each stage does too."
)


@dataclass(frozen=True, eq=False)
class SeasonPlaces:
    """One figure for each stream; NaN where it has none."""

    given: Floats
    # The most that they let in, with the overbooking of recent years.
    most: Floats
    # Places that are never near full are a ceiling, and not what the office aims at.
    aimed_at: bool


@dataclass(frozen=True, eq=False)
class SeasonStudy:
    """A study, with its yearly figures put into the streams of the season."""

    study: Study
    applications: Applications
    # The forecast from before the season, where there has been a Run.
    forecast: Forecast | None = None
    # The stage to forecast. Empty stands for the last, which is the intake where that is known.
    aim: str = ""

    @property
    def choices(self) -> SeasonChoices:
        return self.study.project.season

    @property
    def today(self) -> int:
        return self.choices.today_in(self.applications)

    @cached_property
    def streams(self) -> tuple[str, ...]:
        return tuple(map(self.study.register.name_of, self.applications.streams))

    @cached_property
    def intake(self) -> int | None:
        """The stage that the yearly table's target is: a dated one, one after them, or none."""
        applications, target = self.applications, self._target
        if not target or np.isfinite(self._yearly(target)).any(axis=1).mean() <= 0.5:
            return None
        for at, name in enumerate(applications.stages):
            if same_name(name, target):
                return at
        if self.study.project.recipe.factor(target).holds == "stage":
            return self._stage_that_ties
        # Whatever they are called, those who enrolled are the intake.
        return len(applications.stages) - (applications.kinds[-1] == "entrants")

    @cached_property
    def stages(self) -> tuple[str, ...]:
        """The names of the season's stages."""
        names = list(self.applications.stages)
        if self.intake is not None:
            names[self.intake : self.intake + 1] = [self._target]
        return tuple(names)

    @cached_property
    def stage(self) -> int:
        """The one that is forecast."""
        named = self.stage_named(self.aim)
        return len(self.stages) - 1 if named is None else named

    def stage_named(self, name: str) -> int | None:
        names = (*enumerate(self.stages), *enumerate(self.applications.stages))
        return next((at for at, own in names if same_name(own, name)), None)

    @cached_property
    def subtotals(self) -> SeasonSubtotals:
        labels, of_group = self.applications.labels, self._link
        known = dict(zip(of_group.other.tolist(), self.study.panel.faculties, strict=True))
        yearly = [known.get(group, "") for group in of_group.own.tolist()]
        faculties = next((one.members for one in labels if one.kind == "faculty"), yearly)
        return subtotals_of(self.streams, labels, faculties)

    def snapshot(self, day: int | None = None, year: int | None = None) -> SeasonSnapshot | None:
        """What was known on that day, or today."""
        found = snapshot_on(self.applications, self.choices, day or self.today, year)
        if found is None or len(self.stages) == len(self.applications.stages):
            return found
        return found.with_outcome(self.past_intakes(found))

    def past_intakes(self, snapshot: SeasonSnapshot) -> Floats:
        """Past seasons by streams: the yearly table's figures."""
        stage = min(self.intake or 0, len(self.applications.stages) - 1)
        intakes = np.full(snapshot.final[:, 0].shape, np.nan)
        for at, season in enumerate(snapshot.past):
            if season.year in self.study.panel.periods:
                intakes[at] = self._intake_of(season.year, snapshot.final[at, stage])
        return intakes

    def last_finals(self, snapshot: SeasonSnapshot) -> tuple[int, float, float] | None:
        """The latest past season's year, its final count of the intake, and the yearly table's."""
        if self.intake is None or self.intake >= len(self.applications.stages):
            return None
        logged, yearly = snapshot.final[:, self.intake], self.past_intakes(snapshot)
        both = np.isfinite(logged + yearly)
        for at in np.flatnonzero(both.any(axis=1))[-1:]:
            return snapshot.past[at].year, logged[at, both[at]].sum(), yearly[at, both[at]].sum()
        return None

    @cached_property
    def counts_others(self) -> bool:
        """Whether its intake is so unlike the yearly table's that one of them was misread."""
        finals = (snapshot := self.snapshot()) and self.last_finals(snapshot)
        return bool(finals and max(finals[1:]) > _UNLIKE * min(finals[1:]))

    def known_intake(self, snapshot: SeasonSnapshot) -> Floats | None:
        """Each stream's final figure, where the yearly table has this season's already."""
        if self.stage != self.intake or snapshot.year not in self._history:
            return None
        return self._intake_of(snapshot.year, _sizes(snapshot))

    @property
    def uncounted(self) -> list[str]:
        """The yearly table's streams that had an intake last year, and that no season counts."""
        if not self._history:
            return []
        last = self._intakes[:, self._history[-1] - self.study.panel.start]
        rows = np.flatnonzero((self._link.other < 0) & (last > 0))
        panel = self.study.panel
        # A programme goes by its own name where none of its streams is counted.
        counted = {panel.programmes[row] for row in np.flatnonzero(self._link.other >= 0)}
        names = (
            panel.streams[r] if panel.programmes[r] in counted else panel.programmes[r]
            for r in rows
        )
        return list(dict.fromkeys(names))

    def _intake_of(self, year: int, sizes: Floats) -> Floats:
        return self._link.to_season(self._intakes[:, year - self.study.panel.start], sizes)

    @cached_property
    def _intakes(self) -> Floats:
        """A missing figure is taken to be the one before it, so that a sum does not fall short."""
        values = self.study.panel.per_stream(self._target)
        missing = self.study.statuses[:, : values.shape[1]] == Status.MISSING
        return np.where(missing & np.isfinite(values).any(axis=0), carry_forward(values), values)

    def continues_history(self, year: int) -> bool:
        """Whether the study forecasts this very stage, and that year is its next."""
        return self._history[-1:] == [year - 1]

    def starts_from_forecast(self, year: int) -> bool:
        return self.continues_history(year) and len(self._history) >= _LEAST_YEARS

    def before_season(self, snapshot: SeasonSnapshot) -> Floats | None:
        """For each stream: the forecast from before the season, and then each of its paths."""
        if self.forecast is None or not self.starts_from_forecast(snapshot.year):
            return None
        return self._forecast_link.to_season(self._first_year, _sizes(snapshot))

    def places(self, snapshot: SeasonSnapshot) -> SeasonPlaces:
        """The season's places, as the forecast has them."""
        panel, year = self.study.panel, snapshot.year
        if panel.places is None or self.stage != self.intake or year <= panel.start:
            none = np.full(len(self.streams), np.nan)
            return SeasonPlaces(none, none, False)
        past = min(year - panel.start, len(panel.periods))
        places, intake = carry_forward(panel.places), panel.per_stream(self._target)[:, :past]
        fill = fill_regression(intake, places[:, :past])
        given = places[:, past]
        share, recent = fill.overbooking, slice(max(past - RECENT, 0), past)
        for name in set(self.study.project.recipe.holding("stage")) & set(panel.names):
            # Where it is the offers that the places limit, those who never come leave theirs empty.
            offers, came = (
                v[:, recent] / places[:, recent].clip(1) for v in (panel.per_stream(name), intake)
            )
            limited = ((offers >= FILLED[0]) & (offers <= FILLED[1]) & (came > 0)).all(axis=1)
            share = np.where(limited, came.max(axis=1), share)
        most = np.where(fill.usual_fill > MOST_OVERBOOKED, np.nan, given * share)

        def whole(values: Floats) -> Floats:
            """A figure for each whole stream.

            Places for funded students alone are none for funded and paying ones together.
            """
            lacking = (intake[:, -1] > 0) & np.isnan(values)
            own, free = (
                self._link.to_season(v, _sizes(snapshot)) for v in (values, lacking.astype(float))
            )
            return np.where(free > 0, np.nan, own)

        # Where only the coming places are given, the past intakes are held against those.
        offered = np.where(np.isnan(places[:, past - 1 : past]), given[:, None], places[:, :past])
        both = np.isfinite(offered + intake)
        taken, offered = (np.where(both, one, 0).sum(axis=0) for one in (intake, offered))
        return SeasonPlaces(whole(given), whole(most), bool((taken > _NEAR_FULL * offered).any()))

    def wanted(self, snapshot: SeasonSnapshot) -> Floats:
        """As the user typed it; or else the approved plan's, the workbook's, or the places."""
        places = self.places(snapshot)
        wanted = places.given if places.aimed_at else places.given * np.nan
        for given in (self._targets(snapshot), self._approved(snapshot)):
            wanted = np.where(np.isfinite(given), given, wanted)
        typed = {
            one.stream: one.students for one in self.choices.wanted if one.year == snapshot.year
        }
        return np.array(
            [typed.get(stream, own) for stream, own in zip(self.streams, wanted, strict=True)]
        )

    def link_to(self, streams: Sequence[str]) -> Link:
        return link(self.streams, self.applications.labels, streams)

    @property
    def _target(self) -> str:
        yearly = self.study.panel.calendar.step == "year"
        return "".join(self.study.project.recipe.targets[-1:]) * yearly

    @cached_property
    def _history(self) -> list[int]:
        return self.study.panel.periods_with(self._target) if self.stage == self.intake else []

    @cached_property
    def _link(self) -> Link:
        return self.link_to(self.study.panel.streams)

    @cached_property
    def _forecast_link(self) -> Link:
        return self.link_to(self.forecast.streams if self.forecast else ())

    @cached_property
    def _first_year(self) -> Floats:
        assert self.forecast is not None
        return np.column_stack([self.forecast.point[:, 0], self.forecast.paths[..., 0].T])

    @property
    def _stage_that_ties(self) -> int | None:
        panel, values = self.study.panel, self._yearly(self._target)
        for season in (one for one in self.applications.seasons if one.year in panel.periods):
            total = np.nansum(values[:, season.year - panel.start])
            gaps = np.abs(np.nansum(season.counts[..., -1], axis=1) - total)
            if total and gaps.min() <= _SAME_STUDENTS * total:
                return int(gaps.argmin())
        return None

    def _targets(self, snapshot: SeasonSnapshot) -> Floats:
        """The yearly table's wanted intake, where it has one column with each stream's own."""
        panel, none = self.study.panel, np.full(len(self.streams), np.nan)
        names = set(self.study.project.recipe.holding("wanted")) & set(panel.names)
        if len(names) != 1 or self.stage != self.intake or snapshot.year not in panel.periods:
            return none
        at, cells = snapshot.year - panel.start, panel.variable(*names).cells
        wanted = panel.per_stream(*names)[:, at]
        if cells is None or len(np.unique(cells[:, at], axis=0)) < np.isfinite(wanted).sum():
            return none
        return self._link.to_season(wanted, _sizes(snapshot))

    def _approved(self, snapshot: SeasonSnapshot) -> Floats:
        for approval in reversed(self.study.project.planning.approvals):
            step, rows = snapshot.year - approval.origin - 1, approval.programmes
            same = same_name(approval.outcome, self.stages[self.stage])
            if same and 0 <= step < len(rows[0].planned):
                names = [self.study.register.name_of(one.name) for one in rows]
                planned = np.array([one.planned[step] for one in rows], float)
                return self.link_to(names).to_season(planned, _sizes(snapshot))
        return np.full(len(self.streams), np.nan)

    def _yearly(self, name: str) -> Floats:
        return self._link.to_season(self.study.panel.per_stream(name), np.ones(len(self.streams)))


def season_of(study: Study, forecast: Forecast | None = None) -> SeasonStudy:
    """The season, aimed at the stage that the user chose."""
    applications = study.imported.applications
    if applications is None:
        raise InputError(WHAT_TO_BRING)
    return SeasonStudy(study, applications, forecast, study.project.season.stage)


def _sizes(snapshot: SeasonSnapshot) -> Floats:
    """Each stream's last final count, by which a coarser table's figure is shared out."""
    return carry_forward(snapshot.final[:, len(snapshot.past[0].counts) - 1].T)[:, -1]
