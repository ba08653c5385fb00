"""Rules that a refactoring could break without any journey noticing."""

import json

import pytest

from srdesk.engine.ai import (
    FullTextJob,
    Routing,
    ScreenJob,
    approve,
    estimate,
    resumable,
    run_job,
    write_calls,
)
from srdesk.engine.errors import UserError
from srdesk.engine.fulltext import collect_pdfs, pdfs_among
from srdesk.engine.model import FT, TA, Rescreen
from srdesk.engine.progress import Progress
from srdesk.engine.protocols import choose_profile, profile_of
from srdesk.engine.quality import (
    GateShut,
    draw_pilot,
    extend_verification,
    override_gate,
    pilot_records,
    plan_verification,
    read_pilot,
    read_recheck,
    read_verification,
    start_recheck,
    widen_pilot,
)
from srdesk.engine.records import Search, merge, write_note
from srdesk.engine.records.importing import edit_search
from srdesk.engine.reports import read_results
from srdesk.engine.reports.deliverables.count_files import prisma_counts
from srdesk.engine.screening import (
    choose_setup,
    read_blinds,
    read_details,
    read_status,
    record_history,
    remove_override,
)
from srdesk.engine.store import read_record, read_spending
from tests.support.deliverables import confirm_exclusions
from tests.support.model_server import KEY, Dropped, run_approved
from tests.support.reports import RECORDS, advanced, article, assessing, saved_pdfs
from tests.support.reviews import (
    PROTOCOL_TEXT,
    add_records,
    both_models_vote,
    confirm_protocol,
    decisions,
    mixed_studies,
    model_votes,
    person_votes,
    ready_to_screen,
    study,
)

AMENDED = PROTOCOL_TEXT + "- Nordic walking counts.\n"


def estimated(review, server):
    return estimate(review, ScreenJob(), Routing(endpoint=server.url), Progress())


def run_under(approval, review, server):
    keys = {server.url: KEY}
    return run_job(review, ScreenJob(), approval, Progress(), typed_keys=keys, concurrency=1)


def test_a_gate_override_ends_with_its_revision(review, server):
    ready_to_screen(review, 3)
    assert read_pilot(review, review.ledger()).gate_open
    confirm_protocol(review, AMENDED, reason="Clearer")
    with pytest.raises(GateShut):
        estimated(review, server)


def test_earlier_spending_counts_against_the_cap_on_resuming(review, server):
    ready_to_screen(review, 400)
    approval = approve(review, estimated(review, server), 0.2)
    assert run_under(approval, review, server).stop == "cap"
    sent = len(server.requests)
    assert resumable(review, estimated(review, server)) is None
    assert (run_under(approval, review, server).stop, len(server.requests)) == ("cap", sent)
    assert 0 < server.billed <= 0.2


def test_unconfirmed_calls_count_against_the_cap(review, server):
    ready_to_screen(review, 100)
    server.fault = lambda asked: Dropped
    approval = approve(review, estimated(review, server), 0.3)
    assert run_under(approval, review, server).stop == "cap"
    sent, server.fault = len(server.requests), lambda asked: None
    assert (run_under(approval, review, server).stop, len(server.requests)) == ("cap", sent)
    assert server.billed <= read_spending(review).unconfirmed_usd <= 0.3


def test_only_approved_records_are_sent(review, server):
    ready_to_screen(review, 2)
    approval = approve(review, estimated(review, server), 5)
    add_records(review, [study(9)])
    assert run_under(approval, review, server).pending == 1
    assert {name for each in server.requests for name in each.records} == {"R00001", "R00002"}
    assert resumable(review, estimated(review, server)) is None


def test_ai_votes_are_hidden_on_an_unlabelled_pilot_record(review):
    add_records(review, mixed_studies(2))
    confirm_protocol(review)
    draw_pilot(review)
    both_models_vote(review, {1: "E2", 2: "E2"})
    person_votes(review, "PILOT", {2: "E2"})
    hidden, shown = (read_details(review, review.ledger(), record, TA) for record in (1, 2))
    assert (hidden.votes, hidden.outcome.decision, len(shown.votes)) == ([], None, 3)
    assert [each.who for each in record_history(review, review.ledger(), hidden.record)] == [
        "Tester"
    ]


