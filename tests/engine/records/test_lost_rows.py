"""No row is lost without a warning or a refusal that names the cause."""

from itertools import permutations

import openpyxl
import pytest

from srdesk.engine.errors import UserError
from srdesk.engine.files import read_table
from srdesk.engine.records.importing import preview_files, read_pasted
from tests.support import exports
from tests.support.exports import SWIM, WALK, bibtex, ris, saved, table

BOTH = [WALK, SWIM]
NARROW = "Year,Title\n2018,Rowing at dawn\n2017,Dancing at dusk\n"
WIDE = table(BOTH, Journal=["Gait", "Gait"], Volume=[1, 2])


@pytest.fixture
def preview(tmp_path):
    return lambda text: preview_files([saved(tmp_path / "export.txt", text)])[0]


def titles(file):
    return [row.citation.title for row in file.rows()]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (NARROW + WIDE, 4),
        (WIDE + NARROW, 4),
        (NARROW + "2016,Skating\n" * 200 + "\ufeffTitle,Year\nSkiing,2015\n", 204),
        (NARROW.replace(",", ";") + WIDE, 4),
        (WIDE + NARROW.replace(",", "\t"), 4),
    ],
    ids=["narrow first", "wide first", "columns swapped", "semicolons first", "tabs last"],
)
def test_two_tables_under_each_other_are_refused(preview, text, line):
    assert f"two tables, the second from line {line}" in preview(text).problem


def test_two_tables_on_one_sheet_are_refused(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Year", "Title"], [2018, "Rowing at dawn"], [], *exports.rows(BOTH)):
        book.active.append(row)
    book.save(tmp_path / "two.xlsx")
    assert "two tables" in preview_files([tmp_path / "two.xlsx"])[0].problem


@pytest.mark.parametrize("above", ["Title\nRowing at dawn\n", "Rowing at dawn,Lind,2018\n"])
def test_rows_above_a_wide_header_draw_a_warning(preview, above):
    assert "above the header were not read" in preview(above + WIDE).warnings[0]


@pytest.mark.parametrize(
    "text",
    [
        table([WALK]) + table([SWIM]).replace("Title,Abstract", "TITLE,Summary"),
        "Database,Date,Hits\nScopus,2020,2\n" + table(BOTH),
        "Fields searched,Title,Abstract,Keywords\nYear,2020\n" + table(BOTH),
        table(BOTH, Stage=["Title", "Title"], Form=["Journal", "Abstract"]),
    ],
)
def test_one_table_is_not_taken_for_two(preview, text):
    assert titles(preview(text)) == [WALK.title, SWIM.title]


@pytest.mark.parametrize(("first", "second"), list(permutations(exports.WRITERS, 2)))
def test_a_second_format_in_one_file_is_named(preview, first, second):
    if {first, second} == {exports.endnote_xml, exports.pubmed_xml}:
        assert preview(first(BOTH) + second(BOTH)).problem
        return
    start = first(BOTH) + "\n"
    file = preview(start + second([SWIM._replace(title="Rowing at dawn")]))
    said = " ".join([file.problem, *file.warnings])
    assert "another format" in said
    assert f"at line {start.count(chr(10)) + 1}" in said


@pytest.mark.parametrize("write", exports.WRITERS)
def test_one_format_is_not_taken_for_two(preview, write):
    assert preview(write(BOTH)).warnings == ()


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\r\n"), ("utf-16", "\r\n"), ("utf-8-sig", "\r")]
)
def test_a_second_format_is_found_in_the_middle_of_a_long_file(tmp_path, encoding, newline):
    many = ris([WALK._replace(abstract="They walked on. " * 6000)] * 12)
    path = saved(tmp_path / "all.ris", f"{many}\ufeff{bibtex([SWIM])}\n{many}", encoding, newline)
    (file,) = preview_files([path])
    assert f"BibTeX at line {many.count(chr(10)) + 1}" in " ".join(file.warnings)


