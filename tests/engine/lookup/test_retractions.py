from datetime import timedelta

from srdesk.engine.lookup import check_retractions
from srdesk.engine.lookup.searching import today
from srdesk.engine.model import TA, Citation, retraction_state
from srdesk.engine.progress import Progress
from srdesk.engine.records import correct_record, merge, split
from srdesk.engine.screening import read_status
from srdesk.engine.screening.record_details import read_details
from srdesk.engine.screening.search import Query, find_records
from srdesk.engine.store import read_record, read_records
from tests.support.reviews import add_records, confirm_protocol, person_votes
from tests.support.services_server import OPENALEX, OVERLOADED, PUBMED

ALONE = {"A": {"person": "Tester"}, "B": None, "ADJ": {"person": "Tester"}}


def check(review, **options):
    return [each.key for each in check_retractions(review, Progress(), **options).results]


def states(review):
    ledger = review.ledger()
    return [retraction_state(ledger, each) for each in read_records(review, ledger)]


def to_check(review):
    return {each.record: each for each in read_status(review, review.ledger(), TA).checks}


def screened(review, citations, code="INC"):
    ids = add_records(review, citations)
    confirm_protocol(review, seats=ALONE)
    person_votes(review, "A", dict.fromkeys(ids, code))


def test_each_kind_of_notice_reaches_the_list_and_the_records(review, services, command, tmp_path):
    screened(
        review,
        [
            services.add(retracted=True, pmid="").cited("doi"),
            services.add(notice="RetractionIn").cited("doi", "pmid"),
            services.add(notice="ExpressionOfConcernIn").cited("doi"),
            services.add(notice="RetractionOf").cited("pmid"),
            Citation("Another study under its DOI", doi=services.add(retracted=True).doi),
            Citation("Not listed", doi="10.5555/absent"),
            Citation("No identifier"),
        ],
    )
    assert check(review) == [
        *("retracted", "retracted", "concern", "clear"),
        *("other_work", "not_listed", "no_identifier"),
    ]
    checks = to_check(review)
    assert [(each.record, each.kind, each.blocks) for each in checks.values()] == [
        (record, "retracted", False) for record in (1, 2, 3)
    ]
    assert "expression of concern. The notice: J Made Up. 2024;9:1." in checks[3].why
    ledger = review.ledger()
    assert find_records(review, ledger, Query(flag="retracted")) == [1, 2]
    assert "expression of concern" in read_details(review, ledger, 3, TA).flags
    review.close()
    said = [each["retracted"] for each in command("records", review.path).out]
    assert said == [True, True, False, False, None, None, None]
    command("export", review.path, tmp_path / "out")
    assert (
        f"We checked 4 of 7 advanced records for retractions in OpenAlex and PubMed on {today()}: "
        "2 had been retracted, and 1 was under an expression of concern"
    ) in next(tmp_path.glob("out/**/*methods*.md")).read_text("utf-8")


def test_a_failed_service_leaves_unknown_and_only_it_is_asked_on_resuming(review, services):
    add_records(
        review, [services.add(notice="RetractionIn").cited("doi"), services.add().cited("doi")]
    )
    services.script(PUBMED, OVERLOADED)
    assert check(review) == ["unknown"] * 2 and states(review) == [None, None]
    services.mend()
    assert check(review) == states(review) == ["retracted", "clear"]
    assert not services.asked(OPENALEX)


def test_a_finished_or_old_check_is_made_afresh(review, services, monkeypatch):
    article = services.add()
    add_records(review, [article.cited("doi")])
    assert check(review) == ["clear"]
    services.script(PUBMED, OVERLOADED)
    assert check(review) == ["unknown"]
    article.retracted = True
    assert check(review) == ["unknown"]
    monkeypatch.setattr("srdesk.engine.lookup.retractions._RESUMED_WITHIN", timedelta(seconds=-5))
    assert check(review) == ["retracted"]
    article.in_openalex = False
    assert check(review) == states(review) == ["retracted"]


def test_only_an_answer_after_the_notice_settles_it(review, services):
    article = services.add(notice="ExpressionOfConcernIn")
    screened(review, [article.cited("pmid")])
    check(review)
    person_votes(review, "CHECK", {1: "INC"})
    check(review)
    assert not to_check(review)
    article.notice = "RetractionIn"
    check(review)
    assert "listed it as retracted" in to_check(review)[1].why


def test_it_follows_the_identifier_through_merges_splits_and_corrections(review, services):
    add_records(review, [Citation("A twin"), services.add(retracted=True).cited("doi")])
    check(review)
    merge(review, 1, 2)
    assert states(review) == ["retracted"]
    split(review, 1, [2])
    assert states(review) == [None, "retracted"]
    correct_record(review, read_record(review, review.ledger(), 2), {"doi": "10.5555/republished"})
    assert states(review) == [None, None]
