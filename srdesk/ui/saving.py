"""Saving one file under a name that the person chooses."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from srdesk.engine.files import write_whole
from srdesk.engine.model import Ledger
from srdesk.engine.store import Review
from srdesk.ui.screens.base import Panel
from srdesk.ui.widgets import dialogs

Writer = Callable[[Review, Ledger, Path], object]


def save_file(page: Panel, title: str, suggested: str, write: Writer, remark: str = "") -> None:
    if path := dialogs.choose_new_file(page, title, suggested):
        page.session.tell(f"Saving {path.name}…", "info")
        page.session.work(
            page,
            lambda review, _: write_whole(path, partial(write, review, review.ledger())),
            lambda _: page.session.tell(f"Saved {path.name}. {remark}".strip()),
        )
