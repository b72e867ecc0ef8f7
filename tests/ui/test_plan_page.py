from datetime import date

import docx
import openpyxl
import pytest
from PySide6.QtCore import QSizeF, Qt
from PySide6.QtGui import QTextDocument

from core import pipeline
from core.exporting.paper import paper_of
from core.exporting.report import make_report
from core.planning.goals import Goal, seek
from core.project.plan_forms import FEES, HOURS, NORMS, PROGRAMMES, STUDENTS
from core.project.planning import Planning, Scenario
from core.project.sources import Correction
from tests.plans import college, propose, small_study
from tests.tables import read_csv
from tests.ui.driving import cells, paste_into, row_of, type_into, visible
from ui import dialogs
from ui.pages.forecast.page import ForecastPage
from ui.pages.plan.approval import ApprovalDialog
from ui.pages.plan.overrides import ReasonDialog
from ui.pages.plan.page import PlanPage
from ui.pages.plan.scenario_dialogs import NameDialog, OpeningDialog
from ui.paper import ScenarioDialog, paper_html
from ui.pdf import keep_headings_with_their_text


@pytest.fixture
def page(window, example):
    window.session.open(*example)
    return window.go_to(PlanPage)


@pytest.fixture
def small(window, tmp_path):
    window.session.open(study := college(tmp_path), pipeline.run(study))
    return window.go_to(PlanPage)


def turn_to(page, tab):
    page.tabs.setCurrentWidget(tab)
    return tab


def line_of(table, name):
    return next(n for n, line in enumerate(cells(table)) if line[0].strip(" ▸▾") == name)


def amounts(line):
    return [float(text.replace(",", "")) for text in line]


def test_the_table_folds_and_an_override_needs_a_reason(page, qtbot):
    table = page.figures.table
    assert len(cells(table)) == 5
    table.toggle(line_of(table, "Humanities"))
    history = line_of(table, "History")
    modelled = cells(table)[history][2]
    type_into(table, history, 2, "12.5")
    assert "whole number" in table.problem.text()
    type_into(table, history, 2, "200")
    dialog = visible(page, ReasonDialog)
    assert dialog.focusWidget() is dialog.reason
    dialog.accept()
    assert dialog.problem.text()
    dialog.reason.setText("Fewer rooms")
    dialog.accept()
    assert cells(table)[history][2:6:3] == ["200", modelled]
    type_into(table, history, 2, "")
    assert cells(table)[history][2] == modelled
    assert page.plans.planning.overrides == ()
    place = table.view.visualRect(table.model.index(line_of(table, "Humanities"), 0)).center()
    qtbot.mouseClick(table.view.viewport(), Qt.MouseButton.LeftButton, pos=place)
    assert len(cells(table)) == 5


def test_every_figure_adds_up_by_every_breakdown_with_its_names_in_view(page, qapp):
    tab = page.figures
    for figure in page.plans.get().given:
        tab.figure.pick(figure)
        for place in range(tab.by.count()):
            tab.by.setCurrentIndex(place)
            tab.by.activated.emit(place)
            total, *parts = (amounts(line[2:3])[0] for line in cells(tab.table))
            assert sum(parts) == pytest.approx(total, rel=0.002)
            qapp.processEvents()
            assert not tab.table.view.horizontalScrollBar().maximum()


def test_inputs_can_be_typed_and_pasted_before_any_run(window):
    window.session.open(small_study(Planning()))
    page = window.go_to(PlanPage)
    tab = turn_to(page, page.inputs)
    type_into(tab.norms, row_of(tab.norms, "Hours per post"), 1, "900")
    tab.view.pick((PROGRAMMES, False))
    paste_into(tab.table, 0, 0, "Programme\tLength\nART\t2\nlaw\t3\n")
    type_into(tab.table, 0, 2, "-1")
    assert tab.table.problem.text() == "Cap must be at least 0."
    tab.view.pick((PROGRAMMES, True))
    type_into(tab.table, 0, 3, "15")
    tab.view.pick((STUDENTS, None))
    assert [line[:2] for line in cells(tab.table)][2:5] == [
        ["Law", "3"],
        ["Art", "1"],
        ["Art", "2"],
    ]
    type_into(tab.table, 1, 2, "80")
    tab.view.pick((HOURS, None))
    paste_into(tab.table, 0, 0, "Law\t1\tMaths\t100\nLaw\t2\tMaths\t50\nArt\t1\tDesign\t70")
    for column, text in enumerate(["Art", "2", "Design", "30"]):
        type_into(tab.table, 3, column, text)
    paste_into(tab.table, 0, 0, "Lwa\t1\tMaths\t100")
    assert "no programme or breakdown “Lwa”" in tab.table.problem.text()
    tab.view.pick((FEES, None))
    type_into(tab.fees, 0, 2, "1200")
    assert cells(tab.fees)[1][2:] == ["1,200", "1,200"]

    inputs = page.plans.planning.inputs
    assert [(t.programme, t.years, t.discount) for t in inputs.terms] == [
        ("Law", 3, 0.15),
        ("Art", 2, None),
    ]
    assert [(c.programme, c.study_year, c.students) for c in inputs.cohorts] == [("Law", 2, 80)]
    assert [line.hours_per_group for line in inputs.teaching] == [100, 50, 70, 30]
    assert inputs.norms.hours_per_post == 900


