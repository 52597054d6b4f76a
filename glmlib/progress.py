"""Showing how far long work has come. Short work stays silent."""

import os
import sys
import time
from collections.abc import Collection, Iterator

SILENT_FOR = 5  # seconds


class Progress:
    """One line that counts up to 100%, unless the environment has GLMLIB_PROGRESS=0."""

    def __init__(self, label: str) -> None:
        self.label, self.began, self.shown = label, time.monotonic(), ""

    def show(self, share_done: float) -> None:
        is_long = time.monotonic() - self.began > SILENT_FOR
        line = f"\r{self.label}: {share_done:.0%}"
        if is_long and line != self.shown and os.environ.get("GLMLIB_PROGRESS") != "0":
            print(line, end="", file=sys.stderr, flush=True)
            self.shown = line

    def close(self) -> None:
        if self.shown:
            print(file=sys.stderr)


def with_progress[Item](items: Collection[Item], label: str) -> Iterator[Item]:
    """Loop over the items, and show how much is done once that takes over five seconds.

    >>> sum(with_progress(range(4), "Adding"))
    6
    """
    progress = Progress(label)
    try:
        for done, item in enumerate(items, 1):
            yield item
            progress.show(done / len(items))
    finally:
        progress.close()
