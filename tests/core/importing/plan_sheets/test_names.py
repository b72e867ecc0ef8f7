"""The scope that a planning sheet's words name, and whether those students pay."""

from itertools import product

import pytest

from core.data.scopes import Scopes
from core.data.streams import Label, stream_name
from core.importing.plan_sheets import prices
from core.importing.plan_sheets.naming import Names
from core.project.planning import PlanInputs, ProgrammeInputs


def streams_of(programme=("Law", "History"), attributes=(), **breakdowns):
    """Every programme with every member. An attribute is a kind, and each stream's member."""
    parts = {"programme": programme} | breakdowns
    keys = [*product(*parts.values())]
    labels = [
        Label(kind, kind, own) for kind, own in zip(parts, zip(*keys, strict=True), strict=True)
    ]
    labels += [Label(kind, kind, own, part=False) for kind, own in attributes]
    return Scopes(tuple(map(stream_name, keys)), tuple(labels))


def names_of(*programmes, codes=None, **breakdowns):
    return Names(streams_of(programmes or ("Law", "History"), **breakdowns), codes)


TIMES, ORIGINS, FUNDING = ("Full-time", "Part-time"), ("Home", "Overseas"), ("Funded", "Paying")


@pytest.mark.parametrize(
    ("heading", "cells", "kind"),
    [
        ("Zeta", ["FT", "PT"], "form"),
        ("Zeta", ["Law", "History"], "programme"),
        ("Zeta", ["Law"], "programme"),
        ("Zeta", ["Law", "Eta", "Theta", "Iota", "Kappa"], "programme"),
        ("Zeta", ["Eta", "Theta"], None),
        ("Mode", ["Eta", "Theta"], "form"),
        ("Mode", ["Law", "Full-time"], "form"),
        ("Zeta", ["FT", "PT", *"abcdghijklm"], None),
    ],
)
def test_the_label_that_a_column_holds(heading, cells, kind):
    label = names_of(form=TIMES).label_of(heading, cells)
    assert (label and label.kind) == kind


@pytest.mark.parametrize(
    ("members", "text", "scope"),
    [
        (TIMES, "PT", "Part-time"),
        (("Day intake", "Evening intake"), "evening", "Evening intake"),
        (("Day intake", "Evening intake"), "ev", None),
        (("Evening", "Evening online"), "Evening", "Evening"),
        (("Part-time", "Part-time online"), "Part-time", "Part-time"),
        (("Law", "Day"), "Law", "Law (form)"),
        (TIMES, "Zeta", None),
    ],
)
def test_a_member_in_other_words(members, text, scope):
    names = names_of(form=members)
    assert names.member(names.streams.labels[1], text) == scope


def test_a_column_names_members_that_are_called_after_their_sheets():
    names = names_of(form=("Day intake", "Evening intake"))
    assert names.label_of("Zeta", ["Day", "Evening"]).kind == "form"


def test_a_programme_is_not_known_by_its_first_letters():
    names = names_of()
    assert names.member(names.streams.labels[0], "hist") is None


def test_a_name_of_a_programme_and_a_faculty_is_the_programmes():
    names = names_of(attributes=[("faculty", ("Law", "Arts"))])
    assert names.qualifier("law") == "Law"


def test_a_name_of_a_part_and_an_attribute_is_the_parts():
    names = names_of("Law", campus=("North", "South"), attributes=[("faculty", ("North",) * 2)])
    assert names.qualifier("north") == "North"


@pytest.mark.parametrize(
    ("programmes", "codes", "text", "scope"),
    [
        (("101 Law", "102 Law"), None, "Law (102)", "102 Law"),
        (("101 Law", "History"), None, "Law (102)", None),
        (("Law", "History"), {"101": "Law"}, "Law (101)", "Law"),
        (("Law", "History"), {"101": "Law"}, "Law (102)", None),
    ],
)
def test_a_code_beside_a_name_must_be_the_programmes(programmes, codes, text, scope):
    assert names_of(*programmes, codes=codes).scope(text) == scope


@pytest.mark.parametrize(
    ("programmes", "level", "scopes"),
    [
        (("Law", "History", "MSc Finance"), "Undergraduate", ["History", "Law"]),
        (("Law", "History", "MSc Finance"), "Postgraduate", ["MSc Finance"]),
        (("Law", "History"), "Undergraduate", []),
        (("Law", "Bachelor of Music", "MSc Finance"), "Postgraduate", ["MSc Finance"]),
    ],
)
def test_the_programmes_of_a_level(programmes, level, scopes):
    assert names_of(*programmes).of_level(level) == scopes


