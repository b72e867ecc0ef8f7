"""The process that computes. It never imports Qt, and killing it is how Cancel works."""

from __future__ import annotations

import contextlib
import importlib
import signal
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from core.errors import InputError
from core.exporting.csv_file import Separators, use_separators
from core.files import guarding
from core.memory import collect_seldom
from core.progress import Progress
from core.text import Message
from core.text.languages import Language, use_language

# Installed, the core lies inside another package.
_CORE = InputError.__module__.removesuffix(".errors")
# Loaded while the user is still choosing a file, so that the first Run does not wait for them.
WARM_UP = (
    *(f"{_CORE}.{name}" for name in ("importing.reader", "pipeline")),
    *("scipy.special", f"{_CORE}.lags.search", f"{_CORE}.models.pretrained.forecast"),
)


@dataclass(frozen=True)
class Call:
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    # The files that it must not replace, how it writes CSV, and the language of what it writes.
    sources: tuple[Path, ...]
    separators: Separators
    language: Language


@dataclass(frozen=True)
class Done:
    value: Any


@dataclass(frozen=True)
class Refused:
    """A fault in the input."""

    message: Message


@dataclass(frozen=True)
class Crashed:
    """A fault of ours."""

    details: str


def serve(connection: Connection, warm_up: Sequence[str]) -> None:
    """Answer one call after another until the window goes away, and load modules while idle."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_seldom()
    with contextlib.suppress(EOFError, ConnectionError):
        # Says that this process has taken its end of the pipe.
        connection.send(None)
        cold = list(warm_up)
        while True:
            while cold and not connection.poll():
                importlib.import_module(cold.pop(0))
            connection.send(_answer(connection.recv(), Progress(connection.send)))


def _answer(call: Call, progress: Progress) -> Done | Refused | Crashed:
    use_separators(call.separators)
    use_language(call.language)
    try:
        with guarding(call.sources):
            return Done(call.function(*call.arguments, progress=progress))
    except InputError as error:
        return Refused(error.message)
    except Exception:  # noqa: BLE001 - handed to the window, which logs it and tells the user
        return Crashed(traceback.format_exc())
