"""The office's planning inputs, as tables to type or paste into."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

import numpy as np

from core.data.streams import Label
from core.errors import InputError
from core.importing.parsing.words import fold
from core.importing.plan_sheets.naming import Names
from core.importing.understood import title_of
from core.planning.basis.admission import enrolled_variable, takes_yield
from core.planning.basis.courses import is_taught_apart
from core.planning.basis.fees import PAST, price_list
from core.planning.basis.plan_basis import stated_lengths
from core.planning.tie_out import standing_plan, with_typed
from core.planning.wording import EVERYONE, UNUSED_NORM
from core.project.plan_forms import (
    BUDGETS,
    CENSUSES,
    FEES,
    HOURS,
    LAST_RATES,
    NORMS,
    PLACES,
    PROGRAMMES,
    ROW_FORMS,
    SMALL_SHARES,
    STAFF,
    STUDENTS,
    Field,
    Form,
)
from core.project.scopes import all_streams
from core.project.study import Study
from core.text import say
from ui.pages.plan.base import Plans, Tab, breakdown_choices
from ui.pages.plan.fees import FeeTable, coming_fees
from ui.widgets.controls import Picker, column, row
from ui.widgets.table import TableView
from ui.widgets.table_model import Mark, TableColumn, TableEdit
from ui.widgets.text import label, number, percent, typed_number

Line = Mapping[str, Any]
_HINTS = {
    NORMS: say("These hold wherever a programme has no figure of its own."),
    PROGRAMMES: say("Empty cells take the norms. In the last row, type any faculty or breakdown."),
    STUDENTS: say("A programme's length gives its rows. Empty cells follow from past intakes."),
    CENSUSES: say("Paste counts of several years, and retention is estimated from them."),
    HOURS: say("Type into the last row, or paste rows from Excel. To remove a row, clear it."),
    STAFF: say("Name the faculty or programme whose students they teach, or a department."),
    BUDGETS: say("An amount holds until a later year has another. With no year, it always holds."),
    PLACES: say("Places that are decided for a year. The forecast uses them, so Run again."),
    LAST_RATES: say(
        "Only where they differ from the plan's. They change last year's figures alone."
    ),
    FEES: say("A fee typed in any row holds for all that lie under it. Funded places pay none."),
}
# So few figures fit beside the programmes' names, on a small screen.
_MONEY = ("tuition", "paying", "discount", "charges", "grant", "grant_places", "student_cost")
_VIEWS: Sequence[tuple[Any, tuple[Form, bool | None]]] = (
    (NORMS.title, (NORMS, None)),
    (say("Programmes: size"), (PROGRAMMES, False)),
    (say("Programmes: money"), (PROGRAMMES, True)),
    *((form.title, (form, None)) for form in ROW_FORMS if form is not PROGRAMMES),
)


class InputsTab(Tab):
    title = say("Inputs")

    def __init__(self, plans: Plans) -> None:
        super().__init__(plans)
        self.view = Picker(say("Table"), lambda _: self._start_afresh())
        self.view.offer(_VIEWS)
        self.view.setMinimumContentsLength(18)
        self.table = TableView(say("Planning inputs"), self._edit, grows=True)
        self.norms = TableView(NORMS.title, self._edit_norms, stretch=2)
        self.by = Picker(say("Breakdown"), lambda _: self.draw())
        self.fees = FeeTable(plans, lambda: self.by.value)
        self.enrolled = Picker(
            say("Intake is in"), lambda name: plans.edit(say("choose the intake"), enrolled=name)
        )
        self.price_list = Picker(
            say("Price list"),
            lambda name: plans.edit(say("choose the price list"), price_list=name),
        )
        self.price_list.setMinimumContentsLength(20)
        self._hint = label(role="hint")
        # As shown, and those among them that still lack a programme, study year or department.
        self._lines: list[Line] = []
        self._drafts: list[Line] = []
        top = row(self.view, self.by, (self._hint, 1), self.enrolled, self.price_list)
        self.setLayout(column(top, (self.norms, 1), (self.table, 1), (self.fees, 1)))
        self.session.opened.connect(lambda: self._drafts.clear())

    @property
    def _form(self) -> Form:
        return self.view.value[0]

    @property
    def _fields(self) -> list[Field]:
        form, money = self.view.value
        return [*form.keys, *(f for f in form.figures if money in (None, f.name in _MONEY))]

    def draw(self) -> None:
        form, study = self._form, self.session.study
        self._hint.setText(str(_HINTS[form]))
        target = "".join(study.project.recipe.targets[-1:])
        others = [v.name for v in study.panel.variables if not v.categories and v.name != target]
        enrolled = [(say("Intake is in {name!q}", name=name), name) for name in others]
        self.enrolled.offer(
            [(say("No column of intake"), ""), *enrolled], enrolled_variable(study, target)
        )
        self.enrolled.setMinimumContentsLength(20)
        prices = [(say("Price list: {name}", name=name), name) for name in others]
        self.price_list.offer([(say("No price list"), ""), *prices], price_list(study))
        self.enrolled.setVisible(form is PROGRAMMES and takes_yield(study, target))
        for widget in (self.by, self.fees, self.price_list):
            widget.setVisible(form is FEES)
        self.norms.setVisible(form is NORMS)
        self.table.setVisible(form not in (NORMS, FEES))
        if form is NORMS:
            self._draw_norms()
        elif form is FEES:
            self.by.offer(breakdown_choices(all_streams(study)))
            self.fees.draw()
        else:
            self._lines = [*_lines(form, study), *self._drafts, {}]
            self.table.show_columns([self._column(field) for field in self._fields])

    def _draw_norms(self) -> None:
        inputs, streams = self.plans.planning.inputs, all_streams(self.session.study)
        norms, fields, labels = inputs.norms, NORMS.fields, self._breakdowns
        titles = [say("Groups apart by {label!q}", label=title_of(one)) for one in labels]
        apart = [is_taught_apart(one, streams, inputs) for one in labels]
        tips = [
            say("Each of these has groups of its own: {names}.", names=one.distinct[:4])
            for one in labels
        ]
        idle = plan.resolved.unused_norms if (plan := standing_plan(self.session.study)) else set()
        self.norms.show_columns(
            [
                TableColumn(say("Norm"), [*(field.title for field in fields), *titles]),
                TableColumn(
                    say("Value"),
                    [*(_shown(f, getattr(norms, f.name)) for f in fields), *apart],
                    editable=True,
                    mark=lambda at: (
                        Mark("muted") if at < len(fields) and fields[at].name in idle else None
                    ),
                ),
                TableColumn(
                    say("Meaning"),
                    [*(UNUSED_NORM if f.name in idle else f.tip for f in fields), *tips],
                    mark=lambda _: Mark("muted"),
                ),
            ]
        )

    @property
    def _breakdowns(self) -> list[Label]:
        """The funding has a norm of its own."""
        return [
            one
            for one in self.session.study.panel.breakdowns
            if one.kind not in ("funding", "faculty")
        ]

    def _start_afresh(self) -> None:
        self._drafts = []
        self.draw()

    def _column(self, field: Field) -> TableColumn:
        lines, text = self._lines, field.kind in ("text", "year")
        values = [line.get(field.name) for line in lines]
        if text:
            values = ["" if value is None else str(value) or EVERYONE for value in values]
        needed = field.name in self._form.needed

        def mark(place: int) -> Mark | None:
            if not lines[place]:
                return Mark("muted")
            lacking = needed and lines[place] and field.name not in lines[place]
            return (
                Mark("problem", say("This row counts once this is filled in.")) if lacking else None
            )

        if field.name == "tuition" and self._form is PROGRAMMES:
            return self._tuition_column(field, values)
        share = field.kind == "share"
        decimals = int(any(round(100 * (value or 0), 6) % 1 for value in values)) if share else None
        prompt = say("Type a new row here") if field is self._form.keys[0] else ""
        return TableColumn(
            field.title,
            values,
            decimals,
            share,
            editable=True,
            mark=mark,
            tip=field.tip,
            prompt=prompt,
        )

    def _tuition_column(self, field: Field, typed: Sequence[float | None]) -> TableColumn:
        """Where none is typed for the row, the coming year's fee from wherever it was given."""
        study = self.session.study
        streams, fees = all_streams(study), coming_fees(study)[1]
        programmes = streams.members("programme")

        def in_force(line: Line) -> float | None:
            if "programme" not in line:
                return None
            rows = streams.rows(line["programme"])
            own = fees.amounts[rows, PAST][fees.priced[rows]]
            # Over several programmes, the highest fee would pass for everyone's.
            several = len({programmes[row] for row in rows}) > 1 and len(set(own)) > 1
            return float(own.max()) if len(own) and not several else None

        def mark(place: int) -> Mark | None:
            tip = say("The highest of its fees in the table {name!q}.", name=FEES.title)
            return Mark("muted", tip) if typed[place] is None else None

        pairs = zip(typed, self._lines, strict=True)
        values = [in_force(line) if own is None else own for own, line in pairs]
        return TableColumn(field.title, values, editable=True, mark=mark, tip=field.tip)

    def _edit(self, edits: list[TableEdit]) -> None:
        form, fields, names = self._form, self._fields, Names(all_streams(self.session.study))
        lines, keys, needed = list(self._lines), [key.name for key in form.keys], form.needed
        places = {tuple(map(line.get, keys)): place for place, line in enumerate(lines)}
        listed = {fold(name): name for line in lines if (name := line.get("programme"))}
        for place, own in groupby(edits, lambda edit: edit.row):
            texts = {fields[edit.column]: edit.text.strip() for edit in own}
            if all(fold(text) == fold(str(field.title)) for field, text in texts.items()):
                continue
            typed = {
                field.name: _scope(text, names, listed)
                if field is form.keys[0]
                else _typed(field, text)
                for field, text in texts.items()
            }
            # A row that says whose it is goes to its own place, wherever it was pasted.
            if len(typed) > len(keys) and all(typed.get(key) is not None for key in needed):
                place = places.setdefault(tuple(map(typed.get, keys)), len(lines))
            lines += [{}] * (place + 1 - len(lines))
            merged = {**lines[place], **typed}
            lines[place] = {name: value for name, value in merged.items() if value is not None}
        counting = [
            line
            for line in lines
            if needed <= set(line) and (form is HOURS or set(line) - set(keys))
        ]
        rows = [form.build(line) for line in counting]
        if len(set(map(form.key, rows))) < len(rows):
            raise InputError(say("There is such a row already. Change that one."))
        shown = {
            *map(form.key, rows),
            *(tuple(map(one.get, keys)) for one in _blanks(form, self.session.study)),
        }
        self._drafts = [line for line in lines if line and tuple(map(line.get, keys)) not in shown]
        self._keep(**{form.name: rows})

    def _edit_norms(self, edits: list[TableEdit]) -> None:
        inputs, count = self.plans.planning.inputs, len(NORMS.fields)
        fields = [(NORMS.fields[e.row], e.text.strip()) for e in edits if e.row < count]
        typed = {field.name: _typed(field, text) for field, text in fields}
        said = {
            self._breakdowns[e.row - count].key: e.text == "yes" for e in edits if e.row >= count
        }
        self._keep(
            norms=NORMS.build(dict(inputs.norms) | typed),
            apart=[*(dict(inputs.apart) | said).items()],
        )

    def _keep(self, **changes: Any) -> None:
        changed = with_typed(self.session.study, self.plans.planning.inputs.but(**changes))
        self.session.edit(say("change planning inputs"), planning=changed)
        self.draw()


