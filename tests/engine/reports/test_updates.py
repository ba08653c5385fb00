import shutil
from itertools import chain

import pytest

from srdesk.engine.ai import ScreenJob
from srdesk.engine.errors import UserError
from srdesk.engine.fulltext import group_reports
from srdesk.engine.model import FT, TA, read_rounds, unread_records
from srdesk.engine.protocols import confirm
from srdesk.engine.protocols.draft import Draft
from srdesk.engine.quality import override_gate, read_verification
from srdesk.engine.records import merge, split_row
from srdesk.engine.reports import diagram, fill_slot, in_round, read_methods, read_results
from srdesk.engine.reports.deliverables import Choices, export
from srdesk.engine.reports.deliverables.count_files import prisma_counts
from srdesk.engine.screening import (
    choose_setup,
    read_reading,
    read_status,
    resume_screening,
    stop_early,
)
from srdesk.engine.updates import import_previous_version, start_update, take_back_update
from tests.support.close_calls import chat
from tests.support.deliverables import read_counts, read_ris
from tests.support.processes import ROOT
from tests.support.reviews import PROTOCOL_TEXT, confirm_protocol, person_votes
from tests.support.rounds import alone, export_of, finished, screen, search

KEYS = ("previous_studies", "identified", "screened", "new_studies", "total_studies")


def update_of(review):
    update = prisma_counts(read_results(review, review.ledger(), FT))["update"]
    return update and tuple(update[key] for key in KEYS)


def figure(review):
    boxes = diagram(read_results(review, review.ledger(), FT)).boxes
    return {line.label: line.number for box in boxes for line in box.lines}


def updated(review):
    """Records 5 and 6 are new, and 5 is included."""
    finished(review)
    start_update(review, "2026")
    search(review, 0, 3, 4, 5, 5, day="2026-12-20")
    screen(review, {5: "INC", 6: "E2"}, {5: "INC"})


def test_an_update_counts_its_own_searches_and_exports_the_new_studies_alone(review, tmp_path):
    updated(review)
    export(review, tmp_path, FT)
    assert update_of(review) == (2, 5, 2, 1, 3)
    assert (read_counts(tmp_path, "FT")["identified"], figure(review)["Records identified"]) == (
        9,
        5,
    )
    assert figure(review)["Records already found for a previous version"] == 2
    assert figure(review)["Duplicate records removed"] == 1
    assert [each["ID"] for each in read_ris(tmp_path / "FT_new_only.ris")] == [["R00005"]]
    text = (tmp_path / "FT_methods_selection.md").read_text("utf-8")
    assert "PubMed (n = 5; searched 2026-12-20)" in text
    assert "With the 2 studies (2 reports) of the previous version" in text


def test_a_search_that_is_run_again_in_its_round_keeps_its_own_date_and_count(review, tmp_path):
    finished(review)
    search(review, 0, 1, day="2025-09-09")
    search(review, 2)
    export(review, tmp_path, FT)
    assert update_of(review) is None
    assert (
        "PubMed (n = 7; 4 on 2025-03-01, 2 on 2025-09-09 and 1 on a date that was not recorded)"
        in (tmp_path / "FT_methods_selection.md").read_text("utf-8")
    )


def test_an_earlier_round_is_exported_as_it_was_whatever_follows(review, tmp_path):
    def files(name, **choices):
        export(review, tmp_path / name, FT, Choices(**choices))
        timeless = (".ris", ".svg", ".md", ".csv")
        return {p.name: p.read_bytes() for p in (tmp_path / name).iterdir() if p.suffix in timeless}

    finished(review)
    fill_slot(review, "people", "We are two.")
    before = files("before")
    start_update(review, "2026")
    search(review, 0, 4, 5)
    person_votes(review, "OVERRIDE", {1: "E2"}, stage=FT)
    merge(review, 2, 3)
    fill_slot(review, "people", "We are three.")
    assert files("after", round=1) == before
    assert b"We are two." in before["FT_methods_selection.md"]
    with pytest.raises(UserError, match="no round 3"):
        files("none", round=3)
    with in_round(review, 1) as earlier, pytest.raises(Exception, match="view"):
        fill_slot(earlier, "people", "Nobody")


def test_previous_and_new_add_up_after_earlier_decisions_change(review):
    updated(review)
    person_votes(review, "OVERRIDE", {1: "E2", 3: "INC"}, stage=FT)
    group_reports(review, [2, 5])
    assert update_of(review) == (1, 5, 2, 1, 2)
    text = str(read_methods(review, read_results(review, review.ledger(), FT)))
    assert "We also reassessed 2 records from earlier searches." in text
    assert "Of the 2 studies (2 reports) in the previous version, 1 study (1 report)" in text
    assert figure(review).items() >= {
        ("Studies included in previous version of review", 2),
        ("Studies still included", 1),
        ("Reports no longer included", 1),
        ("New reports of previous studies", 1),
        ("Of these reports, found by earlier searches", 1),
        ("Reports of total included studies", 3),
    }


