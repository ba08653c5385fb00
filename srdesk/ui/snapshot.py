"""What every screen may read without waiting: the review at one moment."""

from dataclasses import dataclass

from srdesk.engine.ai import Spending, read_spending
from srdesk.engine.model import TA, Ledger, PacketOrigin, Protocol
from srdesk.engine.quality import Pilot, read_pilot
from srdesk.engine.screening import FullText, Standing, read_fates, read_standing
from srdesk.engine.store import Review


@dataclass(frozen=True)
class Snapshot:
    ledger: Ledger
    standing: Standing
    pilot: Pilot | None  # None until the protocol is confirmed
    spending: Spending
    full_text: FullText

    @property
    def protocol(self) -> Protocol | None:
        return self.standing.protocol

    @property
    def is_packet(self) -> bool:
        return PacketOrigin.KIND in self.ledger.log.by_kind


def take_snapshot(review: Review) -> Snapshot:
    ledger = review.ledger()
    standing = read_standing(review, ledger)
    return Snapshot(
        ledger,
        standing,
        read_pilot(review, ledger) if ledger.protocol(TA) else None,
        read_spending(review),
        FullText(ledger, read_fates(ledger), standing.complete),
    )
