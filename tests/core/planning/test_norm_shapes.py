"""A norm that differs for some students gives the same plan, however it is listed."""

from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.planning.tie_out import standing_plan
from tests.norm_shapes import (
    BREAKDOWNS,
    FIGURES,
    NORMS,
    SHAPES,
    TABLES,
    WORDINGS,
    exception,
    own,
    sheets_of,
    tables_of,
    worked_out,
)
from tests.offices import opened, write_xlsx


def last_year(folder, sheets):
    year = standing_plan(opened(write_xlsx(folder / "a.xlsx", sheets)).study).last_year
    return [year.total(figure).sum() for figure in FIGURES]


@settings(max_examples=60, deadline=None, derandomize=True)
@given(*(st.sampled_from(list(one)) for one in (WORDINGS, NORMS, BREAKDOWNS, SHAPES)))
def test_last_year_is_as_worked_out(tmp_path_factory, language, norm, breakdown, shape):
    sheets = sheets_of(language, norm, breakdown, shape)
    assert last_year(tmp_path_factory.mktemp("a"), sheets) == pytest.approx(
        worked_out(norm, partial(exception, norm, breakdown)), rel=0.03
    )


@pytest.mark.parametrize("shape", TABLES)
@settings(max_examples=5, deadline=None, derandomize=True)
@given(language=st.sampled_from(list(WORDINGS)), data=st.data())
def test_so_is_it_where_each_programme_has_its_own(tmp_path_factory, shape, language, data):
    norm = data.draw(st.sampled_from(TABLES[shape][1]))
    found = last_year(tmp_path_factory.mktemp("a"), tables_of(language, norm, shape))
    assert found == pytest.approx(worked_out(norm, partial(own, norm, TABLES[shape][0])), rel=0.02)


@pytest.mark.parametrize(
    ("language", "later"),
    [
        *(("en", text) for text in ("Years 2-3", "Year 2+", "Years 2 and 3", "later years")),
        *(("ru", text) for text in ("2–3 курсы", "2 курс и старше", "старшие курсы")),
        *(("zh", text) for text in ("二至三年级", "二年级及以上", "大二、大三")),
    ],
)
@pytest.mark.parametrize("norm", ["size", "cost"])
def test_one_figure_may_be_for_several_study_years(tmp_path, language, later, norm):
    sheets = sheets_of(language, norm, "study year", "in brackets")
    *_, (first, usual), _, (_, other) = norms = [*sheets.values()][-1]
    norms[-2:] = [[f"{first.split(' (')[0]}, {later}", other]]
    expected = worked_out(norm, lambda at: other if at["study year"] else usual)
    assert last_year(tmp_path, sheets) == pytest.approx(expected, rel=0.01)
