"""Names in a table beside the intake that the intake does not have."""

from core.importing import spellings
from tests.offices import PROGRAMMES, YEARS, long_rows, opened, write_xlsx


def asked(folder, names):
    fees = [["Programme", "Year", "Tuition"], *([n, y, 900 + len(n)] for n in names for y in YEARS)]
    study = opened(write_xlsx(folder / "book.xlsx", {"Data": long_rows(), "Fees": fees})).study
    return [one.key for one in study.project.questions if one.key.endswith(" programme")]


def test_two_spellings_are_not_both_taken_for_one_programme(tmp_path):
    assert asked(tmp_path, [*PROGRAMMES[:3], "Physic", "Phys"]) == ["Physic programme"]


def test_with_too_many_unknown_names_none_is_asked_about(tmp_path, monkeypatch):
    monkeypatch.setattr(spellings, "MOST_STRANGERS", 1)
    assert asked(tmp_path, [*PROGRAMMES[:2], "Histor", "Physic"]) == []
