"""Votes as cards or lines, and the words and colours of a label."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from srdesk.engine.model import (
    DECIDERS,
    NO_REASON,
    PENDING,
    ROLE_NAMES,
    Label,
    Outcome,
    Protocol,
    Role,
    Verdict,
    Vote,
)
from srdesk.engine.screening import RecordDetails
from srdesk.ui.theme import Tone
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import Badge, Card

LABEL_TONES: dict[Label, Tone] = {"include": "good", "unclear": "warning", "exclude": "bad"}
_LONGEST_NAME = 24
_LONGEST_QUOTE = 140  # the whole of it is lit in the record


def label_text(vote: Vote | Verdict, protocol: Protocol | None = None) -> str:
    """'Include', 'Exclude E3', or with the protocol 'Exclude E3 concept'."""
    if vote.label != "exclude":
        return vote.label.capitalize()
    if vote.code == NO_REASON:
        return "Exclude"
    return f"Exclude {protocol.code_name(vote.code) if protocol else vote.code}"


def outcome_text(outcome: Outcome, protocol: Protocol | None) -> str:
    decision = outcome.decision
    if decision is None:
        if outcome.hold:
            return "Pending: it is on the To check list, for a person to decide."
        return "Pending: the reviewers disagree." if outcome.conflict else "Pending."
    by = DECIDERS.get(decision.by, decision.by)
    said = f"{label_text(decision.votes[0], protocol)}, by {by}"
    if outcome.replaced:
        said += f", in place of {label_text(outcome.replaced.votes[0])}"
    return f"{said}."


def details_outcome_text(details: RecordDetails, protocol: Protocol | None) -> str:
    hidden = "Others' votes are hidden until each person has voted."
    likelihood = "" if details.likelihood is None else f" Likelihood: {details.likelihood} of 100."
    return hidden if details.hidden else outcome_text(details.outcome, protocol) + likelihood


def answers_text(votes: Sequence[tuple[Role, Vote]]) -> str:
    """Who said what, a line each."""
    return "\n".join(
        f"{ROLE_NAMES[role] if vote.by_model else vote.voter}: {label_text(vote)}"
        for role, vote in votes
    )


class VotesView(QWidget):
    """A card for each vote, one below the other."""

    def __init__(self, link: Callable[[Vote], QWidget | None] = lambda _: None) -> None:
        super().__init__()
        self._link = link
        self._shown: list[tuple[str, Vote]] = []
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(8)

    def show_votes(
        self, votes: Sequence[tuple[Role, Vote]], protocol: Protocol | None, of: Outcome = PENDING
    ) -> None:
        named = [(of.role_name(role), vote) for role, vote in votes]
        if named != self._shown:
            self._shown = named
            kit.clear(self._grid)
            for place, (role, vote) in enumerate(named):
                self._add(place, role, vote, protocol)

    def _add(self, place: int, role: str, vote: Vote, protocol: Protocol | None) -> None:
        card = _card(role, vote, protocol)
        if link := self._link(vote):
            card.body.addLayout(kit.row(link, kit.STRETCH))
        self._grid.addWidget(card, place, 0)


class VoteLines(VotesView):
    """A line for each vote, above a record in which its quote is lit."""

    def __init__(self) -> None:
        super().__init__()
        self._grid.setVerticalSpacing(4)
        self._grid.setColumnStretch(2, 1)

    def _add(self, place: int, role: str, vote: Vote, protocol: Protocol | None) -> None:
        title, voter = _names(role, vote)
        short = "AI" if vote.by_model else voter[:_LONGEST_NAME]
        who = kit.label(f"{title}, {short}" if short else title, "strong", wrap=False)
        who.setToolTip(kit.tip(voter))
        reason = kit.label(_reason(vote, protocol))
        reason.setToolTip(kit.tip(vote.quote and f"“{vote.quote}”"))
        reason.setMinimumWidth(40)
        for column, part in enumerate((who, _badge(vote, protocol), reason)):
            self._grid.addWidget(part, place, column)


def _names(role: str, vote: Vote) -> tuple[str, str]:
    voter = f"AI model {vote.voter}" if vote.by_model else vote.voter
    # Which seat a team member's vote landed in means nothing to a reader.
    return (voter, "") if vote.role == "TEAM" else (role, voter)


def _reason(vote: Vote, protocol: Protocol | None) -> str:
    coded = not vote.advances and vote.code != NO_REASON
    return vote.why or (protocol.code_name(vote.code) if protocol and coded else "")


def _badge(vote: Vote, protocol: Protocol | None) -> Badge:
    badge = Badge(label_text(vote), LABEL_TONES[vote.label])
    badge.setToolTip(kit.tip(label_text(vote, protocol)))
    return badge


def _card(role: str, vote: Vote, protocol: Protocol | None) -> Card:
    quote = vote.quote if len(vote.quote) <= _LONGEST_QUOTE else f"{vote.quote[:_LONGEST_QUOTE]}…"
    (title, voter), reason = _names(role, vote), _reason(vote, protocol)
    card = Card("", kit.row((kit.label(title, "strong"), 1), _badge(vote, protocol), gap=4))
    card.body.setSpacing(3)
    card.body.setContentsMargins(10, 8, 10, 8)
    for text, muted in ((voter, True), (reason, False), (quote and f"“{quote}”", True)):
        if text:
            line = kit.label(text, "muted" if muted else "body")
            line.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            line.setMinimumWidth(40)
            card.body.addWidget(line)
    card.body.addStretch(1)
    return card
