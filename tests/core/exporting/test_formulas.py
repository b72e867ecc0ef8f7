"""LibreOffice works out the workbook's formulas, and must agree with the app."""

import gettext
import shutil
import subprocess
from datetime import date

import openpyxl
import pytest

from core import pipeline
from core.exporting.plan_files import export_plan
from core.exporting.sheet import Formula
from core.exporting.workbook.cells import figure_cell
from core.planning.approval import approve
from core.planning.plan import make_plan
from core.project.planning import Change, Cohort, Opening, Override, Scenario
from core.project.study import Study
from core.text.message import use_catalogue
from tests.plans import college, college_sheets, finance_office

BUSY = Scenario(
    name="Busy",
    changes=[
        Change(lever="tuition", scope="Law", period=2028, share=0.15),
        Change(lever="retention", period=2027, share=-0.07),
        Change(lever="group-size", scope="Health", period=2027, share=-0.25),
    ],
    openings=[Opening(name="Taxes", like="Law", period=2028, intake=40)],
)
DECIDED = [
    Override(figure="hours", name="Legal", period=2027, value=3000, reason="A new course"),
    Override(
        figure="groups", name="Law / Full-time", study_year=2, period=2028, value=5, reason="Rooms"
    ),
]
MORE = Override(
    figure="intake", name="Law / Full-time / Funded", period=2027, value=77, reason="Test"
)


class Foreign(gettext.NullTranslations):
    """Its sheet names need quoting, and some hold what Excel forbids."""

    def gettext(self, message):
        return message if "{" in message else f"表 д'{message}?"


def with_planning(study, **changes):
    return Study(study.project.but(planning=study.project.planning.but(**changes)), study.imported)


def formula_results(path, written):
    formulas, values = openpyxl.load_workbook(written), openpyxl.load_workbook(path, data_only=True)
    return {
        (place, cell.coordinate): values.worksheets[place][cell.coordinate].value
        for place, sheet in enumerate(formulas)
        for row in sheet
        for cell in row
        if cell.data_type == "f"
    }


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_libreoffice_works_out_the_same_figures(tmp_path):
    study = college(tmp_path)
    results, norms = pipeline.run(study), study.project.planning.inputs.norms

    def with_norms(**changes):
        return with_planning(
            study, inputs=study.project.planning.inputs.but(norms=norms.but(**changes))
        )

    changed = {
        "group_size": 18,
        "retention": 0.8,
        "indexation": 0.03,
        "pay_rise": 0.02,
        "grant_rise": 0.04,
        "cost_rise": 0.05,
        "grant": 50,
        "post_cost": 29000,
    }
    busy = with_norms(fixed_at_entry=True)
    studies = {
        "plain": study,
        "busy": with_planning(busy, scenarios=[BUSY], scenario="Busy", overrides=DECIDED),
        "changed": with_planning(with_norms(**changed), overrides=[MORE]),
    }
    for name, own in studies.items():
        export_plan(tmp_path / f"{name}.xlsx", name, own, results)
    relief = Scenario(name="Less", changes=[Change(lever="scholarships", period=2028, share=-0.2)])
    finance = finance_office(tmp_path)
    inputs = finance.project.planning.inputs
    dearer = Cohort(programme="Medicine / Home", study_year=3, tuition=12_000, group_size=4)
    norms = inputs.norms.but(overhead_rate=0.1, overhead_share=0.2, grant_rise=0.03, cost_rise=0.06)
    terms = [row.but(charges=300, indexation=0.07) for row in inputs.terms]
    differences = [("revenue", -40_000), ("cost", 25_000)]
    inputs = inputs.but(norms=norms, terms=terms, cohorts=[dearer], differences=differences)
    spent = Override(
        figure="cost", name="Arts / English / Home", period=2027, value=5, reason="Test"
    )
    finance = with_planning(
        finance, inputs=inputs, scenarios=[relief], scenario="Less", overrides=[spent]
    )
    export_plan(tmp_path / "finance.xlsx", "finance", finance, pipeline.run(finance))
    use_catalogue(Foreign())
    try:
        export_plan(tmp_path / "foreign.xlsx", "foreign", studies["busy"], results)
    finally:
        use_catalogue(gettext.NullTranslations())

    # Saving with openpyxl drops the stored results, so they can only come from the formulas.
    for name in ("plain", "busy", "foreign", "finance"):
        openpyxl.load_workbook(tmp_path / f"{name}.xlsx").save(tmp_path / f"bare {name}.xlsx")
    book = openpyxl.load_workbook(tmp_path / "plain.xlsx")
    book["Intake"][figure_cell("intake", 0, 0, here=True)] = MORE.value
    titles = (
        "Largest group",
        "Retention",
        "Indexation",
        "Pay rise",
        "Rise in grants",
        "Rise in other costs",
        "Grant",
        "Cost of a post",
    )
    cells = {row[0].value: row[1] for row in book["Assumptions"]["A5:B26"]}
    for title, value in zip(titles, changed.values(), strict=True):
        cells[title].value = value
    # Last year's students were worked out with the retention, and stand there as values.
    for row, own in zip(
        book["Students"]["D6:D13"],
        openpyxl.load_workbook(tmp_path / "changed.xlsx")["Students"]["D6:D13"],
        strict=True,
    ):
        row[0].value = own[0].value
    book.create_sheet("Overrides", book.sheetnames.index("Risks") + 1)
    book.save(tmp_path / "bare changed.xlsx")

    names = [*studies, "foreign", "finance"]
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [
        shutil.which("soffice"),
        profile,
        "--headless",
        "--convert-to",
        "xlsx",
        "--outdir",
        "out",
    ]
    files = [f"bare {name}.xlsx" for name in names]
    subprocess.run([*command, *files], cwd=tmp_path, check=True, capture_output=True, timeout=240)
    for name in names:
        written = tmp_path / f"{name}.xlsx"
        ours = formula_results(written, written)
        assert len(ours) > 300
        assert formula_results(tmp_path / f"out/bare {name}.xlsx", written) == pytest.approx(
            ours
        ), name


