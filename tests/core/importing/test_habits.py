"""Each habit of an office gives the figures that a tidy table would."""

from datetime import datetime

import pytest

from tests.offices import (
    BOTH,
    FACULTIES,
    PROGRAMMES,
    YEARS,
    applicants,
    expected,
    intake,
    long_rows,
    opened,
    read,
    wide_rows,
    write_csv,
    write_xlsx,
)

PLAIN = expected("Intake")
HEADER, *LONG = long_rows()
TOP, *WIDE = wide_rows()
SUMS = [sum(intake(p, y) for p in PROGRAMMES) for y in YEARS]
MEASURES = (("Enrolled", intake), ("Applicants", applicants))
BIRTHS = {("", str(y), "Births"): 9000 + 7 * (y % 13) for y in range(1996, 2023)}
BORN = [[int(year), value] for (_, year, _), value in BIRTHS.items()]


def across(spell):
    return [["Programme", *map(spell, YEARS)], *WIDE]


def down(spell, heading="Year"):
    return [[HEADER[0], heading, *HEADER[2:]], *([p, spell(y), *rest] for p, y, *rest in LONG)]


def typed(spell):
    return [TOP, *([p, *map(spell, figures)] for p, *figures in WIDE)]


def pairs(programme):
    return [figure(programme, y) for y in YEARS for _, figure in MEASURES]


def by_faculty(heading, closing):
    rows = [TOP]
    for faculty in ("Humanities", "Science"):
        own = [row for row in WIDE if FACULTIES[row[0]] == faculty]
        sums = [sum(column) for column in list(zip(*own, strict=True))[1:]]
        rows += [heading(faculty, sums), *own, *closing(faculty, sums)]
    return rows


def one_year(year):
    return [["Programme", "Enrolled", "Applicants"], *([p, *r] for p, y, *r in LONG if y == year)]


def transposed(rows):
    return [list(line) for line in zip(*rows, strict=True)]


def renamed(values, names):
    return {(names.get(u, u), y, names.get(v, v)): value for (u, y, v), value in values.items()}


ODD_NAMES = dict(
    zip(
        PROGRAMMES,
        ("Total Quality Management", "All Saints Theology", "Source Criticism", "Summer School"),
        strict=True,
    )
)
STRANGE = dict(zip(PROGRAMMES, ("Oikeus", "Hoitotyö", "Historia", "Fysiikka"), strict=True))

