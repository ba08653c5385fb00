import re
from zipfile import ZipFile

import docx
import openpyxl
import pytest
from openpyxl.utils import get_column_letter

from srdesk.engine.errors import UserError
from srdesk.engine.fulltext import (
    choose_primary,
    group_reports,
    name_study,
    read_studies,
    state_ongoing,
)
from srdesk.engine.model import FT, TA, Citation
from srdesk.engine.records import merge
from srdesk.engine.reports.deliverables import Choices, export
from srdesk.engine.reports.wording import reference_text
from srdesk.engine.screening import read_status
from tests.support.deliverables import read_counts, read_ris, read_sheets
from tests.support.reviews import add_records, person_votes, study
from tests.support.rounds import alone, screen


def studies(review):
    ledger = review.ledger()
    return read_studies(review, ledger, read_status(review, ledger, FT).having("include"))


@pytest.fixture
def assessed(review):
    okafor = {"authors": ("Okafor, Ngozi",), "year": 2021}
    citations = [
        study(1, **okafor, types=("Conference Abstract",)),
        study(2, **okafor),
        study(3, authors=(), title="=A trial <b>& of\x07 lamps", abstract="NCT01234567"),
        study(4),
        study(5),
    ]
    ids = add_records(review, citations)
    alone(review)
    screen(review, dict.fromkeys(ids, "INC"), {2: "INC", 3: "INC", 1: "INC", 4: "E3", 5: "UNC"})
    return review


def test_a_study_keeps_its_id_whatever_its_name_and_reports(assessed):
    assert [each[:2] for each in studies(assessed)] == [
        ("S00003", "=A trial <b>& 2003"),
        ("S00002", "Okafor 2021a"),
        ("S00001", "Okafor 2021b"),
    ]
    group_reports(assessed, [1, 2])
    assert studies(assessed)[1] == ("S00002", "Okafor 2021", (2, 1), False)
    choose_primary(assessed, 1)
    name_study(assessed, 2, " WALK\n trial ")
    assert studies(assessed)[1] == ("S00002", "WALK trial", (1, 2), False)
    merge(assessed, 1, 2)
    assert studies(assessed)[1] == ("S00002", "WALK trial", (1,), False)
    with pytest.raises(UserError, match="R00004 is not included"):
        name_study(assessed, 4, "Another")


@pytest.mark.parametrize(
    "join", [lambda review: merge(review, 2, 3), lambda review: group_reports(review, [2, 3])]
)
def test_an_ongoing_study_is_included_once_it_has_a_report_with_results(assessed, join):
    state_ongoing(assessed, [3], True)
    assert read_status(assessed, assessed.ledger(), FT).ongoing == ((3,),)
    join(assessed)
    assert not any(each.ongoing for each in studies(assessed))


