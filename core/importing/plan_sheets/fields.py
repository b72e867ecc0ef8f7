"""The inputs that each kind of planning table may hold."""

from __future__ import annotations

from collections.abc import Collection

from core.project.plan_forms import (
    BUDGETS,
    HOURS,
    NORMS,
    PROGRAMMES,
    STAFF,
    STUDENTS,
    Field,
    Form,
)
from core.text import say

# Among norms, these are for all programmes.
NORM_FIELDS = tuple(dict.fromkeys((*NORMS.fields, *PROGRAMMES.figures, *BUDGETS.figures)))
LOOSE_FIELDS = tuple(dict.fromkeys((*NORM_FIELDS, *STAFF.figures, *HOURS.figures)))
# These change a norm for all or some of the students.
COEFFICIENTS = (
    Field("grant_weight", say("Coefficient of the grant"), "amount"),
    Field("student_weight", say("Weight of a student in the ratio"), "amount"),
    Field("pay_months", say("Months of pay in a year"), "amount"),
)
LOOSE_FIELDS += COEFFICIENTS
# The students of one origin. Only a heading can say which, so no question offers it.
ORIGIN_SHARE = Field("origin_share", say("Students"), "share")
# Several figures of these are items of one sum.
ITEMISED = ("charges", "scholarships", "overheads", "other_income", "student_cost", "on_costs")
# These are for all of a scope's students together. The others are for each.
SHARED = {"students", "on_books", "cap", "places", "grant_places", "in_post"}
SHARED |= {field.name for field in BUDGETS.figures}
# The rates that may differ between study years. The plan takes the average of the first ones.
AVERAGED = tuple(map(PROGRAMMES.field, ("discount", "charges", "grant", "student_cost")))
RETENTION = PROGRAMMES.field("retention")
BY_STUDY_YEAR = (
    *AVERAGED,
    *map(PROGRAMMES.field, ("tuition", "group_size")),
    RETENTION,
    *HOURS.figures,
)
POST_COST = STAFF.field("post_cost")
CAP, CHARGES, GRANT = map(PROGRAMMES.field, ("cap", "charges", "grant"))
SCHOLARSHIPS, OVERHEADS, OTHER_INCOME = BUDGETS.figures
ON_COSTS, HOURS_PER_POST = NORMS.field("on_costs"), NORMS.field("hours_per_post")


def fields_of(form: Form, keys: Collection[str] = ()) -> tuple[Field, ...]:
    """The inputs that a table of this form may hold. With a row for each programme, it is any."""
    if keys and form is not PROGRAMMES:
        return (*form.figures, PROGRAMMES.figures[0], *AVERAGED * (form is STUDENTS))
    own = (
        *form.figures,
        *PROGRAMMES.figures,
        *STAFF.figures,
        ON_COSTS,
        HOURS_PER_POST,
        *BUDGETS.figures,
        *HOURS.figures,
        *COEFFICIENTS,
    )
    return tuple({field.name: field for field in own}.values())
