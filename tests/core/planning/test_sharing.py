"""Sharing out places where none are listed, or where bounds and whole groups leave little room."""

import pytest

from core.errors import InputError
from core.planning.sharing import share_out
from core.project.planning import Bounds
from tests.core.planning.test_proposals import planned


def test_where_no_places_are_listed_the_intakes_stand_for_them():
    sharing = share_out(planned(bounds=[Bounds(programme="Art", floor=40)]), 112)
    assert sharing.today.places.tolist() == [101, 11]
    assert sharing.proposed.places.tolist() == [72, 40]


def test_a_margin_cannot_be_aimed_at_without_fees():
    with pytest.raises(InputError, match="Enter the fees first"):
        share_out(planned(), 100, "margin")


def test_whole_groups_need_a_group_for_each_programme():
    with pytest.raises(InputError, match="at least 50 places"):
        share_out(planned(), 40, whole=True)


@pytest.mark.parametrize(("most", "places"), [(None, [75, 12]), (25, [25, 12])])
def test_a_fixed_programme_keeps_its_places_though_they_make_no_whole_group(most, places):
    bounds = [Bounds(programme="Art", floor=12, ceiling=12), Bounds(programme="Law", ceiling=most)]
    assert (
        share_out(planned(bounds=bounds), sum(places), whole=True).proposed.places.tolist()
        == places
    )
