"""New database files, which take their name only once they are whole."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from threading import RLock

from sqlite_utils import Database

from srdesk.engine.errors import UserError
from srdesk.engine.progress import Progress
from srdesk.engine.store.file_errors import disk_errors, refusal, system_errors
from srdesk.engine.store.integrity import recognise, require_whole

PARTIAL = ".partial"
_PAGES_AT_A_TIME = 1000


@contextmanager
def new_database(path: Path) -> Iterator[sqlite3.Connection]:
    partial = path.with_name(f".{path.name}.{time.time_ns():x}{PARTIAL}")
    with system_errors(path), disk_errors(path):
        if path.exists():
            raise UserError(f"{path.name} already exists. Open it, or choose another name.")
        try:
            with closing(sqlite3.connect(partial, check_same_thread=False)) as connection:
                # An unfinished file is thrown away, so it needs no journal and is synced once.
                connection.executescript("PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF")
                yield connection
            with partial.open("r+b") as file:
                os.fsync(file.fileno())
            # SQLite would replay the journal of a deleted namesake into the new file.
            Path(f"{path}-journal").unlink(missing_ok=True)
            partial.rename(path)
        finally:
            with suppress(OSError):
                partial.unlink()


def copy_database(
    source: sqlite3.Connection, path: Path, target: Path, lock: "RLock", progress: Progress
) -> None:
    """A checked copy. It is made in parts, and what `source` writes between them is in it too."""

    def between_parts(status: int, remaining: int, total: int) -> None:
        if status == sqlite3.SQLITE_BUSY:
            raise refusal(path, status)  # Python would try again for ever
        lock.release()
        try:
            time.sleep(0.001)  # long enough for a waiting vote to take the lock
            progress.checkpoint("Copying the review", total - remaining, total)
        finally:
            lock.acquire()

    with new_database(target) as copy:
        with lock:
            source.backup(copy, pages=_PAGES_AT_A_TIME, progress=between_parts)
        with disk_errors(path):
            require_whole(copy, path)


def restore(backup: Path, target: Path, progress: Progress | None = None) -> None:
    """Always to a new file, so that neither the backup nor what it stands in for is at risk."""
    if not backup.is_file():
        raise UserError(f"There is no backup at {backup}. Choose one from the list of backups.")
    with disk_errors(backup), closing(sqlite3.connect(backup)) as source:
        recognise(Database(source, execute_plugins=False), backup)
        copy_database(source, backup, target, RLock(), progress or Progress())
