"""Files as offices keep them, and what the reader makes of them."""

import csv
import io
from zipfile import ZIP_DEFLATED, ZipFile

from xlsxwriter import Workbook

from core.exporting.tables import value_rows
from core.importing.opening import open_study
from core.importing.options import Roles

YEARS = range(2015, 2023)
PROGRAMMES = ("Law", "Nursing", "History", "Physics")
FACULTIES = dict(zip(PROGRAMMES, ("Humanities", "Science", "Humanities", "Science"), strict=True))


def intake(programme, year):
    number = PROGRAMMES.index(programme)
    return 83 + 41 * number + (year * year * (number + 3)) % 29


def applicants(programme, year):
    return 9 * intake(programme, year) + year % 7


def long_rows(years=YEARS, programmes=PROGRAMMES):
    rows = [[p, y, intake(p, y), applicants(p, y)] for p in programmes for y in years]
    return [["Programme", "Year", "Enrolled", "Applicants"], *rows]


def wide_rows(years=YEARS, programmes=PROGRAMMES, figure=intake):
    return [["Programme", *years], *([p, *(figure(p, y) for y in years)] for p in programmes)]


def expected(name="Enrolled", figure=intake, years=YEARS, programmes=PROGRAMMES):
    return {(p, str(y), name): figure(p, y) for p in programmes for y in years}


BOTH = expected() | expected("Applicants", applicants)


def write_xlsx(path, sheets, merges=(), hidden=()):
    """`sheets` is rows, or rows by sheet name. `merges` are ranges of the first sheet."""
    sheets = sheets if isinstance(sheets, dict) else {"Sheet1": sheets}
    options = {"default_date_format": "dd.mm.yy", "strings_to_urls": False, "in_memory": True}
    with Workbook(path, options) as book:
        for number, (name, rows) in enumerate(sheets.items()):
            sheet = book.add_worksheet(name)
            if name in hidden:
                sheet.hide()
            for area in merges if number == 0 else ():
                sheet.merge_range(area, None)
            for row, cells in enumerate(rows):
                sheet.write_row(row, 0, cells)
    return path


def as_csv(rows, separator=",", ending="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=ending).writerows(rows)
    return text.getvalue()


def write_csv(path, rows, separator=",", ending="\n", encoding="utf-8"):
    path.write_bytes(as_csv(rows, separator, ending).encode(encoding))
    return path


def values_of(panel):
    return {(stream, period, name): value for stream, period, name, value in value_rows(panel)}


def opened(path, **roles):
    return open_study(path, Roles(**roles), need_target=False)


def read(path, **roles):
    return values_of(opened(path, **roles).study.figures)


def with_part(path, name, change):
    """A copy of a zipped workbook. `change` turns that part's bytes into chunks of new ones."""
    copy = path.with_stem(f"changed {path.stem}")
    with ZipFile(path) as old, ZipFile(copy, "w", ZIP_DEFLATED, compresslevel=1) as new:
        for part in old.namelist():
            with new.open(part, "w", force_zip64=part == name) as stream:
                stream.writelines(change(old.read(part)) if part == name else [old.read(part)])
    return copy
