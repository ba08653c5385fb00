"""From a key to the next record with the vote on disk, and from a search to its first rows."""

import time
from itertools import islice

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from benchmarks.measuring import percentile_95
from benchmarks.synthetic import SIZES, citations, review_of
from benchmarks.window import close, pause, run_until, settle, show_window
from srdesk.engine.model import TA
from srdesk.engine.screening import choose_setup
from srdesk.engine.store import Review
from srdesk.ui.window import MainWindow


def key_presses(window: MainWindow) -> float:
    window.workspace.go("screening")
    settle(window)
    desk, times = window.workspace.page.by_hand.desk, []
    for turn in range(200):
        before, started = desk.details.record.id, time.perf_counter()
        QTest.keyClick(desk, "2" if turn % 10 else "i")
        run_until(lambda before=before: desk.details.record.id != before)
        times.append(time.perf_counter() - started)
        pause(0.25)
    return percentile_95(times)


def searches(window: MainWindow, size: int) -> tuple[float, float]:
    window.workspace.go("records")
    settle(window)
    screen, first, whole = window.workspace.page, [], []
    box = next(each for each in screen.findChildren(QLineEdit) if each.accessibleName() == "Search")
    for words in (each.title.split()[1:3] for each in islice(citations(size), 40)):
        for query in (words[0], " ".join(words)):
            started = time.perf_counter()
            box.setText(query)
            run_until(lambda: screen.table.rows)
            first.append(time.perf_counter() - started)
            run_until(lambda: "Searching" not in screen.purpose.text())
            whole.append(time.perf_counter() - started)
            settle(window)
    return percentile_95(first), percentile_95(whole)


def main() -> None:
    window = show_window()
    for size in SIZES:
        with Review.open(path := review_of(size), "Tester") as review:
            choose_setup(review, "one person", "Tester", stage=TA)
        window.open_review(path)
        settle(window)
        key, (first, whole) = key_presses(window), searches(window, size)
        print(f"{size:,}: key {key:.0f} ms; search {first:.0f} ms, all its rows {whole:.0f} ms")
        close(window)


if __name__ == "__main__":
    main()
