"""The choices that a project starts with, and those that a change of kind leaves alone."""

import pytest

from core.importing.choices import likely_targets, with_kind, with_split
from tests.offices import PROGRAMMES, YEARS, intake, opened, write_xlsx
from tests.readings import with_columns
from tests.shorthand import study_of


@pytest.fixture
def study_with(tmp_path):
    def read(columns):
        rows = with_columns({"Intake": intake} | columns)
        return opened(write_xlsx(tmp_path / "book.xlsx", rows)).study

    return read


def test_a_target_stays_one_when_it_is_said_to_count_all_students(study_with):
    assert list(with_kind(study_with({}), "Intake", "students").project.recipe.targets) == [
        "Intake"
    ]


def test_words_that_are_on_no_scale_have_no_order(study_with):
    study = study_with({"Weather": lambda p, y: ("wet", "good", "dry")[y % 3]})
    assert study.project.recipe.factor("Weather").kind == "category"


def test_a_factor_that_the_app_knows_as_a_lever_is_one_though_it_is_no_price(study_with):
    study = study_with({"Tuition to income": lambda p, y: 0.2 + y % 4 / 100})
    factor = study.project.recipe.factor("Tuition to income")
    assert (factor.holds, factor.lever) == ("factor", True)


def test_a_new_column_does_not_undo_the_user_s_choice_for_an_old_one(study_with):
    study = study_with({"Students": lambda p, y: 4 * intake(p, y), "Fee": lambda p, y: y + 7000})
    recipe = study.project.recipe
    assert not recipe.factor("Students").used
    chosen = [factor.but(used=True) for factor in recipe.factors if factor.name != "Fee"]
    project = study.project.but(recipe=recipe.but(factors=chosen))
    assert with_split(project, study.imported, None).project.recipe.factor("Students").used


@pytest.mark.parametrize("beside", [False, True])
def test_the_target_is_not_taken_from_a_table_of_factors_on_the_same_sheet(beside, tmp_path):
    counts, factors = (
        [
            ["Programme", "Year", name],
            *([p, y, n + intake(p, y)] for p in PROGRAMMES for y in YEARS),
        ]
        for name, n in (("Enrolled", 0), ("Intake nearby", 17))
    )
    rows = [[*a, None, *b] for a, b in zip(counts, factors, strict=True)]
    path = write_xlsx(tmp_path / "book.xlsx", rows if beside else [*counts, [], *factors])
    study = opened(path).study
    (source,) = study.project.sources
    source = source.with_table(source.tables[1], source.tables[1].but(role="factors"))
    assert set(study.as_read.names) == {"Enrolled", "Intake nearby"}
    assert likely_targets(study.project.but(sources=[source]), study.as_read) == ["Enrolled"]


def test_a_code_that_parts_a_programme_is_not_entered_as_a_programme_s_own(tmp_path):
    text = "Programme,Code,2020,2021/Law,L1,50,61/Law,L2,20,27/Art,A1,33,38/Art,A2,14,11"
    study = study_of(text, tmp_path)
    assert (len(study.panel.streams), list(study.project.programmes)) == (4, [])
