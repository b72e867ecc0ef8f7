"""The outlook in sentences."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from core.project.meaning.inquiry import MATERIAL
from core.season.outlook import SeasonOutlook
from core.text import Message, Text, joined, say, say_count

OUT_OF_REACH = say(
    "The wanted intake would take more offers than the applicants or the past allow."
)
_TITLES = {
    "applications": say("Applications"),
    "offers": say("Offers"),
    "acceptances": say("Acceptances"),
    "entrants": say("Enrolled"),
}


def stage_title(outlook: SeasonOutlook, stage: int) -> Text:
    """A counted stage's short name. Its heading may be "Offer date" or "Offers to date"."""
    applications = outlook.season.applications
    kind = applications.kinds[stage]
    alone = kind and applications.kinds.count(kind) == 1
    return _TITLES[kind] if alone else applications.stages[stage]


def headline(outlook: SeasonOutlook, at: int = 0) -> Message:
    """A subtotal's outlook, with its range. The total says whom it leaves out."""
    names = [] if at else outlook.season.uncounted
    partial = say("This leaves out {names}, for which there are no counts.", names=names)
    return joined([_ending(outlook, at), partial if names else None])


def _ending(outlook: SeasonOutlook, at: int) -> Message:
    snapshot, band = outlook.snapshot, outlook.band
    values = {
        "name": outlook.season.subtotals[at].name,
        "stage": outlook.target,
        "final": band.point[at],
        "year": str(snapshot.year),
    }
    if snapshot.over and not outlook.deviation[at]:
        return say("{name}: the {year} season has ended, with {stage!q} at {final:,.0f}.", **values)
    ends = say(
        "{name}: {stage!q} is heading for about {final:,.0f} in {year}. Four times in five, "
        "{low:,.0f} to {high:,.0f}.",
        **values,
        low=band.lo80[at],
        high=band.hi80[at],
    )
    wanted = say(
        "The chance of reaching {wanted:,.0f} is {chance:.0%}.",
        wanted=outlook.wanted[at],
        chance=outlook.chance[at],
    )
    if (known := outlook.season.known_intake(snapshot)) is not None:
        figure = outlook.season.subtotals.sums(np.nan_to_num(known))[at]
        return joined([ends, say("The yearly table already has {figure:,.0f}.", figure=figure)])
    return joined([ends, wanted if outlook.wanted[at] > 0 else None])


def progress_line(outlook: SeasonOutlook) -> Message:
    snapshot, stage = outlook.snapshot, outlook.leading
    before = outlook.same_day(stage)[0]
    counted = say(
        "{stage!q} stood at {count:,.0f} on {day}, against {before:,.0f} at this point last year.",
        stage=stage_title(outlook, stage),
        count=outlook.so_far(stage)[0],
        day=outlook.season.applications.name_of(snapshot.year, snapshot.day),
        before=before,
    )
    return joined([counted if np.isfinite(before) else None, days_left(outlook)])


def days_left(outlook: SeasonOutlook) -> Message | None:
    left = outlook.snapshot.end - outlook.snapshot.day
    told = say_count("The season ends in {count} day.", "The season ends in {count} days.", left)
    return told if left > 0 else None


def basis_lines(outlook: SeasonOutlook) -> Iterator[Message]:
    """What the outlook rests on: the day, the programmes that lag it, and the yearly table."""
    season, snapshot = outlook.season, outlook.snapshot
    yield progress_line(outlook)
    yield from filter(None, (late_line(outlook), tie_out_line(outlook)))
    if (before := season.before_season(snapshot)) is not None:
        total = np.nansum(before[:, 0])
        yield say("Before the season, the forecast was {total:,.0f}.", total=total)


def late_line(outlook: SeasonOutlook) -> Message | None:
    """The programmes whose counts are older than the rest, or that have none."""
    season, snapshot = outlook.season, outlook.snapshot
    lines = [
        say(
            "The counts of {names} are those of {day}.",
            names=[season.streams[row] for row in np.flatnonzero(streams)],
            day=season.applications.name_of(snapshot.year, earlier.day),
        )
        for streams, earlier in snapshot.behind
    ]
    if len(absent := np.flatnonzero(~outlook.running & (snapshot.final[-1, 0] > 0))):
        names = [season.streams[row] for row in absent]
        lines.append(
            say("With no counts this season, and not in the outlook: {names}.", names=names)
        )
    return joined(lines) if lines else None


def tie_out_line(outlook: SeasonOutlook) -> Message | None:
    """The latest past season's final count beside the yearly table's, if they count the same."""
    season, snapshot = outlook.season, outlook.snapshot
    if outlook.counted != season.intake or not (finals := season.last_finals(snapshot)):
        return None
    year, count, figure = finals
    gap = say(
        "The {year} season's counts end at {count:,.0f}, and the yearly table has {figure:,.0f}.",
        year=str(year),
        count=count,
        figure=figure,
    )
    so = (
        say("They are not the same students, so the plan is not built on these counts.")
        if season.counts_others
        else say("The outlook allows for such a gap.")
    )
    return joined([gap, so]) if abs(count - figure) > MATERIAL * figure else None


def offers_hint(outlook: SeasonOutlook) -> Message | None:
    if np.isfinite(outlook.wanted).any() or outlook.snapshot.over:
        return None
    return say("Type an intake under Wanted to see the chance of reaching it.")


def record_line(outlook: SeasonOutlook) -> Message:
    if not (misses := outlook.past_misses):
        return say("With one past season, the outlook cannot be tried on another yet.")
    return say_count(
        "At this point of {count} past season, the outlook missed a programme by {outlook:.1%} on "
        "average, and the rule of three by {rule:.1%}.",
        "At this point of {count} past seasons, the outlook missed a programme by {outlook:.1%} on "
        "average, and the rule of three by {rule:.1%}.",
        len(misses),
        outlook=np.mean([miss.outlook for miss in misses]),
        rule=np.mean([miss.rule_of_three for miss in misses]),
    )
