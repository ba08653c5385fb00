"""What only the team knows, and what it has typed for that."""

from typing import NamedTuple

from srdesk.engine.model import Fact, Ledger, read_rounds
from srdesk.engine.store import Review

MARK = "[TO COMPLETE]"


class Slot(NamedTuple):
    """Whole sentences stand in its place. Its key is part of the file format."""

    key: str
    wanted: str
    example: str


class SlotFilled(Fact):
    """The latest one stands, for both stages. An empty text opens the slot again."""

    KIND = "methods_slot_filled"

    key: str
    text: str


SEARCH_DATES = Slot(
    "search_dates", "the dates of the searches", "All sources were last searched on …"
)
SOURCES = Slot(
    "sources",
    "each database’s platform and coverage, any limits, and whether registers were searched",
    "We searched Embase through Ovid from inception, with no language limit.",
)
OTHER_METHODS = Slot(
    "other_methods",
    "the works whose citations were followed, and any websites or organisations",
    "We checked the reference lists of three earlier reviews [1–3].",
)
FOLLOW_UP = Slot(
    "follow_up",
    "whether the earlier ongoing and unclassified studies were followed up",
    "We looked for results of each study that the previous version listed as ongoing.",
)
REGISTRATION = Slot(
    "registration",
    "where the protocol is registered or published",
    "The protocol is registered in PROSPERO (CRD…).",
)
PEOPLE = Slot(
    "people",
    "who the people were, and their expertise",
    "AB is a clinical psychologist, and CD an information specialist.",
)
OTHER_TOOL = Slot(
    "other_tool",
    "when and how the imported votes were cast",
    "They were cast independently and blind, between … and …",
)
RETRIEVAL = Slot(
    "retrieval",
    "what was tried to get the missing reports",
    "We tried interlibrary loan and wrote to the authors twice.",
)
READING_ORDER = Slot(
    "reading_order",
    "the order in which records were read before the early stop",
    "Records were read likeliest first, as ranked by srdesk’s active learning from our votes.",
)
CHAT_MODEL = Slot(
    "chat_model",
    "the chat service, its model version and how it was used",
    "We used … in a new conversation for each prompt.",
)
RATIONALE = Slot("rationale", "why AI was used", "We used AI reviewers because …")
OTHER_AI = Slot(
    "other_ai", "any use of AI outside srdesk", "No other AI tool was used in this review."
)
INTERESTS = Slot(
    "interests",
    "any interests in the AI tools, and who takes responsibility",
    "The authors have no interest in these tools, and are responsible for the selection.",
)
# An update takes these over. The others speak of one round's work.
_LASTING = {each.key for each in (REGISTRATION, RATIONALE, INTERESTS)}


def filled_slots(ledger: Ledger) -> dict[str, str]:
    since = read_rounds(ledger).current.started
    return {
        each.fact.key: each.fact.text
        for each in ledger.log.logged(SlotFilled)
        if each.entry.id > since or each.fact.key in _LASTING
    }


def fill_slot(review: Review, key: str, text: str) -> None:
    with review.writing():
        if filled_slots(review.ledger()).get(key, "") != text.strip():
            review.append(SlotFilled(key=key, text=text.strip()))
