"""The text says what was done, also where a later act could have hidden it."""

import pytest

from srdesk import __version__
from srdesk.engine.model import FT, NO_REASON, TA, Rescreen
from srdesk.engine.protocols import confirm
from srdesk.engine.protocols.draft import Draft
from srdesk.engine.quality import (
    draw_pilot,
    override_gate,
    plan_verification,
    read_verification,
    widen_verification,
)
from srdesk.engine.records import Search, hit_warnings, search_of
from srdesk.engine.records.importing import edit_search
from srdesk.engine.reports import read_results
from srdesk.engine.reports.deliverables import export
from srdesk.engine.reports.deliverables.methods_files import methods_markdown
from srdesk.engine.reports.methods.manuscript import manuscript
from srdesk.engine.reports.methods.method_facts import Evidence
from srdesk.engine.reports.methods.sections import audit as full_account
from srdesk.engine.screening import choose_setup, read_status, take_back
from srdesk.engine.screening.teams import merge_packet
from srdesk.engine.store import add_votes, read_records
from srdesk.engine.updates import import_previous_version, start_update
from tests.support.deliverables import confirm_exclusions, read_counts, read_sheets
from tests.support.reviews import (
    PROTOCOL_TEXT,
    add_records,
    both_models_vote,
    confirm_protocol,
    model_vote,
    model_votes,
    person_votes,
    study,
    verdict,
)
from tests.support.rounds import alone, export_of, screen, search
from tests.support.teams import answer, send, vote, with_team

AMENDED = PROTOCOL_TEXT + "- Hiking counts.\n"
SMALL_RECHECK = {"qc": {"random_exclusion_sample": 20}}


@pytest.fixture
def written(review):
    """The manuscript and the full account."""

    def write(stage=TA):
        evidence = Evidence(review, read_results(review, review.ledger(), stage))
        return methods_markdown(manuscript(evidence)), methods_markdown(full_account(evidence))

    return write


def test_disagreements_that_a_reviewer_gave_up_are_reported(review, written, tmp_path):
    with_team(review, 4, ("Kim", "Lee"))
    vote(review, "Kim", {1: "INC", 2: "INC", 3: "INC", 4: "E2"})
    vote(review, "Lee", {1: "INC", 2: "E2", 3: "E2", 4: "E2"})
    vote(review, "Lee", {2: "INC", 3: "INC"})
    text, audit = written()
    assert "agreed on 2 of 4 records" in text
    assert "Disagreements were resolved by a reviewer changing their vote." in text
    assert "later changed theirs on 2 records, which settled 2 disagreements" in text
    assert "observed agreement 50" in audit
    assert "2 by a reviewer changing their vote (Lee)" in audit
    export(review, tmp_path, TA)
    assert read_counts(tmp_path)["agreement"]["observed"] == 0.5
    sheets = read_sheets(tmp_path / "TA_screening_log.xlsx")
    summary, (conflict, _) = sheets["Summary"], sheets["Conflicts"]
    assert "at first: Kim, include; Lee, exclude E2" in conflict["Conflict settled by"]
    assert (summary["Observed agreement"], summary["By a reviewer changing their vote"]) == (0.5, 2)


def test_a_vote_that_came_after_a_consensus_is_no_part_of_it(review, written):
    records = with_team(review, 3)
    packet, sent = send(review, "Max")
    reply = answer(packet, dict.fromkeys(sent, "INC"))
    take_back(review, TA, "Max")
    vote(review, "Kim", dict.fromkeys(records, "INC"))
    vote(review, "Lee", dict.fromkeys(records, "E2"))
    vote(review, "Kim", dict.fromkeys(records, "E2"), intent="consensus")
    merge_packet(review, reply)
    text, audit = written()
    assert "3 by consensus of the reviewers (Kim and Lee)" in audit
    for each in (text, audit):
        assert f"For {len(sent)} records, a vote against exclusion (Max) came only after" in each
        assert f"checked {len(sent)} records that stayed excluded against a later vote" in each
        assert "AI adjudicator" not in each