def test_inputs_are_typed_at_any_level_and_a_fee_goes_into_the_price_list(small):
    tab = turn_to(small, small.inputs)
    tab.view.pick((PROGRAMMES, False))
    last = len(cells(tab.table)) - 1
    type_into(tab.table, last, 0, "part-time")
    type_into(tab.table, last, 3, "6")
    assert small.plans.get().figures["groups"].planned[2:4, 0].tolist() == [2, 2]
    tab.view.pick((NORMS, None))
    type_into(tab.norms, row_of(tab.norms, "Indexation"), 1, "1")
    tab.view.pick((FEES, None))
    type_into(tab.fees, line_of(tab.fees, "Nursing"), 2, "3000")
    assert cells(tab.fees)[line_of(tab.fees, "Nursing")][1:] == ["2,000", "3,000", "3,030"]
    assert small.session.study.panel.per_stream("Tuition")[3, -1] == 3000
    assert small.session.stale


def test_a_row_for_several_programmes_shows_no_one_programme_s_fee(small):
    tab = turn_to(small, small.inputs)
    tab.view.pick((PROGRAMMES, True))
    type_into(tab.table, len(cells(tab.table)) - 1, 0, "All programmes")
    assert cells(tab.table)[line_of(tab.table, "Nursing")][1] == "2,200"
    assert cells(tab.table)[line_of(tab.table, "All programmes")][1] == ""


def test_a_lever_moves_a_scenario_with_no_worker(page):
    tab, baseline = turn_to(page, page.scenarios), page.plans.get()
    tab.lever.pick(("factor", "Tuition to income"))
    tab.scope.pick("Marketing")
    tab.comparison.scope.pick("Marketing")
    tab.slider.setSliderDown(True)
    for position in (-4, -10):
        tab.slider.setValue(position)
    assert len(cells(tab.comparison.totals)) == 2
    assert page.plans.planning.scenarios == ()
    tab.slider.setSliderDown(False)
    before, after = (amounts(line[1:4]) for line in cells(tab.comparison.totals))
    assert after[0] == before[0]
    assert after[1] / before[1] == pytest.approx(0.9**-0.9, rel=0.03)
    tab.comparison.figure.pick("revenue")
    before, after = (amounts(line[1:2]) for line in cells(tab.comparison.totals))
    assert after[0] == pytest.approx(0.9 * before[0])
    assert not page.session.tasks.busy

    tab.by_value.click()
    type_into(tab.values, 2, 1, "0")
    assert "above zero" in tab.values.problem.text()
    page.scenario.pick("Scenario 1")
    tab.rename.click()
    dialog = visible(tab, NameDialog)
    dialog.name.setText("Cheaper")
    dialog.accept()
    assert page.answer.text().startswith(f"{baseline.labels[0]} under “Cheaper”:")


def test_scenarios_need_no_statistics(small):
    tab = turn_to(small, small.scenarios)
    tab.lever.pick(("tuition", ""))
    tab.percent.setValue(10)
    assert "2027 to 2028 together. Intake: 0. Revenue: +" in tab.comparison.verdict.text()
    tab.assumption.assume.click()
    tab.assumption.percent.setValue(20)
    assert "Intake: −32." in tab.comparison.verdict.text()
    tab.scope.pick("Part-time")
    tab.close_it.click()
    tab.open_one.click()
    dialog = visible(tab, OpeningDialog)
    dialog.name.setText("Law")
    dialog.accept()
    assert dialog.problem.text()
    dialog.name.setText("Taxes")
    dialog.accept()
    assert "“Part-time” closes" in tab.changes.item(1).text()
    assert "“Taxes” opens in 2027" in tab.changes.item(2).text()
    tab.changes.setCurrentRow(0)
    tab.remove.click()
    small.scenario.pick("Scenario 1")
    assert small.plans.get().figures["intake"].planned[:, 0].tolist() == [20, 30, 0, 41, 8, 12, 0]


