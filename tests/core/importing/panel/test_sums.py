"""How much proof a total needs, and the trees of totals that are found."""

import numpy as np
import pytest

from core.importing.panel.sums import RowFigures, Sum, equal_runs, look_alikes, tree

WAVE = np.array([1, 1.13, 0.91, 1.24, 1.02, 0.83, 1.31, 1.07])
SIZES = np.unique(np.geomspace(2, 200_000, 240).round())
TOTALS = {
    "exact": lambda total: (total, total),
    "steady": lambda total: (total[:1].repeat(len(total)),) * 2,
    "in tens": lambda total: (total.round(-1),) * 2,
    "one too many in each year": lambda total: (total + 1, total),
    "2% over in each year": lambda total: ((total * 1.02).round(), total),
    "out in one year": lambda total: (total + 500 * (np.arange(len(total)) == 1), total),
    "short in the years of a gap": lambda total: (total + 500 * (np.arange(len(total)) > 4), total),
}


@pytest.mark.parametrize("case", TOTALS)
def test_the_smallest_total_that_proves_itself(case, recorded):
    """More years and a hint must each let smaller figures do."""

    def smallest(years, parts, trials, hint):
        for size in SIZES:
            total, added = TOTALS[case]((size * WAVE[:years]).round())
            gap = np.where((np.arange(years) > 4) & ("gap" in case), np.nan, added)
            figures = RowFigures(np.array([total, gap]), np.zeros(years, np.int64))
            if figures.is_sum(total, added, parts, trials, hint):
                return f"{size:.0f}"
        return "never"

    trials = {"plain": (4, 10, False), "hinted": (4, 10, True), "one hinted part": (1, 10, True)}
    found = (f"{how} {smallest(2, *own)}, {smallest(8, *own)}" for how, own in trials.items())
    recorded(case, ["in 2 and in 8 years: " + "; ".join(found)])


def lines(*sums, size=1000):
    """A line for each entry: a sum of those leaves, which are numbered from 0."""
    leaves = np.random.default_rng(3).integers(size, 3 * size, (16, 8)).astype(float)
    leaves[15] = 0
    return np.array([leaves[np.atleast_1d(own)].sum(axis=0) for own in sums])


def figures_of(values):
    return RowFigures(values, np.zeros(values.shape[1], np.int64))


def sums_in(values, stated=(), loose=False):
    rows = np.arange(len(values))
    said = np.isin(rows, stated)
    found = tree(figures_of(values), rows, said, said & False, loose)
    return {one.row: (sorted(one.parts), *sorted(one.again)) for one in found}


@pytest.mark.parametrize("miss", [0, 2, -2])
def test_a_sum_that_is_a_little_off_has_the_same_parts(miss):
    values = lines(0, 1, 2, 3, [2, 3], 4, 5, [4, 5], [0, 1, 2, 3, 4, 5])
    values[[4, 7]] += miss
    assert sums_in(values) == {4: ([2, 3],), 7: ([5, 6],), 8: ([0, 1, 2, 3, 5, 6],)}


def test_a_run_takes_in_no_empty_row_before_it():
    assert sums_in(lines(0, 15, 1, 2, [1, 2])) == {4: ([2, 3],)}


def test_a_run_keeps_a_first_row_that_is_mostly_empty():
    values = lines(0, 1, 2, 3, [2, 3])
    values[1, [0, 4, 7]] = 0
    values[4] += values[1]
    assert sums_in(values) == {4: ([1, 2, 3],)}


def test_a_second_breakdown_of_a_total_is_the_same_students():
    assert sums_in(lines([0, 1], [2, 3], [0, 2], 1, 3, [0, 1, 2, 3]), [5]) == {5: ([2, 3, 4], 0, 1)}


def test_equal_neighbours_are_a_sum_only_in_an_outline_or_if_they_say_so():
    assert sums_in(lines(0, 1, 1)) == {}
    assert sums_in(lines(0, 1, 1), [2]) == {2: ([1],)}
    assert sums_in(lines(0, 1, [0, 1], 2, 2, 3)) == {2: ([0, 1],), 4: ([3],)}


@pytest.mark.parametrize(
    ("parts", "others", "found"),
    [
        (range(14), [], True),
        (range(13), [13], True),
        (range(12), [12, 13], False),
        ([0, 1], [2, 3], True),
    ],
)
def test_parts_may_lie_anywhere_if_they_are_few_or_nearly_all(parts, others, found):
    first, *rest = parts
    values = lines(first, *others, list(parts), *rest)
    row = 1 + len(others)
    wanted = {row: ([0, *range(row + 1, len(values))],)} if found else {}
    assert (sums_in(values, loose=True), sums_in(values)) == (wanted, {})


def test_a_small_sum_follows_its_neighbours_only_with_their_names_and_its_own_figures():
    values = np.array(
        [[900], [400], [500], [5], [2], [3], [5], [2], [3], [6], [2], [3], [0], [0], [0]], float
    )
    names = np.array([1, 2, 3, 4, 2, 3, 5, 2, 6, 7, 2, 3, 8, 2, 3])
    rows, figures = np.arange(len(names)), figures_of(values)
    assert look_alikes(figures, rows, names, [Sum(0, (1, 2))]) == [Sum(3, (4, 5))]
    assert (
        look_alikes(figures_of(values[[0, 1, 2, 3, 3, 5]]), rows[:6], names, [Sum(0, (1,))]) == []
    )


def test_blocks_with_equal_sums_are_told_apart():
    values = lines([0, 1], [2, 3], [0, 2], 1, 3, 4)
    assert equal_runs(figures_of(values), [0, 1, 2, 3, 4]) == [[0, 1], [2, 3, 4]]
    assert equal_runs(figures_of(values), [0, 1, 2, 3, 4, 5]) == [[0, 1, 2, 3, 4, 5]]


def test_in_an_outline_a_row_repeats_only_one_other_and_small_ones_may_be_equal_by_chance():
    assert sums_in(lines(0, 1, [0, 1], 2, 2, 2, 2, 3)) == {2: ([0, 1],), 4: ([3],), 6: ([5],)}
    values = lines(0, 1, [0, 1], 2, 2, 3)
    values[3:5] = 4
    assert sums_in(values) == {2: ([0, 1],)}


def test_a_second_breakdown_may_have_a_single_row():
    assert sums_in(lines([0, 1], 0, 1, [0, 1]), [3]) == {3: ([1, 2], 0)}
