"""Which tables hold the counts, and what each of the others is to them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.data.panel import Panel
from core.data.periods import Calendar
from core.errors import InputError
from core.importing.files.sheets import Sheet
from core.importing.layout.drafts import UNNAMED, Draft, as_history, draft_tables
from core.importing.options import GUESS, Roles
from core.importing.panel.applicants import Roster, dated_stages
from core.importing.panel.joining import matching, streams_of
from core.importing.panel.records import Origin
from core.importing.panel.targets import similarity
from core.importing.parsing import words
from core.importing.parsing.dates import split_period
from core.importing.parsing.measures import counts_people, counts_students, is_measure, measure_of
from core.importing.parsing.study_years import COHORT, study_year_of
from core.importing.plan_sheets.choice import as_inputs, input_tables, norm_tables
from core.importing.plan_sheets.tables.history import FEW_YEARS
from core.importing.roles.families import find_families, named
from core.importing.roles.readings import Sums, Trial, overlap, same_students
from core.importing.roles.rolls import with_groups_summed
from core.importing.seasons.recognition import season_table
from core.project.sources import Source, Table, TableRole
from core.text import say

_SHORTEST_HISTORY = 3
# No programme keeps more cohorts on its books than this.
_MOST_COHORTS = 8
# What is left of an intake, over that intake. All students are several intakes.
_LEAST_LEFT, _MOST_LEFT = 0.6, 1.1


def find_tables(
    source: Source, sheets: Sequence[Sheet], given: Roles = GUESS, earlier: Panel | None = None
) -> tuple[Table, ...]:
    """Every table with its role. `earlier` is what the project holds already."""
    chosen = _chosen_sheets(sheets, given)
    norms = [table for sheet in sheets if sheet.name not in chosen for table in norm_tables(sheet)]
    drafts = draft_tables([_without(sheet, norms) for sheet in sheets], given)
    free = [draft for draft in drafts if draft.sheet.name not in chosen]
    inputs = input_tables(free, has_history=bool(earlier or chosen))
    inputs = {d: table for d, table in inputs.items() if not season_table(source, d, given)}
    drafts = [draft for draft in drafts if draft not in inputs]
    drafts = as_history(drafts, given, earlier.streams if earlier else ())
    drafts = [with_groups_summed(_planned_if_called_so(draft, drafts)) for draft in drafts]
    seasons = {
        d: table for d in drafts if not d.sheet.hidden and (table := season_table(source, d, given))
    }
    live = [d for d in drafts if d.table.has_periods and d not in seasons]
    live = [d for d in live if d.table.having("value") or d.table.role == "applicants"] or live
    live = [d for d in live if d.sheet.name in chosen or not d.sheet.hidden] or live
    first = [draft for draft in live if draft.sheet.name in chosen]
    if chosen and not first:
        live = []
    if len(live) == 1 and earlier is None:
        name = live[0].measure or _default_name(live[0].table, given)
        decided = [live[0].table.but(name=name)]
    else:
        groups = (first, [draft for draft in live if draft not in first]) if chosen else (live,)
        decided = _decided(source, groups, given, earlier) if live else []
    names = Trial(source, live).variables if seasons and live else []
    if names and all(map(_is_factor, names)):
        # The seasons' own final figures are the counts.
        decided = [table.but(role="factors") if table.used else table for table in decided]
    decided += seasons.values()
    places = {(table.sheet, table.body, table.left): table for table in decided}
    tables = [
        places.get((d.table.sheet, d.table.body, d.table.left)) or d.table.but(role="unrelated")
        for d in drafts
    ]
    # The user has said which sheets hold the counts, and so which do not.
    tables = [table.but(confirmed=bool(chosen)) for table in tables]
    order = [sheet.name for sheet in sheets]
    tables += [*inputs.values(), *norms]
    return tuple(sorted(tables, key=lambda table: (order.index(table.sheet), table.top)))


def _without(sheet: Sheet, tables: Sequence[Table]) -> Sheet:
    rows = [row for t in tables if t.sheet == sheet.name for row in range(t.top, t.bottom)]
    return replace(sheet, rows=sheet.grid.changed({}, rows)) if rows else sheet


def _planned_if_called_so(draft: Draft, drafts: Sequence[Draft]) -> Draft:
    """ "Science targets" or "Planned intake" is no history, unless the workbook has no other."""

    def called_so(one: Draft) -> bool:
        texts = (split_period(text)[1] or text for text in one.captions[:2])
        return any(
            words.PLANNED.end(t) or (words.PLANNED.begin(t) and counts_students(t)) for t in texts
        )

    others = any(other.table.has_periods and not called_so(other) for other in drafts)
    actual = any(map(words.ACTUAL.within, draft.captions))
    # In Chinese the places are "the admissions plan".
    places = any(measure_of(text) == "places" for text in draft.captions[:2])
    planned = others and called_so(draft) and not (actual or places)
    return draft.but(planned=True) if planned else draft


def _chosen_sheets(sheets: Sequence[Sheet], given: Roles) -> list[str]:
    names = [sheet.name for sheet in sheets]
    for wanted in given.sheets:
        if not any(words.same_name(wanted, name) for name in names):
            raise InputError(
                say("There is no sheet {name!q}. There are: {names}.", name=wanted, names=names)
            )
    return [name for name in names if any(words.same_name(name, w) for w in given.sheets)]


def _decided(
    source: Source, groups: Sequence[Sequence[Draft]], given: Roles, earlier: Panel | None
) -> list[Table]:
    """The counts come from the first group."""
    for draft in filter(_may_count_cohorts, groups[0] if len(groups[0]) > 1 else ()):
        others = [[one for one in group if one is not draft] for group in groups]
        rest = _main([Trial(source, named(one)) for one in find_families(source, others[0])], given)
        if _by_study_year(draft) or _counts_cohorts(Trial(source, [draft]), rest):
            return [as_inputs(draft, groups[0]), *_decided(source, others, given, earlier)]
    families = [find_families(source, drafts) for drafts in groups]
    readings = [[Trial(source, named(family)) for family in own] for own in families]
    tables = [d.table.but(role="view") for own in families for f in own for d in f.copies]
    main = _main(readings[0], given)
    name = next(filter(None, (draft.table.name for draft in main.drafts)), "")
    role = _role_in_project(main, earlier)
    unnamed = _default_name(main.drafts[0].table, given)
    for draft in main.drafts:
        table = draft.table.but(name=draft.table.name or unnamed)
        names = Trial(source, [draft]).variables if len(main.drafts) > 1 else []
        joins = bool(names) and all(map(_is_factor, names)) and not _all_factors(main)
        tables.append(table.but(role="factors" if joins else role or table.role))
    # Figures with no name may carry on the column that is most like an intake.
    name = name or max(filter(counts_students, main.variables), key=similarity, default=unnamed)
    for other in (reading for own in readings for reading in own if reading is not main):
        tables += _beside(other, main, name, other in readings[0])
    return tables


def _default_name(table: Table, given: Roles) -> str:
    """For figures that no caption names. A heading such as "Number" is better than none."""
    headings = [column.name for column in table.having("value")]
    plain = headings if len(headings) == 1 and words.VALUE.are(headings[0]) else []
    own = words.called("intake", (column.name for column in table.columns))
    for column in table.having("value") if any(map(counts_students, headings)) else ():
        if not (column.name or column.period or column.programme):
            # Under our word for an intake, it would take the place of the table's own count.
            return f"#{column.index + 1}"
    return next(iter([*given.targets, *plain]), own)


def _is_factor(name: str) -> bool:
    return is_measure(name) and not counts_students(name)


def _is_export(reading: Trial) -> bool:
    """Whether it lists applicants with their dates, and so gives the season."""
    draft = reading.drafts[0]
    roster = Roster(Origin(reading.source, draft.sheet, draft.table))
    return draft.table.role == "applicants" and bool(dated_stages(roster))


def _all_factors(reading: Trial) -> bool:
    return all(map(_is_factor, reading.variables))


def _main(readings: Sequence[Trial], given: Roles) -> Trial:
    """The first of those most like an intake by programme, or a finer view of the same."""

    def rank(reading: Trial) -> tuple[int, ...]:
        names, drafts = reading.variables, reading.drafts
        wanted = any(words.same_name(name, t) for name in names for t in given.targets)
        headings = [c.name for draft in drafts for c in draft.table.having("programme")]
        subjects = 4 * sum(map(words.SUBJECT.within, list(reading.streams)[:200]))
        programmes = subjects > min(len(reading.streams), 200)
        told = [name for name in names if name != UNNAMED or any(d.measure for d in drafts)]
        # Columns such as Home and Overseas leave it to the title to say what is counted.
        told += [d.measure for d in drafts if d.measure and not any(map(is_measure, names))]
        calendar = reading.calendar
        history = max(
            reading.sums.items(),
            key=lambda one: (similarity(one[0]), len(one[1])),
            default=("", {}),
        )[1]
        return (
            wanted,
            calendar is None or calendar.step != "step",
            not _all_factors(reading) and not drafts[0].table.planned,
            len(history) >= _SHORTEST_HISTORY or (calendar is None and _is_large(drafts)),
            len(reading.streams) > 1,
            # Graduates, or a share of them, are not the students.
            any(map(counts_students, names)) or not any(map(is_measure, names)),
            not _is_export(reading),
            programmes or any(map(words.PROGRAMME.within, headings)),
            max(map(similarity, told), default=similarity("students")),
            calendar is None or calendar.numbered,
        )

    ranks = {reading: rank(reading) for reading in readings}
    best = max(readings, key=ranks.__getitem__)
    for other in readings:
        finer = len(_programmes(other)) > 2 * len(_programmes(best))
        if finer and ranks[other][:8] >= ranks[best][:8] and same_students(best.sums, other.sums):
            best = other if other.is_sound else best
    return best


def _is_large(drafts: Sequence[Draft]) -> bool:
    """Whether tables that a fault keeps from being read could hold a history."""
    cells = sum(len(draft.body) * len(draft.table.having("value")) for draft in drafts)
    return cells > _SHORTEST_HISTORY**2 or drafts[0].table.role == "applicants"


def _programmes(reading: Trial) -> frozenset[str]:
    return frozenset().union(*(draft.programmes for draft in reading.drafts))


def _role_in_project(main: Trial, earlier: Panel | None) -> TableRole | None:
    """A file that is added to a project may hold only factors, or its students once more."""
    if earlier is None or _is_export(main):
        return None
    if _all_factors(main) or (not main.streams and any(earlier.streams)):
        return "factors"
    known = frozenset(map(words.fold, earlier.streams))
    sums: Sums = {
        v.name: dict(zip(earlier.periods, np.nansum(v.values, axis=0).tolist(), strict=True))
        for v in earlier.variables
        if counts_students(v.name)
    }
    return "view" if not known & main.streams and same_students(main.sums, sums) else None


def _may_count_cohorts(draft: Draft) -> bool:
    """Whether it has a few years, and speaks of students or of years of entry."""
    years = _years(draft)
    texts = [*draft.captions, *years, *(column.name for column in draft.table.columns)]
    said = any(measure_of(text) == "students" or COHORT.within(text) for text in texts)
    return (said or _by_study_year(draft)) and 1 < len(years) <= _MOST_COHORTS


def _years(draft: Draft) -> set[str]:
    table = draft.table
    down = [draft.body.sample.texts(column.index).present for column in table.having("period")]
    own = {column.period for column in table.columns if column.period}.union(*down)
    return {year for year in own if not words.is_total(year)}


def _by_study_year(draft: Draft) -> bool:
    """Whether its periods are "Year 1", "Year 2" and so on."""
    return all(map(study_year_of, _years(draft)))


def _counts_cohorts(other: Trial, main: Trial) -> bool:
    """Whether it counts the students on the books by the year in which they entered.

    Its few years then come close to their intakes, and do not all equal them. It may be a year old.
    """
    counts = [name for name in main.sums if measure_of(name) not in ("applicants", "places")]
    if not (counts and other.calendar == Calendar() and other.streams and other.sums):
        return False
    intakes = main.sums[max(counts, key=similarity)]
    left = max(other.sums.values(), key=lambda sums: sum(sums.values()))
    if not left.keys() < intakes.keys() or max(left) < max(intakes) - 1:
        return False
    shares = np.array([left[year] / (intakes[year] or np.nan) for year in sorted(left)])
    return bool(_LEAST_LEFT < shares[-2:].mean() < _MOST_LEFT and (shares != 1).any())


def _beside(other: Trial, main: Trial, name: str, may_count: bool) -> list[Table]:
    """The tables of another family. Those whose figures have no name go by their caption."""
    if may_count and _is_export(other) and main.drafts[0].table.role == "counts":
        return [draft.table for draft in other.drafts]
    nameless = not any(draft.table.name for draft in other.drafts)
    alike = not nameless and len({draft.table.name for draft in other.drafts}) == 1
    alike = alike and measure_of(other.drafts[0].table.name) == measure_of(name)
    if may_count and (nameless or alike):
        sequel = Trial(other.source, [draft.but(name=name) for draft in other.drafts])
        if _continues(
            sequel, Trial(main.source, [d.but(name=d.table.name or name) for d in main.drafts])
        ):
            return [draft.table for draft in sequel.drafts]
    drafts = [draft.but(name=draft.table.name or draft.caption) for draft in other.drafts]
    other = Trial(other.source, drafts)
    role = _role_beside(other, main, may_count)
    if role == "factors" and set(other.sums) & set(main.sums):
        drafts = [draft.but(caption=draft.caption, caption_is="variable") for draft in drafts]
    return [draft.table.but(role=role) for draft in drafts]


def _continues(other: Trial, main: Trial) -> bool:
    """Whether it adds periods or variables to the same streams, and contradicts nothing."""
    equal = other.share_equal(main)
    shared = set(other.sums) & set(main.sums)
    same = bool(main.streams) and overlap(other.streams, main.streams) >= 0.5
    adds = other.periods - main.periods or set(other.sums) - shared
    fits = equal == 1 or (equal is None and not other.periods & main.periods)
    return bool(shared and same and adds and fits and other.calendar == main.calendar)


def _role_beside(other: Trial, main: Trial, may_count: bool) -> TableRole:
    names, records = other.variables, other.records
    # A plan without its fees would be wrong, so a fault in a price list is one to mend.
    fees = any(measure_of(name) == "fee" for name in names)
    if records is None or main.records is None:
        return "factors" if fees or (records and not other.streams) else "unrelated"
    students = any(map(counts_students, names))
    across = other.drafts[0].table.period_row is not None
    if across and not (fees or other.streams) and len(other.periods) <= FEW_YEARS:
        # A budget has a column for a few years, which make no history of a factor.
        return "unrelated"
    yearly = other.calendar == Calendar() and main.calendar and main.calendar.months
    if other.calendar != main.calendar and (students or not yearly):
        return "view" if students else "unrelated"
    counts = {n: sums for n, sums in other.sums.items() if counts_people(n) or not is_measure(n)}
    known = {n: sums for n, sums in main.sums.items() if not _is_factor(n)}
    # Places that are always filled match the students, and are none.
    counts = {name: sums for name, sums in counts.items() if measure_of(name) != "places"}
    # Beside those who return, the same entrants are part of a count of everyone.
    if same_students(counts, known) and not any(map(words.listed("returning").within, names)):
        return "view"
    levels = matching(records, streams_of(main.records)[0])
    if levels is None or (levels and set(other.sums) & set(main.sums)):
        return "view" if students else "unrelated"
    if students and (not may_count or other.drafts[0].table.role == "applicants"):
        return "view"
    return "factors" if fees or other.is_sound else "unrelated"
