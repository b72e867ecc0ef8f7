"""Which of a table's labels is likeliest to name the programme."""

import pytest

from core.importing.layout.keys import LabelColumn
from core.importing.layout.labels import labels_of


@pytest.mark.parametrize(
    ("heading", "members", "coded", "kind", "likeness"),
    [
        ("unit", "Aa,Bb", False, "other", 9),
        ("Programme", "L1,N1", True, "other", 8),
        ("Programme title", "Aa,Bb", False, "other", 7),
        ("Zeta", "Law,Art,Aa", False, "other", 6),
        ("Degree", "Aa,Bb", False, "other", 5),
        ("Programme code", "LAW,ART", True, "code", 4),
        ("Town name", "Aa,Bb", False, "other", 3),
        ("Faculty", "Law,Arts", False, "faculty", 2),
        ("Code", "LAW,ART", True, "code", 1),
        ("Code", "Aa a,Bb b", False, "other", 0),
        ("Code", "Aaaaaaaaaaaaaaaa,Bb", False, "other", 0),
        ("Zeta", "L1,N1", True, "other", 0),
        ("Zeta", "L1,N1,H1,P1,Aa", False, "other", 0),
        ("Zeta", "Hall 1,Hall 2", False, "other", 0),
        ("Zeta", "Aaaaaaaaaaaaaaa1,Bbbbbbbbbbbbbbb2", False, "other", 0),
        ("Zeta", "Law,Aa,Bb", False, "other", 0),
        ("Programme type", "Aa,Bb", False, "other", 0),
        ("Programme", "Day,Evening", False, "form", -1),
    ],
)
def test_a_label_is_ranked_by_its_heading_and_members(heading, members, coded, kind, likeness):
    column = LabelColumn(0, heading, labels_of(members.split(",")))
    assert (column.coded, column.kind, column.similarity) == (coded, kind, likeness)
