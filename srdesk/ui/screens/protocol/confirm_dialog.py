"""The dialog in which a person confirms a protocol, or amends it and chooses what is redone."""

import html
import re
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QCheckBox, QGridLayout, QLabel, QRadioButton, QTextBrowser, QWidget

from srdesk.engine.ai import Consequence, dollars, rehearse_amendment
from srdesk.engine.model import Protocol, Rescreen, counted
from srdesk.engine.progress import Progress
from srdesk.engine.protocols import Difference, Form, confirm_form, proposed_rescreen
from srdesk.engine.screening import shares_out
from srdesk.engine.store import Review
from srdesk.ui.session import Session
from srdesk.ui.tasks import Task
from srdesk.ui.theme import colours
from srdesk.ui.widgets import dialogs, kit
from srdesk.ui.widgets.blocks import Notice

_MARKUP = re.compile(r"^(#+|-) ")
_MEANINGS = {
    "first": "Reviewers get this text word for word. A later change to the rules needs a reason.",
    "settings": "This changes no rule, so every vote is kept.",
    "rules": "This starts a new revision. Earlier votes stay readable, and the pilot is run again.",
    "reviewers": "This starts a new revision. Every vote can stay, and the pilot is run again.",
}


def difference_html(differences: Sequence[Difference]) -> str:
    looks = {"added": ("+", colours().good_fill), "removed": ("−", colours().bad_fill)}
    # With an ink of its own, a line can still be read after a change of theme.
    return "".join(
        f'<p style="margin: 2px 0; color: {colours().text}; background-color: {looks[kind][1]}">'
        f"{looks[kind][0]} {html.escape(_MARKUP.sub('', line))}</p>"
        for kind, line in differences
    )


