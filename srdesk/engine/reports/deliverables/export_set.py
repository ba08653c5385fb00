"""Writing a stage's whole set of deliverables, all or nothing."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from srdesk.engine.ai import write_audit_csv
from srdesk.engine.files import Edits, files_under, replacing
from srdesk.engine.fulltext import write_not_retrieved_csv
from srdesk.engine.model import FT, Stage, counted, format_id
from srdesk.engine.progress import Progress
from srdesk.engine.records import doubtful_pairs, write_duplicates_csv
from srdesk.engine.reports.deliverables.corpus import write_corpus
from srdesk.engine.reports.deliverables.count_files import write_counts_json, write_counts_markdown
from srdesk.engine.reports.deliverables.excel_log import write_log
from srdesk.engine.reports.deliverables.methods_files import methods_markdown, write_methods_docx
from srdesk.engine.reports.deliverables.pdf_names import pdf_pattern
from srdesk.engine.reports.deliverables.ris_files import write_decision_files
from srdesk.engine.reports.deliverables.supplement import Extra, write_supplement
from srdesk.engine.reports.figure.boxes import diagram
from srdesk.engine.reports.figure.layout import Drawing, lay_out
from srdesk.engine.reports.figure.svg import write_svg
from srdesk.engine.reports.methods.sections import read_methods
from srdesk.engine.reports.methods.slots import MARK
from srdesk.engine.reports.results import Exporting, Results, read_results
from srdesk.engine.store import Review

# Paints the figure into a PNG and a PDF file. That takes Qt, so the caller brings it.
Painter = Callable[[Drawing, Path, Path], None]

_LOG, _COUNTS = "screening_log.xlsx", "prisma_counts.json"
_PNG, _PDF = "prisma_flow.png", "prisma_flow.pdf"
_MARKDOWN, _WORD = "methods_selection.md", "methods_selection.docx"
_AUDIT = "audit_report.csv"
_NOT_ALWAYS_WRITTEN = (_PNG, _PDF, _MARKDOWN, _WORD, _AUDIT)


@dataclass(frozen=True)
class Choices:
    only_references: bool = False  # the three RIS files, unless the rest would go stale
    with_pdfs: bool = False  # of the included records, linked from their RIS file
    in_supplement: frozenset[Extra] = frozenset()


@dataclass(frozen=True)
class Exported:
    folder: Path
    files: list[str]
    results: Results
    notes: list[str]  # what a person should know before using the files


def export(
    review: Review,
    folder: Path,
    stage: Stage | None,
    choices: Choices | None = None,
    *,
    paint: Painter | None = None,
    progress: Progress | None = None,
) -> Exported:
    choices, results = choices or Choices(), read_results(review, review.ledger(), stage)
    job, prefix = Exporting(review, results, progress or Progress()), results.prefix
    notes = list(_notes(results))
    stale = [pdf_pattern(prefix), *(f"{prefix}_{name}" for name in _NOT_ALWAYS_WRITTEN)]
    edits = Edits()
    with replacing(folder, stale, edits) as scratch:
        write_decision_files(job, scratch, with_pdfs=choices.with_pdfs)
        if not choices.only_references or _holds_more_than_references(folder, prefix):
            notes += _write_the_rest(job, scratch, choices, paint)
        files = files_under(scratch)
    return Exported(folder, files, results, [*edits.notes, *notes])


def _holds_more_than_references(folder: Path, prefix: str) -> bool:
    names = (_COUNTS, _LOG, *_NOT_ALWAYS_WRITTEN)
    return any((folder / f"{prefix}_{name}").exists() for name in names)


def _write_the_rest(
    job: Exporting, scratch: Path, choices: Choices, paint: Painter | None
) -> Iterator[str]:
    """Yields notes."""
    review, results, ledger = job.review, job.results, job.results.ledger

    def named(name: str) -> Path:
        return scratch / f"{results.prefix}_{name}"

    write_log(job, named(_LOG))
    write_counts_json(results, named(_COUNTS))
    write_counts_markdown(results, named("prisma_counts.md"))
    job.progress.checkpoint("Drawing the figure")
    drawing = lay_out(diagram(results))
    write_svg(drawing, named("prisma_flow.svg"))
    if paint:
        paint(drawing, named(_PNG), named(_PDF))

    job.progress.checkpoint("Writing the methods text")
    if methods := read_methods(review, results):
        named(_MARKDOWN).write_text(methods_markdown(methods), "utf-8")
        write_methods_docx(methods, results, named(_WORD))
        if left := len(methods.open_slots):
            yield f"The methods text has {counted(left, 'place')} marked {MARK}."
    else:
        yield "No methods text is written while the counts are provisional."

    if left_out := write_corpus(job, named("literature_corpus.yaml")):
        yield (
            f"The literature corpus leaves out {counted(len(left_out), 'record')} without a title, "
            f"an author or a year: {_ids(left_out)}."
        )
    write_duplicates_csv(review, ledger, named("duplicates.csv"))
    write_audit_csv(review, ledger, named(_AUDIT))
    if pairs := len(doubtful_pairs(ledger)):
        yield f"Nobody has settled {counted(pairs, 'pair')} of records that may be duplicates."
    if results.stage is FT:
        write_not_retrieved_csv(review, ledger, named("not_retrieved.csv"))
    write_supplement(job, named("supplement.zip"), choices.in_supplement)


def _ids(records: Sequence[int]) -> str:
    return ", ".join(map(format_id, records))


def _notes(results: Results) -> Iterator[str]:
    tally = results.tally
    pending = [record for record, fate in results.fates.items() if fate == "pending"]
    held_back = sum(results.decision(record) is not None for record in pending)
    if undecided := len(pending) - held_back + tally.count("sought"):
        yield (
            f"The RIS files leave out {counted(undecided, 'record')} without a decision. "
            "The log lists them on its Pending sheet."
        )
    if held_back:
        yield (
            f"The exclude file holds {counted(held_back, 'exclusion')} that a check may still "
            f"reverse, with the keyword {results.prefix}-Pending-Check."
        )
    if unjudged := tally.count("unread", "not retrieved"):
        why = "not retrieved" if results.stage is FT else "left unread by the early stop"
        yield (
            f"The RIS files leave out {counted(unjudged, 'record')} {why}. "
            "The log lists them on its All_Records sheet."
        )
    if withheld := len(results.withheld[results.stage]):
        yield (
            f"The votes on {counted(withheld, 'record')} are left out, since a person has still to "
            "cast their own."
        )
    if results.unchecked and not results.missing:
        yield f"Still open: {'; '.join(results.unchecked)}."
