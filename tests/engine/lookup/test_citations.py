from srdesk.engine.lookup import chase_citations, unchased
from srdesk.engine.model import FT, TA, Citation, Verdict
from srdesk.engine.progress import Progress
from srdesk.engine.records.importing import undo_import
from srdesk.engine.reports.flow import read_flow
from srdesk.engine.screening import read_status
from tests.support.reports import advanced
from tests.support.reviews import decide
from tests.support.services_server import USED_UP


def included(review, citations, others=()):
    advanced(review, [*citations, *others])
    decide(review, range(1, len(citations) + 1), Verdict("include", "INC"), FT)


def chase(review, **options):
    return chase_citations(review, Progress(), **options)


def keys(summary):
    return [each.key for each in summary.results]


def last_import(review):
    return list(review.ledger().imports.values())[-1]


def test_hits_are_deduplicated_and_land_under_other_methods(review, services):
    _, in_review, unrelated = services.add(), services.add(), services.add()
    by_doi, by_pmid = services.add(cites=(1, 2)), services.add(cites=(1,))
    without_doi = services.add(doi="", cites=(1,))
    for _ in range(130):
        services.add("cycling", cites=(by_doi.number,))
    in_review.cites = (unrelated.number,)
    starts = [by_doi.cited("doi"), by_pmid.cited("pmid"), without_doi.cited("pmid")]
    wrong = Citation("Another study under this DOI", doi=in_review.doi.replace("2", "9"))
    included(review, [*starts, wrong, Citation("No identifier")], [in_review.cited("doi")])
    summary = chase(review)
    assert keys(summary) == [*["chased"] * 3, "other_work", "no_identifier"]
    assert summary.results[0].note == "2 references and 130 citing works"
    assert "imported 134 hits: 131 new records" in summary.message
    search = last_import(review).search
    assert (search.kind, search.reported_hits) == ("citation search", 134)
    assert "cites:W4 (forward from R00001: 130 hits)" in search.search_string
    status = read_status(review, review.ledger(), TA)
    flow = read_flow(review, status)
    assert (flow.other.identified, flow.other.duplicates, status.pending) == (134, 3, 131)
    assert flow.searched.identified == 6


def test_a_later_search_adds_only_what_is_new(review, services):
    services.add()
    included(review, [services.add(cites=(1,)).cited("doi")])
    chase(review, directions=["backward"])
    assert unchased(review.ledger()) == {1: ["forward"]}
    chase(review)
    services.mend()
    assert keys(chase(review)) == ["before"] and not services.requests
    services.add(cites=(2,))
    assert "imported 1 hit:" in chase(review, again=True).message
    undo_import(review, last_import(review).entry.id)
    assert "imported 1 hit:" in chase(review, again=True).message


def test_a_partial_list_is_imported_but_not_called_finished(review, services):
    services.add(), services.add()
    included(review, [services.add(cites=(1, 2)).cited("doi")])
    services.withheld = {2}
    assert keys(chase(review)) == ["unknown"]
    assert (last_import(review).file.rows, last_import(review).search.reported_hits) == (1, 2)
    services.mend()
    assert keys(chase(review)) == ["chased"]
    assert review.ledger().catalogue.identified == 3


def test_it_resumes_in_the_middle_of_a_list(review, services):
    services.add()
    included(review, [services.add(cites=(1,)).cited("doi")])
    for _ in range(110):
        services.add(cites=(2,))
    services.script("cites:", USED_UP, after=1)
    summary = chase(review)
    assert keys(summary) == ["unknown"] and "imported 1 hit:" in summary.message
    services.mend()
    assert "imported 110 hits" in chase(review).message
    assert [each.params["cursor"] for each in services.asked("filter=cite")] == ["100=="]
