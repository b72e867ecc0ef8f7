"""What the Plan page's tabs share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar

from PySide6.QtWidgets import QWidget

from core.data.scopes import ALL, Scopes
from core.data.streams import Label
from core.importing.understood import title_of
from core.planning.basis.plan_basis import PlanBasis, plan_basis
from core.planning.plan import Plan, plan_on
from core.planning.responses import Response
from core.planning.subtotals import breakdowns
from core.planning.wording import EVERYONE
from core.project.planning import Figure, Opening, Planning, Scenario
from core.text import Message, Text, say
from ui.session import Session


class Plans:
    """The plans that follow from the session as it is now, each worked out once."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self._source: tuple[object, ...] = ()
        self._grounds: dict[tuple[Opening, ...], PlanBasis] = {}
        self._made: dict[Scenario, Plan] = {}

    @property
    def planning(self) -> Planning:
        return self.session.project.planning

    @property
    def responses(self) -> Sequence[Response]:
        results = self.session.results
        return results.main.responses if results else ()

    @property
    def baseline(self) -> Plan | None:
        return self.get(self.planning.named(""))

    def get(self, scenario: Scenario | None = None) -> Plan | None:
        """By default the one that the project is built on. None until a Run."""
        results, planning = self.session.results, self.planning
        if not results:
            return None
        # An edit of one scenario leaves the basis and the other scenarios' plans as they were.
        source = results, self.session.project.but(planning=planning.but(scenarios=(), scenario=""))
        if source != self._source:
            self._source, self._grounds, self._made = source, {}, {}
        scenario = scenario or planning.named(planning.scenario)
        if scenario not in self._made:
            wanted, main = (planning.named(""), *planning.scenarios), results.main
            self._made = {one: plan for one, plan in self._made.items() if one in wanted}
            if scenario.openings not in self._grounds:
                basis = plan_basis(self.session.study, main.forecast, scenario.openings)
                self._grounds[scenario.openings] = basis
            basis = self._grounds[scenario.openings]
            self._made[scenario] = plan_on(basis, main.responses, scenario)
        return self._made[scenario]

    def edit(self, label: Message, **changes: Any) -> None:
        self.session.edit(label, planning=self.planning.but(**changes))


class Tab(QWidget):
    title: ClassVar[Message]

    def __init__(self, plans: Plans) -> None:
        super().__init__()
        self.plans, self.session = plans, plans.session

    def draw(self) -> None:
        raise NotImplementedError


def decimals_of(plan: Plan, figure: Figure) -> int:
    return 2 if plan.fractional(figure) else 0


def scope_choices(streams: Scopes) -> list[tuple[Text, str]]:
    """The whole university, then each member of each breakdown, then each stream."""
    labels = sorted(breakdowns(streams), key=lambda label: label.kind == "programme")
    scopes = [streams.key(label, member) for label in labels for member in label.distinct]
    return [
        (EVERYONE, ALL),
        *((one, one) for one in dict.fromkeys([*scopes, *streams.names]) if one),
    ]


def breakdown_choices(streams: Scopes) -> list[tuple[Text, tuple[str, str]]]:
    """The breakdowns that a picker offers.

    Each goes by its name and kind, which stay when the data changes.
    """
    return [
        (say("By: {breakdown}", breakdown=title_of(label)), (label.name, label.kind))
        for label in breakdowns(streams)
    ]


def breakdown_chosen(streams: Scopes, choice: object) -> Label | None:
    return next((label for label in streams.labels if (label.name, label.kind) == choice), None)
