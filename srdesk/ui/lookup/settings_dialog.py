"""The person's own keys for the services, and the way through their library."""

from PySide6.QtWidgets import QLineEdit, QWidget

from srdesk.engine.lookup import Account, Library, checked_library, save_account, saved_account
from srdesk.engine.store import Review
from srdesk.ui import settings
from srdesk.ui.session import Session
from srdesk.ui.widgets import dialogs, kit
from srdesk.ui.widgets.blocks import Notice

_LIBRARY = (
    ("Library link resolver", "https://resolver.example.edu/openurl"),
    ("Library proxy", "https://proxy.example.edu/login?url="),
)
_ACCOUNT = (
    ("OpenAlex key", "Free from openalex.org: ten times as many look-ups a day"),
    ("NCBI key", "Free with an NCBI account: PubMed answers three times as fast"),
    ("Email address", "Sent only to PubMed, so that it can warn you before it blocks you"),
)


def saved_library() -> Library:
    return Library(*(settings.recall(f"library/{name}") for name in Library._fields))


def ask_settings(parent: QWidget, session: Session) -> None:
    # A keychain may ask to be unlocked, so it is read off the window's thread.
    session.read(
        parent, lambda _: saved_account(), lambda own: _ask(parent, session, own), topic="keys"
    )


def _ask(parent: QWidget, session: Session, account: Account) -> None:
    values = zip((*_ACCOUNT, *_LIBRARY), (*account, *saved_library()), strict=True)
    boxes = [kit.line_edit(name, hint, text) for (name, hint), text in values]
    for box in boxes[:2]:
        box.setEchoMode(QLineEdit.EchoMode.Password)
    about = kit.label(
        "All of these are optional, and none is saved in the review. A key stays in the system's "
        "keychain and goes only to its service. Library links open in your browser; the resolver "
        "is used if both are given.",
        "muted",
    )
    fields, problem = (kit.field(box.accessibleName(), box) for box in boxes), Notice()
    dialog = dialogs.Dialog(parent, "Keys and library", "Save", about, *fields, problem)
    dialog.setMinimumWidth(560)

    def saved(library: Library) -> None:
        for name, value in library._asdict().items():
            settings.remember(f"library/{name}", value)
        dialog.accept()

    def submit() -> None:
        typed = [box.text() for box in boxes]

        def save(_: Review) -> Library:
            library = checked_library(Library(*typed[len(_ACCOUNT) :]))
            save_account(Account(*typed[: len(_ACCOUNT)]))
            return library

        session.read(dialog, save, saved, session.refusing_in(problem))

    dialog.submit_with(submit)
    dialog.open()
