"""However names and numbers are typed, a table gives the figures of a tidy table."""

import pytest

from tests.habits import HEADER, LONG, PLAIN, TOP, WIDE, across, check_habit, renamed
from tests.offices import (
    BOTH,
    PROGRAMMES,
    opened,
    read,
    write_csv,
    write_xlsx,
)


def typed(spell):
    return [TOP, *([p, *map(spell, figures)] for p, *figures in WIDE)]


STRANGE = dict(zip(PROGRAMMES, ("Oikeus", "Hoitotyö", "Historia", "Fysiikka"), strict=True))


HABITS = {
    "a name on two lines": (
        [TOP, WIDE[0], ["Child and adult"], ["nursing", *WIDE[1][1:]], *WIDE[2:]],
        renamed(PLAIN, {"Nursing": "Child and adult nursing"}),
    ),
    "numbers as text": (typed(lambda n: f" {n} "), PLAIN),
    "footnote marks": (typed(lambda n: f"{n}{['*', '¹', ' (a)', ' [1]', '†', ''][n % 6]}"), PLAIN),
    "status letters": (typed(lambda n: f"{n}{[' p', 'e', ' r', '', '', ''][n % 6]}"), PLAIN),
    "thousands": ([HEADER, *([p, y, e, f"{a:,}"] for p, y, e, a in LONG)], BOTH),
    "thousands with dots": (
        [HEADER, *([p, y, e, f"{a:,}".replace(",", ".")] for p, y, e, a in LONG)],
        BOTH,
    ),
    "thousands with spaces": (
        [HEADER, *([p, y, e, f"{a:,}".replace(",", "\u202f")] for p, y, e, a in LONG)],
        BOTH,
    ),
    "headings in another language": (
        [
            ["Koulutusohjelma", "Vuosi", "Aloittaneet", "Hakijat"],
            *([STRANGE[p], *r] for p, *r in LONG),
        ],
        renamed(BOTH, STRANGE | {"Enrolled": "Aloittaneet", "Applicants": "Hakijat"}),
    ),
}


@pytest.mark.parametrize("habit", HABITS)
def test_it_gives_the_tidy_figures(habit, tmp_path, recorded):
    recorded(habit, check_habit(*HABITS[habit], tmp_path))


@pytest.mark.parametrize(
    ("rows", "cell", "said"),
    [
        (across(lambda y: 2002 if y == 2020 else y), "G1", "Should it be 2020?"),
        ([TOP, ["Law", 1.234, *WIDE[0][2:]], *WIDE[1:]], "B2", "1.234 is not whole"),
    ],
)
def test_a_likely_slip_is_a_warning_with_its_cell(rows, cell, said, tmp_path):
    (warning,) = opened(write_xlsx(tmp_path / "book.xlsx", rows)).warnings
    assert cell in str(warning)
    assert said in str(warning)


def test_a_name_with_a_stray_mark_is_pointed_out_but_not_merged(tmp_path):
    rows = [HEADER, ["Law,", *LONG[0][1:]], *LONG[1:]]
    result = opened(write_csv(tmp_path / "table.csv", rows))
    assert {"Law", "Law,"} <= set(result.study.panel.streams)
    assert "“Law,” and “Law” were kept apart" in str(result.warnings[0])


@pytest.mark.parametrize("mark", ["-", "—", "…", "n/a", "N/A", "NA", "x", "..", "k.A.", "н/д", "?"])
def test_a_mark_for_missing_is_no_zero(mark, tmp_path):
    rows = [TOP, ["Law", mark, 0, *WIDE[0][3:]], *WIDE[1:]]
    values = read(write_xlsx(tmp_path / "book.xlsx", rows))
    assert ("Law", "2015", "Intake") not in values
    assert values["Law", "2016", "Intake"] == 0


@pytest.mark.parametrize("write", [write_xlsx, write_csv])
def test_codes_stay_text(write, tmp_path):
    codes = dict(zip(PROGRAMMES, ("09.03.01", "007", "NA", "1E5"), strict=True))
    rows = [["Code", *HEADER[1:]], *([codes[p], *rest] for p, *rest in LONG)]
    assert read(write(tmp_path / "file", rows)) == renamed(BOTH, codes)
