"""Errors of ours go to a log file, and the user gets a calm sentence."""

from __future__ import annotations

from datetime import datetime

from core import __version__
from ui.folders import own_folder


def log_fault(details: str) -> str:
    """Returns the sentence to show."""
    apology = "Something went wrong on our side. Your work is untouched."
    try:
        path = own_folder() / "errors.log"
        with path.open("a", encoding="utf-8", errors="backslashreplace") as log:
            log.write(f"{datetime.now():%Y-%m-%d %H:%M:%S}, version {__version__}\n{details}\n")
    except OSError as error:
        return f"{apology} The details could not be logged: {error.strerror}."
    return f"{apology} The details are in {path}"
