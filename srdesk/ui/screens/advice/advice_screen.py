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


class AdviceScreen(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "AI advice", "Advice changes no decision until you accept it.")
        self._triage = AdvicePage(
            session,
            TriageJob(),
            f"Single-reviewer triage of up to {MOST_TRIAGED} records: one AI reviewer, unchecked.",
            "Paste some records, or select them on the Records screen and choose More.",
            kit.button("Paste records…", self._ask_text),
        )
        self._audit = AdvicePage(
            session,
            AuditJob(),
            "The QC reviewer reads the exclusions afresh, without seeing why they were excluded.",
            "No record is excluded yet.",
            kit.button("All exclusions", lambda: self._audit.set_job(AuditJob()), "link"),
        )
        third = AdvicePage(
            session,
            AdjudicateJob(),
            "The AI reads each open conflict, and sees both labels but nobody's reasons.",
            "There is no open conflict.",
        )
        self._tabs = kit.tabs(
            "Kinds of advice",
            ("Quick triage", self._triage),
            ("Third opinion", third),
            ("Audit", self._audit),
        )
        self.body.addWidget(self._tabs)

    def show_only(self, title: str, records: Sequence[int]) -> None:
        page, kind = (self._audit, AuditJob) if title == "audit" else (self._triage, TriageJob)
        page.set_job(kind(ids=tuple(records)))
        self._tabs.setCurrentWidget(page)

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
