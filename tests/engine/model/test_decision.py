from hypothesis import given, settings
from hypothesis import strategies as st

from srdesk.engine.model import FT, TA, Policy, Vote, settle
from srdesk.engine.records import merge
from srdesk.engine.reports import read_results
from srdesk.engine.screening import read_status
from srdesk.engine.store import Review
from tests.support.reviews import (
    add_records,
    confirm_protocol,
    model_votes,
    person_votes,
    study,
    verdict,
)

ORDER = ("E3", "E1", "E2")
CODES = st.sampled_from(("INC", "UNC", *ORDER))
MODEL_ROLES, PEOPLE_ROLES = ("A", "B", "ADJ", "QC"), ("PILOT", "VERIFY", "OVERRIDE")
CAST = st.lists(st.tuples(st.sampled_from(MODEL_ROLES * 2 + PEOPLE_ROLES), CODES), max_size=10)


def votes_of(cast, stage=TA):
    return [
        Vote(stage, 1, role, 1, 1, True, role.lower(), role in MODEL_ROLES, *verdict(code), id=at)
        for at, (role, code) in enumerate(cast, 1)
    ]


def by_the_table(cast, liberal, flag_only, stage):
    """The method's table, written again apart from the engine."""
    first, last = dict(reversed(cast)), dict(cast)
    a, b, result = first.get("A"), first.get("B"), None
    if a and b:
        out = [code for code in ORDER if code in (a, b)]
        advancing = [code for code in ("INC", "UNC") if code in (a, b)]
        if (out and advancing) or (stage == FT and len(advancing) == 2):
            adjudicated = (first["ADJ"], "ADJ") if "ADJ" in first else None
            result = (advancing[0], "LIBERAL") if liberal else adjudicated
        else:
            result = ((out or advancing)[0], "A+B")
    if result and result[0] in ORDER:
        if first.get("QC") in ("INC", "UNC") and not flag_only:
            result = (first["QC"], "QC")
        for role in ("PILOT", "VERIFY"):
            if last.get(role) in ("INC", "UNC"):
                result = (last[role], role.lower())
    return (last["OVERRIDE"], "override") if "OVERRIDE" in last else result


@settings(max_examples=1500)
@given(CAST, st.booleans(), st.booleans(), st.sampled_from((TA, FT)), st.randoms())
def test_any_votes_in_any_order_follow_the_table(cast, liberal, flag_only, stage, random):
    liberal = liberal and stage == TA
    votes = votes_of(cast, stage)
    random.shuffle(votes)
    decision = settle(votes, Policy(stage, 1, ORDER, liberal, flag_only)).decision
    found = decision and (decision.code, decision.by)
    assert found == by_the_table(cast, liberal, flag_only, stage)


@given(CAST)
def test_the_seats_can_be_swapped(cast):
    swapped = [({"A": "B", "B": "A"}.get(role, role), code) for role, code in cast]
    one, other = (settle(votes_of(each), Policy(TA, 1, ORDER)).decision for each in (cast, swapped))
    assert (one and one.code) == (other and other.code)


@settings(max_examples=25)
@given(
    st.lists(
        st.tuples(
            st.sampled_from((*MODEL_ROLES, "A", "B", "OVERRIDE")),
            st.dictionaries(st.integers(1, 6), CODES, min_size=3),
        ),
        max_size=8,
    ),
    st.booleans(),
)
def test_every_source_is_counted_exactly_once(tmp_path_factory, rounds, merging):
    with Review.create(tmp_path_factory.mktemp("counts") / "r.srdesk", "Tester") as review:
        add_records(review, [study(n) for n in range(6)])
        confirm_protocol(review)
        for role, codes in rounds:
            (person_votes if role == "OVERRIDE" else model_votes)(review, role, codes)
            review.ledger()
        if merging:
            merge(review, 2, 5)
        ledger = review.ledger()
        now, tally = read_status(review, ledger, TA), read_results(review, ledger, TA).tally
        assert (
            ledger.catalogue.duplicates + now.count("exclude", "include", "unclear", "pending") == 6
        )
        assert (tally.count("exclude"), tally.count("pending")) == (
            now.count("exclude"),
            now.pending,
        )
        with Review.open(review.path) as afresh:
            assert afresh.ledger().outcomes == ledger.outcomes
