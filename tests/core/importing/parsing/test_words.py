"""What headings, labels and statuses mean, each beside its near misses."""

import pytest

from core.importing.panel.kinds import kind_of_heading
from core.importing.panel.targets import similarity
from core.importing.parsing import words
from core.importing.parsing.breakdowns import count_again, differ_in_measure, kind_of
from core.importing.parsing.measures import is_measure, measure_of, mostly_measures
from core.importing.parsing.stages import is_answer, is_leaving, kind_of_stage, stage_of
from core.importing.parsing.study_years import (
    only_study_years,
    split_study_year,
    step_from,
    study_year_counted,
)
from core.importing.plan_sheets.prices import is_fee, pays, stands_for_fee


def of_members(test):
    return lambda text: test(text.split(", "))


# For each function, its results with the texts that give them.
MEANINGS = {
    "measure": (
        measure_of,
        {
            "rate": "Applicants per place|Change in intake|Intake growth",
            "applicants": "Freshman applicants",
            "enrolled": "Admitted students who enrolled|Enrolled on funded places",
            "places": "Registration cap|Places",
            "students": "Fee-paying students",
            "": "Law",
        },
    ),
    "kind": (
        kind_of_heading,
        {
            "wanted": "Target intake",
            "price": "Tuition",
            "score": "Pass mark|Applicants per place",
            "income": "Fee income",
            "amount": "Marketing budget|Staff costs",
            "staff": "Staff",
            "stage": "Applicants|Staff applicants",
            "people": "Graduates|Number",
            "factor": "Unemployment rate|Staff turnover rate|Rainfall",
        },
    ),
    "likeness to an intake": (
        similarity,
        {
            9: "y",
            7: "Entrants",
            2: "Students|Student number|Total|Actual|Number",
            1: "Felvett",
            0: "Student ID|No.|Applicant|Target intake|Tuition",
        },
    ),
    "status": (
        stage_of,
        {
            "applicants": "Rejected|Not admitted|Not enrolled|Withdrawn|Applicant|Received"
            "|Under consideration|Interview|Waitlisted|Deferred|Application for admission received",
            "admits": "Offer declined|Admitted, not enrolled|Offer|Offer received"
            "|Applicant admitted|Offer after interview|Admitted from waitlist",
            "accepted": "Offer accepted|Deposit paid|Deposit received|Согласие подано",
            "enrolled": "Enrolled|Confirmed and enrolled|Enrolled (deferred from 2025)",
            "": "Code 7",
        },
    ),
    "stage": (
        kind_of_stage,
        {"acceptances": "Offer accepted", "offers": "Offers", "entrants": "Enrolled", "": "Fee"},
    ),
    "leaving": (is_leaving, {True: "Withdrawn|Declined", False: "Not withdrawn|Enrolled"}),
    "answer": (is_answer, {True: "1|0|Yes|No", False: "2|Maybe"}),
    "study year": (
        study_year_counted,
        {
            2: "Yr 2|second year|Year II|2 курс|二年级|大二|Sophomore|Level 5|Y2|Year 2 students"
            "|Year 2 / 2 курс|Year 2 / Blwyddyn 2|第2年级"
            "|Sophomore / 2nd yr",
            None: "2|Year 0|Year 13|Year 1 2|Room 2|Year|Year 2 / funded",
        },
    ),
    "study year and the rest": (
        split_study_year,
        {
            (2, "funded"): "Year 2 funded|funded Year 2",
            (2, "Evening funded"): "Evening Year 2 funded",
            (None, "All funded"): "All funded",
            (None, "Lost Year 2 funded"): "Lost Year 2 funded",
            (None, "Evening Year 2 losses"): "Evening Year 2 losses",
        },
    ),
    "several study years": (only_study_years, {(2, 3, 4): "Years 2-4|第2-4年级", (): "Rooms 2-4"}),
    "the study year that a step is from": (
        step_from,
        {2: "Year 2 to 3|into Year 3|第2年级", None: "into Year 1|Year 1 to 4|from Year 20"},
    ),
    "derived": (
        words.is_derived,
        {
            True: "Change|Change on last year|% women|Women %|Growth in % terms",
            False: "Change Management|Last year",
        },
    ),
    "total": (
        words.is_total,
        {True: "All|Total for Science|Science total", False: "Total Quality Management"},
    ),
    "blank name": (words.is_blank_name, {True: "Sheet1|3.2|Table 4", False: "Intake 2"}),
    "measure or subject": (is_measure, {True: "Students", False: "Population Studies|Oslo"}),
    "mostly measures": (
        of_members(mostly_measures),
        {True: "Births, Oslo", False: "Births, Oslo, Bergen|"},
    ),
    "one count again": (
        of_members(count_again),
        {True: "Headcount, FTE", False: "Target|Target, A, B, C, D, E|Men, Women"},
    ),
    "different measures": (
        of_members(differ_in_measure),
        {
            True: "Applicants, Enrolled, Total|Fee income, Unit cost|Number, Share"
            "|Applicants, Enrolled, Transfers|Applicants, Students"
            "|Funded places, Applicants|Applicants, Enrolled, A, B",
            False: "Home students, Foreign students|Home students, Enrolled|Budget, Fees, Places"
            "|New students, Transfer students|Applicants, Enrolled, A, B, C",
        },
    ),
    "members": (
        of_members(lambda members: kind_of("", members)),
        {
            "sex": "Men, Women, Unknown, Total|Men, Women, M, A",
            "other": "Men, Women, A|International Law, Home Economics",
        },
    ),
    "fee": (
        is_fee,
        {
            True: "Tuition|Tuition (international)",
            False: "Application fee|Tuition, %|Tuition, state-funded|Fee waiver|Births",
        },
    ),
    "stand-in for a fee": (
        stands_for_fee,
        {True: "Tuition to income", False: "Tuition|Application fee|Births"},
    ),
    "who pays": (pays, {True: "Paying|Not funded", False: "Budget|Non-paying", None: "Route A"}),
}


@pytest.mark.parametrize("case", MEANINGS)
def test_each_text_has_its_meaning(case):
    read, meanings = MEANINGS[case]
    wanted = {text: meaning for meaning, texts in meanings.items() for text in texts.split("|")}
    assert {text: read(text) for text in wanted} == wanted


@pytest.mark.parametrize(
    ("heading", "rest"),
    [("Full time Year 2 Funded", "Full time Funded"), ("очная 2 курс бюджет", "очная бюджет")],
)
def test_a_study_year_may_stand_between_two_members(heading, rest):
    assert split_study_year(heading) == (2, rest)