@pytest.mark.parametrize("write", [ris, bibtex])
@pytest.mark.parametrize("at", [0, 1, 2])
def test_much_text_outside_the_records_draws_a_warning(preview, write, at):
    pieces = [write([WALK]), write([SWIM])]
    pieces.insert(at, "Lind E. Rowing at dawn. Gait 2018;3:1-9.\n" * 100)
    file = preview("\n".join(pieces))
    assert file.records == 2
    assert "outside the records was not read" in file.warnings[0]


@pytest.mark.parametrize("rest", ["", ",,"])
def test_a_title_may_end_in_its_columns_name(preview, rest):
    lines = ["TI", "Cranberry for UTI", "\ufeffTI", "Silver against CAUTI"]
    assert titles(preview("".join(f"{line}{rest}\n" for line in lines))) == lines[1::2]


ENTRIES = ("@article{a,title={Rowing},year={2018}}", "@article{b,title={Skiing},year={2015}}")


@pytest.mark.parametrize("gap", [",", "  ", ", ", "\t", "; "])
def test_entries_on_one_line_are_all_read(preview, gap):
    assert titles(preview(gap.join(ENTRIES))) == ["Rowing", "Skiing"]


@pytest.mark.parametrize(("gap", "warned"), [(" and ", True), ("\n2. ", True), ("\n% ", False)])
def test_an_entry_behind_other_text_draws_a_warning(preview, gap, warned):
    assert (
        any("behind other text" in each for each in preview(gap.join(ENTRIES)).warnings) == warned
    )


@pytest.mark.parametrize(
    "text",
    [
        'Title,Abstract,Year\n"Rowing,Oars.,2018\nSkiing,Snow.,2015\nA 5",Nails.,2014\n',
        'Title;Year\n"Rowing;2018\n\nA nail of 5";2014\n',
        'Title\n"Rowing\nA nail of 5"\n',
    ],
)
def test_a_quote_that_swallows_rows_draws_a_warning(preview, text):
    assert any("quotation mark" in each and "line 2" in each for each in preview(text).warnings)


def test_a_table_of_labels_with_swallowed_rows_is_refused(tmp_path):
    path = saved(tmp_path / "a.csv", 'id,d,why\n1,INC,"fits\n2,E1,rats\n3,E2,a nail of 5"\n')
    with pytest.raises(UserError, match=r"line 2: .*quotation mark"):
        read_table(path, ("id", "d"), limit_mb=1)


def test_two_formats_are_not_pasted_as_one():
    with pytest.raises(UserError, match="BibTeX at line 10"):
        read_pasted(f"{ris([WALK])}\n{bibtex([SWIM])}")


def test_paragraphs_in_a_cell_draw_none(preview):
    abstract = "They walked, talked, sang, ate, and slept.\nThen, later, again, and again, too."
    assert preview(table([WALK._replace(abstract=abstract)])).warnings == ()


def test_very_long_lists_and_names_are_read_whole(preview):
    """Matching that is quadratic in their length would take many minutes."""
    names = " and ".join(["Lind, Eva"] * 20_000 + ["{Food and Drug Office}"])
    (row,) = preview(f"@article{{a,title={{Rowing}},author={{{names}}}}}").rows()
    assert row.citation.authors[-2:] == ("Lind, Eva", "Food and Drug Office")
    (row,) = preview(ris([SWIM._replace(authors=("." * 200_000 + "a",))])).rows()
    assert row.citation.authors[0].endswith(".a")


@pytest.mark.parametrize(
    ("layout", "filling"),
    [
        ("@article{k,title={Rowing},note=a%sb}", " "),
        ('Title,Authors\nRowing,"Lind%sNg"\n', "\n"),
        ("<1>\nVN  - Ovid Technologies\nTI  - Rowing\nDB  - a%sb\n", " "),
        ("<1>\nVN  - Ovid Technologies\nTI  - Rowing\nAU  - a%sb\n", "*"),
    ],
)
def test_a_long_run_of_one_character_is_read(preview, layout, filling):
    assert titles(preview(layout % (filling * 150_000))) == ["Rowing"]
