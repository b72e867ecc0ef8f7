"""Tries the built installer as its user would, under Wine: python installer/run.py --wine-test

The machine is Russian, and so the app is too. It needs root.
Look at the screenshots in build/wine/results afterwards.
"""

from __future__ import annotations

import os
import shutil
import sys
import time
from pathlib import Path

import docx
import pandas as pd

from core.commands.parser import run_command
from core.storage.project_file import load_project
from core.text import Message, say
from core.text.languages import LANGUAGES, use_language
from installer.windows.build import SETUP
from installer.windows.stage import ROOT
from installer.windows.wine import USER, Machine, fresh_machine

_APPS = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\IntakePlanner"
_SETUP = "^Установка"
_MAIN = "(^|- )Intake Planner$"
# Longer than the strings that an installer can hold.
_OWN_PATH = ";".join(rf"C:\tools\{number}" for number in range(120))


class WineTrial:
    def __init__(self, machine: Machine) -> None:
        self.pc, self.home = machine, machine.drive / "users" / USER
        self.setup = Path(shutil.copy(SETUP, self.home))
        self.program = self.home / "AppData/Local/Programs/Intake Planner"
        self.shortcut = (
            self.home / "AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Intake Planner.lnk"
        )
        self.plans = self.home / "Мои планы 2027"
        self.project = self.plans / "Приём & план.intake"

    def install(self) -> None:
        pc = self.pc
        pc.wine("cmd", "/c", "mkdir", self.plans)
        began = time.monotonic()
        pc.check("it installs silently", pc.wine(self.setup, "/S")[0] == 0)
        _timed("to install", began)
        pc.check("it has no virtual keyboard", not list(self.program.rglob("*irtual[Kk]eyboard*")))
        pc.check("it is listed in Apps", "Intake Planner" in pc.wine("reg", "query", _APPS)[1])

    def work(self) -> None:
        pc = self.pc
        for start in ("the first window", "the window, later"):
            began = time.monotonic()
            pc.start("wine", "start", self.shortcut)
            pc.until("the window opens", lambda: pc.window("^Intake Planner$"))
            _timed(f"to {start}", began)
            if "first" in start:
                pc.screenshot("1 start")
                self._quit()
        began = time.monotonic()
        pc.press("Tab", "space")
        pc.until("the example opens", lambda: pc.window("^example - "))
        # Cancel starts a new worker, so the second Run is cancelled in that worker's first second.
        pc.tool("xdotool", "key", "--delay", "150", "F5", "Escape", "F5", "Escape")
        pc.press("F5")
        pc.until("Run ends", lambda: pc.window(r"^example\* - "))
        _timed("from opening the example to its plan, with two Cancels", began)
        pc.screenshot("2 forecast")
        pc.press("ctrl+7")
        pc.screenshot("2 season")

        working = self._processes()
        pc.press("ctrl+4", "shift+F5")
        time.sleep(3)
        pc.screenshot("3 running")
        pc.press("Escape")
        pc.until("Cancel replaces the worker", lambda: len(self._processes() ^ working) == 2)
        pc.press("ctrl+e")
        self._save_as(say("Export the plan"), self.plans / "План 1.xlsx")
        pc.screenshot("4 exported")
        pc.press("ctrl+s")
        self._save_as(say("Save project"), self.project)
        pc.press("F1")
        pc.until("the manual opens", lambda: pc.window(f"^{say('Manual')}"))
        pc.screenshot("5 manual")
        pc.press("Escape")
        pc.focus(_MAIN)
        # The last item of the last menu.
        pc.press("alt", "Left", "Down", "Up", "Return")
        pc.until("About opens", lambda: pc.window(f"^{say('About Intake Planner')}"))
        pc.screenshot("6 about")
        pc.press("Escape")
        self._quit()
        # The installed code differs from the clone in its imports, so its results are not read.
        pc.check("the project was saved with results", load_project(self.project).outdated)

    def compare_with_linux(self) -> None:
        pc, example = (
            self.pc,
            Path(shutil.copy(ROOT / "resources" / "ru" / "example.xlsx", self.plans)),
        )
        ours, theirs = pc.results / "linux.xlsx", self.plans / "План 1.xlsx"
        run_command(["plan", str(example), "--out", str(ours), "--language", "ru"])
        plans = [
            pd.read_excel(path, str(say("Intake")), header=None, engine="openpyxl")
            for path in (ours, theirs)
        ]
        self._agree("the exported plan", *plans)
        for model in ("combination", "damped-trend"):
            ours, theirs = pc.results / "linux.csv", self.plans / "Прогноз.csv"
            run_command(["forecast", str(example), "--model", model, "--out", str(ours)])
            command = ["intake-planner", "forecast", "--model", model, "--out"]
            status = pc.wine("cmd", "/c", *command, theirs, example)[0]
            pc.check(f"intake-planner runs {model} from a terminal", status == 0)
            self._agree(model, pd.read_csv(ours), pd.read_csv(theirs))
        paper = self.plans / "План приёма.docx"
        command = ["intake-planner", "plan", "--language", "ru", "--out"]
        pc.check("it writes the paper", pc.wine("cmd", "/c", *command, paper, example)[0] == 0)
        block = docx.Document(str(paper)).paragraphs[0].text
        pc.check("the paper is in Russian", block.startswith("УТВЕРЖДАЮ"))

    def upgrade(self) -> None:
        pc, stale = self.pc, self.program / "planner-files" / "stale.txt"
        stale.touch()
        # Windows looks for a file's type among the user's own too, and Wine does not.
        for kind in (".intake", "IntakePlanner.Project"):
            keys = (rf"{hive}\Software\Classes\{kind}" for hive in ("HKCU", "HKLM"))
            pc.wine("reg", "copy", *keys, "/s", "/f")
        # Only now, since Wine's terminal ignores so long a PATH.
        pc.wine("reg", "add", r"HKCU\Environment", "/v", "Path", "/d", _OWN_PATH, "/f")
        self._double_click_project()
        pc.check("a silent upgrade leaves a running app alone", pc.wine(self.setup, "/S")[0] == 3)
        setup = pc.start("wine", self.setup)
        pc.until("the installer opens", lambda: pc.window(_SETUP))
        pc.screenshot("7 installer")
        pc.press("Return")
        pc.screenshot("8 asks to close")
        pc.check("the upgrade waits for the app to be closed", stale.exists())
        self._quit()
        pc.focus(_SETUP)
        pc.press("Return")
        pc.until("the old files go", lambda: not stale.exists())
        pc.until("the upgrade ends", lambda: pc.press("Return") or setup.poll() is not None, 300)  # type: ignore[func-returns-value]
        pc.until("the new version starts", lambda: pc.window("^Intake Planner$"))
        self._quit()
        pc.check("a long PATH is kept whole", f"{_OWN_PATH};C:" in self._path())
        self._double_click_project()
        pc.press("ctrl+6")
        pc.screenshot("9 reopened")
        self._quit()

    def uninstall(self) -> None:
        pc, saved = self.pc, self.project.read_bytes()
        beside = Path(shutil.copy(self.project, self.program))
        pc.wine(self.program / "uninstall.exe", "/S")
        pc.until("it leaves Apps", lambda: pc.wine("reg", "query", _APPS)[0])
        pc.check("only the user's file is left", list(self.program.iterdir()) == [beside])
        pc.check("the shortcut is gone", not self.shortcut.exists())
        pc.check("the PATH is as it was", self._path().strip().endswith(f" {_OWN_PATH}"))
        pc.check("the project is untouched", self.project.read_bytes() == saved)
        pc.check("no error was logged", not list(self.home.rglob("errors.log")))

    def _agree(self, what: str, *tables: pd.DataFrame) -> None:
        ours, theirs = (table.apply(pd.to_numeric, errors="coerce") for table in tables)
        apart = (ours - theirs).abs().max(axis=None)
        same_cells = ours.notna().equals(theirs.notna())
        self.pc.check(f"{what} is within {apart:g} of Linux's", same_cells and apart <= 1)

    def _double_click_project(self) -> None:
        self.pc.start("wine", "start", self.project)
        self.pc.until("a double click opens it", lambda: self.pc.window("план - Intake Planner$"))

    def _save_as(self, title: Message, path: Path) -> None:
        self.pc.until(f"“{title}” opens", lambda: self.pc.window(f"^{title}"))
        self.pc.paste(self.pc.windows_path(path))
        self.pc.press("Return")
        self.pc.check(f"{path.name} is written", self.pc.until("saving ends", path.exists))
        self.pc.focus(_MAIN)

    def _quit(self) -> None:
        self.pc.focus(_MAIN)
        self.pc.press("ctrl+q")
        self.pc.until("the app and its worker end", lambda: not self._processes())

    def _processes(self) -> set[str]:
        lines = self.pc.wine("tasklist")[1].splitlines()
        return {line.split()[1] for line in lines if line.startswith("python")}

    def _path(self) -> str:
        return self.pc.wine("reg", "query", r"HKCU\Environment", "/v", "Path")[1]


def _timed(what: str, began: float) -> None:
    print(f"{time.monotonic() - began:.1f} s {what}", flush=True)


def main() -> int:
    if not SETUP.exists() or os.geteuid():
        print("Build the installer first, and run this as root.", file=sys.stderr)
        return 2
    with fresh_machine(ROOT / "build" / "wine") as machine:
        use_language(LANGUAGES["ru"])
        trial = WineTrial(machine)
        trial.install()
        trial.work()
        trial.compare_with_linux()
        trial.upgrade()
        trial.uninstall()
    print(f"Passed. The screenshots are in {machine.results}.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
