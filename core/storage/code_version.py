"""The version of the results cache: a digest of the code that computes results."""

from __future__ import annotations

import hashlib
from functools import cache
from pathlib import Path


@cache
def code_version(folder: Path = Path(__file__).parents[1]) -> str:
    """A hash of the code that makes results.

    Every file counts, a network's weights too, so nobody has to remember to raise a number.
    """
    files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*")}
    digest = hashlib.sha256()
    for name, path in sorted(files.items()):
        if "__pycache__" not in name and path.is_file():
            digest.update(name.encode() + path.read_bytes())
    return digest.hexdigest()[:16]
