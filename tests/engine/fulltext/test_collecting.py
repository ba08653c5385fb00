import pytest

from srdesk.engine.fulltext import collect_pdfs, detach, pair, pdfs_among, unpaired
from tests.support.pdfs import pdf_of
from tests.support.reports import RECORDS, advanced, article, saved_pdfs
from tests.support.reviews import add_records

FIRST, SECOND, THIRD = (each.title for each in RECORDS)
OTHER = "A report on something else altogether"


@pytest.fixture
def collect(review, tmp_path_factory):
    advanced(review)

    def run(**files):
        folder = saved_pdfs(tmp_path_factory.mktemp("pdfs"), **files)
        return collect_pdfs(review, pdfs_among([folder]))

    return run


@pytest.mark.parametrize(
    ("name", "record"),
    [
        ("Lind R00002 final", 2), ("R000021", None), ("XR00002", None),
        ("10.5555_walk.1", 1), ("10.5555-WALK.12 (1)", 2), ("10.5555walk.12", 2),
        ("10.5555_walk.123", None), ("10.5555_walk.1.2", None),
        ("31234567", 3), ("Roe_PMID31234567", 3), ("312345678", None), ("R00001 R00002", None),
    ],
)  # fmt: skip
def test_by_name(collect, name, record):
    (filed,) = collect(**{name: article(OTHER)})
    assert filed.record == record
    assert record is None or "title is not on" in filed.note


@pytest.mark.parametrize(
    ("title", "front", "record"),
    [
        (FIRST, "", 1),
        (THIRD.upper(), "", 3),
        ("Gehen in der Gruppe bei gedrückter Stimmung", "doi: 10.5555/\nwalk.12.", 2),
        (OTHER, "References\n1. Lind E. Walking. doi:10.5555/walk.1", None),
        (OTHER, f"We repeat the trial\n{FIRST}\nin a new town.", None),
        (f"{FIRST}: a study protocol", "", None),
        (f"Correction to: {FIRST}", "The original article is at doi:10.5555/walk.1", None),
        (FIRST, "doi:10.5555/walk.12", None),
    ],
)
def test_by_content(collect, title, front, record):
    assert collect(paper=article(title, front))[0].record == record


def test_a_manuscript_without_large_type_is_matched(collect):
    assert collect(paper=pdf_of(f"{SECOND}\nLi Ng\nWe counted steps."))[0].record == 2


def test_two_records_with_one_title_are_asked_about(review, collect):
    add_records(review, RECORDS[2:])
    collect(paper=article(THIRD))
    (waiting,) = unpaired(review.ledger())
    assert waiting.candidates == (3, 4)
    pair(review, waiting, 3, as_supplement=False)
    assert (unpaired(review.ledger()), review.ledger().pdfs(3)[0].name) == ([], "paper.pdf")
    detach(review, 3)
    assert (len(unpaired(review.ledger())), review.ledger().pdfs(3)) == (1, ())


def test_supplements_repeats_and_replacements(review, collect):
    files = {"R00001_appendix": pdf_of("Tables"), "R00001": article(FIRST)}
    assert [each.became for each in collect(**files)] == ["report", "supplement"]
    assert [each.became for each in collect(**files)] == ["unchanged"] * 2
    assert collect(copy=article(FIRST, "Another stamp"))[0].became == "unpaired"
    assert collect(R00001=b"<html>Please log in</html>")[0].became == "unpaired"
    assert collect(R00001=article(FIRST, "Corrected"))[0].became == "replaced"
    assert [each.name for each in review.ledger().pdfs(1)] == ["R00001.pdf", "R00001_appendix.pdf"]


def test_the_command_takes_a_map_and_refuses_a_bad_one(command, review, collect, tmp_path):
    folder, table = saved_pdfs(tmp_path / "in", one=article(FIRST)), tmp_path / "map.csv"
    table.write_text("id,pdf\nR00002,one.pdf\nR00003,absent.pdf\n")
    assert "line 3" in command("pdfs", review.path, folder, "--map", table).err
    table.write_text("ID;PDF\nR00002;C:\\papers\\ONE.pdf\n")
    out = command("pdfs", review.path, folder, "--map", table, "--rest-not-retrieved").out
    assert (out["files"][0]["record"], out["not_retrieved"]) == ("R00002", ["R00001", "R00003"])
    listed = command("records", review.path, "--stage", "ft").out
    assert [each["pdf"] for each in listed] == [None, "one.pdf", None]
