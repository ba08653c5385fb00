import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from srdesk.engine.ai import PilotJob, RecheckAllJob, RecheckJob, ScreenJob
from srdesk.engine.ai.answers import stated_likelihood
from srdesk.engine.ai.jobs.seated_model import _dealt_anew
from srdesk.engine.errors import ReasonNeeded, UserError
from srdesk.engine.model import FT, TA, Likelihoods, Rescreen
from srdesk.engine.protocols import confirm, open_form, revisions
from srdesk.engine.protocols.draft import Draft
from srdesk.engine.quality import (
    answered_close_calls,
    draw_pilot,
    extend_verification,
    pass_on_condition,
    plan_verification,
    read_pilot,
    read_verification,
    set_close_calls_from,
)
from srdesk.engine.records import merge, split_row
from srdesk.engine.reports import read_results
from srdesk.engine.reports.methods.manuscript import manuscript
from srdesk.engine.reports.methods.method_facts import Evidence
from srdesk.engine.reports.methods.sections import audit
from srdesk.engine.screening import (
    Query,
    answer_disagreement,
    choose_setup,
    collect_clarifications,
    find_records,
    read_status,
)
from srdesk.engine.screening.queues import to_screen
from srdesk.engine.store import Review
from tests.support.close_calls import chat
from tests.support.model_server import decision, run_approved
from tests.support.reviews import (
    PROTOCOL_TEXT,
    add_records,
    confirm_protocol,
    decisions,
    mixed_studies,
    person_votes,
    ready_to_screen,
)

SAID = {1: ("INC", 40), 2: ("E3", 2), 3: ("E3", 30), 4: ("UNC", 90)}
ALONE = {"seats": {"B": None}}


def status(review, stage=TA):
    return read_status(review, review.ledger(), stage)


def listed(review):
    return [(each.record, each.blocks) for each in status(review).checks]


def pilot(review):
    return read_pilot(review, review.ledger())


def methods(review):
    """The manuscript's text, and then the audit."""
    evidence = Evidence(review, read_results(review, review.ledger(), TA))
    texts = (manuscript(evidence), audit(evidence))
    return " ".join(each.text for t in texts for block in t.blocks for each in t.runs(block))


def screened(review, count=6, said=SAID, **config):
    ready_to_screen(review, count, **config)
    chat(review, ScreenJob(), said)
    chat(review, RecheckJob(), {})


def piloted(review, people, said=SAID, **config):
    add_records(review, [s._replace(doi=f"10.5555/{n}") for n, s in enumerate(mixed_studies(6), 1)])
    confirm_protocol(review, **config)
    person_votes(review, "PILOT", dict.fromkeys(draw_pilot(review), "E2") | people)
    chat(review, PilotJob(), said)


@pytest.mark.parametrize(
    ("p", "read"),
    [(0, 0), (100, 100), (7.0, 7), (" 12", 12)]
    + [(bad, None) for bad in (101, -1, 0.5, True, None, "high", [3], float("nan"), "²")],
)
def test_only_a_whole_number_up_to_100_is_a_likelihood(p, read):
    assert stated_likelihood({"p": p}) == read


@pytest.mark.parametrize("provider", ["claude", "claude-batch", "openai"])
def test_every_route_asks_for_it_and_keeps_the_highest(review, server, provider):
    def answer(asked):
        p = {"R00001": 5 if asked.role == "A" else 9, "R00002": "unsure"}
        return {"decisions": [decision(n, t, "E2") | {"p": p[n]} for n, t in asked.records.items()]}

    server.answer = answer
    ready_to_screen(review, 2, seats=server.seats(provider))
    run_approved(review, ScreenJob(), server)
    assert [*map(Likelihoods(review.ledger()).of, (1, 2))] == [9, None]
    assert decisions(review) == {1: "E2", 2: "E2"}
    assert all("'p': {'type': 'integer'}" in str(each.body) for each in server.requests)


@given(st.integers(2, 400), st.integers(2, 50))
def test_b_gets_every_record_in_other_batches(count, size):
    records = list(range(count))
    dealt = _dealt_anew(records, size)
    assert sorted(dealt) == records != dealt
    if count >= 2 * size:
        assert set(dealt[:size]) != set(records[:size])


def test_older_prompts_go_on_and_newer_ones_are_offered(review, command, monkeypatch, tmp_path):
    old = revisions.shipped_prompts(TA) | {"rules": "$protocol"}
    with monkeypatch.context() as patch:
        patch.setattr(revisions, "shipped_prompts", lambda _: old)
        ready_to_screen(review, 2)
    assert "'p'" not in str(ScreenJob().reviewers(review, review.ledger())["A"].schema)
    with pytest.raises(UserError, match="newest prompts"):
        choose_setup(review, "one model", stage=TA)
    (text := tmp_path / "p.md").write_text(PROTOCOL_TEXT)
    (config := tmp_path / "c.json").write_text('{"core_criteria": ["adults", "walking"]}')
    words = ("protocol", review.path, text, config, "--confirm", "Kim")
    assert "--newest-prompts" in command(*words).err
    assert command(*words, "--newest-prompts", "--reason", "Close calls").out["revision"] == 2
    assert review.ledger().protocol(TA).asks_likelihood


