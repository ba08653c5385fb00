"""Each check does one real piece of work on the demo, and says what came of it."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import keyring
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtGui import QPainter, QPdfWriter
from PySide6.QtWidgets import QApplication

from srdesk.engine.ai import Claude, Route
from srdesk.engine.demo import open_demo
from srdesk.engine.fulltext import collect_pdfs, pdf_files
from srdesk.engine.model import TA, Request, Verdict
from srdesk.engine.pdf import Pdf
from srdesk.engine.progress import Progress
from srdesk.engine.reports.deliverables import export
from srdesk.engine.screening import cast_each, choose_setup, read_status
from srdesk.engine.store import Review
from srdesk.selftest.echo import echo_server
from srdesk.ui.screens.export.painting import write_pictures
from srdesk.ui.steps import STEPS, TOOLS
from srdesk.ui.window import MainWindow

_PERSON = "Self-test"


class Failed(Exception):
    pass


def _require(holds: object, what: str) -> str:
    if not holds:
        raise Failed(what)
    return what


def _review(folder: Path) -> Review:
    return open_demo(folder / "demo.srdesk", _PERSON)


def importing(folder: Path) -> str:
    with _review(folder) as review:
        found = review.ledger().catalogue
    return _require(
        found.duplicates, f"{len(found.records)} records, {found.duplicates} duplicates"
    )


def labelling(folder: Path) -> str:
    with _review(folder) as review:
        code = choose_setup(review, "one person", _PERSON, stage=TA).codes[0].code
        first, *rest = review.ledger().catalogue.records
        cast_each(review, TA, _PERSON, {"vote": [first]}, Verdict("include", ""))
        cast_each(review, TA, _PERSON, {"vote": rest}, Verdict("exclude", code))
        status = read_status(review, review.ledger(), TA)
    return _require(status.complete, f"{status.pending} pending")


def pdf(folder: Path) -> str:
    writer = QPdfWriter(str(folder / "R00001.pdf"))
    with QPainter(writer) as painter:
        painter.drawText(1000, 1000, "A synthetic page")
    with _review(folder) as review:
        collect_pdfs(review, [folder / "R00001.pdf"])
        picture = Pdf.of(pdf_files(review, review.ledger(), 1)[0][1]).draw(0, 1)
    return _require(
        len(set(picture.rgb)) > 1, f"a page of {picture.width} x {picture.height} pixels"
    )


def claude_client(folder: Path) -> str:
    request = Request(
        "self-test", "Repeat.", "A synthetic message", {"type": "object"}, 10, "low", ()
    )
    with echo_server() as address, closing(Claude(Route("claude", address), "dummy")) as client:
        reply = client.ask(request)
    return _require(request.user in reply.text, f"a call to this computer was {reply.ending}")


def keychain(folder: Path) -> str:
    """Only its name: nothing is read from it."""
    return keyring.get_keyring().name


def exporting(folder: Path) -> str:
    with _review(folder) as review:
        done = export(review, folder / "export", paint=write_pictures, stage=TA)
    wanted = {"TA_1_include.ris", "TA_prisma_flow.png", "TA_methods_selection.docx"}
    return _require(wanted <= set(done.files), f"{len(done.files)} files")


def ranker(folder: Path) -> str:
    import onnxruntime
    import tokenizers

    from srdesk.engine.screening import second_look

    with _review(folder) as review:
        ranked = second_look(review, False, Progress())
    versions = f"onnxruntime {onnxruntime.__version__}, tokenizers {tokenizers.__version__}"
    return _require(ranked, f"{len(ranked)} ranked; {versions}")


def window(folder: Path) -> str:
    shown, faults = MainWindow(), list[BaseException]()
    shown.tasks.failed.connect(faults.append)
    shown.show()
    shown.open_review(folder / "demo.srdesk")
    _wait(shown)
    for step in (*STEPS, *TOOLS) if shown.workspace else ():
        assert shown.workspace
        step.screen(shown.workspace.session).setParent(shown.workspace)
        _wait(shown)
    opened = shown.workspace is not None
    shown.close()
    _wait(shown)
    return _require(opened and not faults, f"{len(STEPS)} screens, {len(faults)} faults")


def _wait(shown: MainWindow) -> None:
    while True:
        pause = QEventLoop(QApplication.instance())
        QTimer.singleShot(20, pause.quit)
        pause.exec()
        if not shown.tasks.running:
            return


CHECKS: tuple[Callable[[Path], str], ...] = (
    importing, labelling, pdf, claude_client, keychain, exporting, window, ranker,
)  # fmt: skip
