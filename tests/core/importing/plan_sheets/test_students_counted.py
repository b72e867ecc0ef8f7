"""The students, fees and lengths that the sheets have given so far, and averages over them."""

import numpy as np
import pytest

from core.data.streams import Label
from core.importing.plan_sheets import mixing, payers
from core.importing.plan_sheets.averages import averages
from core.importing.plan_sheets.headings import read_heading
from core.importing.plan_sheets.strangers import settle_strangers
from core.project.plan_forms import CENSUSES, NORMS, PROGRAMMES, STUDENTS
from tests.core.importing.plan_sheets.parts import (
    FUNDING,
    ORIGIN,
    gathered,
    named,
    roll,
    sheet_of,
    table_of,
)


def test_the_price_list_gives_the_largest_fee_where_no_sheet_does():
    found = gathered(fee=0)
    found.listed_fee = 9000
    assert found.largest_fee == 9000


def test_of_several_years_counts_the_latest_is_on_the_books():
    years = {2025: 240, 2026: 330}
    rows = [(CENSUSES, {"period": y, "study_year": 1, "students": n}) for y, n in years.items()]
    assert gathered(students=0, rows=rows).students("") == pytest.approx(330)


def test_the_other_programmes_share_what_ones_count_leaves():
    found = gathered(rows=roll("Law", 400))
    assert [found.students(name) for name in ("Law", "Music")] == pytest.approx([400, 100])


def test_a_programmes_own_length_beats_the_usual_one():
    rows = [(PROGRAMMES, {"programme": "Law", "years": 5})]
    found = gathered(rows=rows, years=3)
    assert sorted(found.lengths) == [3, 3, 5]
    assert np.isnan(gathered(rows=rows).lengths).sum() == 2


# Each of the two study years has half of the students, and each programme a third.
AVERAGES = {
    "a study year beside all years": ("discount", {("", 1): 0.3, ("", None): 0.1}, 0.2),
    "a ratio of nought": ("hours_per_post", {("Law", None): 600, ("Music", None): 0}, 600),
    "a study year with nobody in it": ("discount", {("", 5): 0.3}, 0.3),
}


@pytest.mark.parametrize(("name", "given", "mean"), **named(AVERAGES))
def test_the_average_of_an_uneven_norm(name, given, mean):
    found = gathered()
    found.uneven[(PROGRAMMES if name == "discount" else NORMS).field(name)] = given
    assert [value for _, _, value in averages(found)] == pytest.approx([mean])


@pytest.mark.parametrize(
    ("scope", "grant", "beside"),
    [("Paying", 900, True), ("Paying", None, None), ("Law / Paying", 900, None)],
)
def test_a_grant_for_all_who_pay_comes_beside_their_fee(scope, grant, beside):
    found = gathered(FUNDING, rows=[(PROGRAMMES, {"programme": scope, "grant": grant})])
    payers.ask_about_grant_places(found)
    assert found.norms.get("grant_beside_fee") is beside


def test_a_grant_that_is_named_for_all_students_comes_beside_the_fee():
    found = gathered()
    found.headings.append(read_heading("Grant for all students", PROGRAMMES.figures))
    payers.ask_about_grant_places(found)
    assert found.norms["grant_beside_fee"]


SHARE = ["Programme", "Zeta fee", "Eta fee", "Eta, %"]
BY_STAGE = ["Programme", "Kind", "Year 1", "Year 2"]


def by_kind(*kinds):
    return [BY_STAGE, *(["Law", kind, 40, 30] for kind in kinds)]


