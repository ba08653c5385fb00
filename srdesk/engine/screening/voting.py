"""The one door for people's votes, whether from a key, a file, a packet or another tool."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from srdesk.engine.errors import ReasonNeeded, UserError
from srdesk.engine.fulltext import read_report
from srdesk.engine.model import (
    NO_REASON,
    ONLY_SCREENING,
    PREVIOUS_VERSION,
    TA,
    Ledger,
    Outcome,
    Protocol,
    Record,
    Role,
    Stage,
    Verdict,
    Vote,
    VotesBroughtIn,
    format_id,
    is_by,
    unwithdrawn,
)
from srdesk.engine.quality import (
    allow_relabelling,
    draw_pilot,
    record_due_draw,
    record_pilot_result,
    widen_pilot,
)
from srdesk.engine.screening.blinding import owes_vote
from srdesk.engine.screening.calibration import is_calibrating
from srdesk.engine.screening.checks import read_checks
from srdesk.engine.screening.seats import (
    own_seat_on,
    reviewers_of,
    seat_of,
    seat_to_fill,
    seated_name,
)
from srdesk.engine.store import Review, add_votes, read_records

# What the person meant to do. The door turns it into a role, or refuses.
Intent = Literal[
    "vote", "adjudicate", "consensus", "pilot", "recheck", "verify", "check", "override"
]

_ROLES: dict[Intent, Role] = {
    "adjudicate": "ADJ",
    "consensus": "CONSENSUS",
    "pilot": "PILOT",
    "recheck": "QC",
    "verify": "VERIFY",
    "check": "CHECK",
    "override": "OVERRIDE",
}


class Seen(NamedTuple):
    """The text that a person judged."""

    source: int
    abstract: bool
    revision: int = 0  # by default the one in force

    @classmethod
    def of(cls, record: Record) -> "Seen":
        return cls(record.lead_source, bool(record.citation.abstract))


class Ballot(NamedTuple):
    person: str
    record: int
    verdict: Verdict
    seen: Seen | None = None  # by default the record as it now is
    seat: Role | None = None  # for a vote from elsewhere, whose voter need not sit here


class EvidenceNeeded(UserError):
    """An exclusion at full text does not say where the report fails."""


def cast(
    review: Review,
    stage: Stage,
    intent: Intent,
    ballots: Sequence[Ballot],
    *,
    reason: str = "",
    origin: VotesBroughtIn | None = None,
    bare_overrides: bool = False,
) -> list[Vote]:
    """Store the ballots as one action, and return the votes so that it can be undone.

    `origin` marks votes that were cast elsewhere, under that place's rules. With `bare_overrides`,
    an override at full text needs no evidence, as in a file of labels.
    """
    with review.writing():
        ledger = review.ledger()
        protocol = ledger.confirmed_protocol(stage)
        if ledger.packet and intent != "vote":
            raise UserError(ONLY_SCREENING)
        if ledger.packet and stage is not ledger.packet.stage:
            raise UserError(
                f"This packet is for {ledger.packet.stage.noun} screening. Vote at that stage."
            )
        if intent in ("pilot", "recheck") and not stage.samples_exclusions:
            raise UserError(
                f"The {intent} belongs to title/abstract screening; full text has none."
            )
        ballots = _as_seen(review, ledger, ballots)
        if origin is None:
            _require_reach(review, ledger, stage, intent, [each.record for each in ballots])
        if stage.reads_reports and origin is None:
            ballots = [_on_the_report(ledger, each) for each in ballots]
        if stage.reads_reports and not (origin or (bare_overrides and intent == "override")):
            ballots = [_with_evidence(review, ledger, stage, each) for each in ballots]
        protocols = {each.revision: each for each in ledger.protocol_history(stage)}
        votes = [_vote(ledger, protocol, protocols, intent, each) for each in ballots]
        if intent == "pilot":
            _check_pilot_labels(review, ledger, votes, reason)
        elif intent not in ("vote", "adjudicate", "consensus"):
            record_due_draw(review)
        entry = add_votes(review, votes, origin)
        if stage.samples_exclusions:
            record_pilot_result(review, [vote.record for vote in votes])
        by_source = review.ledger().votes_by_source
        sources = dict.fromkeys(vote.source for vote in votes)
        return [vote for source in sources for vote in by_source[source] if vote.entry == entry]


def _as_seen(review: Review, ledger: Ledger, ballots: Sequence[Ballot]) -> list[Ballot]:
    """Each with the text that was judged, and the record that has it today."""
    catalogue, found = ledger.catalogue, []
    for ballot in ballots:
        seen = ballot.seen
        record = catalogue.record_of.get(seen.source) if seen else catalogue.resolve(ballot.record)
        if record is None:
            raise UserError(f"{format_id(ballot.record)} is not in the review, or no longer is.")
        if not ballot.person.strip():
            raise UserError("A vote needs the name of the person who casts it.")
        found.append(ballot._replace(record=record))
    unseen = read_records(review, ledger, (each.record for each in found if not each.seen))
    return [each if each.seen else each._replace(seen=Seen.of(next(unseen))) for each in found]


def _require_reach(
    review: Review, ledger: Ledger, stage: Stage, intent: Intent, records: Sequence[int]
) -> None:
    """Refuse a record on which there is nothing of that kind to do."""
    listed = set[int]()
    if intent == "check":
        listed = {each.record for each in read_checks(review, ledger, stage, set(records))}
    for record in records:
        name, outcome = format_id(record), ledger.outcome(record, stage)
        if not stage.is_candidate(ledger, record):
            raise UserError(
                f"{name} has not advanced from title/abstract screening, so it has no full-text "
                "decision. Leave it out, or override that decision first."
            )
        if intent in ("adjudicate", "consensus") and not outcome.conflict:
            raise UserError(f"The reviewers are not in conflict on {name}. Override it instead.")
        if intent == "consensus" and any(vote.by_model for vote in outcome.screening_votes):
            raise UserError(
                f"An AI reviewer voted on {name}, so people alone cannot reach a consensus on it. "
                "Settle it in your own name."
            )
        if intent == "check" and not (record in listed or _is_check(outcome, stage)):
            raise UserError(f"{name} is not on the To check list. Override it instead.")


def _is_check(outcome: Outcome, stage: Stage) -> bool:
    """An answer can be changed, and at full text people check every decision of a model."""
    answered = outcome.override is not None and outcome.override.role == "CHECK"
    return answered or (stage.reads_reports and outcome.by_automation)


def _on_the_report(ledger: Ledger, ballot: Ballot) -> Ballot:
    """A vote from elsewhere is not moved like this: it names the source whose file was read."""
    assert ballot.seen
    holder = ledger.attachments.holder(ledger.catalogue.sources_of[ballot.record])
    return ballot._replace(seen=ballot.seen._replace(source=holder)) if holder else ballot


def _with_evidence(review: Review, ledger: Ledger, stage: Stage, ballot: Ballot) -> Ballot:
    """An exclusion gives the passage that fails, or a note where something is absent."""
    verdict, record = ballot.verdict, ballot.record
    files = ledger.pdfs(record)
    if verdict.label != "exclude" or verdict.quote or verdict.why.strip() or not files:
        return ballot
    outcome = ledger.outcome(record, stage)
    # Whoever settles or confirms may rest on the evidence of a vote that they are shown.
    shown = outcome.counted_votes if outcome.conflict or outcome.screened else []
    for _, vote in shown:
        if vote.code == verdict.code.strip().upper() and (vote.quote or vote.why):
            return ballot._replace(verdict=vote.verdict)
    pages = read_report(review, ledger, record).pages
    if not pages or (verdict.page and pages[verdict.page - 1].pictured):
        return ballot  # there is no text to select
    raise EvidenceNeeded(
        f"Select the passage that excludes {format_id(record)}, or give a note on what it lacks."
    )


def _vote(
    ledger: Ledger,
    protocol: Protocol,
    by_revision: Mapping[int, Protocol],
    intent: Intent,
    ballot: Ballot,
) -> Vote:
    person, record, verdict, seen, role = ballot
    assert seen
    stage, source, under = protocol.stage, seen.source, by_revision.get(seen.revision, protocol)
    role = role or _ROLES.get(intent) or _own_seat(ledger, protocol, person, record)
    # A vote without a reason may come back from a packet after the team has begun to give reasons.
    if verdict.code == NO_REASON:
        under = next((p for p in ledger.protocol_history(stage) if not p.needs_reason), under)
    # A previous version's list gives no reasons, whatever the protocol asks of this one.
    if (person, intent, verdict.code) != (PREVIOUS_VERSION, "override", NO_REASON):
        verdict = verdict._replace(code=under.persons_code(verdict.label, verdict.code))
    voter = seated_name(protocol, person)
    return Vote(stage, under.revision, role, record, source, seen.abstract, voter, False, *verdict)


def _own_seat(ledger: Ledger, protocol: Protocol, person: str, record: int) -> Role:
    if (seat := seat_of(protocol, person)) is None:
        seated = ", ".join(reviewers_of(protocol)) or "no person"
        raise UserError(
            f"{person} is not a reviewer for {protocol.stage.noun} screening (seated: {seated}). "
            "Check the name, or change who screens."
        )
    if seat == "TEAM":
        return seat
    outcome = ledger.outcome(record, protocol.stage)
    # One person is never both reviewers of a record, however the seats were handed on.
    seat = own_seat_on(outcome, person) or seat_to_fill(ledger, protocol.stage, outcome, seat)
    if (held := outcome.vote(seat)) and not held.by_model and not outcome.vote_by(person):
        raise UserError(
            f"{format_id(record)} already has {held.voter}'s vote in this seat. To decide it "
            "otherwise, override it."
        )
    return seat


def _check_pilot_labels(review: Review, ledger: Ledger, votes: Sequence[Vote], reason: str) -> None:
    scope = set(draw_pilot(review))
    changed = [
        vote.record
        for vote in votes
        if (held := ledger.outcome(vote.record, TA).pilot)
        and (held.label, held.code) != (vote.label, vote.code)
    ]
    allow_relabelling(review, changed, reason)
    if outside := [vote.record for vote in votes if vote.record not in scope]:
        if not reason.strip():
            raise ReasonNeeded(
                f"{format_id(outside[0])} is not in the pilot, whose scope is fixed. "
                "Leave it out, or give a reason for widening the pilot."
            )
        widen_pilot(review, reason, outside)


def likely_intent(
    ledger: Ledger, stage: Stage, person: str, record: int, verdict: Verdict
) -> Intent:
    """What a person's word is, where they did not say. Ask them before casting an override."""
    outcome, protocol = ledger.outcome(record, stage), ledger.confirmed_protocol(stage)
    if outcome.hold or outcome.qc_flagged:
        return "check"
    seat = seat_of(protocol, person)
    # A reviewer's word is their own vote until both seats have spoken, so that both get a say.
    if seat and not (outcome.override or outcome.replaced):
        own, seat = own_seat_on(outcome, person), seat_to_fill(ledger, stage, outcome, seat)
        is_open = not (outcome.a and outcome.b) if own else owes_vote(outcome, seat)
        if is_open or is_calibrating(ledger, stage, record):
            return "vote"
    decision, adjudicator = outcome.decision, outcome.adjudicator
    if outcome.conflict and (
        not decision or (decision.votes[0] is adjudicator and is_by(decision.votes[0], person))
    ):
        return "adjudicate"
    if decision and stage.reads_reports and decision.by_automation:
        agrees = verdict.label == decision.label and verdict.code in ("", decision.code)
        if agrees or outcome.by_automation:
            return "verify" if agrees else "check"
    last_word = outcome.override
    return (
        "check"
        if last_word and last_word.role == "CHECK" and is_by(last_word, person)
        else "override"
    )


