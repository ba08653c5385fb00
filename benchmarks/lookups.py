"""5,000 missing abstracts, filled by DOI with the Import screen in view."""

import multiprocessing
import os
import time
from multiprocessing.connection import Connection

from benchmarks.synthetic import FOLDER, citations
from benchmarks.window import close, run_until, settle, show_window
from srdesk.engine.store import Review
from srdesk.ui.lookup.offers import AbstractsOffer
from tests.support.reviews import add_records
from tests.support.services_server import ServicesServer

RECORDS = 5000


def serve(parent: Connection) -> None:
    """OpenAlex lacks every third abstract, so that PubMed is asked for those."""
    server = ServicesServer()
    for number, each in enumerate(citations(RECORDS)):
        doi = f"10.5555/j.journal.{each.year}.{number:06}"  # as long as most real ones
        server.add(
            title=each.title, abstract=each.abstract, doi=doi, abstract_in_openalex=number % 3 > 0
        )
    parent.send((server.url, [each.cited("doi") for each in server.articles]))
    parent.recv()
    parent.send(len(server.requests))


def main() -> None:
    here, there = multiprocessing.Pipe()
    multiprocessing.Process(target=serve, args=(there,), daemon=True).start()
    os.environ["SRDESK_SERVICES"], records = here.recv()
    path = FOLDER / "lookups.srdesk"
    path.unlink(missing_ok=True)
    with Review.create(path, "Tester") as review:
        add_records(review, records)
    window = show_window()
    window.open_review(path)
    settle(window)
    window.workspace.go("import")
    settle(window)
    offer, started = window.findChild(AbstractsOffer), time.perf_counter()
    offer.button.click()
    stall = run_until(lambda: offer.summary)
    took = time.perf_counter() - started
    stall = max(stall, settle(window))
    here.send("count")
    print(offer.summary.message)
    print(f"{here.recv()} requests, {took:.1f} s; longest stall {stall:.0f} ms")
    close(window)


if __name__ == "__main__":
    main()
