import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from srdesk.engine.errors import UserError
from srdesk.engine.model import Citation
from srdesk.engine.records.importing import import_files, limits, preview_files, with_columns
from srdesk.engine.records.importing.preview import read_rows
from tests.engine.records.test_formats import BOTH, CITATIONS, read
from tests.support import exports
from tests.support import other_exports as other
from tests.support.exports import SWIM, WALK, ris, saved, table
from tests.support.other_exports import delimited, headed


@pytest.fixture
def previewed(tmp_path):
    return lambda text: preview_files([saved(tmp_path / "export.txt", text)])[0]


@pytest.mark.parametrize("write", other.WRITERS)
@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-16", "\r\n"), ("utf-8-sig", "\r")]
)
def test_each_format_is_read_without_a_warning(tmp_path, write, encoding, newline):
    path = saved(tmp_path / "export.txt", write(BOTH), encoding, newline)
    assert (read(path), preview_files([path])[0].warnings) == (BOTH, ())


@settings(max_examples=8)
@pytest.mark.parametrize("write", other.WRITERS)
@given(citations=st.lists(CITATIONS, min_size=1, max_size=3))
def test_what_is_written_is_read_back(tmp_path, write, citations):
    assert read(saved(tmp_path / "export.txt", write(citations))) == citations


@pytest.mark.parametrize("write", other.TAGGED)
@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "My search, of last May\n\n" + text,
        lambda text: text.replace("\n", "\n\n"),
        lambda text: text.replace("\n\n", "\n"),
        lambda text: text.replace("\n", "  \n"),
        lambda text: text.rstrip(),
    ],
)
def test_tagged_text_survives_an_editor(tmp_path, write, resave):
    assert read(saved(tmp_path / "export.txt", resave(write(BOTH)))) == BOTH


@pytest.mark.parametrize("write", [*other.TAGGED, other.csl_json, other.openalex])
def test_batches_joined_end_to_end_lose_nothing(tmp_path, write):
    assert read(saved(tmp_path / "export.txt", f"{write([WALK])}\n{write([SWIM])}")) == BOTH


@pytest.mark.parametrize("write", other.REGISTERS)
def test_a_trial_gets_a_text_to_screen_and_counts_under_a_register(previewed, write):
    file = previewed(write(["NCT09900001", "NCT09900002"]))
    trial = file.sample()[0]
    assert (file.records, file.search.kind, file.warnings) == (2, "register", ())
    assert (trial.title, trial.year) == ("Evening walks for sleep", 2019)
    assert trial.abstract.startswith("Condition: Insomnia. Intervention: ")
    assert "Walking." in trial.abstract
    assert trial.abstract.endswith(": Age > 60.")


def test_a_trial_merges_across_registers_and_only_with_its_own_number(review, tmp_path):
    numbers = ["NCT09900001", "NCT09900002", "CTRI/2019/04/000001", "CTRI/2019/04/000002"]
    numbers += ["RBR-9abc12", "RBR-9abc34"]
    files = [
        saved(tmp_path / "who.xml", other.ictrp_xml(numbers)),
        saved(tmp_path / "ctg.json", other.clinicaltrials_json(numbers[1:2])),
    ]
    import_files(review, files)
    catalogue = review.ledger().catalogue
    assert [catalogue.record_of[source] for source in range(1, 8)] == [1, 2, 3, 4, 5, 6, 2]


@pytest.mark.parametrize("write", [other.xls, other.xlsx])
def test_ovids_workbook_has_a_sheet_of_labels_that_is_no_records(tmp_path, write):
    tags = ["ORN", "VN", "DB", "UI", "TI", "AU", "SO", "AB", "DO"]
    rows = [
        [n, "Ovid Technologies", "Ovid MEDLINE(R)", 99000 + n, c.title, "\n\n".join(c.authors),
         f"Gait. 12(3):1-9, {c.year} Apr.", c.abstract, c.doi]
        for n, c in enumerate(BOTH, 1)
    ]  # fmt: skip
    labels = ["Number", "Vendor", "Database", "Identifier", "Title", "Authors", "Source"]
    legend = list(zip(tags, labels, strict=False))
    path = write(tmp_path / "citation", citations=[["Results"], tags, *rows], labels=legend)
    assert read(path) == BOTH
    assert [row.citation.pmid for row in read_rows(path)] == ["99001", "99002"]


def test_the_old_workbook_of_web_of_science(tmp_path):
    rows = headed("Article Title|Abstract|Author Full Names|Publication Year|DOI", BOTH)
    rows = [[*row, "WOS:0001" if at else "UT (Unique WOS ID)"] for at, row in enumerate(rows)]
    path = other.xls(tmp_path / "a.xls", savedrecs=rows)
    assert (read(path), preview_files([path])[0].search.database) == (BOTH, "Web of Science")
    path.write_bytes(path.read_bytes()[:900])
    with pytest.raises(UserError, match="damaged"):
        read(path)


