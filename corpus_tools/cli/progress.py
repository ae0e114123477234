"""A progress bar that appears only in a terminal, and only once the work has taken a while."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

_DELAY_SECONDS = 0.7
_REFRESH_SECONDS = 0.1
_visible_bars: list["Progress"] = []


@contextmanager
def track_progress() -> Iterator[Callable[[int, int], None] | None]:
    next_refresh = time.monotonic() + _DELAY_SECONDS

    def update_bar(done: int, total: int) -> None:
        nonlocal next_refresh
        if time.monotonic() >= next_refresh:
            next_refresh = time.monotonic() + _REFRESH_SECONDS
            bar = _visible_bars[0] if _visible_bars else _start_bar()
            bar.update(bar.task_ids[0], completed=done, total=total, refresh=True)

    try:
        yield update_bar if sys.stderr.isatty() else None
    finally:
        hide_progress()


def hide_progress() -> None:
    """Remove the bar so that other output can be printed. The next update shows it again."""
    while _visible_bars:
        _visible_bars.pop().stop()


def _start_bar() -> "Progress":
    from rich.console import Console
    from rich.progress import Progress

    # No thread of its own refreshes it, because workers are forked.
    bar = Progress(console=Console(stderr=True), auto_refresh=False, transient=True, redirect_stdout=False)
    bar.add_task("Working")
    bar.start()
    _visible_bars.append(bar)
    return bar
