"""No plan goes unchecked: a slip is asked about, and last year ties out."""

import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core import api
from core.errors import InputError
from core.importing.opening import open_study
from core.operations.questions import open_questions, stakes_of, with_answers
from core.planning.tie_out import bridge, standing_plan, tie_out
from core.project.ledger import StatedFigure
from core.project.planning import Change, Override, Scenario
from core.project.study import Study
from tests.offices import write_xlsx
from tests.plans import college, plan_of

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

YEARS = range(2015, 2027)
SIZES = {"Law": 130, "History": 70, "Medicine": 210, "Physics": 50, "Nursing": 160}


def office(seed=0):
    """Three-year programmes with a fee near 4,000, of whose students nobody leaves."""
    chance = random.Random(seed)
    past = {p: [round(n * chance.uniform(0.95, 1.05)) for _ in YEARS] for p, n in SIZES.items()}
    sums = np.sum(list(past.values()), axis=0).tolist()
    return {
        "Intake": [["Programme", *YEARS], *([p, *n] for p, n in past.items()), ["Total", *sums]],
        "Programmes": [
            ["Programme", "Length", "Tuition", "Cap"],
            *([p, 3, chance.randrange(3500, 4500, 50), 2 * n] for p, n in SIZES.items()),
        ],
        "On roll": [
            ["Programme", "Year 1", "Year 2", "Year 3"],
            *([p, *n[:-4:-1]] for p, n in past.items()),
        ],
    }


def study_of(folder, sheets):
    return open_study(write_xlsx(folder / "office.xlsx", sheets)).study


def totals(study):
    plan = standing_plan(study)
    return np.array(
        [plan.figures[f].planned.sum(axis=0) for f in ("intake", "students", "revenue")]
    )


def digit(sheet, columns):
    def slip(sheets, chance):
        row = chance.choice(sheets[sheet][1 : 1 + len(SIZES)])
        at = chance.choice(columns)
        row[at] = row[at] * 10 + 3 if chance.random() < 0.5 else row[at] // 10

    return slip


def fees_in_thousands(sheets, _):
    for row in sheets["Programmes"][1:]:
        row[2] /= 1000


def a_year_in_tens(sheets, _):
    for row in sheets["Intake"][1:]:
        row[-1] *= 10


def an_empty_input(sheets, chance):
    chance.choice(sheets["Programmes"][1:])[chance.choice([1, 2])] = None


def a_memo_row(sheets, chance):
    name = chance.choice(["Scholarship holders", "Via clearing", "Kollégisták"])
    row = [name, *(chance.randint(90, 140) for _ in YEARS)]
    sheets["Intake"].insert(chance.randint(1, len(SIZES) + 2), row)


def a_copied_sheet(sheets, chance):
    name = chance.choice(list(sheets))
    sheets[chance.choice([f"{name} (2)", "Sheet4", "For the dean"])] = [[*r] for r in sheets[name]]


def a_foreign_sheet(sheets, chance):
    years = chance.choice([YEARS, range(2027, 2030)])
    names = chance.choice([["Law", "Medicine"], ["Biology", "Music", "Art"], list(SIZES)])
    rows = [[name, *(chance.randint(100, 400) for _ in years)] for name in names]
    sheets[chance.choice(["Rivals", "Sheet7", "Dean"])] = [["Programme", *years], *rows]


SLIPS = [
    digit("Intake", [-1, -2, -3]),
    digit("Programmes", [2, 3]),
    digit("On roll", [1, 2, 3]),
    fees_in_thousands,
    a_year_in_tens,
    an_empty_input,
    a_memo_row,
    a_copied_sheet,
    a_foreign_sheet,
]


@settings(max_examples=90)
@given(seed=st.integers(0, 10**6), slip=st.sampled_from(SLIPS))
def test_one_ordinary_slip_moves_the_plan_by_under_a_tenth_or_is_asked(seed, slip, tmp_path):
    sheets = office(seed)
    clean = study_of(tmp_path, sheets)
    assert not open_questions(clean)
    slip(sheets, random.Random(seed))
    try:
        study = study_of(tmp_path, sheets)
    except InputError as error:
        assert "--answer" in str(error)
        return
    if not open_questions(study):
        assert standing_plan(study).periods == standing_plan(clean).periods
        assert totals(study) == pytest.approx(totals(clean), rel=0.1)


