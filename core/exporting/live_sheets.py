"""The sheets whose figures are formulas on the intake and the assumptions.

Each formula repeats a step of `core.planning.load.work_out`; a test has LibreOffice compare them.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from itertools import groupby

from core.exporting.csv_file import Value
from core.exporting.report import figure_style
from core.exporting.sheet import TOP, Book, Formula, Sheet, address
from core.planning.load import Key
from core.planning.plan import Plan
from core.project.plan_forms import NORMS, PROGRAMMES
from core.project.planning import Figure, Teaching

# Each figure's sheet, and the column of its first period.
PLACES: Mapping[Figure, tuple[str, int]] = {
    "intake": ("Intake", 3),
    "students": ("Students", 4),
    "groups": ("Groups", 2),
    "hours": ("Load", 1),
    "posts": ("Staffing", 1),
    "revenue": ("Revenue", 1),
}
# The row that stands for a figure's total, which lies between the header and the first row.
TOTAL = -1
_ASSUMPTIONS, _TEACHING = "Assumptions", "Teaching"
_TERMS_TOP = TOP + len(NORMS.fields) + 2
_STYLES = {"text": "text", "whole": "whole", "amount": "decimal", "share": "percent"}
_RANGES = "Grey ranges are the app's and do not follow changes."

# A column beside the figures: its heading, its looks, and its value in each row.
Side = tuple[str, tuple[str, ...], Sequence[Value | Formula]]


def figure_cell(figure: Figure, row: int, step: int, here: bool = False) -> str:
    sheet, first = PLACES[figure]
    return address(TOP + 2 + row, first + step, "" if here else sheet)


def write_figures(book: Book, plan: Plan) -> None:
    _intake(book, plan)
    _students(book, plan)
    _groups(book, plan)
    if "hours" in plan.figures:
        _load(book, plan)
    if "posts" in plan.figures:
        _staffing(book, plan)
    if "revenue" in plan.figures:
        _revenue(book, plan)


def write_assumptions(book: Book, plan: Plan) -> None:
    hint = "Blue figures may be changed, and the plan follows. Black ones take the norm."
    sheet, inputs = Sheet(book, _ASSUMPTIONS, hint), plan.basis.inputs
    sheet.header(TOP, [("Norm", "text"), ("Value", "plain")])
    for row, field in enumerate(NORMS.fields, start=TOP + 1):
        sheet.cell(row, 0, field.title, "text")
        sheet.cell(row, 1, getattr(inputs.norms, field.name), _STYLES[field.kind], "input")
    sheet.header(_TERMS_TOP, [(field.title, _STYLES[field.kind]) for field in PROGRAMMES.fields])
    given = {terms.programme: terms for terms in inputs.terms}
    for place, terms in enumerate(plan.basis.terms):
        used = dict(terms) | {
            "cap": float(plan.admission.caps[place, 0]),
            "intake_yield": float(plan.admission.yields[place]),
        }
        for column, field in enumerate(PROGRAMMES.fields):
            value, own = used[field.name], getattr(given.get(terms.programme), field.name, None)
            # These shaped the intake and the rows in the app; no formula reads them.
            fixed = field.name in ("years", "cap", "intake_yield")
            looks = () if field.kind == "text" else ("muted",) if fixed else ("input",)
            if field in NORMS.fields and own is None:
                value, looks = Formula(f"={_norm(field.name)}", value), ()
            sheet.cell(_TERMS_TOP + 1 + place, column, value, _STYLES[field.kind], *looks)
    sheet.page.freeze_panes(0, 1)
    if "hours" in plan.figures:
        _teaching(book, plan)


def _norm(name: str) -> str:
    row = TOP + 1 + [field.name for field in NORMS.fields].index(name)
    return address(row, 1, _ASSUMPTIONS, fixed=True)


def _term(programme: int, name: str) -> str:
    column = [field.name for field in PROGRAMMES.fields].index(name)
    return address(_TERMS_TOP + 1 + programme, column, _ASSUMPTIONS, fixed=True)


def _intake(book: Book, plan: Plan) -> None:
    names, forecast = plan.admission.programmes, plan.forecast
    faculties = dict(zip(forecast.units, forecast.faculties, strict=True))
    sides: list[Side] = [
        _names(plan, "intake"),
        ("Faculty", ("text",), [faculties.get(name, "") for name in names]),
        (
            f"{forecast.calendar.label(forecast.origin)}\nactual",
            ("whole",),
            list(plan.admission.past[:, 0]),
        ),
    ]
    hint = "First-year students. Change a blue figure, and the other sheets follow."
    sheet = _figure(book, plan, "intake", hint, sides, None)
    for row, step in zip(*plan.flagged.nonzero(), strict=True):
        place = TOP + 2 + int(row), PLACES["intake"][1] + int(step)
        sheet.page.write_comment(*place, "Under the smallest viable group.")


def _students(book: Book, plan: Plan) -> None:
    basis, calendar = plan.basis, plan.forecast.calendar
    own = {(c.programme, c.study_year) for c in basis.inputs.cohorts if c.retention is not None}
    last = {*(basis.first_years - 1), len(basis.cohorts) - 1}
    retention: list[Value | Formula] = [
        None
        if row in last
        else cohort.retention
        if (cohort.programme, cohort.study_year) in own
        else Formula(f"={_norm('retention')}", cohort.retention or 0)
        for row, cohort in enumerate(basis.cohorts)
    ]
    now = f"{calendar.label(plan.forecast.origin)}\nactual"
    sides: list[Side] = [
        *_cohort_names(plan),
        ("Go on to the\nnext year", ("percent", "input"), retention),
        (now, ("whole", "input"), [cohort.students for cohort in basis.cohorts]),
    ]

    def formula(row: int, step: int) -> str:
        if basis.cohorts[row].study_year == 1:
            return f"=MAX({figure_cell('intake', int(basis.programme[row]), step)},0)"
        before = figure_cell("students", row - 1, step - 1, here=True)
        return f"=ROUND({before}*{address(TOP + 1 + row, 2, fixed=True)},0)"

    hint = "Each study year is the one below it a year earlier, less those who leave."
    _figure(book, plan, "students", hint, sides, formula)


def _groups(book: Book, plan: Plan) -> None:
    def formula(row: int, step: int) -> str:
        size = _term(int(plan.basis.programme[row]), "group_size")
        return f"=ROUNDUP({figure_cell('students', row, step)}/{size},0)"

    hint = "Students over the largest group, rounded up."
    _figure(book, plan, "groups", hint, _cohort_names(plan), formula)


def _by_department(plan: Plan) -> list[Teaching]:
    """A department's rows lie together, so a plain SUM serves: SUMIF reads * and ? in names."""
    order = {name: place for place, name in enumerate(plan.basis.departments)}
    return sorted(plan.basis.inputs.teaching, key=lambda line: order[line.department])


