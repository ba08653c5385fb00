"""What the ledger holds of a run, besides its calls."""

from typing import Any

from srdesk.engine.ai.providers.routes import Routing
from srdesk.engine.model import Fact


class RunApproved(Fact):
    """A person's consent to this very work, up to a sum."""

    KIND = "run_approved"

    job: str
    job_fields: dict[str, Any]
    revision: int
    records: frozenset[int]
    routing: Routing = Routing()
    destinations: dict[str, str] = {}  # noqa: RUF012  # by role: model, provider and address
    estimated_usd: float = 0
    cap_usd: float = 0
    pasted: bool = False  # the person carries the prompts to a chat window


class BatchPrepared(Fact):
    """Written before a Message Batch is sent, so that a crash cannot send it twice."""

    KIND = "batch_prepared"

    address: str
    calls: tuple[int, ...]


class BatchAccepted(Fact):
    KIND = "batch_accepted"

    prepared: int  # its entry
    batch_id: str