# Each is rows, or rows by sheet, and the values that they hold.
HABITS = {
    "tidy": (long_rows(), BOTH),
    "years across": (wide_rows(), PLAIN),
    "years backwards": (wide_rows(YEARS[::-1]), PLAIN),
    "no heading in the corner": ([[None, *YEARS], *WIDE], PLAIN),
    "corner names both": ([["Programme / Year", *YEARS], *WIDE], PLAIN),
    "corner says year": ([["Year", *YEARS], *WIDE], PLAIN),
    "school years": (across(lambda y: f"{y}/{y % 100 + 1}"), PLAIN),
    "short school years": (across(lambda y: f"{y % 100}/{y % 100 + 1}"), PLAIN),
    "winter semesters": (across(lambda y: f"WS {y}/{y % 100 + 1}"), PLAIN),
    "short winter semesters": (across(lambda y: f"WiSe {y % 100}/{y % 100 + 1}"), PLAIN),
    "autumn terms": (across(lambda y: f"Fall {y}"), PLAIN),
    "fiscal years": (across(lambda y: f"FY{y % 100}"), PLAIN),
    "academic years": (down(lambda y: f"AY{y}-{y + 1}"), BOTH),
    "years as R writes them": (across(lambda y: f"X{y}"), PLAIN),
    "years with a word": (across(lambda y: f"{y} г."), PLAIN),
    "provisional year": (across(lambda y: f"{y} (provisional)" if y == 2022 else y), PLAIN),
    "starred year": (across(lambda y: f"{y}*" if y == 2020 else y), PLAIN),
    "lettered year": (across(lambda y: f"{y}p" if y == 2022 else y), PLAIN),
    "census dates": (down(lambda y: datetime(y, 10, 1 + y % 3), "Census date"), BOTH),
    "dates across": (across(lambda y: datetime(y, 10, 1)), PLAIN),
    "a title and notes": (
        [
            ["University of Somewhere"],
            ["As of 1 October 2022"],
            [],
            *long_rows(),
            [],
            ["Source: registry"],
            ["* estimate"],
        ],
        BOTH,
    ),
    "lines about the export": (
        [["Report", "Admissions"], ["Exported", "2023-03-01"], ["Rows", 32], [], *long_rows()],
        BOTH,
    ),
    "a signature": (
        [*wide_rows(), [], ["Head of admissions", None, "________"], ["Date", "01.10.2022"]],
        PLAIN,
    ),
    "away from the corner": ([[], [], *([None, None, *row] for row in wide_rows())], PLAIN),
    "empty rows everywhere": ([line for row in long_rows() for line in (row, [])], BOTH),
    "an empty column": ([[row[0], None, *row[1:]] for row in wide_rows()], PLAIN),
    "a header on each page": ([HEADER, *LONG[:16], HEADER, *LONG[16:]], BOTH),
    "a header on each page, across": ([TOP, *WIDE[:2], TOP, *WIDE[2:]], PLAIN),
    "numbered rows": ([["No.", *TOP], *([n, *row] for n, row in enumerate(WIDE, 1))], PLAIN),
    "an unnamed index": ([[None, *HEADER], *([n, *row] for n, row in enumerate(LONG))], BOTH),
    "a column of remarks": ([[*TOP, "Notes"], [*WIDE[0], "new in 2015"], *WIDE[1:]], PLAIN),
    "a row of units": ([HEADER, [None, None, "persons", "persons"], *LONG], BOTH),
    "programme last": ([row[::-1] for row in wide_rows()], PLAIN),
    "a first figure that looks like a year": (
        [HEADER, ["Law", 2015, 2016, 2017], *LONG[1:]],
        BOTH | {("Law", "2015", "Enrolled"): 2016, ("Law", "2015", "Applicants"): 2017},
    ),
    "year first": ([[y, p, *rest] for p, y, *rest in long_rows()], BOTH),
    "programme written once": (
        [HEADER, *([p if y == 2015 else None, y, *r] for p, y, *r in LONG)],
        BOTH,
    ),
    "ditto marks": ([HEADER, *([p if y == 2015 else '"', y, *r] for p, y, *r in LONG)], BOTH),
    "year written once": (
        [
            ["Year", "Programme", *HEADER[2:]],
            *(
                [y if p == "Law" else None, p, *r]
                for p, y, *r in sorted(LONG, key=lambda row: row[1])
            ),
        ],
        BOTH,
    ),
    "programmes as headings": (
        [
            HEADER[1:],
            *(line for p in PROGRAMMES for line in ([p], *(r[1:] for r in LONG if r[0] == p))),
        ],
        BOTH,
    ),
    "years as headings": (
        [one_year(0)[0], *(line for y in YEARS for line in ([y], *one_year(y)[1:]))],
        BOTH,
    ),
    "a block for each year": (
        [line for y in YEARS for line in ([f"Admissions {y}"], *one_year(y), [])],
        BOTH,
    ),
    "a block for each measure": (
        [["Enrolled"], *wide_rows(), [], ["Applicants"], *wide_rows(figure=applicants)],
        BOTH,
    ),
    "measures as headings": (
        [TOP, ["Enrolled"], *WIDE, ["Applicants"], *wide_rows(figure=applicants)[1:]],
        BOTH,
    ),
    "measure in the corner": (
        [
            ["Enrolled", *YEARS],
            *WIDE,
            [],
            ["Applicants", *YEARS],
            *wide_rows(figure=applicants)[1:],
        ],
        BOTH,
    ),
    "blocks side by side": (
        [
            ["Enrolled", *[None] * 9, "Applicants"],
            *(
                [*a, None, *b]
                for a, b in zip(wide_rows(), wide_rows(figure=applicants), strict=True)
            ),
        ],
        BOTH,
    ),
    "years over measures": (
        [
            ["Programme", *(c for y in YEARS for c in (y, None))],
            [None, *["Enrolled", "Applicants"] * 8],
            *([p, *pairs(p)] for p in PROGRAMMES),
        ],
        BOTH,
    ),
    "measures over years": (
        [
            [None, "Enrolled", *[None] * 7, "Applicants"],
            [*TOP, *YEARS],
            *([*row, *(applicants(row[0], y) for y in YEARS)] for row in WIDE),
        ],
        BOTH,
    ),
    "measure and year in one heading": (
        [
            ["Programme", *(f"{m}_{y}" for y in YEARS for m, _ in MEASURES)],
            *([p, *pairs(p)] for p in PROGRAMMES),
        ],
        BOTH,
    ),
    "a row for each measure": (
        [
            ["Programme", None, *YEARS],
            *(
                [p if m == "Enrolled" else None, m, *(f(p, y) for y in YEARS)]
                for p in PROGRAMMES
                for m, f in MEASURES
            ),
        ],
        BOTH,
    ),
    "measures under a programme heading": (
        [
            [None, *YEARS],
            *(
                line
                for p in PROGRAMMES
                for line in ([p], *([m, *(f(p, y) for y in YEARS)] for m, f in MEASURES))
            ),
        ],
        BOTH,
    ),
    "one value to a row": (
        [
            ["Programme", "Year", "Indicator", "Value"],
            *([u, int(y), v, x] for (u, y, v), x in BOTH.items()),
        ],
        BOTH,
    ),
    "programmes across": (transposed([["Year", *YEARS], *WIDE]), PLAIN),
    "programmes across, with a total": (
        transposed([["Year", *YEARS], *WIDE, ["Total", *SUMS]]),
        PLAIN,
    ),
    "programmes over measures": (
        [
            ["Year", *(c for p in PROGRAMMES for c in (p, None))],
            [None, *["Enrolled", "Applicants"] * 4],
            *([y, *(f(p, y) for p in PROGRAMMES for _, f in MEASURES)] for y in YEARS),
        ],
        BOTH,
    ),
    "a total below": ([*wide_rows(), ["TOTAL", *SUMS]], PLAIN),
    "a total above": ([TOP, ["All programmes", *SUMS], *WIDE], PLAIN),
    "a total with no label": ([*wide_rows(), [None, *SUMS]], PLAIN),
    "a total by another name": ([*wide_rows(), ["University", *SUMS]], PLAIN),
    "a total for each year": (
        [
            HEADER[:3],
            *(
                line
                for y, s in zip(YEARS, SUMS, strict=True)
                for line in (*(r[:3] for r in LONG if r[1] == y), ["Total", y, s])
            ),
        ],
        expected(),
    ),
    "an unnamed total for each year": (
        [
            HEADER[:3],
            *(
                line
                for y, s in zip(YEARS, SUMS, strict=True)
                for line in (*(r[:3] for r in LONG if r[1] == y), ["University", y, s])
            ),
        ],
        expected(),
    ),
    "a total for each programme": (
        [
            HEADER[:3],
            *(
                line
                for row in WIDE
                for line in (
                    *(r[:3] for r in LONG if r[0] == row[0]),
                    [row[0], "Total", sum(row[1:])],
                )
            ),
        ],
        expected(),
    ),
    "an average and a change below": (
        [
            *wide_rows(),
            ["Total", *SUMS],
            ["Average", *(s / 4 for s in SUMS)],
            ["Change on last year, %", None, *[1.5] * 7],
        ],
        PLAIN,
    ),
    "sums and changes at the right": (
        [
            [*TOP, "Total", "Change 2022/2021", "% change"],
            *([*row, sum(row[1:]), row[-1] - row[-2], 0.1] for row in WIDE),
        ],
        PLAIN,
    ),
    "a change beside the last year": (
        [[*TOP, "Change vs 2021"], *([*row, row[-1] - row[-2]] for row in WIDE)],
        PLAIN,
    ),
    "a pivot table": (
        [
            ["Sum of Enrolled", "Column Labels"],
            ["Row Labels", *YEARS, "Grand Total"],
            *([*row, sum(row[1:])] for row in WIDE),
            ["Grand Total", *SUMS, sum(SUMS)],
        ],
        expected(),
    ),
    "faculty headings": (by_faculty(lambda f, _: [f], lambda f, s: [[f"{f} total", *s]]), PLAIN),
    "faculties with their sums": (by_faculty(lambda f, s: [f, *s], lambda *_: []), PLAIN),
    "parts of a row": ([TOP, WIDE[0], ["of which women", *[40] * 8], *WIDE[1:]], PLAIN),
    "names that look like totals or notes": (
        [TOP, *([ODD_NAMES[p], *r] for p, *r in WIDE)],
        renamed(PLAIN, ODD_NAMES),
    ),
    "a total that is out of date in one year": (
        [*wide_rows(), ["University", SUMS[0] + 3, *SUMS[1:]]],
        PLAIN,
    ),
    "an unnamed total above, out of date": ([TOP, ["Uni", SUMS[0] + 3, *SUMS[1:]], *WIDE], PLAIN),
    "a total in Chinese": ([*wide_rows(), ["合 计", *(s + 1 for s in SUMS)]], PLAIN),
    "years with a French word": (across(lambda y: f"Rentrée {y}"), PLAIN),
    "years with an Italian word": (across(lambda y: f"a.a. {y}/{y % 100 + 1}"), PLAIN),
    "Swedish autumn terms": (across(lambda y: f"HT{y % 100}"), PLAIN),
    "Japanese eras": (
        across(
            lambda y: (
                f"平成{y - 1988}年度" if y < 2019 else f"令和{y - 2018}年度".replace("1", "元")
            )
        ),
        PLAIN,
    ),
    "one coded term a year": (down(lambda y: y * 100 + 30, "Term"), BOTH),
    "a sum of some years among them": (
        [[*TOP[:4], "2015-2017", *TOP[4:]], *([*r[:4], sum(r[1:4]), *r[4:]] for r in WIDE)],
        PLAIN,
    ),
    "a name on two lines": (
        [TOP, WIDE[0], ["Child and adult"], ["nursing", *WIDE[1][1:]], *WIDE[2:]],
        renamed(PLAIN, {"Nursing": "Child and adult nursing"}),
    ),
    "study forms under each programme's sum": (
        [
            TOP,
            *(
                line
                for p, *r in WIDE
                for line in ([p, *(n + 9 for n in r)], ["Day", *r], ["Evening", *[9] * 8])
            ),
        ],
        renamed(PLAIN, {p: f"{p} / Day" for p in PROGRAMMES})
        | {(f"{p} / Evening", y, v): 9 for p, y, v in PLAIN},
    ),
    "a sheet for each campus": (
        {"North campus": wide_rows(), "South campus": wide_rows()},
        {
            (f"{p} / {c} campus", y, v): x
            for (p, y, v), x in PLAIN.items()
            for c in ("North", "South")
        },
    ),
    "numbers as text": (typed(lambda n: f" {n} "), PLAIN),
    "footnote marks": (typed(lambda n: f"{n}{['*', '¹', ' (a)', ' [1]', '†', ''][n % 6]}"), PLAIN),
    "status letters": (typed(lambda n: f"{n}{[' p', 'e', ' r', '', '', ''][n % 6]}"), PLAIN),
    "thousands": ([HEADER, *([p, y, e, f"{a:,}"] for p, y, e, a in LONG)], BOTH),
    "thousands with dots": (
        [HEADER, *([p, y, e, f"{a:,}".replace(",", ".")] for p, y, e, a in LONG)],
        BOTH,
    ),
    "thousands with spaces": (
        [HEADER, *([p, y, e, f"{a:,}".replace(",", "\u202f")] for p, y, e, a in LONG)],
        BOTH,
    ),
    "headings in another language": (
        [
            ["Koulutusohjelma", "Vuosi", "Aloittaneet", "Hakijat"],
            *([STRANGE[p], *r] for p, *r in LONG),
        ],
        renamed(BOTH, STRANGE | {"Enrolled": "Aloittaneet", "Applicants": "Hakijat"}),
    ),
    "a sheet for each year": ({str(y): one_year(y) for y in YEARS}, BOTH),
    "a sheet for each school year": (
        {f"Intake {y}-{y % 100 + 1}": one_year(y) for y in YEARS},
        BOTH,
    ),
    "a sheet for each short year": ({f"{y % 100}-{y % 100 + 1}": one_year(y) for y in YEARS}, BOTH),
    "year sheets and a summary": (
        {
            "Summary": [["Year", "Total"], *zip(YEARS, SUMS, strict=True)],
            **{str(y): one_year(y) for y in YEARS},
        },
        BOTH,
    ),
    "year sheets whose columns move": (
        {str(y): [[a, c, b] if y % 2 else [a, b, c] for a, b, c in one_year(y)] for y in YEARS},
        BOTH,
    ),
    "a sheet for each measure": ({m: wide_rows(figure=f) for m, f in MEASURES}, BOTH),
    "a sheet for each programme": (
        {p: [HEADER[1:], *(r[1:] for r in LONG if r[0] == p)] for p in PROGRAMMES},
        BOTH,
    ),
    "a sheet for each programme, across": (
        {
            p: [[None, *YEARS], *([m, *(f(p, y) for y in YEARS)] for m, f in MEASURES)]
            for p in PROGRAMMES
        },
        BOTH,
    ),
    "a sheet for each faculty": (
        {f: [TOP, *(r for r in WIDE if FACULTIES[r[0]] == f)] for f in ("Humanities", "Science")},
        PLAIN,
    ),
    "an archive sheet": ({"Old": long_rows(YEARS[:4]), "New": long_rows(YEARS[3:])}, BOTH),
    "a sheet of notes and one of codes": (
        {
            "Read me": [["Kept by the registry since 2015"]],
            "Data": long_rows(),
            "Codes": [
                ["Code", "Programme", "Opened"],
                ["L1", "Law", 1990],
                ["N1", "Nursing", 2001],
            ],
        },
        BOTH,
    ),
    "regional factors": (
        {"Data": long_rows(), "Region": [["Year", "Births"], *BORN]},
        BOTH | BIRTHS,
    ),
    "regional factors across": (
        {"Data": long_rows(), "Region": transposed([[None, "Births"], *BORN])},
        BOTH | BIRTHS,
    ),
    "regional factors under the table": (
        [*long_rows(), [], ["Year", "Births"], *BORN],
        BOTH | BIRTHS,
    ),
    "regional factors beside the table": (
        [
            [*row, None, *beside]
            for row, beside in zip(long_rows(), [["Year", "Births"], *BORN, *[[]] * 5], strict=True)
        ],
        BOTH | BIRTHS,
    ),
    "a regional row under the programmes": (
        [*wide_rows(), [], ["Births", *(value for year, value in BORN if year in YEARS)]],
        PLAIN | {key: value for key, value in BIRTHS.items() if int(key[1]) in YEARS},
    ),
}


