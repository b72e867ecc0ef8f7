"""Brings the catalogues up to date with the code: python -m resources.makers.catalogues

It adds new sentences to each .po file, drops those that are gone, compiles the .mo file, and lists
what is still to translate. With --check it writes nothing.
"""

from __future__ import annotations

import ast
import io
import sys
from collections.abc import Iterator
from pathlib import Path
from string import Formatter

from babel.messages import Catalog, mofile, pofile

from core.text.languages import CATALOGUES, ENGLISH, LANGUAGES, Language

ROOT = Path(__file__).resolve().parents[2]
# How many sentences each function takes.
_FORMS = {"say": 1, "say_count": 2}
_DATE = "2027-01-01 00:00+0000"

Id = str | tuple[str, ...]


def sentences() -> dict[Id, list[str]]:
    """Each with the files that say it."""
    found: dict[Id, list[str]] = {}
    paths = (path for top in ("core", "ui", "resources") for path in (ROOT / top).rglob("*.py"))
    for name in sorted(path.relative_to(ROOT).as_posix() for path in paths):
        for sentence in _said(ROOT / name):
            files = found.setdefault(sentence, [])
            files += {name} - set(files)
    return found


def _said(path: Path) -> Iterator[Id]:
    """Babel's own extractor misses a call inside an f-string."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if (
            isinstance(node, ast.Call)
            and isinstance(node.func, ast.Name)
            and node.func.id in _FORMS
        ):
            given = node.args[: _FORMS[node.func.id]]
            forms = tuple(str(one.value) for one in given if isinstance(one, ast.Constant))
            if len(forms) == len(given):
                yield forms if len(forms) > 1 else forms[0]
            elif path != ROOT / "core" / "text" / "message.py":
                raise SystemExit(f"{path}:{node.lineno}: a sentence must be written out in full")


def updated(language: Language, ids: dict[Id, list[str]]) -> Catalog:
    path, old = CATALOGUES / f"{language.code}.po", Catalog()
    if path.exists():
        old = pofile.read_po(io.BytesIO(path.read_bytes()))
    new = Catalog(
        language.locale,
        header_comment="# Machine-made, and not checked by a native speaker.",
        project="Intake Planner",
        version="",
        msgid_bugs_address="",
        last_translator="",
        language_team="",
        fuzzy=False,
    )
    new.mime_headers = [("POT-Creation-Date", _DATE), ("PO-Revision-Date", _DATE)]
    for sentence, files in sorted(ids.items(), key=lambda item: isinstance(item[0], str)):
        known = old.get(sentence)
        blank = "" if isinstance(sentence, str) else ("",) * new.num_plurals
        kept = known.string if known and type(known.string) is type(blank) else blank
        new.add(sentence, kept, locations=[(file, 0) for file in files]).flags.clear()
    return new


def files_of(catalogue: Catalog, code: str) -> dict[Path, bytes]:
    text, compiled = io.BytesIO(), io.BytesIO()
    pofile.write_po(text, catalogue, width=0, sort_by_file=True, include_lineno=False)
    mofile.write_mo(compiled, catalogue)
    return {
        CATALOGUES / f"{code}.po": text.getvalue(),
        CATALOGUES / f"{code}.mo": compiled.getvalue(),
    }


def faults(catalogue: Catalog) -> Iterator[str]:
    for message in list(catalogue)[1:]:
        english = message.id if isinstance(message.id, str) else message.id[-1]
        own = [message.string] if isinstance(message.string, str) else message.string or [""]
        if not all(own):
            yield f"not translated: {english!r}"
        elif any(_fields(text) != _fields(english) for text in own):
            yield f"other fields than the English: {english!r}"


def problems(write: bool = False) -> Iterator[str]:
    ids = sentences()
    for language in LANGUAGES.values():
        if language is not ENGLISH:
            catalogue = updated(language, ids)
            yield from (f"{language.code}: {fault}" for fault in faults(catalogue))
            for path, content in files_of(catalogue, language.code).items():
                if write:
                    path.write_bytes(content)
                elif not path.exists() or path.read_bytes() != content:
                    yield f"{path.name} is out of date"


def _fields(sentence: str) -> set[tuple[str | None, ...]]:
    parsed = Formatter().parse(sentence.replace("!y}", "}"))
    return {tuple(field) for _, *field in parsed if field[0] is not None}


if __name__ == "__main__":
    found = list(problems(write="--check" not in sys.argv))
    print(*found, sep="\n")
    sys.exit(bool(found))
