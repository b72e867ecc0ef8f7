import openpyxl

from tests.offices import long_rows, write_csv
from tests.seasons import counts, day_of, season_rows
from tests.ui.driving import cells, row_of, type_into, visible
from ui import dialogs
from ui.pages.plan.page import PlanPage
from ui.pages.season.dates import DatesDialog
from ui.pages.season.page import SeasonPage
from ui.questions import CheckScreen


def under(page, heading, name):
    titles = [" ".join(str(column.title).split()) for column in page.table.model.columns]
    return row_of(page.table, name), titles.index(heading)


def shown(page, heading, name):
    row, column = under(page, heading, name)
    return cells(page.table)[row][column]


def test_an_office_with_no_dated_counts_sees_what_to_bring(window, finish, tmp_path, monkeypatch):
    window.documents.open_path(write_csv(tmp_path / "years.csv", long_rows()))
    finish(window)
    page = window.go_to(SeasonPage)
    assert (page.status(window.session), page.outlook) == ("optional", None)
    weeks = write_csv(tmp_path / "weeks.csv", season_rows(years=range(2020, 2024)))
    monkeypatch.setattr(dialogs, "file_to_open", lambda *_: weeks)
    page.files.add_file()
    finish(window)
    assert shown(page, "Enrolled", "Law") == str(counts("Law", 2023, 6)[-1])


def test_a_week_of_the_season(window, finish, tmp_path, save_to):
    weeks = write_csv(tmp_path / "weeks.csv", season_rows(weeks=6, boom=1.2))
    window.documents.open_path(weeks)
    finish(window)
    page, session = window.go_to(SeasonPage), window.session
    type_into(page.table, *under(page, "Wanted (type it)", "History"), "250")
    assert cells(page.table)[1][0] == "History"
    assert shown(page, "Gap", "History").startswith("-")
    page.advice.click()
    assert int(shown(page, "Offers still to make", "History")) > 0
    page.advice.click()

    write_csv(weeks, season_rows(weeks=7, boom=1.2))
    page.files.refresh_button.click()
    finish(window)
    assert shown(page, "Enrolled", "Law") == str(counts("Law", 2024, 6, 1.2)[-1])
    assert cells(page.kept.table)[0][0] == "6 Jul 2024"
    final = page.outlook.band.point[0]

    for action in page.report_menu.actions():
        action.trigger()
    sheet = openpyxl.load_workbook(next(save_to.glob("*.xlsx"))).active
    assert next(row for row in sheet.values if row[0] == "Total")[7] == final
    assert next(save_to.glob("*.pdf")).read_bytes().count(b"/Type /Page\n") == 1

    session.run()
    finish(window)
    assert window.go_to(PlanPage).plans.get().figures["intake"].planned[:, 0].sum() == final

    window.go_to(SeasonPage).slider.setValue(3)
    assert page.day.text() == "22 Jun 2021"
    assert shown(page, "Offers", "Law") == str(counts("Law", 2021, 3)[1])
    page.dates.click()
    dialog = visible(window, DatesDialog)
    type_into(dialog.table, 4, 1, "31/08/2024")
    dialog.accept()
    page.slider.setValue(page.slider.maximum())
    assert "ends in 49 days" in page.progress.text()


def test_today_is_shown_and_changed_on_the_page(window, finish, tmp_path):
    top, *rows = season_rows(weeks=12)
    filled = [[*r[:3], *counts(r[0], 2024, 5)] if r[2] > "2024-07-06" else r for r in rows]
    window.documents.open_path(write_csv(tmp_path / "weeks.csv", [top, *filled]))
    finish(window)
    page = window.go_to(SeasonPage)
    assert page.today.currentText() == "6 Jul 2024"
    page.today.pick(day_of(2024, 3).toordinal())
    assert shown(page, "Offers", "Law") == str(counts("Law", 2024, 3)[1])
    window.session.undo()
    assert page.today.currentText() == "6 Jul 2024"
    (assumption,) = page.assumed_menu.actions()
    assumption.trigger()
    assert "season today 2024-07-06" in visible(window, CheckScreen).boxes
    finish(window)


def test_the_report_keeps_to_one_page_with_long_names(window, finish, tmp_path, save_to):
    top, *rows = season_rows(years=range(2023, 2025))
    name = "{} with Telecommunications and Instrumentation Engineering, route {}"
    rows = [[name.format(row[0], n), *row[1:]] for row in rows for n in range(9)]
    window.documents.open_path(write_csv(tmp_path / "weeks.csv", [top, *rows]))
    finish(window)
    window.go_to(SeasonPage).report_menu.actions()[-1].trigger()
    assert next(save_to.glob("*.pdf")).read_bytes().count(b"/Type /Page\n") == 1
