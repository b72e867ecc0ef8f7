"""What the commands show while and after they work."""

from __future__ import annotations

import contextlib
import io
import os
import sys
from collections.abc import Iterator, Sequence
from typing import Any, TextIO

from tqdm import tqdm

from core.progress import Loss, Progress, Step
from core.text import Message, Text, say


class _Tolerant:
    """A stream whose reader may go away, as `head` does, without costing the command its work."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        # Redirected on Windows it has the code page, which cannot hold every programme's name.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(
                encoding=None if stream.isatty() else "utf-8", errors="backslashreplace"
            )

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        try:
            self._stream.write(text)
            self._stream.flush()
        except OSError:
            # Or Python would fail on the same bytes again as it exits.
            nowhere = os.open(os.devnull, os.O_WRONLY)
            os.dup2(nowhere, self._stream.fileno())
            os.close(nowhere)
            closed = say("Warning: the output was closed early. The file is still written.")
            print(closed, file=sys.stderr)
        return len(text)


@contextlib.contextmanager
def tolerant_streams() -> Iterator[None]:
    streams = sys.stdout, sys.stderr
    sys.stdout, sys.stderr = (stream and _Tolerant(stream) for stream in streams)
    try:
        yield
    finally:
        sys.stdout, sys.stderr = streams


def show_error(problem: Message) -> None:
    """On one line."""
    print(*str(say("Error: {problem}", problem=problem)).split(), file=sys.stderr)


@contextlib.contextmanager
def progress_bar() -> Iterator[Progress]:
    """Shown only on a terminal, and only once the work has taken a while."""
    layout = "{desc} {percentage:3.0f}%|{bar}| {elapsed}"
    hidden = sys.stderr is None or not sys.stderr.isatty()
    with tqdm(total=1.0, bar_format=layout, disable=hidden, leave=False, delay=0.5) as bar:

        def show(update: Step | Loss) -> None:
            if isinstance(update, Step) and not hidden:
                if update.text:
                    bar.set_description_str(update.text, refresh=False)
                bar.update(update.done - bar.n)

        yield Progress(show)


def print_table(header: Sequence[Text], rows: Sequence[Sequence[Text]]) -> None:
    lines = [list(map(str, row)) for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(map(str.ljust, line, widths)).rstrip())
