import os

import pytest

import tests.recorded


@pytest.fixture
def recorded(request):
    """Holds a case's lines to its part of `recorded/FILE.txt`, as tests/recorded.py describes."""
    path = request.path.parent / "recorded" / f"{request.path.stem.removeprefix('test_')}.txt"

    def check(name, lines):
        text = path.read_text("utf-8") if path.exists() else ""
        parts = dict(part.rstrip().split(": ", 1) for part in f"\n{text}".split("\n# ")[1:])
        found = "\n".join(lines).rstrip()
        if os.environ.get("RECORD"):
            parts[name] = found
            path.parent.mkdir(exist_ok=True)
            text = "".join(f"# {key}: {parts[key]}\n" for key in sorted(parts))
            path.write_text(text, "utf-8", newline="\n")
        assert found == parts[name], tests.recorded.__doc__

    return check
