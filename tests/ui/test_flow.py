from core import pipeline
from core.project.study import Study
from tests.offices import FACULTIES, intake, long_rows, opened, write_xlsx
from tests.rolls import all_students, by_year, down, study_of
from tests.ui.driving import cells
from ui.pages.data.page import DataPage
from ui.pages.forecast.page import ForecastPage
from ui.pages.models.page import ModelsPage
from ui.pages.plan.page import PlanPage
from ui.widgets.text import INDENT


def test_the_window_shows_the_flow_and_how_well_students_were_forecast(window, tmp_path):
    study = study_of(tmp_path, down())
    recipe = study.project.recipe.but(model="last-value", horizon=2, max_lag=1)
    study = Study(study.project.but(recipe=recipe), study.imported)
    window.session.open(study, pipeline.run(study))
    assert "past years: off by" in window.go_to(ModelsPage).students.text()

    figures = window.go_to(PlanPage).figures
    figures.show_flow.click()
    figures.flow.scope.pick("Law")
    assert figures.flow.isVisible()
    assert not figures.table.isVisible()
    first, second, third = by_year("Law", 2026)
    last_year = [int(line[1]) for line in cells(figures.flow.table)]
    assert last_year[:4] == [second + third, first, first + second + third, third]
    assert cells(figures.flow.survival)[1][2:4] == ["80%", "80%"]
    figures.show_flow.click()
    assert figures.table.isVisible()


def test_the_reading_of_study_years_can_be_reversed(window, tmp_path):
    window.session.open(study := study_of(tmp_path, down()), None)
    box = window.go_to(DataPage).overview.roll
    box.click()
    assert window.session.study.panel.per_stream("Students")[:, -1].sum() == all_students()
    box.click()
    assert window.session.recipe.targets == study.project.recipe.targets == ("Study year 1",)


def test_the_forecast_lists_each_programme_under_its_faculty(window, tmp_path):
    head, *rows = long_rows()
    rows = [[*head, "Faculty"], *([*row, FACULTIES[row[0]]] for row in rows)]
    study = opened(write_xlsx(tmp_path / "a.xlsx", rows)).study
    window.session.open(study, pipeline.run(study))
    page = window.go_to(ForecastPage)
    names, last, *_ = zip(*cells(page.table), strict=True)
    assert " ".join(names).replace(INDENT, ">") == (
        "Total Humanities >Law >History Science >Nursing >Physics"
    )
    assert last[3] == str(intake("History", 2022))
    page.choose(3)
    assert page.answer.text().startswith("History")
