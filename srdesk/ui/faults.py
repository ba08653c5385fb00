"""What happens when srdesk itself is at fault."""

import faulthandler
import logging
import platform
import traceback
from logging.handlers import RotatingFileHandler
from pathlib import Path

from PySide6 import __version__ as qt_version
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from srdesk import __version__
from srdesk.engine.folders import log_folder
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.dialogs import Dialog

log = logging.getLogger("srdesk")


def start_log() -> None:
    handler = RotatingFileHandler(
        log_folder() / "srdesk.log", maxBytes=2**20, backupCount=1, encoding="utf-8", delay=True
    )
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    log.addHandler(handler)
    # A crash inside a library leaves the places in the code that were running, and nothing else.
    faulthandler.enable((log_folder() / "crashes.log").open("a"))


def fault_report(error: BaseException) -> str:
    """Where it happened, but not the error's message, which could hold a key or a record's text."""
    system = f"{platform.platform()}, Python {platform.python_version()}, Qt {qt_version}"
    lines = [f"srdesk {__version__} on {system}"]
    cause: BaseException | None = error
    seen: list[BaseException] = []
    while cause is not None and cause not in seen:
        seen.append(cause)
        lines.append(f"{'' if cause is error else 'after '}{type(cause).__name__}")
        lines += [
            f"  {'/'.join(Path(frame.filename).parts[-2:])}:{frame.lineno} in {frame.name}"
            for frame in traceback.extract_tb(cause.__traceback__)
        ]
        cause = cause.__cause__ or cause.__context__
    return "\n".join(lines)


class FaultDialog(Dialog):
    def __init__(self, parent: QWidget, report: str) -> None:
        self.report = kit.text_edit("Report of the error", lines=10)
        self.report.setPlainText(report)
        self.report.setReadOnly(True)
        super().__init__(
            parent,
            "Something went wrong in srdesk",
            "Copy the report",
            kit.label(
                "The last action may not have been done. Everything before it is saved. "
                "The report below holds no key and no text from your review, so it is safe to "
                "send to the developers."
            ),
            self.report,
            cancel="Close",
        )
        self.accepted.connect(lambda: QGuiApplication.clipboard().setText(report))
