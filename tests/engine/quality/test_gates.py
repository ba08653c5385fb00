import pytest

from srdesk.engine.errors import ReasonNeeded, UserError
from srdesk.engine.model import TA, Rescreen
from srdesk.engine.quality import (
    draw_pilot,
    draw_validation_sample,
    note_shown,
    override_gate,
    plan_verification,
    read_pilot,
    read_verification,
    widen_verification,
)
from srdesk.engine.screening import read_status
from tests.support.deliverables import confirm_exclusions
from tests.support.reviews import (
    PROTOCOL_TEXT,
    add_records,
    both_models_vote,
    confirm_protocol,
    decisions,
    mixed_studies,
    model_votes,
    person_votes,
    study,
)

AMENDED = PROTOCOL_TEXT + "- Nordic walking counts.\n"


def piloted(review, people, models, **config):
    add_records(review, [study(n, doi=f"10.1000/s{n}") for n in (1, 2, 3)])
    confirm_protocol(review, **config)
    draw_pilot(review)
    person_votes(review, "PILOT", dict(enumerate(people, 1)))
    both_models_vote(review, dict(enumerate(models, 1)))
    return read_pilot(review, review.ledger())


@pytest.mark.parametrize(
    ("people", "models", "seed", "passed"),
    [
        (["INC", "E1", "E1"], ["UNC", "INC", "E2"], "10.1000/s1", True),
        (["INC", "UNC", "E1"], ["INC", "E1", "E1"], "10.1000/s1", False),
        (["E1", "E1", "E1"], ["INC", "E1", "E1"], "10.1000/s1", False),
        (["INC", "E1"], ["INC", "E1", "E1"], "10.1000/s1", False),
        (["INC", "E1", "E1"], ["INC", "E1"], "10.1000/s1", False),
        (["INC", "E1", "E1"], ["INC", "E1", "E1"], "10.1000/s2", False),
        (["INC", "E1", "E1"], ["INC", "E1", "E1"], "10.1000/absent", False),
    ],
)
def test_what_a_pilot_needs_to_pass(review, people, models, seed, passed):
    pilot = piloted(review, people, models, seeds=[{"doi": seed}])
    assert (pilot.passed, not pilot.obstacles) == (passed, passed)


def test_an_amendment_shuts_the_gate_and_keeps_the_labels(review):
    piloted(review, ["INC", "E1", "E1"], ["INC", "E1", "E1"])
    override_gate(review, "A reason")
    confirm_protocol(review, AMENDED, reason="Clearer")
    pilot = read_pilot(review, review.ledger())
    assert (pilot.gate_open, pilot.unlabelled, len(pilot.to_look_at_again)) == (False, [], 3)
    assert len(review.ledger().votes(1, TA)) == 3


def test_changing_a_label_after_seeing_the_votes_needs_a_reason(review):
    piloted(review, ["INC", "INC", "E1"], ["INC", "E1", "E1"])
    note_shown(review)
    with pytest.raises(ReasonNeeded):
        person_votes(review, "PILOT", {2: "E1"})
    person_votes(review, "PILOT", {2: "E1"}, reason="I misread it")
    assert read_pilot(review, review.ledger()).passed


def test_the_pilot_holds_likely_records_apart_from_its_random_ones(review):
    citations = [
        study(n, title=f"{'A walking programme for adults' if n % 25 == 0 else 'Rat kidney'} {n}")
        for n in range(600)
    ]
    add_records(review, citations)
    confirm_protocol(review)
    drawn = draw_pilot(review)
    rows = read_pilot(review, review.ledger()).rows
    assert set(range(1, 601, 25)) <= set(drawn)
    assert [sum(row.origin == kind for row in rows) for kind in ("random", "chosen")] == [150, 50]
    assert sum(row.record % 25 == 1 for row in rows if row.origin == "random") < 15


def test_only_the_named_records_are_screened_again(review):
    add_records(review, mixed_studies(3))
    confirm_protocol(review)
    both_models_vote(review, {1: "INC", 2: "E2", 3: "E3"})
    with pytest.raises(UserError, match="reason"):
        confirm_protocol(review, AMENDED)
    confirm_protocol(review, AMENDED, "Clearer", Rescreen(advanced=False, codes=frozenset({"E3"})))
    assert decisions(review) == {1: "INC", 2: "E2"}


@pytest.mark.parametrize(("policy", "code", "pending"), [("advance", "INC", 0), ("flag", "E2", 1)])
def test_the_recheck_takes_a_sample_and_the_near_misses(review, policy, code, pending):
    ids = add_records(review, mixed_studies(200))
    qc = {"random_exclusion_sample": 20, "policy": policy, "near_miss": {"kind": ["disputed"]}}
    confirm_protocol(review, qc=qc)
    both_models_vote(review, dict.fromkeys(ids, "E2"))
    recheck = read_status(review, review.ledger(), TA).recheck
    assert len(recheck.random.records) == 20
    assert set(range(3, 201, 10)) <= set(recheck.awaiting)
    model_votes(review, "QC", {3: "INC"})
    confirm_exclusions(review)
    assert (decisions(review)[3], read_status(review, review.ledger(), TA).pending) == (
        code,
        pending,
    )


def test_a_find_in_verification_advances_it_and_the_sample_can_be_widened(review):
    ids = add_records(review, mixed_studies(300))
    confirm_protocol(review)
    both_models_vote(review, dict.fromkeys(ids, "E2"))
    confirm_exclusions(review)
    plan_verification(review, 20)
    first, *rest = sample = read_verification(review, review.ledger()).sample
    person_votes(review, "VERIFY", {first: "INC"} | dict.fromkeys(rest, "E2"))
    now = read_verification(review, review.ledger())
    assert (now.bound.found, now.bound.exclusions, decisions(review)[first]) == (1, 300, "INC")
    widen_verification(review)
    assert set(sample) < set(read_verification(review, review.ledger()).sample)


def test_records_used_for_tuning_no_longer_count_towards_sensitivity(review):
    assert piloted(review, ["INC", "INC", "E1"], ["INC", "E1", "E1"]).sensitivity("random") == (
        1,
        2,
    )
    note_shown(review)
    confirm_protocol(review, AMENDED, reason="Clearer")
    fresh = add_records(review, [study(7), study(8)])
    draw_validation_sample(review, 2)
    person_votes(review, "PILOT", dict.fromkeys(fresh, "INC"))
    both_models_vote(review, dict.fromkeys((1, 2, 3, *fresh), "INC"))
    pilot = read_pilot(review, review.ledger())
    assert (pilot.passed, pilot.sensitivity("random"), pilot.sensitivity("tuning")) == (
        True,
        (2, 2),
        (2, 2),
    )


def test_the_pilot_points_out_patterns(command, review):
    ids = add_records(review, mixed_studies(100))
    confirm_protocol(review, expected_unclear_percent=2)
    draw_pilot(review)
    person_votes(review, "PILOT", dict.fromkeys(ids, "E2"))
    model_votes(review, "A", {n: "UNC" if n <= 40 else "E2" for n in ids})
    model_votes(review, "B", {n: "UNC" if n <= 30 else "E3" if n <= 40 else "E2" for n in ids})
    model_votes(review, "ADJ", dict.fromkeys(range(31, 41), "UNC"))
    said = " ".join(map(str, command("pilot", review.path).out["patterns"]))
    assert all(words in said for words in ("E3", "E2", "E5", "unclear"))
