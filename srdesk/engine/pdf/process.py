"""The child process that holds PyMuPDF, which is not thread-safe and which a bad PDF can crash."""

import multiprocessing
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from types import ModuleType
from typing import Any, Literal

from srdesk.engine.errors import UserError

Cause = Literal["encrypted", "damaged", "stuck"]

_SECONDS_TO_START = 120  # a virus scanner can hold up a first start for long
_TROUBLE: dict[Cause, str] = {
    "encrypted": "The PDF is locked with a password. Save a copy without one, and use that.",
    "damaged": "The PDF is damaged, or is not a PDF at all. Download it again.",
    "stuck": "The PDF takes too long to read. Print it to a new PDF, and use that.",
}


class PdfUnreadable(UserError):
    def __init__(self, cause: Cause) -> None:
        super().__init__(_TROUBLE[cause])
        self.cause = cause


def _serve(connection: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to handle
    from srdesk.engine.pdf.worker import serve

    serve(connection)


class PdfProcess:
    """Answers one request at a time. It starts when first asked, and again after a crash."""

    def __init__(self, patience: float = 30, serve: Callable[[Connection], None] = _serve) -> None:
        self.patience = patience  # seconds for one request
        self._serve = serve
        self._running: tuple[BaseProcess, Connection] | None = None
        self._turns = threading.Condition()
        self._waiting: deque[object] = deque()

    @property
    def pid(self) -> int | None:
        return self._running[0].pid if self._running else None

    def ask(self, key: str, load: Callable[[], bytes], action: str, *arguments: float) -> Any:  # noqa: ANN401
        """Do one of the worker's actions on the PDF named `key`, loaded only if it is not open."""
        status, result = self._exchange(key, None, action, arguments)
        if status == "not open":
            status, result = self._exchange(key, load(), action, arguments)
        if status != "done":
            raise PdfUnreadable(status)
        return result

    def stop(self) -> None:
        with self._turn():
            self._end()

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """First come, first served: a plain lock lets a bulk import starve the viewer."""
        ticket = object()
        with self._turns:
            self._waiting.append(ticket)
        try:
            with self._turns:
                self._turns.wait_for(lambda: self._waiting[0] is ticket)
            yield
        finally:
            with self._turns:
                self._waiting.remove(ticket)
                self._turns.notify_all()

    def _exchange(self, *request: object) -> tuple[Any, Any]:
        with self._turn():
            answer: tuple[Any, Any] | None = None
            try:
                connection = self._connection()
                connection.send(request)
                if connection.poll(self.patience):
                    answer = connection.recv()
                return answer or ("stuck", None)
            except (EOFError, OSError):
                return "damaged", None
            finally:
                if answer is None:
                    self._end()

    def _connection(self) -> Connection:
        if self._running and self._running[0].is_alive():
            return self._running[1]
        self._end()
        # Spawned on every platform: a fork would copy Qt's threads and the open review.
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        child = context.Process(target=self._serve, args=(theirs,), name="srdesk PDF", daemon=True)
        with suppress(EOFError, OSError):
            with theirs, _main_module_hidden():
                child.start()
            self._running = child, ours
            if ours.poll(_SECONDS_TO_START):
                ours.recv()
                return ours
        # Not PdfUnreadable: no file may be blamed for this.
        raise UserError("The part of srdesk that reads PDFs did not start. Restart srdesk.")

    def _end(self) -> None:
        if self._running:
            (child, connection), self._running = self._running, None
            child.kill()
            child.join()
            connection.close()


@contextmanager
def _main_module_hidden() -> Iterator[None]:
    """Or the child would run the script that called srdesk all over again."""
    main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main


# One for the whole program. It holds only open files, which it is given again whenever it asks.
PROCESS = PdfProcess()
