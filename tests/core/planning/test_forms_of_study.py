"""Full-time and part-time students give the same plan, wherever a table tells them apart."""

from itertools import product

import pytest

from core.planning.tie_out import standing_plan

NAMES, FORMS, YEARS = (
    ("Law", "History", "Biology", "Physics"),
    ("Full-time", "Part-time"),
    range(2017, 2027),
)
STREAMS = [*product(NAMES, FORMS)]
FACULTIES = {"Faculty of Arts": NAMES[:2], "Faculty of Science": NAMES[2:]}


def intake(name, form, year):
    return 50 + 17 * STREAMS.index((name, form)) + (year * year * len(name + form)) % 11


def summed(label, names, form):
    return [label, *(sum(intake(name, form, year) for name in names) for year in YEARS)]


def down(figure=intake, years=YEARS):
    rows = ([*one, *(figure(*one, year) for year in years)] for one in STREAMS)
    return [["Programme", "Mode", *years], *rows]


def by_stream(plan, values):
    return [values[plan.streams.rows(" / ".join(one))].sum() for one in STREAMS]


HISTORIES = {
    "forms across, beside applications with forms down": {
        "Intake": [
            ["Year", "Programme", *FORMS],
            *(
                [y, name, *(intake(name, form, y) for form in FORMS)]
                for y in YEARS
                for name in NAMES
            ),
        ],
        "Applications": down(lambda *cell: 4 * intake(*cell) + 1),
    },
    "a faculty between each form and its programmes": {
        "Intake": [
            ["Programme", *YEARS],
            *(
                summed(label, names, form)
                for form in FORMS
                for label, names in (
                    (form, NAMES),
                    *(
                        pair
                        for faculty, own in FACULTIES.items()
                        for pair in ((faculty, own), *((name, [name]) for name in own))
                    ),
                )
            ),
        ]
    },
    "a sheet for each programme": {
        "Intake": [],
        **{
            name: [
                ["Year", "Mode", "Applications", "Enrolled"],
                *(
                    [y, f, 4 * intake(name, f, y) + 1, intake(name, f, y)]
                    for y in YEARS
                    for f in FORMS
                ),
            ]
            for name in NAMES
        },
    },
}


@pytest.mark.parametrize("shape", HISTORIES)
def test_the_last_intake(office, shape):
    plan = standing_plan(office(**HISTORIES[shape]))
    assert by_stream(plan, plan.basis.past[:, 0]) == [intake(*one, 2026) for one in STREAMS]


def places(name, form, year=2027):
    return (200 if form == FORMS[0] else 210) + len(name) + year % 5


WIDE = [[name, *(places(name, form) for form in FORMS)] for name in NAMES]
PLACES = {
    "before their total": [
        ["Places 2027"],
        ["Programme", *FORMS, "Total"],
        *([*r, r[1] + r[2]] for r in WIDE),
    ],
    "of which": [
        ["Places 2027"],
        ["Programme", "Total", *(f"of which {form}" for form in FORMS)],
        *([name, sum(own), *own] for name, *own in WIDE),
    ],
    "under each year": [
        ["Places"],
        ["Programme", 2026, None, 2027],
        [None, *FORMS * 2],
        *([name, *(places(name, f, y) for y in (2026, 2027) for f in FORMS)] for name in NAMES),
    ],
}


@pytest.mark.parametrize("shape", PLACES)
def test_the_places(office, shape):
    plan = standing_plan(office(Intake=down(), Data=PLACES[shape]))
    assert by_stream(plan, plan.basis.places[:, 0]) == [places(*one) for one in STREAMS]


def test_another_table_s_columns_do_not_part_the_streams_again(office):
    rows = ([y, name, 900, 950, 7] for y in YEARS for name in NAMES)
    study = office(Intake=down(), Data=[["Year", "Programme", *FORMS, "Rank"], *rows])
    assert len(study.panel.streams) == len(STREAMS)


