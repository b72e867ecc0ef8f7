"""However the periods are written, a table gives the figures of a tidy table."""

from datetime import datetime

import pytest

from tests.habits import (
    HEADER,
    LONG,
    PLAIN,
    across,
    check_habit,
)
from tests.offices import (
    BOTH,
    read,
    write_csv,
)


def down(spell, heading="Year"):
    return [[HEADER[0], heading, *HEADER[2:]], *([p, spell(y), *rest] for p, y, *rest in LONG)]


HABITS = {
    "school years": (across(lambda y: f"{y}/{y % 100 + 1}"), PLAIN),
    "short school years": (across(lambda y: f"{y % 100}/{y % 100 + 1}"), PLAIN),
    "winter semesters": (across(lambda y: f"WS {y}/{y % 100 + 1}"), PLAIN),
    "short winter semesters": (across(lambda y: f"WiSe {y % 100}/{y % 100 + 1}"), PLAIN),
    "autumn terms": (across(lambda y: f"Fall {y}"), PLAIN),
    "fiscal years": (across(lambda y: f"FY{y % 100}"), PLAIN),
    "academic years": (down(lambda y: f"AY{y}-{y + 1}"), BOTH),
    "years as R writes them": (across(lambda y: f"X{y}"), PLAIN),
    "years with a word": (across(lambda y: f"{y} г."), PLAIN),
    "provisional year": (across(lambda y: f"{y} (provisional)" if y == 2022 else y), PLAIN),
    "starred year": (across(lambda y: f"{y}*" if y == 2020 else y), PLAIN),
    "lettered year": (across(lambda y: f"{y}p" if y == 2022 else y), PLAIN),
    "census dates": (down(lambda y: datetime(y, 10, 1 + y % 3), "Census date"), BOTH),
    "dates across": (across(lambda y: datetime(y, 10, 1)), PLAIN),
    "years with a French word": (across(lambda y: f"Rentrée {y}"), PLAIN),
    "years with an Italian word": (across(lambda y: f"a.a. {y}/{y % 100 + 1}"), PLAIN),
    "Swedish autumn terms": (across(lambda y: f"HT{y % 100}"), PLAIN),
    "Japanese eras": (
        across(
            lambda y: (
                f"平成{y - 1988}年度" if y < 2019 else f"令和{y - 2018}年度".replace("1", "元")
            )
        ),
        PLAIN,
    ),
    "one coded term a year": (down(lambda y: y * 100 + 30, "Term"), BOTH),
}


@pytest.mark.parametrize("habit", HABITS)
def test_it_gives_the_tidy_figures(habit, tmp_path, recorded):
    recorded(habit, check_habit(*HABITS[habit], tmp_path))


@pytest.mark.parametrize(
    "terms", [(".1", ".2"), ("/1", "/2"), ("-1", "-2"), ("-I", "-II"), ("1", "2"), ("10", "30")]
)
def test_numbered_terms_follow_one_another(terms, tmp_path):
    rows = [[p, f"{y}{t}", e + n] for p, y, e, _ in LONG for n, t in enumerate(terms)]
    path = write_csv(tmp_path / "terms.csv", [["Programme", "Term", "Enrolled"], *rows])
    assert read(path) == {
        (p, f"{y}-{month}-01", "Enrolled"): e + n
        for p, y, e, _ in LONG
        for n, month in enumerate(("01", "07"))
    }