def test_close_calls_are_advised_and_a_rescue_replaces_the_exclusion(review, command):
    screened(review)
    assert [(c["id"], c["kind"], c["blocks"]) for c in command("checks", review.path).out] == [
        ("R00003", "close_call", False),
        ("R00002", "close_call", False),
    ]
    assert [r["likelihood"] for r in command("records", review.path).out] == [40, 2, 30, 90, 0, 0]
    assert (status(review).complete, status(review).checked) == (True, False)
    assert status(review, FT).likeliest_first("sought") == [4, 1]
    person_votes(review, "CHECK", {3: "INC"})
    assert (listed(review), decisions(review)[3]) == ([(2, False)], "INC")
    assert "Of 2 close calls, Tester read 1" in methods(review)
    assert "1 close call was not read" in methods(review)


def test_raising_the_threshold_is_on_record(review):
    screened(review)
    with pytest.raises(ReasonNeeded):
        set_close_calls_from(review, 10, " ")
    set_close_calls_from(review, 30, "No time")
    assert (listed(review), review.ledger().protocol(TA).revision) == ([(3, False)], 1)
    assert "from 1 to 30 (reason: “No time”)" in methods(review)


def test_a_close_call_follows_its_text_through_a_merge_and_a_split(review):
    screened(review, said={1: ("E2", 8)})
    merge(review, 1, 2)
    assert listed(review) == [(1, False)]
    split_row(review, 1, 2)
    assert listed(review) == [(1, False)]
    confirm_protocol(review, PROTOCOL_TEXT + "- More.\n", "Clearer", Rescreen(everything=True))
    assert (listed(review), Likelihoods(review.ledger()).of(1)) == ([], None)


def test_one_model_decides_alone_and_its_close_calls_must_be_read(review):
    screened(review, **ALONE)
    assert listed(review) == [(3, True), (2, True)]
    assert status(review).missing == ["2 close calls to read"]
    person_votes(review, "CHECK", {3: "INC", 2: "E3"})
    assert "one AI reviewer alone" in methods(review)
    assert "two AI reviewers" not in methods(review)
    full_text = confirm(review, Draft(PROTOCOL_TEXT, review.ledger().protocol(TA).config, FT), "K")
    assert (full_text.model_sits("A"), full_text.model_sits("B")) == (True, True)


def test_a_second_reviewer_who_joins_reads_what_one_model_decided(review):
    screened(review, **ALONE)
    before = decisions(review)
    choose_setup(review, "two models", stage=TA)
    assert (decisions(review), len(status(review).waiting["votes"])) == (before, 6)


@pytest.mark.parametrize("config", [{}, ALONE])
def test_nothing_tells_the_likelihood_of_an_unlabelled_pilot_record(review, config):
    add_records(review, mixed_studies(6))
    confirm_protocol(review, **config)
    chat(review, PilotJob(), SAID)
    assert listed(review) == []
    assert find_records(review, review.ledger(), Query(order="likelihood")) == [1, 2, 3, 4, 5, 6]
    assert status(review, FT).likeliest_first() == [1, 4]
    assert ("6 pilot records to label" in status(review).missing) == bool(config)
    person_votes(review, "PILOT", dict.fromkeys(range(1, 7), "E2"))
    assert find_records(review, review.ledger(), Query(order="likelihood")) == [4, 1, 3, 2, 5, 6]


def test_a_person_who_owes_a_vote_gets_no_likelihood(review, command):
    ready_to_screen(review, 2, seats={"A": {"person": "Kim"}})
    chat(review, ScreenJob(), SAID)
    person_votes(review, "A", {2: "E3"})
    assert [each["likelihood"] for each in command("records", review.path).out] == [None, 2]
    assert listed(review) == []


def test_a_pilot_passes_on_condition_only_if_every_miss_is_a_close_call(review, command):
    piloted(review, {1: "INC", 2: "INC", 5: "INC"})
    assert (
        "1 miss would not have reached you"
        in command("pilot", review.path, "--read-close-calls").err
    )
    answer_disagreement(review, 5, "ai is right")
    assert (pilot(review).passed, pilot(review).first_result.missed) == (False, 2)
    out = command("pilot", review.path, "--read-close-calls").out
    assert (out["passed"], [each["id"] for each in out["missed"]]) == (True, ["R00002"])
    with pytest.raises(UserError, match="2 or less"):
        set_close_calls_from(review, 3, "No time")
    (late,) = add_records(review, mixed_studies(7)[6:])
    chat(review, ScreenJob(), {late: ("E2", 1)})
    assert listed(review) == [(late, True)]
    person_votes(review, "PILOT", {3: "INC"}, reason="I misread it")
    assert not pilot(review).passed
    confirm_protocol(review, PROTOCOL_TEXT + "- More.\n", "Clearer", Rescreen())
    assert listed(review) == [(late, True)]


