"""Puts the code into the wheel under one name, `intake_planner`.

An analyst may have a `core` or a `ui` of their own, so the installed code must not use those names.
"""

from __future__ import annotations

import re
import shutil
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_ENTRY_POINTS = {"installer/package.py": "__init__.py", "installer/launcher.py": "__main__.py"}
# Just before the name in `from core... import`.
_OWN_MODULE = re.compile(r"(^ *from (?=(?:core|ui|main)[. ]\S* ?import ))", re.M)


class WheelHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root, self._folder = Path(self.root), Path(tempfile.mkdtemp())
        files = {root / source: name for source, name in _ENTRY_POINTS.items()}
        if version == "editable":
            # It runs the clone's own files, by their own names.
            build_data["force_include_editable"] = {str(path): n for path, n in files.items()}
            return
        for path in (root / "main.py", *root.glob("core/**/*.py"), *root.glob("ui/**/*.py")):
            files[path] = path.relative_to(root).as_posix()
        for path, name in files.items():
            copy = self._folder / name
            copy.parent.mkdir(parents=True, exist_ok=True)
            code = _OWN_MODULE.sub(r"\1intake_planner.", path.read_text("utf-8"))
            copy.write_text(code, "utf-8", newline="\n")
            build_data["force_include"][str(copy)] = name

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        shutil.rmtree(self._folder)
