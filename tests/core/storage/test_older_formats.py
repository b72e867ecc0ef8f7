"""The projects in `saved` were written by the released code, from the invented workbooks there.

Never write them again: they stand for those that users have saved.
"""

import json
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from core import pipeline
from core.data.scopes import Scopes
from core.data.statuses import Status
from core.importing.review import read_sources
from core.planning.approval import review
from core.planning.released import released_cohorts
from core.project.planning import Approval, Census, PlanInputs
from core.season.flow import latest_outlook
from core.storage.project_file import load_project, save_project
from tests.core.storage.test_project_file import assert_same
from tests.offices import with_part

SAVED = Path(__file__).parent / "saved"
OFFICES = ["format-1-college", "format-2-university"]
# Each approval's totals, as the code that approved it gave them.
APPROVED = {
    "format-1": [
        {
            "intake": [686, 1249, 1293],
            "students": [839, 1815, 2200],
            "groups": [55, 107, 127],
            "hours": [3082, 8394, 10286],
            "posts": [4, 10.75, 13.25],
            "revenue": [859600, 1468350, 1721650],
        }
    ],
    "format-1-college": [
        {
            "intake": [191, 191],
            "students": [519, 531],
            "groups": [31, 31],
            "hours": [3221, 3227],
            "posts": [4.25, 4.25],
            "revenue": [292000, 298700],
        },
        {
            "intake": [198, 191],
            "students": [497, 512],
            "groups": [31, 31],
            "hours": [3621, 3527],
            "posts": [4.75, 10.5],
            "revenue": [292950, 267450],
        },
    ],
    # Its length and retention came from counts of students by year.
    "format-2-students": [
        {
            "intake": [192, 192],
            "students": [432, 437],
            "groups": [21, 22],
            "revenue": [1189200, 1204200],
        }
    ],
    "format-2-university": [
        {
            "intake": [192, 192],
            "students": [449, 453],
            "groups": [26, 26],
            "hours": [11793, 11801],
            "posts": [15, 15],
            "revenue": [423100, 458430],
            "cost": [282600, 283000],
            "margin": [140500, 175430],
        },
        {
            "intake": [199, 207],
            "students": [450, 454],
            "groups": [29, 30],
            "hours": [13416, 13364],
            "posts": [17, 18.75],
            "revenue": [450510, 507356],
            "cost": [314700, 343200],
            "margin": [135810, 164156],
        },
    ],
}


def opened(name):
    return load_project(SAVED / f"{name}.intake").study


def refreshed(study, folder, change=lambda book: None):
    """From a copy of its workbook, after `change`."""
    (source,) = study.project.sources
    book = openpyxl.load_workbook(SAVED / source.name)
    change(book)
    book.save(folder / source.name)
    read = read_sources([source.but(path=str(folder / source.name))], study)
    assert read.study, [str(problem.message) for problem in read.problems]
    return read.study


def row_of(panel, programme):
    """The programme's last stream."""
    rows = [row for row, stream in enumerate(panel.streams) if stream.startswith(programme)]
    return panel.per_stream("Enrolled")[rows[-1]].tolist()


@pytest.mark.parametrize("name", sorted(path.stem for path in SAVED.glob("*.intake")))
def test_a_project_of_every_format_opens_and_is_saved_whole(name, tmp_path):
    study = opened(name)
    save_project(tmp_path / "again.intake", study, None)
    assert_same(study, load_project(tmp_path / "again.intake").study)


def test_a_project_of_format_1_runs_again_with_its_choices():
    saved = load_project(SAVED / "format-1.intake")
    assert saved.outdated
    assert not load_project(SAVED / "format-1-college.intake").outdated
    study = saved.study
    project, planning = study.project, study.project.planning
    assert project.sources[0].tables[0].sheet == "Intake"
    assert project.programmes[0].aliases == ("Jurisprudence",)
    assert study.panel.per_stream("Enrolled")[0, 1] == 444
    assert study.panel.variable("Form").categories == ("day", "evening")
    assert str(study.panel.place("Price", 0, 2012)) == "Intake, cell E2"
    assert (project.recipe.excluded, project.recipe.factor("Price").lowest) == ((2020,), 50)
    assert (planning.scenario, planning.overrides[0].reason) == ("Дешевле", "A new studio")
    main = pipeline.run(study).main
    assert (main.lags.vector["Price"], main.forecast.streams) == (2, ("Law", "Art", "Design"))


