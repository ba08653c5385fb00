"""An open review file: its transactions, and the ledger read from it."""

import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar

from sqlite_utils import Database

from srdesk.engine.model.catalogue import Placement
from srdesk.engine.model.errors import UserError
from srdesk.engine.model.facts import Entry, Fact
from srdesk.engine.model.ledger import Ledger
from srdesk.engine.model.vote import Vote
from srdesk.engine.store.schema import APPLICATION_ID, FORMAT_VERSION, migrations

T = TypeVar("T")

SUFFIX = ".srdesk"
_SECONDS_TO_WAIT_FOR_LOCK = 15

# Conditions of the disk that a person can put right. Any other SQLite error is a bug.
_DISK_TROUBLE = {
    sqlite3.SQLITE_BUSY: "is in use by another program. Wait for it or close it, then try again",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check that its folder exists and can be written to",
    sqlite3.SQLITE_CORRUPT: "is damaged. Open a backup copy instead",
    sqlite3.SQLITE_FULL: "cannot be saved because the disk is full. Free some space and try again",
    sqlite3.SQLITE_IOERR: "could not be read or written. Check that its drive is connected",
    sqlite3.SQLITE_NOTADB: "is not an srdesk review. Choose a file that srdesk created",
    sqlite3.SQLITE_READONLY: "is read-only. Copy it to a folder that you can write to",
}


class _Rehearsed(Exception):
    pass


class _Read(NamedTuple):
    """A ledger, and how far into each table it has read."""

    ledger: Ledger
    placement: int = 0
    vote: int = 0


class Review:
    """Any thread may use it; one at a time is let in."""

    def __init__(self, path: Path, actor: str, is_new: bool) -> None:
        self.path = path
        self.actor = actor  # who is at the desk: entries are credited to them
        self._lock = threading.RLock()
        self._remembered: dict[str, tuple[object, Any]] = {}
        with self._disk_errors():
            connection = sqlite3.connect(
                path, timeout=_SECONDS_TO_WAIT_FOR_LOCK, check_same_thread=False
            )
            try:
                self._db = Database(connection, execute_plugins=False)
                self._read = _Read(Ledger(self._prepare(is_new)))
            except BaseException:
                connection.close()
                raise

    @classmethod
    def create(cls, path: Path, actor: str = "") -> Self:
        if path.exists():
            raise UserError(f"{path.name} already exists. Open it, or choose another name.")
        return cls(path, actor, is_new=True)

    @classmethod
    def open(cls, path: Path, actor: str = "") -> Self:
        if not path.is_file():
            raise UserError(f"There is no review at {path}. Check the name, or start a new review.")
        return cls(path, actor, is_new=False)

    def _prepare(self, is_new: bool) -> str:
        db = self._db
        if not is_new and db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            raise UserError(f"{self.path.name} {_DISK_TROUBLE[sqlite3.SQLITE_NOTADB]}.")
        if db.execute("PRAGMA user_version").fetchone()[0] > FORMAT_VERSION:
            raise UserError(
                f"{self.path.name} was saved by a newer srdesk. Update srdesk to open it."
            )
        # The default rollback journal is kept: with WAL, a copy of the one file could miss votes.
        for pragma in ("foreign_keys = ON", "synchronous = FULL", "fullfsync = ON"):
            db.execute(f"PRAGMA {pragma}")
        if migrations.pending(db):
            with db.atomic():
                migrations.apply(db)
        return str(db.execute("SELECT uid FROM identity").fetchone()[0])

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @contextmanager
    def _disk_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            trouble = _DISK_TROUBLE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
            if trouble is None:
                raise
            raise UserError(f"{self.path.name} {trouble}. Nothing was changed.") from error

    @contextmanager
    def reading(self) -> Iterator[Database]:
        """One consistent view. Only the store's own modules use the database that it yields."""
        with self._lock, self._disk_errors():
            if self._db.conn.in_transaction:
                yield self._db
            else:
                with self._db.atomic():
                    yield self._db

    @contextmanager
    def writing(self) -> Iterator[Database]:
        """One action: all of it reaches the disk, or none. Check rules inside it, then append."""
        with self._lock, self._disk_errors():
            before, outermost = self._read, not self._db.conn.in_transaction
            try:
                if outermost:
                    # Lock the file now, so that no other process slips in after a check.
                    self._db.execute("BEGIN IMMEDIATE")
                with self._db.atomic():
                    yield self._db
                if outermost:
                    self._db.commit()
            except BaseException:
                if outermost:
                    self._db.rollback()
                self._read = before
                self._remembered = {}
                raise

    @contextmanager
    def rehearsing(self) -> Iterator[None]:
        """Whatever is written inside can be read there, and is then rolled back."""
        with suppress(_Rehearsed), self.writing():
            yield
            raise _Rehearsed

    def append(self, fact: Fact, actor: str = "") -> int:
        """Add a fact to the ledger, and return its entry."""
        return self.add_entry(fact.KIND, fact.model_dump_json(), actor)

    def add_entry(self, kind: str, detail: str | None = None, actor: str = "") -> int:
        """An entry without detail only dates and credits rows of another table."""
        at = datetime.now(UTC).isoformat(timespec="milliseconds")
        with self.writing() as db:
            cursor = db.execute(
                "INSERT INTO entries (at, actor, kind, detail) VALUES (?, ?, ?, ?)",
                (at, actor or self.actor, kind, detail),
            )
        return int(cursor.lastrowid or 0)

    def remembered(self, name: str, inputs: object, compute: Callable[[], T]) -> T:
        """The result of a slow scan, computed again only when its inputs differ."""
        held = self._remembered.get(name)
        if held is None or held[0] != inputs:
            held = self._remembered[name] = (inputs, compute())
        result: T = held[1]
        return result

    def ledger(self) -> Ledger:
        """The review as it is now. Only what was appended since the last call is read."""
        with self.reading() as db:
            ledger, last_placement, last_vote = self._read
            latest = db.execute(
                "SELECT (SELECT ifnull(max(id), 0) FROM entries),"
                " (SELECT ifnull(max(id), 0) FROM placements),"
                " (SELECT ifnull(max(id), 0) FROM votes)"
            ).fetchone()
            if latest == (ledger.version, last_placement, last_vote):
                return ledger

            def after(
                seen: int, table: str, fields: tuple[str, ...], where: str = ""
            ) -> sqlite3.Cursor:
                query = f"SELECT {', '.join(fields)} FROM {table} WHERE id > ? {where} ORDER BY id"
                return db.execute(query, (seen,))

            facts = after(ledger.version, "entries", Entry._fields, "AND detail IS NOT NULL")
            ledger = ledger.extended(
                latest[0],
                list(map(Entry._make, facts)),
                list(map(Placement._make, after(last_placement, "placements", Placement._fields))),
                list(map(Vote._make, after(last_vote, "votes", Vote._fields))),
            )
            self._read = _Read(ledger, *latest[1:])
            return ledger
