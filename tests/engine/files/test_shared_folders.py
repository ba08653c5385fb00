import os

import pytest

from srdesk.engine.ai import sole_run
from srdesk.engine.errors import UserError
from srdesk.engine.files import syncing_service
from srdesk.engine.store import file_warnings


def test_another_user_cannot_run_the_same_review(review, monkeypatch, tmp_path):
    with sole_run(review):
        monkeypatch.setenv("SRDESK_HOME", str(tmp_path / "a colleague"))
        with pytest.raises(UserError, match="another computer"), sole_run(review):
            pass
    with sole_run(review):
        pass


def test_sharepoint_and_box_are_noticed(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("OneDriveCommercial", str(tmp_path / "OneDrive - Some University"))
    folders = ("Some University/Team - Documents", "Box/Reviews", "Reviews/Box")
    found = [syncing_service(tmp_path / folder / "r.srdesk") for folder in folders]
    assert found == ["SharePoint", "Box", None]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no list of mounts")
@pytest.mark.parametrize(
    ("mounts", "warned"),
    [
        ("/dev/sda on / type ext4 (rw)\n//nas/lab on {} type cifs (rw)", True),
        ("/dev/disk1 on / (apfs, local)\n//me@nas/My Lab on {} (smbfs, nodev)", True),
        ("nas:/ on / type nfs4 (rw)\n/dev/sdb on {} type ext4 (rw)", False),
    ],
)
def test_a_network_drive_is_warned_of(review, monkeypatch, mounts, warned):
    listed = mounts.format(review.path.resolve().parent)
    monkeypatch.setattr("srdesk.engine.files.synced_folders._mounts", lambda: listed)
    assert any("network drive" in each for each in file_warnings(review)) is warned
