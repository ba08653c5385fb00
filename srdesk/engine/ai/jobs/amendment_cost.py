"""What an amendment would cost, found by rehearsing it."""

from typing import NamedTuple

from srdesk.engine.ai.jobs.registry import JOBS
from srdesk.engine.ai.providers.routes import Routing
from srdesk.engine.ai.runs.estimates import estimate
from srdesk.engine.errors import UserError
from srdesk.engine.model import FT, TA, Rescreen
from srdesk.engine.progress import Progress
from srdesk.engine.protocols import Form, RescreenChosen, confirm_form
from srdesk.engine.quality import override_gate
from srdesk.engine.store import Review


class Consequence(NamedTuple):
    chosen: RescreenChosen
    usd: float | None  # for all the models' work that is then left; None if it cannot be priced


def rehearse_amendment(
    review: Review, form: Form, rescreen: Rescreen, progress: Progress, *, refresh: bool = False
) -> Consequence:
    with review.rehearsing():
        confirm_form(
            review, form, "rehearsal", reason="rehearsal", rescreen=rescreen, refresh=refresh
        )
        chosen = review.ledger().log.facts(RescreenChosen)[-1]
        try:
            usd = _price(review, form, progress)
        except UserError:
            usd = None
    return Consequence(chosen, usd)


def _price(review: Review, form: Form, progress: Progress) -> float:
    if form.stage is FT:
        return estimate(review, JOBS["fulltext"](), Routing(), progress).expected_usd
    if not review.ledger().confirmed_protocol(TA).models_screen:
        return 0
    override_gate(review, "rehearsal")
    pilot, rest = (
        estimate(review, JOBS[name](), Routing(), progress) for name in ("pilot", "screen")
    )
    only_piloted = len(pilot.records - rest.records) / max(len(pilot.records), 1)
    return rest.expected_usd + pilot.expected_usd * only_piloted
