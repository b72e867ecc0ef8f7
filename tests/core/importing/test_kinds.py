"""Each column of figures has a kind, which decides where it may go."""

import pytest

from core import api
from core.errors import InputError
from core.importing.opening import open_study
from tests.offices import PROGRAMMES, YEARS, applicants, intake, long_rows, opened, write_xlsx

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture
def book(tmp_path):
    top = ["Programme", "Year", "Enrolled", "Applicants", "Arány", "Pass mark", "Places", "Tuition"]
    rows = [
        [
            p,
            y,
            (n := intake(p, y)),
            (m := applicants(p, y) + y % 3 * 90),
            round(100 * n / m, 1),
            200 + y % 9,
            300,
            900,
        ]
        for p in PROGRAMMES
        for y in YEARS
    ]
    region = [["Year", "Average home fee", "National applicants", "Unemployment rate"]]
    region += [[y, 3000 + y % 7, 80_000 + y % 11, 0.05 + y % 3 / 100] for y in YEARS]
    return write_xlsx(tmp_path / "a.xlsx", {"Intake": [top, *rows], "Context": region})


def kinds(path, **options):
    rows = api.read(path, **options)
    return dict(zip(rows.variable, rows.kind, strict=True))


def test_kinds_come_from_the_figures_shape_and_the_heading(book):
    assert kinds(book) == {
        "Enrolled": "target",
        "Applicants": "stage",
        "Arány": "score",
        "Pass mark": "score",
        "Places": "places",
        "Tuition": "price",
        "Average home fee": "factor",
        "National applicants": "factor",
        "Unemployment rate": "factor",
    }


def test_a_score_is_never_planned_unless_its_kind_is_changed(book):
    with pytest.raises(InputError, match="“Pass mark” is no count of students"):
        api.plan(book, target="Pass mark")
    assert kinds(book, kind="Pass mark=entrants")["Pass mark"] == "entrants"
    assert len(api.plan(book, target="Pass mark", kind="Pass mark=entrants", horizon=1))


def test_only_the_parts_of_the_count_are_the_target(tmp_path):
    rows = [[p, y, intake(p, y), 40, intake(p, y) + 40] for p in PROGRAMMES for y in YEARS]
    path = write_xlsx(tmp_path / "a.xlsx", [["Programme", "Year", "Men", "Women", "Total"], *rows])
    assert kinds(path) == {"Men": "target", "Women": "target", "Total": "entrants"}


@pytest.mark.parametrize(
    "scale",
    [("низкий", "средний", "высокий"), ("较低", "一般", "很高"), ("Weak", "Strong", "Very strong")],
)
def test_a_scale_in_words_is_ordered_by_its_meaning(tmp_path, scale):
    rows = [[year, 100 + year % 7, scale[-year % 3]] for year in range(2012, 2027)]
    path = write_xlsx(tmp_path / "a.xlsx", {"Data": [["Year", "Intake", "Rivalry"], *rows]})
    factor = open_study(path).study.project.recipe.factor("Rivalry")
    assert (factor.kind, factor.order) == ("ordered", scale)


def test_words_are_a_factor_whatever_their_heading(tmp_path):
    head, *rows = long_rows()
    rows = [[*head, "Pass mark"], *([*row, ("low", "high")[row[1] % 2]] for row in rows)]
    study = opened(write_xlsx(tmp_path / "a.xlsx", rows)).study
    assert study.project.recipe.factor("Pass mark").holds == "factor"
