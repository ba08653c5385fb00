"""Closing a round to start an update, taking that back, and running the saved searches again."""

from typing import NamedTuple

from srdesk.engine.errors import UserError
from srdesk.engine.lookup import saved_searches, search_pubmed
from srdesk.engine.model import FT, Round, UpdateStarted, UpdateTakenBack, read_rounds
from srdesk.engine.progress import Progress
from srdesk.engine.screening import Status, latest_begun, read_status
from srdesk.engine.store import Review, source_ranges
from srdesk.engine.updates.previous_version import checked_name, remove_previous_version


class SearchedAgain(NamedTuple):
    messages: list[str]  # one for each search
    complete: bool


def open_at_closing(full_text: Status) -> list[str]:
    """What would stay provisional for good in the files of a round that is closed now."""
    return latest_begun(full_text).missing


def start_update(review: Review, name: str) -> Round:
    with review.writing():
        ledger = review.ledger()
        name = checked_name(name, read_rounds(ledger).every)
        if not ledger.imports:
            raise UserError(
                "There is nothing to update yet. Import the searches, or the included studies of "
                "a previous version that was screened elsewhere."
            )
        reports = read_status(review, ledger, FT)

        def source(record: int) -> int:
            """The deciding vote's, so that the inclusion is followed through merges and splits."""
            decision = ledger.outcome(record, FT).decision
            assert decision
            return decision.votes[0].source

        studies = tuple(tuple(map(source, study)) for study in reports.studies)
        review.append(
            UpdateStarted(
                name=name,
                last_source=max(each[-1] for each in source_ranges(review).values()),
                studies=studies if reports.begun else None,
            )
        )
        return read_rounds(review.ledger()).current


def take_back_update(review: Review) -> Round:
    """Its searches and their votes join the round before it. Returns the round that is gone."""
    with review.writing():
        rounds = read_rounds(review.ledger())
        if rounds.updates:
            review.append(UpdateTakenBack(entry=rounds.updates[-1].entry.id))
        elif rounds.previous_lists:
            remove_previous_version(review)
        else:
            raise UserError("No update has been started, so there is none to take back.")
        return rounds.current


def search_again(review: Review, progress: Progress) -> SearchedAgain:
    """Run every saved PubMed search. One that fails does not hold up the others."""
    messages, complete = [], True
    for saved in reversed(saved_searches(review.ledger())):
        try:
            searched = search_pubmed(review, saved.query, progress)
        except UserError as error:
            messages.append(str(error))
            complete = False
        else:
            messages.append(searched.message)
            complete &= not searched.run.missing
    return SearchedAgain(messages, complete)
