"""Stands in for the PDF child process, and dies or hangs when told to."""

import os
import time

HANG_SECONDS = 60


def serve(connection):
    connection.send("ready")
    while True:
        _, _, action, _ = connection.recv()
        if action == "crash":
            os._exit(1)
        if action == "hang":
            time.sleep(HANG_SECONDS)
        connection.send(("done", os.getpid()))


def never_start(connection):
    os._exit(1)
