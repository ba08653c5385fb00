"""The sample is synthetic, and its answers come from the stand-in server. Never change it."""

import shutil

from srdesk.engine.lookup import fetched_copies, saved_searches, unchased
from srdesk.engine.store import Review
from tests.support.processes import ROOT


def test_a_review_with_look_ups_opens_whole(command, tmp_path):
    sample = ROOT / "tests" / "samples" / "format-2-lookups.srdesk"
    path = shutil.copyfile(sample, tmp_path / sample.name)
    records = command("records", path).out
    assert [each["retracted"] for each in records] == [False, True, False, None]
    assert records[0]["pdf"] == "R00001 accepted manuscript.pdf"
    assert records[2]["abstract"] == "It came later."
    assert records[2]["abstract_fetched"].startswith("PubMed on 2026-")
    checks = [(each["id"], each["kind"]) for each in command("checks", path).out]
    assert checks == [("R00003", "changed_text"), ("R00002", "retracted")]
    with Review.open(path) as review:
        ledger = review.ledger()
    assert [each.query for each in saved_searches(ledger)] == ["walking"]
    assert [each.version for each in fetched_copies(ledger).values()] == ["accepted"]
    assert not unchased(ledger)
