"""What a person has typed into a stage's protocol editor. No fact yet, so it is overwritten."""

from srdesk.engine.model import Stage
from srdesk.engine.store.review import Review


def load_draft(review: Review, stage: Stage) -> str | None:
    with review.reading() as db:
        row = db.execute("SELECT detail FROM drafts WHERE stage = ?", (stage,)).fetchone()
    return str(row[0]) if row else None


def save_draft(review: Review, stage: Stage, detail: str | None) -> None:
    with review.writing() as db:
        db.execute("DELETE FROM drafts WHERE stage = ?", (stage,))
        if detail is not None:
            db.execute("INSERT INTO drafts VALUES (?, ?)", (stage, detail))
