"""An open review file: its transactions, and the ledger read from it."""

import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar

from sqlite_utils import Database

from srdesk.engine.errors import UserError
from srdesk.engine.model import (
    STAGES,
    Entry,
    Fact,
    Ledger,
    Placement,
    Vote,
    guards_due,
    require_packet_work,
)
from srdesk.engine.progress import Progress
from srdesk.engine.store.backups import Backup, add_backup, refuse_backup
from srdesk.engine.store.copies import copy_database, new_database
from srdesk.engine.store.file_errors import disk_errors, refusal, system_errors
from srdesk.engine.store.integrity import recognise
from srdesk.engine.store.replaced import Watch
from srdesk.engine.store.schema import DATED_BY, mark_format, migrations

T = TypeVar("T")

SUFFIX = ".srdesk"
_SECONDS_TO_WAIT_FOR_LOCK = 15
_PRAGMAS = (
    "foreign_keys = ON",
    "synchronous = EXTRA",  # with FULL, a power cut can still undo the last action
    "fullfsync = ON",
    # Not WAL, with which a copy of the one file could miss votes. Coming by way of TRUNCATE makes
    # SQLite remove an idle journal that a crash left.
    "journal_mode = TRUNCATE",
    "journal_mode = DELETE",
)


_READ_AS = {"stage": 'stage AS "stage [stage]"'}
sqlite3.register_converter("stage", {stage.encode(): stage for stage in STAGES}.__getitem__)


class _Rehearsed(Exception):
    pass


class _Read(NamedTuple):
    """A ledger, and how far into each table it has read."""

    ledger: Ledger
    placement: int = 0
    vote: int = 0
    touched: tuple[set[int], ...] = ()  # the records that the action under way has changed


