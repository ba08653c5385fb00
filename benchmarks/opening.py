"""The first window beside an empty one; and 100,000 screened records, with the engine loaded."""

import time

from PySide6.QtCore import QEventLoop

from benchmarks.measuring import cost_of, megabytes
from benchmarks.synthetic import review_of
from benchmarks.window import close, settle, show_window

EMPTY = "from PySide6 import QtWidgets as q; app = q.QApplication(); w = q.QMainWindow(); w.show()"
OURS = "import srdesk.cli; from srdesk.ui.app import *; app = create_app(); w = show_window(app)"


def main() -> None:
    empty, ours = (
        min(cost_of("-c", f"{code}; app.processEvents()").seconds for _ in range(7))
        for code in (EMPTY, OURS)
    )
    print(f"first window {ours:.2f} s, {ours / empty:.1f} times an empty one")
    path, window = review_of(100_000, screened=True), show_window()
    loop, started = QEventLoop(), time.perf_counter()
    # Not by polling, which would take turns away from the thread that is measured.
    window.review_shown.connect(lambda shown: loop.quit() if shown else None)
    window.open_review(path)
    loop.exec()
    took = time.perf_counter() - started
    settle(window)
    print(f"open in {took:.2f} s, at most {megabytes(field='VmHWM'):.0f} MB")
    close(window)


if __name__ == "__main__":
    main()
