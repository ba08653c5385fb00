"""Works on a review without end, and prints each action once it is acknowledged."""

import sys
from itertools import count
from pathlib import Path

from srdesk.engine.ai import ScreenJob
from srdesk.engine.model import TA
from srdesk.engine.progress import Progress
from srdesk.engine.records.importing import import_files
from srdesk.engine.reports.deliverables import export
from srdesk.engine.store import Review
from tests.support.exports import saved, table
from tests.support.model_server import ModelServer, run_approved
from tests.support.reviews import mixed_studies, person_votes

ROWS = 60


def say(*words):
    print(*words, flush=True)


def importing(review):
    for batch in count(len(review.ledger().imports)):
        found = [
            each._replace(doi=f"10.5555/{batch}.{n}") for n, each in enumerate(mixed_studies(ROWS))
        ]
        found = [each._replace(title=f"{each.doi} {each.title}") for each in found]
        import_files(review, [saved(review.path.with_name("more.csv"), table(found))])
        say("sources", review.ledger().catalogue.identified)


def labelling(review):
    for turn in count():
        (vote,) = person_votes(review, "OVERRIDE", {turn % 5 + 1: "INC"})
        say("votes", vote.id)


def running(review):
    def tell(*_):
        say("entries", review.ledger().version)

    server = ModelServer()
    server.delay = 0.02
    run_approved(review, ScreenJob(), server, progress=Progress(tell))
    labelling(review)


def exporting(review):
    while True:
        say("entries", review.ledger().version)
        export(review, review.path.with_name("out"), stage=TA)


def pressing_keys(review):
    from PySide6.QtCore import QTimer
    from PySide6.QtTest import QTest

    from srdesk.ui.app import create_app
    from srdesk.ui.desk.desk import Desk
    from srdesk.ui.opening import open_for_window
    from srdesk.ui.session import Session
    from srdesk.ui.tasks import Tasks

    def next_shown(record):
        if vote := desk._ledger.outcome(shown[-1], TA).override:
            say("votes", vote.id)
        shown.append(record)
        QTimer.singleShot(0, lambda: QTest.keyClick(desk, "i"))

    app, opened, shown = create_app(), open_for_window("open", review.path, "Tester"), [0]
    desk = Desk(Session(opened.review, opened.snapshot, Tasks()), TA, "override")
    desk.moved.connect(next_shown)
    desk.show()
    QTest.qWaitForWindowActive(desk)
    desk.set_queue(opened.snapshot.ledger.catalogue.records)
    app.exec()


if __name__ == "__main__":
    globals()[sys.argv[2]](Review.open(Path(sys.argv[1]), "Tester"))
