"""The Lags step: after how many periods each factor acts."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLayout, QTabWidget

from core.data.periods import Calendar
from core.data.snapshot import Snapshot
from core.errors import InputError
from core.factors.snapshots import take_snapshot
from core.lags.candidates import DEFAULT_DEPTH
from core.lags.result import FactorLag, Lags
from core.lags.wording import after, runs
from core.project.factors import DEEPEST_LAG
from core.project.study import Study
from core.text import Message, Text, joined, say, say_count
from ui.pages.base import Page
from ui.pages.lags.choice import Chosen
from ui.pages.lags.delay_line import DelayLineTab
from ui.pages.lags.evidence import EvidenceTab
from ui.pages.lags.line_up import LineUpTab
from ui.pages.lags.opinions import OpinionsTab
from ui.pages.lags.searches import Searches
from ui.pages.lags.verdicts import mark_of, verdict_of
from ui.session import Session
from ui.widgets.analysts import ForAnalysts
from ui.widgets.controls import Counter, Folded, Picker, button, column, holder, row
from ui.widgets.table import TableView
from ui.widgets.table_model import Mark, TableColumn
from ui.widgets.text import label

MOST_NAMED = 4


class LagsPage(Page):
    title = say("Lags")

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._searches, self._name = Searches(session, self), ""
        self._cut: tuple[Study, Snapshot] | None = None
        self._chosen: Chosen | None = None
        self.table = TableView(say("Lags"), stretch=0)
        self.line_up, self.evidence = LineUpTab(session), EvidenceTab()
        self.opinions, self.delay_line = OpinionsTab(session, self._searches), DelayLineTab(session)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.evidence, str(say("Evidence")))
        self.tabs.addTab(self.opinions, str(say("Second opinions")))
        self.tabs.addTab(self.delay_line, str(say("Delay line")))
        self.analysts = ForAnalysts(
            column(self.line_up),
            say("For analysts: the evidence, and the models' table"),
            column(self.tabs),
        )
        self._heading, self.reason = label(role="heading"), label()
        self.find_lags = button(say("Find the lags"), self._search, primary=True)
        terms = say(
            "A lag is how long a factor takes to act. Plan on a factor that acts. “Unclear” means "
            "that the data can neither prove an effect nor rule one out."
        )
        left = column((self.table, 1), label(terms, "hint"), self._search_settings())
        right = column(self._factor_settings(), (self.analysts, 1))
        halves = row((holder(left), 4), (holder(right), 5))
        halves.setSpacing(16)
        self._content = holder(halves)
        self.set_body(column(row(self.find_lags, None), (self._content, 1000), None))

        self.evidence.map.picked.connect(self.choose)
        self.analysts.switched.connect(self._draw_tab)
        self.table.picked.connect(self.choose)
        self.tabs.currentChanged.connect(self._draw_tab)
        session.opened.connect(self._forget)
        # Through a timer, so that a finished task has handed over its result first.
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._outdate)
        self._searches.changed.connect(self._soon.start)
        session.tasks.busy_changed.connect(self._worker_changed)

    def choose(self, place: int) -> None:
        if self._cut and 0 <= place < len(self._cut[1].factors):
            self._name = self._cut[1].factors[place].name
            self.refresh()

    def refresh(self) -> None:
        session = self.session
        try:
            snapshot = self._snapshot()
        except InputError as error:
            self._show_only(str(error))
            return
        names = [variable.name for variable in snapshot.factors]
        if not names:
            self._show_only(
                say("No factor is in use, so there is no lag to find. See the Factors step.")
            )
            return
        lags = self._searches.result(session.recipe.lag_method)
        waiting = (
            say("Searching for the lags…")
            if session.tasks.busy
            else say("The lags are not known yet.")
        )
        self.answer.setText(str(_answer(lags, snapshot.calendar) if lags else waiting))
        self.find_lags.setVisible(not lags and not session.tasks.busy)
        self._content.show()
        if lags and self._name not in names:
            self._name = max(lags.factors, key=_interest).factor
        place = names.index(self._name) if self._name in names else 0
        chosen = Chosen(
            snapshot, snapshot.factors[place], session.recipe.factor(names[place]), lags
        )
        self._fill_table(names, lags)
        self.table.select(place)
        self._show_factor(chosen)
        self._chosen = chosen
        self._draw_tab()

    def _draw_tab(self) -> None:
        detail = (self.evidence, self.opinions, self.delay_line)[self.tabs.currentIndex()]
        self.reason.setVisible(not self.analysts.unfolded)
        if self._chosen:
            (detail if self.analysts.unfolded else self.line_up).draw(self._chosen)

    def _snapshot(self) -> Snapshot:
        study = self.session.study
        if not self._cut or self._cut[0] is not study:
            self._cut = study, take_snapshot(study.panel, study.project.recipe)
        return self._cut[1]

    def _show_only(self, text: Text) -> None:
        self.answer.setText(str(text))
        self._content.hide()
        self.find_lags.hide()

    def _fill_table(self, names: list[str], lags: Lags | None) -> None:
        found = lags.factors if lags else ()
        pins = {factor.name: factor.pinned_lag for factor in self.session.recipe.factors}

        def mark(place: int) -> Mark:
            return mark_of(found[place])

        def lag_mark(place: int) -> Mark:
            return (
                mark(place) if pins[names[place]] is None else Mark("edited", say("Pinned by you."))
            )

        results = [
            TableColumn(
                say("Lag"),
                [f.lag if f.verdict != "none" else pins[f.factor] for f in found],
                mark=lag_mark,
            ),
            TableColumn(say("Verdict"), [verdict_of(f) for f in found], mark=mark),
        ]
        self.table.show_columns([TableColumn(say("Factor"), names), *(results if found else ())])

    def _show_factor(self, chosen: Chosen) -> None:
        factor, recipe, self._shown = chosen.factor, self.session.recipe, chosen.factor
        self._heading.setText(factor.name)
        stages = self.session.project.recipe.holding("stage")
        self.reason.setText(str(_reason(chosen.found, stages) if chosen.found else ""))
        self.pinned.show_value(factor.pinned_lag)
        self.lowest.show_value(factor.lag_range and factor.lag_range[0])
        self.highest.show_value(factor.lag_range and factor.lag_range[1])
        self.sign.offer(
            [(say("Either way"), 0), (say("Raises it"), 1), (say("Lowers it"), -1)], factor.sign
        )
        self.sign.setEnabled(factor.kind != "category")
        self.method.offer(
            [(say("Joint search"), "joint"), (say("Classic search"), "classic")], recipe.lag_method
        )
        self.longest_lag.show_value(recipe.max_lag)

    def _factor_settings(self) -> QLayout:
        def counter(name: Text, changed: Any, unset: Text) -> Counter:
            return Counter(name, 0, DEEPEST_LAG, changed, unset)

        self.pinned = counter(
            say("Pinned lag"), lambda lag: self._edit(say("pin a lag"), pinned_lag=lag), say("no")
        )
        self.lowest = counter(
            say("Shortest lag to try"), lambda lag: self._set_range(0, lag), say("any")
        )
        self.highest = counter(
            say("Longest lag to try"), lambda lag: self._set_range(1, lag), say("any")
        )
        self.sign = Picker(
            say("Expected sign"), lambda sign: self._edit(say("set a sign"), sign=sign)
        )
        self.sign.setMinimumContentsLength(9)
        captions = [
            label(text, wrap=False)
            for text in (say("I know the lag"), say("Try from"), say("to"), say("Expect"))
        ]
        fields = (self.pinned, self.lowest, self.highest, self.sign)
        parts = [part for pair in zip(captions, fields, strict=True) for part in pair]
        return column(row((self._heading, 1), *parts[-2:]), self.reason, row(*parts[:-2], None))

    def _search_settings(self) -> Folded:
        edit = self.session.edit_recipe
        self.method = Picker(
            say("Method"), lambda method: edit(say("change the search"), lag_method=method)
        )
        self.longest_lag = Counter(
            say("Longest lag"),
            0,
            DEEPEST_LAG,
            lambda lag: edit(say("set the longest lag"), max_lag=lag),
            say("auto"),
        )
        longest = label(say("Longest lag"), wrap=False)
        return Folded(say("Search settings"), row(self.method, longest, self.longest_lag, None))

    def _edit(self, what: Text, **changes: Any) -> None:
        self.session.edit_factor(what, self._shown.name, **changes)

    def _set_range(self, end: int, lag: int | None) -> None:
        """The other end gives way, so that the range is never empty."""
        span = None
        if lag is not None:
            low, high = self._shown.lag_range or (0, DEFAULT_DEPTH)
            span = (min(low, lag), lag) if end else (lag, max(high, lag))
        self._edit(say("set a range of lags"), lag_range=span)

    def _search(self) -> None:
        self._searches.start(self.session.recipe.lag_method)
        self.refresh()

    def _worker_changed(self) -> None:
        if not self.session.tasks.busy:
            self._soon.start()

    def _forget(self) -> None:
        self._name = ""


def _interest(found: FactorLag) -> tuple[bool, float]:
    """The longest proven lag makes the most telling picture; failing that, the likeliest."""
    return found.verdict == "acts", found.lag if found.verdict == "acts" else found.evidence


def _reason(found: FactorLag, stages: Sequence[str]) -> Message:
    others = [lag for lag in found.rivals if lag != found.lag]
    rivals = say("These lags fit about as well: {lags}.", lags=runs(others))
    stage = say("It is an earlier stage of the intake, so it foretells it and is no cause.")
    more = [rivals] * bool(others) + [stage] * (found.factor in stages)
    return joined([found.reason, *more * (found.verdict == "acts")])


def _answer(lags: Lags, calendar: Calendar) -> Message:
    def named(found: FactorLag) -> Message:
        return say("{factor} {when}", factor=found.factor, when=after(found.lag, calendar))

    ranked = sorted(lags.factors, key=lambda found: -found.evidence)
    acting = [found for found in ranked if found.verdict == "acts"]
    unclear = [found for found in ranked if found.verdict == "unclear"]
    factors = joined(map(named, acting[:MOST_NAMED]), ", ")
    if len(acting) == 1:
        acts = say("One factor acts: {factors}.", factors=factors)
    elif acting[MOST_NAMED:]:
        acts = say_count(
            "{count} factor acts: {factors}…",
            "{count} factors act: {factors}…",
            len(acting),
            factors=factors,
        )
    elif acting:
        acts = say_count(
            "{count} factor acts: {factors}.",
            "{count} factors act: {factors}.",
            len(acting),
            factors=factors,
        )
    else:
        acts = say("No factor is shown to act.")
        if unclear and unclear[0].evidence:
            likeliest = named(unclear[0])
            return joined(
                [acts, say("Likeliest, but not proven: {likeliest}.", likeliest=likeliest)]
            )
    if len(unclear) == 1:
        return joined([acts, say("{factor}: the data cannot tell.", factor=unclear[0].factor)])
    open_ones = say_count(
        "For {count} factor the data cannot tell.",
        "For {count} factors the data cannot tell.",
        len(unclear),
    )
    return joined([acts, open_ones if unclear else None])
