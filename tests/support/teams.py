"""A team's review, and colleagues who work in packets."""

from srdesk.engine.model import TA
from srdesk.engine.progress import Progress
from srdesk.engine.screening import Ballot, Lineup, cast, choose_lineup
from srdesk.engine.screening.teams import write_packet, write_reply
from srdesk.engine.store import Review
from tests.support.reviews import add_records, confirm_protocol, study, verdict

TEAM = ("Kim", "Lee", "Max")


def with_team(review, count, people=TEAM):
    records = add_records(review, [study(n) for n in range(count)])
    confirm_protocol(review)
    choose_lineup(review, Lineup("team", people, people[0]), TA)
    review.actor = people[0]
    return records


def vote(review, person, codes, stage=TA, intent="vote"):
    ballots = [Ballot(person, record, verdict(code)) for record, code in codes.items()]
    return cast(review, stage, intent, ballots)


def send(review, person, stage=TA, portion=None):
    """Returns the packet's path, and its records."""
    path = review.path.with_name(f"{person}-{review.ledger().version}.srdesk")
    write_packet(review, person, path, Progress(), stage, portion)
    with Review.open(path) as packet:
        return path, packet.ledger().catalogue.records


def answer(path, codes):
    """The colleague votes, and saves a reply under a new name."""
    with Review.open(path) as packet:
        origin = packet.ledger().packet
        vote(packet, origin.person, codes, origin.stage)
        reply = path.with_suffix(f".{packet.ledger().version}.srreply")
        write_reply(packet, reply)
    return reply
