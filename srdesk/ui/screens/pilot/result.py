"""The pilot's report: whether the gate opens, and if not, why."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtWidgets import QWidget

from srdesk.engine.model import Record, counted, format_id
from srdesk.engine.quality import (
    Pilot,
    SeedState,
    agreement_sentence,
    draw_validation_sample,
    find_patterns,
    note_shown,
    override_gate,
    sensitivity_sentences,
    widen_pilot,
)
from srdesk.engine.store import read_records
from srdesk.ui.screens.base import Panel
from srdesk.ui.screens.pilot.pilot_records import may_reveal, votes_of
from srdesk.ui.screens.pilot.suggestions import open_suggestions
from srdesk.ui.screens.protocol.binding import number_box
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.theme import Tone
from srdesk.ui.widgets import dialogs, kit
from srdesk.ui.widgets.blocks import Badge, Card, Notice
from srdesk.ui.widgets.votes_view import VotesView

_SEED_TONES: dict[SeedState, Tone] = {
    "advanced": "good", "pending": "neutral", "excluded": "bad", "not found": "bad",
}  # fmt: skip
_MOST_MISSES_SHOWN = 10


class ResultPage(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._pilot: Pilot | None = None
        self._verdict, self._cards = Notice(), kit.column()
        self._next = kit.button("Go to Screening", lambda: session.go("screening"), "primary")
        self._amend = kit.button("Amend the protocol", lambda: session.go("protocol"), "primary")
        self._suggest = kit.button(
            "Suggest clearer wording…", partial(open_suggestions, session, self)
        )
        self._validate = kit.button("Draw a validation sample…", self._ask_validation)
        self._override = kit.button(
            "Go on without passing…", lambda: session.write_with_reason(self, override_gate), "link"
        )
        actions = kit.row(
            self._next, self._amend, self._suggest, self._validate, kit.STRETCH,
            kit.button("Widen the pilot…", self._ask_widening, "link"), self._override,
        )  # fmt: skip
        for optional in (self._next, self._amend, self._suggest, self._validate):
            optional.hide()
        report = kit.scrolling(kit.column(self._verdict, self._cards, kit.STRETCH), "Pilot report")
        kit.column((report, 1), actions, on=self)

    def refresh(self, snapshot: Snapshot) -> None:
        pilot = snapshot.pilot
        if pilot is None or pilot == self._pilot:
            return
        revealed = may_reveal(pilot)
        # Until then, the obstacles that depend on the models' votes would give them away.
        blind = f"Label the {counted(len(pilot.unlabelled), 'pilot record')} left."
        obstacles = blind if pilot.unlabelled and not revealed else " ".join(pilot.obstacles)
        if pilot.passed:
            self._verdict.say("The pilot passed: the AI may screen the rest.", "good")
        elif pilot.override:
            said = f"The gate was overridden for this revision: “{pilot.override.reason}”"
            self._verdict.say(f"{said} {obstacles}", "warning")
        else:
            self._verdict.say(
                f"Not passed. {obstacles}", "bad" if revealed and pilot.missed else "warning"
            )
        self._next.setVisible(pilot.gate_open)
        self._amend.setVisible(revealed and not pilot.gate_open)
        self._suggest.setVisible(revealed and bool(pilot.missed or pilot.conflicts))
        self._validate.setVisible(revealed and any(row.origin == "tuning" for row in pilot.rows))
        self._override.setVisible(not pilot.gate_open)
        if revealed:
            self.session.write(self, note_shown)
        missed = [row.record for row in pilot.missed[:_MOST_MISSES_SHOWN]] if revealed else []
        self.session.read(
            self,
            lambda review: list(read_records(review, snapshot.ledger, missed)),
            partial(self._show_report, pilot),
        )

    def _show_report(self, pilot: Pilot, missed: list[Record]) -> None:
        self._pilot = pilot
        kit.clear(self._cards)
        if may_reveal(pilot):
            kit.fill(self._cards, *_report(pilot, missed))

    def _ask_size(
        self, title: str, about: str, given: Callable[[int, str], object], reasoned: bool
    ) -> None:
        size, reason = number_box("Random records to add", 1, 5000, 100), kit.line_edit("Reason")
        fields = [kit.field(box.accessibleName(), box) for box in [size, reason][: 1 + reasoned]]
        dialog = dialogs.Dialog(self, title, "Add them", kit.label(about), *fields)
        dialog.action_button.setEnabled(not reasoned)
        reason.textChanged.connect(lambda now: dialog.action_button.setEnabled(bool(now.strip())))
        dialog.accepted.connect(lambda: given(size.value(), reason.text()))
        dialog.open()

    def _ask_widening(self) -> None:
        self._ask_size(
            "Widen the pilot",
            "The pilot's scope is fixed, so adding to it needs a reason on record.",
            lambda size, why: self.session.write(self, lambda r: widen_pilot(r, why, size=size)),
            reasoned=True,
        )

    def _ask_validation(self) -> None:
        self._ask_size(
            "Draw a validation sample",
            "The protocol was tuned on the earlier records, so they flatter the AI. Fresh random "
            "ones give an honest figure. You label them, and the gate waits for them.",
            lambda size, _: self.session.write(self, lambda r: draw_validation_sample(r, size)),
            reasoned=False,
        )


def _report(pilot: Pilot, missed: list[Record]) -> Iterator[QWidget]:
    seeds = (
        kit.row((kit.label(seed.seed.name), 1), Badge(state.capitalize(), _SEED_TONES[state]))
        for seed in pilot.seeds
        for state in [pilot.seed_state(seed)]
    )
    yield Card("Seed studies", *(seeds if pilot.seeds else [kit.label("The protocol names none.")]))

    misses = Card(f"Missed by the AI: {len(pilot.missed) or 'none'}")
    for row, record in zip(pilot.missed, missed, strict=False):
        votes = VotesView(4)
        votes.show_votes(votes_of(row), pilot.protocol)
        kit.fill(
            misses.body,
            kit.label(f"{format_id(record.id)}  {record.citation.title}", "strong"),
            votes,
        )
    notes = sensitivity_sentences(pilot)
    if (first := pilot.first_result) and first.missed != len(pilot.missed):
        notes.append(
            f"When first compared, the AI missed {first.missed} of {first.people_advanced}."
        )
    kit.fill(misses.body, *map(kit.label, notes))
    yield misses

    agreement = [f"You and the AI: {agreement_sentence(pilot.people_agreement, 'you', 'the AI')}"]
    if pilot.reviewers_agreement.n:
        agreement += [f"Reviewers A and B: {agreement_sentence(pilot.reviewers_agreement)}"]
        agreement += [f"They were in conflict on {counted(len(pilot.conflicts), 'record')}."]
    yield Card(
        "Agreement", *map(kit.label, agreement), kit.label("Agreement is not accuracy.", "muted")
    )

    total, codes = len(pilot.compared), pilot.codes
    shares = (
        f"It advanced {len(pilot.advanced) / total:.0%} of the records, and marked "
        f"{codes['UNC'] / total:.0%} as unclear."
    )
    used = "; ".join(
        f"{pilot.protocol.code_name(c.code)}: {codes[c.code]}" for c in pilot.protocol.codes
    )
    patterns = (Notice(pattern, "warning") for pattern in find_patterns(pilot))
    yield Card(
        "What the AI decided", kit.label(shares), kit.label(f"Excluded as {used}."), *patterns
    )
