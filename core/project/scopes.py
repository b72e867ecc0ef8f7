"""A study's streams, as scopes reach them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from core.data.scopes import Scopes
from core.project.labelling import scopes_of
from core.project.study import Study


def streams_named(
    study: Study, names: Sequence[str], faculties: Mapping[str, str] | None = None
) -> Scopes:
    return scopes_of(study.panel, study.project, names, faculties)


def all_streams(study: Study) -> Scopes:
    """Those of the data, and the new programmes that are forecast."""
    new = {one.name: one.faculty for one in study.project.recipe.new_programmes}
    return streams_named(study, list(dict.fromkeys([*study.panel.streams, *new])), new)
