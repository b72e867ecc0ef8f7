"""Which of a table's labels names the programme, and which tell its streams apart."""

import numpy as np
import pytest

from core.importing.layout.keys import KeyRows, LabelColumn, find_key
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


def key_of(doubtful="", **columns):
    """The rows come once in each of two periods."""
    found = [
        LabelColumn(at, name, labels_of(list(members) * 2), name == doubtful)
        for at, (name, members) in enumerate(columns.items())
    ]
    periods = np.repeat([0, 1], len(found[0].labels) // 2)
    return {column.name for column in find_key(KeyRows(periods, found), ())}


def test_a_label_that_the_others_determine_is_no_part_of_the_key():
    assert key_of(Aa="aabaabccd", Bb="eeefffggg", Cc="hijhijhij") == {"Bb", "Cc"}


def test_names_stay_beside_the_numbers_that_part_a_few_of_them_but_codes_do_not():
    numbers = [str(100 + n) for n in range(40)]
    names = [first + second for first in "abcde" for second in "fghijklm"]
    assert key_of("Bb", Aa=["af", *names[:-1]], Bb=numbers) == {"Aa", "Bb"}
    assert key_of(Aa=["100", *numbers[:-1]], Bb=numbers) == {"Bb"}
