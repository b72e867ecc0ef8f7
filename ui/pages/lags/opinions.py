"""Other looks at the same factor: the other search, and its correlations."""

from __future__ import annotations

from PySide6.QtWidgets import QWidget

from core.lags.correlations import autocorrelation, chance_band, cross_correlation, series_length
from core.lags.pictures import sample_of
from core.project.recipe import LagMethod
from core.text import say
from ui.charts.chart import Chart
from ui.charts.lags import draw_correlations, draw_profile
from ui.pages.lags.choice import Chosen
from ui.pages.lags.searches import Searches
from ui.session import Session
from ui.widgets.controls import button, column, row, scrolling
from ui.widgets.text import label

METHODS = {"joint": say("The joint search"), "classic": say("The classic search")}


class OpinionsTab(QWidget):
    def __init__(self, session: Session, searches: Searches) -> None:
        super().__init__()
        self._session, self._searches = session, searches
        self.summary = label(role="heading")
        self._again = button(say("Search"), lambda: searches.start(self._other))
        self.other, self.cross = Chart(say("The other search")), Chart(say("Cross-correlation"))
        self.own = Chart(say("Autocorrelation"))
        hint = label(
            say(
                "Correlations look at one factor at a time, so they can mislead. Bars "
                "between the dotted lines could well be chance. Autocorrelation is how much a "
                "factor resembles its own earlier values."
            ),
            role="hint",
        )
        heading = row((self.summary, 1), self._again)
        charts = scrolling(column((self.other, 1), (row(self.cross, self.own), 1)))
        self.setLayout(column(heading, (charts, 1), hint))

    @property
    def _other(self) -> LagMethod:
        return "classic" if self._session.recipe.lag_method == "joint" else "joint"

    def draw(self, chosen: Chosen) -> None:
        found, axis = chosen.within(self._searches.result(self._other)), chosen.lag_axis
        search = METHODS[self._other]
        if not found:
            busy = self._session.tasks.busy
            says = (
                say("{search} is on its way…", search=search)
                if busy
                else say("{search} has not been run.", search=search)
            )
        elif found.verdict == "acts":
            says = say(
                "{search} names {span}.",
                search=search,
                span=chosen.snapshot.calendar.span(found.lag),
            )
        else:
            says = say(
                "{search} names {span}, without confidence.",
                search=search,
                span=chosen.snapshot.calendar.span(found.lag),
            )
        self.summary.setText(str(says))
        self._again.setVisible(not found and not self._session.tasks.busy)
        draw_profile(self.other, found, axis)
        sample = sample_of(chosen.snapshot, self._session.recipe, chosen.variable)
        candidate = sample.candidates[0]
        band = chance_band((sample.periods - 1) * len(candidate.history))
        values = cross_correlation(sample, candidate)
        draw_correlations(
            self.cross, say("Its changes with the target's"), candidate.lags, values, band, axis
        )
        values, band = autocorrelation(candidate), chance_band(series_length(candidate))
        draw_correlations(self.own, say("Autocorrelation"), range(len(values)), values, band, axis)
