"""Ordinary histories that could lose a study, drop somebody's work or report what is not so."""

import shutil
import zipfile

import pytest

from srdesk.engine.ai import FullTextJob, PilotJob, ScreenJob
from srdesk.engine.errors import UserError
from srdesk.engine.fulltext import collect_pdfs, pdfs_among, unpaired
from srdesk.engine.model import FT, TA, Rescreen
from srdesk.engine.progress import Progress
from srdesk.engine.protocols import amendment_log, confirm, log_text, proposed_rescreen
from srdesk.engine.protocols.draft import Draft
from srdesk.engine.quality import draw_pilot, note_shown, read_pilot, start_recheck
from srdesk.engine.records import correct_record, merge, split_row, undo_answer
from srdesk.engine.records.importing import import_files
from srdesk.engine.reports.deliverables import export
from srdesk.engine.screening import (
    choose_setup,
    read_status,
    restore_desk,
    shares_out,
    stop_early,
    take_desk,
)
from srdesk.engine.screening.teams import merge_packet, write_packet
from srdesk.engine.store import Review, read_record
from tests.support.deliverables import confirm_exclusions
from tests.support.exports import ris, saved
from tests.support.model_server import run_approved
from tests.support.reports import RECORDS, advanced, article, assessing, saved_pdfs
from tests.support.reviews import (
    PROTOCOL_TEXT,
    add_records,
    both_models_vote,
    confirm_protocol,
    decide,
    decisions,
    mixed_studies,
    model_votes,
    person_votes,
    ready_to_screen,
    study,
    verdict,
)

AMENDED = PROTOCOL_TEXT + "- Nordic walking counts.\n"
E2_ONLY = Rescreen(codes={"E2"})


def status(review, stage=TA):
    return read_status(review, review.ledger(), stage)


def checks(review, stage=TA):
    return [(each.record, each.kind) for each in status(review, stage).checks]


def amend(review, rescreen=None, text=AMENDED, **changes):
    """With all other settings as they are."""
    config = review.ledger().confirmed_protocol(TA).config.model_dump(exclude_defaults=True)
    return confirm_protocol(review, text, "A reason", rescreen, **config | changes)


def change_model(review):
    return amend(review, text=PROTOCOL_TEXT, models={"A": "opus"})


def add_pdfs(review, folder, **files):
    return collect_pdfs(review, pdfs_among([saved_pdfs(folder, **files)]))


def methods(review, folder, stage=TA):
    export(review, folder / "out", stage=stage)
    return (folder / "out" / f"{stage.prefix}_methods_selection.md").read_text("utf-8")


def two_people(review, count):
    add_records(review, [study(n) for n in range(count)])
    confirm_protocol(review)
    choose_setup(review, "two people", "Kim", "Lee", "Kim", stage=TA)


def packet_for_lee(review, folder, codes):
    write_packet(review, "B", folder / "lee.srdesk", Progress())
    with Review.open(folder / "lee.srdesk", "Lee") as packet:
        person_votes(packet, "A", codes)
    return folder / "lee.srdesk"


def test_a_merge_after_an_amendment_waits_for_a_person(review):
    advanced(review, RECORDS[:1])
    person_votes(review, "OVERRIDE", {1: "INC"}, stage=FT)
    change_model(review)
    both_models_vote(review, {add_records(review, [study(5, abstract="")])[0]: "E2"})
    merge(review, 1, 2)
    assert (decisions(review), checks(review)) == ({}, [(1, "reversal")])
    person_votes(review, "CHECK", {1: "INC"})
    assert (decisions(review), decisions(review, FT), checks(review)) == ({1: "INC"},) * 2 + ([],)


@pytest.mark.parametrize("lists", [("included", "irrelevant"), ("irrelevant", "included")])
def test_a_study_in_two_of_covidences_lists_stays_in(review, command, tmp_path, lists):
    advanced(review, [study(1)])
    file = saved(tmp_path / "list.ris", ris([study(1)]))
    for name in lists:
        assert command("votes", review.path, file, "--list", name).code == 0
    assert decisions(review) == decisions(review, FT) == {1: "INC"}


def test_an_amendment_sends_back_the_part_of_a_split_that_it_names(review):
    ready_to_screen(review, 2)
    merge(review, 1, 2)
    both_models_vote(review, {1: "INC"})
    split_row(review, 1)
    (new,) = status(review).having("pending")
    both_models_vote(review, {new: "E2"})
    amend(review, E2_ONLY)
    assert list(decisions(review).values()) == ["INC"]
    assert amendment_log(review.ledger(), TA)[-1].rescreen.again == 1


