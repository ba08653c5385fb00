"""Votes side by side, and the words and colours of a label."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from srdesk.engine.model import (
    DECIDERS,
    NO_REASON,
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
_SIDE_BY_SIDE = 3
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
    hidden = "Others' votes are hidden until each person has cast theirs."
    likelihood = "" if details.likelihood is None else f" Likelihood: {details.likelihood} of 100."
    return hidden if details.hidden else outcome_text(details.outcome, protocol) + likelihood


class VotesView(QWidget):
    def __init__(
        self,
        side_by_side: int = _SIDE_BY_SIDE,
        link: Callable[[Vote], QWidget | None] = lambda _: None,
    ) -> None:
        super().__init__()
        self._link = link
        self._side_by_side = side_by_side
        self._shown: list[tuple[Role, Vote]] = []
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(8)

    def show_votes(self, votes: Sequence[tuple[Role, Vote]], protocol: Protocol | None) -> None:
        if list(votes) == self._shown:
            return
        self._shown = list(votes)
        kit.clear(self._grid)
        for column in range(self._side_by_side):
            self._grid.setColumnStretch(column, int(column < len(votes)))
        for place, (role, vote) in enumerate(votes):
            card = _card(role, vote, protocol)
            if link := self._link(vote):
                card.body.addLayout(kit.row(link, kit.STRETCH))
            self._grid.addWidget(card, *divmod(place, self._side_by_side))


def _card(role: Role, vote: Vote, protocol: Protocol | None) -> Card:
    voter = f"AI model {vote.voter}" if vote.by_model else vote.voter
    quote = vote.quote if len(vote.quote) <= _LONGEST_QUOTE else f"{vote.quote[:_LONGEST_QUOTE]}…"
    coded = protocol and not vote.advances and vote.code != NO_REASON
    reason = vote.why or (protocol.code_name(vote.code) if protocol and coded else "")
    badge = Badge(label_text(vote), LABEL_TONES[vote.label])
    badge.setToolTip(kit.tip(label_text(vote, protocol)))
    # Which seat a team member's vote landed in means nothing to a reader.
    title, voter = (voter, "") if vote.role == "TEAM" else (ROLE_NAMES[role], voter)
    card = Card("", kit.row((kit.label(title, "strong"), 1), badge, gap=4))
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
