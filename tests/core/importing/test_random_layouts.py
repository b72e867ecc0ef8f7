"""Random panels, written in random layouts, read back unchanged."""

import random

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.offices import read, write_csv, write_xlsx

NAMES = ("Law", "Génie civil", "Экономика", "法学", "Arts, Media", 'The "New" Music', "Zork")
CODES = ("09.03.01", "007", "NA", "38.03.05", "B12", "1E5")
MEASURES = ("Enrolled", "Applicants", "Tuition")
YEARS = (
    lambda y: y,
    str,
    lambda y: f"{y}/{(y + 1) % 100:02}",
    lambda y: f"{y}–{y + 1}",
    lambda y: f"WS {y}/{(y + 1) % 100:02}",
)
NUMBERS = (
    lambda n: n,
    lambda n: f"{n:,}",
    lambda n: f"{n:,}".replace(",", "\u00a0").replace(".", ","),
    lambda n: f"{n}*" if n % 3 == 0 else n,
)


def down(streams, years, measures, cell):
    rows = [[u, label, *(cell(u, y, m) for m in measures)] for u in streams for y, label in years]
    return {"Data": [["Programme", "Year", *measures], *rows]}


def one_value_to_a_row(streams, years, measures, cell):
    rows = [[t, u, m, cell(u, y, m)] for y, t in years for u in streams for m in measures]
    return {"Data": [["Year", "Programme", "Indicator", "Value"], *rows]}


def years_over_measures(streams, years, measures, cell):
    top = ["Programme", *(c for _, label in years for c in (label, *[None] * len(measures[1:])))]
    rows = [[u, *(cell(u, y, m) for y, _ in years for m in measures)] for u in streams]
    return {"Data": [top, [None, *measures * len(years)], *rows]}


def a_row_for_each_measure(streams, years, measures, cell):
    rows = [
        [u if m == measures[0] else None, m, *(cell(u, y, m) for y, _ in years)]
        for u in streams
        for m in measures
    ]
    return {"Data": [["Programme", "Measure", *(label for _, label in years)], *rows]}


def a_sheet_for_each_measure(streams, years, measures, cell):
    top = ["Programme", *(label for _, label in years)]
    return {m: [top, *([u, *(cell(u, y, m) for y, _ in years)] for u in streams)] for m in measures}


def a_sheet_for_each_year(streams, years, measures, cell):
    top = ["Programme", *measures]
    return {
        str(label).replace("/", "-"): [
            top,
            *([u, *(cell(u, y, m) for m in measures)] for u in streams),
        ]
        for y, label in years
    }


LAYOUTS = (
    down,
    one_value_to_a_row,
    years_over_measures,
    a_row_for_each_measure,
    a_sheet_for_each_measure,
    a_sheet_for_each_year,
)


@st.composite
def offices(draw):
    """Sheets, and the values that they hold."""
    pool = draw(st.sampled_from([NAMES, CODES]))
    streams = draw(st.lists(st.sampled_from(pool), min_size=1, max_size=6, unique=True))
    first, spell = draw(st.integers(1990, 2020)), draw(st.sampled_from(YEARS))
    years = [(y, spell(y)) for y in range(first, first + draw(st.integers(3, 9)))]
    years = years[:: draw(st.sampled_from([1, -1]))]
    measures = MEASURES[: draw(st.integers(1, 3))]
    # Figures near 2,000 look like years, and zeros like gaps.
    low, high = draw(st.sampled_from([(0, 30), (20, 400), (1900, 2100), (500, 90_000)]))
    chance, gaps = random.Random(draw(st.integers(0, 999))), draw(st.sampled_from([0, 0.15]))
    values = {
        (u, str(y), m): chance.randint(low, high) + 0.25 * (m == "Tuition")
        for u in streams
        for y, _ in years
        for m in measures
        if y == first or chance.random() >= gaps
    }
    typed, gap = draw(st.sampled_from(NUMBERS)), draw(st.sampled_from([None, "-", "n/a", "…"]))

    def cell(stream, year, measure):
        value = values.get((stream, str(year), measure))
        return gap if value is None else typed(value if value % 1 else int(value))

    sheets = draw(st.sampled_from(LAYOUTS))(streams, years, measures, cell)
    above = draw(st.sampled_from([[], [[], []], [["Office of the Registrar"], []]]))
    below = draw(st.sampled_from([[], [[], ["Source: our records"]], [["* provisional"]]]))
    margin = [None] * draw(st.integers(0, 2))
    return {n: [margin + r for r in (*above, *rows, *below)] for n, rows in sheets.items()}, values


@settings(max_examples=150)
@given(office=offices(), separator=st.sampled_from(["", "", ",", ";", "\t"]))
def test_a_panel_reads_back_unchanged(office, separator, tmp_path):
    sheets, values = office
    if separator and "Data" in sheets:
        path = write_csv(tmp_path / "table.csv", sheets["Data"], separator)
    else:
        path = write_xlsx(tmp_path / "book.xlsx", sheets)
    assert read(path) == values
