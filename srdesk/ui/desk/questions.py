"""What a person is asked before a vote is cast."""

from collections.abc import Callable, Iterable

from PySide6.QtWidgets import QWidget

from srdesk.engine.model import Outcome, Protocol, Role, Verdict, Vote, counted
from srdesk.ui.widgets import dialogs


def ask_override(
    parent: QWidget,
    person: str,
    said: str,
    outcomes: Iterable[Outcome],
    agreed: Callable[[], object],
    others: int = 0,
) -> None:
    """A last word is never cast unasked. `others` are the records that get something else."""
    if any(each.decided_by_others(person) for each in outcomes):
        action = "Override"
        message = f"This is an override in the name of {person}. It replaces the present decision"
    else:
        action = "Decide"
        message = f"The reviewers have made no decision. {person} decides directly"
    message += ", and no reviewer is asked about it again. You can undo it."
    message += (
        f" On {counted(others, 'record')} it counts as your own vote or answer instead."
        * bool(others)
    )
    dialogs.confirm(parent, said, message, action, agreed)


def ask_which_reason(
    parent: QWidget,
    protocol: Protocol | None,
    verdict: Verdict,
    given: Callable[[Verdict], object],
    shown: Iterable[tuple[Role, Vote]] = (),
) -> None:
    """Only for "other reason" with no note. Agreeing with a `shown` vote takes its words."""
    if not (protocol and protocol.needs_note(verdict)):
        given(verdict)
        return
    alike = (vote for _, vote in shown if vote.code == verdict.code and vote.why)
    if not verdict.quote and (vote := next(alike, None)):
        given(vote.verdict)
        return
    dialogs.ask_text(
        parent,
        "What is the other reason?",
        f"“{protocol.code_name(verdict.code)}” does not say why you exclude it. Write a few words.",
        "Exclude",
        lambda note: given(verdict._replace(why=note)),
    )
