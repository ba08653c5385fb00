"""Histories in which two features meet: other tools, merges, early stops, updates and undo."""

import pytest

from srdesk.engine.ai import ScreenJob
from srdesk.engine.errors import UserError
from srdesk.engine.model import FT, TA, Rescreen
from srdesk.engine.protocols import amendment_log, confirm
from srdesk.engine.protocols.draft import Draft
from srdesk.engine.records import correct_record, merge, split_row, tag_records
from srdesk.engine.records.importing import import_files, undo_import, undoable
from srdesk.engine.screening import (
    Ballot,
    cast,
    choose_setup,
    read_details,
    read_reading,
    stop_early,
)
from srdesk.engine.screening.teams import import_votes, merge_packet, read_other_votes
from srdesk.engine.store import Review, read_record
from srdesk.engine.updates import start_update
from tests.histories.test_known_faults import add_pdfs, amend, checks, status, two_people
from tests.support.close_calls import chat
from tests.support.exports import ris, saved, table
from tests.support.reports import article
from tests.support.reviews import (
    PROTOCOL_TEXT,
    add_records,
    both_models_vote,
    confirm_protocol,
    decisions,
    model_votes,
    person_votes,
    ready_to_screen,
    study,
    verdict,
)
from tests.support.teams import answer, send, vote, with_team


def both(review, codes, stage=TA):
    for seat in "AB":
        person_votes(review, seat, codes, stage=stage)


def full_text(review):
    confirm(review, Draft(PROTOCOL_TEXT, review.ledger().protocol(TA).config, FT), "Kim")


def rayyan_excludes(review, *numbers):
    notes = ['RAYYAN-INCLUSION: {"Kim"=>"Excluded", "Lee"=>"Excluded"}'] * len(numbers)
    file = saved(review.path.with_name("rayyan.csv"), table([*map(study, numbers)], notes=notes))
    import_votes(review, read_other_votes(file, None))


def import_again(review, *citations):
    file = saved(review.path.with_name("again.ris"), ris(citations))
    return import_files(review, [file], "PubMed")[0].import_id


def test_an_old_file_of_votes_does_not_replace_a_vote_under_newer_rules(review):
    two_people(review, 1)
    rayyan_excludes(review, 0)
    amend(review, Rescreen(everything=True, keep_peoples_votes=False))
    vote(review, "Kim", {1: "INC"})
    rayyan_excludes(review, 0)
    assert status(review).waiting["adjudication"] == [1]


@pytest.mark.parametrize("tool", ["Rayyan", "Covidence"])
def test_imported_votes_do_not_silence_an_advance_that_was_cast_here(review, tmp_path, tool):
    two_people(review, 1)
    vote(review, "Kim", {1: "INC"})
    if tool == "Rayyan":
        rayyan_excludes(review, 0)
    else:
        file = saved(tmp_path / "list.ris", ris([study(0)]))
        import_votes(review, read_other_votes(file, "irrelevant"))
    assert (decisions(review), checks(review)) == ({}, [(1, "reversal")])
    assert status(review).checks[0].why.startswith("A person had voted to keep it")
    person_votes(review, "CHECK", {1: "E2"})
    assert (decisions(review), checks(review)) == ({1: "E2"}, [])


@pytest.mark.parametrize("number", [0, 1])
def test_imported_votes_stay_with_the_row_that_they_name(review, number):
    two_people(review, 2)
    merge(review, 1, 2)
    rayyan_excludes(review, number)
    split_row(review, 1)
    (record,) = decisions(review)
    assert read_record(review, review.ledger(), record).citation.title == study(number).title


def test_a_packets_vote_stays_with_its_pdf_through_a_merge_and_a_split(review, tmp_path):
    two_people(review, 2)
    both(review, {1: "INC", 2: "INC"})
    full_text(review)
    add_pdfs(review, tmp_path, R00001=article(study(0).title), R00002=article(study(1).title))
    path, *_ = send(review, "Lee", stage=FT)
    with Review.open(path, "Lee") as packet:
        cast(packet, FT, "vote", [Ballot("Lee", 2, verdict("E2"))])
    merge(review, 1, 2)
    merge_packet(review, path)
    split_row(review, 1)
    ledger = review.ledger()
    (judged,) = (each for each in ledger.catalogue.records if ledger.outcome(each, FT).b)
    assert ledger.pdfs(judged)[0].name == "R00002.pdf"


def test_an_advance_that_comes_after_the_adjudication_is_listed(review):
    with_team(review, 1)
    vote(review, "Kim", {1: "INC"})
    vote(review, "Lee", {1: "E2"})
    cast(review, TA, "consensus", [Ballot("Kim", 1, verdict("E2"))])
    assert checks(review) == []
    vote(review, "Max", {1: "INC"})
    assert checks(review) == [(1, "overruled")]


def test_an_early_stop_does_not_cover_a_report_that_was_assessed(review, tmp_path):
    two_people(review, 4)
    both(review, {3: "INC", 2: "E2"})
    review.actor = "Kim"
    stop_early(review, "Out of time")
    full_text(review)
    merge(review, 1, 3)
    add_pdfs(review, tmp_path, R00001=article(study(0).title))
    both(review, {1: "INC"}, FT)
    split_row(review, 1)
    assert (status(review).having("unread"), status(review).having("pending")) == ([4], [1])


