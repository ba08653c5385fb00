"""Getting a review ready to show. It runs on a worker, which also bears the engine's import."""

from pathlib import Path
from typing import Literal

from srdesk.engine.demo.building import open_demo
from srdesk.engine.store.review import Review
from srdesk.ui.snapshot import Snapshot, take_snapshot


def open_for_window(
    how: Literal["open", "create", "demo"], path: Path, actor: str
) -> tuple[Review, Snapshot]:
    opener = {"open": Review.open, "create": Review.create, "demo": open_demo}[how]
    review = opener(path, actor)
    try:
        return review, take_snapshot(review)
    except BaseException:
        review.close()
        raise
