"""Backups, which are whole review files in the user's own folder, and which of them are kept."""

import hashlib
import re
import shutil
import time
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from srdesk.engine.errors import UserError
from srdesk.engine.folders import user_folder
from srdesk.engine.store.copies import PARTIAL
from srdesk.engine.store.file_errors import system_errors

_STAMP = "%Y-%m-%d %H.%M.%S"
_NAME = re.compile(r"(\d{4}-\d\d-\d\d \d\d\.\d\d\.\d\d) UTC, entry (\d+)(, before update)?")
_PERIODS = ("%Y%m%d%H", "%Y%m%d", "%Y%m")  # hours, days and months
_OF_EACH_PERIOD = 3
_MOST_BYTES = 5_000_000_000  # for one review, whose PDFs can make it very large
_SPARE_BYTES = 200_000_000  # a backup must never take the room that the review itself needs
_SECONDS_UNTIL_ABANDONED = 3600


class Backup(NamedTuple):
    at: datetime
    entry: int  # it holds the ledger at least this far
    before_update: bool  # made before the file's format changed, and never rotated out
    size: int
    path: Path

    @property
    def review(self) -> str:
        return self.path.parent.name.rpartition(" ")[0]


def all_backups() -> list[Backup]:
    """Of every review, since a lost or damaged one cannot say which are its own. Newest first."""
    folders = user_folder("backups").glob("*/")
    return sorted((backup for folder in folders for backup in _backups_in(folder)), reverse=True)


def backups_of(review: Path, uid: str) -> list[Backup]:
    """Newest first."""
    with system_errors(review):
        return _backups_in(_folder_of(review, uid))


def refuse_backup(path: Path) -> None:
    if _NAME.fullmatch(path.stem) and path.absolute().parent.parent.name == "backups":
        raise UserError(
            "This is a backup, and work done in it would be lost when old backups are deleted. "
            "Restore it from the File menu, which makes a new review of it."
        )


def _folder_of(review: Path, uid: str) -> Path:
    # Copies of a review share its ID, and namesakes its path. Neither may displace its backups.
    key = hashlib.sha256(bytes(review.resolve()) + uid.encode()).hexdigest()[:8]
    return user_folder("backups") / f"{review.stem[:40]} {key}"


def _backups_in(folder: Path) -> list[Backup]:
    found = []
    for path in folder.glob("*.srdesk"):
        if name := _NAME.fullmatch(path.stem):
            at = datetime.strptime(name[1], _STAMP).replace(tzinfo=UTC)
            found.append(Backup(at, int(name[2]), bool(name[3]), path.stat().st_size, path))
    return sorted(found, reverse=True)


def add_backup(
    review: Path, uid: str, entry: int, copy: Callable[[Path], None], *, before_update: bool = False
) -> Backup:
    """Have `copy` write a backup, unless the latest one already holds this entry."""
    with system_errors(review):
        folder = _folder_of(review, uid)
        folder.mkdir(exist_ok=True)
        earlier = _backups_in(folder)
        if earlier and earlier[0].entry == entry and earlier[0].before_update >= before_update:
            return earlier[0]
        for partial in folder.glob(f"*{PARTIAL}"):
            if time.time() - partial.stat().st_mtime > _SECONDS_UNTIL_ABANDONED:
                partial.unlink()
        if shutil.disk_usage(folder).free < review.stat().st_size + _SPARE_BYTES:
            raise UserError(f"The disk has no room for a backup of {review.name}. Free some space.")
        at = datetime.now(UTC).replace(microsecond=0)
        note = ", before update" * before_update
        path = folder / f"{at:{_STAMP}} UTC, entry {entry}{note}.srdesk"
        copy(path)
        made = Backup(at, entry, before_update, path.stat().st_size, path)
        for old in surplus([made, *earlier]):
            old.path.unlink(missing_ok=True)
        return made


def surplus(backups: Sequence[Backup]) -> list[Backup]:
    """Those to delete, of backups given newest first. The last of a few of each period stay."""
    rotating = [backup for backup in backups if not backup.before_update]
    # The fullest is not the latest once a syncing program has put an older file back.
    certain = {*rotating[:2], *sorted(rotating, key=lambda backup: -backup.entry)[:1]}
    wanted: set[Backup] = set()
    for period in _PERIODS:
        last_of: dict[str, Backup] = {}
        for backup in rotating:
            last_of.setdefault(backup.at.strftime(period), backup)
        wanted.update(list(last_of.values())[:_OF_EACH_PERIOD])
    extra, held = [], 0
    for backup in rotating:
        if backup in certain or (backup in wanted and held + backup.size <= _MOST_BYTES):
            held += backup.size
        else:
            extra.append(backup)
    return extra
