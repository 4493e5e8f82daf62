"""The ids that a source has used, kept on disk so that memory does not grow with the source."""

import sqlite3


class SeenIds:
    def __init__(self) -> None:
        # The empty name asks for a temporary database, which stays in memory only while it is small.
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.execute("CREATE TABLE seen (id TEXT PRIMARY KEY, position INTEGER) WITHOUT ROWID")

    def earlier(self, id: str, position: int) -> int | None:
        """Note an id, and return where it was first seen if it is not new."""
        if self._database.execute("INSERT OR IGNORE INTO seen VALUES (?, ?)", (id, position)).rowcount:
            return None
        return self._database.execute("SELECT position FROM seen WHERE id = ?", (id,)).fetchone()[0]

    def close(self) -> None:
        self._database.close()
