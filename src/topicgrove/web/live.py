"""The newest generation of a grove. The next one is made ready on the side, while this one goes on answering."""

import threading
import time
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from topicgrove.errors import InputError
from topicgrove.grove.grove import Grove
from topicgrove.progress import log
from topicgrove.store import manifest
from topicgrove.store.snapshot import Snapshot
from topicgrove.tree.edits import Edit
from topicgrove.views.map.data import map_data, topic_details

POLL_SECONDS = 0.25
# Warming a large grove takes a core for seconds. A browser that is starting needs it more, so warming waits until
# the first answer has had time to be drawn, or until it is plain that no browser is coming.
DRAWING_SECONDS, BROWSER_SECONDS = 0.5, 5


class Generation:
    """Its grove is emptied when the last request lets go of it."""

    def __init__(self, path: Path, earlier: Grove | None = None) -> None:
        self.grove = Grove(Snapshot.open(path), 1, earlier)
        self.map = map_data(self.grove)
        # In milliseconds, so that it also grows from one run of the server to the next.
        self.version = time.time_ns() // 10**6
        # A grove and its searcher refer to each other, and would keep deleted files open until a full collection.
        weakref.finalize(self, vars(self.grove).clear).atexit = False

    @cached_property
    def details(self) -> dict[str, dict[str, Any]]:
        return topic_details(self.grove)

    @cached_property
    def columns(self) -> dict[str, Any]:
        from topicgrove.views.map.columns import columns_data

        return columns_data(self.grove)

    def warm(self) -> None:
        """Ask each kind of question once, so that no reader waits for files to load or kernels to compile."""
        grove, topic = self.grove, self.grove.tree.topics[0]
        words = " ".join([topic.name, *topic.top_words(3)])
        self.columns, self.details  # noqa: B018
        grove.search(words)
        for hit in grove.browse(topic.id, 1):
            grove.related(hit.id, hit.source)
        grove.search_like(words)


class LiveGrove:
    def __init__(self, path: Path) -> None:
        self._path = path.expanduser()
        self._seen = self._stamp()
        self._turn = threading.RLock()  # the watcher and the page's edits take turns
        self.current = Generation(self._path)
        self.answered = threading.Event()

    def edit(self, make: Callable[[Grove], Edit]) -> Edit:
        """Change the grove on disk, and serve the result before answering."""
        with self._turn:
            edit = make(Grove(self.current.grove.snapshot, None, self.current.grove))
            self.refresh(warm=False)
        return edit

    def refresh(self, *, warm: bool = True) -> None:
        """Take up a changed grove. If it cannot be opened, the last one that could stays."""
        with self._turn:
            if (stamp := self._stamp()) in (self._seen, None):
                return
            self._seen = stamp
            try:
                generation = Generation(self._path, self.current.grove)
                if warm:
                    generation.warm()
            except (InputError, OSError) as error:
                log.warning("Still serving the grove as it was. %s", error)
            else:
                self.current = generation
                log.info("The grove has changed; serving it as it is now.")

    @contextmanager
    def watched(self) -> Iterator[None]:
        stopped = threading.Event()

        def warm() -> None:
            self.answered.wait(BROWSER_SECONDS)
            try:
                if not stopped.wait(DRAWING_SECONDS):
                    self.current.warm()
            except InputError as error:
                log.warning("%s", error)

        def watch() -> None:
            while not stopped.wait(POLL_SECONDS):
                self.refresh()

        for task in (warm, watch):
            threading.Thread(target=task, name=f"topicgrove-{task.__name__}", daemon=True).start()
        try:
            yield
        finally:
            stopped.set()

    def _stamp(self) -> tuple[int, int, int] | None:
        with suppress(OSError):
            status = (self._path / manifest.FILE).stat()
            return status.st_ino, status.st_mtime_ns, status.st_size
        return None
