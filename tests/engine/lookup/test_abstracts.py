import pytest

from srdesk.engine.errors import Cancelled, UserError
from srdesk.engine.lookup import fill_abstracts, missing_abstracts
from srdesk.engine.lookup.identify import is_same_work
from srdesk.engine.lookup.works import Work
from srdesk.engine.model import TA, Citation, Row
from srdesk.engine.progress import Progress
from srdesk.engine.records import correct_record, merge, split
from srdesk.engine.screening import read_status
from srdesk.engine.screening.search import Query, find_records
from srdesk.engine.screening.teams import write_packet
from srdesk.engine.store import Review, read_record, read_records
from tests.support.deliverables import read_ris
from tests.support.reviews import add_records, confirm_protocol, person_votes
from tests.support.services_server import OPENALEX, OVERLOADED, PUBMED, USED_UP, WEB_PAGE, Reply

ALONE = {"A": {"person": "Tester"}, "B": None, "ADJ": {"person": "Tester"}}


def fill(review, **options):
    return fill_abstracts(review, Progress(), **options)


def keys(summary):
    return [each.key for each in summary.results]


def abstracts(review):
    return [each.citation.abstract for each in read_records(review, review.ledger())]


def test_each_record_ends_in_a_true_statement_and_nothing_is_asked_twice(review, services):
    by_pmid, by_doi = services.add(), services.add(pmid="")
    only_in_pubmed, has_none = services.add(abstract_in_openalex=False), services.add(abstract="")
    odd_doi, other = services.add(doi="10.5555/a,b|c<d>"), services.add("knitting")
    records = [
        by_pmid.cited("pmid"),
        *(each.cited("doi") for each in (by_doi, only_in_pubmed, has_none, odd_doi)),
        Citation("Running for anxious nurses on night shifts", doi=other.doi, pmid=other.pmid),
        Citation("Nobody lists this one", doi="10.5555/absent", pmid="404"),
        Citation("It has no identifier"),
        services.add().cited("doi")._replace(abstract="As imported."),
    ]
    add_records(review, records)
    summary = fill(review)
    assert keys(summary) == [
        *("filled", "filled", "filled", "none", "filled"),
        *("other_work", "not_listed", "no_identifier"),
    ]
    filled = [each.abstract for each in services.articles[:5]]
    assert abstracts(review) == [*filled, "", "", "", "As imported."]
    assert summary.complete and other.title in summary.results[5].note
    assert summary.message.startswith("Filled 4 of 8 missing abstracts. The rest: 1 listed without")
    fetched = [each.fetched.partition(" on ")[0] for each in read_records(review, review.ledger())]
    assert fetched[:4] == ["PubMed", "OpenAlex", "PubMed", ""]
    assert review.ledger().catalogue.identified == 9
    assert missing_abstracts(review, review.ledger()) == (4, 3, 0)
    for words, hits in (("STUDIED litt*", [1, 2, 3, 5]), ('"trial 2"', [2]), ("died", [])):
        assert find_records(review, review.ledger(), Query(words)) == hits

    services.mend()
    has_none.abstract = "It came later."
    assert "filled" not in keys(fill(review)) and not services.requests
    assert keys(fill(review, again=True))[0] == "filled"


FAILURES = {
    "a web page": WEB_PAGE,
    "an overload": OVERLOADED,
    "an empty body": Reply(200, b""),
    "an error in JSON": Reply(200, {"error": "Backend failed"}),
    "an error in XML": Reply(200, "<eFetchResult><ERROR>Backend failed</ERROR></eFetchResult>"),
    "another shape": Reply(200, {"meta": None, "results": {}}),
    "half a reply": Reply(200, {"meta": {"count": 0}, "results": []}, cut=True),
    "a refusal": Reply(403, "No"),
    "a lost page": Reply(404, "No"),
    "no allowance": USED_UP,
}


@pytest.mark.parametrize("reply", FAILURES.values(), ids=FAILURES)
def test_a_failure_is_never_stored_as_an_answer(review, services, reply):
    add_records(review, [services.add().cited("doi"), services.add().cited("pmid")])
    before = review.ledger()
    services.script("", reply)
    summary = fill(review)
    assert keys(summary) == ["unknown"] * 2 and not summary.complete
    assert len(summary.troubles) == 2 and review.ledger() is before
    services.mend()
    assert keys(fill(review)) == ["filled"] * 2


def test_what_a_partial_reply_leaves_out_stays_unknown(review, services):
    add_records(review, [services.add(pmid="").cited("doi") for _ in range(3)])
    services.withheld = {2}
    assert keys(fill(review)) == ["filled", "unknown", "filled"]
    services.mend()
    assert keys(fill(review)) == ["filled"]
    assert [each.params["filter"] for each in services.requests] == ["doi:10.5555/made.2"]


def test_an_empty_set_from_pubmed_is_asked_for_once_more(review, services):
    add_records(review, [services.add().cited("pmid")])
    services.script(PUBMED, Reply(200, "<PubmedArticleSet/>"), times=1)
    assert keys(fill(review)) == ["filled"]


def test_one_refused_doi_does_not_hold_back_its_batch(review, services):
    add_records(review, [services.add(pmid="").cited("doi") for _ in range(8)])
    services.script("made.3", Reply(400, {"error": "Invalid", "message": "Not a DOI"}))
    summary = fill(review)
    assert keys(summary) == [*["filled"] * 2, "unknown", *["filled"] * 5]
    assert "Not a DOI" in summary.troubles[0]


