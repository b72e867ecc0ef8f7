"""How far an applicant got, from the words of a status."""

from __future__ import annotations

from functools import lru_cache

from core.data.applications import StageKind
from core.importing.parsing import words
from core.importing.parsing.measures import Measure, measure_of
from core.importing.parsing.words import listed

_NEGATION = listed("negation")
_TURNED_DOWN = listed("turned_down")
_UNSUCCESSFUL = listed("unsuccessful")
_UNDER_WAY = listed("under_way")
_ENROLLED = listed("enrolled", "new")
_ACCEPTED = listed("accepted")
_ADMITTED = listed("admits")
_OFFER_TAKEN = listed("offer_taken")
_KINDS: dict[Measure, StageKind] = {
    "applicants": "applications",
    "admits": "offers",
    "accepted": "acceptances",
    "enrolled": "entrants",
    "new": "entrants",
}


@lru_cache(maxsize=1 << 12)
def stage_of(status: str) -> Measure:
    """Empty where the words are not known. Whoever declines an offer was admitted."""
    if _TURNED_DOWN.within(status):
        return "admits"
    negated = _NEGATION.within(status)
    if negated and _ENROLLED.within(status):
        before = _ENROLLED.split(status)[1]
        return "admits" if _ADMITTED.begin(before) else "applicants"
    if negated or _UNSUCCESSFUL.within(status):
        return "applicants"
    if _OFFER_TAKEN.within(status) or _ACCEPTED.within(status):
        return "enrolled" if _ENROLLED.within(status) else "accepted"
    if _ENROLLED.within(status):
        return "enrolled"
    # "Received" is a stage only through what was received: an application, or an offer.
    applied, under_way = words.APPLICANTS.within(status), _UNDER_WAY.within(status)
    if _ADMITTED.within(status) and not (applied and under_way):
        return "admits"
    return "applicants" if applied or under_way else ""


def kind_of_stage(heading: str) -> StageKind:
    """What a column of a season's counts or dates is of."""
    return "acceptances" if _OFFER_TAKEN.within(heading) else _KINDS.get(measure_of(heading), "")


def is_leaving(label: str) -> bool:
    """Whether it names those who withdrew or declined."""
    left = words.WITHDRAWN.within(label) or _TURNED_DOWN.within(label)
    return left and not _NEGATION.begin(label)


def is_yes(text: str) -> bool:
    return text == "1" or words.YES.are(text)


def is_answer(text: str) -> bool:
    return is_yes(text) or text == "0" or words.NO.are(text)