def test_a_colleagues_notes_are_hidden_with_their_votes(review):
    add_records(review, [study(1)])
    confirm_protocol(review)
    choose_setup(review, "two people", "Kim", "Lee", "Kim", stage=TA)
    review.actor = "Lee"
    record = read_record(review, review.ledger(), 1)
    write_note(review, record, "Rats")
    person_votes(review, "B", {1: "E2"})
    review.actor = "Kim"
    assert read_details(review, review.ledger(), 1, TA).other_notes == []
    assert "Rats" not in str(record_history(review, review.ledger(), record))
    person_votes(review, "A", {1: "E2"})
    assert read_details(review, review.ledger(), 1, TA).other_notes == [("Lee", "Rats")]


@pytest.mark.parametrize(("code", "decided"), [("INC", {}), ("E2", {}), ("UNC", {1: "UNC"})])
def test_at_full_text_only_unclear_needs_no_quote(review, server, tmp_path, code, decided):
    advanced(review)
    collect_pdfs(
        review, pdfs_among([saved_pdfs(tmp_path / "in", R00001=article(RECORDS[0].title))])
    )
    server.answer = assessing(lambda *_: code, quote="")
    run_approved(review, FullTextJob(), server)
    assert decisions(review, FT) == decided


def test_later_exclusions_get_their_share_of_the_recheck(review):
    first = ready_to_screen(review, 100, qc={"random_exclusion_sample": 20})
    both_models_vote(review, dict.fromkeys(first, "E2"))
    start_recheck(review)
    confirm_exclusions(review)
    later = add_records(review, [study(n) for n in range(200, 226)])
    both_models_vote(review, dict.fromkeys(later, "E2"))
    awaiting = read_recheck(review, review.ledger()).awaiting
    assert (len(awaiting), set(awaiting) <= set(later)) == (6, True)


def test_prisma_tells_exclusions_by_people_from_those_by_automation(review):
    both_models_vote(review, dict.fromkeys(ready_to_screen(review, 3), "E2"))
    confirm_exclusions(review)
    person_votes(review, "OVERRIDE", {1: "E3"})
    counts = prisma_counts(read_results(review, review.ledger(), TA))
    assert (counts["excluded_by_people"], counts["excluded_by_automation"]) == (1, 2)


def test_a_record_found_by_databases_and_by_other_methods_counts_once(review):
    add_records(review, [study(1), study(2)])
    add_records(review, [study(2), study(3)], "Reference lists")
    edit_search(review, max(review.ledger().imports), Search("Reference lists", "citation search"))
    merge(review, 2, 3)
    counts = prisma_counts(read_results(review, review.ledger(), TA))
    columns = (counts, counts["databases_and_registers"], counts["other_methods"])
    assert [(each["screened"], each["duplicates_removed"]) for each in columns] == [
        (3, 1),
        (2, 0),
        (1, 1),
    ]


def test_an_amendment_can_send_the_advanced_records_back(review):
    ready_to_screen(review, 3)
    both_models_vote(review, {1: "INC", 2: "UNC", 3: "E3"})
    confirm_protocol(review, AMENDED, "Stricter", Rescreen(advanced=True))
    assert decisions(review) == {3: "E3"}


def test_removing_an_override_brings_back_what_it_replaced(review):
    ready_to_screen(review, 1)
    both_models_vote(review, {1: "INC"})
    person_votes(review, "OVERRIDE", {1: "E1"})
    person_votes(review, "OVERRIDE", {1: "E2"})
    remove_override(review, "Tester", 1, TA)
    assert decisions(review) == {1: "INC"}


def test_widening_the_pilot_needs_a_reason(review):
    add_records(review, mixed_studies(2))
    confirm_protocol(review)
    draw_pilot(review)
    add_records(review, [study(8), study(9)])
    with pytest.raises(UserError, match="reason"):
        widen_pilot(review, " ", [3])
    widen_pilot(review, "A further search", [3])
    assert sorted(pilot_records(review, review.ledger())) == [1, 2, 3]


def test_verification_takes_in_later_exclusions(review):
    both_models_vote(review, dict.fromkeys(ready_to_screen(review, 30), "E2"))
    confirm_exclusions(review)
    plan_verification(review, 20)
    both_models_vote(review, dict.fromkeys(add_records(review, [study(50), study(51)]), "E2"))
    confirm_exclusions(review)
    assert read_verification(review, review.ledger()).uncovered == 2
    extend_verification(review)
    now = read_verification(review, review.ledger())
    assert (now.uncovered, now.exclusions, now.sizes) == (0, 32, (20, 32))


