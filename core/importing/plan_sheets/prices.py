"""Which variable is the price list, which only stand for it, and who pays."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from core.data.scopes import Scopes
from core.importing.parsing import words
from core.importing.parsing.breakdowns import ANY_MEMBER
from core.importing.parsing.words import listed
from core.importing.plan_sheets.headings import InputHeading, read_heading, words_for
from core.project.meaning.inquiry import Inquiry
from core.project.plan_forms import PROGRAMMES
from core.project.planning import PlanInputs, ProgrammeInputs
from core.project.questions import Question
from core.project.study import Study
from core.text import say

_RELATIVE, _NEGATION, _FUNDING = map(listed, ("relative", "negation", "funding"))
# The other inputs whose names may hold a word for a fee.
_MONEY = [f for f in PROGRAMMES.figures if f.name in ("tuition", "paying", "discount", "charges")]


@lru_cache(maxsize=1 << 12)
def fee_heading(name: str) -> InputHeading | None:
    """What a variable's name says about a fee. None unless it speaks of a fee at all."""
    if not words_for("tuition").within(name):
        return None
    heading = read_heading(name, _MONEY)
    return heading if heading.field and heading.field.name == "tuition" else None


def heads_fees(title: str) -> bool:
    """Whether a table under this title holds fees, and not "Entrants by fee status"."""
    return bool(fee_heading(_FUNDING.split(title)[1])) and not words.COUNTED.within(title)


def is_fee(name: str) -> bool:
    """The university's own fee, and not "Application fee", "Oil price" or "Tuition to income"."""
    heading = fee_heading(name)
    if heading is None or heading.percent or pays(heading.rest) is False:
        return False
    return not ANY_MEMBER.split(heading.rest)[1]


def stands_for_fee(name: str) -> bool:
    """Such as "Tuition to income", which cannot rise unless students pay more."""
    heading = fee_heading(name)
    return heading is not None and not is_fee(name) and _RELATIVE.within(heading.rest)


def likely_price_list(study: Study) -> str:
    """The one column of fees, or empty. One figure for everyone yields to programmes' own fees."""
    found, inputs = study.project.recipe.holding("price"), study.project.planning.inputs
    own = any(row.programme and row.tuition for rows in (inputs.terms, inputs.fees) for row in rows)
    if own and len(study.panel.streams) > 1:
        found = [n for n in found if n in study.panel.names and not study.panel.variable(n).shared]
    return found[0] if len(found) == 1 else ""


def rival_fees(study: Study) -> list[str]:
    """The columns of fees that are each for some of the students, as "In-state tuition" is."""
    own = (name for name in study.project.recipe.holding("price") if name in study.panel.names)
    return [name for name in own if ANY_MEMBER.within(name) and study.panel.calendar.numbered]


def with_price_list_asked(study: Study, fees: Sequence[str], inquiry: Inquiry) -> Study:
    """For fees that nothing shares out among the students."""
    planning, first = study.project.planning, study.project.planning.price_list or fees[0]
    asked = say(
        "The workbook does not say how many students pay each of {names}. Which should "
        "the plan use?",
        names=fees,
    )
    choices = {str(n): say("{name!q}", name=name) for n, name in enumerate(fees, 1)}
    assumed = str(fees.index(first) + 1) if first in fees else "1"
    chosen = inquiry.ask(Question(asked, None, "price list", choices, assumed, "plan"))
    return study.deciding(
        study.project.but(planning=planning.but(price_list=fees[int(chosen) - 1]))
    )


def pays(funding: str) -> bool | None:
    """Whether the students of this member of a funding breakdown pay. None if it does not say."""
    for known, paying in ((words.PAYING, True), (words.FUNDED, False)):
        found, rest = known.split(funding)
        if found:
            # In "Paid places, no more than", the negation is not theirs.
            before = funding.partition(found.split()[0])[0].strip(" -")
            return paying != (_NEGATION.end(before) or _NEGATION.are(rest))
    return None


def with_payers(inputs: PlanInputs, streams: Scopes) -> PlanInputs:
    """With a row for each funding whose name says who pays, unless the inputs say so already."""
    terms = {row.programme: row for row in inputs.terms}
    for label in (one for one in streams.labels if one.kind == "funding"):
        for member in label.distinct:
            scope = streams.key(label, member)
            row, paying = terms.get(scope, ProgrammeInputs(programme=scope)), pays(member)
            if row.paying is None and paying is not None:
                terms[scope] = row.but(paying=float(paying))
    return inputs.but(terms=terms.values())
