"""Where the data came from, how it is laid out, and what the user put right in it."""

from __future__ import annotations

from pathlib import PureWindowsPath
from typing import Literal

from core.project.base import Choice

# A "variable" column names the measure of each row, as in "Applicants" above "Enrolled".
Role = Literal["unit", "code", "faculty", "period", "variable", "value", "ignore"]
Meaning = Literal["nothing", "unit", "faculty", "variable", "period"]
Repeats = Literal["ask", "first", "last", "sum", "count"]
DecimalMark = Literal["", ".", ","]
DateOrder = Literal["", "day-first", "month-first"]


class Column(Choice):
    index: int
    role: Role
    name: str = ""
    # What the header says of the column's values, where periods or programmes run across.
    period: str = ""
    unit: str = ""


class Table(Choice):
    """Rows count from 0. The header runs from `top` to `body`, the figures on to `bottom`."""

    sheet: str
    top: int
    body: int
    bottom: int
    columns: tuple[Column, ...]
    period_row: int | None = None
    unit_row: int | None = None
    # What the headings between the rows stand for.
    sections: Meaning = "nothing"
    # The sheet's name or the title above the table, and what it stands for.
    caption: str = ""
    caption_is: Meaning = "nothing"
    # The name of figures that the header does not name.
    name: str = ""
    used: bool = True
    # The user selected its cells, so it may lie where no table would be found.
    drawn: bool = False

    def having(self, *roles: Role) -> list[Column]:
        return [column for column in self.columns if column.role in roles]

    def with_role(self, role: Role, *indexes: int) -> Table:
        return self.but(
            columns=[c.but(role=role) if c.index in indexes else c for c in self.columns]
        )

    @property
    def has_periods(self) -> bool:
        told = "period" in (self.sections, self.caption_is)
        return told or self.period_row is not None or bool(self.having("period"))


class Edit(Choice):
    """A cell to be read as other text. It lapses once the file no longer says `was` there."""

    sheet: str
    row: int
    column: int
    was: str
    text: str


class Source(Choice):
    # Empty for a pasted range.
    path: str
    pasted: str = ""
    tables: tuple[Table, ...] = ()
    edits: tuple[Edit, ...] = ()
    # What to do where a programme and period come more than once.
    repeats: Repeats = "ask"
    # The user's answers, where the file itself leaves these open.
    decimal: DecimalMark = ""
    dates: DateOrder = ""

    @property
    def name(self) -> str:
        # This class splits at either slash, and a project may come from another system.
        return PureWindowsPath(self.path).name or "Pasted cells"

    def with_table(self, old: Table, new: Table) -> Source:
        return self.but(tables=[new if table == old else table for table in self.tables])


class Correction(Choice):
    """A value typed in the app. It may lie outside the source's periods."""

    variable: str
    # None stands for every unit.
    unit: str | None
    period: int
    value: float | str | None


class Programme(Choice):
    """An entry of the programme register."""

    name: str
    code: str = ""
    faculty: str = ""
    # Its other spellings, its earlier names and the programmes that were merged into it.
    aliases: tuple[str, ...] = ()
    opened: int | None = None
    # The last period with an intake.
    closed: int | None = None
