"""What a refresh, or a further file, tells the user. The intake of 2022 is 628."""

import pytest

from core.importing.checks.lookalikes import lookalikes
from core.importing.review import read_sources
from core.project.sources import Correction, Source
from tests.habits import TOP, WIDE
from tests.offices import (
    PROGRAMMES,
    YEARS,
    applicants,
    intake,
    long_rows,
    opened,
    wide_rows,
    write_xlsx,
)
from tests.readings import parted, reviewed, with_columns
from tests.recorded import shown
from tests.shorthand import book_of, rows_of

LATER = range(2015, 2024)


def named(rows, names):
    return [[names.get(name, name), *rest] for name, *rest in rows]


def forms(years):
    small = {"Day": intake, "Evening": lambda p, y: 3 if y > 2020 else None}
    return [[*row[:2], *row[2 : 2 + len(years)]] for row in parted("Mode", small)]


def weather(last):
    return with_columns(
        {
            "Enrolled": intake,
            "Weather": lambda p, y: last if y == 2022 else "wet" if y % 2 else "mild",
        }
    )


def with_births(*births):
    return {"Data": wide_rows(), "Region": [["Year", "Births"], *enumerate(births, 2000)]}


TERMS = [
    ["Programme", "Term", "Intake"],
    *(["Law", f"{t} {y}", n] for y in YEARS for t, n in (("Spring", 20), ("Fall", 90))),
]

REFRESHES = {
    "nothing": (wide_rows(), wide_rows()),
    "a year earlier and a programme fewer": (
        wide_rows(),
        wide_rows(range(2014, 2023), PROGRAMMES[1:]),
    ),
    "a new programme and other columns": (
        long_rows(YEARS, PROGRAMMES[:3]),
        with_columns({"Enrolled": intake, "Places": applicants}),
    ),
    "a small correction": (wide_rows(), [TOP, [*WIDE[0][:-1], 102], *WIDE[1:]]),
    "a fall": (wide_rows(), [[*TOP, 2023], *([*row, 100] for row in WIDE)]),
    "a small term after a large one": (TERMS, [*TERMS, ["Law", "Spring 2023", 19]]),
    "terms for years": (wide_rows(), TERMS),
    "the target has gone": (long_rows(), with_columns({"Applicants": applicants})),
    "a word": (weather("wet"), weather("dry")),
    "a shared factor": (with_births(900, 950), with_births(900, 960, 970)),
    "a new name and a revised last year": (
        wide_rows(),
        [[*TOP, 2023], ["Legal studies", *WIDE[0][1:-1], 102, 99], *wide_rows(LATER)[2:]],
    ),
    "a new name over a later start": (
        wide_rows(),
        named(wide_rows(range(2017, 2024)), {"Law": "Legal studies"}),
    ),
    "a new name for all of a programme's streams": (
        forms(YEARS),
        named(forms(YEARS), {"Law": "Legal studies"}),
    ),
    "a new name with too short a history": (
        wide_rows(YEARS[-3:]),
        named(wide_rows(YEARS[-3:]), {"Law": "Art"}),
    ),
    "two new names with one history": (
        wide_rows(),
        [TOP, *WIDE[1:], *([n, *WIDE[0][1:]] for n in ("Art", "Music"))],
    ),
}
FILES = {
    "later years": ("2023", wide_rows(range(2023, 2025))),
    "later years under a word for the intake": ("Entrants", wide_rows(range(2023, 2025))),
    "another measure, by the file's name": ("Applicants", wide_rows(figure=applicants)),
    "fees": ("Prices", with_columns({"Tuition": lambda p, y: 900})),
    "the whole university": ("Summary", [["Year", "Applicants"], [2021, 5000], [2022, 5100]]),
    "the same students by city": (
        "Cities",
        [["City", *YEARS], *named(WIDE, dict(zip(PROGRAMMES, "ABCD", strict=True)))],
    ),
    "other programmes": ("Annex", [TOP, ["Art", *range(20, 28)], ["Music", *range(40, 48)]]),
    "planning inputs": ("Inputs", [["Programme", "Duration"], ["Law", 4], ["Nursing", 3]]),
    "a sheet of the same name, with a fault": (
        "More",
        [["Programme", 2023, 2024], ["Law", 5, "soon"], ["Art", 6, 7]],
    ),
}


def first(path, sheets):
    return read_sources([Source(path=str(write_xlsx(path, sheets)))]).study


@pytest.mark.parametrize("case", REFRESHES)
def test_a_refresh_tells_its_changes(case, tmp_path, recorded):
    study = first(tmp_path / "book.xlsx", REFRESHES[case][0])
    write_xlsx(tmp_path / "book.xlsx", REFRESHES[case][1])
    changes = read_sources(study.project.sources, study).changes
    each = {
        one.kind: [one.stream, one.period, one.was, one.now, one.place and one.place.cell]
        for one in changes.listed
    }
    recorded(f"refresh, {case}", [f"{changes.summary} {shown(each)} {changes.warning or ''}"])


