import pytest

from srdesk.engine.ai import FullTextJob
from srdesk.engine.errors import UserError
from srdesk.engine.fulltext import (
    collect_pdfs,
    give_up_on_the_rest,
    group_reports,
    pdfs_among,
    suggest_studies,
)
from srdesk.engine.model import FT, Verdict
from srdesk.engine.screening import read_status, surplus_reports
from tests.support.model_server import run_approved
from tests.support.pdfs import locked_pdf, pdf_of, scan_of
from tests.support.reports import QUOTE, RECORDS, advanced, article, assessing, saved_pdfs
from tests.support.reviews import add_records, decide, decisions, person_votes, study


@pytest.fixture
def assess(review, server, tmp_path_factory):
    advanced(review)
    server.answer = assessing(lambda *_: "E2")

    def run(**files):
        collect_pdfs(review, pdfs_among([saved_pdfs(tmp_path_factory.mktemp("pdfs"), **files)]))
        run_approved(review, FullTextJob(), server)
        return read_status(review, review.ledger(), FT)

    return run


def test_the_page_becomes_the_one_where_the_quote_is(review, server, assess):
    assess(R00001=article(RECORDS[0].title))
    assert review.ledger().outcome(1, FT).decision.votes[0].page == 2
    assert "[Page 2]" in server.requests[0].user


def test_an_altered_quote_is_not_accepted(server, assess):
    server.answer = assessing(lambda *_: "E2", QUOTE.replace("not ", ""))
    assert assess(R00001=article("A title")).fates[1] == "pending"


def test_include_against_unclear_goes_to_the_adjudicator(review, server, assess):
    server.answer = assessing(lambda role, _: "INC" if role == "A" else "UNC")
    assert assess(R00001=article("A title")).fates[1] == "unclear"
    assert review.ledger().outcome(1, FT).decision.by == "ADJ"


def test_an_exclusion_on_a_scan_waits_for_a_person(review, server, assess):
    assert assess(R00001=scan_of("Only a picture")).fates[1] == "pending"
    assert server.requests[0].body["messages"][0]["content"][0]["type"] == "document"
    decide(review, [1], Verdict("exclude", "E2"), FT)
    assert decisions(review, FT) == {1: "E2"}


def test_an_unreadable_file_is_never_sent_or_excluded(server, assess):
    now = assess(R00001=locked_pdf("Secret"), R00002=b"not a PDF", R00003=article("Cut")[:-400])
    assert (set(now.fates.values()), server.requests) == ({"pending"}, [])


def test_a_replaced_file_is_assessed_again_and_an_added_one_costs_no_vote(server, assess):
    assess(R00001=article("A title"))
    assess(R00001_supplement=pdf_of("Tables"))
    assert len(server.requests) == 2
    assess(R00001=article("A better copy"))
    assert len(server.requests) == 4


def test_nothing_is_sent_before_the_abstracts_are_complete(review, server, assess):
    add_records(review, [study(9)])
    with pytest.raises(UserError, match="complete"):
        assess(R00001=article("A title"))
    assert server.paths == []


def test_a_changed_abstract_decision_shows_what_is_missing_or_surplus(review, assess):
    assess(R00001=article(RECORDS[0].title))
    give_up_on_the_rest(review)
    assert assess().complete
    person_votes(review, "OVERRIDE", {1: "E1", add_records(review, [study(9)])[0]: "INC"})
    now = read_status(review, review.ledger(), FT)
    assert (surplus_reports(now), now.missing) == ([1], ["1 report to find"])
    with pytest.raises(UserError, match="has not advanced"):
        decide(review, [1], Verdict("include", ""), FT)


def test_a_shared_registration_suggests_one_study(review, server, assess):
    server.answer = assessing(lambda *_: "INC")
    files = {f"R0000{n}": article(f"Report {n}", "Registered as NCT 01234567.") for n in (1, 2)}
    assert len(assess(**files).studies) == 2
    assert suggest_studies(review, review.ledger(), [1, 2]) == [("NCT01234567", (1, 2))]
    group_reports(review, [1, 2])
    assert assess().studies == ((1, 2),)
