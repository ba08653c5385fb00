"""What a model said when it was only asked for advice. Advice is never a vote."""

from typing import Literal, NamedTuple

from srdesk.engine.model.entries import Fact
from srdesk.engine.model.ledger import Ledger
from srdesk.engine.model.stage import TA
from srdesk.engine.model.vote import Label, Verdict

Mode = Literal["triage", "adjudicate", "audit"]
MODE_NAMES: dict[Mode, str] = {
    "triage": "Quick triage",
    "adjudicate": "Advice on conflicts",
    "audit": "Advice on exclusions",
}


class Advice(NamedTuple):
    record: int  # its ID when it was asked about
    source: int  # whose text was judged; 0 for pasted text
    model: str
    label: Label
    code: str
    why: str
    quote: str
    change: str  # what would change it

    @property
    def verdict(self) -> Verdict:
        return Verdict(self.label, self.code, self.why, self.quote)


class AdviceGiven(Fact):
    KIND = "advice_given"

    mode: Mode
    revision: int
    call: int
    advice: tuple[Advice, ...]


class AdviceAllowed(Fact):
    """Why a third opinion or an audit is asked for without a passed pilot."""

    KIND = "advice_allowed"

    revision: int
    reason: str


def current_advice(ledger: Ledger, mode: Mode) -> dict[int, Advice]:
    """By record, under the present revision. The earliest stands, as with a model's vote."""
    protocol, record_of = ledger.protocol(TA), ledger.catalogue.record_of
    current: dict[int, Advice] = {}
    for given in ledger.log.facts(AdviceGiven):
        if protocol and (given.mode, given.revision) == (mode, protocol.revision):
            for advice in given.advice:
                if record := record_of.get(advice.source) if advice.source else advice.record:
                    current.setdefault(record, advice)
    return current
