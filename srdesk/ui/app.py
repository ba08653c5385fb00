"""Starting the window."""

import gc
import sys
import threading
from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, Qt, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from srdesk import __version__
from srdesk.engine.folders import resource
from srdesk.ui import settings, theme
from srdesk.ui.faults import start_log
from srdesk.ui.window import MainWindow


class Application(QApplication):
    file_wanted = Signal(Path)

    def event(self, event: QEvent) -> bool:
        # A Mac sends a double-clicked file this way, and not as an argument.
        if isinstance(event, QFileOpenEvent):
            self.file_wanted.emit(Path(event.file()))
            return True
        return super().event(event)


def create_app() -> Application:
    # The window takes the interpreter's lock back many times for each frame. With the default
    # 5 ms for each turn, a busy worker would make it stutter.
    sys.setswitchinterval(0.0005)
    # A large review is a million small objects. By default the collector would walk them all
    # again and again, and the window stands still while it does.
    gc.set_threshold(20_000, 200, 100)
    app = Application(sys.argv[:1])
    app.setApplicationName("srdesk")
    app.setApplicationVersion(__version__)
    app.setWindowIcon(QIcon(str(resource("icons", "srdesk.svg"))))
    theme.follow_system(app)
    return app


def show_window(app: Application) -> MainWindow:
    start_log()
    window = MainWindow()
    # By a signal, because either hook can be called on a thread that is not the window's.
    sys.excepthook = lambda _kind, error, _trace: window.tasks.failed.emit(error)
    threading.excepthook = lambda raised: window.tasks.failed.emit(raised.exc_value)
    app.file_wanted.connect(window.open_review)
    app.applicationStateChanged.connect(
        lambda state: window.catch_up() if state == Qt.ApplicationState.ApplicationActive else None
    )
    window.restoreGeometry(QByteArray.fromBase64(settings.recall("geometry").encode()))
    app.aboutToQuit.connect(
        lambda: settings.remember("geometry", window.saveGeometry().toBase64().toStdString())
    )
    window.show()
    return window


def run(review: Path | None, *, demo: bool = False, finished: bool = False) -> int:
    app = create_app()
    window = show_window(app)
    if finished:
        window.open_finished_demo()
    elif demo:
        window.open_demo()
    elif review:
        window.open_review(review)
    return app.exec()