@pytest.mark.parametrize("habit", HABITS)
def test_a_workbook_gives_the_tidy_figures(habit, tmp_path):
    sheets, values = HABITS[habit]
    assert read(write_xlsx(tmp_path / "book.xlsx", sheets)) == values


@pytest.mark.parametrize(
    "habit", [name for name, (rows, _) in HABITS.items() if isinstance(rows, list)]
)
def test_saved_as_text_it_gives_the_same(habit, tmp_path):
    rows, values = HABITS[habit]
    width = max(map(len, rows))
    padded = [[*row, *[None] * (width - len(row))] for row in rows]
    assert read(write_csv(tmp_path / "table.csv", padded, ";")) == values


@pytest.mark.parametrize(
    "habit", ["faculty headings", "faculties with their sums", "a sheet for each faculty"]
)
def test_faculties_become_the_groups(habit, tmp_path):
    panel = opened(write_xlsx(tmp_path / "book.xlsx", HABITS[habit][0])).study.panel
    assert dict(zip(panel.streams, panel.faculties, strict=True)) == FACULTIES


def test_merged_headings_span_their_columns(tmp_path):
    rows, values = HABITS["years over measures"]
    merges = ["A1:A2", *(f"{a}1:{b}1" for a, b in zip("BDFHJLNP", "CEGIKMOQ", strict=True))]
    assert read(write_xlsx(tmp_path / "book.xlsx", rows, merges)) == values


