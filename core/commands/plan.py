"""Write the plan: intake, groups, teaching load, posts and revenue."""

from __future__ import annotations

import argparse
from datetime import date

from core import pipeline
from core.commands.inputs import add_file, add_horizon, load_study
from core.errors import InputError
from core.exporting.plan_files import write_plan_csv, write_workbook
from core.exporting.report import make_report
from core.planning.wording import headline
from core.progress import Progress

NAME = "plan"
_WRITERS = {".xlsx": write_workbook, ".csv": write_plan_csv}


def add_options(parser: argparse.ArgumentParser) -> None:
    add_file(parser, "PLAN.xlsx")
    add_horizon(parser)


def run(args: argparse.Namespace, progress: Progress) -> None:
    write = _WRITERS.get(args.out.suffix.lower())
    if not write:
        raise InputError("--out must end in .xlsx or .csv. The window also exports a PDF brief.")
    study = load_study(args, progress.part(0, 0.05), horizon=args.horizon)
    results = pipeline.run(study, progress=progress.part(0.05, 0.9))
    report = make_report(args.file.stem, study, results, date.today())
    write(args.out, report, progress.part(0.9, 1))
    print(headline(report.plan, lambda value: f"{value:.10g}"), *report.plan.could_give, sep="\n")
