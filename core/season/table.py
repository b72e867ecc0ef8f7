"""The Monday table as rows and titled columns, for the page and the weekly report."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

import numpy as np

from core.data.arrays import Bools, Floats, Ints
from core.season.offers import MARGIN, Offers
from core.season.outlook import SeasonOutlook
from core.season.subtotals import Level
from core.season.wording import stage_title
from core.text import Text, say

# A row needs attention once a miss of the wanted intake, by this share, is likelier than not.
_MISS = 0.05
SHADED = say("The clearest gaps of over {share:.0%} are shaded.", share=_MISS)


@dataclass(frozen=True, eq=False)
class SeasonColumn:
    key: str
    title: Text
    # One for each of the season's subtotals.
    values: Floats
    style: Literal["whole", "signed", "percent"] = "whole"
    meaning: Text = ""


def monday_columns(outlook: SeasonOutlook) -> list[SeasonColumn]:
    """Each stage against the same day last year, then the outlook and its gap."""
    last_year = str(outlook.snapshot.past[-1].year)
    columns = []
    for stage, heading in enumerate(outlook.season.applications.stages):
        now, then = outlook.so_far(stage), outlook.same_day(stage)
        against = say(
            "{stage!q} so far, less the count on the same day of the {year} season.",
            stage=heading,
            year=last_year,
        )
        if now.any() or (then > 0).any():
            columns += [
                SeasonColumn("so far", stage_title(outlook, stage), now, meaning=heading),
                SeasonColumn(
                    "against", say("vs\n{year}", year=last_year), now - then, "signed", against
                ),
            ]
    return _telling([*columns, *_outlook_columns(outlook)])


def _outlook_columns(outlook: SeasonOutlook) -> list[SeasonColumn]:
    wanted = say("The approved plan's intake or the places, unless you type another.")
    gap = say("The final figure less the wanted one, or where there is none, last season's.")
    title = say("Gap") if np.isfinite(outlook.wanted).any() else say("Outlook vs\nlast season")
    return [
        SeasonColumn("final", say("Outlook"), outlook.band.point, meaning=outlook.target),
        SeasonColumn("wanted", say("Wanted"), outlook.wanted, meaning=wanted),
        SeasonColumn("gap", title, gaps(outlook), "signed", gap),
    ]


def advice_columns(outlook: SeasonOutlook, offers: Offers | None) -> list[SeasonColumn]:
    """What unfolds from the table: the range, the chances and the offers to make."""
    final, wanted, _ = _outlook_columns(outlook)
    columns = [
        final,
        SeasonColumn("low", say("80%\nfrom"), outlook.band.lo80),
        SeasonColumn("high", say("80%\nto"), outlook.band.hi80),
        SeasonColumn("change", say("Since last\nweek"), outlook.change, "signed"),
        wanted,
        SeasonColumn("chance", say("Chance\nto fill"), outlook.chance, "percent"),
    ]
    if offers is None:
        return _telling(columns)
    over = say("With those offers, the chance of ending over {margin:.0%} too high.", margin=MARGIN)
    short = say("With those offers, the chance of ending over {margin:.0%} too low.", margin=MARGIN)
    return _telling(
        [
            *columns,
            SeasonColumn("offers", say("Offers still\nto make"), offers.to_make),
            SeasonColumn("over", say("Chance to\novershoot"), offers.overshoot, "percent", over),
            SeasonColumn("short", say("Chance to\nfall short"), offers.shortfall, "percent", short),
        ]
    )


def gaps(outlook: SeasonOutlook) -> Floats:
    """The outlook less the wanted intake, or if none is wanted anywhere, less last season's."""
    aimed = np.isfinite(outlook.wanted).any()
    return outlook.band.point - (outlook.wanted if aimed else outlook.last_final.round())


def needs_attention(outlook: SeasonOutlook) -> Bools:
    gap = np.nan_to_num(gaps(outlook))
    return np.abs(gap) > np.fmax(_MISS * (outlook.band.point - gap), outlook.deviation / 2)


def rows_of(outlook: SeasonOutlook, levels: Collection[Level]) -> Ints:
    """The subtotals' places, each under its faculty or programme, with those furthest off first."""
    subtotals, off = outlook.season.subtotals, np.abs(np.nan_to_num(gaps(outlook)))
    running = subtotals.sums(outlook.running.astype(float)) > 0
    under = defaultdict[int, list[int]](list)
    for at in np.lexsort((-off, ~needs_attention(outlook))).tolist():
        if at and running[at] and subtotals[at].level in levels:
            under[subtotals[at].parent].append(at)
    # Programmes of no faculty come before the first one's heading, and breakdowns last.
    under[0].sort(key=lambda at: ("programme", "faculty", "breakdown").index(subtotals[at].level))

    def from_row(at: int) -> list[int]:
        return [at, *(row for child in under[at] for row in from_row(child))]

    return np.array(from_row(0))


def _telling(columns: list[SeasonColumn]) -> list[SeasonColumn]:
    """Without the columns that are empty or all zeros, apart from those that are the answer."""
    always = ("so far", "final", "wanted")
    return [
        one
        for one in columns
        if one.key in always
        or np.nan_to_num(one.values).any()
        or (one.key in ("offers", "against") and np.isfinite(one.values).any())
    ]
