import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from srdesk.engine.errors import UserError
from srdesk.engine.files import syncing_service
from srdesk.engine.store import Review, all_backups
from srdesk.engine.store.schema import migrations
from srdesk.ui.opening import open_for_window
from tests.support.reviews import add_records, decisions, person_votes, ready_to_screen, study


def run_sql(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(statement)


def cut_short(path):
    os.truncate(path, path.stat().st_size // 2)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: run_sql(path, "PRAGMA user_version = 99"), "newer"),
        (lambda path: run_sql(path, "PRAGMA application_id = 7"), "not an srdesk review"),
        (lambda path: path.write_bytes(b""), "empty|not an srdesk review"),
        (cut_short, "damaged"),
    ],
)
def test_a_file_that_cannot_be_opened_is_refused_untouched(review, tmp_path, spoil, cause):
    ready_to_screen(review, 200)
    copy = tmp_path / "copy.srdesk"
    shutil.copy(review.path, copy)
    spoil(copy)
    before = copy.read_bytes()
    with pytest.raises(UserError, match=cause):
        Review.open(copy)
    assert copy.read_bytes() == before


def test_the_ledger_cannot_be_rewritten(review):
    ready_to_screen(review, 1)
    with pytest.raises(sqlite3.IntegrityError, match="append-only"):
        run_sql(review.path, "DELETE FROM entries")


def test_a_full_disk_loses_nothing_and_work_goes_on_afterwards(review):
    ready_to_screen(review, 3)
    person_votes(review, "OVERRIDE", {1: "INC"})
    review._db.execute("PRAGMA max_page_count = 1")
    with pytest.raises(UserError, match="full"):
        add_records(review, [study(n) for n in range(500)])
    review._db.execute("PRAGMA max_page_count = 100000")
    assert add_records(review, [study(4)]) == [4]
    assert decisions(review) == {1: "INC"}


def test_a_locked_file_gives_a_message(review, monkeypatch):
    ready_to_screen(review, 1)
    monkeypatch.setattr("srdesk.engine.store.review._SECONDS_TO_WAIT_FOR_LOCK", 0)
    with (
        Review.open(review.path) as second,
        review.writing(),
        pytest.raises(UserError, match="nother program"),
    ):
        person_votes(second, "OVERRIDE", {1: "INC"})


def test_a_second_window_is_refused(review):
    with (
        open_for_window("open", review.path, "Tester").held,
        pytest.raises(UserError, match="window"),
    ):
        open_for_window("open", review.path, "Tester")


def test_a_backup_is_restored_as_a_new_file(review, tmp_path):
    ready_to_screen(review, 2)
    person_votes(review, "OVERRIDE", {1: "INC"})
    backup = review.back_up()
    person_votes(review, "OVERRIDE", {2: "INC"})
    with pytest.raises(UserError, match="backup"):
        Review.open(backup.path)
    restored = open_for_window(backup.path, tmp_path / "restored.srdesk", "Tester")
    with restored.held:
        assert (decisions(restored.review), len(decisions(review))) == ({1: "INC"}, 2)


def test_a_migration_comes_after_a_backup(review, monkeypatch):
    ready_to_screen(review, 2)
    monkeypatch.setattr(migrations, "_migrations", [*migrations._migrations])
    migrations(name="add_a_table")(lambda db: db.execute("CREATE TABLE later (x)"))
    with Review.open(review.path) as migrated, migrated.reading() as db:
        assert "later" in db.table_names()
    (backup,) = all_backups()
    assert backup.before_update
    assert b"CREATE TABLE later" not in backup.path.read_bytes()


@pytest.mark.parametrize(
    ("folder", "service"),
    [
        ("OneDrive - A University", "OneDrive"),
        ("Dropbox", "Dropbox"),
        ("Library/Mobile Documents", "iCloud"),
        ("Reviews", None),
    ],
)
def test_synced_folders_are_noticed(tmp_path, folder, service):
    found = syncing_service(tmp_path / folder / "r.srdesk")
    assert (found and found.split()[0]) == service


def test_a_refusal_forgets_only_what_it_rolled_back(review):
    review.remembered("earlier", 0, lambda: "kept")
    with pytest.raises(UserError), review.writing():
        review.add_entry("votes")
        review.remembered("inside", 0, lambda: "rolled back")
        raise UserError("Refused")
    assert [review.remembered(name, 0, lambda: "anew") for name in ("earlier", "inside")] == [
        "kept",
        "anew",
    ]
