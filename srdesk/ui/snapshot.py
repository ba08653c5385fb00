"""What every screen may read without waiting: the review at one moment."""

from dataclasses import dataclass, replace

from srdesk.engine.model import FT, STAGES, TA, Config, Ledger, Protocol, Stage
from srdesk.engine.protocols import open_form
from srdesk.engine.quality import Pilot, read_pilot
from srdesk.engine.screening import Status, read_status
from srdesk.engine.store import Review, Spending, read_spending


@dataclass(frozen=True)
class Snapshot:
    ledger: Ledger
    screening: Status
    full_text: Status
    pilot: Pilot | None  # None until the protocol is confirmed
    spending: Spending
    config: Config  # in force or, until a protocol is confirmed, as planned

    @property
    def protocol(self) -> Protocol | None:
        return self.screening.protocol

    @property
    def records(self) -> int:
        return len(self.screening.fates)

    @property
    def uses_ai(self) -> bool:
        return any(self.config.model_sits(TA, role) for role in ("A", "B"))

    @property
    def has_ai(self) -> bool:
        """A model has a seat at either stage, or has been asked something."""
        later = self.full_text.protocol
        seated = [self.config.model_sits(TA, role) for role in TA.seats]
        seated += map(later.model_sits, FT.seats) if later else ()
        return bool(self.spending.calls) or any(seated)

    @property
    def one_person_screens(self) -> bool:
        return self.config.seat(TA, "B") is None and not self.uses_ai

    def status(self, stage: Stage) -> Status:
        return self.full_text.up_to[STAGES.index(stage)]


def take_snapshot(review: Review) -> Snapshot:
    ledger = review.ledger()
    screening, full_text = read_status(review, ledger, FT).up_to
    pilot = read_pilot(review, ledger) if screening.protocol else None
    return Snapshot(
        ledger, screening, full_text, pilot, read_spending(review), _config(review, ledger)
    )


def renewed(review: Review, known: Snapshot) -> Snapshot:
    """The same object if nothing has changed."""
    if review.ledger() is not known.ledger:
        return take_snapshot(review)
    config = _config(review, known.ledger)
    return known if config == known.config else replace(known, config=config)


def _config(review: Review, ledger: Ledger) -> Config:
    if protocol := ledger.protocol(TA):
        return protocol.config
    form = open_form(review, ledger, TA)
    if form is None:
        return Config()
    return form.rest.model_copy(update={"review_title": form.title, "models": form.models})
