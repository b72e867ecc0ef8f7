"""The plan's outline: which labels have subtotals, and which rows stand under them."""

import pytest

from core.data.scopes import Scopes
from core.data.streams import Label
from core.planning.subtotals import breakdowns, outline, own_rows
from tests.plans import college, plan_of


@pytest.mark.parametrize(("members", "useful"), [("ABA", True), ("AAA", False)])
def test_a_description_has_subtotals_if_it_tells_some_streams_from_others(members, useful):
    label = Label("Field", "other", tuple(members), part=False)
    assert breakdowns(Scopes(("Law", "Art", "Music"), (label,))) == [label] * useful


def test_streams_without_a_member_stand_under_a_name_of_their_own():
    label = Label("Faculty", "faculty", ("Social", ""), part=False)
    rows = outline(Scopes(("Law", "Art"), (label,)), label, lambda _: [], lambda _: True)
    assert [str(row.name) for row in rows] == ["Total", "Social", "Not stated"]


def test_groups_that_are_shared_with_other_streams_are_not_listed_under_some_of_them(tmp_path):
    plan = plan_of(college(tmp_path))
    among = own_rows(plan, "groups", None)
    assert len(among(plan.streams.rows("Law"))) == 4
    assert among(plan.streams.rows("Law / Fee-paying")) == []