def screened(review, **config):
    records = add_records(review, [study(n) for n in range(90)])
    confirm_protocol(review, **config)
    both_models_vote(review, {each: "INC" if each < 3 else f"E{2 + each % 2}" for each in records})


def verified(review):
    screened(review)
    confirm_exclusions(review)
    plan_verification(review, 20)
    checks = read_verification(review, review.ledger())
    eligible = (1, 2, checks.sample[0])
    person_votes(review, "VERIFY", {r: "INC" if r in eligible else "E2" for r in checks.to_check})
    return read_verification(review, review.ledger())


@pytest.mark.parametrize("change", [{"models": {"A": "opus"}}, {"text": AMENDED}])
def test_verification_outlasts_an_amendment_that_sends_nothing_back(review, written, change):
    before = verified(review)
    confirm_protocol(review, reason="A change", rescreen=Rescreen(), **change)
    confirm_exclusions(review)
    assert read_verification(review, review.ledger()) == before
    assert "a random 20 of the 88 exclusions that no person had read, they found 1" in written()[0]
    widen_verification(review)
    assert len(read_verification(review, review.ledger()).sample) == 60


def test_what_verification_found_is_told_after_an_amendment_has_ended_it(review, written):
    verified(review)
    confirm_protocol(review, AMENDED, "Wider", Rescreen(codes=frozenset(["E3"])))
    again = read_status(review, review.ledger(), TA).waiting["votes"]
    both_models_vote(review, dict.fromkeys(again, "E3"))
    confirm_exclusions(review)
    assert not read_status(review, review.ledger(), TA).verified
    for each in written():
        assert "Before an amendment, people read a random 20 of 88 exclusions and found 1" in each


@pytest.mark.parametrize(
    ("back", "alarmed"),
    [(Rescreen(), True), (Rescreen(advanced=True), True), (Rescreen(everything=True), False)],
)
def test_an_alarm_stands_while_its_exclusions_do(review, written, back, alarmed):
    screened(review, **SMALL_RECHECK)
    drawn = read_status(review, review.ledger(), TA).recheck
    review.append(drawn.unrecorded)
    model_votes(review, "QC", {r: "INC" if n < 4 else "E2" for n, r in enumerate(drawn.awaiting)})
    confirm_protocol(review, AMENDED, "A change", back, **SMALL_RECHECK)
    again = read_status(review, review.ledger(), TA).waiting["votes"]
    both_models_vote(review, dict.fromkeys(again, "E2"))
    confirm_exclusions(review)
    text, audit = written()
    assert ("other exclusions may be wrong too" in text) == alarmed
    assert ("advance 4 of a random 20" in audit) == alarmed


@pytest.mark.parametrize(("model", "differs"), [("small-model", True), ("Test-Model", False)])
def test_a_pilot_does_not_speak_for_another_model(review, written, model, differs):
    add_records(review, [study(n) for n in range(3)])
    confirm_protocol(review)
    draw_pilot(review)
    both_models_vote(review, {1: "INC", 2: "E2", 3: "E2"})
    person_votes(review, "PILOT", {1: "INC", 2: "E2", 3: "E2"})
    added = add_records(review, [study(7), study(8)])
    later = read_records(review, review.ledger(), added)
    add_votes(review, [model_vote(r, verdict("E2"), TA, 1, s, model) for r in later for s in "AB"])
    confirm_exclusions(review)
    said = "The pilot tested test-model, and says nothing of small-model, which voted on 2 records"
    text, audit = written()
    for each in (text, audit):
        assert (said in each, "The pilot tested" in each) == (differs, differs)
    assert "for 5 records they were the same model" in text


def test_an_update_says_that_ai_alone_screened_earlier_records_again(review, written):
    search(review, 0, 1)
    confirm_protocol(review)
    choose_setup(review, "two people", "Kim", "Lee", stage=TA)
    vote(review, "Kim", {1: "INC", 2: "E2"}), vote(review, "Lee", {1: "INC", 2: "E2"})
    start_update(review, "2026")
    search(review, 2)
    vote(review, "Kim", {3: "E3"}), vote(review, "Lee", {3: "E3"})
    confirm_protocol(review, AMENDED, "Wider", Rescreen(codes=frozenset(["E2"])))
    override_gate(review, "No time")
    both_models_vote(review, {2: "E2"})
    confirm_exclusions(review)
    text, audit = written()
    assert "Two AI reviewers (test-model) screened 1 record from earlier searches again" in text
    assert "We also reassessed 1 record from earlier searches (all by AI alone)." in text
    assert "reread 2 of the exclusions" in text
    assert "1 record from earlier searches was screened again" in audit
    for each in (text, audit):
        assert "overrode the pilot requirement" in each
        assert "No person has verified the result of title/abstract" in each


