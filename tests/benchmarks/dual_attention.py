"""The dual-attention paper's comparison: regional entrants a year ahead, the last 6 years held out.

python -m tests.benchmarks.dual_attention DATA_FOLDER [TABLE ...] [--seeds N] [--published-seeds N]
"""

import argparse
import time
from pathlib import Path

from core import pipeline
from core.evaluation.tuning import Repeats, repeater
from core.factors.snapshots import take_snapshot
from core.forecasting.origins import origins_from
from core.importing.opening import open_study
from core.importing.options import Roles
from core.models.catalogue import model_named
from core.models.options import with_settings
from core.progress import SILENT
from core.project.study import Study

HELD_OUT = 6


def compare(path, seeds):
    study = open_study(path, Roles(("unit",), "year", ("y",))).study
    recipe = study.project.recipe.but(horizon=1)
    study = Study(study.project.but(recipe=recipe), study.imported)
    today = take_snapshot(study.panel, recipe)
    first = today.origin + 1 - HELD_OUT
    for model in map(model_named, ("last-value", "historical-average", "arima")):
        (backtest,) = pipeline.backtest(study, [model], first)
        yield model.title, Repeats({}, (backtest.score(backtest.runs[0]),))
    for preset, count in seeds.items():
        for model in map(model_named, ("lstm", "dual-attention") if count else ()):
            settings = model.settings(with_settings(recipe, model.name, {"preset": preset}))
            repeat = repeater(study, model, today, origins_from(today, first), count)
            yield f"{model.title}, {preset}", repeat(settings, SILENT)


def shown(repeats, measure, scale, digits):
    mean, spread = (f"{scale * f(measure):,.{digits}f}" for f in (repeats.mean, repeats.spread))
    return f"{mean} ± {spread}" if len(repeats.scores) > 1 else mean


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("tables", nargs="*", default=("us_first_grade", "cn_provinces"))
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--published-seeds", type=int, default=1)
    args = parser.parse_args()
    seeds = {"default": args.seeds, "published": args.published_seeds}
    for table in args.tables:
        print(f"\n{table}\n| model | runs | MAE | RMSE | MAPE, % | CPU seconds a run |")
        start = time.process_time()
        for name, repeats in compare(args.data / "intake" / f"{table}.csv", seeds):
            runs, spent, start = (
                len(repeats.scores),
                time.process_time() - start,
                time.process_time(),
            )
            errors = [
                shown(repeats, *how) for how in (("mae", 1, 0), ("rmse", 1, 0), ("mape", 100, 2))
            ]
            print("", name, runs, *errors, f"{spent / runs:.1f} |", sep=" | ", flush=True)


if __name__ == "__main__":
    main()
