import csv
import io
import re
import zipfile
from pathlib import Path

import docx
import openpyxl
import pytest
import yaml
from defusedxml import ElementTree

from srdesk.engine.errors import UserError
from srdesk.engine.model import TA, Citation
from srdesk.engine.records.importing import import_files
from srdesk.engine.reports import fill_slot
from srdesk.engine.reports.deliverables import Choices, export
from srdesk.engine.screening import choose_setup
from tests.support.deliverables import read_counts, read_ris, read_sheets, screened_by_models
from tests.support.exports import saved, table
from tests.support.reviews import PROTOCOL_TEXT, add_records, confirm_protocol, person_votes, study

HOSTILE = '=HYPERLINK("x");@a\tb <b>&\x07 \nER  - \nTY  - JOUR: # {x}'


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def methods(review, out):
    export(review, out, stage=TA)
    return (out / "TA_methods_selection.md").read_text("utf-8")


def test_every_file_gives_the_same_numbers(review, out):
    screened_by_models(review)
    text = methods(review, out)
    assert read_counts(out)["excluded"] == len(read_ris(out / "TA_3_exclude.ris")) == 3
    assert "Of 5 records screened, 3 were excluded" in text
    assert "Records excluded (n = 3)" in "".join(
        ElementTree.parse(out / "TA_prisma_flow.svg").getroot().itertext()
    )
    assert len(read_sheets(out / "TA_screening_log.xlsx")["Advanced"]) == 2
    corpus = yaml.safe_load((out / "TA_literature_corpus.yaml").read_text("utf-8"))
    assert len(corpus) == 2
    assert "We followed" not in str(corpus)
    words = " ".join(
        each.text for each in docx.Document(out / "TA_methods_selection.docx").paragraphs
    )
    assert "Of 5 records screened, 3 were excluded" in words


def test_the_methods_say_only_what_happened(review, out):
    screened_by_models(review)
    text = methods(review, out)
    assert all(
        words in text for words in ("test-model", "the same model", "No person has verified")
    )
    assert "pilot passed" not in text
    fill_slot(review, "registration", "It is registered as X1.")
    assert methods(review, out).count("TO COMPLETE") == text.count("TO COMPLETE") - 1


def test_single_screening_claims_no_ai_and_no_agreement(review, out):
    add_records(review, [study(1)])
    confirm_protocol(review)
    choose_setup(review, "one person", "Tester", stage=TA)
    person_votes(review, "A", {1: "INC"})
    text = methods(review, out)
    assert "single screening" in text
    assert not re.search("kappa|AI reviewer|claude", text)


def test_an_amendment_makes_the_counts_provisional_and_removes_the_methods(review, out):
    screened_by_models(review)
    methods(review, out)
    confirm_protocol(review, PROTOCOL_TEXT + "- Any age.\n", reason="Wider")
    export(review, out, stage=TA)
    assert not list(out.glob("*methods*"))
    assert (out / "TA_1_include.ris").read_bytes() == b""
    for name in ("prisma_flow.svg", "prisma_counts.md"):
        assert "5 records to screen" in (out / f"TA_{name}").read_text("utf-8")


def test_text_stays_text_in_every_file(review, out):
    screened_by_models(
        review,
        [study(n, title=HOSTILE, authors=(HOSTILE,)) for n in range(5)],
        review_title=HOSTILE,
    )
    export(review, out, choices=Choices(in_supplement=frozenset({"abstracts"})), stage=TA)
    assert len(read_ris(out / "TA_3_exclude.ris")) == 3
    book = openpyxl.load_workbook(out / "TA_screening_log.xlsx")
    assert all(cell.data_type != "f" for sheet in book for row in sheet for cell in row)
    assert ElementTree.parse(out / "TA_prisma_flow.svg").find(".//{*}b") is None
    assert len(yaml.safe_load((out / "TA_literature_corpus.yaml").read_text("utf-8"))) == 2
    with zipfile.ZipFile(out / "TA_supplement.zip") as packed:
        tables = [
            packed.read(n).decode("utf-8-sig") for n in packed.namelist() if n.endswith(".csv")
        ]
    for text, delimiter in ((text, each) for text in tables for each in ",;\t"):
        rows = csv.reader(io.StringIO(text), delimiter=delimiter)
        assert not [cell for row in rows for cell in row if cell.startswith(("=", "@"))]


def test_abstracts_go_into_the_supplement_only_on_request(review, out):
    def content(*extras):
        export(review, out, choices=Choices(in_supplement=frozenset(extras)), stage=TA)
        with zipfile.ZipFile(out / "TA_supplement.zip") as packed:
            return "".join(packed.read(name).decode() for name in packed.namelist())

    screened_by_models(review)
    assert "We followed" not in content()
    assert all(
        words in content() for words in ("a walking programme", "test-model", "You are reviewer B")
    )
    assert "We followed" in content("abstracts")


def test_a_file_that_is_open_elsewhere_leaves_the_earlier_set_whole(review, out, monkeypatch):
    def rename(self, target):
        if self == out / "TA_screening_log.xlsx":
            raise PermissionError(13, "Permission denied", str(self))
        return real(self, target)

    screened_by_models(review)
    export(review, out, stage=TA)
    before, real = {path: path.read_bytes() for path in out.iterdir()}, Path.rename
    person_votes(review, "OVERRIDE", {3: "INC"})
    monkeypatch.setattr(Path, "rename", rename)
    with pytest.raises(UserError, match="screening_log"):
        export(review, out, stage=TA)
    assert {path: path.read_bytes() for path in out.iterdir()} == before


def test_duplicates_csv_says_why_each_group_merged(review, out, tmp_path):
    import_files(review, [saved(tmp_path / "a.csv", table([Citation("Walking", year=2020)] * 2))])
    export(review, out, stage=TA)
    rows = list(csv.DictReader((out / "TA_duplicates.csv").open(encoding="utf-8-sig")))
    assert len(rows) == 2
    assert "identical" in str(rows).casefold()
