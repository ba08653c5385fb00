"""Nothing is offered that could only come to nothing."""

from PySide6.QtWidgets import QAbstractButton

from srdesk.engine.model import FT, TA
from srdesk.engine.records import correct_record
from srdesk.engine.screening import choose_setup
from srdesk.engine.store import read_record
from tests.support.reports import advanced
from tests.support.reviews import add_records, confirm_protocol, person_votes, study
from tests.support.window import name_of

LOOKUPS = {
    "Fill missing abstracts",
    "Get the open-access PDFs",
    "Search citations",
    "Check for retractions",
}


def buttons(user):
    return {name_of(each).strip() for each in user.visible(QAbstractButton)}


def offered(user):
    found = set()
    for step, tab in (
        ("import", ""),
        ("fulltext", "PDFs"),
        ("fulltext", "Studies"),
        ("export", ""),
    ):
        user.go(step)
        if tab:
            user.tab(tab)
        found |= buttons(user)
    return found


def test_a_look_up_is_offered_only_if_one_of_its_records_has_an_identifier(user, review):
    def give_doi(record):
        def correct(opened):
            whole = read_record(opened, opened.ledger(), record)
            correct_record(opened, whole, {"doi": f"10.5555/{record}"})

        user.session.write(user.window, correct)
        user.wait()

    advanced(review, [study(1), study(2, abstract="")])
    add_records(review, [study(3, doi="10.5555/not.advanced")])
    person_votes(review, "OVERRIDE", {1: "INC"}, stage=FT)
    user.open(review.path)
    assert offered(user) & {*LOOKUPS, "Get them in the browser…"} == {"Get them in the browser…"}
    assert "needs a DOI or a PMID" in user.text()
    give_doi(1)
    assert offered(user) & LOOKUPS == {"Search citations", "Check for retractions"}
    give_doi(2)
    assert offered(user) >= LOOKUPS


def test_a_review_without_ai_shows_ask_ai_once_the_person_wants_it(user, review):
    def has_ask_ai():
        found = []
        for step in ("quality", "records"):
            user.go(step)
            found.append("Ask AI" in buttons(user))
        return found

    add_records(review, [study(1)])
    confirm_protocol(review)
    choose_setup(review, "two people", "Kim", "Lee", "Max", stage=TA)
    person_votes(review, "A", {1: "INC"})
    person_votes(review, "B", {1: "E2"})
    user.open(review.path)
    assert has_ask_ai() == [False, False]
    user.click("Review settings")
    user.click("Show “Ask AI”")
    user.click("Save")
    assert has_ask_ai() == [True, True]
    user.open(review.path)
    assert has_ask_ai() == [True, True]
    user.menu("Ask AI", "Quick triage")
    assert "Approve" in " ".join(buttons(user))
