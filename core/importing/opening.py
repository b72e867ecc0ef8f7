"""From a file and a command's options to a study."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

from core.errors import InputError
from core.importing.checks.lookalikes import lookalikes
from core.importing.choices import likely_targets
from core.importing.files.sheets import Sheet
from core.importing.files.workbooks import read_sheets
from core.importing.options import GUESS, Roles
from core.importing.reader import first_book, read_books, tables_of
from core.importing.telling import read_to_total
from core.progress import SILENT, Progress
from core.project.questions import RENUMBERED, UNUSED, answer_options, answer_to, plain_key
from core.project.sources import Source
from core.project.study import Study
from core.text import Message, joined, say

_MOST_WARNINGS = 10


@dataclass(frozen=True, eq=False)
class Opened:
    study: Study
    warnings: tuple[Message, ...]


def open_study(
    path: Path,
    roles: Roles = GUESS,
    progress: Progress = SILENT,
    *,
    need_target: bool = True,
    sheets: tuple[Sheet, ...] = (),
) -> Opened:
    """The study in a workbook or a project.

    Without `need_target`, a doubt about the target leaves the recipe with none.
    """
    progress.step(0, say("Reading {name}", name=path.name))
    sheets = sheets or read_sheets(path)
    progress.step(0.6)
    source = Source(
        path=str(path.absolute()),
        repeats=roles.repeats,
        decimal=roles.decimal,
        dates=roles.dates,
        answers=roles.answers,
    )
    books = [first_book(source, sheets, roles)]
    progress.step(0.8)
    if roles.total:
        study = read_to_total(books, *roles.total, None, roles)
    else:
        study = read_books(books, tables_of(books), None, roles)
    if not study.project.recipe.targets:
        likely = likely_targets(study.project, study.as_read)
        choices = {plain_key(name).lower(): name for name in likely}
        if chosen := choices.get(answer_to("target", roles.answers)):
            study = read_books(books, tables_of(books), None, replace(roles, targets=(chosen,)))
        elif need_target:
            raise InputError(_no_target(study, choices))
    noted = (one for one in study.project.questions if one.stops == "nothing")
    notes = [one.note for one in noted if roles.for_plan or one.key not in (UNUSED, RENUMBERED)]
    notes += [one.message for one in lookalikes(study)]
    warnings = notes[:_MOST_WARNINGS]
    if len(notes) > _MOST_WARNINGS:
        warnings.append(say("More such warnings: {more}.", more=len(notes) - _MOST_WARNINGS))
    return Opened(study, tuple(warnings))


def _no_target(study: Study, choices: dict[str, str]) -> Message:
    if not choices:
        return say(
            "No column looks like a count of students. There are: {names}. If one is, name it with "
            "--target.",
            names=study.panel.names,
        )
    asked = say(
        "The target could be any of {names}. Choose one with --target, or if they are parts of "
        "one count, name each with --part.",
        names=choices.values(),
    )
    meanings = {key: say("“{name}”", name=name) for key, name in choices.items()}
    return joined([asked, answer_options("target", meanings)])
