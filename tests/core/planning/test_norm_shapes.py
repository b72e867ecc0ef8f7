"""A norm that differs for some students gives the same plan, however it is listed."""

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from core.planning.tie_out import standing_plan
from tests.norm_shapes import BREAKDOWNS, FIGURES, NORMS, SHAPES, WORDINGS, sheets_of, worked_out
from tests.offices import opened, write_xlsx


@settings(max_examples=60, deadline=None, derandomize=True)
@given(*(st.sampled_from(list(one)) for one in (WORDINGS, NORMS, BREAKDOWNS, SHAPES)))
def test_last_year_is_as_worked_out(tmp_path_factory, language, norm, breakdown, shape):
    # One size stands for all study years, and a second cost for a student comes on top.
    assume(breakdown != "study year" or norm not in ("size", "cost"))
    sheets = sheets_of(language, norm, breakdown, shape)
    year = standing_plan(
        opened(write_xlsx(tmp_path_factory.mktemp("a") / "a.xlsx", sheets)).study
    ).last_year
    found = [year.total(figure).sum() for figure in FIGURES]
    assert found == pytest.approx(worked_out(norm, breakdown), rel=0.03)
