"""A university whose norms differ for some students, in each shape that they may be listed in."""

import math
from dataclasses import dataclass
from itertools import product

import numpy as np

FIGURES = ("groups", "hours", "posts", "revenue", "cost")
# Each norm's usual figure, and the one that some students have.
NORMS = {
    "size": (20, 10),
    "hours": (600, 300),
    "post": (800, 600),
    "pay": (500_000, 400_000),
    "fee": (60_000, 40_000),
    "cost": (7100, 4000),
    "grant": (10_000, 5000),
    "discount": (0.1, 0.2),
}
BREAKDOWNS = ("programme", "faculty", "form", "study year")
_ENTRANTS, _FORM_SHARES, _YEARS = (100, 80, 60, 40), (1, 0.5), range(2017, 2027)


@dataclass(frozen=True)
class Wording:
    # In the order of `NORMS`.
    norms: str
    # In the order of `BREAKDOWNS`: the heading, and then the members.
    breakdowns: tuple[str, ...]
    # The sheets of intake, students and norms; a norm, whom it is for, its value; and everyone.
    others: str


WORDINGS = {
    "en": Wording(
        "Group size|Hours per group|Hours per post|Cost of a post|Tuition fee|Cost per student|"
        "Grant per student|Discount",
        (
            "Programme|Law|Economics|Biology|Physics",
            "Faculty|Social Sciences|Natural Sciences",
            "Mode|Full-time|Part-time",
            "Study year|Year 1|Year 2|Year 3",
        ),
        "Intake|Students|Norms|Item|Applies to|Value|All",
    ),
    "ru": Wording(
        "Наполняемость группы|Часов на группу в год|Годовая нагрузка на ставку|"
        "Годовая зарплата преподавателя|Стоимость обучения|Расходы на студента|"
        "Норматив финансирования на студента|Скидка",
        (
            "Направление|Юриспруденция|Экономика|Биология|Физика",
            "Факультет|Гуманитарный|Естественнонаучный",
            "Форма обучения|очная|заочная",
            "Курс|1 курс|2 курс|3 курс",
        ),
        "Приём|Контингент|Нормативы|Показатель|Для кого|Значение|Все",
    ),
    "zh": Wording(
        "标准班额|每班年课时|教师年额定工作量|教师年薪|学费|生均成本|生均拨款|学费减免比例",
        (
            "专业|法学|经济学|生物科学|物理学",
            "学院|文法学院|理学院",
            "学习形式|全日制|非全日制",
            "年级|一年级|二年级|三年级",
        ),
        "招生|在校生|测算参数|项目|适用范围|数值|全部",
    ),
}
SHAPES = (
    *("down", "own sheet", "across", "all across", "in brackets"),
    *("exception", "exception first", "section", "column"),
)
_RATES = ("size", "hours", "fee", "cost", "grant", "discount")
# The tables with a figure for each programme: the other breakdown, and the norms that they hold.
TABLES = {
    **dict.fromkeys(("titled", "headed", "two rows", "long", "turned"), ("study year", _RATES)),
    **dict.fromkeys(("by year", "years over forms"), ("form", ("fee", "cost", "grant"))),
    "outline": ("form", _RATES),
    "a block each": ("", _RATES),
}


