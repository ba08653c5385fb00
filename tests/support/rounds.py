"""A review that one person has finished, and its later searches."""

from srdesk.engine.model import FT, TA
from srdesk.engine.protocols import confirm
from srdesk.engine.protocols.draft import Draft
from srdesk.engine.records import Search
from srdesk.engine.records.importing import edit_search, import_files
from srdesk.engine.screening import choose_setup
from tests.support.exports import ris, saved
from tests.support.reviews import PROTOCOL_TEXT, confirm_protocol, person_votes, study

TOPICS = ("Walks", "Sleep", "Gardens", "Choirs", "Cold baths", "Dogs", "Tai chi", "Lamps")


def paper(number):
    return study(number, title=f"{TOPICS[number]} and low mood", doi=f"10.5555/mood.{number}")


def export_of(folder, *numbers):
    return saved(folder / f"{'-'.join(map(str, numbers))}.ris", ris([*map(paper, numbers)]))


def search(review, *numbers, day=""):
    (planned,) = import_files(review, [export_of(review.path.parent, *numbers)])
    edit_search(review, planned.import_id, Search("PubMed", search_date=day))


def alone(review):
    protocol = confirm_protocol(review)
    confirm(review, Draft(PROTOCOL_TEXT, protocol.config, FT), "Tester")
    for stage in (TA, FT):
        choose_setup(review, "one person", "Tester", stage=stage)


def screen(review, abstracts, reports):
    person_votes(review, "A", abstracts)
    person_votes(review, "A", reports, stage=FT)


def finished(review):
    """Records 1 and 2 are included, 3 is excluded at full text and 4 on its abstract."""
    search(review, 0, 1, 2, 3, day="2025-03-01")
    alone(review)
    screen(review, {1: "INC", 2: "INC", 3: "UNC", 4: "E2"}, {1: "INC", 2: "INC", 3: "E3"})