def test_a_new_pilot_for_a_new_model_moves_no_decision(review):
    ready_to_screen(review, 2)
    both_models_vote(review, {1: "E2", 2: "INC"})
    model_votes(review, "QC", {1: "INC"})
    change_model(review)
    both_models_vote(review, {1: "E2", 2: "E2"})
    assert decisions(review) == {1: "INC", 2: "INC"}


def test_a_persons_rescue_outlives_an_amendment(review):
    both_models_vote(review, dict.fromkeys(ready_to_screen(review, 1), "E2"))
    person_votes(review, "VERIFY", {1: "INC"})
    amend(review, Rescreen(everything=True))
    both_models_vote(review, {1: "E2"})
    assert decisions(review) == {1: "INC"}


def test_models_may_reverse_only_what_no_person_kept(review):
    advanced(review)
    person_votes(review, "OVERRIDE", {1: "INC", 2: "UNC"}, stage=FT)
    amend(review, Rescreen(advanced=True))
    both_models_vote(review, dict.fromkeys((1, 2, 3), "E2"))
    assert (decisions(review), checks(review)) == ({3: "E2"}, [(1, "reversal"), (2, "reversal")])


def test_a_vote_on_a_pdf_stays_with_it_through_a_split(review, tmp_path):
    advanced(review, [RECORDS[0], RECORDS[1]._replace(abstract="The longer text.")])
    add_pdfs(review, tmp_path / "in", R00001=article(RECORDS[0].title))
    merge(review, 1, 2)
    person_votes(review, "OVERRIDE", {1: "E2"}, stage=FT)
    split_row(review, 1)
    assert (decisions(review, FT), bool(review.ledger().pdfs(1))) == ({1: "E2"}, True)


def test_an_exclusion_that_gains_an_abstract_is_read_again(review, server):
    full = mixed_studies(1)[0]
    ready_to_screen(review, citations=[full._replace(abstract="")])
    both_models_vote(review, {1: "E2"})
    confirm_exclusions(review)
    merge(review, 1, *add_records(review, [full]))
    assert (checks(review), status(review).complete) == ([(1, "changed_text")], False)
    run_approved(review, ScreenJob(), server)
    assert (decisions(review), checks(review)) == ({1: "INC"}, [])


def test_a_corrected_exclusion_waits_for_a_person(review):
    both_models_vote(review, dict.fromkeys(ready_to_screen(review, 1), "E2"))
    confirm_exclusions(review)
    correct_record(review, read_record(review, review.ledger(), 1), {"abstract": "Another text."})
    assert (checks(review), status(review).complete) == ([(1, "changed_text")], False)
    person_votes(review, "CHECK", {1: "E2"})
    assert status(review).complete


def test_criteria_below_the_amendment_log_are_still_criteria(review):
    text = PROTOCOL_TEXT + "\n## Amendment log\n\nNone.\n\n**Further criteria**\n\n- Over 18.\n"
    confirm_protocol(review, text)
    amended = confirm_protocol(review, text.replace("18", "65"), "Older people")
    assert (amended.revision, "Over 65" in amended.text) == (2, True)


def test_an_older_vote_in_a_packet_never_replaces_a_later_one(review, tmp_path):
    two_people(review, 1)
    packet = packet_for_lee(review, tmp_path, {1: "E2"})
    person_votes(review, "A", {1: "E2"})
    person_votes(review, "B", {1: "INC"})
    merge_packet(review, packet)
    assert review.ledger().outcome(1, TA).conflict


def test_changing_seats_moves_no_decision(review):
    ready_to_screen(review, 1)
    draw_pilot(review)
    review.actor = "Kim"
    person_votes(review, "PILOT", {1: "E2"})
    for role, code in (("A", "INC"), ("B", "E2"), ("ADJ", "INC")):
        model_votes(review, role, {1: code})
    for person in ("Kim", "Lee"):
        choose_setup(review, "person and model", person, stage=TA)
        assert decisions(review) == {1: "INC"}


