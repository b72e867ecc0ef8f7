"""Near misses in finding tables and their headings, on sheets of a few cells."""

from dataclasses import replace

import pytest

from core.importing.files.delimited import read_pasted
from core.importing.files.sheets import Area
from core.importing.layout.frames import find_frames, frame_of
from core.importing.layout.headers import read_headings

WIDE = "Programme,2020,2021,2022/Law,5,6,7/Art,8,9,4"
LONG = "Programme,Year,Enrolled/Law,2020,5/Law,2021,6"
TALL = "Programme,Year,Enrolled" + "/Law,2020,5" * 16

# Rows are parted by slashes. Each table is given as its header's first row, its rows of figures,
# and its columns.
EDGES = {
    f"{WIDE}/Programme,2017,2018,2019/Law,1,2,3": "1:2-3 A-D, 4:5-5 A-D",
    f"{WIDE}/Faculty,2017,2018/Law,1,2": "1:2-3 A-D, 4:5-5 A-C",
    f"{WIDE}/Births,2016,2017,2018,2019/Oulu,1,2,3,4": "1:2-3 A-D, 4:5-5 A-E",
    f"{WIDE}/Music,2017,2018,2019/Maths,1,2,3": "1:2-5 A-D",
    f"{WIDE}//Music,2017,2018,2019/Maths,1,2,3": "1:2-6 A-D",
    f"{WIDE}//,2017,2018,2019/Births,1,2,3": "1:2-3 A-D, 5:6-6 A-D",
    f"{WIDE}//,2010,2015,2020/Music,1,2,3": "1:2-6 A-D",
    f"{WIDE}/Elsewhere/,2017,2018,2019/Births,1,2,3": "1:2-3 A-D, 5:6-6 A-D",
    f"{WIDE}/,2017,2018,2019/Music,1,2,3": "1:2-5 A-D",
    f"{WIDE}//Music,new,soon/Maths,1,2,3": "1:2-6 A-D",
    f"{WIDE}//Faculty,Dean/Arts,1": "1:2-3 A-D, 5:6-6 A-B",
    f"{WIDE}/Total,,x/Signed,Ann": "1:2-4 A-D",
    f"{WIDE}/Music,new": "1:2-3 A-D",
    f"{WIDE}/Note: small,1,2,3": "1:2-4 A-D",
    f"{WIDE}/Total:,13": "1:2-4 A-D",
    f"{LONG}//Hall,Seats/Old,90": "1:2-3 A-C, 5:6-6 A-B",
    f"{LONG}//Hall,Year built,Seats/Old,1890,90": "1:2-3 A-C, 5:6-6 A-C",
    f"{LONG}//Music,new,soon/Art,2020,9": "1:2-6 A-C",
    f"{LONG}//soon,soon/Art,2020,9": "1:2-6 A-C",
    f"{LONG}/Music,new/Art,2020,9": "1:2-5 A-C",
    f"{LONG}/Hall,Floor,Seats,Built/Old,1,90,7": "1:2-3 A-C, 4:5-5 A-D",
    f"{LONG}/Programme,Year,Enrolled": "1:2-4 A-C",
    f"{TALL}/Hall,Floor,Seats,Built/Old,1,90,7": "1:2-19 A-C",
    f"{TALL}//Hall,Floor,Seats,Built/Old,1,90,7": "1:2-17 A-C, 19:20-20 A-D",
    f"{TALL}/Programme,Year,Places/Law,2020,7": "1:2-17 A-C, 18:19-19 A-C",
    f"{TALL}{'/Law,2020,5' * 300}/Rooms/Hall,Seats/Old,90": "1:2-317 A-C, 319:320-320 A-B",
    "Year,Enrolled/2020,2021/2021,2022/2022,2023": "1:2-4 A-B",
    "Year,Enrolled/2019,5//2020,2021/2021,7": "1:2-5 A-B",
    "Year,Enrolled/2019,5/2020,soon": "1:2-3 A-B",
    "Report,Admissions/Programme,2020,2021/Law,5,6": "1:3-3 A-C",
    "Entrants,,2020,2021/Law,,5,6": "1:2-2 A-D",
    "Entrants,2020,2021,2022,2023,7/Law,1,2,3,4,5": "1:2-2 A-F",
    "Entrants,2020,2021,7/Law,1,2,3": "",
    "Entrants,2020/Law,5": "",
    "2020,Programme/5,Law": "",
    "Programme,2020,Code,Dean/Law,5,L1,Ann": "",
    "Entrants,2003,2011,2040/Law,5,6,7": "",
    "Programme,2020,2020,2021,2021/,Men,Women,Men,Women/Law,1,2,3,4": "1:3-3 A-E",
    "Entrants,2020,2020,2021,2021/Programme,Men,Women,Men,Women/Law,1,2,3,4": "1:3-3 A-E",
    "Programme,2020,2021/Law,closed,closed/Art,1,2": "1:2-3 A-C",
    "Programme,2020,2021/,new/Art,1,2": "1:2-3 A-C",
    "Notes/,2020,2021/Law,1,2": "2:3-3 A-C",
    "Programme/Code,2020,2021/Law,1,2": "2:3-3 A-C",
    "Entrants/2020,2021/1,2": "2:3-3 A-B",
    ",Entrants/Code,Name,2020,2021/L1,Law,1,2": "2:3-3 A-D",
    "Programme,Year,2020,2021/Law,first,1,2": "1:2-2 A-D",
    "Aa,Bb/Cc,Dd/Mm,1": "1:3-3 A-B",
    "Programme,Year,Enrolled/1,2,3/Law,2020,5": "1:3-3 A-C",
    "Programme,Enrolled/1,2/7,5": "1:2-3 A-B",
    "2020,5/2021,6": "",
    "2020,5/2021,6/Law,7": "",
    "2020,5/2021,6/2022": "",
    "Year,Enrolled,,Year,Births/2020,5,,2000,9": "1:2-2 A-B, 1:2-2 D-E",
    "Year,Enrolled,,Year,Births/2020,5,1,2000,9": "1:2-2 A-E",
    "Year,Enrolled,Year,Births/2020,5,2000,9": "1:2-2 A-D",
    "Programme,2020,2021,,Faculty,2020,2021/Law,1,2,,Arts,3,4": "1:2-2 A-C, 1:2-2 E-G",
    "Programme,2020,2021,,Faculty/Law,1,2,,Arts": "1:2-2 A-E",
    f"{WIDE}/Music,new,soon": "1:2-4 A-D",
    f"{WIDE}//Music,new,soon": "1:2-3 A-D",
    f"{WIDE}/Checked:,1,2": "1:2-3 A-D",
    f"{WIDE}//2017,2018,2019/5,6,7": "1:2-3 A-D, 5:6-6 A-C",
    f"{LONG}/,,Rooms/Hall,Seats/Old,90": "1:2-3 A-C, 5:6-6 A-B",
    "Rooms,,,,/Year,Enrolled,,Year,Births/,heads,,,babies/2020,5,,2000,9": "2:4-4 A-E",
    f"{WIDE}//Town,Flats,Rooms,Beds/Oulu,1,2,3": "1:2-3 A-D, 5:6-6 A-D",
    f"{WIDE}//Music,new/Maths,1,,,9": "1:2-6 A-D",
    "Programme,Plan for 2027,Entrants/,,2020,2021,2022/Law,9,5,6,7": "1:3-3 A-E",
    "Aa,Bb,Cc/Programme,2020,2021/Law,5,6": "1:3-3 A-C",
    "Name,Dean,Room" + "/Law,Ann,Hall" * 5 + "/Law,Ann,5": "2:7-7 A-C",
    "Programme,2020,2021/Law,5,6//Music,new/Art,7": "1:2-5 A-C",
    "Year,Enrolled/2019,5//2020,2021,2022/5,6,7": "1:2-2 A-B, 4:5-5 A-C",
    f"{LONG}/Programme,2020,2021/Law,1,2": "1:2-3 A-C, 4:5-5 A-C",
    "Year,Enrolled/2019,5//2020,6": "1:2-4 A-B",
    "Item,Value/Term,2/Year,3": "1:2-3 A-B",
}
HEADINGS = {
    "Name,Aa,Bb,Bb/,1,2,3/Law,5,6,7": "Name|Aa|Bb|Bb",
    "Aa,Bb,Cc/Year,Enrolled,Sep 2023/2020,5,6": "Year|Enrolled|Sep 2023",
    "Name,M,,F/,New,All,New,All/Law,1,2,3,4": "Name|M New|M All|F New|F All",
    ",Day,,Evening/,Men,,,Women/Name,New,All,New,All/Law,1,2,3,4": (
        "Name|Day Men New|Day Men All|Evening New|Evening Women All"
    ),
    "Programme,Year,Enrolled/text,number,heads/Law,2020,5": "Programme|Year|Enrolled",
    "Aa,Bb,Cc/Programme,Year,Zeta/Law,2020,5": "Programme|Year|Zeta",
    "Aa,Bb,Enrolled/Dd,Ee,Ff/Law,2020,5": "Aa|Bb|Enrolled",
    "Aa,Bb,Cc/Dd,Ee,Ff/Law,2020,5": "Dd|Ee|Ff",
    "Report,Admissions/Programme,2020,2021/Law,5,6": "Programme|2020|2021",
    ",,Applicants/Programme,2020,2021,2020,2021/Law,1,2,3,4": (
        "Programme|2020|Applicants 2021|Applicants 2020|Applicants 2021"
    ),
    "Programme,2020,2021/,N,N/Law,1,2": "Programme|2020|2021",
    "Programme,2020 actual,2021 actual/Law,1,2": "Programme|actual 2020|actual 2021",
    "Programme,Actual,2020,2021 actual/Law,0,1,2": "Programme|Actual|2020|2021",
    "Programme,Year,Stu- dents new- ly/Law,2020,5": "Programme|Year|Students newly",
    "Programme,Year,Students full- and part-time/Law,2020,5": (
        "Programme|Year|Students full- and part-time"
    ),
}