def test_a_total_that_disagrees_is_a_warning_with_its_cell(tmp_path):
    rows = [*wide_rows(), ["Total", SUMS[0] + 5, *SUMS[1:]]]
    (warning,) = opened(write_xlsx(tmp_path / "book.xlsx", rows)).warnings
    assert "B6" in str(warning)
    assert f"{SUMS[0] + 5}" in str(warning)


@pytest.mark.parametrize(
    ("rows", "cell", "said"),
    [
        (across(lambda y: 2002 if y == 2020 else y), "G1", "Should it be 2020?"),
        ([TOP, ["Law", 1.234, *WIDE[0][2:]], *WIDE[1:]], "B2", "1.234 is not whole"),
    ],
)
def test_a_likely_slip_is_a_warning_with_its_cell(rows, cell, said, tmp_path):
    (warning,) = opened(write_xlsx(tmp_path / "book.xlsx", rows)).warnings
    assert cell in str(warning)
    assert said in str(warning)


def test_a_name_with_a_stray_mark_is_pointed_out_but_not_merged(tmp_path):
    rows = [HEADER, ["Law.", *LONG[0][1:]], *LONG[1:]]
    result = opened(write_csv(tmp_path / "table.csv", rows))
    assert {"Law", "Law."} <= set(result.study.panel.streams)
    assert "“Law.” and “Law” were kept apart" in str(result.warnings[0])


