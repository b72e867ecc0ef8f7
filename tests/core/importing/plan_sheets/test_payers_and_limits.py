"""What is asked about who pays and about places, and what the history's own tables give."""

import pytest

from core.importing.plan_sheets import payers
from core.importing.plan_sheets.limits import without_partial_places
from core.importing.plan_sheets.prices import likely_price_list
from core.project.plan_forms import PLACES, PROGRAMMES
from tests.core.importing.plan_sheets.parts import FUNDING, gathered, named, study_by
from tests.shorthand import study_of


def keys(found):
    return [question.key for question in found.inquiry.questions]


UNCLEAR = ("Funding", "Zeta", "Eta")
BOTH = ["Zeta pays", "Eta pays"]
PAYERS = {
    "fundings that do not say": (UNCLEAR, {}, BOTH),
    "no fee to pay": (UNCLEAR, {"fee": 0}, []),
    "a given share of payers": (UNCLEAR, {"rows": [(PROGRAMMES, {"paying": 0.5})]}, []),
    "a funding's own fee": (
        UNCLEAR,
        {"rows": [(PROGRAMMES, {"programme": "Zeta", "tuition": 900})]},
        ["Eta pays"],
    ),
    "a funding's own length": (
        UNCLEAR,
        {"rows": [(PROGRAMMES, {"programme": "Zeta", "years": 3})]},
        BOTH,
    ),
    "a breakdown that speaks of fees": (
        ("Kind", "Zeta fee", "Eta"),
        {},
        ["Zeta fee pays", "Eta pays"],
    ),
    "a campus with a word for funding": (("Campus", "State Street", "Eta"), {}, []),
}


@pytest.mark.parametrize(("by", "known", "asked"), **named(PAYERS))
def test_whose_paying_is_asked(by, known, asked):
    found = gathered(by, **known)
    payers.ask_who_pays(found, study_by(by))
    assert sorted(keys(found)) == sorted(asked)


def places(scope, count, year=2027):
    return PLACES, {"programme": scope, "period": year, "places": count}


# Each programme took 50 funded students.
MORE = places("Law / Funded", 80)
FILLED = {
    "more funded places": ([MORE], True),
    "last year's places beside them": ([MORE, places("Law / Funded", 50, 2026)], False),
    "a later year's": ([places("Law / Funded", 80, 2028)], False),
    "places for both fundings": ([places("Law", 180)], False),
}


@pytest.mark.parametrize(("rows", "asked"), **named(FILLED))
def test_whether_it_is_asked_if_the_places_filled(rows, asked):
    found = gathered(FUNDING, rows=rows)
    payers.ask_if_filled(found, study_by(FUNDING))
    assert keys(found) == ["funded places 2027"] * asked


def test_an_unknown_programmes_places_are_not_counted_in_the_question():
    found = gathered(FUNDING, rows=[MORE, places("Zeta", 500)])
    payers.ask_if_filled(found, study_by(FUNDING))
    assert dict(found.inquiry.questions[0].message.values)["places"] == 80


@pytest.mark.parametrize(
    ("heading", "asked"), [("Places", False), ("Funded places", True), ("Paying places", False)]
)
def test_a_slight_cut_is_doubted_only_for_funded_places(heading, asked):
    found = gathered(rows=[places("Law", 70)])
    found.places_named.append((heading, "", found.place))
    without_partial_places(found, study_by())
    assert keys(found) == ["places limit"] * asked


def test_a_cap_for_several_streams_counts_once_in_the_question():
    found = gathered(FUNDING, rows=[(PROGRAMMES, {"programme": "Law", "cap": 60})])
    found.parted = True
    found.places_named.append(("Places", "", found.place))
    without_partial_places(found, study_by(FUNDING))
    (question,) = found.inquiry.questions
    assert (dict(question.message.values)["places"], question.stops) == (60, "plan")


INTAKE = "Intake=Programme,2023,2024,2025,2026/Law,90,95,98,100/History,80,85,88,90"
YEARS = range(2023, 2027)


