import gettext

import openpyxl
import pytest

from core import api
from core.commands.parser import run_command
from core.errors import InputError
from core.exporting.template import write_template
from core.importing.opening import open_study
from core.importing.options import Roles
from core.project.plan_forms import NORMS, ROW_FORMS
from core.project.plan_updates import with_inputs, with_sheets
from core.project.planning import Cohort, Norms, PlanInputs, Planning, ProgrammeInputs, Teaching
from core.project.study import Study
from core.text.message import use_catalogue
from resources.makers.workbooks import write_example
from tests.plans import college, college_sheets, inputs_for, plan_of, small_study
from ui.folders import RESOURCES

HISTORY = [["Programme", "Year", "Intake"]] + [
    [name, year, 40 + year % 7] for name in ("Law", "Art") for year in range(2020, 2027)
]


def opened(tmp_path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in {"Intake": HISTORY, **sheets}.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "office.xlsx")
    return open_study(tmp_path / "office.xlsx")


def test_sheets_as_offices_type_them(tmp_path):
    result = opened(
        tmp_path,
        Fees=[
            ["Our programmes"],
            [],
            ["PROGRAM", "Duration", "Tuition fee, €", "Discount (%)"],
            ["law ", 4, "1.200", 12],
            ["Art", "3", "950,50", "5 %"],
            ["Total", None, 2150],
        ],
        Now=[["Programme", "Year 1", "Year 2"], ["Law", 44, "n/a"], ["Art", 41, 38]],
        Load=[
            ["Programme", "Year of study", "Department", "Hours/group"],
            ["Law", 1, "Maths", 60],
            [None, None, "maths", 40],
            [None, 2, "Own", 300],
        ],
        Rules=[["Group size", 30], ["Hours per post", "900"]],
    )
    assert result.warnings == ()
    assert result.study.panel.names == ("Intake",)
    assert result.study.project.planning.counted == 2026
    assert result.study.project.planning.inputs == PlanInputs(
        norms=Norms(group_size=30, hours_per_post=900, currency="€"),
        terms=[
            ProgrammeInputs(programme="Law", years=4, tuition=1200, discount=0.12),
            ProgrammeInputs(programme="Art", years=3, tuition=950.5, discount=0.05),
        ],
        cohorts=[
            Cohort(programme=p, study_year=y, students=n)
            for p, y, n in (("Law", 1, 44), ("Art", 1, 41), ("Art", 2, 38))
        ],
        teaching=[
            Teaching(programme="Law", study_year=1, department="Maths", hours_per_group=100),
            Teaching(programme="Law", study_year=2, department="Own", hours_per_group=300),
        ],
    )


def test_tuition_over_the_years_is_history(tmp_path):
    fees = [["Programme", "Year", "Tuition"], *HISTORY[1:]]
    study = opened(tmp_path, Fees=fees).study
    assert "Tuition" in study.panel.names
    assert study.project.planning.inputs == PlanInputs()


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (["Art", "soon"], "cell B3: Cap “soon” is not a number"),
        (["Art", -4], "Cap must be at least 0"),
        (["LAW", 5], "cell A3: “LAW” is given twice"),
    ],
)
def test_a_fault_names_its_cell(tmp_path, row, message):
    with pytest.raises(InputError, match=message):
        opened(tmp_path, Programmes=[["Programme", "Cap"], ["Law", 50], row])


def test_an_unknown_programme_is_pointed_out(tmp_path):
    (warning,) = opened(tmp_path, Programmes=[["Programme", "Cap"], ["Zoology", 50]]).warnings
    assert "cell A2: “Zoology” has no intake history" in str(warning)


def test_a_second_reading_takes_the_workbooks_changes_and_keeps_the_users():
    def then(study, planning):
        return Study(study.project.but(planning=planning), study.imported)

    read, study = inputs_for(), small_study(Planning())
    law, art = read.terms
    study = then(study, with_sheets(study, read, ()))
    study = then(study, with_inputs(study, read.but(terms=[law.but(cap=90), art], teaching=[])))
    newer = read.but(terms=[law.but(tuition=1100)], norms=read.norms.but(group_size=20))
    assert with_sheets(study, newer, ()).inputs == newer.but(
        terms=[law.but(cap=90, tuition=1100)], teaching=[]
    )


