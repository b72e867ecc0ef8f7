"""The paper in Word, and the deans' workbooks."""

import io
import re
import zipfile
from datetime import date

import docx
import openpyxl
import pytest

from core import api, pipeline
from core.errors import InputError
from core.exporting.deans import read_proposals, write_faculty_books
from core.exporting.listings import nearer
from core.exporting.plan_files import export_plan
from core.importing.opening import open_study
from core.planning.approval import approve, review
from core.planning.movement import movement_told
from core.planning.proposals import appraise, with_accepted
from core.project.planning import Override, Planning
from core.text.languages import ENGLISH, LANGUAGES, use_language
from tests.offices import write_xlsx
from tests.plans import college, college_sheets, inputs_for, plan_of, propose, small_study

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def planning(study, **changes):
    return study.deciding(study.project.but(planning=study.project.planning.but(**changes)))


def lines(table):
    return [[cell.text for cell in row.cells] for row in table.rows]


@pytest.mark.parametrize("income", [630_000, 5_000_000])
def test_the_paper_tells_of_a_gap_to_the_budget_that_the_plan_does_not_close(tmp_path, income):
    years, costs = (
        range(2018, 2027),
        [["Item", 2026], ["Total income", income], ["Total costs", 70_000]],
    )
    sheets = {
        "Intake": [["Programme", *years], ["Law", *[100] * 9], ["Art", *[100] * 9]],
        "Norms": [["Length", 3], ["Tuition", 1000], ["Cost per student", 100]],
        "Budget": costs,
    }
    api.plan(write_xlsx(tmp_path / "a.xlsx", sheets), no_questions=True, out=tmp_path / "a.docx")
    text = " ".join(one.text for one in docx.Document(tmp_path / "a.docx").paragraphs)
    told = "They keep to the budget." in text, "Revenue 600,000 (yours: 5,000,000)" in text
    assert told == (income < 1e6, income > 1e6)


def test_the_paper_has_its_parts_and_no_hint_for_the_apps_user(tmp_path):
    sheets = college_sheets()
    sheets["Tuition"].append(["Lwa", "Full-time", *[900] * 8])
    api.plan(write_xlsx(tmp_path / "a.xlsx", sheets), horizon=5, out=tmp_path / "Доклад.docx")
    paper = docx.Document(tmp_path / "Доклад.docx")
    assert [one.text for one in paper.paragraphs if one.style.name == "Heading 1"] == [
        *("Decision asked for", "Assumptions", "Main risks", "From last year"),
        *("Intake by programme", "Income statement", "Staffing"),
    ]
    text = " ".join(one.text for one in paper.paragraphs)
    assert all(
        part in text for part in ("Northern College", "2027–2031", "Approved by", "Prepared by")
    )
    assert not re.search(r"cell [A-Z]|Enter |Lwa", text)
    assert [line[0] for line in lines(paper.tables[0])] == ["Year", *map(str, range(2026, 2032))]
    head, law, _, total = lines(paper.tables[2])
    assert head[:5] == ["Programme", "2026", "2027 plan", "Funded", "Fee-paying"]
    assert (law[:5], total[2]) == (["Law", "62", "62", "20", "42"], "103")
    assert 'w:instr="PAGE"' in paper.sections[0].footer._element.xml
    data = zipfile.ZipFile(tmp_path / "Доклад.docx").read("word/embeddings/intake.xlsx")
    assert list(openpyxl.load_workbook(io.BytesIO(data)).active.values)[-1][:3] == (
        "2031",
        None,
        103,
    )


def test_users_text_stays_text_in_word_and_russian_has_its_own_block(tmp_path):
    name, reason = '</w:t><w:fldSimple w:instr="DDE x"/>', "{INCLUDETEXT c:}\x07&amp;"
    decided = Override(figure="intake", name=name, period=2027, value=90, reason=reason)
    study = small_study(Planning(inputs=inputs_for(name), overrides=[decided]), (name, "=Art"))
    use_language(LANGUAGES["ru"])
    try:
        export_plan(tmp_path / "paper.docx", name, study, pipeline.run(study))
    finally:
        use_language(ENGLISH)
    paper = docx.Document(tmp_path / "paper.docx")
    assert paper.paragraphs[0].text.startswith("УТВЕРЖДАЮ")
    assert paper.paragraphs[1].text == name
    assert lines(paper.tables[-1])[1][::5] == [name, "{INCLUDETEXT c:} &amp;"]
    assert not paper.element.xpath("//w:fldSimple | //w:instrText")