def test_an_unread_record_that_is_found_again_is_put_before_a_person(review, tmp_path):
    studies = [study(n, doi=f"10.5555/s.{n}") for n in range(3)]
    import_files(review, [saved(tmp_path / "first.ris", ris(studies))])
    confirm_protocol(review)
    choose_setup(review, "one person", "Tester", stage=TA)
    person_votes(review, "A", {1: "INC"})
    stop_early(review, "Out of time")
    import_files(review, [saved(tmp_path / "cited.ris", ris(studies[2:]))])
    assert (checks(review), status(review).complete) == ([(3, "changed_text")], False)
    person_votes(review, "CHECK", {3: "INC"})
    assert (status(review).complete, status(review).having("unread")) == (True, [2])


def test_a_further_pdf_never_takes_the_reports_place(review, tmp_path):
    advanced(review)
    add_pdfs(review, tmp_path / "one", R00001=article(RECORDS[0].title))
    person_votes(review, "OVERRIDE", {1: "INC"}, stage=FT)
    add_pdfs(review, tmp_path / "two", R00001_protocol=article("The protocol"))
    ledger = review.ledger()
    assert (ledger.pdfs(1)[0].name, decisions(review, FT)) == ("R00001.pdf", {1: "INC"})
    assert [each.name for each in unpaired(ledger)] == ["R00001_protocol.pdf"]


def test_models_cannot_exclude_an_included_report_on_a_replaced_pdf(review, server, tmp_path):
    advanced(review)
    for folder, code in (("one", "INC"), ("two", "E2")):
        add_pdfs(review, tmp_path / folder, R00001=article(RECORDS[0].title, folder))
        server.answer = assessing(lambda *_, code=code: code)
        run_approved(review, FullTextJob(), server)
    assert (decisions(review, FT), checks(review, FT)) == ({}, [(1, "reversal")])


def test_models_cannot_exclude_on_a_pdf_that_looks_like_another(review, server, tmp_path):
    advanced(review)
    add_pdfs(review, tmp_path / "in", R00001=article(RECORDS[1].title))
    server.answer = assessing(lambda *_: "E2")
    run_approved(review, FullTextJob(), server)
    assert (decisions(review, FT), checks(review, FT)) == ({}, [(1, "doubtful_pdf")])


def test_undoing_a_merge_cannot_exclude_what_a_person_advanced(review):
    ready_to_screen(review, citations=[study(1), study(2, abstract="")])
    both_models_vote(review, {1: "E2", 2: "E2"})
    merge(review, 1, 2)
    person_votes(review, "OVERRIDE", {1: "INC"})
    undo_answer(review)
    assert (decisions(review), checks(review)) == ({1: "INC"}, [(2, "reversal")])
    assert "a merge or a split was undone" in status(review).checks[0].why


def test_a_new_code_keeps_half_screened_records_and_the_packet_that_is_out(review, tmp_path):
    two_people(review, 3)
    person_votes(review, "A", {1: "INC", 2: "E2"})
    packet = packet_for_lee(review, tmp_path, {1: "INC", 2: "E2"})
    before = review.ledger().confirmed_protocol(TA)
    codes = [*(code.model_dump() for code in before.codes), {"code": "E10", "label": "Setting"}]
    after = amend(review, Rescreen(), PROTOCOL_TEXT, exclusion_codes=codes)
    assert proposed_rescreen(before, after) == Rescreen()
    assert [each.person for each in shares_out(review.ledger(), TA)] == ["Lee"]
    assert merge_packet(review, packet).votes == 2
    assert decisions(review) == {1: "INC", 2: "E2"}


def test_a_late_packet_fares_as_if_it_had_been_there(review, tmp_path):
    two_people(review, 2)
    person_votes(review, "A", {1: "E3", 2: "E2"})
    packet = packet_for_lee(review, tmp_path, {1: "E3", 2: "E2"})
    amend(review, E2_ONLY)
    assert (merge_packet(review, packet).voided, decisions(review)) == (1, {1: "E3"})


def test_an_amendment_counts_the_votes_that_it_voids_per_person(review):
    two_people(review, 3)
    person_votes(review, "A", {1: "INC", 2: "E2", 3: "E2"})
    person_votes(review, "B", {1: "INC"})
    amend(review, Rescreen(everything=True))
    assert amendment_log(review.ledger(), TA)[-1].rescreen.voided == {"Kim": 3, "Lee": 1}