@pytest.mark.parametrize(
    ("source", "cited"),
    [
        ("Gait & Posture. 12(3):1901-9, 2019 Apr.", ("Gait & Posture", "12", "3", "1901-9")),
        ("Gait. Vol.12(3), 2019, pp. 101-109.", ("Gait", "12", "3", "101-109")),
        ("Gait. Vol.12(3), pp.e0123, 2019.", ("Gait", "12", "3", "e0123")),
        ("Gait. v12 n3 p101-109 2019.", ("Gait", "12", "3", "101-109")),
        (
            "Gait. Conference: 5th Walk Congress. Oslo. 12(Supplement 1) (pp S12-S13), 2019.",
            ("Gait", "12", "Supplement 1", "S12-S13"),
        ),
    ],
)
def test_each_of_ovids_databases_cites_in_its_own_way(previewed, source, cited):
    (row,) = previewed(f" <1>\n UI  - 7\n TI  - Walks\n SO  - {source}\n").sample()
    assert (row.year, row.journal, row.volume, row.issue, row.pages) == (2019, *cited)


def test_ovids_journals_add_degrees_and_marks(previewed):
    (row,) = previewed(
        "<1>\nAuthor\n  Lind, Eva RN; PhD; FAAN 1;  Ng, Li MD, PhD +\nTitle\n  Walks.[Review]\n"
        "Source\n  Gait. \nStatus\n  Publish Ahead of Print, 18 August 2019\n"
        "Abstract\n  : They walked in\nLondon and slept well in all of\nthe nights.\n"
    ).sample()
    abstract = "They walked in London and slept well in all of the nights."
    assert row[:4] == ("Walks.", abstract, ("Lind, Eva", "Ng, Li"), 2019)


def test_refworks_font_codes_and_wrapped_lines(previewed):
    text = "RT Book\nT1 In 0RW1S34RfeSDcfkexd09rT2vivo1RW1S34RfeSDcfkexd09rT2\nAB By\nMR imaging\n"
    assert previewed(text).sample()[0][:2] == ("In vivo", "By MR imaging")


def test_a_books_authors_are_kept_and_its_editors_are_not(previewed):
    def people(kind, name):
        person = f"<Author><LastName>{name}</LastName><ForeName>Eva</ForeName></Author>"
        return f'<AuthorList Type="{kind}">{person}</AuthorList>'

    (row,) = previewed(
        "<PubmedArticleSet><PubmedBookArticle><BookDocument><PMID>9</PMID><Book>"
        f"<BookTitle>Walks</BookTitle>{people('editors', 'Ng')}{people('authors', 'Lind')}"
        "</Book></BookDocument></PubmedBookArticle></PubmedArticleSet>"
    ).sample()
    assert (row.title, row.authors, row.pmid) == ("Walks", ("Lind, Eva",), "9")


@pytest.mark.parametrize(
    "text",
    [
        ris(BOTH).replace("TY  - JOUR\n", "").replace("PY  -", "TY  - JOUR\nPY  -"),
        exports.bibtex(BOTH).replace("},\n abstract", "}\n abstract").replace("key", "a key "),
        table([WALK]) + "--- Seen ---,,,,\n" + table([SWIM]).partition("\n")[2] + "Total,,,2,\n",
        delimited(headed("Titel|Zusammenfassung|Autor(en)|Jahr|DOI", BOTH), ";"),
        delimited(headed("Título|Resumen|Autores|Año|DOI", BOTH)),
        delimited(headed("Название|Аннотация|Авторы|Год|DOI", BOTH)),
        delimited(headed("题名|摘要|作者|年|DOI", BOTH)),
    ],
)
def test_odd_but_unambiguous_files(tmp_path, text):
    assert read(saved(tmp_path / "export.txt", text)) == BOTH


def test_a_row_that_is_left_out_is_quoted(previewed):
    file = previewed("id,title,year\n1,Walks,2019\nthe rest has no label\n2,Swims,2020\n")
    assert file.records == 2
    assert "line 3 “the rest has no label”" in file.warnings[0]


@pytest.mark.parametrize(
    ("header", "listed", "names"),
    [
        ("Title,Authors", "山田 太郎 and 鈴木 花子", ("山田, 太郎", "鈴木, 花子")),
        ("Title,Authors", "Перовская Марта Ивановна", ("Перовская, Марта Ивановна",)),
        ("Item Title,Authors,Item DOI", "Eva McLindLi Ng", ("McLind, Eva", "Ng, Li")),
    ],
)
def test_names_keep_their_family_name(previewed, header, listed, names):
    assert previewed(f"{header}\nWalks,{listed},\n").sample()[0].authors == names