def test_batches_keep_to_the_longest_address(review, services):
    made = (services.add(doi=f"10.5555/({n}){'x;' * 30}0") for n in range(120))
    add_records(review, [each.cited("doi") for each in made])
    assert set(keys(fill(review))) == {"filled"}
    assert 2 < len(services.requests) < 8
    assert max(len(each.address) for each in services.requests) < 4080


def test_cancelling_keeps_what_came_and_resumes_after_reopening(review, services):
    add_records(review, [services.add().cited("doi") for _ in range(250)])
    progress = Progress(lambda step, done, total: done >= 100 and progress.stop_requested.set())
    with pytest.raises(Cancelled):
        fill_abstracts(review, progress)
    assert sum(map(bool, abstracts(review))) == 100
    review.close()
    with Review.open(review.path) as reopened:
        fill(reopened)
        assert all(abstracts(reopened))
    sent = [doi for each in services.asked(OPENALEX) for doi in each.params["filter"].split("|")]
    assert len(sent) == len(set(sent)) == 250


def test_an_abstract_sends_an_exclusion_back_until_it_is_screened_again(review, services):
    add_records(review, [services.add().cited("doi") for _ in range(2)])
    confirm_protocol(review, seats=ALONE)
    person_votes(review, "A", {1: "E2", 2: "INC"})
    assert "1 record excluded on the title alone" in fill(review).message
    status = read_status(review, review.ledger(), TA)
    assert [(each.record, each.kind) for each in status.checks] == [(1, "changed_text")]
    assert status.fates == {1: "pending", 2: "include"}
    person_votes(review, "A", {1: "E3"})
    assert read_status(review, review.ledger(), TA).complete


def test_it_is_exported_as_fetched(review, services, command, tmp_path):
    add_records(review, [services.add().cited("doi")])
    confirm_protocol(review, seats=ALONE)
    fill(review)
    person_votes(review, "A", {1: "INC"})
    review.close()
    command("export", review.path, tmp_path / "out")
    (exported,) = read_ris(tmp_path / "out" / "TA_1_include.ris")
    assert exported["AB"] == [services.articles[0].abstract]
    assert "The abstract was fetched from OpenAlex on" in " ".join(exported["N1"])


def test_it_follows_its_source_and_gives_way_to_an_import_or_a_person(review, services):
    article = services.add()
    add_records(review, [Citation("A bare twin"), article.cited("doi"), Citation("Twin", "Own.")])
    merge(review, 1, 2)
    fill(review)
    assert abstracts(review) == [article.abstract, "Own."]
    split(review, 1, [2])
    assert abstracts(review) == ["", article.abstract, "Own."]
    correct_record(review, read_record(review, review.ledger(), 2), {"abstract": ""})
    assert abstracts(review)[1] == "" and keys(fill(review)) == ["no_identifier"]
    (later,) = add_records(review, [services.add().cited("doi")])
    fill(review)
    merge(review, 3, later)
    assert abstracts(review)[2] == "Own."


def test_after_a_wrong_merge_it_goes_with_the_title_that_it_matched(review, services):
    article = services.add()
    add_records(
        review, [Citation("Another study, with a wrong DOI", doi=article.doi), article.cited()]
    )
    merge(review, 1, 2)
    fill(review)
    split(review, 1, [2])
    assert abstracts(review) == ["", article.abstract]
    assert keys(fill(review)) == ["other_work"]


def test_a_packet_carries_fetched_abstracts_and_sends_nothing_itself(review, services, tmp_path):
    add_records(review, [services.add().cited("doi"), services.add(abstract="").cited("doi")])
    confirm_protocol(review, seats=ALONE)
    fill(review)
    write_packet(review, "A", tmp_path / "packet.srdesk", Progress())
    services.mend()
    with Review.open(tmp_path / "packet.srdesk") as packet:
        assert services.articles[0].abstract in abstracts(packet)
        with pytest.raises(UserError, match="packet"):
            fill(packet)
    assert not services.requests


TITLE = "Walking for low mood in older adults: a randomised trial"
PLACED = {"volume": "7", "pages": "120-128"}


@pytest.mark.parametrize(
    ("own", "its", "same"),
    [
        (Citation(TITLE.upper()), Citation(TITLE.replace("ised", "ized") + "."), True),
        (Citation(TITLE), Citation(TITLE.partition(":")[0]), True),
        (Citation(TITLE), Citation(f"RETRACTED ARTICLE: {TITLE}"), True),
        (Citation(TITLE), Citation(f"Erratum to: {TITLE}"), False),
        (Citation(f"{TITLE}. Part I"), Citation(f"{TITLE}. Part II"), False),
        (Citation(TITLE), Citation(TITLE.replace("Walking", "Cycling")), False),
        (Citation(TITLE, **PLACED), Citation(TITLE.replace("older", "aged"), **PLACED), True),
        (Citation(f"[{TITLE}]", **PLACED), Citation("Gehen gegen Schwermut", **PLACED), True),
        (Citation(TITLE, **PLACED), Citation("Abstracts of the annual meeting", **PLACED), False),
        (Citation(TITLE), Citation(), False),
        (Citation(year=2020), Citation(TITLE, year=2021), True),
        (Citation(year=1990), Citation(TITLE, year=2021), False),
    ],
)
def test_a_work_must_have_a_compatible_title(own, its, same):
    assert is_same_work(own, Work(Row(its, ()))) is same