@pytest.mark.parametrize("name", OFFICES)
def test_refresh_finds_the_edits_and_the_drawn_table_after_they_have_moved(name, tmp_path):
    def next_year(book):
        sheet = book["Enrolled"]
        column = sheet.max_column + 1
        for row in range(3, sheet.max_row + 1):
            sheet.cell(row, column, 2027 if row == 3 else sheet.cell(row, column - 1).value + 1)
        sheet.insert_rows(2, 2)

    before = opened(name)
    study = refreshed(before, tmp_path, next_year)
    # Guests were left out, and the partner school lies under the table that was drawn.
    assert study.imported.streams == before.imported.streams
    assert not any(stream.startswith(("Guests", "Partner")) for stream in study.imported.streams)
    assert row_of(study.imported, "Art") == [20, 14, 16, 12, 21, 18, 22, 25, 26]
    assert row_of(study.imported, "Nursing") == [40, 42, 41, 45, 47, 46, 48, 51, 52]
    # The car park's sheet was switched off.
    assert study.imported.names == ("Enrolled", "Price")
    # A correction, and Drawing's merger into Art.
    assert row_of(study.panel, "Law")[1] == 77
    assert row_of(study.panel, "Art")[-1] == 26 + 9


@pytest.mark.parametrize("name", ["format-1-applicants", "format-2-applicants"])
def test_refresh_counts_a_list_of_applicants_as_before(name, tmp_path):
    before = opened(name)
    (table,) = before.project.sources[0].tables
    assert (table.role, table.columns[-1].role) == ("applicants", "stage")
    panel = refreshed(before, tmp_path).panel
    assert row_of(panel, "Law") == [8, 8, 9, 10, 10, 11]
    assert panel.per_stream("Applicants")[:, -1].tolist() == [17, 11]


def test_columns_that_are_parts_of_one_count_stay_so(tmp_path):
    before = opened("format-2-parts")
    for panel in (before.panel, refreshed(before, tmp_path).panel):
        assert panel.streams == ("Law / Men", "Law / Women", "Art / Men", "Art / Women")
        assert panel.per_stream("Intake")[:, -1].tolist() == [51, 63, 19, 25]


def test_answers_and_marks_of_format_2_still_hold(tmp_path):
    before = opened("format-2-university")
    for study in (before, refreshed(before, tmp_path)):
        # The reader was told that the hours are those of each study year.
        teaching = study.project.planning.inputs.teaching
        assert [(one.study_year, one.hours_per_group) for one in teaching][:1] == [(None, 400)]
        assert {one.key: one.answer for one in study.questions}["Price zeros"] == "missing"
        assert study.statuses[study.panel.streams.index("Nursing / Funded"), 1] == Status.PARTIAL


def test_each_column_gets_its_kind_but_a_target_is_never_taken_for_a_score():
    def kinds(name):
        return {factor.name: factor.holds for factor in opened(name).project.recipe.factors}

    assert kinds("format-2-students") == {"Score": "factor", "Pass mark": "score"}
    assert kinds("format-1") == {"Enrolled": "entrants", "Price": "price", "Form": "factor"}
    # The columns of men and women are no variables of their own.
    assert kinds("format-2-parts") == {"Intake": "entrants"}


def test_breakdowns_still_part_the_groups_that_were_approved_or_overridden():
    approved, overridden = (opened(f"format-2-{name}") for name in ("students", "university"))
    (approval,) = approved.project.planning.approvals
    assert dict(approval.inputs.apart) == {"Programme": True, "Form": True}
    assert not approved.project.planning.inputs.apart
    assert dict(overridden.project.planning.inputs.apart) == {"Programme": True, "Faculty": True}


def edited(name, folder, change):
    """As it would have been saved with another choice."""

    def rewritten(content):
        document = json.loads(content)
        change(document.get("decisions") or document["study"]["project"])
        return [json.dumps(document).encode()]

    (folder / "old.intake").write_bytes((SAVED / f"{name}.intake").read_bytes())
    return load_project(with_part(folder / "old.intake", "project.json", rewritten)).study.project


@pytest.mark.parametrize(
    ("repeats", "name", "kept"),
    [("count", "Applicants", "ask"), ("count", "Visits", "count"), ("sum", "Applicants", "sum")],
)
def test_a_choice_about_repeated_rows_holds_unless_it_would_rename_them(
    repeats, name, kept, tmp_path
):
    def choose(project):
        (source,) = project["sources"]
        source["repeats"], source["tables"][0]["name"] = repeats, name

    assert edited("format-1-applicants", tmp_path, choose).sources[0].repeats == kept


def test_overrides_of_other_figures_leave_the_groups_to_todays_rule(tmp_path):
    def without_groups(project):
        del project["planning"]["overrides"][2]

    assert not edited("format-2-university", tmp_path, without_groups).planning.inputs.apart


