"""What a figure means: statuses, the questions, and what each answer does."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core import api
from core.data.statuses import Status
from core.errors import InputError
from core.importing.review import read_sources
from core.operations.questions import open_questions, with_answers
from core.project.meaning.answering import with_status
from core.project.study import Study
from core.storage.project_file import load_project, save_project
from tests.offices import PROGRAMMES, YEARS, intake, opened, write_xlsx

LAST, NEXT = YEARS[-1], YEARS[-1] + 1
STEADY = {p: {y: intake(p, y) for y in YEARS} for p in PROGRAMMES}


def long(intakes, **factors):
    rows = [
        [p, y, n, *(factor(p, y) for factor in factors.values())]
        for p, past in intakes.items()
        for y, n in past.items()
    ]
    return [["Programme", "Year", "Intake", *factors], *rows]


def wide(intakes):
    years = sorted({year for past in intakes.values() for year in past})
    return [["Programme", *years], *([p, *map(past.get, years)] for p, past in intakes.items())]


def plus(year, figure):
    return {p: past | {year: figure(p)} for p, past in STEADY.items()}


@pytest.fixture
def book(tmp_path):
    return lambda rows: write_xlsx(tmp_path / "book.xlsx", {"Intake": rows})


@pytest.fixture
def study_of(book):
    return lambda rows: opened(book(rows)).study


def statuses(study, stream):
    row = study.interpretation.statuses[study.panel.streams.index(stream)]
    return {study.panel.start + column: Status(status) for column, status in enumerate(row)}


def last_counted(study):
    return study.panel.periods_with("Intake")[-1]


def forecast_of(path, stream, **options):
    table = api.forecast(path, model=options.pop("model", "last-value"), **options)
    return table[table.unit == stream].forecast.tolist()


@pytest.mark.parametrize("shape", [long, wide])
def test_a_coming_year_of_zeros_is_no_intake_of_nobody(shape, study_of):
    study = study_of(shape(plus(NEXT, lambda _: 0)))
    assert (last_counted(study), statuses(study, "Law")[NEXT]) == (LAST, Status.PLANNED)
    (note,) = study.questions
    assert not note.choices
    assert "only zeros in 2023" in str(note.message)


@pytest.mark.parametrize("others", [{}, {NEXT: None}, {NEXT: 0}])
def test_one_programme_reported_early_closes_no_other(others, book):
    intakes = {p: past | others for p, past in STEADY.items()} | {"Law": STEADY["Law"] | {NEXT: 90}}
    assert forecast_of(book(long(intakes)), "Physics") == [intake("Physics", LAST)] * 3


def test_rows_marked_as_plan_are_not_learnt_from(study_of):
    rows = long(plus(NEXT, lambda _: 900), Status=lambda _, y: "plan" if y == NEXT else "actual")
    study = study_of(rows)
    assert (last_counted(study), statuses(study, "Law")[NEXT]) == (LAST, Status.PLANNED)


@pytest.mark.parametrize("share", [0.3, 0.65])
def test_a_year_that_may_be_partly_counted_is_asked_about(share, book):
    path = book(long(plus(NEXT, lambda p: round(share * intake(p, LAST)))))
    with pytest.raises(InputError, match=r'2023 fully counted.*--answer "Intake 2023=partial"'):
        api.plan(path)
    assert forecast_of(path, "Law", answer="intake 2023=partial")[0] == intake("Law", LAST)
    assert forecast_of(path, "Law", answer="Intake 2023=counted")[0] < 0.7 * intake("Law", LAST)
    with pytest.raises(InputError, match="no answer here"):
        api.forecast(path, answer="Intake 2023=maybe")


def test_an_answer_is_saved_and_lapses_when_the_figures_change(book, study_of, tmp_path):
    study = with_answers(study_of(long(plus(NEXT, lambda _: 30))), [("Intake 2023", "partial")])
    save_project(tmp_path / "a.intake", study, None)
    study = load_project(tmp_path / "a.intake").study
    assert not open_questions(study)
    book(long(plus(NEXT, lambda _: 80)))
    assert open_questions(read_sources(study.project.sources, study).study)


@pytest.mark.parametrize("between", [{}, dict.fromkeys(YEARS, 0), dict.fromkeys(YEARS)])
@pytest.mark.parametrize(
    ("due", "wanted"),
    [(YEARS[::2], [30, 0, 30]), (YEARS[1::2], [0, 30, 0]), (YEARS[::3], [0, 30, 0])],
)
def test_an_intake_every_second_or_third_year_goes_on_so(between, due, wanted, book):
    path = book(long(STEADY | {"Classics": between | dict.fromkeys(due, 30)}))
    assert forecast_of(path, "Classics") == wanted
    assert not opened(path).study.questions


@pytest.mark.parametrize(("terms", "wanted"), [(15, [0, 200, 0]), (16, [200, 0, 200])])
def test_a_programme_that_starts_in_autumn_only(terms, wanted, book):
    names = [name for year in YEARS for name in (f"Fall {year}", f"Spring {year + 1}")][:terms]
    rows = [[p, name, 80 + n % 5] for p in PROGRAMMES for n, name in enumerate(names)]
    rows += [["Medicine", name, 200] for name in names[::2]]
    assert forecast_of(book([["Programme", "Term", "Intake"], *rows]), "Medicine") == wanted


def test_zeros_before_opening_and_after_closing_are_not_on_offer(book):
    zeros = dict.fromkeys(YEARS, 0)
    more = {"Robotics": zeros | {LAST: 60}, "Latin": zeros | dict.fromkeys(YEARS[:5], 50)}
    path = book(
        wide(STEADY | more | {"Pali": dict(zip(YEARS, [2, 0, 1, 3, 0, 0, 2, 0], strict=True))})
    )
    study = opened(path).study
    assert (
        statuses(study, "Robotics")[LAST - 1]
        == statuses(study, "Latin")[LAST]
        == Status.NOT_ON_OFFER
    )
    assert statuses(study, "Pali")[LAST] == Status.COUNTED
    assert forecast_of(path, "Robotics", model="historical-average") == [60] * 3
    assert 0 < forecast_of(path, "Pali", model="historical-average")[0] <= 2
    assert forecast_of(path, "Latin", model="historical-average") == [0] * 3


@pytest.mark.parametrize("shape", [long, wide])
def test_a_gap_is_missing_and_no_empty_cohort(shape, study_of):
    intakes = {p: {y: n for y, n in past.items() if y != 2020} for p, past in STEADY.items()}
    del intakes["Law"][2017]
    found = statuses(study_of(shape(intakes)), "Law")
    assert found[2017] == found[2020] == Status.MISSING


@pytest.mark.parametrize(
    ("choice", "status"), [("missing", Status.MISSING), ("closed", Status.NOT_ON_OFFER)]
)
@pytest.mark.parametrize("last", [{}, {LAST: None}, {LAST: 0}])
def test_a_programme_that_falls_silent_is_asked_about(last, choice, status, study_of):
    study = study_of(long(STEADY | {"Latin": dict.fromkeys(YEARS[:-1], 50) | last}))
    (question,) = open_questions(study)
    assert statuses(with_answers(study, [(question.key, choice)]), "Latin")[LAST] == status


def test_a_takeover_is_offered_first_and_makes_one_history(study_of):
    intakes = STEADY | {"Jurisprudence": dict.fromkeys(YEARS[:-1], 130)}
    study = study_of(long(intakes | {"Law": STEADY["Law"] | {LAST: 225}}))
    (question,) = open_questions(study)
    assert next(iter(question.choices)) == "merged"
    merged = with_answers(study, [(question.key, "merged")])
    assert merged.panel.per_stream("Intake")[0, -2:].tolist() == [
        intake("Law", LAST - 1) + 130,
        225,
    ]
    assert not merged.questions


def fee(programme, year):
    return 1000 + 37 * (year - YEARS[0]) + 100 * PROGRAMMES.index(programme)


@pytest.mark.parametrize(
    ("typed", "years", "likely", "wanted"),
    [
        (1 / 7.5, (LAST, NEXT), "changed", 1 / 7.5),
        (1 / 1.96, (LAST - 1, LAST, NEXT), "changed", 1 / 1.96),
        (0.001, (NEXT,), "slip", 1),
        (1000, (2018,), "slip", 1),
    ],
)
def test_a_fee_in_another_unit_is_asked_about_and_converted(typed, years, likely, wanted, study_of):
    rows = long(
        plus(NEXT, lambda _: None), Fee=lambda p, y: fee(p, y) * (typed if y in years else 1)
    )
    study = study_of(rows)
    (question,) = open_questions(study)
    assert next(iter(question.choices)) == likely
    fees = with_answers(study, [(question.key, likely)]).panel.per_stream("Fee")[0]
    assert fees == pytest.approx([fee("Law", y) * wanted for y in (*YEARS, NEXT)], rel=0.01)


def test_a_placeholder_zero_is_asked_about(study_of):
    study = study_of(long(plus(NEXT, lambda _: None), Fee=lambda p, y: fee(p, y) * (y < NEXT)))
    (question,) = open_questions(study)
    for choice, last in (("missing", LAST), ("zero", NEXT)):
        assert with_answers(study, [(question.key, choice)]).panel.periods_with("Fee")[-1] == last


def test_applicants_that_are_only_partly_in_are_asked_about(study_of):
    rows = long(
        plus(NEXT, lambda _: None), Applicants=lambda p, y: intake(p, y) * (1 + 2 * (y < NEXT))
    )
    (question,) = open_questions(study := study_of(rows))
    assert (
        with_answers(study, [(question.key, "partial")]).panel.periods_with("Applicants")[-1]
        == LAST
    )


def test_full_time_equivalents_never_fall_below_zero(book):
    falling = dict(zip(YEARS, np.linspace(48.5, 1.5, len(YEARS)).tolist(), strict=True))
    table = api.forecast(book(long(STEADY | {"Latin": falling})), model="damped-trend")
    assert table.lo95.min() >= 0


def test_the_user_changes_a_status_until_the_figure_changes(book, study_of):
    study = study_of(long(STEADY))
    cells = [(row, LAST) for row in range(len(PROGRAMMES))]
    marked = Study(with_status(study, cells, Status.PARTIAL), study.imported)
    assert last_counted(marked) == LAST - 1
    assert Study(with_status(marked, cells, None), study.imported).project == study.project
    book(long(plus(LAST, lambda p: intake(p, LAST) + 5)))
    assert last_counted(read_sources(marked.project.sources, marked).study) == LAST


def test_refresh_knows_a_renamed_programme_by_its_history(book, study_of):
    study = study_of(long(STEADY))
    study = Study(study.register.amend("Law", closed=2030), study.imported)
    later = plus(NEXT, lambda p: intake(p, NEXT))
    book(long({"Jurisprudence" if p == "Law" else p: past for p, past in later.items()}))
    review = read_sources(study.project.sources, study)
    assert review.study.register.name_of("Law") == review.study.panel.streams[0] == "Jurisprudence"
    assert review.study.panel.closes[0] == 2030
    assert "4 added, 0 changed, 0 removed" in str(review.changes.summary)


@settings(max_examples=60)
@given(
    figures=st.lists(
        st.lists(st.sampled_from([None, 0, 0, 3, 40, 45, 50, 400]), min_size=8, max_size=8),
        min_size=1,
        max_size=4,
    )
)
def test_a_figure_is_learnt_from_exactly_when_it_is_counted(figures, tmp_path):
    intakes = {
        p: dict(zip(YEARS, row, strict=True)) for p, row in zip(PROGRAMMES, figures, strict=False)
    }
    intakes["Law"][YEARS[0]] = 41
    study = opened(write_xlsx(tmp_path / "a.xlsx", long(intakes)), targets=("Intake",)).study
    counted = study.statuses == Status.COUNTED
    typed, learnt = (panel.per_stream("Intake") for panel in (study.figures, study.panel))
    assert counted.any()
    np.testing.assert_array_equal(learnt, np.where(counted, typed, np.nan))
