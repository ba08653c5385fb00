"""The real window, for the benchmarks that measure it. Run those under xvfb-run."""

import time
from collections.abc import Callable

from PySide6.QtCore import QEventLoop, Qt, QTimer

from srdesk.ui import settings
from srdesk.ui.app import create_app
from srdesk.ui.window import MainWindow


def show_window() -> MainWindow:
    create_app()
    settings.remember("name", "Tester")
    window = MainWindow()
    window.resize(1280, 720)
    window.show()
    window.activateWindow()
    return window


def run_until(done: Callable[[], object]) -> float:
    """Run the event loop, and return its longest stall in milliseconds."""
    loop, last, longest = QEventLoop(), time.perf_counter(), 0.0

    def tick() -> None:
        nonlocal last, longest
        longest, last = max(longest, time.perf_counter() - last), time.perf_counter()
        if done():
            loop.quit()

    timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(tick)
    timer.start()
    loop.exec()
    return longest * 1000


def pause(seconds: float) -> float:
    end = time.perf_counter() + seconds
    return run_until(lambda: time.perf_counter() > end)


def settle(window: MainWindow) -> float:
    return max(pause(0.05), run_until(lambda: not window.tasks.running))


def close(window: MainWindow) -> None:
    window.close_review()
    settle(window)