def test_everyone_s_departments_teach_a_form_that_has_its_own_ratio(office):
    norms = [["Length", 1], ["Students per post", 10], ["Students per post (part-time)", 50]]
    staff = [["Department", "Staff in post"], ["Arts", 30], ["Sciences", 10]]
    plan = standing_plan(office(Intake=down(), Norms=norms, Staff=staff))
    needed = sum(intake(*one, 2026) / (10 if one[1] == FORMS[0] else 50) for one in STREAMS)
    assert plan.resolved.lessons.departments == ("Arts", "Sciences")
    assert plan.last_year.hours.ravel() == pytest.approx([0.75 * needed, 0.25 * needed])


def test_a_fee_for_a_form_that_a_programme_lacks_is_no_misspelling(office):
    fees = [
        ["Programme", *(f"Tuition ({form})" for form in FORMS)],
        *([n, 900, 500] for n in NAMES),
    ]
    notes = [str(one.message) for one in office(Intake=down()[:-1], Fees=fees).questions]
    assert not any("misspelling" in note for note in notes)


def test_a_fee_is_for_the_form_that_its_heading_names_among_other_words(office):
    fees = [["Programme", "Length", "Part-time fee (SAAS)"], *([name, 1, 500] for name in NAMES)]
    terms = office(Intake=down(), Fees=fees).project.planning.inputs.terms
    assert {row.programme for row in terms if row.tuition} == {f"{n} / Part-time" for n in NAMES}


FUNDINGS, STUDY_YEARS = ("State-funded", "Fee-paying"), ("Year 1", "Year 2")
KINDS = [*product(FORMS, FUNDINGS)]


def counted(form, funding, year="Year 1"):
    return 40 + 10 * KINDS.index((form, funding)) - 5 * STUDY_YEARS.index(year)


CELLS = [(form, year, funding) for form in FORMS for year in STUDY_YEARS for funding in FUNDINGS]
ROLLS = {
    "three rows of headings": [
        *(["Programme" * (not row), *own] for row, own in enumerate(zip(*CELLS, strict=True))),
        *([name, *(counted(form, paid, year) for form, year, paid in CELLS)] for name in NAMES),
    ],
    "a column for each funding": [
        ["Programme", "Mode", "Study year", *FUNDINGS],
        *(
            [*one, y, *(counted(one[1], u, y) for u in FUNDINGS)]
            for one in STREAMS
            for y in STUDY_YEARS
        ),
    ],
    "an outline": [
        ["Programme", *STUDY_YEARS],
        *(
            row
            for name, form in STREAMS
            for row in (
                *[[name]] * (form == FORMS[0]),
                [form],
                *([paid, *(counted(form, paid, y) for y in STUDY_YEARS)] for paid in FUNDINGS),
            )
        ),
    ],
}


@pytest.mark.parametrize("shape", ROLLS)
def test_a_roll_by_form_and_funding(office, shape):
    # These counts are the same in every year, as filled places are.
    intake = [["Year", "Programme", *(form for form, _ in KINDS)], [None, None, *FUNDINGS * 2]]
    intake += [[year, name, *(counted(*one) for one in KINDS)] for year in YEARS for name in NAMES]
    students = standing_plan(office(Intake=intake, Roll=ROLLS[shape])).resolved.students
    expected = [[counted(*one, year) for year in STUDY_YEARS] for one in KINDS]
    assert sorted(students.tolist()) == sorted(expected * len(NAMES))


def test_the_heading_of_the_levels_does_not_name_the_figures(office):
    rows = [
        [level, name, *[50] * len(YEARS)]
        for level in ("бакалавриат", "магистратура")
        for name in NAMES
    ]
    assert office(Intake=[["Уровень", "Направление", *YEARS], *rows]).panel.names == ("Intake",)


def test_a_row_of_which_under_the_closing_total_is_not_counted(office):
    total = ["Total", None, *(sum(intake(*one, year) for one in STREAMS) for year in YEARS)]
    part = ["of which full-time", None, *summed("", NAMES, FORMS[0])[1:]]
    study = office(Intake=[*down(), total, part])
    assert len(study.panel.streams) == len(STREAMS)
    assert not any(one.choices for one in study.questions)


def test_sums_that_have_the_same_words_make_no_faculty(office):
    rows = [["Programme", *YEARS]]
    for names in FACULTIES.values():
        rows += [
            *(summed(n, [n], FORMS[0]) for n in names),
            summed("Total for level", names, FORMS[0]),
        ]
    assert not any(office(Intake=rows).panel.faculties)
