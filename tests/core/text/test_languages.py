"""The catalogues, and what is written in each language."""

import numpy as np
import pandas as pd
import pytest

from core.commands.parser import run_command
from core.errors import InputError
from core.exporting.template import write_template
from core.importing.opening import open_study
from core.importing.plan_sheets.prices import stands_for_fee
from core.text import joined, say, say_count
from core.text.languages import ENGLISH, LANGUAGES, use_language
from resources.makers.catalogues import ROOT, problems
from resources.makers.workbooks import write_example
from tests.offices import long_rows, write_csv

OTHERS = ["ru", "zh"]


def test_the_catalogues_are_complete_and_up_to_date():
    """Run python -m resources.makers.catalogues, translate what it lists, and run it again."""
    assert list(problems()) == []


def test_russian_has_its_plurals_numbers_and_dates():
    use_language(LANGUAGES["ru"])
    spans = [str(say_count("{count} year", "{count} years", n)) for n in (1, 3, 11, 21)]
    assert spans == ["1 год", "3 года", "11 лет", "21 год"]
    assert str(say("{n:,.1f}", n=1234.5)) == "1\u00a0234,5"
    assert str(say("{day}", day=pd.Timestamp("2027-07-05").date())) == "05.07.2027"


def test_parts_are_joined_as_chinese_joins_them():
    use_language(LANGUAGES["zh"])
    assert str(joined([None, "甲", "乙, 丙"], ", ")) == "甲、乙, 丙"
    assert str(joined(["甲。", "乙。"])) == "甲。乙。"
    assert str(joined([])) == ""


@pytest.mark.parametrize("code", OTHERS)
def test_a_command_translates_its_words_and_never_its_table(code, tmp_path, capsys):
    table, out, tables, said = (
        write_csv(tmp_path / "a.csv", long_rows()),
        tmp_path / "b.csv",
        [],
        [],
    )
    for language in ([], ["--language", code], []):
        command = ["forecast", str(table), "--model", "last-value", "--out", str(out), *language]
        assert run_command(command) == 0
        tables.append(out.read_bytes())
        said.append(capsys.readouterr().out)
    assert tables[0] == tables[1]
    assert said[0] == said[2]
    assert "programmes" in said[0]
    assert "programmes" not in said[1]


@pytest.mark.parametrize("code", OTHERS)
def test_the_example_in_any_language_is_the_same_university(code, tmp_path):
    """It is the template filled in, so this also shows that a template reads back."""
    use_language(LANGUAGES[code])
    write_example(tmp_path / "example.xlsx")
    use_language(ENGLISH)
    paths = (ROOT / "resources", ROOT / "resources" / code, tmp_path)
    english, shipped, fresh = (open_study(folder / "example.xlsx") for folder in paths)
    assert shipped.study.panel.names == fresh.study.panel.names
    assert not shipped.warnings
    one, other = english.study, shipped.study
    assert not set(one.panel.programmes) & set(other.panel.programmes)
    for mine, theirs in zip(one.panel.variables, other.panel.variables, strict=True):
        np.testing.assert_array_equal(np.isnan(mine.values), np.isnan(theirs.values))

    def understood(study):
        recipe, inputs, panel = study.project.recipe, study.project.planning.inputs, study.panel
        return (
            [panel.names.index(name) for name in (*recipe.targets, recipe.cap)],
            [(f.lag_range, f.sign, f.kind, f.lever) for f in recipe.factors],
            [stands_for_fee(name) for name in panel.names],
            [label.kind for label in panel.labels],
            [len(rows) for rows in (inputs.terms, inputs.teaching, inputs.censuses)],
            inputs.norms.but(institution=""),
            len(panel.applications.stages),
        )

    assert understood(other) == understood(one)


@pytest.mark.parametrize("code", LANGUAGES)
def test_a_blank_template_says_what_to_fill_in(tmp_path, code):
    use_language(LANGUAGES[code])
    write_template(tmp_path / "blank.xlsx")
    use_language(ENGLISH)
    with pytest.raises(InputError, match="no intake by year yet"):
        open_study(tmp_path / "blank.xlsx")
