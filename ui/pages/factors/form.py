"""One factor's settings."""

from __future__ import annotations

from functools import partial
from typing import Any, get_args

from PySide6.QtWidgets import QGridLayout, QListWidget, QWidget

from core.project.factors import DEEPEST_LAG, Encoding, Factor, GapRule, Group, Kind, Scale
from core.text import Message, say
from ui.session import Session
from ui.widgets.controls import Counter, Picker, button, check, column, holder, row
from ui.widgets.text import label

_CHOICES: dict[str, tuple[Message, Any]] = {
    "kind": (say("Kind"), Kind),
    "group": (say("Group"), Group),
    "gaps": (say("Fill gaps by"), GapRule),
    "scale": (say("Scale"), Scale),
    "encoding": (say("Encoding"), Encoding),
}
CHOICE_LABELS = {
    "number": say("number"),
    "yes/no": say("yes/no"),
    "ordered": say("ordered"),
    "category": say("category"),
    "internal": say("internal"),
    "macroeconomic": say("macroeconomic"),
    "social": say("social"),
    "other": say("other"),
    "neighbours": say("mean of the neighbours"),
    "line": say("straight line"),
    "last value": say("last value"),
    "mean": say("mean of the series"),
    "regression": say("regression on the others"),
    "automatic": say("automatic"),
    "0 to 1": say("0 to 1"),
    "-1 to 1": say("-1 to 1"),
    "standard score": say("standard score"),
    "logarithm": say("logarithm"),
    "one-of-N": say("a switch for each (one-of-N)"),
    "ordinal": say("its rank (ordinal)"),
    "thermometer": say("steps (thermometer)"),
    "target mean": say("mean of the target"),
    "binary": say("binary (n to m)"),
}
# What the chosen scale or encoding does.
_MEANINGS = {
    "automatic": say(
        "Automatic: the logarithm if every value is above zero, so that changes count in per "
        "cent. Otherwise, the distance from the average."
    ),
    "0 to 1": say("The lowest value so far becomes 0, and the highest 1."),
    "-1 to 1": say("The lowest value so far becomes -1, and the highest 1."),
    "standard score": say(
        "Standard score: how far a value lies from the average, with the usual distance as 1."
    ),
    "logarithm": say("With the logarithm, changes count in per cent."),
    "one-of-N": say("Each category gets an input of its own: 1 where it applies, and 0 elsewhere."),
    "ordinal": say("One input runs from 0 for the lowest category to 1 for the highest."),
    "thermometer": say(
        "Thermometer: one input for each step up the categories, which is 1 once that step is "
        "reached. So a higher category fills more of them."
    ),
    "target mean": say("Each category becomes the average of the target where it applied."),
    "binary": say("The category's number is written in zeros and ones, which takes few inputs."),
}


class FactorForm(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._name = session, ""
        self.pickers = {
            field: Picker(caption, partial(self._edit, field))
            for field, (caption, _) in _CHOICES.items()
        }
        self.lever = check(say("We control it, as with fees"), partial(self._edit, "lever"))
        self.decided = check(say("It is decided ahead"), partial(self._edit, "decided_ahead"))
        self.decided.setToolTip(
            str(say("Its value for a period is always fixed before that period begins."))
        )
        self.delay = Counter(
            say("Publication delay"), 0, DEEPEST_LAG, partial(self._edit, "publication_delay")
        )
        self.delay.setToolTip(
            str(say("How many periods pass before a period's value is published."))
        )
        self.window_of_lags = Counter(
            say("Lags in the delay line"), 1, 10, partial(self._edit, "window")
        )
        self.order = QListWidget()
        self.order.setAccessibleName(str(say("Categories, lowest first")))
        self.order.setFixedHeight(72)
        moves = column(
            *(button(t, partial(self._move, s)) for t, s in ((say("Up"), -1), (say("Down"), 1)))
        )
        self._ordering = holder(row(label(say("Lowest first"), wrap=False), (self.order, 1), moves))
        self._ordering.hide()
        self.meaning = label(role="hint")
        # The page shows these two to everyone, and the rest only to analysts.
        self.switches = row(self.lever, self.decided, None)
        fields = [*self.pickers.values(), self.delay, self.window_of_lags]
        self.setLayout(column(_grid(fields), self._ordering, self.meaning))

    def show_factor(self, factor: Factor) -> None:
        self._name, panel = factor.name, self._session.study.panel
        words = panel.variable(factor.name).categories if factor.name in panel.names else ()
        for field, (_, values) in _CHOICES.items():
            offered = [v for v in get_args(values) if not (words and v == "number")]
            self.pickers[field].offer(
                [(CHOICE_LABELS[v], v) for v in offered], getattr(factor, field)
            )
        self.pickers["encoding"].setEnabled(factor.categorical)
        for field in ("gaps", "scale"):
            self.pickers[field].setEnabled(factor.kind == "number")
        meaning = _MEANINGS[factor.encoding if factor.categorical else factor.scale]
        self.meaning.setText(str(_MEANINGS["ordinal"] if factor.kind == "yes/no" else meaning))
        self.lever.setChecked(factor.lever)
        self.lever.setEnabled(not words and not factor.categorical)
        self.decided.setChecked(factor.decided_ahead)
        self.delay.show_value(factor.publication_delay)
        self.window_of_lags.show_value(factor.window)
        self._ordering.setVisible(bool(words) and factor.kind == "ordered")
        self.order.clear()
        self.order.addItems(
            [w for w in dict.fromkeys([*factor.order, *sorted(words)]) if w in words]
        )

    def _edit(self, field: str, value: Any) -> None:
        # A half-typed box gives its value as it is hidden, which may be after its factor has gone.
        if all(factor.name != self._name for factor in self._session.recipe.factors):
            return
        changes = {field: value}
        if field == "kind" and value in ("ordered", "category"):
            changes["encoding"] = "ordinal" if value == "ordered" else "one-of-N"
        self._session.edit_factor(say("change {factor}", factor=self._name), self._name, **changes)

    def _move(self, step: int) -> None:
        order = [self.order.item(place).text() for place in range(self.order.count())]
        place = self.order.currentRow()
        if place >= 0 and 0 <= place + step < len(order):
            order.insert(place + step, order.pop(place))
            self._edit("order", order)
            self.order.setCurrentRow(place + step)


def _grid(fields: list[QWidget]) -> QGridLayout:
    grid = QGridLayout()
    grid.setContentsMargins(0, 0, 0, 0)
    for place, field in enumerate(fields):
        line, side = divmod(place, 2)
        grid.addWidget(label(field.accessibleName(), wrap=False), line, 2 * side)
        grid.addWidget(field, line, 2 * side + 1)
        grid.setColumnStretch(2 * side + 1, 1)
    return grid
