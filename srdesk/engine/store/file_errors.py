"""What can go wrong with a review's file, in words that say what to do."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from srdesk.engine.errors import Damaged, UserError

_READ_ONLY = "is read-only, or its folder is. Work on a copy in a folder that you can write to"
# Conditions that a person can put right. Any other SQLite error is a bug.
_ADVICE = {
    sqlite3.SQLITE_BUSY: "is in use by another program. Wait for it or close it, then try again",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check that its folder exists and can be written to",
    sqlite3.SQLITE_CORRUPT: "is damaged. Restore a backup from the File menu",
    sqlite3.SQLITE_FULL: "cannot be saved because the disk is full. Free some space and try again",
    sqlite3.SQLITE_IOERR: "could not be read or written. Check that its drive is connected and "
    "has free space",
    sqlite3.SQLITE_NOTADB: "is not an srdesk review. Choose a file that srdesk created, or if "
    "this was one, restore a backup from the File menu",
    sqlite3.SQLITE_PERM: _READ_ONLY,
    sqlite3.SQLITE_READONLY: _READ_ONLY,
    sqlite3.SQLITE_READONLY_DBMOVED: "was moved, replaced or deleted while it was open. "
    "Save a copy from the File menu, and go on in that copy",
}


def refusal(path: Path, code: int) -> UserError:
    kind = Damaged if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) else UserError
    return kind(f"{path.name} {_ADVICE[code]}. Nothing was changed.")


@contextmanager
def disk_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        extended = getattr(error, "sqlite_errorcode", 0)
        for code in (extended, extended & 0xFF):
            if code in _ADVICE:
                raise refusal(path, code) from error
        raise


@contextmanager
def system_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(
            f"{error.filename or path} cannot be used: {error.strerror}. Check the name, and that "
            "the folder can be written to."
        ) from error
