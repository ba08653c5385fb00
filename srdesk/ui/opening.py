"""Getting a review ready to show. It runs on a worker, which also bears the engine's import."""

import gc
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Literal, NamedTuple

from srdesk.engine.errors import Damaged, UserError
from srdesk.engine.files import claimed
from srdesk.engine.model import STAGES, counted, same_person
from srdesk.engine.protocols import Form, keep_form
from srdesk.engine.screening import people_of, restore_desk
from srdesk.engine.store import Review, file_warnings, restore
from srdesk.ui.snapshot import Snapshot, take_snapshot

# A path is a backup to restore, and a form starts a new review.
Origin = Literal["open", "demo", "finished demo"] | Path | Form


class Opened(NamedTuple):
    review: Review
    snapshot: Snapshot
    size: int  # of its file
    cautions: list[str]
    held: ExitStack  # closing it closes the review, and lets another window have it


def open_for_window(origin: Origin, path: Path, actor: str) -> Opened:
    with ExitStack() as held:
        # Two windows would write over each other's drafts.
        refusal = (
            f"{path.name} is already open in another srdesk window. Go on there, or close it first."
        )
        held.enter_context(claimed(path, "window", refusal))
        review = held.enter_context(_review(origin, path, actor))
        review.keep_added_rows()
        with _collector_resting():
            restore_desk(review)
            snapshot, size = take_snapshot(review), path.stat().st_size
        cautions = [*file_warnings(review), *_reversals(snapshot), *_at_desk(review, actor)]
        return Opened(review, snapshot, size, cautions, held.pop_all())


@contextmanager
def _collector_resting() -> Iterator[None]:
    """A ledger holds no cycles, so searching it for garbage only costs time."""
    gc.unfreeze()
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _review(origin: Origin, path: Path, actor: str) -> Review:
    if origin in ("demo", "finished demo"):
        # It loads every reader and writer.
        from srdesk.engine.demo import open_demo, open_finished_demo

        return (open_demo if origin == "demo" else open_finished_demo)(path, actor)
    if isinstance(origin, Path):
        restore(origin, path)
    if isinstance(origin, Form):
        with Review.create(path, actor) as review:
            keep_form(review, origin, None)
    try:
        return Review.open(path, actor)
    except Damaged:
        # It loads every reader.
        from srdesk.engine.screening.teams import REPLY_SUFFIX

        if path.suffix.lower() != REPLY_SUFFIX:
            raise
        raise UserError(
            f"{path.name} is a colleague's reply. Open your review, and add it under Screening > "
            "Votes and packets."
        ) from None


def _at_desk(review: Review, actor: str) -> list[str]:
    """On a shared computer, the person who opens a review may not be the one who last voted."""
    ledger = review.ledger()
    seated = [name for stage in STAGES if (p := ledger.protocol(stage)) for name in people_of(p)]
    if ledger.packet or same_person(review.actor, actor):
        return []
    said = f"{review.actor} last worked here, and votes are cast in that name."
    change = " If you are somebody else, use Change on the screening desk."
    return [said + change] * any(same_person(name, actor) for name in seated)


def _reversals(snapshot: Snapshot) -> list[str]:
    stages = snapshot.full_text.up_to
    count = sum(check.kind == "reversal" for each in stages for check in each.checks)
    said = (
        f"{counted(count, 'study', 'studies')} may be lost unless a person decides. See To check, "
        "under Conflicts and checks."
    )
    return [said] * bool(count)
