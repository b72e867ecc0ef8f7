"""A sentence as a value that can be saved or sent, and putting it into the user's language."""

from __future__ import annotations

import gettext
import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from string import Formatter
from typing import Any

# Enough to recognise a name or a list, and short enough for one line of a message.
_LONGEST_NAME = 100
_MOST_NAMES = 12

_catalogue: gettext.NullTranslations = gettext.NullTranslations()
_marks: dict[int, str] = {}
_YEAR = re.compile(r"\d{4}(/\d\d(\d\d)?)?")


@dataclass(frozen=True)
class Message:
    """Make one with `say` or `say_count`. `str` puts it into words."""

    # The whole English sentence, with a field such as {name} for each value.
    id: str
    values: tuple[tuple[str, str | int | float | tuple[str | Message, ...] | Message], ...] = ()
    # The sentence for more than one, where the value `count` decides between them.
    plural: str = ""

    def __str__(self) -> str:
        return _render(self)


# What can be shown: one of our sentences, or the user's own words, such as a programme's name.
Text = Message | str
# How the id of whatever is `joined` begins.
_FIRST_PART = "{part0}"


def say(sentence: str, /, **values: Any) -> Message:
    """A sentence with its values.

    A value is a text, a number, a date, another message, or a collection of names. `{name!q}` puts
    a name in quotation marks, and `{names}` lists a collection. In a translation, `{period!y}` adds
    the language's word for a year to a period that is one.
    """
    return Message(sentence, tuple((name, _plain(value)) for name, value in values.items()))


def say_count(singular: str, plural: str, count: int, /, **values: Any) -> Message:
    """A sentence whose form depends on a count. Both sentences may show the number as `{count}`."""
    return Message(singular, say(singular, count=count, **values).values, plural)


def joined(parts: Iterable[Text | None], separator: str = " ") -> Message:
    """Whole sentences, or the items of a list, one after another. Empty parts are left out."""
    values = {f"part{place}": part for place, part in enumerate(filter(None, parts))}
    return say(separator.join(f"{{{name}}}" for name in values), **values)


def _plain(value: Any) -> str | int | float | tuple[Text, ...] | Message:
    if isinstance(value, Message):
        return value
    if isinstance(value, str):
        return str(value)
    if getattr(value, "ndim", None) == 0:
        return value.item()
    if isinstance(value, date):
        parts = {"year": value.year, "month": value.month, "day": value.day}
        return say("{year}-{month:02}-{day:02}", **parts)
    if isinstance(value, int | float):
        return value
    return tuple(one if isinstance(one, Message) else str(one) for one in value)


def use_catalogue(catalogue: gettext.NullTranslations) -> None:
    """For everything that this process shows or exports from now on."""
    global _catalogue
    _catalogue = catalogue


def use_marks(group: str, point: str) -> None:
    """Those between thousands, and before decimals."""
    _marks.update(str.maketrans({",": group, ".": point}))


def with_marks(number: str) -> str:
    """A number that Python has formatted, as the user's locale writes it."""
    return number.translate(_marks)


def _render(message: Message) -> str:
    values: dict[str, Any] = dict(message.values)
    if message.plural:
        sentence = _catalogue.ngettext(message.id, message.plural, values["count"])
    elif message.id.startswith(_FIRST_PART):
        sentence = message.id.replace("} {", f"}}{_gap()}{{").replace(", ", _comma())
    else:
        # Asked for nothing, gettext answers with the catalogue's header.
        sentence = message.id and _catalogue.gettext(message.id)
    if "{" not in sentence:
        return sentence
    # A year's abbreviation may end a sentence.
    return _Fields().vformat(sentence, (), values).replace(" г..", " г.")


class _Fields(Formatter):
    def convert_field(self, value: Any, conversion: str | None) -> Any:
        if conversion == "y":
            return say("{year}", year=str(value)) if _YEAR.fullmatch(str(value)) else value
        return _quoted(value) if conversion == "q" else super().convert_field(value, conversion)

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, tuple):
            return _listed(value)
        if isinstance(value, int | float):
            return with_marks(format(value, format_spec))
        return format(str(value), format_spec)


def _quoted(name: str | Message) -> str:
    line = " ".join(str(name).split())
    short = line if len(line) <= _LONGEST_NAME else f"{line[: _LONGEST_NAME - 1]}…"
    return str(say("“{name}”", name=short))


def _comma() -> str:
    """Chinese parts the items of a list with a mark of its own."""
    return str(say("{first}, {second}", first="", second=""))


def _gap() -> str:
    """Chinese has none between sentences."""
    return str(say("{sentence} {next}", sentence="", next=""))


def _listed(names: tuple[Text, ...]) -> str:
    shown = _comma().join(map(_quoted, names[:_MOST_NAMES]))
    if len(names) <= _MOST_NAMES:
        return shown
    more = len(names) - _MOST_NAMES
    return str(
        say_count("{names} and {count:,} more", "{names} and {count:,} more", more, names=shown)
    )
