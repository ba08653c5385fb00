from urllib.parse import parse_qs, urlsplit

import pytest

from srdesk.engine.errors import Cancelled, UserError
from srdesk.engine.fulltext import (
    DownloadFolder,
    detach,
    pick_up,
    read_report,
    sought_reports,
    state_retrieval,
    unpaired,
)
from srdesk.engine.lookup import Library, checked_library, fetch_pdfs, library_link, pdf_lookups
from srdesk.engine.model import FT, Citation
from srdesk.engine.progress import Progress
from srdesk.engine.records import merge
from srdesk.engine.screening import read_status
from tests.support.pdfs import pdf_of, scan_of
from tests.support.reports import RECORDS, advanced, article
from tests.support.services_server import (
    OPENALEX,
    OVERLOADED,
    PMC,
    PUBLISHER,
    WEB_PAGE,
    Reply,
    redirect,
)


def fetch(review, **options):
    return fetch_pdfs(review, Progress(), **options)


def keys(summary):
    return [each.key for each in summary.results]


def names(review):
    ledger = review.ledger()
    return [file.name for record in ledger.catalogue.records for file in ledger.pdfs(record)]


def test_each_report_is_found_in_its_best_version_or_says_why_not(review, services):
    made = in_pmc, second, moved, blocked, wrong, closed, text_only, given_up = [
        services.add() for _ in range(8)
    ]
    in_pmc.deposits = [(article(in_pmc.title), False), (article(in_pmc.title, "Draft"), True)]
    services.publish(second, article(second.title, "Preprint"), "submittedVersion")
    services.publish(second, WEB_PAGE)
    services.publish(second, article(second.title), "acceptedVersion")
    services.files["https://files.example.org/x"] = Reply(200, article(moved.title))
    services.publish(moved, redirect("https://files.example.org/x"), None)
    link = services.publish(blocked, Reply(403, "No robots"))
    services.publish(wrong, article("Knitting patterns of the northern isles"))
    closed.locations = [(None, "publishedVersion")]
    text_only.deposits = [(None, True)]
    services.publish(given_up, article(given_up.title))
    advanced(review, [*(each.cited("doi") for each in made), Citation("No identifier")])
    state_retrieval(review, [8], given_up=True)

    summary = fetch(review)
    assert keys(summary) == [*["found"] * 3, "blocked", "doubtful", "none", "none", "no_identifier"]
    assert names(review) == [
        "R00001 published version.pdf",
        "R00002 accepted manuscript.pdf",
        "R00003 version not stated.pdf",
    ]
    assert summary.results[0].note == "Published version, from PMC, licence CC BY."
    assert summary.complete and summary.message.startswith("Found 3 of 8 reports (published")
    ledger = review.ledger()
    assert read_status(review, ledger, FT).having("sought") == [4, 5, 6, 7, 9]
    assert [each.candidates for each in unpaired(ledger)] == [(5,)]
    assert [read_report(review, ledger, record).cautions for record in (1, 2)] == [
        [],
        ["This copy may differ from the published article: accepted manuscript."],
    ]
    assert pdf_lookups(ledger)[4].open_page == link

    services.mend()
    services.files[link] = Reply(200, article(blocked.title))
    assert keys(fetch(review)) == ["found", "doubtful", "none", "none", "no_identifier"]
    assert services.asked(OPENALEX)[0].params["filter"] == f"doi:{blocked.doi}"


@pytest.mark.parametrize(
    ("where", "reply"),
    [
        (OPENALEX, OVERLOADED),
        ("efetch", WEB_PAGE),
        ("list-type", WEB_PAGE),
        (".json", OVERLOADED),
        (".pdf", OVERLOADED),
        (".pdf", Reply(200, b"%PDF-1.4 another checksum")),
        (".pdf", Reply(200, b"%PDF-1.4 cut off on the way", cut=True)),
    ],
)
def test_a_failure_leaves_the_report_sought_and_stores_nothing(review, services, where, reply):
    made = services.add()
    made.deposits = [(article(made.title), False)]
    advanced(review, [made.cited("doi")])
    before = review.ledger()
    services.script(where, reply)
    summary = fetch(review)
    assert keys(summary) == ["unknown"] and summary.troubles and review.ledger() is before
    services.mend()
    assert keys(fetch(review)) == ["found"]