def test_a_goal_becomes_a_scenario_that_reaches_it(page):
    tab = turn_to(page, page.goal)
    tab.scope.pick("Marketing")
    wanted = tab.intake.value()
    (lever,) = cells(tab.moves)
    assert (lever[0], lever[4]) == ("Tuition to income", "2028")
    tab.keep.click()
    page.scenario.pick(f"{wanted} in Marketing, 2029")
    plan = page.plans.get()
    assert plan.figures["intake"].planned[plan.streams.rows("Marketing"), 2] == wanted
    assert plan.levers.fee_ratio.min() < 1
    tab.intake.setValue(600)
    assert "out of reach" in tab.verdict.text()


def test_another_workbook_does_not_inherit_the_goal(window, small, example):
    turn_to(small, small.goal).intake.setValue(7)
    window.session.open(*example)
    tab = turn_to(window.go_to(PlanPage), small.goal)
    assert tab.intake.value() > small.plans.get().figures["intake"].total.point[-1]


def test_an_approved_plan_outlives_new_data_and_is_compared_with_it(small):
    tab, session = turn_to(small, small.approval), small.session
    tab.approve.click()
    visible(tab, ApprovalDialog).accept()
    assert "No intake of 2027 yet" in tab.verdict.text()
    came = [
        Correction(variable="Intake", stream=stream, period=2027, value=value)
        for stream, value in zip(session.study.panel.streams, (20, 37, 12, 29), strict=True)
    ]
    session.edit("enter the intake", corrections=came)
    assert session.stale
    assert "was 98: 5 under the approved 103" in tab.verdict.text()
    assert cells(tab.totals)[0] == ["Intake", "103", "98", "-5"]
    assert cells(tab.parts)[line_of(tab.parts, "Social")][1:] == ["62", "69", "+7"]


def test_a_section_that_fits_stays_on_its_page_before_a_page_break(qapp):
    document = QTextDocument()
    lines = "<p>A line.</p>" * 15
    document.setHtml(f"{lines}<h3>Risks</h3><p>One.</p><h3 style=page-break-before:always>End</h3>")
    for height in range(600, 900, 50):
        document.setPageSize(QSizeF(700, height))
        keep_headings_with_their_text(document)
        assert document.pageCount() == 2


def test_the_pdf_strands_no_heading(page):
    session = page.session
    report = make_report("example", session.study, session.results, date.today())
    html = paper_html(paper_of(report))
    assert "Simulated University" in html
    for height in range(700, 1000, 50):
        document = QTextDocument()
        document.setHtml(html)
        document.setPageSize(QSizeF(700, height))
        keep_headings_with_their_text(document)
        document.pageCount()
        blocks = map(document.findBlockByNumber, range(document.blockCount()))
        for block in (one for one in blocks if one.blockFormat().headingLevel() > 1):
            top = (
                document.documentLayout().blockBoundingRect(block).top()
                + block.layout().lineAt(0).y()
            )
            assert top % height < height - 60, block.text()


def test_places_are_shared_out_within_bounds_and_kept_as_a_scenario(page):
    goal = turn_to(page, page.goal)
    goal.task.setCurrentIndex(1)
    goal.task.activated.emit(1)
    chances = {line[0]: line[2] for line in cells(goal.demand.table)}
    assert int(chances["Nursing / Full-time / Funded"].rstrip("%")) > 90
    goal.task.setCurrentIndex(2)
    goal.task.activated.emit(2)
    table = goal.sharing.table
    type_into(table, 0, 6, "30")
    assert cells(table)[0][3] == "30"
    assert sum(amounts(line[3:4])[0] for line in cells(table)) == goal.sharing.total.value()
    goal.sharing.keep.click()
    assert page.plans.planning.scenarios[-1].places[0].places == 30


def test_a_total_typed_for_a_programme_is_split_among_its_streams(small):
    table = small.figures.table
    type_into(table, line_of(table, "Law"), 2, "124")
    dialog = visible(small, ReasonDialog)
    dialog.reason.setText("A new building")
    dialog.accept()
    assert [one.value for one in small.plans.planning.overrides] == [40, 60, 24]
    small.figures.figure.show_value("revenue")
    small.figures.draw()
    type_into(table, line_of(table, "Law"), 2, "200")
    assert "This is a sum" in table.problem.text()


