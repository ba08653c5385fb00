"""The note and the tags under a record, and the words to highlight."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from srdesk.engine.model import HighlightWords
from srdesk.engine.records import listed_words, set_highlight_words, set_tags, write_note
from srdesk.engine.screening import RecordDetails
from srdesk.ui.session import Session
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.dialogs import Dialog


class Annotations(QWidget):
    """What is typed is saved on leaving the box, the record or the review."""

    finished = Signal()

    def __init__(self, session: Session, within: QWidget) -> None:
        super().__init__()
        self._session = session
        self._details: RecordDetails | None = None
        self.note = kit.line_edit("Note", "Note  (N)")
        self.tags = kit.line_edit("Tags", "Tags  (T)")
        self.tags.setToolTip("Put commas between them.")
        kit.row((self.note, 3), (self.tags, 2), on=self)
        for key, box in (("N", self.note), ("T", self.tags)):
            kit.shortcut(within, key, box.setFocus)
            kit.shortcut(box, "Esc", self.finished.emit)
            box.returnPressed.connect(self.finished)
            box.editingFinished.connect(self.save)
        session.closing.connect(self.save)

    def show_details(self, details: RecordDetails | None) -> None:
        before = self._details
        same = details and before and details.record.id == before.record.id
        if not same:
            self.save()
        self._details = details
        self.setEnabled(details is not None)
        boxes = zip((self.note, self.tags), _typed(details), _typed(before), strict=True)
        for box, text, earlier in boxes:
            # A details that was read before the typing was saved must not wipe it.
            if not (same and (box.isModified() or text == earlier)):
                box.setText(text)
                box.setCursorPosition(0)

    def save(self) -> None:
        if self._details is None:
            return
        record, note, tags = self._details.record, self.note.text(), self.tags.text()
        if self.note.isModified():
            self._session.write(self, lambda review: write_note(review, record, note))
        if self.tags.isModified():
            listed = listed_words(tags)
            self._session.write(self, lambda review: set_tags(review, record, listed))
        self.note.setModified(False)
        self.tags.setModified(False)


def _typed(details: RecordDetails | None) -> tuple[str, str]:
    return (details.own_note, ", ".join(details.tags)) if details else ("", "")


def edit_highlights(parent: QWidget, session: Session, words: HighlightWords) -> None:
    favour = kit.text_edit("Words in favour", lines=3)
    against = kit.text_edit("Words against", lines=3)
    favour.setPlainText(", ".join(words.favour))
    against.setPlainText(", ".join(words.against))
    dialog = Dialog(
        parent,
        "Words to highlight",
        "Highlight them",
        kit.label(
            "Put commas between them. A word also highlights its longer forms: “random” "
            "highlights “randomised”. Highlights decide nothing, and no model sees them.",
            "muted",
        ),
        kit.field("Words in favour", favour, "Shown bold, in green."),
        kit.field("Words against", against, "Shown underlined, in red."),
    )

    def save() -> None:
        typed = favour.toPlainText(), against.toPlainText()
        session.write(parent, lambda review: set_highlight_words(review, *typed))

    dialog.accepted.connect(save)
    dialog.open()
    favour.setFocus()
