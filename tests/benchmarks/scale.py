"""Import, Run, export and the plan's features, with 15 years and 12 factors. Not for Windows.

python -m tests.benchmarks.scale [--cpu] [PROGRAMMES ...]     --cpu for a machine that is busy
"""

import importlib
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from tests.offices import write_xlsx

YEARS = range(2011, 2026)
CLOCK = time.process_time if "--cpu" in sys.argv else time.perf_counter


def write_office(folder, programmes):
    """Three factors act. Every programme has four study years, taught by two departments."""
    random, names = np.random.default_rng(0), [f"Programme {n + 1}" for n in range(programmes)]
    x = 100 * np.exp(random.normal(0, 0.06, (programmes, len(YEARS) + 3, 12)).cumsum(axis=1))
    y = (x[:, 2:-1, 0] * x[:, 1:-2, 1] / x[:, :-3, 2]) * random.lognormal(0, 0.7, (programmes, 1))
    y, x = random.poisson(y).tolist(), x[:, 3:].round(1).tolist()
    head = ["Programme", "Faculty", "Year", "Enrolled", *(f"Factor {n + 1}" for n in range(12))]
    intake = [
        [name, f"Faculty {p % 9 + 1}", year, y[p][t], *x[p][t]]
        for p, name in enumerate(names)
        for t, year in enumerate(YEARS)
    ]
    hours = [
        [name, year, f"Department {(p + other) % 40 + 1}", 400, 2]
        for p, name in enumerate(names)
        for year in range(1, 5)
        for other in (0, 7)
    ]
    sheets = {
        "Intake": [head, *intake],
        "Programmes": [["Programme", "Years", "Tuition"], *([name, 4, 5000] for name in names)],
        "Hours": [
            ["Programme", "Study year", "Department", "Hours per group", "Hours per student"],
            *hours,
        ],
        "Norms": [["Norm", "Value"], ["Hours per post", 850], ["Cost of a post", 50_000]],
    }
    return write_xlsx(folder / f"{programmes}.xlsx", sheets)


def measure(path):
    # Start-up is left out: the window's worker has done it before Run is pressed.
    from core import pipeline
    from core.exporting.plan_files import export_plan
    from core.importing.opening import open_study
    from core.memory import collect_seldom
    from ui.worker import WARM_UP

    collect_seldom()
    for module in WARM_UP:
        importlib.import_module(module)
    before, times = megabytes(), [CLOCK()]
    study = open_study(path).study
    times.append(CLOCK())
    results = pipeline.run(study)
    times.append(CLOCK())
    export_plan(path.with_name("plan.xlsx"), "plan", study, results)
    times.append(CLOCK())
    seconds = [f"{s:.1f}" for s in (*np.diff(times), times[-1] - times[0])]
    memory = f"{megabytes() - before:.0f}", f"{megabytes():.0f}"
    return (*seconds, *memory), plan_features(path, study, results)


def plan_features(path, study, results):
    """Each starts from the results alone. The places are 5% more than the intake to expect."""
    from core.exporting.deans import write_faculty_books
    from core.exporting.plan_files import export_plan
    from core.planning.plan import make_plan
    from core.planning.sharing import best_places, contenders_of, share_out

    def plan():
        return make_plan(study, results.main.forecast, results.main.responses)

    def unlike_groups():
        streams = contenders_of(plan())
        sizes = np.resize(np.arange(15, 31), len(streams.rows))
        return best_places(replace(streams, group_sizes=sizes), total, "intake", whole=True)

    total = round(1.05 * results.main.forecast.point[:, 0].sum())
    features = {
        "share out places": lambda: share_out(plan(), total),
        "in whole groups": lambda: share_out(plan(), total, whole=True),
        "in whole groups, for the margin": lambda: share_out(plan(), total, "margin", whole=True),
        "in whole groups of 16 sizes": unlike_groups,
        "the Word paper": lambda: export_plan(path.with_name("plan.docx"), "plan", study, results),
        "the deans' workbooks": lambda: write_faculty_books(path.parent, plan()),
    }
    seconds = {}
    for name, work in features.items():
        began = CLOCK()
        work()
        seconds[name] = f"{CLOCK() - began:.2f}"
    return seconds


def megabytes():
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1 << (20 if sys.platform == "darwin" else 10))


def main():
    print("| programmes | import, s | Run, s | export, s | in all, s | MB over start-up | MB |")
    features = {}
    for programmes in map(int, [one for one in sys.argv[1:] if one != "--cpu"] or (20, 200, 2000)):
        with (
            tempfile.TemporaryDirectory() as folder,
            ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as child,
        ):
            path = child.submit(write_office, Path(folder), programmes).result()
            figures, features[programmes] = child.submit(measure, path).result()
            print("", programmes, *figures, "", sep=" | ", flush=True)
    print("\n| programmes", *features, "", sep=" | ")
    for name in features[programmes]:
        print("", name, *(seconds[name] for seconds in features.values()), "", sep=" | ")


if __name__ == "__main__":
    main()
