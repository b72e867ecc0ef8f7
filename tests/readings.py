"""All that the reader makes of a workbook, in a few lines of text that can be recorded."""

import re

import numpy as np
from xlsxwriter.utility import xl_col_to_name as letter

from core.errors import InputError
from core.importing.files.workbooks import read_sheets
from core.importing.opening import open_study
from core.importing.options import Roles
from core.importing.problems import UnreadableError
from core.importing.reader import Book
from core.importing.review import review_books
from core.project.plan_forms import ROW_FORMS
from tests.offices import PROGRAMMES, YEARS, intake, write_csv, write_xlsx
from tests.recorded import shown

_MOST_SHOWN = 9


def written(sheets, folder):
    """`sheets` are rows, rows by sheet, or the text of a CSV file. "Hidden" is a hidden sheet."""
    if isinstance(sheets, str):
        return write_csv(
            folder / "table.csv", (line.split(";") for line in sheets.split("\n")), ";"
        )
    return write_xlsx(folder / "book.xlsx", sheets, hidden=["Hidden"])


def reading(path, **roles):
    """With what each other answer to a question, and each way out of a refusal, leads to."""
    sheets = read_sheets(path)

    def study_with(**more):
        return open_study(path, Roles(**roles | more), need_target=False, sheets=sheets).study

    try:
        study = study_with()
    except UnreadableError as error:
        yield f"refused: {error}"
        for answer in error.problems[0].answers:
            review = review_books([Book(answer.source, sheets)])
            result = brief(review.study) if review.study else review.problems[0]
            yield f"  {answer.label}: {result}"
        return
    except InputError as error:
        yield f"refused: {error}"
        return
    yield "; ".join(filter(None, [layout(study), ledger(study)]))
    yield "; ".join(filter(None, [labels(study), *figures(study), *_seasons(study)]))
    yield from _inputs(study)
    for question in study.project.questions:
        yield f"{question.stops}? {question.note}" if question.choices else f"note: {question.note}"
        others = [choice for choice in question.choices if choice != question.assumed]
        others += ["2"] * bool(question.typed and question.stops == "plan")
        # A planning column may be any of some twenty inputs.
        for choice in others if len(others) < 4 else ():
            answered = study_with(answers=(*roles.get("answers", ()), (question.key, choice)))
            results = _inputs(answered) if question.stops == "plan" else [brief(answered)]
            yield f"  {question.key}={choice}: {'; '.join(results)}"


def inputs_read(path):
    """The reading, with only the tables' roles in the place of its history."""
    first, *rest = reading(path)
    if first.startswith("refused"):
        return [first, *rest]
    roles = ", ".join(re.findall(r"-\d+ (?:\([^)]*\) )?(\w+) \[", first))
    return ["; ".join([roles, *rest[1:2]]), *rest[2:]]


def reviewed(review):
    """A reading for the window, on one line."""
    if not (study := review.study):
        return f"refused: {review.problems[0]}"
    return "; ".join([layout(study), brief(study), *_inputs(study)])


def layout(study):
    """Of tables that are read alike, only the first and the last."""
    alike = {}
    for table in (table for source in study.project.sources for table in source.tables):
        told = [table.role, _columns(table)]
        told += [f"headings {table.sections}"] * (table.sections != "nothing")
        told += ["planned"] * table.planned + ["confirmed"] * table.confirmed
        area = f"{table.sheet} {table.top + 1}:{table.body + 1}-{table.bottom}"
        area += f" ({table.caption_is} {table.caption})" * bool(table.caption)
        alike.setdefault(" ".join(told), []).append(area)
    return " | ".join(
        f"{' … '.join(dict.fromkeys([areas[0], areas[-1]]))} {told}"
        for told, areas in alike.items()
    )


def _columns(table):
    runs = []
    for column in table.columns:
        if runs and runs[-1][0] == column.role:
            runs[-1][2] = f"-{letter(column.index)}"
        else:
            runs.append([column.role, letter(column.index), ""])
    return f"[{', '.join(f'{first}{last} {role}' for role, first, last in runs)}]"


def ledger(study):
    entries = study.project.ledger.entries if study.project.ledger else ()
    return ", ".join(
        f"{one.reason} {one.name or one.place.cell} {shown(one.count)}" for one in entries
    )


def labels(study):
    panel = study.as_read
    streams = "" if panel.streams == PROGRAMMES else _some(panel.streams)
    named = [
        f"by {one.kind}" if one.part else f"{one.kind} {_some(one.members)}"
        for one in panel.labels
        if one.kind != "programme"
    ]
    return " ".join([streams, *named]).strip()


def figures(study):
    """Each column's kind, its periods, the sum of its figures and the latest of them."""
    panel, recipe = study.as_read, study.project.recipe
    for variable in panel.variables:
        name, periods = variable.name, panel.periods_with(variable.name)
        factor = recipe.factor(name)
        kind = [factor.holds, *["target"] * (name in recipe.targets)]
        kind += [f"year {factor.study_year}"] * bool(factor.study_year)
        kind += ["cap"] * (name == recipe.cap) + ["unused"] * (not factor.used)
        first, last = (panel.calendar.label(periods[at]) for at in (0, -1))
        latest = variable.categories or variable.values[:, periods[-1] - panel.start]
        total = shown(np.nansum(variable.values))
        yield f"{name} ({', '.join(kind)}) {first} to {last} {total} {_some(latest)}"


def _some(values):
    return shown(values[:_MOST_SHOWN]) + f" of {len(values)}" * (len(values) > _MOST_SHOWN)


def brief(study):
    return "; ".join(filter(None, [labels(study), *figures(study)]))


def _seasons(study):
    if log := study.imported.applications:
        yield f"stages {shown(log.stages)} {shown(log.kinds)}"
        for season in log.seasons[-2:]:
            days = [log.name_of(season.year, int(season.days[at])) for at in (0, -1)]
            counts = np.nansum(season.counts[..., -1], axis=1)
            yield f"{season.year}: {days[0]} to {days[1]} {shown(counts)}"


def _inputs(study):
    planning = study.project.planning
    told = [f"norms {shown(planning.inputs.norms)}"] if shown(planning.inputs.norms) != "()" else []
    for form in ROW_FORMS:
        if rows := getattr(planning.inputs, form.name):
            told.append(f"{form.name} {' '.join(map(shown, rows)).replace('programme: ', '')}")
    told += [f"scales {shown(planning.price_scales)}"] * bool(planning.price_scales)
    return ["; ".join(told)] if told else []


def check_reading(case, name, folder, recorded):
    """A case is a workbook, alone or with the options that it is read with."""
    sheets, roles = case if isinstance(case, tuple) else (case, {})
    recorded(name, reading(written(sheets, folder), **roles))


def evening(programme, year):
    return 11 + intake(programme, year) % 17


def with_columns(columns, years=YEARS):
    """A long table. Each of the `columns` is a heading, and a function of programme and year."""
    rows = ([p, y, *(f(p, y) for f in columns.values())] for p in PROGRAMMES for y in years)
    return [["Programme", "Year", *columns], *rows]


def parted(heading, members):
    """A wide table with a row for each programme and member."""
    rows = ([p, m, *(f(p, y) for y in YEARS)] for p in PROGRAMMES for m, f in members.items())
    return [["Programme", heading, *YEARS], *rows]


def summed(*figures):
    return lambda programme, year: sum(figure(programme, year) for figure in figures)