def test_after_reopening_a_reviewers_word_is_still_their_vote(review):
    two_people(review, 1)
    take_desk(review, "Kim")
    with Review.open(review.path, "login") as again:
        restore_desk(again)
        (vote,) = decide(again, [1], verdict("INC"), TA)
    assert (vote.role, vote.voter, decisions(review)) == ("A", "Kim", {})


def test_full_text_starts_with_the_people_who_screened(review):
    two_people(review, 1)
    protocol = confirm(review, Draft(PROTOCOL_TEXT, review.ledger().protocol(TA).config, FT), "Kim")
    assert [protocol.person_in(seat) for seat in ("A", "B", "ADJ")] == ["Kim", "Lee", "Kim"]


def test_an_edited_export_is_moved_aside(review, tmp_path):
    both_models_vote(review, dict.fromkeys(ready_to_screen(review, 1), "INC"))
    export(review, tmp_path / "out", stage=TA)
    assert not any(
        "kept as" in note.text for note in export(review, tmp_path / "out", stage=TA).notes
    )
    (tmp_path / "out" / "TA_methods_selection.docx").write_bytes(b"my own words")
    for told in (True, False):
        notes = export(review, tmp_path / "out", stage=TA).notes
        (kept,) = (tmp_path / "out").glob("*edited*")
        assert (kept.read_bytes(), kept.name in str(notes)) == (b"my own words", told)


def test_an_older_copy_written_over_the_open_review_loses_neither(review, tmp_path):
    ready_to_screen(review, 2)
    review.keep_added_rows()
    older = shutil.copy(review.path, tmp_path / "older.copy")
    person_votes(review, "OVERRIDE", {1: "INC"})
    shutil.copyfile(older, review.path)
    with pytest.raises(UserError, match="changed"):
        person_votes(review, "OVERRIDE", {2: "INC"})
    found = []
    for path in tmp_path.glob("*.srdesk"):
        with Review.open(path) as each:
            found.append(decisions(each))
    assert sorted(found, key=len) == [{}, {1: "INC"}]


def test_a_failed_pilot_stays_in_the_methods_text(review, server, tmp_path):
    add_records(review, mixed_studies(4))
    confirm_protocol(review)
    draw_pilot(review)
    person_votes(review, "PILOT", dict.fromkeys((1, 2, 3, 4), "INC"))
    both_models_vote(review, {1: "INC"})
    note_shown(review)
    run_approved(review, PilotJob(), server)
    amend(review)
    both_models_vote(review, dict.fromkeys((1, 2, 3, 4), "INC"))
    first = read_pilot(review, review.ledger()).first_result
    assert (first.compared, first.missed) == (4, 1)
    assert "excluded 1 of the 4 that people advanced; it did not pass" in methods(review, tmp_path)


def test_an_alarming_recheck_is_complete_but_not_checked(review, tmp_path):
    ids = ready_to_screen(review, 30, qc={"random_exclusion_sample": 20})
    both_models_vote(review, dict.fromkeys(ids, "E2"))
    model_votes(review, "QC", dict.fromkeys(start_recheck(review).awaiting[:5], "INC"))
    confirm_exclusions(review)
    now = status(review)
    assert (now.complete, now.checked, now.alarmed) == (True, False, True)
    assert "other exclusions may be wrong" in methods(review, tmp_path)


def test_a_confirmed_exclusion_is_reported_as_by_people(review, server, tmp_path):
    advanced(review, RECORDS[:1])
    add_pdfs(review, tmp_path / "in", R00001=article(RECORDS[0].title))
    server.answer = assessing(lambda *_: "E2")
    run_approved(review, FullTextJob(), server)
    assert (status(review, FT).checked, status(review, FT).tally.by_automation) == (False, [1])
    decide(review, [1], verdict("E2"), FT)
    assert (status(review, FT).checked, status(review, FT).tally.by_people) == (True, [1])


def test_a_flag_on_a_persons_adjudication_can_be_settled(review):
    ready_to_screen(review, 1, qc={"policy": "flag", "near_miss": {"any": ["trial"]}})
    model_votes(review, "A", {1: "INC"})
    model_votes(review, "B", {1: "E2"})
    person_votes(review, "ADJ", {1: "E2"})
    model_votes(review, "QC", {1: "INC"})
    assert checks(review) == [(1, "qc_flag")]
    decide(review, [1], verdict("E2"), TA)
    assert status(review).complete


