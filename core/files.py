"""Writing a file so that a failure leaves the old one whole, and no source is ever replaced."""

from __future__ import annotations

import contextlib
import errno
import os
import re
import secrets
import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO
from weakref import WeakSet

from core.errors import InputError
from core.text import Message, say

_DRAFT = "~intake-{}.tmp"
# A virus scanner or OneDrive holds a new file for a moment, and Excel for as long as it is open.
_PAUSES = (0.05, 0.1, 0.2, 0.4, 0.8)
# Seconds. Well past the pauses, during which a draft is closed but still wanted.
_STALE_AFTER = 10
_LONGEST_NAME = 255
_NOT_ON_WINDOWS = re.compile(r'[<>:"|?*\x00-\x1f]|^(con|prn|aux|nul|com\d|lpt\d) *(\.|$)', re.I)


class Guard:
    """A hold on the sources of a project.

    While one is alive, nothing that this process writes can replace its `paths`.
    """

    def __init__(self) -> None:
        self.paths: tuple[Path, ...] = ()
        _guards.add(self)


_guards = WeakSet[Guard]()


def guarded_paths() -> tuple[Path, ...]:
    return tuple(path for guard in list(_guards) for path in guard.paths)


@contextlib.contextmanager
def guarding(paths: Iterable[Path]) -> Iterator[None]:
    guard = Guard()
    guard.paths = tuple(paths)
    try:
        yield
    finally:
        guard.paths = ()


def check_output(path: Path) -> None:
    """Refuse now what `replacing` would refuse only after the work."""
    with _draft_for(path):
        pass


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write beside `path`, then rename over it. Every output is written through this."""
    with _draft_for(path) as (draft, file):
        yield file
        file.flush()
        os.fsync(file.fileno())
        file.close()
        for pause in _PAUSES:
            with contextlib.suppress(PermissionError):
                draft.replace(path)
                return
            time.sleep(pause)
        draft.replace(path)


@contextlib.contextmanager
def _draft_for(path: Path) -> Iterator[tuple[Path, BinaryIO]]:
    draft = path.parent / _DRAFT.format(secrets.token_hex(4))
    try:
        _check_name(path)
        _clear_stale_drafts(path.parent)
        with draft.open("xb") as file:
            # Some network drives have no locks.
            with contextlib.suppress(OSError):
                _hold(file)
            yield draft, file
    except OSError as error:
        raise InputError(_not_saved(path.name or str(path), error)) from error
    finally:
        with contextlib.suppress(OSError, ValueError):
            draft.unlink()


def _check_name(path: Path) -> None:
    if "\0" in str(path) or (sys.platform == "win32" and _NOT_ON_WINDOWS.search(path.name)):
        raise OSError(errno.EINVAL, "")
    if len(path.name) > _LONGEST_NAME:
        # Windows says only that no such file exists yet.
        raise OSError(errno.EINVAL, "")
    try:
        status = path.stat()
    except FileNotFoundError:
        return
    if path.is_dir():
        raise IsADirectoryError(errno.EISDIR, "")
    for source in guarded_paths():
        # By identity, since links, short names and mapped drives give one file many paths.
        with contextlib.suppress(OSError, ValueError):
            same = os.path.samestat(status, source.stat())
            # Some network drives give all their files the number 0.
            if same if status.st_ino else path.resolve() == source.resolve():
                raise InputError(
                    say(
                        "{name} is being read as a source of data, so nothing may be saved over "
                        "it. Choose another name.",
                        name=path.name,
                    )
                )


def _clear_stale_drafts(folder: Path) -> None:
    """Those that a crash, a power cut or Cancel left behind."""
    for draft in folder.glob(_DRAFT.format("[0-9a-f]" * 8)):
        with contextlib.suppress(OSError):
            if time.time() - draft.stat().st_mtime > _STALE_AFTER:
                with draft.open("rb") as file:
                    _hold(file)
                draft.unlink()


def _hold(file: BinaryIO) -> None:
    """Fails if its writer still holds it. Windows deletes no open file, so it needs no lock."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def unreadable(path: Path, error: OSError) -> InputError:
    """Why the system would not hand a file over, which says nothing against its content."""
    if isinstance(error, FileNotFoundError):
        return InputError(
            say(
                "There is no file {path}. It was moved or renamed, or its drive is not connected.",
                path=str(path),
            )
        )
    if isinstance(error, PermissionError):
        return InputError(
            say(
                "{name} is locked by another program, or you have no right to read it. "
                "Close it there and try again.",
                name=path.name,
            )
        )
    return InputError(
        say(
            "{path} cannot be reached ({cause}). "
            "If it is on a network drive or in OneDrive, check the connection and try again.",
            path=str(path),
            cause=error.strerror or str(error),
        )
    )


def _not_saved(name: str, error: OSError) -> Message:
    match error.errno:
        case errno.EACCES | errno.EPERM | errno.EROFS:
            return say(
                "{name} was not saved: it is open in Excel or another program, or the folder is "
                "read-only. Close it and try again, or choose another name.",
                name=name,
            )
        case errno.ENOENT | errno.ENOTDIR:
            return say(
                "{name} was not saved: the folder does not exist, or its drive is not connected.",
                name=name,
            )
        case errno.ENOSPC:
            return say(
                "{name} was not saved: the disk is full. Free some space, or choose another drive.",
                name=name,
            )
        case errno.EISDIR:
            return say("{name} is a folder. Give a file's name.", name=name)
        case errno.ENAMETOOLONG:
            return say("{name!q} is too long for a file's name. Choose another.", name=name)
        case errno.EINVAL if not error.strerror:
            return say("The system allows no file named {name!q}. Choose another name.", name=name)
    return say("{name} was not saved: {cause}.", name=name, cause=error.strerror or str(error))
