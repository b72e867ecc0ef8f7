"""The one gate between the season's counts and the outlook: what was known on a day."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.data.applications import (
    Applications,
    SeasonCounts,
    StageKind,
    end_of,
    same_day,
    usual_end,
)
from core.data.arrays import Bools, Floats, last_known
from core.project.season import SeasonChoices

# Seasons run early or late by about this share of their length: a week in twenty, by judgement.
_SLIP = 0.05


@dataclass(frozen=True, eq=False)
class SeasonSnapshot:
    year: int
    # That of the latest reading, and the season's last.
    day: int
    end: int
    kinds: tuple[StageKind, ...]
    # Stages by streams. NaN for a stream that has no reading as recent as `day`.
    now: Floats
    latest: SeasonCounts
    past: tuple[SeasonCounts, ...]
    # For each past season, the day that is like `day`.
    alike: tuple[float, ...]
    # Past seasons by stages by streams: the count on that day, and the final one.
    then: Floats
    final: Floats
    # The streams whose rows stop before `day`, with what was known when they stopped.
    behind: tuple[tuple[Bools, SeasonSnapshot], ...] = ()

    @property
    def over(self) -> bool:
        return self.day >= self.end

    def as_last_read(self, figure: Callable[[SeasonSnapshot], Floats]) -> Floats:
        """That figure, with each stream's taken on the day of its own last reading."""
        found = figure(self)
        for streams, earlier in self.behind:
            found = np.where(streams, figure(earlier), found)
        return found

    def with_outcome(self, intake: Floats) -> SeasonSnapshot:
        """With one more stage, of which only each past season's final figure is known."""
        final = intake[:, None]
        return replace(
            self,
            kinds=(*self.kinds, "entrants"),
            now=np.vstack([self.now, self.now[-1] * 0]),
            then=np.concatenate([self.then, final * 0], axis=1),
            final=np.concatenate([self.final, final], axis=1),
            behind=tuple(
                (streams, earlier.with_outcome(intake)) for streams, earlier in self.behind
            ),
        )

    def swing(self, stage: int) -> float:
        """The share of a stage that the count would be off by, were the season early or late."""
        if stage == len(self.past[0].counts) or self.over:
            return 0
        season, day = self.past[-1], self.alike[-1]
        slip = _SLIP * (season.days[-1] - season.days[0])
        early, late = (np.nan_to_num(season.at(day + by)[stage]) for by in (slip, -slip))
        final = season.counts[stage, :, -1]
        return float(abs((early - late)[final > 0].sum()) / 2 / max(np.nansum(final), 1))

    def movement(self, stage: int) -> Floats:
        """Past seasons by streams: how many came or left after that day."""
        if stage == len(self.past[0].counts):
            return self.final[:, stage]
        moved = []
        for season, day, then in zip(self.past, self.alike, self.then, strict=True):
            later = np.nan_to_num(season.counts[stage][:, season.days > day])
            moved.append(np.abs(np.diff(later, prepend=then[stage][:, None])).sum(axis=1))
        return np.array(moved)


def snapshot_on(
    applications: Applications, choices: SeasonChoices, day: int, year: int | None = None
) -> SeasonSnapshot | None:
    """The season as it was known on a day.

    None until a season has begun that has another before it.
    """
    seasons = applications.until(day, year).seasons
    if len(seasons) < 2:
        return None
    latest = seasons[-1]
    read = last_known(np.isfinite(latest.counts[0]))[:, -1]
    behind = tuple(
        (read == at, _snapshot(applications, choices, latest.until(int(latest.days[at]))))
        for at in np.unique(read[(read >= 0) & (read < len(latest.days) - 1)])
    )
    return replace(_snapshot(applications, choices, latest), behind=behind)


def _snapshot(
    applications: Applications, choices: SeasonChoices, latest: SeasonCounts
) -> SeasonSnapshot:
    past = [season for season in applications.seasons if season.year < latest.year]
    day, own = int(latest.days[-1]), choices.dates_of(latest.year)
    end = own.ends or usual_end(past, latest.year, applications.dated)
    # A weekly log ends on another date each year.
    step = np.median(np.diff(past[-1].days)) if len(past[-1].days) > 1 else 0
    end = day if 0 < end - day < min(step, 7) / 2 and not own.ends else end
    # A log's last date may be that of one late applicant, so it counts only beside a given end.
    ends = [
        choices.dates_of(one.year).ends
        or (end_of(one, past) if own.ends else usual_end(past, one.year, applications.dated))
        for one in past
    ]
    alike = [
        like_day(day, (own.deadline, end), (its.deadline, its_end))
        if own.ends or its.ends or (own.deadline and its.deadline)
        else same_day(day, latest.year, season.year, applications.dated)
        for season, its_end in zip(past, ends, strict=True)
        for its in [choices.dates_of(season.year)]
    ]
    # Once the season is over, nothing is still to come.
    alike = [
        float(season.days[-1]) if day >= end else at for season, at in zip(past, alike, strict=True)
    ]
    final = np.array([season.counts[..., -1] for season in past])
    then = np.array([season.at(at) for season, at in zip(past, alike, strict=True)])
    # A stream whose first applicant came later stood at nobody.
    then = np.where(np.isnan(then) & np.isfinite(final), 0, then)
    now, kinds = latest.counts[..., -1], applications.kinds
    return SeasonSnapshot(
        latest.year, day, end, kinds, now, latest, tuple(past), tuple(alike), then, final
    )


def like_day(day: float, own: Sequence[int | None], other: Sequence[int | None]) -> float:
    """The same distance from the deadline, or from the end. Both are a deadline and an end."""
    pairs = sorted((mine, its) for mine, its in zip(own, other, strict=True) if mine and its)
    return day + float(np.interp(day, [mine for mine, _ in pairs], [b - a for a, b in pairs]))
