import threading

from PySide6.QtGui import QDesktopServices

from srdesk.engine.ai import ScreenJob
from srdesk.engine.fulltext import not_retrieved
from srdesk.engine.lookup import saved_account
from srdesk.engine.lookup.searching import today
from srdesk.engine.model import FT, TA, Verdict
from srdesk.engine.protocols import confirm
from srdesk.engine.protocols.draft import Draft
from tests.support.close_calls import chat
from tests.support.deliverables import read_audit
from tests.support.reports import advanced, article
from tests.support.reviews import (
    PROTOCOL_TEXT,
    add_records,
    confirm_protocol,
    decide,
    ready_to_screen,
)
from tests.support.services_server import OVERLOADED, WEB_PAGE


def meanwhile(user, work):
    """Screening has journeys of its own."""
    user.session.write(user.window, work)
    user.wait()


def test_from_a_pubmed_search_to_fetched_pdfs_and_citations_in_the_figure(
    user, review, services, tmp_path
):
    in_pmc, at_site = services.add(cites=(4, 2)), services.add(notice="ExpressionOfConcernIn")
    lacking, _, _ = (
        services.add(abstract=""),
        services.add("diet"),
        services.add("yoga", cites=(1,)),
    )
    in_pmc.deposits = [(article(in_pmc.title), False)]
    services.publish(at_site, article(at_site.title), "acceptedVersion")
    user.open(review.path, "import")
    user.click("Search PubMed")
    user.type("Search", "walking wolking")
    assert not services.requests and not user.unreachable_controls()
    user.click("Count the hits")
    assert all(each in user.text() for each in ("3 hits", '"walking"[All', "without it: wolking"))
    user.click("Import 3 records")
    assert "Imported 3: 3 new" in user.message

    assert "1 record without an abstract, 1 to look up. This sends their DOIs" in user.text()
    services.script("", OVERLOADED)
    user.click("Fill missing abstracts")
    assert "1 still unknown, because a request failed" in user.text()
    services.mend()
    lacking.abstract = "It has one now."
    user.click("Fill missing abstracts")
    assert "Filled 1 of 1 missing abstract." in user.text()

    def screen(opened):
        protocol = confirm_protocol(opened)
        decide(opened, [1, 2], Verdict("include", "INC"), TA)
        decide(opened, [3], Verdict("exclude", "E2"), TA)
        confirm(opened, Draft(PROTOCOL_TEXT, protocol.config, FT), "Tester")

    meanwhile(user, screen)
    user.go("fulltext")
    user.click("Get the open-access PDFs")
    assert "Found 2 of 2 reports (published version: 1; accepted manuscript: 1)" in user.text()
    user.click("Details")
    assert "Accepted manuscript, from journals.example.org, licence cc-by." in user.text()
    user.click("Close")
    meanwhile(user, lambda opened: decide(opened, [1, 2], Verdict("include", "INC"), FT))
    user.tab("Studies")
    user.click("Search citations")
    assert "imported 4 hits: 2 new records to screen" in user.text()
    meanwhile(user, lambda opened: decide(opened, [4, 5], Verdict("exclude", "E2"), TA))

    user.go("export")
    user.click("Check for retractions")
    assert "0 retracted, 1 under an expression of concern" in user.text()
    assert f"last checked on {today()}" in user.text()
    user.will_choose(tmp_path / "out")
    user.click("Export everything")
    user.click("Export anyway")
    figure = next(tmp_path.glob("out/FT*.svg")).read_text("utf-8").replace("\xa0", " ")
    assert "other methods" in figure and "Citation searching: OpenAlex" in figure
    methods = read_audit(tmp_path / "out", "FT")
    for sentence in (
        f"PubMed (n = 3; searched {today()})",
        f"We searched forward citations of 2 reports in OpenAlex on {today()}.",
        "For 1 record imported without an abstract, it was fetched from PubMed",
        "2 were fetched from open-access sources (published version: 1; accepted manuscript: 1)",
        f"for retractions in OpenAlex and PubMed on {today()}: 0 had been retracted, and 1 was",
    ):
        assert sentence in methods

    services.add()
    user.go("import")
    user.click("Search PubMed")
    user.pick("Earlier searches", f"Run again ({today()}): walking")
    user.click("Count the hits")
    user.click("Import what is new")
    assert "had brought in 3 before. Imported 1: 1 new" in user.message