def test_the_summary_stands_alone_and_calls_no_estimate_actual(tmp_path):
    sheets = college_sheets()
    sheets["Tuition"].append(["Lwa", "Full-time", *[900] * 8])
    study = college(tmp_path, sheets)
    results = pipeline.run(study)
    approval = approve(make_plan(study, results.main.forecast, ()), "Senate", date(2026, 10, 1))
    export_plan(
        tmp_path / "plan.xlsx", "college", with_planning(study, approvals=[approval]), results
    )
    book = openpyxl.load_workbook(tmp_path / "plan.xlsx", data_only=True)
    summary = {row[0]: row[1:3] for row in book["Summary"].values if row[0]}
    told = " ".join(summary)
    assert told.startswith("Intake plan: Northern College Approved as “Senate” on 2026-10-01.")
    assert "No intake is given for “Lwa / Full-time”" in told
    assert summary["Intake"] == (103, 103)
    assert (book["Intake"]["C4"].value, book["Students"]["D4"].value) == (
        "2026\nactual",
        "2026\nestimated",
    )


def test_ten_sheets_are_in_sight_and_no_formula_is_too_long_for_excel(tmp_path):
    sheets, years = college_sheets(), range(2020, 2027)
    sheets["Intake"] = [["Programme", "Province of origin", *years]]
    sheets["Intake"] += [["Law", f"Province {n}", *[5 + n % 3] * 7] for n in range(150)]
    sheets["Programmes"] = [["Programme", "Length", "Tuition"], ["Law", 6, 900]]
    del sheets["Tuition"]
    study = college(tmp_path, sheets)
    export_plan(tmp_path / "plan.xlsx", "wide", study, pipeline.run(study))
    book = openpyxl.load_workbook(tmp_path / "plan.xlsx")
    shown = [sheet.title for sheet in book if sheet.sheet_state == "visible"]
    assert (len(shown), shown[:2]) == (10, ["Summary", "Income statement"])
    assert not [sheet.title for sheet in book if sheet.print_area and sheet.title not in shown]
    statement, students = book["Income statement"].page_setup, book["Students"].page_setup
    assert statement.fitToHeight in (None, 1)
    assert students.orientation == "portrait"
    formulas = [c.value for sheet in book for row in sheet for c in row if c.data_type == "f"]
    assert max(len(getattr(one, "text", one)) for one in formulas) < 8192
    assert book["Break-even"]["C5"].data_type == book["Break-even"]["D5"].data_type == "f"
    assert not Formula("=" + "A1+" * 3000 + "1", 1).fits
