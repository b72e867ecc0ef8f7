"""A project keeps counts of applicants, and never the applicants."""

from __future__ import annotations

import numpy as np

from core.data.applications import Applications
from core.importing.files.sheets import text_of
from core.importing.files.workbooks import sheets_of
from core.importing.options import Roles
from core.importing.panel.records import Records
from core.importing.roles.choice import find_tables
from core.project.sources import Source


def without_people(source: Source, counts: Records, season: Applications | None) -> Source:
    """The source as it may be stored.

    A file stays where it is, but pasted cells are stored: a list gives way to its counts.
    """
    if source.path or all(table.role != "applicants" for table in source.tables):
        return source
    own = [origin.source.same_file(source) for origin in counts.origins]
    records = counts.take(np.array(own)[counts.places[:, 0]])
    # These headings are read back, so they are in no one language's catalogue.
    columns = [[one.name, *one.labels.texts] for one in records.dimensions if one.labels.present]
    columns += [["Year", *records.periods.texts], ["Measure", *records.variables.texts]]
    columns += [["Value", *map(text_of, records.cells)]]
    # An export beside a yearly table gave only the season.
    joined = season is not None and not len(records)
    rows = season.as_table() if season and joined else zip(*columns, strict=True)
    counted = Source(path="", pasted="\n".join(map("\t".join, rows)))
    return counted.but(tables=find_tables(counted, sheets_of(counted), Roles(seasonal=joined)))
