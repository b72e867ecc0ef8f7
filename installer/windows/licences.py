"""The licence of everything in the installer, as one text for the About box."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distribution, distributions
from pathlib import Path

_DEBIAN = Path("/usr/share")
_NOTICE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_QT = (
    "Qt and PySide6 are used, unchanged, under the GNU Lesser General Public License, version 3. "
    "Their libraries are separate files in the folders PySide6 and shiboken6, and you may replace "
    "them. Their source, with the notices of the libraries inside Qt, is at https://code.qt.io."
)

# A part's name and version, and its licence.
Entry = tuple[str, str]


def collect_licences(files: Path, packages: Path) -> str:
    wheels = [
        found for found in distributions(path=[str(packages)]) if found.name != "intake-planner"
    ]
    gnu = [_DEBIAN / "common-licenses" / name for name in ("LGPL-3", "GPL-3")]
    entries = [
        ("Qt", f"{_QT}\n\n{_joined(gnu)}"),
        ("NSIS, the installer", _joined([_DEBIAN / "doc" / "nsis" / "copyright"])),
        _of_wheel(distribution("distlib")),
        *sorted([*_of_conda(files), *map(_of_wheel, wheels)], key=lambda entry: entry[0].lower()),
    ]
    if silent := [name for name, text in entries if not text.strip()]:
        raise SystemExit(f"No licence was found for {', '.join(silent)}.")
    contents = "\n".join(f"  {name}" for name, _ in entries)
    texts = (f"{'=' * 60}\n{name}\n{'=' * 60}\n{text}" for name, text in entries)
    return "\n\n".join([f"Intake Planner includes:\n{contents}", *texts])


def _of_conda(files: Path) -> Iterator[Entry]:
    for path in (files / "conda-meta").glob("*.json"):
        record = json.loads(path.read_bytes())
        # micromamba brings pip along, which is not shipped.
        if record["subdir"] == "noarch":
            continue
        folder = Path(record["extracted_package_dir"], "info", "licenses")
        texts = _joined(sorted(path for path in folder.rglob("*") if path.is_file()))
        yield f"{record['name']} {record['version']}", f"{record['license']}\n\n{texts}"


def _of_wheel(wheel: Distribution) -> Entry:
    notices = [
        Path(str(wheel.locate_file(file)))
        for file in wheel.files or ()
        if _NOTICE.search(str(file)) and file.suffix not in (".py", ".pyc", ".pyi", ".json")
    ]
    named = wheel.metadata.get_all("License-Expression") or wheel.metadata.get_all("License") or []
    return f"{wheel.name} {wheel.version}", "\n\n".join([*named, _joined(notices)])


def _joined(paths: Iterable[Path]) -> str:
    """A package often repeats one licence for each library inside it."""
    texts = (path.read_text(encoding="utf-8", errors="replace") for path in paths)
    return "\n\n".join(dict.fromkeys(texts))