PARTS = {
    "two origins": (by_kind("Home", "Overseas"), (), ("Home", "Overseas")),
    "origins that the intake has": (by_kind("Home", "Overseas"), ORIGIN, None),
    "three origins and their total": (
        by_kind("Scottish", "RUK", "International", None, "Total"),
        (),
        ("Scottish", "RUK", "International"),
    ),
    "origins that the intake has under another heading": (
        by_kind("Home", "Overseas"),
        ("Campus", "Home", "Overseas"),
        None,
    ),
    "a programme with a word for funding": (
        [["Programme", "Year 1", "Year 2"], ["Law", 40, 30], ["Public Health", 40, 30]],
        (),
        None,
    ),
    "two fees and a share": ([SHARE, ["Law", 900, 1800, 20]], (), ("Zeta", "Eta")),
    "two fees and another share": ([[*SHARE[:3], "Iota, %"], ["Law", 900, 1800, 20]], (), None),
    "one fee and a share": ([["Programme", *SHARE[2:]], ["Law", 1800, 20]], (), None),
    "a fee for a part of the intake": (
        [SHARE, ["Law", 900, 1800, 20]],
        ("Campus", "Zeta", "Iota"),
        None,
    ),
}


@pytest.mark.parametrize(("rows", "by", "members"), **named(PARTS))
def test_the_parts_that_a_count_has_and_the_intake_lacks(rows, by, members):
    parts = mixing.parts_counted(gathered(by).names.streams, [(sheet_of(rows), table_of(rows))])
    assert (parts and parts.members) == members


def merged(rows, **norms):
    """Each programme's terms, once its home and overseas students are one stream again."""
    found, streams = gathered(ORIGIN, 0, 0, rows, **norms), gathered().names.streams
    mixing.merge_parts(found, streams, Label("", "origin", ORIGIN[1:]))
    return {row.programme: row for row in found.tables[PROGRAMMES.name].values()}


def test_a_programme_with_one_kind_of_students_has_their_fee():
    fees = {"Home": 1000, "Overseas": 3000}
    rows = [(PROGRAMMES, {"programme": scope, "tuition": fee}) for scope, fee in fees.items()]
    terms = merged([*rows, *roll("Law / Home", 100), *roll("History / Overseas", 100)])
    # Music has no count, so it has the university's mix.
    assert {name: row.tuition for name, row in terms.items()} == pytest.approx(
        {"Law": 1000, "History": 3000, "Music": 2000}
    )


def test_a_charge_for_some_students_is_spread_over_all():
    rows = [(PROGRAMMES, {"programme": "Overseas", "charges": 400})]
    assert merged([*rows, *roll("Home", 90), *roll("Overseas", 30)])["Law"].charges == 100


def test_paying_students_follow_the_mix_of_each_years_intake():
    rows = [
        *roll("Law", 100, 100, 100),
        (PROGRAMMES, {"programme": "Law / Paying", "on_books": 90}),
    ]
    found = gathered(FUNDING, 0, rows=rows)
    found.intakes = np.tile([80.0, 70, 60], (6, 1))
    found.intakes[found.names.streams.rows("Paying")] = [20, 30, 40]
    mixing.part_study_years(found)
    assert [found.students("Law / Paying", year) for year in (1, 2, 3)] == [40, 30, 20]


def test_a_parts_fee_is_no_count_of_its_students():
    rows = [*roll("Law", 100, 100), (PROGRAMMES, {"programme": "Law / Paying", "tuition": 900})]
    found = gathered(FUNDING, 0, rows=rows)
    mixing.part_study_years(found)
    assert [*found.tables[STUDENTS.name]] == [("Law", 1), ("Law", 2)]


def settled(*rows):
    found = gathered(students=0, fee=0, rows=rows)
    found.strangers["Zeta"] = found.place
    settle_strangers(found)
    return found.inquiry.questions


def test_an_unknown_name_is_taken_for_the_programme_whose_intake_its_first_years_match():
    (question,) = settled(*roll("Zeta", 100, 300), *roll("Law", 100), *roll("Music", 100))
    assert question.assumed == "History"


def test_an_unknown_name_with_no_figures_is_only_noted():
    assert [bool(question.choices) for question in settled()] == [False]


def test_only_the_latest_first_years_match_an_unknown_name_with_a_programme():
    names = ("Zeta", "Law", "Music")
    rows = [row for name in names for row in roll(name, 100, form=CENSUSES, period=2026)]
    (question,) = settled(*rows, *roll("Zeta", 90, form=CENSUSES, period=2025))
    assert question.assumed == "History"


def test_a_name_that_is_asked_about_is_not_noted_as_well():
    (question,) = settled(*roll("Zeta", 500))
    assert question.key == "Zeta programme"
