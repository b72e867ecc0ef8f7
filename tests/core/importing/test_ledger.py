"""Every count is used, or left out for a reason, or asked about."""

import numpy as np
import pytest

from core import api
from core.errors import InputError
from core.importing.review import read_sources
from core.operations.questions import open_questions
from tests.offices import PROGRAMMES, YEARS, intake, long_rows, opened, wide_rows, write_xlsx

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

LAST = YEARS[-1]
TOP, *WIDE = wide_rows()
SUMS = [sum(intake(p, y) for p in PROGRAMMES) for y in YEARS]
EXTRA = [37 + year % 5 for year in YEARS]


@pytest.fixture
def book(tmp_path):
    return lambda sheets: write_xlsx(tmp_path / "book.xlsx", sheets)


def total(path, year=LAST, **options):
    rows = api.read(path, **options)
    return rows[(rows.kind == "target") & (rows.period == year)].value.sum()


def asked(path):
    return {question.key: question for question in open_questions(opened(path).study)}


@pytest.mark.parametrize("place", [0, 2, 4, 5])
def test_a_row_that_the_total_leaves_out_is_asked_about(book, place):
    rows = [*WIDE, ["Total", *SUMS]]
    path = book([TOP, *rows[:place], ["Bursary holders", *EXTRA], *rows[place:]])
    question = asked(path)["Bursary holders row"]
    assert f"{SUMS[-1]} or {SUMS[-1] + EXTRA[-1]} in {LAST}" in str(question.message)
    assert total(path, answer="Bursary holders row=part") == SUMS[-1]
    assert total(path, answer="Bursary holders row=counted") == SUMS[-1] + EXTRA[-1]


