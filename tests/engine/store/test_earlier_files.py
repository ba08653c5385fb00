"""The files in tests/samples are synthetic, and their AI answers come from the scripted server.

They stand for users' files: never change one. A new format or kind of entry gets a further file.
"""

import importlib
import json
import pkgutil
import shutil

import pytest

import srdesk.engine
from srdesk.engine.ai import job_of
from srdesk.engine.ai.runs.run_entries import RunApproved
from srdesk.engine.fulltext import read_report
from srdesk.engine.model import FT, TA, Fact
from srdesk.engine.model.entries import ENTRY_KINDS
from srdesk.engine.store import Review, all_exchanges, read_request
from tests.support.processes import ROOT
from tests.support.reports import QUOTE

SAMPLES = ROOT / "tests" / "samples"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(SAMPLES, tmp_path / "samples", copy_function=shutil.copyfile)


def kinds_of_entry():
    for module in pkgutil.walk_packages(srdesk.engine.__path__, "srdesk.engine."):
        importlib.import_module(module.name)
    return ENTRY_KINDS


def test_every_kind_of_entry_is_in_a_sample_and_can_be_read(folder):
    kinds, found = kinds_of_entry(), set()
    for path in folder.glob("*.srdesk"):
        with Review.open(path) as review:
            log = review.ledger().log
        found |= {name for name in log.by_kind if log.facts(kinds[name])}
    assert found == set(kinds)


def test_format_1_opens_whole(command, folder):
    path = folder / "format-1.srdesk"
    expected = json.loads((folder / "format-1.json").read_text("utf-8"))
    # The release let models exclude on a PDF that was marked as doubtful. That now needs a person.
    (doubted,) = command("checks", path, "--stage", "ft").out
    assert (doubted["id"], doubted["kind"]) == ("R00004", "doubtful_pdf")
    (folder / "checked.csv").write_text("id,d,code,why\nR00004,exclude,E2,It is the right PDF\n")
    command("labels", path, folder / "checked.csv", "--as", "check", "--stage", "ft")
    expected["ft"]["unverified"] -= 1
    status = command("status", path).out
    for stage in (TA, FT):
        assert status[stage].items() >= expected[stage].items()
        decided = {
            r["id"]: r["decision"] and r["decision"]["code"]
            for r in command("records", path, "--stage", stage).out
        }
        assert decided == expected[f"{stage} codes"]
    assert status["spent_usd"] == expected["spent_usd"]
    extras = ("--supplement-with", "calls", "--supplement-with", "pdfs")
    assert (
        "FT_methods_selection.md"
        in command("export", path, folder / "out", "--stage", "ft", *extras).out["files"]
    )
    assert command("votes", path, folder / "packet-1.srdesk").out["unchanged"] == 2
    with Review.open(path) as review:
        ledger = review.ledger()
        assert all(map(job_of, ledger.log.facts(RunApproved)))
        assert all(read_request(review, each.call.id).items for each in all_exchanges(review))
        assert read_report(review, ledger, 2).anchor(QUOTE).page == 2


def test_format_2_opens_whole(folder):
    with Review.open(folder / "format-2.srdesk") as review:
        ledger = review.ledger()
    assert ledger.catalogue.records == (1, 2, 3, 4, 5)
    assert ledger.outcome(4, TA).lost_by == "amendment"
    assert (len(ledger.votes(3, TA)), ledger.outcome(3, TA).counted_votes) == (2, [])


def test_a_kind_of_entry_cannot_take_the_name_of_another():
    with pytest.raises(TypeError, match="repeats the kind"):

        class Again(Fact):
            KIND = "file_imported"
