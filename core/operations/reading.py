"""From a file or a table of cells, and the options for reading it, to a study."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from core.errors import InputError
from core.importing.choices import with_kind
from core.importing.files.sheets import Sheet
from core.importing.opening import Opened, open_study
from core.importing.options import GUESS, Roles
from core.importing.panel.targets import named_targets
from core.importing.parsing.numbers import read_number
from core.importing.plan_sheets.keys import year_of
from core.operations.choices import not_one_of, with_recipe
from core.operations.questions import open_questions, refuse_open, with_answers
from core.progress import Progress
from core.project.kinds import KIND_TITLES
from core.project.questions import Stops
from core.project.study import Study
from core.storage.project_file import SUFFIX, load_project
from core.text import Message, say


@dataclass(frozen=True)
class ReadingOption:
    # It is --name on the command line, with dashes, and a keyword in Python.
    name: str
    help: Message
    # It may be repeated, or given as a list.
    many: bool = False
    # Each word that the user may give, with what the reader gets for it.
    choices: Mapping[str, Any] | None = None
    # The field of `Roles` that takes it, where that has another name.
    role: str = ""
    # It takes no value: it is given or it is not.
    flag: bool = False

    def parsed(self, given: Any) -> Any:
        several = self.many and isinstance(given, list | tuple)
        values = tuple(self._value(str(one)) for one in (given if several else [given]))
        return values if self.many else values[0]

    def _value(self, word: str) -> Any:
        if self.choices is None:
            return word
        if word not in self.choices:
            raise not_one_of(self.name, word, self.choices)
        return self.choices[word]


def _words(*words: str) -> dict[str, str]:
    return {word: word for word in words}


DATES = ReadingOption(
    "dates", say("where 01/02/2024 could be either"), choices=_words("day-first", "month-first")
)
# A row here gives every command the option, and every Python function the keyword.
READING_OPTIONS = (
    ReadingOption("unit", say("the programme's column(s)"), many=True),
    ReadingOption("period", say("the column of years or dates")),
    ReadingOption("target", say("the column(s) to forecast"), many=True, role="targets"),
    ReadingOption("sheet", say("the sheet(s) that hold the counts"), many=True, role="sheets"),
    ReadingOption("part", say("columns that are parts of one count"), many=True, role="parts"),
    ReadingOption("total", say("YEAR=N: read the file so that it adds up to this")),
    ReadingOption("kind", say("COLUMN=KIND: what a column of figures holds"), many=True),
    ReadingOption("no_questions", say("go on with the figures as they stand"), flag=True),
    ReadingOption("answer", say("KEY=CHOICE, as a question asks"), many=True, role="answers"),
    ReadingOption(
        "repeats",
        say("what to do with rows of the same programme and period"),
        choices=_words("first", "last", "both", "sum", "count"),
    ),
    ReadingOption(
        "decimal", say("where 1,234 could be either"), choices={"point": ".", "comma": ","}
    ),
    DATES,
)


# What each piece of work waits for.
Work = Literal["read", "study", "forecast", "season", "plan"]
_WAITS_FOR: dict[Work, Stops] = {
    "read": "all",
    "study": "all",
    "forecast": "forecast",
    "season": "forecast",
    "plan": "plan",
}
# These options answer questions too, and may be given as any answer is.
_ANSWERING = ("repeats", "decimal", "dates")


def open_source(
    source: Path | Sheet,
    options: Mapping[str, Any],
    progress: Progress,
    work: Work = "study",
    own: Roles = GUESS,
) -> Opened:
    """Of `options`, those for reading are taken. None or an empty one counts as not given.

    `own` holds what only some commands say about a file.
    """
    answers = dict(_pair("--answer", text) for text in _listed(options.get("answer")))
    answers = {key: choice.lower() for key, choice in answers.items()}
    options = {**options, **{key: answers.pop(key) for key in _ANSWERING if key in answers}}
    given = {
        option.role or option.name: option.parsed(value)
        for option in READING_OPTIONS
        if (value := options.get(option.name)) not in (None, "", [], (), False)
    }
    _, kinds, going_on = (given.pop(name, ()) for name in ("answers", "kind", "no_questions"))
    total = _total(options["total"]) if given.pop("total", None) else None
    roles = replace(
        own, **given, answers=tuple(answers.items()), total=total, for_plan=work == "plan"
    )
    need_target = work not in ("read", "season") and not kinds
    if isinstance(source, Sheet):
        name = Path(source.name)
        opened = open_study(name, roles, progress, need_target=need_target, sheets=(source,))
    elif source.suffix.lower() != SUFFIX:
        opened = open_study(source, roles, progress, need_target=need_target)
    elif set(given) - {"targets"} or total:
        raise InputError(say("A project has been read already: leave out the options for reading."))
    else:
        opened = Opened(with_recipe(load_project(source).study, targets=given.get("targets")), ())
    study = _with_kinds(opened.study, kinds, work not in ("read", "season"))
    answers.pop("target", None)
    study = with_answers(study, tuple(answers.items()), strict=True)
    asked = open_questions(study, _WAITS_FOR[work])
    if not going_on:
        refuse_open([one for one in asked if work != "read" or one in study.project.questions])
    assumed = [q for q in study.project.questions if q.holds_up("forecast") and q not in asked]
    return Opened(study, (*(one.note for one in (*asked, *assumed)), *opened.warnings))


def _listed(given: Any) -> list[str]:
    return list(map(str, given)) if isinstance(given, list | tuple) else [str(given)] * bool(given)


def _pair(option: str, text: str) -> tuple[str, str]:
    key, equals, value = text.rpartition("=")
    if not equals:
        raise InputError(say("{option}: {text!q} has no sign =.", option=option, text=text))
    return key.strip(), value.strip()


def _total(given: Any) -> tuple[int, float]:
    """From "2025=4141", or in Python also {2025: 4141}."""
    text = "".join(f"{k}={v}" for k, v in given.items()) if isinstance(given, Mapping) else given
    period, figure = _pair("--total", str(text))
    year, total = year_of(period), read_number(figure)
    if year is None or total is None or total.value <= 0:
        raise InputError(say("--total: write {text!q} like 2025=4141.", text=str(text)))
    return year, total.read_with(".")


def _with_kinds(study: Study, given: Sequence[str], need_target: bool) -> Study:
    for name, kind in (_pair("--kind", text) for text in given):
        known = next((one for one in KIND_TITLES if one == kind.lower()), None)
        if known is None:
            raise not_one_of("--kind", kind, KIND_TITLES)
        study = with_kind(study, named_targets(study.as_read, [name])[0], known)
    if given and need_target and not study.project.recipe.targets:
        raise InputError(say("Choose the column to forecast first."))
    return study
