"""Noticing that a reviewer's calls lead nowhere, or cost far more than was estimated."""

from collections import Counter, deque
from collections.abc import Mapping

from srdesk.engine.ai.providers.routes import Route
from srdesk.engine.ai.runs.whole_prompt import more_context
from srdesk.engine.model import FAULTS, Ending, Reply, Request

_FRUITLESS_TO_DOUBT = 3
# Where 4 in 10 records are refused, 5 drawn at random all are once in 100, and 8 once in 1,500.
_PROBES_AT_FIRST, _PROBES_LATER = 5, 8
CALLS_COMPARED = 4
_FAR_ABOVE = 3
_CURES: dict[Ending, str] = {
    "refused": "The protocol or the topic may trigger a content filter. Choose another model or "
    "service.",
    "truncated": "The model probably spends its tokens on thinking. Choose one that thinks less.",
}
_ABLER_MODEL = "Choose a larger or newer model."


def cause_and_cure(route: Route, request: Request, reply: Reply, faults: Mapping[int, str]) -> str:
    """Of a call that brought no usable answer."""
    cause = FAULTS.get(reply.ending) or next(iter(faults.values()))
    cure = _CURES.get(reply.ending, _ABLER_MODEL)
    if reply.ending == "rejected":
        cure = reply.text
    elif reply.ending == "too long" or (
        reply.ending == "truncated" and _out_of_room(request, reply)
    ):
        cure = more_context(route, request, reply)
    return f"{cause.rstrip('.')}. {cure}"


def _out_of_room(request: Request, reply: Reply) -> bool:
    """An answer that broke off well short of its limit has met the end of the context."""
    return bool(reply.usage and reply.usage.output < request.max_tokens * 0.9)


class Watch:
    """Calls that bring nothing may be the fault of a few records, or of the whole set-up.

    Splitting would tell, at three calls for each record. Probes tell at once: they ask about
    single records, drawn from all that are left.
    """

    def __init__(self) -> None:
        self.answers = 0
        self._causes: list[str] = []  # of each call since the last answer
        self._failed_probes = 0
        self._costs: deque[tuple[float, float, int]] = deque(maxlen=CALLS_COMPARED)

    def answered(self, answers: int, usd: float, expected_usd: float) -> None:
        self.answers += answers
        self._causes, self._failed_probes = [], 0
        self._costs.append((usd, expected_usd, answers))

    def brought_nothing(self, cause: str, *, probe: bool) -> None:
        self._causes.append(cause)
        self._failed_probes += probe

    @property
    def in_doubt(self) -> bool:
        return len(self._causes) >= _FRUITLESS_TO_DOUBT

    @property
    def probes_left(self) -> int:
        return (_PROBES_LATER if self.answers else _PROBES_AT_FIRST) - self._failed_probes

    @property
    def fruitless(self) -> tuple[int, str]:
        """How many calls in a row, and their commonest cause."""
        return len(self._causes), Counter(self._causes).most_common(1)[0][0]

    @property
    def overspending(self) -> tuple[float, float] | None:
        """If the latest calls were far too dear: by what factor, and what an answer cost."""
        if len(self._costs) < CALLS_COMPARED:
            return None
        usd, expected, answers = map(sum, zip(*self._costs, strict=True))
        return (usd / expected, usd / answers) if usd > expected * _FAR_ABOVE > 0 else None