def test_an_export_shows_no_vote_that_is_still_hidden(review, server, command, tmp_path):
    add_records(review, mixed_studies(4))
    confirm_protocol(review)
    run_approved(review, PilotJob(), server)
    command("export", review.path, tmp_path / "out", "--supplement-with", "calls")
    for path in filter(lambda each: each.is_file(), (tmp_path / "out").rglob("*")):
        parts = [path.read_bytes()]
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as packed:
                parts = [*map(packed.read, packed.namelist())]
        assert not any(b"Scripted as" in part for part in parts), path.name


@pytest.mark.parametrize("quote", ["e", "Title", "Abstract:", "alking"])
def test_a_scrap_or_a_field_name_is_no_quote(review, server, quote):
    ready_to_screen(review, 1)
    said = {"id": "R00001", "why": "Scripted", "quote": quote, "code": "E2", "d": "exclude"}
    server.answer = lambda asked: {"decisions": [said]}
    assert (run_approved(review, ScreenJob(), server).pending, decisions(review)) == (1, {})


def test_an_amendments_reason_stays_text(review):
    confirm_protocol(review)
    confirm_protocol(review, AMENDED, "<img src=x> *now*")
    assert "<img" not in log_text(amendment_log(review.ledger(), TA)).replace("\\<", "")


def test_a_guarded_record_is_to_check_only_once_its_votes_exclude_it(review):
    advanced(review, RECORDS[:1])
    person_votes(review, "OVERRIDE", {1: "INC"}, stage=FT)
    amend(review, Rescreen(advanced=True))
    model_votes(review, "A", {1: "E2"})
    assert (checks(review), status(review).waits_for(1)) == ([], "votes")
    model_votes(review, "B", {1: "E2"})
    assert checks(review) == [(1, "reversal")]
    assert not review.ledger().outcome(1, TA).qc_flagged


def test_a_late_packet_is_sent_back_beside_votes_that_the_amendment_voided(review, tmp_path):
    two_people(review, 1)
    packet = packet_for_lee(review, tmp_path, {1: "E2"})
    person_votes(review, "A", {1: "INC"})
    person_votes(review, "OVERRIDE", {1: "E2"})
    amend(review, E2_ONLY)
    assert merge_packet(review, packet).voided == 1


def test_a_lone_advance_is_heard_when_its_record_joins_an_excluded_one(review):
    two_people(review, 2)
    person_votes(review, "A", {1: "E2", 2: "INC"})
    person_votes(review, "B", {1: "E2"})
    merge(review, 1, 2)
    assert (decisions(review), checks(review)) == ({}, [(1, "reversal")])


def test_a_merge_mixes_no_seats_of_decided_records_and_keeps_their_other_votes(review):
    ready_to_screen(review, citations=[study(1, abstract=""), study(2)])
    both_models_vote(review, {1: "E1", 2: "E2"})
    person_votes(review, "VERIFY", {1: "E3"})
    merge(review, 1, 2)
    votes = review.ledger().outcome(1, TA).counted_votes
    assert [(role, vote.code) for role, vote in votes] == [
        ("A", "E2"),
        ("B", "E2"),
        ("VERIFY", "E3"),
    ]


def excluded_against_kim_and_lee(review):
    """Record 1 by agreement, and 2 and 3 by the AI adjudicator against a person."""
    ready_to_screen(review, 3)
    for person, codes in (("Kim", {1: "E2", 2: "INC"}), ("Lee", {3: "INC"})):
        choose_setup(review, "person and model", person, stage=TA)
        person_votes(review, "A", codes)
    model_votes(review, "B", dict.fromkeys((1, 2, 3), "E2"))
    model_votes(review, "ADJ", dict.fromkeys((2, 3), "E2"))
    assert checks(review) == [(2, "overruled"), (3, "overruled")]


def test_an_overruled_advance_outlives_a_merge_with_another_exclusion(review):
    excluded_against_kim_and_lee(review)
    merge(review, 1, 2)
    assert decisions(review) == {1: "E2", 3: "E2"}
    assert checks(review) == [(1, "overruled"), (3, "overruled")]


def test_a_merge_that_would_silence_an_overruled_person_waits(review):
    excluded_against_kim_and_lee(review)
    merge(review, 2, 3)
    assert (decisions(review), checks(review)) == ({1: "E2"}, [(2, "reversal")])
    person_votes(review, "CHECK", {2: "E2"})
    assert (decisions(review), checks(review)) == ({1: "E2", 2: "E2"}, [])
