"""Where the data came from, how it is laid out, and what the user put right in it."""

from __future__ import annotations

import zlib
from collections.abc import Mapping
from pathlib import PureWindowsPath
from typing import Literal

from core.data.statuses import Status
from core.project.base import Choice
from core.project.questions import Decision

Role = Literal[
    # The programme.
    "programme",
    # It tells a programme's streams apart, as the study form does.
    "breakdown",
    # A breakdown whose streams are added up.
    "summed",
    # These three follow from the stream.
    "code",
    "faculty",
    "attribute",
    "period",
    # The day or week within a season; in a list, the day of applying.
    "date",
    # It names the measure of each row, as in "Applicants" above "Enrolled".
    "variable",
    "value",
    # It says whether the row is a plan or a fact.
    "plan mark",
    # In a list of applicants: how far each got, the number by which each is counted once, and
    # the day on which they withdrew.
    "stage",
    "person",
    "withdrawal",
    "ignore",
]
LABEL_ROLES: tuple[Role, ...] = ("programme", "breakdown", "summed", "code", "faculty", "attribute")
TableRole = Literal[
    # Its rows make the streams.
    "counts",
    # One row for each applicant, to be counted.
    "applicants",
    # Counts to date within admissions seasons.
    "season",
    # It joins the streams at the level at which it is given, and makes none.
    "factors",
    # Planning inputs or norms.
    "inputs",
    # The same students again, by another breakdown or for a chart.
    "view",
    "unrelated",
]
Meaning = Literal["nothing", "programme", "breakdown", "faculty", "variable", "period"]
RowRole = Literal[
    "counted",
    # It adds up other rows.
    "total",
    # A total that counts for what the other rows leave out.
    "rest",
    # Its students are in other rows too.
    "part",
    "unused",
]
Repeats = Literal["ask", "first", "last", "both", "sum", "count"]
DecimalMark = Literal["", ".", ","]
DateOrder = Literal["", "day-first", "month-first"]


def digest(labels: str) -> str:
    """A short hash of a row's labels.

    A row's labels may be a person's name, so only enough is stored to find the row again.
    """
    return labels and f"{zlib.crc32(labels.encode(errors='replace')):08x}"


class Column(Choice):
    index: int
    role: Role
    name: str = ""
    # What the header says of the column's values, where periods or programmes run across.
    period: str = ""
    programme: str = ""


class Edges(Choice):
    """What stood at the edges of a table that the user selected, to find them again next year."""

    corner: str
    corner_column: int
    last_heading: str
    last_column: int
    # The headings to its right, and the digest of the labels of the row under it.
    beyond: tuple[str, ...]
    below: str


class Table(Choice):
    """Where a table lies on its sheet, and how it is read.

    Rows count from 0. The header runs from `top` to `body`, the figures on to `bottom`.
    """

    sheet: str
    top: int
    body: int
    bottom: int
    columns: tuple[Column, ...]
    period_row: int | None = None
    programme_row: int | None = None
    # What the headings between the rows stand for.
    sections: Meaning = "nothing"
    # The user said that they stand for nothing.
    plain: bool = False
    # The sheet's name or the title above the table, and what it stands for.
    caption: str = ""
    caption_is: Meaning = "nothing"
    # The name of figures that the header does not name.
    name: str = ""
    role: TableRole = "counts"
    # Its counts are hoped for, and no history.
    planned: bool = False
    # The user gave it its role.
    confirmed: bool = False
    # The user selected its cells, so it may lie where no table would be found.
    drawn: Edges | None = None

    @property
    def used(self) -> bool:
        return self.role in ("counts", "applicants", "season", "factors")

    @property
    def left(self) -> int:
        return self.columns[0].index

    @property
    def right(self) -> int:
        return self.columns[-1].index + 1

    def overlaps(self, other: Table) -> bool:
        rows = self.top < other.bottom and other.top < self.bottom
        columns = self.left < other.right and other.left < self.right
        return self.sheet == other.sheet and rows and columns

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
    # None leaves the whole row out.
    column: int | None
    was: str
    text: str
    # The digest of the row's labels, by which it is found again when it has moved.
    labels: str


class RowChoice(Choice):
    """The role that the user gave a row, in the place of the reader's guess."""

    # The digest of the row's labels, by which it is known next year too.
    key: str
    role: RowRole


class Source(Choice):
    # Empty for a pasted range.
    path: str
    pasted: str = ""
    tables: tuple[Table, ...] = ()
    edits: tuple[Edit, ...] = ()
    rows: tuple[RowChoice, ...] = ()
    # What to do where a programme and period come more than once.
    repeats: Repeats = "ask"
    # The user's answers, where the file itself leaves these open.
    decimal: DecimalMark = ""
    dates: DateOrder = ""
    # The answers to the reader's other questions, each as its key and the choice.
    answers: tuple[tuple[str, str], ...] = ()
    # Every sheet's name.
    sheets: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        # This class splits at either slash, and a project may come from another system.
        return PureWindowsPath(self.path).name or "Pasted cells"

    def same_file(self, other: Source) -> bool:
        return (self.path, self.pasted) == (other.path, other.pasted)

    @property
    def decisions(self) -> list[Decision]:
        return [Decision(key=key, choice=choice) for key, choice in self.answers]

    def with_answer(self, key: str, choice: str) -> Source:
        return self.but(answers=[*self.answers, (key, choice)])

    def with_rows(self, roles: Mapping[str, RowRole | None]) -> Source:
        """By each row's key. None leaves a row to the reader again."""
        chosen = {one.key: one.role for one in self.rows} | dict(roles)
        return self.but(rows=[RowChoice(key=k, role=role) for k, role in chosen.items() if role])

    def with_table(self, old: Table, new: Table) -> Source:
        return self.but(tables=[new if table == old else table for table in self.tables])


class Correction(Choice):
    """A value typed in the app. It may lie outside the source's periods."""

    variable: str
    # None stands for every stream.
    stream: str | None
    period: int
    value: float | str | None
    # Where it was typed for merged programmes: the others, whose figures it includes.
    also: tuple[str, ...] = ()


class StatusMark(Choice):
    """The status that the user gave a figure of the target."""

    stream: str
    period: int
    status: Status
    # The mark holds for as long as the figure is this.
    figure: float | str | None


class Programme(Choice):
    """An entry of the programme register."""

    name: str
    code: str = ""
    faculty: str = ""
    # Its other spellings, its earlier names and the programmes that were merged into it.
    aliases: tuple[str, ...] = ()
    # Look-alikes that the user said are other programmes.
    unlike: tuple[str, ...] = ()
    opened: int | None = None
    # The last period with an intake.
    closed: int | None = None