def test_proposals_come_back_are_accepted_and_are_judged_a_year_later(tmp_path):
    study = college(tmp_path)
    plan = plan_of(study)
    use_language(LANGUAGES["zh"])
    try:
        social, health = write_faculty_books(tmp_path, plan)
    finally:
        use_language(ENGLISH)
    propose(social, {"Law": 100, "law / part-time / fee-paying": 20, "Total": 120}, "The dean")
    propose(health, {"Nursing": "40", "Midwifery": 15})
    proposals = read_proposals([social, health], plan)
    assert {(one.programme, one.intake, one.author) for one in proposals} == {
        *(("Law", 100, "The dean"), ("Law / Part-time / Fee-paying", 20, "The dean")),
        *(("Nursing", 40, "Health"), ("Midwifery", 15, "Health")),
    }
    study = planning(study, proposals=proposals)
    found = appraise(plan := plan_of(study))
    chances = dict(zip((one.programme for one in proposals), found.chance, strict=False))
    assert found.proposed[-1] == 155
    assert chances["Law"] < 0.05 < 0.5 < chances["Nursing"]
    assert not any(found.accepted)

    plan = plan_of(planning(study, overrides=with_accepted(plan, proposals)))
    assert plan.figures["intake"].planned[:, 0].tolist() == [32, 48, 20, 40]
    assert (plan.overrides[1].author, plan.overrides[1].reason) == ("The dean", "Why Law")
    assert sum(appraise(plan).accepted) == 3

    sheets = college_sheets()
    for row, came in zip(sheets["Intake"][2:], (2027, 20, 33, 19, 41), strict=True):
        row.append(came)
    held = review(approve(plan, "Senate", date(2026, 9, 1)), college(tmp_path, sheets), 2027)
    assert {row[0]: (row[3], str(row[4])) for row in nearer(held, proposals).rows} == {
        "Law": (72, "Model"),
        "Law / Part-time / Fee-paying": (19, "The dean"),
        "Nursing": (41, "Model"),
    }
    with pytest.raises(InputError, match="is for 2027, and the plan begins in 2028"):
        read_proposals([social], plan_of(college(tmp_path, sheets)))


@pytest.mark.parametrize("typed", ["about 50", 12.5, -3, "+10", "10%"])
def test_a_proposal_that_is_no_count_is_refused_and_no_answer_is_written_over(tmp_path, typed):
    plan = plan_of(college(tmp_path))
    path = write_faculty_books(tmp_path, plan)[1]
    propose(path, {"Nursing": typed})
    assert write_faculty_books(tmp_path, plan)[1].name == "2027 Health (2).xlsx"
    with pytest.raises(InputError, match=r"2027 Health.xlsx, .*J8.* not a whole number"):
        read_proposals([path], plan)


def test_a_dean_is_told_which_programmes_moved_and_through_what(tmp_path):
    usual = 1000, 500, 100, 200
    last = {
        "Law": (1400, 700, 140, 200),
        "Art": (1000, 350, 70, 200),
        "Music": (1000, 500, 80, 200),
        "Dance": (1000, 500, 110, 110),
    }
    rows = [["Year", "Programme", "Applications", "Offers", "Enrolled", "Places"]]
    for name, own in last.items():
        before = (*usual[:3], 100) if name == "Dance" else usual
        rows += [[year, name, *(own if year == 2026 else before)] for year in range(2018, 2027)]
    plan = plan_of(open_study(write_xlsx(tmp_path / "a.xlsx", {"Intake": rows})).study)
    told = str(movement_told(plan, plan.streams.rows("")))
    assert "Law +40 (applications), Art −30 (offer rate), Music −20 (yield)." in told
    assert "Dance +10 (places)" in str(movement_told(plan, plan.streams.rows("Dance")))


