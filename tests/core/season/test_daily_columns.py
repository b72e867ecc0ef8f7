"""A column of one day's counts beside counts to date, known by its figures."""

from datetime import datetime, timedelta

import numpy as np
import pytest

from core.operations.questions import open_questions
from tests.offices import opened, write_xlsx

DAYS, SO_FAR = 40, 25
EACH_DAY = {
    "uneven": np.random.default_rng(0).integers(5, 30, DAYS),
    "rising": np.arange(1, DAYS + 1),
}
APPLIED = np.arange(1, DAYS + 1) * 90


def study_of(folder, columns, every=1):
    rows = [
        [
            datetime(year, 7, 1) + timedelta(days=at),
            *(one[at] and int(one[at]) for one in columns.values()),
        ]
        for year in (2025, 2026, 2027)
        for at in range(0, SO_FAR if year == 2027 else DAYS, every)
    ]
    intake = [["Year", "Enrolled"], *([year, 700 + year % 3] for year in range(2016, 2027))]
    sheets = {"Intake": intake, "Tracker": [["Date", *columns], *rows]}
    return opened(write_xlsx(folder / "office.xlsx", sheets)).study


def counts_today(study):
    log = study.imported.applications
    return dict(zip(log.stages, log.seasons[-1].counts[:, 0, -1], strict=True))


@pytest.mark.parametrize("shape, every", [("uneven", 1), ("rising", 1), ("uneven", 3)])
@pytest.mark.parametrize(
    "daily, to_date",
    [
        ("当日缴费确认人数", "累计缴费确认人数"),
        ("Deposits today", "Total deposits"),
        ("За сутки", "Всего заявлений"),
    ],
)
def test_it_is_no_stage_beside_its_own_sum(tmp_path, daily, to_date, shape, every):
    came = EACH_DAY[shape]
    study = study_of(tmp_path, {daily: came, to_date: came.cumsum()}, every)
    assert counts_today(study) == {to_date: came[:SO_FAR].sum()}
    assert open_questions(study) == []
    assert any(daily in str(one.message) for one in study.project.questions)


@pytest.mark.parametrize("blank", ["Deposits today", "Deposits to date"])
def test_a_blank_column_is_no_stage(tmp_path, blank):
    came = EACH_DAY["uneven"]
    columns = {"Deposits today": came, "Deposits to date": came.cumsum(), blank: [None] * DAYS}
    assert [*counts_today(study_of(tmp_path, columns)).values()] == [came[:SO_FAR].sum()]


def test_another_stage_that_often_falls_is_asked_about_and_added_up_alone(tmp_path):
    came = EACH_DAY["uneven"]
    study = study_of(tmp_path, {"Applications": APPLIED, "Deposits": came})
    (question,) = open_questions(study)
    assert "Deposits" in str(question.message)
    true = {"Applications": APPLIED[SO_FAR - 1], "Deposits": came[:SO_FAR].sum()}
    assert counts_today(study) == true


def test_a_later_stage_that_lapses_at_the_end_is_a_count_to_date(tmp_path):
    held = np.where(np.arange(DAYS) < DAYS - 1, APPLIED // 2, 700)
    study = study_of(tmp_path, {"Applications": APPLIED, "Offers": held})
    assert (counts_today(study)["Offers"], open_questions(study)) == (held[SO_FAR - 1], [])
