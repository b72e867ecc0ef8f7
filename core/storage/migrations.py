"""Bringing the JSON of an older project file up to today's format.

A new field with a default needs no step. A field that is renamed, removed or given another meaning
needs one: write a function that changes the document in place, and add it to STEPS.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from core.planning.approval import completed
from core.project.planning import Approval
from core.project.sources import digest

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
    2: (),
}


def migrate(document: Document) -> None:
    for older in range(document["format"], FORMAT):
        for step in STEPS[older]:
            step(document)
    if document["format"] < 3:
        # It reads approvals in today's form, so it follows the steps of every format.
        _store_approved_figures(document)
    document["format"] = FORMAT