@pytest.mark.parametrize("case", FILES)
def test_a_further_file_finds_its_role(case, tmp_path, recorded):
    study, (name, sheets) = first(tmp_path / "book.xlsx", wide_rows()), FILES[case]
    added = Source(path=str(write_xlsx(tmp_path / f"{name}.xlsx", sheets)))
    recorded(f"file, {case}", [reviewed(read_sources([*study.project.sources, added], study))])


def test_the_users_name_for_a_programme_outlasts_the_workbooks(tmp_path):
    study = first(tmp_path / "book.xlsx", wide_rows())
    study = study.deciding(study.register.rename("Law", "Our law"))
    write_xlsx(tmp_path / "book.xlsx", named(wide_rows(), {"Law": "Legal studies"}))
    assert read_sources(study.project.sources, study).study.panel.streams[0] == "Our law"


@pytest.mark.parametrize(
    ("early", "late", "codes", "said"),
    [
        ("Law and Politics", "Politics, Law", "AB", "similar names"),
        ("Mech. Eng.", "Mechanical Engineering", "AB", "similar names"),
        ("Chemstry", "Chemistry", "AB", "similar names"),
        ("Law", "Legal studies", "AA", "the same code"),
        ("Law", "Lawn", "AB", None),
        ("Chemistry 1", "Chemistry 2", "AB", None),
    ],
)
def test_names_that_follow_one_another_may_be_one(early, late, codes, said, tmp_path):
    rows = [
        ["Code", "Programme", *YEARS[-4:]],
        [f"{codes[0]}1", late, None, None, 33, 34],
        [f"{codes[1]}1", early, 31, 32],
        ["C1", "Art", 5, 6, 7, 9],
    ]
    found = lookalikes(opened(write_xlsx(tmp_path / "book.xlsx", rows)).study)
    told = f"“{early}” and “{late}” were kept apart, but have {said}."
    assert [str(one.message) for one in found] == [told] * bool(said)


def refreshed(folder, before, after, decide=lambda study: study.project):
    study = first(folder / "book.xlsx", before)
    study = study.deciding(decide(study))
    write_xlsx(folder / "book.xlsx", after)
    return read_sources(study.project.sources, study)


def test_alike_names_with_figures_in_one_year_are_two_programmes(tmp_path):
    text = "Programme,2019,2020,2021/Chemstry,31,32/Chemistry,,33,34/Art,5,6,7"
    assert lookalikes(opened(book_of(text, tmp_path)).study) == []


def test_a_refresh_warns_of_losing_the_target_only_if_there_was_one(tmp_path):
    prices = with_columns({"Tuition": lambda p, y: 900})
    assert refreshed(tmp_path, prices, prices).changes.warning is None
    warning = refreshed(tmp_path, long_rows(), prices).changes.warning
    assert str(warning) == "“Enrolled” would have no figures left."


def test_a_changed_value_under_a_correction_is_pointed_out(tmp_path):
    def correct(study):
        typed = Correction(variable="Intake", stream="Law", period=2022, value=100)
        return study.project.but(corrections=[typed])

    review = refreshed(tmp_path, wide_rows(), REFRESHES["a small correction"][1], correct)
    assert "your corrections still override: 1." in str(review.changes.summary)


def test_a_lone_programmes_figures_are_its_own_when_others_join(tmp_path):
    after = with_columns({"Enrolled": intake})
    listed = refreshed(tmp_path, long_rows(YEARS, ["Law"]), after).changes.listed
    assert {one.stream for one in listed if one.kind == "removed"} == {"Law"}


def test_a_refresh_may_have_only_earlier_years(tmp_path):
    review = refreshed(tmp_path, wide_rows(), wide_rows(range(2010, 2014)))
    assert "Values: 16 added, 0 changed, 32 removed." in str(review.changes.summary)


def test_a_new_name_that_the_user_gave_to_another_programme_is_no_renaming(tmp_path):
    after = named(wide_rows(), {"Law": "Legal studies"})
    review = refreshed(
        tmp_path, wide_rows(), after, lambda s: s.register.rename("History", "Legal studies")
    )
    assert review.study.register.entry("Legal studies").aliases == ("History",)


def test_a_programme_with_a_code_keeps_its_old_name_as_a_spelling(tmp_path):
    text = "Code,Programme,2019,2020,2021,2022/L1,{},51,62,55,58/A1,Art,33,47,41,39"
    review = refreshed(tmp_path, *(rows_of(text.format(n)) for n in ("Law", "Legal studies")))
    assert review.study.register.entry("Legal studies").aliases == ("Law",)
