"""What the window is working on: the study, its results, and undo."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PureWindowsPath
from typing import Any

from PySide6.QtCore import QObject, Signal

from core import pipeline
from core.files import Guard
from core.operations.questions import open_questions
from core.project.project import Project
from core.project.recipe import Recipe
from core.project.study import Study
from core.results import Results, Rivals, fingerprint
from core.storage.project_file import source_files
from core.text import Text, say
from ui.tasks import Task, Tasks

_UNDO_STEPS = 100


@dataclass(frozen=True, eq=False)
class _State:
    study: Study
    # The edit that led here, for the Undo menu.
    label: Text
    # The latest results at the time. They may belong to an earlier state.
    results: Results | None

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.study)


class Session(QObject):
    # The study or its results changed.
    changed = Signal()
    # Another study took the place of this one: pages forget what was selected.
    opened = Signal()
    # For the window's message bar. Each carries a Message.
    problem = Signal(object)
    notice = Signal(object)
    ran = Signal()
    # A Run waits for answers. It carries the function that starts it again.
    asking = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.tasks = Tasks(self)
        self.tasks.failed.connect(self.problem.emit)
        # The project's file, once it has one.
        self.path: Path | None = None
        self._states: list[_State] = []
        self._position = -1
        self._saved: _State | None = None
        self._compared: Results | None = None
        self._guard = Guard()
        self.changed.connect(self._guard_sources)

    @property
    def is_open(self) -> bool:
        return bool(self._states)

    @property
    def study(self) -> Study:
        return self._state.study

    @property
    def project(self) -> Project:
        return self.study.project

    @property
    def recipe(self) -> Recipe:
        return self.project.recipe

    @property
    def name(self) -> str:
        """The project's, or until it is saved, its first workbook's."""
        paths = [self.path, *(PureWindowsPath(source.path) for source in self.project.sources)]
        return next((path.stem for path in paths if path and path.stem), str(say("Untitled")))

    @property
    def results(self) -> Results | None:
        """The last Run's results. Only ever results that belong to the present inputs."""
        results = self._state.results if self.is_open else None
        return results if results and results.fingerprint == self._state.fingerprint else None

    @property
    def stale(self) -> bool:
        """There was a Run, but the inputs have changed since."""
        return self.is_open and self._state.results is not None and self.results is None

    @property
    def unsaved(self) -> bool:
        return self.is_open and self._state is not self._saved

    @property
    def undo_label(self) -> Text:
        return self._state.label if self._position > 0 else ""

    @property
    def redo_label(self) -> Text:
        return next((state.label for state in self._states[self._position + 1 :]), "")

    def open(
        self,
        study: Study,
        results: Results | None = None,
        path: Path | None = None,
        recovered: bool = False,
        outdated: bool = False,
    ) -> None:
        """Begins work on a study.

        `outdated` says that its saved results were dropped, so they are computed again.
        """
        self.tasks.cancel()
        self._states, self._position, self.path = [_State(study, "", results)], 0, path
        # A workbook that was only just read holds no work yet.
        self._saved = None if recovered else self._state
        self.opened.emit()
        self.changed.emit()
        if outdated:
            self.run()
            self.notice.emit(
                say(
                    "This project's forecast was made by another version, so it is being worked "
                    "out again. Your data, decisions and approved plans are as you saved them."
                )
            )

    def take_over(self, other: Session) -> None:
        """Go on with another window's work, its Undo included."""
        self._states, self._position = other._states, other._position
        self._saved, self.path = other._saved, other.path
        if self.is_open:
            self.opened.emit()
            self.changed.emit()

    def saver(self, path: Path) -> Callable[[], None]:
        """Call the result once the study, as it is now, has been written to `path`."""
        state = self._state

        def saved() -> None:
            self._saved, self.path = state, path
            self.changed.emit()

        return saved

    def replace(self, study: Study, label: Text) -> None:
        """An edit that can be undone. `label` names it in the Undo menu, as in "pin a lag"."""
        state = _State(study, label, self._state.results)
        self._states = [*self._states[: self._position + 1][-_UNDO_STEPS:], state]
        self._move(len(self._states) - 1)

    def edit(self, label: Text, **changes: Any) -> None:
        project = self.project.but(**changes)
        if project != self.project:
            self.replace(Study(project, self.study.imported), label)

    def edit_recipe(self, label: Text, **changes: Any) -> None:
        self.edit(label, recipe=self.recipe.but(**changes))

    def edit_factor(self, label: Text, factor: str, **changes: Any) -> None:
        self.edit(label, recipe=self.recipe.with_factor(self.recipe.factor(factor).but(**changes)))

    def undo(self) -> None:
        self._move(max(self._position - 1, 0))

    def redo(self) -> None:
        self._move(min(self._position + 1, len(self._states) - 1))

    def compute(
        self,
        text: Text,
        function: Callable[..., Any],
        *arguments: Any,
        then: Callable[[Any], None],
        otherwise: Callable[[Text], None] | None = None,
    ) -> None:
        """Call `function(*arguments, progress=...)` in the worker, and `then` with its result."""
        self.tasks.submit(Task(text, function, arguments, then, otherwise))

    def run(self, rivals: Rivals = "baseline") -> None:
        if open_questions(self.study):
            self.asking.emit(partial(self.run, rivals))
        else:
            self.compute(say("Starting"), pipeline.run, self.study, rivals, then=self._keep)

    def compared(self) -> Results | None:
        """The results with the quick models tested too. If a Run lacks them, they are started.

        Only analysts look at those models, which take most of the time.
        """
        if not self.results or self.results.rivals != "baseline":
            return self.results
        # Once, so that Cancel holds.
        if self._compared is not self.results:
            self._compared = self.results
            self.compute(
                say("Testing the models"), pipeline.run, self.study, "quick", then=self._keep
            )
        return None

    @property
    def _state(self) -> _State:
        return self._states[self._position]

    def _guard_sources(self) -> None:
        """Also those that Undo or Redo would bring back."""
        files = (path for state in self._states for path in source_files(state.study, self.path))
        self._guard.paths = tuple(set(files))

    def _move(self, position: int) -> None:
        self._position = position
        self.changed.emit()

    def _keep(self, results: Results) -> None:
        if self._state.fingerprint == results.fingerprint or not self.results:
            self._states[self._position] = _State(self.study, self._state.label, results)
        self.changed.emit()
        self.ran.emit()
