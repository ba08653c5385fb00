import pytest
from PySide6.QtCore import QCoreApplication, QEvent

from srdesk.ui import theme
from srdesk.ui.window import MainWindow
from tests.support.window import User


@pytest.fixture(scope="session")
def themed_app(qapp):
    theme.apply(qapp, theme.LIGHT)
    return qapp


@pytest.fixture
def user(themed_app, qtbot, monkeypatch):
    """A person in front of the window. `user.open(review.path, "pilot")` goes to a screen."""
    window = MainWindow()
    window.resize(1280, 720)
    with qtbot.waitActive(window):
        window.show()
        window.activateWindow()
    yield User(window, qtbot, monkeypatch)
    window.close()
    qtbot.waitUntil(lambda: not window.isVisible(), timeout=30_000)
    window.deleteLater()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
