"""The programme register: which of the sources' names are one programme, and what it is called."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from core.errors import InputError
from core.project.project import Project
from core.project.sources import Programme
from core.text import say


@dataclass(frozen=True, eq=False)
class Register:
    """Each change gives a new project, or raises InputError."""

    project: Project
    # The names in the sources.
    streams: tuple[str, ...]

    @cached_property
    def members(self) -> Mapping[str, list[int]]:
        """For each programme, its rows of the imported panel, the one that lives on first."""
        members: dict[str, list[int]] = {}
        for row, stream in enumerate(self.streams):
            name = self.name_of(stream)
            rows = members.setdefault(name, [])
            rows.insert(0 if name == stream else len(rows), row)
        return members

    def name_of(self, spelling: str) -> str:
        entry = self._entries.get(_key(spelling))
        return entry.name if entry else spelling

    def entry(self, name: str) -> Programme:
        return self._entries.get(_key(name)) or Programme(name=name)

    def amend(self, name: str, **changes: Any) -> Project:
        entry = self.entry(name).but(**changes)
        if entry.opened is not None and entry.closed is not None and entry.closed < entry.opened:
            raise InputError(say("{name!q} cannot close before it opens.", name=name))
        return self._with([entry], [name])

    def rename(self, name: str, new: str) -> Project:
        """The project with a programme renamed.

        The old name stays as another spelling, so that the next Refresh still finds it.
        """
        new = " ".join(new.split())
        if not new:
            raise InputError(say("A programme needs a name."))
        self._check_free(new, name)
        entry = self.entry(name)
        aliases = _distinct((*entry.aliases, name), new)
        return _following(self._with([entry.but(name=new, aliases=aliases)], [name]), name, new)

    def merge(self, name: str, into: str) -> Project:
        """The project with two programmes merged.

        Their figures become one history. This also serves for a renamed or misspelt one.
        """
        gone, kept = self.entry(name), self.entry(into)
        if gone.name == kept.name:
            raise InputError(say("Choose two different programmes."))
        opened, closed = (gone.opened, kept.opened), (gone.closed, kept.closed)
        merged = kept.but(
            aliases=_distinct((*kept.aliases, gone.name, *gone.aliases), into),
            code=kept.code or gone.code,
            faculty=kept.faculty or gone.faculty,
            opened=None if None in opened else min(filter(None, opened), default=None),
            closed=None if None in closed else max(filter(None, closed), default=None),
        )
        return _following(self._with([merged], [name, into]), name, into)

    def respell(self, name: str, spellings: Iterable[str]) -> Project:
        """A spelling that is taken off the list is a programme of its own again."""
        aliases = _distinct((" ".join(spelling.split()) for spelling in spellings), name)
        for alias in aliases:
            self._check_free(alias, name)
        own = {_key(self.streams[row]) for row in self.members.get(name, ())}
        if own and own.isdisjoint(map(_key, (name, *aliases))):
            known = self.streams[self.members[name][0]]
            raise InputError(
                say("The workbook calls it {name!q}, so that spelling has to stay.", name=known)
            )
        return self.amend(name, aliases=aliases)

    def keep_apart(self, name: str, other: str) -> Project:
        return self.amend(name, unlike=(*self.entry(name).unlike, other))

    @cached_property
    def _entries(self) -> Mapping[str, Programme]:
        entries = self.project.programmes
        return {_key(name): entry for entry in entries for name in (*entry.aliases, entry.name)}

    def _check_free(self, spelling: str, owner: str) -> None:
        taken = {_key(stream): stream for stream in self.streams}.get(_key(spelling))
        entry = self._entries.get(_key(spelling))
        holder = entry.name if entry else taken
        if holder is not None and holder != owner:
            raise InputError(
                say("{name!q} is another programme. To make them one, use Merge.", name=spelling)
            )

    def _with(self, entries: list[Programme], instead_of: list[str]) -> Project:
        others = [entry for entry in self.project.programmes if entry.name not in instead_of]
        return self.project.but(programmes=others + entries)


def _key(name: str) -> str:
    return " ".join(name.casefold().split())


def _distinct(names: Iterable[str], but: str) -> list[str]:
    return [name for name in dict.fromkeys(names) if name != but]


def _following(project: Project, old: str, new: str) -> Project:
    """The choices that name a programme go with it."""
    recipe, planning = project.recipe, project.planning
    newcomers = [
        one.but(similar=list(dict.fromkeys(new if name == old else name for name in one.similar)))
        for one in recipe.new_programmes
    ]
    scenarios = [
        one.but(moves=[move.but(stream=new) if move.stream == old else move for move in one.moves])
        for one in planning.scenarios
    ]
    return project.but(
        recipe=recipe.but(new_programmes=newcomers), planning=planning.but(scenarios=scenarios)
    )
