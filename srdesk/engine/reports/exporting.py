"""Writing a stage's whole set of deliverables, all or nothing."""

from dataclasses import dataclass
from pathlib import Path

from srdesk.engine.dedup.report import write_duplicates_csv
from srdesk.engine.files.writing import replacing
from srdesk.engine.model.errors import UserError
from srdesk.engine.model.progress import Progress
from srdesk.engine.model.text import counted
from srdesk.engine.model.vote import Stage
from srdesk.engine.reports.counts import write_counts_json
from srdesk.engine.reports.log import write_log
from srdesk.engine.reports.results import Exporting, Results, read_results
from srdesk.engine.reports.ris import write_decision_files
from srdesk.engine.store.review import Review


@dataclass(frozen=True)
class Exported:
    folder: Path
    files: list[str]
    results: Results
    notes: list[str]  # what a person should know before using the files


def export(
    review: Review, folder: Path, stage: Stage = "ta", *, progress: Progress | None = None
) -> Exported:
    ledger = review.ledger()
    if stage == "ft":
        raise UserError("Full-text assessment has not begun, so there is nothing to export.")
    results = read_results(review, ledger, stage)
    job = Exporting(review, results, progress or Progress())
    with replacing(folder) as scratch:

        def named(name: str) -> Path:
            return scratch / f"{results.prefix}_{name}"

        write_decision_files(job, scratch)
        write_log(job, named("screening_log.xlsx"))
        write_counts_json(results, named("prisma_counts.json"))
        write_duplicates_csv(review, ledger, named("duplicates.csv"))
        files = sorted(path.name for path in scratch.iterdir())
    return Exported(folder, files, results, _notes(results))


def export_references(
    review: Review, folder: Path, stage: Stage = "ta", *, progress: Progress | None = None
) -> Exported:
    """Only the three RIS files."""
    results = read_results(review, review.ledger(), stage)
    with replacing(folder) as scratch:
        write_decision_files(Exporting(review, results, progress or Progress()), scratch)
        files = sorted(path.name for path in scratch.iterdir())
    return Exported(folder, files, results, _notes(results))


def _notes(results: Results) -> list[str]:
    notes = []
    pending = results.tally.having("pending")
    held_back = sum(results.decision(record) is not None for record in pending)
    if undecided := len(pending) - held_back:
        notes.append(
            f"The RIS files leave out {counted(undecided, 'record')} without a decision. "
            "The log lists them on its Pending sheet."
        )
    if held_back:
        notes.append(
            f"The exclude file holds {counted(held_back, 'exclusion')} that a check may still "
            f"reverse, with the keyword {results.prefix}-Pending-Check."
        )
    return notes
