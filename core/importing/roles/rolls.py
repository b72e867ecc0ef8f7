"""The first guess at which figures count the students on the books, and which the entrants."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np

from core.data.panel import Panel
from core.importing.layout.drafts import Draft
from core.importing.panel.parts import given_split
from core.importing.panel.targets import similarity
from core.importing.parsing import words
from core.importing.parsing.breakdowns import ANY_MEMBER
from core.importing.parsing.measures import measure_of
from core.importing.parsing.study_years import GROUP, STUDY_YEAR, study_year_counted
from core.importing.parsing.words import listed
from core.project.factors import Factor
from core.project.planning import LONGEST_PROGRAMME
from core.project.sources import Table
from core.project.splits import Split
from core.project.spreads import Spread, column_name

_NEW, _RETURNING, _LATER = listed("newcomer", "new"), listed("returning"), listed("entry_member")
_ALL_YEARS = listed("all_years")
_PLAIN = listed("all_years", "whole", "newcomer", "new", "enrolled", "admits", "students", "value")
# The second study year over the first. Under the lower share the rows are no cohorts, since no
# programme loses so many; over the higher they are, since so many never enter the second year.
_TOO_FEW, _TOO_MANY = 0.25, 0.6
# All students are at least so many intakes. One intake, counted on two days, never differs so much.
_SEVERAL_INTAKES = 1.5


def with_groups_summed(draft: Draft) -> Draft:
    """The draft with its groups summed.

    In a count by study year, the groups are added up, since their names change every year.
    """
    table = draft.table
    groups = [column.index for column in table.columns if GROUP.are(column.name)]
    if not groups or table.role != "counts" or not table.has_periods:
        return draft
    down = [c.index for c in table.columns if STUDY_YEAR.are(c.name) and c.role != "period"]
    if not down and not _study_years(column.name for column in table.columns):
        return draft
    return draft.but(
        columns=table.with_role("summed", *groups).with_role("breakdown", *down).columns
    )


def guess_spread(panel: Panel, tables: Sequence[Table]) -> Spread | None:
    """A breakdown into study years that are cohorts, or into new and returning students."""
    counts = [v.name for v in panel.variables if not v.categories and not v.shared]
    counts = [name for name in counts if measure_of(name) in ("students", "enrolled", "new", "")]
    ranks = {name: (bool(measure_of(name)), np.nansum(panel.per_stream(name))) for name in counts}
    count = max(filter(similarity, counts), key=ranks.__getitem__, default="")
    for label in panel.labels if count else ():
        if not label.part or not 1 < len(label.distinct) <= LONGEST_PROGRAMME:
            continue
        members = {column_name(label, member): member for member in label.distinct}
        first, _ = _new_and_others(members)
        if len(years := _study_years(members)) == len(members):
            first, second = sorted(years, key=years.__getitem__)[:2]
            rows = (np.equal(label.members, members[name]) for name in (first, second))
            lower, upper = (np.nansum(panel.per_stream(count)[own]) for own in rows)
            named = [] if count in words.entries("called_intake") else [count]
            first = first if _are_cohorts(lower, upper, [*named, *_titles(tables)]) else ""
        if first:
            return Spread(label=label.key, first=members[first], count=count)
    return None


def _are_cohorts(first: float, second: float, titles: Iterable[str]) -> bool:
    """False for new students who are counted by the study year that they enter."""
    of_entrants = any(measure_of(title) == "new" for title in titles)
    return first > 0 and second >= first * (_TOO_MANY if of_entrants else _TOO_FEW)


def with_roll(factors: Sequence[Factor], panel: Panel, tables: Sequence[Table]) -> list[Factor]:
    """The factors, with kinds and study years for those that count the students on the books.

    These contain the intake or follow from it, so they are not used to forecast it.
    """
    counts = {
        factor.name: factor
        for factor in factors
        if factor.name in panel.names and not factor.categorical
        if factor.holds in ("entrants", "stage", "students", "people", "factor")
        if len(panel.streams) == 1 or not panel.variable(factor.name).shared
    }
    titles, years = _titles(tables), _study_years(counts)
    # "New transfer" beside "First-time freshman" says who is counted, as a title does.
    titles += [one.distinct[0] for one in panel.breakdowns if all(map(_NEW.within, one.distinct))]
    found = {
        name: counts[name].but(holds="students" if n > 1 else "entrants", study_year=n, used=n == 1)
        for name, n in (years.items() if years and _flow(years, panel, titles) else ())
    } or _new_and_returning(counts, panel)
    first = next((name for name, factor in found.items() if factor.study_year == 1), "")
    entrants = [
        name
        for name in counts
        if name not in found and _is_plain(name) and not _ALL_YEARS.within(name)
        if measure_of(name) in ("new", "enrolled", "admits") or _NEW.are(name)
    ]
    smallest = first or min(entrants, key=lambda n: np.nanmean(panel.per_stream(n)), default="")
    # Transfers are entrants too, and may be in a total of entrants.
    intake = [smallest, *(name for name in counts if _LATER.within(name) and name not in found)]
    for name, factor in counts.items():
        if name in found or name == smallest:
            continue
        times = _times(panel, name, intake) if smallest else np.nan
        total = words.is_total(name) and not measure_of(name) and (found or _NEW.within(smallest))
        students = factor.holds == "students" or measure_of(name) == "enrolled" or total
        named = _is_plain(name) or (factor.holds == "students" and len(panel.streams) > 1)
        several = (1 if found else _SEVERAL_INTAKES) < times <= LONGEST_PROGRAMME
        if first and name in entrants and measure_of(name) != "admits" and times < _SEVERAL_INTAKES:
            # Those who repeat the first study year are in it, and not among the entrants.
            found[first] = found[first].but(holds="students", used=False)
        elif students and named and several and not ANY_MEMBER.within(name):
            found[name] = factor.but(holds="students", used=False)
            if not first and _NEW.are(smallest):
                found[smallest] = counts[smallest].but(holds="entrants", study_year=1)
        elif students and _ALL_YEARS.within(name):
            found[name] = factor.but(holds="students")
        elif factor.holds == "students" and smallest and not _is_plain(name):
            found[name] = factor.but(holds="people")
        elif factor.holds == "students" and not smallest and any(map(_names_entrants, titles)):
            found[name] = factor.but(holds="entrants")
    return [found.get(factor.name, factor) for factor in factors]


def entry_years(panel: Panel, tables: Sequence[Table]) -> Split | None:
    """The columns of study years as parts of one intake, where they are no cohorts."""
    years = _study_years(panel.names)
    if not years or _flow(years, panel, _titles(tables)):
        return None
    parts = given_split(panel, list(years))
    wholes = [n for n in panel.names if words.is_total(n) and _times(panel, n, [*years]) == 1]
    return parts.but(counts=[parts.counts[0].but(copies=wholes)])


def _titles(tables: Sequence[Table]) -> list[str]:
    """What the tables of counts are called, but for the names that we gave them."""
    ours = words.entries("called_intake")
    return [
        title
        for table in tables
        if table.role == "counts"
        for title in (table.sheet, table.caption, "" if table.name in ours else table.name)
    ]


def _study_years(names: Iterable[str]) -> dict[str, int]:
    """The study year of each column that counts one. Empty without a first and a second."""
    years = {name: year for name in names if (year := study_year_counted(name))}
    distinct = set(years.values())
    return years if len(distinct) == len(years) and {1, 2} <= distinct else {}


def _flow(years: Mapping[str, int], panel: Panel, titles: Sequence[str]) -> bool:
    first, second = (
        np.nansum(panel.per_stream(n)) for n in sorted(years, key=years.__getitem__)[:2]
    )
    return _are_cohorts(first, second, titles)


def _new_and_others(names: Collection[str]) -> tuple[str, list[str]]:
    """The one that counts the entrants and those that count the rest, if some are returning."""
    later = [name for name in names if _LATER.within(name) or _RETURNING.within(name)]
    new = [name for name in names if _NEW.within(name) and name not in later]
    new = [name for name in new if measure_of(name) in ("new", "enrolled", "students", "")]
    return (new[0], later) if len(new) == 1 and any(map(_RETURNING.within, later)) else ("", [])


def _new_and_returning(counts: Mapping[str, Factor], panel: Panel) -> dict[str, Factor]:
    """A table of all students may repeat the entrants of a longer history."""
    own = sorted(filter(_NEW.within, counts), key=lambda name: -len(panel.periods_with(name)))
    again = [name for name in own[1:] if _times(panel, name, own[:1]) == 1]
    new, later = _new_and_others([name for name in counts if name not in again])
    found = {name: counts[name].but(holds="returning", used=False) for name in later}
    found |= {name: counts[name].but(holds="people", used=False) for name in again}
    return found | {new: counts[new].but(holds="entrants", study_year=1)} if new else {}


def _names_entrants(title: str) -> bool:
    return measure_of(title) in ("new", "admits", "accepted")


def _is_plain(name: str) -> bool:
    """Whether a heading names a count, and no part of the students."""
    return not _PLAIN.split(name)[1].strip(" ()（）数數人")


def _times(panel: Panel, name: str, parts: Sequence[str]) -> float:
    """How many times the sum of the parts a column is, in the middle of its cells."""
    whole, added = panel.per_stream(name), np.nansum([panel.per_stream(p) for p in parts], axis=0)
    both = (whole > 0) & (added > 0)
    return float(np.median(whole[both] / added[both])) if both.any() else np.nan
