"""Adding files to a review, correcting what was said about them, and taking them out again."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby, repeat
from pathlib import Path
from typing import NamedTuple

from srdesk.engine.errors import UserError
from srdesk.engine.model import (
    FileImported,
    Import,
    ImportUndone,
    Ledger,
    Placement,
    Row,
    SearchDetails,
    Source,
    counted,
    unwithdrawn,
)
from srdesk.engine.progress import Progress
from srdesk.engine.records.dedup.placement import place_new_sources
from srdesk.engine.records.importing.databases import kind_of
from srdesk.engine.records.importing.own_exports import own_positions
from srdesk.engine.records.importing.preview import (
    FilePreview,
    preview_files,
    refuse_unreadable,
    with_columns,
)
from srdesk.engine.records.importing.raw_record import CHOOSABLE, Part
from srdesk.engine.records.searches import Search, checked
from srdesk.engine.store import Review, add_placements, add_sources, read_sources, source_ranges

_ROWS_PER_CHECKPOINT = 500


class Planned(NamedTuple):
    """What importing a file does to this review."""

    file: FilePreview
    repeats: str = ""  # the name under which the same file was imported before
    own: frozenset[int] = frozenset()  # the positions of rows that this review exported
    import_id: int | None = None  # once it has added rows; the first, if it has several

    @property
    def adds(self) -> int:
        return 0 if self.repeats else self.file.records - len(self.own)

    def adds_to(self, share: int) -> int:
        """Of the rows from one of the file's databases."""
        file = self.file
        if not file.split or self.repeats:
            return self.adds
        return file.split[share].records - sum(
            file.share_of_row[at - 1] == share for at in self.own
        )

    @property
    def remarks(self) -> tuple[str, ...]:
        if self.repeats:
            return (f"It is the same file as {self.repeats}, so it adds nothing.",)
        if self.file.passed_over:
            return ("It is not a search export, so it is skipped.",)
        if not self.own:
            return self.file.warnings
        own = (
            f"Exported from this review, and not counted again: {counted(len(self.own), 'record')}."
        )
        return (own, *self.file.warnings) if self.adds else (own,)


def import_files(
    review: Review, paths: Sequence[Path], database: str = "", progress: Progress | None = None
) -> list[Planned]:
    """Import every export among `paths`, or none."""
    return commit_files(review, read_for_import(paths, database, progress), progress)


def read_for_import(
    paths: Sequence[Path],
    database: str = "",
    progress: Progress | None = None,
    columns: Sequence[tuple[str, str]] = (),
) -> list[FilePreview]:
    """Previews that are known to be importable, under `database` if one is given.

    `columns` pairs parts with the columns or tags that hold them, in the files that have those.
    """
    files = _with_chosen(preview_files(paths, progress), columns, progress)
    refuse_unreadable(files)
    if not (name := database.strip()):
        return files
    return [
        replace(each, search=each.search._replace(database=name, kind=kind_of(name)), split=())
        for each in files
    ]


def _with_chosen(
    files: list[FilePreview], chosen: Sequence[tuple[str, str]], progress: Progress | None
) -> list[FilePreview]:
    layouts: dict[int, dict[Part, Sequence[str]]] = {}
    for wanted, name in chosen:
        part = next((each for each in CHOOSABLE if each == wanted.strip().casefold()), None)
        if part is None:
            raise UserError(f"A column cannot hold “{wanted}”. Choose from {', '.join(CHOOSABLE)}.")
        holders = [
            (at, file.columns, found)
            for at, file in enumerate(files)
            if file.columns
            for found in file.columns.names
            if found.casefold() == name.strip().casefold()
        ]
        if not holders:
            if others := [file for file in files if file.problem and not file.needs_columns]:
                refuse_unreadable(others)
            raise UserError(f"No file has a column or tag “{name}” to choose. Check its spelling.")
        for at, columns, found in holders:
            layouts.setdefault(at, dict(columns.layout))[part] = [found]
    return [
        with_columns(file, layouts[at], progress) if at in layouts else file
        for at, file in enumerate(files)
    ]


def plan(review: Review, files: Sequence[FilePreview]) -> list[Planned]:
    known = {each.file.sha256: each.file.file for each in review.ledger().imports.values()}
    planned = []
    for file in files:
        if not file.records:
            planned.append(Planned(file))
        elif file.sha256 in known:
            planned.append(Planned(file, repeats=known[file.sha256]))
        else:
            known[file.sha256] = file.name
            planned.append(Planned(file, own=own_positions(review, file)))
    return planned


def commit_files(
    review: Review, files: Sequence[FilePreview], progress: Progress | None = None
) -> list[Planned]:
    """Store what was previewed and de-duplicate it, in one transaction.

    Each database of a file is an import of its own, so that whatever counts imports counts right.
    """
    progress = progress or Progress()
    refuse_unreadable(files)
    new_sources: list[tuple[int, int, int]] = []  # the file, the position in it, and the ID
    with review.writing():
        planned = plan(review, files)
        searches = {
            (place, at): checked(share.search, each.file.name)
            for place, each in enumerate(planned)
            for at, share in enumerate(each.file.shares)
            if each.adds_to(at)
        }
        for (place, share), search in searches.items():
            each, positions = planned[place], _positions(planned[place], share)
            entry = review.append(_fact(each, share))
            review.append(SearchDetails(import_id=entry, **search._asdict()))
            ids = add_sources(review, entry, _new_rows(each, share, progress), positions)
            new_sources += zip(repeat(place), positions, ids, strict=False)
            planned[place] = each._replace(import_id=each.import_id or entry)
        if new_sources:
            in_file_order = [source for _, _, source in sorted(new_sources)]
            place_new_sources(review, entry, in_file_order, progress)
    return planned


