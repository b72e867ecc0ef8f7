"""Small workbooks in which one doubt decides what is read, asked or refused."""

import numpy as np
import pytest

from core.errors import InputError
from core.importing.options import GUESS, Roles
from core.importing.panel import assembly
from core.importing.roles.readings import Trial
from core.importing.roles.told import readings
from tests.core.importing.layout.test_season_logs import SIDE, TWO, log
from tests.core.importing.panel.test_small_outlines import TOP, A, B, C, D, asked, columns, table
from tests.core.importing.panel.test_small_parts import FORMS, plain
from tests.core.importing.roles.test_small_books import (
    BIRTHS,
    SOURCE,
    SUMS,
    WIDE,
    long,
    tables_of,
    trial_of,
)
from tests.core.importing.roles.test_small_changes import after, saved
from tests.core.importing.roles.test_told_rows import book
from tests.shorthand import latest, study_of

CAMPUSES = "Campus,2019,2020,2021,2022/North,410,520,490,450/South,440,590,500,600"


def roles_of(text, earlier=None, **roles):
    return " ".join(one.role for one in tables_of(text, earlier, **roles))


def test_a_table_with_a_fault_is_still_the_counts_if_it_could_hold_a_history():
    rows = (f"/{p},{y},{y % 9},{y % 90}" for p in ("Law", "Art") for y in (2020, 2021, 2022))
    faulty = "Programme,Year,Enrolled,Applicants/Law,,5,50" + "".join(rows)
    assert roles_of(f"{faulty}|{SUMS}").split()[0] == "counts"


ROLL = "Programme,Year 1,Year 2,Year 3/Law,66,55,50/Art,39,38,41"
ROLLS = f"2021={ROLL}|2022={ROLL.replace('66', '70')}"


def test_counts_by_study_year_are_the_history_only_where_there_is_no_other(tmp_path):
    assert roles_of(ROLLS) == "counts counts"
    assert roles_of(ROLLS, study_of(WIDE, tmp_path).imported) == "inputs inputs"
    assert roles_of(f"Intake={WIDE}|{ROLLS}", sheets=("Intake",)) == "counts inputs inputs"


def test_a_year_with_no_intake_does_not_hide_the_students_on_the_books():
    intake = "Programme,2018,2019,2020,2021,2022/Law,40,51,0,58,66/Art,30,33,0,41,39"
    books = "Programme,2020,2021,2022/Law,0,52,64/Art,0,37,38"
    assert roles_of(f"Intake={intake}|Students={books}") == "counts inputs"


def test_the_figures_of_a_table_with_no_years_go_by_its_name():
    (draft,) = trial_of(WIDE).drafts
    assert Trial(SOURCE, [draft.but(period_row=None, name="Fees")]).variables == ["Fees"]
    assert Trial(SOURCE, [draft.but(period_row=None, name="")]).variables == ["Intake"]


def test_a_faulty_copy_is_not_taken_for_more_years():
    good = long("Enrolled")
    assert roles_of(f"Data={good.replace('Law,2019', 'Law,')}|Data (2)={good}") == "counts view"


def test_a_title_does_not_rename_the_measures_between_the_rows(tmp_path):
    def sheet(rows):
        return f"{TOP}/Applicants/Law,{rows}/Art,7,8,9,9/Enrolled/Law,1,2,3,4/Art,2,3,1,2"

    text = f"Full-time={sheet('50,60,70,80')}|Part-time={sheet('15,16,17,18')}"
    assert study_of(text, tmp_path).imported.names == ("Applicants", "Enrolled")


def test_a_column_of_its_own_is_not_left_out_with_its_namesakes_under_the_programmes():
    top = "Year,Law,Law,Physics,Physics/,Enrolled,Zeta,Enrolled,Zeta"
    rows = "/2020,5,1,7,2/2021,8,3,3,1/2022,4,2,9,5"
    source = saved(top + rows, lambda one: one.with_role("ignore", 2, 4))
    later = (
        "Year,Law,Law,Physics,Physics,History,History/,Enrolled,Zeta,Enrolled,Zeta,Enrolled,Zeta"
    )
    (found,) = after(source, later + "/2020,5,1,7,2,6,1/2021,8,3,3,1,7,4/2022,4,2,9,5,8,2")
    assert [one.index for one in found.having("ignore")] == [2, 4, 6]