DESCRIBED = Search("Scopus", "database", "2026-01-05", "walk*", 5)


@pytest.mark.parametrize(
    ("files", "expected", "warned"),
    [
        ([(DESCRIBED, 2), (Search("Scopus"), 3)], [("2026-01-05", 5, 5)], False),
        ([(Search("scopus"), 3), (DESCRIBED, 2)], [("2026-01-05", 5, 5)], False),
        ([(DESCRIBED, 2), (Search("Scopus", reported_hits=5), 3)], [("2026-01-05", 5, 5)], False),
        ([(DESCRIBED, 2), (Search("Scopus"), 2)], [("2026-01-05", 4, 5)], True),
        ([(DESCRIBED, 5), (Search("Scopus"), 3)], [("2026-01-05", 5, 5), ("", 3, None)], False),
        (
            [(DESCRIBED, 2), (Search("Scopus", search_string="run*"), 3)],
            [("2026-01-05", 2, 5), ("", 3, None)],
            True,
        ),
    ],
)
def test_the_report_and_the_warning_count_batches_alike(review, files, expected, warned):
    for place, (described, rows) in enumerate(files):
        add_records(review, [study(10 * place + n) for n in range(rows)])
        edit_search(review, [*review.ledger().imports][-1], described)
    searches = read_results(review, review.ledger(), TA).searches
    assert [(each.date, each.identified, each.reported) for each in searches] == expected
    imports = review.ledger().imports.values()
    assert any(hit_warnings([(search_of(i.search), i.file.rows) for i in imports])) == warned


def test_a_previous_versions_exclusions_get_no_reason(review, tmp_path):
    alone(review)
    import_previous_version(review, "2026", [export_of(tmp_path, 0)], [export_of(tmp_path, 1)])
    by_code = read_status(review, review.ledger(), TA).excluded_by_code
    assert {code: n for code, n in by_code.items() if n} == {NO_REASON: 1}


def test_the_note_on_decisions_that_may_change_names_their_files(review, tmp_path):
    search(review, 0, 1, 2)
    alone(review)
    person_votes(review, "A", {1: "INC", 2: "INC", 3: "E2"})
    choose_setup(review, "person and model", "Tester", stage=TA)
    notes = {
        each.text.split(" that ")[0]: each.records for each in export(review, tmp_path, TA).notes
    }
    assert notes["The include file holds 2 records"] == [1, 2]
    assert notes["The exclude file holds 1 record"] == [3]


def test_a_previous_version_without_full_texts_did_not_include_0_studies(review, written, tmp_path):
    search(review, 0)
    confirm_protocol(review)
    choose_setup(review, "one person", "Tester", stage=TA)
    person_votes(review, "A", {1: "INC"})
    start_update(review, "2026")
    search(review, 1)
    confirm(review, Draft(PROTOCOL_TEXT, review.ledger().protocol(TA).config, FT), "Tester")
    choose_setup(review, "one person", "Tester", stage=FT)
    screen(review, {2: "INC"}, {1: "INC", 2: "INC"})
    for each in written(FT):
        assert "0 studies" not in each
        assert "No full-text assessment is on record for the previous version" in each
    export(review, tmp_path, FT)
    summary = read_sheets(tmp_path / "FT_screening_log.xlsx")["Summary"]
    assert "Studies included in previous version of review" not in summary
    assert read_counts(tmp_path, "FT")["update"]["previous_studies"] is None


def test_the_version_is_named_as_that_of_the_export(review, written):
    screened(review)
    confirm_exclusions(review)
    for each in written():
        assert each.count(__version__) == each.count(f"version {__version__} at export") > 0
