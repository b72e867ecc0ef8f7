"""What the columns of one table of programmes give, and what they leave out or ask."""

import pytest

from core.importing.plan_sheets.tables.reading import read_table
from tests.core.importing.plan_sheets.parts import (
    FUNDING,
    NAMES,
    ORIGIN,
    gathered,
    named,
    sheet_of,
    study_by,
    table_of,
)
from tests.core.importing.plan_sheets.test_loose_inputs import outcome
from tests.shorthand import rows_of


def table(text, title=""):
    """A sheet and its table. The title is the sheet's name."""
    rows = rows_of(text)
    heads = [int(cell) if isinstance(cell, float) else cell or "" for cell in rows[0]]
    return sheet_of(rows, title or "Sheet1"), table_of([heads, *rows[1:]])


def check(found, wanted):
    """Here "asked" is what each question assumes."""
    assumed = [one.assumed for one in found.inquiry.questions if one.choices]
    assert {n: assumed if n == "asked" else outcome(found, n) for n in wanted} == wanted


FEE, CAP, GRANT, ASKED = "terms.tuition", "terms.cap", "terms.grant", "asked"
QUIET = {ASKED: [], "unused": []}
# The columns after the programme's with their rows, the title, the breakdown, and the outcome.
CASES = {
    "fees for this year and next in words": (
        "Current tuition,Proposed tuition/Law,900,950",
        "",
        (),
        {"fees.tuition": {"Law 2026": 900, "Law 2027": 950}},
    ),
    "an empty column": ("Tuition,Zeta cost/Law,900,/Music,800,", "", (), QUIET),
    "a band's number": ("Tuition,Fee band/Law,900,3/Music,800,7", "", (), QUIET),
    "students in all beside their study years": (
        "Year 1,Year 2,Students/Law,100,90,195",
        "",
        (),
        {"terms.on_books": {}, "cohorts.students": {"Law 1": 100, "Law 2": 90}},
    ),
    "a total of money beside study years": (
        "Year 1,Year 2,Total (£)/Law,100,90,5000",
        "",
        (),
        {ASKED: ["ignore"]},
    ),
    "a share of funded students": (
        "Tuition,Paying %/Law,900,40",
        "",
        FUNDING,
        {"terms.paying": {"Law": 0.4}},
    ),
    "origins under a title of fees": (
        "Length,Home,Overseas/Law,3,900,1800",
        "Fees",
        ORIGIN,
        {FEE: {"Law / Home": 900, "Law / Overseas": 1800}},
    ),
    "an origin's score under a title of fees": (
        "Length,Overseas entry score/Law,3,140",
        "Fees",
        ORIGIN,
        {FEE: {}},
    ),
    "an origin's grant under a title of fees": (
        "Length,Home grant/Law,3,900",
        "Fees",
        ORIGIN,
        {FEE: {}, GRANT: {"Law / Home": 900}},
    ),
    "a currency under a title of fees": ("Length,£/Law,3,900", "Fees", (), {FEE: {"Law": 900}}),
    "a deposit under a title of fees": ("Length,Deposit £/Law,3,900", "Fees", (), {FEE: {}}),
    "a grant for those in a longer heading": (
        "Length,Grant zeta overseas/Law,3,900",
        "",
        ORIGIN,
        {GRANT: {"Law / Overseas": 900}},
    ),
    "a coefficient of the grant": (
        "Length,Funding weight/Law,3,1.5",
        "",
        (),
        {ASKED: [], GRANT: {}},
    ),
    "credits beside a fee for each": (
        "Fee per credit,Credits per year,Parking £/Law,10,60,300",
        "",
        (),
        {FEE: {"Law": 600}, "unused": ["Parking £"]},
    ),
    "many credits beside a fee for each": (
        "Fee per credit,Credits per year/Law,10,240",
        "",
        (),
        {"unused": []},
    ),
    "a class's size by its group": (
        "Length,Size of groups/Law,3,20",
        "",
        (),
        {"terms.group_size": {"Law": 20}},
    ),
    "a code in digits": ("Length,Ucas/Law,3,4100", "", (), QUIET),
    "hours by kind and then again": (
        "Department,Hours per group,Hours per student/Law,Arts,400,/Law,Arts,,5",
        "",
        (),
        {"teaching.hours_per_student": {"Law Arts": 5}},
    ),
    "days are not worth naming": ("Tuition,Days/Law,900,5", "", (), QUIET),
    "a compulsory fee": (
        "Length,Compulsory materials fee/Law,3,300",
        "",
        (),
        {FEE: {}, "terms.charges": {"Law": 300}},
    ),
    "the fee of those who pay": ("Length,Paying tuition/Law,3,900", "", (), {ASKED: []}),
    "one origin's fee in other words": (
        "Length,Zeta overseas tuition/Law,3,900",
        "",
        ORIGIN,
        {ASKED: ["tuition"], FEE: {"Law / Overseas": 900}},
    ),
    "a small fee beside the tuition": (
        "Tuition,Zeta fee/Law,9000,1500/Music,9000,/History,9000,",
        "",
        (),
        {ASKED: ["charges"], "terms.charges": {"Law": 1500}},
    ),
    "a small fee of every programme": (
        "Tuition,Zeta fee/Law,9000,1500/Music,,1500/History,,1500",
        "",
        (),
        {ASKED: ["charges"]},
    ),
    "a fee that is small beside the higher tuition": (
        "Home tuition,Overseas tuition,Zeta fee/Law,2000,9000,1500",
        "",
        ORIGIN,
        {"terms.charges": {"Law": 1500}},
    ),
    "a fee that is small only beside another input": (
        "Grant,Zeta fee/Law,9000,1500",
        "",
        (),
        {FEE: {"Law": 1500}},
    ),
    "a second contribution as large as the tuition": (
        "Tuition,Student contribution/Law,9000,8000",
        "",
        (),
        {ASKED: ["ignore"]},
    ),
    "a small contribution beside the tuition": (
        "Tuition,Student contribution/Law,9000,300",
        "",
        (),
        {ASKED: ["charges"]},
    ),
    "a second size of class": ("Group size,Seminar maximum/Law,30,5", "", (), {ASKED: ["ignore"]}),
    "parts after their whole": ("Tuition,Zeta £,Eta £/Law,900,600,300", "", (), QUIET),
    "two parts before their whole, and one other": (
        "Iota £,Zeta £,Eta £,Tuition/Law,77,600,300,900",
        "",
        (),
        {ASKED: ["ignore"]},
    ),
    "parts in only one row": (
        "Tuition,Zeta £,Eta £/Law,900,600,300/Music,800,600,300",
        "",
        (),
        {ASKED: ["ignore", "ignore"]},
    ),
    "parts of an unknown whole": (
        "Length,Iota £,Zeta £,Eta £/Law,3,900,600,300",
        "",
        (),
        {ASKED: ["ignore"] * 3},
    ),
    "the people who fill the posts": ("Staff in post,Zeta/Law,10,12/Music,20,25", "", (), QUIET),
    "more people than could fill the posts": (
        "Staff in post,Zeta/Law,10,12/Music,20,95",
        "",
        (),
        {ASKED: ["ignore"]},
    ),
    "one figure like a year": ("Length,Zeta/Law,3,2000/Music,3,700", "", (), {ASKED: ["ignore"]}),
    "an intake of a past year": ("Length,Intake 2025/Law,3,90", "", (), QUIET),
    "a fee under another thing's semesters": (
        "Tuition,Length/Law,900,3",
        "Zeta per semester",
        (),
        {FEE: {"Law": 900}},
    ),
    "a kind of places beside their total": (
        "Total places,Zeta places/Law,100,80",
        "",
        (),
        {CAP: {"Law": 100}, ASKED: []},
    ),
    "a kind of places that is large in one row": (
        "Places,Zeta places/Law,100,10/Music,100,90",
        "",
        (),
        {ASKED: [""]},
    ),
    "a small figure beside the places": (
        "Places,Zeta group size/Law,100,20",
        "",
        (),
        {"terms.group_size": {"Law": 20}},
    ),
    "kinds of place under their title": (
        "Length,Funded,Contract/Law,3,60,40",
        "Places",
        FUNDING,
        {CAP: {"Law / Funded": 60, "Law / Paying": 40}},
    ),
    "a kind of place beside the places": (
        "Funded places,Contract/Law,60,40",
        "",
        FUNDING,
        {CAP: {"Law / Funded": 60, "Law / Paying": 40}},
    ),
    "a kind with no places around": ("Length,Contract/Law,3,40", "", FUNDING, {CAP: {}}),
    "a fraction beside the places": ("Length,Contract/Law,3,0.4", "Places", FUNDING, {CAP: {}}),
    "a price beside the places": ("Length,Contract/Law,3,90000", "Places", FUNDING, {CAP: {}}),
    "a share beside the places": ("Length,Contract %/Law,3,40", "Places", FUNDING, {CAP: {}}),
    "a target beside the places": ("Length,Contract target/Law,3,40", "Places", FUNDING, {CAP: {}}),
    "a state grant beside the places": (
        "Length,State grant/Law,3,900",
        "Places",
        FUNDING,
        {CAP: {}},
    ),
    "a total that is not the sum of the study years": (
        "Year 1,Year 2,Total/Law,100,90,195",
        "",
        (),
        QUIET,
    ),
    "a fee of two digits under a title of fees": ("Length,Zeta/Law,3,90", "Fees", (), {FEE: {}}),
    "other money under a title of fees": ("Length,Zeta £/Law,3,900", "Fees", (), {FEE: {}}),
    "a code of the programme": ("Length,Zeta key 2/Law,3,4100", "", (), QUIET),
    "a second grant": ("Tuition,Grant,Subsidies/Law,9000,3000,900", "", (), {ASKED: ["ignore"]}),
    "a grade with no count of all staff": (
        "Length,Professors/Law,3,12",
        "",
        (),
        {ASKED: ["in-post"]},
    ),
    "a small kind of places with no total": (
        "Places,Zeta places/Law,100,10",
        "",
        (),
        {CAP: {"Law": 100}, ASKED: []},
    ),
    "a second fee is no part of the first": (
        "Zeta tuition,Eta tuition/Law,900,800",
        "",
        (),
        {FEE: {"Law": 900}, ASKED: ["1"]},
    ),
    "two plain fees": ("Tuition,Fee/Law,900,800", "", (), {FEE: {"Law": 900}, ASKED: ["1"]}),
    "two counts of the staff": (
        "Staff in post,Teaching staff/Law,10,12",
        "",
        (),
        {"staff.in_post": {"Law": 10}},
    ),
    "a total of other things beside the fee": (
        "Tuition,Total/Law,900,5000",
        "",
        (),
        {FEE: {"Law": 900}, ASKED: []},
    ),
    "a total of the fee and its extras": (
        "Tuition,Zeta,Total/Law,900,100,1000",
        "",
        (),
        {FEE: {"Law": 1000}},
    ),
    "a differential with no tuition": (
        "Length,Tuition surcharge/Law,3,900",
        "",
        (),
        {FEE: {}, "terms.charges": {"Law": 900}},
    ),
    "a grant of a named year": ("Grant 2026/Law,900", "", (), {GRANT: {"Law": 900}}),
    "a fee for a credit left empty": (
        "Fee per credit,Credits per year,Length/Law,10,60,3/Music,,60,3",
        "",
        (),
        {FEE: {"Law": 600}},
    ),
    "a fee of one year of entry": (
        "Length,Tuition 2025 cohort,Tuition 2026 cohort/Law,3,900,950",
        "",
        (),
        {"fixed_at_entry": True},
    ),
    "a fee for a cohort with no year": ("Cohort tuition/Law,900", "", (), {"fixed_at_entry": None}),
    "a length beside the study years": (
        "Study year,Students,Length/Law,1,100,3/Law,2,90,3",
        "",
        (),
        {"terms.years": {"Law": 3}},
    ),
    "first-years far over the intake": (
        "Year 1,Year 2/Law,5000,90",
        "",
        (),
        {"unused": ["Sheet1"]},
    ),
    "as many that are called students": (
        "Year 1,Year 2/Law,5000,90",
        "Students",
        (),
        {"unused": []},
    ),
    "one known part of a study year": (
        "Year 1 home,Year 1 evening,Year 2 home,Year 2 evening/Law,80,20,70,10",
        "",
        ORIGIN,
        {"cohorts.students": {"Law 1": 100, "Law 2": 80}},
    ),
    "rates for a list of programmes": (
        "Tuition/Law and History,900/Music,800",
        "",
        (),
        {FEE: {"Law": 900, "History": 900, "Music": 800}},
    ),
    "places for a list of programmes": (
        "Cap/Law and History,200/Music,100",
        "",
        (),
        {CAP: {"Law and History": 200, "Music": 100}},
    ),
    "three payrolls that grow with their staff": (
        "Staff in post,Cost of a post/Law,10,500000/History,11,550000/Music,12,600000",
        "",
        (),
        {"staff.post_cost": dict.fromkeys(NAMES, 50_000)},
    ),
    "a course's hours beside a student's": (
        "Hours per group,Hours per student/Law,4000,5",
        "",
        (),
        {ASKED: ["yearly"]},
    ),
    "groups add up their students and not their fees": (
        "Group,Study year,Students,Tuition/Law,A,1,40,900/Law,B,1,50,900",
        "",
        (),
        {"cohorts.students": {"Law 1": 90}, "cohorts.tuition": {"Law 1": 900}},
    ),
    "a count that is repeated": (
        "Study year,Students/Law,1,40/Law,1,40/Law,2,30",
        "",
        (),
        {"cohorts.students": {"Law 1": 40, "Law 2": 30}},
    ),
}


@pytest.mark.parametrize(("text", "title", "by", "wanted"), **named(CASES))
def test_what_the_columns_give(text, title, by, wanted):
    found = gathered(by, students=0, fee=0)
    assert read_table(found, study_by(by), *table(f"Programme,{text}", title))
    check(found, wanted)
