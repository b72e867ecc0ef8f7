import numpy as np
from PySide6.QtGui import QGuiApplication

from core.project.project import Project
from core.project.study import Study
from tests.lag_tables import LEAD, delayed, intake, wander
from tests.tables import make_panel, make_recipe
from ui.pages.lags.page import LagsPage


def cells(table, title):
    found = next(column for column in table.model.columns if str(column.title) == title)
    return [found.text(row) for row in range(len(found.values))]


def test_an_officer_finds_pins_and_completes_a_lag(window, qtbot, save_to):
    random = np.random.default_rng(0)
    births = np.round(1000 * np.exp(0.1 * wander(random, 1, 16)))
    y = intake(random, 2 * np.log(delayed(births, 2) / 1000))
    births[:, :LEAD] = np.nan
    panel = make_panel(y, births=births, idle=wander(random, 18, 16))
    window.session.open(Study(Project(recipe=make_recipe(panel, max_lag=4)), panel))
    page, session = window.go_to(LagsPage), window.session

    def shows(widget, text):
        qtbot.waitUntil(lambda: text in widget.text() and not session.tasks.busy, timeout=20_000)

    shows(page.answer, "One factor acts: births after 2 years.")
    assert cells(page.table, "Verdict") == ["Acts: raises", "No effect"]

    def agreement():
        target, factor = (c.yData for c in page.line_up.curves.plotItem.listDataItems()[:2])
        return np.nanmean(target * factor)

    at_the_lag = agreement()
    page.line_up.slider.setValue(4)
    assert at_the_lag > 0.8 > agreement()

    page.line_up.pin.click()
    assert session.recipe.factor("births").pinned_lag == 4
    assert "acts" not in page.answer.text()
    shows(page.reason, "Pinned at 4 years")
    session.undo()
    assert "births after 2 years" in page.answer.text()

    assert not page.tabs.isVisible()
    page.analysts.toggle.click()
    page.tabs.setCurrentWidget(page.opinions)
    shows(page.opinions.summary, "The classic search names 2 years")

    tab = page.delay_line
    page.tabs.setCurrentWidget(tab)
    shows(tab.summary, "234 of 270 rows remain")
    assert len(cells(tab.table, "births (t − 2), change")) == 234
    tab.export.click()
    qtbot.waitUntil((save_to / "Untitled delay line.xlsx").exists, timeout=20_000)
    tab.stage.pick("after")
    first = f"{births[0, LEAD]:,.0f}"
    assert cells(tab.table, "births\nt − 2")[:3] == ["", "", first]
    tab.stage.pick("before")
    assert cells(tab.table, "births\nt")[0] == first
    tab.stage.pick("after")

    for tactic in ("compute", "backcast"):
        tab.tactic.pick(tactic)
        shows(tab.summary, "all 270 rows remain")
        assert tab.table.model.columns[2].mark(0).style == "warning"

    tab.tactic.pick("observe")
    shows(tab.summary, "Type or paste")
    assert cells(tab.wanted, "Year") == ["2018", "2019"]
    tab.wanted.select(0, 2)
    QGuiApplication.clipboard().setText("1010\n990\n")
    tab.wanted.paste()
    shows(tab.summary, "all 270 rows remain")
    assert cells(tab.table, "births\nt − 2")[:3] == ["1,010", "990", first]
    assert cells(tab.wanted, "Value") == ["1,010", "990"]

    page.lowest.setValue(1)
    page.highest.setValue(3)
    page.sign.pick(1)
    page.method.pick("classic")
    factor = session.recipe.factor("births")
    assert (factor.lag_range, factor.sign, session.recipe.lag_method) == ((1, 3), 1, "classic")

    session.tasks.cancel()
    shows(page.answer, "not known yet")
    assert page.find_lags.isVisible()


def test_a_table_too_short_to_search_still_shows_every_tab(window, qtbot):
    years = 1
    y = np.arange(10.0, 10 + years)
    panel = make_panel(y, empty=np.full(years, np.nan), rising=y)
    window.session.open(Study(Project(recipe=make_recipe(panel)), panel))
    page = window.go_to(LagsPage)
    qtbot.waitUntil(lambda: "No factor is shown to act" in page.answer.text(), timeout=20_000)
    page.analysts.toggle.click()
    for place, reason in enumerate(("no values", "cannot be told")):
        page.choose(place)
        for tab in (2, 1, 0):
            page.tabs.setCurrentIndex(tab)
        assert reason in page.reason.text()


def test_with_no_factor_the_page_says_so_whatever_its_tab(window):
    panel = make_panel(np.arange(10.0, 20))
    window.session.open(Study(Project(recipe=make_recipe(panel)), panel))
    page = window.go_to(LagsPage)
    page.tabs.setCurrentIndex(1)
    assert "No factor is in use" in page.answer.text()
