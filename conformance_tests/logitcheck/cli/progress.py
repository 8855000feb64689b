"""Showing how far a run has come, on standard error."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ..reports.text import console

_SECONDS_BETWEEN_LINES = 5


@contextmanager
def showing_progress() -> Iterator[Callable[[str, int, int], None]]:
    """A bar at a terminal. In a log, a line every few seconds."""
    errors = console(stderr=True)
    if errors.is_terminal:
        from rich.progress import Progress

        with Progress(console=errors, transient=True) as bar:
            task = bar.add_task("starting", total=None)
            yield lambda doing, done, total: bar.update(
                task, description=f"{doing:<20}", completed=done, total=total
            )
        return
    due = time.monotonic() + _SECONDS_BETWEEN_LINES

    def log(doing: str, done: int, total: int) -> None:
        nonlocal due
        if time.monotonic() > due:
            due = time.monotonic() + _SECONDS_BETWEEN_LINES
            errors.print(f"{done / max(total, 1):4.0%} {doing}")

    yield log
