"""Having a model fill in the form from a proposal."""

from collections.abc import Callable

from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QWidget

from srdesk.engine.ai import DraftJob
from srdesk.engine.errors import UserError
from srdesk.engine.model import TA, Seat
from srdesk.engine.protocols import Form, checked_proposal, read_proposal
from srdesk.ui.runs.panel import RunPanel
from srdesk.ui.session import Session
from srdesk.ui.widgets import dialogs, kit
from srdesk.ui.widgets.blocks import Notice, TaskBar


class DraftDialog(dialogs.Dialog):
    """First the proposal, then its price. `drafted` gets the form, for a person to go through."""

    def __init__(
        self, session: Session, parent: QWidget, form: Form, drafted: Callable[[Form], object]
    ) -> None:
        self._session, self._drafted = session, drafted
        self._seat = form.rest.seat(TA, "A") or Seat()
        self._job: DraftJob | None = None
        self._text = kit.text_edit("Proposal", "Paste your proposal or PROSPERO entry here")
        language = QLocale.languageToString(QLocale.system().language())
        self._language = kit.line_edit(
            "Your language", text="English" if language == "C" else language
        )
        self._model = kit.line_edit("Model", text=form.models.get("A") or "sonnet")
        own = self._seat.endpoint if self._seat.provider == "openai" else ""
        self._server = kit.line_edit("Own server", "Empty for Claude", own)
        self._said, self._bar = Notice(), TaskBar()
        self._failed = session.refusing_in(self._said)
        self._asking = kit.holder(
            kit.column(
                kit.row(
                    (kit.label("A model fills in the form, and you check it.", "muted"), 1),
                    kit.button("Read a .docx or PDF…", self._choose),
                ),
                self._bar,
                (self._text, 1),
                kit.row(
                    *(
                        kit.field(box.accessibleName(), box)
                        for box in (self._language, self._model, self._server)
                    )
                ),
            )
        )
        self._pricing = kit.column()
        super().__init__(
            parent, "Draft from my proposal", "See the price",
            (self._asking, 1), (self._pricing, 1), self._said,
        )  # fmt: skip
        self.body.setStretchFactor(self._pricing, 0)
        self.resize(960, 600)
        self.rejected.connect(self._bar.stop_button.click)
        session.changed.connect(self._take_result)

    def _choose(self) -> None:
        kinds = "Proposals (*.docx *.pdf *.txt *.md)"
        if path := dialogs.choose_file(self, "Choose the proposal", kinds):
            self._said.say("")
            task = self._session.work(
                self,
                lambda _, progress: read_proposal(path, progress),
                self._text.setPlainText,
                self._failed,
            )
            self._bar.follow(task, f"Reading {path.name}…")

    def accept(self) -> None:
        try:
            proposal = checked_proposal(self._text.toPlainText())
        except UserError as error:
            self._failed(error)
            return
        server, claude = self._server.text().strip(), self._seat.provider != "openai"
        self._job = DraftJob(
            proposal=proposal,
            language=self._language.text().strip() or "English",
            model=self._model.text().strip(),
            seat=Seat(provider="openai", endpoint=server) if server
            else Seat(endpoint=self._seat.endpoint if claude else ""),
        )  # fmt: skip
        for done_with in (self._asking, self.action_button, self._said):
            done_with.hide()
        self._pricing.addWidget(RunPanel(self._session, self._job))
        self.body.setStretchFactor(self._pricing, 1)
        self._take_result()

    def _take_result(self) -> None:
        if self._job and (form := self._job.result(self._session.snapshot.ledger)):
            self._job = None
            self._drafted(form)
            super().accept()