def test_the_deans_answer_and_are_accepted_in_the_window(small, tmp_path, monkeypatch):
    tab, folder = turn_to(small, small.deans), tmp_path / "деканы"
    folder.mkdir()
    monkeypatch.setattr(dialogs, "folder_to_fill", lambda *_: folder)
    monkeypatch.setattr(dialogs, "files_to_open", lambda *_: sorted(folder.iterdir()))
    tab.write.click()
    propose(folder / "2027 Social.xlsx", {"Law": 70})
    propose(folder / "2027 Health.xlsx", {"Nursing": 45})
    tab.read.click()
    assert [line[:3] for line in cells(tab.table)] == [["Nursing", "45", "41"], ["Law", "70", "62"]]
    assert "the intake is 115, against a forecast of 103" in tab.verdict.text()
    tab.table.view.selectRow(1)
    tab.accept.click()
    assert "an intake of 111" in small.answer.text()
    tab.accept_all.click()
    assert "an intake of 115" in small.answer.text()


def test_every_surface_gives_one_figure_for_one_thing(page, save_to, finish):
    page.session.edit("", season=page.session.project.season.but(feeds_plan=False))
    plan, window = page.plans.get(), page.window()
    intake, revenue = (plan.figures[one].total for one in ("intake", "revenue"))
    told = [f"{value:,.0f}" for value in (intake.point[0], intake.lo80[0], intake.hi80[0])]
    money = f"{revenue.point[0]:,.0f}"
    assert "{} ({} to {})".format(*told) in page.answer.text()
    assert [cells(page.figures.table)[0][at] for at in (2, 5, 6)] == told
    assert cells(turn_to(page, page.tie_out).bridge)[-1][1] == told[0]
    statement = turn_to(page, page.income).table
    assert cells(statement)[row_of(statement, "Revenue")][2] == money
    assert cells(turn_to(page, page.scenarios).comparison.totals)[0][1] == told[0]
    for aim, chance in ((intake.lo80[0], 0.9), (intake.point[0], 0.5), (intake.hi80[0], 0.1)):
        answer = seek(plan.basis, (), Goal("", 2027, aim))
        assert (answer.baseline, answer.chance) == (
            intake.point[0],
            pytest.approx(chance, abs=0.04),
        )
    for suffix in (".csv", ".xlsx", ".docx"):
        page.export(suffix)
        finish(window)
    files = {path.suffix: path for path in save_to.iterdir()}
    row = read_csv(files[".csv"])[0]
    assert [f"{float(row[name]):,.0f}" for name in ("plan", "lo80", "hi80")] == told
    book = openpyxl.load_workbook(files[".xlsx"], data_only=True)
    assert (
        f"{next(r for r in book['Income statement'].values if r[0] == 'Revenue')[2]:,.0f}" == money
    )
    first = [cell.text for cell in docx.Document(files[".docx"]).tables[0].rows[2].cells]
    assert (first[1], *first[2].split()[::2], first[6]) == (*told, money)
    forecast = window.go_to(ForecastPage)
    assert all(one in forecast.answer.text() for one in told)
    assert not forecast.overtaken.text()


def test_a_table_is_copied_as_a_table_and_a_chart_at_print_resolution(page, qapp):
    page.figures.table.view.selectAll()
    page.figures.table.copy()
    document = QTextDocument()
    document.setHtml(qapp.clipboard().mimeData().html())
    (table,) = document.rootFrame().childFrames()
    assert table.rows() == 1 + len(cells(page.figures.table))
    page.figures.chart.copy_picture()
    assert qapp.clipboard().image().dotsPerMeterX() * 0.0254 > 300
    qapp.clipboard().clear()


def test_the_paper_asks_which_scenarios_to_show(small, save_to, finish):
    small.plans.edit("", scenarios=[Scenario(name="Bold"), Scenario(name="Secret")])
    small.export(".docx")
    dialog = visible(small, ScenarioDialog)
    dialog.boxes["Bold"].click()
    dialog.accept()
    finish(small.window())
    text = " ".join(one.text for one in docx.Document(next(save_to.iterdir())).paragraphs)
    assert "Bold" in text
    assert "Secret" not in text


def test_inputs_show_the_fee_that_was_read_and_a_row_to_type_in(small):
    tab = turn_to(small, small.inputs)
    tab.view.show_value((PROGRAMMES, True))
    tab.draw()
    assert cells(tab.table)[row_of(tab.table, "Nursing")][1] == "2,200"
    last = tab.table.model.index(tab.table.model.rowCount() - 1, 0)
    assert (last.data(), last.data(Qt.ItemDataRole.EditRole)) == ("Type a new row here", "")