class ConfirmDialog(dialogs.Dialog):
    def __init__(
        self,
        session: Session,
        parent: QWidget,
        form: Form,
        upcoming: Protocol,
        differences: Sequence[Difference],
        refresh: bool,
        confirmed: Callable[[Protocol], object],
        *,
        keep_draft: bool = False,
    ) -> None:
        self._session, self._form, self._refresh = session, form, refresh
        self._confirmed, self._keep_draft = confirmed, keep_draft
        self._amends = upcoming.amends
        self._name = kit.line_edit("Your name", text=session.actor)
        self._reason = kit.line_edit("Reason", "For the amendment log and the methods text")
        self._nothing = QRadioButton("Screen nothing again")
        self._some = QRadioButton("Screen again only what this change can affect:")
        self._everything = QRadioButton("Screen everything again")
        self._keep = kit.check_box("Keep people's votes: only the AI screens again", True)
        self._flips: dict[str, QCheckBox] = {}
        self._prices = {
            choice: kit.label(kind="muted")
            for choice in (self._nothing, self._some, self._everything)
        }
        self._rehearsals: dict[QLabel, Task] = {}
        meaning = _MEANINGS[upcoming.change]
        if not (upcoming.stage.samples_exclusions and upcoming.models_screen):
            meaning = meaning.replace(", and the pilot is run again", "")
        items: list[kit.Item] = [kit.label(meaning)]
        if differences:
            diff = QTextBrowser()
            diff.setAccessibleName("What changes")
            diff.setHtml(difference_html(differences))
            items.append((diff, 1))
        if self._amends:
            items += [*self._choices(upcoming), kit.field("Reason", self._reason)]
        title = "Amend the protocol" if self._amends else "Confirm the protocol"
        super().__init__(parent, title, "Confirm", *items, kit.field("Your name", self._name))
        self.setMinimumWidth(720 if differences else 500)
        for box in (self._name, self._reason):
            box.textChanged.connect(self._check)
        self._check()
        if self._amends:
            self._reason.setFocus()
            self._keep.toggled.connect(self._price_all)
            self._price_all()

    def _choices(self, upcoming: Protocol) -> list[kit.Item]:
        current = self._session.snapshot.ledger.confirmed_protocol(upcoming.stage)
        proposed = proposed_rescreen(current, upcoming)
        # Without an AI reviewer, keeping people's votes would make every choice do nothing.
        self._keep.setChecked(proposed.keep_peoples_votes)
        if not proposed.keep_peoples_votes:
            self._keep.hide()
        names = {"": "Advanced records"}
        names |= {
            code.code: f"Excluded as {current.code_name(code.code)}"[:36] for code in current.codes
        }
        grid = QGridLayout()
        grid.setContentsMargins(24, 0, 0, 0)
        grid.setHorizontalSpacing(14)
        for place, (code, name) in enumerate(names.items()):
            box = self._flips[code] = kit.check_box(name, code in proposed.codes)
            box.toggled.connect(lambda _: self._price(self._some))
            self._some.toggled.connect(box.setEnabled)
            box.setEnabled(False)
            grid.addWidget(box, *divmod(place, 3))
        first = (
            self._everything
            if proposed.everything
            else self._some
            if proposed.codes
            else self._nothing
        )
        first.setChecked(True)
        for price in self._prices.values():
            price.setContentsMargins(24, 0, 0, 0)
        none, part, whole = self._prices.values()
        choices = (self._nothing, none, 4, self._some, grid, part, 4, self._everything, whole, 4)
        ledger = self._session.snapshot.ledger
        out = [f"{each.file} ({each.person})" for each in shares_out(ledger, upcoming.stage)]
        said = (
            f"Packets with colleagues: {', '.join(out)}. They can still come back. If their votes "
            "decide a record that you send back here, everybody's votes on it are cancelled then."
        )
        return [kit.column(*choices, self._keep, gap=3), Notice(said if out else "", "info")]

    def _rescreen(self, choice: QRadioButton) -> Rescreen:
        boxes = self._flips.items() if choice is self._some else ()
        ticked = frozenset(code for code, box in boxes if box.isChecked())
        return Rescreen(
            everything=choice is self._everything,
            advanced="" in ticked,
            codes=ticked - {""},
            keep_peoples_votes=self._keep.isChecked(),
        )

    def _price_all(self) -> None:
        for choice in self._prices:
            self._price(choice)

    def _price(self, choice: QRadioButton) -> None:
        form, refresh, rescreen = self._form, self._refresh, self._rescreen(choice)
        label = self._prices[choice]
        if label in self._rehearsals:
            self._rehearsals[label].progress.stop_requested.set()

        def rehearse(review: Review, progress: Progress) -> Consequence:
            return rehearse_amendment(review, form, rescreen, progress, refresh=refresh)

        def show(result: Consequence) -> None:
            if rescreen == self._rescreen(choice):
                label.setText(_described(result))

        label.setText("Calculating the price…")
        self._rehearsals[label] = self._session.work(self, rehearse, show)

    def _check(self) -> None:
        reasoned = self._reason.text().strip() or not self._amends
        self.action_button.setEnabled(bool(reasoned and self._name.text().strip()))

    def accept(self) -> None:
        chosen = next((each for each in self._prices if each.isChecked()), self._nothing)
        for task in self._rehearsals.values():
            task.progress.stop_requested.set()
        confirming = partial(
            confirm_form,
            form=self._form,
            name=self._name.text(),
            reason=self._reason.text(),
            rescreen=self._rescreen(chosen),
            refresh=self._refresh,
            keep_draft=self._keep_draft,
        )
        self._session.write(self._session, confirming, self._confirmed)
        super().accept()


def _described(result: Consequence) -> str:
    chosen = result.chosen
    kept = counted(chosen.carried + chosen.carried_undecided, "record")
    said = f"{counted(chosen.again, 'decided record')} to redo; the votes on {kept} are kept"
    voided = ", ".join(f"{counted(n, 'vote')} of {name}" for name, n in chosen.voided.items())
    said += f". Cancels {voided}." if voided else ". Cancels no person's vote."
    return said + (
        f" The AI's work left is then about {dollars(result.usd)}." if result.usd else ""
    )