def _blanks(form: Form, study: Study) -> list[Line]:
    """An empty row for every programme, or for each of its study years."""
    streams, inputs = all_streams(study), study.project.planning.inputs
    if form is PROGRAMMES:
        return [{"programme": name} for name in dict.fromkeys(streams.members("programme"))]
    if form is not STUDENTS:
        return []
    years = stated_lengths(inputs, streams)
    lengths: dict[str, int] = {}
    for name, own in zip(streams.members("programme"), np.nan_to_num(years, nan=1), strict=True):
        lengths[name] = max(lengths.get(name, 1), math.ceil(own))
    return [
        {"programme": name, "study_year": y + 1} for name in lengths for y in range(lengths[name])
    ]


def _lines(form: Form, study: Study) -> Sequence[Line]:
    """The rows that were given, among the empty ones."""
    rows = getattr(study.project.planning.inputs, form.name)
    given = {form.key(row): {k: v for k, v in vars(row).items() if v is not None} for row in rows}
    lines = {tuple(line.values()): line for line in _blanks(form, study)} | given
    return list(lines.values())


def _scope(text: str, names: Names, listed: Mapping[str, str]) -> str | None:
    if not text:
        return None
    scope = "" if fold(text) == fold(str(EVERYONE)) else listed.get(fold(text)) or names.scope(text)
    if scope is None:
        raise InputError(say("There is no programme or breakdown {name!q}.", name=text))
    return scope


def _typed(field: Field, text: str) -> str | float | None:
    if field.kind == "text":
        return text or None
    if field.kind == "yes/no":
        return text == "yes" if text else None
    value = typed_number(text)
    # As in a per cent cell of Excel, 92 is 92%. So is 1, for a share that is seldom large.
    least = 1 if field.name in SMALL_SHARES else math.nextafter(1, 2)
    in_per_cent = field.kind == "share" and value and value >= least and "%" not in text
    return value / 100 if value and in_per_cent else value


def _shown(field: Field, value: Any) -> str | bool:
    if value is None or field.kind in ("text", "yes/no"):
        return "" if value is None else value
    if field.kind == "share":
        return percent(value, int(round(100 * value, 6) % 1 > 0))
    return number(value)
