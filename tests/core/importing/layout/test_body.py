"""The rows under a header: their labels, and the headings between them."""

from dataclasses import replace

import numpy as np
import pytest

from core.importing.files.sheets import Area, Sheet
from core.importing.layout.body import read_body
from core.importing.layout.contents import content_of
from core.importing.layout.labels import combined, labels_of
from tests.shorthand import rows_of

FIRST = "Law,Day,1/Art,Day,2/Music,Day,3"


def body_of(text, *merged):
    sheet = Sheet("Data", dict(enumerate(rows_of(text))), merged)
    return read_body(replace(sheet, rows=sheet.grid), range(9), range(3))


@pytest.mark.parametrize(
    ("text", "heading", "name"),
    [
        (f"{FIRST}/Business and/management,Day,4", "", "Business and management"),
        (f"{FIRST}/Business and/management/Design,Day,4", "management", "Design"),
        (f"{FIRST}/Source: the registry/eSports,Day,4", "", "eSports"),
        (f"{FIRST}/Source: the registry/marketing,Day,4", "", "marketing"),
        (f"{FIRST}/Design/of which new,Day,4", "Design", "of which new"),
        (f"{FIRST}/Design/total,Day,4", "Design", "total"),
        (f"{FIRST}/Design/,,,beside/Film,Day,4", "Design", "Film"),
        ("law,Day,1/art,Day,2/Sciences/physics,Day,4", "Sciences", "physics"),
    ],
)
def test_a_single_line_is_a_heading_a_note_or_the_start_of_a_name(text, heading, name):
    body = body_of(text)
    assert (body.sections[-1], body.labels(0)[-1], body.labels(1)[-1]) == (heading, name, "Day")


def test_a_heading_is_not_taken_from_a_table_further_left():
    sheet = Sheet("Data", {0: ["Old hall", None, "Arts"], 1: ["New hall", None, "Law", 5.0]})
    assert read_body(sheet, range(2), range(2, 4)).sections.texts == ["Arts"]


def test_a_merged_label_stands_for_its_rows_though_others_are_written_out():
    merged = Area(3, 0, 5, 1), Area(20, 0, 22, 1)
    body = body_of("Law,Day,1/Law,Evening,2/,Online,3/Art,Day,4/,Evening,5", *merged)
    assert body.nested([0])[0].texts == ["Law", "Law", "", "Art", "Art"]


def test_a_column_with_one_figure_in_a_long_table_is_not_empty():
    sheet = Sheet("Data", {row: ["Law", 1.0] for row in range(9000)})
    body = read_body(sheet, range(9000), range(3))
    row = int(np.setdiff1d(body.rows, body.sample.rows)[0])
    sheet = sheet.edited([sheet.edit(row, 2, "7")])
    assert content_of(read_body(sheet, range(9000), range(3)), 2) == "numbers"


def test_a_full_stop_ends_a_name_but_alone_is_one():
    assert labels_of(["Law", "Law.", "Law", ".", ""]).texts == ["Law", "Law", "Law", ".", ""]


def test_rows_stay_apart_under_more_labels_than_one_number_can_tell():
    same = np.full(2, 2**16 - 1)
    assert combined(np.array([0, 1]), *[same] * 4).tolist() == [0, 1]
