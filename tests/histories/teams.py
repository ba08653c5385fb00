"""A team's actions: shares, replies in any order and state, reassignment and calibration."""

from itertools import count
from typing import NamedTuple

from hypothesis import strategies as st
from hypothesis.stateful import initialize, invariant, precondition, rule

from srdesk.engine.model import FT, PAIR, STAGES, TA
from srdesk.engine.progress import Progress
from srdesk.engine.protocols import confirm
from srdesk.engine.protocols.draft import Draft
from srdesk.engine.records import write_note
from srdesk.engine.screening import (
    Lineup,
    choose_lineup,
    draw_calibration,
    end_calibration,
    read_details,
    shares_out,
    take_back,
)
from srdesk.engine.screening.queues import to_screen
from srdesk.engine.screening.teams import merge_packet, write_packet, write_reply
from srdesk.engine.store import Review, read_record
from tests.histories.history import (
    PEOPLE,
    SENT_BACK,
    History,
    codes,
    many_codes,
    one_of,
    people,
    pick,
    stages,
    unsynced,
)
from tests.support.reviews import PROTOCOL_TEXT, confirm_protocol, verdict
from tests.support.teams import vote

NOW = count(1)


class Sent(NamedTuple):
    path: object
    stage: str
    person: str
    revision: int
    rows: dict  # by the record's ID in the packet
    pdfs: dict
    said: dict  # by row: when, and the label


