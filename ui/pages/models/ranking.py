"""One backtest table for all the models."""

from __future__ import annotations

import math

from PySide6.QtWidgets import QWidget

from core.results import Outlook
from core.text import Message, joined, say
from ui.charts.axes import listed
from ui.charts.chart import Chart
from ui.theme import colours
from ui.widgets.controls import column, row
from ui.widgets.table import TableView
from ui.widgets.table_model import Mark, TableColumn
from ui.widgets.text import label, number, percent

_TERMS = say(
    "Against last value: below 1 beats repeating the last figure. MAE is the average miss, and "
    "MAPE the same in per cent; RMSE counts large misses more; bias above 0 ran high; the S.D. "
    "ratio is the errors' spread over the data's; weight is the share in the combination. "
    "“Factors unshifted” uses the same factors with no lags."
)


class RankingTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.chart, self.table = (
            Chart(say("Error of each model")),
            TableView(say("Ranking"), stretch=0),
        )
        self.refusals, self._ranges = label(), label(role="hint")
        self.setLayout(
            column((row((self.chart, 1), (self.table, 2)), 1), self.refusals, self._ranges)
        )

    def draw(self, outlook: Outlook) -> None:
        backtest, chosen = outlook.backtest, outlook.forecast.model
        runs, scores = zip(*backtest.ranking, strict=True)
        weights = {weight.model: weight.share for weight in outlook.forecast.weights}
        own = [run.model == chosen and not run.variant for run in runs]

        def mark(place: int) -> Mark | None:
            if runs[place].variant or not scores[place].outcomes:
                return Mark("muted")
            return Mark("strong") if own[place] else None

        def figures(
            title: Message, values: list[float], tip: Message, share: bool = False
        ) -> TableColumn:
            return TableColumn(title, values, 1 if share else 2, percent=share, mark=mark, tip=tip)

        shares = [math.nan if t.variant else weights.get(t.model, math.nan) for t in runs]
        self.table.show_columns(
            [
                TableColumn(say("Model"), [run.title for run in runs], mark=mark),
                figures(
                    say("Against\nlast value"),
                    [s.relative for s in scores],
                    say("Below 1 is better."),
                ),
                figures(say("Weight"), shares, say("Its share in the combination."), share=True),
                figures(say("MAE"), [s.mae for s in scores], say("The average miss.")),
                figures(say("RMSE"), [s.rmse for s in scores], say("Counts large misses more.")),
                figures(
                    say("MAPE"),
                    [s.mape for s in scores],
                    say("The average miss in per cent."),
                    True,
                ),
                figures(
                    say("Bias"), [s.bias for s in scores], say("Above 0, its forecasts ran high.")
                ),
                figures(
                    say("S.D.\nratio"),
                    [s.sd_ratio for s in scores],
                    say("Errors' spread over the data's."),
                ),
            ]
        )
        drawn = [p for p, run in enumerate(runs) if scores[p].outcomes and not run.variant]
        names = listed([str(runs[place].title) for place in drawn])
        self.chart.begin(say("Error against the last value"), "", y_names=names)
        for name, colour, wanted in (
            (say("In use"), 0, True),
            (say("Others"), colours().series[-1], False),
        ):
            at = [index for index, place in enumerate(drawn) if own[place] == wanted]
            self.chart.bars(name, at, [scores[drawn[index]].relative for index in at], colour)
        self.chart.rule(1, upright=True)
        reasons = [
            say("{model}: {reason}", model=run.title, reason=remark)
            for run in runs
            if not run.variant and (remark := backtest.remark(run))
        ]
        self.refusals.setText(str(joined(reasons, "\n")))
        self.refusals.setVisible(bool(reasons))
        held80, held95 = map(percent, backtest.coverage)
        held = say(
            "The 80% range held {held80} of the time, and the 95% range {held95}.",
            held80=held80,
            held95=held95,
        )
        fair = say(
            "All are scored on the same {outcomes} outcomes, from what was known then.",
            outcomes=number(scores[0].outcomes),
        )
        self._ranges.setText(str(joined([fair, held if held80 else None, _TERMS])))
