"""Ledger entries of votes that were cast somewhere else."""

from srdesk.engine.model.entries import Fact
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


class PacketSent(Fact):
    KIND = "packet_sent"

    file: str
    person: str
    role: Role
    revision: int
    records: int


class PacketMerged(Fact):
    KIND = "packet_merged"

    file: str
    person: str
    role: Role
    votes: int
    # By source, when the colleague last touched it, so that an older copy undoes nothing.
    touched: dict[int, str]


class VotesImported(Fact):
    KIND = "votes_imported"

    file: str
    tool: str  # "Rayyan", "ASReview" or "Covidence"
    reviewers: dict[str, str]  # each one's seat
    reasons: dict[str, str]  # each one's exclusion code
    covidence_list: str = ""
    votes: int
    votes_entry: int  # the ledger entry that holds them
    unmatched: int
