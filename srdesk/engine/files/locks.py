"""Keeping a second process away from a review. The system lets go however the holder ends."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from srdesk.engine.errors import UserError
from srdesk.engine.folders import user_folder


@contextmanager
def claimed(review: Path, purpose: str, refusal: str) -> Iterator[None]:
    name = hashlib.sha256(bytes(review.resolve())).hexdigest()
    # A window takes its lock on a worker, and lets go of it on its own thread.
    lock = FileLock(user_folder("locks") / f"{purpose} {name}", timeout=0, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        raise UserError(refusal) from None
    try:
        yield
    finally:
        lock.release()