def test_the_row_of_programmes_that_the_user_marked_is_found_again():
    text = "Year,Alpha,Alpha,Beta,Beta/,Xi,Zeta,Xi,Zeta/2020,5,1,7,2/2021,8,3,3,1/2022,4,2,9,5"
    for row in (0, 1):
        (guessed,) = tables_of(f"//{text}")
        columns = [one.but(programme="") for one in guessed.columns]
        source = saved(f"//{text}", {"programme_row": 2 + row, "columns": columns})
        assert after(source, f"////{text}")[0].programme_row == 4 + row


def totals_of(text, folder, total=1000, **roles):
    (one,) = book(text, folder).books
    found = readings(one.source, one.sheets, 2022, total, Roles(**roles) if roles else GUESS)
    return {one.total for one in found}


def test_each_chosen_sheet_may_hold_the_total(tmp_path):
    text = f"A={WIDE}|B={CAMPUSES}|C={BIRTHS}"
    assert {105, 1050} <= totals_of(text, tmp_path, sheets=("A", "B"))


def test_the_tables_of_all_sheets_may_hold_the_total_together(tmp_path):
    towns = long("Enrolled", ("Oulu", "Pori"), base=400, corner="Campus")
    # 51 and 64 by programme, and 401 and 414 by campus.
    assert 930 in totals_of(f"A={long('Enrolled')}|B={towns}|C={BIRTHS}", tmp_path)


def test_the_tables_of_one_sheet_may_hold_the_total_together(tmp_path):
    more = "Campus,2019,2020,2021,2022/East,41,57,43,45/West,14,29,30,22"
    assert 1117 in totals_of(f"A={WIDE}|B={CAMPUSES}///{more}", tmp_path)


@pytest.mark.parametrize(
    ("rows", "total"),
    [
        ([("Law", A), ("of which women", D), ("Art", B)], 548),
        ([("Law", A), ("Art", B), ("Music", A + B), ("Total", 2 * (A + B) + 400)], 1010),
    ],
    ids=["a row that seemed a part", "a row that seemed a sum"],
)
def test_every_row_but_a_stated_total_may_count(rows, total, tmp_path):
    panel = study_of(table(*rows), tmp_path, total=(2022, total)).imported
    assert panel.streams == tuple(name for name, _ in rows[:3])


def test_one_terms_total_is_not_noted_as_the_years(tmp_path):
    text = plain({"Autumn intake": 1, "Spring intake": 0.2})
    assert not study_of(text, tmp_path, total=(2022, 100)).project.stated
    assert study_of(text, tmp_path, total=(2022, 120)).project.stated[0].value == 120


def test_an_answer_about_a_table_is_noted_once(tmp_path):
    text = f"Intake={WIDE}|Intake 2={CAMPUSES}"
    (doubt,) = [one for one in study_of(text, tmp_path).project.questions if "table" in one.key]
    study = study_of(text, tmp_path, answers=((doubt.key, "instead"),))
    assert [one.key for one in study.project.questions].count(doubt.key) == 1


def test_an_answer_beside_one_about_a_table_is_not_repeated(tmp_path):
    outside = table(
        ("North", A), ("South", B), ("Total", A + B), ("Women", C), top=f"Campus{TOP[9:]}"
    )
    text = f"Intake={WIDE}/Total,84,109,99,105/Men,30,50,40,45|Intake 2={outside}"
    (doubt,) = [one for one in study_of(text, tmp_path).project.questions if "table" in one.key]
    answers = ((doubt.key, "instead"), ("Women row", "part"))
    keys = [one.key for one in study_of(text, tmp_path, answers=answers).project.questions]
    assert keys.count("Women row") == 1
    assert "Men row" not in keys


def test_a_log_by_form_leaves_no_rows_out(tmp_path):
    rows = ("{d},Law,Full-time,{n}", "{d},Law,Part-time,{m}")
    study = study_of(log("Date,Programme,Form,Applications to date", *rows), tmp_path)
    assert not any("left out" in one for one in asked(study))


def test_seasons_side_by_side_have_their_own_years_days(tmp_path):
    first, second = study_of(f"Applications to date={SIDE}", tmp_path).imported.applications.seasons
    assert (second.days - first.days).tolist() == [365] * 6


def test_stages_come_in_the_order_of_the_funnel(tmp_path):
    text = log("Year,Week,Offers to date,Applications to date", "{y},{w},{m},{n}", years=TWO)
    assert study_of(text, tmp_path).imported.applications.stages == (
        "Applications to date",
        "Offers to date",
    )


