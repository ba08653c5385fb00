import os
import random
import sqlite3
import time
from contextlib import closing

import pytest

from srdesk.engine.store import Review
from tests.support.busy_user import ROWS
from tests.support.processes import start
from tests.support.reviews import ready_to_screen

KILLS_EACH = int(os.environ.get("KILLS_EACH", "2"))


@pytest.mark.parametrize("seed", range(KILLS_EACH))
@pytest.mark.parametrize(
    "work", ["importing", "labelling", "running", "exporting", "pressing_keys"]
)
def test_a_kill_leaves_a_whole_file_with_all_that_was_acknowledged(tmp_path, work, seed):
    path = tmp_path / "r.srdesk"
    with Review.create(path, "Tester") as review:
        ready_to_screen(review, ROWS * 8)
    process = start(path, work, module="tests.support.busy_user")
    first = process.stdout.readline()
    time.sleep(random.Random(f"{work} {seed}").random() / 2)
    process.kill()
    rest, errors = process.stdout.read(), process.stderr.read()
    process.wait()
    assert first, errors
    table, acknowledged = (first + rest).rpartition("\n")[0].splitlines()[-1].split()

    with Review.open(path) as reopened:
        assert reopened.ledger().catalogue.identified % ROWS == 0
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert connection.execute(f"SELECT max(id) FROM {table}").fetchone()[0] >= int(acknowledged)
    assert [each.name for each in tmp_path.glob("r.srdesk*")] == ["r.srdesk"]
