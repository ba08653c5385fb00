"""Whether a file is a review that this version can open. Nothing here writes."""

import sqlite3
from pathlib import Path

from sqlite_utils import Database

from srdesk.engine.errors import UserError
from srdesk.engine.store.file_errors import refusal
from srdesk.engine.store.schema import APPLICATION_ID, FORMAT_VERSION, migrations

# Reading every page of a larger file would hold up opening. Each backup of it is checked instead.
_CHECKED_ON_OPENING_BYTES = 100_000_000


def recognise(db: Database, path: Path) -> str:
    """The review's ID, if it is whole and no newer than this version."""
    if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise refusal(path, sqlite3.SQLITE_NOTADB)
    if db.execute("PRAGMA user_version").fetchone()[0] > FORMAT_VERSION:
        raise UserError(
            f"{path.name} was saved by a newer srdesk. Update srdesk to open it. "
            "Nothing was changed."
        )
    pages, page_size = db.execute("SELECT * FROM pragma_page_count, pragma_page_size").fetchone()
    # SQLite reads the missing end of a last page as zeros.
    if path.stat().st_size < pages * page_size:
        raise refusal(path, sqlite3.SQLITE_CORRUPT)
    if pages * page_size <= _CHECKED_ON_OPENING_BYTES:
        require_whole(db.conn, path)
    found = db["identity"].exists() and db.execute("SELECT uid FROM identity").fetchone()
    if not found or not migrations.applied(db):
        raise refusal(path, sqlite3.SQLITE_CORRUPT)
    return str(found[0])


def require_whole(connection: sqlite3.Connection, path: Path) -> None:
    if connection.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
        raise refusal(path, sqlite3.SQLITE_CORRUPT)
