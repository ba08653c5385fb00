"""The steps of a review in the sidebar's order, and the tools that open from them.

A screen is imported when first opened.
"""

from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple

from srdesk.engine.model import ONLY_SCREENING
from srdesk.ui import settings, step_states
from srdesk.ui.screens.base import Screen
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot


def _screen(location: str, session: Session) -> Screen:
    module, name = location.split(":")
    made: Screen = getattr(import_module(f"srdesk.ui.screens.{module}"), name)(session)
    return made


class Step(NamedTuple):
    key: str
    title: str
    icon: str
    location: str  # of its screen, below srdesk.ui.screens
    own_state: Callable[[Snapshot], step_states.State]

    def state(self, snapshot: Snapshot) -> step_states.State:
        if snapshot.ledger.packet and self.key not in ("screening", "records"):
            return step_states.State("absent", "Not in a packet", ONLY_SCREENING, "screening")
        if self.key == "pilot" and snapshot.one_person_screens:
            return step_states.State("absent", "Not needed", "One person screens.", "screening")
        return self.own_state(snapshot)

    def screen(self, session: Session) -> Screen:
        return _screen(self.location, session)


STEPS = (
    Step("overview", "Overview", "layout-dashboard",
         "overview:OverviewScreen", step_states.overview),
    Step("import", "Import", "download",
         "importing.importing_screen:ImportScreen", step_states.importing),
    Step("protocol", "Protocol", "clipboard-list",
         "protocol.protocol_screen:ProtocolScreen", step_states.protocol),
    Step("pilot", "Pilot", "flask-conical",
         "pilot.pilot_screen:PilotScreen", step_states.pilot),
    Step("screening", "Screening", "list-checks",
         "screening.screening_screen:ScreeningScreen", step_states.screening),
    Step("quality", "Conflicts and checks", "scale",
         "quality.quality_screen:QualityScreen", step_states.quality),
    Step("fulltext", "Full text", "file-text",
         "fulltext.fulltext_screen:FullTextScreen", step_states.full_text),
    Step("export", "Export", "share",
         "export.export_screen:ExportScreen", step_states.export),
    Step("records", "Records", "library",
         "records.records_screen:RecordsScreen", step_states.records),
)  # fmt: skip


def next_step(snapshot: Snapshot) -> tuple[Step, step_states.State] | None:
    """The first step that has something to do."""
    states = ((step, step.state(snapshot)) for step in STEPS)
    return next(((step, state) for step, state in states if state.mark == "to do"), None)


def advice_wanted(session: Session) -> bool:
    """Whether the person has chosen to see Ask AI, although people do all the screening."""
    return settings.recall(f"advice/{session.snapshot.ledger.review_uid}") == "yes"


def want_advice(session: Session, wanted: bool) -> None:
    settings.remember(f"advice/{session.snapshot.ledger.review_uid}", "yes" if wanted else "no")


class Tool(NamedTuple):
    """A page that opens from a step and leads back to it."""

    key: str
    location: str
    offered_in: dict[str, str]  # by step, the words that open it
    icon: str = ""  # of its own button; without one it is in the Ask AI menu
    needs_protocol: bool = True

    def applies(self, snapshot: Snapshot, advice_wanted: bool) -> bool:
        if snapshot.ledger.packet or (self.needs_protocol and not snapshot.protocol):
            return False
        return bool(self.icon) or advice_wanted or snapshot.has_ai

    def screen(self, session: Session) -> Screen:
        return _screen(self.location, session)


TOOLS = (
    Tool("progress", "ranking.offline:ProgressScreen",
         {"screening": "Progress and stopping"}, "chart-line"),
    Tool("ft_protocol", "protocol.protocol_screen:FullTextProtocolScreen",
         {"fulltext": "Full-text protocol"}, "clipboard-list"),
    Tool("packets", "screening.progress_page:FullTextProgressScreen",
         {"fulltext": "Votes and packets"}, "share"),
    Tool("ranking", "ranking.ranking_screen:RankingScreen",
         {"records": "Rank the records by criterion"}, needs_protocol=False),
    Tool("triage", "advice.advice_screens:TriageScreen",
         {"records": "Quick triage of selected or pasted records"}),
    Tool("opinion", "advice.advice_screens:OpinionScreen",
         {"quality": "Advice on conflicts"}),
    Tool("audit", "advice.advice_screens:AuditScreen",
         {"quality": "Advice on all exclusions", "records": "Advice on the selected exclusions"}),
)  # fmt: skip
