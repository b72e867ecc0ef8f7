"""The rows of a table as series: which figures their arithmetic is checked on, and their roles."""

import numpy as np
import pytest

from core.importing.panel.assembly import assemble
from core.importing.panel.melting import melt
from core.importing.panel.records import Origin
from core.importing.panel.series import series_of
from core.importing.panel.tables import Counted
from core.importing.panel.terms import AcademicYear, by_year
from core.importing.panel.totals import rows_of
from core.importing.problems import UnreadableError
from tests.core.importing.panel.test_small_outlines import A, B, C, D, asked, columns, table
from tests.core.importing.panel.test_small_parts import FORMS, people, plain
from tests.core.importing.roles.test_small_books import BIRTHS, SOURCE, SUMS, trial_of
from tests.offices import opened, write_xlsx
from tests.shorthand import latest, study_of


def records_of(text, **changes):
    (draft,) = trial_of(text).drafts
    return melt(Origin(SOURCE, draft.sheet, draft.table.but(**changes)))


@pytest.mark.parametrize(
    ("shares", "checked"),
    [
        ({"Enrolled": 1, "Zeta": 2}, {"Enrolled"}),
        ({"Eta": 1, "Zeta": 0.333}, {"Eta"}),
        ({"Eta": 1, "Zeta": -1}, {"Eta"}),
        ({"Eta": 1, "Births": 9}, {"Eta"}),
        ({"Eta": 0.333, "Tuition": 9}, {"Eta"}),
        ({"Xi": 1, "Eta": 2, "Zeta": 3, "Rho": 4}, {"Xi", "Eta", "Zeta", "Rho"}),
    ],
)
def test_sums_are_sought_in_the_columns_likeliest_to_add_up(shares, checked):
    series = series_of(records_of(columns(shares)))
    assert {series.records.variables.members[at] for at in series.figures.variables} == checked


def test_an_empty_column_of_students_does_not_hide_the_one_with_figures():
    series = series_of(records_of(columns({"Zeta": 1, "Enrolled": 0}).replace(",0", ",-")))
    assert series.figures.added.sum() == 540


def test_an_observation_has_its_period_though_a_row_lacks_it():
    series = series_of(records_of("Programme,Year,Enrolled/Law,2020,5/Law,2021,6/Art,2021,8"))
    assert [series.period(0), series.period(1)] == ["2020", "2021"]


ROLES = {
    "of which, as one of the parts of the row above": (
        [("Law", A + B), ("of which full-time", A), ("part-time", B), ("Art", C), ("Music", D)],
        "total counted counted counted counted",
    ),
    "of which, just before a row with parts": (
        [("Art", C), ("of which women", [9, 60, 31, 90]), ("Law", A + B), ("Xi", A), ("Eta", B)],
        "counted part total counted counted",
    ),
    "a stated total of one steady row": (
        [("Law", A), ("Art", B), ("Subtotal", A + B), ("Music", C), ("Total", A + B + C)],
        "counted counted total counted total",
    ),
    "a large sum that is a little out": (
        [
            ("Zeta", 100 * (A + B) + 37),
            ("Law", 100 * A + [1, 2, 4, 3]),
            ("Art", 100 * B),
            ("Xi", C),
        ],
        "total counted counted counted",
    ),
    "places beside a single row": ([("Law", A), ("Places", B)], "counted counted"),
}


@pytest.mark.parametrize("case", ROLES)
def test_each_row_has_its_role(case):
    rows, roles = ROLES[case]
    assert " ".join(rows_of(records_of(table(*rows))).roles) == roles


def test_figures_that_nothing_names_are_a_count():
    assert records_of(table(("Law", A), ("Art", B)), name="").variables.present == ["Count"]


def test_a_lone_value_keeps_its_heading_where_the_table_has_no_name():
    text = "Year,Number/2020,5/2021,6"
    assert records_of(text, name="").variables.present == ["Number"]


def test_a_row_above_the_first_year_between_the_rows_is_refused():
    text = "Programme,Enrolled/Music,3/2020/Law,5/Art,7/2021/Law,6/Art,8"
    with pytest.raises(UnreadableError, match="figures but no period") as refusal:
        records_of(text, sections="period")
    assert refusal.value.problems[0].place.cell == "A2"


def test_a_column_with_no_year_is_shown_in_the_row_of_the_years():
    text = f"//{table(('Law', A), ('Art', B))}"
    *dated, last = trial_of(text).drafts[0].table.columns
    with pytest.raises(UnreadableError) as refusal:
        records_of(text, columns=[*dated, last.but(period="")])
    assert refusal.value.problems[0].place.cell == "E3"