def by_year(heads, cells):
    return f"Year,{heads}/" + "/".join(f"{year},{cells}" for year in YEARS)


@pytest.mark.parametrize(
    ("inputs", "chosen"),
    [
        ("Programme,Length,Tuition/Law,3,900/History,3,", ""),
        ("Programme,Length,Group size/Law,3,20/History,3,25", "Tuition"),
    ],
)
def test_one_fee_for_all_yields_to_a_programmes_own(tmp_path, inputs, chosen):
    study = study_of(f"{INTAKE}|Prices={by_year('Tuition', 800)}|Inputs={inputs}", tmp_path)
    assert likely_price_list(study) == chosen


def test_a_members_fees_by_year_are_made_a_years_whole_money(tmp_path):
    intake = "Programme,Fee status,2023,2024,2025,2026/Law,Home,80,82,84,86/Law,Overseas,9,8,9,7"
    fees = by_year("Home fee (thousands per semester),Overseas fee (thousands per semester)", "2,5")
    inputs = study_of(f"Intake={intake}|Prices={fees}", tmp_path).project.planning.inputs
    assert {row.programme: row.tuition for row in inputs.fees} == {"Home": 4000, "Overseas": 10_000}


def test_the_intakes_title_names_the_institution(tmp_path):
    intake = INTAKE.replace("=", "=Zeta College/")
    study = study_of(f"Cover=Eta University|{intake}", tmp_path)
    assert study.project.planning.inputs.norms.institution == "Zeta College"


@pytest.mark.parametrize(("first_years", "holds"), [(100, "entrants"), (30, "students")])
def test_students_who_match_the_first_years_are_the_entrants(tmp_path, first_years, holds):
    history = "Programme,Year,Students/" + "/".join(f"Law,{year},100" for year in YEARS)
    roll = f"Programme,Year 1,Year 2/Law,{first_years},70"
    recipe = study_of(f"{history}|{roll}", tmp_path).project.recipe
    assert [*recipe.holding(holds)] == ["Students"]


@pytest.mark.parametrize(
    ("heading", "roll", "apart"),
    [
        ("Kind", "Programme,Year 1,Year 2/Law,95,70", {"Kind": False}),
        ("Campus", "Programme,Year 1,Year 2/Law,95,70", {}),
        ("Kind", "Programme,Kind,Year 1,Year 2/Law,Zeta,86,60/Law,Eta,9,10", {}),
    ],
)
def test_a_breakdown_that_the_roll_lacks_parts_no_groups(tmp_path, heading, roll, apart):
    intake = f"Programme,{heading},2023,2024,2025,2026/Law,Zeta,80,82,84,86/Law,Eta,9,8,9,9"
    study = study_of(f"Intake={intake}|Students={roll}", tmp_path)
    assert dict(study.project.planning.inputs.apart) == apart


def test_a_first_year_with_only_a_rate_shows_no_entrants(tmp_path):
    history = "Programme,Year,Students/" + "/".join(f"Law,{year},100" for year in YEARS)
    rates = "Programme,Year 1 retention,Year 2 retention/Law,0.8,0.9"
    recipe = study_of(f"{history}|{rates}", tmp_path).project.recipe
    assert [*recipe.holding("students")] == ["Students"]


def test_a_code_stands_for_its_own_part_of_a_programme(tmp_path):
    rows = ("L1,Law,Day,80,82,84,86", "L2,Law,Evening,9,8,9,9", "M1,Music,Day,30,31,32,33")
    intake = "/".join(["Code,Programme,Mode,2023,2024,2025,2026", *rows])
    fees = "Code,Length,Tuition/L1,3,900/L2,4,500/M1,3,700"
    terms = study_of(f"Intake={intake}|Fees={fees}", tmp_path).project.planning.inputs.terms
    assert {row.programme: row.tuition for row in terms} == {
        "Law / Day": 900,
        "Law / Evening": 500,
        "Music": 700,
    }