@pytest.mark.parametrize(
    ("sheet", "row", "column", "typed", "answer"),
    [
        ("Intake", 1, -1, 1300, "Law 2026 figure"),
        ("Programmes", 3, 2, 40_000, "Medicine tuition"),
        ("Programmes", 3, 2, None, "Medicine tuition"),
        ("Programmes", 3, 3, 42, "Medicine cap"),
        ("On roll", 5, 2, 1600, "Nursing 2 students"),
    ],
)
def test_a_slip_has_a_right_answer(tmp_path, sheet, row, column, typed, answer):
    sheets = office()
    right, clean = sheets[sheet][row][column], totals(study_of(tmp_path, sheets))
    sheets[sheet][row][column] = typed
    study = study_of(tmp_path, sheets)
    question = open_questions(study)[0]
    assert question.key == answer
    likely = with_answers(study, [(answer, "slip" if typed else "usual")])
    assert totals(likely) == pytest.approx(clean, rel=0.04)
    exact = with_answers(study, [(answer, str(right))])
    assert (totals(exact).tolist(), open_questions(exact)) == (clean.tolist(), [])


def test_each_answer_comes_with_the_figure_that_it_leads_to(tmp_path):
    sheets = office()
    sheets["Intake"].insert(3, ["Via clearing", *[100] * len(YEARS)])
    study, total = study_of(tmp_path, sheets), sheets["Intake"][-1][-1]
    (stakes,) = stakes_of(study, open_questions(study)).values()
    assert {choice: str(text) for choice, text in stakes.outcomes.items()} == {
        "part": f"Intake in 2026: {total}",
        "counted": f"Intake in 2026: {total + 100}",
    }


def test_no_questions_goes_on_and_says_what_was_assumed(tmp_path):
    sheets = office()
    sheets["Intake"][1][-1] = 1300
    path = write_xlsx(tmp_path / "a.xlsx", sheets)
    for work in (api.forecast, api.plan):
        with pytest.raises(InputError, match="Law 2026 figure=slip"):
            work(path)
    assert len(api.backtest(path, model="last-value"))
    with pytest.warns(UserWarning, match="Assumed: It is right"):
        forecast = api.forecast(path, model="last-value", no_questions=True)
    assert forecast.forecast[0] == 1300


def test_places_that_leap_too_explain_a_leap(tmp_path):
    rows = [[p, y, n + y % 3, n + 5] for p, n in SIZES.items() for y in YEARS]
    rows[len(YEARS) - 1][2] = 400
    top = ["Programme", "Year", "Intake", "Places"]
    assert open_questions(study_of(tmp_path, [top, *rows]))
    rows[len(YEARS) - 1][3] = 400
    assert not open_questions(study_of(tmp_path, [top, *rows]))


@pytest.mark.parametrize(
    ("rows", "answer", "revenue"),
    [
        ([["Tuition", "Currency"], [1000, "EUR"], [100_000, "RUB"]], "RUB rate=0.01", 1000),
        ([["Tuition"], ["€1,000"], ["$2,000"]], "_ rate=0.5", 1000),
        ([["Tuition (EUR)", "Discount (€)"], [1000, 200], [1000, 200]], "", 800),
    ],
)
def test_amounts_are_brought_into_one_currency(tmp_path, rows, answer, revenue):
    top, most, medicine = rows
    own = [[p, *(medicine if p == "Medicine" else most)] for p in SIZES]
    sheets = {"Intake": office()["Intake"], "Fees": [["Programme", *top], *own]}
    study = study_of(tmp_path, sheets)
    assert bool(open_questions(study)) == bool(answer)
    key = next((question.key for question in open_questions(study)), "")
    study = with_answers(study, [(key, answer.partition("=")[2])] if answer else [])
    intake, _, money = totals(study)[:, 0]
    assert money == pytest.approx(revenue * intake)


