"""Quick triage, a third opinion and an audit."""

from collections.abc import Sequence

from srdesk.engine.ai import MOST_TRIAGED, AdjudicateJob, AuditJob, TriageJob
from srdesk.engine.records.importing import read_pasted
from srdesk.ui.screens.advice.page import AdvicePage
from srdesk.ui.screens.base import Screen
from srdesk.ui.session import Session
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import Notice
from srdesk.ui.widgets.dialogs import Dialog

_DECIDES_NOTHING = "Advice changes no decision until you accept it."


class OpinionScreen(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Advice on conflicts", _DECIDES_NOTHING)
        about = "The AI reads each open conflict, and sees both labels but nobody's explanation."
        self.body.addWidget(
            AdvicePage(session, AdjudicateJob(), about, "There is no open conflict.")
        )


class AuditScreen(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Advice on exclusions", _DECIDES_NOTHING)
        self._all = kit.button("All exclusions", lambda: self.show_only("", ()), "link")
        self._audit = AdvicePage(
            session,
            AuditJob(),
            "The AI reads the exclusions again, without seeing why they were excluded.",
            "None of these records is excluded.",
            self._all,
        )
        self.body.addWidget(self._audit)

    def show_only(self, title: str, records: Sequence[int]) -> None:
        self._all.setVisible(bool(records))
        self._audit.set_job(AuditJob(ids=tuple(records)) if records else AuditJob())


class TriageScreen(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Quick triage", _DECIDES_NOTHING)
        self._triage = AdvicePage(
            session,
            TriageJob(),
            f"Single-reviewer triage of up to {MOST_TRIAGED} records: one AI reviewer, unchecked.",
            "Paste some records, or go back and select some.",
            kit.button("Paste records…", self._ask_text),
        )
        self.body.addWidget(self._triage)

    def show_only(self, title: str, records: Sequence[int]) -> None:
        self._triage.set_job(TriageJob(ids=tuple(records)))

    def _ask_text(self) -> None:
        hint = (
            "RIS or MEDLINE text; or each title with its abstract below, and an empty line between"
        )
        text, problem = kit.text_edit("Records", hint, lines=14), Notice()
        dialog = Dialog(self, "Paste records", "Use these", text, problem)
        dialog.setMinimumWidth(680)

        def submit() -> None:
            typed = text.toPlainText()
            self.session.read(
                dialog,
                lambda _: TriageJob(pasted=read_pasted(typed)),
                use,
                self.session.refusing_in(problem),
            )

        def use(job: TriageJob) -> None:
            if 0 < len(job.pasted) <= MOST_TRIAGED:
                self._triage.set_job(job)
                dialog.accept()
            else:
                problem.say(f"Paste 1 to {MOST_TRIAGED} records, not {len(job.pasted):,}.", "bad")

        dialog.submit_with(submit)
        dialog.open()
