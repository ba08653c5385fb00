"""What the window remembers about its user, apart from any review."""

import getpass
from pathlib import Path

from PySide6.QtCore import QSettings

from srdesk.engine.folders import user_folder

_MOST_RECENT = 8


def _store() -> QSettings:
    return QSettings(str(user_folder() / "settings.ini"), QSettings.Format.IniFormat)


def recall(key: str, default: str = "") -> str:
    return str(_store().value(key, default))


def remember(key: str, value: str) -> None:
    _store().setValue(key, value)


def user_name() -> str:
    return recall("name") or getpass.getuser()


def recent_reviews() -> list[Path]:
    return [Path(line) for line in recall("recent").split("\n") if line]


def note_recent(path: Path) -> None:
    others = [each for each in recent_reviews() if each != path]
    remember("recent", "\n".join(map(str, [path, *others][:_MOST_RECENT])))