def test_a_report_without_a_doi_is_found_by_its_pmid(review, services):
    made = services.add(doi="")
    services.publish(made, article(made.title))
    advanced(review, [made.cited("pmid")])
    assert keys(fetch(review)) == ["found"]


def test_a_damaged_file_or_another_works_is_not_attached(review, services):
    cut, other = services.add(), services.add()
    services.publish(cut, article(cut.title)[:-300])
    other.deposits = [(article(other.title), False)]
    services.publish(other, article(other.title))
    advanced(review, [cut.cited("doi"), Citation("Not what this DOI names", doi=other.doi)])
    assert keys(fetch(review)) == ["blocked", "other_work"]
    assert not review.ledger().attachments.stored and not services.asked(PMC)


def test_stopping_keeps_those_done_and_a_removed_file_stays_removed(review, services):
    made = [services.add() for _ in range(3)]
    for each in made:
        services.publish(each, article(each.title))
    advanced(review, [each.cited("doi") for each in made])
    progress = Progress(lambda _, done, total: done == 1 and progress.stop_requested.set())
    with pytest.raises(Cancelled):
        fetch_pdfs(review, progress)
    assert len(names(review)) == 1
    services.before_reply = lambda request: request.path == "2/0.pdf" and merge(review, 2, 3)
    fetch(review)
    assert len(services.asked(PUBLISHER)) == 3 and len(names(review)) == 2
    detach(review, 1)
    assert keys(fetch(review, again=True)) == ["doubtful"] and len(names(review)) == 1


def test_a_download_is_picked_up_once_it_is_whole(tmp_path):
    (tmp_path / "earlier.pdf").write_bytes(b"%PDF")
    folder, new, part = DownloadFolder(tmp_path), tmp_path / "new.PDF", tmp_path / "new.PDF.part"
    new.write_bytes(b"%PDF"), part.touch()
    assert folder.arrived() == folder.arrived() == []
    part.unlink()
    assert folder.arrived() == []
    new.write_bytes(b"%PDF and more")
    assert [folder.arrived() for _ in range(3)] == [[], [new], []]


def test_a_file_that_is_no_sought_report_stays_out_of_the_review(review, tmp_path):
    advanced(review, [*RECORDS, Citation("Walking in 2 towns, and what came of it")])

    def arrives(data, expected):
        (path := tmp_path / "download.pdf").write_bytes(data)
        return pick_up(review, path, expected)[1:3]

    assert arrives(pdf_of("Your bank statement for the month of May", "2"), 4) == ("unpaired", None)
    assert arrives(scan_of("A passport"), 1) == ("unpaired", None)
    assert arrives(b"<html>Sign in</html>", 1) == ("refused", None)
    assert not review.ledger().attachments.stored
    assert arrives(article(RECORDS[1].title), 1) == ("report", 2)
    assert arrives(article(RECORDS[1].title, "Again"), 1) == ("unchanged", 2)
    assert sought_reports(review.ledger()) == [1, 3, 4]


def test_a_supplement_that_is_downloaded_first_does_not_take_the_reports_place(review, tmp_path):
    advanced(review)
    for name, became in (("40001_MOESM1_ESM.pdf", "unpaired"), ("main.pdf", "report")):
        (tmp_path / name).write_bytes(article(RECORDS[0].title, name))
        assert pick_up(review, tmp_path / name, 1).became == became
    assert [each.name for each in review.ledger().pdfs(1)] == ["main.pdf"]


def test_links_go_through_the_library():
    cited, doi = RECORDS[0]._replace(title="Steps & mood #1"), "https://doi.org/10.5555/walk.1"
    assert library_link(cited, Library()) == doi
    login = "https://proxy.example.org/login?url="
    assert library_link(cited, checked_library(Library(proxy=f" {login[8:]} "))) == login + doi
    assert library_link(cited, Library(proxy=f"{login}$@")) == login + doi
    for link, key, value in (
        (library_link(cited, Library(proxy="https://go.example.org/r?to=$@&a=1")), "to", doi),
        (
            library_link(cited, Library("https://lib.example.org/o?vid=1")),
            "rft.atitle",
            cited.title,
        ),
        (
            library_link(cited, Library("https://lib.example.org/o")),
            "rft_id",
            f"info:doi/{cited.doi}",
        ),
    ):
        assert parse_qs(urlsplit(link).query)[key] == [value]
    for wrong in (Library("file:///etc"), Library("my library"), Library(proxy="a.example.org")):
        with pytest.raises(UserError):
            checked_library(wrong)
