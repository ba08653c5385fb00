"""The RIS files for EndNote and Zotero: one for each decision, and one for ongoing studies."""

from collections.abc import Container, Iterable
from pathlib import Path

from srdesk.engine.files import printable_line
from srdesk.engine.fulltext import unfound_records
from srdesk.engine.model import LABELS, Decision, Label, Ledger, Record, format_id
from srdesk.engine.reports.deliverables.pdf_names import write_pdfs
from srdesk.engine.reports.deliverables.ris_fields import Fields, bibliographic_fields
from srdesk.engine.reports.results import Exporting, Results
from srdesk.engine.reports.wording import decided_by, decision_tag, describe_vote, vote_label
from srdesk.engine.screening import ADVANCED
from srdesk.engine.store import Review

_NAMES: dict[Label, str] = {
    label: f"{number}_{label}.ris" for number, label in enumerate(LABELS, 1)
}
ONGOING = "ongoing.ris"


def _records_by_file(results: Results) -> dict[str, list[int]]:
    """A record without a decision is in none of the files."""
    found: dict[str, list[int]] = {name: [] for name in _NAMES.values()}
    for record in results.fates:
        if decision := results.decision(record):
            name = ONGOING if record in results.ongoing else _NAMES[decision.label]
            found.setdefault(name, []).append(record)
    return found


def write_decision_files(job: Exporting, folder: Path, *, with_pdfs: bool = False) -> None:
    """With PDFs, those of the included records go into a folder beside the files."""

    def entry(record: Record, linked: bool) -> Fields:
        attached = write_pdfs(job, record, folder) if linked else []
        return [*reference(job, record), *(("L1", name) for name in attached)]

    for kind, ids in _records_by_file(job.results).items():
        name, linked = f"{job.results.prefix}_{kind}", kind in (_NAMES["include"], ONGOING)
        records = job.records(f"Writing {name}", ids)
        write_ris(folder / name, (entry(record, with_pdfs and linked) for record in records))


def write_new_only(job: Exporting, path: Path) -> None:
    """What an update adds to a library that holds the previous version's."""
    results = job.results
    new = (
        results.update.new_reports
        if results.update
        else results.flow.whole.screening.having(*ADVANCED)
    )
    shown = [record for record in new if results.decision(record)]
    write_ris(path, (reference(job, each) for each in job.records(f"Writing {path.name}", shown)))


def write_ris(path: Path, references: Iterable[Fields]) -> None:
    with path.open("w", encoding="utf-8", newline="\r\n") as file:
        for number, fields in enumerate(references):
            # EndNote needs the byte order mark; an empty file stays empty.
            file.write("" if number else "\ufeff")
            lines = (
                f"{tag}  - {text}\n" for tag, value in fields if (text := printable_line(value))
            )
            file.write("".join(lines) + "ER  - \n\n")


def reference(job: Exporting, record: Record) -> Fields:
    results = job.results
    decision = results.decision(record.id)
    assert decision is not None
    kind, *fields = bibliographic_fields(job.review, results.ledger, record)
    # Zotero drops LB and ID, so the decision is also a keyword and the ID also in the note.
    keywords = [decision_tag(decision, record.id in results.ongoing)]
    if results.missing:
        keywords.append(f"{results.prefix}-Provisional")
    if results.fates[record.id] == "pending":
        keywords.append(f"{results.prefix}-Pending-Check")
    return [
        kind,
        ("ID", format_id(record.id)),
        ("LB", keywords[0]),
        *(field for field in fields if field[0] not in ("KW", "N1")),
        *(("KW", keyword) for keyword in keywords),
        *(field for field in fields if field[0] == "KW"),
        ("N1", _note(results, record.id, decision)),
        *(field for field in fields if field[0] == "N1"),
    ]


def _note(results: Results, record: int, decision: Decision) -> str:
    outcome, lead = results.outcome(record), decision.votes[0]
    tag = decision_tag(decision, record in results.ongoing)
    waiting = results.waiting_for(record)
    parts = [
        f"srdesk {format_id(record)}",
        tag if decision.advances else f"{tag} ({results.reason(decision.code)})",
        waiting and f"Not final: waits for {waiting}",
        decision.why and f"Reason: {decision.why}",
        lead.quote and f"Quote: “{lead.quote}”" + (f", page {lead.page}" if lead.page else ""),
        f"Decided by {decided_by(decision)}",
        outcome.replaced and f"Replaces: {vote_label(outcome.replaced.votes[0])}",
        *(describe_vote(vote) for vote in dict.fromkeys(v for _, v in outcome.counted_votes)),
        f"Review {results.ledger.review_uid}",
    ]
    return " | ".join(part for part in parts if part)


def write_sought_ris(review: Review, ledger: Ledger, path: Path, hidden: Container[int]) -> None:
    def reference(record: Record) -> Fields:
        kind, *fields = bibliographic_fields(review, ledger, record)
        note = f"srdesk {format_id(record.id)} | Review {ledger.review_uid}"
        return [kind, ("ID", format_id(record.id)), ("N1", note), *fields]

    write_ris(path, map(reference, unfound_records(review, ledger, hidden)))
