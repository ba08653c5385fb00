"""Handing the result to a reference manager, a manuscript and a journal."""

from collections.abc import Callable

from srdesk.engine.reports.exporting import Exported, export, export_references
from srdesk.ui.screens.base import Screen
from srdesk.ui.session import Session
from srdesk.ui.widgets import dialogs, kit
from srdesk.ui.widgets.blocks import Card, TaskBar

_ENDNOTE = (
    "In EndNote, choose File > Import > File and pick one of the .ris files.\n"
    "Set Import Option to “Reference Manager (RIS)” and Text Translation to “Unicode (UTF-8)”."
)


class ExportScreen(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Export")
        self._bar, self._done = TaskBar(), kit.label()
        endnote = kit.button(
            "Export to EndNote", lambda: self._export(export_references, _ENDNOTE), "primary"
        )
        everything = kit.button("Export everything", lambda: self._export(export, ""))
        kit.fill(
            self.body,
            Card("", kit.row(endnote, everything, kit.STRETCH), self._bar, self._done),
            kit.STRETCH,
        )

    def _export(self, write: Callable[..., Exported], advice: str) -> None:
        def done(result: Exported) -> None:
            self._done.setText("\n".join([str(result.folder), advice, *result.notes]))

        if folder := dialogs.choose_folder(self, "Choose a folder for the exported files"):
            self._bar.follow(
                self.session.work(
                    self, lambda review, progress: write(review, folder, progress=progress), done
                )
            )
