"""What the commands show while and after they work."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Iterator, Sequence

from tqdm import tqdm

from core.progress import Loss, Progress, Step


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


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    for row in (header, *rows):
        print("  ".join(map(str.ljust, row, widths)).rstrip())
