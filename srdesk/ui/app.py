"""Starting the window."""

import sys
from pathlib import Path

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from srdesk import __version__
from srdesk.engine.files.resources import resource
from srdesk.ui import theme
from srdesk.ui.faults import start_log
from srdesk.ui.window import MainWindow


def create_app() -> QApplication:
    # The window takes the interpreter's lock back many times for each frame. With the default
    # 5 ms for each turn, a busy worker would make it stutter.
    sys.setswitchinterval(0.0005)
    app = QApplication(sys.argv[:1])
    app.setApplicationName("srdesk")
    app.setApplicationVersion(__version__)
    app.setWindowIcon(QIcon(str(resource("icons", "srdesk.svg"))))
    theme.follow_system(app)
    return app


def run(review: Path | None, *, demo: bool = False) -> int:
    app = create_app()
    start_log()
    window = MainWindow()
    sys.excepthook = lambda _kind, error, _trace: window.report(error)
    window.show()
    if demo:
        window.open_demo()
    elif review:
        window.open_review(review)
    return app.exec()