def _teaching(book: Book, plan: Plan) -> None:
    hint = "Hours per group times groups, plus hours per student times students."
    sheet, rows = Sheet(book, _TEACHING, hint), plan.figures["groups"].keys
    texts = [("Department", "text"), ("Programme", "text")]
    numbers = ("Study year", "Hours per\ngroup", "Hours per\nstudent", *plan.labels)
    sheet.header(TOP, [*texts, *((title, "whole") for title in numbers)])
    sheet.freeze(TOP, 3)
    cohorts = {key: row for row, key in enumerate(rows)}
    groups, students = plan.figures["groups"].planned, plan.figures["students"].planned
    for row, line in enumerate(_by_department(plan), start=TOP + 1):
        sheet.cell(row, 0, line.department, "text")
        sheet.cell(row, 1, line.programme, "text")
        sheet.cell(row, 2, line.study_year, "whole")
        sheet.cell(row, 3, line.hours_per_group, "plain", "input")
        sheet.cell(row, 4, line.hours_per_student, "plain", "input")
        cohort = cohorts[Key(line.programme, line.study_year)]
        hours = line.hours_per_group * groups[cohort] + line.hours_per_student * students[cohort]
        for step, value in enumerate(hours):
            text = (
                f"={address(row, 3, fixed=True)}*{figure_cell('groups', cohort, step)}"
                f"+{address(row, 4, fixed=True)}*{figure_cell('students', cohort, step)}"
            )
            sheet.cell(row, 5 + step, Formula(text, value), "whole")


def _load(book: Book, plan: Plan) -> None:
    lines = enumerate(_by_department(plan), start=TOP + 1)
    rows = [[row for row, _ in own] for _, own in groupby(lines, lambda x: x[1].department)]

    def formula(row: int, step: int) -> str:
        first, last = rows[row][0], rows[row][-1]
        return f"=SUM({address(first, 5 + step, _TEACHING)}:{address(last, 5 + step)})"

    hint = "Teaching hours, summed from the Teaching sheet."
    _figure(book, plan, "hours", hint, [_names(plan, "hours", "Department")], formula)