class TeamHistory(History):
    def __init__(self):
        super().__init__()
        self.sent, self.replies, self.heard, self.by_reply = [], [], {}, set()

    @rule(stage=stages, names=st.permutations(PEOPLE), size=st.sampled_from((3, 3, 2)))
    def form_team(self, stage, names, size):
        with self.acting("team", moves_no_decision=True):
            choose_lineup(self.review, Lineup("team", tuple(names[:size]), names[0]), stage)

    @rule(stage=stages, seat=st.sampled_from(PAIR), said=many_codes)
    def person_screens(self, stage, seat, said):
        if team := self.ledger.protocol(stage).team:
            person = one_of(team, self.ledger.version)
            for record in to_screen(self.status(stage), person)[:2]:
                self.speak(stage, person, "vote", record, one_of(said, record))
        else:
            super().person_screens(stage, seat, said)

    @rule(stage=stages, person=people, said=many_codes, at_once=st.booleans())
    def send_share(self, stage, person, said, at_once):
        path, ledger = self.new_file(".srdesk"), self.ledger
        with self.acting("share sent", moves_no_decision=True):
            write_packet(self.review, person, path, Progress(), stage)
        if not path.exists():
            return
        with Review.open(path) as packet:
            theirs = packet.ledger()
        assert not theirs.outcomes[stage], "a packet holds a vote"
        assert "note_written" not in theirs.log.by_kind, "a packet holds a note"
        records = theirs.catalogue.records
        rows = {r: row for r, (row, _) in zip(records, theirs.packet.sources, strict=True)}
        pdfs = {rows[record]: ledger.pdfs(record) for record in records}
        revision = ledger.protocol(stage).revision
        self.sent.append(Sent(path, stage, person, revision, rows, pdfs, {}))
        self.colleague_replies(-1, said, 0)
        if at_once:
            self.reply_returns(-1)

    @precondition(lambda self: self.sent)
    @rule(place=pick, said=many_codes, skip=st.integers(0, 2))
    def colleague_replies(self, place, said, skip):
        sent = one_of(self.sent, place)
        chosen = dict(zip([*sent.rows][skip:], said, strict=False))
        with unsynced(Review.open(sent.path, sent.person)) as packet:
            vote(packet, sent.person, chosen, sent.stage)
            for record in [*chosen][:1]:
                write_note(packet, read_record(packet, packet.ledger(), record), chosen[record])
            write_reply(packet, reply := self.new_file(".srreply"))
        now = next(NOW)
        sent.said.update({sent.rows[r]: (now, verdict(code).label) for r, code in chosen.items()})
        self.replies.append(sent._replace(path=reply, said=dict(sent.said)))

    @precondition(lambda self: self.replies)
    @rule(place=pick)
    def reply_returns(self, place):
        reply, before = one_of(self.replies, place), self.ledger.version
        what = {"stage": reply.stage, "person": reply.person, "from_elsewhere": True}
        with self.acting("reply returned", **what) as act:
            act.spoke_on = self.rows_of(*self.ledger.catalogue.records_of(reply.said))
            merge_packet(self.review, reply.path)
            version = self.ledger.version
            merge_packet(self.review, reply.path)
            assert self.ledger.version == version, "the same reply changed something twice"
            self.by_reply.update(range(before + 1, version + 1))
            for row, word in reply.said.items():
                self.is_heard(reply, row, word)

    def is_heard(self, reply, row, word):
        """Whatever the order of the replies, a person's latest word is the one that counts."""
        ledger, stage, key = self.ledger, reply.stage, (reply.stage, reply.person, row)
        record = ledger.catalogue.record_of[row]
        is_news = word > self.heard.get(key, (0, ""))
        self.heard[key] = max(word, self.heard.get(key, word))
        if (stage is FT and not {*reply.pdfs[row]} <= {*ledger.pdfs(record)}) or not is_news:
            return
        theirs = [each for each in ledger.votes(record, stage) if each.voter == reply.person]
        assert theirs, "a vote was lost"
        if not ledger.protocol(stage).team or reply.revision < ledger.protocol(stage).revision:
            return
        if all(each.entry in self.by_reply for each in theirs):
            counted = ledger.outcome(record, stage).vote_by(reply.person)
            assert counted, "a vote does not count"
            on_twin = any(each.source != row and each.advances for each in theirs)
            assert counted.label == word[1] or (on_twin and counted.advances)

    @rule(stage=stages, place=pick, other=people, said=many_codes)
    def share_is_handed_on(self, stage, place, other, said):
        self.send_share(stage, one_of(PEOPLE, place), said, False)
        with self.acting("share taken back", moves_no_decision=True):
            take_back(self.review, stage, one_of(shares_out(self.ledger, stage), place).person)
        self.send_share(stage, other, said, True)

    @precondition(lambda self: self.replies)
    @rule(
        back=st.none() | st.sampled_from(SENT_BACK),
        one=pick,
        order=st.lists(pick, min_size=2, max_size=4),
        said=many_codes,
    )
    def replies_come_after_a_change(self, back, one, order, said):
        self.colleague_replies(one, said, one % 3)
        if back is None:
            self.merge_two(one, one + 1, None)
        else:
            self.amend_rules(self.replies[-1].stage, back, bool(one % 2), None)
        for place in (-1, *order):
            self.reply_returns(place)

    @rule(end=st.booleans(), number=st.integers(0, 4))
    def calibrate(self, end, number):
        if not end:
            self.import_rows([(number, True)])
        with self.acting("calibration", moves_no_decision=True):
            end_calibration(self.review) if end else draw_calibration(self.review, 25)

    @rule(stage=stages, person=people, place=pick, code=codes)
    def reviewers_reach_a_consensus(self, stage, person, place, code):
        for member, said in zip(self.ledger.protocol(stage).team, ("INC", "E2"), strict=False):
            for record in to_screen(self.status(stage), member)[:1]:
                self.speak(stage, member, "vote", record, said)
        if conflicts := self.status(stage).waiting["adjudication"]:
            self.speak(stage, person, "consensus", one_of(conflicts, place), code)

    @invariant()
    def first_votes_are_those_of_the_same_reviewers(self):
        for stage in STAGES:
            for record, outcome in self.ledger.outcomes[stage].items():
                for first, now in zip(outcome.first_votes, outcome.screening_votes, strict=True):
                    assert first in self.ledger.votes(record, stage)
                    assert (first.voter, first.withdraws) == (now.voter, None)

    @invariant()
    def nobody_counts_twice_or_sees_too_soon(self):
        ledger, actor = self.ledger, self.review.actor
        for stage in STAGES:
            for outcome in ledger.outcomes[stage].values():
                voters = [each.voter for each in outcome.screening_votes]
                for each in outcome.screening_votes:
                    assert each.role != "TEAM" or voters.count(each.voter) == 1
            if not (ledger.protocol(stage) and (team := ledger.protocol(stage).team)):
                continue
            self.review.actor = person = one_of(team, ledger.version)
            for record in to_screen(self.status(stage), person):
                details = read_details(self.review, ledger, record, stage)
                others = [each for _, each in details.votes if each.voter != person]
                notes = (
                    details.other_notes + read_details(self.review, ledger, record, TA).other_notes
                )
                assert not (others or notes), "a vote or a note is shown too soon"
        self.review.actor = actor


class TeamsFromTheStart(TeamHistory):
    @initialize(said=many_codes, calibrates=st.booleans())
    def begin(self, said, calibrates):
        self.import_rows([(n, n != 1) for n in range(5)])
        protocol = confirm_protocol(self.review, team=PEOPLE)
        confirm(self.review, Draft(PROTOCOL_TEXT, protocol.config, FT), "Kim")
        self.calibrate(not calibrates, 0)
        for person in PEOPLE:
            self.send_share(TA, person, ["INC", *said], person == "Lee")