def test_stages_of_unknown_names_are_ordered_by_the_first_season(tmp_path):
    head = "Year,Week,Eta to date,Zeta to date"
    text = log(head, "{y},{w},{m},{n}", years=[2021]) + log("", "{y},{w},{n}0,{m}", years=[2022])
    assert study_of(text, tmp_path).imported.applications.stages == ("Zeta to date", "Eta to date")


def test_the_limit_counts_programmes_by_periods_by_variables(tmp_path, monkeypatch):
    text = columns({"Enrolled": 1, "Applicants": 3})
    monkeypatch.setattr(assembly, "MOST_CELLS", 12)
    assert len(study_of(text, tmp_path).imported.names) == 2
    monkeypatch.setattr(assembly, "MOST_CELLS", 11)
    with pytest.raises(InputError, match="2 programmes by 3 periods by 2 variables"):
        study_of(text, tmp_path)


def test_the_templates_factors_stay_factors_whatever_their_words(tmp_path):
    study = study_of(
        columns({"Enrolled": 1, "Demand for graduates": 2, "Prestige score": 3}), tmp_path
    )
    recipe = study.project.recipe
    assert {recipe.factor(n).holds for n in ("Demand for graduates", "Prestige score")} == {
        "factor"
    }


def test_a_ratio_of_counts_is_known_beside_years_with_a_zero(tmp_path):
    counts = [(50, 170), (60, 130), (70, 290), (40, 90), (30, 110), (0, 80), (20, 0)]
    rows = "".join(
        f"/{2015 + n},{a},{b},{round(b / a, 2) if a and b else 1.5}"
        for n, (a, b) in enumerate(counts)
    )
    recipe = study_of(f"Year,Enrolled,Applicants,Zeta{rows}", tmp_path).project.recipe
    assert recipe.factor("Zeta").holds == "score"


@pytest.mark.parametrize(
    ("names", "role"),
    [
        (("Law", "Art"), "factors"),
        (("Law", "Oulu", "Pori", "Turku"), "unrelated"),
        (("Oulu", "Pori"), "unrelated"),
    ],
)
def test_a_factor_joins_where_half_of_the_shorter_list_is_in_both(names, role):
    counts = long("Enrolled", ("Law", "Art", "Music", "Drama"))
    assert (
        roles_of(f"{counts}|{long('Desks', names, base=700, corner='Course')}") == f"counts {role}"
    )


def test_years_may_stand_between_the_rows(tmp_path):
    text = "Programme,Enrolled/2020/Law,5/Art,7/2021/Law,6/Art,8/2022/Law,9/Art,4"
    assert latest(study_of(text, tmp_path).imported) == "Enrolled 2022: Law 9, Art 4"


def test_the_word_for_a_total_may_stand_among_the_rows_numbers(tmp_path):
    rows = "1,,Law,51,62,58,66/2,x,Art,33,47,41,39/3,,Music,5,6,7,8/Total,,,189,215,206,213"
    text = f"No.,Note,{TOP}/{rows}"
    assert len(study_of(text, tmp_path).imported.streams) == 3


def test_rows_that_the_user_adds_need_not_fit_the_total(tmp_path):
    rows = [("Law", A), ("of which women", C), ("Art", B), ("Music", D), ("Total", A + B + D)]
    study = study_of(table(*rows), tmp_path, total=(2022, 720))
    assert np.nansum(study.imported.per_stream("Intake")[:, -1]) == 720
    assert not any("add up to" in one for one in asked(study))


def test_a_total_is_held_to_the_count_that_agrees_best_with_it(tmp_path):
    rows = "".join(
        f"/{name},{2019 + n},{own[n]},{other[n]}"
        for name, own, other in [
            *(("Law", A, 3 * A), ("Art", B, 3 * B), ("Music", C, 3 * C)),
            ("Total", A + B + C, 5 * (A + B + C)),
        ]
        for n in range(4)
    )
    study = study_of(f"Programme,Year,Enrolled,Applicants{rows}", tmp_path)
    assert not any("The rows add up to" in one for one in asked(study))


def test_a_programme_with_a_code_whose_only_row_is_its_total_is_kept(tmp_path):
    rows = [
        *(("L1,Law,Full-time", A), ("L2,Law,Part-time", B), ("L0,Law,Total", A + B + 150)),
        *(("A1,Art,Full-time", C), ("A2,Art,Part-time", D), ("M0,Music,Total", [5, 9, 7, 8])),
    ]
    panel = study_of(table(*rows, top=f"Code,{FORMS}"), tmp_path).imported
    assert "Music" in panel.streams
    assert np.nansum(panel.per_stream("Intake")[:, -1]) in (728, 878)
