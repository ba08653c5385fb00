"""10,000 records, 8 calls at a time, with the Screening screen in view."""

import math
import multiprocessing
import time
from multiprocessing.connection import Connection

from benchmarks.synthetic import review_of
from benchmarks.window import close, run_until, settle, show_window
from srdesk.engine.ai import Routing, ScreenJob, approve, estimate
from srdesk.engine.progress import Progress
from srdesk.engine.store import Review
from srdesk.ui import settings
from srdesk.ui.runs.active_run import Runner
from tests.support.model_server import KEY, ModelServer

DELAY, AT_ONCE = 1.0, 8


def serve(parent: Connection) -> None:
    server = ModelServer()
    server.delay = DELAY
    parent.send(server.url)
    parent.recv()
    parent.send(len(server.requests))


def main() -> None:
    here, there = multiprocessing.Pipe()
    multiprocessing.Process(target=serve, args=(there,), daemon=True).start()
    address, path = here.recv(), review_of(10_000)
    with Review.open(path) as review:
        estimated = estimate(review, ScreenJob(), Routing(endpoint=address), Progress())
        approval = approve(review, estimated, 1000)
    window = show_window()
    settings.remember("calls at once", str(AT_ONCE))
    window.open_review(path)
    settle(window)
    window.workspace.go("screening")
    settle(window)
    runner, started = Runner.of(window.workspace.session), time.perf_counter()
    runner.typed_keys = {address: KEY}
    runner.start(ScreenJob(), approval)
    stall = run_until(lambda: runner.task is None)
    took = time.perf_counter() - started
    here.send("count")
    ideal = math.ceil(here.recv() / AT_ONCE) * DELAY
    print(window.message.text())
    print(f"{took:.1f} s, {took / ideal:.2f} times the ideal; longest stall {stall:.0f} ms")
    close(window)


if __name__ == "__main__":
    main()
