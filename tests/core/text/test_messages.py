import gettext
import pickle

import numpy as np
import pytest
from pydantic import TypeAdapter

from core.errors import InputError
from core.text import Message, say, say_count
from core.text.message import use_catalogue

NESTED = say_count(
    "{place}: {count} row of {names} holds {size:,.1f}.",
    "{place}: {count} rows of {names} hold {size:,.1f}.",
    np.int64(2),
    place=say("sheet {name!q}", name="A {b}\nc"),
    names=["Law", "Art"],
    size=np.float64(1234.5),
)


@pytest.fixture
def shouting():
    class Shouting(gettext.NullTranslations):
        def gettext(self, message):
            return message.replace("sheet", "SHEET").replace("“", "«").replace("”", "»")

    use_catalogue(Shouting())
    yield
    use_catalogue(gettext.NullTranslations())


def test_values_fill_their_fields_and_a_users_braces_stay_text():
    assert str(NESTED) == "sheet “A {b} c”: 2 rows of “Law”, “Art” hold 1,234.5."


def test_a_long_list_is_cut_short():
    assert str(say("{names}", names=map(str, range(15)))).endswith("“11” and 3 more")


def test_a_message_is_the_same_after_saving_and_in_another_process():
    adapter = TypeAdapter(Message)
    assert adapter.validate_json(adapter.dump_json(NESTED)) == NESTED
    assert pickle.loads(pickle.dumps(InputError(NESTED))).message == NESTED


def test_it_is_put_into_words_only_when_shown(shouting):
    assert str(NESTED).startswith("SHEET «A {b} c»")