def terms_of(result):
    law = result.study.project.planning.inputs.terms[0]
    return {name: value for name, value in law if value is not None and name != "programme"}


@pytest.mark.parametrize(
    "headings",
    [
        [
            "Programme",
            "Duration (semesters)",
            "Fee per semester, $'000",
            "Discount, %",
            "Maximum intake 2027",
        ],
        [
            "Направление",
            "Срок обучения, семестров",
            "Стоимость обучения за семестр, тыс. руб.",
            "Скидка, %",
            "КЦП 2027 г.",
        ],
        ["专业", "学制（学期）", "每学期学费（千元）", "折扣（%）", "2027年招生名额"],
        [
            "Studiengang",
            "Regelstudienzeit (Semester)",
            "Gebühr je Semester in T€",
            "Rabatt in Prozent",
            "Studienplätze 2027/28",
        ],
        [
            "Carrera",
            "Duración (semestres)",
            "Arancel semestral (miles de pesos)",
            "% de descuento",
            "Plazas 2027",
        ],
        [
            "Filière",
            "Durée en semestres",
            "Frais de scolarité par semestre (k€)",
            "Remise (%)",
            "Capacité d’accueil",
        ],
        [None, "Semesters", "Tuition (thousands per semester)", "Discount per cent", "Places"],
    ],
)
def test_units_in_headings_and_a_year_in_the_title(tmp_path, headings):
    rows = [["2027/28"], [], headings, ["Law", 7, 4.5, 1, 40], ["Art", 6, 3, 1, 30]]
    result = opened(tmp_path, **{"Plan 2027": rows})
    terms, places = terms_of(result), result.study.project.planning.inputs.places
    assert (terms.pop("cap") if not places else places[0].places) == 40
    assert terms == {"years": 3.5, "tuition": 9000, "discount": 0.01}


@pytest.mark.parametrize(
    ("headings", "row", "answer", "terms"),
    [
        (
            ["Tuition (home)", "Tuition (international)"],
            [1000, 9000],
            "Data tuition=2",
            {"tuition": 9000},
        ),
        (["Tuition per credit"], [50], "Data Tuition per credit periods=30", {"tuition": 1500}),
        (["Tuition per module", "Cap"], [50, 40], "Data Tuition per module=ignore", {"cap": 40}),
        (
            ["Length", "Annual charge"],
            [3, 900],
            "Data Annual charge=tuition",
            {"years": 3, "tuition": 900},
        ),
        (["Стоимость в месяц"], [100], "Data Стоимость в месяц periods=10", {"tuition": 1000}),
        (["Бюджетные места", "Платные места"], [10, 30], "Data cap=sum", {"cap": 40}),
        (["Discount"], [1], "Data Discount per cent=one", {"discount": 0.01}),
    ],
)
def test_what_is_not_understood_is_asked(tmp_path, headings, row, answer, terms):
    opened(tmp_path, Data=[["Programme", *headings], ["Law", *row]])
    with pytest.raises(InputError, match=f'--answer "{answer}"'):
        api.plan(tmp_path / "office.xlsx")
    roles = Roles(answers=(tuple(answer.split("=")),))
    assert terms_of(open_study(tmp_path / "office.xlsx", roles)) == terms


def test_sheets_about_other_things_ask_nothing(tmp_path):
    result = opened(
        tmp_path,
        Rooms=[["Room", "Capacity", "Cost"], ["A1", 40, 7], ["A2", 90, 9]],
        Contacts=[["Programme", "Head", "Phone", "ECTS"], ["Law", "Dean", 5551, 180]],
    )
    assert result.study.project.planning.inputs == PlanInputs()
    assert all(table.role != "inputs" for table in result.study.project.sources[0].tables)


def test_a_sheet_of_fees_for_each_year_is_history_and_a_column_for_each_is_a_fee_table(tmp_path):
    yearly = {
        f"Fees {y}": [["Programme", "Tuition"], ["Law", y], ["Art", 9]] for y in (2024, 2025, 2026)
    }
    assert opened(tmp_path, **yearly).study.project.planning.inputs == PlanInputs()
    rows = [["Programme", "Length", "Tuition 2027", "Tuition 2028"], ["Law", 3, 100, 120]]
    fees = opened(tmp_path, Programmes=rows).study.project.planning.inputs.fees
    assert [(fee.period, fee.tuition) for fee in fees] == [(2027, 100), (2028, 120)]


