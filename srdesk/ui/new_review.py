"""The three questions that start a review."""

import re
from collections.abc import Callable
from itertools import count
from pathlib import Path

from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QSizePolicy, QWidget

from srdesk.engine.errors import UserError
from srdesk.engine.files import syncing_service
from srdesk.engine.protocols import Form
from srdesk.engine.screening import first_form
from srdesk.ui import settings
from srdesk.ui.screens.protocol.rule_pages import type_choices
from srdesk.ui.screens.screening.setup import LineupForm
from srdesk.ui.widgets import dialogs, kit
from srdesk.ui.widgets.blocks import Notice

_WORDS = re.compile(r"[^\s<>:\"/\\|?*.\x00-\x1f]+")
_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)  # no file's name on Windows
_LONGEST_NAME = 50


def usual_folder() -> Path:
    """Where the last review was made, or else Documents, unless a service syncs that."""
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    last = settings.recall("folder of reviews")
    if last and Path(last).is_dir():
        return Path(last)
    usable = Path(documents).is_dir() and not syncing_service(Path(documents, "review"))
    return Path(documents) if usable else Path.home()


def file_name(title: str) -> str:
    name = " ".join(_WORDS.findall(title))
    if len(name) > _LONGEST_NAME:
        name = name[:_LONGEST_NAME].rsplit(" ", 1)[0]
    return name if name and not _DEVICE.fullmatch(name) else "My review"


def unused(path: Path) -> Path:
    names = (path if n == 1 else path.with_stem(f"{path.stem} {n}") for n in count(1))
    return next(each for each in names if not each.exists())


class NewReviewDialog(dialogs.Dialog):
    def __init__(
        self, parent: QWidget, folder: Path, create: Callable[[Form, Path], object]
    ) -> None:
        self._folder, self._create = folder, create
        self._chosen: Path | None = None
        self._title = kit.line_edit("Title", "For example: Walking programmes for depression")
        self._kind = kit.combo("Type of review", type_choices())
        self._who, self._problem = LineupForm(settings.user_name()), Notice()
        self._place = kit.label(kind="muted", wrap=False)
        self._place.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        about = (kit.field("Title", self._title), 3), (kit.field("Type of review", self._kind), 2)
        form = kit.scrolling(kit.column(kit.row(*about), self._who, kit.STRETCH), "New review")
        elsewhere = kit.button("Save it elsewhere…", self._choose_file, "link")
        super().__init__(
            parent,
            "New review",
            "Create the review",
            (form, 1),
            self._problem,
            kit.row((self._place, 1), elsewhere),
        )
        self.resize(760, min(650, parent.height() - 30))
        self._title.textChanged.connect(self._show_place)
        self._show_place()
        self.submit_with(self._submit_answers)
        self._title.setFocus()

    @property
    def _path(self) -> Path:
        return self._chosen or self._folder / f"{file_name(self._title.text())}.srdesk"

    def _show_place(self) -> None:
        self._place.setText(f"It is one file, {self._path.name}, saved in {self._path.parent}")
        self._place.setToolTip(kit.tip(str(self._path)))

    def _choose_file(self) -> None:
        chosen = dialogs.choose_new_file(
            self, "Save the review as", str(self._path), dialogs.REVIEWS
        )
        self._chosen = chosen or self._chosen
        self._show_place()

    def _submit_answers(self) -> None:
        lineup = self._who.lineup
        try:
            form = first_form(self._title.text(), self._kind.currentData(), lineup)
        except UserError as error:
            self._problem.say(str(error), "bad")
            return
        if own_name := next(iter(lineup.people), ""):
            settings.remember("name", own_name)
        settings.remember("folder of reviews", str(self._path.parent))
        self.accept()
        self._create(form, self._chosen or unused(self._path))
