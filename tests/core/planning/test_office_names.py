"""Students under a name that the intake does not have. None of these needs a forecast."""

import pytest

from core.operations.questions import open_questions, with_answers
from core.planning.tie_out import standing_plan
from tests.core.planning.test_office_sheets import INTAKE, NAMES, YEARS, asked
from tests.offices import opened, write_xlsx


@pytest.fixture
def office(tmp_path):
    def read(counts, **sheets):
        roll = [["Programme", "Year 1", "Year 2"], *([name, n, n] for name, n in counts.items())]
        sheets = {"Intake": INTAKE, "Students": roll} | sheets
        return opened(write_xlsx(tmp_path / "office.xlsx", sheets)).study

    return read


def test_a_misspelt_name_is_asked_about_and_counts_once_on_every_sheet(office):
    fees = [["Programme", "Tuition"], ["Law", 5000], ["Histroy", 6000]]
    study = office({"Law": 100, "Histroy": 100}, Fees=fees)
    (question,) = open_questions(study)
    assert (question.assumed, list(question.choices)) == ("History", ["History", "own"])
    year = standing_plan(study).last_year
    assert (year.students.sum(), year.gross_fees.sum()) == (400, 2_200_000)


def test_an_unlike_name_has_no_likely_answer_and_keeps_its_breakdown(office):
    parts = [(name, form) for name in NAMES for form in ("Full-time", "Part-time")]
    intake = [["Programme", "Mode", *YEARS], *([*own, *[50] * len(YEARS)] for own in parts)]
    roll = [["Programme", "Mode", "Year 1", "Year 2"]]
    roll += [[name.replace("Law", "LLB"), form, 35, 40] for name, form in parts]
    study = office({}, Intake=intake, Students=roll)
    question = next(one for one in open_questions(study) if one.key == "LLB programme")
    assert not question.assumed
    year = standing_plan(with_answers(study, [(question.key, "Law")])).last_year
    assert year.students.sum() == 300


@pytest.mark.parametrize("counts", [{"Hist.": 84}, {"Modern times": 104}])
def test_a_name_is_known_as_an_abbreviation_or_by_its_first_years(office, counts):
    study = office({"Law": 100} | counts)
    assert [question.assumed for question in open_questions(study)] == ["History"]
    assert standing_plan(study).last_year.students.sum() == 200 + 2 * sum(counts.values())


@pytest.mark.parametrize(
    "fees",
    [
        [["Programme", "Tuition"], ["Law", 5000], ["Histroy", 6000]],
        [["Tuition", *YEARS], ["Law", *[5000] * len(YEARS)], ["Histroy", *[6000] * len(YEARS)]],
    ],
)
def test_a_misspelt_name_keeps_its_fee_in_any_table(office, fees):
    study = office({"Law": 100, "History": 100}, Fees=fees)
    assert [question.assumed for question in open_questions(study)] == ["History"]
    assert standing_plan(study).last_year.gross_fees.sum() == 2_200_000


def test_a_sheet_of_few_programmes_may_name_a_new_one_that_is_like_an_old_one(office):
    names = ["Law", "History", "Art", "Music", "Civil engineering"]
    intake = [["Programme", *YEARS], *([name, *[100] * len(YEARS)] for name in names)]
    caps = [["Programme", "Cap"], ["Law", 90], ["Marine engineering", 30]]
    assert not asked(office(dict.fromkeys(names, 100), Intake=intake, Caps=caps))


@pytest.mark.parametrize("counts", [{"History": 100, "Latin": 50}, {"Latin": 1}])
def test_no_name_is_asked_about_if_all_are_counted_or_its_students_are_few(office, counts):
    assert "Latin programme" not in asked(office({"Law": 100} | counts))