def _staffing(book: Book, plan: Plan) -> None:
    norm, size = _norm("hours_per_post"), _norm("post_step")

    def formula(row: int, step: int) -> str:
        return f"=ROUNDUP(ROUND({figure_cell('hours', row, step)}/{norm}/{size},9),0)*{size}"

    hint = "Posts: hours over the yearly norm, rounded up."
    _figure(book, plan, "posts", hint, [_names(plan, "posts", "Department")], formula)


def _revenue(book: Book, plan: Plan) -> None:
    first_years = plan.basis.first_years.tolist()

    def formula(row: int, step: int) -> str:
        last = first_years[row] + (plan.basis.terms[row].years or 1) - 1
        students = figure_cell("students", first_years[row], step)
        paying, tuition, discount = (_term(row, name) for name in ("paying", "tuition", "discount"))
        until = figure_cell("students", last, step, here=True)
        return f"=SUM({students}:{until})*{paying}*{tuition}*(1-{discount})"

    hint = "Paying students times tuition, less discounts."
    _figure(book, plan, "revenue", hint, [_names(plan, "revenue")], formula)


def _names(plan: Plan, figure: Figure, title: str = "Programme") -> Side:
    return title, ("text",), [key.name or "All" for key in plan.figures[figure].keys]


def _cohort_names(plan: Plan) -> list[Side]:
    years = [cohort.study_year for cohort in plan.basis.cohorts]
    return [_names(plan, "students"), ("Study year", ("plain",), years)]


def _figure(
    book: Book,
    plan: Plan,
    figure: Figure,
    hint: str,
    sides: Sequence[Side],
    formula: Callable[[int, int], str] | None,
) -> Sheet:
    (name, first), figures, steps = PLACES[figure], plan.figures[figure], len(plan.periods)
    sheet, style = Sheet(book, name, f"{hint} {_RANGES}"), figure_style(plan, figure)
    decided = {
        (figures.keys.index(Key(o.name, o.study_year)), plan.periods.index(o.period)): o
        for o in plan.overrides
        if o.figure == figure
    }
    ranges = [f"{label}\n80% {end}" for label in plan.labels for end in ("from", "to")]
    headings = [(title, looks[0]) for title, looks, _ in sides]
    headings += [(title, style) for title in (*plan.labels, *ranges)]
    sheet.header(TOP, headings + [("Overridden;\nthe model had", "text")] * bool(decided))
    sheet.freeze(TOP + 1)
    sheet.page.repeat_rows(TOP)

    def summed(column: int, result: float) -> Formula:
        ends = (address(TOP + 2 + row, column) for row in (0, len(figures.keys) - 1))
        return Formula(f"=SUM({':'.join(ends)})", result)

    for column, (_, looks, values) in enumerate(sides):
        counts = [value for value in values if isinstance(value, int | float)]
        total = summed(column, sum(counts)) if looks[0] == "whole" else "" if column else "Total"
        sheet.cell(TOP + 1, column, total, looks[0], "total")
        for row, value in enumerate(values, start=TOP + 2):
            sheet.cell(row, column, value, *looks[: 1 if isinstance(value, Formula) else None])
    for step in range(steps):
        sheet.cell(
            TOP + 1, first + step, summed(first + step, figures.total.point[step]), style, "total"
        )
        for row, result in enumerate(figures.planned[:, step].tolist()):
            place = TOP + 2 + row, first + step
            if (row, step) in decided:
                sheet.cell(*place, result, style, "input", "marked")
            elif formula:
                sheet.cell(*place, Formula(formula(row, step), result), style)
            else:
                sheet.cell(*place, result, style, "input")
        for end, edge in enumerate(("lo80", "hi80")):
            column = first + steps + 2 * step + end
            sheet.cell(TOP + 1, column, getattr(figures.total, edge)[step], style, "total", "muted")
            for row, value in enumerate(
                getattr(figures.band, edge)[:, step].tolist(), start=TOP + 2
            ):
                sheet.cell(row, column, value, style, "muted")
    for row, own in groupby(sorted(decided), lambda cell: cell[0]):
        told = (
            f"{plan.labels[step]}: {round(figures.modelled[row, step], 2):,.15g}" for _, step in own
        )
        sheet.cell(TOP + 2 + row, len(headings), "; ".join(told), "text")
    return sheet
