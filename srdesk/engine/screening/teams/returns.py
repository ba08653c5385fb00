"""Bringing a colleague's work into the review, from a reply or from the whole packet."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from srdesk.engine.errors import UserError
from srdesk.engine.model import (
    SCREENING,
    Fact,
    Ledger,
    NoteWritten,
    PacketMerged,
    PacketOrigin,
    Protocol,
    RecordCorrected,
    Role,
    SentBackLate,
    Stage,
    Tagged,
    Vote,
    VotesBroughtIn,
    counted,
    is_by,
    same_person,
    settle,
    unwithdrawn,
)
from srdesk.engine.screening.seats import own_seat_on, seat_of, seat_to_fill
from srdesk.engine.screening.teams.packets import title_checksum
from srdesk.engine.screening.teams.replies import LastWord, PacketReply, read_reply
from srdesk.engine.screening.voting import Ballot, Seen, cast, withdraw
from srdesk.engine.store import Review, entry_times, identifiers


class Merged(NamedTuple):
    person: str
    role: Role
    votes: int  # new or changed
    unchanged: int
    unscreened: int
    gone: int  # votes on records whose import was undone since
    voided: int = 0  # among the new votes, those that a later amendment sends back
    other_pdf: int = 0  # votes on a PDF that was replaced or removed since

    @property
    def message(self) -> str:
        said = f"{counted(self.votes, 'new vote')} from {self.person}"
        said += f", and {self.unchanged:,} already here." if self.unchanged else "."
        if self.unscreened:
            said += f" The packet has {counted(self.unscreened, 'record')} still to screen."
        if self.gone:
            said += f" Left out: {counted(self.gone, 'vote')} on records that are no longer here."
        if self.other_pdf:
            said += f" Left out: {counted(self.other_pdf, 'vote')} on a PDF that has changed since."
        if self.voided:
            said += (
                f" The protocol was amended since, so {counted(self.voided, 'record')} must be "
                f"screened again. Send {self.person} a new packet for that."
            )
        return said


def merge_packet(review: Review, path: Path) -> Merged:
    """It can be done again with any copy: only what the colleague did later changes anything."""
    reply = read_reply(path)
    origin, stage = reply.origin, reply.origin.stage
    own = {place: source for place, (source, _) in enumerate(origin.sources, 1)}
    words = {own[place]: word for place, word in reply.words.items() if place in own}
    with review.writing():
        ledger = review.ledger()
        role = _checked_seat(review, ledger, reply, path.name)
        present = words.keys() & ledger.catalogue.record_of.keys()
        known = _last_known(review, ledger, origin, present)
        newer = {each: words[each] for each in sorted(present) if words[each].time > known[each]}
        refiled = {each for each in newer if _was_refiled(ledger, origin, each)}
        _copy_marks(review, ledger, reply, own)
        usable = {each: word for each, word in newer.items() if each not in refiled}
        changed, cast_here = _bring_in(review, origin, role, usable)
        if newer:
            review.append(
                PacketMerged(
                    file=path.name,
                    person=origin.person,
                    role=role,
                    votes=changed,
                    touched={each: word.time for each, word in newer.items()},
                    stage=stage,
                )
            )
        _send_back_late(review, stage, origin.revision, cast_here)
        is_current = review.ledger().policies[stage].is_current
    return Merged(
        origin.person, role, changed, len(present - refiled) - changed, reply.unscreened,
        gone=len(words) - len(present), voided=sum(not is_current(vote) for vote in cast_here),
        other_pdf=len(refiled),
    )  # fmt: skip


def _checked_seat(review: Review, ledger: Ledger, reply: PacketReply, name: str) -> Role:
    origin = reply.origin
    # Two copies of one review share its identity, but may have imported different files since.
    here = {source: title_checksum(title) for source, _, _, title in identifiers(review)}
    if origin.review_uid != ledger.review_uid or not set(origin.sources) <= here.items():
        raise UserError(
            f"{name} belongs to another review, “{origin.review_name}”. Open that review to "
            "merge it."
        )
    protocol = ledger.confirmed_protocol(origin.stage)
    if reply.revision != origin.revision or origin.revision > protocol.revision:
        raise UserError(
            f"{name} was screened under a revision of the protocol that this review does not have. "
            f"Send {origin.person} a new packet."
        )
    # A team has room for any number of votes, also those of a member who has left it.
    if (role := "TEAM" if protocol.team else seat_of(protocol, origin.person)) is None:
        raise UserError(f"{origin.person} no longer has a seat. Give them one, then merge again.")
    return role


def _was_refiled(ledger: Ledger, origin: PacketOrigin, source: int) -> bool:
    """A full-text vote is bound to the file that was read."""
    if not origin.stage.reads_reports:
        return False
    sent = {file.sha256 for file in ledger.attachments.files([source], origin.as_of + 1)}
    return not sent <= {file.sha256 for file in ledger.pdfs(ledger.catalogue.record_of[source])}


def _merges(ledger: Ledger, origin: PacketOrigin) -> list[tuple[int, PacketMerged]]:
    return [
        (each.entry.id, each.fact)
        for each in ledger.log.logged(PacketMerged)
        if each.fact.stage is origin.stage and same_person(each.fact.person, origin.person)
    ]


def _last_known(
    review: Review, ledger: Ledger, origin: PacketOrigin, sources: set[int]
) -> dict[int, str]:
    """When the person last spoke on each source's record, in a packet or at the desk here."""
    known = dict.fromkeys(sources, "")
    # Format 1 does not mark a packet's votes, but each merge is logged after its own.
    merged_at = dict.fromkeys(sources, 0)
    for entry, merge in _merges(ledger, origin):
        for source in merge.touched.keys() & sources:
            known[source], merged_at[source] = merge.touched[source], entry
    at_desk = {
        source: max(entries)
        for source in sources
        if (
            entries := [
                vote.entry
                for vote in ledger.votes(ledger.catalogue.record_of[source], origin.stage)
                if _is_theirs(vote, origin) and vote.entry > merged_at[source]
                if vote.entry not in ledger.events.brought_in
            ]
        )
    }
    times = entry_times(review, at_desk.values())
    return known | {source: max(known[source], times[entry]) for source, entry in at_desk.items()}