def likely_intents(
    ledger: Ledger, stage: Stage, person: str, records: Sequence[int], verdict: Verdict
) -> dict[Intent, list[int]]:
    grouped: dict[Intent, list[int]] = {}
    for record in ledger.catalogue.resolve_all(records):
        grouped.setdefault(likely_intent(ledger, stage, person, record, verdict), []).append(record)
    return grouped


def own_vote(outcome: Outcome, intent: Intent, person: str) -> Vote | None:
    """What a person has already given of this kind."""
    vote = outcome.vote_by(person) if intent == "vote" else outcome.vote(_ROLES[intent])
    return vote if vote and not vote.by_model else None


def cast_each(
    review: Review,
    stage: Stage,
    person: str,
    intents: Mapping[Intent, Sequence[int]],
    verdict: Verdict,
) -> list[Vote]:
    """One verdict on many records, as one action."""
    with review.writing():
        return [
            vote
            for intent, records in intents.items()
            for vote in cast(
                review, stage, intent, [Ballot(person, each, verdict) for each in records]
            )
        ]


def withdraw(
    review: Review,
    person: str,
    votes: Sequence[Vote],
    *,
    reason: str = "",
    origin: VotesBroughtIn | None = None,
) -> None:
    """Undo people's votes. Whatever stood before them stands again, and all stay in the history."""
    if any(vote.by_model for vote in votes):
        raise UserError("A model's vote cannot be taken back. Override the decision instead.")
    if other := next((v for v in votes if v.role != "OVERRIDE" and not is_by(v, person)), None):
        raise UserError(f"Only {other.voter} can take this vote back. Override it instead.")
    with review.writing():
        catalogue = review.ledger().catalogue
        labelled = catalogue.records_of(vote.source for vote in votes if vote.role == "PILOT")
        allow_relabelling(review, sorted(labelled), reason)
        add_votes(
            review, [vote._replace(withdraws=vote.id, voter=person) for vote in votes], origin
        )


def remove_override(review: Review, person: str, record: int, stage: Stage) -> None:
    with review.writing():
        votes = unwithdrawn(review.ledger().votes(record, stage))
        withdraw(review, person, [vote for vote in votes if vote.role == "OVERRIDE"])