def sheet_of(cells):
    return read_pasted(cells.replace(",", "\t").replace("/", "\n"), "Sheet1")


def test_each_sheet_has_its_tables():
    def edges(cells):
        return ", ".join(
            f"{f.top + 1}:{f.body + 1}-{f.bottom} {chr(65 + f.left)}-{chr(64 + f.right)}"
            for f in find_frames(sheet_of(cells))
        )

    assert {cells: edges(cells) for cells in EDGES} == EDGES


@pytest.mark.parametrize("cells", HEADINGS)
def test_each_header_has_its_headings(cells):
    sheet = sheet_of(cells)
    headings = read_headings(sheet, *find_frames(sheet))
    assert "|".join(f"{h.name} {h.period}".strip() for h in headings) == HEADINGS[cells]


@pytest.mark.parametrize(
    ("cells", "merged", "body"),
    [
        ("Year,Entrants//,Men,Women/2020,5,6", Area(0, 0, 3, 1), 3),
        ("Year,Entrants//,Men,Women/2020,5,6", Area(0, 0, 2, 1), 1),
        ("Year,Entrants//,Men,Women/2020,5,6", Area(2, 0, 4, 1), 1),
        ("Year,Entrants//,5,6/2020,5,6", Area(0, 0, 3, 1), 1),
        ("Year,Entrants///2020,5,6", Area(0, 0, 3, 1), 1),
    ],
)
def test_a_header_goes_on_over_an_empty_row_where_it_is_merged_down_to_words(cells, merged, body):
    frame = frame_of(replace(sheet_of(cells), merged=(merged,)), 0, 0, 4, 3)
    assert frame.body == body


def test_a_selection_may_take_in_a_title_and_rows_that_are_empty_within_it():
    frame = frame_of(sheet_of(f"Entrants/{WIDE}/,,,,,Signed"), 0, 0, 5, 4)
    assert (frame.top, frame.body, frame.bottom) == (1, 2, 4)


def test_tables_side_by_side_each_have_the_nearest_title_above_them():
    cells = "Entrants/,,,Region/Year,Enrolled,,Year,Births/2020,5,,2000,9"
    assert [frame.titles for frame in find_frames(sheet_of(cells))] == [("Entrants",), ("Region",)]