def _is_theirs(vote: Vote, origin: PacketOrigin) -> bool:
    return vote.role in SCREENING and is_by(vote, origin.person)


def _bring_in(
    review: Review, origin: PacketOrigin, seat: Role, words: Mapping[int, LastWord]
) -> tuple[int, list[Vote]]:
    """Make the votes here equal to the colleague's. Returns how many changed, and those cast."""
    ledger, person, stage, ballots = review.ledger(), origin.person, origin.stage, []
    taken_back: list[Vote] = []
    # Advances come last, so that they stand where two of the packet's records are now one.
    doubt = {"exclude": 1, "unclear": 2, "include": 3, None: 0}
    for source, word in sorted(words.items(), key=lambda pair: doubt[pair[1].label]):
        record = ledger.catalogue.record_of[source]
        held = [v for v in unwithdrawn(ledger.votes(record, stage)) if _is_theirs(v, origin)]
        latest = max(held, key=lambda vote: vote.id, default=None)
        advanced_twin = (
            latest is not None
            and latest.advances
            and latest.entry in ledger.events.brought_in
            and latest.source not in words
            and ledger.policies[stage].is_current(latest)
        )
        if (verdict := word.verdict) is None:
            taken_back += (vote for vote in held if vote.source == source)
        elif verdict.label != "exclude" or not advanced_twin:
            seen = Seen(source, word.saw_abstract, origin.revision)
            role = _role_on(ledger, origin, record, seat)
            ballots.append(Ballot(person, record, verdict, seen, role))
    brought_in = VotesBroughtIn(as_of=origin.as_of)
    withdraw(review, person, taken_back, origin=brought_in)
    votes = cast(review, stage, "vote", ballots, origin=brought_in)
    return len({vote.source for vote in (*taken_back, *votes)}), votes


def _role_on(ledger: Ledger, origin: PacketOrigin, record: int, seat: Role) -> Role:
    """Where somebody else has voted in their seat meanwhile, theirs counts beside that vote."""
    outcome = ledger.outcome(record, origin.stage)
    if seat == "TEAM":
        return seat
    if own := own_seat_on(outcome, origin.person):
        return own
    seat = seat_to_fill(ledger, origin.stage, outcome, seat)
    held = outcome.vote(seat)
    return "TEAM" if held and not held.by_model else seat


def _send_back_late(review: Review, stage: Stage, revision: int, votes: Sequence[Vote]) -> None:
    """Votes from an earlier revision fare as if they had been there when it was amended."""
    records = sorted({vote.record for vote in votes})
    history = reversed(review.ledger().log.logged(Protocol))
    amended_at = {each.fact.revision: each.entry.id for each in history if each.fact.stage is stage}
    for later, amendment in sorted(review.ledger().policies[stage].amendments.items()):
        if later <= revision or (rescreen := amendment.rescreen) is None or rescreen.everything:
            continue
        ledger = review.ledger()
        policy, sources = ledger.policies[stage].before(later), set[int]()
        again, half_screened, voided = 0, 0, Counter[str]()
        for record in records:
            earlier = [vote for vote in ledger.votes(record, stage) if vote.revision < later]
            outcome = settle(earlier, policy, ledger.catalogue.lineage(record))
            own = frozenset(ledger.catalogue.sources_of[record])
            if own <= amendment.sent_back or not rescreen.sends_back(outcome.decision):
                continue
            sources |= own
            voids = amendment._replace(sent_back=own).voids
            if lost := [vote for _, vote in outcome.counted_votes if voids(vote)]:
                again += 1
                half_screened += any(vote.entry < amended_at[later] for vote in earlier)
                voided.update(vote.voter for vote in lost if not vote.by_model)
        if sources:
            review.append(
                SentBackLate(
                    stage=stage,
                    revision=later,
                    sources=frozenset(sources),
                    again=again,
                    half_screened=half_screened,
                    voided=voided,
                )
            )


def _copy_marks(review: Review, ledger: Ledger, reply: PacketReply, own: Mapping[int, int]) -> None:
    """The colleague's notes, corrections and tags, each as often as they made it."""
    person = reply.origin.person
    held = Counter(
        entry.detail
        for kind in (NoteWritten, RecordCorrected, Tagged)
        for entry in ledger.log.by_kind.get(kind.KIND, ())
        if entry.actor == person
    )
    marks: list[Fact] = [
        fact.model_copy(update={"source": own[fact.source]})
        for facts in (reply.notes, reply.corrections)
        for fact in facts
        if fact.source in own
    ]
    for tag in reply.tags:
        if sources := tuple(own[each] for each in tag.sources if each in own):
            marks.append(tag.model_copy(update={"sources": sources}))
    for mark in marks:
        held[detail := mark.model_dump_json()] -= 1
        if held[detail] < 0:
            review.append(mark, person)
