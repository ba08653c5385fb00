"""Pages of a search that is not yet imported, kept on disk so that resuming need not ask again."""

import hashlib
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from srdesk.engine.folders import user_folder

KEPT_HOURS = 24


class KeptReplies:
    """Only a saving: what cannot be kept or read back is asked for again."""

    def __init__(self) -> None:
        self._used: set[Path] = set()
        with suppress(OSError):
            for path in user_folder("replies").iterdir():
                if time.time() - path.stat().st_mtime > KEPT_HOURS * 3600:
                    path.unlink()

    def _path(self, request: object) -> Path:
        path = user_folder("replies") / hashlib.sha256(repr(request).encode()).hexdigest()
        self._used.add(path)
        return path

    def find(self, request: object) -> bytes:
        with suppress(OSError, zlib.error):
            return zlib.decompress(self._path(request).read_bytes())
        return b""

    def add(self, request: object, body: bytes) -> None:
        with suppress(OSError):
            self._path(request).write_bytes(zlib.compress(body, level=1))

    @contextmanager
    def spared_on_failure(self) -> Iterator[None]:
        """The pages of a list that breaks off are still wanted when the others are forgotten."""
        before = set(self._used)
        try:
            yield
        except Exception:
            self._used = before
            raise

    def forget(self) -> None:
        """Once what the replies held is in the review."""
        while self._used:
            with suppress(OSError):
                self._used.pop().unlink()
