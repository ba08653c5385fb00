"""Scrolling through a long PDF, which is the argument."""

import sys
from pathlib import Path

from benchmarks.measuring import megabytes
from benchmarks.synthetic import FOLDER
from benchmarks.window import close, pause, settle, show_window
from srdesk.engine.fulltext import collect_pdfs
from srdesk.engine.pdf.process import PROCESS
from srdesk.engine.store import Review
from tests.support.reports import advanced


def main(pdf: Path) -> None:
    (path := FOLDER / "pdf.srdesk").unlink(missing_ok=True)
    with Review.create(path) as review:
        advanced(review)
        collect_pdfs(review, [pdf], {pdf: [1]})
    window = show_window()
    window.open_review(path)
    settle(window)
    window.workspace.go("fulltext")
    settle(window)
    screen = window.workspace.page
    screen.pdfs.read_wanted.emit(1)
    stall, view, memory = settle(window), screen.reading.desk.pane.viewer.pages, []
    for page in range(len(view.report.pages)):
        view.go_to_page(page)
        stall = max(stall, pause(0.02), settle(window))
        memory.append(megabytes() + megabytes(PROCESS.pid))
    print(f"{len(memory)} pages; longest stall {stall:.0f} ms")
    print(
        f"both processes: at most {max(memory[:10]):.0f} MB by page 10, {max(memory):.0f} MB in all"
    )
    close(window)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
