"""Exclusions without a reason, while the team changes its mind about needing one."""

from hypothesis import strategies as st
from hypothesis.stateful import rule

from srdesk.engine.model import NO_REASON, TA
from srdesk.engine.protocols import confirm
from srdesk.engine.protocols.draft import Draft
from tests.histories.history import History, one_of, people, pick


class ReasonsHistory(History):
    @rule(needed=st.booleans(), person=people, place=pick)
    def exclude_without_a_reason(self, needed, person, place):
        with self.acting("reasons needed or not", moves_no_decision=True):
            now = self.ledger.protocol(TA)
            config = now.config.model_copy(update={"abstracts_need_reason": needed})
            confirm(self.review, Draft(now.text, config, TA), "Kim")
        self.speak(TA, person, None, one_of(self.ledger.catalogue.records, place), NO_REASON)
