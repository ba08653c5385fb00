"""What the review holds: its files, what each database gave, and whether the seeds are there."""

from functools import partial
from typing import NamedTuple

from srdesk.engine.model import TA, Import, Ledger, counted, format_id, read_rounds
from srdesk.engine.quality import FoundSeed, find_seeds
from srdesk.engine.records import DatabaseCount, count_by_database, hit_warnings, search_of
from srdesk.engine.records.importing import edit_search, imports_of_file, undo_import, undoable
from srdesk.engine.store import Review
from srdesk.ui.lookup.offers import AbstractsOffer
from srdesk.ui.screens.base import Panel
from srdesk.ui.screens.importing.search_form import SearchForm
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.widgets import dialogs, kit
from srdesk.ui.widgets.blocks import MARKS, Card, Figure, Notice
from srdesk.ui.widgets.table import Column, Table

_RECORDS_NAMED = 3

_COUNTS = ("Records identified", "Duplicates removed", "Records to screen")
_UPDATE_COUNTS = ("Identified for this update", "Duplicates, or found before", "New records")


class _Line(NamedTuple):
    imported: Import
    hit_warning: str

    @property
    def hits(self) -> str:
        if (hits := self.imported.search.reported_hits) is None:
            return ""
        return f"{MARKS['warning' if self.hit_warning else 'good']} {hits:,}"


class _Details(NamedTuple):
    counts: list[DatabaseCount]
    seeds: list[FoundSeed]
    undoable: set[int]


def _read_details(ledger: Ledger, review: Review) -> _Details:
    protocol = ledger.protocol(TA)
    seeds = find_seeds(review, ledger, protocol.config.seeds if protocol else ())
    return _Details(count_by_database(review, ledger), seeds, undoable(review))


def _where(found: FoundSeed) -> str:
    if not found.records:
        return f"{MARKS['bad']} Not found"
    return f"{MARKS['good']} {', '.join(map(format_id, found.records[:_RECORDS_NAMED]))}"


_FILE_COLUMNS: list[Column[_Line]] = [
    Column("File", lambda line: line.imported.file.file),
    Column("Database", lambda line: line.imported.search.database, 19),
    Column("Searched", lambda line: line.imported.search.search_date, 11),
    Column("Records", lambda line: line.imported.file.rows, 8, right=True),
    Column("No abstract", lambda line: line.imported.file.without_abstract, 11, right=True),
    Column(
        "Hits reported",
        lambda line: line.hits,
        12,
        right=True,
        tone=lambda line: "warning" if line.hit_warning else None,
    ),
]
_COUNT_COLUMNS: list[Column[DatabaseCount]] = [
    Column("Database", lambda each: each.database),
    Column("Identified", lambda each: each.identified, 9, right=True),
    Column("Only here", lambda each: each.only_here, 9, right=True),
]
_SEED_COLUMNS: list[Column[FoundSeed]] = [
    Column("Seed study", lambda each: each.seed.name),
    Column("Record", _where, 12, tone=lambda each: "good" if each.records else "bad"),
]