def _fact(planned: Planned, share: int) -> FileImported:
    file = planned.file
    without_abstract = file.shares[share].without_abstract
    if planned.own:
        rows = _new_rows(planned, share, Progress())
        without_abstract = sum(not row.citation.abstract for row in rows)
    return FileImported(
        file=file.name,
        sha256=file.sha256,
        format=file.format,
        rows=planned.adds_to(share),
        without_abstract=without_abstract,
    )


def _positions(planned: Planned, share: int) -> Sequence[int]:
    """Of a share's new rows, among all the new rows of the file."""
    if not planned.file.split:
        return range(1, planned.adds + 1)
    new = (each for at, each in enumerate(planned.file.share_of_row, 1) if at not in planned.own)
    return [position for position, each in enumerate(new, 1) if each == share]


def _new_rows(planned: Planned, share: int, progress: Progress) -> Iterator[Row]:
    file = planned.file
    for done, row in enumerate(file.rows()):
        if done % _ROWS_PER_CHECKPOINT == 0:
            progress.checkpoint(f"Saving {file.name}", done, file.records)
        if done + 1 not in planned.own and (not file.split or file.share_of_row[done] == share):
            yield row


def imports_of_file(ledger: Ledger, import_id: int) -> list[int]:
    """This import, and those of the same file's other databases."""
    sha256 = _current_import(ledger, import_id).file.sha256
    same = [key for key, each in ledger.imports.items() if each.file.sha256 == sha256]
    return same if sha256 else [import_id]


def sources_in_file_order(review: Review, ledger: Ledger) -> Iterator[Source]:
    ranges, placed = source_ranges(review), ledger.catalogue.record_of
    for _, imports in groupby(ledger.imports, lambda key: ledger.imports[key].file.sha256 or key):
        shares = [
            read_sources(review, filter(placed.__contains__, ranges.get(key, ())))
            for key in imports
        ]
        yield from heapq.merge(*shares, key=lambda source: source.position)


def _current_import(ledger: Ledger, import_id: int) -> Import:
    if import_id not in ledger.imports:
        raise UserError("That import has been undone. Import the file again to bring it back.")
    return ledger.imports[import_id]


def edit_search(review: Review, import_id: int, search: Search) -> None:
    with review.writing():
        current = _current_import(review.ledger(), import_id)
        details = SearchDetails(import_id=import_id, **checked(search, current.file.file)._asdict())
        if details != current.search:
            review.append(details)


def undo_import(review: Review, import_id: int) -> None:
    """Take a file's sources out, whatever their database. Its record IDs are not used again."""
    with review.writing():
        ledger = review.ledger()
        name = _current_import(ledger, import_id).file.file
        ranges, imports = source_ranges(review), imports_of_file(ledger, import_id)
        if any(_has_votes(ledger, each, ranges[each]) for each in imports):
            raise UserError(
                f"{name} cannot be undone, because its records have votes. "
                "Exclude the records that do not belong, or start a new review."
            )
        if _holds_work(ledger, [ranges[each] for each in imports], ledger.log.sources_named()):
            raise UserError(
                f"{name} cannot be undone, because work on records that would stay, such as a "
                "PDF, a correction or a packet, hangs on its rows."
            )
        for each in imports:
            entry = review.append(ImportUndone(import_id=each))
            add_placements(review, entry, (Placement(source, None) for source in ranges[each]))


def undoable(review: Review) -> set[int]:
    """The imports whose removal would take no vote along, and no work on a record that stays."""
    ledger, ranges, found = review.ledger(), source_ranges(review), set[int]()
    named = ledger.log.sources_named()
    for imports in {tuple(imports_of_file(ledger, each)) for each in ledger.imports}:
        voted = any(_has_votes(ledger, each, ranges[each]) for each in imports)
        if not (voted or _holds_work(ledger, [ranges[each] for each in imports], named)):
            found.update(imports)
    return found


def _holds_work(ledger: Ledger, own: Sequence[range], named: Sequence[set[int]]) -> bool:
    """Whether a record that would stay would lose a fact, which names only its rows that go."""
    catalogue, going = ledger.catalogue, set(chain(*own))
    return any(
        (staying := set(catalogue.sources_of[record]) - going) and staying.isdisjoint(sources)
        for sources in named
        for record in catalogue.records_of(sources & going)
    )


def _has_votes(ledger: Ledger, import_id: int, own_sources: range) -> bool:
    """Votes from before the import do not count: they were cast without its text."""
    catalogue = ledger.catalogue
    records = (catalogue.record_of[source] for source in own_sources)
    return bool(ledger.votes_by_source) and any(
        vote.entry > import_id
        for record in records
        for source in catalogue.sources_of[record]
        for vote in unwithdrawn(ledger.votes_by_source.get(source, ()))
    )