def test_an_early_stop_does_not_cover_an_advance_that_was_sent_back(review):
    ready_to_screen(review, 3)
    both_models_vote(review, {1: "INC"})
    amend(review, Rescreen(everything=True))
    choose_setup(review, "one person", review.actor, stage=TA)
    person_votes(review, "A", {2: "INC"})
    assert stop_early(review, "Out of time").records == {3}


def stopped_and_updated(review):
    add_records(review, [study(n) for n in range(4)])
    confirm_protocol(review)
    choose_setup(review, "one person", review.actor, stage=TA)
    person_votes(review, "A", {1: "INC", 2: "E2"})
    stop_early(review, "Out of time")
    start_update(review, "2027")
    add_records(review, [study(8), study(9)])


def test_a_closed_rounds_stop_outlives_a_clarification(review):
    stopped_and_updated(review)
    amend(review, Rescreen())
    assert status(review).having("unread") == [3, 4]


def test_an_update_that_screens_everything_again_can_stop_over_all_rounds(review):
    stopped_and_updated(review)
    amend(review, Rescreen(everything=True, keep_peoples_votes=False))
    assert status(review).count("pending") == 6
    person_votes(review, "A", {1: "INC"})
    assert stop_early(review, "Out of time").records == {2, 3, 4, 5, 6}


def test_excluding_many_at_once_is_no_reading_for_the_stopping_test(review):
    add_records(review, [study(n) for n in range(400)])
    confirm_protocol(review)
    choose_setup(review, "one person", review.actor, stage=TA)
    for record in range(1, 11):
        person_votes(review, "A", {record: "E2" if record % 2 else "INC"})
    person_votes(review, "A", dict.fromkeys(range(21, 401), "E2"))
    reading = read_reading(review.ledger(), review.actor)
    assert (len(reading.labels), reading.total, reading.test_met) == (10, 20, False)
    assert stop_early(review, "Out of time").screened == 390


@pytest.mark.parametrize("flagged", [1, 2])
def test_a_merge_keeps_the_rechecks_flag(review, flagged):
    ready_to_screen(review, 2, qc={"policy": "flag"})
    both_models_vote(review, {1: "E2", 2: "E2"})
    model_votes(review, "QC", {1: "E2", 2: "E2"} | {flagged: "INC"})
    merge(review, 1, 2)
    assert checks(review) == [(1, "qc_flag")]


@pytest.mark.parametrize("close", [1, 2])
def test_a_merge_keeps_a_close_call(review, close):
    ready_to_screen(review, 2)
    chat(review, ScreenJob(), {close: ("E2", 45)})
    merge(review, 1, 2)
    assert [each.likelihood for each in status(review).close_calls] == [45]


def test_a_retraction_in_a_later_import_is_listed_despite_an_earlier_answer(review):
    ready_to_screen(review, citations=[study(1, doi="10.5555/one")])
    import_again(review, study(1, doi="10.5555/one"))
    chat(review, ScreenJob(), {1: ("E2", 45)})
    person_votes(review, "CHECK", {1: "INC"})
    import_again(review, study(1, doi="10.5555/one", title=f"RETRACTED: {study(1).title}"))
    assert checks(review) == [(1, "retracted")]
    person_votes(review, "CHECK", {1: "INC"})
    assert checks(review) == []


@pytest.mark.parametrize("work", ["correction", "packet"])
def test_an_import_stays_once_work_on_a_remaining_record_hangs_on_it(review, work):
    import_files(review, [saved(review.path.with_name("a.ris"), ris([study(1)]))], "Scopus")
    confirm_protocol(review)
    choose_setup(review, "two people", "Kim", "Lee", "Kim", stage=TA)
    again = import_again(review, study(1), study(2))
    assert again in undoable(review)
    if work == "packet":
        send(review, "Lee")
    else:
        correct_record(review, read_record(review, review.ledger(), 1), {"abstract": "Mended."})
    assert again not in undoable(review)
    with pytest.raises(UserError, match="work"):
        undo_import(review, again)


def test_a_tag_outlives_the_undoing_of_an_import_and_does_not_prevent_it(review):
    import_files(review, [saved(review.path.with_name("a.ris"), ris([study(1)]))], "Scopus")
    again = import_again(review, study(1), study(2))
    tag_records(review, [1], "ask Lee")
    undo_import(review, again)
    assert read_details(review, review.ledger(), 1, TA).tags == ["ask Lee"]


def test_the_log_counts_what_an_amendment_sends_back_from_a_late_packet(review):
    two_people(review, 3)
    vote(review, "Kim", {1: "E2", 2: "INC"})
    path, _ = send(review, "Lee")
    amend(review, Rescreen(codes={"E2"}, keep_peoples_votes=False))
    for _ in range(2):
        merge_packet(review, answer(path, {1: "E2", 2: "INC", 3: "E2"}))
    chosen = amendment_log(review.ledger(), TA)[-1].rescreen
    assert (chosen.again, chosen.carried_undecided, chosen.voided) == (1, 1, {"Kim": 1, "Lee": 1})


def test_screening_alone_does_not_reopen_an_earlier_merge(review):
    two_people(review, 2)
    both(review, {1: "INC"})
    vote(review, "Kim", {2: "E2"})
    merge(review, 1, 2)
    choose_setup(review, "one person", "Kim", stage=TA)
    assert (decisions(review), checks(review)) == ({1: "INC"}, [])
