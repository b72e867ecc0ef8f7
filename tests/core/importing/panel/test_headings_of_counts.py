"""By their headings and sizes: which columns are parts of one count, and which is the intake."""

import pytest

from core.importing.panel.parts import guess_split
from core.importing.panel.targets import candidates, similarity
from tests.shorthand import study_of


def panel_of(columns, folder):
    """`columns` gives each heading its size, as in "Men 40,Women 60"."""
    sizes = (column.rpartition(" ") for column in columns.split(","))
    rows = (
        f"{2019 + n},{name},{float(size) * k}"
        for name, _, size in sizes
        for n, k in enumerate((7, 9, 11))
    )
    return study_of("/".join(["Year,Variable,Value", *rows]), folder).imported


SEXES = "Men intake 40,Women intake 61"
SUBJECTS = "Law intake 40,Physics intake 61,Music intake 23"
# The columns, and the members that they are split into.
SPLITS = {
    "of which, with one that is no member": (
        "Intake 101,of which men 40,of which women 61,of which disabled 7",
        "men,women",
    ),
    "of which, under a part": ("Home intake 101,of which men 40,of which women 61", ""),
    "two like intakes": ("Autumn intake 40,Spring intake 43", "Autumn,Spring"),
    "the same students in two terms": ("Autumn enrolled 40,Spring enrolled 43", ""),
    "four months": ("May intake 40,June intake 43,July intake 17,August intake 29", ""),
    "subjects with no count": ("Law 40,Physics 61,Music 23", ""),
    "subjects short of their total": (f"{SUBJECTS},Total intake 200", ""),
    "more than their total": (f"{SEXES},Total intake 80", ""),
    "all but one in a hundred": (f"{SEXES},Total intake 102", "Men,Women"),
    "whole numbers of something unknown": ("Men zeta 40,Women zeta 61", "Men,Women"),
    "equivalents with fractions": ("Men FTE 40.25,Women FTE 61.5", "Men,Women"),
    "beside a share of one of them": (f"{SEXES},Women intake share 0.05", "Men,Women"),
    "beside a few who came late": (f"{SEXES},Late intake 3", "Men,Women"),
    "beside a larger target": (f"{SEXES},Planned intake 150", "Men,Women"),
}


@pytest.mark.parametrize(("columns", "members"), SPLITS.values(), ids=SPLITS)
def test_the_members_that_columns_are_split_into(columns, members, tmp_path):
    split = guess_split(panel_of(columns, tmp_path))
    assert ",".join(split.members if split else ()) == members


def test_the_title_says_whether_like_terms_count_different_students(tmp_path):
    panel = panel_of("Autumn 40,Spring 43", tmp_path)
    assert guess_split(panel, ["Intake"]).members == ("Autumn", "Spring")
    assert guess_split(panel, ["Enrolled"]) is None


def test_a_short_last_word_stays_where_the_member_comes_first(tmp_path):
    (count,) = guess_split(panel_of("Men signed up 40,Women signed up 61", tmp_path)).counts
    assert count.name == "signed up"


@pytest.mark.parametrize(
    ("columns", "best"),
    [
        ("Intake women 61,Intake north 40", "Intake north"),
        ("Intake north combined 61,Intake south 40", "Intake north combined"),
        ("Intake north subtotal 61,Intake south 40", "Intake north subtotal"),
    ],
)
def test_the_likeliest_intake_is_the_one_that_sounds_most_whole(columns, best, tmp_path):
    assert candidates(panel_of(columns, tmp_path)) == [best]


def test_a_column_of_words_is_no_intake_whatever_its_heading(tmp_path):
    text = "Year,Intake,Applicants/2019,good,50/2020,poor,61/2021,good,58/2022,poor,70"
    panel = study_of(text, tmp_path).imported
    assert (set(panel.names), candidates(panel)) == ({"Intake", "Applicants"}, ["Applicants"])


def test_a_code_for_the_intake_is_no_count():
    assert similarity("Intake code") == 0
