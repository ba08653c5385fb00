import re

import pytest

from srdesk.engine.model import TA, Placement
from srdesk.engine.records.importing import import_files
from srdesk.engine.reports.deliverables import export
from srdesk.engine.store import Review, add_placements
from tests.support.deliverables import read_ris, screened_by_models
from tests.support.reviews import add_records, confirm_protocol, person_votes, study

RIS = """TY  - CPAPER
T1  - Walking groups
A1  - Okoye, Ada
A1  - Stroll Study Group
JO  - Gait
Y1  - 2019///
N2  - A short abstract.
SN  - 1234-5678
C7  - e77
ID  - 4711
LB  - my label
N1  - Cited by 3
KW  - gait
mood
ER  -
"""
MEDLINE = """PMID- 30000001
OWN - NLM
DP  - 2019 Mar
TI  - Walking groups.
PG  - 10-19
LID - 10.5555/walk.1 [doi]
AB  - A much longer abstract, which is the one that reviewers see.
FAU - Okoye, Ada
AU  - Okoye A
AD  - Institute of Strolling.
GR  - Grant 77/Walking Fund
JT  - Gait Research
VI  - 4
"""
TABLE = 'Title,Authors,Year,Funding Details,ISSN\nRunning,"Berg, B.",2020,Shoe Council,8765-4321\n'


def exported(review, tmp_path, name="1_include"):
    export(review, tmp_path / "out", stage=TA)
    return read_ris(tmp_path / "out" / f"TA_{name}.ris")


def import_text(review, tmp_path, name, text):
    (tmp_path / name).write_text(text, "utf-8")
    import_files(review, [tmp_path / name])


def include_all(review):
    confirm_protocol(review)
    person_votes(review, "OVERRIDE", dict.fromkeys(review.ledger().catalogue.records, "INC"))


def test_each_decision_has_its_file_label_keyword_and_note(review, tmp_path):
    screened_by_models(review)
    first, _, last = exported(review, tmp_path, "3_exclude")
    assert (first["ID"], first["LB"], last["KW"]) == (
        ["R00003"],
        ["TA-Exclude-E2"],
        ["TA-Exclude-E3"],
    )
    for part in ("R00003", "Ineligible population", "Reviewer A", "Reviewer B", "Decided by A+B"):
        assert part in first["N1"][0]
    assert read_ris(tmp_path / "out/TA_1_include.ris")[0]["LB"] == ["TA-Include"]
    assert read_ris(tmp_path / "out/TA_2_unclear.ris")[0]["LB"] == ["TA-Unclear"]


def test_the_bytes_are_those_that_endnote_needs(review, tmp_path):
    screened_by_models(review)
    export(review, tmp_path, stage=TA)
    text = (tmp_path / "TA_3_exclude.ris").read_bytes().decode()
    assert re.fullmatch(
        r"\ufeff(TY  - JOUR\r\n([A-Z]\w  - \S[^\r\n]*\r\n)+ER  - \r\n\r\n){3}", text
    )


def test_an_exclusion_before_its_recheck_is_marked_and_an_undecided_record_is_named(
    review, tmp_path
):
    screened_by_models(review, recheck=False)
    held = exported(review, tmp_path, "3_exclude")[0]
    assert held["KW"] == ["TA-Exclude-E2", "TA-Provisional", "TA-Pending-Check"]
    assert "waits for the recheck" in held["N1"][0]
    add_records(review, [study(9)])
    assert (
        "leave out 1 record without a decision" in export(review, tmp_path, stage=TA).notes[0].text
    )


def test_a_ris_source_keeps_its_own_fields(review, tmp_path):
    import_text(review, tmp_path, "a.ris", RIS)
    include_all(review)
    (written,) = exported(review, tmp_path)
    assert (written["TY"], written["TI"], written["PY"]) == ("CPAPER", ["Walking groups"], ["2019"])
    assert written["AU"] == ["Okoye, Ada", "Stroll Study Group,"]
    assert (written["JO"], written["SN"], written["C7"]) == (["Gait"], ["1234-5678"], ["e77"])
    assert written["KW"] == ["TA-Include", "gait", "mood"]
    assert (written["ID"], written["LB"]) == (["R00001"], ["TA-Include"])
    assert written["N1"][1:] == ["Cited by 3", "Other fields in a.ris: ID: 4711 | LB: my label"]


@pytest.mark.parametrize(
    ("name", "text", "tags", "in_note"),
    [
        (
            "a.nbib",
            MEDLINE,
            {"AD": "Institute of Strolling.", "AN": "30000001", "SP": "10", "EP": "19"},
            "GR: Grant 77/Walking Fund",
        ),
        ("a.csv", TABLE, {"SN": "8765-4321", "AU": "Berg, B."}, "Shoe Council"),
    ],
)
def test_fields_of_other_formats_get_a_tag_or_stand_in_a_note(
    review, tmp_path, name, text, tags, in_note
):
    import_text(review, tmp_path, name, text)
    include_all(review)
    (written,) = exported(review, tmp_path)
    assert {tag: written[tag][0] for tag in tags} == tags
    assert in_note in written["N1"][1]
    assert written["TI"][0] not in written["N1"][1]


def test_gaps_are_filled_from_the_other_sources_and_the_screened_abstract_is_kept(review, tmp_path):
    import_text(review, tmp_path, "a.ris", RIS)
    import_text(review, tmp_path, "a.nbib", MEDLINE)
    add_placements(review, review.add_entry("merge"), [Placement(2, 1, "same")])
    include_all(review)
    (written,) = exported(review, tmp_path)
    assert written["AB"] == ["A much longer abstract, which is the one that reviewers see."]
    assert (written["DO"], written["SN"]) == (["10.5555/walk.1"], ["1234-5678"])
    assert len(written["TI"]) == len(written.get("JO", []) + written.get("T2", [])) == 1


def test_an_earlier_export_that_is_screened_again_loses_its_old_decision(review, tmp_path):
    screened_by_models(review)
    export(review, tmp_path / "first", stage=TA)
    with Review.create(tmp_path / "second.srdesk", "Tester") as second:
        import_files(second, [tmp_path / "first/TA_3_exclude.ris"])
        include_all(second)
        export(second, tmp_path / "out", stage=TA)
    assert "TA-Exclude" not in (tmp_path / "out/TA_1_include.ris").read_text("utf-8")


@pytest.mark.parametrize(
    ("kind", "venue", "issue", "code"),
    [
        ("Conference Abstract", "Gait", "", "JOUR"),
        ("Meeting Abstract", "Gait. Conference: 5th Walk Congress", "", "JOUR"),
        ("Conference Paper", "Gait", "3", "JOUR"),
        ("Article; Proceedings Paper", "Gait", "", "JOUR"),
        ("Consensus Development Conference", "Gait", "", "JOUR"),
        ("Conference Paper", "Lecture Notes in Gait", "", "CONF"),
        ("Conference Abstract", "5th Walk Congress", "", "CONF"),
        ("Evidence Synthesis", "Gait", "", "JOUR"),
        ("Doctoral Thesis", "", "", "THES"),
    ],
)
def test_a_journal_is_never_given_as_a_conference(review, tmp_path, kind, venue, issue, code):
    text = f"Title,Publication Type,Journal,Issue\nWalks,{kind},{venue},{issue}\n"
    import_text(review, tmp_path, "a.csv", text)
    include_all(review)
    (record,) = exported(review, tmp_path)
    assert (record["TY"], record["M3"]) == (code, [kind])
