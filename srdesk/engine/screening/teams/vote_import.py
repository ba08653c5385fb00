"""Giving votes from another tool to the records that are here. It adds no record."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from srdesk.engine.errors import UserError
from srdesk.engine.model import (
    ADVANCE_CODES,
    FT,
    PAIR,
    SCREENING,
    TA,
    Ledger,
    Protocol,
    Role,
    Stage,
    Verdict,
    VotesBroughtIn,
    VotesImported,
    format_id,
    imports_by_entry,
    is_by,
    letters,
    same_person,
    unwithdrawn,
)
from srdesk.engine.screening.seats import (
    OTHER_SEAT,
    has_voted_in,
    reviewers_of,
    seat_of,
    seat_people,
)
from srdesk.engine.screening.shares import shares_out
from srdesk.engine.screening.teams.other_tools import OtherVotes, Said, VotedRow
from srdesk.engine.screening.teams.row_matching import Matcher
from srdesk.engine.screening.voting import Ballot, Seen, cast
from srdesk.engine.store import Review, read_records

_ByRecord = dict[int, list[tuple[Said, Seen]]]


class Plan(NamedTuple):
    seats: Mapping[str, Role]  # a reviewer without one is left out
    codes: Mapping[str, str]  # by reason; any other gets the last code


class Unmatched(NamedTuple):
    file: str
    position: int
    title: str
    why: str


class Imported(NamedTuple):
    tool: str
    seats: Mapping[str, Role]
    imported: int
    unchanged: int
    left_out: Mapping[str, int]  # by reviewer, the votes of those without a seat
    unmatched: list[Unmatched]


def coded_stage(votes: OtherVotes) -> Stage:
    """The stage whose exclusion codes the file's reasons belong to."""
    return FT if votes.covidence_list in ("included", "excluded") else TA


def default_plan(ledger: Ledger, votes: OtherVotes) -> Plan:
    protocol = ledger.confirmed_protocol(TA)
    spellings = {
        letters(name): code.code
        for code in ledger.confirmed_protocol(coded_stage(votes)).codes
        for name in (code.label, code.short, code.code)
    }
    codes = {each: spellings[letters(each)] for each in votes.reasons if letters(each) in spellings}
    if votes.covidence_list:
        # Its lists hold what the team agreed on, and nobody's own vote.
        return Plan(dict.fromkeys(votes.reviewers, "OVERRIDE"), codes)
    seats = {name: seat for name in votes.reviewers if (seat := seat_of(protocol, name))}
    free = [seat for seat in PAIR if seat not in seats.values() and not _in_use(ledger, seat)]
    free.sort(key=lambda seat: _has_votes(ledger, seat))
    newcomers = [name for name in votes.reviewers if name not in seats]
    if protocol.team or len(newcomers) > len(free):
        return Plan(dict.fromkeys(votes.reviewers, "TEAM"), codes)
    return Plan(seats | dict(zip(newcomers, free, strict=False)), codes)


def likely_code(protocol: Protocol, reason: str) -> str:
    """For a person to confirm: the code that shares most words with a reason."""
    words = set(map(letters, reason.split())) - {"wrong", "ineligible", "not", "study", ""}
    shared = {
        code.code: len(words & set(map(letters, f"{code.short} {code.label}".split())))
        for code in reversed(protocol.codes)
    }
    return max(shared, key=shared.__getitem__)


def _in_use(ledger: Ledger, seat: Role) -> bool:
    """Whether a newcomer would displace a person's vote in it, or a packet that is out."""
    holder = ledger.confirmed_protocol(TA).person_in(seat)
    votes = (outcome.vote(seat) for outcome in ledger.outcomes[TA].values())
    return any(vote and not vote.by_model and vote.role != "TEAM" for vote in votes) or any(
        same_person(share.person, holder) for share in shares_out(ledger, TA)
    )


def _has_votes(ledger: Ledger, seat: Role) -> bool:
    return any(outcome.vote(seat) for outcome in ledger.outcomes[TA].values())


def import_votes(review: Review, votes: OtherVotes, plan: Plan | None = None) -> Imported:
    """All of the file, or none of it. Doing it again changes only what changed in the file."""
    with review.writing():
        seats, codes = plan or default_plan(review.ledger(), votes)
        if not seats:
            raise UserError(
                f"Nobody in {votes.name} has a seat. Give one of its reviewers a seat, in the "
                "window under Screening."
            )
        by_record, unmatched = _matched(review, votes)
        if not by_record:
            raise UserError(
                f"No row of {votes.name} matches a record here. Import the records first; the "
                "same file will do."
            )
        seats = _seat(review, seats)
        ledger = review.ledger()
        earlier, entries, new, unchanged = imports_by_entry(ledger.log), [], 0, 0
        for stage in coded_stage(votes).up_to:
            wanted = list(_ballots(ledger, stage, votes, by_record, Plan(seats, codes)))
            ballots = [
                each for each in wanted if not _is_known(ledger, stage, each, votes, earlier)
            ]
            if cast_here := cast(review, stage, "vote", ballots, origin=VotesBroughtIn()):
                entries.append(cast_here[0].entry)
            new, unchanged = new + len(ballots), unchanged + len(wanted) - len(ballots)
        if entries:
            review.append(
                VotesImported(
                    file=votes.name,
                    tool=votes.tool,
                    reviewers=dict(seats),
                    reasons=dict(codes),
                    covidence_list=votes.covidence_list or "",
                    votes=new,
                    votes_entry=entries[0],
                    further_entries=tuple(entries[1:]),
                    unmatched=len(unmatched),
                )
            )
    left_out = Counter({name: n for name, n in votes.reviewers.items() if name not in seats})
    return Imported(votes.tool, seats, new, unchanged, left_out, unmatched)


