"""Told one total, the reader finds the reading that adds up to it, with no word to go by."""

import numpy as np
import pytest

from core import api
from core.errors import InputError
from core.importing.review import read_sources
from tests.offices import PROGRAMMES, YEARS, applicants, intake, opened, write_xlsx

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

LAST = YEARS[-1]
NAMES = dict(zip(PROGRAMMES, ("Jogász", "Ápoló", "Történész", "Fizikus"), strict=True))


def night(programme, year):
    return 11 + intake(programme, year) % 17


def table(*figures, headings=("Felvett", "Jelentkező", "Esti")):
    rows = [[NAMES[p], y, *(f(p, y) for f in figures)] for p in PROGRAMMES for y in YEARS]
    return [["Szak", "Tanév", *headings[: len(figures)]], *rows]


def summed(*figures, year=LAST):
    return sum(figure(p, year) for p in PROGRAMMES for figure in figures)


def by_form():
    forms = ("nappali", intake), ("levelező", night)
    rows = [[NAMES[p], n, *(f(p, y) for y in YEARS)] for p in PROGRAMMES for n, f in forms]
    return [["Szak", "Tagozat", *YEARS], *rows]


BOOKS = {
    "a column": (table(intake, applicants), [intake]),
    "another column": (table(intake, applicants), [applicants]),
    "columns together": (table(intake, night), [intake, night]),
    "a sheet": ({"Első": table(applicants), "Második": table(intake)}, [intake]),
    "one member": (by_form(), [night]),
    "all members": (by_form(), [intake, night]),
}


@pytest.mark.parametrize("case", BOOKS)
def test_the_reading_that_adds_up_is_used_in_every_year(case, tmp_path):
    sheets, figures = BOOKS[case]
    path, told = (
        write_xlsx(tmp_path / "a.xlsx", sheets),
        {LAST - 1: summed(*figures, year=LAST - 1)},
    )
    rows = api.read(path, total=told).query("kind == 'target'")
    assert rows.groupby("period").value.sum().to_dict() == {
        year: summed(*figures, year=year) for year in YEARS
    }
    forecast = api.forecast(path, total=told, model="last-value", horizon=1)
    assert forecast.forecast.sum() == summed(*figures)


def test_a_reading_that_misses_by_one_student_is_refused_with_the_nearest(tmp_path):
    path = write_xlsx(tmp_path / "a.xlsx", table(intake, applicants))
    with pytest.raises(InputError, match=f"The nearest is {summed(intake)}, from “Felvett”"):
        api.read(path, total=f"{LAST}={summed(intake) + 1}")


def test_figures_that_are_rounded_may_miss_by_their_rounding(tmp_path):
    def rounded(programme, year):
        return 5 * round(applicants(programme, year) / 5)

    path = write_xlsx(tmp_path / "a.xlsx", table(intake, rounded))
    rows = api.read(path, total={LAST: summed(rounded) + 4})
    assert set(rows.query("kind == 'target'").variable) == {"Jelentkező"}
    with pytest.raises(InputError, match="No reading"):
        api.read(path, total={LAST: summed(rounded) + 20})


@pytest.mark.parametrize("terms", [["Fall"], ["Spring", "Fall"]])
def test_the_total_may_be_a_terms_or_the_years(terms, tmp_path):
    shares = {"Spring": 1, "Fall": 4}
    rows = [
        [name, f"{term} {year}", first * share, second * share]
        for name, year, first, second in table(intake, applicants)[1:]
        for term, share in shares.items()
    ]
    path = write_xlsx(tmp_path / "a.xlsx", [["Szak", "Term", "Egyik", "Másik"], *rows])
    read = api.read(path, total={LAST: summed(applicants) * sum(map(shares.get, terms))})
    assert set(read.query("kind == 'target'").variable) == {"Másik"}


def test_refresh_keeps_the_reading(tmp_path):
    path = write_xlsx(tmp_path / "a.xlsx", by_form())
    study = opened(path, total=(LAST, summed(night))).study
    top, *rows = by_form()
    write_xlsx(path, [[*top, LAST + 1], *([*row, row[-1]] for row in rows)])
    panel = read_sources(study.project.sources, study).study.panel
    assert np.nansum(panel.per_stream(study.project.recipe.targets[-1])[:, -1]) == summed(night)
