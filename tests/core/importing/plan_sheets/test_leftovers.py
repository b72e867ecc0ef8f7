"""Figures by programme that nothing has used, known by their size beside the intake."""

import pytest

from core.importing.plan_sheets.tables.leftovers import read_leftovers
from core.project.plan_forms import PLACES, PROGRAMMES
from tests.core.importing.plan_sheets.parts import (
    NAMES,
    ORIGIN,
    gathered,
    named,
    study_by,
)
from tests.core.importing.plan_sheets.test_columns import ASKED, check, table

BOOKS = "terms.on_books"


def each(heads, *figures):
    return "/".join([heads, *(f"{n},{f}" for n, f in zip(NAMES, figures * 3, strict=False))])


ALL = dict.fromkeys(NAMES, 300)
HAS_CAP = [(PROGRAMMES, {"programme": "Law", "cap": 90})]
HAS_PLACES = [(PLACES, {"programme": "Law", "period": 2027, "places": 90})]
# Each programme took 100 students.
LEFTOVERS = {
    "three intakes": (each("Head count", 300), "", {}, {BOOKS: ALL, ASKED: []}),
    "last year's": (each("Head count 2026", 300), "", {}, {BOOKS: ALL}),
    "beside a count": (each("Head count", 300), "", {"students": 600}, {BOOKS: {}}),
    "a row of totals": (each("Head count", 300) + "/Total,900", "", {}, {BOOKS: ALL}),
    "a row for a part of the students": (
        each("Head count", 300) + "/Home,700",
        "",
        {"by": ORIGIN},
        {BOOKS: ALL},
    ),
    "money": (each("Zeta £", 300), "", {}, {ASKED: []}),
    "another input": (each("Tuition", 300), "", {}, {ASKED: []}),
    "a part of them": (each("Of which zeta", 300), "", {}, {ASKED: []}),
    "a fraction among them": (each("Zeta", 300, 300.5), "", {}, {ASKED: []}),
    "all who are enrolled": (each("Total enrolled", 300), "", {}, {BOOKS: ALL}),
    "some who are enrolled": (each("Enrolled", 300), "", {}, {ASKED: [""], BOOKS: {}}),
    "a total of something": (each("Total", 300), "", {}, {ASKED: [""], BOOKS: {}}),
    "a total of students": (each("Total", 300), "Students", {}, {BOOKS: ALL}),
    "origins that do not add up to them": (
        each("Head count,Home,Overseas", "300,100,50"),
        "",
        {"by": ORIGIN},
        {BOOKS: ALL},
    ),
    "next year's figure near the intake": (each("Zeta 2027", 110), "", {}, {ASKED: [""]}),
    "the same beside a cap": (each("Zeta 2027", 110), "", {"rows": HAS_CAP}, {ASKED: []}),
    "the same beside places": (each("Zeta 2027", 110), "", {"rows": HAS_PLACES}, {ASKED: []}),
    "the same under a title of places": (each("Zeta 2027", 110), "Places", {}, {ASKED: []}),
    "classes with no students": (each("Classes", 4), "", {}, {"groups": []}),
    "classes by study year": (
        each("Year 1 head count,Year 1 classes", "100,4"),
        "",
        {},
        {"groups": [12]},
    ),
    "classes in all beside a study year's": (
        each("Year 1 head count,Year 1 classes,Classes", "100,4,10"),
        "",
        {},
        {"groups": [30]},
    ),
}


@pytest.mark.parametrize(("text", "title", "known", "wanted"), **named(LEFTOVERS))
def test_what_a_table_that_nothing_used_gives(text, title, known, wanted):
    found = gathered(**{"students": 0, "fee": 0} | known)
    read_leftovers(found, study_by(known.get("by", ())), *table(f"Programme,{text}", title), False)
    check(found, wanted)


def test_columns_are_not_asked_about_twice():
    found = gathered()
    read_leftovers(found, study_by(), *table(each("Programme,Zeta 2027", 110)), True)
    assert found.inquiry.questions == []


def test_the_first_table_of_classes_gives_their_size_from_all_its_students():
    found = gathered()
    for figures in ("120,40,4", "200,40,4"):
        text = each("Programme,Total,Zeta head count,Classes", figures)
        read_leftovers(found, study_by(), *table(text), False)
    assert found.class_size[0] == 30
