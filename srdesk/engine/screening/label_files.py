"""People's votes, labels and overrides as CSV, with the columns id, d, code, why and by."""

from pathlib import Path
from typing import NamedTuple

from srdesk.engine.errors import UserError
from srdesk.engine.files import read_table
from srdesk.engine.model import (
    LABELS,
    UNNAMED_PERSON,
    Ledger,
    Outcome,
    Protocol,
    Stage,
    Verdict,
    format_id,
)
from srdesk.engine.screening.checks import read_checks
from srdesk.engine.screening.seats import reviewers_of, seated_name
from srdesk.engine.screening.voting import Ballot, Intent, cast, own_vote
from srdesk.engine.store import Review

LIMIT_MB = 100


class LabelsImported(NamedTuple):
    imported: int
    unchanged: int


def import_labels(
    review: Review, path: Path, intent: Intent, *, stage: Stage, reason: str = ""
) -> LabelsImported:
    """All of the file, or none of it."""
    rows = read_table(path, required=("id", "d"), limit_mb=LIMIT_MB)
    with review.writing():
        ledger = review.ledger()
        protocol = ledger.confirmed_protocol(stage)
        ballots: dict[tuple[int, str], Ballot] = {}
        for line, cells in rows:
            try:
                record, verdict = _read_row(ledger, protocol, cells)
                person = _person(protocol, intent, cells.get("by", ""))
                # Each reviewer has a vote of their own, but a record has one label or last word.
                key = (record, person if intent == "vote" else "")
                if (
                    ballots.setdefault(key, Ballot(person, record, verdict)).verdict[:2]
                    != verdict[:2]
                ):
                    raise UserError(f"{format_id(record)} has another label on an earlier row")
            except UserError as error:
                raise UserError(
                    f"{path.name}, row {line}: {error}. Nothing was imported; "
                    "correct the row and try again."
                ) from None
        if not ballots:
            raise UserError(f"{path.name} has no labels under its header. Check the file.")
        listed = {each.record for each in read_checks(review, ledger, stage) if each.blocks}
        new = [
            each
            for each in ballots.values()
            if not _repeats(ledger.outcome(each.record, stage), intent, each, protocol)
            or (each.record in listed and intent != "pilot")
        ]
        cast(review, stage, intent, new, reason=reason, bare_overrides=True)
    return LabelsImported(len(new), len(ballots) - len(new))


def _person(protocol: Protocol, intent: Intent, written: str) -> str:
    if written.strip() or intent != "vote":
        return seated_name(protocol, written) or UNNAMED_PERSON
    if len(people := reviewers_of(protocol)) != 1:
        raise UserError("the column by must name the reviewer whose vote it is")
    return people[0]


def _read_row(ledger: Ledger, protocol: Protocol, cells: dict[str, str]) -> tuple[int, Verdict]:
    record = ledger.catalogue.named(cells["id"])
    if record is None:
        raise UserError(f"this review has no record “{cells['id'][:40]}”")
    label = next((label for label in LABELS if label == cells["d"].strip().casefold()), None)
    if label is None:
        raise UserError(f"d must be include, unclear or exclude, not “{cells['d'][:40]}”")
    code = protocol.persons_code(label, cells.get("code", ""))
    return record, Verdict(label, code, cells.get("why", "").strip())


def _repeats(outcome: Outcome, intent: Intent, ballot: Ballot, protocol: Protocol) -> bool:
    held = own_vote(outcome, intent, ballot.person)
    said = (*ballot.verdict[:3], ballot.person, protocol.revision)
    return held is not None and (held.label, held.code, held.why, held.voter, held.revision) == said
