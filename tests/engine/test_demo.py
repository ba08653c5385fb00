import json
import re
import shutil
from html import unescape
from zipfile import ZipFile

import pytest

from srdesk.engine import demo
from srdesk.engine.errors import UserError
from srdesk.engine.folders import resource
from srdesk.engine.fulltext import read_report
from srdesk.engine.model import FT, TA, DemoNotice, format_id
from srdesk.engine.protocols import revisions
from srdesk.engine.quality import read_pilot
from srdesk.engine.records import doubtful_pairs
from srdesk.engine.reports.deliverables import export
from srdesk.engine.screening import read_status
from srdesk.engine.store import Review
from tests.support.processes import ROOT

REWORDED = "\nThink twice before you answer.\n"


@pytest.fixture(scope="module")
def built():
    return {}


@pytest.fixture
def finished(built, tmp_path_factory, monkeypatch):
    """Built once, and under prompts other than those that were answered."""
    shipped = revisions.shipped_prompts
    monkeypatch.setattr(
        revisions,
        "shipped_prompts",
        lambda stage: {name: text + REWORDED for name, text in shipped(stage).items()},
    )
    path = built.setdefault("path", tmp_path_factory.mktemp("demo") / "finished.srdesk")
    with demo.open_finished_demo(path, "Tester") as review:
        yield review


def votes_of(review):
    ledger = review.ledger()
    return [(r, v) for r in ledger.catalogue.records for s in (TA, FT) for v in ledger.votes(r, s)]


def test_the_finished_demo_is_complete_and_leaves_its_close_calls_to_read(finished):
    ledger = finished.ledger()
    assert all(text.endswith(REWORDED) for text in ledger.protocol(TA).prompts.values())
    abstracts, reports = (read_status(finished, ledger, stage) for stage in (TA, FT))
    assert read_pilot(finished, ledger).passed
    assert abstracts.complete
    assert reports.complete
    assert not abstracts.checked
    assert {check.kind for check in abstracts.checks} == {"close_call"}
    assert abstracts.conflicts
    assert abstracts.recheck.random.rechecked
    assert all(reports.count(fate) for fate in ("include", "exclude", "not retrieved"))
    assert not doubtful_pairs(ledger)


def test_each_ai_vote_is_a_recorded_answer_and_each_recorded_answer_is_a_vote(finished):
    recorded = []
    for path in resource("demo", "answers").iterdir():
        job, role, *_ = path.name.split("-")
        for item in json.loads(path.read_bytes())["decisions"]:
            stage = FT if job == "fulltext" else TA
            recorded.append((item["id"], stage, role, item["d"], item["code"], item["why"]))
    cast = [
        (format_id(record), vote.stage, vote.role, vote.label, vote.code, vote.why)
        for record, vote in votes_of(finished)
        if vote.by_model
    ]
    # A duplicate that was merged away is not asked about.
    present = set(map(format_id, finished.ledger().catalogue.records))
    assert sorted(cast) == sorted(each for each in recorded if each[0] in present)


def test_nothing_is_credited_to_a_real_person(finished):
    voters = {(v.by_model, v.voter, v.role == "PILOT") for _, v in votes_of(finished)}
    assert voters == {(True, demo.RECORDED_MODEL, False), (False, demo.STAND_IN, True)}
    entries = finished.ledger().log.by_kind.values()
    assert {entry.actor for kind in entries for entry in kind} == {demo.STAND_IN}


def test_each_full_text_reason_is_anchored_in_its_pdf(finished):
    ledger = finished.ledger()
    votes = [(record, vote) for record, vote in votes_of(finished) if vote.stage is FT]
    assert votes
    for record, vote in votes:
        assert read_report(finished, ledger, record).anchor(vote.quote).page == vote.page


def test_the_exports_say_what_is_synthetic_and_recorded(finished, tmp_path):
    export(finished, tmp_path, FT)
    notice = finished.ledger().log.latest(DemoNotice)
    assert all(word in notice.brief for word in ("synthetic", "recorded", "Claude"))

    def text_of(name):
        """Without its markup, since the figure breaks the notice into lines."""
        if name.endswith(("docx", "xlsx", "zip")):
            with ZipFile(tmp_path / name) as parts:
                data = b" ".join(map(parts.read, parts.namelist()))
        else:
            data = (tmp_path / name).read_bytes()
        return " ".join(unescape(re.sub("<[^>]*>", " ", data.decode(errors="ignore"))).split())

    for name in (
        "prisma_counts.json", "prisma_counts.md", "prisma_flow.svg", "prisma_flow.docx",
        "screening_log.xlsx", "tables.docx", "literature_corpus.yaml", "supplement.zip",
    ):  # fmt: skip
        assert notice.brief in text_of(f"FT_{name}"), name
    for name in ("methods_selection.md", "methods_selection.docx", "selection_audit.docx"):
        assert notice.in_full in text_of(f"FT_{name}"), name
    references = text_of("FT_1_include.ris")
    assert references.count("No such study exists.") >= references.count("ER -") > 0


def test_an_answer_that_fails_its_checks_leaves_no_demo(tmp_path, monkeypatch):
    files = shutil.copytree(resource("demo"), tmp_path / "demo", copy_function=shutil.copyfile)
    (path,) = (files / "answers").glob("pilot-A-*")
    answer = json.loads(path.read_bytes())
    next(item for item in answer["decisions"] if item["id"] == "R00001")["quote"] = "not its words"
    path.write_text(json.dumps(answer))
    monkeypatch.setattr(demo, "resource", tmp_path.joinpath)
    with pytest.raises(UserError, match="answer on R00001 was refused"):
        demo.open_finished_demo(tmp_path / "finished.srdesk", "Tester")
    assert not (tmp_path / "finished.srdesk").exists()


def test_a_saved_demo_keeps_its_notice(tmp_path):
    sample = ROOT / "tests" / "samples" / "format-2-demo.srdesk"
    with Review.open(shutil.copyfile(sample, tmp_path / sample.name)) as review:
        assert "synthetic" in review.ledger().log.latest(DemoNotice).brief
