"""Run the lag search, at default settings, on the example and on real yearly tables.

python -m tests.benchmarks.lag_files DATA_FOLDER
"""

import argparse
from pathlib import Path

from core.factors.snapshots import take_snapshot
from core.importing.opening import open_study
from core.importing.options import Roles
from core.lags.search import find_lags
from core.progress import SILENT

REAL = ("us_first_grade", "us_graduates", "cn_primary")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("tables", nargs="*", default=REAL)
    args = parser.parse_args()
    real = [args.data / "intake" / f"{name}.csv" for name in args.tables]
    for path in [Path("resources/example.xlsx"), *real]:
        study = open_study(path, Roles(), SILENT).study
        recipe = study.project.recipe
        print(path.name)
        for found in find_lags(take_snapshot(study.panel, recipe), recipe).factors:
            print(f"  {found.factor:28}{found.lag:3}  {found.verdict:8}{found.evidence:.2f}")


if __name__ == "__main__":
    main()
