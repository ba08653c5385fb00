"""Keeping a second process away from a review. The system lets go however the holder ends."""

import hashlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from srdesk.engine.errors import UserError
from srdesk.engine.folders import user_folder


def claimed(review: Path, purpose: str, refusal: str) -> AbstractContextManager[None]:
    """Against this user's other processes."""
    name = hashlib.sha256(bytes(review.resolve())).hexdigest()
    return _holding(user_folder("locks") / f"{purpose} {name}", refusal)


def claimed_from_all(review: Path, purpose: str, refusal: str) -> AbstractContextManager[None]:
    """Against other users and computers too, so its file lies beside the review."""
    review = review.resolve()
    return _holding(review.with_name(f".{review.name}.{purpose}-lock"), refusal)


@contextmanager
def _holding(path: Path, refusal: str) -> Iterator[None]:
    # A window takes its lock on a worker, and lets go of it on its own thread.
    lock = FileLock(path, timeout=0, thread_local=False, mode=0o666)
    try:
        lock.acquire()
    except Timeout:
        raise UserError(refusal) from None
    except OSError as error:
        raise UserError(
            f"srdesk cannot lock a file in {path.parent} ({error.strerror}). Save a copy of the "
            "review in a folder of your own, and work in that."
        ) from error
    try:
        yield
    finally:
        lock.release()
