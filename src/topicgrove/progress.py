"""How long work reports on itself. The library is silent until a caller turns the bars on."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

log = logging.getLogger("topicgrove")

_bars_shown: ContextVar[bool] = ContextVar("bars_shown", default=False)


def someone_watches() -> bool:
    return sys.stderr.isatty() or "ipykernel" in sys.modules


@contextmanager
def show_progress(shown: bool = True) -> Iterator[None]:
    """Draw a bar on stderr for every stage that starts inside this block."""
    token = _bars_shown.set(shown)
    try:
        yield
    finally:
        _bars_shown.reset(token)


@contextmanager
def stage(name: str, total: int | None = None, unit: str = "documents") -> Iterator[Callable[[int], object]]:
    """Announce a stage of work, and yield the function that advances it by so many units."""
    if not _bars_shown.get():
        yield lambda _: None
        return
    from tqdm import tqdm

    with tqdm(desc=name, total=total, unit=f" {unit}", leave=False, delay=0.2, dynamic_ncols=True) as bar:
        yield bar.update
