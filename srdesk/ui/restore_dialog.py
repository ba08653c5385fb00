"""Choosing a backup to restore."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from srdesk.engine.store import Backup
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.dialogs import Dialog
from srdesk.ui.widgets.table import Column, Table

_COLUMNS: tuple[Column[Backup], ...] = (
    Column("Review", lambda each: each.review + " (before an update)" * each.before_update),
    Column("Backed up", lambda each: f"{each.at.astimezone():%a %d %b %Y, %H:%M}", 22),
    Column("Actions", lambda each: each.entry, 8, right=True),
    Column("Size", lambda each: f"{each.size / 1e6:,.1f} MB", 10, right=True),
)


class RestoreDialog(Dialog):
    def __init__(self, parent: QWidget, backups: Sequence[Backup]) -> None:
        self.backups = Table("Backups", _COLUMNS)
        self.backups.set_rows(backups)
        self.backups.fit_rows(10)
        self.backups.selectRow(0)
        words = kit.label(
            "The backup becomes a new review file, under a name that you choose. "
            "Nothing is replaced or deleted."
        )
        super().__init__(parent, "Restore a backup", "Restore…", words, self.backups)
        self.setMinimumWidth(self.fontMetrics().horizontalAdvance("0") * 90)
        self.backups.doubleClicked.connect(self.accept)
        self.backups.chosen.connect(
            lambda: self.action_button.setEnabled(self.backups.current is not None)
        )
        self.backups.setFocus()