def test_a_planning_sheet_that_was_switched_off_stays_off(tmp_path):
    def switch_off(project):
        project["sources"][0]["left_out"] = ["Hours"]

    tables = edited("format-2-university", tmp_path, switch_off).sources[0].tables
    assert [(one.sheet, one.role, one.confirmed) for one in tables[-3:]] == [
        ("Programmes", "inputs", False),
        ("Hours", "unrelated", True),
        ("Norms", "inputs", False),
    ]
    assert len(tables) == 7


def test_caveats_keep_their_words_and_places():
    (first,), (second,) = (opened(name).project.questions for name in OFFICES)
    assert str(first.message) == "This sheet is hidden, so it was left out."
    assert "History" in str(second.message)
    assert (first.place.sheet, second.place.sheet) == ("Draft", "Programmes")


@pytest.mark.parametrize(
    ("name", "model"),
    [
        # They chose "share-of-driver" and "lag-average".
        ("format-1-college", "combination"),
        ("format-1-applicants", "combination"),
        ("format-2-university", "last-value"),
    ],
)
def test_a_retired_model_gives_way_to_the_default(name, model):
    assert opened(name).project.recipe.model == model


@pytest.mark.parametrize("name", OFFICES)
def test_scenarios_and_overrides_are_kept(name):
    planning = opened(name).project.planning
    assert planning.named(planning.scenario).moves[0].value == 1600
    assert [one.value for one in planning.overrides] == [40, 66, 6, 9, 150000]
    assert [one.date for one in planning.approvals] == ["2026-10-01", "2026-11-15"]


@pytest.mark.parametrize("name", APPROVED)
def test_an_approved_plan_keeps_its_figures(name):
    approvals = opened(name).project.planning.approvals
    for approval, totals in zip(approvals, APPROVED[name], strict=True):
        assert [one.figure for one in approval.figures] == list(totals)
        for one in approval.figures:
            np.testing.assert_allclose(np.sum(one.rows, axis=0), totals[one.figure])
            np.testing.assert_allclose(np.sum(one.by_stream, axis=0), totals[one.figure])


def test_a_plan_approved_in_format_2_keeps_each_streams_figures_and_who_pays():
    study = opened("format-2-university")
    senate = study.project.planning.approvals[1]
    assert senate.paying == (0, 1, 1, 0, 1)
    approved = review(senate, study, 2027).approved
    assert approved["revenue"] == pytest.approx([51800, 206910, 140000, 51800, 0])
    assert approved["margin"] == pytest.approx([11975.971731, 94434.028269, 81000, -51600, 0])


def test_a_saved_season_keeps_its_stages_and_its_plan_and_other_projects_will_follow_one(tmp_path):
    study = opened("format-2-season")
    assert study.imported.applications.kinds == ("applications", "offers", "entrants")
    assert not study.project.season.feeds_plan
    assert opened("format-2-university").project.season.feeds_plan
    before, after = (latest_outlook(one, None) for one in (study, refreshed(study, tmp_path)))
    assert before.band.point.tolist() == after.band.point.tolist()


def test_a_breakdown_without_a_heading_is_kept_apart_by_its_kind(tmp_path):
    def unnamed(project):
        for label in project["planning"]["approvals"][0]["labels"]:
            label["name"] = ""

    (approval,) = edited("format-2-students", tmp_path, unnamed).planning.approvals
    assert dict(approval.inputs.apart) == {"programme": True, "form": True}


def test_a_planning_sheet_that_was_also_listed_as_a_table_is_listed_once(tmp_path):
    def listed(project):
        tables = project["sources"][0]["tables"]
        tables.append(tables[0] | {"sheet": "Hours", "role": "unrelated"})

    tables = edited("format-2-university", tmp_path, listed).sources[0].tables
    assert [one.role for one in tables if one.sheet == "Hours"] == ["inputs"]


def test_empty_study_years_did_not_lengthen_a_programme_or_give_it_a_retention():
    counts = [("Law", 2025, 1, 100), ("Law", 2026, 2, 80), ("Law", 2025, 2, 0), ("Law", 2026, 3, 5)]
    counts += [("Art", 2025, 1, 10), ("Art", 2026, 2, 0)]
    censuses = [Census(programme=p, period=y, study_year=n, students=c) for p, y, n, c in counts]
    inputs = PlanInputs(censuses=censuses)
    approval = Approval(
        date="2026-10-01", origin=2026, outcome="", programmes=(), inputs=inputs, overrides=()
    )
    cohorts = released_cohorts(approval, Scopes(("Law", "Art")), np.full((2, 12), 50.0))
    assert cohorts.years.tolist() == [3, 1]
    assert cohorts.retention.rates[0, :2] == pytest.approx([0.8, 1])
