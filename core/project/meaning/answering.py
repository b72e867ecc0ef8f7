"""Answering a question about the figures, and changing a status."""

from __future__ import annotations

from collections.abc import Iterable

from core.data.statuses import Status
from core.errors import InputError
from core.project.corrections import with_corrections
from core.project.project import Project
from core.project.questions import Decision, Question, figure_in
from core.project.register import Register
from core.project.sources import Correction, StatusMark
from core.project.study import Study
from core.text import joined, say


def check_choice(question: Question, choice: str) -> None:
    if not question.takes(choice):
        refusal = say("{choice!q} is no answer here.", choice=choice)
        raise InputError(joined([refusal, question.options]))


def answered(study: Study, question: Question, choice: str) -> Study:
    check_choice(question, choice)
    project, figure = study.project, figure_in(choice)
    if choice == "merged":
        for name, into in question.mergers:
            project = Register(project, study.as_read.streams).merge(name, into)
    elif question.cell and figure is not None:
        name, stream, period = question.cell
        typed = Correction(variable=name, stream=stream, period=period, value=figure)
        project = with_corrections(study.register, [typed])
    else:
        others = [one for one in project.decisions if one.key != question.key]
        decision = Decision(key=question.key, choice=choice, about=question.digest)
        project = project.but(decisions=[*others, decision])
    return Study(project, study.imported)


def with_status(study: Study, cells: Iterable[tuple[int, int]], status: Status | None) -> Project:
    """The project with these cells given this status.

    Cells are rows and periods of the last target. With None, the rules decide again.
    """
    panel, project = study.figures, study.project
    target = panel.variable(project.recipe.targets[-1])
    marks = {(study.register.name_of(one.stream), one.period): one for one in project.marks}
    for row, period in cells:
        stream = panel.streams[row]
        figure = target.shown(row, period - panel.start) if period in panel.periods else None
        marks.pop((stream, period), None)
        if status == Status.COUNTED and figure is None:
            raise InputError(say("An empty cell cannot be counted. Type its figure instead."))
        if status is not None:
            marks[stream, period] = StatusMark(
                stream=stream, period=period, status=status, figure=figure
            )
    return project.but(marks=list(marks.values()))