def test_an_update_without_a_search_is_provisional_and_can_be_taken_back(review):
    with pytest.raises(UserError, match="nothing to update"):
        start_update(review, "2026")
    finished(review)
    start_update(review, "2026")
    assert read_results(review, review.ledger(), FT).missing == ["the update has no search yet"]
    for name, why in ((" 2026 ", "already has a round"), ("\n", "needs a name")):
        with pytest.raises(UserError, match=why):
            start_update(review, name)
    search(review, 4)
    take_back_update(review)
    assert (update_of(review), figure(review)["Records identified"]) == (None, 5)


def test_an_update_has_its_own_stopping_test_and_early_stop(review):
    search(review, 0, 1, 2)
    alone(review)
    person_votes(review, "A", {1: "INC", 2: "E2"})
    stop_early(review, "Out of time")
    start_update(review, "2026")
    search(review, 3, 4)
    person_votes(review, "A", {4: "E2"})
    reading = read_reading(review.ledger(), "Tester")
    assert (reading.labels, reading.total, reading.unread) == ([False], 2, {5})
    stop_early(review, "Out of time again")
    assert unread_records(review.ledger()) == {3, 5}
    resume_screening(review)
    assert unread_records(review.ledger()) == {3}


@pytest.mark.parametrize("searched_first", [False, True])
def test_a_previous_version_from_elsewhere_is_not_screened_again(review, tmp_path, searched_first):
    lists = [export_of(tmp_path, 0, 1)], [export_of(tmp_path, 1, 2, 3)]
    with pytest.raises(UserError, match="Confirm the protocol"):
        import_previous_version(review, "2026", *lists)
    alone(review)
    if searched_first:
        search(review, 1, 2, 4)
    import_previous_version(review, "2026", *lists)
    if not searched_first:
        search(review, 1, 2, 4)
    (new,) = read_status(review, review.ledger(), TA).having("pending")
    screen(review, {new: "INC"}, {new: "INC"})
    assert update_of(review) == (2, 3, 1, 1, 3)
    export(review, tmp_path / "out", FT)
    text = (tmp_path / "out" / "FT_methods_selection.md").read_text("utf-8")
    assert "Previous version" not in text
    with pytest.raises(UserError, match="screened elsewhere"):
        export(review, tmp_path / "out", FT, Choices(round=1))
    take_back_update(review)
    assert not read_rounds(review.ledger()).is_update
    assert read_status(review, review.ledger(), TA).count("pending") == 2


def test_the_ai_screens_only_what_is_new_and_a_list_verifies_nothing(review, tmp_path):
    protocol = confirm_protocol(review)
    confirm(review, Draft(PROTOCOL_TEXT, protocol.config, FT), "Tester")
    import_previous_version(review, "2026", [export_of(tmp_path, 0)], [export_of(tmp_path, 1)])
    search(review, 0, 1, 2)
    override_gate(review, "A test")
    assert {*chain(*ScreenJob().missing(review, review.ledger()).values())} == {3}
    chat(review, ScreenJob(), {3: ("INC", 90)})
    verification = read_verification(review, review.ledger())
    assert (verification.advanced, verification.people) == ((3,), ())


def test_a_part_that_had_a_vote_to_include_is_guarded_when_split_from_a_list(review, tmp_path):
    search(review, 0)
    alone(review)
    choose_setup(review, "two people", "Kim", "Lee", stage=FT)
    screen(review, {1: "INC"}, {1: "INC"})
    import_previous_version(review, "2026", [export_of(tmp_path, 0, 1)])
    searched, _ = split_row(review, 1, 1)
    assert review.ledger().outcome(searched, FT).lost_by == "split"


def test_a_previous_exclusion_never_undoes_an_advance(review, tmp_path):
    finished(review)
    import_previous_version(review, "2026", [export_of(tmp_path, 5)], [export_of(tmp_path, 0)])
    assert read_status(review, review.ledger(), FT).having("include") == [1, 2, 5]


def test_the_sample_with_rounds_and_studies_opens_whole(command, tmp_path):
    sample = ROOT / "tests" / "samples" / "format-2-rounds.srdesk"
    path = shutil.copyfile(sample, tmp_path / sample.name)
    assert [each["round"] for each in command("records", path).out] == [1, 2, 2, 2, 3]
    assert [tuple(each.values()) for each in command("studies", path).out] == [
        ("S00001", "Author0 2000", "R00001", ["R00001"], False),
        ("S00005", "Author4 2004", "R00005", ["R00005"], True),
        ("S00002", "SLEEP trial", "R00003", ["R00003", "R00002"], False),
    ]
    assert command("update", path, "2028").out["round"] == 4
    assert [each["name"] for each in command("rounds", path, "--take-back").out] == [
        "Previous version",
        "2026",
        "2027",
    ]
    command("export", path, tmp_path / "out", "--all-stages", "--round", "2")
    assert read_counts(tmp_path / "out", "FT")["update"]["new_studies"] == 1
    assert read_counts(tmp_path / "out", "TA")["update"]["screened"] == 3
