"""Pilot labels and overrides as CSV, with the columns id, d, code, why and by."""

from pathlib import Path
from typing import NamedTuple

from srdesk.engine.errors import UserError
from srdesk.engine.files import read_table
from srdesk.engine.model import (
    LABELS,
    UNNAMED_PERSON,
    Ledger,
    Protocol,
    Role,
    Stage,
    Verdict,
    Vote,
    format_id,
)
from srdesk.engine.screening.voting import Ballot, cast
from srdesk.engine.store import Review, read_records

LIMIT_MB = 100


class LabelsImported(NamedTuple):
    imported: int
    unchanged: int


def import_labels(
    review: Review, path: Path, role: Role, *, stage: Stage, reason: str = ""
) -> LabelsImported:
    """All of the file, or none of it."""
    rows = read_table(path, required=("id", "d"), limit_mb=LIMIT_MB)
    with review.writing():
        ledger = review.ledger()
        protocol = ledger.confirmed_protocol(stage)
        labels: dict[int, tuple[Verdict, str]] = {}
        for line, cells in rows:
            try:
                record, verdict = _read_row(ledger, protocol, cells)
                voter = cells.get("by", "").strip() or UNNAMED_PERSON
                if labels.setdefault(record, (verdict, voter))[0][:2] != verdict[:2]:
                    raise UserError(f"{format_id(record)} has another label on an earlier row")
            except UserError as error:
                raise UserError(
                    f"{path.name}, row {line}: {error}. Nothing was imported; "
                    "correct the row and try again."
                ) from None
        if not labels:
            raise UserError(f"{path.name} has no labels under its header. Check the file.")
        new = [
            record
            for record, (verdict, voter) in labels.items()
            if not _repeats(ledger.outcome(record, stage).vote(role), verdict, voter, protocol)
            or ledger.outcome(record, stage).merge_clash
        ]
        ballots = [Ballot(each, *labels[each.id]) for each in read_records(review, ledger, new)]
        cast(review, role, ballots, stage=stage, reason=reason)
    return LabelsImported(len(new), len(labels) - len(new))


def _read_row(ledger: Ledger, protocol: Protocol, cells: dict[str, str]) -> tuple[int, Verdict]:
    record = ledger.catalogue.named(cells["id"])
    if record is None:
        raise UserError(f"this review has no record “{cells['id'][:40]}”")
    label = next((label for label in LABELS if label == cells["d"].strip().casefold()), None)
    if label is None:
        raise UserError(f"d must be include, unclear or exclude, not “{cells['d'][:40]}”")
    code = protocol.checked_code(label, cells.get("code", ""))
    return record, Verdict(label, code, cells.get("why", "").strip())


def _repeats(held: Vote | None, verdict: Verdict, voter: str, protocol: Protocol) -> bool:
    said = (*verdict[:3], voter, protocol.revision)
    return held is not None and (held.label, held.code, held.why, held.voter, held.revision) == said
