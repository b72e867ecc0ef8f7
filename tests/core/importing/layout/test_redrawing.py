"""What a correction keeps of a table, and where a selected table is found in a changed sheet."""

import pytest

from core.importing.files.sheets import Area
from core.importing.layout import drawing
from core.project.sources import Source
from tests.core.importing.layout.sheets import sheet_of

WIDE = "Programme,2020,2021/Law,5,6/Art,7,8"
LONG = "Programme,Year,Enrolled/Law,2020,5/Law,2021,6"
ROWS = "/".join(f"Law,{2000 + n},5" for n in range(6))
THREE_BY_THREE = Area(0, 0, 3, 3)


def drawn(text, area=THREE_BY_THREE):
    return drawing.draw_table(Source(path="book.xlsx"), sheet_of(text), area).tables[0]


def source_of(*tables):
    return Source(path="book.xlsx", tables=tables)


@pytest.mark.parametrize(
    ("role", "after"),
    [("view", ["view", "factors", "counts"]), ("factors", ["counts", "factors", "counts"])],
)
def test_only_another_view_takes_the_place_of_the_counts(role, after):
    roles = ("counts", "factors", role)
    tables = [drawn(WIDE).but(sheet=f"S{n}", role=r, name="Offers") for n, r in enumerate(roles)]
    source = drawing.with_table_role(source_of(*tables), tables[-1], "counts")
    assert [(table.role, table.name) for table in source.tables] == [(r, "Offers") for r in after]


def test_marking_the_header_keeps_the_table_s_role_and_whose_it_is():
    old = drawn(WIDE).but(role="factors", caption="Evening", caption_is="breakdown")
    (new,) = drawing.mark_header(source_of(old), sheet_of(WIDE), old, Area(0, 0, 1, 3)).tables
    assert (new.role, new.caption, new.caption_is) == ("factors", "Evening", "breakdown")


# The old sheet, the selection, the new sheet, and the top, left, bottom and right found in it.
MOVES = {
    "a row with no label": (WIDE, Area(0, 0, 3, 3), f"{WIDE}/,1,2/Music,3,4", (0, 0, 5, 3)),
    "the line below is also above": (
        f"Checked/{LONG}/Checked",
        Area(1, 0, 4, 3),
        f"Checked/{LONG}/{ROWS}/Checked",
        (1, 0, 10, 3),
    ),
    "the line below is also inside": (
        f"{LONG}/{ROWS}/Checked",
        Area(0, 0, 9, 3),
        "/" * 10 + f"{LONG}/Checked/{ROWS}/Checked",
        (10, 0, 20, 3),
    ),
    "moved right with its last heading changed": (
        "Programme,Year,Enrolled,Zeta/Law,2020,5,1/Law,2021,6,2",
        Area(0, 0, 3, 3),
        ",Programme,Year,Intake,Zeta/,Law,2020,5,1/,Law,2021,6,2",
        (0, 1, 3, 4),
    ),
    "a dated column beside years that run down": (
        "Programme,Year,Enrolled,Zeta/Law,2020,5,1/Law,2021,6,2",
        Area(0, 0, 3, 3),
        "Programme,Year,Enrolled,Fee 2023,Zeta/Law,2020,5,90,1/Law,2021,6,90,2",
        (0, 0, 3, 3),
    ),
    "a new year in the second row of the header": (
        "Programme,Enrolled/,2020,2021/Law,5,6/Art,7,8",
        Area(0, 0, 4, 3),
        "Programme,Enrolled/,2020,2021,2022/Law,5,6,7/Art,7,8,9",
        (0, 0, 4, 4),
    ),
}


@pytest.mark.parametrize(("old", "area", "new", "edges"), MOVES.values(), ids=MOVES)
def test_a_selected_table_is_found_again(old, area, new, edges):
    table = drawing.redrawn(sheet_of(new), drawn(old, area))
    assert (table.top, table.left, table.bottom, table.right) == edges


def test_a_table_whose_header_is_gone_is_not_found():
    assert drawing.redrawn(sheet_of("/Law,2020,5/Law,2021,6"), drawn(LONG)) is None


def test_the_row_of_programmes_moves_with_its_table():
    text = "Year,Aa,Bb/2020,5,6/2021,7,8"
    old = drawn(text)
    (marked,) = drawing.mark_programme_row(source_of(old), sheet_of(text), old, 0).tables
    table = drawing.redrawn(sheet_of(f"//{text}"), marked)
    assert table.programme_row == 2
    assert [column.programme for column in table.having("value")] == ["Aa", "Bb"]