def test_inputs_join_by_columns_of_breakdowns_and_by_headings(tmp_path):
    sheets = college_sheets()
    sheets["Programmes"] = [
        ["Faculty", "Programme", "Form", "Length", "Places (funded)", "Dropout, %"],
        ["Social", "Law", "full-time", 4, 25, None],
        [None, None, "part-time", 5, None, None],
        ["Health", None, None, 3, None, 12],
    ]
    terms = college(tmp_path, sheets).project.planning.inputs.terms
    assert {t.programme: t.paying for t in terms[:2]} == {"Funded": 0, "Fee-paying": 1}
    assert [(t.programme, t.years, t.cap, t.retention) for t in terms[2:]] == [
        ("Law / Full-time", 4, None, None),
        ("Law / Full-time / Funded", None, 25, None),
        ("Law / Part-time", 5, None, None),
        ("Health", 3, None, 0.88),
    ]


def test_a_price_lists_title_gives_its_unit_and_a_length_may_stand_beside_the_intake(tmp_path):
    years = range(2020, 2027)
    sheets = {
        "Приём": [
            ["Направление", "Срок обучения", *years],
            ["Право", 4, *[50] * 7],
            ["Дизайн", 2, *[20] * 7],
        ],
        "Стоимость": [
            ["Стоимость обучения, тыс. руб. за семестр"],
            ["Направление", *years],
            ["Право", *range(60, 67)],
            ["Дизайн", *range(70, 77)],
        ],
    }
    plan = plan_of(college(tmp_path, sheets))
    assert plan.figures["revenue"].planned[:, 0].tolist() == [200 * 132_000, 40 * 152_000]
    assert plan.resolved.inputs.norms.currency == "руб"


def test_a_yield_is_only_for_a_stage_before_enrolment(tmp_path):
    for name, intake in (("Зачислено", 40), ("Bewerbungen", 10)):
        history = [["Programme", "Year", name], *(["Law", year, 40] for year in range(2020, 2027))]
        sheets = {"Data": history, "Programmes": [["Programme", "Yield"], ["Law", "25%"]]}
        assert plan_of(college(tmp_path, sheets)).figures["intake"].planned[0, 0] == intake


def test_students_by_study_year_are_the_history_where_there_is_no_other(tmp_path):
    rows = [["Programme", "Year", "Study year", "Students"]]
    rows += [["Law", year, k, 50 - k] for year in range(2020, 2027) for k in (1, 2)]
    assert opened(tmp_path, Intake=rows).study.project.planning.inputs == PlanInputs()


class Backwards(gettext.NullTranslations):
    """No vocabulary knows its planning words. Those of the history are the reader's own."""

    KNOWN = (
        "Intake",
        "Programme",
        "Faculty",
        "Form",
        "Funding",
        "Year",
        "Enrolled",
        "Places",
        "Tuition",
    )

    def gettext(self, message):
        titles = [form.title for form in (*ROW_FORMS, NORMS)]
        titles += [field.title for form in (*ROW_FORMS, NORMS) for field in form.fields]
        foreign = message in {title.id for title in titles} - set(self.KNOWN)
        return message[::-1] if foreign else message


@pytest.mark.parametrize("catalogue", [gettext.NullTranslations(), Backwards()])
def test_the_filled_template_reads_back_in_its_own_language(tmp_path, catalogue):
    wanted = open_study(RESOURCES / "example.xlsx").study.project.planning.inputs
    use_catalogue(catalogue)
    try:
        write_example(tmp_path / "example.xlsx")
        write_template(tmp_path / "blank.xlsx")
        book = openpyxl.load_workbook(tmp_path / "blank.xlsx")
        for name, year, intake in HISTORY[1:]:
            book.worksheets[1].append([name, None, None, None, year, intake])
        book.save(tmp_path / "blank.xlsx")
        example, blank = (open_study(tmp_path / name) for name in ("example.xlsx", "blank.xlsx"))
    finally:
        use_catalogue(gettext.NullTranslations())
    assert example.study.project.planning.inputs == wanted
    assert len(wanted.censuses) > 300
    assert (blank.warnings, blank.study.project.planning.inputs) == ((), PlanInputs())


