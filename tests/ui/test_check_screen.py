"""The one screen of questions, the ledger, and the tie-out, in the real window."""

import pytest

from core.errors import InputError
from core.project.questions import Question
from core.text import say
from tests.offices import PROGRAMMES, YEARS, applicants, intake, wide_rows, write_xlsx
from tests.ui.driving import cells, row_of, type_into, visible
from tests.ui.reviewing import mark, review_of
from ui import dialogs
from ui.pages.data.page import DataPage
from ui.pages.plan.page import PlanPage
from ui.questions import CheckScreen, QuestionBox

TOP, *WIDE = wide_rows()
SUMS = [sum(intake(p, y) for p in PROGRAMMES) for y in YEARS]
FEES = [["Programme", "Tuition"], *([p, 1000] for p in PROGRAMMES)]


@pytest.fixture
def opened(window, finish, tmp_path):
    def page(sheets):
        window.documents.open_path(write_xlsx(tmp_path / "book.xlsx", sheets))
        finish(window)
        return window.go_to(DataPage)

    return page


def test_run_asks_everything_on_one_screen_and_the_plan_ties_out(opened, window, finish):
    history = [TOP, *WIDE, ["Via clearing", *[50] * len(YEARS)], ["Total", *SUMS]]
    opened({"Intake": history, "Fees": [*FEES[:-1], ["Physics", None]]})
    window.sidebar.run.click()
    screen = visible(window, CheckScreen)
    finish(window)
    assert screen.headlines["intake"].text() == str(SUMS[-1])
    assert set(screen.boxes) == {"Via clearing row", "Physics tuition"}
    assert screen.boxes["Via clearing row"].outcomes["counted"].text().endswith(f"{SUMS[-1] + 50}")
    screen.boxes["Physics tuition"].choose("2000")
    screen.use.click()
    finish(window)

    page = window.go_to(PlanPage)
    page.tabs.setCurrentWidget(page.tie_out)
    table, income = page.tie_out.table, 1000 * (SUMS[-1] + intake("Physics", YEARS[-1]))
    line = row_of(table, "Revenue")
    assert cells(table)[line][1] == f"{income:,}"
    type_into(table, line, 2, str(income // 2))
    assert cells(table)[line][3] == "+100.0%"
    assert DataPage.status(window.session) == "attention"


@pytest.mark.parametrize("answers", ["ab", "abcde"])
def test_a_question_with_no_likely_answer_waits_for_one(window, answers):
    box = QuestionBox(Question(say("Year"), choices=dict.fromkeys(answers, say("Year"))))
    box.setParent(window)
    box.show_stakes({})
    with pytest.raises(InputError, match="Choose an answer"):
        _ = box.choice
    box.choose("a")
    assert box.choice == "a"


def test_a_total_that_is_typed_picks_the_reading(opened, window, finish):
    rows = [[p, y, intake(p, y), applicants(p, y)] for p in PROGRAMMES for y in YEARS]
    page = opened([["Szak", "Tanév", "Felvett", "Jelentkező"], *rows])
    page.ask.click()
    screen = visible(window, CheckScreen)
    for total in (SUMS[-1] + 3, SUMS[-1]):
        assert window.session.recipe.targets == ()
        screen.total.setText(str(total))
        screen.find_total.click()
        finish(window)
        assert ("The nearest is" in screen.problem.text()) == (total != SUMS[-1])
    assert window.session.recipe.targets == ("Felvett",)


def test_a_row_that_was_left_out_can_be_kept(opened, window, finish, tmp_path):
    ledger = opened([TOP, *WIDE, ["Northfield", *SUMS]]).overview.ledger
    ledger.table.view.setCurrentIndex(
        ledger.table.model.index(row_of(ledger.table, "Northfield"), 0)
    )
    ledger.keep.click()
    finish(window)
    assert "Northfield" in window.session.study.panel.streams
    window.session.undo()

    dialog = review_of(window, tmp_path / "book.xlsx", finish)
    mark(dialog, "Keep rows", 5, 0, 6, 1)
    finish(window)
    dialog.use.click()
    assert "Northfield" in window.session.study.panel.streams


def test_a_refresh_that_changes_the_past_waits_for_a_yes(
    opened, window, finish, monkeypatch, tmp_path
):
    page, said = opened(wide_rows()), []
    write_xlsx(tmp_path / "book.xlsx", [TOP, *WIDE[:2]])
    for answer, programmes in (("", 4), ("use", 2)):
        monkeypatch.setattr(
            dialogs, "ask", lambda _, text, a=answer, **__: said.append(str(text)) or a
        )
        page.files.refresh()
        finish(window)
        assert len(window.session.study.panel.streams) == programmes
    assert f"would change from {SUMS[-1]}" in said[0]


def test_a_columns_kind_is_changed_on_the_data_page(opened, window):
    rows = [[p, y, intake(p, y), 300] for p in PROGRAMMES for y in YEARS]
    overview = opened([["Programme", "Year", "Intake", "Keret"], *rows]).overview
    overview.offer(overview.tree.topLevelItem(0).child(1))
    next(action for action in overview.menu.actions() if action.text() == "Places").trigger()
    overview.menu.hide()
    assert window.session.recipe.cap == "Keret"
