"""A stand-in for an office PC: Wine 10 in a Debian 13 folder, on a screen of its own."""

from __future__ import annotations

import contextlib
import os
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")
USER = "Ирина"
_ID = 1000
_PACKAGES = (
    "wine wine64 locales fonts-dejavu-core fonts-liberation libfontconfig1 libxrender1 libxrandr2 "
    "libxi6 libxcursor1 libxfixes3 libxcomposite1"
)
# The mounts are private to each command, so none is left behind.
_ENTER = """root=$1; shift
for folder in proc sys dev tmp/.X11-unix; do mount --rbind "/$folder" "$root/$folder" || exit; done
exec chroot "$@"
"""
_ENVIRONMENT = {
    "PATH": "/usr/sbin:/usr/bin:/sbin:/bin",
    "HOME": "/home/office",
    "USER": USER,
    "LC_ALL": "ru_RU.UTF-8",
    "WINEDEBUG": "-all",
    # numpy needs the bundled C runtime under Wine, and torch cannot pin its threads there.
    "WINEDLLOVERRIDES": "mscoree,mshtml=;winedbg.exe=d;ucrtbase=n,b",
    "KMP_AFFINITY": "disabled",
}


@dataclass(frozen=True)
class Machine:
    root: Path
    display: str
    # For the log and the screenshots.
    results: Path

    @property
    def drive(self) -> Path:
        return self.root / "home" / "office" / ".wine" / "drive_c"

    def windows_path(self, path: Path) -> str:
        return "\\".join(["C:", *path.relative_to(self.drive).parts])

    def start(self, *command: str | Path) -> subprocess.Popen[bytes]:
        """Output goes to a file, since a pipe would stay open as long as any Wine process."""
        words = [self.windows_path(word) if isinstance(word, Path) else word for word in command]
        inside = _inside(self.root, f"{_ID}:{_ID}", "timeout", "-k", "5", "900", *words)
        with (self.results / "wine.log").open("ab") as log:
            environment = {**_ENVIRONMENT, "DISPLAY": self.display}
            return subprocess.Popen(
                inside, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )

    def wine(self, *command: str | Path) -> tuple[int, str]:
        """The exit status, and what was printed."""
        log = self.results / "wine.log"
        before = log.stat().st_size
        status = self.start("wine", *command).wait()
        return status, log.read_bytes()[before:].decode("cp1251", errors="replace")

    def tool(self, *command: str) -> str:
        environment = {**os.environ, "DISPLAY": self.display, "LC_ALL": "C.UTF-8"}
        done = subprocess.run(command, env=environment, capture_output=True, check=False)
        return done.stdout.decode("utf-8")

    def window(self, title: str) -> str:
        """The id of the one whose title matches, or nothing."""
        return self.tool("xdotool", "search", "--onlyvisible", "--name", title).partition("\n")[0]

    def focus(self, title: str) -> None:
        """Under Wine, the keyboard does not come back by itself when a dialog closes."""
        time.sleep(1)
        self.tool("xdotool", "windowactivate", "--sync", self.window(title))

    def press(self, *keys: str) -> None:
        time.sleep(0.5)
        self.tool("xdotool", "key", "--delay", "400", *keys)

    def paste(self, text: str) -> None:
        """In the place of what the field holds."""
        copy = ["xclip", "-display", self.display, "-selection", "clipboard"]
        quiet = subprocess.DEVNULL
        subprocess.run(copy, input=text.encode("utf-8"), stdout=quiet, stderr=quiet, check=True)
        time.sleep(2)
        self.press("Home", "shift+End", "ctrl+v")

    def screenshot(self, name: str) -> None:
        time.sleep(1)
        self.tool("import", "-window", "root", str(self.results / f"{name}.png"))

    def until(self, what: str, found: Callable[[], T], seconds: float = 120) -> T:
        deadline = time.monotonic() + seconds
        while not (value := found()):
            if time.monotonic() > deadline:
                self.screenshot("failure")
                raise SystemExit(f"Failed: {what}. See {self.results}.")
            time.sleep(0.1)
        return value

    def check(self, what: str, holds: object) -> None:
        self.until(what, lambda: holds, 0)
        print(f"ok: {what}", flush=True)


@contextlib.contextmanager
def fresh_machine(folder: Path) -> Iterator[Machine]:
    root, results = folder / "debian", folder / "results"
    if not (root / "ready").exists():
        _install_debian(root)
    home = root / "home" / "office"
    for emptied in (home, results):
        shutil.rmtree(emptied, ignore_errors=True)
        emptied.mkdir(parents=True)
    os.chown(home, _ID, _ID)
    screen = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1366x768x24"]
    with contextlib.ExitStack() as stack:
        server = stack.enter_context(subprocess.Popen(screen, stdout=subprocess.PIPE, text=True))
        stack.callback(server.terminate)
        assert server.stdout
        machine = Machine(root, f":{server.stdout.readline().strip()}", results)
        # Without a window manager no window gets the keyboard.
        environment, quiet = {**os.environ, "DISPLAY": machine.display}, subprocess.DEVNULL
        manager = stack.enter_context(subprocess.Popen(["openbox"], env=environment, stderr=quiet))
        stack.callback(manager.terminate)
        stack.callback(lambda: machine.start("wineserver", "--kill").wait())
        machine.start("wine", "wineboot", "--init").wait()
        machine.start("wineserver", "--wait").wait()
        # Wine's own start is no part of the app's.
        machine.start("wineserver", "--persistent").wait()
        machine.wine("cmd", "/c", "ver")
        yield machine


def _inside(root: Path, user: str, *command: str) -> list[str]:
    enter = ["unshare", "--mount", "sh", "-c", _ENTER, "sh", str(root)]
    return [*enter, f"--userspec={user}", str(root), *command]


def _install_debian(root: Path) -> None:
    """Debian 12's Wine 8 cannot start Qt 6."""
    print("Installing Debian 13 and Wine, once. This takes a few minutes.", flush=True)
    quiet = subprocess.DEVNULL
    root.mkdir(parents=True, exist_ok=True)
    subprocess.run(["debootstrap", "--variant=minbase", "trixie", root], check=True, stdout=quiet)
    for sockets in (root / "tmp" / ".X11-unix", Path("/tmp/.X11-unix")):
        sockets.mkdir(exist_ok=True)
    environment = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
    for command in (
        f"apt-get install -y --no-install-recommends {_PACKAGES}",
        "localedef -i ru_RU -f UTF-8 ru_RU.UTF-8",
        f"useradd --uid {_ID} office",
    ):
        inside = _inside(root, "0:0", *command.split())
        subprocess.run(inside, check=True, env=environment, stdout=quiet)
    (root / "ready").touch()
