"""Reading some tables together, without their totals."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from core.importing.panel.applicants import Roster, count_applicants
from core.importing.panel.melting import melt
from core.importing.panel.records import Origin, Records, stack
from core.importing.panel.totals import RowTree, rows_of


@dataclass(frozen=True, eq=False)
class Counted:
    records: Records
    # All the rows that they were picked from. None for lists of applicants.
    rows: RowTree | None = None


def read_tables(origins: Sequence[Origin], rosters: Sequence[Roster] = ()) -> Counted:
    """The records of the tables of counts.

    Totals are sought in all at once: a sheet for each year proves more than one sheet.
    """
    known = {roster.origin: roster for roster in rosters}
    lists = [
        count_applicants(known.get(o) or Roster(o)) for o in origins if o.table.role == "applicants"
    ]
    tables = [melt(one) for one in origins if one.table.role != "applicants"]
    if not any(map(len, tables)):
        return Counted(stack([*tables, *lists]))
    rows = rows_of(stack(tables))
    return Counted(stack([rows.counted, *lists]), rows)
