"""One screen with last year's figures and every open question: is this your university?"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QGridLayout,
    QLabel,
    QLineEdit,
    QRadioButton,
    QScrollArea,
    QWidget,
)

from core.errors import InputError
from core.importing.understood import summary
from core.operations.questions import Stakes, open_questions, settle, stakes_of
from core.planning.plan import TITLES
from core.planning.questions.gathering import all_questions
from core.planning.tie_out import standing_plan, tie_out
from core.planning.wording import in_currency
from core.project.questions import Question, figure_in
from core.project.study import Study
from core.text import Text, say
from ui.session import Session
from ui.widgets.controls import Picker, button, column, holder, row
from ui.widgets.text import label, number, typed_number

# Among more choices, a list that drops down takes less room than a line for each.
_MOST_IN_VIEW = 4
# The years that a total may be told for.
_YEARS_OFFERED = 12


class QuestionBox(QWidget):
    """A question, and its answers with the figure that each leads to."""

    def __init__(self, question: Question) -> None:
        super().__init__()
        self.question, self.figure = question, QLineEdit()
        self.buttons = dict[str, QRadioButton]()
        self.outcomes = {choice: label(role="hint", wrap=False) for choice in question.choices}
        self.picker: Picker | None = None
        grid = QGridLayout()
        grid.setContentsMargins(12, 0, 0, 0)
        grid.setColumnStretch(2, 1)
        if len(question.choices) > _MOST_IN_VIEW:
            self.picker = Picker(question.message, str)
            self.picker.setMinimumContentsLength(48)
            self.show_stakes({})
            grid.addWidget(self.picker, 0, 0)
        else:
            self._list(grid)
        if question.answer or question.assumed:
            self.choose(question.answer or next(iter(question.choices)))
        self.setLayout(column(label(question.located), grid))

    @property
    def choice(self) -> str:
        """The chosen answer. Raises InputError where none is chosen, or no figure is typed."""
        checked = (choice for choice, one in self.buttons.items() if one.isChecked())
        chosen: str | None = (self.picker.value or None) if self.picker else next(checked, None)
        if chosen is None:
            raise InputError(say("Choose an answer to each question."))
        value = None if chosen else typed_number(self.figure.text())
        if not chosen and (value is None or value < 0):
            raise InputError(say("Type a figure for {name!q}.", name=self.question.typed))
        return chosen or f"{value:f}"

    def choose(self, choice: str) -> None:
        if self.picker:
            self.picker.show_value(choice)
        elif choice in self.buttons:
            self.buttons[choice].setChecked(True)
        else:
            self.buttons[""].setChecked(True)
            self.figure.setText(number(figure_in(choice) or 0, grouped=False))

    def show_stakes(self, outcomes: Mapping[str, Text]) -> None:
        for choice, text in outcomes.items():
            self.outcomes[choice].setText(str(text))
        if self.picker:
            blank = {} if self.question.assumed else {"": ""}
            self.picker.offer(
                (f"{text}   {outcomes.get(choice, '')}", choice)
                for choice, text in (blank | self.question.choices).items()
            )

    def _list(self, grid: QGridLayout) -> None:
        typed = {"": self.question.typed} if self.question.typed else {}
        for line, (choice, text) in enumerate((self.question.choices | typed).items()):
            self.buttons[choice] = QRadioButton(str(text).replace("&", "&&"))
            grid.addWidget(self.buttons[choice], line, 0)
            grid.addWidget(self.outcomes.get(choice, self.figure), line, 1)
        if typed:
            self.figure.setAccessibleName(str(typed[""]))
            self.figure.setMaximumWidth(140)
            self.figure.textEdited.connect(lambda: self.buttons[""].setChecked(True))


class CheckScreen(QDialog):
    """The screen of open questions.

    Each answer goes into the project at once, and can be undone there.
    """

    def __init__(
        self,
        parent: QWidget,
        session: Session,
        then: Callable[[], object] = lambda: None,
        also: Question | None = None,
    ) -> None:
        """`also` is a question to show even if it is settled."""
        super().__init__(parent)
        self._session, self._also, self._closed = session, also and also.key, False
        self.setWindowTitle(str(title := say("Is this your university?")))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.summary, self.problem = label(), label(role="problem")
        self.boxes, self.headlines = dict[str, QuestionBox](), dict[str, QLabel]()
        self._figures, self._scroll = column(), QScrollArea(widgetResizable=True)
        self._scroll.setFrameShape(QScrollArea.Shape.NoFrame)
        self.year, self.total = Picker(say("Year"), str), QLineEdit()
        self.year.setMinimumContentsLength(6)
        self.total.setAccessibleName(str(say("The total that you know")))
        self.total.setMaximumWidth(120)
        self.find_total = button(say("Match this total"), self._tell)
        self.use = button("", self._answer, primary=True)
        cancel = button(say("Close"), self.reject)
        for plain in (self.find_total, cancel):
            plain.setAutoDefault(False)
        told = label(say("If that is wrong, give the intake that you know for"), wrap=False)
        layout = column(
            label(title, "answer"),
            self.summary,
            self._figures,
            row(told, self.year, self.total, self.find_total, None),
            (self._scroll, 1),
            row((self.problem, 1), cancel, self.use),
        )
        layout.setContentsMargins(16, 14, 16, 14)
        layout.setSpacing(10)
        self.setLayout(layout)
        self.accepted.connect(then)
        self._show()
        height = min(self.sizeHint().height() + self._scroll.widget().sizeHint().height(), 620)
        self.resize(min(820, parent.window().width()), min(height, parent.window().height()))

    def done(self, result: int) -> None:
        self._closed = True
        super().done(result)

    def _show(self) -> None:
        study = self._session.study
        self.summary.setText(str(summary(study)))
        self._show_figures(study)
        panel = study.figures
        years = dict.fromkeys(panel.calendar.label(period)[:4] for period in panel.periods[::-1])
        counted = [
            p for name in study.project.recipe.targets for p in study.panel.periods_with(name)
        ]
        last = panel.calendar.label(max(counted, default=panel.periods[-1]))[:4]
        self.year.offer([year for year in years if year <= last][:_YEARS_OFFERED], last)
        asked = [q for q in all_questions(study) if q.holds_up("plan") or q.key == self._also]
        self.boxes = {one.key: QuestionBox(one) for one in asked if one.choices}
        self._list(list(self.boxes.values()))
        self.use.setText(str(say("Use these answers") if self.boxes else say("Yes, it is")))
        self._wait(False)
        if self.boxes:
            self._session.compute(
                say("Working out what each answer leads to"),
                stakes_of,
                study,
                [box.question for box in self.boxes.values()],
                then=self._weighed,
                otherwise=lambda _: None,
            )

    def _show_figures(self, study: Study) -> None:
        plan, cards = standing_plan(study), QGridLayout()
        self.headlines, currency = {}, study.project.planning.inputs.norms.currency
        for place, line in enumerate(tie_out(plan) if plan else ()):
            own, yours = np.round([line.worked_out, line.stated], 2 * (line.figure == "posts"))
            self.headlines[line.figure] = shown = label(number(own), "answer", False)
            stated = say("yours: {figure}", figure=number(yours)) if line.source else ""
            if line.less_aid:
                stated = say("yours, less scholarships:\n{figure}", figure=number(yours))
            title = label(in_currency(TITLES[line.figure], line.figure, currency), "hint", False)
            beside = label(stated, "problem" if line.notable else "hint", False)
            for height, part in enumerate((title, shown, beside)):
                cards.addWidget(part, height, place, Qt.AlignmentFlag.AlignTop)
        while old := self._figures.takeAt(0):
            old.widget().hide()
            old.widget().deleteLater()
        cards.setHorizontalSpacing(24)
        cards.setContentsMargins(0, 0, 0, 0)
        self._figures.addWidget(holder(cards))

    def _list(self, boxes: Sequence[QuestionBox]) -> None:
        nothing = [] if boxes else [label(say("There is no open question."), "hint")]
        self._questions = column(*boxes, *nothing, None)
        self._questions.setSpacing(14)
        self._scroll.setWidget(holder(self._questions))

    def _weighed(self, stakes: Mapping[str, Stakes]) -> None:
        if self._closed:
            return
        for key in stakes.keys() & self.boxes.keys():
            self.boxes[key].show_stakes(stakes[key].outcomes)
        spreads = {key: stakes[key].spread if key in stakes else 0 for key in self.boxes}
        for place, key in enumerate(sorted(spreads, key=lambda key: -spreads[key])):
            self._questions.removeWidget(self.boxes[key])
            self._questions.insertWidget(place, self.boxes[key])

    def _answer(self) -> None:
        try:
            answers = [(key, box.choice) for key, box in self.boxes.items()]
        except InputError as error:
            self._failed(error.message)
        else:
            self._settle(answers, None) if answers else self.accept()

    def _tell(self) -> None:
        try:
            if not (total := typed_number(self.total.text())) or total < 0:
                raise InputError(say("Type the total first."))
        except InputError as error:
            self._failed(error.message)
        else:
            self._settle([], (int(self.year.value), total))

    def _settle(self, answers: Sequence[tuple[str, str]], total: tuple[int, float] | None) -> None:
        def settled(study: Study) -> None:
            if self._closed:
                return
            self._session.replace(study, say("answer a question"))
            self._also = None
            self._show() if total or open_questions(study) else self.accept()

        self._wait(True)
        study = self._session.study
        self._session.compute(
            say("Reading"), settle, study, answers, total, then=settled, otherwise=self._failed
        )

    def _failed(self, message: Text) -> None:
        if not self._closed:
            self._wait(False)
            self.problem.setText(str(message))

    def _wait(self, waiting: bool) -> None:
        self.problem.clear()
        for control in (self.use, self.find_total):
            control.setEnabled(not waiting)
