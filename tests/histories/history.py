"""Every action that a review can undergo, as the rules of a state machine.

A rule does one thing and says what it was with `Act`. A refusal must leave the review as it was.
"""

import shutil
import tempfile
from collections import Counter
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from srdesk.engine.ai import FullTextJob, PilotJob, RecheckJob, ScreenJob
from srdesk.engine.errors import UserError
from srdesk.engine.fulltext import collect_pdfs, detach, give_up_on_the_rest
from srdesk.engine.model import FT, PAIR, STAGES, TA, Rescreen, read_rounds
from srdesk.engine.progress import Progress
from srdesk.engine.protocols import confirm
from srdesk.engine.protocols.draft import Draft
from srdesk.engine.protocols.protocol_files import checked_config
from srdesk.engine.quality import draw_pilot, record_pilot_result
from srdesk.engine.records import correct_record, merge, split_row, undo_answer
from srdesk.engine.records.importing import import_files, undo_import, undoable
from srdesk.engine.reports import read_results
from srdesk.engine.reports.deliverables.count_files import prisma_counts
from srdesk.engine.screening import (
    Ballot,
    cast,
    choose_setup,
    likely_intent,
    read_status,
    resume_screening,
    stop_early,
    withdraw,
)
from srdesk.engine.screening.teams import import_votes, merge_packet, read_other_votes, write_packet
from srdesk.engine.store import Review, add_votes, read_record, read_records
from tests.histories.oracle import Act, Oracle, Seen, Word
from tests.support.exports import ris, saved, table
from tests.support.pdfs import scan_of
from tests.support.reports import article
from tests.support.reviews import PROTOCOL_TEXT, confirm_protocol, model_vote, study, verdict

TOPICS = (
    "Walking outdoors",
    "Sleep in winter",
    "Gardens for elders",
    "Choir singing",
    "Cold baths",
)
STUDIES = [
    study(n, title=f"{topic} and low mood: a trial", doi=f"10.5555/mood.{n}")
    for n, topic in enumerate(TOPICS)
]
PEOPLE = ("Kim", "Lee", "Max")
SETUPS = ("two models", "person and model", "two people", "one person")
SENT_BACK = ("all", frozenset(), {"advanced"}, {"E2"}, {"advanced", "E3"})
DONE = Counter()  # over all histories: the actions that changed a review

pick = st.integers(0, 11)
stages = st.sampled_from((TA, TA, FT))
people = st.sampled_from(PEOPLE)
codes = st.sampled_from(("E2", "INC", "E2", "INC", "UNC", "E3"))
many_codes = st.lists(codes, min_size=1, max_size=5)
# A study is lost by the screening that follows an action, so that often comes straight after.
then = many_codes | st.none()


@cache
def pdf(number):
    return article(STUDIES[number].title) if number < len(STUDIES) else scan_of("A picture")


def one_of(items, place):
    items = list(items)
    if not items:
        raise UserError("There is nothing to choose from.")
    return items[place % len(items)]


def unsynced(review):
    review._db.execute("PRAGMA synchronous = OFF")
    return review


