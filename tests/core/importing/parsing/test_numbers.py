"""Numbers as people type them."""

import pytest

from core.importing.parsing.numbers import Figure, read_number

TYPED = [
    (Figure(1234), ["1234", "1 234", "1'234", "'1234", "1234 students", "€1234,-", "+1234"]),
    (Figure(-12), ["-12", "−12", "(12)", "12-", "€-12", "-€12"]),
    (Figure(1234.5, ","), ["1234,5", "1 234,5", "1.234,50"]),
    (Figure(1234.5, "."), ["1234.5", "$1,234.50", "1.2345e3"]),
    (Figure(1234567, ","), ["1.234.567"]),
    (Figure(1234567, "."), ["1,234,567", "12,34,567"]),
    (Figure(1.234, ",", doubtful=True), ["1,234"]),
    (Figure(1.234, ".", doubtful=True), ["1.234"]),
    (Figure(1234, "."), ["1.234e3"]),
    (Figure(0.5, "."), [".5", "0.500"]),
    (Figure(0.12, percent=True), ["12%", "12 %"]),
    (Figure(0.01234, ",", percent=True), ["1,234%"]),
    (None, ["", "12a3", "1,2,3", "1 2,5", "12 34", "(12", "12)", "1e999", "09.03.01"]),
]


@pytest.mark.parametrize(("figure", "texts"), TYPED)
def test_each_spelling_has_its_value(figure, texts):
    assert {text: read_number(text) for text in texts} == dict.fromkeys(texts, figure)


def test_only_a_doubtful_mark_may_part_thousands():
    assert [read_number("1,234").read_with(mark) for mark in (",", ".", "")] == [1.234, 1234, 1234]
    assert read_number("1,5").read_with(".") == 1.5
