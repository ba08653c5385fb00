"""Questions to the person. Apart from the system's file dialogs, none blocks the event loop."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QStandardPaths, Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QLabel, QWidget

from srdesk.ui import settings
from srdesk.ui.theme import Tone
from srdesk.ui.widgets.blocks import Notice
from srdesk.ui.widgets.kit import Item, button, column, label, line_edit

REVIEWS = "srdesk reviews (*.srdesk)"


class Dialog(QDialog):
    """A heading, any content, and a button that names its action. Show it with `open()`."""

    def __init__(
        self, parent: QWidget, title: str, action: str, *items: Item, cancel: str = "Cancel"
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(500)
        self.action_button = button(action, kind="primary")
        buttons = QDialogButtonBox()
        buttons.addButton(self.action_button, QDialogButtonBox.ButtonRole.AcceptRole)
        if cancel:
            buttons.addButton(button(cancel), QDialogButtonBox.ButtonRole.RejectRole)
        self._submit: Callable[[], object] = self.accept
        buttons.accepted.connect(lambda: self._submit())
        buttons.rejected.connect(self.reject)
        self._trouble = Notice()
        self.body = column(
            label(title, "heading"), *items, self._trouble, 4, buttons, margin=20, on=self
        )
        self.action_button.setDefault(True)

    def event(self, event: QEvent) -> bool:
        handled = super().event(event)
        if event.type() == QEvent.Type.LayoutRequest and self.isVisible():
            # Qt does not make a window taller for a wrapped text that comes later.
            needed = self.body.minimumHeightForWidth(self.width())
            height = min(needed, self.screen().availableGeometry().height())
            if height > self.height():
                self.resize(self.width(), height)
        return handled

    def show_trouble(self, text: str, tone: Tone) -> None:
        """What the window says while this dialog covers it, unless the dialog says it too."""
        self._trouble.say("")
        if all(each.text() != text for each in self.findChildren(QLabel)):
            self._trouble.say(text, tone)

    def submit_with(self, submit: Callable[[], object]) -> None:
        """Stay open until `submit` accepts, so that a refusal costs nothing that was typed."""
        self._submit = submit


def confirm(
    parent: QWidget, title: str, message: str, action: str, agreed: Callable[[], object]
) -> Dialog:
    dialog = Dialog(parent, title, action, label(message))
    dialog.accepted.connect(lambda: agreed())
    dialog.open()
    return dialog


def ask_text(
    parent: QWidget,
    title: str,
    message: str,
    action: str,
    given: Callable[[str], object],
    text: str = "",
) -> Dialog:
    """Asks for one line, which must not be empty."""
    answer = line_edit(title, text=text)
    dialog = Dialog(parent, title, action, label(message), answer)
    dialog.action_button.setEnabled(bool(text.strip()))
    answer.textChanged.connect(lambda now: dialog.action_button.setEnabled(bool(now.strip())))
    dialog.accepted.connect(lambda: given(answer.text().strip()))
    dialog.open()
    answer.setFocus()
    return dialog


def _last_folder() -> Path:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    return Path(settings.recall("folder", documents))


def _chosen(name: str) -> Path | None:
    if name:
        settings.remember("folder", str(Path(name).parent))
    return Path(name) if name else None


def choose_file(parent: QWidget, title: str, kinds: str = "") -> Path | None:
    """`kinds` is like "Tables (*.csv *.xlsx)"."""
    return _chosen(QFileDialog.getOpenFileName(parent, title, str(_last_folder()), kinds)[0])


def choose_files(parent: QWidget, title: str, kinds: str = "") -> list[Path]:
    names = QFileDialog.getOpenFileNames(parent, title, str(_last_folder()), kinds)[0]
    return [path for name in names if (path := _chosen(name))]


def choose_folder(parent: QWidget, title: str) -> Path | None:
    return _chosen(QFileDialog.getExistingDirectory(parent, title, str(_last_folder())))


def choose_new_file(parent: QWidget, title: str, suggested: str, kinds: str = "") -> Path | None:
    """The result ends in the suggested name's suffix."""
    path = _chosen(
        QFileDialog.getSaveFileName(parent, title, str(_last_folder() / suggested), kinds)[0]
    )
    suffix = Path(suggested).suffix
    if path is None or path.suffix == suffix:
        return path
    named = path.with_name(path.name + suffix)
    # The system asked about replacing the name as typed, and not about this one.
    return choose_new_file(parent, title, named.name, kinds) if named.exists() else named


def show_folder(folder: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(folder))
