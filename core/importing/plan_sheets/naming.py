"""From the names in a planning sheet's cells to scopes."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache

import numpy as np

from core.data.arrays import Bools
from core.data.scopes import Scopes
from core.data.streams import PARTING, Label, stream_name
from core.importing.parsing.breakdowns import ANY_MEMBER, MEMBERS, kind_of, kind_of_member
from core.importing.parsing.words import Words, entries, fold, listed
from core.importing.plan_sheets.prices import pays

EVERYONE, _QUOTA = listed("plan_all"), listed("quota")
_STATE_PLACES, _REST = listed("plan_state_places"), listed("plan_rest")
_FIRST_DEGREE, _EXCEPT = listed("first_degree"), listed("plan_except")
_PLACES = listed("plan_cap")
_LISTING = re.compile("[,;，；、/]")
_SYNONYMS = [Words(one) for entry in entries("same_member") for one in entry.split()]
# A breakdown has no more members than this.
_FEW = 12
# A programme's code, before its name or after it.
_CODE = re.compile(r"^[a-z]{0,2}\d[\da-z.]{2,}|[(\[]?\b[a-z]{0,2}\d[\da-z.]{2,}[)\]]?$")
_AND = r"\b(?:and|и) |[、和及与&]"
_BRACKETED = re.compile(r"[(（]([^()（）]+)[)）]$")


class Names:
    """What the data calls its streams and their parts, however a sheet spells them."""

    def __init__(self, streams: Scopes, codes: Mapping[str, str] | None = None) -> None:
        self.streams = streams
        self.codes = {fold(code): name for code, name in (codes or {}).items()}
        self._labels = sorted(
            streams.labels, key=lambda one: (one.kind != "programme", not one.part)
        )
        # By a category that a planning sheet gives its programmes, such as a fee band: those.
        self.categories = defaultdict[str, list[str]](list)
        # Every row of a table may name its level.
        self._of_level: dict[str, list[str]] = {}
        self._folded = [{fold(member): member for member in one.distinct} for one in self._labels]

    def label_of(self, heading: str, cells: Iterable[str]) -> Label | None:
        """The label that has most of these cells as members, or else the heading's kind."""
        own = {fold(self.streams.present(cell)) for cell in cells if cell}
        kind = kind_of(heading, ())

        def fit(label: Label) -> tuple[int, bool]:
            spelled = label.kind != "programme" and len(own) <= _FEW
            known = sum(bool(self.member(label, text)) for text in own) if spelled else 0
            return max(known, len(own & self._members(label).keys())), label.kind == kind

        best = max(self._labels, key=fit, default=None)
        if best is not None and 2 * fit(best)[0] >= min(len(own), len(self._members(best))) > 0:
            return best
        return next((one for one in self._labels if one.kind == kind != "other"), None)

    def member(self, label: Label, text: str) -> str | None:
        """As a scope. "Budget" finds "State-funded", since they mean the same."""
        members = self._members(label)
        found = members.get(fold(text))
        if found is None and label.kind == "funding" == kind_of_member(text):
            alike = [member for member in members.values() if pays(member) == pays(text)]
            found = alike[0] if len(alike) == 1 else None
        elif found is None and label.kind != "programme":
            senses = [known for known in _SYNONYMS if known.are(text)]
            alike = [m for m in members.values() if any(known.within(m) for known in senses)]
            # A member may be named after its sheet, with a word added.
            start = fold(text)
            alike = alike or [members[m] for m in members if len(start) > 2 and m.startswith(start)]
            found = alike[0] if len(alike) == 1 else None
        return found and self.streams.key(label, found)

    def scope(self, text: str) -> str | None:
        """A whole name, a code, any member, or several of them parted by slashes."""
        if (known := self._known.get(fold(text), self.codes.get(fold(text)))) is not None:
            return known
        if len(self.streams.rows(text)):
            return text
        if EVERYONE.are(text):
            return ""
        code, name = _code_and_name(text)
        alike = {one for own, one in self._coded.get(name, ()) if own == code or not (own and code)}
        if len(alike) == 1:
            return alike.pop()
        # A programme's own name may end in brackets too.
        for parts in (text.split(PARTING.strip()), _BRACKETED.split(text)):
            if all(pieces := [self.qualifier(piece) for piece in parts if piece.strip()]):
                return stream_name(filter(None, pieces))
        return None

    def scopes(self, text: str) -> list[str]:
        """Its scope, or those of the programmes in this category. Empty for any other text."""
        scope = self.scope(text)
        return (
            (self.categories.get(fold(text)) or self.of_level(text)) if scope is None else [scope]
        )

    def of_level(self, text: str) -> list[str]:
        """The programmes whose own names have this level in them, if no breakdown has it."""
        if not MEMBERS["level"].are(text) or self.scope(text) is not None:
            return []
        if text not in self._of_level:
            own = {one for one in self._programmes if _mentions(one, text)}
            others = {one for one in self._programmes - own if _has_level(one)}
            first = others and _FIRST_DEGREE.are(text)
            self._of_level[text] = sorted(self._programmes - others if first else own)
        return [*self._of_level[text]]

    def at_level(self, name: str, others: Iterable[str]) -> str | None:
        """The programme with this name, and in its own name a level that the `others` give."""
        alike = [one for text in others for one in self.of_level(text) if fold(name) in fold(one)]
        return min(alike, key=len, default=None)

    def programmes_in(self, label: str) -> tuple[list[str], str]:
        """The programmes that a label names, singly or by faculty or level, and its other words."""
        named = []
        for name, scopes in self._longest_first.items():
            if name.casefold() in label.casefold():
                named += scopes
                label = re.sub(rf"(?i)(?:{_AND})?{re.escape(name)}", " ", label)
        level, left = MEMBERS["level"].split(label)
        return (named, label) if named else (self.of_level(level), left)

    def all_but(self, text: str) -> list[str]:
        """The other programmes, where the text makes an exception of some. Else empty."""
        named, left = self.programmes_in(text)
        excepted = {
            self.streams.members("programme")[r] for one in named for r in self.streams.rows(one)
        }
        return sorted(self._programmes - excepted) if named and _EXCEPT.within(left) else []

    def listed_in(self, text: str) -> list[str]:
        """The scopes of a list of names or codes. "Other programmes" is the widest scope."""
        if _REST.are(text):
            return [""]
        named, left = self.programmes_in(text)
        pieces = [self.scope(one.strip()) for one in _LISTING.split(left) if one.strip()]
        return [*named, *filter(None, pieces)] if all(pieces) else []

    def is_programme(self, text: str) -> bool:
        return self.scope(text) in self._programmes

    @cached_property
    def _programmes(self) -> frozenset[str]:
        return frozenset(self.streams.members("programme")) - {""}

    @cached_property
    def _longest_first(self) -> dict[str, list[str]]:
        """The scopes that a programme's or a faculty's name stands for.

        "Nursing" will do for the one "Nursing (BSN)", and "joint" for every "Law (joint)".
        """
        names = sorted(self._programmes | set(self.streams.members("faculty")) - {""})
        bare, tagged = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
        for name in names:
            if len(parts := _BRACKETED.split(name)) > 1 and parts[0].strip():
                bare[parts[0].strip()].append(name)
                tagged[parts[1]].append(name)
        spelled = {
            tag: own for tag, own in tagged.items() if len(tag) > 3 and not ANY_MEMBER.within(tag)
        }
        spelled |= {name: own for name, own in bare.items() if len(own) == 1}
        spelled |= {name: [name] for name in names}
        ordered = sorted(spelled, key=lambda name: (-len(name), name))
        return {name: [self.scope(one) or one for one in spelled[name]] for name in ordered}

    def qualifier(self, text: str) -> str | None:
        """The member that it names, or several: "Evening, paying" is a form and a funding."""
        found = next(filter(None, (self.member(label, text) for label in self._labels)), None)
        named = found and self.named_in(text)
        return named if named and found in named.split(PARTING) else found

    def whose(self, heading: str) -> str | None:
        """The member that a column is for, which a narrow one gives by its first letters."""
        parts = (one for one in self._labels if one.part and one.kind != "programme")
        short = fold(heading).rstrip(".")
        begun = [
            self.streams.key(label, member)
            for label in parts
            for member in label.distinct
            if short and _core(member).startswith(short)
        ]
        abbreviated = begun[0] if len(begun) == 1 else None
        return self.qualifier(heading) or self.named_in(heading) or abbreviated

    def kind_of_place(self, heading: str) -> str | None:
        """The funding that a heading names. Funded places outside a quota are the general ones."""
        for label in (one for one in self._labels if one.kind == "funding"):
            named = [m for m in label.distinct if fold(m) in fold(heading)]
            paid = (
                False if pays(heading) is None and _STATE_PLACES.within(heading) else pays(heading)
            )
            alike = [m for m in label.distinct if pays(m) is paid is not None]
            alike = [m for m in alike if _QUOTA.within(m) == _QUOTA.within(heading)]
            if len(found := named or alike) == 1:
                return self.streams.key(label, found[0])
        return None

    @cached_property
    def funded(self) -> Bools:
        """For each stream, whether its funding's name says that its students do not pay."""
        return np.array([pays(member) is False for member in self.streams.members("funding")], bool)

    @property
    def has_funded_streams(self) -> bool:
        return bool(self.funded.any())

    def named_in(self, title: str) -> str | None:
        """The scope of each breakdown's one member that a title names.

        "Fall 2026" says when something was counted, unless it is the places.
        """
        dated = any(map(str.isdigit, title)) and not _PLACES.within(title)
        found = [
            [
                self.streams.key(label, member)
                for member in label.distinct
                if _mentions(title, member)
            ]
            for label in self._labels
            if (label.part or label.kind == "level") and label.kind not in ("programme", "faculty")
            if not (dated and label.kind == "term")
        ]
        return stream_name(own[0] for own in found if len(own) == 1) or None

    def known(self, cells: Sequence[str]) -> bool:
        return any(self.scope(cell) for cell in set(cells) if cell)

    def _members(self, label: Label) -> Mapping[str, str]:
        return next(
            own for one, own in zip(self._labels, self._folded, strict=True) if one is label
        )

    @cached_property
    def _coded(self) -> Mapping[str, Sequence[tuple[str, str]]]:
        """By their names without a code: the programmes, each after its code, if it has one."""
        codes, found = {name: code for code, name in self.codes.items()}, defaultdict(list)
        for programme in set(self.streams.members("programme")) - {""}:
            code, name = _code_and_name(programme)
            found[name].append((code or codes.get(programme, ""), programme))
        return found

    @cached_property
    def _known(self) -> Mapping[str, str]:
        names = (*self.streams.aliases, *self.streams.names, *self.streams.members("programme"))
        return {fold(name): name for name in names}


@lru_cache(maxsize=1 << 12)
def senses_of(text: str) -> frozenset[int]:
    """The members that it names in any of their words, by their places in the vocabulary."""
    return frozenset(at for at, known in enumerate(_SYNONYMS) if known.within(text))


def _has_level(name: str) -> bool:
    return MEMBERS["level"].within(name) or _mentions(name, "postgraduate")


def _core(member: str) -> str:
    """Its own word. A member may be named after its sheet, as "Evening intake" is."""
    return fold(ANY_MEMBER.split(member)[0] or member)


def _mentions(text: str, member: str) -> bool:
    """Whether the member, or another word for it, is in the text. Chinese has no spaces."""
    either = "|".join(map(re.escape, (fold(member), _core(member))))
    word = rf"(?<![a-zа-я0-9非-])(?:{either})(?![a-zа-я0-9-])"
    return bool(
        re.search(word, fold(text)) or (senses_of(member) and senses_of(member) <= senses_of(text))
    )


def _code_and_name(text: str) -> tuple[str, str]:
    code = "".join(_CODE.findall(fold(text)))
    return code.strip("()[]."), _CODE.sub("", fold(text)).strip(" -:,")
