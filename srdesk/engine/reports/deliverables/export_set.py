"""Writing a stage's whole set of deliverables, all or nothing."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from srdesk.engine.ai import write_audit_csv
from srdesk.engine.files import Edits, files_under, replacing
from srdesk.engine.fulltext import write_not_retrieved_csv
from srdesk.engine.model import FT, LABELS, TA, Stage, counted, format_id
from srdesk.engine.progress import Progress
from srdesk.engine.quality import untested_models
from srdesk.engine.records import doubtful_pairs, write_duplicates_csv
from srdesk.engine.reports.deliverables.corpus import write_corpus
from srdesk.engine.reports.deliverables.count_files import write_counts_json, write_counts_markdown
from srdesk.engine.reports.deliverables.excel_log import write_log
from srdesk.engine.reports.deliverables.extraction_sheet import write_extraction_sheet
from srdesk.engine.reports.deliverables.guide import GUIDE, write_guide
from srdesk.engine.reports.deliverables.methods_files import methods_markdown, write_methods_docx
from srdesk.engine.reports.deliverables.pdf_names import pdf_pattern
from srdesk.engine.reports.deliverables.ris_files import (
    ONGOING,
    write_decision_files,
    write_new_only,
)
from srdesk.engine.reports.deliverables.supplement import Extra, write_supplement
from srdesk.engine.reports.deliverables.word_figure import write_figure_docx
from srdesk.engine.reports.deliverables.word_tables import read_tables, tables_html, write_tables
from srdesk.engine.reports.figure.boxes import FigureOptions, diagram
from srdesk.engine.reports.figure.layout import Drawing, lay_out
from srdesk.engine.reports.figure.svg import write_svg
from srdesk.engine.reports.methods.manuscript import manuscript
from srdesk.engine.reports.methods.method_facts import Evidence
from srdesk.engine.reports.methods.sections import audit
from srdesk.engine.reports.methods.slots import MARK
from srdesk.engine.reports.results import Exporting, Results, in_round, read_results, results_of
from srdesk.engine.store import Review

# Paints the figure into a PNG and a PDF file. That takes Qt, so the caller brings it.
Painter = Callable[[Drawing, Path, Path], None]

_LOG, _COUNTS = "screening_log.xlsx", "prisma_counts.json"
_PNG, _PDF, _SVG = "prisma_flow.png", "prisma_flow.pdf", "prisma_flow.svg"
_CORPUS = "literature_corpus.yaml"
_MARKDOWN, _WORD = "methods_selection.md", "methods_selection.docx"
_AUDIT, _SELECTION_AUDIT = "audit_report.csv", "selection_audit.docx"
_NEW_ONLY = "new_only.ris"
_NOT_ALWAYS_WRITTEN = (_PNG, _PDF, _MARKDOWN, _WORD, _AUDIT, _SELECTION_AUDIT, GUIDE)
_IDS_IN_A_NOTE = 5


@dataclass(frozen=True)
class Choices:
    only_references: bool = False  # the RIS files, unless the rest would go stale
    with_pdfs: bool = False  # of the included records, linked from their RIS file
    in_supplement: frozenset[Extra] = frozenset()
    figure: FigureOptions = FigureOptions()  # noqa: RUF009
    earlier_stages: bool = False  # their sets too
    round: int | None = None  # by default the current one


class Note(NamedTuple):
    """What a person should know before using the files."""

    text: str
    records: Sequence[int] = ()  # all that it speaks of, of which the text names at most a few


@dataclass(frozen=True)
class Exported:
    folder: Path
    files: list[str]
    results: Results  # of the last stage
    notes: list[Note]

    @property
    def guide(self) -> str | None:
        """The file to read first. The RIS files alone have none."""
        return next((name for name in self.files if name.endswith(GUIDE)), None)


def export(
    review: Review,
    folder: Path,
    stage: Stage | None,
    choices: Choices | None = None,
    *,
    paint: Painter | None = None,
    progress: Progress | None = None,
) -> Exported:
    """With no stage, for the latest that has been begun."""
    choices, edits, notes = choices or Choices(), Edits(), list[Note]()
    with in_round(review, choices.round) as review:
        last = read_results(review, review.ledger(), stage)
        earlier = last.status.up_to[:-1] if choices.earlier_stages else ()
        sets = [*(results_of(review, each) for each in earlier), last]
        stale = [name for each in sets for name in _stale(each.prefix)]
        with replacing(folder, stale, edits) as scratch:
            for results in sets:
                job, own = Exporting(review, results, progress or Progress()), [*_notes(results)]
                if found := untested_models(review, results.ledger, results.rounds.current.started):
                    own.append(Note(found.sentence, found.records))
                write_decision_files(job, scratch, with_pdfs=choices.with_pdfs)
                if results.rounds.is_update:
                    write_new_only(job, scratch / f"{results.prefix}_{_NEW_ONLY}")
                if not choices.only_references or _holds_more_than_references(
                    folder, results.prefix
                ):
                    own += _write_the_rest(job, scratch, choices, paint)
                lead = f"{results.stage.noun.capitalize()}: " * bool(earlier)
                notes += (note._replace(text=lead + note.text) for note in own)
            if (scratch / f"{last.prefix}_{_LOG}").exists():
                guide, said = scratch / f"{last.prefix}_{GUIDE}", [note.text for note in notes]
                write_guide(last, files_under(scratch), said, guide)
            files = files_under(scratch)
    return Exported(folder, files, last, [*map(Note, edits.notes), *notes])


def _stale(prefix: str) -> list[str]:
    names = (*_NOT_ALWAYS_WRITTEN, _NEW_ONLY, ONGOING)
    return [pdf_pattern(prefix), *(f"{prefix}_{name}" for name in names)]


def _holds_more_than_references(folder: Path, prefix: str) -> bool:
    names = (_COUNTS, _LOG, *_NOT_ALWAYS_WRITTEN)
    return any((folder / f"{prefix}_{name}").exists() for name in names)


def _write_the_rest(
    job: Exporting, scratch: Path, choices: Choices, paint: Painter | None
) -> Iterator[Note]:
    review, results, ledger = job.review, job.results, job.results.ledger

    def named(name: str) -> Path:
        return scratch / f"{results.prefix}_{name}"

    write_log(job, named(_LOG))
    write_counts_json(results, named(_COUNTS))
    figure = diagram(results, choices.figure)
    write_counts_markdown(results, figure, named("prisma_counts.md"))
    job.progress.checkpoint("Drawing the figure")
    drawing = lay_out(figure)
    write_svg(drawing, named(_SVG))
    write_figure_docx(drawing, results, named("prisma_flow.docx"))
    if paint:
        paint(drawing, named(_PNG), named(_PDF))

    job.progress.checkpoint("Writing the methods text")
    evidence = Evidence(review, results)
    methods, in_full = manuscript(evidence), audit(evidence)
    if methods and in_full:
        write_methods_docx(in_full, results, named(_SELECTION_AUDIT))
        named(_MARKDOWN).write_text(methods_markdown(methods), "utf-8")
        write_methods_docx(methods, results, named(_WORD))
        if left := len(methods.open_slots):
            yield Note(f"The methods text has {counted(left, 'place')} marked {MARK}.")
    else:
        yield Note("No methods text is written while the counts are provisional.")
    tables = [*read_tables(job)]
    write_tables(tables, results, named("tables.docx"))
    yield from _incomplete_references(job)

    if left_out := write_corpus(job, named(_CORPUS)):
        yield Note(
            f"Only if you use the Academic Research Skills suite: its file, {named(_CORPUS).name}, "
            f"has no room for {counted(len(left_out), 'record')} without a title, an author or a "
            f"year ({_ids(left_out)}). No other file leaves a record out for that.",
            left_out,
        )
    write_duplicates_csv(review, ledger, named("duplicates.csv"))
    write_audit_csv(review, ledger, named(_AUDIT))
    if pairs := len(doubtful_pairs(ledger)):
        yield Note(f"Nobody has settled {counted(pairs, 'pair')} of possible duplicates.")
    if results.stage is FT:
        write_not_retrieved_csv(review, ledger, named("not_retrieved.csv"), results.withheld[TA])
        write_extraction_sheet(job, named("extraction_sheet.xlsx"))
    copies = {
        _SVG: named(_SVG).read_text("utf-8"),
        "tables.html": "\n".join(tables_html(tables, results)),
    }
    write_supplement(job, named("supplement.zip"), in_full, copies, choices.in_supplement)


def _incomplete_references(job: Exporting) -> Iterator[Note]:
    """Of the included and ongoing studies, since the manuscript cites those."""
    primary = {study.reports[0]: study.name for study in job.studies}
    no_journal, named_by_title = [], []
    for record in job.records("Writing the tables", sorted(job.study_of)):
        cited = record.citation
        if not cited.journal:
            no_journal.append(record.id)
        name = primary.get(record.id, "")
        if name and not cited.authors and cited.title.startswith(name.rsplit(" ", 1)[0]):
            named_by_title.append(record.id)
    if no_journal:
        yield Note(
            f"The tables cite {counted(len(no_journal), 'eligible report')} without a journal: "
            f"{_ids(no_journal)}.",
            no_journal,
        )
    if named_by_title:
        studies = counted(len(named_by_title), "study", "studies")
        yield Note(
            f"For lack of an author, the tables name {studies} by title: {_ids(named_by_title)}. "
            "You can give a name under Full text > Studies.",
            named_by_title,
        )


def _ids(records: Sequence[int]) -> str:
    named, more = records[:_IDS_IN_A_NOTE], len(records) - _IDS_IN_A_NOTE
    return ", ".join(map(format_id, named)) + f" and {more:,} more" * (more > 0)


def _notes(results: Results) -> Iterator[Note]:
    tally = results.tally
    pending = [record for record, fate in results.fates.items() if fate == "pending"]
    held_back = [record for record in pending if results.decision(record)]
    sought = (record for record, fate in results.fates.items() if fate == "sought")
    if undecided := sorted({*pending, *sought}.difference(held_back)):
        yield Note(
            f"The RIS files leave out {counted(len(undecided), 'record')} without a decision. "
            "The Excel log of a full export lists them on its Pending sheet.",
            undecided,
        )
    for label in LABELS:
        if own := [r for r in held_back if (made := results.decision(r)) and made.label == label]:
            yield Note(
                f"The {label} file holds {counted(len(own), 'record')} that a check or a second "
                f"vote may still move, with the keyword {results.prefix}-Pending-Check.",
                own,
            )
    if unjudged := tally.having("unread", "not retrieved"):
        why = "not retrieved" if results.stage is FT else "left unread by the early stop"
        yield Note(
            f"The RIS files leave out {counted(len(unjudged), 'record')} {why}. "
            "The Excel log of a full export lists them on its All_Records sheet.",
            unjudged,
        )
    if ongoing := results.totals.whole.ongoing:
        yield Note(
            f"A further RIS file, {results.prefix}_{ONGOING}, holds the "
            f"{counted(len(ongoing), 'report')} of ongoing studies, apart from the included ones.",
            ongoing,
        )
    if withheld := len(results.withheld[results.stage]):
        yield Note(
            f"The votes on {counted(withheld, 'record')} are left out, since a person has still to "
            "cast their own."
        )
    if results.update and (dropped := results.update.dropped_reports):
        yield Note(
            f"The update no longer includes {counted(len(dropped), 'report')} of the previous "
            f"version: {_ids(dropped)}.",
            dropped,
        )
    if results.unchecked and not results.missing:
        yield Note(f"Still open: {'; '.join(results.unchecked)}.")
