"""Adding files to a review, correcting what was said about them, and taking them out again."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import NamedTuple

from srdesk.engine.dedup.actions import place_new_sources
from srdesk.engine.importing.databases import kind_of
from srdesk.engine.importing.preview import FilePreview, Search, preview_files
from srdesk.engine.importing.values import storable
from srdesk.engine.model.catalogue import Placement
from srdesk.engine.model.errors import UserError
from srdesk.engine.model.ledger import Import, Ledger
from srdesk.engine.model.progress import Progress
from srdesk.engine.model.record import FileImported, ImportUndone, Row, SearchDetails
from srdesk.engine.model.settling import unwithdrawn
from srdesk.engine.store import imports, sources
from srdesk.engine.store.review import Review

_ROWS_PER_CHECKPOINT = 500


class FileOutcome(NamedTuple):
    file: FilePreview
    import_id: int | None = None  # None if it added nothing
    repeats: str = ""  # the name under which the same file was imported before


def import_files(
    review: Review, paths: Sequence[Path], database: str = "", progress: Progress | None = None
) -> list[FileOutcome]:
    """Import every export among `paths`, or none."""
    return commit_files(review, read_for_import(paths, database, progress), progress)


def read_for_import(
    paths: Sequence[Path], database: str = "", progress: Progress | None = None
) -> list[FilePreview]:
    """Previews that are known to be importable, under `database` if one is given."""
    files = preview_files(paths, progress)
    _refuse_unreadable(files)
    if not (name := database.strip()):
        return files
    named = (each.search._replace(database=name, kind=kind_of(name)) for each in files)
    return [replace(each, search=search) for each, search in zip(files, named, strict=True)]


def _refuse_unreadable(files: Sequence[FilePreview]) -> None:
    if problems := [each.problem for each in files if each.problem]:
        raise UserError(f"{' '.join(problems[:5])} Nothing was imported.")
    if all(each.passed_over for each in files):
        raise UserError("None of these files is a search export. Choose the exported files.")


def repeated_files(ledger: Ledger, files: Sequence[FilePreview]) -> list[str]:
    """For each file, the name of an earlier one with the same content, or ""."""
    known = {each.file.sha256: each.file.file for each in ledger.imports.values()}
    repeats = []
    for each in files:
        repeats.append(known.get(each.sha256, "") if each.records else "")
        known.setdefault(each.sha256, each.name)
    return repeats


def commit_files(
    review: Review, files: Sequence[FilePreview], progress: Progress | None = None
) -> list[FileOutcome]:
    """Store what was previewed and de-duplicate it, in one transaction."""
    progress = progress or Progress()
    _refuse_unreadable(files)
    outcomes: list[FileOutcome] = []
    new_sources: list[int] = []
    with review.writing():
        for file, repeats in zip(files, repeated_files(review.ledger(), files), strict=True):
            if repeats or file.passed_over:
                outcomes.append(FileOutcome(file, repeats=repeats))
                continue
            entry = review.append(
                FileImported(
                    file=file.name,
                    sha256=file.sha256,
                    format=file.format,
                    rows=file.records,
                    without_abstract=file.without_abstract,
                )
            )
            review.append(_details(entry, file.name, file.search))
            new_sources += sources.add_sources(review, entry, _watched_rows(file, progress))
            outcomes.append(FileOutcome(file, entry))
        if new_sources:
            place_new_sources(review, entry, new_sources, progress)
    return outcomes


def _watched_rows(file: FilePreview, progress: Progress) -> Iterator[Row]:
    for done, row in enumerate(file.rows()):
        if done % _ROWS_PER_CHECKPOINT == 0:
            progress.checkpoint(f"Saving {file.name}", done, file.records)
        yield row


def _details(import_id: int, name: str, search: Search) -> SearchDetails:
    database = " ".join(storable(search.database).split())
    if not database:
        raise UserError(f"{name} has no database name. Give it the name that PRISMA should show.")
    day = search.search_date.strip()
    try:
        day = day and date.fromisoformat(day).isoformat()
    except ValueError:
        raise UserError(
            f"The search date of {name} is not a date. Write it as year-month-day: 2026-03-31."
        ) from None
    return SearchDetails(
        import_id=import_id,
        database=database,
        kind=search.kind,
        search_date=day,
        search_string=storable(search.search_string).strip(),
        reported_hits=search.reported_hits,
    )


def _standing_import(ledger: Ledger, import_id: int) -> Import:
    if import_id not in ledger.imports:
        raise UserError("That import has been undone. Import the file again to bring it back.")
    return ledger.imports[import_id]


def edit_search(review: Review, import_id: int, search: Search) -> None:
    with review.writing():
        standing = _standing_import(review.ledger(), import_id)
        details = _details(import_id, standing.file.file, search)
        if details != standing.search:
            review.append(details)


def undo_import(review: Review, import_id: int) -> None:
    """Take an import's sources out. Its record IDs are not used again."""
    with review.writing():
        ledger = review.ledger()
        name = _standing_import(ledger, import_id).file.file
        own = imports.source_ranges(review)[import_id]
        if has_votes(ledger, import_id, own):
            raise UserError(
                f"{name} cannot be undone, because its records have votes. "
                "Exclude the records that do not belong, or start a new review."
            )
        entry = review.append(ImportUndone(import_id=import_id))
        sources.place(review, entry, (Placement(source, None) for source in own))


def has_votes(ledger: Ledger, import_id: int, own_sources: range) -> bool:
    """Votes from before the import do not count: they were cast without its text."""
    catalogue = ledger.catalogue
    if not ledger.votes_by_source:
        return False
    records = {catalogue.record_of[source] for source in own_sources}
    return any(
        vote.entry > import_id
        for record in records
        for source in catalogue.sources_of[record]
        for vote in unwithdrawn(ledger.votes_by_source.get(source, ()))
    )
