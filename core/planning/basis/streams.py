"""The streams that a scenario opens, and finding one list's streams in another."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.data.scopes import Scopes
from core.data.streams import stream_name
from core.project.planning import Opening


def with_openings(
    streams: Scopes, openings: Sequence[Opening], running: Sequence[bool]
) -> tuple[Scopes, list[int], dict[Opening, list[int]]]:
    """The streams with those that a scenario opens.

    Also each row's model, and each opening's rows. One whose name is taken has happened.
    """
    names, likes = list(streams.names), list(range(len(streams.names)))
    programmes, rows_of = list(streams.members("programme")), {}
    for opening in openings:
        models = [row for row in streams.rows(opening.like).tolist() if running[row]]
        if opening.name in programmes or not models:
            continue
        models = [row for row in models if programmes[row] == programmes[models[0]]]
        rows_of[opening] = list(range(len(names), len(names) + len(models)))
        for row in models:
            parts = (
                opening.name if label.kind == "programme" else label.members[row]
                for label in streams.labels
                if label.part
            )
            names.append(stream_name(parts) or opening.name)
        programmes += [opening.name] * len(models)
        likes += models
    labels = tuple(
        replace(label, members=tuple(programmes)) if label.kind == "programme" else label.of(likes)
        for label in streams.labels
    )
    return Scopes(tuple(names), labels, streams.aliases) if rows_of else streams, likes, rows_of


def rows_in(streams: Sequence[str], names: Sequence[str]) -> np.ndarray:
    """Where each name is among the streams, or -1."""
    position = {stream: row for row, stream in enumerate(streams)}
    return np.array([position.get(name, -1) for name in names], np.int64)


def taken(values: np.ndarray, rows: np.ndarray, otherwise: float) -> np.ndarray:
    """Those rows, with `otherwise` for a row of -1."""
    picked = values[rows]
    picked[rows < 0] = otherwise
    return picked
