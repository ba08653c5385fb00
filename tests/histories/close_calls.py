"""Likelihoods, close calls, one AI reviewer and the pilot's disagreements in random histories."""

from hypothesis import strategies as st
from hypothesis.stateful import invariant, rule

from srdesk.engine.ai import RecheckAllJob, ScreenJob
from srdesk.engine.errors import UserError
from srdesk.engine.model import TA, Likelihoods
from srdesk.engine.quality import override_gate, pass_on_condition, read_pilot, set_close_calls_from
from srdesk.engine.screening import answer_disagreement, choose_setup, read_blinds
from tests.histories.history import History, many_codes, one_of, pick
from tests.support.close_calls import chat


class CloseCallHistory(History):
    @rule()
    def one_model_screens(self):
        with self.acting("seats", moves_no_decision=True):
            choose_setup(self.review, "one model", stage=TA)

    @rule(job=st.sampled_from((ScreenJob, ScreenJob, RecheckAllJob)), said=many_codes, p=pick)
    def models_give_likelihoods(self, job, said, p):
        def answer(_, record):
            return one_of(said, record), p * (record % 3)

        with self.acting("models: likelihoods"), self.review.writing():
            override_gate(self.review, "A test")
            chat(self.review, job(), answer)

    @rule(lowest=st.sampled_from((1, 5)))
    def change_threshold(self, lowest):
        with self.acting("threshold", moves_no_decision=True):
            set_close_calls_from(self.review, lowest, "Little time")

    @rule(place=pick, agree=st.booleans())
    def go_through_the_pilot(self, place, agree):
        with self.acting("pilot disagreement", person=self.review.actor) as act:
            if not agree:
                pass_on_condition(self.review)
                return
            if not (rows := read_pilot(self.review, self.ledger).disagreements):
                raise UserError("There is none.")
            row = one_of(rows, place)
            act.spoke_on = self.rows_of(row.record)
            act.against = act.spoke_on if row.missed else frozenset()
            answer_disagreement(self.review, row.record, "ai is right")

    @rule(place=pick)
    def go_back_to_a_pilot_label(self, place):
        with self.acting("pilot answer undone", person=self.review.actor) as act:
            if not (rows := [r for r in read_pilot(self.review, self.ledger).rows if r.conceded]):
                raise UserError("There is none.")
            row = one_of(rows, place)
            act.spoke_on = self.rows_of(row.record)
            act.against = act.spoke_on if row.ai.advances else frozenset()
            answer_disagreement(self.review, row.record, "no answer")
            again = read_pilot(self.review, self.ledger).disagreements
            assert row.record in [each.record for each in again if not each.answer]

    @invariant()
    def a_near_exclusion_reaches_a_person(self):
        ledger, status = self.ledger, self.status(TA)
        blinds, likelihoods = read_blinds(self.review, ledger, TA), Likelihoods(ledger)
        assert not any(blinds.hides(each.record) for each in status.close_calls)
        for record in status.having("exclude"):
            outcome = ledger.outcome(record, TA)
            near = (likelihoods.of(record) or 0) >= status.protocol.config.qc.close_calls_from
            if near and not (outcome.read_by_person or blinds.hides(record)):
                assert record in status.to_check
                assert outcome.b, "a lone model's close call counts as excluded, unread"