def _cohorts():
    """Each one's place in every breakdown, and its students."""
    for (p, entrants), (f, share), year in product(
        enumerate(_ENTRANTS), enumerate(_FORM_SHARES), range(3)
    ):
        yield dict(zip(BREAKDOWNS, (p, p // 2, f, year), strict=True)), int(entrants * share)


def exception(norm, breakdown, at):
    """The breakdown's last member has the other figure."""
    return NORMS[norm][at[breakdown] == max(one[breakdown] for one, _ in _cohorts())]


def own(norm, breakdown, at):
    """Each programme has its own figures, and another for all but the breakdown's first member."""
    return round(NORMS[norm][at.get(breakdown, 0) > 0] * (1 + 0.2 * at["programme"]), 3)


def worked_out(norm, figure):
    """Last year's `FIGURES`, where `figure` gives the norm for a cohort's place."""
    totals = np.zeros(len(FIGURES))
    for at, students in _cohorts():
        of = {name: pair[0] for name, pair in NORMS.items()} | {norm: figure(at)}
        groups = math.ceil(students / of["size"])
        posts = groups * of["hours"] / of["post"]
        revenue = students * (of["fee"] * (1 - of["discount"]) + of["grant"])
        cost = posts * of["pay"] + students * of["cost"]
        totals += groups, groups * of["hours"], posts, revenue, cost
    return totals


def sheets_of(language, norm, breakdown, shape):
    wording = WORDINGS[language]
    names = dict(zip(NORMS, wording.norms.split("|"), strict=True))
    lists = dict(zip(BREAKDOWNS, (one.split("|") for one in wording.breakdowns), strict=True))
    intake, roll, norms, item, whom, value, everyone = wording.others.split("|")
    (heading, *members), name, (usual, other) = lists[breakdown], names[norm], NORMS[norm]
    figures = [*[usual] * (len(members) - 1), other]
    pairs = [list(pair) for pair in zip(members, figures, strict=True)]
    rest = [[names[one], NORMS[one][0]] for one in NORMS if one != norm]
    listed = {
        "down": [*rest, [], [heading, name], *pairs],
        "own sheet": rest,
        "across": [*rest, [], [item, *members], [name, *figures]],
        "all across": [
            [item, *members],
            *([one, *[figure] * len(members)] for one, figure in rest),
            [name, *figures],
        ],
        "in brackets": [*rest, *([f"{name} ({one})", figure] for one, figure in pairs)],
        "exception": [*rest, [name, usual], [f"{name}, {members[-1]}", other]],
        "exception first": [*rest, [f"{members[-1]}: {name.lower()}", other], [name, usual]],
        "section": [*rest, [], [name], *pairs],
        "column": [
            [item, whom, value],
            *([one, everyone, figure] for one, figure in rest),
            *([name, *pair] for pair in pairs),
        ],
    }[shape]
    streams = [
        ([lists[one][1 + own[one]] for one in BREAKDOWNS[:3]], students)
        for own, students in _cohorts()
        if not own["study year"]
    ]
    heads = [lists[one][0] for one in BREAKDOWNS[:3]]
    return {
        intake: [[*heads, *_YEARS], *([*own, *[n] * len(_YEARS)] for own, n in streams)],
        roll: [
            [*heads[::2], *lists["study year"][1:]],
            *([*own[::2], n, n, n] for own, n in streams),
        ],
        norms: listed,
        **({"Sheet4": [[heading, name], *pairs]} if shape == "own sheet" else {}),
    }


def tables_of(language, norm, shape):
    wording, breakdown = WORDINGS[language], TABLES[shape][0]
    names = dict(zip(NORMS, wording.norms.split("|"), strict=True))
    lists = dict(zip(BREAKDOWNS, (one.split("|") for one in wording.breakdowns), strict=True))
    (corner, *programmes), (heading, *members) = lists["programme"], lists[breakdown or "form"]
    name, years = names[norm], (2025, 2026, 2027)
    rows = {
        programme: [
            own(norm, breakdown, {"programme": p, breakdown or "-": m}) for m in range(len(members))
        ]
        for p, programme in enumerate(programmes)
    }
    wide = [[programme, *figures] for programme, figures in rows.items()]
    long = [
        [p, *pair] for p, figures in rows.items() for pair in zip(members, figures, strict=True)
    ]

    def by_year(*figures):
        return [round(figure * 1.1 ** (year - 2026)) for year in years for figure in figures]

    table = {
        "titled": [[name], [corner, *members], *wide],
        "headed": [[corner, *(f"{name}, {member}" for member in members)], *wide],
        "two rows": [[corner, name], [None, *members], *wide],
        "long": [[corner, heading, name], *long],
        "turned": [[name], *zip([heading, *members], *wide, strict=True)],
        "by year": [[name], [corner, heading, *years], *([*r[:2], *by_year(r[2])] for r in long)],
        "years over forms": [
            [name],
            [corner, *(cell for year in years for cell in (year, None))],
            [None, *members * len(years)],
            *([programme, *by_year(*figures)] for programme, *figures in wide),
        ],
        "outline": [
            [corner, name],
            *(row for p in rows for row in ([p], *(r[1:] for r in long if r[0] == p))),
        ],
        "a block each": [
            row
            for programme, figure, *_ in wide
            for row in ([programme], [name, figure], [names["post"], NORMS["post"][0]], [])
        ],
    }[shape]
    return sheets_of(language, norm, "form", "own sheet") | {"Sheet4": table}
