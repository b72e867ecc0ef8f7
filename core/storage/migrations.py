"""Bringing the JSON of an older project file up to today's format.

A new field with a default needs no step. A field that is renamed, removed or given another meaning
needs one: write a function that changes the document in place, and add it to STEPS.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from core.importing.panel.kinds import kind_of_figures
from core.importing.parsing.stages import kind_of_stage
from core.importing.plan_sheets.prices import with_payers
from core.planning.approval import completed, frozen_streams
from core.project.kinds import NO_INTAKE
from core.project.planning import Approval
from core.project.scopes import all_streams
from core.project.sources import digest
from core.project.splits import split
from core.project.study import Study
from core.storage.schema import StoredProject

FORMAT = 3

# project.json as plain dicts and lists, with its arrays loaded.
Document = dict[str, Any]


def _split_study(document: Document) -> None:
    """Format 1 kept results beside the study. Other code made them, so they are dropped."""
    study = document.pop("study")
    document["decisions"], document["data"] = study["project"], study["imported"]
    document["has_results"] = document.pop("results", None) is not None


def _give_tables_roles(document: Document) -> None:
    """A table was used or not. Every used one could bring programmes."""
    for source in document["decisions"]["sources"]:
        for table in source["tables"]:
            used = "applicants" if source["repeats"] == "count" else "counts"
            table["role"] = used if table.pop("used") else "unrelated"
            for column in table["columns"] if table["role"] == "applicants" else ():
                column["role"] = "stage" if column["role"] == "value" else column["role"]


def _keep_the_name_of_applicants(document: Document) -> None:
    """Rows that are counted on request are now called "Count", so Refresh would rename these."""
    for source in document["decisions"]["sources"]:
        if any(t["role"] == "applicants" and t["name"] == "Applicants" for t in source["tables"]):
            source["repeats"] = "ask"


def _digest_row_labels(document: Document) -> None:
    for source in document["decisions"]["sources"]:
        for edit in source["edits"]:
            edit["labels"] = digest(edit["labels"])
        for edges in filter(None, (table["drawn"] for table in source["tables"])):
            edges["below"] = digest(edges["below"])


def _keep_caveats_as_messages(document: Document) -> None:
    for caveat in document["decisions"]["caveats"]:
        caveat["message"] = {"id": "{text}", "values": [["text", caveat.pop("text")]]}


def _retire_models(document: Document) -> None:
    """The pretrained network does what these did. They had no settings."""
    recipe = document["decisions"]["recipe"]
    if recipe["model"] in ("share-of-driver", "lag-average"):
        recipe["model"] = "combination"


def _make_caveats_questions(document: Document) -> None:
    document["decisions"]["questions"] = document["decisions"].pop("caveats")


def _list_planning_sheets_as_tables(document: Document) -> None:
    """Where their tables lie was not stored. The next Refresh finds that."""
    for source in document["decisions"]["sources"]:
        left_out = source.pop("left_out", ())
        for sheet in source.pop("planning", ()):
            others = [table for table in source["tables"] if table["sheet"] != sheet]
            table = {"sheet": sheet, "top": 0, "body": 0, "bottom": 0, "role": "inputs"}
            table |= {"role": "unrelated", "confirmed": True} if sheet in left_out else {}
            source["tables"] = [*others, table | {"columns": [{"index": 0, "role": "value"}]}]


def _keep_approved_groups(document: Document) -> None:
    """Every breakdown but the funding parted the groups. It still does where they were decided."""
    planning = document["decisions"]["planning"]
    decided = [(approval["inputs"], approval) for approval in planning["approvals"]]
    if any(one["figure"] == "groups" for one in planning["overrides"]):
        decided.append((planning["inputs"], document["data"]))
    for inputs, labelled in decided:
        labels = (one for one in labelled.get("labels", ()) if one["kind"] != "funding")
        inputs["apart"] = [[one["name"] or one["kind"], True] for one in labels]


def _drop_headcounts(document: Document) -> None:
    """The kinds say which columns count people."""
    document["decisions"].pop("headcounts", None)


def _name_the_seasons_stages(document: Document) -> None:
    """What each stage counts was read from its name each time."""
    if applications := document["data"].get("applications"):
        applications["kinds"] = list(map(kind_of_stage, applications["stages"]))


def _follow_coming_seasons(document: Document) -> None:
    """The plan now follows a season by default. One that has counts keeps its figures."""
    if not document["data"].get("applications"):
        document["decisions"].get("season", {}).pop("feeds_plan", None)


def _name_streams_and_programmes(document: Document) -> None:
    """A "unit" was a stream in the figures and the choices, and a programme in a layout."""
    data, decisions = document["data"], document["decisions"]
    for counts in filter(None, (data, data.get("applications"))):
        counts["streams"] = counts.pop("units")
    planning = decisions["planning"]
    approved = filter(None, (one.get("scenario") for one in planning["approvals"]))
    scenarios = [*planning["scenarios"], *approved]
    for choice in (
        *decisions["corrections"],
        *decisions.get("marks", ()),
        *decisions.get("season", {}).get("wanted", ()),
        *(move for scenario in scenarios for move in scenario["moves"]),
    ):
        choice["stream"] = choice.pop("unit")
    for table in (table for source in decisions["sources"] for table in source["tables"]):
        table["programme_row"] = table.pop("unit_row", None)
        roles = [(table, "sections"), (table, "caption_is")]
        for column in table["columns"]:
            column["programme"] = column.pop("unit", "")
            roles.append((column, "role"))
        for holder, field in roles:
            if holder.get(field) == "unit":
                holder[field] = "programme"


def _store_what_words_said(document: Document) -> None:
    """Until format 3, the kinds and who pays were read from the names each time."""
    stored = StoredProject.model_validate(document)
    project, recipe = stored.decisions, stored.decisions.recipe
    panel = split(stored.data, project.split)
    for variable in panel.variables:
        kind = kind_of_figures(variable, panel)
        # What the user chose to plan is no score, whatever it is called.
        if any(factor.name == variable.name for factor in recipe.factors) and not (
            variable.name in recipe.targets and kind in NO_INTAKE
        ):
            recipe = recipe.with_factor(recipe.factor(variable.name).but(holds=kind))
    planning = project.planning
    approvals = [
        one.but(inputs=with_payers(one.inputs, frozen_streams(one))) for one in planning.approvals
    ]
    inputs = with_payers(planning.inputs, all_streams(Study(project, stored.data)))
    planning = planning.but(inputs=inputs, approvals=approvals)
    document["decisions"] = project.but(recipe=recipe, planning=planning).model_dump()


def _store_approved_figures(document: Document) -> None:
    """Until format 3, an approved plan was worked out again each time that it was shown."""
    planning = document["decisions"]["planning"]
    approvals = map(Approval.model_validate, planning["approvals"])
    planning["approvals"] = [completed(approval).model_dump() for approval in approvals]


# For each format, the steps that lead from it to the next, in order.
STEPS: dict[int, tuple[Callable[[Document], None], ...]] = {
    1: (
        _split_study,
        _give_tables_roles,
        _keep_the_name_of_applicants,
        _digest_row_labels,
        _keep_caveats_as_messages,
        _retire_models,
    ),
    2: (
        _make_caveats_questions,
        _list_planning_sheets_as_tables,
        _keep_approved_groups,
        _drop_headcounts,
        _name_the_seasons_stages,
        _follow_coming_seasons,
        _name_streams_and_programmes,
    ),
}


def migrate(document: Document) -> None:
    for older in range(document["format"], FORMAT):
        for step in STEPS[older]:
            step(document)
    if document["format"] < 3:
        # These read the project in today's form, so they follow the steps of every format.
        _store_what_words_said(document)
        _store_approved_figures(document)
    document["format"] = FORMAT