def _matched(review: Review, votes: OtherVotes) -> tuple[_ByRecord, list[Unmatched]]:
    ledger = review.ledger()
    matcher, catalogue = Matcher(review, ledger), ledger.catalogue
    rows: dict[int, list[tuple[VotedRow, list[int]]]] = {}
    unmatched = []
    for row in votes.rows:
        sources = matcher.sources_for(row)
        if len(records := sorted(catalogue.records_of(sources))) == 1:
            rows.setdefault(records[0], []).append((row, sources))
        else:
            unmatched.append(_unmatched(row, records))
    by_record: _ByRecord = {}
    for record in read_records(review, ledger, rows):
        for row, sources in rows[record.id]:
            # A vote stays with the row that it names, should the record be split.
            seen = Seen.of(record)
            seen = seen if seen.source in sources else seen._replace(source=sources[0])
            by_record.setdefault(record.id, []).extend((said, seen) for said in row.votes)
    return by_record, unmatched


def _unmatched(row: VotedRow, records: list[int]) -> Unmatched:
    why = f"could be {' or '.join(map(format_id, records[:5]))}" if records else "no such record"
    return Unmatched(row.file, row.position, row.citation.title, why)


def _seat(review: Review, seats: Mapping[str, Role]) -> Mapping[str, Role]:
    """Returns the seats as they were given: with a team, every reviewer joins it."""
    ledger = review.ledger()
    protocol = ledger.confirmed_protocol(TA)
    team: list[str] = []
    if protocol.team or "TEAM" in seats.values():
        seats = {name: "TEAM" if seat in PAIR else seat for name, seat in seats.items()}
        team = reviewers_of(protocol)
        for name, seat in seats.items():
            team += [name] * (seat == "TEAM" and not any(same_person(name, n) for n in team))
        if len(team) == 1:
            raise UserError(
                f"Other people have voted in both seats. Seat a team with {team[0]} in it, and "
                "import the file again."
            )
    names: dict[Role, str | None] = {
        seat: name for name, seat in reversed([*seats.items()]) if seat not in ("OVERRIDE", "TEAM")
    }
    for name, seat in seats.items():
        if seat in PAIR and has_voted_in(ledger, OTHER_SEAT[seat], name, TA):
            raise UserError(f"{name} has voted in the other seat. Keep them in that one.")
    alone = "A" in names and "B" not in names
    if alone and not protocol.person_in("B") and not _has_votes(ledger, "B"):
        names["B"] = None
    if names or team:
        seat_people(review, names, TA, team)
    return seats


def _ballots(
    ledger: Ledger, stage: Stage, votes: OtherVotes, by_record: _ByRecord, plan: Plan
) -> Iterator[Ballot]:
    protocol = ledger.confirmed_protocol(stage)
    for record, rows in by_record.items():
        # Of several votes for one seat, as from rows that were merged here, doubt favours it.
        in_order = sorted(rows, key=lambda pair: pair[0].label != "exclude")
        by_seat = {
            (seat, each.reviewer.casefold() if seat == "TEAM" else ""): (each, seen)
            for each, seen in in_order
            if (seat := plan.seats.get(each.reviewer))
        }
        for (seat, _), (said, seen) in by_seat.items():
            # Whatever was assessed in full had advanced on its abstract.
            here = said if stage is coded_stage(votes) else Said(said.reviewer, "include")
            yield Ballot(said.reviewer, record, _verdict(protocol, here, plan.codes), seen, seat)


def _verdict(protocol: Protocol, said: Said, codes: Mapping[str, str]) -> Verdict:
    if said.label != "exclude":
        return Verdict(said.label, ADVANCE_CODES[said.label])
    mapped = {codes.get(reason) for reason in said.reasons}
    code = next((each for each in protocol.codes if each.code in mapped), protocol.codes[-1])
    return Verdict("exclude", code.code, ", ".join(said.reasons))


def _is_known(
    ledger: Ledger,
    stage: Stage,
    ballot: Ballot,
    votes: OtherVotes,
    imports: Mapping[int, VotesImported],
) -> bool:
    """Then it is not cast again, so that what the person has changed here since stays."""
    earlier = [
        each
        for each in ledger.votes(ballot.record, stage)
        if each.entry in imports and is_by(each, ballot.person)
        if each.role == ballot.seat or (ballot.seat == "TEAM" and each.role in SCREENING)
    ]
    last = max(earlier, key=lambda each: each.id, default=None)
    if last is None:
        return False
    if not ledger.policies[stage].is_current(last):
        # An amendment sent it back. The file may answer that, but not over a newer vote.
        standing = unwithdrawn(ledger.votes(ballot.record, stage))
        newer = any(is_by(each, ballot.person) and each.id > last.id for each in standing)
        return newer and last.label == ballot.verdict.label
    # A study in two of Covidence's lists has a duplicate there, and doubt favours it.
    in_other_list = imports[last.entry].covidence_list != (votes.covidence_list or "")
    return last.verdict[:3] == ballot.verdict[:3] or (
        in_other_list and last.advances and ballot.verdict.label == "exclude"
    )