class ImportedPage(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._undoable: set[int] | None = None  # until it has been read
        self._figures = [Figure(name) for name in _COUNTS]
        self.table = Table("Imported files", _FILE_COLUMNS)
        self._warning = Notice()
        self._edit = kit.button("Search details…", self._edit_search)
        self._undo = kit.button("Undo import…", self._ask_undo)
        self._undo_hint = kit.label(kind="muted")
        self._counts = Table("Records per database", _COUNT_COLUMNS)
        self._seeds = Table("Seed studies", _SEED_COLUMNS)
        self._seed_advice = kit.label(kind="muted")
        page = kit.column(
            kit.row(*self._figures, gap=12),
            AbstractsOffer(session),
            self.table,
            self._warning,
            kit.row(self._edit, self._undo, 4, (self._undo_hint, 1)),
            kit.row(
                (Card("Per database", self._counts, kit.STRETCH), 1),
                (Card("Seed studies", self._seeds, self._seed_advice, kit.STRETCH), 1),
                gap=12,
            ),
            kit.STRETCH,
        )
        kit.column(kit.scrolling(page, "Imports"), on=self)
        self.table.chosen.connect(self._show_selected)
        self.table.activated.connect(self._edit_search)
        self._seeds.activated.connect(self._open_seed)

    def refresh(self, snapshot: Snapshot) -> None:
        ledger = snapshot.ledger
        catalogue, imports = ledger.catalogue, list(ledger.imports.values())
        counts = (catalogue.identified, catalogue.duplicates, len(catalogue.records))
        if (rounds := read_rounds(ledger)).is_update:
            counts = rounds.current_counts
        names = _UPDATE_COUNTS if rounds.is_update else _COUNTS
        for figure, name, count in zip(self._figures, names, counts, strict=True):
            figure.set(count)
            figure.name.setText(name)
        warnings = hit_warnings([(search_of(each.search), each.file.rows) for each in imports])
        self.table.set_rows([_Line(*pair) for pair in zip(imports, warnings, strict=True)])
        self.table.fit_rows(6)
        if self.table.current is None:
            self.table.selectRow(len(imports) - 1)
        self._show_selected()
        self.session.read(self, partial(_read_details, ledger), self._show_details)

    def _show_details(self, details: _Details) -> None:
        self._undoable = details.undoable
        self._counts.set_rows(details.counts)
        self._seeds.set_rows(details.seeds)
        self._counts.fit_rows()
        self._seeds.fit_rows()
        self._seeds.setVisible(bool(details.seeds))
        if not details.seeds:
            advice = "Name a few studies that you know to be eligible in the protocol, to check "
            advice += "here that the search found them."
        elif missed := sum(not each.records for each in details.seeds):
            advice = f"The search missed {counted(missed, 'seed study', 'seed studies')}. "
            advice += "Check the seed's details, then widen the search and import again."
        else:
            advice = "The search found every seed study."
        self._seed_advice.setText(advice)
        self._show_selected()

    def _show_selected(self) -> None:
        line = self.table.current
        can_undo = line is not None and line.imported.entry.id in (self._undoable or ())
        self._edit.setEnabled(line is not None)
        self._undo.setEnabled(can_undo)
        stays = line is not None and self._undoable is not None and not can_undo
        self._undo_hint.setText("Its records have votes or other work, so it stays." * stays)
        warned = next(
            (each for each in (line, *self.table.rows) if each and each.hit_warning), None
        )
        text = f"{warned.imported.file.file}: {warned.hit_warning}" if warned else ""
        self._warning.say(text, "warning")

    def _edit_search(self) -> None:
        if line := self.table.current:
            _ask_search(self, line.imported)

    def _ask_undo(self) -> None:
        if not (line := self.table.current):
            return
        file, import_id = line.imported.file, line.imported.entry.id
        ledger = self.session.snapshot.ledger
        rows = sum(ledger.imports[each].file.rows for each in imports_of_file(ledger, import_id))
        dialogs.confirm(
            self,
            "Undo this import?",
            f"The {counted(rows, 'record')} of {file.file} will leave the review, except "
            "those that another file also holds. You can import the file again.",
            "Undo the import",
            lambda: self.session.write(
                self,
                lambda review: undo_import(review, import_id),
                lambda _: self.session.tell(f"The import of {file.file} was undone."),
            ),
        )

    def _open_seed(self) -> None:
        if (found := self._seeds.current) and found.records:
            self.session.show_records(found.seed.name, found.records)


def _ask_search(page: Panel, imported: Import) -> None:
    form, problem, session = SearchForm(), Notice(), page.session
    form.fill(search_of(imported.search))
    about = kit.label(f"{imported.file.file}, imported on {imported.entry.at[:10]}", "muted")
    dialog = dialogs.Dialog(page, "Search details", "Save", about, form, problem)

    def submit() -> None:
        edit = partial(edit_search, import_id=imported.entry.id, search=form.search)
        session.write(dialog, edit, lambda _: dialog.accept(), session.refusing_in(problem))

    dialog.submit_with(submit)
    dialog.open()
