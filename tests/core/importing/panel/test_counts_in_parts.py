"""Which columns are parts of one count, and which of several is the target."""

import pytest

from tests.shorthand import study_of

# A figure for each year. A is 47 in the last, B 23, C 11 and D 90.
FIGURES = {
    "A": [41, 56, 38, 62, 47],
    "B": [19, 31, 27, 17, 23],
    "C": [13, 8, 16, 9, 11],
    "D": [84, 99, 71, 103, 90],
}

# Each heading has the letters of the figures that it adds up. Then come the target and its streams.
CASES = {
    "Day intake:A,Evening intake:B,Total day applicants:D": ("intake", "Law / Day|Law / Evening"),
    "Entrants:AB,Funded by grant:A,Paying their way:B": ("Entrants", "Law / Funded|Law / Paying"),
    "Entrants:ABC,Funded by grant:A,Paying their way:B": ("Entrants", "Law"),
    "Day entrants:A,Evening entrants:B,Total remarks:words": (
        "entrants",
        "Law / Day|Law / Evening",
    ),
    "Day entrants:A,Evening entrants:B,Day applicants:D,Online applicants:D": (
        "entrants",
        "Law / Day|Law / Evening",
    ),
    "Day entrants:A,Evening entrants:B,Regional entrants:DDD": ("Regional entrants", "Law"),
    "Day entrants:A,Evening entrants:B,Applicants:DD": ("entrants", "Law / Day|Law / Evening"),
    "Entrants unknown:A,Entrants north:B": ("Entrants north", "Law"),
    "Of which entrants north:B,Entrants south:A": ("Entrants south", "Law"),
    "Year 1:A,Students:D,Total:AD": ("Year 1", "Law"),
    "Day funded:A,Evening paying:B,Unknown:C": (
        "Intake",
        "Law / Day funded|Law / Evening paying|Law / Unknown",
    ),
    "Men:A,Women:B,Unknown total:C": ("Intake", "Law / Men|Law / Women"),
    "Day total:A,Evening total:B,Entrants:AB": ("Entrants", "Law"),
}


def study_with(columns, folder, **roles):
    own = dict(column.split(":") for column in columns.split(","))

    def cell(letters, n):
        return (
            str(sum(FIGURES[one][n] for one in letters)) if letters.isupper() else "ab"[n % 2] * 3
        )

    rows = (f"Law,{2018 + n},{','.join(cell(one, n) for one in own.values())}" for n in range(5))
    return study_of("/".join([f"Programme,Year,{','.join(own)}", *rows]), folder, **roles)


@pytest.mark.parametrize("columns", CASES)
def test_the_target_and_its_streams(columns, tmp_path):
    study = study_with(columns, tmp_path)
    assert (*study.project.recipe.targets, "|".join(study.as_read.streams)) == CASES[columns]


def test_places_that_are_the_target_do_not_limit_themselves(tmp_path):
    study = study_with("Places:A,Applicants:DD", tmp_path, targets=("Places",))
    assert study.project.recipe.cap == ""


def test_alike_columns_that_share_no_year_leave_the_target_open(tmp_path):
    text = "Year,Entrants north,Entrants south,Entrants east/2019,51/2020,,62/2021,,,47"
    assert study_of(text, tmp_path).project.recipe.targets == ()