@pytest.mark.parametrize(
    "terms", [(".1", ".2"), ("/1", "/2"), ("-1", "-2"), ("-I", "-II"), ("1", "2"), ("10", "30")]
)
def test_numbered_terms_follow_one_another(terms, tmp_path):
    rows = [[p, f"{y}{t}", e + n] for p, y, e, _ in LONG for n, t in enumerate(terms)]
    path = write_csv(tmp_path / "terms.csv", [["Programme", "Term", "Enrolled"], *rows])
    assert read(path) == {
        (p, f"{y}-{month}-01", "Enrolled"): e + n
        for p, y, e, _ in LONG
        for n, month in enumerate(("01", "07"))
    }


@pytest.mark.parametrize("mark", ["-", "—", "…", "n/a", "N/A", "NA", "x", "..", "k.A.", "н/д", "?"])
def test_a_mark_for_missing_is_no_zero(mark, tmp_path):
    rows = [TOP, ["Law", mark, 0, *WIDE[0][3:]], *WIDE[1:]]
    values = read(write_xlsx(tmp_path / "book.xlsx", rows))
    assert ("Law", "2015", "Intake") not in values
    assert values["Law", "2016", "Intake"] == 0


@pytest.mark.parametrize("write", [write_xlsx, write_csv])
def test_codes_stay_text(write, tmp_path):
    codes = dict(zip(PROGRAMMES, ("09.03.01", "007", "NA", "1E5"), strict=True))
    rows = [["Code", *HEADER[1:]], *([codes[p], *rest] for p, *rest in LONG)]
    assert read(write(tmp_path / "file", rows)) == renamed(BOTH, codes)
