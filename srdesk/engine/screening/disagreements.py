"""What a person makes of each pilot record on which they and the AI differ."""

from srdesk.engine.errors import UserError
from srdesk.engine.model import TA, DisagreementAnswered, PilotAnswer, format_id
from srdesk.engine.protocols import add_clarification
from srdesk.engine.quality import note_shown, read_pilot
from srdesk.engine.screening.voting import Ballot, cast
from srdesk.engine.store import Review


def answer_disagreement(review: Review, record: int, answer: PilotAnswer, note: str = "") -> None:
    """For "unclear rules", the note is the sentence that the protocol lacks."""
    note = " ".join(note.split())
    if answer == "unclear rules" and not note:
        raise UserError("Write the sentence that the protocol should have had.")
    with review.writing():
        pilot = read_pilot(review, review.ledger())
        if not pilot.may_be_shown:
            raise UserError("Label the whole pilot before you compare it with the AI's votes.")
        row = next((each for each in pilot.disagreements if each.record == record), None)
        if not (row and row.ai and row.label):
            raise UserError(f"You and the AI do not differ on {format_id(record)}.")
        note_shown(review)
        if answer == "ai is right":
            ballot = Ballot(review.actor, record, row.ai.votes[0].verdict._replace(why=note))
            reason = "I read it again, and the AI was right" + f": {note}" * bool(note)
            cast(review, TA, "pilot", [ballot], reason=reason)
        review.append(
            DisagreementAnswered(
                revision=pilot.protocol.revision, source=row.label.source, answer=answer, note=note
            )
        )


def collect_clarifications(review: Review) -> None:
    """Put them all into the protocol's form, to be confirmed there as one amendment."""
    with review.writing():
        for sentence in read_pilot(review, review.ledger()).clarifications:
            add_clarification(review, sentence)
