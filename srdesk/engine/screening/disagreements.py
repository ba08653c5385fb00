"""What a person makes of each pilot record on which they and the AI differ."""

from itertools import takewhile

from srdesk.engine.errors import UserError
from srdesk.engine.model import TA, DisagreementAnswered, PilotAnswer, format_id, unwithdrawn
from srdesk.engine.protocols import add_clarification
from srdesk.engine.quality import note_shown, read_pilot
from srdesk.engine.screening.voting import Ballot, cast, withdraw
from srdesk.engine.store import Review


def answer_disagreement(
    review: Review, record: int, answer: PilotAnswer, note: str = ""
) -> tuple[PilotAnswer, str]:
    """For "unclear rules", the note is the sentence that the protocol lacks.

    Returns the answer and the note that stood before. Giving those again undoes it.
    """
    note = " ".join(note.split())
    if answer == "unclear rules" and not note:
        raise UserError("Write the sentence that the protocol should have had.")
    with review.writing():
        pilot = read_pilot(review, review.ledger())
        if not pilot.may_be_shown:
            raise UserError("Label the whole pilot before you compare it with the AI's votes.")
        row = next((each for each in pilot.to_go_through if each.record == record), None)
        if not (row and row.ai and row.label):
            raise UserError(f"You and the AI do not differ on {format_id(record)}.")
        note_shown(review)
        if answer == "ai is right" and not row.conceded:
            ballot = Ballot(review.actor, record, row.ai.votes[0].verdict._replace(why=note))
            reason = "I read it again, and the AI was right" + f": {note}" * bool(note)
            cast(review, TA, "pilot", [ballot], reason=reason)
        elif answer != "ai is right" and row.conceded:
            _restore_label(review, record, row.ai.advances)
        review.append(
            DisagreementAnswered(
                revision=pilot.protocol.revision, source=row.label.source, answer=answer, note=note
            )
        )
    # A label that was changed back at the desk has made "ai is right" void.
    stood = row.answer and (row.conceded or row.answer.answer != "ai is right")
    return (row.answer.answer, row.answer.note) if row.answer and stood else ("no answer", "")


def _restore_label(review: Review, record: int, ai_advances: bool) -> None:
    """Take back the labels that agree with the AI, down to the last one that did not."""
    votes = unwithdrawn(review.ledger().votes(record, TA))
    labels = sorted((each for each in votes if each.role == "PILOT"), key=lambda each: -each.id)
    agreeing = list(takewhile(lambda each: each.advances == ai_advances, labels))
    if len(agreeing) == len(labels):
        raise UserError(f"{format_id(record)} has no earlier label. Change it under Label.")
    withdraw(review, review.actor, agreeing, reason="I went back to my earlier label")


def collect_clarifications(review: Review) -> None:
    """Put them all into the protocol's form, to be confirmed there as one amendment."""
    with review.writing():
        for sentence in read_pilot(review, review.ledger()).clarifications:
            add_clarification(review, sentence)
