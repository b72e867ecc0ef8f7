"""All of a study's questions: which are open, what each answer leads to, and giving one."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from core import pipeline
from core.errors import InputError
from core.importing.choices import with_kind
from core.importing.options import GUESS
from core.importing.reader import Book, read_books, tables_of
from core.importing.review import books_of
from core.importing.telling import read_to_total
from core.planning.plan import TITLES, Plan, make_plan
from core.planning.questions.gathering import all_questions, input_questions
from core.planning.questions.missing import ALL_STUDENTS, ENTRANTS
from core.planning.tie_out import standing_plan
from core.progress import SILENT, Progress
from core.project.meaning.answering import answered, check_choice
from core.project.meaning.inquiry import MATERIAL
from core.project.planning import Figure
from core.project.questions import Question, Stops, answer_to, plain_key
from core.project.study import Study
from core.text import Message, joined, say

# As many as one error can hold and still be read.
_MOST_AT_ONCE = 5
# Working out what the answers lead to takes a reading or a forecast for each.
_MOST_WEIGHED = 12
# More answers than this have no one figure in common.
_MOST_COMPARED = 4

Answers = Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Stakes:
    """What hangs on a question."""

    # By choice: the headline figure that it leads to.
    outcomes: Mapping[str, Message]
    # How far the answers lie apart, as a share of that figure.
    spread: float


def _is_readers(study: Study, question: Question) -> bool:
    return any(one.key == question.key for one in study.project.questions)


def open_questions(study: Study, work: Stops = "plan") -> list[Question]:
    """Those that this work waits for."""
    asked = all_questions(study) if work == "plan" else study.questions
    return [question for question in asked if question.holds_up(work)]


def refuse_open(asked: Sequence[Question]) -> None:
    if asked:
        parts = ((one.located, one.options) for one in asked[:_MOST_AT_ONCE])
        going_on = say("Or pass --no-questions to go on with the figures as they stand.")
        raise InputError(joined([*(part for pair in parts for part in pair), going_on]))


def with_answers(study: Study, answers: Answers, strict: bool = False) -> Study:
    """The study with these answers given.

    One answer may bring up the next question. If `strict`, each must match a question.
    """
    taken: set[str] = set()
    while answers and (
        question := next(
            (q for q in all_questions(study) if q.key not in taken and answer_to(q.key, answers)),
            None,
        )
    ):
        taken.add(question.key)
        choice = answer_to(question.key, answers)
        if question.choices and choice != question.answer:
            study = with_answer(study, question, choice)
    known = [(key, "asked") for key in taken]
    if strict and (stray := [key for key, _ in answers if not answer_to(key, known)]):
        keys = [plain_key(one.key) for one in all_questions(study) if one.choices]
        told = say("The questions are: {keys}.", keys=keys) if keys else say("Nothing is asked.")
        raise InputError(joined([say("There is no question {key!q}.", key=stray[0]), told]))
    return study


def with_answer(study: Study, question: Question, choice: str, books: Sequence[Book] = ()) -> Study:
    """The study with one answer given.

    A question of the reader's needs the cells. Unless `books` has them, the files are read.
    """
    check_choice(question, choice)
    if _is_readers(study, question):
        books = books or books_of(study.project.sources, study)
        books = [Book(b.source.with_answer(question.key, choice), b.sheets) for b in books]
        return read_books(books, tables_of(books), study)
    if (question.key, choice) == (ALL_STUDENTS, ENTRANTS):
        return with_kind(study, study.project.recipe.targets[-1], "entrants")
    mend = next((one.mend for one in input_questions(study) if one.question == question), None)
    if mend and (planning := mend(choice)):
        study = study.deciding(study.project.but(planning=planning))
        if choice not in question.choices and question.key != ALL_STUDENTS:
            # A typed figure may be a slip too, and is then asked about.
            return study
        # Where the mended inputs raise the same question, its assumed answer is the one just given.
        again = (one.question for one in input_questions(study) if one.question.key == question.key)
        return next(
            (answered(study, one, one.assumed or next(iter(one.choices))) for one in again), study
        )
    return answered(study, question, choice)


def settle(
    study: Study, answers: Answers, total: tuple[int, float] | None, progress: Progress = SILENT
) -> Study:
    """For the window: read to a total that the user knows, or else take the answers."""
    if total is None:
        return with_answers(study, answers)
    return read_to_total(books_of(study.project.sources, study, progress), *total, study, GUESS)


def stakes_of(
    study: Study, questions: Sequence[Question], progress: Progress = SILENT
) -> dict[str, Stakes]:
    """By key, for the questions whose answers move a headline figure."""
    books = cache(lambda: books_of(study.project.sources, study))
    found: dict[str, Stakes] = {}
    for question, _ in progress.each(questions[:_MOST_WEIGHED]):
        studies = {}
        for choice in question.choices:
            try:
                cells = books() if _is_readers(study, question) else ()
                studies[choice] = with_answer(study, question, choice, cells)
            except InputError:
                continue
        stakes = _stakes({choice: standing_plan(one) for choice, one in studies.items()})
        if stakes is None and question in study.interpretation.questions:
            stakes = _stakes({choice: _forecast_plan(one) for choice, one in studies.items()})
        found |= {question.key: stakes} if stakes else {}
    return found


def _forecast_plan(study: Study) -> Plan | None:
    try:
        quick = study.project.but(recipe=study.project.recipe.but(model="combination"))
        return make_plan(study, pipeline.forecast(Study(quick, study.imported))[-1], ())
    except InputError:
        return None


def _stakes(plans: Mapping[str, Plan | None]) -> Stakes | None:
    """Last year's intake if the answers move it, and otherwise the figure that they move most.

    In a long list of meanings, each shows the figure that it moves from the first, if it moves any.
    """
    made = {choice: plan for choice, plan in plans.items() if plan}
    figures: dict[tuple[Figure, int], dict[str, tuple[float, str]]] = {}
    for choice, plan in made.items():
        periods = [plan.forecast.calendar.label(plan.forecast.origin), *plan.labels]
        for figure in plan.given:
            own = plan.figures[figure]
            # The difference to the budget would hide what an answer does to last year.
            added = dict(plan.resolved.inputs.differences).get(figure, 0)
            totals = [own.last.sum() - added, *own.planned.sum(axis=0)]
            for step in {0, 1, len(totals) - 1}:
                figures.setdefault((figure, step), {})[choice] = totals[step], periods[step]

    def spread(key: tuple[Figure, int], choices: Iterable[str]) -> float:
        values = [figures[key].get(choice, (0, ""))[0] for choice in choices]
        return float(np.ptp(values) / (np.abs(values).max() or 1))

    def most_moved(*choices: str) -> tuple[Figure, int] | None:
        def rank(key: tuple[Figure, int]) -> tuple[bool, bool, float]:
            large = (share := spread(key, choices)) >= MATERIAL
            return large and key == ("intake", 0), large and key[1] <= 1, round(share, 2)

        return max(
            (k for k in figures if k[0] != "margin" and spread(k, choices)), key=rank, default=None
        )

    order, outcomes = list(made), {}
    if not (main := most_moved(*order)):
        return None
    for choice in order:
        key = most_moved(order[0], choice)
        if len(order) <= _MOST_COMPARED and (not key or spread(main, (order[0], choice))):
            key = main
        if key and choice in figures[key]:
            value, period = figures[key][choice]
            outcomes[choice] = say(
                "{figure} in {period}: {value:,.0f}",
                figure=TITLES[key[0]],
                period=period,
                value=value,
            )
    return Stakes(outcomes, spread(main, order))