def test_the_rest_are_opened_through_the_library_and_picked_up(
    user, review, services, tmp_path, monkeypatch
):
    opened, downloads = [], tmp_path / "Downloads"
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toString()))
    monkeypatch.setattr("srdesk.ui.lookup.browser_dialog.LOOK_EVERY_MS", 50)
    made = [services.add() for _ in range(3)]
    link = services.publish(made[0], WEB_PAGE)
    advanced(review, [each.cited("doi") for each in made])
    downloads.mkdir()
    user.open(review.path, "fulltext")
    user.click("Get the open-access PDFs")
    user.click("Get the rest in the browser")
    assert "sent a web page" in user.text() and not user.unreachable_controls()
    user.click("Library")
    user.type("Library proxy", "my library")
    user.type("OpenAlex key", "dummy-key")
    user.click("Save")
    assert "not a web address" in user.text()
    user.type("Library proxy", "https://proxy.example.org/login?url=")
    user.click("Save")
    assert saved_account().openalex_key == "dummy-key"
    user.click("Open the free copy")
    user.click("Open in the browser")
    assert opened == [link, f"https://proxy.example.org/login?url=https://doi.org/{made[0].doi}"]

    user.will_choose(downloads)
    user.click("Choose the folder")
    (downloads / "a.pdf").write_bytes(article(made[0].title))
    user.wait(lambda: "R00002, 1 of 2 to find" in user.text())
    (downloads / "b.pdf").write_bytes(article("Under quite another title"))
    user.wait(lambda: "b.pdf was not added" in user.text())
    user.click("Attach it to R00002")
    user.click("Not retrieved")
    user.click("Mark as not retrieved")
    assert "No report is left to find." in user.text()
    ledger = user.session.snapshot.ledger
    assert [ledger.pdfs(record)[0].name for record in (1, 2)] == ["a.pdf", "b.pdf"]
    assert not_retrieved(ledger) == {3: "No access"}


def test_skipping_goes_through_every_sought_report_likeliest_first(user, review):
    ready_to_screen(review, 3)
    chat(review, ScreenJob(), {1: ("INC", 50), 2: ("INC", 20), 3: ("INC", 90)})
    user.open(review.path, "fulltext")
    user.click("Get them in the browser")
    for shown in ("R00003, 1 of 3", "R00001, 2 of 3", "R00002, 3 of 3", "R00003, 1 of 3"):
        assert shown in user.text()
        user.click("Skip")
    user.click("Not retrieved")
    user.click("Mark as not retrieved")
    assert "R00002, 2 of 2" in user.text()


def test_an_exclusion_that_gains_an_abstract_leads_to_the_checks(user, review, services):
    add_records(review, [services.add().cited("doi")])
    confirm_protocol(review)
    decide(review, [1], Verdict("exclude", "E2"), TA)
    user.open(review.path, "import")
    user.click("Fill missing abstracts")
    user.click("Check them")
    assert "excluded on its title alone" in user.text()
    assert f"fetched from OpenAlex on {today()}" in user.text()


def test_a_look_up_can_be_stopped_while_a_service_is_silent(user, review, services):
    released = threading.Event()
    services.before_reply = lambda _: released.wait(30)
    add_records(review, [services.add().cited("doi")])
    user.open(review.path, "import")
    user.click("Fill missing abstracts", wait=False)
    user.wait(lambda: services.requests)
    user.click("Stop")
    released.set()
    assert "Stopped" in user.message and user.find("Fill missing abstracts").isEnabled()
