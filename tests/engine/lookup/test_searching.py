import pytest

from srdesk.engine.errors import UserError
from srdesk.engine.lookup import ServiceFailed, count_hits, saved_searches, search_pubmed
from srdesk.engine.lookup.searching import today
from srdesk.engine.progress import Progress
from srdesk.engine.records import Search, hit_warnings, search_of
from srdesk.engine.records.importing import edit_search, undo_import
from srdesk.engine.store import read_records
from srdesk.engine.updates import search_again
from tests.support.reviews import add_records
from tests.support.services_server import OVERLOADED, WEB_PAGE, Reply


def search(review, query="walking"):
    return search_pubmed(review, query, Progress())


def pmids(review):
    return sorted(each.citation.pmid for each in read_records(review, review.ledger()))


def warnings(review):
    imports = review.ledger().imports.values()
    return [*filter(None, hit_warnings([(search_of(i.search), i.file.rows) for i in imports]))]


def test_the_count_says_how_the_query_was_read(services):
    services.add(), services.add("knitting")
    listing = count_hits(" walking wolking ", Progress())
    assert (listing.announced, listing.translation) == (1, '"walking"[All Fields]')
    assert listing.warnings == ("PubMed did not find this, and searched without it: wolking",)
    with pytest.raises(UserError, match="empty"):
        count_hits(" ", Progress())


def test_running_it_again_imports_only_what_is_new(review, services):
    first = services.add()
    add_records(review, [services.add().cited("pmid")], "Embase")
    assert search(review).message == "PubMed has 2 hits. Imported 2: 1 new, and 1 duplicate merged."
    imported = list(review.ledger().imports.values())[-1]
    assert search_of(imported.search) == Search("PubMed", "database", today(), "walking", 2)
    assert next(read_records(review, review.ledger(), [2])).citation.abstract == first.abstract
    assert saved_searches(review.ledger()) == [("walking", today())]
    assert "nothing new" in search(review).message

    indexed_late = services.add(added="1999/01/01")
    services.mend()
    run = search(review, " walking\n").run
    assert (run.announced, run.known, run.imported) == (3, 2, 1)
    assert [each.params["id"] for each in services.asked("efetch")] == [indexed_late.pmid]
    assert review.ledger().catalogue.identified == 4 and not warnings(review)
    undo_import(review, run.import_id)
    assert search(review).run.imported == 1


def test_an_export_with_its_search_string_can_be_run_again(review, services):
    add_records(review, [services.add().cited("pmid")])
    (key,) = review.ledger().imports
    edit_search(review, key, Search("PubMed", search_date="2024-05-01", search_string="walking"))
    services.add()
    assert saved_searches(review.ledger()) == [("walking", "2024-05-01")]
    assert search(review).run.imported == 1


def test_it_fetches_more_hits_than_pubmed_lists_at_once(review, services, monkeypatch):
    services.most_listed = 9
    monkeypatch.setattr("srdesk.engine.lookup.pubmed.MOST_LISTED", 9)
    made = [services.add(added=f"{2018 + n % 4}/0{1 + n % 7}/15") for n in range(40)]
    assert search(review).run.missing == 0
    assert pmids(review) == [each.pmid for each in made]


def test_hits_that_cannot_be_listed_are_reported(review, services, monkeypatch):
    services.most_listed = 9
    monkeypatch.setattr("srdesk.engine.lookup.pubmed.MOST_LISTED", 9)
    for _ in range(12):
        services.add()
    assert "PubMed did not send 3" in search(review).message and warnings(review)


def test_a_shortfall_is_shown_until_a_later_run_makes_it_up(review, services):
    for _ in range(4):
        services.add()
    services.withheld = {2}
    assert search(review).run.missing == 1
    assert "the database reported 4" in warnings(review)[0]
    services.mend()
    assert search(review).run.missing == 0
    assert review.ledger().catalogue.identified == 4 and not warnings(review)


def test_a_search_that_breaks_off_imports_nothing_and_resumes(review, services):
    for _ in range(230):
        services.add()
    services.script("efetch", OVERLOADED, after=1)
    with pytest.raises(ServiceFailed, match="Nothing was imported"):
        search(review)
    assert not review.ledger().log.by_kind.keys() & {"pubmed_searched", "file_imported"}
    services.mend()
    assert search(review).run.imported == 230
    assert [each.params["id"].count(",") + 1 for each in services.asked("efetch")] == [30]


@pytest.mark.parametrize(
    "reply",
    [WEB_PAGE, Reply(200, {"esearchresult": {"ERROR": "Backend failed", "count": "0"}})],
)
def test_an_error_inside_a_200_is_not_a_search_without_hits(services, command, tmp_path, reply):
    services.script("esearch", reply)
    ran = command("search", tmp_path / "new.srdesk", "walking")
    assert ran.code == 3 and "PubMed" in ran.err and not (tmp_path / "new.srdesk").exists()


def test_too_many_hits_are_refused_before_any_is_fetched(review, services):
    services.script("esearch", Reply(200, {"esearchresult": {"count": "4000000", "idlist": []}}))
    with pytest.raises(UserError, match="4,000,000 hits"):
        search(review)
    assert len(services.requests) == 1


def test_the_commands(services, command, tmp_path):
    path = tmp_path / "new.srdesk"
    services.add(abstract=""), services.add()
    assert command("search", path, "walking", "--count").out["hits"] == 2 and not path.exists()
    assert command("search", path, "nothing").out["hits"] == 0
    ran = command("search", path, "walking")
    assert (ran.code, ran.out["imported"], ran.out["records"]) == (0, 2, 2)
    services.script("", OVERLOADED)
    ran = command("lookup", path, "abstracts")
    assert (ran.code, ran.out["counts"]["unknown"]) == (3, 1) and "busy or failing" in ran.err
    services.mend()
    ran = command("lookup", path, "abstracts")
    assert (ran.code, ran.out["records"]) == (0, [{"id": "R00001", "result": "none", "note": ""}])
    services.mend()
    assert [command("lookup", path, each).code for each in ("pdfs", "citations")] == [0, 0]
    assert not services.requests


def test_a_saved_search_that_is_refused_holds_up_no_other(review, services):
    services.add(), services.add("knitting")
    search(review, "knitting"), search(review)
    services.add(), services.add("knitting")
    services.script("esearch", Reply(400), times=1)
    again = search_again(review, Progress())
    refused, worked = again.messages
    assert "refused" in refused and "Imported 1" in worked and not again.complete
