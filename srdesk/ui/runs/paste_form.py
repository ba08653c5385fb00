"""Copy the next prompt, paste its answer, and see what was accepted."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from srdesk.engine.ai import Job, Pasted, accept_answer, job_of, open_prompts, prompt_text
from srdesk.engine.errors import UserError
from srdesk.engine.model import counted, format_id
from srdesk.engine.store import Review
from srdesk.ui import settings
from srdesk.ui.session import Session
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import Notice

_MOST_FAULTS_NAMED = 3


class PasteForm(QWidget):
    accepted = Signal()

    def __init__(self, session: Session, job: Job) -> None:
        super().__init__()
        self._session, self.job = session, job
        self.left = kit.label(kind="muted")
        self._model = kit.line_edit(
            "Model in the chat", "As the chat names it, for the methods text",
            settings.recall("chat model", ""),
        )  # fmt: skip
        self._answer = kit.text_edit("The chat's answer", "Paste the whole reply", lines=5)
        self._said = Notice()
        self._failed = session.refusing_in(self._said)
        kit.column(
            kit.label(
                "Use a new chat for each prompt, so that no reviewer sees another's answer. "
                "What you paste there leaves this computer."
            ),
            kit.row(kit.label("Model in the chat", "strong", wrap=False), (self._model, 1)),
            kit.row(kit.button("Copy the next prompt", self._copy, "primary"), (self.left, 1)),
            self._answer,
            kit.row(kit.button("Check and save the answer", self._check), kit.STRETCH),
            self._said,
            on=self,
        )

    def _copy(self) -> None:
        job = self.job

        def issue(review: Review) -> tuple[str, int]:
            prompts = open_prompts(review, job, most=1)
            if not prompts:
                raise UserError("No prompt is left. A person decides whatever is still pending.")
            return prompt_text(review, prompts[0]), len(prompts[0].records)

        def copied(prompt: tuple[str, int]) -> None:
            QGuiApplication.clipboard().setText(prompt[0])
            self._said.say(f"Copied a prompt on {counted(prompt[1], 'record')}.")
            self._answer.setFocus()

        self._session.write(self, issue, copied, self._failed)

    def _check(self) -> None:
        text, model = self._answer.toPlainText(), self._model.text().strip()
        if not model:
            self._said.say("Name the model that answered, for the methods text.", "warning")
            self._model.setFocus()
            return
        settings.remember("chat model", model)
        self._session.write(
            self,
            lambda review: accept_answer(review, job_of, text, model),
            self._saved,
            self._failed,
        )

    def _saved(self, pasted: Pasted) -> None:
        faults = pasted.settled.faults
        said = f"Accepted {counted(pasted.settled.accepted, 'answer')}."
        if faults:
            named = [f"{format_id(record)}, because {why}" for record, why in faults.items()]
            said += f" Discarded {len(faults)}: {'; '.join(named[:_MOST_FAULTS_NAMED])}."
        self._said.say(said, "warning" if faults else "good")
        self._answer.clear()
        self.accepted.emit()