@pytest.mark.parametrize(
    ("norm", "answer", "field", "value"),
    [
        (["Indexation", 1.1], "times", "indexation", 0.1),
        (["Indexation", 1.1], "percent", "indexation", 0.011),
        (["Drop-out, %", 0.5], "one", "retention", 0.995),
        (["Fee locked for the cohort", "yes"], "fixed-at-entry", "fixed_at_entry", True),
        (["Óraszám", 800], "hours-per-post", "hours_per_post", 800),
    ],
)
def test_a_norm_that_is_not_plain_is_asked_about(tmp_path, norm, answer, field, value):
    norms = [["Norm", "Value"], ["Group size", 20], norm]
    study = study_of(tmp_path, office() | {"Norms": norms})
    (question,) = open_questions(study)
    study = with_answers(study, [(question.key, answer)])
    assert getattr(study.project.planning.inputs.norms, field) == pytest.approx(value)


def test_a_stated_income_that_does_not_tie_out_is_asked_about(tmp_path):
    study = study_of(tmp_path, office())
    lines = {line.figure: line for line in tie_out(standing_plan(study))}
    assert (lines["intake"].gap, lines["students"].gap) == (0, 0)
    income = StatedFigure(figure="revenue", period="2026", value=0.7 * lines["revenue"].worked_out)
    study = Study(study.project.but(stated=[income]), study.imported)
    (question,) = open_questions(study)
    study = with_answers(study, [(question.key, "discount")])
    assert tie_out(standing_plan(study))[-1].gap == pytest.approx(0, abs=1e-3)


def test_a_roll_that_does_not_match_the_intake_is_asked_about(tmp_path):
    sheets = office()
    for row in sheets["On roll"][1:]:
        row[1:] = [2 * n for n in row[1:]]
    study = study_of(tmp_path, sheets)
    (question,) = open_questions(study)
    mended = with_answers(study, [(question.key, "intakes")])
    assert totals(mended).tolist() == totals(study_of(tmp_path, office())).tolist()


def test_the_bridge_leads_from_last_year_to_the_plan_by_cause(tmp_path):
    dearer = Scenario(name="Dearer", changes=[Change(lever="tuition", period=2027, share=0.1)])
    more = Override(
        figure="intake",
        name="Nursing / Full-time / Fee-paying",
        period=2027,
        value=51,
        reason="Dean",
    )
    plan = plan_of(college(tmp_path, scenarios=[dearer], scenario="Dearer", overrides=[more]))
    steps = {str(step.cause): step.change for step in bridge(plan, "revenue")}
    revenue = plan.figures["revenue"]
    assert revenue.last.sum() + sum(steps.values()) == pytest.approx(revenue.planned.sum(axis=0))
    # Law's 30 + 27 and 12 + 11 payers get 10% off, and Nursing's second year is half a year.
    fees = 0.9 * (57 * 100 + 23 * 50) + (41 + 37 / 2) * 200
    assert (set(steps), steps["Fees"][0]) == (
        {"Fees", "Scenario", "Overrides"},
        pytest.approx(fees),
    )
    assert steps["Overrides"][0] == pytest.approx(10 * 2200 * 1.1)


def test_a_missing_fee_is_asked_for_a_whole_programme_or_else_for_the_stream_without(tmp_path):
    streams = [[p, form] for p in ("Law", "Art", "Music") for form in ("Full-time", "Part-time")]
    sheets = {
        "Intake": [["Programme", "Form", *YEARS], *([*s, *[50] * len(YEARS)] for s in streams)],
        "Fees": [["Programme", "Form", "Tuition"], *([*s, 4000] for s in streams[:3])],
    }
    asked = [str(one.message) for one in open_questions(study_of(tmp_path, sheets))]
    assert [text.split("“")[2].split("”")[0] for text in asked] == ["Art / Part-time", "Music"]
