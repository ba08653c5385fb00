"""What a person should know about a review's file before working in it."""

import os

from srdesk.engine.files import on_network_drive, syncing_service
from srdesk.engine.store.backups import backups_of
from srdesk.engine.store.review import Review


def file_warnings(review: Review) -> list[str]:
    path, ledger, found = review.path, review.ledger(), []
    latest = backups_of(path, ledger.review_uid)[:1]
    if latest and latest[0].entry > ledger.version:
        found.append(
            "This file holds less work than its latest backup, as if an older copy had replaced "
            "it. Restore the backup from the File menu, unless you meant to go back."
        )
    if not (os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)):
        found.append(
            "This review or its folder is read-only, so nothing that you do can be saved. "
            "Save a copy from the File menu, and work in that."
        )
    if service := syncing_service(path):
        found.append(
            f"This review is in a folder that {service} syncs. Syncing can damage an open review "
            "or put an older one in its place. Close it and move it to a folder that is not "
            "synced; a copy saved from the File menu is safe to keep here."
        )
    elif on_network_drive(path):
        found.append(
            "This review is on a network drive. A dropped connection, or two people working in it "
            "at once, can damage it. Work in a copy on this computer, and share work by packets."
        )
    return found
