"""The process that computes. It never imports Qt, and killing it is how Cancel works."""

from __future__ import annotations

import contextlib
import importlib
import signal
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any

from core.errors import InputError
from core.progress import Progress

# Loaded while the user is still choosing a file, so that the first Run does not wait for them.
WARM_UP = ("core.importing.reader", "core.pipeline", "scipy.special", "core.lags.search")


@dataclass(frozen=True)
class Done:
    value: Any


@dataclass(frozen=True)
class Refused:
    """A fault in the input."""

    message: str


@dataclass(frozen=True)
class Crashed:
    """A fault of ours."""

    details: str


def serve(connection: Connection) -> None:
    """Answer one call after another, until the window goes away."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with contextlib.suppress(EOFError, ConnectionError):
        cold = list(WARM_UP)
        while True:
            while cold and not connection.poll():
                importlib.import_module(cold.pop(0))
            function, arguments = connection.recv()
            connection.send(_call(function, arguments, Progress(connection.send)))


def _call(
    function: Callable[..., Any], arguments: tuple[Any, ...], progress: Progress
) -> Done | Refused | Crashed:
    try:
        return Done(function(*arguments, progress=progress))
    except InputError as error:
        return Refused(str(error))
    except Exception:  # noqa: BLE001 - handed to the window, which logs it and tells the user
        return Crashed(traceback.format_exc())
