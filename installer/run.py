"""Sets Intake Planner up in .venv if that is still to do, then runs it.

python installer/run.py [ARGS]           main.py with these arguments
python installer/run.py --tests [ARGS]   the tests, with these arguments for pytest
python installer/run.py --build          the build of the Windows installer
python installer/run.py --wine-test      the test of that installer under Wine
"""

from __future__ import annotations

import ctypes.util
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# The versions for development and CI. It leaves out torch, whose build depends on the machine.
LOCK = "installer/development.lock"
# What Qt loads on Linux and its wheel does not bring: each library with its Debian package.
QT_LIBRARIES = {
    "EGL": "libegl1",
    "GL": "libgl1",
    "glib-2.0": "libglib2.0-0",
    "dbus-1": "libdbus-1-3",
    "fontconfig": "libfontconfig1",
    "xkbcommon-x11": "libxkbcommon-x11-0",
    "xcb-cursor": "libxcb-cursor0",
    "xcb-icccm": "libxcb-icccm4",
    "xcb-keysyms": "libxcb-keysyms1",
    "xcb-shape": "libxcb-shape0",
}
# Each developers' task: what Python runs for it, and the programs that it needs from Debian.
TASKS = {
    "--tests": (
        ["-m", "pytest", "-n", "2", "--dist", "worksteal"],
        {"soffice": "libreoffice-calc"},
    ),
    "--build": (["-m", "installer.windows.build"], {"makensis": "nsis"}),
    "--wine-test": (
        ["-m", "installer.windows.wine_test"],
        {"Xvfb": "xvfb", "import": "imagemagick"}
        | {name: name for name in ("debootstrap", "openbox", "xclip", "xdotool")},
    ),
}


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def install_python_packages(developing: bool) -> None:
    """Once for each version of pyproject.toml and the lock, so later starts need no network."""
    stated = (ROOT / "pyproject.toml").read_bytes() + (ROOT / LOCK).read_bytes()
    wanted = hashlib.sha256(stated + bytes(ROOT)).hexdigest()
    with_tools, plain = VENV / f"ready-dev-{wanted[:16]}", VENV / f"ready-{wanted[:16]}"
    if with_tools.exists() or (plain.exists() and not developing):
        return
    say("Setting up. The first time, this takes a few minutes.")
    if not (PYTHON.exists() and any(PYTHON.parent.glob("pip*"))):
        subprocess.run([sys.executable, "-m", "venv", VENV], check=True, stdout=sys.stderr)
    command = [str(PYTHON), "-m", "pip", "install", "-qq", "-e"]
    command += [".[dev]", "--constraint", LOCK] if developing else ["."]
    subprocess.run(command, check=True, cwd=ROOT, stdout=sys.stderr)
    for older in VENV.glob("ready-*"):
        older.unlink()
    (with_tools if developing else plain).touch()


def install_system_packages(programs: dict[str, str]) -> None:
    missing = [name for lib, name in QT_LIBRARIES.items() if not ctypes.util.find_library(lib)]
    if not any(Path("/usr/share/fonts").glob("**/*.[ot]tf")):
        missing.append("fonts-dejavu-core")
    missing += [package for program, package in programs.items() if not shutil.which(program)]
    if not missing:
        return
    command = ["apt-get", "install", "-y", "-qq", "--no-install-recommends", *missing]
    if shutil.which("apt-get") and os.access("/var/lib/dpkg", os.W_OK):
        quiet = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
        subprocess.run(["apt-get", "update", "-qq"], check=False, stdout=sys.stderr)
        if not subprocess.run(command, check=False, env=quiet, stdout=sys.stderr).returncode:
            return
    say(f"Some system packages are missing. On Debian or Ubuntu, run:\n  sudo {' '.join(command)}")


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this file runs before anything checks that
        say("Intake Planner needs Python 3.11 or later.")
        return 2
    task, programs = TASKS.get("".join(arguments[:1]), ([], {}))
    try:
        install_python_packages(developing=bool(task))
    except subprocess.CalledProcessError:
        say("The set-up failed, for the reason given above. Run this again once that is mended.")
        return 2
    # With two or more arguments it is a command, which needs no Qt.
    if sys.platform == "linux" and (task or len(arguments) < 2):
        install_system_packages(programs)
    if task:
        return subprocess.call([str(PYTHON), *task, *arguments[1:]], cwd=ROOT)
    return subprocess.call([str(PYTHON), str(ROOT / "main.py"), *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
