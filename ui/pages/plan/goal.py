"""Goal seeking: which levers to move, how far and by when."""

from __future__ import annotations

from PySide6.QtWidgets import QStackedWidget

from core.planning.goals import Goal, GoalResult, LeverMove, seek
from core.planning.plan import Plan
from core.planning.wording import LEVERS, effect_told
from core.project.planning import FEE, MOST_STUDENTS
from core.text import Message, joined, say
from ui.pages.base import AfterRun
from ui.pages.plan.base import Plans, Tab, scope_choices
from ui.pages.plan.places import DemandView, SharingView
from ui.widgets.controls import Counter, Picker, button, column, holder, row
from ui.widgets.table import TableView
from ui.widgets.table_model import Mark, TableColumn, TableEdit
from ui.widgets.text import label, number, percent, typed_number

_LEVER, _LOWEST = 1, 2
# The tab starts from a little more than is expected, to show what it can do.
_FIRST_WISH = 1.05


class GoalTab(Tab):
    title = say("Goal")

    def __init__(self, plans: Plans) -> None:
        super().__init__(plans)
        self.intake = Counter(say("First-years wanted"), 0, MOST_STUDENTS, lambda _: self._seek())
        self.scope = Picker(say("For"), lambda _: self._suggest())
        self.period = Picker(say("Period"), lambda _: self._seek())
        self.period.setMinimumContentsLength(9)
        tip = say("To aim further ahead, lengthen the horizon on the Forecast page.")
        self.period.setToolTip(str(tip))
        self.scope.setMinimumContentsLength(22)
        self.verdict, self._reasons = label(role="heading"), label(role="hint")
        self.moves = TableView(say("What to change"), stretch=5)
        self.levers = TableView(say("Levers"), self._edit, stretch=4)
        self.keep = button(say("Keep as a scenario"), self._keep)
        self._answer: GoalResult | None = None
        wanted = label(say("First-years wanted"), wrap=False)
        question = row(wanted, self.intake, self.scope, self.period, None, self.keep)
        hint = say(
            "Tick the factors that you control. Where the data show no effect, you may assume one "
            "under Scenarios."
        )
        content = column(
            question,
            self.verdict,
            self._reasons,
            (self.moves, 2),
            label(hint, "hint"),
            (self.levers, 4),
        )
        self.demand, self.sharing, self._views = (
            DemandView(plans),
            SharingView(plans),
            QStackedWidget(),
        )
        for view in (holder(content), self.demand, self.sharing):
            self._views.addWidget(view)
        self.task = Picker(say("Goal"), lambda _: self.draw())
        tasks = say("Reach an intake"), say("See the demand for places"), say("Share out places")
        self.task.offer((text, place) for place, text in enumerate(tasks))
        self.task.setMinimumContentsLength(26)
        self._after_run = AfterRun(self.session, column(row(self.task, None), (self._views, 1)))
        self.setLayout(column(self._after_run))
        # Another workbook starts from a wish of its own size.
        self.session.opened.connect(lambda: self.scope.offer([]))

    def draw(self) -> None:
        self._after_run.results()
        if not (plan := self.plans.baseline):
            return
        self._views.setCurrentIndex(self.task.value)
        if self.task.value:
            (self.demand, self.sharing)[self.task.value - 1].draw()
            return
        before = self.scope.value
        self.scope.offer(scope_choices(plan.streams))
        first = self.scope.value != before
        periods = zip(plan.labels, plan.periods, strict=True)
        self.period.offer(periods, plan.periods[-1] if first else None)
        self.levers.show_columns(self._lever_columns(plan))
        if first:
            self._suggest()
        else:
            self._seek()

    def _suggest(self) -> None:
        if plan := self.plans.baseline:
            rows, step = plan.streams.rows(self.scope.value), plan.periods.index(self.period.value)
            expected = plan.modelled.intake[rows, step].sum()
            self.intake.show_value(min(round(_FIRST_WISH * expected), MOST_STUDENTS))
            self._seek()

    def _seek(self) -> None:
        if not (plan := self.plans.baseline):
            return
        goal = Goal(self.scope.value, self.period.value, self.intake.value())
        self._answer = answer = seek(plan.basis, self.plans.responses, goal)
        self.verdict.setText(str(_verdict(answer, goal)))
        self._reasons.setText(str(joined(answer.reasons)))
        self._reasons.setVisible(bool(answer.reasons))
        self.keep.setEnabled(bool(answer.levers))
        levers, strong = answer.levers, Mark("strong")
        act_by = [plan.forecast.calendar.label(move.act_by) for move in levers]
        changes = [move.then / move.now - 1 if move.now else None for move in levers]
        self.moves.show_columns(
            [
                TableColumn(say("Lever"), [move.factor or LEVERS["tuition"] for move in levers]),
                TableColumn(say("Expected"), [move.now for move in levers]),
                TableColumn(say("Move to"), [move.then for move in levers], mark=lambda _: strong),
                TableColumn(say("Change"), changes, 1, percent=True, signed=True),
                TableColumn(say("Act by"), act_by, mark=lambda _: strong),
                TableColumn(
                    say("Note"),
                    list(map(_note, levers)),
                    mark=lambda r: Mark("warning") if levers[r].beyond_experience else None,
                ),
            ]
        )

    def _keep(self) -> None:
        if self._answer:
            planning = self.plans.planning
            wish = say(
                "{intake} in {scope}, {period}",
                intake=self.intake.value(),
                scope=self.scope.currentText(),
                period=self.period.currentText(),
            )
            scenario = self._answer.scenario.but(name=planning.free_name(str(wish)))
            self.plans.edit(
                say("keep a goal as a scenario"), scenarios=[*planning.scenarios, scenario]
            )
            self.session.notice.emit(
                say("{name!q} is now on the Scenarios tab.", name=scenario.name)
            )

    def _lever_columns(self, plan: Plan) -> list[TableColumn]:
        effects = [r for r in plan.levers.effects if r.factor != FEE]
        factors = [self.session.recipe.factor(response.factor) for response in effects]
        told = [
            effect_told(r, plan) if r.shown else say("None that is sure enough to plan with.")
            for r in effects
        ]
        return [
            TableColumn(say("Factor"), [factor.name for factor in factors]),
            TableColumn(say("Lever"), [factor.lever for factor in factors], editable=True),
            TableColumn(say("Lowest"), [factor.lowest for factor in factors], editable=True),
            TableColumn(say("Highest"), [factor.highest for factor in factors], editable=True),
            TableColumn(say("Effect"), told),
        ]

    def _edit(self, edits: list[TableEdit]) -> None:
        recipe = self.session.recipe
        for edit in edits:
            factor = recipe.factor(self.plans.responses[edit.row].factor)
            if edit.column == _LEVER:
                factor = factor.but(lever=edit.text == "yes")
            else:
                bound = "lowest" if edit.column == _LOWEST else "highest"
                factor = factor.but(**{bound: typed_number(edit.text)})
            recipe = recipe.with_factor(factor)
        self.session.edit(say("change a lever"), recipe=recipe)


def _note(move: LeverMove) -> Message:
    return joined(
        [
            say("It has never moved so far.") if move.beyond_experience else "",
            say("The effect is your assumption.")
            if move.assumed
            else say("The effect is an association in past data."),
        ]
    )


def _verdict(answer: GoalResult, goal: Goal) -> Message:
    expected, outcome = number(answer.expected), None
    if answer.levers and answer.reached:
        outcome = say("With the moves below, expect {intake}.", intake=expected)
    elif answer.levers:
        outcome = say("The goal is out of reach: the nearest is {intake}.", intake=expected)
    elif not answer.reached:
        outcome = say("No lever can change that.")
    chance = say(
        "The chance of at least {intake} is {chance}.",
        intake=number(goal.intake),
        chance=percent(answer.chance),
    )
    return joined(
        [say("With no change, expect {intake}.", intake=number(answer.baseline)), outcome, chance]
    )