def test_a_level_that_is_a_breakdown_is_not_sought_in_the_names():
    names = names_of("Law", "MSc Finance", level=("Undergraduate", "Postgraduate"))
    assert names.of_level("Postgraduate") == []


def test_a_name_beside_a_level_is_the_plainest_programme_with_both():
    names = names_of("Finance", "MSc Finance", "MSc Finance and Law", "MSc Art")
    assert names.at_level("Finance", ["Postgraduate"]) == "MSc Finance"


def test_an_exception_names_a_programme():
    names = names_of()
    assert [names.all_but(f"Fee except {one}") for one in ("Law", "Zeta")] == [["History"], []]


@pytest.mark.parametrize(("label", "scopes"), [("Joint fee", ["Law (joint)"]), ("Basic fee", [])])
def test_a_word_in_brackets_names_its_programmes_unless_it_is_short(label, scopes):
    assert names_of("Law (joint)", "History (BA)").programmes_in(label)[0] == scopes


@pytest.mark.parametrize(
    ("text", "scope"),
    [
        ("Evening, paying", "Evening / Paying"),
        ("Paying", "Paying"),
        ("Zeta for the evening", None),
    ],
)
def test_a_qualifier_may_name_several_members(text, scope):
    assert names_of(form=("Day", "Evening"), funding=FUNDING).qualifier(text) == scope


@pytest.mark.parametrize(
    ("heading", "scope"),
    [
        ("Ov.", "Overseas"),
        ("Hi", None),
        ("Ar", None),
        ("Fee, overseas", "Overseas"),
        ("History", "History"),
    ],
)
def test_whose_a_column_is(heading, scope):
    faculties = [("faculty", ("Arts",) * 4)]
    assert names_of(origin=ORIGINS, attributes=faculties).whose(heading) == scope


def test_an_empty_heading_is_for_no_member():
    assert names_of(form=("Evening",)).whose("") is None


def test_a_member_named_after_its_sheet_is_known_by_its_own_word():
    assert (
        names_of(form=("Day intake", "Evening intake")).named_in("Evening fees") == "Evening intake"
    )


@pytest.mark.parametrize(
    ("members", "heading", "scope"),
    [
        (("Contract", "Private", "Funded"), "Contract places", "Contract"),
        (("Budget", "Paying"), "Contract places", "Paying"),
    ],
)
def test_the_kind_of_a_place(members, heading, scope):
    assert names_of(funding=members).kind_of_place(heading) == scope


@pytest.mark.parametrize(
    ("title", "scope"),
    [
        ("Fall fees", "Fall"),
        ("Students, Fall 2026", None),
        ("Places, Fall 2027", "Fall"),
        ("Overseas students 2026", "Overseas"),
        ("Postgraduate fees", "Postgraduate"),
        ("Fees", None),
    ],
)
def test_the_members_that_a_title_names(title, scope):
    levels = [("level", ("Undergraduate",) * 4 + ("Postgraduate",) * 4)]
    names = names_of(term=("Fall", "Spring"), origin=ORIGINS, attributes=levels)
    assert names.named_in(title) == scope


def test_one_known_name_makes_a_column_known():
    assert [names_of().known(cells) for cells in (["Law", "Zeta"], ["Zeta"])] == [True, False]


@pytest.mark.parametrize(
    ("funding", "paying"),
    [
        ("Non-paying", False),
        ("Non-paying students", False),
        ("Paying: no", False),
        ("Paid places, no more than", True),
    ],
)
def test_who_pays(funding, paying):
    assert prices.pays(funding) is paying


def test_a_title_of_fees_counts_no_students():
    titles = ["Fees", "Entrants and fees", "Zeta", "Fee waivers"]
    assert [*filter(prices.heads_fees, titles)] == ["Fees"]


def test_a_given_share_of_payers_beats_the_fundings_name():
    inputs = PlanInputs(terms=[ProgrammeInputs(programme="Paying", paying=0.8)])
    terms = prices.with_payers(inputs, streams_of(funding=FUNDING)).terms
    assert {row.programme: row.paying for row in terms} == {"Funded": 0, "Paying": 0.8}
