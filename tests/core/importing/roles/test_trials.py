"""When two tables count the same students, or list the same programmes."""

import pytest

from core.importing.roles.readings import overlap, same_students


@pytest.mark.parametrize(
    ("sums", "same"),
    [
        ([100], True),
        ([101], False),
        ([101, 199], True),
        ([103, 206], False),
        ([100, 200, 300, 900], True),
        ([100, 200, 900], False),
        ([], False),
    ],
)
def test_sums_must_nearly_match_in_most_periods_or_exactly_in_one(sums, same):
    known = {"Intake": dict(enumerate([100, 200, 300, 400]))}
    assert same_students({"Other": dict(enumerate(sums))}, known) == same


@pytest.mark.parametrize(
    ("one", "other", "share"), [("ab", "bcde", 0.5), ("", "", 1), ("a", "", 0), ("", "a", 0)]
)
def test_the_overlap_is_a_share_of_the_smaller_set(one, other, share):
    assert overlap(frozenset(one), frozenset(other)) == share
