"""The plan command."""

from __future__ import annotations

import argparse

from core.commands.inputs import add_file, add_horizon, load_study
from core.exporting.csv_file import write_csv
from core.exporting.plan_files import export_plan
from core.operations import outputs
from core.operations.places import AIMS
from core.operations.season import without_season
from core.operations.what_if import with_what_ifs
from core.progress import Progress
from core.text import say

NAME = "plan"
HELP = say("Write the plan: intake, groups, teaching load, posts and money.")
ENDINGS = (".xlsx", ".docx", ".csv")


def add_options(parser: argparse.ArgumentParser) -> None:
    add_file(parser, "PLAN.xlsx")
    add_horizon(parser)
    told = say(
        "NAME is intake, tuition, retention, group-size, places, scholarships or a factor; "
        "may be repeated"
    )
    parser.add_argument("--what-if", action="append", metavar="NAME=+10%", help=str(told))
    told = say("share out this many places, and plan on them")
    parser.add_argument("--share-places", type=int, metavar="N", help=str(told))
    parser.add_argument("--share-for", choices=AIMS, default=AIMS[0], help=str(say("Aim")))
    parser.add_argument("--whole-groups", action="store_true", help=str(say("In whole groups")))
    told = say("plan on the forecast, though a season is under way")
    parser.add_argument("--no-season", action="store_true", help=str(told))


def run(args: argparse.Namespace, progress: Progress) -> None:
    study = load_study(args, progress.part(0, 0.05), "plan", horizon=args.horizon)
    study = with_what_ifs(without_season(study) if args.no_season else study, args.what_if or ())
    share = (
        None
        if args.share_places is None
        else (args.share_places, args.share_for, args.whole_groups)
    )
    table, study, results = outputs.plan(study, progress.part(0.05, 0.9), share)
    if args.out.suffix.lower() == ".csv":
        write_csv(args.out, table.columns, table.rows)
    else:
        export_plan(args.out, args.file.stem, study, results, (), progress.part(0.9, 1))
    print(*table.notes, sep="\n")
