"""Random universities with breakdowns, nested totals and side sheets: the total is conserved."""

import random
from collections import Counter
from itertools import product

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from core.importing.opening import open_study
from tests.offices import write_xlsx

# Programme, year, intake, total, fee; the programmes; each breakdown's heading and members.
LANGUAGES = (
    (
        ("Programme", "Year", "Intake", "Total", "Tuition"),
        ("Law", "Nursing", "All-round Design", "Physics", "Total Quality Management"),
        (("Form", "Full-time", "Part-time"), ("Funding", "Funded", "Fee-paying")),
    ),
    (
        ("Направление", "Год", "Зачислено", "Итого", "Стоимость обучения"),
        ("Экономика", "История", "Физика", "Всеобщая история", "Химия"),
        (("Форма", "очная", "заочная", "вечерняя"), ("Основа", "бюджет", "договор")),
    ),
    (
        ("专业", "年份", "招生人数", "合计", "学费"),
        ("法学", "会计学", "物理学", "英语", "护理学"),
        (("校区", "东校区", "西校区"), ("性别", "男", "女")),
    ),
    (
        ("Studiengang", "Jahr", "Studienanfänger", "Insgesamt", "Studiengebühr"),
        ("Jura", "Gesamtschullehramt", "Physik", "Medizin", "Chemie"),
        (("Abschluss", "Bachelor", "Master"), ("Geschlecht", "männlich", "weiblich")),
    ),
    (
        ("Carrera", "Año", "Nuevo ingreso", "Total", "Arancel"),
        ("Derecho", "Enfermería", "Física", "Historia", "Química"),
        (("Sede", "Norte", "Sur", "Centro"), ("Jornada", "Diurna", "Vespertina")),
    ),
    (
        ("Filière", "Année", "Inscrits", "Ensemble", "Frais de scolarité"),
        ("Droit", "Lettres", "Physique", "Santé", "Chimie"),
        (("Niveau", "Licence", "Master"), ("Sexe", "Hommes", "Femmes")),
    ),
    # A language of which the reader knows nothing.
    (
        ("Szak", "Tanév", "Felvettek", "Mindösszesen", "Tuition"),
        ("Jogász", "Ápoló", "Fizikus", "Vegyész", "Történész"),
        (("Tagozat", "nappali", "levelező"), ("Kód", 1, 2, 3)),
    ),
)


def with_totals(counts, depth, total, on_top):
    """Each level's rows, with their total above or below them."""

    def under(prefix):
        own = [key for key in counts if key[: len(prefix)] == prefix]
        if len(prefix) == len(own[0]):
            return [(prefix, counts[prefix])]
        members = dict.fromkeys(key[len(prefix)] for key in own)
        rows = [row for member in members for row in under((*prefix, member))]
        label = (*prefix, *[total] * (len(own[0]) - len(prefix)))
        summed = [(label, sum(counts[key] for key in own))] if len(prefix) < depth else []
        return summed + rows if on_top else rows + summed

    return under(())


@st.composite
def universities(draw):
    """Sheets, and each programme's intake by year."""
    (programme, year, intake, total, fee), names, breakdowns = draw(st.sampled_from(LANGUAGES))
    names, breakdowns = names[: draw(st.integers(3, 5))], breakdowns[: draw(st.integers(0, 2))]
    years, chance = range(2012, 2012 + draw(st.integers(5, 9))), random.Random(draw(st.integers()))
    counts = {
        key: np.array([chance.randint(size, size * 3 // 2) for _ in years])
        for key in product(names, *(members for _, *members in breakdowns))
        for size in [chance.randint(20, 200)]
    }
    rows = with_totals(counts, draw(st.integers(0, 3)), total, draw(st.booleans()))
    headings = [programme, *(heading for heading, *_ in breakdowns)]
    if draw(st.booleans()):
        table = [[*headings, *years], *([*key, *figures.tolist()] for key, figures in rows)]
    else:
        table = [[*headings, year, intake]]
        table += [[*key, y, int(row[i])] for i, y in enumerate(years) for key, row in rows]
    by_year = sum(counts.values()).tolist()
    prices = [
        [name, *(1000 * (n + 2) + 50 * i for i in range(len(years)))]
        for n, name in enumerate(names)
    ]
    others = {
        "Notes": [["Kept by the admissions office"], ["Do not edit"]],
        "Phones": [["Office", "Room", "Extension"], ["Dean", 12, 4411], ["Desk", 7, 4412]],
        "Chart": [[year, intake], *map(list, zip(years, by_year, strict=True))],
        fee: [[programme, *years], *prices],
    }
    sheets = [(intake, table), *draw(st.lists(st.sampled_from([*others.items()]), max_size=3))]
    wanted = Counter()
    for key, figures in counts.items():
        wanted.update({(key[0], y): figure for y, figure in zip(years, figures, strict=True)})
    return dict(draw(st.permutations(sheets))), wanted, len(counts)


@settings(max_examples=120)
@given(university=universities())
def test_every_student_is_counted_once(university, tmp_path):
    sheets, wanted, streams = university
    study = open_study(write_xlsx(tmp_path / "book.xlsx", sheets)).study
    panel, got = study.panel, Counter()
    figures = panel.per_stream(study.project.recipe.targets[-1])
    for programme, row in zip(panel.programmes, figures, strict=True):
        got.update({(programme, y): n for y, n in zip(panel.periods, row, strict=True)})
    assert got == wanted
    assert len(panel.streams) == streams
