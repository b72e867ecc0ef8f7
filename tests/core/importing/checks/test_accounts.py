"""What the ledger and the notes say of tables and rows beside the counts."""

import pytest

from core.importing.checks.changes import compare
from core.importing.checks.lookalikes import lookalikes
from core.importing.checks.notes import figure_notes, sheet_notes
from core.importing.checks.renames import renames
from core.importing.files.workbooks import read_sheets
from core.importing.review import read_sources
from core.project.sources import Programme
from tests.offices import opened, values_of
from tests.shorthand import book_of, study_of

YEARS = "2018,2019,2020,2021,2022"
LAW, ART = "51,63,58,70,74", "32,30,41,37,46"
INTAKE = f"Intake=Programme,{YEARS}/Law,{LAW}/Art,{ART}"
LONG = "Intake=Programme,Year,Intake/" + "/".join(
    f"{name},{2018 + n},{count}"
    for name, counts in (("Law", LAW), ("Art", ART))
    for n, count in enumerate(counts.split(","))
)


def keys(study):
    return [one.key for one in study.project.questions if one.choices]


def test_a_total_with_no_figure_in_the_last_year_has_no_count(tmp_path):
    entry = study_of(f"{INTAKE}/Total,83,93,99,107,", tmp_path).project.ledger.entries[-1]
    assert (entry.reason, entry.count) == ("total", None)


def test_the_last_of_a_sheet_for_each_year_is_not_doubted_for_lacking_a_programme(tmp_path):
    sheets = [f"{y}=Programme,Intake/Law,{y - 1960}/Art,{y - 1990}/Music,9" for y in (2020, 2021)]
    study = study_of("|".join([*sheets, "2022=Programme,Intake/Law,66/Music,8"]), tmp_path)
    assert study.panel.periods[-1] == 2022
    assert "2022 years" not in keys(study)


def test_another_table_with_the_same_last_total_is_listed_and_not_asked_about(tmp_path):
    abroad = f"Intake abroad=Country,{YEARS}/Peru,5,9,14,20,80/Chile,3,4,8,11,40"
    study = study_of(f"{INTAKE}|{abroad}", tmp_path)
    entry = study.project.ledger.entries[-1]
    assert (entry.reason, entry.count, keys(study)) == ("other", 120, [])


def test_other_students_are_offered_as_a_sum_and_join_the_target(tmp_path):
    rows = "/".join(
        f"{c},{2018 + n},{k + n * n}" for c, k in (("Peru", 9), ("Chile", 4)) for n in range(5)
    )
    text = f"{LONG}|Abroad=Country,Year,Entrants/{rows}"
    (question,) = (one for one in study_of(text, tmp_path).project.questions if one.choices)
    assert str(question.choices["both"]) == "165: they are other students"
    study = study_of(text, tmp_path, answers=((question.key, "both"),))
    assert values_of(study.panel)["Peru", "2022", "Intake"] == 25


def test_an_unused_table_with_years_is_not_said_to_have_none(tmp_path):
    text = f"{INTAKE}//Year,Births/2000,900/2001,950/2002,930"
    (source,) = study_of(text, tmp_path).project.sources
    source = source.with_table(source.tables[1], source.tables[1].but(role="view"))
    assert list(sheet_notes(source, read_sheets(book_of(text, tmp_path)))) == []


def test_the_note_on_a_fraction_points_to_its_cell(tmp_path):
    (note,) = figure_notes(study_of(INTAKE.replace("70", "1.234"), tmp_path))
    assert note.place.cell == "E2"


def test_programmes_with_no_code_do_not_share_one(tmp_path):
    text = f"Intake=Programme,{YEARS}/Law,51,63,58,,/Art,,,,37,46/Music,9,8,7,9,8"
    study = study_of(text, tmp_path)
    entries = [Programme(name=name) for name in ("Law", "Art")]
    assert lookalikes(study.deciding(study.project.but(programmes=entries))) == []


def by_mode(folder, *rows):
    others = f"Art,Day,{ART}/Art,Evening,7,9,8,6,5"
    return study_of("/".join([f"Intake=Programme,Mode,{YEARS}", *rows, others]), folder)


def stream(study, *labels):
    (name,) = (s for s in study.as_read.streams if all(label in s for label in labels))
    return name


@pytest.mark.parametrize(
    ("old", "new", "mode"),
    [
        (["Law,Evening,,,,3,4"], [], "Day"),
        ([], ["Justice,Day,,,,3,4"], "Full-time"),
    ],
    ids=["a small stream is gone", "its old label is another stream's"],
)
def test_a_stream_is_renamed_only_to_the_one_with_its_figures(old, new, mode, tmp_path):
    before = by_mode(tmp_path, f"Law,Day,{LAW}", *old)
    after = by_mode(tmp_path, f"Justice,{mode},{LAW}", *new)
    assert renames(before, after) == {stream(before, "Law", "Day"): stream(after, "Justice", mode)}


def test_a_stream_renamed_within_its_programme_is_told_by_its_whole_name(tmp_path):
    before, after = (by_mode(tmp_path, f"Law,{mode},{LAW}") for mode in ("Day", "Full-time"))
    told = f"“{stream(before, 'Law')}” is now “{stream(after, 'Law')}”"
    assert told in str(compare(before, after).summary)


def test_a_note_on_the_counts_is_given_where_no_plan_is_wanted(tmp_path):
    (warning,) = opened(book_of(INTAKE.replace("70", "1.234"), tmp_path), for_plan=False).warnings
    assert "1.234 is not whole" in str(warning)


def test_a_row_outside_the_total_that_the_user_counts_is_not_asked_about(tmp_path):
    study = study_of(f"{INTAKE}/Total,83,93,99,107,120/Bursary holders,11,14,12,17,13", tmp_path)
    assert keys(study) == ["Bursary holders row"]
    (entry,) = (one for one in study.project.ledger.entries if one.name == "Bursary holders")
    counted = read_sources([study.project.sources[0].with_rows({entry.key: "counted"})]).study
    assert "Bursary holders row" not in keys(counted)


@pytest.mark.parametrize(
    "text",
    [
        f"Programme,{YEARS}/Law,{LAW}/Art,{ART}/Total,100,112,119,128,144",
        f"Programme,Zeta,{YEARS}/Law,Aa,{LAW}/Law,Bb,{ART}/Law,Cc,7,9,8,6,5"
        "/Law,Total,108,122,128,136,150"
        f"/Art,Aa,{ART}/Art,Bb,7,9,8,6,5/Art,Cc,3,4,2,5,6/Art,Total,50,52,61,58,68",
    ],
    ids=["two rows", "a breakdown"],
)
def test_a_breakdown_that_falls_short_of_its_total_stops_nothing(text, tmp_path):
    assert [one.stops for one in study_of(text, tmp_path).project.questions if one.choices] == [
        "nothing"
    ]


def test_a_figure_for_a_whole_programme_is_listed_once_among_the_changes(tmp_path):
    intake = f"Intake=Programme,Funding,{YEARS}/Law,Funded,{LAW}/Law,Paying,{ART}/Art,Funded,{ART}"
    before, after = (
        study_of(f"{intake}|Places=Programme,{YEARS}/Law,{law}/Art,{ART}", tmp_path)
        for law in (LAW, LAW.replace("74", "75"))
    )
    assert [(one.stream, one.now) for one in compare(before, after).listed] == [("Law", 75)]
