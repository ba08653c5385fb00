"""What every screen may read without waiting: the review at one moment."""

from dataclasses import dataclass

from srdesk.engine.ai import Spending, read_spending
from srdesk.engine.model import FT, STAGES, Ledger, Protocol, Stage
from srdesk.engine.quality import Pilot, read_pilot
from srdesk.engine.screening import Status, read_status
from srdesk.engine.store import Review


@dataclass(frozen=True)
class Snapshot:
    ledger: Ledger
    screening: Status
    full_text: Status
    pilot: Pilot | None  # None until the protocol is confirmed
    spending: Spending

    @property
    def protocol(self) -> Protocol | None:
        return self.screening.protocol

    @property
    def records(self) -> int:
        return len(self.screening.fates)

    def status(self, stage: Stage) -> Status:
        return self.full_text.up_to[STAGES.index(stage)]


def take_snapshot(review: Review) -> Snapshot:
    ledger = review.ledger()
    screening, full_text = read_status(review, ledger, FT).up_to
    pilot = read_pilot(review, ledger) if screening.protocol else None
    return Snapshot(ledger, screening, full_text, pilot, read_spending(review))
