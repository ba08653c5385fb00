"""Writing, confirming and amending a stage's protocol. What is typed is kept as it is typed."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QAbstractItemView, QStackedWidget, QWidget

from srdesk.engine.model import TA, Ledger, Protocol, Stage
from srdesk.engine.protocols import (
    CONFIG_NAME,
    TEXT_NAME,
    Form,
    Outlook,
    amendment_log,
    check_edits,
    confirmed_form,
    keep_form,
    log_text,
    open_form,
    outlook,
    starting_form,
    with_draft,
    with_files,
    with_template,
    write_draft,
)
from srdesk.engine.store import Review
from srdesk.ui.screens.base import Panel
from srdesk.ui.screens.protocol import rule_pages
from srdesk.ui.screens.protocol.confirm_dialog import ConfirmDialog
from srdesk.ui.screens.protocol.draft_dialog import DraftDialog
from srdesk.ui.screens.protocol.form_view import FormView
from srdesk.ui.screens.protocol.side import Side
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.widgets import dialogs, kit
from srdesk.ui.widgets.blocks import Card, Notice


class ProtocolEditor(Panel):
    first_confirmed = Signal()

    def __init__(self, session: Session, stage: Stage) -> None:
        super().__init__(session)
        self._stage = stage
        self._form: Form | None = None
        self._edited_from: Form | None = None
        self._in_force: Protocol | None = None
        self._saving = self._unsaved = False
        self._view: FormView | None = None
        self._form_area, self._side = kit.column(), Side(stage)
        self._confirm = kit.button("Confirm…", self._ask_to_confirm, "primary")
        self._discard = kit.button("Discard changes", self._ask_to_discard, "link")
        self._take_newer = kit.check_box("Use them")
        self._take_newer.toggled.connect(self._look_ahead)
        self._newer = Notice("", "info", self._take_newer)
        drafting = [kit.button("Draft from my proposal with AI…", self._draft, "link")] * (
            stage is TA
        )
        files = kit.row(
            *drafting,
            kit.button("Import files…", self._choose_files, "link"),
            kit.button("Export files…", self._export, "link"),
            kit.STRETCH,
            gap=2,
        )
        left = kit.column(files, (self._form_area, 1), gap=6)
        right = kit.column(
            (self._side, 1), self._newer, kit.row(self._discard, kit.STRETCH, self._confirm), gap=6
        )
        self._editing = kit.split((kit.holder(left), 62), (kit.holder(right), 38))
        self._starting = self._ways_to_start()
        self._pages = QStackedWidget()
        for page in (QWidget(), self._starting, self._editing):
            self._pages.addWidget(page)
        kit.column(self._pages, on=self)
        self._side.field_wanted.connect(self._show_field)
        session.settings_saved.connect(self._load)
        session.closing.connect(self._write_now)

    def _ways_to_start(self) -> QWidget:
        kind = kit.combo("Type of review", rule_pages.type_choices())

        def use_template() -> None:
            self._replace(with_template(Form(stage=self._stage), kind.currentData()))

        def way(title: str, text: str, *controls: QWidget) -> Card:
            return Card(title, kit.row((kit.label(text, "muted"), 1), *controls, gap=12))

        ways = (
            way("Write it yourself", "A form guides you through each part. It works offline.",
                kind, kit.button("Start from a template", use_template, "primary")),
            way("Let a model draft it", "From a .docx, a PDF or your PROSPERO entry. You see the "
                "price first.", kit.button("Draft from my proposal…", self._draft)),
            way("Use one that you have", f"{TEXT_NAME} and {CONFIG_NAME}, or any text file.",
                kit.button("Import files…", self._choose_files)),
        )  # fmt: skip
        return kit.holder(kit.column(*ways, kit.STRETCH))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._load()  # another screen may have added a clarification

    def refresh(self, snapshot: Snapshot) -> None:
        if (protocol := snapshot.ledger.protocol(self._stage)) != self._in_force:
            self._in_force = protocol
            self._load()

    def _load(self) -> None:
        stage, shown = self._stage, self._form
        self._write_now()

        def load(review: Review) -> tuple[Ledger, Form | None, Form | None]:
            ledger = review.ledger()
            confirmed = confirmed_form(ledger, stage)
            return ledger, open_form(review, ledger, stage), confirmed

        def loaded(result: tuple[Ledger, Form | None, Form | None]) -> None:
            ledger, form, confirmed = result
            self._side.show_log(ledger)
            if self._form is shown:  # or else the person has typed on, and theirs is newer
                self._edited_from = confirmed
                if form is None or form != shown:
                    self._show_form(form)
            self._look_ahead()

        # In the lane of the writes, so that it sees the last thing typed.
        self.session.write(self, load, loaded)

    def _show_form(self, form: Form | None) -> None:
        self._form = form
        self._pages.setCurrentWidget(self._editing if form else self._starting)
        if form is None:
            return
        view = FormView(self.session, form, self._edited, self._replace)
        if self._view:
            view.take_place_of(self._view)
        kit.clear(self._form_area)
        self._view = view
        self._form_area.addWidget(view)
        # Someone who walks through the steps by keyboard keeps the arrow keys.
        walking = isinstance(self.window().focusWidget(), QAbstractItemView)
        if not (form.question or form.free_text or walking):
            QTimer.singleShot(0, view, lambda: view.show_field("question"))

    def _show_field(self, name: str) -> None:
        if self._view:
            self._view.show_field(name)

    def _replace(self, form: Form) -> None:
        self._show_form(form)
        self._edited(form)

    def _edited(self, form: Form) -> None:
        self._form, self._unsaved = form, True
        if not self._saving:
            self._write_now()
        self._look_ahead()

    def _write_now(self) -> None:
        form, edited_from = self._form, self._edited_from
        self._saving = bool(form and self._unsaved)
        self._unsaved = False

        def failed(error: Exception) -> None:
            self._saving, self._unsaved = False, True
            self.session.report(error)

        if form and self._saving:
            self.session.write(
                self,
                lambda review: keep_form(review, form, edited_from),
                lambda _: self._write_now(),
                failed,
            )

    def _look_ahead(self, *_: object, then_confirm: bool = False) -> None:
        form, refresh = self._form, self._take_newer.isChecked()
        if form is None:
            return

        def look(review: Review) -> tuple[Ledger, Outlook]:
            ledger = review.ledger()
            return ledger, outlook(ledger, form, refresh=refresh)

        def show(result: tuple[Ledger, Outlook]) -> None:
            ledger, outlook = result
            self._side.show_outlook(ledger, outlook)
            upcoming = None if outlook.checked.blockers else outlook.upcoming
            amends = outlook.upcoming and outlook.upcoming.change in ("rules", "reviewers")
            self._confirm.setText("Amend…" if amends else "Confirm…")
            self._confirm.setEnabled(bool(upcoming))
            self._discard.setVisible(form != starting_form(ledger, form))
            self._newer.say("This srdesk has newer prompts or models." * outlook.newer_available)
            if then_confirm and upcoming:
                ConfirmDialog(
                    self.session,
                    self,
                    form,
                    upcoming,
                    outlook.differences,
                    refresh,
                    self._confirmed,
                ).open()

        self.session.read(self, look, show, topic="confirm" * then_confirm)

    def _ask_to_confirm(self) -> None:
        self._write_now()
        self._look_ahead(then_confirm=True)

    def _confirmed(self, protocol: Protocol) -> None:
        self._take_newer.setChecked(False)
        which = "full-text protocol" if protocol.stage.reads_reports else "protocol"
        self.session.tell(f"Revision {protocol.revision} of the {which} is in use.")
        if protocol.change == "first":
            self.first_confirmed.emit()

    def _ask_to_discard(self) -> None:
        def discard() -> None:
            if form := self._form:
                self.session.read(
                    self,
                    lambda review: starting_form(review.ledger(), form),
                    self._replace,
                    topic="discard",
                )

        said = "What you have changed in the form, but not confirmed, is lost."
        dialogs.confirm(self, "Discard the changes?", said, "Discard", discard)

    def _draft(self) -> None:
        def take(draft: Form) -> None:
            self._replace(with_draft(self._form or Form(), draft))
            self.session.tell("The form is filled in. Check every part before you confirm.", "info")

        DraftDialog(self.session, self, self._form or Form(), take).open()

    def _choose_files(self) -> None:
        kinds = "Protocol and config (*.md *.txt *.json)"
        self.import_files(dialogs.choose_files(self, "Choose a protocol, a config or both", kinds))

    def import_files(self, paths: Sequence[Path]) -> None:
        form = self._form or Form(stage=self._stage, free_text="")
        if paths:
            self.session.read(self, lambda _: with_files(form, paths), self._replace, topic="files")

    def _export(self) -> None:
        form = self._form
        folder = dialogs.choose_folder(self, "Choose a folder for the protocol's files")
        if not (form and folder):
            return

        def export(review: Review) -> list[str]:
            ledger = review.ledger()
            log = amendment_log(ledger, form.stage)
            return write_draft(
                check_edits(ledger, form).draft, folder, log_text(log) if log else ""
            )

        said = f"Saved {TEXT_NAME} and {CONFIG_NAME} in {folder.name}."

        def tell(notes: list[str]) -> None:
            self.session.tell(" ".join([said, *notes]), "warning" if notes else "good")

        self.session.read(self, export, tell, topic="export")