def test_a_row_of_women_under_the_total_needs_no_question(book):
    path = book([TOP, *WIDE, ["Total", *SUMS], ["Women", *(n // 2 for n in SUMS)]])
    assert (asked(path), total(path)) == ({}, SUMS[-1])


def test_rows_that_fall_short_of_their_total_are_asked_about(book):
    path = book([TOP, *WIDE, ["Total", *np.add(SUMS, EXTRA).tolist()]])
    assert set(asked(path)["Total"].choices) == {"rows", "total", "rest"}
    assert total(path, answer="Total=rows") == SUMS[-1]
    rows = api.read(path, answer="Total=rest").query(f"period == {LAST}")
    assert dict(zip(rows.unit, rows.value, strict=True)) == {
        **{p: intake(p, LAST) for p in PROGRAMMES},
        "Others": EXTRA[-1],
    }


def test_an_empty_cell_explains_its_total_being_short(book):
    rows = [[*row] for row in WIDE]
    rows[3][3] = None
    rows[2][4] = None
    assert asked(book([TOP, *rows, ["Total", *SUMS]])) == {}


def test_round_quotas_that_add_up_by_chance_all_stay(book):
    quota = [30, 30, 35, 35, 40, 40, 45, 45]
    rows = [["Dentistry", *quota], ["Pharmacy", *quota], ["Medicine", *(2 * n for n in quota)]]
    assert total(book([TOP, *WIDE[:2], *rows])) == sum(row[-1] for row in WIDE[:2]) + 180


def test_a_total_is_known_though_a_part_is_missing_for_years(book):
    law = ["Law", *[None] * 4, *WIDE[0][5:]]
    assert total(book([TOP, ["Northfield", *SUMS], law, *WIDE[1:]])) == SUMS[-1]


def test_a_total_that_closes_its_group_names_no_row_below_it(book):
    def closed(name, rows):
        sums = np.sum([row[1:] for row in rows], axis=0).tolist()
        return [*([None, *row] for row in rows), [f"{name} Total", None, *sums]]

    rows = [["Faculty", *TOP], *closed("Arts", WIDE[:2]), *closed("Science", WIDE[2:])]
    assert opened(book(rows)).study.panel.streams == PROGRAMMES


def test_a_column_that_adds_up_the_others_is_the_target_in_any_order(book):
    names = ["Jogász", "Ápoló", "Levelező", "Mindösszesen", "Fizikus", "Vegyész"]
    rows = []
    for at, year in enumerate(YEARS):
        a, b, c, d = (intake(p, year) for p in PROGRAMMES)
        rows.append([year, a, b, EXTRA[at], SUMS[at], c, d])
    assert total(book([["Year", *names], *rows])) == SUMS[-1]


def test_another_table_of_students_is_asked_about_unless_its_figures_match(book):
    other = [["Country", *YEARS], ["Peru", *EXTRA], ["Chile", *(3 * n for n in EXTRA)]]
    path = book({"Intake": wide_rows(), "Intake abroad": other})
    (key,) = asked(path)
    assert total(path, answer=f"{key}=without") == SUMS[-1]
    assert total(path, answer=f"{key}=instead") == 4 * EXTRA[-1]
    assert total(path, answer=f"{key}=both") == SUMS[-1] + 4 * EXTRA[-1]
    assert api.forecast(path, sheet="Intake", model="last-value").forecast.sum() == 3 * SUMS[-1]

    other[2] = ["Chile", *np.subtract(SUMS, EXTRA).tolist()]
    path = book({"Intake": wide_rows(), "Intake abroad": other})
    assert asked(path) == {}
    entries = opened(path).study.project.ledger.entries
    assert [(e.reason, e.count) for e in entries] == [("counted", SUMS[-1]), ("again", SUMS[-1])]


@pytest.mark.parametrize("sheet", ["Science targets", "Dékán"])
def test_one_deans_targets_are_no_history(book, sheet):
    targets = [["Programme", LAST + 1, LAST + 2], ["Physics", 240, 260], ["History", 190, 200]]
    history = [["Programme", "Year", "Intake"], *(row[:3] for row in long_rows()[1:])]
    path = book({"Intake": history, sheet: targets})
    answers = [] if "targets" in sheet else [f"{sheet} years=planned"]
    if answers:
        with pytest.raises(InputError, match=answers[0]):
            api.forecast(path)
    forecast = api.forecast(path, answer=answers, model="last-value", horizon=1)
    assert (set(forecast.period), forecast.forecast.sum()) == ({LAST + 1}, SUMS[-1])


def test_a_row_that_the_user_keeps_stays_kept_next_year(book):
    study = opened(book([TOP, *WIDE, ["Northfield", *SUMS]])).study
    (entry,) = (one for one in study.project.ledger.entries if one.reason == "total")
    assert (entry.name, entry.count, entry.place.cell) == ("Northfield", SUMS[-1], "A6")
    source = study.project.sources[0].with_rows({entry.key: "counted"})
    book([["A title"], [], TOP, ["Northfield", *SUMS], *WIDE])
    assert "Northfield" in read_sources([source], study).study.panel.streams


def test_an_answer_to_no_question_is_an_error(book):
    with pytest.raises(InputError, match="There is no question “Latin 2022”"):
        api.forecast(book(wide_rows()), answer="Latin 2022=closed")


def test_a_refresh_that_changes_the_past_or_shrinks_the_university_says_so(book):
    study = opened(book(wide_rows())).study

    def warning(rows):
        book(rows)
        return str(read_sources(study.project.sources, study).changes.warning or "")

    assert warning([[*TOP, LAST + 1], *([*row, row[-1]] for row in WIDE)]) == ""
    assert f"would change from {SUMS[-1]} to" in warning([TOP, *WIDE[:3]])
    assert "would fall" in warning([[*TOP, LAST + 1], *([*r, r[-1] * 3 // 5] for r in WIDE)])


def test_counts_of_one_length_under_two_headings_are_no_list_of_people(book):
    def block(size):
        men, women = ([size + step * year for year in range(30)] for step in (311, 907))
        return [[1990 + n, a + b, a, b] for n, (a, b) in enumerate(zip(men, women, strict=True))]

    rows = [["Year", "Total", "Male", "Female"], ["All students"], *block(200_000)]
    path = book({"Table": [*rows, ["Of which, part-time"], *block(110_003)]})
    assert total(path, 2019, no_questions=True) == 400_000 + 29 * 1218


def test_a_total_in_a_long_table_is_shown_with_the_cell_of_its_year(book):
    rows = [row[:3] for row in long_rows()]
    rows += [["Total", year, count] for year, count in zip(YEARS, SUMS, strict=True)]
    *_, entry = opened(book(rows)).study.project.ledger.entries
    assert (entry.count, entry.place.cell) == (SUMS[-1], f"A{len(rows)}")


ABROAD = [["Country", *YEARS], ["Peru", *EXTRA], ["Chile", *(3 * n for n in EXTRA)]]


def test_a_hidden_table_of_other_students_is_listed_and_not_asked_about(tmp_path):
    sheets = {"Intake": wide_rows(), "Intake abroad": ABROAD}
    path = write_xlsx(tmp_path / "book.xlsx", sheets, hidden=["Intake abroad"])
    entry = opened(path).study.project.ledger.entries[-1]
    assert (asked(path), entry.reason, entry.count) == ({}, "other", 4 * EXTRA[-1])


def test_a_table_with_two_counts_cannot_be_added_to_one(book):
    other = [["Country", "Year", "Intake", "Entrants"]]
    other += [[c, y, 30 + y % 7, 20 + y % 3] for c in ("Peru", "Chile") for y in YEARS]
    path = book({"Intake": wide_rows(), "Other": other})
    (question,) = asked(path).values()
    assert set(question.choices) == {"without", "instead"}


def test_a_table_that_has_the_same_students_among_others_needs_no_question(book):
    rows = [["Country", "Kind", *YEARS], ["Peru", "Major", *EXTRA], ["Peru", "Minor", *EXTRA[::-1]]]
    rows += [["Chile", "Major", *np.subtract(SUMS, EXTRA).tolist()], ["Chile", "Minor", *[90] * 8]]
    study = opened(book({"Intake": wide_rows(), "Intake by country": rows})).study
    assert [entry.reason for entry in study.project.ledger.entries] == ["counted", "again"]


def test_later_years_that_the_user_calls_counts_are_not_asked_about(book):
    later = [["Programme", LAST + 1, LAST + 2], ["Physics", 240, 260]]
    history = [["Programme", "Year", "Intake"], *(row[:3] for row in long_rows()[1:])]
    study = opened(book({"Intake": history, "Dékán": later})).study
    (source,) = study.project.sources
    confirmed = source.with_table(source.tables[1], source.tables[1].but(confirmed=True))
    keys = [{q.key for q in s.project.questions} for s in (study, read_sources([confirmed]).study)]
    assert keys[0] - keys[1] == {"Dékán years"}


def test_a_row_of_international_students_outside_the_total_needs_no_question(book):
    path = book([TOP, *WIDE, ["Total", *SUMS], ["International", *EXTRA]])
    assert (asked(path), total(path)) == ({}, SUMS[-1])