def test_a_rate_stays_a_programme_where_another_programme_has_fractions():
    rows = [("Law", A), ("Art", B + 0.5), ("Economic growth", [4.5, 5.1, 6.2, 5.5])]
    assert records_of(table(*rows), name="FTE").variables.present == ["FTE"]


def test_a_total_of_all_students_set_apart_is_no_factor():
    text = f"{table(('Law', A), ('Art', B))}/{table(('All applicants', 3 * A), top='')}"
    assert records_of(text, name="Intake").variables.present == ["Intake"]


TERMS = "Term,Enrolled/Spring 2020,5/Fall 2020,51/Spring 2021,6/Fall 2021,62"


def test_only_the_tables_by_term_are_read_into_years():
    terms, years = Counted(records_of(TERMS)), Counted(records_of(BIRTHS))
    empty = Counted(years.records.take(np.zeros(4, bool)))
    changed, *others = by_year([terms, years, empty], AcademicYear(("Spring", "Fall"), 1, 1))
    assert changed.records.periods.texts == ["2020", "2020", "2021", "2021"]
    assert others[0] is years
    assert others[1] is empty


def test_a_factor_that_reaches_no_programme_leaves_the_terms_alone():
    nothing = records_of(BIRTHS).take(np.zeros(4, bool))
    assert assemble(records_of(TERMS), [nothing]).names == ("Enrolled",)


def test_a_table_with_no_programmes_is_listed_in_each_of_its_years():
    assert assemble(records_of(SUMS)).listed.tolist() == [[True] * 4]


def test_a_programme_is_listed_from_its_first_figure_under_years_across():
    panel = assemble(records_of(table(("Law", A), ("Art", ["", "", 4, 5]))))
    assert panel.listed[1].tolist() == [False, False, True, True]


def test_a_programme_with_a_row_and_no_figure_is_listed():
    text = "Programme,Year,Enrolled/Law,2020,5/Law,2021,6/Art,2020,/Art,2021,8"
    assert assemble(records_of(text)).listed.all()


def test_columns_of_members_with_no_title_keep_their_headings():
    counts = records_of(table(("Law,Full-time", A), ("Law,Part-time", B), top=FORMS), name="Intake")
    fees = records_of("Year,Full-time,Part-time/2021,950,510/2022,990,530", name="", role="factors")
    assert assemble(counts, [fees]).names == ("Intake", "Full-time", "Part-time")


def test_rows_are_counted_by_their_stage_though_one_status_is_unknown(tmp_path):
    text = people("Programme,Year,Status", *["Law,2022,Enrolled"] * 9, "Law,2022,Rejected")
    text += "/7999,Law,2022,Parked"
    assert study_of(text, tmp_path, repeats="count").imported.per_stream("Enrolled")[0, -1] == 36


def test_a_doubt_passes_over_a_year_whose_rows_are_all_zero(tmp_path):
    rows = [(name, [*own[:3], 0]) for name, own in (("Law", A), ("Art", B), ("Physics", C))]
    study = study_of(table(*rows, ("Total", [*(A + B + C + 90)[:3], 700])), tmp_path)
    assert any("there 583 or 673 in 2021?" in one for one in asked(study))


def test_a_fraction_among_the_small_figures_shows_a_decimal_mark(tmp_path):
    cells = ["4", "5", "6", 7.5, "400", "1,204", "2,125"]
    rows = [[2016 + n, 50 + n, cell] for n, cell in enumerate(cells)]
    path = write_xlsx(tmp_path / "book.xlsx", [["Year", "Enrolled", "Zeta"], *rows])
    assert opened(path).study.imported.per_stream("Zeta")[0, -1] == 2.125


def test_a_total_of_two_subjects_is_no_third(tmp_path):
    shares = {
        "Law intake": 1,
        "Physics intake": 0.5,
        "History intake": 0.2,
        "Grand total intake": 2,
    }
    assert "Grand total" not in study_of(plain(shares), tmp_path).as_read.streams


def test_a_total_of_zeros_is_no_subtotal(tmp_path):
    study = study_of(plain({"Men": 1, "Women": 0.5, "Zeta total": 0}), tmp_path)
    assert "Zeta total" in study.as_read.names


def test_an_outline_and_a_plain_table_may_list_the_same_programmes(tmp_path):
    outline = table(("North", A + B), ("Law", A), ("Art", B), ("South", C + D), ("Music", C))
    later = table(("Law", [5, 7]), ("Art", [9, 4]), top="Programme,2023,2024")
    panel = study_of(f"Old={outline}{table(('Drama', D), top='')}|New={later}", tmp_path).imported
    assert (panel.streams, latest(panel)) == (
        ("Law", "Art", "Music", "Drama"),
        "Intake 2024: Law 7, Art 4",
    )
