"""The steps of a review, in the sidebar's order. A screen is imported when first opened."""

from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple

from srdesk.engine.model import ONLY_SCREENING
from srdesk.ui import step_states
from srdesk.ui.screens.base import Screen
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot


class Step(NamedTuple):
    key: str
    title: str
    location: str  # of its screen, below srdesk.ui.screens
    own_state: Callable[[Snapshot], step_states.State]

    def state(self, snapshot: Snapshot) -> step_states.State:
        if snapshot.ledger.packet and self.key not in ("screening", "records"):
            return step_states.State("locked", "Not in a packet", ONLY_SCREENING, "screening")
        return self.own_state(snapshot)

    def screen(self, session: Session) -> Screen:
        module, name = self.location.split(":")
        made: Screen = getattr(import_module(f"srdesk.ui.screens.{module}"), name)(session)
        return made


STEPS = (
    Step("overview", "Overview", "overview:OverviewScreen", step_states.overview),
    Step("import", "Import", "importing.importing_screen:ImportScreen", step_states.importing),
    Step("protocol", "Protocol", "protocol.protocol_screen:ProtocolScreen", step_states.protocol),
    Step("pilot", "Pilot", "pilot.pilot_screen:PilotScreen", step_states.pilot),
    Step(
        "screening",
        "Screening",
        "screening.screening_screen:ScreeningScreen",
        step_states.screening,
    ),
    Step("ranking", "Ranking", "ranking.ranking_screen:RankingScreen", step_states.ranking),
    Step("records", "Records", "records.records_screen:RecordsScreen", step_states.records),
    Step(
        "quality", "Conflicts and QC", "quality.quality_screen:QualityScreen", step_states.quality
    ),
    Step("advice", "AI advice", "advice.advice_screen:AdviceScreen", step_states.optional),
    Step("fulltext", "Full text", "fulltext.fulltext_screen:FullTextScreen", step_states.full_text),
    Step("export", "Export", "export.export_screen:ExportScreen", step_states.export),
)