def test_close_calls_do_not_excuse_an_excluded_seed(review):
    piloted(review, {1: "INC", 3: "INC"}, seeds=[{"doi": "10.5555/3"}])
    with pytest.raises(UserError, match="seed study"):
        pass_on_condition(review)


def test_clarifications_are_collected_into_one_amendment(review):
    piloted(review, {1: "INC", 2: "INC", 3: "INC"})
    with pytest.raises(UserError, match="sentence"):
        answer_disagreement(review, 2, "unclear rules")
    answer_disagreement(review, 2, "unclear rules", "Hiking counts.")
    answer_disagreement(review, 3, "unclear rules", "A slip.")
    answer_disagreement(review, 3, "label stands")
    answer_disagreement(review, 4, "unclear rules", "Running does not.")
    for _ in ("once", "and again"):
        collect_clarifications(review)
    text = open_form(review, review.ledger(), TA).free_text
    assert [text.count(each) for each in ("Hiking", "slip", "Running")] == [1, 0, 1]
    assert review.ledger().protocol(TA).revision == 1


def test_an_alarming_recheck_can_be_widened_to_every_exclusion(review):
    ready_to_screen(review, 40, qc={"random_exclusion_sample": 20})
    chat(review, ScreenJob(), {})
    chat(review, RecheckJob(), lambda _, record: ("INC" if record % 3 == 0 else "E2", 0))
    assert status(review).alarmed
    chat(review, RecheckAllJob(), lambda _, record: ("INC" if record % 3 == 0 else "E2", 0))
    assert (status(review).alarmed, status(review).count("include")) == (False, 13)
    assert "20 exclusions beyond those" in methods(review)


def test_verification_samples_only_what_no_person_has_read(review):
    screened(review, 30)
    person_votes(review, "CHECK", {3: "E3"})
    person_votes(review, "OVERRIDE", {5: "E2"})
    plan_verification(review, 100)
    now = read_verification(review, review.ledger())
    assert set(now.sample) == {2, *range(6, 31)}
    person_votes(review, "CHECK", {2: "INC"})
    add_records(review, mixed_studies(31)[30:])
    chat(review, ScreenJob(), {})
    chat(review, RecheckJob(), {})
    extend_verification(review)
    assert read_verification(review, review.ledger()).exclusions == 27


def test_evaluate_gives_each_figure_and_each_miss(review, command, tmp_path):
    screened(review, 10)
    labels = tmp_path / "known.csv"
    labels.write_text("id,included\nR00001,1\nR00003,1\nR00005,1\n")
    out = command("evaluate", review.path, labels).out
    keys = ("sensitivity", "sensitivity_with_close_calls", "specificity", "reading_saved", "wss95")
    assert [out[key] for key in keys] == pytest.approx([1 / 3, 2 / 3, 6 / 7, 0.6, 0.45])
    assert out["missed"] == ["R00003", "R00005"]
    assert [(m["code"], m["close_call"]) for m in out["misses"]] == [("E3", True), ("E2", False)]
    person_votes(review, "CHECK", {3: "INC"})
    out = command("evaluate", review.path, labels).out
    assert (out["missed"], out["rescued_by_people"]) == (["R00005"], 1)
    labels.write_text("id,included\nR00001,1\nR00004,0\n")
    assert command("evaluate", review.path, labels).out["specificity"] == 0
    labels.write_text("id,included\nR00004,0\n")
    assert command("evaluate", review.path, labels).code == 1


def test_a_saved_review_with_close_calls_opens_whole(tmp_path):
    sample = Path(__file__).parents[2] / "samples" / "format-2-close-calls.srdesk"
    with Review.open(Path(shutil.copy(sample, tmp_path))) as saved:
        assert (pilot(saved).on_condition, listed(saved)) == (True, [(8, True)])
        assert [each.answer.answer for each in pilot(saved).missed] == ["label stands"]
        assert answered_close_calls(saved.ledger()) == [(7, "Tester", True)]


def test_a_held_record_is_checked_in_the_open_and_not_screened_blind(review):
    screened(review, 2, **ALONE)
    merge(review, 1, 2)
    choose_setup(review, "team", "Kim", "Lee", stage=TA)
    assert (listed(review), to_screen(status(review), "Kim")) == ([(1, True)], [])