def test_each_report_stands_in_one_table_and_ongoing_studies_count_apart(assessed, tmp_path):
    group_reports(assessed, [1, 2])
    state_ongoing(assessed, [3], True)
    notes = {note.text: note.records for note in export(assessed, tmp_path, FT).notes}
    for words, records in (("of ongoing", [3]), ("by title", [3]), ("a journal", [1, 2, 3])):
        assert [list(own) for text, own in notes.items() if words in text] == [records]
    counts = read_counts(tmp_path, "FT")
    assert (counts["studies_included"], counts["studies_ongoing"]) == (1, 1)
    assert counts["full_text"]["reports_included"] == 2
    assert [each["LB"] for each in read_ris(tmp_path / "FT_1_include.ris")] == [["FT-Include"]] * 2
    (apart,) = read_ris(tmp_path / "FT_ongoing.ris")
    assert (apart["ID"], apart["LB"], apart["KW"]) == (["R00003"], ["FT-Ongoing"], ["FT-Ongoing"])
    assert "R00003" not in (tmp_path / "FT_literature_corpus.yaml").read_text("utf-8")
    _, included, excluded, awaiting, ongoing = (
        [[cell.text for cell in row.cells] for row in table.rows[1:]]
        for table in docx.Document(tmp_path / "FT_tables.docx").tables
    )
    assert included == [
        [
            "Okafor 2021",
            "S00002",
            "Okafor N. Synthetic study number 2. 2021. [R00002]",
            "Okafor N. Synthetic study number 1. 2021. [R00001]",
        ]
    ]
    assert [(row[0], row[3]) for row in excluded] == [("R00004", "a reason")]
    assert "intervention" in excluded[0][2].casefold()
    assert [row[0] for row in awaiting] == ["R00005"]
    assert [(row[2], row[3]) for row in ongoing] == [
        ("=A trial <b>& of lamps. 2003. [R00003]", "NCT01234567")
    ]
    log = read_sheets(tmp_path / "FT_screening_log.xlsx")
    assert [each["Decision"] for each in log["Included"]] == ["Include", "Include"]
    assert [(each["ID"], each["Decision"]) for each in log["Ongoing"]] == [("R00003", "Ongoing")]
    (row,) = read_sheets(tmp_path / "FT_extraction_sheet.xlsx")["Studies"]
    assert (row["Study"], row["Primary report"], row["Design"]) == ("Okafor 2021", "R00002", None)
    person_votes(assessed, "OVERRIDE", {4: "INC"}, stage=FT)
    assert len(studies(assessed)) == 3
    state_ongoing(assessed, [3], False)
    export(assessed, tmp_path, FT)
    assert len(read_ris(tmp_path / "FT_1_include.ris")) == 4
    assert not (tmp_path / "FT_ongoing.ris").exists()


def test_the_guide_names_each_file_and_the_supplement_has_the_figure_and_tables(assessed, tmp_path):
    state_ongoing(assessed, [2], True)
    out = tmp_path / "out"
    export(assessed, out, TA)
    done = export(assessed, out, FT, Choices(earlier_stages=True))
    assert [path.name for path in out.glob("*read_me*")] == [done.guide] == done.files[:1]
    guide = (out / done.guide).read_text("utf-8-sig")
    named = [line for line in guide.splitlines() if line in done.files or line.endswith(".pdf")]
    assert sorted(named) == [name for name in done.files[1:] if name.startswith("FT_")]
    assert all(note.text in " ".join(guide.split()) for note in done.notes)
    assert any("its file, FT_literature_corpus.yaml" in note.text for note in done.notes)
    with ZipFile(out / "FT_supplement.zip") as packed:
        assert packed.read("prisma_flow.svg") == (out / "FT_prisma_flow.svg").read_bytes()
        tables = packed.read("tables.html").decode()
        listed = re.findall("^- `(.+?)`", packed.read("README.md").decode(), re.MULTILINE)
        held = {re.sub("/.*", "/", name) for name in packed.namelist()}
    assert held == {"README.md", *listed}
    assert tables.count("<table") == len(docx.Document(out / "FT_tables.docx").tables) == 5
    assert "<td>=A trial &lt;b&gt;&amp; of lamps. 2003. [R00003]</td>" in tables


def test_the_log_opens_on_a_dozen_columns(assessed, tmp_path):
    export(assessed, tmp_path, FT)
    sheet = openpyxl.load_workbook(tmp_path / "FT_screening_log.xlsx")["Included"]
    columns = [sheet.column_dimensions[cell.column_letter] for cell in sheet[1]]
    folded = len(columns) - 12
    assert [(each.hidden, each.outlineLevel) for each in columns] == [
        *[(False, 0)] * 12,
        *[(True, 1)] * folded,
    ]
    assert sheet.sheet_format.outlineLevelCol == 1  # or Excel offers no +
    assert sheet.column_dimensions[get_column_letter(len(columns) + 1)].collapsed
    assert (sheet["F1"].value, sheet["F2"].value) == ("Study name", "Okafor 2021b")


def test_a_reference_reads_as_a_journal_prints_it():
    authors = ("Okafor, Ngozi Ada", "Lind, E.M.", "Ng, JW", "WALK Group")
    cited = Citation("Does it help?", "", authors, 2021, "", "123", "J Mood", "4", "2", "10-9")
    assert reference_text(cited) == (
        "Okafor NA, Lind EM, Ng JW, et al. Does it help? J Mood. 2021;4(2):10-9. PMID 123"
    )
