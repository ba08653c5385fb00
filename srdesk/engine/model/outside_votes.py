"""Ledger entries of votes that were cast somewhere else."""

from srdesk.engine.model.entries import Fact, Log
from srdesk.engine.model.stage import TA, Stage
from srdesk.engine.model.vote import Role


class PacketOrigin(Fact):
    """Held by a packet, which is a review file of its own: where it came from, and for whom."""

    KIND = "packet_origin"

    review_uid: str
    review_name: str
    revision: int
    person: str
    sender: str
    # For each of its sources, in order: the one that it stands for, and a checksum of that title.
    sources: tuple[tuple[int, int], ...]
    as_of: int = 0  # the review's latest entry when the packet was written
    stage: Stage = TA


class PacketSent(Fact):
    KIND = "packet_sent"

    file: str
    person: str
    role: Role
    revision: int
    records: int
    stage: Stage = TA
    sources: tuple[int, ...] = ()  # one for each record; format 1 does not name them


class ShareTakenBack(Fact):
    """What a packet still holds is open to the others again. Its votes can still come back."""

    KIND = "share_taken_back"
    sent: int  # the entry of the PacketSent


class PacketMerged(Fact):
    KIND = "packet_merged"

    file: str
    person: str
    role: Role
    votes: int
    # By source, when the colleague last touched it, so that an older copy undoes nothing.
    touched: dict[int, str]
    stage: Stage = TA


class VotesImported(Fact):
    KIND = "votes_imported"

    file: str
    tool: str  # "Rayyan", "ASReview" or "Covidence"
    reviewers: dict[str, str]  # each one's seat
    reasons: dict[str, str]  # each one's exclusion code
    covidence_list: str = ""
    votes: int
    votes_entry: int  # the ledger entry that holds them
    further_entries: tuple[int, ...] = ()  # for the later stages
    unmatched: int


class VotesBroughtIn(Fact):
    """The entry that holds votes from a packet or another tool. They are nobody's act here."""

    KIND = "votes_brought_in"
    as_of: int = 0  # the entry whose text they were cast on, if that is known


def imports_by_entry(log: Log) -> dict[int, VotesImported]:
    """By each entry that holds imported votes."""
    facts = log.facts(VotesImported)
    return {entry: fact for fact in facts for entry in (fact.votes_entry, *fact.further_entries)}