@pytest.mark.parametrize("write", [ris, table])
@pytest.mark.parametrize(
    ("encoding", "title"),
    [
        ("gbk", "游泳对社区老年人平衡能力和生活质量的影响"),
        ("big5", "游泳對社區老年人平衡能力和生活品質的影響"),
        ("cp932", "地域の高齢者における水泳とバランスの研究"),
        ("cp949", "지역사회 노인의 수영이 균형 능력에 미치는 영향"),
        ("cp1251", "Плавание и равновесие у пожилых людей"),
    ],
)
def test_other_alphabets_in_their_own_encodings(tmp_path, write, encoding, title):
    wanted = [SWIM._replace(title=title, abstract=f"{title} {title}")]
    assert read(saved(tmp_path / "export.txt", write(wanted), encoding)) == wanted


@pytest.mark.parametrize("field", ["title", "abstract"])
def test_garbled_text_draws_a_warning(previewed, field):
    garbled = "Плавание и равновесие".encode("cp1251").decode("cp1252")
    (warning,) = previewed(ris([WALK, SWIM._replace(**{field: garbled})])).warnings
    assert "garbled" in warning
    assert warning.endswith("record 2.")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1. Gait. 2019;12:1-9.\n\nWalks, again.\n\nLind E.\n\nPMID: 99\n", "PubMed's abstract"),
        ("9900001\n9900002\n9900003\n", "list of PMIDs"),
        ("RECORD 1\nTITLE\n  Walks, again\nABSTRACT\n  One, two\n", "Embase's plain text"),
        ("Title\nWalks, again\nAuthors\nLind, E\nAbstract\nOne, two\n", "not in a format"),
        ("Title: Walks, again\nAuthors: Lind, E\nAbstract: One, two\n", "not in a format"),
        ("Lind, E. (2019). Walks. Gait, 12, 1-9.\nNg, L. (2018). Swims. Gait, 1, 2.\n", "not in a"),
        ('[{"file": "a", "first_author_family": "Lind"}]', "neither CSL-JSON"),
        (f'{{"reply": {{"works": {other.csl_json(BOTH)}}}}}', "inside other data"),
        ("<library><book>Walks</book></library>", "XML of a kind"),
        ("<html><body><p>Please sign in</p></body></html>", "web page"),
        *((write(BOTH)[:-60], "cut off") for write in (other.csl_json, other.ebsco_xml)),
        (other.csl_json(BOTH)[:-1], "cut off"),
        (other.html_table(BOTH)[:-40], "ends in row"),
        (other.ictrp_xml(["NCT09900001"])[:-20], "cut off"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_not_read_is_refused_with_its_true_cause(previewed, text, cause):
    file = previewed(text)
    assert cause in file.problem
    assert not file.needs_columns


@pytest.mark.parametrize(
    "text",
    [
        '[{"container-title": "Gait", "note": ' + "[" * 200 + "]" * 200 + "}]",
        '[{"protocolSection": ' + "[" * 100_000,
        "<records><rec><header>" + "<a>" * 200,
        "<Trials_downloaded_from_ICTRP><Trial>" + "<a>" * 200,
        "<ovidresults><record>" + "<a>" * 200,
    ],
    ids=range(5),
)
def test_nesting_has_a_limit(previewed, text):
    assert f"more than {limits.DEPTH} deep" in previewed(text).problem


@pytest.mark.parametrize("write", other.WRITERS)
@pytest.mark.parametrize(("limit", "most"), [("RECORDS_PER_FILE", 1), ("RECORD_CHARACTERS", 50)])
def test_size_has_a_limit(previewed, monkeypatch, write, limit, most):
    monkeypatch.setattr(limits, limit, most)
    assert "the limit" in previewed(write(BOTH)).problem


def test_one_page_of_a_longer_result_says_so(previewed):
    studies = json.loads(other.clinicaltrials_json(["NCT09900001"]))
    file = previewed(json.dumps({"studies": studies, "nextPageToken": "x"}))
    assert (file.records, "one page" in file.warnings[0]) == (1, True)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (delimited(headed("Title|Gist|Who|When|DOI", BOTH)), ("Gist", "Who", "When")),
        (
            ris(BOTH).replace("AB  -", "U1  -").replace("AU  -", "U2  -").replace("PY ", "U3 "),
            ("U1", "U2", "U3"),
        ),
    ],
    ids=["table", "ris"],
)
def test_what_was_not_understood_is_named_and_can_be_mapped(previewed, text, names):
    file = previewed(text)
    chosen = dict(zip(("abstract", "authors", "year"), names, strict=True))
    for part, name in chosen.items():
        assert f"no {part.removesuffix('s')}s (perhaps in “{name}”" in file.warnings[-1]
    mapped = with_columns(file, {**file.columns.layout, **{p: [n] for p, n in chosen.items()}})
    assert ([Citation(*each[:5]) for each in mapped.sample()], mapped.warnings) == (BOTH, ())


def test_a_table_without_a_header_keeps_its_first_record(previewed):
    file = previewed(table(BOTH).partition("\n")[2])
    assert file.needs_columns
    mapped = with_columns(file, {"title": ["Column 1"]})
    assert [each.title for each in mapped.sample()] == [WALK.title, SWIM.title]
