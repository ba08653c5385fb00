"""Noticing that another program put something else in an open review's place, and keeping both.

A file that is written over takes the open version with it. So a window also keeps the rows that
are added while it is open, and the open version is rebuilt from those and an earlier copy.
"""

import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from sqlite_utils import Database

from srdesk.engine.errors import Damaged, Replaced, UserError
from srdesk.engine.folders import user_folder
from srdesk.engine.store.backups import backups_of
from srdesk.engine.store.copies import new_database
from srdesk.engine.store.file_errors import disk_errors
from srdesk.engine.store.integrity import require_whole
from srdesk.engine.store.schema import LEDGER_TABLES, mark_format


class Mark(NamedTuple):
    """An entry and its time, which tell one history from another."""

    entry: int = 0
    at: str = ""

    @classmethod
    def latest(cls, connection: sqlite3.Connection) -> "Mark":
        query = "SELECT id, at FROM main.entries ORDER BY id DESC LIMIT 1"
        return cls(*connection.execute(query).fetchone() or ())

    def is_in(self, connection: sqlite3.Connection, table: str = "main.entries") -> bool:
        query = f"SELECT 1 FROM {table} WHERE id = ? AND at = ?"
        return not self.entry or connection.execute(query, self).fetchone() is not None


class Watch:
    """Call `check` before the file is used, and `note` after each change made through it."""

    def __init__(self, path: Path, uid: str, connection: sqlite3.Connection) -> None:
        self._path, self._uid, self._connection = path, uid, connection
        self._file, self._known = self._stat(), Mark.latest(connection)
        self._opened = self._known
        self._first_rows: dict[str, int] = {}  # by table, once added rows are kept
        self._replaced: Replaced | None = None

    def keep_added_rows(self) -> None:
        self._opened = Mark.latest(self._connection)
        for table in LEDGER_TABLES:
            last = self._connection.execute(f"SELECT ifnull(max(rowid), 0) FROM main.{table}")
            self._first_rows[table] = last.fetchone()[0]
            self._connection.execute(
                f"CREATE TEMP TABLE added_{table} AS SELECT * FROM main.{table} WHERE 0"
            )

    def copy_added_rows(self) -> None:
        """Inside the action, so that they are kept exactly if it is."""
        for table, first in self._first_rows.items():
            copied = f"SELECT ifnull(max(rowid), 0) FROM added_{table}"
            self._connection.execute(
                f"INSERT INTO added_{table} (rowid, {self._columns(table)}) "
                f"SELECT rowid, * FROM main.{table} WHERE rowid > max(?, ({copied}))",
                (first,),
            )

    def _columns(self, table: str) -> str:
        found = self._connection.execute(f"SELECT * FROM main.{table} LIMIT 0")
        return ", ".join(column[0] for column in found.description)

    def note(self) -> None:
        self._file, self._known = self._stat(), Mark.latest(self._connection)

    def check(self) -> None:
        if self._replaced is None and (now := self._stat()) != self._file:
            # Another srdesk only adds to the same file, and that is no harm.
            if now[0] == self._file[0] and self._still_holds_ours():
                self.note()
                return
            self._replaced = Replaced(self._path, self._keep_open_version())
        if self._replaced:
            raise self._replaced

    def _stat(self) -> tuple[int, int, int]:
        try:
            found = self._path.stat()
        except FileNotFoundError:
            return 0, 0, 0
        # Windows lets nobody replace an open file, and some of its drives have no steady numbers.
        return found.st_ino if os.name == "posix" else 1, found.st_size, found.st_mtime_ns

    def _still_holds_ours(self) -> bool:
        # Afresh, since the open connection may trust pages that it has cached.
        try:
            with disk_errors(self._path), closing(sqlite3.connect(self._path, timeout=15)) as fresh:
                return self._is_ours(fresh) and self._known.is_in(fresh)
        except Damaged:
            return False

    def _is_ours(self, connection: sqlite3.Connection) -> bool:
        named = connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'identity'").fetchone()
        return (
            bool(named)
            and connection.execute("SELECT uid FROM identity").fetchone()[0] == self._uid
        )

    def _keep_open_version(self) -> Path | None:
        name = (
            f"{self._path.stem} (open until {datetime.now():%Y-%m-%d %H.%M.%S}){self._path.suffix}"
        )
        for base in self._earlier_copies():
            for folder in (self._path.parent, user_folder("rescued")):
                with suppress(sqlite3.Error, UserError):
                    if not self._leads_to_ours(base):
                        break
                    self._rebuild(base, folder / name)
                    return folder / name
        return None

    def _earlier_copies(self) -> Iterator[sqlite3.Connection]:
        if self._stat()[0] != self._file[0]:
            yield self._connection  # the file that it opened is still there for it
        backups: Iterable[Path] = (each.path for each in backups_of(self._path, self._uid))
        for path in filter(Path.is_file, (self._path, *backups)):
            with closing(sqlite3.connect(path)) as connection:
                yield connection

    def _leads_to_ours(self, base: sqlite3.Connection) -> bool:
        """Whether it holds nothing but our history, and the added rows complete it."""
        if not self._is_ours(base):
            return False
        last = Mark.latest(base)
        if not self._first_rows or last == self._known:
            return self._known.is_in(base)
        return last == self._opened or (
            bool(last.entry) and last.is_in(self._connection, "added_entries")
        )

    def _rebuild(self, base: sqlite3.Connection, target: Path) -> None:
        with new_database(target) as copy:
            base.backup(copy)
            for table in self._first_rows:
                rows = self._connection.execute(f"SELECT * FROM temp.added_{table}")
                marks = ", ".join("?" * len(rows.description))
                copy.executemany(f"INSERT OR IGNORE INTO {table} VALUES ({marks})", rows)
            copy.execute("INSERT INTO source_words (source_words) VALUES ('rebuild')")
            copy.commit()
            mark_format(Database(copy, execute_plugins=False))
            require_whole(copy, target)