def test_the_paper_keeps_two_degrees_of_one_name_apart_and_states_only_norms_in_use(tmp_path):
    rows = [("Law", "Bachelor", 100), ("Law", "Master", 30), ("History", "Bachelor", 50)]
    intake = [["Programme", "Level", *range(2017, 2027)], *([n, v, *[k] * 10] for n, v, k in rows)]
    norms = [["Students per post", 20], ["Hours per post", 900], ["Cost of a post", 50_000]]
    sheets = {"Intake": intake, "Norms": [*norms, ["Length", 1], ["Pay rise", "3%"]]}
    api.plan(write_xlsx(tmp_path / "a.xlsx", sheets), out=tmp_path / "a.docx")
    paper = docx.Document(tmp_path / "a.docx")
    table = next(own for own in map(lines, paper.tables) if own[0][0] == "Programme")
    assert [row[:2] for row in table[1:-1]] == [
        *(["Law / Bachelor", "100"], ["Law / Master", "30"], ["History", "50"])
    ]
    text = " ".join(one.text for one in paper.paragraphs)
    assert "Pay rises by 3% a year" in text
    assert "900 hours" not in text


@pytest.mark.parametrize(
    ("coming", "told"),
    [(True, "There are 120 places in 2027."), (False, "not given. Last year's are 110.")],
)
def test_the_paper_says_which_places_it_has_and_whom_they_are_for(tmp_path, coming, told):
    rows = [["Programme", "Year", "Enrolled", "Places"]]
    rows += [["Law", year, 100, 110] for year in range(2015, 2027)]
    rows += [["Law", 2027, None, 120]] * coming
    rows += [["Art", year, 50] for year in range(2015, 2027)]
    sizes = [["Programme", "Largest group"], ["Law", 30], ["Art", 12]]
    book = write_xlsx(tmp_path / "a.xlsx", {"Intake": rows, "Programmes": sizes})
    api.plan(book, out=tmp_path / "a.docx")
    text = " ".join(one.text for one in docx.Document(tmp_path / "a.docx").paragraphs)
    assert f"{told} Beside them, 50 enter where no places are set." in text
    assert "The largest group is 12 to 30 students" in text


@pytest.mark.parametrize(
    ("paid", "heading"), [(None, "Funded places in 2027"), (50, "Places in 2027")]
)
def test_the_papers_places_are_called_funded_where_no_others_are_given(tmp_path, paid, heading):
    rows = [["Law", "Funded", *[60] * 10], ["Law", "Fee-paying", *[40] * 10]]
    places = [["Programme", "Funded places 2027", "Paid places 2027"], ["Law", 60, paid]]
    sheets = {"Intake": [["Programme", "Funding", *range(2017, 2027)], *rows], "Places": places}
    api.plan(write_xlsx(tmp_path / "a.xlsx", sheets), out=tmp_path / "a.docx")
    assert any(heading in lines(one)[0] for one in docx.Document(tmp_path / "a.docx").tables)


def test_the_paper_says_who_enters_beyond_the_places(tmp_path):
    rows = [["Programme", "Funding", "Year", "Enrolled", "Places"]]
    for year in range(2015, 2027):
        rows += [["Law", "Funded", year, 104, 100], ["Law", "Paying", year, 40]]
        rows += [["Art", "Funded", year, 0, 0], ["Art", "Paying", year, 20]]
    rows += [["Law", "Funded", 2027, None, 100]]
    plan = api.plan(write_xlsx(tmp_path / "a.xlsx", rows), out=tmp_path / "a.docx")
    text = " ".join(one.text for one in docx.Document(tmp_path / "a.docx").paragraphs)
    assert "pass theirs, by 4 in all, as of late. Beside them, 60 entrants pay" in text
    assert "No figures yet" not in " ".join(plan.attrs["notes"])
