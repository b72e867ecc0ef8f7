"""The answer to "can I trust this?", in words."""

from __future__ import annotations

import math

from core.evaluation.backtest import Backtest
from core.forecasting.forecast import Forecast
from core.text import Message, joined, say

# A difference smaller than this, over a handful of origins, is luck.
_TIE = 0.05


def verdict(backtest: Backtest, forecast: Forecast) -> Message:
    score = backtest.score(backtest.run(forecast.model))
    if not score.outcomes:
        return say(
            "There is too little history to test this forecast. It stays near the last "
            "figure, with a cautious range."
        )
    span, period = forecast.calendar.span(len(backtest.origins)), forecast.calendar.words.one
    share = abs(score.relative - 1)
    if share < _TIE:
        compared = say(
            "In trials on the last {span}, this forecast was no better and no worse "
            "than repeating last {period}'s figure.",
            span=span,
            period=period,
        )
    elif score.relative < 1:
        compared = say(
            "In trials on the last {span}, this forecast had {share:.0%} smaller errors "
            "than repeating last {period}'s figure.",
            span=span,
            share=share,
            period=period,
        )
    elif math.isfinite(score.relative):
        compared = say(
            "In trials on the last {span}, this forecast had {share:.0%} larger errors "
            "than repeating last {period}'s figure.",
            span=span,
            share=share,
            period=period,
        )
    else:
        compared = say(
            "In trials on the last {span}, this forecast did worse than repeating "
            "last {period}'s figure.",
            span=span,
            period=period,
        )
    held = say("Its 80% range held {coverage:.0%} of the time.", coverage=backtest.coverage[0])
    hindsight = say("Pinned lags were chosen with hindsight, which flatters this.")
    places = say(
        "Those forecasts knew the places of the years that have them. Until you enter the coming "
        "ones, expect larger misses."
    )
    caveats = (hindsight, backtest.hindsight), (places, backtest.lacks_places)
    return joined([compared, held, *(text for text, holds in caveats if holds)])