TERMS = [["Programme", "Length", "Tuition"], ["Law", 3, 2000], ["Art", 3, 2000]]
SHAPES = {
    "units under the headings": [TERMS[0], [None, "semesters", "thousands"], ["Law", 6, 2]],
    "a unit in the title": [["Fees in thousands, 2027"], TERMS[0], ["Law", "3 years", 2]],
    "on its side": list(zip(*TERMS, strict=True)),
    "numbered, with other columns": [
        ["№ п/п", *TERMS[0], "ECTS", "Founded", "Intake last year"],
        *([n, *row, 180, 1990, 44] for n, row in enumerate(TERMS[1:], start=1)),
    ],
    "a column for the plan's year": [[*TERMS[0], "Year"], *([*row, 2027] for row in TERMS[1:])],
    "in sections": [TERMS[0], ["Faculty A"], TERMS[1], [], ["Faculty B"], TERMS[2]],
    "above other tables": [
        *TERMS,
        [],
        ["Programme", "Study year", "Students"],
        ["Law", 1, 9],
        [],
        ["Group size", 20],
        ["Retention", 0.9],
    ],
}


@pytest.mark.parametrize("shape", SHAPES)
def test_a_table_of_any_shape_gives_the_same_inputs(tmp_path, shape):
    result = opened(tmp_path, Plan=SHAPES[shape])
    assert (terms_of(result), result.warnings) == ({"years": 3, "tuition": 2000}, ())


@pytest.mark.parametrize("rows", [[*HISTORY, [], [], *TERMS], [*TERMS, [], [], *HISTORY]])
def test_inputs_may_share_the_sheet_of_the_intake(tmp_path, rows):
    result = opened(tmp_path, Intake=rows)
    assert (terms_of(result), result.warnings) == ({"years": 3, "tuition": 2000}, ())


def test_hours_by_semester_add_up_to_study_years(tmp_path):
    rows = [["Programme", "Semester", "Department", "Hours per group"]]
    rows += [["Law", semester, "Legal", 100] for semester in (1, 2, 3)]
    teaching = opened(tmp_path, Load=rows).study.project.planning.inputs.teaching
    assert [(line.study_year, line.hours_per_group) for line in teaching] == [(1, 200), (2, 100)]


@pytest.mark.parametrize("funded", ["Scholarship", "Free"])
def test_who_pays_is_asked_where_the_names_do_not_say(tmp_path, funded):
    rows = [["Programme", "Type", *range(2020, 2027)]]
    rows += [
        [name, *own]
        for name in ("Law", "Art")
        for own in ([funded, *[9] * 7], ["Paying", *[20] * 7])
    ]
    opened(tmp_path, Intake=rows, Programmes=TERMS)
    with pytest.raises(InputError, match=f"under “{funded}” pay"):
        api.plan(tmp_path / "office.xlsx")
    study = open_study(tmp_path / "office.xlsx", Roles(answers=((f"{funded} pays", "no"),))).study
    assert plan_of(study).figures["revenue"].planned[:, 0].tolist() == [0, 120_000] * 2


def test_years_above_headings_of_places_make_a_history(tmp_path):
    rows = [
        [None, *(year for year in range(2020, 2027) for _ in "ab")],
        ["Programme", *["Places", "Intake"] * 7],
    ]
    result = opened(tmp_path, Intake=[*rows, ["Law", *[60, 50] * 7], ["Art", *[30, 20] * 7]])
    assert all(table.role != "inputs" for table in result.study.project.sources[0].tables)
    assert result.study.panel.per_stream("Intake")[:, -1].tolist() == [50, 20]


def test_a_doubt_about_the_inputs_stops_only_the_plan(tmp_path):
    opened(tmp_path, Data=[["Programme", "Cap", "Top limit"], ["Law", 50, 70]])
    book, out = str(tmp_path / "office.xlsx"), str(tmp_path / "out.csv")
    statuses = [run_command([name, book, "--out", out]) for name in ("read", "forecast", "plan")]
    assert statuses == [0, 0, 2]
    assert len(api.read(book))
    with pytest.raises(InputError, match="--answer"):
        api.plan(book)