class Review:
    """Any thread may use it; one at a time is let in."""

    def __init__(self, path: Path, actor: str) -> None:
        self.path = path
        self.actor = actor  # who is at the desk: entries are credited to them
        self._lock = threading.RLock()
        self._writing = False
        self._remembered: dict[str, tuple[object, Any]] = {}
        refuse_backup(path)
        with system_errors(path), disk_errors(path):
            if not path.is_file():
                raise UserError(
                    f"There is no review at {path}. Check the name, or start a new review."
                )
            connection = sqlite3.connect(
                path,
                timeout=_SECONDS_TO_WAIT_FOR_LOCK,
                check_same_thread=False,
                detect_types=sqlite3.PARSE_COLNAMES,
            )
            try:
                self._db = Database(connection, execute_plugins=False)
                self._prepare()
            except BaseException:
                connection.close()
                raise

    @classmethod
    def create(cls, path: Path, actor: str = "") -> Self:
        with new_database(path) as connection:
            migrations.apply(Database(connection, execute_plugins=False))
        return cls(path, actor)

    @classmethod
    def open(cls, path: Path, actor: str = "") -> Self:
        return cls(path, actor)

    @property
    def uid(self) -> str:
        return self._read.ledger.review_uid

    def _prepare(self) -> None:
        with (db := self._db).atomic():
            uid = recognise(db, self.path)
            self._read, self._watch = _Read(Ledger(uid)), Watch(self.path, uid, db.conn)
        for pragma in _PRAGMAS:
            db.execute(f"PRAGMA {pragma}")
        if migrations.pending(db):
            self.back_up(before_update=True)
            with self._transaction():
                migrations.apply(db)

    def copy_to(self, target: Path, progress: Progress | None = None) -> None:
        """Write the review to a new file, while other threads go on using it."""
        copy_database(self._db.conn, self.path, target, self._lock, progress or Progress())

    def as_of(self, entry: int) -> "Review":
        """The review as it was after this entry, to read and then close. It refuses any change."""
        earlier = Review(self.path, self.actor)
        with disk_errors(self.path):
            # SQLite looks for a name among the temporary views first.
            for table, column in DATED_BY.items():
                rows = f"SELECT * FROM main.{table} WHERE {column} <= {entry:d}"
                earlier._db.execute(f"CREATE TEMP VIEW {table} AS {rows}")
        return earlier

    def keep_added_rows(self) -> None:
        """For a long sitting: what is added from now on survives the file being written over."""
        with self.reading():
            self._watch.keep_added_rows()

    def back_up(self, progress: Progress | None = None, *, before_update: bool = False) -> Backup:
        """Raises Damaged, and keeps every earlier backup, if the review is not whole."""
        with self.reading() as db:
            entry = db.execute("SELECT ifnull(max(id), 0) FROM entries").fetchone()[0]
        copy = partial(self.copy_to, progress=progress)
        return add_backup(self.path, self.uid, entry, copy, before_update=before_update)

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @contextmanager
    def reading(self) -> Iterator[Database]:
        """One consistent view. Only the store's own modules use the database that it yields."""
        with self._lock, disk_errors(self.path):
            if self._db.conn.in_transaction:
                yield self._db
            else:
                self._watch.check()
                with self._db.atomic():
                    yield self._db

    @contextmanager
    def writing(self) -> Iterator[Database]:
        """One action: all of it reaches the disk, or none. Check rules inside it, then append."""
        with self._lock:
            nested = self._writing
            with self._transaction() as db:
                if nested:
                    yield db
                    return
                before = self.ledger()
                self._read = self._read._replace(touched=())
                yield db
                self._require_transaction()
                self._close_action(before)

    def _close_action(self, before: Ledger) -> None:
        """The rules that hold for every action, whatever it did."""
        after = self.ledger()
        if after is before:
            return
        if before.packet:
            require_packet_work(before, after)
        for guard in guards_due(before, after, chain(*self._read.touched)):
            self.append(guard)
        mark_format(self._db)
        self._watch.copy_added_rows()

    @contextmanager
    def _transaction(self) -> Iterator[Database]:
        with self._lock, disk_errors(self.path):
            before, nested, outermost = self._read, self._writing, not self._db.conn.in_transaction
            changes, remembered = self._db.conn.total_changes, dict(self._remembered)
            if outermost:
                self._watch.check()
            try:
                if nested:
                    self._require_transaction()
                self._writing = True
                if outermost:
                    # Lock the file now, so that no other process slips in after a check.
                    self._db.execute("BEGIN IMMEDIATE")
                with self._db.atomic():
                    yield self._db
                    self._require_transaction()
                if outermost:
                    self._db.commit()
                    self._watch.note()
            except BaseException:
                if self._db.conn.total_changes != changes:
                    # Only what was read since can rest on rows that are now rolled back.
                    self._read, self._remembered = before, remembered
                if outermost:
                    self._db.rollback()
                raise
            finally:
                self._writing = nested

    def _require_transaction(self) -> None:
        """A full disk undoes the whole action. If that error was caught, the rest must not land."""
        if not self._db.conn.in_transaction:
            raise refusal(self.path, sqlite3.SQLITE_IOERR)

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
            ledger, last_placement, last_vote, touched = self._read
            latest = db.execute(
                "SELECT (SELECT ifnull(max(id), 0) FROM entries),"
                " (SELECT ifnull(max(id), 0) FROM placements),"
                " (SELECT ifnull(max(id), 0) FROM votes)"
            ).fetchone()
            if latest == (ledger.version, last_placement, last_vote):
                return ledger

            def after(seen: int, table: str, row: type[Any], where: str = "") -> list[Any]:
                columns = ", ".join(_READ_AS.get(name, name) for name in row._fields)
                query = f"SELECT {columns} FROM {table} WHERE id > ? {where} ORDER BY id"
                # As `_make` does, but with no Python call for each of 300,000 rows.
                return list(map(partial(tuple.__new__, row), db.execute(query, (seen,))))

            ledger, changed = ledger.extended(
                latest[0],
                after(ledger.version, "entries", Entry, "AND detail IS NOT NULL"),
                after(last_placement, "placements", Placement),
                after(last_vote, "votes", Vote),
            )
            self._read = _Read(
                ledger, latest[1], latest[2], (*touched, changed) if self._writing else ()
            )
            return ledger
