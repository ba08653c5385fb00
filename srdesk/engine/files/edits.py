"""Exported files that a person has changed since. They are moved aside, and never written over."""

import hashlib
import json
from collections.abc import Iterable
from datetime import datetime
from itertools import count
from pathlib import Path

from srdesk.engine.folders import user_folder

_MARK = " (edited "


class Edits:
    """A file counts as edited unless it is one that srdesk wrote there, from this computer."""

    def __init__(self) -> None:
        self._moved: dict[Path, Path] = {}
        self._not_noted: list[str] = []

    def places(self, folder: Path, earlier: Iterable[Path], new: Path) -> dict[Path, Path]:
        """Where those of the earlier files go that must be kept, by their names in `folder`."""
        written = _written(folder)
        for name in sorted(earlier):
            own = _checksum(folder / name)
            twin = new / name
            if _MARK in name.name:
                self._moved[name] = folder / name
            elif own != written.get(name.as_posix()) and not (
                twin.is_file() and own == _checksum(twin)
            ):
                self._moved[name] = _free_name(folder / name)
        return self._moved

    def note_written(self, folder: Path, names: Iterable[str]) -> None:
        """The files are in place by now, so a failure here is not one of the export."""
        try:
            known = {n: own for n, own in _written(folder).items() if (folder / n).exists()}
            known |= {name: _checksum(folder / name) for name in names}
            write = _list_of(folder).with_suffix(".new")
            write.write_text(json.dumps(known), "utf-8")
            write.replace(_list_of(folder))
        except OSError as error:
            self._not_noted = [
                f"The files were written, but srdesk's list of them was not: {error.strerror}. "
                "The next export may take them for edited ones, and keep them beside its own."
            ]

    @property
    def notes(self) -> list[str]:
        return self._not_noted + [
            f"{name.name} had been changed since it was exported, so it is kept as {kept.name}."
            for name, kept in self._moved.items()
            if kept.name != name.name
        ]


def _list_of(folder: Path) -> Path:
    return user_folder("exported") / f"{hashlib.sha256(bytes(folder.resolve())).hexdigest()}.json"


def _written(folder: Path) -> dict[str, str]:
    path = _list_of(folder)
    return dict(json.loads(path.read_text("utf-8"))) if path.exists() else {}


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _free_name(path: Path) -> Path:
    dated = f"{path.stem}{_MARK}{datetime.fromtimestamp(path.stat().st_mtime):%Y-%m-%d %H.%M}"
    names = (path.with_stem(f"{dated}{f', {n}' if n > 1 else ''})") for n in count(1))
    return next(each for each in names if not each.exists())