def test_a_profile_changes_the_models_and_voids_no_vote(review):
    both_models_vote(review, dict.fromkeys(ready_to_screen(review, 1), "INC"))
    protocol = choose_profile(review, TA, "quality")
    assert (profile_of(protocol), protocol.change, decisions(review)) == (
        "quality",
        "reviewers",
        {1: "INC"},
    )
    assert ["opus" in protocol.models[role] for role in ("A", "ADJ")] == [False, True]


@pytest.mark.parametrize(
    ("seats", "votes", "by_ai"),
    [
        ({}, {"A": "E2", "B": "INC"}, None),
        ({}, {"A": "INC", "B": "E2", "ADJ": "E3"}, "E3"),
        ({"ADJ": {"person": "Kim"}}, {"A": "E2", "B": "INC"}, "INC"),
        ({"A": {"person": "Kim"}}, {"B": "E2"}, "E2"),
        ({"B": {"person": "Kim"}}, {"A": "UNC"}, "UNC"),
    ],
)
def test_the_pilot_tests_what_the_models_alone_decided(review, seats, votes, by_ai):
    add_records(review, [study(1)])
    confirm_protocol(review, seats=seats)
    draw_pilot(review)
    for role, code in votes.items():
        model_votes(review, role, {1: code})
    (row,) = read_pilot(review, review.ledger()).rows
    assert (row.ai and row.ai.code) == by_ai


def test_reviewer_b_need_not_screen_what_they_labelled_in_the_pilot(review):
    add_records(review, [study(1)])
    confirm_protocol(review, seats={"B": {"person": "Tester"}})
    person_votes(review, "PILOT", {1: "E2"})
    model_votes(review, "A", {1: "E2"})
    assert decisions(review) == {1: "E2"}


def test_the_log_of_calls_withholds_what_is_blinded(review, server, tmp_path):
    ready_to_screen(review, 3)
    run_approved(review, ScreenJob(), server)

    def adjudication(**options):
        write_calls(review, tmp_path / "calls", **options)
        lines = map(json.loads, (tmp_path / "calls").read_text("utf-8").splitlines())
        return next(each for each in lines if each["role"] == "ADJ")

    shown, blind = adjudication(), adjudication(withheld={TA: frozenset([3])})
    assert (shown["records"], shown["provider"]) == (["R00003"], "claude")
    assert shown["reported_model"] == shown["model"]
    assert (blind["records"], blind.keys() ^ shown.keys()) == ([], {"request", "answer"})


def test_a_further_approval_has_its_whole_sum(review, server):
    ready_to_screen(review, 400)
    run_under(approve(review, estimated(review, server), 0.2), review, server)
    approval = approve(review, estimated(review, server), 0.5)
    assert resumable(review, estimated(review, server)) == (approval, 0.5)


def test_an_overridden_gate_lifts_the_pilots_blind_only_for_what_it_let_through(review):
    add_records(review, mixed_studies(2))
    confirm_protocol(review)
    draw_pilot(review)
    override_gate(review, "No time")
    both_models_vote(review, {1: "E2"})

    def hidden():
        return [*filter(read_blinds(review, review.ledger(), TA).hides, (1, 2))]

    assert hidden() == []
    confirm_protocol(review, AMENDED, "Clearer", Rescreen())
    assert hidden() == [2]


@pytest.mark.parametrize(("policy", "decided"), [("liberal", {1: "UNC"}), ("adjudicate", {})])
def test_the_protocols_conflict_policy_is_the_one_that_decides(review, policy, decided):
    ready_to_screen(review, 1, conflict_policy=policy)
    model_votes(review, "A", {1: "E2"})
    model_votes(review, "B", {1: "UNC"})
    assert (decisions(review), read_status(review, review.ledger(), TA).conflicts) == (decided, [1])


def test_a_seed_is_told_apart_from_the_pilots_random_records(review):
    add_records(review, [study(1, doi="10.5555/seed"), study(2)])
    confirm_protocol(review, seeds=[{"label": "Known", "doi": "10.5555/seed"}])
    person_votes(review, "PILOT", {1: "INC", 2: "INC"})
    both_models_vote(review, {1: "INC", 2: "E2"})
    assert read_pilot(review, review.ledger()).sensitivity("seed") == (1, 1)
