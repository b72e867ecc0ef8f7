"""The project file: a ZIP of one JSON document and the arrays that it names. No pickle."""

from __future__ import annotations

import io
import json
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, ConfigDict

from core.errors import InputError
from core.files import replacing
from core.project.study import Study
from core.results import Results

SUFFIX = ".intake"
FORMAT = 1
MOST_BYTES = 2**30
_DOCUMENT = "project.json"


class Saved(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", arbitrary_types_allowed=True, defer_build=True
    )

    study: Study
    results: Results | None = None


def save_project(path: Path, study: Study, results: Results | None) -> None:
    content = Saved(study=study, results=results).model_dump()
    with (
        replacing(path) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):

        def store(value: np.ndarray | np.generic) -> Any:
            if isinstance(value, np.generic):
                return value.item()
            name = f"arrays/{len(archive.infolist())}.npy"
            with archive.open(name, "w", force_zip64=True) as entry:
                np.save(entry, value, allow_pickle=False)
            return {"$array": name}

        archive.writestr(_DOCUMENT, json.dumps({"format": FORMAT, **content}, default=store))


def load_project(path: Path) -> Saved:
    try:
        with zipfile.ZipFile(path) as archive:
            return _read(archive, path.name)
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise InputError(f"{path.name} cannot be opened: {error.strerror}.") from error
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        KeyError,
        MemoryError,
        OSError,
        RuntimeError,
        TypeError,
        ValueError,
    ) as error:
        raise InputError(
            f"{path.name} is damaged, or is not an Intake Planner project. It was left as it is."
        ) from error


def _read(archive: zipfile.ZipFile, name: str) -> Saved:
    if sum(entry.file_size for entry in archive.infolist()) > MOST_BYTES:
        raise InputError(f"{name} unpacks to more than 1 GB, which is the limit.")
    text = archive.read(_DOCUMENT)
    if json.loads(text)["format"] > FORMAT:
        raise InputError(
            f"{name} was saved by a newer Intake Planner. Upgrade to open it; it was left as it is."
        )
    # Each entry can be taken once, so the limit above holds for the arrays too.
    unread = set(archive.namelist())

    def fetch(item: dict[str, Any]) -> Any:
        if "$array" not in item:
            return item
        unread.remove(item["$array"])
        return np.load(io.BytesIO(archive.read(item["$array"])), allow_pickle=False)

    content = json.loads(text, object_hook=fetch)
    del content["format"]
    return Saved.model_validate(content)
