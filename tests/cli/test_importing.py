from tests.support.exports import SWIM, WALK, medline, ris, saved
from tests.support.other_exports import ovid_tagged


def test_import_creates_the_review_and_sources_lists_each_row(command, tmp_path):
    review = tmp_path / "new.srdesk"
    files = (
        saved(tmp_path / "a.ris", ris([WALK, SWIM])),
        saved(tmp_path / "b.nbib", medline([WALK])),
    )
    assert command("import", review, *files).code == 0
    rows = command("sources", review).out
    assert [(row["file"], row["position"], row["record"]) for row in rows] == [
        ("a.ris", 1, "R00001"), ("a.ris", 2, "R00002"), ("b.nbib", 1, "R00001"),
    ]  # fmt: skip
    first = command("records", review).out[0]
    assert (first["authors"], first["year"], first["pmid"]) == ([*WALK.authors], 2019, "9000")
    assert (first["decision"], first["pdf"], first["score"]) == (None, None, None)
    assert command("duplicates", review).out == []


def test_a_refused_import_leaves_no_review_behind(command, tmp_path):
    ran = command("import", tmp_path / "new.srdesk", tmp_path / "absent.ris")
    assert (ran.code, list(tmp_path.iterdir())) == (1, [])
    assert "absent.ris" in ran.err


def test_a_file_of_several_databases_lists_them(command, tmp_path):
    file = saved(tmp_path / "a.ovd", ovid_tagged([WALK, SWIM, WALK], ["Embase", "ERIC", "Embase"]))
    (described,) = command("import", tmp_path / "new.srdesk", file).out["files"]
    assert described["databases"] == [
        {"database": "Embase", "rows": 2}, {"database": "ERIC", "rows": 1},
    ]  # fmt: skip
    assert [row["position"] for row in command("sources", tmp_path / "new.srdesk").out] == [1, 2, 3]


def test_columns_can_be_chosen(command, tmp_path):
    review = tmp_path / "new.srdesk"
    files = (
        saved(tmp_path / "a.csv", "Heading,Gist,Year\nWalks,They walked.,2019\n"),
        saved(tmp_path / "b.ris", ris([SWIM])),
    )
    for part, name, cause in (("title", "Head", "“Head”"), ("topic", "Gist", "“topic”")):
        ran = command("import", review, *files, "--column", part, name)
        assert (ran.code, cause in ran.err, review.exists()) == (1, True, False)
    chosen = ("--column", "title", "heading", "--column", "abstract", "Gist")
    assert command("import", review, *files, *chosen).code == 0
    rows = [(row["title"], row["abstract"], row["year"]) for row in command("sources", review).out]
    assert rows == [("Walks", "They walked.", 2019), (SWIM.title, SWIM.abstract, 2021)]