class History(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.review = unsynced(Review.create(self.folder / "review.srdesk", "Kim"))
        self.oracle, self.rows, self.files = Oracle(), 0, 0
        self.packets, self.cast_here, self.checked_at = [], [], 0

    def teardown(self):
        self.review.close()
        shutil.rmtree(self.folder)

    @property
    def ledger(self):
        return self.review.ledger()

    def status(self, stage):
        return read_status(self.review, self.ledger, stage)

    def new_file(self, suffix):
        self.files += 1
        return self.folder / f"file{self.files}{suffix}"

    def rows_of(self, *records):
        return frozenset(row for each in records for row in self.ledger.catalogue.sources_of[each])

    def seen(self, stage):
        ledger, found = self.ledger, []
        for record, rows in ledger.catalogue.sources_of.items():
            outcome = ledger.outcome(record, stage)
            words = frozenset(
                Word(vote.id, vote.voter, role, vote.label, vote.source)
                for role, vote in outcome.counted_votes
                if not vote.by_model
            )
            said = outcome.decision.votes[0].verdict[:2] if outcome.decision else (None, None)
            found.append(Seen(frozenset(rows), *said, words))
        return found

    @contextmanager
    def acting(self, name, **what):
        """The body may add to the `Act` that it is given."""
        act, before = Act(**what), self.ledger
        try:
            yield act
        except UserError:
            assert self.ledger.version == before.version, "a refusal changed the review"
            return
        after = self.ledger
        DONE[name] += after.version > before.version
        for row, votes in after.votes_by_source.items():
            for vote in votes:
                if vote.label in vote.stage.kept:
                    self.oracle.advanced_on[vote.stage].add(row)
        self.oracle.check(act, {stage: self.seen(stage) for stage in STAGES})

    @initialize(setup=st.sampled_from(SETUPS), flag=st.booleans(), said=many_codes)
    def begin(self, setup, flag, said):
        self.import_rows([(n, n != 1) for n in range(4)])
        protocol = confirm_protocol(self.review, qc={"policy": "flag" if flag else "advance"})
        confirm(self.review, Draft(PROTOCOL_TEXT, protocol.config, FT), "Kim")
        self.change_seats(TA, setup, PEOPLE, by_model=False)
        self.screening_goes_on(["INC", *said, "INC"])

    @rule(said=many_codes)
    def screening_goes_on(self, said):
        """Whoever has a seat gives the votes that are missing, at both stages."""
        for stage, job in ((TA, ScreenJob), (FT, FullTextJob)) if said else ():
            if stage is FT and (sought := self.status(FT).having("sought")):
                self.add_pdf(FT.candidates(self.ledger).index(sought[0]), None, False, None)
            self.models_screen(job, said, apart=0)
            for seat in PAIR:
                self.person_screens(stage, seat, said)

    @rule(chosen=st.lists(st.tuples(st.integers(0, 4), st.booleans()), min_size=1, max_size=2))
    def import_rows(self, chosen):
        rows = [STUDIES[n] if whole else STUDIES[n]._replace(abstract="") for n, whole in chosen]
        file = self.new_file(".ris")
        # The note makes it another file than an earlier one with the same rows.
        saved(file, ris(rows).replace("ER  -", f"N1  - {file.stem}\nER  -"))
        with self.acting("import") as act:
            earlier = dict(self.ledger.catalogue.sources_of)
            import_files(self.review, [file])
            self.rows += len(rows)
            joined = earlier.keys() - self.ledger.catalogue.sources_of.keys()
            act.regrouped = self.rows_of(*self.ledger.catalogue.resolve_all(joined))

    @rule(place=pick)
    def take_an_import_out(self, place):
        with self.acting("import undone"):
            rounds = read_rounds(self.ledger)
            later = sorted(undoable(self.review))[1:]
            chosen = one_of((n for n in later if rounds.of_import(n) == len(rounds.every)), place)
            rows, before = self.ledger.imports[chosen].file.rows, self.ledger
            undo_import(self.review, chosen)
            self.rows -= rows
            for record in self.ledger.catalogue.records:
                assert self.ledger.pdfs(record) == before.pdfs(before.catalogue.resolve(record))

    @rule(one=pick, other=pick, said=then)
    def merge_two(self, one, other, said):
        with self.acting("merge") as act:
            pair = [one_of(self.ledger.catalogue.records, each) for each in (one, other)]
            act.regrouped = self.rows_of(*pair)
            listed = self.status(TA).to_check.keys() & pair
            read = any(self.ledger.outcome(each, TA).read_by_person for each in pair)
            merge(self.review, *pair)
            after = self.status(TA)
            if listed and not read and after.fates[min(pair)] == "exclude":
                assert min(pair) in after.to_check, "a merge answered a check"
        self.screening_goes_on(said)

    @rule(place=pick, row=st.integers(1, 2), said=then)
    def split_one(self, place, row, said):
        with self.acting("split") as act:
            merged = (r for r, rows in self.ledger.catalogue.sources_of.items() if len(rows) > 1)
            record = one_of(merged, place)
            act.regrouped = self.rows_of(record)
            split_row(self.review, record, row)
        self.screening_goes_on(said)

    @rule()
    def undo_merge_or_split(self):
        with self.acting("undo on duplicates") as act:
            undone = undo_answer(self.review)
            rows = (*undone.first_sources, *undone.second_sources)
            act.regrouped = self.rows_of(*self.ledger.catalogue.records_of(rows))

    @rule(place=pick)
    def correct_text(self, place):
        with self.acting("correction", moves_no_decision=True):
            record = read_record(
                self.review, self.ledger, one_of(self.ledger.catalogue.records, place)
            )
            correct_record(self.review, record, {"abstract": f"Text {self.ledger.version}."})

    @rule(
        job=st.sampled_from((ScreenJob, ScreenJob, FullTextJob, RecheckJob, PilotJob)),
        said=many_codes,
        apart=st.integers(0, 1),
    )
    def models_screen(self, job, said, apart):
        """They answer what the job asks for. With `apart`, B's answers are out of step with A's."""
        job, review = job(), self.review
        with self.acting(f"models: {job.NAME}", stage=job.STAGE):
            job.prepare(review)
            for _ in ("the reviewers", "then the adjudicator"):
                ledger, votes = self.ledger, []
                protocol = ledger.confirmed_protocol(job.STAGE)
                for role, records in job.missing(review, ledger).items():
                    for record in read_records(review, ledger, records):
                        answer = verdict(one_of(said, record.id + apart * (role == "B")))
                        vote = model_vote(record, answer, job.STAGE, protocol.revision, role)
                        if job.STAGE is FT:
                            rows = ledger.catalogue.sources_of[record.id]
                            vote = vote._replace(source=ledger.attachments.holder(rows))
                        votes += [vote] * protocol.model_sits(role)
                if votes:
                    add_votes(review, votes)
            record_pilot_result(review)

    def speak(self, stage, person, intent, record, code):
        said = verdict(code)
        intent = intent or likely_intent(self.ledger, stage, person, record, said)
        with self.acting(f"person: {intent}", stage=stage, person=person) as act:
            act.spoke_on = self.rows_of(record)
            act.against = frozenset() if said.label in stage.kept else act.spoke_on
            ballots = [Ballot(person, record, said)]
            self.cast_here += cast(self.review, stage, intent, ballots, reason="A reason")

    @rule(
        stage=stages,
        person=people,
        intent=st.sampled_from((None, "vote", "adjudicate", "recheck", "verify", "override")),
        place=pick,
        code=codes,
    )
    def person_speaks(self, stage, person, intent, place, code):
        if candidates := stage.candidates(self.ledger):
            self.speak(stage, person, intent, one_of(candidates, place), code)

    @rule(stage=stages, seat=st.sampled_from(PAIR), said=many_codes)
    def person_screens(self, stage, seat, said):
        if person := self.ledger.protocol(stage).person_in(seat):
            for record in self.status(stage).having("pending", "sought")[:4]:
                self.speak(stage, person, "vote", record, one_of(said, record))

    @rule(person=people, place=pick, code=codes)
    def person_labels_the_pilot(self, person, place, code):
        self.speak(TA, person, "pilot", one_of(draw_pilot(self.review), place), code)

    @rule(stage=stages, person=people, place=pick, code=codes)
    def person_answers_a_check(self, stage, person, place, code):
        if checks := self.status(stage).checks:
            record = one_of(checks, place).record
            self.speak(stage, person, "check", record, code)
            assert record not in self.status(stage).to_check, "one answer did not settle it"

    @precondition(lambda self: self.cast_here)
    @rule(place=pick)
    def person_takes_a_vote_back(self, place):
        vote = self.cast_here.pop(-1 - place % len(self.cast_here))
        with self.acting("vote taken back", stage=vote.stage, person=vote.voter) as act:
            act.takes_back = True
            act.spoke_on = self.rows_of(self.ledger.catalogue.record_of[vote.source])
            act.against = act.spoke_on if vote.label in vote.stage.kept else frozenset()
            withdraw(self.review, vote.voter, [vote], reason="A reason")

    @rule(stage=stages, back=st.sampled_from(SENT_BACK), keep=st.booleans(), said=then)
    def amend_rules(self, stage, back, keep, said):
        chosen = set() if back == "all" else back
        rescreen = Rescreen(
            everything=back == "all",
            advanced="advanced" in chosen,
            codes=chosen - {"advanced"},
            keep_peoples_votes=keep,
        )
        what = {"sends_back": back, "keeps_peoples_votes": keep, "moves_no_decision": not back}
        with self.acting("amendment", stage=stage, **what):
            now = self.ledger.protocol(stage)
            draft = Draft(f"{now.text}- Rule {now.revision}.\n", now.config, stage)
            confirm(self.review, draft, "Kim", reason="Clearer", rescreen=rescreen)
        self.screening_goes_on(said)

    @rule(model=st.sampled_from(("opus", "sonnet")))
    def change_model(self, model):
        with self.acting("new model", moves_no_decision=True):
            now = self.ledger.protocol(TA)
            config = checked_config(now.config.model_dump() | {"models": {"A": model}})
            confirm(self.review, Draft(now.text, config, TA), "Kim", reason="Newer")

    @rule(
        stage=stages,
        setup=st.sampled_from(SETUPS),
        names=st.permutations(PEOPLE),
        by_model=st.booleans(),
    )
    def change_seats(self, stage, setup, names, by_model):
        with self.acting("seats", moves_no_decision=True):
            choose_setup(self.review, setup, *names[:2], "" if by_model else names[2], stage=stage)

    @rule(seat=st.sampled_from(PAIR), said=many_codes)
    def send_packet(self, seat, said):
        with self.acting("packet sent", moves_no_decision=True):
            write_packet(self.review, seat, path := self.new_file(".srdesk"), Progress())
            self.packets.append(path)
            self.colleague_screens(path, said)

    def colleague_screens(self, path, said):
        with unsynced(Review.open(path)) as packet:
            ledger = packet.ledger()
            person, records = ledger.packet.person, ledger.catalogue.records
            ballots = [Ballot(person, r, verdict(c)) for r, c in zip(records, said, strict=False)]
            cast(packet, TA, "vote", ballots)

    @precondition(lambda self: self.packets)
    @rule(place=pick, more=st.none() | many_codes)
    def packet_returns(self, place, more):
        path = one_of(self.packets, place)
        if more:
            self.colleague_screens(path, more)
        with self.acting("packet returned", from_elsewhere=True) as act:
            act.person = merge_packet(self.review, path).person
            act.spoke_on = self.rows_of(*self.ledger.catalogue.records)
            version = self.ledger.version
            merge_packet(self.review, path)
            assert self.ledger.version == version, "the same packet changed something twice"

    @rule(
        number=st.integers(0, 4),
        person=people,
        said=st.sampled_from(("Included", "Excluded", "irrelevant", "included", "excluded")),
    )
    def import_other_tools_votes(self, number, person, said):
        covidence_list = said if said.islower() else None
        note = f'RAYYAN-INCLUSION: {{"{person}"=>"{said}"}}'
        file = saved(self.new_file(".csv"), table([STUDIES[number]], notes=[note]))
        with self.acting("other tool", person=person, from_elsewhere=True) as act:
            act.spoke_on = self.rows_of(*self.ledger.catalogue.records)
            import_votes(self.review, read_other_votes(file, covidence_list))

    @rule(person=people, again=st.booleans())
    def stop_or_resume(self, person, again):
        self.review.actor = person
        with self.acting("early stop", moves_no_decision=True):
            resume_screening(self.review) if again else stop_early(self.review, "Out of time")

    @rule(place=pick, number=st.none() | st.integers(0, 5), supplement=st.booleans(), said=then)
    def add_pdf(self, place, number, supplement, said):
        with self.acting("PDF", stage=FT) as act:
            record = one_of(FT.candidates(self.ledger), place)
            act.refiled = frozenset() if supplement else self.rows_of(record)
            file, doi = (
                self.new_file(".pdf"),
                read_record(self.review, self.ledger, record).citation.doi,
            )
            own = [each.doi for each in STUDIES].index(doi)
            file.write_bytes(pdf(own if number is None else number))
            collect_pdfs(self.review, [file], {file: [record]}, as_supplement=supplement)
        self.screening_goes_on(said)

    @rule(place=pick)
    def remove_pdf(self, place):
        with self.acting("PDF removed", stage=FT) as act:
            record = one_of(filter(self.ledger.pdfs, self.ledger.catalogue.records), place)
            act.refiled = self.rows_of(record)
            detach(self.review, record)

    @rule()
    def give_up_on_reports(self):
        with self.acting("not retrieved", moves_no_decision=True):
            give_up_on_the_rest(self.review)

    @invariant()
    def after_each_change(self):
        if self.checked_at != (version := self.ledger.version):
            self.checked_at = version
            self.the_counts_add_up()
            self.reopening_changes_nothing()

    def the_counts_add_up(self):
        results = read_results(self.review, self.ledger, FT)
        abstracts, reports = (results.statuses[stage] for stage in STAGES)
        counts, labels = prisma_counts(results), Counter(r.label for r in self.seen(TA))
        assert counts["identified"] == self.rows
        assert self.rows - counts["duplicates_removed"] == len(abstracts.fates) == labels.total()
        assert abstracts.count("include", "unclear") == len(reports.fates)
        for status in (abstracts, reports):
            assert status.count(*set(status.fates.values())) == len(status.fates)
            assert sum(map(len, status.waiting.values())) == status.count("pending")
            assert not (
                status.complete and (status.pending or any(c.blocks for c in status.checks))
            )
            held = {r for r in status.fates if self.ledger.outcome(r, status.stage).hold}
            assert held <= status.to_check.keys(), "a record waits on no list"
        assert abstracts.count("exclude") <= labels["exclude"]

    def reopening_changes_nothing(self):
        with Review.open(self.review.path) as again:
            assert again.ledger().outcomes == self.ledger.outcomes
            for afresh, status in zip(
                read_status(again, again.ledger(), FT).up_to, self.status(FT).up_to, strict=True
            ):
                assert (afresh.fates, afresh.checks) == (status.fates, status.checks)
