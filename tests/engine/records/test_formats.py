import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from srdesk.engine.errors import UserError
from srdesk.engine.model import Citation
from srdesk.engine.records.importing import preview_files
from srdesk.engine.records.importing.preview import read_rows
from tests.support import exports
from tests.support.exports import SWIM, WALK, ris, saved, table

BOTH = [WALK, SWIM]


def read(path):
    return [Citation(*row.citation[:5]) for row in read_rows(path)]


@pytest.mark.parametrize("write", exports.WRITERS)
def test_each_format_is_known_by_its_content(tmp_path, write):
    assert read(saved(tmp_path / "export.txt", write(BOTH))) == BOTH


@pytest.mark.parametrize("write", [ris, exports.web_of_science, exports.medline, table])
@pytest.mark.parametrize(
    ("encoding", "newline"),
    [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r\n"), ("mac-roman", "\r")],
)
def test_encodings_and_line_ends_change_nothing(tmp_path, write, encoding, newline):
    assert read(saved(tmp_path / "export.txt", write(BOTH), encoding, newline)) == BOTH


@pytest.mark.parametrize(
    "text",
    [
        "Search strategy:\n1 walking.mp (12)\n\n" + ris(BOTH),
        ris([WALK])
        + "\nLink to the Ovid Full Text or citation: http://example.org\n\n2.\n"
        + ris([SWIM]),
        "".join(
            f"Record #{n} of 2\nProvider: A publisher\n\n{ris([c])}\n"
            for n, c in enumerate(BOTH, 1)
        ),
        ris(BOTH).removesuffix("ER  - \n"),
        ris(BOTH).replace("ER  - \n", "", 1),
        "My search\n\n" + table(BOTH, ";").replace("Title", " TITLE ") + ";;;;\n",
        "sep=;\n" + table(BOTH, ";"),
        table(BOTH, "\t").replace("2019", "12/03/2019"),
    ],
)
def test_what_stands_around_the_records_changes_nothing(tmp_path, text):
    assert read(saved(tmp_path / "export.txt", text)) == BOTH


def test_workbooks_folders_and_zips(tmp_path):
    (tmp_path / "all").mkdir()
    exports.workbook([WALK], tmp_path / "all" / "1.xlsx")
    with zipfile.ZipFile(tmp_path / "all" / "2.zip", "w") as packed:
        packed.writestr("inner/b.ris", ris([SWIM]))
        packed.writestr("readme.txt", "How we searched.")
    assert read(tmp_path / "all") == BOTH


def test_a_broken_record_among_thousands_is_kept_and_named(tmp_path):
    text = ris([WALK] * 1500) + "\nTY  - JOUR\nAB  - Only an abstract\n\n" + ris([SWIM] * 1500)
    (file,) = preview_files([saved(tmp_path / "big.ris", text)])
    assert file.records == 3001
    assert any("record 1501" in warning.replace(",", "") for warning in file.warnings)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty|no records"),
        (b"%PDF-1.7\n\x00\x01", "PDF|not"),
        (exports.pubmed_xml(BOTH)[:-40].encode(), "line"),
        (b"a,b\n1,2\n", "Title"),
        (
            b'<!DOCTYPE x [<!ENTITY a "a">]><PubmedArticleSet><PubmedArticle>&a;',
            "(?i)entit",
        ),
        (b"<xml><records><record>" + b"<a>" * 5000, "deep|nest"),
    ],
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(tmp_path, content, cause):
    (tmp_path / "bad.txt").write_bytes(content)
    with pytest.raises(UserError, match=cause) as refused:
        read(tmp_path / "bad.txt")
    assert "bad.txt" in str(refused.value)


def test_a_zip_that_expands_beyond_reason_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "z.zip", "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr("a.ris", bytes(60 * 2**20))
    with pytest.raises(UserError, match="unpack"):
        read(tmp_path / "z.zip")


WORDS = st.lists(
    st.sampled_from(
        ["Mood", "naïve", "β-blocker", "(n = 40)", "ER", "TY", "a,b;", "歩行", "“so”", "x's"]
    ),
    min_size=1,
    max_size=8,
).map(lambda words: f"Of {' '.join(words)} too")
CITATIONS = st.builds(
    lambda *fields: Citation(*fields),
    WORDS,
    WORDS,
    st.lists(
        st.sampled_from(["O'Neil, Sam", "de la Cruz, María", "Ng, Li"]), min_size=1, unique=True
    ).map(tuple),
    st.integers(1900, 2026),
    st.from_regex(r"10\.5555/[a-z0-9]{1,6}[.-][0-9]{1,4}", fullmatch=True),
)


@settings(max_examples=25)
@pytest.mark.parametrize("write", exports.WRITERS)
@given(citations=st.lists(CITATIONS, min_size=1, max_size=3))
def test_what_is_written_is_read_back(tmp_path, write, citations):
    assert read(saved(tmp_path / "export.txt", write(citations))) == citations


def test_no_decision_of_an_earlier_review_arrives_as_a_keyword(tmp_path):
    marks = ("TA-Include", "TA-Exclude-E3", "FT-Ongoing", "FT-Pending-Check", "FT-Provisional")
    keywords = "".join(f"KW  - {each}\n" for each in (*marks, "FT-IR"))
    (row,) = read_rows(saved(tmp_path / "a.ris", ris([WALK]).replace("ER  -", f"{keywords}ER  -")))
    assert row.citation.keywords == ("FT-IR",)
